//! Which formulas refer to each sheet from another one, and which use each name.

use std::collections::HashMap;
use std::rc::Rc;

use deskhand_base::Result;
use deskhand_base::text::list;
use futures::lock::Mutex;

use super::{RequestContext, Sheet, cells};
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
type ByTarget = HashMap<String, Vec<FormulaCell>>;

/// A cache, so that a request looks through the workbook once however many sheets it asks about.
#[derive(Clone, Default)]
pub struct Referrers {
    by_target: Rc<Mutex<Option<ByTarget>>>,
}

impl Referrers {
    /// The first addresses, as in "Report!B2, Report!B3", or nothing.
    pub async fn list_for(&self, sheet: &Sheet) -> Result<String> {
        let cells = self.cells_for(sheet, &[]).await?;
        Ok(list(cells.iter().map(|cell| cell.at.area().on(&cell.sheet)), MAX_LISTED_CELLS))
    }

    /// The formulas of other sheets that refer to `sheet`, or to its `tables`.
    pub async fn cells_for(&self, sheet: &Sheet, tables: &[String]) -> Result<Vec<FormulaCell>> {
        let keys = tables.iter().map(|table| name_key(table)).chain([sheet.name.to_lowercase()]);
        let mut cells = self.cells_at(&sheet.request, keys.collect()).await?;
        cells.retain(|cell| *cell.sheet != sheet.name);
        Ok(cells)
    }

    pub async fn users_of_name(
        &self,
        request: &RequestContext,
        name: &str,
    ) -> Result<Vec<FormulaCell>> {
        self.cells_at(request, vec![name_key(name)]).await
    }

    async fn cells_at(
        &self,
        request: &RequestContext,
        keys: Vec<String>,
    ) -> Result<Vec<FormulaCell>> {
        let mut cached = self.by_target.lock().await;
        let by_target = match &mut *cached {
            Some(by_target) => by_target,
            empty => empty.insert(scan(&request.sheets().await?).await?),
        };
        Ok(keys.iter().filter_map(|key| by_target.get(key)).flatten().cloned().collect())
    }
}

fn name_key(name: &str) -> String {
    format!("[{}", name.to_lowercase())
}

async fn scan(sheets: &[Sheet]) -> Result<ByTarget> {
    let mut by_target = ByTarget::new();
    let mut home = Rc::<str>::from("");
    cells::visit_formulas(sheets, &mut |index, at, formula| {
        let sheet = &sheets[index];
        if *home != sheet.name {
            home = Rc::from(&*sheet.name);
        }
        let mut keys: Vec<String> =
            formula::sheets(formula).iter().map(|name| name.to_lowercase()).collect();
        for reference in formula::references(formula) {
            if let Target::Name(name) | Target::Columns { table: name, .. } = reference.target {
                keys.push(name_key(&name));
            }
        }
        keys.retain(|key| *key != home.to_lowercase());
        sort_and_dedup(&mut keys);
        for key in keys {
            by_target.entry(key).or_default().push(FormulaCell { sheet: home.clone(), at });
        }
    })
    .await?;
    Ok(by_target)
}
