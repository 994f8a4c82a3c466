//! Changing the words of a paragraph, and withdrawing such a change while it is still a tracked one.

use std::collections::HashMap;
use std::ops::Range;

use deskhand_base::Result;
use deskhand_base::text::{Lean, Rewrite, Splice, is_mark};
use serde::{Deserialize, Serialize};

use super::pen::{Calls, Desk, Job, spanning};
use super::{Act, Course, Original, adrift, dress, originals};
use crate::bindings::{
    self, InsertLocation, ParagraphInsertTextLocation, TrackedChange, TrackedChangeType,
};
use crate::document::Flow;
use crate::look::Look;
use crate::paragraph::{InlayKind, Paragraph};
use crate::revisions::{self, Revision};
use deskhand_office::Collection;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Words {
    pub rewrite: Rewrite,
    /// The formatting before and after, where writing the words does not give it by itself.
    pub looks: [Option<Look>; 2],
    /// What undo puts over the old words once it has written them.
    #[serde(default)]
    pub originals: Vec<Original>,
    /// Of the paragraph as the edit left it.
    #[serde(default)]
    pub seal: u32,
}

impl Words {
    pub fn measured(&self, paragraph: &Paragraph, course: Course) -> Self {
        let mut words = Self { rewrite: self.rewrite.measured(&paragraph.text), ..self.clone() };
        if words.originals.iter().any(|it| it.is_wide) {
            let seal = originals::seal(paragraph, &words.rewrite);
            match course {
                Course::Planned => words.seal = seal,
                // A wide one would bring back a change beside the words that someone has accepted since.
                Course::Made if seal != self.seal => words.originals.retain(|it| !it.is_wide),
                _ => {}
            }
        }
        words
    }
}

/// Where a splice is written.
#[derive(Debug, PartialEq)]
pub enum Site {
    /// Over this text, or at its start or end.
    Text(Range<usize>, InsertLocation),
    Paragraph(ParagraphInsertTextLocation),
}

impl Site {
    pub fn of(splice: &Splice, text: &str) -> Self {
        let at = splice.range.start;
        match splice.anchor(text) {
            _ if !splice.range.is_empty() => {
                Self::Text(splice.range.clone(), InsertLocation::Replace)
            }
            Some((anchor, Lean::Left)) => Self::Text(anchor, InsertLocation::End),
            Some((anchor, Lean::Right)) => Self::Text(anchor, InsertLocation::Start),
            None if at == text.len() => Self::Paragraph(ParagraphInsertTextLocation::End),
            // No search reaches between two marks, so the words go before the first.
            None => match text[..at].char_indices().rfind(|&(_, c)| !is_mark(c)) {
                Some((start, c)) => Self::Text(start..start + c.len_utf8(), InsertLocation::End),
                None => Self::Paragraph(ParagraphInsertTextLocation::Start),
            },
        }
    }

    pub fn is_hidden(splice: &Splice, paragraph: &Paragraph) -> bool {
        matches!(Self::of(splice, &paragraph.text), Self::Text(range, _) if paragraph.formats_in(range.clone()).any(|it| it.is_hidden))
    }
}

/// The splices for one paragraph, last first.
pub type Splices = (Flow, usize, Vec<Splice>);

pub async fn write(desk: &Desk<'_>, jobs: &[Job<'_>]) -> Result<()> {
    let is_tracked = jobs.iter().any(|(edit, _)| edit.is_tracked);
    let rewrites = jobs.iter().filter_map(|(edit, range)| match &edit.act {
        Act::Words(words) => Some((*edit, range.start, words)),
        _ => None,
    });
    let (mut written, mut withdrawn, mut rejected) = (Vec::new(), Vec::new(), Vec::new());
    let (mut all, mut listed) = (HashMap::new(), Vec::new());
    let mut undone = HashMap::new();
    for (edit, index, words @ Words { rewrite, .. }) in rewrites {
        undone.extend((edit.course == Course::Undo).then_some(((edit.flow, index), words)));
        if edit.course == Course::Undo && edit.can_withdraw {
            let deletions = all.entry(edit.flow).or_insert_with(|| {
                let mut all = revisions::in_flow(edit.flow, &desk.map.flow(edit.flow).paragraphs);
                all.retain(|it| it.kind == TrackedChangeType::Deleted);
                all
            });
            let rest =
                deletions[deletions.partition_point(|it| it.paragraphs.end <= index)..].iter();
            let here: Vec<&Revision> = rest.take_while(|it| it.paragraphs.start <= index).collect();
            if let Some(ours) = ours(desk.paragraph(edit.flow, index), rewrite, &here) {
                let load = desk
                    .content(edit.flow, index)?
                    .get_tracked_changes()
                    .items((TrackedChange::TYPE, TrackedChange::AUTHOR));
                let authors: Vec<String> =
                    here.iter().filter(|it| it.text != "\n").map(|it| it.author.clone()).collect();
                let ours: Vec<usize> = ours
                    .into_iter()
                    .map(|nth| here[..nth].iter().filter(|it| it.text != "\n").count())
                    .collect();
                listed.push((load, ((edit.flow, index, rewrite.writes()), authors, ours)));
                continue;
            }
        }
        written.push((edit.flow, index, rewrite.writes()));
    }
    let (loads, listed): (Vec<_>, Vec<_>) = listed.into_iter().unzip();
    let changes = if loads.is_empty() { Vec::new() } else { desk.live.batch.read(loads).await? };
    for (mut changes, (mut splices, authors, ours)) in changes.into_iter().zip(listed) {
        changes.retain(|(_, (kind, _))| *kind == TrackedChangeType::Deleted);
        if changes.iter().map(|(_, (_, author))| author).eq(&authors) {
            rejected.extend(ours.into_iter().rev().map(|nth| changes[nth].0.clone()));
            splices.2.retain(|splice| !splice.range.is_empty());
            splices.2.iter_mut().for_each(|splice| splice.text.clear());
            withdrawn.push(splices);
        } else {
            written.push(splices);
        }
    }

    let mut calls = ready(desk, &withdrawn, false).await?;
    rejected.into_iter().for_each(|change| calls.add(move || change.reject()));
    let is_hidden = |(flow, index, splices): &&Splices| {
        splices.iter().any(|it| Site::is_hidden(it, desk.paragraph(*flow, *index)))
    };
    let (hidden, is_undo) = (
        Vec::from_iter(written.iter().filter(is_hidden).map(|it| (it.0, it.1))),
        !undone.is_empty(),
    );
    let manner = Manner { is_tracked, is_undo };
    if hidden.is_empty() {
        write_shown(desk, calls, &written, manner).await?;
    } else {
        desk.run(false, calls).await?;
        write_hidden(desk, &written, hidden, manner).await?;
    }
    let returned = written
        .iter()
        .filter_map(|&(flow, index, _)| Some((flow, index, *undone.get(&(flow, index))?)));
    originals::write(desk.pen, returned.collect()).await
}

/// Which of a paragraph's deletions hold exactly what `rewrite` puts back, if all that it takes out is an insertion.
fn ours(paragraph: &Paragraph, rewrite: &Rewrite, deletions: &[&Revision]) -> Option<Vec<usize>> {
    let mut ours = Vec::new();
    for touching in rewrite.splices().chunk_by(|a, b| a.range.end == b.range.start) {
        let range = touching[0].range.start..touching[touching.len() - 1].range.end;
        let text: String = touching.iter().map(|splice| splice.text.as_str()).collect();
        if paragraph.formats_in(range.clone()).any(|format| format.inserted_by.is_none()) {
            return None;
        } else if text.is_empty() {
            continue;
        }
        let is_here =
            |it: &Revision| it.paragraphs.len() == 1 && (range.start..=range.end).contains(&it.at);
        let by = |author: &str| {
            Vec::from_iter(
                (0..deletions.len())
                    .filter(|&it| is_here(deletions[it]) && deletions[it].author == author),
            )
        };
        let mut fitting: Vec<Vec<usize>> = deletions.iter().map(|it| by(&it.author)).collect();
        fitting.retain(|all| {
            all.iter().map(|&it| deletions[it].text.as_str()).collect::<String>() == text
        });
        fitting.dedup();
        let [only] = fitting.as_slice() else { return None };
        ours.extend(only);
    }
    Some(ours)
}

#[derive(Clone, Copy)]
struct Manner {
    is_tracked: bool,
    is_undo: bool,
}

/// `first` is sent before them, untracked.
async fn write_shown(
    desk: &Desk<'_>,
    first: Calls<'_>,
    all: &[Splices],
    manner: Manner,
) -> Result<()> {
    let mut all = all.to_vec();
    let by_notes =
        if manner.is_undo { adrift::after_notes(desk, &mut all).await? } else { Calls::default() };
    for (flow, index, splices) in &mut all {
        adrift::gather(splices, &desk.paragraph(*flow, *index).text, &[]);
    }
    let mut rest = ready(desk, &all, manner.is_tracked).await?;
    rest.append(by_notes);
    desk.run(false, first).await?;
    desk.run(manner.is_tracked, rest).await
}

/// Word's search skips hidden text, so that is shown first, and hidden again if it cannot be changed after all.
async fn write_hidden(
    desk: &Desk<'_>,
    all: &[Splices],
    hidden: Vec<(Flow, usize)>,
    manner: Manner,
) -> Result<()> {
    let ranges: Vec<bindings::Range> =
        hidden.iter().map(|&(flow, index)| desk.content(flow, index)).collect::<Result<_>>()?;
    let outcome = async {
        desk.write(false, || ranges.iter().for_each(|range| range.font().set_hidden(false)))
            .await?;
        let live = desk.pen.read().await?;
        let desk = desk.pen.desk(&live, all.iter().map(|it| it.0)).await?;
        write_shown(&desk, Calls::default(), all, manner).await
    };
    let outcome = outcome.await;
    if outcome.is_err() {
        let looks = hidden
            .iter()
            .map(|&(flow, index)| (flow, index, Look::of(desk.paragraph(flow, index))));
        desk.pen.unstoppable(dress::dress(desk.pen, looks.collect(), false)).await.ok();
    }
    outcome
}

pub async fn ready<'a>(desk: &Desk<'_>, all: &'a [Splices], is_tracked: bool) -> Result<Calls<'a>> {
    let sites = all.iter().flat_map(|&(flow, index, ref splices)| {
        splices.iter().filter_map(move |splice| {
            match Site::of(splice, &desk.paragraph(flow, index).text) {
                Site::Text(range, _) => Some((flow, index, range)),
                Site::Paragraph(_) => None,
            }
        })
    });
    let (mut found, mut calls) =
        (desk.find(&sites.collect::<Vec<_>>()).await?.into_iter(), Calls::default());
    for (flow, index, splices) in all {
        let (handle, paragraph) =
            (desk.handle(*flow, *index)?.clone(), desk.paragraph(*flow, *index));
        let (mut at_hits, mut at_ends) = (Vec::new(), Vec::new());
        for splice in splices {
            match Site::of(splice, &paragraph.text) {
                Site::Text(_, location) => {
                    at_hits.push((splice, found.next().unwrap_or_default(), location))
                }
                Site::Paragraph(location) => at_ends.push((splice, location)),
            }
        }
        let bookmarks = if is_tracked || !desk.live.document.can.bookmark {
            Vec::new()
        } else {
            covered(paragraph, splices)
        };
        calls.add(move || {
            let mut new = Vec::new();
            for (splice, hits, location) in at_hits {
                // Deleting is replacing with nothing, because `delete` lets smart cut and paste take a space along.
                for (part, hit) in hits.iter().enumerate().rev() {
                    let range =
                        hit.insert_text(if part == 0 { &splice.text } else { "" }, location);
                    new.extend(
                        (part == 0 && !splice.text.is_empty()).then_some((&splice.range, range)),
                    );
                }
            }
            for (splice, location) in at_ends {
                handle.insert_text(&splice.text, location);
            }
            for (name, place) in bookmarks {
                let inside =
                    new.iter().rev().filter(|it| place.start < it.0.end && it.0.start < place.end);
                spanning(&Vec::from_iter(inside.map(|it| it.1.clone())))
                    .into_iter()
                    .for_each(|it| it.insert_bookmark(&name));
            }
        });
    }
    Ok(calls)
}

/// The bookmarks whose whole text is replaced, which Word would drop.
pub fn covered(paragraph: &Paragraph, splices: &[Splice]) -> Vec<(String, Range<usize>)> {
    let overlap =
        |a: &Range<usize>, b: &Range<usize>| a.end.min(b.end).saturating_sub(a.start.max(b.start));
    let is_covered = |it: &Range<usize>| {
        !it.is_empty()
            && splices.iter().map(|splice| overlap(&splice.range, it)).sum::<usize>() == it.len()
    };
    let bookmarks = paragraph
        .inlays(InlayKind::Bookmark)
        .filter(|it| is_covered(&it.range) && paragraph.deletions_in(it).is_empty());
    bookmarks.map(|it| (it.key.clone(), it.range.clone())).collect()
}
