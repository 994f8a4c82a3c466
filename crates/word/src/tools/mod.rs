mod collapse_blank_paragraphs;
mod edit_doc_comments;
mod edit_doc_layout;
mod edit_doc_list;
mod edit_doc_references;
mod edit_doc_structure;
mod edit_doc_table;
mod edit_doc_text;
mod fill_doc_controls;
mod format_doc;
mod insert_doc_content;
mod map_with_model;
mod read_doc_review;
mod read_doc_section;
mod resolve_doc_changes;
mod search_doc_text;
mod verify_doc;

use super::{NAME, NEEDS};
use deskhand_tools::export_document::{self, Exporting};
use deskhand_tools::script::{self, Scripting};
use deskhand_tools::{Tool, ask_user_question, read_attachment};

pub fn all() -> Vec<Tool> {
    vec![
        read_doc_section::tool(),
        search_doc_text::tool(),
        verify_doc::tool(),
        read_doc_review::tool(),
        edit_doc_text::tool(),
        insert_doc_content::tool(),
        edit_doc_structure::tool(),
        edit_doc_list::tool(),
        collapse_blank_paragraphs::tool(),
        format_doc::tool(),
        edit_doc_table::tool(),
        edit_doc_comments::tool(),
        resolve_doc_changes::tool(),
        edit_doc_references::tool(),
        edit_doc_layout::tool(),
        fill_doc_controls::tool(),
        map_with_model::tool(),
        read_attachment::tool(NEEDS),
        ask_user_question::tool(NEEDS),
        export_document::tool(Exporting { needs: NEEDS, extension: "docx", parts: &[] }),
        script::tool(Scripting { application: NAME, needs: NEEDS, text_reaches_out: |_, _| false }),
    ]
}

#[test]
fn the_schemas_are_portable() {
    deskhand_tools::assert_portable(&all());
}
