//! Lets reads that are written apart share one round trip.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use deskhand_base::{FailureKind, Result};
use futures::FutureExt;
use futures::future::{LocalBoxFuture, Shared, WeakShared};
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
    /// The sync that was sent last. It holds the batch, which must not hold it in turn.
    sent: RefCell<Option<WeakShared<LocalBoxFuture<'static, Synced>>>>,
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
        let under_way = shared.sent.borrow().as_ref().and_then(WeakShared::upgrade);
        let under_way = under_way.filter(|sent| sent.peek().is_none());
        let sync = async move {
            // A sync also takes what is queued just after it starts, so the one that is under way
            // may hold these reads.
            let earlier = match under_way {
                Some(under_way) => under_way.await.outcome,
                None => Ok(()),
            };
            // The other futures of a join are polled meanwhile, and queue their reads.
            connection.yield_once().await;
            let Some(batch) = batch.upgrade().map(Batch) else {
                return Synced { outcome: Ok(()), reads: 0 };
            };
            let shared = &batch.0.shared_sync;
            shared.sent.replace(shared.pending.take().and_then(|own| own.downgrade()));
            let reads = shared.pending_reads.take();
            if earlier.is_err() {
                return Synced { outcome: earlier, reads: reads + 1 };
            }
            Synced { outcome: batch.send().await, reads }
        };
        shared.pending.borrow_mut().get_or_insert_with(|| sync.boxed_local().shared()).clone()
    }
}
