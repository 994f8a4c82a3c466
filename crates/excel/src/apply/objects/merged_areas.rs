//! Merging and unmerging cells.

use super::WriteObject;
use crate::edit::objects::MergedAreas;
use crate::read::objects::ObjectLocation;

impl WriteObject for MergedAreas {
    fn queue(location: &ObjectLocation, from: Option<&Self>, to: Option<&Self>) {
        let sheet = location.sheet();
        let Some((from, to)) = from.zip(to) else { return };
        for merge in from.missing_from(to) {
            sheet.range(merge).unmerge();
        }
        for merge in to.missing_from(from) {
            let row_by_row = Some(false);
            sheet.range(merge).merge(row_by_row);
        }
    }
}
