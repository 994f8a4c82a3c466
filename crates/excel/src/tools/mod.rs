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
use deskhand_tools::export_document::{self, Exporting, Format, PartFormat};
use deskhand_tools::script::{self, Scripting};
use deskhand_tools::{Tool, ask_user_question, read_attachment};

pub fn all(excel: &crate::Excel) -> Vec<Tool> {
    vec![
        list_worksheets::tool(excel),
        read_range::tool(excel),
        search_workbook::tool(excel),
        trace_cell::tool(excel),
        verify_workbook::tool(excel),
        query_data::tool(excel),
        render::tool(excel),
        write_range::tool(excel),
        format_range::tool(excel),
        insert_rows_columns::tool(excel),
        delete_rows_columns::tool(excel),
        merge_cells::tool(excel),
        clear_range::tool(excel),
        sort_range::tool(excel),
        set_size::column_width(excel),
        set_size::row_height(excel),
        edit_sheets::tool(excel),
        edit_table::tool(excel),
        edit_chart::tool(excel),
        edit_pivot::tool(excel),
        edit_rules::tool(excel),
        transform_data::tool(excel),
        insert_picture::tool(excel),
        map_with_model::tool(excel),
        read_attachment::tool(NEEDS),
        ask_user_question::tool(NEEDS),
        export_document::tool(Exporting {
            office: excel.office.clone(),
            needs: NEEDS,
            extension: "xlsx",
            parts: vec![
                PartFormat::new(Format::Csv, excel, export::csv),
                PartFormat::new(Format::Png, excel, export::picture),
            ],
        }),
        script::tool(Scripting {
            office: excel.office.clone(),
            application: NAME,
            needs: NEEDS,
            text_reaches_out: formula::may_reach_out,
        }),
    ]
}
