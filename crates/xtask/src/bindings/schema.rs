//! The object model as `js/read-typings.js` writes it.

use std::collections::HashMap;

use serde::Deserialize;

#[derive(Deserialize)]
pub struct Schema {
    pub enums: HashMap<String, HashMap<String, String>>,
    pub classes: HashMap<String, Class>,
}

#[derive(Deserialize)]
pub struct Class {
    pub item: Option<String>,
    pub members: HashMap<String, Member>,
}

#[derive(Deserialize)]
pub struct Member {
    pub since: Option<Since>,
    #[serde(flatten)]
    pub kind: Kind,
}

#[derive(Deserialize)]
pub struct Since {
    pub set: String,
    pub version: String,
}

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Kind {
    Property { r#type: Type, writable: bool },
    Method { overloads: Vec<Signature> },
}

#[derive(Deserialize)]
pub struct Signature {
    pub parameters: Vec<Parameter>,
    pub returns: Type,
}

#[derive(Deserialize)]
pub struct Parameter {
    pub name: String,
    pub optional: bool,
    pub r#type: Type,
}

#[derive(Deserialize)]
#[serde(tag = "is", rename_all = "lowercase")]
pub enum Type {
    String,
    Number,
    Boolean,
    Void,
    Any,
    Record,
    Class { name: String },
    Choice { name: Option<String>, values: Vec<String> },
    Array { of: Box<Type> },
    Result { of: Box<Type> },
    Union { options: Vec<Type> },
}
