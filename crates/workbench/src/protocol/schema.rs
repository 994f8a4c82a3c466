//! Office's object model as the typings declare it, and the checks that follow from it.

use std::collections::{BTreeMap, HashMap};

use anyhow::Context;
use serde::Deserialize;
use serde_json::Value;

use super::api::Argument;
use super::{Error, Result};

#[derive(Deserialize)]
pub struct Schema {
    classes: HashMap<String, Class>,
    #[serde(skip)]
    pub(super) aliases: &'static [[&'static str; 3]],
}

#[derive(Deserialize)]
pub struct Class {
    /// The class of the items, if this is a collection.
    pub item: Option<String>,
    pub trackable: bool,
    pub members: BTreeMap<String, Member>,
}

#[derive(Deserialize)]
pub struct Member {
    pub since: Option<Since>,
    #[serde(flatten)]
    pub kind: Kind,
}

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Kind {
    Property { r#type: Type, writable: bool },
    Method { overloads: Vec<Signature> },
}

#[derive(Deserialize)]
pub struct Since {
    pub set: String,
    pub version: String,
}

#[derive(Deserialize)]
pub struct Signature {
    parameters: Vec<Parameter>,
    returns: Type,
}

#[derive(Deserialize)]
struct Parameter {
    name: String,
    optional: bool,
    r#type: Type,
}

#[derive(Deserialize)]
#[serde(tag = "is", rename_all = "lowercase")]
pub enum Type {
    String,
    Number,
    Boolean,
    Void,
    Any,
    Class { name: String },
    Record { name: String },
    Choice { values: Vec<String> },
    Array { of: Box<Type> },
    Result { of: Box<Type> },
    Union { options: Vec<Type> },
}

impl Schema {
    pub fn parse(json: &str) -> anyhow::Result<Self> {
        serde_json::from_str(json).context("the typings are not in the expected format")
    }

    pub(super) fn class(&self, name: &str) -> Result<&Class> {
        self.classes
            .get(name)
            .ok_or_else(|| Error::new("ApiNotFound", format!("Office has no class {name}.")))
    }

    /// Finds a member by its name on the wire, which differs from the declared one in case, or is
    /// an alias.
    pub(super) fn member(&self, class: &str, name: &str) -> Result<(&str, &Member)> {
        let name = self
            .aliases
            .iter()
            .find(|alias| alias[..2] == [class, name])
            .map_or(name, |alias| alias[2]);
        let found = self
            .class(class)?
            .members
            .iter()
            .find(|(declared, _)| declared.eq_ignore_ascii_case(name));
        let (name, member) = found
            .ok_or_else(|| Error::new("ApiNotFound", format!("Office has no {class}.{name}.")))?;
        Ok((name, member))
    }

    pub fn declares(&self, class: &str, name: &str) -> bool {
        self.classes.get(class).is_some_and(|class| class.members.contains_key(name))
    }
}

impl Member {
    /// The class of the object that this member gives, if it gives one.
    pub fn class(&self) -> Option<&str> {
        let given = match &self.kind {
            Kind::Property { r#type, .. } => r#type,
            Kind::Method { overloads } => &overloads.first()?.returns,
        };
        if let Type::Class { name } = given { Some(name) } else { None }
    }

    pub fn is_in(&self, sets: &[(&str, &str)]) -> bool {
        // Versions are compared part by part, because 1.10 is newer than 1.9.
        let parts = |version: &str| {
            version.split('.').map(|part| part.parse().unwrap_or(0)).collect::<Vec<u32>>()
        };
        self.since.as_ref().is_none_or(|since| {
            sets.iter().any(|(set, has)| *set == since.set && parts(has) >= parts(&since.version))
        })
    }
}

impl Signature {
    pub fn check(&self, arguments: &[Argument]) -> Result<(), String> {
        // office.js sends null for each argument that was left out.
        let given = arguments
            .iter()
            .rposition(|argument| !argument.is_missing())
            .map_or(0, |last| last + 1);
        if given > self.parameters.len() {
            return Err(format!("it takes at most {} arguments", self.parameters.len()));
        }
        for (index, Parameter { name, optional, r#type }) in self.parameters.iter().enumerate() {
            match arguments.get(index).filter(|argument| !argument.is_missing()) {
                None if !optional => return Err(format!("`{name}` is missing")),
                Some(argument) if !r#type.admits(argument) => {
                    return Err(format!("`{name}` must be {}", r#type.describe()));
                }
                _ => {}
            }
        }
        Ok(())
    }
}

impl Type {
    pub fn admits(&self, argument: &Argument) -> bool {
        match (self, argument) {
            (_, Argument::Json(value)) => self.admits_json(value),
            (Self::Any, _) => true,
            (Self::Union { options }, _) => options.iter().any(|option| option.admits(argument)),
            (Self::Class { name }, Argument::Object(object)) => *name == *object.class,
            (Self::Array { of }, Argument::List(items)) => items.iter().all(|item| of.admits(item)),
            _ => false,
        }
    }

    fn admits_json(&self, value: &Value) -> bool {
        match self {
            Self::Any => true,
            Self::String => value.is_string(),
            Self::Number => value.is_number(),
            Self::Boolean => value.is_boolean(),
            Self::Record { name } => value.is_object() || (name == "Date" && value.is_string()),
            Self::Choice { values } => values.iter().any(|choice| value == choice),
            Self::Array { of } => {
                value.as_array().is_some_and(|items| items.iter().all(|item| of.admits_json(item)))
            }
            Self::Union { options } => options.iter().any(|option| option.admits_json(value)),
            Self::Void | Self::Class { .. } | Self::Result { .. } => false,
        }
    }

    pub fn describe(&self) -> String {
        match self {
            Self::String => "a string".into(),
            Self::Number => "a number".into(),
            Self::Boolean => "true or false".into(),
            Self::Void => "nothing".into(),
            Self::Any => "any value".into(),
            Self::Class { name } | Self::Record { name } => format!("a {name}"),
            Self::Choice { values } => format!("one of {}", values.join(", ")),
            Self::Array { of } => format!("an array, each item {}", of.describe()),
            Self::Result { of } => of.describe(),
            Self::Union { options } => {
                options.iter().map(Self::describe).collect::<Vec<_>>().join(" or ")
            }
        }
    }
}
