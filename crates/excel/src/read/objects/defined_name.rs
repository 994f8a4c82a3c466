//! Reading a defined name.

use deskhand_base::Result;
use deskhand_office::{Class, Collection};

use super::{ObjectLocation, ReadObject, find_item};
use crate::bindings::NamedItem;
use crate::edit::objects::DefinedName;

impl ReadObject for DefinedName {
    async fn read(location: &ObjectLocation, known: &[Self]) -> Result<Option<Self>> {
        let request = &location.request;
        let items = request.ask(|| location.defined_names().items(NamedItem::NAME)).await?;
        let Some((item, name)) = find_item(items, known, |state| &state.name) else {
            return Ok(None);
        };
        let load = || item.load((NamedItem::FORMULA, NamedItem::VISIBLE, NamedItem::COMMENT));
        let (formula, is_visible, comment) = request.ask(load).await?;
        Ok(Some(Self {
            name,
            formula: formula.as_str().map(str::to_owned),
            is_visible: Some(is_visible),
            comment: Some(comment),
        }))
    }
}
