//! The filter of a table, or the one that a sheet can have outside its tables.

use deskhand_base::text::list;
use serde_json::Value;

use super::{ObjectKind, Property, Versions, WorkbookObject};
use crate::edit::office_record::{spell, spell_text};
use crate::edit::stored;
use crate::model::a1::{Area, column_letters};
use crate::model::sorting::sort_and_dedup;

#[derive(Clone)]
pub struct FilterState {
    /// The id of its table.
    pub id: Option<String>,
    pub table: Option<String>,
    pub area: Area,
    pub columns: Vec<ColumnFilter>,
}

#[derive(Clone, PartialEq)]
pub struct ColumnFilter {
    /// The index of the column in the filter's area.
    pub offset: u32,
    /// Excel's `FilterCriteria`.
    pub criteria: Value,
}

impl FilterState {
    pub fn of_sheet() -> Self {
        Self { id: None, table: None, area: Area::ALL, columns: Vec::new() }
    }

    pub fn of_table(name: &str) -> Self {
        Self { table: Some(name.to_owned()), ..Self::of_sheet() }
    }

    fn column_summary(&self, ColumnFilter { offset, criteria }: &ColumnFilter) -> String {
        let shown = match criteria["values"].as_array() {
            Some(values) => list(values.iter().map(spell_text), 10),
            // A comparison such as ">5" says enough without Excel's name for its kind.
            None => spell(criteria).replace("Custom ", ""),
        };
        format!("column {}: {shown}", column_letters(self.area.first.column + offset))
    }
}

impl WorkbookObject for FilterState {
    const KIND: ObjectKind = ObjectKind::Filter;
    type Stored = stored::Filter;

    fn title(&self) -> String {
        format!("Filter on {}", self.table.clone().unwrap_or_else(|| self.area.to_string()))
    }

    fn merge_parts(&mut self, versions: &Versions<Self>) {
        // The columns of a filter that is replaced by one elsewhere have nothing in common.
        if versions.base.area.first != versions.target.area.first {
            return;
        }
        let all = versions.all();
        let mut offsets: Vec<u32> =
            all.iter().flat_map(|filter| &filter.columns).map(|column| column.offset).collect();
        sort_and_dedup(&mut offsets);
        self.columns.clear();
        for offset in offsets {
            let [base, target, now] =
                all.map(|filter| filter.columns.iter().find(|column| column.offset == offset));
            self.columns.extend(versions.choose(base, target, now).cloned());
        }
    }

    fn properties(&self) -> Vec<Property> {
        let columns: Vec<String> =
            self.columns.iter().map(|column| self.column_summary(column)).collect();
        let shows = if columns.is_empty() { "all rows".to_owned() } else { columns.join("; ") };
        let range = if self.table.is_some() { String::new() } else { self.area.to_string() };
        vec![Property::new("Range", range), Property::new("Shows", shows)]
    }
}
