//! Rejecting the tracked changes of an edit, and no others.
//!
//! Word joins the changes of one kind and one author where they touch, and records ours under the
//! user's name. So a rejection can take some of the user's changes along. Those are made again.

use std::collections::HashMap;

use deskhand_base::Result;
use deskhand_base::text::{Lean, Rewrite, Splice, is_mark};

use super::revisions::{ListedRevision, load_revisions, resolving_calls};
use super::session::{BATCH_SIZE, Calls, WriteContext, WriteSession, insist};
use super::text::{ParagraphSplices, type_splices};
use super::track_changes::Tracking;
use crate::bindings::{self, TrackedChange};
use crate::edit::Verdict;
use crate::model::{
    Document, Paragraph, ParagraphId, ParagraphSpan, Revision, RevisionKind, sort_by_number,
};

/// The tracked changes of one reading, of which some are chosen to be rejected.
pub struct Choice {
    revisions: Vec<Revision>,
    by_paragraph: HashMap<ParagraphId, Vec<usize>>,
    is_chosen: Vec<bool>,
}

/// The changes of one kind and author that share paragraphs, and so are listed together.
pub struct Cluster {
    pub span: ParagraphSpan,
    pub kind: RevisionKind,
    pub author: String,
    /// Whether each of them is chosen, in order.
    chosen: Vec<bool>,
    /// Word's objects for those that are to be rejected, once they are listed.
    pub handles: Vec<TrackedChange>,
    /// Word lists the changes as the XML has them. Otherwise the handles are those of all.
    pub is_exact: bool,
}

impl Choice {
    pub fn new(document: &Document) -> Self {
        let revisions = if document.supports.revisions { document.revisions() } else { Vec::new() };
        let mut by_paragraph: HashMap<ParagraphId, Vec<usize>> = HashMap::new();
        for (number, revision) in revisions.iter().enumerate() {
            for index in revision.paragraphs.clone() {
                by_paragraph.entry(revision.story.at(index)).or_default().push(number);
            }
        }
        Self { is_chosen: vec![false; revisions.len()], revisions, by_paragraph }
    }

    /// The changes in a paragraph, each with the number by which it is chosen.
    pub fn at(&self, id: ParagraphId) -> impl Iterator<Item = (usize, &Revision)> {
        let numbers = self.by_paragraph.get(&id).into_iter().flatten();
        numbers.filter_map(|&number| Some((number, self.revisions.get(number)?)))
    }

    pub fn choose(&mut self, numbers: Vec<usize>) {
        for number in numbers {
            if let Some(is_chosen) = self.is_chosen.get_mut(number) {
                *is_chosen = true;
            }
        }
    }

    /// The clusters that have a chosen change, in order.
    pub fn clusters(&self) -> Vec<Cluster> {
        let mut clusters: Vec<Cluster> = Vec::new();
        let mut latest = HashMap::new();
        for (revision, &is_chosen) in self.revisions.iter().zip(&self.is_chosen) {
            let Revision { story, paragraphs, kind, author, .. } = revision;
            let position = latest.entry((*story, *kind as u8, author)).or_insert(usize::MAX);
            match clusters.get_mut(*position).filter(|open| paragraphs.start < open.span.range.end)
            {
                Some(open) => {
                    open.span.range.end = paragraphs.end;
                    open.chosen.push(is_chosen);
                }
                None => {
                    *position = clusters.len();
                    clusters.push(Cluster {
                        chosen: vec![is_chosen],
                        ..Cluster::of_all(story.span(paragraphs.clone()), *kind, author)
                    });
                }
            }
        }
        clusters.retain(|cluster| cluster.chosen.contains(&true));
        clusters
    }
}

impl Cluster {
    /// Whatever Word lists of this kind and author in these paragraphs.
    pub fn of_all(span: ParagraphSpan, kind: RevisionKind, author: &str) -> Self {
        let author = author.to_owned();
        Self { span, kind, author, chosen: Vec::new(), handles: Vec::new(), is_exact: false }
    }

    fn take_handles(&mut self, mut listed: Vec<ListedRevision>) {
        listed.retain(|listed| listed.kind == Some(self.kind) && listed.author == self.author);
        self.is_exact = listed.len() == self.chosen.len();
        let is_wanted = |nth: usize| !self.is_exact || self.chosen.get(nth) == Some(&true);
        let wanted = listed.into_iter().enumerate().filter(|(nth, _)| is_wanted(*nth));
        self.handles = wanted.map(|(_, listed)| listed.handle).collect();
    }
}

/// Asks Word for the changes of the clusters. Some versions fail on a tracked move (office-js
/// #5535), so the clusters with one are asked for apart, and may be left without handles.
pub async fn list(context: &WriteContext<'_>, clusters: &mut [Cluster]) -> Result<()> {
    let has_move = |cluster: &&mut Cluster| {
        without_moves(context, &cluster.span).ids().any(|id| context.paragraph(id).has_move)
    };
    let (mut with_moves, mut plain): (Vec<_>, Vec<_>) = clusters.iter_mut().partition(has_move);
    let whole = |span: &ParagraphSpan| context.whole_range(&without_moves(context, span));
    list_some(context, &mut plain, &whole).await?;
    if list_some(context, &mut with_moves, &whole).await.is_err() {
        // A change to a paragraph's own formatting is also listed at its end, away from the move.
        with_moves.retain(|cluster| {
            let end = &context.paragraph(cluster.span.last()).end;
            cluster.kind == RevisionKind::Formatting && end.is_reformatted() && !end.is_inserted()
        });
        list_some(context, &mut with_moves, &|span| context.end_range(span.last())).await.ok();
    }
    Ok(())
}

/// A span without the paragraphs at its ends that have a move, unless all have one.
fn without_moves(context: &WriteContext, span: &ParagraphSpan) -> ParagraphSpan {
    let plain = || span.ids().filter(|&id| !context.paragraph(id).has_move);
    match plain().next().zip(plain().next_back()) {
        Some((first, last)) => span.story.span(first.index..last.index + 1),
        None => span.clone(),
    }
}

async fn list_some(
    context: &WriteContext<'_>,
    clusters: &mut [&mut Cluster],
    range_of: &dyn Fn(&ParagraphSpan) -> Result<bindings::Range>,
) -> Result<()> {
    let total = clusters.len();
    for (nth, batch) in clusters.chunks_mut(BATCH_SIZE).enumerate() {
        context.session.between_batches("Reading tracked changes", nth * BATCH_SIZE, total)?;
        let mut loads = Vec::new();
        for cluster in batch.iter() {
            loads.push(load_revisions(&range_of(&cluster.span)?.get_tracked_changes()));
        }
        for (cluster, listed) in batch.iter_mut().zip(context.loaded.read_all(loads).await?) {
            cluster.take_handles(listed);
        }
    }
    Ok(())
}

/// Rejects the changes of clusters that have been listed.
pub async fn reject(context: &WriteContext<'_>, clusters: &[Cluster]) -> Result<()> {
    context.send(context.session.tracking(), rejections(clusters)).await
}

fn rejections(clusters: &[Cluster]) -> Calls<'static> {
    let mut listed = Vec::new();
    for Cluster { kind, author, handles, .. } in clusters {
        for handle in handles.iter().cloned() {
            listed.push(ListedRevision { handle, kind: Some(*kind), author: author.clone() });
        }
    }
    resolving_calls(listed, Verdict::Reject)
}

/// Lists and rejects the changes of the clusters, and sends `along` right behind that. `finish` gets
/// the next reading, to make again what else has gone. No rollback would do so, and it therefore
/// runs after a failure as after Stop.
pub async fn reject_and_finish(
    context: &WriteContext<'_>,
    mut clusters: Vec<Cluster>,
    along: Calls<'_>,
    finish: impl AsyncFnOnce(&WriteContext) -> Result<()>,
) -> Result<()> {
    if clusters.is_empty() {
        return Ok(());
    }
    list(context, &mut clusters).await?;
    let session = context.session;
    let batches = session.batches_sent();
    let tracking = if along.is_empty() { session.tracking() } else { Tracking::On };
    let mut calls = rejections(&clusters);
    calls.append(along);
    let sent = context.send(tracking, calls).await;
    if session.batches_sent() == batches {
        return sent;
    }
    sent.and(session.finish_on_reading(Ok(()), finish).await)
}

/// What a paragraph is to read once deletions have been rejected.
pub struct Wanted {
    pub text: String,
    pub is_end_deleted: bool,
    pub is_row_deleted: bool,
    /// How words are typed that it lacks.
    pub missing: Tracking,
    /// The removal of our old words from where the rejection is expected to put them by mistake.
    /// Any other words that are too many were a deletion of the user's.
    pub misplaced: Option<Rewrite>,
}

impl Wanted {
    pub fn like(paragraph: &Paragraph) -> Self {
        Self {
            text: paragraph.text.clone(),
            is_end_deleted: paragraph.end.is_deleted(),
            is_row_deleted: paragraph.row_revision == Some(RevisionKind::Deletion),
            missing: Tracking::Off,
            misplaced: None,
        }
    }
}

/// Adds the paragraphs that rejecting the clusters can change, to stay as they are.
pub fn keep_the_rest(
    context: &WriteContext,
    clusters: &[Cluster],
    wanted: &mut HashMap<ParagraphId, Wanted>,
) {
    for id in clusters.iter().flat_map(|cluster| cluster.span.ids()) {
        wanted.entry(id).or_insert_with(|| Wanted::like(context.paragraph(id)));
    }
}

/// Deletes again what a rejection has brought back besides, and types what it has not.
pub async fn mend(session: &WriteSession, wanted: HashMap<ParagraphId, Wanted>) -> Result<()> {
    if wanted.is_empty() {
        return Ok(());
    }
    let mut wanted = Vec::from_iter(wanted);
    sort_by_number(&mut wanted, |(id, _)| id.index);
    insist(async || mend_once(session, &wanted).await).await.map_err(|failure| {
        failure.and("A tracked deletion of yours beside the change may have been rejected with it.")
    })
}

async fn mend_once(session: &WriteSession, wanted: &[(ParagraphId, Wanted)]) -> Result<()> {
    let loaded = session.read().await?;
    let context = session.context(&loaded, wanted.iter().map(|(id, _)| id.story).collect()).await?;
    let (mut tracked, mut untracked) = (Vec::new(), Vec::new());
    let mut deletions = Calls::default();
    let mut deleted_row = None;
    for &(id, ref wanted) in wanted {
        let (paragraph, handle) = (context.paragraph(id), context.handle(id)?);
        if paragraph.cell.zip(deleted_row).is_some_and(|(cell, row)| cell.is_in_row_of(row)) {
            continue;
        }
        if wanted.is_row_deleted && paragraph.row_revision != Some(RevisionKind::Deletion) {
            deleted_row = paragraph.cell;
            deletions.add(|| handle.parent_table_cell().parent_row().delete());
            continue;
        }
        let loses_end = wanted.is_end_deleted && !paragraph.end.is_deleted();
        if loses_end && wanted.text.is_empty() {
            let whole = context.whole_range(&id.span())?;
            deletions.add(move || whole.delete());
            continue;
        }
        if loses_end {
            let end = context.end_range(id)?;
            deletions.add(move || end.delete());
        }
        let misplaced =
            wanted.misplaced.as_ref().filter(|removal| removal.before() == paragraph.text);
        let splices = match &misplaced {
            Some(removal) => removal.writes(),
            None => narrowed(&Rewrite::between(&paragraph.text, &wanted.text)).writes(),
        };
        let has_surplus = splices.iter().any(|splice| !splice.range.is_empty());
        let tracking =
            if has_surplus { Tracking::from(misplaced.is_none()) } else { wanted.missing };
        let group = if tracking == Tracking::On { &mut tracked } else { &mut untracked };
        if !splices.is_empty() {
            group.push(ParagraphSplices { paragraph: id, splices });
        }
    }
    type_splices(&context, untracked, Tracking::Off, true).await?;
    type_splices(&context, tracked, Tracking::On, true).await?;
    context.send(Tracking::On, deletions).await
}

/// The same change, which leaves the letters alone that a word keeps as it grows or shrinks.
fn narrowed(rewrite: &Rewrite) -> Rewrite {
    let mut splices = Vec::new();
    for splice in rewrite.splices() {
        // A note's mark counts as part of the word before it.
        let old = rewrite.before()[splice.range.clone()].trim_end_matches(is_mark);
        let new = splice.text.trim_end_matches(is_mark);
        let (start, end) = (splice.range.start, splice.range.start + old.len());
        let sides = match (old.find(new), new.split_once(old)) {
            _ if old.is_empty() || new.is_empty() => None,
            (Some(at), _) => Some([(start..start + at, ""), (start + at + new.len()..end, "")]),
            (_, Some((head, tail))) => Some([(start..start, head), (end..end, tail)]),
            (None, None) => None,
        };
        let Some(sides) = sides else {
            splices.push(splice.clone());
            continue;
        };
        for ((range, text), lean) in sides.into_iter().zip([Lean::Right, Lean::Left]) {
            if !range.is_empty() || !text.is_empty() {
                splices.push(Splice { range, text: text.to_owned(), lean });
            }
        }
    }
    Rewrite::new(rewrite.before(), splices)
}
