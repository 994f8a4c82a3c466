//! A pivot table: its source and its fields.

use super::{ObjectKind, Property, WorkbookObject};
use crate::bindings::AggregationFunction;
use crate::edit::stored;
use crate::model::a1::Area;

#[derive(Clone, Default)]
pub struct PivotState {
    /// Excel's id, which outlasts renaming.
    pub id: Option<String>,
    pub name: String,
    /// Its cells without its filters, which stand above them.
    pub area: Option<Area>,
    /// An address or a table's name. It is unknown before ExcelApi 1.15.
    pub source: Option<String>,
    /// All fields that the source offers.
    pub fields: Option<Vec<String>>,
    pub rows: Vec<String>,
    pub columns: Vec<String>,
    pub filters: Vec<String>,
    pub values: Vec<DataField>,
}

/// A field among the values, such as "Sum of Net".
#[derive(Clone, PartialEq)]
pub struct DataField {
    pub field: String,
    pub summarize_by: AggregationFunction,
    pub caption: Option<String>,
    pub number_format: Option<String>,
}

impl PivotState {
    pub fn named(name: &str) -> Self {
        Self { name: name.to_owned(), ..Self::default() }
    }
}

impl WorkbookObject for PivotState {
    const KIND: ObjectKind = ObjectKind::Pivot;
    type Stored = stored::Pivot;

    fn title(&self) -> String {
        format!("Pivot table “{}”", self.name)
    }

    fn properties(&self) -> Vec<Property> {
        let values: Vec<String> = self
            .values
            .iter()
            .map(|value| format!("{:?} of {}", value.summarize_by, value.field))
            .collect();
        vec![
            Property::displayed("Source", self.source.as_ref()),
            Property::displayed("At", self.area),
            Property::new("Rows", self.rows.join(", ")),
            Property::new("Columns", self.columns.join(", ")),
            Property::new("Filters", self.filters.join(", ")),
            Property::new("Values", values.join(", ")),
        ]
    }
}
