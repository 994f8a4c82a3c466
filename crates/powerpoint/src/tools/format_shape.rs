use deskhand_base::approval::Risk;
use deskhand_base::changes::Plan;
use deskhand_base::text::{Case as LetterCase, find_all};
use deskhand_base::{Failure, Result};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::PowerPoint;
use crate::file::{Canvas, Frame, Item, Kind, Xml, colour, dress, text};
use crate::self_test::cases::{THIRD, slides};
use crate::{Edit, NEEDS, content, draft};
use deskhand_tools::self_test::Case;
use deskhand_tools::{About, Context, Id, Tool};

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Only {
    Titles,
    Bodies,
    Tables,
    Others,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Align {
    Left,
    Center,
    Right,
    Justify,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Anchor {
    Top,
    Middle,
    Bottom,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Arguments {
    edits: Vec<Requested>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Requested {
    slide: Id,
    /// Without it, every shape on the slides.
    shape_id: Option<Id>,
    only: Option<Only>,
    row: Option<usize>,
    column: Option<usize>,
    /// Formats only these words.
    text: Option<String>,
    /// `heading` and `body` are the theme's.
    font: Option<String>,
    font_size: Option<f64>,
    bold: Option<bool>,
    italic: Option<bool>,
    underline: Option<bool>,
    color: Option<String>,
    align: Option<Align>,
    anchor: Option<Anchor>,
    /// A colour or `none`, as for outline.
    fill: Option<String>,
    outline: Option<String>,
    outline_width: Option<f64>,
    left: Option<f64>,
    top: Option<f64>,
    width: Option<f64>,
    height: Option<f64>,
    rotation: Option<f64>,
    alt_text: Option<String>,
    /// Turns stray fonts and fixed colours into the theme's nearest.
    to_theme: Option<bool>,
}

pub fn tool(host: &PowerPoint) -> Tool {
    let about = About {
        name: "format_shape",
        title: "Format shapes",
        description: "Sets the font, fill, outline, position, size or alt text of one shape, or of all that match. A picture \
                      keeps its aspect if only width or height is given.",
        needs: NEEDS,
    };
    Tool::writes(about, Risk::Low, host, plan)
}

async fn plan(host: PowerPoint, Arguments { edits }: Arguments, _: Context) -> Result<Plan<Edit>> {
    if !(1..=super::MOST_EDITS).contains(&edits.len()) {
        return Err(Failure::invalid(format!("One call takes 1 to {} edits.", super::MOST_EDITS)));
    }
    draft::plan(
        &host,
        Some(&Vec::from_iter(edits.iter().map(|it| it.slide.0.as_str()))),
        &|draft| {
            let deck = draft.deck;
            Failure::of_batch(edits.iter().map(|edit| {
                let mut matches = 0;
                for slide in deck.pick(&edit.slide.0)? {
                    matches += format(draft.canvas(slide)?, edit)
                        .map_err(|it| it.within(&format!("Slide {}", slide.number)))?;
                }
                if matches == 0 {
                    Err(Failure::invalid("Nothing there matches, or can take that format.")
                        .advise("read_slide shows the shapes."))
                } else {
                    Ok(())
                }
            }))?;
            Ok("Format shapes".to_owned())
        },
    )
    .await
}

/// Gives the number of shapes and cells that it reaches.
fn format(canvas: &mut Canvas, edit: &Requested) -> Result<usize> {
    let old = canvas.clone();
    let (chosen, bounds) = (
        edit.shape_id.as_ref().map(|it| old.item(&it.0)).transpose()?,
        [edit.left, edit.top, edit.width, edit.height],
    );
    let is_of_one = bounds != [None; 4] || edit.rotation.is_some() || edit.alt_text.is_some();
    if is_of_one && chosen.is_none() && edit.only != Some(Only::Titles) {
        return Err(Failure::invalid("A position, a size or alt text needs shape_id."));
    }
    let sort = |it: &Item| match it.family() {
        _ if it.kind == Kind::Table => Only::Tables,
        Some("title") => Only::Titles,
        Some("body") => Only::Bodies,
        _ => Only::Others,
    };
    let (items, mut matches) = (old.items(), 0);
    for item in items.iter().filter(|it| {
        chosen.as_ref().is_none_or(|chosen| it.is_within(chosen.id))
            && edit.only.is_none_or(|only| only == sort(it))
    }) {
        if is_of_one && chosen.as_ref().is_none_or(|it| it.id == item.id) {
            place(canvas, item, edit)?;
            matches += 1;
        }
        if edit.to_theme == Some(true)
            && !matches!(item.kind, Kind::Group | Kind::Picture | Kind::Media)
        {
            canvas.follow_theme(item.id);
            matches += 1;
        }
        if let Some(shape) = canvas.shape_mut(item.id).filter(|it| {
            it.at("spPr").is_some() && (edit.outline.is_some() || edit.outline_width.is_some())
        }) {
            if edit.outline_width.is_some_and(|it| !(0.0..=1_584.0).contains(&it)) {
                return Err(Failure::invalid("An outline is 0 to 1584 points wide."));
            }
            edit.outline
                .as_deref()
                .map(super::fill_named)
                .transpose()?
                .into_iter()
                .for_each(|it| dress::set_outline(shape, it));
            edit.outline_width.iter().for_each(|it| dress::set_weight(shape, *it));
            matches += 1;
        }
        for (spot, _) in item.spots() {
            let (row, column) = spot.cell.map(|(row, column)| (row + 1, column + 1)).unzip();
            let is_meant = edit.row.is_none_or(|_| edit.row == row)
                && edit.column.is_none_or(|_| edit.column == column);
            matches += canvas
                .holder_mut(&spot)
                .filter(|_| is_meant)
                .map_or(Ok(0), |it| format_text(it, edit))?;
        }
    }
    Ok(matches)
}

fn place(canvas: &mut Canvas, item: &Item, edit: &Requested) -> Result<()> {
    let (old, mut width, mut height) = (item.frame, edit.width, edit.height);
    if matches!(item.kind, Kind::Picture | Kind::Media) && old.area() > 0.0 {
        (width, height) = (
            width.or(height.map(|it| it * old.width / old.height)),
            height.or(width.map(|it| it * old.height / old.width)),
        );
    }
    if edit.rotation.is_some() && item.xml.is("graphicFrame") {
        return Err(Failure::invalid("A table or a chart cannot be turned."));
    }
    let rotation = edit.rotation.map_or(old.rotation, |it| it.rem_euclid(360.0));
    let frame = Frame { rotation, ..content::framed([edit.left, edit.top, width, height], old)? };
    if frame != old {
        canvas.place(item.id, frame)?;
    }
    canvas
        .shape_mut(item.id)
        .zip(edit.alt_text.as_ref())
        .into_iter()
        .for_each(|(shape, text)| dress::set_label(shape, "descr", text));
    Ok(())
}

fn format_text(holder: &mut Xml, edit: &Requested) -> Result<usize> {
    let ranges = match edit.text.as_ref().filter(|it| !it.is_empty()) {
        Some(words) => Vec::from_iter(
            find_all(&text::plain(holder), words, LetterCase::Sensitive).into_iter().map(Some),
        ),
        None => vec![None],
    };
    let flag =
        |it: Option<bool>, [off, on]: [&str; 2]| it.map(|it| if it { on } else { off }.to_owned());
    let face = edit.font.as_deref().map(str::trim).filter(|it| !it.is_empty()).map(|it| match it {
        "heading" => "+mj-lt".to_owned(),
        "body" => "+mn-lt".to_owned(),
        name => name.to_owned(),
    });
    let size = edit.font_size.map(super::font_size).transpose()?;
    let traits = [
        flag(edit.bold, ["0", "1"]),
        flag(edit.italic, ["0", "1"]),
        flag(edit.underline, ["none", "sng"]),
        size,
        face,
    ];
    let colour =
        edit.color.as_deref().map(colour::parse).transpose()?.map(|it| dress::fill_of(Some(it)));
    for range in ranges.iter().map(Option::as_ref) {
        dress::TRAITS.iter().zip(&traits).for_each(|(name, value)| {
            value.iter().for_each(|it| dress::set_trait(holder, range, name, it))
        });
        colour.iter().for_each(|it| dress::set_colour(holder, range, it));
        edit.align.iter().for_each(|side| {
            text::format_paragraphs(holder, range, &|it| {
                it.set("algn", ["l", "ctr", "r", "just"][*side as usize])
            })
        });
        edit.anchor
            .iter()
            .for_each(|side| dress::set_anchor(holder, ["t", "ctr", "b"][*side as usize]));
        edit.fill
            .as_deref()
            .map(super::fill_named)
            .transpose()?
            .into_iter()
            .for_each(|it| dress::set_fill(holder, it));
    }
    Ok(ranges.len())
}

pub fn cases(host: &PowerPoint) -> Vec<Case> {
    vec![
        Case::new(
            "Format and move a shape",
            "format_shape",
            r#"{"edits":[{"slide":"3","shape_id":"2","bold":true,"font_size":31,"left":12}]}"#,
        )
        .needs(crate::bindings::Shape::NEEDS_TEXT_FRAME)
        .after(host, slides)
        .shows("read_slide", THIRD, &["at 12, ", "31 bold"]),
    ]
}
