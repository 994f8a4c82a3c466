//! The merged cells that overlap an area.

use deskhand_base::text::list;
use deskhand_base::{FailureKind, Result};
use serde::{Deserialize, Serialize};

use super::{Kind, Site, Thing};
use crate::a1::Area;
use crate::sheet::{Sheet, areas_of};

/// How far above an area a merge that reaches into it is looked for.
const TALLEST: u32 = 100;
/// With 512 merges in each answer, this allows for over 100,000.
const MOST_SPLITS: u32 = 400;

#[derive(Clone, Serialize, Deserialize)]
pub struct Merges {
    pub area: Area,
    pub merges: Vec<Area>,
}

impl Merges {
    pub fn within(area: Area) -> Self {
        Self { area, merges: Vec::new() }
    }

    /// Excel misses one that starts outside of what it is asked about (office-js #3611), and fails on more than 512.
    pub async fn find(sheet: &Sheet, area: Area) -> Result<Vec<Area>> {
        let top = area.first.row.saturating_sub(TALLEST).max(1);
        let (mut windows, mut merges, mut splits) =
            (vec![Area::new(top, 1, area.last.row, area.last.column)], Vec::new(), 0);
        while let Some(window) = windows.pop() {
            match sheet
                .ask(|| areas_of(sheet.range(window).get_merged_areas_or_null_object()))
                .await
            {
                Ok(found) => merges.extend(found),
                Err(failure) if failure.kind == FailureKind::Host && splits < MOST_SPLITS => {
                    windows.extend(window.halves().ok_or(failure)?);
                    splits += 1;
                }
                Err(failure) => return Err(failure),
            }
        }
        merges.retain(|merge| merge.overlap(area).is_some());
        merges.sort_by_key(|merge| merge.first);
        merges.dedup();
        Ok(merges)
    }
}

impl Thing for Merges {
    const KIND: Kind = Kind::Merges;

    async fn read(site: &Site, known: &[Self]) -> Result<Option<Self>> {
        let area = known[0].area;
        // What is left of a merge after a deletion can lie beside the area.
        let around = known
            .iter()
            .flat_map(|it| &it.merges)
            .chain([&area])
            .flat_map(|it| [it.first, it.last]);
        let mut merges = Self::find(&site.sheet(), Area::around(around).unwrap_or(area)).await?;
        merges.retain(|merge| {
            [&area]
                .into_iter()
                .chain(known.iter().flat_map(|it| &it.merges))
                .any(|it| it.overlap(*merge).is_some())
        });
        Ok(Some(Self { area, merges }))
    }

    fn write(site: &Site, from: Option<&Self>, to: Option<&Self>) {
        let (Some(from), Some(to), sheet) = (from, to, site.sheet()) else { return };
        let only = |these: &Self, others: &Self| {
            let is_shared = |merge: &Area| {
                others
                    .merges
                    .binary_search_by_key(&merge.first, |it| it.first)
                    .is_ok_and(|at| others.merges[at] == *merge)
            };
            Vec::from_iter(these.merges.iter().copied().filter(|merge| !is_shared(merge)))
        };
        only(from, to).into_iter().for_each(|merge| sheet.range(merge).unmerge());
        only(to, from).into_iter().for_each(|merge| sheet.range(merge).merge(Some(false)));
    }

    fn title(&self) -> String {
        "Merges".to_owned()
    }

    fn facts(&self) -> Vec<(&'static str, String)> {
        vec![("Merged", list(self.merges.iter().map(Area::to_string), 20))]
    }
}
