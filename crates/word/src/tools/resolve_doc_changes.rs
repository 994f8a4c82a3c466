//! Accepting and rejecting tracked changes, and switching Track Changes.

use std::collections::BTreeSet;

use deskhand_base::approval::Risk;
use deskhand_base::changes::{BeforeAfter, Change, Plan, Preview, Segment};
use deskhand_base::text::{count, list};
use deskhand_base::{Failure, Result};
use deskhand_tools::self_test::Case;
use deskhand_tools::{About, Tool};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::edit::{Edit, PickedRevision, PropertyEdit, Resolution, RevisionTally, Verdict};
use crate::model::{
    Counted, Document, Revision, RevisionKind, ShownValue, StoryId, place_of, without_marks,
};
use crate::plan::Planner;
use crate::read::LoadedDocument;
use crate::self_test::setups::{EDIT, FIX, MARKUP, READ, tracked};
use crate::{Word, bindings};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Arguments {
    action: Action,
    /// Their numbers in a fresh read_doc_review.
    #[serde(default)]
    changes: Vec<usize>,
    /// Or all those of these authors.
    #[serde(default)]
    authors: Vec<String>,
    /// Or everyone's.
    all: Option<bool>,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Action {
    Accept,
    Reject,
    TrackOn,
    TrackOff,
}

const NAME: &str = "resolve_doc_changes";

pub fn tool(word: &Word) -> Tool {
    let about = About {
        name: NAME,
        title: "Resolve tracked changes",
        description: "Accepts or rejects tracked changes, which cannot be undone, or switches \
                      Track Changes.",
        needs: bindings::Document::NEEDS_CHANGE_TRACKING_MODE,
    };
    Tool::writes(about, Risk::High, word, async |word, arguments, context| {
        plan(&LoadedDocument::read_with_xml(&word).await?.for_call(&context).document, &arguments)
    })
}

fn plan(document: &Document, arguments: &Arguments) -> Result<Plan<Edit>> {
    match arguments.action {
        Action::Accept => plan_resolution(document, arguments, Verdict::Accept),
        Action::Reject => plan_resolution(document, arguments, Verdict::Reject),
        Action::TrackOn => plan_switch(document, true),
        Action::TrackOff => plan_switch(document, false),
    }
}

fn plan_switch(document: &Document, is_on: bool) -> Result<Plan<Edit>> {
    let mut planner = Planner::new(document);
    if let Some(was_on) = document.is_tracking {
        let edit = PropertyEdit::TrackChanges { is_on: BeforeAfter::new(was_on, is_on) };
        planner.change_properties(edit, "Track Changes".to_owned(), 0);
    }
    let state = ShownValue::Switch(is_on);
    let plan = planner.finish(&|_| format!("Switch Track Changes {state}"));
    plan.map_err(|failure| failure.and(&format!("It is {state}.")))
}

fn plan_resolution(
    document: &Document,
    arguments: &Arguments,
    verdict: Verdict,
) -> Result<Plan<Edit>> {
    if !document.supports.revisions {
        return Err(Failure::invalid(
            "This version of Word lets no add-in accept or reject changes.",
        ));
    }
    let revisions = document.revisions();
    if revisions.is_empty() {
        return Err(Failure::invalid("The document has no tracked changes that can be reached."));
    }
    let mut resolution = Resolution { verdict, picked: Vec::new(), authors: Vec::new() };
    let Arguments { changes, authors, all, .. } = arguments;
    let chosen: Vec<&Revision> = match (&changes[..], &authors[..], all) {
        ([], [], Some(true)) => revisions.iter().collect(),
        ([], [_, ..], None | Some(false)) => {
            resolution.authors = known_authors(&revisions, authors)?;
            revisions
                .iter()
                .filter(|revision| resolution.authors.contains(&revision.author))
                .collect()
        }
        ([_, ..], [], None | Some(false)) => {
            for &number in changes {
                document.require_unmoved(Counted::Change, number)?;
            }
            let indexes = indexes_of(&revisions, changes)?;
            resolution.picked = indexes.iter().map(|&index| pick(&revisions, index)).collect();
            indexes.into_iter().map(|index| &revisions[index]).collect()
        }
        _ => return Err(Failure::invalid("Give one of changes, authors and all.")),
    };

    let mut planner = Planner::new(document);
    let in_body = chosen.iter().filter(|revision| revision.story == StoryId::Body);
    let first_paragraphs: Vec<usize> = in_body.map(|revision| revision.paragraphs.start).collect();
    if first_paragraphs.iter().any(|&index| document.body[index].has_move) {
        planner.plan.warn("Word resolves both halves of a move together.");
    }
    planner.plan.set_irreversible();
    planner.plan.set_preview(chosen.iter().map(|revision| preview(revision, verdict)).collect());

    let before = RevisionTally::of(document);
    let remaining = BeforeAfter::new(before, RevisionTally { hash: None, ..before });
    let edit = PropertyEdit::ResolveRevisions { resolution, remaining };
    let index = first_paragraphs.first().copied().unwrap_or(0);
    planner.change_properties(edit, "Tracked changes".to_owned(), index);
    let verb = match verdict {
        Verdict::Accept => "Accept",
        Verdict::Reject => "Reject",
    };
    planner.finish(&|_| format!("{verb} {}", count(chosen.len(), "tracked change")))
}

/// The authors with these names, as the document spells them.
fn known_authors(revisions: &[Revision], names: &[String]) -> Result<Vec<String>> {
    let known: BTreeSet<&str> = revisions.iter().map(|revision| revision.author.as_str()).collect();
    let mut authors = Vec::new();
    for name in names {
        let lower = name.trim().to_lowercase();
        let similar = || known.iter().find(|author| author.to_lowercase() == lower);
        let Some(&author) = known.get(name.as_str()).or_else(similar) else {
            let known = list(&known, 20);
            return Err(Failure::invalid(format!(
                "“{name}” has no tracked changes. The authors: {known}."
            )));
        };
        authors.push(author.to_owned());
    }
    Ok(authors)
}

/// The indexes of the changes with these numbers, in order and each once.
fn indexes_of(revisions: &[Revision], numbers: &[usize]) -> Result<Vec<usize>> {
    let mut numbers = numbers.to_vec();
    numbers.sort_unstable();
    numbers.dedup();
    let last = revisions.len();
    if let Some(number) = numbers.iter().find(|number| !(1..=last).contains(number)) {
        return Err(Failure::invalid(format!(
            "There is no change {number}: they run from 1 to {last}."
        )));
    }
    Ok(numbers.into_iter().map(|number| number - 1).collect())
}

fn pick(revisions: &[Revision], index: usize) -> PickedRevision {
    let revision = &revisions[index];
    let first_paragraph = revision.paragraphs.start;
    let is_twin = |other: &&Revision| {
        other.story == revision.story
            && other.kind == revision.kind
            && other.author == revision.author
            && other.paragraphs.contains(&first_paragraph)
    };
    PickedRevision {
        paragraph: revision.story.at(first_paragraph),
        kind: revision.kind,
        author: revision.author.clone(),
        earlier_twin_count: revisions[..index].iter().filter(is_twin).count(),
        twin_count: revisions.iter().filter(is_twin).count(),
    }
}

/// Words that go for good are shown as removed, and those that stay for good as added.
fn preview(revision: &Revision, verdict: Verdict) -> Change {
    let text = without_marks(&revision.text);
    let segment =
        match (revision.kind, verdict) {
            (RevisionKind::Formatting, _) => Segment::Kept(text),
            (RevisionKind::Insertion, Verdict::Accept)
            | (RevisionKind::Deletion, Verdict::Reject) => Segment::Added(text),
            (RevisionKind::Insertion, Verdict::Reject)
            | (RevisionKind::Deletion, Verdict::Accept) => Segment::Removed(text),
        };
    let mut place = place_of(&revision.part_name, revision.paragraphs.start);
    place.label += &format!(", {} by {}", revision.kind.verb(), revision.author);
    Change { place, preview: Preview::Text(vec![Segment::Kept(revision.lead.clone()), segment]) }
}

pub fn cases(word: &Word) -> Vec<Case> {
    const ACCEPT: &str = r#"{"action":"accept","all":true}"#;
    vec![tracked(word, Case::new("Accept tracked changes", NAME, ACCEPT)).given(EDIT, FIX).shows(
        READ,
        MARKUP,
        &["[1] Sales rose in the spring."],
    )]
}
