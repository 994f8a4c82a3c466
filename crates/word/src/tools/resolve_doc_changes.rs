use std::collections::BTreeSet;

use deskhand_base::approval::Risk;
use deskhand_base::changes::Plan;
use deskhand_base::changes::{Change, Preview, Segment};
use deskhand_base::text::{count, is_mark, list};
use deskhand_base::{Failure, Result};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::Word;
use crate::bindings::{self, TrackedChangeType};
use crate::document::{Document, Flow, place};
use crate::draft::Draft;
use crate::edit::{DIGEST, Edit, Key, Pick};
use crate::formatting::switch;
use crate::live::Live;
use crate::revisions::{self, Revision};
use crate::self_test::setups::{EDIT, FIX, MARKUP, READ, tracked};
use deskhand_tools::self_test::Case;
use deskhand_tools::{About, Tool};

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
        description: "Accepts or rejects tracked changes, which cannot be undone, or switches Track Changes.",
        needs: bindings::Document::NEEDS_CHANGE_TRACKING_MODE,
    };
    Tool::writes(about, Risk::High, word, async |word, arguments, _| {
        plan(&Live::read_whole(&word).await?.document, arguments)
    })
}

fn plan(document: &Document, arguments: Arguments) -> Result<Plan<Edit>> {
    let (mut draft, accepts) = (Draft::new(document), arguments.action == Action::Accept);
    if matches!(arguments.action, Action::TrackOn | Action::TrackOff) {
        let state = switch(arguments.action == Action::TrackOn);
        draft.swap(Key::Tracking, "Track Changes".to_owned(), 0, |it| {
            it.values_mut().for_each(|it| it.clone_from(&state))
        });
        return draft
            .finish(|_| format!("Switch Track Changes {state}"))
            .map_err(|it| it.and(&format!("It is {state}.")));
    } else if !document.can.withdraw {
        return Err(Failure::invalid(
            "This version of Word lets no add-in accept or reject changes.",
        ));
    }
    let all = revisions::all(document);
    let (chosen, authors) = choose(&all, &arguments)?;
    let picks =
        chosen.iter().filter(|_| !arguments.changes.is_empty()).map(|it| pick(&all, it)).collect();
    let first = chosen.iter().find(|it| it.flow == Flow::Body).map_or(0, |it| it.paragraphs.start);
    let moves = chosen
        .iter()
        .any(|it| it.flow == Flow::Body && document.body[it.paragraphs.start].has_move);
    draft.warn(moves, "Word resolves both halves of a move together.");
    draft.is_final = true;
    draft.swap(
        Key::Revisions { accepts, picks, authors },
        "Tracked changes".to_owned(),
        first,
        |it| _ = it.remove(DIGEST),
    );
    let verb = if accepts { "Accept" } else { "Reject" };
    let mut plan = draft.finish(|_| format!("{verb} {}", count(chosen.len(), "tracked change")))?;
    plan.proposal.changes = chosen.into_iter().map(|it| shown(it, accepts)).collect();
    Ok(plan)
}

/// With the authors as the document spells them.
fn choose<'a>(
    all: &'a [Revision],
    arguments: &Arguments,
) -> Result<(Vec<&'a Revision>, Vec<String>)> {
    let known: BTreeSet<&String> = all.iter().map(|it| &it.author).collect();
    let author = |name: &String| {
        let found = known
            .get(name)
            .or_else(|| known.iter().find(|it| it.to_lowercase() == name.trim().to_lowercase()));
        let missing = || {
            Failure::invalid(format!(
                "“{name}” has no tracked changes. The authors: {}.",
                list(&known, 20)
            ))
        };
        found.map(|it| (*it).clone()).ok_or_else(missing)
    };
    let change = |number: &usize| {
        let missing = || {
            Failure::invalid(format!(
                "There is no change {number}: they run from 1 to {}.",
                all.len()
            ))
        };
        all.get(number.wrapping_sub(1)).ok_or_else(missing)
    };
    match (&arguments.changes[..], &arguments.authors[..], arguments.all == Some(true)) {
        _ if all.is_empty() => {
            Err(Failure::invalid("The document has no tracked changes that can be reached."))
        }
        ([], [], true) => Ok((all.iter().collect(), Vec::new())),
        ([], names @ [_, ..], false) => {
            let authors = names.iter().map(author).collect::<Result<Vec<_>>>()?;
            Ok((all.iter().filter(|it| authors.contains(&it.author)).collect(), authors))
        }
        (numbers @ [_, ..], [], false) => Ok((
            BTreeSet::from_iter(numbers).into_iter().map(change).collect::<Result<_>>()?,
            Vec::new(),
        )),
        _ => Err(Failure::invalid("Give one of changes, authors and all.")),
    }
}

fn pick(all: &[Revision], revision: &Revision) -> Pick {
    let Revision { flow, kind, ref author, ref paragraphs, .. } = *revision;
    let is_alike = |it: &&Revision| {
        (it.flow, it.kind, &it.author) == (flow, kind, author)
            && it.paragraphs.contains(&paragraphs.start)
    };
    let alike: Vec<&Revision> = all.iter().filter(is_alike).collect();
    let nth = alike.iter().position(|it| std::ptr::eq(*it, revision)).unwrap_or(0);
    Pick { flow, paragraph: paragraphs.start, kind, author: author.clone(), nth, of: alike.len() }
}

/// What goes for good is shown as removed, and what stays for good as added.
fn shown(revision: &Revision, accepts: bool) -> Change {
    let text = revision.text.replace(is_mark, "");
    let segment = match revision.kind {
        TrackedChangeType::Formatted => Segment::Kept(text),
        kind if (kind == TrackedChangeType::Added) == accepts => Segment::Added(text),
        _ => Segment::Removed(text),
    };
    let mut place = place(&revision.story, revision.paragraphs.start);
    place.label += &format!(", {} by {}", revision.verb(), revision.author);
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
