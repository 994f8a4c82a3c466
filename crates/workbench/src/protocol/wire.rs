//! The body of a batch, as office.js sends it.

use std::collections::HashMap;

use serde::Deserialize;
use serde_json::Value;

pub type PathId = u64;

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct Request {
    pub(super) actions: Vec<Action>,
    pub(super) object_paths: HashMap<PathId, Path>,
    #[serde(skip)]
    pub(super) size: usize,
}

impl Request {
    pub fn parse(body: &str) -> serde_json::Result<Self> {
        Ok(Self { size: body.len(), ..serde_json::from_str(body)? })
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct Action {
    pub id: u64,
    pub action_type: ActionType,
    #[serde(default)]
    pub name: String,
    pub object_path_id: PathId,
    #[serde(default)]
    pub argument_info: Arguments,
    #[serde(default)]
    pub query_info: QueryInfo,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(from = "u8")]
pub enum ActionType {
    Instantiate,
    Query,
    Method,
    Set,
    Trace,
    Other(u8),
}

impl From<u8> for ActionType {
    fn from(number: u8) -> Self {
        match number {
            1 => Self::Instantiate,
            2 => Self::Query,
            3 => Self::Method,
            4 => Self::Set,
            5 => Self::Trace,
            other => Self::Other(other),
        }
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct Path {
    pub object_path_type: PathType,
    #[serde(default)]
    pub name: String,
    #[serde(default)]
    pub parent_object_path_id: PathId,
    #[serde(default)]
    pub argument_info: Arguments,
}

impl Path {
    /// The member of the parent that this path goes through.
    pub fn member(&self) -> &str {
        if self.object_path_type == PathType::Indexer { "getItem" } else { &self.name }
    }
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(from = "u8")]
pub enum PathType {
    Root,
    Service,
    Method,
    Property,
    Indexer,
    Reference,
    Other(u8),
}

impl From<u8> for PathType {
    fn from(number: u8) -> Self {
        match number {
            1 => Self::Root,
            2 => Self::Service,
            3 => Self::Method,
            4 => Self::Property,
            5 => Self::Indexer,
            6 => Self::Reference,
            other => Self::Other(other),
        }
    }
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "PascalCase", default)]
pub struct Arguments {
    pub arguments: Vec<Value>,
    /// Shaped like `arguments`: a path id where the argument is an object, and 0 elsewhere.
    pub referenced_object_path_ids: Vec<Value>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "PascalCase", default)]
pub struct QueryInfo {
    pub select: Vec<String>,
    pub expand: Vec<String>,
    pub skip: Option<usize>,
    pub top: Option<usize>,
}

/// How a member is spelled in a reply.
pub fn pascal_case(name: &str) -> String {
    let mut letters = name.chars();
    letters.next().map(|first| first.to_ascii_uppercase()).into_iter().chain(letters).collect()
}
