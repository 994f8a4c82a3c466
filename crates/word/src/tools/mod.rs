//! The tools, one to a file: its arguments, its plan or its answer, and its cases for *Check this
//! Office*. No tool writes to the document: one that changes it returns a plan.
//!
//! The doc comments on the types of arguments are prompt text, and errors show those types' names.

use deskhand_tools::export_document::{self, Exporting};
use deskhand_tools::{Host, Tool, ask_user_question, read_attachment, tool_list};

use crate::{NEEDS, Word};

tool_list! { Word:
    read_doc_section,
    search_doc_text,
    verify_doc,
    read_doc_review,
    edit_doc_text,
    insert_doc_content,
    edit_doc_structure,
    edit_doc_list,
    collapse_blank_paragraphs,
    format_doc,
    edit_doc_table,
    edit_doc_comments,
    resolve_doc_changes,
    edit_doc_references,
    edit_doc_layout,
    fill_doc_controls,
    map_with_model,
}

/// Word's own tools, and then those that every host has.
pub fn all(word: &Word) -> Vec<Tool> {
    let mut tools = own_tools(word);
    tools.extend([
        read_attachment::tool(NEEDS),
        ask_user_question::tool(NEEDS),
        export_document::tool(Exporting {
            office: word.office().clone(),
            needs: NEEDS,
            extension: "docx",
            parts: Vec::new(),
        }),
        crate::script::tool(word),
    ]);
    tools
}
