//! The actions that wait for a sync, and the body that is made of them.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use serde_json::{Map, Value};

use super::context::{ClientObject, KEEP_REFERENCE, ObjectIndex, PathKind, RequestContext};

#[derive(Clone, Default)]
pub(super) struct Arguments {
    /// An object stands here as the id of its path.
    pub values: Vec<Value>,
    /// The positions in `values` of the arguments that are objects.
    pub object_positions: Vec<usize>,
    pub objects: Vec<ObjectIndex>,
}

impl Arguments {
    pub fn of_values(values: impl IntoIterator<Item = Value>) -> Self {
        Self { values: values.into_iter().collect(), ..Self::default() }
    }

    pub fn push_object(&mut self, context: &RequestContext, object: ObjectIndex) {
        self.object_positions.push(self.values.len());
        self.objects.push(object);
        self.values.push(context.objects[object].id.into());
    }

    /// A method of office.js sends as many arguments as it declares, whatever it is given.
    pub fn resized(mut self, count: usize) -> Self {
        self.values.resize(count, Value::Null);
        self
    }

    fn into_json(self) -> Value {
        let mut path_ids = vec![Value::from(0); self.values.len()];
        for (position, id) in path_ids.iter_mut().enumerate() {
            if self.object_positions.contains(&position) {
                *id = self.values[position].clone();
            }
        }
        let mut info = record([("Arguments", self.values.into())]);
        if !self.objects.is_empty() {
            info.insert("ReferencedObjectPathIds".to_owned(), path_ids.into());
        }
        info.into()
    }
}

pub(super) enum ActionKind {
    Instantiate,
    Query { select: Value },
    Method { name: String, arguments: Arguments },
    Set { name: String, arguments: Arguments },
}

pub(super) struct Action {
    pub id: u64,
    pub object: ObjectIndex,
    pub kind: ActionKind,
}

impl Action {
    pub fn argument_objects(&self) -> &[ObjectIndex] {
        match &self.kind {
            ActionKind::Method { arguments, .. } | ActionKind::Set { arguments, .. } => {
                &arguments.objects
            }
            ActionKind::Instantiate | ActionKind::Query { .. } => &[],
        }
    }

    pub fn keeps_reference(&self) -> bool {
        matches!(&self.kind, ActionKind::Method { name, .. } if name == KEEP_REFERENCE)
    }
}

/// What takes the result of an action.
#[derive(Clone, Copy)]
pub(super) enum Recipient {
    /// A new object learns whether it exists, and how to reach it from now on.
    Identity(ObjectIndex),
    /// An object from an earlier batch learns only how to reach it.
    Path(ObjectIndex),
    Properties(ObjectIndex),
    Result(usize),
}

#[derive(Default)]
pub(super) struct PendingRequest {
    pub actions: Vec<Action>,
    /// These are also the paths that the request has to list.
    pub instantiated: BTreeSet<ObjectIndex>,
    recipients: HashMap<u64, Recipient>,
}

impl PendingRequest {
    pub fn add(&mut self, action: Action, recipient: Option<Recipient>) {
        if let Some(recipient) = recipient {
            self.recipients.insert(action.id, recipient);
        }
        self.actions.push(action);
    }
}

pub(super) struct Request {
    pub body: String,
    /// By the id of the action.
    pub recipients: HashMap<u64, Recipient>,
}

/// Unlike `json!`, this moves its values, and they can be large.
fn record<const N: usize>(fields: [(&str, Value); N]) -> Map<String, Value> {
    fields.into_iter().map(|(name, value)| (name.to_owned(), value)).collect()
}

impl RequestContext {
    /// `None` if nothing is queued, as office.js then sends nothing.
    pub fn take_request(&mut self) -> Option<Request> {
        let PendingRequest { actions, instantiated, recipients } =
            std::mem::take(&mut self.pending);
        if actions.is_empty() {
            return None;
        }
        let keeps_reference = actions.iter().any(Action::keeps_reference);
        let mut last_uses = self.last_uses(&actions);
        let actions = actions.into_iter().map(|action| {
            let released = last_uses.remove(&action.id);
            self.action_json(action, released)
        });
        let paths = instantiated.iter().map(|&object| {
            let object = &self.objects[object];
            (object.id.to_string(), self.path_json(object))
        });
        let body = record([
            ("AutoKeepReference", keeps_reference.into()),
            ("Actions", actions.collect()),
            ("ObjectPaths", paths.collect()),
        ]);
        for object in instantiated {
            let object = &mut self.objects[object];
            object.is_valid &= !object.path.is_invalid_after_request;
        }
        Some(Request { body: Value::from(body).to_string(), recipients })
    }

    /// The ids of the paths that each action is the last to use. Office frees them early. They
    /// matter here because they count towards its limit on the size of a request.
    fn last_uses(&self, actions: &[Action]) -> HashMap<u64, Vec<u64>> {
        let mut last_actions = BTreeMap::new();
        for action in actions.iter().rev() {
            let mut used = [&[action.object], action.argument_objects()].concat();
            while let Some(object) = used.pop() {
                if let Entry::Vacant(last_action) = last_actions.entry(object) {
                    last_action.insert(action.id);
                    let path = &self.objects[object].path;
                    used.extend(path.parent.into_iter().chain(path.argument_objects()));
                }
            }
        }
        let mut last_uses = HashMap::<u64, Vec<u64>>::new();
        for (object, action) in last_actions {
            last_uses.entry(action).or_default().push(self.objects[object].id);
        }
        last_uses
    }

    fn action_json(&self, action: Action, released: Option<Vec<u64>>) -> Value {
        let (action_type, name, details) = match action.kind {
            ActionKind::Instantiate => (1, String::new(), None),
            ActionKind::Query { select } => {
                (2, String::new(), Some(("QueryInfo", record([("Select", select)]).into())))
            }
            ActionKind::Method { name, arguments } => {
                (3, name, Some(("ArgumentInfo", arguments.into_json())))
            }
            ActionKind::Set { name, arguments } => {
                (4, name, Some(("ArgumentInfo", arguments.into_json())))
            }
        };
        let mut json = record([
            ("Id", action.id.into()),
            ("ActionType", action_type.into()),
            ("Name", name.into()),
            ("ObjectPathId", self.objects[action.object].id.into()),
        ]);
        if let Some((key, details)) = details {
            json.insert(key.to_owned(), details);
        }
        if let Some(released) = released {
            json.insert("L".to_owned(), released.into());
        }
        json.into()
    }

    fn path_json(&self, object: &ClientObject) -> Value {
        let path = &object.path;
        let mut json = record([
            ("Id", object.id.into()),
            ("ObjectPathType", (path.kind as u8).into()),
            ("Name", path.name.clone().into()),
        ]);
        if let Some(parent) = path.parent {
            json.insert("ParentObjectPathId".to_owned(), self.objects[parent].id.into());
        }
        match &path.arguments {
            Some(arguments) => {
                json.insert("ArgumentInfo".to_owned(), arguments.clone().into_json());
            }
            None if matches!(path.kind, PathKind::Reference | PathKind::NullObject) => {
                json.insert("ArgumentInfo".to_owned(), Map::new().into());
            }
            None => {}
        }
        if object.is_untracked {
            json.insert("D".to_owned(), true.into());
        }
        json.into()
    }
}
