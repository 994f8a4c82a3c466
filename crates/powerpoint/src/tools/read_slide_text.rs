use deskhand_base::text::count;
use deskhand_base::{Failure, Result};
use schemars::JsonSchema;
use serde::Deserialize;

use super::paged;
use crate::PowerPoint;
use crate::deck::Deck;
use crate::file::{Canvas, Item, Spot, Xml, styled, text};
use crate::snapshot::Snapshot;
use crate::{NEEDS, telling};
use deskhand_tools::self_test::Case;
use deskhand_tools::{About, Context, Id, Tool};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Arguments {
    /// By default all.
    slide: Option<Id>,
    shape_id: Option<Id>,
    skip: Option<usize>,
}

pub fn tool(host: &PowerPoint) -> Tool {
    let about = About {
        name: "read_slide_text",
        title: "Read the text of slides",
        description: "Gives the text of shapes, cells, charts and notes, with the markers that edit_slide_text takes.",
        needs: NEEDS,
    };
    Tool::reads(about, host, read)
}

fn of_item(canvas: &Canvas, item: &Item, with_fonts: bool) -> Vec<String> {
    let head = format!(
        "  Shape {}, {}{}",
        item.id,
        item.sort(),
        if item.is_hidden { ", hidden" } else { "" }
    );
    let spots = item.spots().into_iter().filter(|it| with_fonts || !text::plain(it.1).is_empty());
    let mut lines = Vec::from_iter(
        spots.map(|(spot, holder)| format!("{head}{}: {}", spot.in_table(), shown(holder))),
    );
    lines.extend(
        telling::contents(canvas, item)
            .iter()
            .map(|(what, value)| format!("{head}, {what}: {value}")),
    );
    let fonts = with_fonts
        .then(|| telling::formatting(canvas, item))
        .into_iter()
        .flatten()
        .filter(|it| it.0 == "font" && !it.1.is_empty());
    lines.extend(fonts.map(|it| format!("    font: {}", it.1)));
    lines
}

fn shown(holder: &Xml) -> String {
    format!("\"{}\"", styled::show(holder).join("\\n"))
}

async fn read(
    host: PowerPoint,
    Arguments { slide, shape_id, skip }: Arguments,
    _: Context,
) -> Result<String> {
    let deck = Deck::open(&host).await?;
    let slides = deck.pick(slide.as_ref().map_or("all", |it| &it.0))?;
    let (file, mut lines) = (Snapshot::read(&deck, &Vec::from_iter(slides)).await?, Vec::new());
    let wanted = shape_id.as_ref().map(|it| it.0.trim());
    if wanted.is_some_and(|it| it != Spot::NOTES) && slides.len() != 1 {
        return Err(Failure::invalid("shape_id needs one slide."));
    }
    for slide in slides {
        let canvas = file.canvas(&slide.id)?;
        wanted.filter(|it| *it != Spot::NOTES).map(|it| canvas.item(it)).transpose()?;
        lines.push(format!(
            "Slide {}{}:",
            slide.number,
            if canvas.is_hidden() { ", hidden" } else { "" }
        ));
        let items = canvas.items();
        lines.extend(
            items
                .iter()
                .filter(|it| wanted.is_none_or(|id| it.is_within(id)))
                .flat_map(|it| of_item(&canvas, it, wanted.is_some())),
        );
        let notes = canvas
            .holder(&Spot::of(Spot::NOTES))
            .filter(|it| wanted.is_none_or(|it| it == Spot::NOTES) && !text::plain(it).is_empty());
        lines.extend(notes.map(|it| format!("  Notes: {}", shown(it))));
    }
    Ok(paged(&format!("The text of {}.", count(slides.len(), "slide")), &lines, skip))
}

pub fn cases(_: &PowerPoint) -> Vec<Case> {
    vec![]
}
