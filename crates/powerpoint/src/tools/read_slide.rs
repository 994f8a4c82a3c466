//! `read_slide`: all about the shapes of a slide, or its XML.

use deskhand_base::Result;
use deskhand_tools::self_test::Case;
use deskhand_tools::{About, Context, Id, Tool};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::describe::deck::slide_heading;
use crate::describe::paged;
use crate::describe::shapes::{self, Detail, NO_NOTES};
use crate::model::pptx::{NOTES_ID, SlideXml};
use crate::read::{Deck, slide_xml};
use crate::{NEEDS, PowerPoint};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Arguments {
    slide: Id,
    shape_id: Option<Id>,
    /// Gives the XML instead, for edit_slide_xml.
    xml: Option<bool>,
    skip: Option<usize>,
}

pub fn tool(host: &PowerPoint) -> Tool {
    let about = About {
        name: "read_slide",
        title: "Read a slide",
        description: "Gives a slide's shapes with their text, formatting, alt text, table cells \
                      and chart data, and its notes and comments.",
        needs: NEEDS,
    };
    Tool::reads(about, host, read)
}

async fn read(host: PowerPoint, arguments: Arguments, _: Context) -> Result<String> {
    let deck = Deck::look(&host).await?;
    let slide = deck.find(arguments.slide.as_str())?;
    let xml = slide_xml(&deck, slide).await?;
    let shape_id = arguments.shape_id.as_ref().map(Id::as_str);
    let lines = if arguments.xml == Some(true) {
        let element = match shape_id {
            None | Some(NOTES_ID) => &xml.part.xml,
            Some(id) => xml.shape(id)?.xml,
        };
        vec![element.to_string()]
    } else {
        describe(&xml, shape_id)?
    };
    let heading = slide_heading(slide.number, &slide.id, &xml);
    Ok(paged(&format!("{heading}:"), &lines, arguments.skip))
}

/// One shape with its members, or the notes, or by default all.
fn describe(slide: &SlideXml, shape_id: Option<&str>) -> Result<Vec<String>> {
    let mut chosen = slide.shapes();
    match shape_id {
        None => {}
        Some(NOTES_ID) => chosen.clear(),
        Some(id) => {
            let id = slide.shape(id)?.id;
            chosen.retain(|shape| shape.is_within(id));
        }
    }
    let of_shape = |shape| shapes::lines(slide, shape, Detail::Full, usize::MAX);
    let mut lines: Vec<String> = chosen.iter().flat_map(of_shape).collect();
    if matches!(shape_id, None | Some(NOTES_ID)) {
        lines.push(shapes::notes(slide, usize::MAX).unwrap_or(NO_NOTES.to_owned()));
    }
    if shape_id.is_none() {
        lines.extend(shapes::inherited_words(slide).into_iter().chain(shapes::comments(slide)));
    }
    Ok(lines)
}

pub fn cases(_: &PowerPoint) -> Vec<Case> {
    Vec::new()
}
