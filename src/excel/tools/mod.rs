mod list_worksheets;
mod read_range;
mod write_range;

use crate::tools::Tool;

pub fn all() -> Vec<Tool> {
    vec![list_worksheets::tool(), read_range::tool(), write_range::tool()]
}

#[test]
fn the_schemas_are_portable() {
    crate::tools::assert_portable(&all());
}
