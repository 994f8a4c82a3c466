//! The layouts and masters that slides inherit from.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::rc::Rc;

use deskhand_ooxml::Xml;

use super::Size;

#[derive(Default)]
pub struct Master {
    pub xml: Xml,
    pub theme: Xml,
    pub slide_size: Size,
    /// The presentation's `defaultTextStyle`.
    pub text_defaults: Xml,
    pub table_styles: Xml,
    /// The names of those who have commented on the deck, by their id.
    pub comment_authors: HashMap<String, String>,
}

#[derive(Default)]
pub struct Layout {
    pub key: LayoutKey,
    pub part_name: String,
    pub xml: Xml,
    pub master: Rc<Master>,
}

impl Layout {
    pub fn has_same_master(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.master, &other.master)
    }
}

/// What finds a layout again in another file of the same deck, where its id may differ.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct LayoutKey {
    pub id: String,
    pub name: String,
    pub master_name: String,
}

impl LayoutKey {
    /// The index of the first of the keys that match best. A match has the same name, and also the
    /// same master or the same id. The master counts for more.
    pub fn best_match<'a>(&self, keys: impl Iterator<Item = &'a Self>) -> Option<usize> {
        let score = |other: &Self| {
            u8::from(self.id == other.id) + 2 * u8::from(self.master_name == other.master_name)
        };
        let matches = keys.enumerate().filter(|(_, key)| key.name == self.name && score(key) > 0);
        matches.min_by_key(|(_, key)| Reverse(score(key))).map(|(index, _)| index)
    }
}
