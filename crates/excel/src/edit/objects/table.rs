//! A table. Its cells are not part of its state: it is made over them, and leaves them behind.

use super::{ObjectKind, Property, Versions, WorkbookObject};
use crate::edit::stored;
use crate::model::a1::Area;

#[derive(Clone, Default)]
pub struct TableState {
    /// Excel's id, which outlasts renaming.
    pub id: Option<String>,
    pub name: String,
    /// All of its cells, with the header and the totals.
    pub area: Option<Area>,
    /// An empty name stands for no style.
    pub style: Option<String>,
    pub has_totals: Option<bool>,
    pub has_banded_rows: Option<bool>,
}

impl TableState {
    pub fn named(name: &str) -> Self {
        Self { name: name.to_owned(), ..Self::default() }
    }

    pub fn shows_totals(&self) -> bool {
        self.has_totals == Some(true)
    }

    /// The area that it would have without a row of totals.
    pub fn area_without_totals(&self) -> Option<Area> {
        self.area_with_total_rows(0)
    }

    /// The area that it would have with a row of totals.
    pub fn area_with_totals(&self) -> Option<Area> {
        self.area_with_total_rows(1)
    }

    fn area_with_total_rows(&self, total_rows: u32) -> Option<Area> {
        let area = self.area?;
        let height = area.height() + total_rows - u32::from(self.shows_totals());
        Some(Area::sized(area.first, height, area.width()))
    }
}

impl WorkbookObject for TableState {
    const KIND: ObjectKind = ObjectKind::Table;
    type Stored = stored::Table;

    fn title(&self) -> String {
        format!("Table “{}”", self.name)
    }

    /// The totals come and go apart from the records. A table that has grown since stays so.
    fn merge_parts(&mut self, versions: &Versions<Self>) {
        let [base, target, now] = versions.all().map(Self::area_without_totals);
        let has_grown_further = match (target, base, now) {
            (Some(target), Some(base), Some(now)) => {
                base.covers(target) && now.covers(base) && now != base
            }
            _ => false,
        };
        let area = if has_grown_further { now } else { versions.choose(base, target, now) };
        let records = Self { area, ..Self::default() };
        self.area = records.area_with_total_rows(self.shows_totals().into());
    }

    fn properties(&self) -> Vec<Property> {
        vec![
            Property::new(Property::NAME, self.name.clone()),
            Property::displayed("Range", self.area),
            Property::spelt("Style", &self.style),
            Property::spelt("Totals", &self.has_totals),
            Property::spelt("Banded rows", &self.has_banded_rows),
        ]
    }
}
