//! The parts of a table's style that apply to one cell.

use std::sync::LazyLock;

use deskhand_ooxml::{Element, Xml};

use super::drawing_xml::fragment;
use super::table::{self, Axis, DEFAULT_STYLE_ID};
use super::{CellIndex, SlideXml};

/// PowerPoint knows its default table style even if the file does not define it.
static DEFAULT_STYLE: LazyLock<Xml> = LazyLock::new(|| {
    fragment(
        "<a:tblStyle>\
         <a:wholeTbl><a:tcTxStyle><a:schemeClr val='dk1'/></a:tcTxStyle><a:tcStyle><a:fill>\
         <a:solidFill><a:schemeClr val='accent1'><a:tint val='20000'/></a:schemeClr></a:solidFill>\
         </a:fill></a:tcStyle></a:wholeTbl>\
         <a:band1H><a:tcStyle><a:fill>\
         <a:solidFill><a:schemeClr val='accent1'><a:tint val='40000'/></a:schemeClr></a:solidFill>\
         </a:fill></a:tcStyle></a:band1H>\
         <a:firstRow><a:tcTxStyle b='on'><a:schemeClr val='lt1'/></a:tcTxStyle><a:tcStyle><a:fill>\
         <a:solidFill><a:schemeClr val='accent1'/></a:solidFill>\
         </a:fill></a:tcStyle></a:firstRow>\
         </a:tblStyle>",
    )
});

/// The parts that apply, strongest first. `None` if the table names a style that is not known.
pub(crate) fn parts_for_cell<'a>(
    slide: &'a SlideXml,
    shape: &Xml,
    CellIndex { row, column }: CellIndex,
) -> Option<Vec<&'a Xml>> {
    let Some(options) = shape.find("tblPr") else { return Some(Vec::new()) };
    let Some(id) = options.child("tableStyleId").map(|id| &id.text) else {
        return Some(Vec::new());
    };
    let mut styles = slide.layout.master.table_styles.elements();
    let defined = styles.find(|style| style.attr("styleId") == Some(id));
    let style = match defined {
        Some(style) => style,
        None if id == DEFAULT_STYLE_ID => &DEFAULT_STYLE,
        None => return None,
    };
    let is_on = |option| options.flag(option) == Some(true);

    let mut names = Vec::new();
    for (edge, is_at_edge) in [
        ("firstRow", row == 0),
        ("lastRow", row + 1 == table::sizes(shape, Axis::Row).len()),
        ("firstCol", column == 0),
        ("lastCol", column + 1 == table::sizes(shape, Axis::Column).len()),
    ] {
        if is_at_edge && is_on(edge) {
            names.push(edge);
        }
    }
    // The default style formats all four edges alike, so only one of them is written out above.
    if defined.is_none() && !names.is_empty() {
        names = vec!["firstRow"];
    }
    if is_on("bandRow") {
        names.push(if row % 2 == usize::from(is_on("firstRow")) { "band1H" } else { "band2H" });
    }
    if is_on("bandCol") {
        names.push(if column % 2 == usize::from(is_on("firstCol")) { "band1V" } else { "band2V" });
    }
    names.extend(["wholeTbl", "tblBg"]);
    Some(names.into_iter().filter_map(|name| style.child(name)).collect())
}
