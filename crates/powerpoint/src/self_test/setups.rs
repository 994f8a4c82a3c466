//! The arguments and the starting points that several cases and probes share.
//!
//! A case whose slide is imported reads it with `read_slide_text`. That tool shows no slide's id,
//! which an import changes, so its result is the same again after Undo.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use deskhand_base::Result;
use serde_json::json;

use super::specimen;
use crate::PowerPoint;
use crate::read::Deck;

pub const SLIDE_1: &str = r#"{"slide":"1"}"#;
pub const SLIDE_2: &str = r#"{"slide":"2"}"#;
pub const SLIDE_3: &str = r#"{"slide":"3"}"#;
/// Arguments for `build_slides`. The id is that of the first layout in a new presentation, whatever
/// its language.
pub const SLIDE_WITH_CHART: &str = concat!(
    r#"{"slides":[{"layout":"2147483649","title":"Built","notes":"Said","#,
    r#""chart":{"kind":"column","categories":["A","B"],"#,
    r#""series":[{"name":"S","values":[1.5,2]}]}}]}"#
);

/// Adds a text box of two paragraphs to slide 1.
pub async fn add_text_box(host: PowerPoint) -> Result<()> {
    let deck = Deck::open(&host).await?;
    let shapes = deck.find("1")?.handle.shapes();
    let text = "Sales rose in teh spring\nRents rose too";
    deck.batch.commit(move || _ = shapes.add_text_box(text, None)).await
}

/// Adds the specimen's two slides, as slides 2 and 3.
pub async fn add_specimen(host: PowerPoint) -> Result<()> {
    insert_after(&host, "1", BASE64_STANDARD.encode(specimen::package())).await
}

/// The slides take the deck's own theme, since a master that came along could not be removed.
pub(super) async fn insert_after(host: &PowerPoint, slide: &str, base64: String) -> Result<()> {
    let deck = Deck::open(host).await?;
    let options =
        json!({"formatting": "UseDestinationTheme", "targetSlideId": deck.find(slide)?.id});
    host.state.seen_ids.take();
    let Deck { batch, presentation, .. } = deck;
    batch.commit(move || presentation.insert_slides_from_base64(&base64, Some(options))).await
}
