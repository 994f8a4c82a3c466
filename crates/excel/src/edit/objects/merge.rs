//! Merging an edit of an object with what somebody else has done to that object, field by field.
//!
//! The *base* is the state that the edit starts from, and the *target* is the one that it leads to.
//! The keys here are those of the stored states.

use deskhand_base::Result;
use deskhand_base::changes::{Fact, Keep};
use serde_json::Value;

use super::object_edit::{from_json, to_json};
use super::{ObjectEdit, ObjectKind, PresentState, WorkbookObject, with_state_type};

/// An edit that starts from how its object is now.
pub struct Rebased {
    keeping_theirs: ObjectEdit,
    keeping_ours: ObjectEdit,
    /// What both have changed, from their version to ours.
    pub collisions: Vec<Fact>,
}

impl Rebased {
    pub fn keeping(self, keep: Keep) -> ObjectEdit {
        if keep == Keep::Ours { self.keeping_ours } else { self.keeping_theirs }
    }
}

/// The three states of a merge, and whose change stands where both changed the same thing.
pub struct Versions<T> {
    pub base: T,
    pub target: T,
    pub now: T,
    pub keep: Keep,
}

impl<T> Versions<T> {
    /// The base, the target and the present state.
    pub fn all(&self) -> [&T; 3] {
        [&self.base, &self.target, &self.now]
    }

    /// Merges one part of the states.
    pub fn choose<V: PartialEq>(&self, base: V, target: V, now: V) -> V {
        if base != target && (now == base || self.keep == Keep::Ours) { target } else { now }
    }
}

/// Whether a field is one that Excel keeps by itself, or one that it does not tell.
fn is_derived(kind: ObjectKind, key: &str) -> bool {
    use ObjectKind::{Filter, Pivot, Slicer};
    matches!(key, "id" | "source" | "base64" | "users" | "twins")
        || matches!(
            (kind, key),
            (Pivot, "area" | "fields") | (Slicer, "caption") | (Filter, "table")
        )
}

/// Whether a field changes through the mere use of an object, so that deleting the object takes
/// nobody's work along. A chart moves with its cells, and a table grows with its records.
fn is_incidental(key: &str) -> bool {
    matches!(key, "name" | "area" | "frame" | "corner" | "selected")
}

/// A series has its name from a cell, so only its addresses are the chart's own.
fn is_same(key: &str, one: &Value, other: &Value) -> bool {
    let (Some(one), Some(other), "series") = (one.as_array(), other.as_array(), key) else {
        return one == other;
    };
    let has_same_addresses = |(one, other): (&Value, &Value)| {
        one["values"] == other["values"] && one["categories"] == other["categories"]
    };
    one.len() == other.len() && one.iter().zip(other).all(has_same_addresses)
}

/// `known` with each field that `told` has.
fn overlaid(known: &Value, told: &Value) -> Value {
    let mut state = known.clone();
    for (key, value) in told.as_object().into_iter().flatten() {
        if !value.is_null() {
            state[key] = value.clone();
        }
    }
    state
}

impl ObjectEdit {
    /// The answer is `None` if the edit changes an object that is gone.
    pub fn rebased(&self, present: &PresentState) -> Result<Option<Rebased>> {
        let known = if self.before.is_null() { &self.after } else { &self.before };
        let is_absent = present.json.is_null();
        let mut now = if is_absent { Value::Null } else { overlaid(known, &present.json) };
        let is_expected = is_absent == self.before.is_null();
        let differing = self.keys_differing(known, &now);

        let (theirs, ours) = if is_absent {
            // Only the filter of a sheet comes and goes as a matter of course.
            let is_filter = self.kind == ObjectKind::Filter && known["table"].is_null();
            if !self.adds_or_deletes() && !self.is_empty() && !is_filter {
                return Ok(None);
            }
            let ours = if self.is_empty() { Value::Null } else { self.after.clone() };
            (if is_expected { ours.clone() } else { Value::Null }, ours)
        } else if self.is_empty() || (!is_expected && differing.is_empty()) {
            (now.clone(), now.clone())
        } else if !is_expected {
            (now.clone(), overlaid(&now, &self.identifying().after))
        } else if self.after.is_null() {
            // Redo would otherwise build the series from the source, and not as they are now.
            if differing.contains(&"series") {
                now["source"] = Value::Null;
            }
            (if differing.is_empty() { Value::Null } else { now.clone() }, Value::Null)
        } else {
            (self.merged(&now, Keep::Theirs)?, self.merged(&now, Keep::Ours)?)
        };

        let mut collisions = Self::between(self.kind, theirs.clone(), ours.clone()).facts();
        if ours.is_null() && !theirs.is_null() {
            // The first row says that it is removed. Of the rest, only what they changed is news.
            let altered = Self::between(self.kind, self.before.clone(), theirs.clone()).facts();
            let rest = collisions.split_off(1.min(collisions.len()));
            let is_altered = |fact: &Fact| altered.iter().any(|other| other.what == fact.what);
            collisions.extend(rest.into_iter().filter(is_altered));
        } else if collisions.is_empty() && theirs != ours {
            // The card does not spell every field, such as the message of a validation.
            let (before, after) = ("as you set it".to_owned(), "as it was".to_owned());
            collisions.push(Fact { what: self.title(), before, after });
        }
        Ok(Some(Rebased {
            keeping_theirs: self.with_states(now.clone(), theirs),
            keeping_ours: self.with_states(now, ours),
            collisions,
        }))
    }

    /// The fields that somebody has worked on, of those that `known` has.
    fn keys_differing<'a>(&self, known: &'a Value, now: &Value) -> Vec<&'a str> {
        let fields = known.as_object().into_iter().flatten();
        let differing = fields.filter(|(key, value)| {
            let counts = !is_derived(self.kind, key) && !is_incidental(key);
            counts && !value.is_null() && !is_same(key, value, &now[key])
        });
        differing.map(|(key, _)| key.as_str()).collect()
    }

    fn merged(&self, now: &Value, keep: Keep) -> Result<Value> {
        let mut merged = now.clone();
        for key in self.fields.iter().filter(|key| self.before[key] != self.after[key]) {
            let base = &self.before[key];
            let is_untouched = base.is_null() || is_same(key, base, &now[key]);
            if is_untouched || keep == Keep::Ours || is_derived(self.kind, key) {
                merged[key] = self.after[key].clone();
            }
        }
        // Excel lays out a pivot table by itself, so only its fields are ever written.
        if self.kind == ObjectKind::Pivot {
            merged["area"] = now["area"].clone();
            merged["fields"] = now["fields"].clone();
        }
        let versions = Versions { base: &self.before, target: &self.after, now, keep };
        with_state_type!(self.kind, State => merge_parts::<State>(merged, &versions))
    }

    /// What is still to do of this edit, where `landed` is what was read back. A field that Excel
    /// has given any new value counts as written.
    pub fn rest_after(&self, landed: &Self) -> Self {
        let now = &landed.after;
        let mut rest = now.clone();
        if now.is_null() != self.after.is_null() {
            rest = self.after.clone();
        } else if !self.adds_or_deletes() {
            for key in &self.fields {
                let is_checked = !is_derived(self.kind, key) && !self.after[key].is_null();
                let is_told = !self.before[key].is_null();
                if is_checked && is_told && now[key] == self.before[key] {
                    rest[key] = self.after[key].clone();
                }
            }
        }
        Self::between(self.kind, now.clone(), rest)
    }

    /// An addition as it stands once `later` has changed its object.
    pub fn followed_by(&self, later: &Self) -> Self {
        let mut after = self.after.clone();
        for key in &later.fields {
            after[key] = later.after[key].clone();
        }
        Self::between(self.kind, self.before.clone(), after)
    }

    /// The edit in which each field that `first` changes ends as it does there.
    pub fn as_far_as(&self, first: &Self) -> Self {
        if self.after.is_null() || first.after.is_null() {
            return self.clone();
        }
        let mut after = self.after.clone();
        let is_left = |key: &str| key == "id" || (self.adds_or_deletes() && is_incidental(key));
        for key in first.fields.iter().filter(|key| !is_left(key)) {
            after[key] = first.after[key].clone();
        }
        self.with_states(self.before.clone(), after)
    }

    /// Whether the two may be about the same field of the same object, if they share a sheet.
    pub fn meets(&self, other: &Self) -> bool {
        let states = |edit: &Self| [edit.before.clone(), edit.after.clone()];
        let is_same_object = |one: &Value, other: &Value| {
            let has_same_id = !one["id"].is_null() && one["id"] == other["id"];
            let has_same_name = one["name"] == other["name"] && one["table"] == other["table"];
            !one.is_null() && !other.is_null() && (has_same_id || has_same_name)
        };
        let shares_field = self.adds_or_deletes()
            || other.adds_or_deletes()
            || self.fields.iter().any(|key| other.fields.contains(key));
        self.kind == other.kind
            && shares_field
            && (self.kind == ObjectKind::Worksheet
                || states(self)
                    .iter()
                    .any(|own| states(other).iter().any(|other| is_same_object(own, other))))
    }
}

fn merge_parts<T: WorkbookObject>(merged: Value, json: &Versions<&Value>) -> Result<Value> {
    let states = (from_json(json.base)?, from_json(json.target)?, from_json(json.now)?);
    let (Some(mut state), (Some(base), Some(target), Some(now))) =
        (from_json::<T>(&merged)?, states)
    else {
        return Ok(merged);
    };
    state.merge_parts(&Versions { base, target, now, keep: json.keep });
    Ok(to_json(Some(&state)))
}
