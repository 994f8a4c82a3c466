//! Which formulas refer to each sheet from another one.

use std::collections::HashMap;
use std::rc::Rc;

use deskhand_base::Result;
use deskhand_base::text::list;
use futures::lock::Mutex;

use super::a1::Position;
use super::sheet::Sheet;
use super::{formula, grid};

const NAMED: usize = 5;

/// By a sheet's name in lower case: the sheet and the cell of each formula.
type Found = HashMap<String, Vec<(Rc<str>, Position)>>;

/// The workbook is looked through once, however many sheets are asked about.
#[derive(Clone, Default)]
pub struct Referrers(Rc<Mutex<Option<Found>>>);

impl Referrers {
    pub async fn of(&self, sheet: &Sheet) -> Result<String> {
        let mut found = self.0.lock().await;
        if found.is_none() {
            *found = Some(scan(&sheet.excel.sheets().await?).await?);
        }
        let cells =
            found.as_ref().and_then(|it| it.get(&sheet.name.to_lowercase())).into_iter().flatten();
        Ok(list(cells.map(|(home, at)| at.area().on(home)), NAMED))
    }
}

async fn scan(sheets: &[Sheet]) -> Result<Found> {
    let mut found = Found::new();
    for sheet in sheets {
        let (home, own) = (Rc::<str>::from(&*sheet.name), sheet.name.to_lowercase());
        grid::formulas(sheet, |at, formula| {
            let mut names = Vec::from_iter(
                formula::sheets(formula).iter().map(|it| it.to_lowercase()).filter(|it| *it != own),
            );
            names.sort_unstable();
            names.dedup();
            names
                .into_iter()
                .for_each(|name| found.entry(name).or_default().push((home.clone(), at)));
        })
        .await?;
    }
    Ok(found)
}
