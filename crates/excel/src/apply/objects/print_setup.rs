//! Changing how a sheet is printed.

use super::{WriteObject, changed};
use crate::edit::objects::PrintSetup;
use crate::read::objects::ObjectLocation;

impl WriteObject for PrintSetup {
    fn queue(location: &ObjectLocation, from: Option<&Self>, to: Option<&Self>) {
        let Some(to) = to else { return };
        let worksheet = location.sheet().handle;
        let layout = location.sheet().handle.page_layout();
        if let Some(&orientation) = changed(from, to, |setup| &setup.orientation) {
            layout.set_orientation(orientation);
        }
        if let Some(&paper) = changed(from, to, |setup| &setup.paper) {
            layout.set_paper_size(paper);
        }
        if let Some(zoom) = changed(from, to, |setup| &setup.zoom) {
            layout.set_zoom(zoom.clone());
        }
        // The API can clear neither address, but each is also a defined name of the sheet. A sheet
        // that is only being added has no such name.
        let delete_name = |name| {
            if from.is_some() {
                worksheet.names().get_item(name).delete();
            }
        };
        match changed(from, to, |setup| &setup.print_area) {
            Some(address) if address.is_empty() => delete_name("Print_Area"),
            Some(address) => layout.set_print_area_by_string(address),
            None => {}
        }
        match changed(from, to, |setup| &setup.title_rows) {
            Some(address) if address.is_empty() => delete_name("Print_Titles"),
            Some(address) => layout.set_print_title_rows_by_string(address),
            None => {}
        }
    }
}
