//! PowerPoint's tools, on a text box and on the specimen's slides.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use deskhand_base::Result;
use serde_json::json;

use super::specimen;
use crate::PowerPoint;
use crate::bindings::Shape;
use crate::deck::Deck;
use deskhand_tools::self_test::Case;

pub const EDIT: &str = "edit_slide_text";
pub const READ: &str = "list_slide_shapes";
pub const FIRST: &str = r#"{"slide":"1"}"#;
pub const SECOND: &str = r#"{"slide":"2"}"#;
pub const THIRD: &str = r#"{"slide":"3"}"#;
/// Unlike the others it shows no slide's id, which an import changes.
pub const TEXT: &str = "read_slide_text";
pub const STRUCTURE: &str = "modify_presentation_structure";
/// The id is that of the first layout in a new presentation, whatever its language.
pub const BUILD: &str = r#"{"slides":[{"layout":"2147483649","title":"Built","notes":"Said","chart":{"kind":"column","categories":["A","B"],"series":[{"name":"S","values":[1.5,2]}]}}]}"#;
pub const SHAPE: &str = r#"{"elements":[{"slide":"3","kind":"shape","shape":"ellipse","left":20,"top":200,"width":200,"height":90,"text":"Round"}]}"#;
const SCRIPT: &str = r#"{"code":"context.presentation.slides.getItemAt(0).shapes.addTextBox('Scripted'); await context.sync();"}"#;

pub fn shared() -> Vec<Case> {
    vec![
        Case::new("Run a script in the sandbox", "execute_office_js", SCRIPT)
            .needs(Shape::NEEDS_TEXT_FRAME)
            .shows(READ, FIRST, &["\"Scripted\""]),
    ]
}

pub async fn text_box(host: PowerPoint) -> Result<()> {
    let deck = Deck::open(&host).await?;
    let shapes = deck.find("1")?.handle.shapes();
    deck.batch
        .commit(move || _ = shapes.add_text_box("Sales rose in teh spring\nRents rose too", None))
        .await
}

/// The specimen's two, as slides 2 and 3.
pub async fn slides(host: PowerPoint) -> Result<()> {
    insert(&host, BASE64_STANDARD.encode(specimen::package()), "1").await
}

/// In the deck's own theme, as a master that came along could not be removed.
pub async fn insert(host: &PowerPoint, file: String, after: &str) -> Result<()> {
    let deck = Deck::open(host).await?;
    let options =
        json!({"formatting": "UseDestinationTheme", "targetSlideId": deck.find(after)?.id});
    let Deck { batch, root, .. } = deck;
    batch.commit(move || root.insert_slides_from_base64(&file, Some(options))).await
}
