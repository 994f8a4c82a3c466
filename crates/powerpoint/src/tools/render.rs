//! `render`: a slide as an image for the model.

use deskhand_base::Result;
use deskhand_tools::self_test::Case;
use deskhand_tools::{About, Context, Id, Tool};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use crate::PowerPoint;
use crate::bindings::Slide;
use crate::read::Deck;
use crate::self_test::setups::SLIDE_1;

/// This is enough to read small print, and takes few tokens.
const WIDTH_PIXELS: u32 = 1280;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Arguments {
    slide: Id,
}

pub fn tool(host: &PowerPoint) -> Tool {
    let about = About {
        name: "render",
        title: "Look at a slide",
        description: "Shows a slide as an image.",
        needs: Slide::NEEDS_GET_IMAGE_AS_BASE64,
    };
    Tool::shows(about, host, draw)
}

async fn draw(host: PowerPoint, arguments: Arguments, _: Context) -> Result<(String, String)> {
    let deck = Deck::look(&host).await?;
    let slide = deck.find(arguments.slide.as_str())?;
    let image = slide.handle.get_image_as_base64(Some(json!({"width": WIDTH_PIXELS})));
    Ok((format!("Slide {}:", slide.number), deck.batch.read(image).await?))
}

pub fn cases(_: &PowerPoint) -> Vec<Case> {
    vec![Case::new("Draw a slide", "render", SLIDE_1).says(&["Slide 1"])]
}
