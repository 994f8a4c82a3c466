//! All that the session needs from outside. The pane provides these from the browser, and the
//! headless program natively.

use std::any::Any;
use std::pin::pin;
use std::rc::Rc;

use chrono::NaiveDate;
use deskhand_agent::providers::Request;
use deskhand_base::launcher::Launcher;
use deskhand_base::model_types::Image;
use deskhand_base::{BaseUrl, Failure};
use deskhand_tools::Device;
use futures::future::{Either, LocalBoxFuture, select};
use futures::stream::{LocalBoxStream, StreamExt};

use crate::SessionEvent;

#[derive(Clone)]
pub struct Ports {
    pub clock: Rc<dyn Clock>,
    pub network: Rc<dyn Network>,
    pub store: Rc<dyn Store>,
    pub user: Rc<dyn User>,
    pub platform: Rc<dyn Platform>,
}

/// Time, in milliseconds.
pub trait Clock {
    /// The time since 1970.
    fn now(&self) -> f64;
    fn sleep(&self, milliseconds: f64) -> LocalBoxFuture<'static, ()>;
    /// The present moment in ISO form, for the log.
    fn timestamp(&self) -> String;
    /// The date in the user's time zone.
    fn today(&self) -> NaiveDate;
}

/// The value of `future`, or `None` if `limit` ends first. The future is then dropped.
pub async fn before<T>(limit: impl Future, future: impl Future<Output = T>) -> Option<T> {
    match select(pin!(future), pin!(limit)).await {
        Either::Left((value, _)) => Some(value),
        Either::Right(_) => None,
    }
}

/// The way to the model.
pub trait Network {
    /// `None` where no response comes. A browser never says why.
    fn send<'a>(&'a self, request: &'a Request) -> LocalBoxFuture<'a, Option<Response>>;
    /// Whether anything answers at `url`, even if CORS hides the answer.
    fn is_listening<'a>(&'a self, url: &'a str) -> LocalBoxFuture<'a, bool>;
    /// The origin that providers see.
    fn origin(&self) -> String;
    /// What the `deskhand` program says of itself, if that is what serves the pane.
    fn launcher(&self) -> LocalBoxFuture<'_, Option<Launcher>>;
}

pub struct Response {
    pub status: u16,
    /// In seconds. Few providers let a page read it.
    pub retry_after: Option<f64>,
    /// Whether the launcher answered in place of the address that it forwards.
    pub is_refusal: bool,
    /// The body, which also ends where the connection breaks. Dropping it ends the request.
    pub chunks: LocalBoxStream<'static, Vec<u8>>,
}

impl Response {
    /// As much of the body as arrives, up to about `max_bytes`.
    pub async fn text(mut self, max_bytes: usize) -> String {
        let mut bytes = Vec::new();
        while bytes.len() < max_bytes
            && let Some(chunk) = self.chunks.next().await
        {
            bytes.extend(chunk);
        }
        String::from_utf8_lossy(&bytes).into_owned()
    }
}

/// A value that only the ports look into: a sealed secret, or the bytes of a PDF, which the pane
/// keeps outside the WebAssembly's memory.
pub type Opaque = Rc<dyn Any>;

/// A part of the store, in which each value has a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shelf {
    Settings,
    Secrets,
    Listings,
    Chats,
}

impl Shelf {
    pub const ALL: [Self; 4] = [Self::Settings, Self::Secrets, Self::Listings, Self::Chats];

    /// The name of its object store in IndexedDB.
    pub fn name(self) -> &'static str {
        match self {
            Self::Settings => "settings",
            Self::Secrets => "secrets",
            Self::Listings => "listings",
            Self::Chats => "chats",
        }
    }
}

/// The store is blocked or full, or holds something that cannot be read.
#[derive(Debug)]
pub struct StorageError;

impl From<Failure> for StorageError {
    fn from(_: Failure) -> Self {
        Self
    }
}

pub type StoreFuture<'a, T> = LocalBoxFuture<'a, Result<T, StorageError>>;

/// Storage that outlasts the pane. Several panes can have it open at once.
pub trait Store {
    fn begin(&self) -> Result<Box<dyn Transaction>, StorageError>;
    /// Encrypts a secret so that it opens only for `address`.
    fn seal<'a>(&'a self, address: &'a BaseUrl, secret: &'a str) -> StoreFuture<'a, Opaque>;
    fn unseal<'a>(&'a self, address: &'a BaseUrl, sealed: Opaque) -> StoreFuture<'a, String>;
}

/// What is done through a transaction happens all at once or not at all, with no other pane in
/// between. It commits by itself if anything else is awaited.
pub trait Transaction {
    fn text<'a>(&'a self, shelf: Shelf, name: &'a str) -> StoreFuture<'a, Option<String>>;
    /// The texts whose names begin with `prefix`, in the order of their names.
    fn texts_under<'a>(&'a self, shelf: Shelf, prefix: &'a str) -> StoreFuture<'a, Vec<String>>;
    fn opaque<'a>(&'a self, shelf: Shelf, name: &'a str) -> StoreFuture<'a, Option<Opaque>>;
    fn put_text(&self, shelf: Shelf, name: &str, text: String) -> Result<(), StorageError>;
    fn put_opaque(&self, shelf: Shelf, name: &str, value: Opaque) -> Result<(), StorageError>;
    fn remove(&self, shelf: Shelf, name: &str) -> Result<(), StorageError>;
    fn remove_under(&self, shelf: Shelf, prefix: &str) -> Result<(), StorageError>;
    /// A full disk shows only here.
    fn commit(self: Box<Self>) -> StoreFuture<'static, ()>;
}

/// The person at the pane, who answers cards through [`Chat::answer`](crate::Chat::answer).
pub trait User {
    /// Whether somebody can answer a card.
    fn is_present(&self) -> bool;
    fn notify(&self, event: SessionEvent);
}

/// What the session runs on.
pub trait Platform {
    /// Runs a task beside the others, on the same thread.
    fn spawn(&self, task: LocalBoxFuture<'static, ()>);
    /// An id that no other pane will come up with.
    fn new_id(&self) -> String;
    /// What tools can use during one turn.
    fn device(&self) -> Rc<dyn Device>;
    /// A page of a PDF as a picture, or why there is none. Pages count from 1.
    fn draw_page(
        &self,
        original: Option<Opaque>,
        page: usize,
    ) -> LocalBoxFuture<'_, Result<Image, String>>;
}
