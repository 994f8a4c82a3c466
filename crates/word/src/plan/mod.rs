//! A plan in the making: its edits, whether Word will track them, and what undo can promise.

mod blocks;
#[path = "undo_anchors.rs"]
mod homing;
#[path = "inline_objects.rs"]
mod inlays;
#[path = "paragraph_format.rs"]
mod looks;
#[path = "merge_splices.rs"]
mod phrasing;
#[path = "undo_xml.rs"]
mod restoring;
#[path = "text.rs"]
mod words;

use std::cell::OnceCell;
use std::collections::HashSet;
use std::ops::Range;

use deskhand_base::changes::{Edit as _, Place, Plan, PlanBuilder};
use deskhand_base::text::list;
use deskhand_base::{Failure, Result};
use deskhand_ooxml::Tree;

pub use self::blocks::copies;
pub use self::words::Passages;
use super::document::{Document, Flow, place};
use super::edit::dress::Obstacles;
use super::edit::{Act, Course, Edit, Key, Map, Swap};
use super::look::Props;
use super::paragraph::Paragraph;

/// Well above a chapter-by-chapter job, and within what a card can show.
const MOST_EDITS: usize = 20_000;

pub struct Draft<'a> {
    pub document: &'a Document,
    map: Map<'a>,
    /// The document's XML, for the few edits that keep some of it.
    tree: OnceCell<Option<Tree<'a>>>,
    edits: Vec<Edit>,
    /// For the card alone.
    warnings: Vec<String>,
    /// For the card, the receipt and the model.
    notes: Vec<String>,
    /// What undo would not bring back.
    losses: Vec<String>,
    reaches: Vec<String>,
    pub is_final: bool,
    /// Word would not record some of it, even with Track Changes on.
    pub escapes_tracking: bool,
    /// On the way to the new looks, and on the way back.
    obstacles: [Obstacles; 2],
}

fn add(all: &mut Vec<String>, applies: bool, text: &str) {
    if applies && !all.iter().any(|it| it == text) {
        all.push(text.to_owned());
    }
}

impl<'a> Draft<'a> {
    pub fn new(document: &'a Document) -> Self {
        Self {
            document,
            map: Map::new(document),
            tree: OnceCell::new(),
            edits: Vec::new(),
            warnings: Vec::new(),
            notes: Vec::new(),
            losses: Vec::new(),
            reaches: Vec::new(),
            is_final: false,
            escapes_tracking: false,
            obstacles: Default::default(),
        }
    }

    pub fn warn(&mut self, applies: bool, warning: &str) {
        add(&mut self.warnings, applies, warning);
    }

    pub fn note(&mut self, applies: bool, note: &str) {
        add(&mut self.notes, applies, note);
    }

    pub fn lose(&mut self, applies: bool, loss: &str) {
        add(&mut self.losses, applies, loss);
    }

    pub fn is_tracking(&self) -> bool {
        self.document.is_tracking == Some(true)
    }

    pub fn paragraph(&self, flow: Flow, index: usize) -> &'a Paragraph {
        self.map.paragraph(flow, index)
    }

    /// For what undo cannot take back by rejecting it.
    pub fn lose_to_tracking(&mut self) {
        self.lose(
            self.is_tracking(),
            "Track Changes is on, so it may leave a further tracked change",
        );
        self.lose(
            self.document.is_tracking.is_none(),
            "if Track Changes is on, it leaves a further tracked change",
        );
    }

    /// Whether the changes that an edit leaves in these paragraphs can be told from all others, and so be rejected.
    pub fn can_withdraw(&self, flow: Flow, range: Range<usize>) -> bool {
        let runs_in =
            range.start.checked_sub(1).is_some_and(|it| self.paragraph(flow, it).end.is_revised());
        let runs_on =
            self.paragraph(flow, range.end).formats().next().is_some_and(|it| it.is_revised());
        let is_clean = !runs_in
            && !runs_on
            && !range.into_iter().any(|it| self.paragraph(flow, it).has_revisions());
        self.is_tracking() && self.document.can.withdraw && is_clean
    }

    /// `range` are the paragraphs that it is at.
    pub fn push(&mut self, act: Act, flow: Flow, range: Range<usize>) -> &mut Edit {
        let listing = self.map.flow(flow);
        let story = match flow {
            Flow::Margin(margin) => margin.name(),
            _ => listing.paragraphs.get(range.start).map_or("", |it| it.0).to_owned(),
        };
        let mut edit = Edit {
            address: act
                .texts()
                .map(|texts| listing.directory().address(range.start, [&texts[0], &texts[1]])),
            act,
            flow,
            place: place(&story, range.start),
            course: Course::Planned,
            is_tracked: self.is_tracking(),
            can_withdraw: false,
            known: Vec::new(),
            problems: Vec::new(),
            notes: Vec::new(),
            report: String::new(),
        };
        edit.known = self.map.findings(&edit, range).into_iter().map(|it| it.1).collect();
        let last = self.edits.len();
        self.edits.push(edit);
        &mut self.edits[last]
    }

    /// Changes a thing, which a link finds at the body's paragraph `index`. It always has a card.
    pub fn swap(&mut self, key: Key, label: String, index: usize, change: impl FnOnce(&mut Props)) {
        let before = key.state(self.document, index).unwrap_or_default();
        let mut after = before.clone();
        change(&mut after);
        self.escapes_tracking = true;
        let edit = self.push(
            Act::Swap(Swap { key, sides: [before, after] }),
            Flow::Body,
            index..index + 1,
        );
        edit.place = Place { label, reference: (index + 1).to_string() };
    }

    /// Gives each gap its neighbours, now that it is known which of them change too.
    fn anchor_gaps(&mut self) -> Result<()> {
        let changes_text = |it: &&Edit| matches!(it.act, Act::Words(_) | Act::Inlays(_));
        let changed = self
            .edits
            .iter()
            .filter(changes_text)
            .filter_map(|it| Some((it.flow, it.address?.index)));
        let changed: HashSet<(Flow, usize)> = changed.collect();
        let gaps = self
            .edits
            .iter()
            .enumerate()
            .filter_map(|(nth, it)| Some((nth, it.flow, it.gap()?.range.clone())));
        let mut gaps: Vec<_> = gaps.collect();
        gaps.sort_by_key(|it| (it.2.start, it.2.end));
        for (at, (nth, flow, range)) in gaps.iter().enumerate() {
            let start = gaps[..at].iter().rfind(|it| it.1 == *flow).map(|it| it.2.end);
            let end =
                gaps[at + 1..].iter().find(|it| it.1 == *flow).map_or(usize::MAX, |it| it.2.start);
            if start.is_some_and(|it| it >= range.start) {
                return Err(Failure::invalid(format!(
                    "Two changes meet at paragraph {}.",
                    range.start + 1
                ))
                .advise("Make them one, or make them in two calls."));
            }
            if let Act::Blocks(blocks) = &mut self.edits[*nth].act {
                let is_changed = |index| changed.contains(&(*flow, index));
                blocks.gap.anchor(
                    self.map.flow(*flow).outline(),
                    start.unwrap_or(0)..end,
                    is_changed,
                );
            }
        }
        Ok(())
    }

    /// `label` is given the number of edits.
    pub fn finish(mut self, label: impl FnOnce(usize) -> String) -> Result<Plan<Edit>> {
        self.edits.retain(|edit| !edit.is_empty());
        if self.edits.len() > MOST_EDITS {
            return Err(Failure::invalid(format!(
                "One call changes at most {MOST_EDITS} paragraphs."
            )));
        }
        self.anchor_gaps()?;
        self.weigh_lists();
        let named = |all: &std::collections::BTreeSet<String>| {
            list(all.iter().filter(|it| !it.is_empty()), 8)
        };
        let [forth, back] = std::mem::take(&mut self.obstacles);
        let [missing, left, lost, kept] =
            [&forth.missing, &forth.left, &back.missing, &back.left].map(named);
        self.note(
            !missing.is_empty(),
            &format!("Word may drop this formatting, which no add-in can set: {missing}."),
        );
        let overwritten = "Where it can, it is given the style's value instead.";
        self.note(
            !left.is_empty(),
            &format!("This direct formatting cannot be reset here: {left}. {overwritten}"),
        );
        self.lose(!lost.is_empty(), &format!("it cannot bring back {lost}"));
        self.lose(
            !kept.is_empty(),
            &format!("direct formatting would remain, if only with the old values ({kept})"),
        );
        let is_tracked = self.is_tracking() && !self.escapes_tracking;
        let Some(first) = self.edits.first_mut() else {
            return Err(Failure::invalid(
                format!("That would change nothing. {}", self.notes.join(" ")).trim_end(),
            ));
        };
        first.notes = self.notes;
        let mut plan = PlanBuilder::default();
        let label = label(self.edits.len());
        plan.edits = self.edits;
        self.warnings.into_iter().for_each(|warning| plan.warn(warning));
        self.reaches.into_iter().for_each(|reach| plan.reach(reach));
        self.losses.into_iter().for_each(|loss| plan.lose(loss));
        plan.set_tracked(is_tracked);
        if self.is_final {
            plan.set_irreversible();
        }
        Ok(plan.build(label))
    }
}
