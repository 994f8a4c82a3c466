//! Where slides have gone. One that is imported again gets a new id, and its shapes may too.

use std::cell::RefCell;

use serde::{Deserialize, Serialize};

/// Older ones are forgotten, as each entry of the journal holds them all.
const MOST_HOPS: usize = 2_000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hop {
    pub from: String,
    pub to: String,
    /// The old and the new id of every shape. Empty if none changed.
    pub shapes: Vec<(String, String)>,
}

thread_local! {
    static HOPS: RefCell<Vec<Hop>> = RefCell::default();
}

pub fn hops() -> Vec<Hop> {
    HOPS.with_borrow(|hops| hops[hops.len().saturating_sub(MOST_HOPS)..].to_vec())
}

pub fn record(new: Vec<Hop>) {
    HOPS.with_borrow_mut(|hops| {
        let known: std::collections::HashSet<(String, String)> =
            hops.iter().map(|it| (it.from.clone(), it.to.clone())).collect();
        hops.extend(
            new.into_iter().filter(|it| !known.contains(&(it.from.clone(), it.to.clone()))),
        );
    });
}

/// The way from an id to the slide that stands for it now, or that last did.
pub struct Trail {
    pub id: String,
    renumberings: Vec<Vec<(String, String)>>,
}

impl Trail {
    pub fn from(id: &str, exists: &dyn Fn(&str) -> bool) -> Self {
        let mut trail = Self { id: id.to_owned(), renumberings: Vec::new() };
        HOPS.with_borrow(|hops| {
            for _ in hops {
                let next = if exists(&trail.id) {
                    None
                } else {
                    hops.iter().rfind(|it| it.from == trail.id)
                };
                let Some(Hop { to, shapes, .. }) = next else { break };
                trail.id.clone_from(to);
                trail.renumberings.extend((!shapes.is_empty()).then(|| shapes.clone()));
            }
        });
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
    record(vec![
        hop("a", "x", &[]),
        hop("a", "b", &[("6", "5")]),
        hop("b", "c", &[("100005", "5"), ("5", "6")]),
        hop("c", "a", &[]),
    ]);
    let (once, twice) = (Trail::from("a", &|id| id == "b"), Trail::from("a", &|id| id == "c"));
    assert_eq!([once.id.clone(), once.shape("6"), once.shape("5")], ["b", "5", "100005"]);
    assert_eq!([twice.id.clone(), twice.shape("6"), twice.shape("5")], ["c", "6", "5"]);
    assert!(
        Trail::from("a", &|id| id == "a").keeps_shapes()
            && !Trail::from("a", &|_| false).keeps_shapes()
    );
}
