//! Reading a worksheet's name and view, and what deleting it would take along.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use deskhand_base::Result;
use deskhand_office::{Class, Collection};

use super::{ObjectLocation, ReadObject, shape_names};
use crate::bindings::{Chart, PivotTable, Slicer, Worksheet};
use crate::edit::objects::{
    PictureState, PivotState, SheetContents, SlicerState, WorkbookObject, WorksheetState,
};
use crate::edit::{Fingerprint, FingerprintHasher};
use crate::model::a1::{Area, Position};
use crate::read::book::item_values;
use crate::read::{Sheet, Used, cell_extras, cells, load_optional_area};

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
    let charts = item_values(charts);
    let (fingerprint, dependents, others) = futures::try_join!(
        read_fingerprint(sheet, used),
        sheet.request.referrers.list_for(sheet),
        read_others(sheet, &charts)
    )?;
    Ok(SheetContents { used, chart_count: charts.len(), fingerprint, dependents, others })
}

async fn read_fingerprint(sheet: &Sheet, used: Option<Area>) -> Result<Fingerprint> {
    let mut hasher = FingerprintHasher::default();
    if let Some(used) = used {
        for piece in cells::scan(sheet, used)? {
            hasher.add_office_values(&cells::entered_values(sheet, piece).await?);
        }
    }
    Ok(hasher.finish())
}

async fn read_others(sheet: &Sheet, charts: &[String]) -> Result<Vec<String>> {
    let loads = || {
        let pivots = sheet.handle.pivot_tables().items(PivotTable::NAME);
        (pivots, sheet.handle.slicers().items(Slicer::NAME))
    };
    let ((pivots, slicers), mut shapes, comments) = futures::try_join!(
        sheet.ask(loads),
        shape_names(sheet),
        cell_extras::comments(sheet, Area::ALL)
    )?;
    let slicers = item_values(slicers);
    // Excel may list charts and slicers among the shapes too.
    shapes.retain(|name| !charts.contains(name) && !slicers.contains(name));
    let mut titles = Vec::new();
    titles.extend(pivots.iter().map(|(_, name)| PivotState::named(name).title()));
    titles.extend(slicers.iter().map(|name| SlicerState::named(name).title()));
    titles.extend(shapes.iter().map(|name| PictureState::named(name).title()));
    titles.extend(comments.iter().map(|at| format!("Comment in {at}")));
    Ok(titles)
}

/// Which formulas of other sheets refer to `sheet` or to its `tables`, by the name of their sheet.
pub async fn referring_cells(
    sheet: &Sheet,
    tables: &[String],
) -> Result<BTreeMap<Rc<str>, BTreeSet<Position>>> {
    let mut by_sheet = BTreeMap::<_, BTreeSet<_>>::new();
    for cell in sheet.request.referrers.cells_for(sheet, tables).await? {
        by_sheet.entry(cell.sheet).or_default().insert(cell.at);
    }
    Ok(by_sheet)
}
