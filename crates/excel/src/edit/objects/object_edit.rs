//! The states of an object of any kind, before and after an edit.

use deskhand_base::changes::{BeforeAfter, Fact};
use deskhand_base::{Failure, Result};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{ObjectKind, Property, WorkbookObject, with_state_type};
use crate::edit::stored;

/// The states are held as the JSON of their stored types, so that they can be compared and merged
/// field by field whatever their kind. Null is the object's absence.
#[derive(Clone, Debug)]
pub struct ObjectEdit {
    pub kind: ObjectKind,
    pub(in crate::edit) before: Value,
    pub(in crate::edit) after: Value,
    /// The keys of the fields that the edit is about, where the object is there on both sides.
    /// Other fields are neither checked nor undone, so a chart that the user has moved stays moved
    /// when the change of its title is undone.
    pub(in crate::edit) fields: Vec<String>,
}

/// A field that Excel may change by itself in the course of an edit.
#[derive(Clone, Copy)]
pub enum WatchedField {
    /// The cells of a table or a pivot table.
    Area,
    ConditionalRules,
    /// What a defined name refers to.
    Formula,
    FrozenPanes,
    Merges,
    ValidationBlocks,
}

/// How an object of any kind is now.
pub struct PresentState {
    pub(super) json: Value,
}

impl PresentState {
    /// `None` is the object's absence.
    pub fn new<T: WorkbookObject>(state: Option<T>) -> Self {
        Self { json: to_json(state.as_ref()) }
    }
}

/// A state in words.
struct Description {
    title: String,
    properties: Vec<Property>,
    summary: String,
}

pub(super) fn to_json<T: WorkbookObject>(state: Option<&T>) -> Value {
    json!(state.cloned().map(T::Stored::from))
}

pub(super) fn from_json<T: WorkbookObject>(json: &Value) -> Result<Option<T>> {
    match Option::<T::Stored>::deserialize(json) {
        Ok(state) => Ok(state.map(T::from)),
        Err(error) => {
            Err(Failure::invalid(format!("The record of this change cannot be read: {error}.")))
        }
    }
}

fn without_id(mut state: Value) -> Value {
    if let Some(fields) = state.as_object_mut() {
        fields.retain(|key, _| key != "id");
    }
    state
}

impl ObjectEdit {
    /// `None` is the object's absence.
    pub fn new<T: WorkbookObject>(before: Option<&T>, after: Option<&T>) -> Self {
        Self::between(T::KIND, to_json(before), to_json(after))
    }

    pub(super) fn between(kind: ObjectKind, before: Value, after: Value) -> Self {
        let fields = after
            .as_object()
            .into_iter()
            .flatten()
            .filter(|(key, value)| before[key] != **value)
            .map(|(key, _)| key.clone())
            .collect();
        Self { kind, before, after, fields }
    }

    /// Makes the edit be about this field too, although it does not change it.
    pub fn watching(mut self, field: WatchedField) -> Self {
        self.fields.push(stored::field_key(field).to_owned());
        self
    }

    /// `T` must be the type of its kind.
    pub fn states<T: WorkbookObject>(&self) -> Result<BeforeAfter<Option<T>>> {
        Ok(BeforeAfter::new(from_json(&self.before)?, from_json(&self.after)?))
    }

    pub fn inverse(&self) -> Self {
        self.with_states(self.after.clone(), self.before.clone())
    }

    /// An edit between other states, which watches what this one only watches.
    pub(super) fn with_states(&self, before: Value, after: Value) -> Self {
        let mut edit = Self::between(self.kind, before, after);
        for key in &self.fields {
            if self.before[key] == self.after[key] && !edit.fields.contains(key) {
                edit.fields.push(key.clone());
            }
        }
        edit
    }

    /// An edit that only watches all of an object, and knows it by its name alone.
    pub fn watching_all<T: WorkbookObject>(state: &T) -> Self {
        let state = without_id(to_json(Some(state)));
        let added = Self::between(T::KIND, Value::Null, state.clone());
        Self { before: state, ..added }
    }

    /// The edit by whose states its object is found. One that is yet to be added has no id, as the
    /// id that it once had may have gone to another.
    pub fn identifying(&self) -> Self {
        let after = self.after.clone();
        Self {
            after: if self.before.is_null() { without_id(after) } else { after },
            ..self.clone()
        }
    }

    pub fn is_empty(&self) -> bool {
        self.before == self.after
    }

    pub fn adds_or_deletes(&self) -> bool {
        self.before.is_null() || self.after.is_null()
    }

    /// Whether the object is there, before and after.
    pub fn presence(&self) -> BeforeAfter<bool> {
        BeforeAfter::new(!self.before.is_null(), !self.after.is_null())
    }

    pub fn adds_or_deletes_sheet(&self) -> bool {
        self.kind == ObjectKind::Worksheet && self.adds_or_deletes()
    }

    /// The edit from this one's start to the object's absence.
    pub fn ending_absent(&self) -> Self {
        self.ending_in_json(Value::Null)
    }

    /// The edit from this one's start to the state that was read. What Excel does not tell of that
    /// state, such as a chart's source, is taken from the states at hand.
    pub fn ending_in(&self, now: &PresentState) -> Self {
        self.ending_in_json(now.json.clone())
    }

    fn ending_in_json(&self, now: Value) -> Self {
        let Value::Object(now) = now else {
            return Self::between(self.kind, self.before.clone(), Value::Null);
        };
        let known = if self.before.is_null() { &self.after } else { &self.before };
        let is_color_untold =
            now.get("color").is_some_and(Value::is_null) && !self.adds_or_deletes();
        let mut after = known.clone();
        for (key, value) in now {
            if !value.is_null() && (self.adds_or_deletes() || self.fields.contains(&key)) {
                after[key] = value;
            }
        }
        // A sheet that was hidden along with getting its colour no longer tells that.
        if is_color_untold && after["visibility"] != known["visibility"] {
            after["color"] = self.after["color"].clone();
        }
        Self::between(self.kind, self.before.clone(), after)
    }

    /// The rows for the card.
    pub fn facts(&self) -> Vec<Fact> {
        let mut facts = Vec::new();
        let mut add = |what: &str, before: &str, after: &str| {
            // The title already has the name of an object that comes or goes.
            let repeats_title = what == Property::NAME && (before.is_empty() || after.is_empty());
            if before != after && !repeats_title {
                let what = what.to_owned();
                facts.push(Fact { what, before: before.to_owned(), after: after.to_owned() });
            }
        };
        let BeforeAfter { before, after } = self.descriptions();
        match (before, after) {
            (Some(before), Some(after)) => {
                for (old, new) in before.properties.iter().zip(&after.properties) {
                    add(old.label, &old.value, &new.value);
                }
            }
            (None, Some(added)) => {
                add(&added.title, "", "added");
                for property in &added.properties {
                    add(property.label, "", &property.value);
                }
            }
            (Some(removed), None) => {
                add(&removed.title, "", "removed");
                for property in &removed.properties {
                    add(property.label, &property.value, "");
                }
            }
            (None, None) => {}
        }
        facts
    }

    /// The title of the object as it is once the edit is made, or else as it was.
    pub fn title(&self) -> String {
        let BeforeAfter { before, after } = self.descriptions();
        after.or(before).map(|description| description.title).unwrap_or_default()
    }

    /// A line for the model on how the object is once the edit is made.
    pub fn report(&self) -> String {
        let BeforeAfter { before, after } = self.descriptions();
        match after {
            Some(after) => after.summary,
            None => format!("{} is gone.", before.map(|before| before.title).unwrap_or_default()),
        }
    }

    fn descriptions(&self) -> BeforeAfter<Option<Description>> {
        with_state_type!(self.kind, State => self.descriptions_as::<State>())
    }

    fn descriptions_as<T: WorkbookObject>(&self) -> BeforeAfter<Option<Description>> {
        let describe = |state: T| Description {
            title: state.title(),
            properties: state.properties(),
            summary: state.summary(),
        };
        self.states().unwrap_or_default().map(|state| state.map(describe))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_change_minds_only_its_own_fields() {
        let planned = ObjectEdit::between(
            ObjectKind::Chart,
            json!({"title": "A", "left": 0}),
            json!({"title": "B", "left": 0}),
        );
        assert!(planned.ending_in_json(json!({"title": "A", "left": 9})).is_empty());
        for (title, is_written) in [("A", false), ("B", true), ("b", true)] {
            let landed = planned.ending_in_json(json!({"title": title, "left": 9}));
            assert_eq!(landed.after["left"], 0);
            assert_eq!(planned.rest_after(&landed).is_empty(), is_written);
        }
    }

    #[test]
    fn what_was_added_keeps_its_source_and_minds_every_field() {
        let added = json!({"source": "A1:B2", "left": null});
        let planned = ObjectEdit::between(ObjectKind::Chart, Value::Null, added);
        let landed = planned.ending_in_json(json!({"source": null, "left": 5}));
        assert_eq!(landed.after, json!({"source": "A1:B2", "left": 5}));
        assert_eq!(landed.ending_in_json(json!({"source": null, "left": 6})).after["left"], 6);
        assert!(planned.ending_absent().is_empty());
    }
}
