//! The members of the `PowerPoint` namespace, one file for each family of classes.

mod presentation;
mod shape;
mod text;

use super::Deck;
use crate::protocol::{Api, Error, Result, object, object_or_null, objects};

pub fn define(api: &mut Api<Deck>) {
    presentation::define(api);
    shape::define(api);
    text::define(api);
}

/// An item of a collection, which office.js finds again by its id.
trait Item: Clone + Send + Sync + 'static {
    fn has_id(&self, deck: &Deck, id: &str) -> bool;
}

fn find<T: Item>(deck: &Deck, items: &[T], id: String) -> Option<T> {
    items.iter().find(|item| item.has_id(deck, &id)).cloned()
}

fn found<T>(item: Option<T>) -> Result<T> {
    item.ok_or_else(Error::not_found)
}

/// Declares a collection whose state is its items.
fn collection<T: Item>(api: &mut Api<Deck>, class: &'static str) {
    api.class::<Vec<T>>(class)
        .items(|_, items| objects(items.clone()))
        .call("getItem", |deck, items, args| object(found(find(deck, items, args.get(0)?))?))
        .call("getItemOrNullObject", |deck, items, args| object_or_null(find(deck, items, args.get(0)?)))
        .call("getItemAt", |_, items, args| object(found(items.get(args.get::<usize>(0)?).cloned())?));
}
