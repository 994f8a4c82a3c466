//! A slicer of a pivot table or a table.

use deskhand_base::text::list;

use super::{ObjectKind, Property, WorkbookObject};
use crate::edit::stored;
use crate::model::bounds::Point;

#[derive(Clone, Default)]
pub struct SlicerState {
    /// Excel's id, which outlasts renaming.
    pub id: Option<String>,
    pub name: String,
    pub caption: Option<String>,
    /// What to make it from, which Excel does not tell.
    pub source: Option<SlicerSource>,
    pub top_left: Option<Point>,
    /// The keys of the selected items. The list is empty where all items show.
    pub selected: Option<Vec<String>>,
}

#[derive(Clone)]
pub struct SlicerSource {
    /// The name of a pivot table or a table.
    pub table: String,
    pub field: String,
}

impl SlicerState {
    pub fn named(name: &str) -> Self {
        Self { name: name.to_owned(), ..Self::default() }
    }
}

impl WorkbookObject for SlicerState {
    const KIND: ObjectKind = ObjectKind::Slicer;
    type Stored = stored::Slicer;

    fn title(&self) -> String {
        format!("Slicer “{}”", self.name)
    }

    fn properties(&self) -> Vec<Property> {
        let field = match &self.source {
            Some(SlicerSource { table, field }) => Some(format!("{field} of {table}")),
            None => self.caption.clone(),
        };
        let shows = self
            .selected
            .as_ref()
            .map(|keys| if keys.is_empty() { "all".to_owned() } else { list(keys, 10) });
        let place = self.top_left.map(|Point { left, top }| format!("{left:.0}, {top:.0} points"));
        vec![
            Property::displayed("Field", field),
            Property::displayed("Shows", shows),
            Property::displayed("Place", place),
        ]
    }
}
