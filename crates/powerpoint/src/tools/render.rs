use deskhand_base::Result;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use crate::PowerPoint;
use crate::bindings as api;
use crate::deck::Deck;
use crate::self_test::cases::FIRST;
use deskhand_tools::self_test::Case;
use deskhand_tools::{About, Context, Id, Tool};

/// In pixels: enough to read small print, and few tokens.
const WIDTH: u32 = 1280;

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
        needs: api::Slide::NEEDS_GET_IMAGE_AS_BASE64,
    };
    Tool::shows(about, host, draw)
}

async fn draw(
    host: PowerPoint,
    Arguments { slide }: Arguments,
    _: Context,
) -> Result<(String, String)> {
    let deck = Deck::open(&host).await?;
    let slide = deck.find(&slide.0)?;
    let image =
        deck.batch.read(slide.handle.get_image_as_base64(Some(json!({"width": WIDTH})))).await?;
    Ok((format!("Slide {}:", slide.number), image))
}

pub fn cases(_: &PowerPoint) -> Vec<Case> {
    vec![Case::new("Draw a slide", "render", FIRST).says(&["Slide 1"])]
}
