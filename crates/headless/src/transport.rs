//! Takes batches and requests for the file to the workbench, as `bridge.js` does in the browser.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

use anyhow::{Result, ensure};
use deskhand_office::FileType;
use deskhand_office::wire::{FileError, OpenedFile, Transport};
use futures::channel::oneshot;
use futures::future::LocalBoxFuture;
use http_body_util::BodyExt;
use hyper::{Method, StatusCode};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::http::Http;
use crate::ports::Tasks;
use crate::protocol;

/// Lets a test see each batch before the workbench does.
#[derive(Default)]
pub struct Interceptor {
    pub is_on: Cell<bool>,
    last_batch: Cell<u64>,
    waiting: RefCell<HashMap<u64, oneshot::Sender<Release>>>,
}

/// What a test has decided about a batch. By default, it goes on as it is.
#[derive(Default)]
pub struct Release {
    pub body: Option<String>,
    pub reply: Option<Value>,
}

impl Interceptor {
    async fn ask(&self, body: &str) -> Release {
        if !self.is_on.get() {
            return Release::default();
        }
        self.last_batch.update(|batch| batch + 1);
        let (sender, released) = oneshot::channel();
        self.waiting.borrow_mut().insert(self.last_batch.get(), sender);
        protocol::show_batch(self.last_batch.get(), body);
        released.await.unwrap_or_default()
    }

    pub fn release(&self, batch: u64, release: Release) {
        if let Some(sender) = self.waiting.borrow_mut().remove(&batch) {
            _ = sender.send(release);
        }
    }
}

pub struct WorkbenchTransport {
    pub address: String,
    pub http: Http,
    pub tasks: Tasks,
    pub interceptor: Rc<Interceptor>,
}

struct Reply {
    status: StatusCode,
    body: Vec<u8>,
}

impl Reply {
    fn success(self) -> Result<Vec<u8>> {
        ensure!(self.status.is_success(), "{}", String::from_utf8_lossy(&self.body));
        Ok(self.body)
    }
}

/// Office has one message for every such failure, so the cause can only be logged.
fn internal(error: impl Into<anyhow::Error>) -> FileError {
    eprintln!("{:#}", error.into());
    FileError::Internal
}

impl WorkbenchTransport {
    async fn ask(&self, method: Method, route: &str, body: String) -> Result<Reply> {
        let url = format!("{}api/{route}", self.address);
        let response = self.http.send(method, &url, &[], body).await?;
        let status = response.status();
        Ok(Reply { status, body: response.collect().await?.to_bytes().into() })
    }

    async fn send_batch(&self, body: String) -> Result<String> {
        let release = self.interceptor.ask(&body).await;
        if let Some(reply) = release.reply {
            return Ok(reply.to_string());
        }
        let reply = self.ask(Method::POST, "sync", release.body.unwrap_or(body)).await?;
        Ok(String::from_utf8(reply.success()?)?)
    }
}

impl Transport for WorkbenchTransport {
    fn spawn(&self, task: LocalBoxFuture<'static, ()>) {
        self.tasks.spawn(task);
    }

    fn sync(&self, body: String) -> LocalBoxFuture<'_, String> {
        Box::pin(async move {
            self.send_batch(body).await.unwrap_or_else(|error| {
                let message = format!("The workbench failed: {error:#}");
                json!({"Error": {"Code": "GeneralException", "Message": message}}).to_string()
            })
        })
    }

    fn open_file(&self, kind: FileType) -> LocalBoxFuture<'_, Result<OpenedFile, FileError>> {
        #[derive(Deserialize)]
        struct Copy {
            handle: u64,
            size: usize,
        }
        let kind = match kind {
            FileType::Compressed => "compressed",
            FileType::Pdf => "pdf",
        };
        Box::pin(async move {
            let body = json!({"type": kind}).to_string();
            let reply = self.ask(Method::POST, "copies", body).await.map_err(internal)?;
            if reply.status == StatusCode::CONFLICT {
                return Err(FileError::TooManyOpen);
            }
            let body = reply.success().map_err(internal)?;
            let Copy { handle, size } = serde_json::from_slice(&body).map_err(internal)?;
            Ok(OpenedFile { handle, size })
        })
    }

    fn read_slice(
        &self,
        handle: u64,
        offset: usize,
        size: usize,
    ) -> LocalBoxFuture<'_, Result<Vec<u8>, FileError>> {
        Box::pin(async move {
            let route = format!("copies/{handle}?offset={offset}&size={size}");
            let reply = self.ask(Method::GET, &route, String::new()).await;
            reply.and_then(Reply::success).map_err(internal)
        })
    }

    fn close_file(&self, handle: u64) -> LocalBoxFuture<'_, ()> {
        Box::pin(async move {
            let reply = self.ask(Method::DELETE, &format!("copies/{handle}"), String::new()).await;
            _ = reply.and_then(Reply::success).map_err(internal);
        })
    }
}
