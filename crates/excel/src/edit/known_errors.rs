//! The errors that a workbook had before a call, so that new ones can be told from them.

use crate::model::a1::Area;
use crate::model::workbook::SheetRef;

#[derive(Clone)]
pub struct KnownErrors {
    pub sheets: Vec<SheetErrors>,
}

#[derive(Clone)]
pub struct SheetErrors {
    pub sheet: SheetRef,
    /// The formulas that show an error.
    pub areas: Vec<Area>,
}
