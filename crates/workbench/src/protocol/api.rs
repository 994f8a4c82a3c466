//! How an application declares the members that it implements.
//!
//! An object is a class name and some state. The class always comes from the typings, so a member
//! only returns the state, and one Rust type can serve several classes: a sheet's index serves
//! `Worksheet` and `ChartCollection`.

use std::any::Any;
use std::collections::HashMap;
use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{Error, Result};

pub type State = Arc<dyn Any + Send + Sync>;

#[derive(Clone)]
pub struct Object {
    pub class: Arc<str>,
    pub state: State,
}

/// What a member gives back. Build one with [`value`], [`object`], [`object_or_null`], [`objects`]
/// or [`done`].
pub enum Reply {
    Value(Value),
    /// `None` is Office's null object.
    Object(Option<State>),
    Items(Vec<State>),
}

pub fn value(value: impl Serialize) -> Result<Reply> {
    serde_json::to_value(value).map(Reply::Value).map_err(|error| Error::general(error.to_string()))
}

pub fn object(state: impl Any + Send + Sync) -> Result<Reply> {
    object_or_null(Some(state))
}

pub fn object_or_null(state: Option<impl Any + Send + Sync>) -> Result<Reply> {
    Ok(Reply::Object(state.map(|state| Arc::new(state) as State)))
}

pub fn objects(states: impl IntoIterator<Item = impl Any + Send + Sync>) -> Result<Reply> {
    Ok(Reply::Items(states.into_iter().map(|state| Arc::new(state) as State).collect()))
}

pub fn done() -> Result<Reply> {
    Ok(Reply::Value(Value::Null))
}

/// The reply of a member that gives nothing back.
pub fn finish<T>(outcome: Result<T>) -> Result<Reply> {
    outcome.and_then(|_| done())
}

pub enum Argument {
    Json(Value),
    Object(Object),
    /// An array that holds objects.
    List(Vec<Argument>),
}

impl Argument {
    pub fn is_missing(&self) -> bool {
        matches!(self, Self::Json(Value::Null))
    }
}

/// A call's arguments, already checked against the typings. A setter's value is argument 0.
#[derive(Default)]
pub struct Args(pub(super) Vec<Argument>);

impl Args {
    /// Ask for an `Option` where the argument may be left out.
    pub fn get<T: DeserializeOwned>(&self, index: usize) -> Result<T> {
        let value = match self.0.get(index) {
            None => &Value::Null,
            Some(Argument::Json(value)) => value,
            Some(_) => return Err(Error::lacks("an object in the place of this value")),
        };
        T::deserialize(value)
            .map_err(|error| Error::invalid_argument(format!("Argument {}: {error}.", index + 1)))
    }

    /// An argument as it came, which is null if it was left out or is an object.
    pub fn json(&self, index: usize) -> &Value {
        if let Some(Argument::Json(value)) = self.0.get(index) { value } else { &Value::Null }
    }

    /// The state of an object argument, or `None` if it was left out.
    pub fn object<S: Any>(&self, index: usize) -> Result<Option<&S>> {
        match self.0.get(index).filter(|argument| !argument.is_missing()) {
            None => Ok(None),
            Some(Argument::Object(object)) if object.state.is::<S>() => {
                Ok(object.state.downcast_ref())
            }
            Some(_) => Err(Error::invalid_argument(format!(
                "Argument {} is of the wrong kind.",
                index + 1
            ))),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Access {
    Get,
    Set,
    Call,
    /// A collection's items.
    Items,
    /// The key by which the parent collection's `getItem` finds the object in a later batch.
    Key,
}

type Run<D> = Box<dyn Fn(&mut D, &State, &Args) -> Result<Reply> + Send + Sync>;

pub(super) struct Handler<D> {
    pub run: Run<D>,
    pub writes: bool,
}

pub(super) struct Service {
    pub class: &'static str,
    pub create: Box<dyn Fn() -> State + Send + Sync>,
}

type Handlers<D> = HashMap<(Access, &'static str), Handler<D>>;

/// Every member that one application implements.
pub struct Api<D> {
    classes: HashMap<&'static str, Handlers<D>>,
    pub(super) services: HashMap<&'static str, Service>,
}

impl<D> Default for Api<D> {
    fn default() -> Self {
        Self { classes: HashMap::new(), services: HashMap::new() }
    }
}

impl<D: 'static> Api<D> {
    /// Opens the class `name`, whose objects have the state `S`. It may be opened from several
    /// files.
    pub fn class<S: Any>(&mut self, name: &'static str) -> Members<'_, D, S> {
        Members { handlers: self.classes.entry(name).or_default(), find: None }
    }

    /// Opens a class whose state `H` is a handle on something that can move or go. Its members get
    /// what `find` finds.
    pub fn handles<H: Any, S: Any>(
        &mut self,
        name: &'static str,
        find: fn(&D, &H) -> Result<S>,
    ) -> Members<'_, D, S> {
        let find: Find<D, S> =
            Arc::new(move |document, state| find(document, downcast(state, name)?));
        Members { handlers: self.classes.entry(name).or_default(), find: Some(find) }
    }

    /// Lets office.js create objects of `class` by itself, under the wire name `name`.
    pub fn service<S: Any + Default + Send + Sync>(
        &mut self,
        name: &'static str,
        class: &'static str,
    ) {
        self.services.insert(name, Service { class, create: Box::new(|| Arc::new(S::default())) });
    }

    pub(super) fn handler<'a>(
        &'a self,
        class: &str,
        access: Access,
        name: &'a str,
    ) -> Option<&'a Handler<D>> {
        let handlers: &'a HashMap<(Access, &'a str), Handler<D>> = self.classes.get(class)?;
        handlers.get(&(access, name))
    }

    /// Each implemented member as its class, its name, and whether this is its setter.
    pub fn members(&self) -> impl Iterator<Item = (&'static str, &'static str, bool)> + '_ {
        self.classes.iter().flat_map(|(class, handlers)| {
            let named = handlers.keys().filter(|(_, name)| !name.is_empty());
            named.map(|(access, name)| (*class, *name, *access == Access::Set))
        })
    }
}

pub struct Members<'a, D, S> {
    handlers: &'a mut Handlers<D>,
    find: Option<Find<D, S>>,
}

type Find<D, S> = Arc<dyn Fn(&D, &State) -> Result<S> + Send + Sync>;

fn downcast<'a, S: Any>(state: &'a State, name: &str) -> Result<&'a S> {
    let wrong = || {
        Error::general(format!("workbench bug: `{name}` needs a {}", std::any::type_name::<S>()))
    };
    state.downcast_ref().ok_or_else(wrong)
}

impl<D: 'static, S: Any> Members<'_, D, S> {
    /// A property.
    pub fn get(
        self,
        name: &'static str,
        get: impl Fn(&mut D, &S) -> Result<Reply> + Send + Sync + 'static,
    ) -> Self {
        self.add(Access::Get, name, false, move |document, state, _| get(document, state))
    }

    /// A setter that changes the document.
    pub fn set(
        self,
        name: &'static str,
        set: impl Fn(&mut D, &S, &Args) -> Result<Reply> + Send + Sync + 'static,
    ) -> Self {
        self.add(Access::Set, name, true, set)
    }

    /// A setter that leaves the document as it is.
    pub fn option(
        self,
        name: &'static str,
        set: impl Fn(&mut D, &S, &Args) -> Result<Reply> + Send + Sync + 'static,
    ) -> Self {
        self.add(Access::Set, name, false, set)
    }

    /// A method that leaves the document as it is. Moving the selection is one.
    pub fn call(
        self,
        name: &'static str,
        call: impl Fn(&mut D, &S, &Args) -> Result<Reply> + Send + Sync + 'static,
    ) -> Self {
        self.add(Access::Call, name, false, call)
    }

    /// A method that changes the document.
    pub fn write(
        self,
        name: &'static str,
        call: impl Fn(&mut D, &S, &Args) -> Result<Reply> + Send + Sync + 'static,
    ) -> Self {
        self.add(Access::Call, name, true, call)
    }

    /// A collection's items. Unless their class is trackable, it needs a [`Members::key`].
    pub fn items(
        self,
        items: impl Fn(&mut D, &S) -> Result<Reply> + Send + Sync + 'static,
    ) -> Self {
        self.add(Access::Items, "", false, move |document, state, _| items(document, state))
    }

    /// What office.js passes to the collection's `getItem` to reach this object in a later batch.
    pub fn key(self, key: impl Fn(&mut D, &S) -> Result<Reply> + Send + Sync + 'static) -> Self {
        self.add(Access::Key, "", false, move |document, state, _| key(document, state))
    }

    /// An `id` property that is also the key.
    pub fn id(self, id: fn(&mut D, &S) -> Result<Reply>) -> Self {
        self.get("id", id).key(id)
    }

    fn add(
        self,
        access: Access,
        name: &'static str,
        writes: bool,
        run: impl Fn(&mut D, &S, &Args) -> Result<Reply> + Send + Sync + 'static,
    ) -> Self {
        let find = self.find.clone();
        let run: Run<D> = Box::new(move |document, state, args| match &find {
            Some(find) => find(document, state).and_then(|found| run(document, &found, args)),
            None => run(document, downcast(state, name)?, args),
        });
        self.handlers.insert((access, name), Handler { run, writes });
        self
    }
}
