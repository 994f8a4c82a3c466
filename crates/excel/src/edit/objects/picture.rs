//! A picture that floats over the cells.

use super::{ObjectKind, Property, WorkbookObject};
use crate::edit::stored;
use crate::model::bounds::Bounds;

#[derive(Clone, Default)]
pub struct PictureState {
    /// Excel's id, which outlasts renaming.
    pub id: Option<String>,
    pub name: String,
    /// The image to make it from, which Excel does not give back.
    pub base64: Option<String>,
    pub bounds: Option<Bounds>,
    pub alt_text: Option<String>,
}

impl PictureState {
    pub fn named(name: &str) -> Self {
        Self { name: name.to_owned(), ..Self::default() }
    }
}

impl WorkbookObject for PictureState {
    const KIND: ObjectKind = ObjectKind::Picture;
    type Stored = stored::Picture;

    fn title(&self) -> String {
        format!("Picture “{}”", self.name)
    }

    fn properties(&self) -> Vec<Property> {
        let place = self.bounds.map(|Bounds { left, top, width, height }| {
            format!("{width:.0} × {height:.0} points, at {left:.0}, {top:.0}")
        });
        vec![
            Property::displayed("Place", place),
            Property::displayed("Alt text", self.alt_text.as_ref()),
        ]
    }
}
