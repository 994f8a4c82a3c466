//! Where slides have gone. One that is imported again gets a new id, and its shapes may too.

use std::cell::{Cell, RefCell};
use std::collections::HashSet;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hop {
    pub from: String,
    pub to: String,
    /// The old and the new id of every shape. Empty if none changed.
    pub shapes: Vec<(String, String)>,
}

#[derive(Default)]
pub struct Hops {
    all: RefCell<Vec<Hop>>,
    planned_slides: Cell<u32>,
}

impl Hops {
    pub fn record(&self, new: Vec<Hop>) {
        let mut hops = self.all.borrow_mut();
        let key = |hop: &Hop| (hop.from.clone(), hop.to.clone());
        let mut known: HashSet<_> = hops.iter().map(key).collect();
        hops.extend(new.into_iter().filter(|hop| known.insert(key(hop))));
    }

    pub fn save(&self) -> Option<Value> {
        let hops = self.all.borrow();
        if hops.is_empty() { None } else { Some(json!(*hops)) }
    }

    pub fn restore(&self, saved: &Value) {
        let saved = saved.as_array().into_iter().flatten();
        self.record(saved.filter_map(|hop| Hop::deserialize(hop).ok()).collect());
    }

    /// An id for a slide that is yet to be made. `seed` tells its plan from those of other chats.
    pub fn provisional_id(&self, seed: u32) -> String {
        loop {
            self.planned_slides.update(|count| count + 1);
            let id = format!("new {seed:08x}.{}", self.planned_slides.get());
            if self.all.borrow().iter().all(|hop| hop.from != id) {
                return id;
            }
        }
    }
}

/// The way from an id to the slide that stands for it now, or that last did.
pub struct Trail {
    pub id: String,
    renumberings: Vec<Vec<(String, String)>>,
}

impl Trail {
    pub fn from(hops: &Hops, id: &str, exists: &dyn Fn(&str) -> bool) -> Self {
        let mut trail = Self { id: id.to_owned(), renumberings: Vec::new() };
        let hops = hops.all.borrow();
        for _ in hops.iter() {
            let next =
                if exists(&trail.id) { None } else { hops.iter().rfind(|it| it.from == trail.id) };
            let Some(Hop { to, shapes, .. }) = next else { break };
            trail.id.clone_from(to);
            trail.renumberings.extend((!shapes.is_empty()).then(|| shapes.clone()));
        }
        trail
    }

    pub fn keeps_shapes(&self) -> bool {
        self.renumberings.is_empty()
    }

    /// A shape that did not come along makes way for one that got its id.
    pub fn shape(&self, id: &str) -> String {
        self.renumberings.iter().fold(id.to_owned(), |id, pairs| {
            match pairs.iter().find(|it| it.0 == id) {
                Some((_, new)) => new.clone(),
                None if pairs.iter().any(|it| it.1 == id) => {
                    id.parse::<u64>().map_or(id, |it| (it + 100_000).to_string())
                }
                None => id,
            }
        })
    }
}

#[test]
fn a_slide_and_its_shapes_are_followed_to_the_one_that_exists() {
    let hop = |from: &str, to: &str, shapes: &[(&str, &str)]| Hop {
        from: from.into(),
        to: to.into(),
        shapes: shapes.iter().map(|it| (it.0.into(), it.1.into())).collect(),
    };
    let hops = Hops::default();
    hops.record(vec![
        hop("a", "x", &[]),
        hop("a", "b", &[("6", "5")]),
        hop("b", "c", &[("100005", "5"), ("5", "6")]),
        hop("c", "a", &[]),
    ]);
    let (once, twice) =
        (Trail::from(&hops, "a", &|id| id == "b"), Trail::from(&hops, "a", &|id| id == "c"));
    assert_eq!([once.id.clone(), once.shape("6"), once.shape("5")], ["b", "5", "100005"]);
    assert_eq!([twice.id.clone(), twice.shape("6"), twice.shape("5")], ["c", "6", "5"]);
    assert!(
        Trail::from(&hops, "a", &|id| id == "a").keeps_shapes()
            && !Trail::from(&hops, "a", &|_| false).keeps_shapes()
    );
}
