mod list_worksheets;
mod read_range;
mod write_range;

use super::{NAME, NEEDS, export, formula};
use crate::tools::export_document::{self, Exporting, Format};
use crate::tools::script::{self, Scripting};
use crate::tools::{Tool, ask_user_question};

pub fn all() -> Vec<Tool> {
    vec![
        list_worksheets::tool(),
        read_range::tool(),
        write_range::tool(),
        ask_user_question::tool(NEEDS),
        export_document::tool(Exporting {
            needs: NEEDS,
            extension: "xlsx",
            parts: &[
                (Format::Csv, |part, context| Box::pin(export::csv(part, context))),
                (Format::Png, |part, context| Box::pin(export::picture(part, context))),
            ],
        }),
        script::tool(Scripting { application: NAME, needs: NEEDS, text_reaches_out: formula::may_reach_out }),
    ]
}

#[test]
fn the_schemas_are_portable() {
    crate::tools::assert_portable(&all());
}
