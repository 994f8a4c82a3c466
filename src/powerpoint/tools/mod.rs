mod edit_slide_text;
mod get_presentation_structure;
mod list_slide_shapes;

use super::{NAME, NEEDS, export};
use crate::tools::export_document::{self, Exporting, Format};
use crate::tools::script::{self, Scripting};
use crate::tools::{Tool, ask_user_question};

pub fn all() -> Vec<Tool> {
    vec![
        get_presentation_structure::tool(),
        list_slide_shapes::tool(),
        edit_slide_text::tool(),
        ask_user_question::tool(NEEDS),
        export_document::tool(Exporting {
            needs: NEEDS,
            extension: "pptx",
            parts: &[(Format::Png, |part, _| Box::pin(export::picture(part)))],
        }),
        script::tool(Scripting { application: NAME, needs: NEEDS, text_reaches_out: |_, _| false }),
    ]
}

#[test]
fn the_schemas_are_portable() {
    crate::tools::assert_portable(&all());
}
