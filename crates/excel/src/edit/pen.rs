//! Sends queued writes in batches that Excel will take.

use deskhand_base::Result;

use crate::sheet::RequestContext;

/// Excel on the web takes 5 MB in a request. The rest is room for JSON's escapes.
pub const HEAVIEST: usize = 2_000_000;

pub struct Pen {
    excel: RequestContext,
    /// `None` while nothing is queued.
    queued: Option<usize>,
}

impl Pen {
    pub fn new(excel: RequestContext) -> Self {
        Self { excel, queued: None }
    }

    /// To be called before queueing about so many bytes. Says whether it had to send what came before.
    pub async fn make_room(&mut self, weight: usize) -> Result<bool> {
        let is_full = self.queued.is_some_and(|queued| queued + weight > HEAVIEST);
        if is_full {
            self.send().await?;
        }
        *self.queued.get_or_insert(0) += weight;
        Ok(is_full)
    }

    /// After Stop, what is queued is never sent.
    pub async fn send(&mut self) -> Result<()> {
        if self.queued.take().is_none() {
            return Ok(());
        }
        self.excel.job_control.allow_write()?;
        self.excel.batch.send().await
    }
}
