//! Reaching a shape or a cell through the API, and reading its text.

use deskhand_office::{Class, Load, Loads, OrNull};

use crate::bindings::{Shape, Slide, TableCell, TextRange};
use crate::model::pptx::CellIndex;

/// `id_path` is the ids of the shape's groups, outermost first, and then its own.
pub fn handle(slide: &Slide, id_path: &[String]) -> Shape {
    let outermost = slide.shapes().get_item(id_path.first().map_or("", String::as_str));
    id_path.iter().skip(1).fold(outermost, |group, id| group.group().shapes().get_item(id))
}

/// The object is null for a cell that a merge covers.
pub fn cell(table: &Shape, CellIndex { row, column }: CellIndex) -> OrNull<TableCell> {
    table.get_table().get_cell_or_null_object(row as f64, column as f64)
}

/// The text of a shape or of one of its cells. `None` for a cell that a merge covers.
pub fn load_text(shape: &Shape, index: Option<CellIndex>) -> Load<Option<String>> {
    match index {
        Some(index) => {
            let load = cell(shape, index).load(TableCell::TEXT);
            Loads::then(load, |cell| cell.map(|(_, text)| with_newlines(&text)))
        }
        None => {
            let load = shape.text_frame().text_range().load(TextRange::TEXT);
            Loads::then(load, |text| Some(with_newlines(&text)))
        }
    }
}

/// PowerPoint puts `\r` or `\n` between paragraphs, depending on the platform.
pub(super) fn with_newlines(text: &str) -> String {
    text.replace('\r', "\n")
}
