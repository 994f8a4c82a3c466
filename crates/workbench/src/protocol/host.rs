//! A document together with all that outlives a batch: kept references, faults and counts.

use std::collections::{BTreeSet, HashMap};

use serde_json::{Value, json};

use super::api::{Access, Api, Object};
use super::batch::Batch;
use super::wire::{Action, ActionType, PathId, PathType, Request};
use super::{Document, Error, Faults, Schema};
use crate::profile::Profile;

/// office.js creates this by itself at start-up, and throws if that fails.
pub(super) const START_UP_SERVICE: &str = "Microsoft.InternalService.AddinInternalService";
/// What is behind `Office.addin`.
pub(super) const RUNTIME_SERVICE: &str = "Microsoft.AppRuntime.AppRuntimeService";

/// What a batch is for, as far as can be told without running it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Purpose {
    /// office.js's own start-up, clean-up or adding of a listener, which is neither counted nor
    /// subject to faults.
    Housekeeping,
    Read,
    Write,
}

/// What batches are checked against and carried out by.
pub(super) struct Rules<D> {
    pub api: Api<D>,
    pub schema: Schema,
    pub sets: Vec<(&'static str, &'static str)>,
}

/// The objects that office.js has asked to keep between batches.
#[derive(Default)]
pub(super) struct References {
    pub kept: HashMap<String, Object>,
    issued: u64,
}

impl References {
    pub fn keep(&mut self, object: &Object) -> String {
        self.issued += 1;
        let id = format!("ref{}", self.issued);
        self.kept.insert(id.clone(), object.clone());
        id
    }
}

pub struct Host<D> {
    pub document: D,
    pub faults: Faults,
    /// The calls that changed the document.
    pub writes: usize,
    /// What was asked for and is not implemented.
    pub unimplemented: BTreeSet<String>,
    rules: Rules<D>,
    references: References,
}

impl<D: Document> Host<D> {
    pub fn new(document: D, mut schema: Schema, profile: Profile) -> Self {
        schema.aliases = D::ALIASES;
        let mut api = Api::default();
        D::define(&mut api);
        let rules = Rules { api, schema, sets: profile.sets(D::APP) };
        let (faults, references) = Default::default();
        Self { document, faults, writes: 0, unimplemented: BTreeSet::new(), rules, references }
    }

    /// Runs a batch and returns the body of the reply.
    pub fn execute(&mut self, request: &Request) -> String {
        let limit = self.document.payload_limit().unwrap_or(usize::MAX);
        if request.size > limit {
            return refusal(&Error::new(
                "RequestPayloadSizeLimitExceeded",
                "The request payload is too large.",
            ));
        }
        let purpose = self.purpose(request);
        if let Err(error) = self.faults.admit_batch(purpose) {
            return refusal(&error);
        }
        if D::EDITS_CELLS && self.faults.cell_edit && purpose != Purpose::Housekeeping {
            let message =
                "Excel is in cell-editing mode. Leave the cell with Enter or Tab, and try again.";
            return refusal(&Error::new("InvalidOperationInCellEditMode", message));
        }

        let mut batch = Batch::new(
            request,
            &self.rules,
            &mut self.document,
            &mut self.references,
            &mut self.faults,
        );
        let mut results = Vec::new();
        let mut traces = Vec::new();
        let mut failure = None;
        for (index, action) in request.actions.iter().enumerate() {
            if action.action_type == ActionType::Trace {
                traces.push(action.id);
                // office.js adds and removes a listener only when the trace that stands for it has
                // a result.
                results.push(record([("ActionId", action.id.into()), ("Value", Value::Null)]));
                continue;
            }
            match batch.perform(action) {
                Ok(None) => {}
                Ok(Some(value)) => {
                    results.push(record([("ActionId", action.id.into()), ("Value", value)]))
                }
                Err(error) => {
                    // Batches are not atomic: what ran before the failure stays
                    // (OfficeDev/office-js#4316).
                    let Error { code, message, lacking } = error;
                    self.unimplemented.extend(lacking);
                    let location = &batch.location;
                    failure = Some(json!({
                        "Code": code,
                        "Message": message,
                        "Location": location,
                        "ActionIndex": index,
                    }));
                    break;
                }
            }
        }
        self.writes += batch.writes;

        let results = ("Results", results.into());
        let traces = ("TraceIds", traces.into());
        let reply = match failure {
            None => record([results, traces]),
            Some(error) => {
                record([("Error", error), ("ProcessedResults", record([results])), traces])
            }
        };
        let reply = reply.to_string();
        if reply.len() > limit {
            return refusal(&Error::new(
                "ResponsePayloadSizeLimitExceeded",
                "The response payload is too large.",
            ));
        }
        reply
    }

    /// office.js flags batches that may write, but it counts calls such as `functions.date` among
    /// them.
    pub fn purpose(&self, request: &Request) -> Purpose {
        if is_housekeeping(request) {
            return Purpose::Housekeeping;
        }
        let writes = |owner: PathId, access, name: &str| {
            let class = self.class_of(request, owner)?;
            let (name, _) = self.rules.schema.member(class, name).ok()?;
            Some(self.rules.api.handler(class, access, name)?.writes)
        };
        let by_action = request.actions.iter().filter_map(|action| match action.action_type {
            ActionType::Method => writes(action.object_path_id, Access::Call, &action.name),
            ActionType::Set => writes(action.object_path_id, Access::Set, &action.name),
            _ => None,
        });
        let methods =
            request.object_paths.values().filter(|path| path.object_path_type == PathType::Method);
        let by_path =
            methods.filter_map(|path| writes(path.parent_object_path_id, Access::Call, &path.name));
        if by_action.chain(by_path).any(|writes| writes) { Purpose::Write } else { Purpose::Read }
    }

    fn class_of<'a>(&'a self, request: &Request, id: PathId) -> Option<&'a str> {
        let mut members = Vec::new();
        let mut path = request.object_paths.get(&id)?;
        let first = loop {
            match path.object_path_type {
                PathType::Root => break D::ROOT,
                PathType::Service => break self.rules.api.services.get(path.name.as_str())?.class,
                PathType::Reference => break &*self.references.kept.get(&path.name)?.class,
                _ if members.len() > request.object_paths.len() => return None,
                _ => members.push(path.member()),
            }
            path = request.object_paths.get(&path.parent_object_path_id)?;
        };
        members
            .into_iter()
            .rev()
            .try_fold(first, |class, name| self.rules.schema.member(class, name).ok()?.1.class())
    }
}

fn is_housekeeping(request: &Request) -> bool {
    let path = |action: &Action| request.object_paths.get(&action.object_path_id);
    let is_chore = |action: &Action| {
        let is_on = |service| path(action).is_some_and(|path| path.name == service);
        action.name == "_RemoveReference"
            || action.action_type == ActionType::Trace
            || is_on(START_UP_SERVICE)
            || (is_on(RUNTIME_SERVICE) && action.action_type == ActionType::Instantiate)
    };
    let opens_root = |action: &Action| {
        action.action_type == ActionType::Instantiate
            && path(action).is_some_and(|path| path.object_path_type == PathType::Root)
    };
    request.actions.iter().any(is_chore)
        && request.actions.iter().all(|action| is_chore(action) || opens_root(action))
}

fn refusal(error: &Error) -> String {
    json!({"Error": {"Code": error.code, "Message": error.message}}).to_string()
}

/// Unlike `json!`, this moves its values, and they can be large.
fn record<const N: usize>(fields: [(&str, Value); N]) -> Value {
    fields.into_iter().collect()
}
