use deskhand_core::Result;
use deskhand_core::agent::envelope::RESULT_LIMIT;
use deskhand_core::text::{Page, clip, count};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::office::powerpoint::Shape;
use crate::powerpoint::deck::Deck;
use crate::powerpoint::shapes::{self, Wanted};
use crate::tools::{About, Context, Id, Tool};

const LONGEST_LINE: usize = RESULT_LIMIT - 1_000;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Arguments {
    /// Its number or its id.
    slide: Id,
    /// Lines to skip, to read on after a long result.
    skip: Option<usize>,
}

pub fn tool() -> Tool {
    let about = About {
        name: "list_slide_shapes",
        title: "Read a slide",
        description: "Lists every shape of a slide, back to front and inside groups too, with its id, kind, position, \
                      size and text. A table's cells are listed by row.",
        needs: Shape::NEEDS_TEXT_FRAME,
    };
    Tool::reads(about, read)
}

async fn read(Arguments { slide, skip }: Arguments, _: Context) -> Result<String> {
    let (deck, skip) = (Deck::open().await?, skip.unwrap_or(0));
    let slide = deck.find(&slide.0)?;
    let shapes = shapes::read(&deck.batch, &[slide], Wanted::Everything).await?.remove(0);
    let lines: Vec<String> = shapes.iter().flat_map(|shape| shape.lines(LONGEST_LINE)).collect();
    let mut page = Page::new(RESULT_LIMIT);
    page.push(&format!("Slide {}, id {}: {}.", slide.number, slide.id, count(shapes.len(), "shape")));
    let next = page.fill_from(skip, lines.iter().map(|line| clip(line, LONGEST_LINE)));
    Ok(page.finish(next.map(|next| format!("More follows. Call again with skip {next}."))))
}
