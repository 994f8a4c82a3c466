//! A thing's state before and after, as data of any kind.

use deskhand_base::changes::Fact;
use deskhand_base::{Failure, Result};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::*;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Kind {
    Chart,
    Conditional,
    Filter,
    Merges,
    Name,
    Order,
    Picture,
    Pivot,
    Print,
    Slicer,
    Tab,
    Table,
    Validation,
}

/// Calls a generic method with the type of a kind.
macro_rules! typed {
    ($swap:ident.$method:ident($($argument:expr)?) $(.$wait:ident)?) => {
        match $swap.kind {
            Kind::Chart => $swap.$method::<Chart>($($argument)?)$(.$wait)?,
            Kind::Conditional => $swap.$method::<Conditional>($($argument)?)$(.$wait)?,
            Kind::Filter => $swap.$method::<Filter>($($argument)?)$(.$wait)?,
            Kind::Merges => $swap.$method::<Merges>($($argument)?)$(.$wait)?,
            Kind::Name => $swap.$method::<Name>($($argument)?)$(.$wait)?,
            Kind::Order => $swap.$method::<Order>($($argument)?)$(.$wait)?,
            Kind::Picture => $swap.$method::<Picture>($($argument)?)$(.$wait)?,
            Kind::Pivot => $swap.$method::<Pivot>($($argument)?)$(.$wait)?,
            Kind::Print => $swap.$method::<Print>($($argument)?)$(.$wait)?,
            Kind::Slicer => $swap.$method::<Slicer>($($argument)?)$(.$wait)?,
            Kind::Tab => $swap.$method::<Tab>($($argument)?)$(.$wait)?,
            Kind::Table => $swap.$method::<Table>($($argument)?)$(.$wait)?,
            Kind::Validation => $swap.$method::<Validation>($($argument)?)$(.$wait)?,
        }
    };
}

/// A state's title, facts and line.
type Told = (String, Vec<(&'static str, String)>, String);

/// Null is a thing's absence.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Swap {
    kind: Kind,
    before: Value,
    after: Value,
    /// The fields that it is about, while the thing is there on both sides. Others are neither checked nor undone.
    keys: Vec<String>,
}

impl Swap {
    pub fn new<T: Thing>(before: Option<&T>, after: Option<&T>) -> Self {
        Self::between(T::KIND, json!(before), json!(after))
    }

    fn between(kind: Kind, before: Value, after: Value) -> Self {
        let keys =
            after.as_object().into_iter().flatten().filter(|(key, value)| before[key] != **value);
        Self { kind, keys: keys.map(|(key, _)| key.clone()).collect(), before, after }
    }

    /// Also about these fields, which Excel may change along the way.
    pub fn watching(mut self, keys: &[&str]) -> Self {
        self.keys.extend(keys.iter().map(|&key| key.to_owned()));
        self
    }

    pub fn inverse(&self) -> Self {
        Self::between(self.kind, self.after.clone(), self.before.clone())
    }

    pub fn is_empty(&self) -> bool {
        self.before == self.after
    }

    pub fn is_part_of(&self, whole: &Self) -> bool {
        let is_planned = |key: &String| self.after[key] == whole.after[key];
        self.kind == whole.kind
            && self.after.is_null() == whole.after.is_null()
            && self.keys.iter().all(is_planned)
    }

    pub fn adds_or_deletes_a_sheet(&self) -> bool {
        self.kind == Kind::Tab && (self.before.is_null() || self.after.is_null())
    }

    /// From its start to the thing's absence.
    pub fn absent(&self) -> Self {
        self.ending_in(Value::Null)
    }

    /// What Excel does not tell of `now` is taken from the states at hand.
    fn ending_in(&self, now: Value) -> Self {
        let Value::Object(fields) = now else {
            return Self::between(self.kind, self.before.clone(), Value::Null);
        };
        let is_whole = self.before.is_null() || self.after.is_null();
        let mut after = if self.before.is_null() { &self.after } else { &self.before }.clone();
        for (key, value) in fields
            .into_iter()
            .filter(|(key, value)| !value.is_null() && (is_whole || self.keys.contains(key)))
        {
            after[key] = value;
        }
        Self::between(self.kind, self.before.clone(), after)
    }

    pub async fn measure(&self, site: &Site) -> Result<Self> {
        Ok(self.ending_in(typed!(self.read_as(site).await)?))
    }

    pub fn write(&self, site: &Site) -> Result<()> {
        if self.is_empty() { Ok(()) } else { typed!(self.write_as(site)) }
    }

    pub fn facts(&self) -> Vec<Fact> {
        let fact = |what: &str, before: &str, after: &str| Fact {
            what: what.to_owned(),
            before: before.to_owned(),
            after: after.to_owned(),
        };
        let rest = match &typed!(self.told_as()) {
            [Some((_, before, _)), Some((_, after, _))] => Vec::from_iter(
                before.iter().zip(after).map(|(old, new)| fact(old.0, &old.1, &new.1)),
            ),
            [None, Some((title, facts, _))] => [fact(title, "", "added")]
                .into_iter()
                .chain(facts.iter().map(|it| fact(it.0, "", &it.1)))
                .collect(),
            [Some((title, facts, _)), None] => [fact(title, "", "removed")]
                .into_iter()
                .chain(facts.iter().map(|it| fact(it.0, &it.1, "")))
                .collect(),
            [None, None] => Vec::new(),
        };
        // The title has the name of one that comes or goes.
        let is_told =
            |fact: &Fact| fact.what == "Name" && (fact.before.is_empty() || fact.after.is_empty());
        rest.into_iter().filter(|fact| fact.before != fact.after && !is_told(fact)).collect()
    }

    pub fn report(&self) -> String {
        match typed!(self.told_as()) {
            [_, Some((.., line))] => line,
            [before, None] => format!("{} is gone.", before.unwrap_or_default().0),
        }
    }

    fn states<T: Thing>(&self) -> Result<[Option<T>; 2]> {
        let state = |value| {
            Option::<T>::deserialize(value).map_err(|error| {
                Failure::invalid(format!("The record of this change cannot be read: {error}."))
            })
        };
        Ok([state(&self.before)?, state(&self.after)?])
    }

    async fn read_as<T: Thing>(&self, site: &Site) -> Result<Value> {
        let known: Vec<T> = self.states()?.into_iter().flatten().collect();
        Ok(if known.is_empty() {
            Value::Null
        } else {
            json!(Box::pin(T::read(site, &known)).await?)
        })
    }

    fn write_as<T: Thing>(&self, site: &Site) -> Result<()> {
        self.states().map(|[from, to]| T::write(site, from.as_ref(), to.as_ref()))
    }

    fn told_as<T: Thing>(&self) -> [Option<Told>; 2] {
        self.states::<T>()
            .unwrap_or([None, None])
            .map(|state| state.map(|it| (it.title(), it.facts(), it.line())))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_change_minds_only_its_own_fields() {
        let planned = Swap::between(
            Kind::Chart,
            json!({"title": "A", "left": 0}),
            json!({"title": "B", "left": 0}),
        );
        assert!(planned.ending_in(json!({"title": "A", "left": 9})).is_empty());
        assert!(planned.ending_in(json!({"title": "B", "left": 9})).is_part_of(&planned));
        assert!(
            ![json!({"title": "C", "left": 0}), Value::Null]
                .into_iter()
                .any(|now| planned.ending_in(now).is_part_of(&planned))
        );
    }

    #[test]
    fn what_was_added_keeps_its_recipe_and_minds_every_field() {
        let planned =
            Swap::between(Kind::Chart, Value::Null, json!({"source": "A1:B2", "left": null}));
        let landed = planned.ending_in(json!({"source": null, "left": 5}));
        assert_eq!(landed.after, json!({"source": "A1:B2", "left": 5}));
        assert!(!landed.ending_in(json!({"source": null, "left": 6})).is_part_of(&landed));
        assert!(planned.absent().is_empty());
    }
}
