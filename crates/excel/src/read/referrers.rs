//! Which formulas refer to each sheet from another one.

use std::collections::HashMap;
use std::rc::Rc;

use deskhand_base::Result;
use deskhand_base::text::list;
use futures::lock::Mutex;

use super::{Sheet, cells};
use crate::model::a1::Position;
use crate::model::formula::{self, Target};
use crate::model::sorting::sort_and_dedup;

const MAX_LISTED_CELLS: usize = 5;

#[derive(Clone)]
pub struct FormulaCell {
    pub sheet: Rc<str>,
    pub at: Position,
}

/// The keys are what is referred to, in lower case: a sheet's name, or `[` and any other name.
type BySheet = HashMap<String, Vec<FormulaCell>>;

/// A cache, so that a request looks through the workbook once however many sheets it asks about.
#[derive(Clone, Default)]
pub struct Referrers {
    by_sheet: Rc<Mutex<Option<BySheet>>>,
}

impl Referrers {
    /// The first addresses, as in "Report!B2, Report!B3", or nothing.
    pub async fn list_for(&self, sheet: &Sheet) -> Result<String> {
        let cells = self.cells_for(sheet, &[]).await?;
        Ok(list(cells.iter().map(|cell| cell.at.area().on(&cell.sheet)), MAX_LISTED_CELLS))
    }

    /// The formulas of other sheets that refer to `sheet`, or to its `tables`.
    pub async fn cells_for(&self, sheet: &Sheet, tables: &[String]) -> Result<Vec<FormulaCell>> {
        let mut cached = self.by_sheet.lock().await;
        let by_sheet = match &mut *cached {
            Some(by_sheet) => by_sheet,
            empty => empty.insert(scan(&sheet.request.sheets().await?).await?),
        };
        let keys = tables.iter().map(|table| name_key(table)).chain([sheet.name.to_lowercase()]);
        let cells = keys.filter_map(|key| by_sheet.get(&key)).flatten();
        Ok(cells.filter(|cell| *cell.sheet != sheet.name).cloned().collect())
    }
}

fn name_key(name: &str) -> String {
    format!("[{}", name.to_lowercase())
}

async fn scan(sheets: &[Sheet]) -> Result<BySheet> {
    let mut by_sheet = BySheet::new();
    for sheet in sheets {
        let home = Rc::<str>::from(&*sheet.name);
        let home_key = sheet.name.to_lowercase();
        cells::visit_formulas(sheet, |at, formula| {
            let mut keys: Vec<String> =
                formula::sheets(formula).iter().map(|name| name.to_lowercase()).collect();
            for reference in formula::references(formula) {
                if let Target::Name(name) | Target::Columns { table: name, .. } = reference.target {
                    keys.push(name_key(&name));
                }
            }
            keys.retain(|key| *key != home_key);
            sort_and_dedup(&mut keys);
            for key in keys {
                by_sheet.entry(key).or_default().push(FormulaCell { sheet: home.clone(), at });
            }
        })
        .await?;
    }
    Ok(by_sheet)
}
