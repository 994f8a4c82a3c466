mod edit_doc_text;
mod read_doc_section;
mod search_doc_text;

use super::{NAME, NEEDS};
use crate::tools::export_document::{self, Exporting};
use crate::tools::script::{self, Scripting};
use crate::tools::{Tool, ask_user_question};

pub fn all() -> Vec<Tool> {
    vec![
        read_doc_section::tool(),
        search_doc_text::tool(),
        edit_doc_text::tool(),
        ask_user_question::tool(NEEDS),
        export_document::tool(Exporting { needs: NEEDS, extension: "docx", parts: &[] }),
        script::tool(Scripting { application: NAME, needs: NEEDS, text_reaches_out: |_, _| false }),
    ]
}

#[test]
fn the_schemas_are_portable() {
    crate::tools::assert_portable(&all());
}
