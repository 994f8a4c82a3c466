//! Takes the results in a reply to the objects that wait for them.

use std::collections::HashMap;

use serde_json::Value;

use super::context::{ObjectIndex, ObjectPath, PathKind, ROOT, RequestContext};
use super::error;
use super::request::{Arguments, Recipient};
use crate::error::OfficeError;

fn id_in(value: &Value) -> Option<Value> {
    ["Id", "id", "_Id"].into_iter().map(|key| &value[key]).find(|id| !id.is_null()).cloned()
}

fn with_argument(kind: PathKind, name: &str, parent: ObjectIndex, argument: Value) -> ObjectPath {
    let arguments = Some(Arguments::of_values([argument]));
    ObjectPath { arguments, ..ObjectPath::new(kind, name, Some(parent)) }
}

impl RequestContext {
    /// A reply with an error has the results of the actions before it, and those are taken too.
    pub fn handle_reply(
        &mut self,
        recipients: &HashMap<u64, Recipient>,
        body: &str,
    ) -> Result<(), OfficeError> {
        let mut reply: Value = body.parse().map_err(|_| error("SyntaxError", body))?;
        let results = ["/Results", "/ProcessedResults/Results"]
            .into_iter()
            .find_map(|pointer| reply.pointer_mut(pointer).map(Value::take));
        if let Some(Value::Array(results)) = results {
            self.is_handling_reply = true;
            let outcome = results.into_iter().try_for_each(|mut result| {
                match result["ActionId"].as_u64().and_then(|id| recipients.get(&id)) {
                    Some(recipient) => self.handle_result(*recipient, result["Value"].take()),
                    None => Ok(()),
                }
            });
            self.is_handling_reply = false;
            outcome?;
        }
        let text = |key: &str| reply["Error"][key].as_str().map(str::to_owned);
        match text("Code") {
            Some(code) => Err(OfficeError { code, message: text("Message") }),
            None => Ok(()),
        }
    }

    fn handle_result(&mut self, recipient: Recipient, value: Value) -> Result<(), OfficeError> {
        match recipient {
            Recipient::Result(result) => self.results[result] = Some(value),
            Recipient::Path(object) => self.update_path(object, &value, None),
            Recipient::Identity(object) => self.handle_identity(object, &value)?,
            Recipient::Properties(object) => self.handle_properties(object, value)?,
        }
        Ok(())
    }

    fn handle_identity(&mut self, object: ObjectIndex, value: &Value) -> Result<(), OfficeError> {
        self.objects[object].is_null = Some(value.is_null());
        if value["_ReferenceId"].is_string() {
            self.kept.insert(object);
        }
        let model = self.model.clone();
        let root_collection = match &model.class(&self.objects[object].class)?.root_collection {
            Some(name) if id_in(value).is_some() => Some(self.child(ROOT, name)?),
            _ => None,
        };
        self.update_path(object, value, root_collection);
        Ok(())
    }

    fn handle_properties(&mut self, object: ObjectIndex, value: Value) -> Result<(), OfficeError> {
        self.handle_identity(object, &value)?;
        let Value::Object(mut values) = value else { return Ok(()) };
        let items = values.remove("_Items");
        self.objects[object].values.extend(values);

        let model = self.model.clone();
        let declared = &model.class(&self.objects[object].class)?.items;
        let (Some(declared), Some(Value::Array(items))) = (declared, items) else { return Ok(()) };
        // Each load makes new objects of the items. Those of an earlier load keep their paths.
        let mut objects = Vec::new();
        for (position, item) in items.into_iter().enumerate() {
            let path = match id_in(&item) {
                Some(id) if declared.has_indexer => {
                    with_argument(PathKind::Indexer, "", object, id)
                }
                _ => with_argument(PathKind::Method, "GetItemAt", object, position.into()),
            };
            let item_object = self.create(&declared.class, path, false)?;
            self.handle_properties(item_object, item)?;
            objects.push(item_object);
        }
        self.objects[object].items = Some(objects);
        Ok(())
    }

    /// Replaces a path with the most lasting one that the result allows. After `worksheets.add()`,
    /// for example, later batches say `worksheets.getItem(id)`, and so add no second sheet.
    fn update_path(
        &mut self,
        object: ObjectIndex,
        value: &Value,
        root_collection: Option<ObjectIndex>,
    ) {
        let old = &self.objects[object].path;
        let path = if value.is_null() {
            ObjectPath::new(PathKind::NullObject, "", None)
        } else if let Some(reference) = value["_ReferenceId"].as_str() {
            ObjectPath::new(PathKind::Reference, reference, None)
        } else {
            let (Some(id), Some(parent)) = (id_in(value), root_collection.or(old.parent)) else {
                return;
            };
            match &old.get_by_id {
                Some(method) if root_collection.is_none() => {
                    with_argument(PathKind::Method, method, parent, id)
                }
                _ if self.objects[parent].is_collection => {
                    with_argument(PathKind::Indexer, "", parent, id)
                }
                _ => return,
            }
        };
        self.objects[object].path = path;
        self.objects[object].is_valid = true;
    }
}
