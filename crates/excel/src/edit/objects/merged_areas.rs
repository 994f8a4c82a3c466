//! The merged cells that overlap an area.

use deskhand_base::changes::Keep;
use deskhand_base::text::list;

use super::{ObjectKind, Property, Versions, WorkbookObject};
use crate::edit::stored;
use crate::model::a1::Area;
use crate::model::sorting::sort_by_key;

#[derive(Clone)]
pub struct MergedAreas {
    pub area: Area,
    /// In the order of their first cells.
    pub merges: Vec<Area>,
}

impl MergedAreas {
    pub fn within(area: Area) -> Self {
        Self { area, merges: Vec::new() }
    }

    /// The merges that `other` does not have.
    pub fn missing_from<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = Area> {
        self.merges.iter().copied().filter(|merge| {
            let found = other.merges.binary_search_by_key(&merge.first, |other| other.first);
            !found.is_ok_and(|index| other.merges[index] == *merge)
        })
    }
}

impl WorkbookObject for MergedAreas {
    const KIND: ObjectKind = ObjectKind::MergedAreas;
    type Stored = stored::Merges;

    fn title(&self) -> String {
        "Merges".to_owned()
    }

    fn merge_parts(&mut self, Versions { base, target, now, keep }: &Versions<Self>) {
        let removed = Self { area: base.area, merges: base.missing_from(target).collect() };
        self.merges = now.missing_from(&removed).collect();
        let theirs: Vec<Area> = now.missing_from(base).collect();
        for added in target.missing_from(base) {
            if theirs.iter().any(|merge| merge.overlaps(added)) {
                if *keep == Keep::Theirs {
                    continue;
                }
                self.merges.retain(|merge| !merge.overlaps(added));
            }
            self.merges.push(added);
        }
        sort_by_key(&mut self.merges, |merge| merge.first);
    }

    fn properties(&self) -> Vec<Property> {
        vec![Property::new("Merged", list(self.merges.iter().map(Area::to_string), 20))]
    }
}
