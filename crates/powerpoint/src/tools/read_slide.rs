use deskhand_base::Result;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{paged, read_one};
use crate::PowerPoint;
use crate::file::Spot;
use crate::{NEEDS, telling};
use deskhand_tools::self_test::Case;
use deskhand_tools::{About, Context, Id, Tool};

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
        description: "Gives a slide's shapes with their text, formatting, alt text, table cells and chart data, and its notes.",
        needs: NEEDS,
    };
    Tool::reads(about, host, read)
}

async fn read(
    host: PowerPoint,
    Arguments { slide, shape_id, xml, skip }: Arguments,
    _: Context,
) -> Result<String> {
    let (heading, canvas) = read_one(&host, &slide.0).await?;
    let wants_notes = shape_id.as_ref().is_none_or(|it| it.0 == Spot::NOTES);
    let chosen =
        shape_id.as_ref().filter(|_| !wants_notes).map(|it| canvas.item(&it.0)).transpose()?;
    let mut lines = Vec::new();
    if xml == Some(true) {
        lines.push(chosen.map_or(&canvas.part.xml, |it| it.xml).to_string());
    } else {
        let items = canvas.items();
        let meant = items.iter().filter(|it| {
            chosen.as_ref().map_or(shape_id.is_none(), |chosen| it.is_within(chosen.id))
        });
        lines.extend(meant.flat_map(|it| telling::lines(&canvas, it, true, usize::MAX)));
        lines.extend(
            wants_notes.then(|| {
                telling::notes(&canvas, usize::MAX).unwrap_or("It has no notes.".to_owned())
            }),
        );
    }
    Ok(paged(&format!("{heading}:"), &lines, skip))
}

pub fn cases(_: &PowerPoint) -> Vec<Case> {
    vec![]
}
