mod clear_range;
mod delete_rows_columns;
mod edit_chart;
mod edit_pivot;
mod edit_rules;
mod edit_sheets;
mod edit_table;
mod format_range;
mod insert_picture;
mod insert_rows_columns;
mod list_worksheets;
mod map_with_model;
mod merge_cells;
mod query_data;
mod read_range;
mod render;
mod search_workbook;
mod set_size;
mod sort_range;
mod trace_cell;
mod transform_data;
mod verify_workbook;
mod write_range;

use super::{NAME, NEEDS, export, formula};
use deskhand_tools::export_document::{self, Exporting, Format};
use deskhand_tools::script::{self, Scripting};
use deskhand_tools::{Tool, ask_user_question, read_attachment};

pub fn all() -> Vec<Tool> {
    vec![
        list_worksheets::tool(),
        read_range::tool(),
        search_workbook::tool(),
        trace_cell::tool(),
        verify_workbook::tool(),
        query_data::tool(),
        render::tool(),
        write_range::tool(),
        format_range::tool(),
        insert_rows_columns::tool(),
        delete_rows_columns::tool(),
        merge_cells::tool(),
        clear_range::tool(),
        sort_range::tool(),
        set_size::column_width(),
        set_size::row_height(),
        edit_sheets::tool(),
        edit_table::tool(),
        edit_chart::tool(),
        edit_pivot::tool(),
        edit_rules::tool(),
        transform_data::tool(),
        insert_picture::tool(),
        map_with_model::tool(),
        read_attachment::tool(NEEDS),
        ask_user_question::tool(NEEDS),
        export_document::tool(Exporting {
            needs: NEEDS,
            extension: "xlsx",
            parts: &[
                (Format::Csv, |part, context| Box::pin(export::csv(part, context))),
                (Format::Png, |part, context| Box::pin(export::picture(part, context))),
            ],
        }),
        script::tool(Scripting {
            application: NAME,
            needs: NEEDS,
            text_reaches_out: formula::may_reach_out,
        }),
    ]
}

#[test]
fn the_schemas_are_portable() {
    deskhand_tools::assert_portable(&all());
}
