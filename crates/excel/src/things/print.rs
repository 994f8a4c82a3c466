//! How a sheet is printed.

use deskhand_base::Result;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Kind, Site, Thing, changed, tidy, told};
use crate::a1::Area;
use crate::bindings::{PageLayout, PageOrientation, PaperType};
use crate::sheet::{area_of, areas_of};
use deskhand_office::Class;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Print {
    pub orientation: Option<PageOrientation>,
    pub paper: Option<PaperType>,
    /// Excel's `PageLayoutZoomOptions`.
    pub zoom: Option<Value>,
    /// Addresses, or nothing.
    pub area: Option<String>,
    pub repeated_rows: Option<String>,
}

impl Thing for Print {
    const KIND: Kind = Kind::Print;

    async fn read(site: &Site, _: &[Self]) -> Result<Option<Self>> {
        let sheet = site.sheet();
        let loads = || {
            let layout = sheet.handle.page_layout();
            let own =
                layout.load((PageLayout::ORIENTATION, PageLayout::PAPER_SIZE, PageLayout::ZOOM));
            (
                own,
                areas_of(layout.get_print_area_or_null_object()),
                area_of(layout.get_print_title_rows_or_null_object()),
            )
        };
        let ((orientation, paper, zoom), areas, rows) = sheet.ask(loads).await?;
        Ok(Some(Self {
            orientation: Some(orientation),
            paper: Some(paper),
            zoom: Some(tidy(zoom)),
            area: Some(Vec::from_iter(areas.iter().map(Area::to_string)).join(",")),
            repeated_rows: Some(rows.iter().map(Area::to_string).collect()),
        }))
    }

    fn write(site: &Site, from: Option<&Self>, to: Option<&Self>) {
        let Some(to) = to else { return };
        let (handle, layout) = (site.sheet().handle, site.sheet().handle.page_layout());
        changed(from, to, |it| &it.orientation)
            .inspect(|&&orientation| layout.set_orientation(orientation));
        changed(from, to, |it| &it.paper).inspect(|&&paper| layout.set_paper_size(paper));
        changed(from, to, |it| &it.zoom).inspect(|&zoom| layout.set_zoom(zoom.clone()));
        // The API clears neither, but each is also a name of the sheet.
        let set = |address: &str, name: &str, set: fn(&PageLayout, &str)| match address {
            "" => from.iter().for_each(|_| handle.names().get_item(name).delete()),
            _ => set(&layout, address),
        };
        changed(from, to, |it| &it.area)
            .inspect(|area| set(area, "Print_Area", PageLayout::set_print_area_by_string));
        changed(from, to, |it| &it.repeated_rows)
            .inspect(|rows| set(rows, "Print_Titles", PageLayout::set_print_title_rows_by_string));
    }

    fn title(&self) -> String {
        "Print set-up".to_owned()
    }

    fn facts(&self) -> Vec<(&'static str, String)> {
        let zoom = self.zoom.as_ref().map(|zoom| {
            let pages = |key| {
                zoom[key]
                    .as_u64()
                    .filter(|&pages| pages > 0)
                    .map_or("any".to_owned(), |pages| pages.to_string())
            };
            match zoom["scale"].as_f64() {
                Some(scale) => format!("{scale}%"),
                None => format!(
                    "{} page wide, {} tall",
                    pages("horizontalFitToPages"),
                    pages("verticalFitToPages")
                ),
            }
        });
        vec![
            ("Orientation", told(&self.orientation)),
            ("Paper", told(&self.paper)),
            ("Scale", told(&zoom)),
            ("Print area", told(&self.area)),
            ("Rows on every page", told(&self.repeated_rows)),
        ]
    }
}
