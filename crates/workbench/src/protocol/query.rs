//! Answers `load()`.

use std::collections::BTreeMap;

use serde_json::{Map, Value};

use super::api::{Access, Args, Object, Reply};
use super::batch::Batch;
use super::schema::Kind;
use super::wire::{QueryInfo, pascal_case};
use super::{Document, Error, Result};

/// What to load from an object, or from each item of a collection.
#[derive(Default)]
struct Plan<'a> {
    scalars: Vec<&'a str>,
    children: Vec<(&'a str, Plan<'a>)>,
    item: Option<(&'a str, Box<Plan<'a>>)>,
}

impl<'a, D: Document> Batch<'a, D> {
    pub fn query(&mut self, object: &Object, info: &QueryInfo) -> Result<Value> {
        let mut names: Vec<&str> = info.select.iter().map(String::as_str).collect();
        if names.is_empty() {
            names.push("*");
        }
        names.extend(info.expand.iter().map(String::as_str));
        let plan = self.plan(&object.class, &names)?;
        self.load(object, &plan, false, (info.skip.unwrap_or(0), info.top.unwrap_or(usize::MAX)))
    }

    /// Names are checked before anything is read, so that a wrong one fails on an empty collection
    /// too.
    fn plan(&self, class_name: &str, names: &[&str]) -> Result<Plan<'a>> {
        let rules = self.rules;
        let class = rules.schema.class(class_name)?;
        let mut plan = Plan::default();
        let mut children: BTreeMap<&'a str, (&'a str, Vec<&str>)> = BTreeMap::new();
        let mut for_items = Vec::new();
        for &path in names {
            let (head, rest) =
                path.split_once(['/', '.']).map_or((path, None), |(head, rest)| (head, Some(rest)));
            let head = head.trim();
            let property = class
                .members
                .get_key_value(head)
                .filter(|(_, member)| matches!(member.kind, Kind::Property { .. }));
            match property {
                _ if head == "isNullObject" => {}
                None if class.item.is_some() => {
                    for_items.push(if head == "items" { rest.unwrap_or("*") } else { path })
                }
                None if head == "*" => {
                    plan.scalars.extend(class.members.iter().filter_map(|(name, member)| {
                        let implemented =
                            rules.api.handler(class_name, Access::Get, name).is_some();
                        if implemented && member.class().is_none() && member.is_in(&rules.sets) {
                            Some(name.as_str())
                        } else {
                            None
                        }
                    }))
                }
                Some((name, member)) if let Some(child) = member.class() => {
                    children.entry(name).or_insert((child, Vec::new())).1.push(rest.unwrap_or("*"));
                }
                Some((name, _)) if rest.is_none() => plan.scalars.push(name),
                _ => {
                    return Err(Error::invalid_argument(format!(
                        "{class_name} has no property `{path}` to load."
                    )));
                }
            }
        }
        for (name, (child, names)) in children {
            plan.children.push((name, self.plan(child, &names)?));
        }
        if let Some(item) = class.item.as_deref()
            && !for_items.is_empty()
        {
            plan.item = Some((item, Box::new(self.plan(item, &for_items)?)));
        }
        Ok(plan)
    }

    fn load(
        &mut self,
        object: &Object,
        plan: &Plan,
        keep: bool,
        (skip, top): (usize, usize),
    ) -> Result<Value> {
        const ALL: (usize, usize) = (0, usize::MAX);
        let mut loaded = self.identity(object, keep)?;
        for name in &plan.scalars {
            if let (Reply::Value(value), _) =
                self.invoke(object, Access::Get, name, &Args::default())?
            {
                loaded.insert(pascal_case(name), value);
            }
        }
        for (name, plan) in &plan.children {
            let child = self.navigate(object, Access::Get, name, &Args::default())?;
            let value = child.map(|child| self.load(&child, plan, false, ALL)).transpose()?;
            loaded.insert(pascal_case(name), value.unwrap_or_default());
        }
        if let Some((class, plan)) = &plan.item {
            let Some(Reply::Items(states)) = self.internal(object, Access::Items)? else {
                return Err(Error::lacks(format!("{}.items", object.class)));
            };
            // office.js takes over a reference that comes with an item, and releases it when the
            // run ends.
            let keep = self.rules.schema.class(class)?.trackable;
            let items = states
                .into_iter()
                .skip(skip)
                .take(top)
                .map(|state| Object { class: (*class).into(), state });
            let items =
                items.map(|item| self.load(&item, plan, keep, ALL)).collect::<Result<_>>()?;
            loaded.insert("_Items".into(), Value::Array(items));
        }
        Ok(loaded.into())
    }

    /// What office.js needs in order to address `object` in a later batch.
    pub fn identity(&mut self, object: &Object, keep: bool) -> Result<Map<String, Value>> {
        let mut identity = Map::new();
        // As `_Id`, the key does not pass for a loaded `id`, which the add-in must still ask for.
        if let Some(Reply::Value(key)) = self.internal(object, Access::Key)? {
            identity.insert("_Id".into(), key);
        }
        if keep {
            identity.insert("_ReferenceId".into(), self.references.keep(object).into());
        }
        Ok(identity)
    }

    fn internal(&mut self, object: &Object, access: Access) -> Result<Option<Reply>> {
        let handler = self.rules.api.handler(&object.class, access, "");
        handler
            .map(|handler| (handler.run)(self.document, &object.state, &Args::default()))
            .transpose()
    }
}
