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
    type Surroundings = ();

    fn inverse(&self) -> Self {
        set(self.slot, self.after, self.before)
    }
    fn is_empty(&self) -> bool {
        self.before == self.after
    }
    fn place(&self) -> Place {
        self.describe().place
    }

    fn describe(&self) -> Change {
        let place = Place { label: format!("Slot {}", self.slot), reference: String::new() };
        Change { place, preview: Preview::Text(Vec::new()) }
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

    fn at(&self, edit: &Set) -> Option<char> {
        self.text.borrow().get(edit.slot).copied()
    }

    fn apply(&self, edits: Vec<Set>) -> (Outcome<ReadBack<Set>, EditSet<Set>>, String) {
        let outcome = block_on(apply(self, EditSet::planned(edits, None), &self.job_control));
        (outcome, self.text.borrow().iter().collect())
    }
}

impl Executor for Letters {
    type Edit = Set;

    async fn stage(&self, planned: EditSet<Set>, _: &JobControl) -> Result<Staged<Set>> {
        self.operate()?;
        let changed = planned.edits.iter().filter(|edit| self.at(edit) != Some(edit.before));
        let changed: Vec<String> = changed.map(|edit| edit.place().label).collect();
        if !changed.is_empty() {
            return Err(changed_meanwhile(changed));
        }
        let this = self.clone();
        let edits = planned.edits.clone();
        let write = async move {
            assert!(!this.job_control.is_halted(), "a batch was sent after Stop");
            for edit in edits {
                this.operate()?;
                this.text.borrow_mut()[edit.slot] = edit.after;
            }
            Ok(())
        };
        Ok(Staged { set: planned, commit: write.boxed_local() })
    }

    async fn read_back(&self, written: &EditSet<Set>, _: &JobControl) -> Result<ReadBack<Set>> {
        self.operate()?;
        let edits = written.edits.iter().cloned();
        let (landed, unwritten) = edits.partition(|edit| self.at(edit) == Some(edit.after));
        Ok(ReadBack { landed, unwritten, surroundings: None, differences: Vec::new() })
    }

    async fn reversal(
        &self,
        made: &EditSet<Set>,
        _: &[Later<Set>],
        _: Keep,
        job_control: &JobControl,
    ) -> Result<Reversal<Set>> {
        let landed = self.read_back(made, job_control).await?.landed;
        let writes = EditSet::landed(landed, None).inverse();
        Ok(Reversal { writes, collisions: Vec::new(), missing: Vec::new(), remarks: Vec::new() })
    }

    async fn follow(&self, _: &EditSet<Set>, _: &[Later<Set>], reference: &str) -> Result<String> {
        Ok(reference.to_owned())
    }

    async fn problems(
        &self,
        _: &EditSet<Set>,
        _: &[Later<Set>],
        _: &JobControl,
    ) -> Result<Vec<String>> {
        Ok(Vec::new())
    }
}

fn capitals() -> Vec<Set> {
    vec![set(0, 'a', 'A'), set(1, 'b', 'B'), set(2, 'c', 'C')]
}

#[test]
fn a_change_is_written_and_read_back_at_the_second_try_if_need_be() {
    for failing in [&[][..], &[4]] {
        let (Outcome::Applied(read), text) = Letters::new("abc", failing).apply(capitals()) else {
            panic!()
        };
        assert_eq!((read.landed, read.unwritten, text.as_str()), (capitals(), vec![], "ABC"));
    }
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
    let (Outcome::Untouched(failure), text) = Letters::new("abc", &[3]).apply(capitals()) else {
        panic!()
    };
    assert_eq!(failure, Failure::host("Broken. What had been written was taken back."));
    assert_eq!(text, "abc");
}

#[test]
fn after_stop_what_landed_stays_and_is_reported() {
    let letters = Letters { halt_at: Some(1), ..Letters::new("abc", &[2]) };
    let (Outcome::Partial(read, _), text) = letters.apply(capitals()) else { panic!() };
    assert_eq!((read.landed, text.as_str()), (vec![set(0, 'a', 'A')], "Abc"));
    assert_eq!(read.unwritten, capitals()[1..]);
}

#[test]
fn a_write_that_cannot_be_read_back_is_not_called_a_failure() {
    let (outcome, text) = Letters::new("abc", &[4, 5]).apply(capitals());
    assert!(matches!(outcome, Outcome::Unverified(..)));
    assert_eq!(text, "ABC");
}

#[test]
fn the_extent_of_an_unconfirmed_write_is_read_from_the_document() {
    let written = EditSet::planned(capitals(), None);
    for (text, expected) in [("abc", Extent::Nothing), ("ABc", Extent::Part), ("ABC", Extent::All)]
    {
        let letters = Letters::new(text, &[]);
        assert_eq!(block_on(letters.recover(&written, &letters.job_control)), Ok(expected));
    }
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
            Outcome::Unknown(set, _) => set.edits,
            Outcome::Partial(read, _) => read.landed,
            Outcome::Applied(ReadBack { landed: edits, .. })
            | Outcome::Unverified(EditSet { edits, .. }, _) => {
                prop_assert_eq!(&text, "ABC");
                edits
            }
        };
        let later = Letters::new(&text, &[]);
        let made = EditSet::landed(journalled, None);
        let back = block_on(later.reversal(&made, &[], Keep::Theirs, &later.job_control)).unwrap();
        prop_assert_eq!(later.apply(back.writes.edits).1, "abc");
    }
}
