mod edit_doc_text;
mod read_doc_section;
mod search_doc_text;

use crate::tools::Tool;

pub fn all() -> Vec<Tool> {
    vec![read_doc_section::tool(), search_doc_text::tool(), edit_doc_text::tool()]
}

#[test]
fn the_schemas_are_portable() {
    crate::tools::assert_portable(&all());
}
