//! `list_slide_shapes`: a line for each shape of a slide.

use deskhand_base::Result;
use deskhand_base::text::count;
use deskhand_tools::self_test::Case;
use deskhand_tools::{About, Context, Id, Tool};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::bindings::Shape;
use crate::describe::deck::slide_heading;
use crate::describe::paged;
use crate::describe::shapes::{self, Detail};
use crate::read::{Deck, slide_xml};
use crate::self_test::setups::{SLIDE_1, add_text_box};
use crate::{NEEDS, PowerPoint};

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
        description: "Lists a slide's shapes, back to front and inside groups too, with id, kind, \
                      real position and text.",
        needs: NEEDS,
    };
    Tool::reads(about, host, read)
}

async fn read(host: PowerPoint, arguments: Arguments, _: Context) -> Result<String> {
    let deck = Deck::look(&host).await?;
    let slide = deck.find(arguments.slide.as_str())?;
    let xml = slide_xml(&deck, slide).await?;
    let shapes = xml.shapes();
    let describe = |shape| shapes::lines(&xml, shape, Detail::Brief, usize::MAX);
    let lines: Vec<String> = shapes.iter().flat_map(describe).collect();
    let heading = slide_heading(slide.number, &slide.id, &xml);
    Ok(paged(&format!("{heading}: {}.", count(shapes.len(), "shape")), &lines, arguments.skip))
}

pub fn cases(host: &PowerPoint) -> Vec<Case> {
    vec![
        Case::new("Read a slide", "list_slide_shapes", SLIDE_1)
            .needs(Shape::NEEDS_TEXT_FRAME)
            .after(host, add_text_box)
            .says(&[r#""Sales rose in teh spring\nRents rose too""#]),
    ]
}
