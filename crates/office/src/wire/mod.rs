//! The native backend. It builds the requests that Microsoft's office.js would build, and hands
//! them to a [`Transport`].
//!
//! It follows office.js's runtime step by step, so that whatever fails in the pane fails here too.
//! `tests/pane/check.spec.js` checks that the two send the same batches.

mod client_side;
mod context;
mod file;
mod object_model;
mod proxy;
mod request;
mod response;
#[cfg(test)]
mod tests;

use std::cell::RefCell;
use std::rc::Rc;

use futures::channel::oneshot;
use futures::future::LocalBoxFuture;

use self::context::{ROOT, RequestContext};
pub use self::file::{FileError, OpenedFile};
pub use self::object_model::ObjectModel;
#[doc(hidden)]
pub use self::proxy::{Argument, Proxy, json, object, optional};
use crate::error::OfficeError;
use crate::{Environment, FileType, Office};

/// What office.js gets from the Office application around it, and from the browser.
pub trait Transport {
    /// Runs a task to its end. It must not start until the current task has yielded.
    fn spawn(&self, task: LocalBoxFuture<'static, ()>);
    /// Sends the body of a batch, and gives the body of the reply.
    fn sync(&self, body: String) -> LocalBoxFuture<'_, String>;
    fn open_file(&self, kind: FileType) -> LocalBoxFuture<'_, Result<OpenedFile, FileError>>;
    fn read_slice(
        &self,
        handle: u64,
        offset: usize,
        size: usize,
    ) -> LocalBoxFuture<'_, Result<Vec<u8>, FileError>>;
    fn close_file(&self, handle: u64) -> LocalBoxFuture<'_, ()>;
}

/// One running Office application.
pub struct Application {
    pub transport: Rc<dyn Transport>,
    pub object_model: Rc<ObjectModel>,
    /// Each requirement set with its highest version, such as `("WordApi", "1.9")`.
    pub requirement_sets: Vec<(String, String)>,
    pub environment: Environment,
    pub document_address: String,
}

pub fn connect(application: Application) -> Office {
    Office::new(Connection(Some(Rc::new(application))))
}

/// An Office that has every requirement set and answers no request, for listing a host's tools.
pub fn detached() -> Office {
    Office::new(Connection(None))
}

#[derive(Clone)]
pub(crate) struct Connection(Option<Rc<Application>>);

/// What a `Word.run` or the like is in the pane.
pub(crate) struct Run {
    transport: Rc<dyn Transport>,
    context: Rc<RefCell<RequestContext>>,
}

fn error(code: &str, message: impl Into<String>) -> OfficeError {
    OfficeError { code: code.to_owned(), message: Some(message.into()) }
}

/// The parts of a version, which compare so that 1.10 is newer than 1.9.
fn version_parts(version: &str) -> Vec<u32> {
    version.split('.').map(|part| part.parse().unwrap_or(0)).collect()
}

/// Runs `work` as a promise does: it starts when the current task yields, and nothing cancels it.
async fn in_own_task<T: 'static>(
    transport: &dyn Transport,
    work: impl Future<Output = Result<T, OfficeError>> + 'static,
) -> Result<T, OfficeError> {
    let (sender, outcome) = oneshot::channel();
    transport.spawn(Box::pin(async move { _ = sender.send(work.await) }));
    outcome.await.unwrap_or_else(|_| Err(error("NoConnection", "Office has been closed")))
}

impl Connection {
    fn application(&self) -> Result<&Application, OfficeError> {
        self.0.as_deref().ok_or_else(|| error("NoConnection", "This Office is detached"))
    }

    pub fn is_set_supported(&self, set: &str, version: &str) -> bool {
        self.0.as_ref().is_none_or(|application| {
            application.requirement_sets.iter().any(|(name, highest)| {
                name == set && version_parts(highest) >= version_parts(version)
            })
        })
    }

    pub fn platform(&self) -> Option<String> {
        self.environment().platform
    }

    pub fn environment(&self) -> Environment {
        self.0.as_ref().map(|application| application.environment.clone()).unwrap_or_default()
    }

    pub fn document_address(&self) -> String {
        self.0.as_ref().map(|application| application.document_address.clone()).unwrap_or_default()
    }

    pub async fn yield_once(&self) {
        if let Some(application) = &self.0 {
            _ = in_own_task(&*application.transport, async { Ok(()) }).await;
        }
    }

    pub async fn run(&self, namespace: &str) -> Result<Run, OfficeError> {
        let Application { transport, object_model, .. } = self.application()?;
        if namespace != object_model.application {
            return Err(error("TypeError", format!("{namespace} is not running")));
        }
        self.yield_once().await;
        let context = Rc::new(RefCell::new(RequestContext::new(object_model.clone())));
        Ok(Run { transport: transport.clone(), context })
    }
}

impl Run {
    pub fn root(&self, _name: &str) -> Proxy {
        Proxy::of_object(&self.context, ROOT)
    }

    /// As in office.js, the batch also takes what is queued before the current task yields.
    pub async fn sync(&self) -> Result<(), OfficeError> {
        self.context.borrow().check()?;
        in_own_task(&*self.transport, send(self.transport.clone(), self.context.clone())).await
    }
}

async fn send(
    transport: Rc<dyn Transport>,
    context: Rc<RefCell<RequestContext>>,
) -> Result<(), OfficeError> {
    let Some(request) = context.borrow_mut().take_request() else { return Ok(()) };
    let reply = transport.sync(request.body).await;
    context.borrow_mut().handle_reply(&request.recipients, &reply)
}

impl Drop for Run {
    /// What is still queued is dropped, and Office is told to release the objects that it kept.
    fn drop(&mut self) {
        let transport = self.transport.clone();
        let context = self.context.clone();
        self.transport.spawn(Box::pin(async move {
            context.borrow_mut().end_run();
            _ = send(transport, context).await;
        }));
    }
}
