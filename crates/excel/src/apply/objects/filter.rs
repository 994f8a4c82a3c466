//! Replacing the filter of a table or of a sheet.

use super::WriteObject;
use crate::edit::objects::{ColumnFilter, FilterState};
use crate::read::objects::ObjectLocation;

impl WriteObject for FilterState {
    fn queue(location: &ObjectLocation, from: Option<&Self>, to: Option<&Self>) {
        let sheet = location.sheet();
        let columns = to.map(|to| to.columns.clone()).unwrap_or_default();
        if let Some(name) = from.or(to).and_then(|filter| filter.table.as_ref()) {
            let table = sheet.handle.tables().get_item(name);
            if from.is_some_and(|from| !from.columns.is_empty()) {
                table.clear_filters();
            }
            for ColumnFilter { offset, criteria } in columns {
                table.columns().get_item_at(offset.into()).filter().apply(criteria);
            }
            return;
        }
        let filter = sheet.handle.auto_filter();
        if from.is_some() {
            filter.remove();
        }
        let Some(to) = to else { return };
        let range = sheet.range(to.area);
        filter.apply(&range, None, None);
        for ColumnFilter { offset, criteria } in columns {
            filter.apply(&range, Some(offset.into()), Some(criteria));
        }
    }
}
