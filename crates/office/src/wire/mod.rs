//! The native backend, which builds the requests that office.js would. Only its shape is here yet.
#![allow(unused, clippy::all)]

use deskhand_base::{Failure, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::error::OfficeError;
use crate::{Class, Environment, FileType, Load, Office};

#[derive(Clone)]
pub(crate) struct Connection;
pub(crate) struct Run;
#[derive(Clone)]
pub struct Proxy;
pub struct Argument;

/// An Office that has every requirement set and answers no request, for listing a host's tools.
pub fn detached() -> Office {
    Office::new(Connection)
}
fn absent() -> OfficeError {
    OfficeError { code: "no connection".to_owned(), message: None }
}
pub(crate) async fn yield_once() {}
pub fn json(value: impl Serialize) -> Argument {
    Argument
}
pub fn object(object: &impl Class) -> Argument {
    Argument
}
pub fn optional<T>(value: Option<T>, convert: impl FnOnce(T) -> Argument) -> Argument {
    Argument
}
impl Connection {
    pub fn is_set_supported(&self, set: &str, version: &str) -> bool {
        true
    }
    pub fn platform(&self) -> Option<String> {
        None
    }
    pub fn environment(&self) -> Environment {
        Environment::default()
    }
    pub fn document_address(&self) -> String {
        String::new()
    }
    pub async fn run(&self, application: &str) -> Result<Run, OfficeError> {
        Err(absent())
    }
    pub async fn file(
        &self,
        kind: FileType,
        max_bytes: f64,
    ) -> Result<Option<Vec<u8>>, OfficeError> {
        Err(absent())
    }
}
impl Run {
    pub fn root(&self, name: &str) -> Proxy {
        Proxy
    }
    pub async fn sync(&self) -> Result<(), OfficeError> {
        Err(absent())
    }
}
impl Proxy {
    pub fn get(&self, name: &str) -> Self {
        Self
    }
    pub fn set(&self, name: &str, value: Argument) {}
    pub fn call(&self, name: &str, arguments: &[Argument]) -> Self {
        Self
    }
    pub fn result<T: DeserializeOwned>(self) -> Load<T> {
        Load::new(move || self.scalar("value"))
    }
    pub(crate) fn items(&self) -> Result<Vec<Self>> {
        Err(absent().into())
    }
    pub(crate) fn scalar<T: DeserializeOwned>(&self, name: &str) -> Result<T> {
        Err(absent().into())
    }
}
