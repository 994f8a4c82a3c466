use serde::{Deserialize, Serialize};

use super::*;
use crate::changes::{Place, Preview};
use crate::text::Rewrite;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct TestEdit {
    label: String,
    remarks: Vec<String>,
}

impl Edit for TestEdit {
    type Surroundings = ();

    fn inverse(&self) -> Self {
        self.clone()
    }

    fn is_empty(&self) -> bool {
        false
    }

    fn place(&self) -> Place {
        self.describe().place
    }

    fn describe(&self) -> Change {
        change(&self.label)
    }

    fn report(&self) -> String {
        String::new()
    }

    fn remarks(&self) -> Vec<String> {
        self.remarks.clone()
    }
}

fn change(label: &str) -> Change {
    let place = Place { label: label.to_owned(), reference: String::new() };
    Change { place, preview: Preview::Text(Vec::new()) }
}

fn edit(label: &str) -> TestEdit {
    TestEdit { label: label.to_owned(), remarks: Vec::new() }
}

fn replaced(lost: &[&str]) -> Replaced {
    let lost = lost.iter().map(|&text| text.to_owned()).collect();
    Replaced { index: 0, rewrite: Rewrite::between("a", "b"), lost, extends_link: false }
}

fn plan(fill: impl FnOnce(&mut PlanBuilder<TestEdit>)) -> Plan<TestEdit> {
    let mut builder = PlanBuilder::default();
    fill(&mut builder);
    builder.build("Edit".to_owned())
}

#[test]
fn a_plain_plan_previews_each_edit_and_promises_an_exact_undo() {
    let plan = plan(|builder| builder.edits = vec![edit("A1"), edit("B2")]);
    let expected = Proposal {
        changes: vec![change("A1"), change("B2")],
        ..Proposal::new("Edit".to_owned(), UndoPromise::Exact)
    };
    assert_eq!(plan.proposal, expected);
    assert_eq!(plan.set.edits, [edit("A1"), edit("B2")]);
}

#[test]
fn a_given_preview_replaces_that_of_the_edits() {
    let plan = plan(|builder| {
        builder.edits = vec![edit("A1"), edit("B2")];
        builder.set_preview(vec![change("A1:B2")]);
    });
    assert_eq!(plan.proposal.changes, [change("A1:B2")]);
    assert_eq!(plan.set.edits.len(), 2);
}

#[test]
fn remarks_come_before_warnings_and_a_warning_is_given_once() {
    let plan = plan(|builder| {
        for warning in ["Second.", "Third.", "Second."] {
            builder.warn(warning);
        }
        builder.edits.push(TestEdit { remarks: vec!["First.".to_owned()], ..edit("A1") });
    });
    assert_eq!(plan.proposal.warnings, ["First.", "Second.", "Third."]);
}

#[test]
fn losses_make_undo_approximate_and_are_named_once() {
    let plan = plan(|builder| {
        for loss in ["a chart", "a note", "a chart"] {
            builder.lose(loss);
        }
    });
    assert_eq!(plan.proposal.undo.sentence(), "Undo is approximate: a chart; a note.");
}

#[test]
fn what_counts_for_each_place_is_repeated() {
    let plan = plan(|builder| {
        for _ in 0..2 {
            builder.warn_always("This overwrites 1 cell.");
            builder.lose_always("a note");
        }
    });
    assert_eq!(plan.proposal.warnings, ["This overwrites 1 cell."; 2]);
    assert_eq!(plan.proposal.undo.sentence(), "Undo is approximate: a note; a note.");
}
#[test]
fn an_irreversible_change_promises_no_undo_whatever_its_losses() {
    let plan = plan(|builder| {
        builder.set_irreversible();
        builder.lose("a chart");
    });
    assert_eq!(plan.proposal.undo, UndoPromise::Impossible);
}

#[test]
fn a_tracked_change_still_names_all_that_it_reaches() {
    let plan = plan(|builder| {
        builder.reach("https://a.test");
        builder.set_tracked(true);
        builder.reach("https://b.test");
    });
    assert!(plan.proposal.is_tracked);
    assert_eq!(plan.proposal.reaches, ["https://a.test", "https://b.test"]);
}

#[test]
fn replacements_name_lost_formatting_and_an_extended_link() {
    let proposal =
        |all: &[Replaced]| plan(|builder| builder.add_replacement_effects(all.iter())).proposal;
    assert_eq!(proposal(&[replaced(&[])]), Proposal::new("Edit".to_owned(), UndoPromise::Exact));

    let in_link = Replaced { extends_link: true, ..replaced(&["big", "old"]) };
    let proposal = proposal(&[replaced(&["very", "\n"]), in_link]);
    assert_eq!(
        proposal.warnings,
        ["Words are added at the end of a link, and may become part of it."]
    );
    let loss = "“very”, a paragraph, “big” and 1 more would come back with the formatting of the \
                text nearby, and without any link";
    assert_eq!(proposal.undo, UndoPromise::Approximate(vec![loss.to_owned()]));
}
