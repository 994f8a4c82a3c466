//! Adding, copying, changing and deleting a worksheet.

use super::{WriteObject, changed};
use crate::bindings::{SheetVisibility, WorksheetPositionType};
use crate::edit::objects::WorksheetState;
use crate::model::a1::Area;
use crate::read::objects::ObjectLocation;

impl WriteObject for WorksheetState {
    fn queue(location: &ObjectLocation, from: Option<&Self>, to: Option<&Self>) {
        let Some(to) = to else {
            let worksheet = location.sheet().handle;
            // Excel refuses to delete a very hidden sheet.
            if from.is_some_and(|from| from.visibility == Some(SheetVisibility::VeryHidden)) {
                worksheet.set_visibility(SheetVisibility::Hidden);
            }
            worksheet.delete();
            return;
        };
        let worksheet = match (from, &to.copy_of) {
            (Some(_), _) => location.sheet().handle,
            (None, None) => location.request.workbook.worksheets().add(to.name.as_deref()),
            (None, Some(original)) => {
                let original = location.request.assume_sheet(original).handle;
                original.copy(Some(WorksheetPositionType::End), None)
            }
        };
        let was_added_with_name = from.is_none() && to.copy_of.is_none();
        if let Some(name) = changed(from, to, |sheet| &sheet.name)
            && !was_added_with_name
        {
            worksheet.set_name(name);
        }
        // Sheets that are rebuilt get their positions once all of them are there.
        if let Some(position) = to.position
            && from.is_none()
            && to.backup.is_none()
        {
            worksheet.set_position(position.into());
        }
        if let Some(color) = changed(from, to, |sheet| &sheet.tab_color) {
            worksheet.set_tab_color(color);
        }
        if let Some(&has_gridlines) = changed(from, to, |sheet| &sheet.has_gridlines) {
            worksheet.set_show_gridlines(has_gridlines);
        }
        if let Some(frozen) = changed(from, to, |sheet| &sheet.frozen) {
            worksheet.freeze_panes().unfreeze();
            if Area::parse(frozen).is_some() {
                worksheet.freeze_panes().freeze_at(&worksheet.get_range(Some(frozen)));
            }
        }
        if let Some(&visibility) = changed(from, to, |sheet| &sheet.visibility) {
            worksheet.set_visibility(visibility);
        }
    }
}
