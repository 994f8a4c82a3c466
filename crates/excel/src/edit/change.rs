//! One kind of change on one sheet. An edit is a list of these.

use deskhand_base::changes::Fact;

use super::objects::ObjectEdit;
use super::{CellContents, CellFormats, Patch, RowColumnSizes};
use crate::model::a1::Area;
use crate::model::workbook::SheetRef;

#[derive(Clone)]
pub struct SheetChange {
    /// [`SheetRef::WORKBOOK`] for what belongs to no sheet.
    pub sheet: SheetRef,
    pub kind: ChangeKind,
}

#[derive(Clone)]
pub enum ChangeKind {
    Contents(Patch<CellContents>),
    Formats(Patch<CellFormats>),
    Sizes(Patch<RowColumnSizes>),
    Object(ObjectEdit),
}

impl From<Patch<CellContents>> for ChangeKind {
    fn from(patch: Patch<CellContents>) -> Self {
        Self::Contents(patch)
    }
}

impl From<Patch<CellFormats>> for ChangeKind {
    fn from(patch: Patch<CellFormats>) -> Self {
        Self::Formats(patch)
    }
}

impl From<Patch<RowColumnSizes>> for ChangeKind {
    fn from(patch: Patch<RowColumnSizes>) -> Self {
        Self::Sizes(patch)
    }
}

impl From<ObjectEdit> for ChangeKind {
    fn from(edit: ObjectEdit) -> Self {
        Self::Object(edit)
    }
}

impl SheetChange {
    pub fn new(sheet: SheetRef, kind: impl Into<ChangeKind>) -> Self {
        Self { sheet, kind: kind.into() }
    }

    pub fn contents(&self) -> Option<&Patch<CellContents>> {
        if let ChangeKind::Contents(patch) = &self.kind { Some(patch) } else { None }
    }

    pub fn object(&self) -> Option<&ObjectEdit> {
        if let ChangeKind::Object(edit) = &self.kind { Some(edit) } else { None }
    }

    pub fn inverse(&self) -> Self {
        let kind = match &self.kind {
            ChangeKind::Contents(patch) => ChangeKind::Contents(patch.inverse()),
            ChangeKind::Formats(patch) => ChangeKind::Formats(patch.inverse()),
            ChangeKind::Sizes(patch) => ChangeKind::Sizes(patch.inverse()),
            ChangeKind::Object(edit) => ChangeKind::Object(edit.inverse()),
        };
        Self { sheet: self.sheet.clone(), kind }
    }

    /// The change from its own start to where the `original` changes lead. Whatever it has brought
    /// besides then shows as somebody else's work.
    pub fn as_far_as(&self, original: &[Self]) -> Self {
        use ChangeKind::{Contents, Formats, Object, Sizes};
        let mut kind = self.kind.clone();
        for first in original.iter().filter(|first| first.sheet.id == self.sheet.id) {
            kind = match (&kind, &first.kind) {
                (Contents(own), Contents(first)) => Contents(own.as_far_as(first)),
                (Formats(own), Formats(first))
                    if own.layer.properties == first.layer.properties =>
                {
                    Formats(own.as_far_as(first))
                }
                (Sizes(own), Sizes(first)) if own.layer.axis == first.layer.axis => {
                    Sizes(own.as_far_as(first))
                }
                (Object(own), Object(first)) if own.meets(first) => Object(own.as_far_as(first)),
                _ => continue,
            };
        }
        Self { sheet: self.sheet.clone(), kind }
    }

    /// A patch whose cells are only watched is not empty, although it does nothing.
    pub fn is_empty(&self) -> bool {
        match &self.kind {
            ChangeKind::Contents(patch) => patch.cell_count() == 0,
            ChangeKind::Formats(patch) => patch.cell_count() == 0,
            ChangeKind::Sizes(patch) => patch.cell_count() == 0,
            ChangeKind::Object(edit) => edit.is_empty(),
        }
    }

    pub fn does_something(&self) -> bool {
        match &self.kind {
            ChangeKind::Contents(patch) => patch.count_changes() > 0,
            ChangeKind::Formats(patch) => patch.count_changes() > 0,
            ChangeKind::Sizes(patch) => patch.count_changes() > 0,
            ChangeKind::Object(edit) => !edit.is_empty(),
        }
    }

    /// The area around the cells of a patch of contents or formats.
    pub fn cell_area(&self) -> Option<Area> {
        match &self.kind {
            ChangeKind::Contents(patch) => patch.area(),
            ChangeKind::Formats(patch) => patch.area(),
            ChangeKind::Sizes(_) | ChangeKind::Object(_) => None,
        }
    }

    /// The rows for the card. Contents have none, because they are shown as a grid.
    pub fn facts(&self) -> Vec<Fact> {
        match &self.kind {
            ChangeKind::Contents(_) => Vec::new(),
            ChangeKind::Formats(patch) => super::formats::facts(patch),
            ChangeKind::Sizes(patch) => super::sizes::facts(patch),
            ChangeKind::Object(edit) => edit.facts(),
        }
    }
}
