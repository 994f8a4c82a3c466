//! Reading a worksheet's name and view, and what deleting it would take along.

use deskhand_base::Result;
use deskhand_office::{Class, Collection};

use super::{ObjectLocation, ReadObject};
use crate::bindings::{Chart, Worksheet};
use crate::edit::FingerprintHasher;
use crate::edit::objects::{SheetContents, WorksheetState};
use crate::read::{Sheet, Used, cells, load_optional_area};

impl ReadObject for WorksheetState {
    async fn read(location: &ObjectLocation, known: &[Self]) -> Result<Option<Self>> {
        let sheet = location.sheet();
        let loads = || {
            let own = sheet.handle.load((
                Worksheet::NAME,
                Worksheet::VISIBILITY,
                Worksheet::TAB_COLOR,
                Worksheet::SHOW_GRIDLINES,
            ));
            (own, load_optional_area(sheet.handle.freeze_panes().get_location_or_null_object()))
        };
        let ((name, visibility, tab_color, has_gridlines), frozen) = sheet.ask(loads).await?;
        let needs_contents = known.iter().any(|state| state.contents.is_some());
        let contents = if needs_contents { Some(read_contents(&sheet).await?) } else { None };
        Ok(Some(Self {
            name: Some(name),
            visibility: Some(visibility),
            // A hidden sheet does not tell its color, which then stays unknown.
            tab_color,
            has_gridlines: Some(has_gridlines),
            frozen: Some(frozen.map(|area| area.to_string()).unwrap_or_default()),
            contents,
            ..Self::default()
        }))
    }
}

async fn read_contents(sheet: &Sheet) -> Result<SheetContents> {
    let loads = || (sheet.load_used_area(Used::Values), sheet.handle.charts().items(Chart::NAME));
    let (used, charts) = sheet.ask(loads).await?;
    let mut hasher = FingerprintHasher::default();
    if let Some(used) = used {
        for piece in cells::scan(sheet, used)? {
            hasher.add_office_values(&cells::entered_values(sheet, piece).await?);
        }
    }
    Ok(SheetContents {
        used,
        chart_count: charts.len(),
        fingerprint: hasher.finish(),
        dependents: sheet.request.referrers.list_for(sheet).await?,
    })
}
