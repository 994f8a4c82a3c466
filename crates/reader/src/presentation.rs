//! A pptx file: each slide's text, diagrams and notes, with the data of its tables and charts.

use std::collections::BTreeMap;

use deskhand_base::Result;
use deskhand_base::attachments::{Body, Contents, Part};
use deskhand_ooxml::{Element, Node};

use crate::document::{table_lines, table_parts};
use crate::package::{Package, parse};

pub fn read(package: &mut Package, main: &str) -> Result<Contents> {
    let (xml, links, mut parts, mut tables) =
        (package.text(main)?, package.links(main)?, Vec::new(), Vec::new());
    let tree = parse(&xml)?;
    // Of its two ids, the link's has a namespace.
    let ids = under(tree.root(), "sldId").filter_map(|slide| {
        slide.attributes().find(|it| it.name() == "id" && it.namespace().is_some())
    });
    for (slide, number) in
        ids.filter_map(|id| links.iter().find(|link| link.id == id.value())).zip(1..)
    {
        let xml = package.text(&slide.part)?;
        let tree = parse(&xml)?;
        let mut lines = Vec::from_iter(under(tree.root(), "sp").flat_map(shape));
        for table in under(tree.root(), "tbl") {
            let cells =
                |row: Node| row.named("tc").map(|cell| paragraphs(cell).join("\n")).collect();
            lines.extend(table_lines(table.named("tr").map(cells).collect(), &mut tables));
        }
        for link in package
            .links(&slide.part)?
            .iter()
            .filter(|it| matches!(&*it.kind, "chart" | "diagramData" | "notesSlide"))
        {
            let xml = package.text(&link.part)?;
            let tree = parse(&xml)?;
            let notes =
                under(tree.root(), "sp").filter(|shape| placeholder(*shape) == Some("body"));
            let (label, text) = match &*link.kind {
                "chart" => (
                    "Chart",
                    [paragraphs(tree.root()), table_lines(chart(tree.root()), &mut tables)]
                        .concat(),
                ),
                "diagramData" => ("Diagram", paragraphs(tree.root())),
                _ => ("Notes", notes.flat_map(paragraphs).collect()),
            };
            lines.extend((!text.is_empty()).then(|| format!("{label}: {}", text.join("\n"))));
        }
        let is_hidden = matches!(tree.root_element().attr("show"), Some("0" | "false"));
        parts.push(Part {
            title: format!("Slide {number}"),
            is_hidden,
            body: Body::Text(lines.join("\n")),
        });
    }
    parts.extend(table_parts(tables)?);
    Ok(Contents { kind: "PowerPoint presentation".to_owned(), parts, ..Contents::default() })
}

fn under<'a>(node: Node<'a, 'a>, name: &'static str) -> impl Iterator<Item = Node<'a, 'a>> {
    node.descendants()
        .filter(move |it| it.name() == name && it.parent().is_none_or(|it| it.name() != "Fallback"))
}

fn placeholder<'a>(shape: Node<'a, 'a>) -> Option<&'a str> {
    under(shape, "ph").next()?.attr("type")
}

fn shape(shape: Node) -> Vec<String> {
    let is_hidden = under(shape, "cNvPr").any(|it| matches!(it.attr("hidden"), Some("1" | "true")));
    let marker = if matches!(placeholder(shape), Some("title" | "ctrTitle")) { "# " } else { "" };
    let line =
        |text| if is_hidden { format!("[hidden: {text}]") } else { format!("{marker}{text}") };
    paragraphs(shape).into_iter().map(line).collect()
}

fn paragraphs(node: Node) -> Vec<String> {
    let text = |paragraph: Node| {
        let pieces = paragraph.descendants().filter_map(|it| match it.name() {
            "t" => it.text(),
            "br" => Some("\n"),
            _ => None,
        });
        String::from_iter(pieces)
    };
    under(node, "p").map(text).filter(|text| !text.trim().is_empty()).collect()
}

/// As many as Office allows.
const MOST_SERIES: usize = 255;

/// The values that were saved with a chart: a row for each category, and a column for each series.
fn chart(root: Node) -> Vec<Vec<String>> {
    let series = Vec::from_iter(under(root, "ser").take(MOST_SERIES));
    let (mut header, mut rows) = (vec!["Category".to_owned()], BTreeMap::<u32, Vec<String>>::new());
    for (one, column) in series.iter().zip(1..) {
        let name = one.child("tx").and_then(|name| under(name, "v").next()?.text());
        header.push(name.map_or_else(|| format!("Series {column}"), str::to_owned));
        for (names, column) in [(["cat", "xVal"], 0), (["val", "yVal"], column)] {
            for point in one
                .elements()
                .filter(|it| names.contains(&it.name()))
                .flat_map(|it| under(it, "pt"))
            {
                let index = point.attr("idx").and_then(|index| index.parse().ok()).unwrap_or(0);
                let cell = &mut rows
                    .entry(index)
                    .or_insert_with(|| vec![String::new(); series.len() + 1])[column];
                cell.extend(
                    point.child("v").and_then(|value| value.text()).filter(|_| cell.is_empty()),
                );
            }
        }
    }
    [header].into_iter().chain(rows.into_values()).collect()
}
