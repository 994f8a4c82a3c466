//! Reading the merged cells that overlap an area.

use deskhand_base::Result;

use super::{ObjectLocation, ReadObject};
use crate::edit::objects::MergedAreas;
use crate::model::a1::Area;
use crate::model::sorting::sort_by_key;
use crate::read::{Sheet, load_areas};

/// How far above an area a merge that reaches into it is looked for.
const MAX_MERGE_ROWS: u32 = 100;
/// With 512 merges in each answer, this allows for over 100,000.
const MAX_SPLITS: u32 = 400;

/// Excel misses a merge that starts outside of what it is asked about (office-js #3611), so the
/// search reaches up and to the left. It fails on more than 512, so the search is then halved.
pub async fn find_merges(sheet: &Sheet, area: Area) -> Result<Vec<Area>> {
    let top = area.first.row.saturating_sub(MAX_MERGE_ROWS).max(1);
    let mut pending = vec![Area::new(top, 1, area.last.row, area.last.column)];
    let mut merges = Vec::new();
    let mut splits = 0;
    while let Some(part) = pending.pop() {
        match sheet.ask(|| load_areas(sheet.range(part).get_merged_areas_or_null_object())).await {
            Ok(found) => merges.extend(found),
            Err(failure) if failure.kind.is_rejection_by_office() && splits < MAX_SPLITS => {
                pending.extend(part.halves().ok_or(failure)?);
                splits += 1;
            }
            Err(failure) => return Err(failure),
        }
    }
    merges.retain(|merge| merge.overlaps(area));
    sort_by_key(&mut merges, |merge| merge.first);
    merges.dedup();
    Ok(merges)
}

impl ReadObject for MergedAreas {
    async fn read(location: &ObjectLocation, known: &[Self]) -> Result<Option<Self>> {
        let &[Self { area, .. }, ..] = known else { return Ok(None) };
        // What is left of a known merge after a deletion can lie beside the area.
        let known_merges = || known.iter().flat_map(|state| &state.merges).copied();
        let searched = known_merges().fold(area, Area::union);
        let mut merges = find_merges(&location.sheet(), searched).await?;
        merges.retain(|&merge| {
            merge.overlaps(area) || known_merges().any(|known| known.overlaps(merge))
        });
        Ok(Some(Self { area, merges }))
    }
}
