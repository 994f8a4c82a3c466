//! Taking a tracked change of words back without a trace. Its new words go by an untracked
//! deletion, and its old ones come back as their tracked deletions are rejected.

use std::collections::HashMap;
use std::ops::Range;

use deskhand_base::Result;
use deskhand_base::text::{Lean, Rewrite, Splice};

use super::rejection::{Choice, Wanted, keep_the_rest, list, mend, reject};
use super::session::{Calls, WriteContext, WriteSession};
use super::text::{ParagraphSplices, splice_calls};
use super::track_changes::Tracking;
use crate::edit::UndoHints;
use crate::model::{
    Attributes, Paragraph, ParagraphId, Revision, RevisionKind, sort_by_number, without_marks,
};

/// How the deletions at a place hold the words that are to come back, from the best to the worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    Exact,
    /// They are those words, but the user has typed between them and their place.
    Displaced,
    /// They hold more, or less.
    Rough,
}

/// The undo of one paragraph's tracked change.
pub struct Withdrawal<'a> {
    pub paragraph: ParagraphId,
    pub rewrite: &'a Rewrite,
    pub hints: &'a UndoHints,
    /// The numbers of the deletions to reject.
    pub deletions: Vec<usize>,
    pub fit: Fit,
    /// The splices that take the new words out. They also type the old words that are displaced.
    removal: Vec<Splice>,
    /// The displaced deletions, as insertions into the rewritten text. They are rejected like the
    /// others, and their words then removed.
    displaced: Vec<Splice>,
}

impl<'a> Withdrawal<'a> {
    pub fn new(
        choice: &Choice,
        paragraph: ParagraphId,
        rewrite: &'a Rewrite,
        hints: &'a UndoHints,
    ) -> Self {
        let mut left: Vec<(usize, &Revision)> = choice.at(paragraph).collect();
        left.retain(|(_, revision)| {
            revision.kind == RevisionKind::Deletion && hints.may_be_author(&revision.author)
        });
        let mut withdrawal = Self {
            paragraph,
            rewrite,
            hints,
            deletions: Vec::new(),
            fit: Fit::Exact,
            removal: Vec::new(),
            displaced: Vec::new(),
        };
        for touching in
            rewrite.splices().chunk_by(|splice, next| splice.range.end == next.range.start)
        {
            let (Some(first), Some(last)) = (touching.first(), touching.last()) else { continue };
            let old_text: String = touching.iter().map(|splice| splice.text.as_str()).collect();
            let (numbers, fit) = match old_text.is_empty() {
                true => (Vec::new(), Fit::Exact),
                false => {
                    withdrawal.deletions_of(&old_text, first.range.start..last.range.end, &left)
                }
            };
            for (_, deletion) in left.extract_if(.., |(number, _)| numbers.contains(number)) {
                if fit == Fit::Displaced {
                    withdrawal.displaced.push(revived(deletion, rewrite));
                }
            }
            withdrawal.removal.extend(touching.iter().map(|splice| Splice {
                text: if fit == Fit::Displaced { splice.text.clone() } else { String::new() },
                ..splice.clone()
            }));
            withdrawal.deletions.extend(numbers);
            withdrawal.fit = withdrawal.fit.max(fit);
        }
        sort_by_number(&mut withdrawal.displaced, |splice| splice.range.start);
        withdrawal
    }

    /// The deletions that hold `old_text`, which is to take the place of `range`.
    fn deletions_of(
        &self,
        old_text: &str,
        range: Range<usize>,
        deletions: &[(usize, &Revision)],
    ) -> (Vec<usize>, Fit) {
        let words = without_marks(old_text);
        let is_old_text =
            |text: &str| text == old_text || (!words.is_empty() && without_marks(text) == words);
        let is_here = |(_, deletion): &&(usize, &Revision)| {
            let place = deletion.range_in(self.paragraph.index);
            place.start <= range.end && range.start <= place.end
        };
        let here: Vec<_> = deletions.iter().filter(is_here).collect();
        // Another author's deletion, or a mark, can stand between the parts of ours.
        for (first, (_, opening)) in here.iter().enumerate() {
            let mut text = String::new();
            let mut numbers = Vec::new();
            for (number, deletion) in
                here[first..].iter().filter(|(_, it)| it.author == opening.author)
            {
                text += &deletion.text;
                numbers.push(*number);
                if is_old_text(&text) {
                    return (numbers, Fit::Exact);
                }
            }
        }
        let is_ours =
            |deletion: &Revision| self.hints.author.is_some() || deletion.text.contains(old_text);
        let rough: Vec<usize> = here
            .iter()
            .filter(|(_, deletion)| is_ours(deletion))
            .map(|(number, _)| *number)
            .collect();
        let is_apart = |offset: usize| {
            let mut splices = self.rewrite.splices().iter();
            !splices.any(|splice| (splice.range.start..=splice.range.end).contains(&offset))
        };
        let elsewhere = deletions.iter().filter(|(_, deletion)| {
            is_old_text(&deletion.text)
                && deletion.paragraphs.len() == 1
                && is_apart(deletion.offset)
        });
        match elsewhere.min_by_key(|(_, deletion)| deletion.offset.abs_diff(range.start)) {
            Some((number, _))
                if rough.is_empty()
                    && self.hints.author.is_some()
                    && !self.hints.overwrote_own_change() =>
            {
                (vec![*number], Fit::Displaced)
            }
            _ => (rough, Fit::Rough),
        }
    }

    /// How old words are typed that no deletion holds. Those of one's own tracked insertion become
    /// one again, unless the changes there have been accepted since.
    pub fn tracking_of_missing(&self, paragraph: &Paragraph) -> Tracking {
        let splices = self.rewrite.splices().iter();
        let mut new_words =
            splices.flat_map(|splice| paragraph.attributes_in(splice.range.clone()));
        let is_accepted = new_words.next().is_some_and(|first| !Attributes::is_inserted(first));
        Tracking::from(self.hints.overwrote_own_change() && !is_accepted)
    }

    fn wanted(&self, paragraph: &Paragraph) -> Wanted {
        Wanted {
            text: self.rewrite.after(),
            missing: self.tracking_of_missing(paragraph),
            misplaced: Some(Rewrite::new(&self.rewrite.after(), self.displaced.clone()).inverse()),
            ..Wanted::like(paragraph)
        }
    }

    fn removal(&self) -> ParagraphSplices {
        let mut splices = self.removal.clone();
        splices.retain(|splice| !splice.range.is_empty() || !splice.text.is_empty());
        let splices = Rewrite::new(self.rewrite.before(), splices).writes();
        ParagraphSplices { paragraph: self.paragraph, splices }
    }
}

/// The words that rejecting a deletion adds to the text that `rewrite` leaves.
fn revived(deletion: &Revision, rewrite: &Rewrite) -> Splice {
    let earlier = rewrite.splices().iter().filter(|splice| splice.range.end < deletion.offset);
    let offset = earlier
        .fold(deletion.offset, |offset, splice| offset + splice.text.len() - splice.range.len());
    Splice { range: offset..offset, text: deletion.text.clone(), lean: Lean::Left }
}

pub async fn withdraw(
    context: &WriteContext<'_>,
    mut choice: Choice,
    withdrawals: &[Withdrawal<'_>],
) -> Result<()> {
    for withdrawal in withdrawals {
        choice.choose(withdrawal.deletions.clone());
    }
    let mut clusters = choice.clusters();
    list(context, &mut clusters).await?;
    let is_listed = clusters.iter().all(|cluster| cluster.is_exact);
    let mut unrejected: HashMap<ParagraphId, usize> = HashMap::new();
    for (position, cluster) in clusters.iter().enumerate().filter(|(_, it)| it.is_exact) {
        unrejected.extend(cluster.span.ids().map(|id| (id, position)));
    }

    // A paragraph's two halves of the work go in one batch, so that Stop never parts them.
    let removals: Vec<ParagraphSplices> = withdrawals.iter().map(Withdrawal::removal).collect();
    let mut calls = Calls::default();
    for (removal, withdrawal) in
        splice_calls(context, &removals, Tracking::Off).await?.into_each().zip(withdrawals)
    {
        let cluster =
            unrejected.get(&withdrawal.paragraph).and_then(|&position| clusters.get_mut(position));
        let handles =
            cluster.map(|cluster| std::mem::take(&mut cluster.handles)).unwrap_or_default();
        calls.add(move || {
            removal();
            for handle in handles.iter().rev() {
                handle.reject();
            }
        });
    }
    let sent = context.send(Tracking::Off, calls).await;
    if is_listed && withdrawals.iter().all(|withdrawal| withdrawal.fit == Fit::Exact) {
        return sent;
    }

    let session = context.session;
    let is_all_sent = sent.is_ok();
    let finish = async |now: &WriteContext| {
        let is_begun = |withdrawal: &&Withdrawal| {
            is_all_sent || now.paragraph(withdrawal.paragraph).text != withdrawal.rewrite.before()
        };
        let begun: Vec<&Withdrawal> = withdrawals.iter().filter(is_begun).collect();
        let mut wanted = HashMap::new();
        for withdrawal in &begun {
            wanted.insert(
                withdrawal.paragraph,
                withdrawal.wanted(context.paragraph(withdrawal.paragraph)),
            );
        }
        keep_the_rest(context, &clusters, &mut wanted);
        if !is_listed {
            reject_unlisted(session, &begun, &mut wanted).await?;
        }
        mend(session, wanted).await
    };
    session.finish_on_reading(sent, finish).await
}

/// A second try at the deletions that Word did not list as the XML has them. On Mac it leaves out
/// one that adjoins an insertion, and those insertions have gone by now.
async fn reject_unlisted(
    session: &WriteSession,
    withdrawals: &[&Withdrawal<'_>],
    wanted: &mut HashMap<ParagraphId, Wanted>,
) -> Result<()> {
    let loaded = session.read().await?;
    let context = session.context(&loaded, wanted.keys().map(|id| id.story).collect()).await?;
    let mut choice = Choice::new(context.document);
    for &&Withdrawal { paragraph, rewrite, hints, .. } in withdrawals {
        let rest = Rewrite::between(&context.paragraph(paragraph).text, &rewrite.after());
        choice.choose(Withdrawal::new(&choice, paragraph, &rest, hints).deletions);
    }
    let mut clusters = choice.clusters();
    list(&context, &mut clusters).await?;
    keep_the_rest(&context, &clusters, wanted);
    reject(&context, &clusters).await
}
