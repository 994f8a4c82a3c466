//! One `Excel.run`, with the workbook that all its objects are reached from.

use std::cell::Cell;

use deskhand_base::changes::JobControl;
use deskhand_base::{Failure, Result};
use deskhand_office::{Batch, Collection, Load, Loads, Office, Requirement};
use futures::future::LocalBoxFuture;

use super::Sheet;
use super::referrers::Referrers;
use super::survey::Surveyed;
use crate::bindings::{SheetVisibility, Workbook, Worksheet};
use crate::model::workbook::SheetRef;

#[derive(Clone)]
pub struct RequestContext {
    pub batch: Batch,
    pub workbook: Workbook,
    pub job_control: JobControl,
    pub(super) referrers: Referrers,
    pub(super) surveyed: Surveyed,
}

impl RequestContext {
    pub async fn open(office: &Office, job_control: &JobControl) -> Result<Self> {
        let (batch, workbook) = office.open::<Workbook>().await?;
        let job_control = job_control.clone();
        let (referrers, surveyed) = Default::default();
        Ok(Self { batch, workbook, job_control, referrers, surveyed })
    }

    pub fn supports(&self, requirement: Requirement) -> bool {
        self.batch.office().supports(requirement)
    }

    /// Does what [`Batch::ask`] does. Its loads are kept out of that call, so that the bundle holds
    /// its code once, and not once for each of the many reads of this crate.
    pub async fn ask<L: Loads>(&self, queue: impl Fn() -> L) -> Result<L::Values> {
        let loads = Cell::new(None);
        self.send_loads(&|| loads.set(Some(queue()))).await?;
        loads.into_inner().ok_or_else(nothing_queued)?.values()
    }

    fn send_loads<'a>(&'a self, queue: &'a dyn Fn()) -> LocalBoxFuture<'a, Result<Option<()>>> {
        Box::pin(self.batch.ask(move || {
            queue();
            None::<Load<()>>
        }))
    }

    pub async fn sheets(&self) -> Result<Vec<Sheet>> {
        let load = || {
            let properties = (Worksheet::ID, Worksheet::NAME, Worksheet::VISIBILITY);
            self.workbook.worksheets().items(properties)
        };
        let sheets = self.ask(load).await?.into_iter().map(|(handle, (id, name, visibility))| {
            Sheet { request: self.clone(), handle, id, name, visibility }
        });
        Ok(sheets.collect())
    }

    /// A sheet that is assumed to exist and to be visible, which saves a round trip. If there is no
    /// such sheet, the batch that uses it fails.
    pub fn assume_sheet(&self, SheetRef { id, name }: &SheetRef) -> Sheet {
        let key = if id.is_empty() { name } else { id };
        Sheet {
            request: self.clone(),
            handle: self.workbook.worksheets().get_item(key),
            id: id.clone(),
            name: name.clone(),
            visibility: SheetVisibility::Visible,
        }
    }
}

/// This cannot happen, because [`Batch::ask`] succeeds only after it has queued the loads.
fn nothing_queued() -> Failure {
    Failure::host("Nothing was asked of Excel.")
}
