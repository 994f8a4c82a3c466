//! One case for each tool, and for each trap that Excel is known for.

use deskhand_tools::self_test::Case;

/// A sheet that a case adds starts with this.
pub const SHEET: &str = "Deskhand check";

const SALES: &str = r#"{"range":"A1","values":[["Region","Product","Net","Gross"],["North","Tea",30,"=C2*2"],["South","Tea",10,"=C3*2"],["North","Jam",20,"=C4*2"],["Total",null,"=SUM(C2:C4)",null]]}"#;
const ALL: &str = r#"{"range":"A1:H12"}"#;
const LOOKS: &str = r#"{"range":"A1:E6","formats":true}"#;
const TABLE: &str = r#"{"action":"create","range":"A1:D4","table":"Sales"}"#;

fn on_sales(name: &'static str, tool: &'static str, arguments: &'static str) -> Case {
    Case::new(name, tool, arguments).given("write_range", SALES)
}

#[rustfmt::skip]
pub fn all() -> Vec<Case> {
    vec![
        on_sales("Write each kind of value", "write_range", r#"{"range":"A1","values":[[6,"007","=A1*7","1-2","+44 20","'=x","2025-04-03","12345678901234567890"]]}"#)
            .shows("read_range", ALL, &["\"007\"", "=A1*7 → 42", "\"1-2\"", "\"+44 20\"", "\"=x\"", "G1 2025-04-03", "\"12345678901234567890\""]),
        on_sales("Write under a filter", "write_range", r#"{"range":"C2:C4","values":[[1],[2],[3]]}"#)
            .given("edit_table", r#"{"action":"filter","range":"A1:D4","filters":[{"column":"Region","values":["North"]}]}"#)
            .shows("read_range", ALL, &["C2 1", "C3 2", "C4 3", "filtered rows: 3"]),
        Case::new("Refuse a cell under a merge", "write_range", r#"{"range":"C2","values":[["x"]]}"#)
            .given("merge_cells", r#"{"range":"B2:D2"}"#).refused("merged cell B2:D2"),
        Case::new("Refuse a cell in a spill", "write_range", r#"{"range":"A2","values":[[9]]}"#)
            .given("write_range", r#"{"range":"A1","values":[["=SEQUENCE(3)"]]}"#).refused("spills"),
        Case::new("Clear text that looks like a formula", "clear_range", r#"{"range":"A1:A2"}"#)
            .given("write_range", r#"{"range":"A1","values":[["'=AVERAGE([start]:[end])"],["007"]]}"#).shows("read_range", ALL, &["empty"]),
        on_sales("Format cells", "format_range", r##"{"range":"A1:D1","bold":true,"fill":"#FFFF00","number_format":"0.0%","borders":["bottom"],"horizontal":"center"}"##)
            .shows("read_range", LOOKS, &["A1:D1: number format 0.0%, bold yes, fill #FFFF00, alignment Center, bottom border Thin #000000"]),
        on_sales("Clear formats", "clear_range", r#"{"range":"A1:D2","what":"formats"}"#)
            .given("format_range", r#"{"range":"A1:D3","italic":true}"#).shows("read_range", LOOKS, &["\nA3:D3: italic yes"]),
        on_sales("Insert a column", "insert_rows_columns", r#"{"range":"B:B"}"#).shows("read_range", ALL, &["E2 =D2*2"]),
        on_sales("Delete a column that formulas use", "delete_rows_columns", r#"{"range":"C:C"}"#).shows("read_range", ALL, &["C2 =#REF!*2"]),
        on_sales("Delete the last row of a sum", "delete_rows_columns", r#"{"range":"4:4"}"#).shows("read_range", ALL, &["C4 =SUM(C2:C3) → 40"]),
        on_sales("Merge cells", "merge_cells", r#"{"range":"A1:B1","discard":true}"#).shows("read_range", ALL, &["Merged: A1:B1"]),
        on_sales("Sort under a header", "sort_range", r#"{"range":"A1:D4","keys":[{"column":"C"}],"has_header":true}"#)
            .shows("read_range", ALL, &["A1 \"Region\"", "C2 10 | D2 =C2*2 → 20"]),
        on_sales("Set a width", "set_column_width", r#"{"range":"B:B","width":20}"#).shows("read_range", LOOKS, &["B:B 20 characters"]),
        on_sales("Set a height", "set_row_height", r#"{"range":"2:2","height":30}"#).shows("read_range", LOOKS, &["2:2 30 points"]),
        on_sales("Add a sheet and a name", "edit_sheets", r#"{"sheets":[{"name":"Deskhand check","action":"add","freeze":"A2"}],"names":[{"name":"Rate","refers_to":"C2"}]}"#)
            .shows("list_worksheets", "{}", &["“Deskhand check”", "Name Rate"]),
        on_sales("Make a table", "edit_table", TABLE).shows("list_worksheets", "{}", &["tables: Sales A1:D4"]),
        on_sales("Make a chart", "edit_chart", r#"{"type":"column","data":"B1:C4","title":"Net","new_name":"Net"}"#).shows("list_worksheets", "{}", &["charts: Net"]),
        on_sales("Make a pivot table with a slicer", "edit_pivot", r#"{"source":"Sales","at":"G1","rows":["Region"],"values":[{"field":"Net"}],"slicers":[{"field":"Product"}]}"#)
            .given("edit_table", TABLE).shows("read_range", ALL, &["G2 \"North\" | H2 50"]),
        on_sales("Add rules", "edit_rules", r##"{"range":"C2:C4","formats":[{"formula":"=C2>15","fill":"#FF0000"}],"validation":{"type":"whole","min":0}}"##)
            .shows("read_range", LOOKS, &["C2:C4 where =C2>15: fill #FF0000", "C2:C4 wholeNumber"]),
        on_sales("Remove duplicates", "transform_data", r#"{"range":"A1:D4","steps":[{"op":"dedupe","columns":["Product"]}]}"#)
            .shows("read_range", ALL, &["B3 \"Jam\" | C3 20 | D3 =C3*2"]),
        on_sales("Group a table", "query_data", r#"{"range":"A1:D4","group_by":["Region"],"aggregate":[{"function":"sum","column":"Net"}]}"#).says(&["\"North\" | 50"]),
        on_sales("Search formulas", "search_workbook", r#"{"query":"sum("}"#).says(&["1 hit", "C5"]),
        on_sales("Trace an error", "trace_cell", r#"{"range":"C5"}"#).given("write_range", r#"{"range":"C3","values":[["=1/0"]]}"#).says(&["An error starts in", "C3 =1/0"]),
        on_sales("Find a constant among formulas", "verify_workbook", "{}").given("write_range", r#"{"range":"D3","values":[[20]]}"#).says(&["Constants among formulas (1): D3"]),
        on_sales("Draw a range", "render", r#"{"range":"A1:D5"}"#).says(&["A1:D5"]),
    ]
}
