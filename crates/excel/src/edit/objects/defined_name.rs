//! A defined name. It belongs to the sheet of its change, or else to the workbook.

use super::{ObjectKind, Property, WorkbookObject};
use crate::edit::stored;

#[derive(Clone, Default)]
pub struct DefinedName {
    pub name: String,
    pub formula: Option<String>,
    pub is_visible: Option<bool>,
    pub comment: Option<String>,
    /// How many formulas use it. This and `twins` are read only for an edit that adds or deletes the name.
    pub user_count: Option<usize>,
    /// The other names that stand for the same. A name has no id, so once it is gone, a further one
    /// of these is the only sign that it was renamed.
    pub twins: Vec<String>,
}

impl DefinedName {
    pub fn named(name: &str) -> Self {
        Self { name: name.to_owned(), ..Self::default() }
    }

    /// The same state, asking for the formulas that use it to be counted.
    pub fn with_users(self) -> Self {
        Self { user_count: Some(0), ..self }
    }
}

impl WorkbookObject for DefinedName {
    const KIND: ObjectKind = ObjectKind::DefinedName;
    type Stored = stored::Name;

    fn title(&self) -> String {
        format!("Name “{}”", self.name)
    }

    fn properties(&self) -> Vec<Property> {
        vec![Property::spelt("Refers to", &self.formula)]
    }
}
