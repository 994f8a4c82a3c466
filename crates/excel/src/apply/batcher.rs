//! Sends queued writes in batches that Excel will take.

use deskhand_base::Result;

use crate::model::limits::MAX_BATCH_BYTES;
use crate::read::RequestContext;

pub struct WriteBatcher {
    request: RequestContext,
    /// This is `None` while nothing is queued.
    queued_bytes: Option<usize>,
}

impl WriteBatcher {
    pub fn new(request: RequestContext) -> Self {
        Self { request, queued_bytes: None }
    }

    /// Announces writes of about this size, which the caller then queues. If they would not fit,
    /// the earlier ones are sent first, and the answer is true.
    pub async fn reserve(&mut self, bytes: usize) -> Result<bool> {
        let is_full = self.queued_bytes.is_some_and(|queued| queued + bytes > MAX_BATCH_BYTES);
        if is_full {
            self.flush().await?;
        }
        *self.queued_bytes.get_or_insert(0) += bytes;
        Ok(is_full)
    }

    /// Announces writes that are too small to count.
    pub async fn reserve_small(&mut self) -> Result<()> {
        self.reserve(0).await?;
        Ok(())
    }

    /// Sends what is queued. After Stop, it is never sent.
    pub async fn flush(&mut self) -> Result<()> {
        if self.queued_bytes.take().is_none() {
            return Ok(());
        }
        self.request.job_control.allow_write()?;
        self.request.batch.send().await
    }
}
