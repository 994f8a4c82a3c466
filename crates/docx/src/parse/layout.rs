//! From the settings of tables, rows, cells, drawings and sections to a [`Layout`].

use deskhand_base::hash::Fnv1a;
use deskhand_ooxml::{Element, Node};

use crate::{Layout, LayoutPart};

/// The elements and attributes that Word changes by itself, and a section's headers and footers.
const IGNORED: [&str; 13] = [
    "anchorId",
    "cnfStyle",
    "editId",
    "effectExtent",
    "embed",
    "extLst",
    "footerReference",
    "gfxdata",
    "headerReference",
    "id",
    "name",
    "spid",
    "txbxContent",
];

pub(super) fn hash(node: Node) -> u32 {
    Fnv1a::of(node.name().chars().chain(node.fingerprint(&IGNORED).chars()))
}

/// The layout that a table, a row, a cell or a paragraph's properties set. A table's grid is left
/// out, as Word fits that to the text.
pub(super) fn set_by(owner: Node) -> Layout {
    let mut layout = Layout::default();
    for settings in owner.elements() {
        let usual_part = match settings.name() {
            "tcPr" => LayoutPart::Cell,
            "trPr" | "tblPrEx" => LayoutPart::Row,
            "tblPr" => LayoutPart::Table,
            "sectPr" => LayoutPart::Section,
            _ => continue,
        };
        for setting in settings.elements() {
            let part = match setting.name() {
                "ins" | "del" | "cellIns" | "cellDel" => continue,
                name if name.ends_with("Change") || IGNORED.contains(&name) => continue,
                "tcW" | "tblW" => LayoutPart::Width,
                "tblStyle" | "tblLook" | "tblHeader" => LayoutPart::TableStyle,
                _ => usual_part,
            };
            layout.add(part, hash(setting));
        }
    }
    layout
}
