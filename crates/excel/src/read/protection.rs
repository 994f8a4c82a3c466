//! Whether a sheet is protected, and what it allows even so.

use deskhand_base::{Failure, Result};
use deskhand_office::Class;
use serde_json::Value;

use super::Sheet;
use crate::bindings::WorksheetProtection;
use crate::model::band::Axis;

pub struct Protection {
    /// Excel's `WorksheetProtectionOptions`, or `None` for a sheet that is not protected.
    options: Option<Value>,
}

/// What a protected sheet can allow.
#[derive(Clone, Copy)]
pub enum Permission {
    FormatCells,
    FormatLines(Axis),
    InsertLines(Axis),
    DeleteLines(Axis),
    Sort,
    EditObjects,
}

impl Permission {
    fn option(self) -> &'static str {
        match self {
            Self::FormatCells => "allowFormatCells",
            Self::FormatLines(Axis::Rows) => "allowFormatRows",
            Self::FormatLines(Axis::Columns) => "allowFormatColumns",
            Self::InsertLines(Axis::Rows) => "allowInsertRows",
            Self::InsertLines(Axis::Columns) => "allowInsertColumns",
            Self::DeleteLines(Axis::Rows) => "allowDeleteRows",
            Self::DeleteLines(Axis::Columns) => "allowDeleteColumns",
            Self::Sort => "allowSort",
            Self::EditObjects => "allowEditObjects",
        }
    }
}

impl Protection {
    pub async fn read(sheet: &Sheet) -> Result<Self> {
        let load = || {
            let properties = (WorksheetProtection::PROTECTED, WorksheetProtection::OPTIONS);
            sheet.handle.protection().load(properties)
        };
        let (is_protected, options) = sheet.ask(load).await?;
        Ok(Self { options: is_protected.then_some(options) })
    }

    pub fn is_on(&self) -> bool {
        self.options.is_some()
    }

    /// `doing` completes "The sheet is protected against …".
    pub fn require(&self, permission: Permission, doing: &str) -> Result<()> {
        if self.options.as_ref().is_some_and(|options| options[permission.option()] == true) {
            return Ok(());
        }
        self.require_off(doing)
    }

    /// Refuses any protected sheet, for work that no option allows.
    pub fn require_off(&self, doing: &str) -> Result<()> {
        if self.is_on() {
            return Err(Failure::invalid(format!("The sheet is protected against {doing}."))
                .advise("Ask the user to unprotect it."));
        }
        Ok(())
    }
}
