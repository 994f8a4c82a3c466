//! `read_slide_text`: the texts of slides, with their markers.

use deskhand_base::text::count;
use deskhand_base::{Failure, Result};
use deskhand_tools::self_test::Case;
use deskhand_tools::{About, Context, Id, Tool};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::describe::deck::hidden_suffix;
use crate::describe::properties::{self, PropertyName};
use crate::describe::shapes::{Detail, cell_suffix, comments, full_kind};
use crate::describe::{paged, quoted_lines};
use crate::model::pptx::{
    EffectiveFormat, NOTES_ID, ResolvedShape, SlideXml, TextLocation, markup, text,
};
use crate::read::{Deck, SlideFiles};
use crate::{NEEDS, PowerPoint};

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
        description: "Gives the text of shapes, cells, charts and notes, with the markers that \
                      edit_slide_text takes.",
        needs: NEEDS,
    };
    Tool::reads(about, host, read)
}

async fn read(host: PowerPoint, arguments: Arguments, _: Context) -> Result<String> {
    let deck = Deck::look(&host).await?;
    let slides = deck.find_range(arguments.slide.as_ref().map_or("all", Id::as_str))?;
    let files = SlideFiles::read(&deck, &Vec::from_iter(slides)).await?;
    let shape_id = arguments.shape_id.as_ref().map(|id| id.as_str().trim());
    if shape_id.is_some_and(|id| id != NOTES_ID) && slides.len() != 1 {
        return Err(Failure::invalid("shape_id needs one slide."));
    }
    let mut lines = Vec::new();
    for slide in slides {
        let xml = files.slide(&slide.id)?;
        lines.push(format!("Slide {}{}:", slide.number, hidden_suffix(xml.is_hidden())));
        match shape_id {
            None => {
                for shape in &xml.shapes() {
                    lines.extend(shape_lines(&xml, shape, Detail::Brief));
                }
                lines.extend(notes_line(&xml));
                lines.extend(comments(&xml).map(|comment| format!("  {comment}")));
            }
            Some(NOTES_ID) => lines.extend(notes_line(&xml)),
            Some(id) => {
                let id = xml.shape(id)?.id;
                for shape in xml.shapes().iter().filter(|shape| shape.is_within(id)) {
                    lines.extend(shape_lines(&xml, shape, Detail::Full));
                }
            }
        }
    }
    Ok(paged(&format!("The text of {}.", count(slides.len(), "slide")), &lines, arguments.skip))
}

/// The full detail adds the empty texts and the fonts.
fn shape_lines(slide: &SlideXml, shape: &ResolvedShape, detail: Detail) -> Vec<String> {
    let head =
        format!("  Shape {}, {}{}", shape.id, full_kind(shape), hidden_suffix(shape.is_hidden));
    let mut lines = Vec::new();
    for holder in shape.holders() {
        if detail == Detail::Full || !text::plain(holder.xml).is_empty() {
            let cell = cell_suffix(&holder.location);
            let format = EffectiveFormat::new(slide, shape, holder.xml, holder.location.cell);
            let text =
                quoted_lines(&markup::numbered(markup::read(holder.xml), &format), usize::MAX);
            lines.push(format!("{head}{cell}: {text}"));
        }
    }
    for property in properties::contents(slide, shape) {
        lines.push(format!("{head}, {property}"));
    }
    if detail == Detail::Full {
        for property in properties::formatting(slide, shape) {
            if property.name == PropertyName::Font && !property.value.is_empty() {
                lines.push(format!("    {property}"));
            }
        }
    }
    lines
}

fn notes_line(slide: &SlideXml) -> Option<String> {
    let notes = slide.holder(&TextLocation::notes())?;
    if text::plain(notes).is_empty() {
        return None;
    }
    Some(format!("  Notes: {}", quoted_lines(&markup::read(notes), usize::MAX)))
}

pub fn cases(_: &PowerPoint) -> Vec<Case> {
    Vec::new()
}
