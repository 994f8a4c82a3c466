//! A plan in the making: its edits, whether Word will track them, and what undo can promise.

use std::cell::OnceCell;

use deskhand_base::changes::{Edit as _, Plan, PlanBuilder};
use deskhand_base::{Failure, Result};
use deskhand_ooxml::{self as ooxml, Tree};

use crate::edit::stored::Surroundings;
use crate::edit::{
    Edit, EditKind, FormatObstacles, ParagraphIndex, Phase, PropertyEdit, UndoHints,
};
use crate::model::{
    Attributes, Document, Paragraph, ParagraphId, ParagraphSpan, StoryId, sort_by_number,
};
use crate::verify::EditChecker;

/// The limit is well above a chapter-by-chapter job, and within what a card can show.
const MAX_EDITS: usize = 20_000;

pub struct Planner<'a> {
    pub document: &'a Document,
    pub index: ParagraphIndex<'a>,
    checker: EditChecker<'a>,
    /// The document's XML, which is parsed again only for the few edits that keep some of it.
    tree: OnceCell<Option<Tree<'a>>>,
    /// The edits, with the card's warnings and the losses of undo.
    pub plan: PlanBuilder<Edit>,
    /// The sentences for the card, the receipt and the model. A warning is for the card alone.
    notes: Vec<String>,
    /// Word would not record some of the change, even with Track Changes on.
    pub escapes_tracking: bool,
    /// What the API cannot do on the way to the new formatting.
    pub(super) obstacles: FormatObstacles,
    /// What it cannot do on the way back.
    pub(super) undo_obstacles: FormatObstacles,
}

impl<'a> Planner<'a> {
    pub fn new(document: &'a Document) -> Self {
        Self {
            document,
            index: ParagraphIndex::new(document),
            checker: EditChecker::new(document),
            tree: OnceCell::new(),
            plan: PlanBuilder::default(),
            notes: Vec::new(),
            escapes_tracking: false,
            obstacles: FormatObstacles::default(),
            undo_obstacles: FormatObstacles::default(),
        }
    }

    /// Adds a sentence for both the person and the model, unless it is there already.
    pub fn note(&mut self, note: impl Into<String>) {
        let note = note.into();
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    pub fn is_tracking(&self) -> bool {
        self.document.is_tracking == Some(true)
    }

    pub fn paragraph(&self, id: ParagraphId) -> &'a Paragraph {
        self.index.paragraph(id)
    }

    pub(super) fn tree(&self) -> Option<&Tree<'a>> {
        self.tree.get_or_init(|| ooxml::parse(&self.document.xml).ok()).as_ref()
    }

    /// Whether undo can reject the tracked changes that an edit leaves in these paragraphs. It can
    /// if there are no others in them or touching them, which Word would join them to.
    pub fn can_reject(&self, span: &ParagraphSpan) -> bool {
        let touches_above = self.paragraph(span.previous()).end.is_revised();
        let first_below = self.paragraph(span.following()).all_attributes().next();
        let touches_below = first_below.is_some_and(Attributes::is_revised);
        self.is_tracking()
            && self.document.supports.revisions
            && !touches_above
            && !touches_below
            && !span.ids().any(|id| self.paragraph(id).has_revisions())
    }

    /// Adds an edit at these paragraphs, and gives it for the caller to complete.
    pub(super) fn push(&mut self, kind: EditKind, span: &ParagraphSpan) -> &mut Edit {
        let findings = self.checker.findings(&kind, span);
        let paragraphs: Vec<&Paragraph> = span.ids().map(|id| self.paragraph(id)).collect();
        let edit = Edit {
            hints: UndoHints::new(&kind, &paragraphs),
            kind,
            story: span.story,
            range: span.range.clone(),
            old_place: None,
            place: self.index.place(span.first()),
            phase: Phase::First,
            is_tracked: self.is_tracking(),
            can_reject: false,
            earlier_faults: findings.into_iter().map(|finding| finding.fault).collect(),
            problems: Vec::new(),
            notes: Vec::new(),
            report: String::new(),
        };
        let position = self.plan.edits.len();
        self.plan.edits.push(edit);
        &mut self.plan.edits[position]
    }

    /// Adds an edit of properties, whose link leads to the body's paragraph with this index. Word
    /// tracks no such edit, so it always has a card.
    pub fn change_properties(&mut self, edit: PropertyEdit, label: String, index: usize) {
        self.escapes_tracking = true;
        let kind = EditKind::Properties(edit);
        let table = kind.table().and_then(|table| self.document.table_span(table.number));
        self.push(kind, &StoryId::Body.span(table.unwrap_or(index..index + 1))).place.label = label;
    }

    /// The plan. `label` is given the number of edits that change something.
    pub fn finish(mut self, label: &dyn Fn(usize) -> String) -> Result<Plan<Edit>> {
        self.plan.edits.retain(|edit| !edit.is_empty());
        let edit_count = self.plan.edits.len();
        if edit_count > MAX_EDITS {
            return Err(Failure::invalid(format!(
                "One call changes at most {MAX_EDITS} paragraphs."
            )));
        }
        if let Some(edit) = touching_exchange(&self.plan.edits) {
            let message = format!("Two changes meet at paragraph {}.", edit.range.start + 1);
            return Err(
                Failure::invalid(message).advise("Make them one, or make them in two calls.")
            );
        }
        self.plan.set_surroundings(Surroundings::new(&self.index, &self.plan.edits));
        self.check_emptied_lists();
        self.report_format_obstacles();
        self.plan.set_tracked(self.is_tracking() && !self.escapes_tracking);
        let Some(first) = self.plan.edits.first_mut() else {
            let message = format!("That would change nothing. {}", self.notes.join(" "));
            return Err(Failure::invalid(message.trim_end()));
        };
        first.notes = self.notes;
        Ok(self.plan.build(label(edit_count)))
    }
}

/// The first edit of blocks that touches another. Each needs the paragraphs beside it to stay.
pub(super) fn touching_exchange(edits: &[Edit]) -> Option<&Edit> {
    let mut exchanges: Vec<&Edit> =
        edits.iter().filter(|edit| edit.kind.blocks().is_some()).collect();
    sort_by_number(&mut exchanges, |edit| edit.range.start);
    let touches = |&(nth, edit): &(usize, &&Edit)| {
        let previous = exchanges[..nth].iter().rfind(|other| other.story == edit.story);
        previous.is_some_and(|previous| previous.range.end >= edit.range.start)
    };
    exchanges.iter().enumerate().find(touches).map(|(_, &edit)| edit)
}
