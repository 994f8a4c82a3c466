//! One batch in progress: resolves its paths and performs its actions.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use serde_json::{Value, json};

use super::api::{Access, Args, Argument, Object, Reply};
use super::host::{RUNTIME_SERVICE, References, Rules, START_UP_SERVICE};
use super::schema::{Kind, Member};
use super::wire::{Action, ActionType, Arguments, Path, PathId, PathType, Request};
use super::{Document, Error, Faults, Result};

pub(super) struct Batch<'a, D> {
    request: &'a Request,
    pub rules: &'a Rules<D>,
    pub document: &'a mut D,
    pub references: &'a mut References,
    faults: &'a mut Faults,
    /// A path is evaluated once, because it may write: `insertText` is a path, as it returns a
    /// range.
    resolved: HashMap<PathId, Option<Object>>,
    entered: HashSet<PathId>,
    to_keep: HashSet<PathId>,
    pub writes: usize,
    /// The member that was reached last, which an error is blamed on.
    pub location: String,
}

fn invalid_path(message: impl Into<String>) -> Error {
    Error::new("InvalidObjectPath", message)
}

impl<'a, D: Document> Batch<'a, D> {
    pub fn new(
        request: &'a Request,
        rules: &'a Rules<D>,
        document: &'a mut D,
        references: &'a mut References,
        faults: &'a mut Faults,
    ) -> Self {
        let (resolved, entered, to_keep, location) = Default::default();
        Self {
            request,
            rules,
            document,
            references,
            faults,
            resolved,
            entered,
            to_keep,
            writes: 0,
            location,
        }
    }

    /// Returns the action's result, if it has one.
    pub fn perform(&mut self, action: &Action) -> Result<Option<Value>> {
        let id = action.object_path_id;
        if self.path(id)?.name == START_UP_SERVICE {
            return Ok(Some(json!({})));
        }
        if self.path(id)?.name == RUNTIME_SERVICE {
            return self.use_runtime(action).map(Some);
        }
        match (action.action_type, action.name.as_str(), self.resolve(id)?) {
            (ActionType::Instantiate | ActionType::Query, _, None) => Ok(Some(Value::Null)),
            (ActionType::Instantiate, _, Some(object)) => {
                let keep = self.to_keep.remove(&id);
                Ok(Some(self.identity(&object, keep)?.into()))
            }
            (ActionType::Query, _, Some(object)) => {
                self.query(&object, &action.query_info).map(Some)
            }
            (ActionType::Method, "_KeepReference", _) => {
                self.to_keep.insert(id);
                Ok(None)
            }
            (ActionType::Method, "_RemoveReference", _) => {
                let reference = action.argument_info.arguments.first().and_then(Value::as_str);
                self.references.kept.remove(reference.unwrap_or_default());
                Ok(None)
            }
            (ActionType::Method | ActionType::Set, _, None) => {
                Err(invalid_path("The object is a null object."))
            }
            // office.js has methods of its own, which the typings do not list.
            (ActionType::Method, name, Some(object)) if name.starts_with('_') => {
                self.location = format!("{}.{name}", object.class);
                let api = &self.rules.api;
                let args = self.arguments(&action.argument_info)?;
                let handler = api
                    .handler(&object.class, Access::Call, name)
                    .ok_or_else(|| Error::lacks(name))?;
                (handler.run)(self.document, &object.state, &args).map(|_| None)
            }
            (ActionType::Method | ActionType::Set, name, Some(object)) => {
                let access =
                    if action.action_type == ActionType::Set { Access::Set } else { Access::Call };
                let args = self.arguments(&action.argument_info)?;
                match self.invoke(&object, access, name, &args)? {
                    (Reply::Value(value), _) if access == Access::Call => Ok(Some(value)),
                    _ => Ok(None),
                }
            }
            (ActionType::Trace, ..) => Ok(None),
            (ActionType::Other(number), ..) => Err(Error::lacks(format!("action type {number}"))),
        }
    }

    /// Listening for the pane's visibility only creates the service. The bridge raises the event.
    fn use_runtime(&self, action: &Action) -> Result<Value> {
        if self.rules.sets.iter().all(|(set, _)| *set != "SharedRuntime") {
            return Err(Error::new(
                "ApiNotFound",
                "Office.addin needs SharedRuntime 1.1, which this Office lacks.",
            ));
        }
        match action.action_type {
            ActionType::Instantiate => Ok(json!({})),
            _ => Err(Error::lacks(format!("AppRuntimeService.{}", action.name))),
        }
    }

    fn path(&self, id: PathId) -> Result<&'a Path> {
        self.request
            .object_paths
            .get(&id)
            .ok_or_else(|| invalid_path(format!("The batch has no path {id}.")))
    }

    fn resolve(&mut self, id: PathId) -> Result<Option<Object>> {
        if let Some(object) = self.resolved.get(&id) {
            return Ok(object.clone());
        }
        if !self.entered.insert(id) {
            return Err(invalid_path(format!("Path {id} depends on itself.")));
        }
        let object = self.evaluate(self.path(id)?)?;
        self.resolved.insert(id, object.clone());
        Ok(object)
    }

    fn evaluate(&mut self, path: &Path) -> Result<Option<Object>> {
        let access = match path.object_path_type {
            PathType::Root => {
                return Ok(Some(Object { class: D::ROOT.into(), state: Arc::new(()) }));
            }
            PathType::Service => {
                let service = self
                    .rules
                    .api
                    .services
                    .get(path.name.as_str())
                    .ok_or_else(|| Error::lacks(&path.name))?;
                return Ok(Some(Object { class: service.class.into(), state: (service.create)() }));
            }
            PathType::Reference => {
                let object = self.references.kept.get(&path.name).cloned();
                return object
                    .map(Some)
                    .ok_or_else(|| invalid_path("The object was released when its run ended."));
            }
            PathType::Other(number) => return Err(Error::lacks(format!("path type {number}"))),
            PathType::Property => Access::Get,
            PathType::Method | PathType::Indexer => Access::Call,
        };
        let Some(parent) = self.resolve(path.parent_object_path_id)? else { return Ok(None) };
        let args = self.arguments(&path.argument_info)?;
        self.navigate(&parent, access, path.member(), &args)
    }

    /// Invokes a member that gives an object.
    pub fn navigate(
        &mut self,
        parent: &Object,
        access: Access,
        name: &str,
        args: &Args,
    ) -> Result<Option<Object>> {
        let (reply, member) = self.invoke(parent, access, name, args)?;
        match (reply, member.class()) {
            (Reply::Object(state), Some(class)) => {
                Ok(state.map(|state| Object { class: class.into(), state }))
            }
            _ => Err(invalid_path(format!("{} does not give an object.", self.location))),
        }
    }

    fn arguments(&mut self, info: &Arguments) -> Result<Args> {
        self.argument_list(&info.arguments, &info.referenced_object_path_ids).map(Args)
    }

    fn argument_list(&mut self, values: &[Value], paths: &[Value]) -> Result<Vec<Argument>> {
        let mut list = Vec::with_capacity(values.len());
        for (index, value) in values.iter().enumerate() {
            let path = paths.get(index).unwrap_or(&Value::Null);
            list.push(match (value, path, path.as_u64()) {
                (Value::Array(values), Value::Array(paths), _) => {
                    Argument::List(self.argument_list(values, paths)?)
                }
                (_, _, Some(id @ 1..)) => {
                    let object = self.resolve(id)?;
                    Argument::Object(
                        object.ok_or_else(|| {
                            Error::invalid_argument("An argument is a null object.")
                        })?,
                    )
                }
                _ => Argument::Json(value.clone()),
            });
        }
        Ok(list)
    }

    /// Every use of a member passes through here: first what Office would check, then the faults,
    /// then the work.
    pub fn invoke(
        &mut self,
        object: &Object,
        access: Access,
        name: &str,
        args: &Args,
    ) -> Result<(Reply, &'a Member)> {
        let rules = self.rules;
        let (name, member) = rules.schema.member(&object.class, name)?;
        self.location = format!("{}.{name}", object.class);
        let location = &self.location;

        if let Some(since) = &member.since
            && !member.is_in(&rules.sets)
        {
            let message = format!(
                "{location} needs {} {}, which this Office lacks.",
                since.set, since.version
            );
            return Err(Error::new("ApiNotFound", message));
        }
        let is_cleared = access == Access::Set
            && D::NULLABLE.contains(&&**location)
            && args.0.iter().all(Argument::is_missing);
        if !is_cleared {
            check_use(member, access, args)
                .map_err(|why| Error::invalid_argument(format!("{location}: {why}.")))?;
        }
        if self.faults.fail_member.as_ref() == Some(location) {
            return Err(Error::general(format!(
                "{location} failed (a fault that was switched on)."
            )));
        }
        let handler =
            rules.api.handler(&object.class, access, name).ok_or_else(|| Error::lacks(location))?;
        if handler.writes {
            self.faults.admit_write(self.writes)?;
        }
        let reply = (handler.run)(self.document, &object.state, args)?;
        self.writes += usize::from(handler.writes);
        Ok((reply, member))
    }
}

fn check_use(member: &Member, access: Access, Args(arguments): &Args) -> Result<(), String> {
    match (&member.kind, access) {
        (Kind::Property { .. }, Access::Get) => Ok(()),
        (Kind::Property { writable: false, .. }, Access::Set) => Err("it is read-only".into()),
        (Kind::Property { r#type, .. }, Access::Set) => match arguments.as_slice() {
            [value] if !value.is_missing() && r#type.admits(value) => Ok(()),
            _ => Err(format!("the value must be {}", r#type.describe())),
        },
        (Kind::Method { overloads }, Access::Call) => overloads
            .iter()
            .map(|overload| overload.check(arguments))
            .reduce(Result::or)
            .unwrap_or(Ok(())),
        (Kind::Property { .. }, _) => Err("it is a property, not a method".into()),
        (Kind::Method { .. }, _) => Err("it is a method, not a property".into()),
    }
}
