//! The faults at the place of an edit, before it is made and once it has landed.

use std::cell::OnceCell;

use deskhand_base::text::new_typos;

use super::{Audit, Finding};
use crate::edit::{EditKind, Located};
use crate::model::{Document, ParagraphSpan, StoryId};

/// Checks edits against one reading of the document, which is audited only when an edit needs it.
pub struct EditChecker<'a> {
    document: &'a Document,
    audit: OnceCell<Audit>,
}

impl<'a> EditChecker<'a> {
    pub fn new(document: &'a Document) -> Self {
        Self { document, audit: OnceCell::new() }
    }

    /// The faults that an edit of this kind at `span` could have caused.
    pub fn findings(&self, kind: &EditKind, span: &ParagraphSpan) -> Vec<Finding> {
        let can_break_references = match kind {
            _ if span.story != StoryId::Body => return Vec::new(),
            EditKind::Text(_) | EditKind::Properties(_) => return Vec::new(),
            EditKind::Format(_) => false,
            EditKind::Blocks(_) | EditKind::InlineObjects(_) => true,
        };
        let audit = self.audit.get_or_init(|| Audit::new(self.document));
        let mut findings = audit.near(span.range.clone());
        if can_break_references {
            findings.extend_from_slice(&audit.broken_references);
        }
        findings
    }

    /// What is wrong after an edit that was not wrong before it, for the model's polish pass.
    pub fn new_problems(&self, Located { landed, range }: &Located) -> Vec<String> {
        let mut problems = Vec::new();
        for Finding { index, fault } in
            self.findings(&landed.kind, &landed.story.span(range.clone()))
        {
            if !landed.earlier_faults.contains(&fault) {
                problems.push(format!("paragraph {} now has {fault}", index + 1));
            }
        }
        if let EditKind::Text(edit) = &landed.kind {
            let place = landed.place.label.to_lowercase();
            for typo in new_typos(&edit.rewrite) {
                problems.push(format!("{place} now has {typo}"));
            }
        }
        problems
    }
}
