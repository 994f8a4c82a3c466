//! Whatever a workbook has besides cells. Each kind says how to read its state, and how to get from one to another.

mod chart;
mod conditional;
mod filter;
mod merges;
mod name;
mod order;
mod picture;
mod pivot;
mod print;
mod slicer;
mod swap;
mod tab;
mod table;
mod validation;

use deskhand_base::{Failure, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

pub use self::chart::{Chart, Source};
pub use self::conditional::{Conditional, Rule};
pub use self::filter::Filter;
pub use self::merges::Merges;
pub use self::name::Name;
pub use self::order::Order;
pub use self::picture::Picture;
pub use self::pivot::{Datum, Pivot};
pub use self::print::Print;
pub use self::slicer::Slicer;
pub use self::swap::{Kind, Swap};
pub use self::tab::Tab;
pub use self::table::Table;
pub use self::validation::{Block, Validation};
use super::a1;
use super::sheet::{RequestContext, Sheet, SheetRef, same_name};
use crate::bindings::Range;

/// A field that is `None` is unknown: Excel does not tell it, or it is left as Excel makes it.
pub trait Thing: Clone + Serialize + DeserializeOwned {
    const KIND: Kind;

    /// How the one that `known` are states of is now, or `None` if it is not there.
    async fn read(site: &Site, known: &[Self]) -> Result<Option<Self>>;
    async fn on(self, sheet: &Sheet) -> Result<Self> {
        let gone = Failure::host(format!("{} cannot be read.", self.title()));
        Self::read(&Site::of(sheet), &[self]).await?.ok_or(gone)
    }

    /// Only queues. `None` is its absence.
    fn write(site: &Site, from: Option<&Self>, to: Option<&Self>);
    /// `Chart “Sales”`.
    fn title(&self) -> String;
    /// Always the same ones in the same order. An empty one is left out.
    fn facts(&self) -> Vec<(&'static str, String)>;

    /// For the model, on one line.
    fn line(&self) -> String {
        let is_alone = self.facts().len() == 1;
        let facts = self.facts().into_iter().filter(|fact| !fact.1.is_empty());
        let facts: Vec<String> = facts
            .map(
                |(what, value)| {
                    if is_alone { value } else { format!("{} {value}", what.to_lowercase()) }
                },
            )
            .collect();
        format!(
            "{}: {}",
            self.title(),
            if facts.is_empty() { "none".to_owned() } else { facts.join("; ") }
        )
    }
}

/// Where a thing is. Its sheet is asked for only when needed, since Excel fails on one that is yet to be added.
pub struct Site {
    pub excel: RequestContext,
    pub reference: SheetRef,
}

impl Site {
    pub fn new(excel: &RequestContext, reference: &SheetRef) -> Self {
        Self { excel: excel.clone(), reference: reference.clone() }
    }

    pub fn of(sheet: &Sheet) -> Self {
        Self::new(&sheet.excel, &sheet.reference())
    }

    fn sheet(&self) -> Sheet {
        self.excel.presume(&self.reference)
    }

    /// Of `Sales!A1:B2`.
    fn range(&self, address: &str) -> Option<Range> {
        let (name, area) = a1::split(address)?;
        Some(self.excel.presume(&SheetRef { id: String::new(), name: name? }).range(area))
    }
}

/// The item that has the name of one of the `known` states.
fn pick<H, T>(
    items: Vec<(H, String)>,
    known: &[T],
    name_of: fn(&T) -> &str,
) -> Option<(H, String)> {
    items.into_iter().find(|(_, name)| known.iter().any(|it| same_name(name_of(it), name)))
}

/// A field of `to`, where it is known and other than that of `from`.
fn changed<'a, T, V: PartialEq>(
    from: Option<&T>,
    to: &'a T,
    field: fn(&T) -> &Option<V>,
) -> Option<&'a V> {
    field(to).as_ref().filter(|value| from.is_none_or(|from| field(from).as_ref() != Some(value)))
}

fn told(value: &Option<impl Serialize>) -> String {
    value.as_ref().map(|value| super::edit::spell(&serde_json::json!(value))).unwrap_or_default()
}

/// A record from Excel without its nulls and type tags, which is how it can be set again.
fn tidy(mut value: Value) -> Value {
    if let Value::Object(fields) = &mut value {
        fields.retain(|key, field| !field.is_null() && !key.starts_with('@'));
        fields.values_mut().for_each(|field| *field = tidy(field.take()));
    }
    value
}
