//! Lets reads that are written apart share one round trip.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use deskhand_core::{FailureKind, Result};
use futures::FutureExt;
use futures::future::{LocalBoxFuture, Shared};
use futures::lock::Mutex;
use js_sys::Promise;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::JsFuture;

use super::Batch;
use super::batch::sync;
use super::load::Loads;

/// It ends with how the sync went, and how many reads it carried.
type Trip = Shared<LocalBoxFuture<'static, (Result<()>, usize)>>;

#[derive(Default)]
pub(super) struct Trips {
    boarding: RefCell<Option<Trip>>,
    passengers: Cell<usize>,
    /// Once a shared trip has failed, each read goes by itself.
    has_failed: Cell<bool>,
    alone: Mutex<()>,
}

impl Batch {
    /// Like [`Batch::read`], but futures that are joined share their round trips. Office fails a whole batch for one
    /// bad call, so `queue` then runs again alone, and only the read that is at fault gets the error.
    pub async fn ask<L: Loads>(&self, queue: impl Fn() -> L) -> Result<L::Values> {
        let trips = self.trips();
        if !trips.has_failed.get() {
            let loads = queue();
            match self.board().await {
                (Ok(()), _) => return loads.values(),
                (Err(failure), passengers) if passengers == 1 || failure.kind == FailureKind::Busy => {
                    return Err(failure);
                }
                _ => trips.has_failed.set(true),
            }
        }
        let _alone = trips.alone.lock().await;
        self.read(queue()).await
    }

    fn board(&self) -> Trip {
        let trips = self.trips();
        trips.passengers.set(trips.passengers.get() + 1);
        let (context, weak) = (self.context().clone(), Rc::downgrade(trips));
        let trip = async move {
            // The rest of a join is polled before this resolves.
            JsFuture::from(Promise::resolve(&JsValue::UNDEFINED)).await.ok();
            let passengers = weak.upgrade().map_or(0, |trips| {
                trips.boarding.take();
                trips.passengers.take()
            });
            (sync(&context).await, passengers)
        };
        trips.boarding.borrow_mut().get_or_insert_with(|| trip.boxed_local().shared()).clone()
    }
}
