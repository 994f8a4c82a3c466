use std::cell::Cell;
use std::cell::RefCell;
use std::rc::Rc;

use futures::FutureExt;
use futures::executor::block_on;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde::{Deserialize, Serialize};

use super::*;
use crate::changes::{Place, Preview};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Set {
    slot: usize,
    before: char,
    after: char,
}

fn set(slot: usize, before: char, after: char) -> Set {
    Set { slot, before, after }
}

impl Edit for Set {
    fn inverse(&self) -> Self {
        set(self.slot, self.after, self.before)
    }
    fn is_empty(&self) -> bool {
        self.before == self.after
    }
    fn is_part_of(&self, whole: &Self) -> bool {
        self == whole
    }
    fn describe(&self) -> Change {
        let place = Place { label: format!("Slot {}", self.slot), reference: String::new() };
        Change { place, preview: Preview::Text(Vec::new()) }
    }
    fn problems(&self) -> Vec<String> {
        Vec::new()
    }

    fn report(&self) -> String {
        self.after.to_string()
    }
}

/// A row of letters. Its reads and single writes are numbered together, and those in `failing`
/// fail.
#[derive(Clone, Default)]
struct Letters {
    text: Rc<RefCell<Vec<char>>>,
    operations: Rc<Cell<usize>>,
    failing: Vec<usize>,
    halt_at: Option<usize>,
    job_control: JobControl,
}

impl Letters {
    fn new(text: &str, failing: &[usize]) -> Self {
        Self {
            text: Rc::new(RefCell::new(text.chars().collect())),
            failing: failing.to_vec(),
            ..Self::default()
        }
    }

    fn operate(&self) -> Result<()> {
        let number = self.operations.replace(self.operations.get() + 1);
        if self.halt_at == Some(number) {
            self.job_control.halt();
        }
        if self.failing.contains(&number) { Err(Failure::host("Broken.")) } else { Ok(()) }
    }

    fn apply(&self, edits: Vec<Set>) -> (Outcome<Set>, String) {
        (block_on(apply(self, edits, &self.job_control)), self.text.borrow().iter().collect())
    }
}

impl Executor for Letters {
    type Edit = Set;
    type Target = ();

    async fn measure(&self, edits: &[Set], _: &JobControl) -> Result<Vec<Option<Found<Set, ()>>>> {
        self.operate()?;
        let text = self.text.borrow();
        Ok(edits
            .iter()
            .map(|&Set { slot, before, .. }| {
                Some(Found { landed: set(slot, before, *text.get(slot)?), target: () })
            })
            .collect())
    }

    async fn stage(&self, writes: Vec<(Set, ())>, _: &JobControl) -> Result<Commit> {
        let this = self.clone();
        let write = async move {
            assert!(!this.job_control.is_halted(), "a batch was sent after Stop");
            for (edit, ()) in writes {
                this.operate()?;
                this.text.borrow_mut()[edit.slot] = edit.after;
            }
            Ok(())
        };
        Ok(write.boxed_local())
    }
}

fn capitals() -> Vec<Set> {
    vec![set(0, 'a', 'A'), set(1, 'b', 'B'), set(2, 'c', 'C')]
}

#[test]
fn a_change_is_written_and_read_back() {
    assert_eq!(
        Letters::new("abc", &[]).apply(capitals()),
        (Outcome::Applied(capitals()), "ABC".into())
    );
}

#[test]
fn a_place_that_changed_or_went_stops_the_whole_batch() {
    for text in ["abx", "ab"] {
        let (Outcome::Untouched(failure), after) = Letters::new(text, &[]).apply(capitals()) else {
            panic!()
        };
        assert_eq!(failure.message, "Slot 2 changed in the meantime. Nothing was written.");
        assert_eq!((failure.kind, after.as_str()), (FailureKind::Conflict, text));
    }
}

#[test]
fn a_batch_that_fails_half_way_is_rolled_back() {
    let expected =
        Outcome::Untouched(Failure::host("Broken. What had been written was taken back."));
    assert_eq!(Letters::new("abc", &[3]).apply(capitals()), (expected, "abc".into()));
}

#[test]
fn after_stop_what_landed_stays_and_is_reported() {
    let letters = Letters { halt_at: Some(1), ..Letters::new("abc", &[2]) };
    let (Outcome::Partial(landed, _), text) = letters.apply(capitals()) else { panic!() };
    assert_eq!((landed, text.as_str()), (vec![set(0, 'a', 'A')], "Abc"));
}

#[test]
fn a_write_that_cannot_be_read_back_is_not_called_a_failure() {
    let (outcome, text) = Letters::new("abc", &[4]).apply(capitals());
    assert!(matches!(outcome, Outcome::Unverified(..)));
    assert_eq!(text, "ABC");
}

#[test]
fn a_reversal_names_later_edits_and_missing_places_and_skips_what_is_already_back() {
    let edits = [capitals(), vec![set(3, 'd', 'D')]].concat();
    let reversal =
        block_on(reversal(&Letters::new("Abx", &[]), &edits, &JobControl::default())).unwrap();
    assert_eq!(reversal.writes, [set(2, 'x', 'c'), set(0, 'A', 'a')]);
    assert_eq!(reversal.overwrites, [set(2, 'x', 'c').describe()]);
    assert_eq!(reversal.missing, ["Slot 3"]);
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: RngSeed::Fixed(3),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn whatever_fails_the_outcome_is_true_and_undo_restores_the_start(
        failing in prop::collection::vec(0..10usize, 0..4),
        halt_at in prop::option::of(0..10usize),
    ) {
        let letters = Letters { halt_at, ..Letters::new("abc", &failing) };
        let (outcome, text) = letters.apply(capitals());
        let journalled = match outcome {
            Outcome::Untouched(_) => Vec::new(),
            Outcome::Partial(edits, _) => edits,
            Outcome::Applied(edits) | Outcome::Unverified(edits, _) => {
                prop_assert_eq!(&text, "ABC");
                edits
            }
        };
        let later = Letters::new(&text, &[]);
        let reversal = block_on(reversal(&later, &journalled, &JobControl::default())).unwrap();
        prop_assert!(reversal.overwrites.is_empty());
        prop_assert_eq!(later.apply(reversal.writes).1, "abc");
    }
}
