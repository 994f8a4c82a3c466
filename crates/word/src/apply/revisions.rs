//! Accepting and rejecting tracked changes. They have no ids, so each write starts from a fresh
//! list of them.

use deskhand_base::{Failure, FailureKind, Result};
use deskhand_office::{Collection, Load, Loads};

use super::session::{Calls, WriteContext};
use crate::bindings::{Body, TrackedChange, TrackedChangeCollection, TrackedChangeType};
use crate::edit::{PickedRevision, Resolution, Verdict};
use crate::model::{Document, RevisionKind, StoryId, sort_by_number};

/// A tracked change as Word lists it.
#[derive(Clone)]
pub struct ListedRevision {
    pub handle: TrackedChange,
    /// The kind is `None` for one that the model does not know.
    pub kind: Option<RevisionKind>,
    pub author: String,
}

pub fn load_revisions(changes: &TrackedChangeCollection) -> Load<Vec<ListedRevision>> {
    let listed = |(handle, (kind, author))| {
        let kind = match kind {
            TrackedChangeType::Added => Some(RevisionKind::Insertion),
            TrackedChangeType::Deleted => Some(RevisionKind::Deletion),
            TrackedChangeType::Formatted => Some(RevisionKind::Formatting),
            TrackedChangeType::None | TrackedChangeType::Unlisted => None,
        };
        ListedRevision { handle, kind, author }
    };
    let items = changes.items((TrackedChange::TYPE, TrackedChange::AUTHOR));
    items.then(move |items| items.into_iter().map(listed).collect())
}

pub fn resolving_calls(mut listed: Vec<ListedRevision>, verdict: Verdict) -> Calls<'static> {
    // Formatting is resolved first, and the rest from the end, so that no change is gone before its
    // turn.
    sort_by_number(&mut listed, |revision| {
        usize::from(revision.kind == Some(RevisionKind::Formatting))
    });
    let mut calls = Calls::default();
    for ListedRevision { handle, .. } in listed.into_iter().rev() {
        calls.add(move || match verdict {
            Verdict::Accept => handle.accept(),
            Verdict::Reject => handle.reject(),
        });
    }
    calls
}

pub async fn resolve_revisions(context: &WriteContext<'_>, resolution: &Resolution) -> Result<()> {
    let Resolution { verdict, picked, authors } = resolution;
    if !picked.is_empty() {
        return resolve_picked(context, picked, *verdict).await;
    }
    let mut stories: Vec<StoryId> =
        context.document.revisions().iter().map(|revision| revision.story).collect();
    stories.dedup();
    // The body comes last, as its changes can take notes and sections away.
    for story in stories.into_iter().rev() {
        let bodies = context.loaded.bodies(story).await?;
        if authors.is_empty() {
            resolve_all(context, &bodies, *verdict).await?;
        } else {
            resolve_by_authors(context, &bodies, authors, *verdict).await?;
        }
    }
    Ok(())
}

async fn resolve_picked(
    context: &WriteContext<'_>,
    picked: &[PickedRevision],
    verdict: Verdict,
) -> Result<()> {
    let stories = picked.iter().map(|picked| picked.paragraph.story).collect();
    let context = context.session.context(context.loaded, stories).await?;
    let mut loads = Vec::new();
    for picked in picked {
        let paragraph = context.whole_range(&picked.paragraph.span())?;
        loads.push(load_revisions(&paragraph.get_tracked_changes()));
    }
    let lists = context.loaded.read_all(loads).await;
    let lists = lists.map_err(|failure| blame_moves(failure, context.document))?;

    let mut chosen = Vec::new();
    for (mut twins, picked) in lists.into_iter().zip(picked) {
        let author = &picked.author;
        twins.retain(|revision| revision.kind == Some(picked.kind) && revision.author == *author);
        if twins.len() != picked.twin_count {
            let message = format!("Word lists the changes of {author} there in another way.");
            let advice =
                "Resolve all of that author's, or tell the user to resolve this one by hand.";
            return Err(Failure::host(message).advise(advice));
        }
        chosen.push(twins.swap_remove(picked.earlier_twin_count));
    }
    context.send(context.session.tracking(), resolving_calls(chosen, verdict)).await
}

async fn resolve_all(context: &WriteContext<'_>, bodies: &[Body], verdict: Verdict) -> Result<()> {
    let calls = Calls::of(|| {
        for changes in bodies.iter().map(Body::get_tracked_changes) {
            match verdict {
                Verdict::Accept => changes.accept_all(),
                Verdict::Reject => changes.reject_all(),
            }
        }
    });
    let outcome = context.send(context.session.tracking(), calls).await;
    outcome.map_err(|failure| blame_moves(failure, context.document))
}

/// One change can take another along, as a move does its other half, and the batch then fails at
/// that one. So a failure is followed by a new list, for as long as the lists get shorter.
async fn resolve_by_authors(
    context: &WriteContext<'_>,
    bodies: &[Body],
    authors: &[String],
    verdict: Verdict,
) -> Result<()> {
    let mut previous_count = usize::MAX;
    let mut outcome = Ok(());
    loop {
        let loads: Vec<_> =
            bodies.iter().map(|body| load_revisions(&body.get_tracked_changes())).collect();
        let lists = context.loaded.batch.read(loads).await;
        let mut listed = lists.map_err(|failure| blame_moves(failure, context.document))?.concat();
        listed.retain(|revision| authors.contains(&revision.author));
        if listed.is_empty() {
            return Ok(());
        }
        if listed.len() >= previous_count {
            return outcome;
        }
        previous_count = listed.len();
        outcome = context.send(context.session.tracking(), resolving_calls(listed, verdict)).await;
        match &outcome {
            Err(failure) if failure.kind != FailureKind::Stopped => {}
            _ => return outcome,
        }
    }
}

/// Some versions of Word fail on any document with a tracked move (office-js #5535).
fn blame_moves(failure: Failure, document: &Document) -> Failure {
    if !document.body.iter().any(|paragraph| paragraph.has_move) {
        return failure;
    }
    failure.advise(
        "Some versions of Word fail on a tracked move. The user must resolve the moves by hand \
         first.",
    )
}
