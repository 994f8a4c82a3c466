//! The documents and the calls with which the cases of several tools start.
//!
//! No case may format the last paragraph, because its formatting outlasts a clearing.

use deskhand_base::Result;
use deskhand_tools::self_test::Case;

use super::probes::insert_runs;
use super::write;
use crate::Word;
use crate::bindings::{
    Body, BodyInsertParagraphLocation, BodyInsertTextLocation, ChangeTrackingMode,
    ParagraphInsertTableLocation,
};

pub const EDIT: &str = "edit_doc_text";
pub const READ: &str = "read_doc_section";
pub const SEARCH: &str = "search_doc_text";
pub const INSERT: &str = "insert_doc_content";
pub const FORMAT: &str = "format_doc";

/// The arguments with which [`READ`] shows tracked changes.
pub const MARKUP: &str = r#"{"view":"markup"}"#;
/// The arguments with which [`EDIT`] mends the typo of [`prose`] or [`table`].
pub const FIX: &str = r#"{"edits":[{"old_text":"teh","new_text":"the"}]}"#;
/// The arguments with which [`INSERT`] adds a table of two rows and two columns.
pub const GRID: &str = r#"{"markdown":"|a|b|\n|-|-|\n|c|d|","after_paragraph":1}"#;

/// Sets a case in [`prose`], with Track Changes on.
pub fn tracked(word: &Word, case: Case) -> Case {
    case.needs(Body::NEEDS_GET_TRACKED_CHANGES).after(word, prose).after(word, track)
}

/// A paragraph that holds a content control with the tag "client".
pub async fn control(word: Word) -> Result<()> {
    let settings = r#"<w:sdtPr><w:tag w:val="client"/><w:id w:val="7"/></w:sdtPr>"#;
    let content = "<w:sdtContent><w:r><w:t>Name</w:t></w:r></w:sdtContent>";
    insert_runs(&word, &format!("<w:sdt>{settings}{content}</w:sdt>")).await
}

/// Two plain paragraphs, of which the first has a typo.
pub async fn prose(word: Word) -> Result<()> {
    write(&word, |_, body| {
        body.insert_text("Sales rose in teh spring.", BodyInsertTextLocation::Start);
        body.insert_paragraph("Rents rose too.", BodyInsertParagraphLocation::End);
    })
    .await
}

/// [`prose`] with a bold word and a link.
pub async fn formatted(word: Word) -> Result<()> {
    prose(word.clone()).await?;
    write(&word, |_, body| {
        let find = |words| body.paragraphs().get_first().search(words, None).get_first();
        find("rose").font().set_bold(true);
        find("spring").set_hyperlink("https://example.com/");
    })
    .await
}

/// A table of two cells before the last paragraph. The second cell has a typo.
pub async fn table(word: Word) -> Result<()> {
    write(&word, |_, body| {
        let cells = [vec!["one".to_owned(), "teh cell".to_owned()]];
        body.paragraphs().get_last().insert_table(
            1.0,
            2.0,
            ParagraphInsertTableLocation::Before,
            Some(&cells),
        );
    })
    .await
}

/// Switches Track Changes on.
pub async fn track(word: Word) -> Result<()> {
    write(&word, |document, _| document.set_change_tracking_mode(ChangeTrackingMode::TrackAll))
        .await
}
