//! Accepting and rejecting tracked changes, which have no ids.

use std::ops::Range;

use deskhand_base::{Failure, FailureKind, Result};

use super::Pick;
use super::pen::{Calls, Desk};
use crate::bindings::{TrackedChange, TrackedChangeCollection, TrackedChangeType};
use crate::document::Flow;
use crate::revisions;
use deskhand_office::{Collection, Load};

type Listed = Vec<(TrackedChange, (TrackedChangeType, String))>;

fn listed(changes: &TrackedChangeCollection) -> Load<Listed> {
    changes.items((TrackedChange::TYPE, TrackedChange::AUTHOR))
}

/// Rejects some of the changes in stretches of paragraphs, which are in order.
pub async fn reject(
    desk: &Desk<'_>,
    mut stretches: Vec<(Flow, Range<usize>)>,
    is_ours: impl Fn(TrackedChangeType, &str) -> bool,
) -> Result<()> {
    // One change can run through several paragraphs, and must be rejected once.
    stretches.dedup_by(|next, kept| {
        (next.0 == kept.0 && next.1.start == kept.1.end).then(|| kept.1.end = next.1.end).is_some()
    });
    let loads = stretches
        .into_iter()
        .map(|(flow, range)| Ok(listed(&desk.whole(flow, range)?.get_tracked_changes())));
    let loads: Vec<_> = loads.collect::<Result<_>>()?;
    let mut changes =
        if loads.is_empty() { Vec::new() } else { desk.live.batch.read(loads).await?.concat() };
    changes.retain(|(_, (kind, author))| is_ours(*kind, author));
    settle(desk, changes, false).await
}

/// Formatting goes first, and the rest from the end, so that no change is gone before its turn.
async fn settle(desk: &Desk<'_>, mut changes: Listed, accepts: bool) -> Result<()> {
    let mut calls = Calls::default();
    changes.sort_by_key(|(_, (kind, _))| *kind == TrackedChangeType::Formatted);
    changes.into_iter().rev().for_each(|(change, _)| {
        calls.add(move || if accepts { change.accept() } else { change.reject() })
    });
    desk.run(desk.pen.is_tracking(), calls).await
}

pub async fn resolve(
    desk: &Desk<'_>,
    accepts: bool,
    picks: &[Pick],
    authors: &[String],
) -> Result<()> {
    let live = desk.live;
    let explain = |failure: Failure| {
        // office-js #5535
        let advice = "Some versions of Word fail on a tracked move. The user must resolve the moves by hand first.";
        if live.document.body.iter().any(|it| it.has_move) {
            failure.advise(advice)
        } else {
            failure
        }
    };
    if !picks.is_empty() {
        let desk = desk.pen.desk(live, picks.iter().map(|it| it.flow)).await?;
        let loads = picks.iter().map(|it| {
            Ok(listed(&desk.whole(it.flow, it.paragraph..it.paragraph + 1)?.get_tracked_changes()))
        });
        let mut chosen = Vec::new();
        for (mut changes, pick) in live
            .batch
            .read(loads.collect::<Result<Vec<_>>>()?)
            .await
            .map_err(explain)?
            .into_iter()
            .zip(picks)
        {
            changes.retain(|(_, (kind, author))| *kind == pick.kind && *author == pick.author);
            if changes.len() != pick.of {
                return Err(Failure::host(format!(
                    "Word lists the changes of {} there in another way.",
                    pick.author
                ))
                .advise(
                    "Resolve all of that author's, or tell the user to resolve this one by hand.",
                ));
            }
            chosen.push(changes.swap_remove(pick.nth));
        }
        return settle(&desk, chosen, accepts).await;
    }
    let mut flows: Vec<Flow> = revisions::all(&live.document).iter().map(|it| it.flow).collect();
    flows.dedup();
    // The body comes last, as its changes can take notes and sections away.
    for flow in flows.into_iter().rev() {
        let bodies = live.bodies(flow).await?;
        if authors.is_empty() {
            let all = || bodies.iter().map(|it| it.get_tracked_changes());
            let queue =
                || all().for_each(|it| if accepts { it.accept_all() } else { it.reject_all() });
            desk.write(desk.pen.is_tracking(), queue).await.map_err(explain)?;
            continue;
        }
        // One change can take another along, as a move does its other half. So a failure is followed by a new list.
        let (mut left, mut outcome) = (usize::MAX, Ok(()));
        loop {
            let loads: Vec<_> = bodies.iter().map(|it| listed(&it.get_tracked_changes())).collect();
            let mut changes = live.batch.read(loads).await.map_err(explain)?.concat();
            changes.retain(|(_, (_, author))| authors.contains(author));
            match changes.len() {
                0 => break,
                count if count >= left => return outcome,
                count => left = count,
            }
            outcome = settle(desk, changes, accepts).await;
            match &outcome {
                Ok(()) => break,
                Err(failure) if failure.kind == FailureKind::Stopped => return outcome,
                Err(_) => {}
            }
        }
    }
    Ok(())
}
