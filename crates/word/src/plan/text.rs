//! Planning a change to the words of a paragraph.

use std::collections::HashMap;
use std::ops::Range;

use deskhand_base::text::replace::{Replaced, Replacement, Replacer, Texts};
use deskhand_base::text::{LINE_BREAK, Rewrite, Splice, markers};
use deskhand_base::{Failure, Result};

use super::Draft;
use super::homing::Homing;
use super::phrasing::phrased;
use crate::document::{Document, Flow, place};
use crate::edit::{Act, Original, Site, Words, covered};
use crate::emphasis;
use crate::look::Look;
use crate::paragraph::{LAST_EDIT, Paragraph};

pub struct Passage<'a> {
    pub flow: Flow,
    pub index: usize,
    pub story: &'a str,
    pub paragraph: &'a Paragraph,
}

/// Every paragraph that can be edited. The body's come first, under their own indexes.
pub struct Passages<'a>(pub Vec<Passage<'a>>);

impl<'a> Passages<'a> {
    pub fn new(document: &'a Document) -> Self {
        let flows = document
            .flows()
            .into_iter()
            .filter(|it| document.can.notes || !matches!(it, Flow::Footnotes | Flow::Endnotes));
        let passages = |flow| {
            let all = document.flow(flow).into_iter().enumerate();
            all.map(move |(index, (story, paragraph))| Passage { flow, index, story, paragraph })
        };
        Self(flows.flat_map(passages).collect())
    }
}

impl Texts for Passages<'_> {
    fn text(&self, index: usize) -> &str {
        &self.0[index].paragraph.text
    }

    fn name(&self, index: usize) -> String {
        place(self.0[index].story, self.0[index].index).label.to_lowercase()
    }
}

impl Draft<'_> {
    /// Gives whole [`Passages`] new texts, in which `\n` breaks the line. Only what differs is written.
    pub fn retype(&mut self, texts: &[(usize, String)]) -> Result<()> {
        let passages = Passages::new(self.document);
        let (mut replacer, mut marked) = (Replacer::new(&passages, 1)?, HashMap::new());
        for (index, text) in texts {
            let old = passages.0[*index].paragraph.words();
            let new = markers::strip(text).replace('\n', &LINE_BREAK.to_string());
            if old != new {
                replacer.add(&Replacement::new(&old, &new, false)?, &[*index], "")?;
                marked.insert(*index, (old, text.replace('\n', &markers::marker("br"))));
            }
        }
        if marked.is_empty() {
            return Ok(());
        }
        for replaced in replacer.finish(|it| passages.0[it].paragraph.runs())? {
            let marked = marked.get(&replaced.index).map(|(old, new)| (old.as_str(), new.as_str()));
            self.replace(&passages, replaced, marked.as_slice())?;
        }
        Ok(())
    }

    /// `texts` are the old and the new text of each edit in it. A new one may mark its emphasis.
    pub fn replace(
        &mut self,
        passages: &Passages,
        mut replaced: Replaced,
        texts: &[(&str, &str)],
    ) -> Result<()> {
        let Passage { flow, index, paragraph, .. } = passages.0[replaced.index];
        if self.is_tracking() {
            replaced.rewrite = phrased(paragraph, &replaced.rewrite);
        }
        let written = Look::of(paragraph).rewritten(&replaced.rewrite);
        let mut look = written.clone();
        for (old, new) in texts.iter().filter(|it| emphasis::is_marked(it.1)) {
            emphasis::apply(&mut look, &self.document.sheet, &replaced.rewrite, old, new);
        }
        let look = Some(look).filter(|it| *it != written);
        self.warn(look.is_some(), "Bold or italics move to other words.");
        self.warn(
            replaced.extends_link,
            "Words are added at the end of a link, and may become part of it.",
        );
        self.rewrite(flow, index, replaced.rewrite, look)
    }

    /// `look` is what the paragraph is to have afterwards, if not what its words give it.
    pub fn rewrite(
        &mut self,
        flow: Flow,
        index: usize,
        rewrite: Rewrite,
        look: Option<Look>,
    ) -> Result<()> {
        let paragraph = if flow == Flow::Body {
            self.document.editable(index)?
        } else {
            self.paragraph(flow, index)
        };
        let homing = Homing::new(paragraph, &rewrite);
        let rewrite = &homing.rewrite;
        let (writes, can, before) = (rewrite.writes(), self.document.can, Look::of(paragraph));
        let is_hidden = writes.iter().any(|it| Site::is_hidden(it, paragraph));
        if is_hidden && !can.hide {
            let at = place(self.map.flow(flow).paragraphs[index].0, index).label.to_lowercase();
            return Err(Failure::invalid(format!(
                "The edit touches hidden text in {at}, which this Word cannot reach."
            )));
        }
        let removed = || writes.iter().flat_map(|it| paragraph.formats_in(it.range.clone()));
        let sites = writes.iter().filter_map(|it| {
            if let Site::Text(at, _) = Site::of(it, &paragraph.text) { Some(at) } else { None }
        });
        let is_computed = sites.flat_map(|it| paragraph.formats_in(it)).any(|it| it.is_computed);
        self.warn(
            is_computed,
            "This changes the result of a field. Word overwrites that when it updates the field.",
        );

        // Deleting one's own tracked insertion leaves no trace, and who the user is cannot be known.
        let takes_insertion = removed().any(|it| it.inserted_by.is_some());
        let is_reformatted =
            look.is_some() && (self.document.skips_formatting || paragraph.has_revisions());
        self.escapes_tracking |=
            takes_insertion || is_hidden || (look.is_some() && self.document.skips_formatting);
        let can_withdraw = self.is_tracking()
            && can.withdraw
            && !paragraph.has_move
            && !is_hidden
            && !is_reformatted;
        let mut removals =
            writes.iter().map(|it| &it.range).filter(|it| !it.is_empty() || look.is_some());
        let is_withdrawn =
            can_withdraw && !removals.any(|it| self.touches_revision(flow, index, it));

        let (written, is_dressed) = (before.rewritten(rewrite), look.is_some() || is_hidden);
        let after = look.or_else(|| is_hidden.then(|| written.clone()));
        let returned = after.as_ref().unwrap_or(&written).rewritten(&rewrite.inverse());
        let needs_look = is_dressed
            || returned != before
            || (written.text.is_empty() && !before.text.is_empty());
        let originals = match self.is_tracking() {
            true if is_withdrawn => Vec::new(),
            true => self.restore_tracked(paragraph, rewrite),
            false => self.restore(paragraph, &homing, &returned),
        };
        if !is_withdrawn && (is_dressed || !self.is_tracking()) {
            self.lose_to_tracking();
        }
        self.weigh_bookmarks(paragraph, &writes, &originals);
        // One's own insertion goes without a deletion, and rejecting could then take back an earlier one beside it.
        let deletions =
            Vec::from_iter(paragraph.placed().filter(|it| it.0.is_empty()).map(|it| it.0.start));
        let is_beside_deletion =
            |it: &Original| deletions.iter().any(|at| (it.range.start..=it.range.end).contains(at));
        let can_withdraw =
            can_withdraw && !(takes_insertion && originals.iter().any(is_beside_deletion));
        let words = Words {
            rewrite: homing.rewrite,
            looks: [needs_look.then_some(before), after],
            originals,
            seal: 0,
        };
        self.push(Act::Words(words), flow, index..index + 1).can_withdraw = can_withdraw;
        Ok(())
    }

    /// Word joins a deletion to one of the same author that it touches, and records none in one's own insertion.
    fn touches_revision(&self, flow: Flow, index: usize, range: &Range<usize>) -> bool {
        let paragraph = self.paragraph(flow, index);
        paragraph
            .placed()
            .any(|(at, _)| at.is_empty() && (range.start..=range.end).contains(&at.start))
            || paragraph.formats_in(range.clone()).any(|it| it.inserted_by.is_some())
            || (range.end == paragraph.text.len() && paragraph.end.is_revised())
            || (range.start == 0 && index > 0 && self.paragraph(flow, index - 1).end.is_revised())
    }

    /// Word drops a bookmark whose words all go untracked.
    fn weigh_bookmarks(
        &mut self,
        paragraph: &Paragraph,
        writes: &[Splice],
        originals: &[Original],
    ) {
        let is_tracking = self.is_tracking();
        for (name, at) in
            covered(paragraph, writes).into_iter().filter(|it| it.0 != LAST_EDIT && !is_tracking)
        {
            let is_refilled = writes.iter().any(|it| {
                !it.text.is_empty() && at.start < it.range.end && it.range.start < at.end
            });
            let is_dropped = !is_refilled || !self.document.can.bookmark;
            self.note(is_dropped, &format!("The bookmark {name} goes with its words."));
            let is_kept =
                originals.iter().any(|it| it.range.start <= at.start && at.end <= it.range.end);
            self.lose(is_dropped && !is_kept, "a bookmark would not come back");
        }
    }
}
