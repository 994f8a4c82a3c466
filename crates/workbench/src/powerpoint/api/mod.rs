//! The members of the `PowerPoint` namespace, one file for each family of classes.

mod format;
mod presentation;
mod reading;
mod shape;
mod table;
mod text;

use super::Deck;
use crate::protocol::{Api, Error, Result, object, object_or_null, objects, value};

pub fn define(api: &mut Api<Deck>) {
    presentation::define(api);
    shape::define(api);
    text::define(api);
    format::define(api);
    reading::define(api);
    table::define(api);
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

/// The state of a collection.
trait List: Send + Sync + 'static {
    type Item: Item;

    fn items(&self, deck: &Deck) -> Vec<Self::Item>;
}

impl<T: Item> List for Vec<T> {
    type Item = T;

    fn items(&self, _: &Deck) -> Vec<T> {
        self.clone()
    }
}

fn collection<L: List>(api: &mut Api<Deck>, class: &'static str) {
    api.class::<L>(class)
        .items(|deck, list| objects(list.items(deck)))
        .call("getCount", |deck, list, _| value(list.items(deck).len()))
        .call("getItem", |deck, list, args| {
            object(found(find(deck, &list.items(deck), args.get(0)?))?)
        })
        .call("getItemOrNullObject", |deck, list, args| {
            object_or_null(find(deck, &list.items(deck), args.get(0)?))
        })
        .call("getItemAt", |deck, list, args| {
            object(found(list.items(deck).get(args.get::<usize>(0)?).cloned())?)
        });
}
