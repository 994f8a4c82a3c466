//! What office.js sends for each member of an application's classes.
//!
//! `tests/support/object-model.js` finds that out from Microsoft's own bundle.

use std::collections::HashMap;
use std::rc::Rc;

use serde::Deserialize;

use super::error;
use crate::error::OfficeError;

#[derive(Deserialize)]
pub struct ObjectModel {
    /// The application's namespace in office.js, such as "Word".
    pub(super) application: String,
    /// The class of the object from which all others are reached.
    pub(super) root: Rc<str>,
    classes: HashMap<Rc<str>, Class>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Class {
    /// Whether Office is asked to keep each object until the run ends, as for Word's ranges.
    pub keeps_reference: bool,
    /// The root's collection that has every object of this class by its id, such as "worksheets".
    pub root_collection: Option<String>,
    pub items: Option<Items>,
    members: HashMap<String, Member>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Items {
    pub class: Rc<str>,
    /// Whether an item can be addressed by its id. Otherwise its position has to do.
    pub has_indexer: bool,
}

/// Each `name` is the one in requests, which is usually the member's own in PascalCase.
#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub(super) enum Member {
    /// A property whose value is plain data.
    Scalar { loaded_as: String, set_as: Option<String> },
    /// A property whose value is an object.
    Navigation { name: String, class: Rc<str>, is_collection: bool },
    /// A method that gives plain data, or nothing.
    Action { name: String, argument_count: usize },
    /// A method that gives an object.
    Method(Method),
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Method {
    pub name: String,
    pub argument_count: usize,
    pub class: Rc<str>,
    pub is_indexer: bool,
    pub is_collection: bool,
    /// The call must not be sent twice, so its object is of no use after the sync unless the reply
    /// tells another way to reach it.
    pub is_invalid_after_request: bool,
    /// The parent's method that finds the object again by its id.
    pub get_by_id: Option<String>,
}

impl ObjectModel {
    pub fn parse(json: &str) -> serde_json::Result<Self> {
        serde_json::from_str(json)
    }

    pub fn application(&self) -> &str {
        &self.application
    }

    pub(super) fn class(&self, name: &str) -> Result<&Class, OfficeError> {
        self.classes.get(name).ok_or_else(|| lacks(name))
    }

    pub(super) fn member(&self, class: &str, name: &str) -> Result<&Member, OfficeError> {
        self.class(class)?.members.get(name).ok_or_else(|| lacks(&format!("{class}.{name}")))
    }
}

pub(super) fn lacks(what: &str) -> OfficeError {
    error("NotImplemented", format!("the native backend lacks {what}; see wire/client_side.rs"))
}
