//! The order of the sheets. It is one object, because moving one sheet moves others.

use super::{ObjectKind, Property, WorkbookObject};
use crate::edit::stored;

#[derive(Clone)]
pub struct SheetOrder {
    pub names: Vec<String>,
}

impl WorkbookObject for SheetOrder {
    const KIND: ObjectKind = ObjectKind::SheetOrder;
    type Stored = stored::Order;

    fn title(&self) -> String {
        "Sheets".to_owned()
    }

    fn properties(&self) -> Vec<Property> {
        vec![Property::new("Order", self.names.join(", "))]
    }
}
