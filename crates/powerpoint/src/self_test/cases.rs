//! PowerPoint's tools, on a text box and on the specimen's slides.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use deskhand_base::Result;
use serde_json::json;

use super::specimen;
use crate::bindings::{Shape, Slide, Table};
use crate::deck::Deck;
use deskhand_tools::self_test::Case;

const EDIT: &str = "edit_slide_text";
const READ: &str = "list_slide_shapes";
const FIRST: &str = r#"{"slide":"1"}"#;
const SECOND: &str = r#"{"slide":"2"}"#;
const THIRD: &str = r#"{"slide":"3"}"#;
/// Unlike the others it shows no slide's id, which an import changes.
const TEXT: &str = "read_slide_text";
const STRUCTURE: &str = "modify_presentation_structure";
/// The id is that of the first layout in a new presentation, whatever its language.
const BUILD: &str = r#"{"slides":[{"layout":"2147483649","title":"Built","notes":"Said","chart":{"kind":"column","categories":["A","B"],"series":[{"name":"S","values":[1.5,2]}]}}]}"#;
const SHAPE: &str = r#"{"elements":[{"slide":"3","kind":"shape","shape":"ellipse","left":20,"top":200,"width":200,"height":90,"text":"Round"}]}"#;
const SCRIPT: &str = r#"{"code":"context.presentation.slides.getItemAt(0).shapes.addTextBox('Scripted'); await context.sync();"}"#;

pub fn all() -> Vec<Case> {
    vec![
        Case::new("List the slides", "get_presentation_structure", "{}")
            .after(slides)
            .says(&["3 slides", "Slide 3, id"]),
        Case::new("Read a slide", READ, FIRST)
            .needs(Shape::NEEDS_TEXT_FRAME)
            .after(text_box)
            .says(&[r#""Sales rose in teh spring\nRents rose too""#]),
        Case::new("Replace a word", EDIT, r#"{"edits":[{"slide":"1","old_text":"teh","new_text":"the <&> 😀"}]}"#)
            .needs(Shape::NEEDS_TEXT_FRAME)
            .after(text_box)
            .shows(READ, FIRST, &[r"in the <&> 😀 spring\nRents"]),
        Case::new(
            "Replace every match",
            EDIT,
            r#"{"edits":[{"slide":"1","old_text":"rose","new_text":"fell","all":true}]}"#,
        )
        .needs(Shape::NEEDS_TEXT_FRAME)
        .after(text_box)
        .shows(READ, FIRST, &[r"Sales fell in teh spring\nRents fell too"]),
        Case::new("Refuse an unclear match", EDIT, r#"{"edits":[{"slide":"1","old_text":"rose","new_text":"fell"}]}"#)
            .needs(Shape::NEEDS_TEXT_FRAME)
            .after(text_box)
            .refused("occurs 2 times")
            .shows(READ, FIRST, &["Sales rose in", "Rents rose too"]),
        Case::new("Add a paragraph", EDIT, r#"{"edits":[{"slide":"1","old_text":"too","new_text":"too\nThe end"}]}"#)
            .needs(Shape::NEEDS_TEXT_FRAME)
            .after(text_box)
            .shows(READ, FIRST, &[r"Rents rose too\nThe end"]),
        Case::new("Edit in a group", EDIT, r#"{"edits":[{"slide":"2","old_text":"Grouped","new_text":"Joined"}]}"#)
            .needs(Shape::NEEDS_GROUP)
            .after(slides)
            .shows(READ, SECOND, &["in group", "\"Joined words\""]),
        Case::new("Edit a table cell", EDIT, r#"{"edits":[{"slide":"2","old_text":"Cell","new_text":"Table"}]}"#)
            .needs(Shape::NEEDS_GET_TABLE)
            .after(slides)
            .shows(READ, SECOND, &["row 1: \"Table words\""]),
        Case::new("List the layouts", "list_masters", "{}").says(&["1 master", "accent1 #", "Layout “"]),
        Case::new("Find an overlap", "verify_slides", r#"{"slides":["2"]}"#).after(slides).says(&["Overlap: shape"]),
        Case::new("Draw a slide", "render", FIRST).says(&["Slide 1"]),
        Case::new("Build a slide with notes and a chart", "build_slides", BUILD).shows(
            TEXT,
            "{}",
            &["\"Built\"", "series \"S\": 1.5, 2", "Notes: \"Said\""],
        ),
        Case::new("Duplicate a slide", STRUCTURE, r#"{"operation":"duplicate","slide":"1"}"#).shows(
            TEXT,
            "{}",
            &["2 slides"],
        ),
        Case::new("Delete a slide", STRUCTURE, r#"{"operation":"delete","slide":"2"}"#)
            .given("build_slides", BUILD)
            .shows(TEXT, "{}", &["1 slide."]),
        Case::new("Move a slide", STRUCTURE, r#"{"operation":"move","slide":"3","position":2}"#)
            .needs(Slide::NEEDS_MOVE_TO)
            .after(slides)
            .shows(TEXT, SECOND, &["Linked"]),
        Case::new("Edit notes", EDIT, r#"{"edits":[{"slide":"3","old_text":"Spoken","new_text":"Sung"}]}"#)
            .after(slides)
            .shows(TEXT, "{}", &["⟦link⟧", "Notes: \"Sung\""])
            .needs(Slide::NEEDS_MOVE_TO),
        Case::new(
            "Give a chart new data",
            "edit_slide_chart",
            r#"{"slide":"2","shape_id":"8","series":[{"name":"T","values":[3,4]}]}"#,
        )
        .after(slides)
        .given(
            "edit_slide_chart",
            r#"{"slide":"2","kind":"line","categories":["A","B"],"series":[{"name":"S","values":[1,2]}]}"#,
        )
        .shows(TEXT, SECOND, &["series \"T\": 3, 4"]),
        Case::new("Add a shape", "insert_slide_element", SHAPE).needs(Shape::NEEDS_TEXT_FRAME).after(slides).shows(
            TEXT,
            THIRD,
            &["Shape (ellipse): \"Round\""],
        ),
        Case::new("Delete a shape", "remove_slide_element", r#"{"slide":"3","shape_id":"2"}"#).after(slides).shows(
            TEXT,
            THIRD,
            &["Slide 3:\n  Notes"],
        ),
        Case::new(
            "Format and move a shape",
            "format_shape",
            r#"{"edits":[{"slide":"3","shape_id":"2","bold":true,"font_size":31,"left":12}]}"#,
        )
        .needs(Shape::NEEDS_TEXT_FRAME)
        .after(slides)
        .shows("read_slide", THIRD, &["at 12, ", "31 bold"]),
        Case::new("Group shapes", "arrange_shapes", r#"{"slide":"2","shape_ids":["2","3"],"group":true}"#)
            .needs(Shape::NEEDS_GROUP)
            .after(slides)
            .shows(READ, SECOND, &["“Text 2”, Shape (rect) in group"]),
        Case::new("Add a row", "edit_slide_table", r#"{"slide":"2","shape_id":"6","rows":[["Cell words"],["More"]]}"#)
            .needs(Table::NEEDS_ROWS)
            .after(slides)
            .shows(READ, SECOND, &["row 2: \"More\""]),
        Case::new(
            "Edit XML",
            "edit_slide_xml",
            r#"{"slide":"3","edits":[{"old_xml":">Linked<","new_xml":">Typed<"}]}"#,
        )
        .after(slides)
        .shows(TEXT, THIRD, &["\"Typed\""]),
        Case::new("Run a script in the sandbox", "execute_office_js", SCRIPT).needs(Shape::NEEDS_TEXT_FRAME).shows(
            READ,
            FIRST,
            &["\"Scripted\""],
        ),
    ]
}

pub async fn text_box() -> Result<()> {
    let deck = Deck::open().await?;
    let shapes = deck.find("1")?.handle.shapes();
    deck.batch
        .commit(move || drop(shapes.add_text_box("Sales rose in teh spring\nRents rose too", None)))
        .await
}

/// The specimen's two, as slides 2 and 3.
pub async fn slides() -> Result<()> {
    insert(BASE64_STANDARD.encode(specimen::package()), "1").await
}

/// In the deck's own theme, as a master that came along could not be removed.
pub async fn insert(file: String, after: &str) -> Result<()> {
    let deck = Deck::open().await?;
    let options =
        json!({"formatting": "UseDestinationTheme", "targetSlideId": deck.find(after)?.id});
    let Deck { batch, root, .. } = deck;
    batch.commit(move || root.insert_slides_from_base64(&file, Some(options))).await
}
