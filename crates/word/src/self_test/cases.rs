//! Word's tools, each in a document that is set up for it.

use deskhand_base::Result;

use super::probes::insert_runs;
use super::write;
use crate::bindings::{
    Body, BodyInsertParagraphLocation, BodyInsertTextLocation, ChangeTrackingMode, Font,
    ParagraphInsertTableLocation,
};
use deskhand_tools::self_test::Case;

const EDIT: &str = "edit_doc_text";
const READ: &str = "read_doc_section";
const SEARCH: &str = "search_doc_text";
const INSERT: &str = "insert_doc_content";
const STRUCTURE: &str = "edit_doc_structure";
const FORMAT: &str = "format_doc";
const MARKUP: &str = r#"{"view":"markup"}"#;
const FIX: &str = r#"{"edits":[{"old_text":"teh","new_text":"the"}]}"#;
const SCRIPT: &str =
    r#"{"code":"context.document.body.insertText('Scripted', 'End'); await context.sync();"}"#;

pub fn all() -> Vec<Case> {
    vec![
        Case::new("Read paragraphs", READ, "{}")
            .after(prose)
            .says(&["[1] Sales rose in teh spring.\n[2] Rents rose too."]),
        Case::new("Search", SEARCH, r#"{"query":"ROSE"}"#)
            .after(prose)
            .says(&["2 matches", "[2] Rents rose"]),
        Case::new(
            "Fill an empty paragraph",
            EDIT,
            r#"{"edits":[{"old_text":"","new_text":"Café <&> 😀","paragraph":1}]}"#,
        )
        .shows(READ, "{}", &["[1] Café <&> 😀"]),
        Case::new("Replace a word", EDIT, FIX).after(prose).shows(
            READ,
            "{}",
            &["Sales rose in the spring."],
        ),
        Case::new(
            "Replace every match",
            EDIT,
            r#"{"edits":[{"old_text":"rose","new_text":"fell","all":true}]}"#,
        )
        .after(prose)
        .shows(READ, "{}", &["Sales fell in", "Rents fell too"]),
        Case::new(
            "Refuse an unclear match",
            EDIT,
            r#"{"edits":[{"old_text":"rose","new_text":"fell"}]}"#,
        )
        .after(prose)
        .refused("occurs 2 times")
        .shows(READ, "{}", &["Sales rose in", "Rents rose too"]),
        Case::new(
            "Keep bold and a link",
            EDIT,
            r#"{"edits":[{"old_text":"rose in teh","new_text":"fell in the"}]}"#,
        )
        .after(formatted)
        .shows(
            READ,
            "{}",
            &["Sales ⟦b⟧fell⟦/b⟧ in the ⟦link https://example.com/⟧spring⟦/link⟧."],
        ),
        Case::new(
            "Replace a caret and curly quotes",
            EDIT,
            r#"{"edits":[{"old_text":"“x^2”","new_text":"it"}]}"#,
        )
        .given(EDIT, r#"{"edits":[{"old_text":"","new_text":"Plot “x^2” here","paragraph":1}]}"#)
        .shows(READ, "{}", &["Plot it here"]),
        Case::new(
            "Add a line break",
            EDIT,
            r#"{"edits":[{"old_text":"Rents rose","new_text":"Rents⟦br⟧rose"}]}"#,
        )
        .after(prose)
        .shows(READ, "{}", &["[2] Rents⟦br⟧rose too."]),
        Case::new("Edit a table cell", EDIT, FIX).after(table).shows(
            READ,
            "{}",
            &["row 1 cell 2⟧the cell"],
        ),
        Case::new("Edit with Track Changes on", EDIT, FIX)
            .needs(Body::NEEDS_GET_TRACKED_CHANGES)
            .after(prose)
            .after(track)
            .shows(READ, MARKUP, &["teh⟦/deleted⟧", "the⟦/inserted⟧ spring."]),
        Case::new("Run a script in the sandbox", "execute_office_js", SCRIPT).shows(
            READ,
            "{}",
            &["[1] Scripted"],
        ),
    ]
    .into_iter()
    .chain(structure())
    .chain(review())
    .chain(apparatus())
    .collect()
}

/// None formats the last paragraph, whose formatting outlasts a clearing.
fn structure() -> Vec<Case> {
    const RICH: &str =
        r##"{"markdown":"# Plan\n\n- **one**\n- two[^n]\n\n[^n]: A note","after_paragraph":1}"##;
    const GRID: &str = r#"{"markdown":"|a|b|\n|-|-|\n|c|d|","after_paragraph":1}"#;
    const BLANKS: &str = r#"{"markdown":"Middle","after_paragraph":1}"#;
    const EMPTY: &str = r#"{"edits":[{"old_text":"Middle","new_text":""}]}"#;
    let in_prose = |name, tool, arguments| Case::new(name, tool, arguments).after(prose);
    let in_grid = |name, arguments| in_prose(name, "edit_doc_table", arguments).given(INSERT, GRID);
    vec![
        in_prose("Insert a heading, a list and a note", INSERT, RICH).shows(
            READ,
            "{}",
            &["[2] ⟦Heading 1⟧Plan\n[3] ⟦bullet⟧⟦b⟧one⟦/b⟧\n[4] ⟦bullet⟧two⟦footnote 1⟧\n[5] Rents"],
        ),
        in_prose("Add a paragraph at the end", INSERT, r#"{"markdown":"End"}"#).shows(READ, "{}", &["too.\n[3] End"]),
        in_prose("Insert a table", INSERT, GRID).shows(READ, "{}", &["[5] ⟦table 1 row 2 cell 2⟧d\n[6] Rents"]),
        in_grid("Add a row", r#"{"table":1,"action":"insert_rows","values":[["e","f"]]}"#).shows(
            READ,
            "{}",
            &["row 3 cell 2⟧f"],
        ),
        in_grid("Add a column", r#"{"table":1,"action":"insert_columns","values":[["e"],["f"]]}"#).shows(
            READ,
            "{}",
            &["row 2 cell 3⟧f"],
        ),
        in_prose("Delete a paragraph", STRUCTURE, r#"{"action":"delete","paragraphs":"1"}"#).shows(
            READ,
            "{}",
            &["[1] Rents"],
        ),
        in_prose("Move the last paragraph", STRUCTURE, r#"{"action":"move","paragraphs":"2","after_paragraph":0}"#)
            .shows(READ, "{}", &["[1] Rents rose too.\n[2] Sales"]),
        in_prose("Remove a blank paragraph", "collapse_blank_paragraphs", r#"{"max_consecutive":0}"#)
            .given(INSERT, BLANKS)
            .given(EDIT, EMPTY)
            .shows(READ, "{}", &["[2] Rents"]),
        in_prose("Number a paragraph", "edit_doc_list", r#"{"action":"numbers","paragraphs":"1"}"#).shows(
            READ,
            "{}",
            &["⟦numbered 1.⟧Sales", "[2] Rents"],
        ),
        in_prose("Apply a built-in style", FORMAT, r#"{"edits":[{"paragraphs":"1","style":"Heading 2"}]}"#).shows(
            READ,
            "{}",
            &["[1] ⟦Heading 2⟧Sales"],
        ),
        in_prose("Format a word", FORMAT, r#"{"edits":[{"text":"teh","italic":true}]}"#).shows(
            READ,
            "{}",
            &["⟦i⟧teh⟦/i⟧"],
        ),
        in_prose("Find a typed bullet", "verify_doc", "{}")
            .given(EDIT, r#"{"edits":[{"old_text":"Sales","new_text":"• Sales"}]}"#)
            .says(&["a typed bullet or number: 1"]),
    ]
}

fn review() -> Vec<Case> {
    const COMMENTS: &str = "edit_doc_comments";
    const ADD: &str = r#"{"edits":[{"action":"add","quote":"teh","text":"Typo?"}]}"#;
    const ANSWER: &str = r#"{"edits":[{"action":"reply","comment":1,"text":"Yes"},{"action":"resolve","comment":1}]}"#;
    let tracked = |name, tool, arguments| {
        Case::new(name, tool, arguments)
            .needs(Body::NEEDS_GET_TRACKED_CHANGES)
            .after(prose)
            .after(track)
    };
    vec![
        Case::new("Add a comment", COMMENTS, ADD).after(prose).shows(
            READ,
            "{}",
            &["teh⟦comment 1⟧"],
        ),
        // Only the marks are compared, as a reply that is made again can have a new date.
        Case::new("Answer a comment", COMMENTS, ANSWER).after(prose).given(COMMENTS, ADD).shows(
            READ,
            "{}",
            &["⟦comment 2⟧"],
        ),
        tracked("Insert a tracked paragraph", INSERT, r#"{"markdown":"New","after_paragraph":1}"#)
            .shows(READ, MARKUP, &["New⟦/inserted⟧"]),
        tracked(
            "Delete a paragraph with Track Changes on",
            STRUCTURE,
            r#"{"action":"delete","paragraphs":"1"}"#,
        )
        .shows(READ, MARKUP, &["spring.⟦/deleted⟧"]),
        tracked("List tracked changes", "read_doc_review", "{}")
            .given(EDIT, FIX)
            .says(&["2 tracked changes"]),
        tracked(
            "Accept tracked changes",
            "resolve_doc_changes",
            r#"{"action":"accept","all":true}"#,
        )
        .given(EDIT, FIX)
        .shows(READ, MARKUP, &["[1] Sales rose in the spring."]),
    ]
}

fn apparatus() -> Vec<Case> {
    const REFERENCES: &str = "edit_doc_references";
    const TYPED: &str =
        r#"{"markdown":"Figure 1: Sales\n\nSee Figure 1 here.","after_paragraph":1}"#;
    const CAPTION: &str = r#"{"action":"caption","items":[{"paragraph":2}]}"#;
    const REFER: &str =
        r#"{"action":"cross_reference","items":[{"paragraph":3,"words":"Figure 1","target":2}]}"#;
    // The web has the methods, and refuses them. It has no desktop set.
    let with_fields = |name, arguments| {
        Case::new(name, REFERENCES, arguments).needs(Font::NEEDS_HIDDEN).after(prose)
    };
    vec![
        Case::new(
            "Add a footnote",
            REFERENCES,
            r#"{"action":"footnote","items":[{"paragraph":1,"words":"rose","text":"Net"}]}"#,
        )
        .after(prose)
        .shows(READ, "{}", &["Sales rose⟦footnote 1⟧ in"]),
        with_fields("Number a caption", CAPTION).given(INSERT, TYPED).shows(
            READ,
            "{}",
            &["⟦Caption⟧Figure ⟦field SEQ Figure", "⟧1⟦/field⟧: Sales"],
        ),
        with_fields("Refer to a caption", REFER)
            .given(INSERT, TYPED)
            .given(REFERENCES, CAPTION)
            .shows(SEARCH, r#"{"query":"_Ref7"}"#, &["a field's code"]),
        with_fields(
            "Insert a table of contents",
            r#"{"action":"contents","items":[{"paragraph":0}]}"#,
        )
        .given(FORMAT, r#"{"edits":[{"paragraphs":"1","style":"Heading 1"}]}"#)
        .shows(SEARCH, r#"{"query":"Sales"}"#, &["2 matches"]),
        Case::new("Write a footer", "edit_doc_layout", r#"{"footer":"Page {page}"}"#).shows(
            READ,
            r#"{"part":"footers"}"#,
            &["Page ⟦field PAGE"],
        ),
        Case::new(
            "Fill in a control",
            "fill_doc_controls",
            r#"{"values":[{"control":"client","value":"Acme"}]}"#,
        )
        .after(control)
        .shows(READ, "{}", &["⟦control client⟧Acme⟦/control⟧"]),
    ]
}

async fn control() -> Result<()> {
    let settings = r#"<w:sdtPr><w:tag w:val="client"/><w:id w:val="7"/></w:sdtPr>"#;
    insert_runs(&format!(
        "<w:sdt>{settings}<w:sdtContent><w:r><w:t>Name</w:t></w:r></w:sdtContent></w:sdt>"
    ))
    .await
}

pub async fn prose() -> Result<()> {
    write(|_, body| {
        body.insert_text("Sales rose in teh spring.", BodyInsertTextLocation::Start);
        body.insert_paragraph("Rents rose too.", BodyInsertParagraphLocation::End);
    })
    .await
}

async fn formatted() -> Result<()> {
    prose().await?;
    write(|_, body| {
        let find = |words| body.paragraphs().get_first().search(words, None).get_first();
        find("rose").font().set_bold(true);
        find("spring").set_hyperlink("https://example.com/");
    })
    .await
}

pub async fn table() -> Result<()> {
    write(|_, body| {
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

pub async fn track() -> Result<()> {
    write(|document, _| document.set_change_tracking_mode(ChangeTrackingMode::TrackAll)).await
}
