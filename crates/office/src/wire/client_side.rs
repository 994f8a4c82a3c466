//! The members for which office.js does more than send their arguments.
//!
//! The object model leaves out such methods, so one that the bindings gain fails with "the native
//! backend lacks" until it is written here.

use std::rc::Rc;

use serde_json::Value;

use super::context::{ObjectIndex, ObjectPath, PathKind, RequestContext, Returned};
use super::object_model::{Method, lacks};
use super::request::Arguments;
use crate::error::OfficeError;

/// office.js writes a larger array to a range in pieces of about this many cells.
const MAX_WRITE_CELLS: usize = 1500;
const SPLIT_PROPERTIES: [&str; 5] =
    ["values", "formulas", "formulasLocal", "formulasR1C1", "numberFormat"];

impl RequestContext {
    pub fn call_member(
        &mut self,
        object: ObjectIndex,
        name: &str,
        mut arguments: Arguments,
    ) -> Result<Returned, OfficeError> {
        match name {
            "load" => {
                self.load(object, arguments.values.pop().unwrap_or_default())?;
                Ok(Returned::Nothing)
            }
            "untrack" if self.model.class(&self.objects[object].class)?.keeps_reference => {
                self.untrack(object);
                Ok(Returned::Nothing)
            }
            "search" if self.model.application == "Word" => {
                self.search(object, arguments).map(Returned::Object)
            }
            _ => self.call(object, name, arguments),
        }
    }

    pub fn set_member(
        &mut self,
        object: ObjectIndex,
        name: &str,
        value: Value,
    ) -> Result<(), OfficeError> {
        let is_split = self.model.application == "Excel"
            && &*self.objects[object].class == "Range"
            && SPLIT_PROPERTIES.contains(&name);
        let width = value[0].as_array().map_or(0, Vec::len);
        match value {
            Value::Array(rows) if is_split && rows.len() * width > MAX_WRITE_CELLS => {
                self.set_in_pieces(object, name, &rows, width)
            }
            value => self.set(object, name, value),
        }
    }

    /// Word takes the options as an object of its own, which is made and filled first.
    fn search(
        &mut self,
        object: ObjectIndex,
        mut arguments: Arguments,
    ) -> Result<ObjectIndex, OfficeError> {
        if let Some(Value::Object(options)) = arguments.values.pop_if(|last| last.is_object()) {
            let path =
                ObjectPath::new(PathKind::NewObject, "Microsoft.WordServices.SearchOptions", None);
            let search_options = self.create(&Rc::from("SearchOptions"), path, false)?;
            for (name, value) in options {
                self.set(search_options, &name, value)?;
            }
            arguments.push_object(self, search_options);
        }
        let method = Method {
            name: "Search".to_owned(),
            argument_count: 2,
            class: Rc::from("RangeCollection"),
            is_indexer: false,
            is_collection: true,
            is_invalid_after_request: false,
            get_by_id: None,
        };
        self.call_method(object, &method, arguments)
    }

    /// Each piece is a write of its own, so a batch that fails can leave the first rows written.
    fn set_in_pieces(
        &mut self,
        range: ObjectIndex,
        name: &str,
        rows: &[Value],
        width: usize,
    ) -> Result<(), OfficeError> {
        let size = Arguments::of_values([rows.len().into(), width.into()]);
        self.invoke(range, "_ValidateArraySize", size)?;
        let rows_per_piece = (MAX_WRITE_CELLS as f64 / width as f64).round().max(1.0) as usize;
        for (index, piece) in rows.chunks(rows_per_piece).enumerate() {
            let start = index * rows_per_piece;
            let row = |number: usize| Arguments::of_values([number.into()]);
            let first_row = self.call_untracked(range, "getRow", row(start))?;
            let last_row = self.call_untracked(range, "getRow", row(start + piece.len() - 1))?;
            let mut arguments = Arguments::default();
            arguments.push_object(self, last_row);
            let target = self.call_untracked(first_row, "getBoundingRect", arguments)?;
            self.set(target, name, piece.into())?;
        }
        Ok(())
    }

    fn call_untracked(
        &mut self,
        parent: ObjectIndex,
        name: &str,
        arguments: Arguments,
    ) -> Result<ObjectIndex, OfficeError> {
        let Returned::Object(object) = self.call(parent, name, arguments)? else {
            return Err(lacks(name));
        };
        self.untrack(object);
        Ok(object)
    }

    /// Takes back the request to keep an object that has not been sent yet.
    fn untrack(&mut self, object: ObjectIndex) {
        self.objects[object].is_untracked = true;
        let actions = &mut self.pending.actions;
        if let Some(position) =
            actions.iter().rposition(|action| action.object == object && action.keeps_reference())
        {
            actions.remove(position);
        }
    }
}
