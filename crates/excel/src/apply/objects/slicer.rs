//! Making, changing and deleting a slicer.

use super::{WriteObject, changed};
use crate::edit::objects::{SlicerSource, SlicerState};
use crate::read::objects::ObjectLocation;

impl WriteObject for SlicerState {
    fn queue(location: &ObjectLocation, from: Option<&Self>, to: Option<&Self>) {
        let slicer = match (from, to.and_then(|to| to.source.as_ref())) {
            (Some(from), _) => location.sheet().handle.slicers().get_item(&from.name),
            (None, Some(SlicerSource { table, field })) => {
                location.request.workbook.slicers().add(table, field, Some(&location.owner.name))
            }
            (None, None) => return,
        };
        let Some(to) = to else {
            // The selection would outlast the slicer as a filter.
            slicer.clear_filters();
            slicer.delete();
            return;
        };
        if let Some(top_left) = changed(from, to, |slicer| &slicer.top_left) {
            slicer.set_left(top_left.left);
            slicer.set_top(top_left.top);
        }
        match changed(from, to, |slicer| &slicer.selected) {
            Some(keys) if keys.is_empty() => slicer.clear_filters(),
            Some(keys) => slicer.select_items(Some(keys)),
            None => {}
        }
        if from.is_none() {
            slicer.set_name(&to.name);
        }
    }
}
