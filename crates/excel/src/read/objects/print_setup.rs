//! Reading how a sheet is printed.

use deskhand_base::Result;
use deskhand_office::Class;

use super::{ObjectLocation, ReadObject};
use crate::bindings::PageLayout;
use crate::edit::objects::PrintSetup;
use crate::edit::office_record::settable;
use crate::model::a1::join_areas;
use crate::read::{load_areas, load_optional_area};

impl ReadObject for PrintSetup {
    async fn read(location: &ObjectLocation, _: &[Self]) -> Result<Option<Self>> {
        let sheet = location.sheet();
        let loads = || {
            let layout = sheet.handle.page_layout();
            (
                layout.load((PageLayout::ORIENTATION, PageLayout::PAPER_SIZE, PageLayout::ZOOM)),
                load_areas(layout.get_print_area_or_null_object()),
                load_optional_area(layout.get_print_title_rows_or_null_object()),
            )
        };
        let ((orientation, paper, zoom), print_areas, title_rows) = sheet.ask(loads).await?;
        Ok(Some(Self {
            orientation: Some(orientation),
            paper: Some(paper),
            zoom: Some(settable(zoom)),
            print_area: Some(join_areas(&print_areas)),
            title_rows: Some(join_areas(title_rows.as_slice())),
        }))
    }
}
