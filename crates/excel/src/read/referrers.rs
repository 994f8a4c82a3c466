//! Which formulas refer to each sheet from another one.

use std::collections::HashMap;
use std::rc::Rc;

use deskhand_base::Result;
use deskhand_base::text::list;
use futures::lock::Mutex;

use super::{Sheet, cells};
use crate::model::a1::Position;
use crate::model::formula;
use crate::model::sorting::sort_and_dedup;

const MAX_LISTED_CELLS: usize = 5;

struct FormulaCell {
    sheet: Rc<str>,
    at: Position,
}

/// The keys are the names, in lower case, of the sheets that are referred to.
type BySheet = HashMap<String, Vec<FormulaCell>>;

/// A cache, so that a request looks through the workbook once however many sheets it asks about.
#[derive(Clone, Default)]
pub struct Referrers {
    by_sheet: Rc<Mutex<Option<BySheet>>>,
}

impl Referrers {
    /// The first addresses, as in "Report!B2, Report!B3", or nothing.
    pub async fn list_for(&self, sheet: &Sheet) -> Result<String> {
        let mut cached = self.by_sheet.lock().await;
        let by_sheet = match &mut *cached {
            Some(by_sheet) => by_sheet,
            empty => empty.insert(scan(&sheet.request.sheets().await?).await?),
        };
        let cells = by_sheet.get(&sheet.name.to_lowercase()).into_iter().flatten();
        Ok(list(cells.map(|cell| cell.at.area().on(&cell.sheet)), MAX_LISTED_CELLS))
    }
}

async fn scan(sheets: &[Sheet]) -> Result<BySheet> {
    let mut by_sheet = BySheet::new();
    for sheet in sheets {
        let home = Rc::<str>::from(&*sheet.name);
        let home_key = sheet.name.to_lowercase();
        cells::visit_formulas(sheet, |at, formula| {
            let mut keys: Vec<String> =
                formula::sheets(formula).iter().map(|name| name.to_lowercase()).collect();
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
