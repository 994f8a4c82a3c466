use deskhand_base::Result;
use deskhand_base::text::count;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{paged, read_one};
use crate::PowerPoint;
use crate::self_test::cases::{FIRST, READ, text_box};
use crate::{NEEDS, telling};
use deskhand_tools::self_test::Case;
use deskhand_tools::{About, Context, Id, Tool};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Arguments {
    slide: Id,
    skip: Option<usize>,
}

pub fn tool(host: &PowerPoint) -> Tool {
    let about = About {
        name: "list_slide_shapes",
        title: "List the shapes of a slide",
        description: "Lists a slide's shapes, back to front and inside groups too, with id, kind, real position and text.",
        needs: NEEDS,
    };
    Tool::reads(about, host, read)
}

async fn read(
    host: PowerPoint,
    Arguments { slide, skip }: Arguments,
    _: Context,
) -> Result<String> {
    let (heading, canvas) = read_one(&host, &slide.0).await?;
    let items = canvas.items();
    let lines: Vec<String> =
        items.iter().flat_map(|it| telling::lines(&canvas, it, false, usize::MAX)).collect();
    Ok(paged(&format!("{heading}: {}.", count(items.len(), "shape")), &lines, skip))
}

pub fn cases(host: &PowerPoint) -> Vec<Case> {
    vec![
        Case::new("Read a slide", READ, FIRST)
            .needs(crate::bindings::Shape::NEEDS_TEXT_FRAME)
            .after(host, text_box)
            .says(&[r#""Sales rose in teh spring\nRents rose too""#]),
    ]
}
