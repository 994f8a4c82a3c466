//! Lets reads that are written apart share one round trip.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use deskhand_base::{FailureKind, Result};
use futures::FutureExt;
use futures::future::{LocalBoxFuture, Shared};
use futures::lock::Mutex;

use crate::{Batch, Loads};

#[derive(Clone)]
struct Synced {
    outcome: Result<()>,
    /// How many reads the sync carried.
    reads: usize,
}

type PendingSync = Shared<LocalBoxFuture<'static, Synced>>;

#[derive(Default)]
pub(crate) struct SharedSync {
    /// The sync that has not been sent yet, which further reads can still join.
    pending: RefCell<Option<PendingSync>>,
    pending_reads: Cell<usize>,
    /// Once a shared sync has failed, each read goes by itself.
    has_failed: Cell<bool>,
    alone: Mutex<()>,
}

impl Batch {
    /// Like [`Batch::read`], but futures that are joined share their round trips. Office fails a
    /// whole batch for one bad call, so `queue` then runs again alone, and only the read that is at
    /// fault gets the error.
    pub async fn ask<L: Loads>(&self, queue: impl Fn() -> L) -> Result<L::Values> {
        let shared = &self.0.shared_sync;
        if !shared.has_failed.get() {
            let loads = queue();
            let Synced { outcome, reads } = self.join_pending_sync().await;
            match outcome {
                Ok(()) => return loads.values(),
                Err(failure) if reads == 1 || failure.kind == FailureKind::Busy => {
                    return Err(failure);
                }
                Err(_) => shared.has_failed.set(true),
            }
        }
        let _alone = shared.alone.lock().await;
        self.read(queue()).await
    }

    fn join_pending_sync(&self) -> PendingSync {
        let shared = &self.0.shared_sync;
        shared.pending_reads.update(|reads| reads + 1);
        // The batch holds this future, so a strong reference would keep the batch alive for ever.
        let batch = Rc::downgrade(&self.0);
        let connection = self.office().connection.clone();
        let sync = async move {
            // The other futures of a join are polled meanwhile, and queue their reads.
            connection.yield_once().await;
            let Some(batch) = batch.upgrade().map(Batch) else {
                return Synced { outcome: Ok(()), reads: 0 };
            };
            batch.0.shared_sync.pending.take();
            let reads = batch.0.shared_sync.pending_reads.take();
            Synced { outcome: batch.send().await, reads }
        };
        shared.pending.borrow_mut().get_or_insert_with(|| sync.boxed_local().shared()).clone()
    }
}
