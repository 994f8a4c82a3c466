//! Reading a defined name.

use deskhand_base::Result;
use deskhand_office::{Class, Collection};

use super::{ObjectLocation, ReadObject};
use crate::bindings::NamedItem;
use crate::edit::objects::DefinedName;
use crate::model::text::same_name;
use crate::read::RequestContext;

/// The addresses of the formulas that use a name.
pub async fn name_users(request: &RequestContext, name: &str) -> Result<Vec<String>> {
    let cells = request.referrers.users_of_name(request, name).await?;
    Ok(cells.iter().map(|cell| cell.at.area().on(&cell.sheet)).collect())
}

impl ReadObject for DefinedName {
    async fn read(location: &ObjectLocation, known: &[Self]) -> Result<Option<Self>> {
        let request = &location.request;
        // Loads of one collection that share a round trip replace each other's items, so this asks
        // for all that `Book` does.
        let listed = || (NamedItem::NAME, NamedItem::FORMULA, NamedItem::VISIBLE);
        let items = request.ask(|| location.defined_names().items(listed())).await?;
        let is_known = |name: &str| known.iter().any(|state| same_name(&state.name, name));
        let Some((item, (name, ..))) = items.into_iter().find(|(_, (name, ..))| is_known(name))
        else {
            return Ok(None);
        };
        let load = || item.load((NamedItem::FORMULA, NamedItem::VISIBLE, NamedItem::COMMENT));
        let (formula, is_visible, comment) = request.ask(load).await?;
        let mut user_count = None;
        if known.iter().any(|state| state.user_count.is_some()) {
            user_count = Some(name_users(request, &name).await?.len());
        }
        Ok(Some(Self {
            user_count,
            name,
            formula: formula.as_str().map(str::to_owned),
            is_visible: Some(is_visible),
            comment: Some(comment),
        }))
    }
}
