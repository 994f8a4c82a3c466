//! One `Word.run`, `Excel.run` or `PowerPoint.run`, as a value.

use std::rc::Rc;

use deskhand_base::Result;
use deskhand_base::changes::path::Commit;

use crate::backend::Run;
use crate::shared_sync::SharedSync;
use crate::{Class, Loads, Office};

/// The object from which all others of an application are reached.
pub trait Root: Class {
    /// The application's namespace in Office.js, such as "Word".
    const APPLICATION: &str;
    /// The property of the request context that holds the object, such as "document".
    const NAME: &str;
}

/// A request context. Its objects work until the last clone is dropped, and what is merely queued
/// by then is never sent.
#[derive(Clone)]
pub struct Batch(pub(crate) Rc<Shared>);

pub(crate) struct Shared {
    office: Office,
    run: Run,
    pub shared_sync: SharedSync,
}

impl Office {
    pub async fn open<R: Root>(&self) -> Result<(Batch, R)> {
        let batch = self.open_batch(R::APPLICATION).await?;
        let root = R::wrap(batch.0.run.root(R::NAME));
        Ok((batch, root))
    }

    async fn open_batch(&self, application: &str) -> Result<Batch> {
        let run = self.connection.run(application).await.map_err(|error| self.failure(error))?;
        Ok(Batch(Rc::new(Shared { office: self.clone(), run, shared_sync: SharedSync::default() })))
    }
}

impl Batch {
    pub fn office(&self) -> &Office {
        &self.0.office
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

    /// One round trip, for calls that change the view, or for one part of a commit that has several.
    pub async fn send(&self) -> Result<()> {
        self.0.run.sync().await.map_err(|error| self.office().failure(error))
    }
}
