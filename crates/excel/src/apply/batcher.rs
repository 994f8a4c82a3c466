//! Sends queued writes in batches that Excel will take, with progress, and stops between them.

use deskhand_base::Result;

use crate::model::limits::MAX_BATCH_BYTES;
use crate::read::RequestContext;

pub struct WriteBatcher {
    request: RequestContext,
    /// This is `None` while nothing is queued.
    queued_bytes: Option<usize>,
    /// The cells that are sent or queued.
    reserved_cells: u64,
    sent_cells: u64,
    total_cells: u64,
    /// How many steps are under way that cannot stand half-done.
    open_steps: usize,
    /// The sentences for [`Writing::told`](crate::edit::Writing::told).
    pub told: Vec<String>,
}

impl WriteBatcher {
    pub fn new(request: RequestContext, total_cells: u64) -> Self {
        Self {
            request,
            queued_bytes: None,
            reserved_cells: 0,
            sent_cells: 0,
            total_cells,
            open_steps: 0,
            told: Vec::new(),
        }
    }

    /// Announces writes of about this size, which the caller then queues. If they would not fit,
    /// the earlier ones are sent first.
    pub async fn reserve(&mut self, bytes: usize, cells: usize) -> Result<()> {
        if self.queued_bytes.is_some_and(|queued| queued + bytes > MAX_BATCH_BYTES) {
            let total = self.total_cells.max(self.reserved_cells + cells as u64);
            self.request.job_control.report("Writing cells", self.sent_cells, total);
            self.flush().await?;
            self.request.job_control.report("Writing cells", self.sent_cells, total);
        }
        *self.queued_bytes.get_or_insert(0) += bytes;
        self.reserved_cells += cells as u64;
        Ok(())
    }

    /// Announces writes that are too small to count.
    pub async fn reserve_small(&mut self) -> Result<()> {
        self.reserve(0, 0).await
    }

    /// Sends what is queued. After Stop, it is sent only to finish a step.
    pub async fn flush(&mut self) -> Result<()> {
        if self.queued_bytes.take().is_none() {
            return Ok(());
        }
        if self.open_steps == 0 {
            self.request.job_control.allow_write()?;
        }
        self.sent_cells = self.reserved_cells;
        self.request.batch.send().await
    }

    /// Starts a step that cannot stand half-done, unless Stop has been pressed. All that is queued
    /// until [`Self::finish_step`] is sent even if it is pressed later.
    pub fn start_step(&mut self) -> Result<()> {
        if self.open_steps == 0 {
            self.request.job_control.allow_write()?;
        }
        self.open_steps += 1;
        Ok(())
    }

    pub async fn finish_step(&mut self) -> Result<()> {
        self.flush().await?;
        self.open_steps -= 1;
        Ok(())
    }
}
