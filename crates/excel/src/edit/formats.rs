//! The layer of cells' formatting, limited to the properties that an edit is about.

use std::collections::BTreeSet;
use std::rc::Rc;

use deskhand_base::changes::{BeforeAfter, Fact};
use deskhand_base::text::list;
use serde_json::Value;

use super::office_record::spell;
use super::{CellLayer, Delta, FormatProperty, Patch, stored};
use crate::model::limits::MAX_PIECE_CELLS;

/// The most pairs of formats, before and after, that a card is worked out from.
const MAX_PREVIEW_PAIRS: usize = 500;

#[derive(Clone)]
pub struct CellFormats {
    pub properties: Vec<FormatProperty>,
}

/// One value for each property of its [`CellFormats`], in that order.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct CellFormat {
    /// A JSON array, as text, which is small and quick to compare.
    pub(super) json: Rc<str>,
}

impl CellFormats {
    pub fn all() -> Self {
        Self { properties: [&FormatProperty::MOVED_BY_SORT[..], &FormatProperty::BORDERS].concat() }
    }

    pub fn only(property: FormatProperty) -> Self {
        Self { properties: vec![property] }
    }

    /// The value of one property in a format of this layer, or null if the layer lacks it.
    pub fn value(&self, format: &CellFormat, property: FormatProperty) -> Value {
        let mut values = self.properties.iter().zip(format.values());
        values.find(|(own, _)| **own == property).map(|(_, value)| value).unwrap_or_default()
    }

    /// Whether a font may be the theme's in `wanted`, and is another in `other`. The API can set
    /// only a fixed colour or name.
    pub fn may_have_theme_font(&self, wanted: &CellFormat, other: &CellFormat) -> bool {
        let name = |format| self.value(format, FormatProperty::FontName);
        self.turns_black(other, wanted) || name(wanted) != name(other)
    }

    /// Whether text of another colour becomes black, which is how Excel tells the automatic one.
    pub fn turns_black(&self, from: &CellFormat, to: &CellFormat) -> bool {
        let is_black = |format| {
            self.value(format, FormatProperty::FontColor) == FormatProperty::DEFAULT_FONT_COLOR
        };
        is_black(to) && !is_black(from)
    }
}

impl CellFormat {
    pub fn new(values: Vec<Value>) -> Self {
        Self { json: Value::Array(values).to_string().into() }
    }

    pub fn values(&self) -> Vec<Value> {
        if let Ok(Value::Array(values)) = self.json.parse() { values } else { Vec::new() }
    }
}

impl CellLayer for CellFormats {
    type Value = CellFormat;
    type StoredValue = stored::Look;

    fn max_piece_cells(&self) -> u32 {
        // Excel answers with all eight borders, whichever is asked for.
        let has_borders = self.properties.iter().any(|property| property.is_border());
        let values_per_cell = self.properties.len() as u32 + if has_borders { 16 } else { 0 };
        (MAX_PIECE_CELLS * 4 / values_per_cell.max(1)).min(MAX_PIECE_CELLS)
    }

    fn request_bytes(format: &CellFormat) -> usize {
        format.json.len() * 3 + 40
    }
}

/// One row for each property that changes, with the values that it had and those that it gets.
pub fn facts(patch: &Patch<CellFormats>) -> Vec<Fact> {
    let mut pairs = BTreeSet::new();
    for Delta { before, after, .. } in patch.changes() {
        pairs.insert((before, after));
        if pairs.len() == MAX_PREVIEW_PAIRS {
            break;
        }
    }
    let pairs: Vec<BeforeAfter<Vec<Value>>> = pairs
        .iter()
        .map(|(before, after)| BeforeAfter::new(before.values(), after.values()))
        .collect();

    let mut facts = Vec::new();
    for (index, property) in patch.layer.properties.iter().enumerate() {
        let mut before = BTreeSet::new();
        let mut after = BTreeSet::new();
        for pair in pairs.iter().filter(|pair| pair.before.get(index) != pair.after.get(index)) {
            before.extend(pair.before.get(index).map(spell));
            after.extend(pair.after.get(index).map(spell));
        }
        if !before.is_empty() || !after.is_empty() {
            let what = property.label().to_owned();
            facts.push(Fact { what, before: list(before, 4), after: list(after, 4) });
        }
    }
    facts
}
