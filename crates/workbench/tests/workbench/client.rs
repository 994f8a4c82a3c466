//! A very small office.js: it turns an expression such as `body.paragraphs[2].text` into batches.
//!
//! `[2]` takes an item, and `[*].text` a property of each. Arguments are JSON, where `'` may stand
//! for `"` and
//! `` ` `` for `'`. An expression may end in `= value`, and may start with a reference from
//! [`Office::keep`].

use std::sync::LazyLock;

use regex::Regex;
use serde_json::{Map, Value, json};
use workbench::profile::Profile;
use workbench::protocol::{Document, Host, Request, Schema};

use crate::files::TYPINGS;

pub struct Office<D> {
    pub host: Host<D>,
}

/// The result, or the error's code.
type Outcome = Result<Value, String>;

#[derive(Default)]
struct Batch {
    paths: Map<String, Value>,
    actions: Vec<Value>,
}

impl Batch {
    fn path(&mut self, kind: u8, name: &str, parent: usize, arguments: Value) -> usize {
        let id = self.paths.len() + 1;
        let path = json!({
            "ObjectPathType": kind,
            "Name": name,
            "ParentObjectPathId": parent,
            "ArgumentInfo": arguments,
        });
        self.paths.insert(id.to_string(), path);
        id
    }

    fn act(&mut self, kind: u8, name: &str, path: usize, arguments: Value) {
        let id = self.actions.len();
        let query = json!({"Select": [name]});
        self.actions.push(json!({
            "Id": id,
            "ActionType": kind,
            "Name": name,
            "ObjectPathId": path,
            "ArgumentInfo": arguments,
            "QueryInfo": query,
        }));
    }

    fn arguments(&mut self, method: &str, list: &str) -> Value {
        let values: Vec<Value> = serde_json::from_value(literal(&format!("[{list}]"))).unwrap();
        let objects = values.iter().map(|value| match value {
            Value::String(name) if is_kept(name) => self.path(6, name, 0, json!({})),
            Value::Object(options) if method == "search" => {
                let path = self.path(2, "Microsoft.WordServices.SearchOptions", 0, json!({}));
                for (name, value) in options {
                    self.act(4, name, path, json!({"Arguments": [value]}));
                }
                path
            }
            _ => 0,
        });
        json!({"ReferencedObjectPathIds": objects.collect::<Value>(), "Arguments": values})
    }
}

fn is_kept(name: &str) -> bool {
    name.strip_prefix("ref").is_some_and(|number| number.parse::<u64>().is_ok())
}

fn literal(text: &str) -> Value {
    serde_json::from_str(&text.replace('\'', "\"").replace('`', "'")).expect(text)
}

fn property(loaded: &Value, name: &str) -> Value {
    loaded[name[..1].to_uppercase() + &name[1..]].clone()
}

pub fn schema(app: &str) -> Schema {
    Schema::parse(&std::fs::read_to_string(TYPINGS.join(format!("{app}.json"))).unwrap()).unwrap()
}

impl<D: Document> Office<D> {
    pub fn open(file: &[u8], profile: Profile) -> Self {
        Self { host: Host::new(D::open(file.to_vec(), profile).unwrap(), schema(D::APP), profile) }
    }

    fn sync(&mut self, batch: &mut Batch) -> Outcome {
        let body =
            json!({"Actions": std::mem::take(&mut batch.actions), "ObjectPaths": batch.paths})
                .to_string();
        let reply: Value =
            serde_json::from_str(&self.host.execute(&Request::parse(&body).unwrap())).unwrap();
        match reply["Error"]["Code"].as_str() {
            Some(code) => Err(code.to_owned()),
            None => Ok(reply["Results"]
                .as_array()
                .unwrap()
                .last()
                .map_or(Value::Null, |last| last["Value"].clone())),
        }
    }

    pub fn eval(&mut self, expression: &str) -> Outcome {
        static STEP: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"^\.?(\w+)(\((?:'[^']*'|[^')])*\))?(?:\[(\d+|\*)\])?").unwrap()
        });
        let mut batch = Batch::default();
        let mut path = batch.path(1, "", 0, json!({}));
        let mut rest = expression;
        loop {
            let found = STEP.captures(rest).expect(rest);
            let name = &found[1];
            let item = found.get(3).map(|item| item.as_str());
            let arguments =
                found.get(2).map(|list| batch.arguments(name, &list.as_str()[1..list.len() - 1]));
            rest = &rest[found[0].len()..];
            if let Some(value) = rest.strip_prefix(" = ") {
                batch.act(4, name, path, json!({"Arguments": [literal(value)]}));
                return self.sync(&mut batch);
            }
            path = match arguments {
                None if name == "keep" => {
                    batch.act(3, "_KeepReference", path, json!({}));
                    batch.act(1, "", path, json!({}));
                    return self.sync(&mut batch);
                }
                None if rest.is_empty() => {
                    batch.act(2, name, path, json!({}));
                    let loaded = self.sync(&mut batch)?;
                    return Ok(if name == "isNullObject" {
                        loaded.is_null().into()
                    } else {
                        property(&loaded, name)
                    });
                }
                Some(arguments) if rest.is_empty() => {
                    batch.act(3, name, path, arguments);
                    return self.sync(&mut batch);
                }
                None => batch.path(if is_kept(name) { 6 } else { 4 }, name, path, json!({})),
                Some(arguments) => batch.path(3, name, path, arguments),
            };
            let Some(item) = item else { continue };
            batch.act(
                2,
                if item == "*" { &rest[1..] } else { "items/isNullObject" },
                path,
                json!({}),
            );
            let items = self.sync(&mut batch)?["_Items"].as_array().unwrap().clone();
            let Ok(index) = item.parse::<usize>() else {
                return Ok(items.iter().map(|item| property(item, &rest[1..])).collect());
            };
            path = match items[index]["_ReferenceId"].as_str() {
                Some(reference) => batch.path(6, reference, 0, json!({})),
                None => batch.path(5, "", path, json!({"Arguments": [items[index]["_Id"]]})),
            };
        }
    }

    #[track_caller]
    pub fn run(&mut self, expression: &str) -> Value {
        self.eval(expression).expect(expression)
    }

    /// A name for an object that later expressions can use.
    pub fn keep(&mut self, expression: &str) -> String {
        self.run(&format!("{expression}.keep"))["_ReferenceId"].as_str().unwrap().to_owned()
    }

    /// `expected` is written like an argument.
    #[track_caller]
    pub fn check(&mut self, expression: &str, expected: &str) {
        assert_eq!(self.eval(expression), Ok(literal(expected)), "{expression}");
    }

    #[track_caller]
    pub fn refuses(&mut self, expression: &str, code: &str) {
        assert_eq!(self.eval(expression), Err(code.to_owned()), "{expression}");
    }

    pub fn save(&mut self) -> Vec<u8> {
        self.host.document.save().unwrap()
    }
}
