//! Reading a defined name.

use deskhand_base::Result;
use deskhand_office::Class;

use super::{ObjectLocation, ReadObject};
use crate::bindings::NamedItem;
use crate::edit::objects::DefinedName;
use crate::model::text::same_name;
use crate::model::workbook::NameInfo;
use crate::read::RequestContext;
use crate::read::book::load_names;

/// The addresses of the formulas that use a name.
pub async fn name_users(request: &RequestContext, name: &str) -> Result<Vec<String>> {
    let cells = request.referrers.users_of_name(request, name).await?;
    Ok(cells.iter().map(|cell| cell.at.area().on(&cell.sheet)).collect())
}

/// The names that a name which is gone may have been given.
pub async fn successors(location: &ObjectLocation, gone: &DefinedName) -> Result<Vec<String>> {
    let all = location.request.ask(|| load_names(&location.defined_names())).await?;
    if gone.user_count.is_none() || all.iter().any(|other| same_name(&other.name, &gone.name)) {
        return Ok(Vec::new());
    }
    let mut names = twins(all, gone);
    names.retain(|name| !gone.twins.contains(name));
    Ok(names)
}

fn twins(all: Vec<NameInfo>, of: &DefinedName) -> Vec<String> {
    let is_twin = |other: &NameInfo| {
        other.is_visible && other.name != of.name && Some(&other.formula) == of.formula.as_ref()
    };
    all.into_iter().filter(is_twin).map(|twin| twin.name).collect()
}

impl ReadObject for DefinedName {
    async fn read(location: &ObjectLocation, known: &[Self]) -> Result<Option<Self>> {
        let request = &location.request;
        let all = request.ask(|| load_names(&location.defined_names())).await?;
        let is_known = |name: &str| known.iter().any(|state| same_name(&state.name, name));
        let Some(NameInfo { name, .. }) = all.iter().find(|listed| is_known(&listed.name)) else {
            return Ok(None);
        };
        let load = || {
            let item = location.defined_names().get_item(name);
            item.load((NamedItem::FORMULA, NamedItem::VISIBLE, NamedItem::COMMENT))
        };
        let (formula, is_visible, comment) = request.ask(load).await?;
        let mut state = Self {
            formula: formula.as_str().map(str::to_owned),
            is_visible: Some(is_visible),
            comment: Some(comment),
            ..Self::named(name)
        };
        if known.iter().any(|state| state.user_count.is_some()) {
            state.user_count = Some(name_users(request, name).await?.len());
            state.twins = twins(all, &state);
        }
        Ok(Some(state))
    }
}
