//! One Office.js proxy object, called by name.

use std::cell::OnceCell;
use std::rc::Rc;

use deskhand_base::{Failure, Result};
use js_sys::{Array, Function, JSON, Reflect};
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::{JsCast, JsValue};

use super::office_error;
use crate::error::OfficeError;
use crate::{Class, Load};

/// Queueing seldom fails, so it returns no `Result`. The first error is kept, and the batch reports it in place of
/// sending anything.
#[derive(Clone)]
pub struct Proxy {
    value: JsValue,
    first_error: Rc<OnceCell<OfficeError>>,
}

impl Proxy {
    pub(super) fn new(value: JsValue) -> Self {
        Self { value, first_error: Rc::default() }
    }

    pub(super) fn value(&self) -> &JsValue {
        &self.value
    }

    pub(super) fn check(&self) -> Result<(), OfficeError> {
        self.first_error.get().map_or(Ok(()), |error| Err(error.clone()))
    }

    /// Another object of the same batch.
    pub(super) fn sibling(&self, outcome: Result<JsValue, JsValue>) -> Self {
        let value = outcome.unwrap_or_else(|error| {
            self.first_error.get_or_init(|| office_error(&error));
            JsValue::UNDEFINED
        });
        Self { value, first_error: self.first_error.clone() }
    }

    pub fn get(&self, name: &str) -> Self {
        self.sibling(Reflect::get(&self.value, &name.into()))
    }

    pub fn set(&self, name: &str, value: JsValue) {
        self.sibling(Reflect::set(&self.value, &name.into(), &value).map(JsValue::from));
    }

    pub fn call(&self, name: &str, arguments: &[JsValue]) -> Self {
        let method: Function = self.get(name).value.unchecked_into();
        self.sibling(Reflect::apply(&method, &self.value, &arguments.iter().collect::<Array>()))
    }

    /// The value of a `ClientResult`.
    pub fn result<T: DeserializeOwned>(self) -> Load<T> {
        Load::new(move || self.scalar("value"))
    }

    /// The items of a collection that has been loaded.
    pub(crate) fn items(&self) -> Result<Vec<Self>> {
        let items = self.get("items");
        self.check()?;
        Ok(items.value.unchecked_ref::<Array>().iter().map(|item| self.sibling(Ok(item))).collect())
    }

    pub(crate) fn scalar<T: DeserializeOwned>(&self, name: &str) -> Result<T> {
        let text =
            Reflect::get(&self.value, &name.into()).and_then(|value| JSON::stringify(&value));
        // `undefined` has no JSON.
        let text = text.map_err(|error| office_error(&error))?.as_string();
        serde_json::from_str(text.as_deref().unwrap_or("null")).map_err(|error| {
            Failure::host(format!("Office returned an unexpected “{name}”: {error}."))
        })
    }
}

pub fn json(value: impl Serialize) -> JsValue {
    // The bindings pass only strings, numbers, enums and lists of them, which all have JSON.
    JSON::parse(&serde_json::to_string(&value).unwrap_or_default()).unwrap_or_default()
}

pub fn object(object: &impl Class) -> JsValue {
    object.proxy().value.clone()
}

pub fn optional<T>(value: Option<T>, convert: impl FnOnce(T) -> JsValue) -> JsValue {
    value.map_or(JsValue::UNDEFINED, convert)
}
