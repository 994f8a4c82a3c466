//! One object of a run, called by name as the generated bindings do.

use std::cell::RefCell;
use std::rc::Rc;

use deskhand_base::{Failure, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::context::{ObjectIndex, RequestContext, Returned};
use super::error;
use super::object_model::{Member, lacks};
use super::request::Arguments;
use crate::error::OfficeError;
use crate::{Class, Load};

/// The largest whole number below which JavaScript has every whole number.
const MAX_SAFE_INTEGER: f64 = 9_007_199_254_740_991.0;

#[derive(Clone)]
pub struct Proxy {
    context: Rc<RefCell<RequestContext>>,
    target: Returned,
}

pub enum Argument {
    Json(Value),
    Object(Proxy),
}

impl Proxy {
    pub(super) fn of_object(context: &Rc<RefCell<RequestContext>>, object: ObjectIndex) -> Self {
        Self { context: context.clone(), target: Returned::Object(object) }
    }

    fn object(&self) -> Result<ObjectIndex, OfficeError> {
        match self.target {
            Returned::Object(object) => Ok(object),
            _ => Err(error("TypeError", "The call before this one gave no object")),
        }
    }

    /// Queues something on this object. An error is kept for the batch to report.
    fn queue(
        &self,
        work: impl FnOnce(&mut RequestContext, ObjectIndex) -> Result<Returned, OfficeError>,
    ) -> Self {
        let mut context = self.context.borrow_mut();
        let outcome = self.object().and_then(|object| work(&mut context, object));
        let target = outcome.unwrap_or_else(|error| {
            context.first_error.get_or_insert(error);
            Returned::Nothing
        });
        Self { context: self.context.clone(), target }
    }

    pub fn get(&self, name: &str) -> Self {
        self.queue(|context, object| context.child(object, name).map(Returned::Object))
    }

    pub fn set(&self, name: &str, value: Argument) {
        self.queue(|context, object| {
            let Argument::Json(value) = value else { return Err(lacks("setting an object")) };
            context.set_member(object, name, value)?;
            Ok(Returned::Nothing)
        });
    }

    pub fn call(&self, name: &str, arguments: &[Argument]) -> Self {
        self.queue(|context, object| {
            let mut sent = Arguments::default();
            for argument in arguments {
                match argument {
                    Argument::Json(value) => sent.values.push(value.clone()),
                    Argument::Object(proxy) if Rc::ptr_eq(&proxy.context, &self.context) => {
                        sent.push_object(context, proxy.object()?);
                    }
                    Argument::Object(_) => {
                        let message = "An object cannot be used in another batch than its own";
                        return Err(error("InvalidRequestContext", message));
                    }
                }
            }
            context.call_member(object, name, sent)
        })
    }

    /// The value of a `ClientResult`.
    pub fn result<T: DeserializeOwned>(self) -> Load<T> {
        Load::new(move || self.scalar("value"))
    }

    /// The items of a collection that has been loaded.
    pub(crate) fn items(&self) -> Result<Vec<Self>> {
        let mut items = Vec::new();
        self.queue(|context, object| {
            items = context.objects[object].items.clone().ok_or_else(|| not_loaded("items"))?;
            Ok(Returned::Nothing)
        });
        self.context.borrow().check()?;
        Ok(items.into_iter().map(|item| Self::of_object(&self.context, item)).collect())
    }

    pub(crate) fn scalar<T: DeserializeOwned>(&self, name: &str) -> Result<T> {
        serde_json::from_str(&self.scalar_text(name)?).map_err(|error| {
            Failure::host(format!("Office returned an unexpected “{name}”: {error}."))
        })
    }

    fn scalar_text(&self, name: &str) -> Result<String, OfficeError> {
        let context = self.context.borrow();
        let mut value = if let Returned::Result(result) = self.target {
            let missing = || error("ValueNotLoaded", "The result has not arrived yet");
            context.results[result].clone().ok_or_else(missing)?
        } else {
            let object = &context.objects[self.object()?];
            let value = if name == "isNullObject" {
                object.is_null.map(Value::from)
            } else if let Member::Scalar { loaded_as, .. } =
                context.model.member(&object.class, name)?
            {
                object.values.get(loaded_as).cloned()
            } else {
                None
            };
            match value {
                Some(value) => value,
                // Every property of a null object reads as `undefined`.
                None if object.is_null == Some(true) => Value::Null,
                None => return Err(not_loaded(name)),
            }
        };
        use_javascript_numbers(&mut value);
        Ok(value.to_string())
    }
}

fn not_loaded(name: &str) -> OfficeError {
    error("PropertyNotLoaded", format!("The property “{name}” was not loaded"))
}

/// JavaScript has one type of number, so `12.0` passes through office.js as `12`, and a very large
/// whole number loses digits.
fn use_javascript_numbers(value: &mut Value) {
    match value {
        Value::Number(number) => {
            let number = number.as_f64().unwrap_or_default();
            let is_whole = number.fract() == 0.0 && number.abs() <= MAX_SAFE_INTEGER;
            *value = if is_whole { (number as i64).into() } else { number.into() };
        }
        Value::Array(items) => items.iter_mut().for_each(use_javascript_numbers),
        Value::Object(fields) => fields.values_mut().for_each(use_javascript_numbers),
        _ => {}
    }
}

pub fn json(value: impl Serialize) -> Argument {
    // The bindings pass only strings, numbers, enums and lists of them, which all have JSON.
    parse_argument(&serde_json::to_string(&value).unwrap_or_default())
}

fn parse_argument(json: &str) -> Argument {
    let mut value = json.parse().unwrap_or_default();
    use_javascript_numbers(&mut value);
    Argument::Json(value)
}

pub fn object(object: &impl Class) -> Argument {
    Argument::Object(object.proxy().clone())
}

/// An argument that is left out is null in a request.
pub fn optional<T>(value: Option<T>, convert: impl FnOnce(T) -> Argument) -> Argument {
    value.map_or(Argument::Json(Value::Null), convert)
}
