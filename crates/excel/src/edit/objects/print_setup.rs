//! How a sheet is printed.

use serde_json::Value;

use super::{ObjectKind, Property, WorkbookObject};
use crate::bindings::{PageOrientation, PaperType};
use crate::edit::stored;

/// An empty address stands for none.
#[derive(Clone, Default)]
pub struct PrintSetup {
    pub orientation: Option<PageOrientation>,
    pub paper: Option<PaperType>,
    /// Excel's `PageLayoutZoomOptions`.
    pub zoom: Option<Value>,
    /// The address of one or more areas.
    pub print_area: Option<String>,
    /// The address of the rows that are repeated on every page.
    pub title_rows: Option<String>,
}

impl WorkbookObject for PrintSetup {
    const KIND: ObjectKind = ObjectKind::PrintSetup;
    type Stored = stored::Print;

    fn title(&self) -> String {
        "Print set-up".to_owned()
    }

    fn properties(&self) -> Vec<Property> {
        vec![
            Property::spelt("Orientation", &self.orientation),
            Property::spelt("Paper", &self.paper),
            Property::displayed("Scale", self.zoom.as_ref().map(spell_zoom)),
            Property::spelt("Print area", &self.print_area),
            Property::spelt("Rows on every page", &self.title_rows),
        ]
    }
}

fn spell_zoom(zoom: &Value) -> String {
    if let Some(scale) = zoom["scale"].as_f64() {
        return format!("{scale}%");
    }
    let pages = |key| match zoom[key].as_u64() {
        Some(pages @ 1..) => pages.to_string(),
        _ => "any".to_owned(),
    };
    format!("{} page wide, {} tall", pages("horizontalFitToPages"), pages("verticalFitToPages"))
}
