//! The errors that an edit brings about anywhere in the workbook. This is Excel's checker for polish passes.

use std::collections::HashSet;

use deskhand_base::Result;
use serde::{Deserialize, Serialize};

use super::Shift;
use crate::a1::{Area, Position};
use crate::book::Book;
use crate::sheet::{RequestContext, SheetRef};

/// On a sheet with more errors than this, new ones are not told from old ones.
const MOST_COMPARED: u64 = 200_000;

/// For each sheet, the formulas that showed an error before the edit.
#[derive(Clone, Serialize, Deserialize)]
pub struct KnownErrors(pub Vec<(SheetRef, Vec<Area>)>);

impl KnownErrors {
    /// One round trip.
    pub async fn read(book: &Book) -> Result<Self> {
        let errors = book
            .excel
            .batch
            .ask(|| Vec::from_iter(book.sheets.iter().map(|sheet| sheet.load_errors())))
            .await?;
        Ok(Self(book.sheets.iter().map(|sheet| sheet.reference()).zip(errors).collect()))
    }

    pub async fn read_again(&self, excel: &RequestContext) -> Result<Vec<Vec<Area>>> {
        excel
            .batch
            .ask(|| {
                Vec::from_iter(self.0.iter().map(|(sheet, _)| excel.presume(sheet).load_errors()))
            })
            .await
    }

    /// The cells of `now` that are new, once `shift` has moved the old ones.
    pub fn new_in(
        &self,
        now: &[Vec<Area>],
        shift: Option<(&SheetRef, &Shift)>,
    ) -> Vec<(&SheetRef, Position)> {
        let mut new = Vec::new();
        for ((sheet, known), now) in self.0.iter().zip(now) {
            if known.iter().map(|area| area.cells()).sum::<u64>() > MOST_COMPARED {
                continue;
            }
            let shift = shift.filter(|(shifted, _)| shifted.id == sheet.id);
            let moved =
                |at| shift.map_or(Some(at), |(_, shift)| shift.band.shifted(at, shift.inserts));
            let known: HashSet<Position> =
                known.iter().flat_map(|area| area.positions()).filter_map(moved).collect();
            new.extend(
                now.iter()
                    .flat_map(|area| area.positions())
                    .filter(|at| !known.contains(at))
                    .map(|at| (sheet, at)),
            );
        }
        new
    }
}
