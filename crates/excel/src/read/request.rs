//! One `Excel.run`, with the workbook that all its objects are reached from.

use deskhand_base::Result;
use deskhand_base::changes::JobControl;
use deskhand_office::{Batch, Collection, Loads, Office, Requirement};

use super::Sheet;
use super::referrers::Referrers;
use crate::bindings::{SheetVisibility, Workbook, Worksheet};
use crate::model::workbook::SheetRef;

#[derive(Clone)]
pub struct RequestContext {
    pub batch: Batch,
    pub workbook: Workbook,
    pub job_control: JobControl,
    pub(super) referrers: Referrers,
}

impl RequestContext {
    pub async fn open(office: &Office, job_control: &JobControl) -> Result<Self> {
        let (batch, workbook) = office.open::<Workbook>().await?;
        let job_control = job_control.clone();
        Ok(Self { batch, workbook, job_control, referrers: Referrers::default() })
    }

    pub fn supports(&self, requirement: Requirement) -> bool {
        self.batch.office().supports(requirement)
    }

    /// See [`Batch::ask`].
    pub fn ask<L: Loads>(&self, queue: impl Fn() -> L) -> impl Future<Output = Result<L::Values>> {
        self.batch.ask(queue)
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
