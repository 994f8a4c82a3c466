//! The objects of one run, and the queueing of actions on them. This is `ClientRequestContext` and
//! `ClientObject` in office.js.

use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use serde_json::{Map, Value};

use super::error;
use super::object_model::{Member, Method, ObjectModel, lacks};
use super::request::{Action, ActionKind, Arguments, PendingRequest, Recipient};
use crate::error::OfficeError;

/// A position in [`RequestContext::objects`].
pub(super) type ObjectIndex = usize;
pub(super) const ROOT: ObjectIndex = 0;
pub(super) const KEEP_REFERENCE: &str = "_KeepReference";

/// The numbers are those of `ObjectPathType` in a request.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum PathKind {
    Root = 1,
    NewObject = 2,
    Method = 3,
    Property = 4,
    Indexer = 5,
    Reference = 6,
    NullObject = 7,
}

/// How Office finds an object. A reply can replace it with a way that lasts longer.
pub(super) struct ObjectPath {
    pub kind: PathKind,
    pub name: String,
    pub parent: Option<ObjectIndex>,
    pub arguments: Option<Arguments>,
    pub is_invalid_after_request: bool,
    pub get_by_id: Option<String>,
}

impl ObjectPath {
    pub fn new(kind: PathKind, name: &str, parent: Option<ObjectIndex>) -> Self {
        Self {
            kind,
            name: name.to_owned(),
            parent,
            arguments: None,
            is_invalid_after_request: false,
            get_by_id: None,
        }
    }

    pub fn argument_objects(&self) -> Vec<ObjectIndex> {
        self.arguments.as_ref().map(|arguments| arguments.objects.clone()).unwrap_or_default()
    }
}

pub(super) struct ClientObject {
    /// The id of its path in requests.
    pub id: u64,
    pub class: Rc<str>,
    pub path: ObjectPath,
    pub is_collection: bool,
    pub is_valid: bool,
    /// Office has been told not to keep it.
    pub is_untracked: bool,
    /// `None` until a reply has told.
    pub is_null: Option<bool>,
    /// The properties that were loaded or set, by their names in a reply.
    pub values: Map<String, Value>,
    pub items: Option<Vec<ObjectIndex>>,
    /// A navigation property gives the same object each time.
    children: HashMap<String, ObjectIndex>,
}

pub(super) struct RequestContext {
    pub model: Rc<ObjectModel>,
    pub objects: Vec<ClientObject>,
    /// The value of each `ClientResult`, once it has arrived.
    pub results: Vec<Option<Value>>,
    pub pending: PendingRequest,
    /// The objects that Office keeps until the run ends.
    pub kept: BTreeSet<ObjectIndex>,
    /// Objects that are made while a reply is read queue no action.
    pub is_handling_reply: bool,
    /// Queueing returns no `Result`. The first error is kept, and the batch reports it in place of
    /// sending anything.
    pub first_error: Option<OfficeError>,
    last_id: u64,
}

/// What a call gives.
#[derive(Clone, Copy)]
pub(super) enum Returned {
    Object(ObjectIndex),
    /// A position in [`RequestContext::results`].
    Result(usize),
    Nothing,
}

impl RequestContext {
    pub fn new(model: Rc<ObjectModel>) -> Self {
        let root = model.root.clone();
        let mut context = Self {
            model,
            objects: Vec::new(),
            results: Vec::new(),
            pending: PendingRequest::default(),
            kept: BTreeSet::new(),
            is_handling_reply: false,
            first_error: None,
            last_id: 0,
        };
        // The root is made before the run begins, and so Office is never asked to keep it.
        context.add_object(root, ObjectPath::new(PathKind::Root, "", None), false);
        context.first_error = context.instantiate(ROOT).err();
        context
    }

    pub fn check(&self) -> Result<(), OfficeError> {
        self.first_error.clone().map_or(Ok(()), Err)
    }

    fn next_id(&mut self) -> u64 {
        self.last_id += 1;
        self.last_id
    }

    fn add_object(&mut self, class: Rc<str>, path: ObjectPath, is_collection: bool) -> ObjectIndex {
        let id = self.next_id();
        self.objects.push(ClientObject {
            id,
            class,
            path,
            is_collection,
            is_valid: true,
            is_untracked: false,
            is_null: None,
            values: Map::new(),
            items: None,
            children: HashMap::new(),
        });
        self.objects.len() - 1
    }

    pub fn create(
        &mut self,
        class: &Rc<str>,
        path: ObjectPath,
        is_collection: bool,
    ) -> Result<ObjectIndex, OfficeError> {
        let object = self.add_object(class.clone(), path, is_collection);
        if self.is_handling_reply {
            return Ok(object);
        }
        self.instantiate(object)?;
        if self.model.class(class)?.keeps_reference {
            self.invoke(object, KEEP_REFERENCE, Arguments::default())?;
            // The reply to this second action has the id of the reference.
            self.instantiate(object)?;
        }
        Ok(object)
    }

    /// The object of a navigation property.
    pub fn child(&mut self, parent: ObjectIndex, name: &str) -> Result<ObjectIndex, OfficeError> {
        if let Some(child) = self.objects[parent].children.get(name) {
            return Ok(*child);
        }
        let model = self.model.clone();
        let member = model.member(&self.objects[parent].class, name)?;
        let Member::Navigation { name: sent_name, class, is_collection } = member else {
            return Err(lacks(&format!("{name} as an object")));
        };
        let path = ObjectPath::new(PathKind::Property, sent_name, Some(parent));
        let child = self.create(class, path, *is_collection)?;
        self.objects[parent].children.insert(name.to_owned(), child);
        Ok(child)
    }

    pub fn call(
        &mut self,
        object: ObjectIndex,
        name: &str,
        arguments: Arguments,
    ) -> Result<Returned, OfficeError> {
        let model = self.model.clone();
        match model.member(&self.objects[object].class, name)? {
            Member::Method(method) => {
                self.call_method(object, method, arguments).map(Returned::Object)
            }
            Member::Action { name, argument_count } => {
                self.invoke(object, name, arguments.resized(*argument_count)).map(Returned::Result)
            }
            _ => Err(error("TypeError", format!("{name} is not a function"))),
        }
    }

    pub fn call_method(
        &mut self,
        parent: ObjectIndex,
        method: &Method,
        arguments: Arguments,
    ) -> Result<ObjectIndex, OfficeError> {
        let path = ObjectPath {
            kind: if method.is_indexer { PathKind::Indexer } else { PathKind::Method },
            name: method.name.clone(),
            parent: Some(parent),
            arguments: Some(arguments.resized(method.argument_count)),
            is_invalid_after_request: method.is_invalid_after_request,
            get_by_id: method.get_by_id.clone(),
        };
        self.create(&method.class, path, method.is_collection)
    }

    /// Queues a method that gives no object, and returns the position of its result.
    pub fn invoke(
        &mut self,
        object: ObjectIndex,
        name: &str,
        arguments: Arguments,
    ) -> Result<usize, OfficeError> {
        let result = self.results.len();
        self.results.push(None);
        let kind = ActionKind::Method { name: name.to_owned(), arguments };
        self.queue(object, kind, Some(Recipient::Result(result)))?;
        Ok(result)
    }

    pub fn set(
        &mut self,
        object: ObjectIndex,
        name: &str,
        value: Value,
    ) -> Result<(), OfficeError> {
        let model = self.model.clone();
        let member = model.member(&self.objects[object].class, name)?;
        let Member::Scalar { loaded_as, set_as: Some(set_as) } = member else {
            return Err(lacks(&format!("a setter of {name}")));
        };
        self.objects[object].values.insert(loaded_as.clone(), value.clone());
        let arguments = Arguments::of_values([value]);
        self.queue(object, ActionKind::Set { name: set_as.clone(), arguments }, None)
    }

    pub fn load(&mut self, object: ObjectIndex, select: Value) -> Result<(), OfficeError> {
        self.queue(object, ActionKind::Query { select }, Some(Recipient::Properties(object)))
    }

    fn queue(
        &mut self,
        object: ObjectIndex,
        kind: ActionKind,
        recipient: Option<Recipient>,
    ) -> Result<(), OfficeError> {
        self.validate(object)?;
        let action = Action { id: self.next_id(), object, kind };
        let used = [&[object], action.argument_objects()].concat();
        for &object in &used {
            self.validate(object)?;
        }
        for &object in &used {
            self.ensure_instantiated(object)?;
        }
        self.pending.add(action, recipient);
        Ok(())
    }

    fn instantiate(&mut self, object: ObjectIndex) -> Result<(), OfficeError> {
        self.validate(object)?;
        self.add_instantiate_action(object, Recipient::Identity(object))
    }

    /// Each batch instantiates anew the objects that it takes from earlier ones.
    fn ensure_instantiated(&mut self, object: ObjectIndex) -> Result<(), OfficeError> {
        if self.pending.instantiated.contains(&object) {
            return Ok(());
        }
        self.add_instantiate_action(object, Recipient::Path(object))
    }

    fn add_instantiate_action(
        &mut self,
        object: ObjectIndex,
        recipient: Recipient,
    ) -> Result<(), OfficeError> {
        let path = &self.objects[object].path;
        for needed in path.parent.into_iter().chain(path.argument_objects()) {
            self.ensure_instantiated(needed)?;
        }
        if !self.objects[object].is_valid {
            return Err(self.invalid_path(object));
        }
        let action = Action { id: self.next_id(), object, kind: ActionKind::Instantiate };
        self.pending.instantiated.insert(object);
        self.pending.add(action, Some(recipient));
        Ok(())
    }

    fn validate(&self, object: ObjectIndex) -> Result<(), OfficeError> {
        let mut lineage = std::iter::successors(Some(object), |&at| self.objects[at].path.parent);
        match lineage.find(|&at| !self.objects[at].is_valid) {
            Some(invalid) => Err(self.invalid_path(invalid)),
            None => Ok(()),
        }
    }

    fn invalid_path(&self, object: ObjectIndex) -> OfficeError {
        let name = &self.objects[object].path.name;
        error("InvalidObjectPath", format!("The object from {name} did not outlast its sync"))
    }

    /// Replaces what is queued with the release of the objects that Office kept.
    pub fn end_run(&mut self) {
        self.pending = PendingRequest::default();
        for object in std::mem::take(&mut self.kept) {
            let path = &self.objects[object].path;
            if path.kind == PathKind::Reference {
                let arguments = Arguments::of_values([path.name.clone().into()]);
                // The root is always valid, so this cannot fail.
                _ = self.invoke(ROOT, "_RemoveReference", arguments);
            }
        }
    }
}
