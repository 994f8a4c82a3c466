//! Excel's tools. Each has a file that reads from top to bottom as its arguments, its plan or its
//! answer, and its cases for *Check this Office*. No tool writes, and none uses another.
//!
//! Doc comments on the types of arguments are prompt text. The name of such a struct is shown to
//! the model too, in the error for an argument of the wrong type.

mod export_formats;

use deskhand_tools::export_document::{self, Exporting};
use deskhand_tools::{Tool, ask_user_question, read_attachment, tool_list};

use crate::{Excel, NEEDS};

tool_list! { Excel:
    list_worksheets,
    read_range,
    search_workbook,
    trace_cell,
    verify_workbook,
    query_data,
    render,
    write_range,
    format_range,
    insert_rows_columns,
    delete_rows_columns,
    merge_cells,
    clear_range,
    sort_range,
    set_column_width,
    set_row_height,
    edit_sheets,
    edit_table,
    edit_chart,
    edit_pivot,
    edit_rules,
    transform_data,
    insert_picture,
    map_with_model,
}

/// The tools that only Excel has.
pub fn own(excel: &Excel) -> Vec<Tool> {
    own_tools(excel)
}

/// Excel's own tools, and then those that all hosts share.
pub fn all(excel: &Excel) -> Vec<Tool> {
    let mut tools = own_tools(excel);
    tools.extend([
        read_attachment::tool(NEEDS),
        ask_user_question::tool(NEEDS),
        export_document::tool(Exporting {
            office: excel.office.clone(),
            needs: NEEDS,
            extension: "xlsx",
            parts: export_formats::all(excel),
        }),
        crate::script::tool(excel),
    ]);
    tools
}
