//! Slides and shapes in words, for the model and for the card.

use deskhand_base::text::markers::escape;
use deskhand_base::text::{clip, list};
use deskhand_ooxml::{self as ooxml, Element};

use super::file::style::Setting;
use super::file::table::{self, Axis};
use super::file::{Canvas, EMU, Item, Kind, Spot, Xml, chart, colour, dress, points, text};

/// On one line.
pub fn quote(text: &str, longest: usize) -> String {
    format!("\"{}\"", clip(text, longest).split('\n').map(escape).collect::<Vec<_>>().join("\\n"))
}

pub fn name(name: &str) -> String {
    format!("“{}”", escape(&clip(name, 80)))
}

pub fn mention(item: &Item) -> String {
    format!("shape {} {}", item.id, name(item.name))
}

fn distinct(all: impl Iterator<Item = String>) -> String {
    let mut seen = Vec::new();
    all.for_each(|it| seen.extend((!seen.contains(&it)).then_some(it)));
    list(seen, 8)
}

/// How a shape is formatted. What it leaves to its layout or its style is empty.
pub fn formatting(canvas: &Canvas, item: &Item) -> Vec<(&'static str, String)> {
    let spots = item.spots();
    let settings: Vec<Setting> =
        spots.iter().map(|(spot, holder)| Setting::new(canvas, item, holder, spot.cell)).collect();
    let holders = spots.iter().filter(|it| it.0.cell.is_some()).map(|it| it.1).chain([item.xml]);
    let outline = item.xml.at("spPr/ln");
    let weight =
        outline.and_then(|it| it.number("w")).map(|it| format!("{} wide", points(it / EMU)));
    let side = |it: &str| {
        let names = [
            ("l", "left"),
            ("ctr", "center"),
            ("r", "right"),
            ("just", "justify"),
            ("t", "top"),
            ("b", "bottom"),
        ];
        names.iter().find(|name| name.0 == it).map_or(it, |it| it.1).to_owned()
    };
    let aligns = settings.iter().flat_map(|it| {
        Vec::from_iter(
            text::paragraphs(it.holder)
                .iter()
                .filter(|it| !it.spans.is_empty())
                .map(|paragraph| side(it.align(paragraph))),
        )
    });
    let filled = settings.iter().filter(|it| text::spans(it.holder).next().is_some());
    let widths =
        table::sizes(item.xml, Axis::Column).into_iter().filter(|_| item.kind == Kind::Table);
    vec![
        ("font", distinct(settings.iter().flat_map(Setting::fonts).map(|it| escape(&it)))),
        ("align", distinct(aligns)),
        ("anchor", distinct(filled.map(|it| side(it.anchor()).replace("center", "middle")))),
        (
            "fill",
            distinct(holders.filter_map(|it| dress::properties(it)?.fill()).map(colour::name)),
        ),
        (
            "outline",
            list(outline.and_then(Xml::fill).map(colour::name).into_iter().chain(weight), 2),
        ),
        ("column widths", list(widths.map(|it| points(it).to_string()), table::MOST_LINES)),
        ("alt text", escape(item.alt_text())),
    ]
}

/// A chart's titles and data, or the words of SmartArt.
pub fn contents(canvas: &Canvas, item: &Item) -> Vec<(String, String)> {
    let Some(part) = chart::part(canvas, item.xml).filter(|_| item.kind == Kind::Chart) else {
        let data = item
            .xml
            .attr_at("graphic/graphicData/relIds", "r:dm")
            .and_then(|it| canvas.part.own(it));
        let xml = data.map(|it| String::from_utf8_lossy(&it.bytes)).unwrap_or_default();
        let Ok(tree) = ooxml::parse(&xml) else {
            return Vec::from_iter(
                (item.kind == Kind::Chart).then(|| {
                    ("data".to_owned(), "cannot be read for this kind of chart".to_owned())
                }),
            );
        };
        let lines = tree.descendants().filter(|it| it.name() == "p").map(|it| {
            String::from_iter(
                it.descendants().filter(|it| it.name() == "t").filter_map(|it| it.text()),
            )
        });
        return vec![(
            "text, which cannot be edited".to_owned(),
            list(lines.filter(|it| !it.is_empty()).map(|it| quote(&it, 500)), 100),
        )];
    };
    let data = chart::data(&part.xml);
    let mut told = vec![("kind".to_owned(), chart::sort(&part.xml))];
    told.extend(chart::source(part).map(|it| ("linked to".to_owned(), escape(it))));
    told.extend(
        chart::TITLES
            .iter()
            .zip(0..)
            .map(|(name, at)| (name.replace('_', " "), escape(&chart::title(&part.xml, at)))),
    );
    told.push((
        "categories".to_owned(),
        list(data.categories.iter().map(|it| quote(it, 500)), usize::MAX),
    ));
    for chart::Series { name, values, .. } in data.series {
        let values = values.iter().map(|it| it.map_or("null".to_owned(), |it| it.to_string()));
        told.push((format!("series {}", quote(&name, 500)), list(values, usize::MAX)));
    }
    told.retain(|it| !it.1.is_empty());
    told
}

/// A shape's line and, of a table, one more for each row. `in_full` adds formatting and the data of a chart.
pub fn lines(canvas: &Canvas, item: &Item, in_full: bool, longest: usize) -> Vec<String> {
    let mut head = format!("Shape {} {}, {}", item.id, name(item.name), item.sort());
    head.extend(item.path().last().map(|group| format!(" in group {group}")));
    head += &format!(", {}{}", item.frame, if item.is_hidden { ", hidden" } else { "" });
    let mut lines = match item.kind {
        Kind::Shape | Kind::TextBox => {
            vec![format!("{head}: {}", quote(&text::plain(item.xml), longest))]
        }
        Kind::Table => vec![head + ":"],
        _ => vec![head],
    };
    let cells: Vec<_> = table::cells(item.xml).take_while(|_| item.kind == Kind::Table).collect();
    for (row, number) in cells.chunk_by(|a, b| a.0.0 == b.0.0).zip(1..) {
        let cell = |(_, cell): &(_, &Xml)| {
            if table::is_covered(cell) {
                "merged".to_owned()
            } else {
                quote(&text::plain(cell), longest)
            }
        };
        lines.push(format!("  row {number}: {}", Vec::from_iter(row.iter().map(cell)).join(" | ")));
    }
    if in_full {
        lines.extend(
            contents(canvas, item)
                .iter()
                .map(|(what, value)| clip(&format!("  {what}: {value}"), longest)),
        );
        let set = formatting(canvas, item).into_iter().filter(|it| {
            !matches!((it.0, it.1.as_str()), (_, "") | ("align", "left") | ("anchor", "top"))
        });
        let set = Vec::from_iter(set.map(|(what, value)| format!("{what}: {value}")));
        lines.extend((!set.is_empty()).then(|| clip(&format!("  {}", set.join("; ")), longest)));
    }
    lines
}

pub fn notes(canvas: &Canvas, longest: usize) -> Option<String> {
    let notes = canvas.text(&Spot::of(Spot::NOTES));
    (!notes.is_empty()).then(|| format!("Notes: {}", quote(&notes, longest)))
}

/// "Slide 2, id 257#1, layout “Title Only”".
pub fn heading(number: usize, id: &str, canvas: &Canvas) -> String {
    format!(
        "Slide {number}, id {id}, layout {}{}",
        name(&canvas.layout.key.name),
        if canvas.is_hidden() { ", hidden" } else { "" }
    )
}
