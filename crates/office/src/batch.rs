//! One `Word.run`, `Excel.run` or `PowerPoint.run`, as a value.

use std::rc::Rc;

use deskhand_core::Result;
use deskhand_core::changes::path::Commit;
use futures::channel::oneshot;
use futures::future::{Either, select};
use js_sys::{Function, Promise};
use wasm_bindgen::prelude::Closure;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;

use super::error::failure;
use super::load::Loads;
use super::proxy::Proxy;
use super::trips::Trips;
use super::{Class, excel, powerpoint, word};

/// The object from which all others of an application are reached.
pub trait Root: Class {
    const APPLICATION: &str;
    const NAME: &str;
}

impl Root for word::Document {
    const APPLICATION: &str = "Word";
    const NAME: &str = "document";
}

impl Root for excel::Workbook {
    const APPLICATION: &str = "Excel";
    const NAME: &str = "workbook";
}

impl Root for powerpoint::Presentation {
    const APPLICATION: &str = "PowerPoint";
    const NAME: &str = "presentation";
}

/// Its objects work until the last clone is dropped.
#[derive(Clone)]
pub struct Batch(Rc<Run>);

struct Run {
    context: Proxy,
    reject: Function,
    trips: Rc<Trips>,
}

impl Drop for Run {
    /// A `run` that ends well sends whatever is still queued. One that fails sends nothing, so ours always fails.
    fn drop(&mut self) {
        self.reject.call0(&JsValue::UNDEFINED).ok();
    }
}

impl Batch {
    pub async fn open<R: Root>() -> Result<(Self, R)> {
        let (sender, started) = oneshot::channel();
        let callback = Closure::once_into_js(move |context: JsValue| {
            let mut handover = Some((sender, Proxy::new(context)));
            Promise::new(&mut |_, reject| {
                if let Some((sender, context)) = handover.take() {
                    sender.send(Run { context, reject, trips: Rc::default() }).ok();
                }
            })
        });
        let run = Proxy::new(js_sys::global().into()).get(R::APPLICATION).call("run", &[callback]);
        run.check()?;
        match select(started, JsFuture::from(run.value().clone().unchecked_into::<Promise>())).await {
            Either::Left((Ok(run), _)) => {
                let root = R::wrap(run.context.get(R::NAME));
                Ok((Self(Rc::new(run)), root))
            }
            Either::Left((Err(_), _)) => Err(failure(&JsValue::UNDEFINED)),
            Either::Right((ended, _)) => Err(failure(&ended.err().unwrap_or_default())),
        }
    }

    /// One round trip to Office.
    pub async fn read<L: Loads>(&self, loads: L) -> Result<L::Values> {
        self.send().await?;
        loads.values()
    }

    /// Writes are queued only when the commit is awaited, so no read can carry them along.
    pub fn commit(self, queue_writes: impl FnOnce() + 'static) -> Commit {
        Box::pin(async move {
            queue_writes();
            self.send().await
        })
    }

    /// One round trip, for calls that change the view, or for one batch of a commit that has several.
    pub async fn send(&self) -> Result<()> {
        sync(self.context()).await
    }

    pub(super) fn context(&self) -> &Proxy {
        &self.0.context
    }

    pub(super) fn trips(&self) -> &Rc<Trips> {
        &self.0.trips
    }
}

pub(super) async fn sync(context: &Proxy) -> Result<()> {
    context.check()?;
    let sync = context.call("sync", &[]);
    context.check()?;
    JsFuture::from(sync.value().clone().unchecked_into::<Promise>()).await.map(drop).map_err(|error| failure(&error))
}
