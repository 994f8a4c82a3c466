//! What the cases of several tools share.

use deskhand_tools::self_test::Case;

/// The name of a sheet that a case adds has to start with this, so that it is cleared away.
pub const ADDED_SHEET: &str = "Deskhand check";

/// The arguments with which `read_range` shows all cells that a case touches.
pub const READ_VALUES: &str = r#"{"range":"A1:H12"}"#;
/// The arguments with which `read_range` shows the formatting of the sales.
pub const READ_FORMATS: &str = r#"{"range":"A1:E6","formats":true}"#;
/// The arguments with which `edit_table` makes a table of the sales.
pub const CREATE_TABLE: &str = r#"{"action":"create","range":"A1:D4","table":"Sales"}"#;

const WRITE_SALES: &str = concat!(
    r#"{"range":"A1","values":["#,
    r#"["Region","Product","Net","Gross"],"#,
    r#"["North","Tea",30,"=C2*2"],"#,
    r#"["South","Tea",10,"=C3*2"],"#,
    r#"["North","Jam",20,"=C4*2"],"#,
    r#"["Total",null,"=SUM(C2:C4)",null]]}"#,
);

/// A case that starts with three rows of sales in A1:D4, and their total under them.
pub fn on_sales(name: &'static str, tool: &'static str, arguments: &'static str) -> Case {
    Case::new(name, tool, arguments).given("write_range", WRITE_SALES)
}
