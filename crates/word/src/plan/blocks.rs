//! Planning to add and remove whole paragraphs, tables and rows.
//!
//! Much of this is about *fixed ends*. Word neither adds nor removes the last paragraph end of a
//! story, a cell or a content control, nor the one before a table.

use std::collections::HashSet;
use std::ops::Range;

use deskhand_base::changes::BeforeAfter;
use deskhand_base::text::{excerpt, list};
use deskhand_base::{Failure, Result};

use super::Planner;
use super::compose::{Fragment, preview_text};
use crate::edit::{BlockSource, Blocks, BlocksEdit, EditKind, FormatObstacles, can_take_over_end};
use crate::model::{
    Attributes, ObjectKind, Paragraph, ParagraphFormatting, ParagraphId, ParagraphSpan, Property,
    StoryId,
};
use crate::read::LoadedDocument;
use crate::verify::referenced_bookmarks;

/// Each copy is a whole package, with the document's styles.
const MAX_COPIES: usize = 200;
/// How much of each neighbour the preview shows.
const NEIGHBOUR_CHARS: usize = 60;
const LOSES_EMPTY_PARAGRAPH: &str = "an empty paragraph would stay, as Word keeps the last one of \
                                     a cell, a control or the document";
const LOSES_IDS: &str =
    "what is removed comes back as a copy, in which Word may renumber lists and change ids";

/// A copy of each span, where Word gives a true one. In the body this is one round trip.
pub async fn copy_spans(
    loaded: &LoadedDocument,
    spans: &[ParagraphSpan],
) -> Result<Vec<Option<Fragment>>> {
    if spans.len() > MAX_COPIES {
        return Err(Failure::invalid(format!(
            "One call removes at most {MAX_COPIES} separate stretches."
        )));
    }
    let document = &loaded.document;
    let mut copies = Vec::new();
    for (xml, span) in loaded.xml_of(spans).await?.iter().zip(spans) {
        let story = document.story(span.story);
        let paragraphs: Vec<&Paragraph> =
            story[span.range.clone()].iter().map(|entry| entry.paragraph).collect();
        copies.push(Fragment::from_copy(xml, document, &paragraphs));
    }
    Ok(copies)
}

impl<'a> Planner<'a> {
    fn paragraphs(&self, span: &ParagraphSpan) -> Vec<&'a Paragraph> {
        span.ids().map(|id| self.paragraph(id)).collect()
    }

    /// Paragraphs as they are, to be made again from `source`.
    pub fn existing_blocks(&self, span: &ParagraphSpan, source: BlockSource) -> Blocks {
        let paragraphs = self.paragraphs(span);
        let preview_text = Some(preview_text(self.document, &paragraphs));
        Blocks { preview_text, ..Blocks::of(self.document, paragraphs.iter().copied(), source) }
    }

    /// An exchange of the blocks in `span`, with the words around it.
    pub(super) fn blocks_edit(
        &self,
        span: &ParagraphSpan,
        has_fixed_end: bool,
        sides: BeforeAfter<Blocks>,
    ) -> EditKind {
        let above = self.paragraph(span.previous()).words();
        let below = self.paragraph(span.following()).words();
        EditKind::Blocks(BlocksEdit {
            sides,
            has_fixed_end,
            words_above: excerpt(&above, above.len()..above.len(), NEIGHBOUR_CHARS),
            words_below: excerpt(&below, 0..0, NEIGHBOUR_CHARS),
        })
    }

    /// Plans an exchange of the blocks in `span`. Every edit of blocks passes through here.
    pub fn exchange(
        &mut self,
        span: &ParagraphSpan,
        end: BlockEnd,
        sides: BeforeAfter<Blocks>,
    ) -> Result<()> {
        let Range { start, end: after } = span.range;
        if span.story == StoryId::Body {
            let with_neighbours =
                start.saturating_sub(1)..(after + 1).min(self.document.body.len());
            self.document.require_editable(with_neighbours)?;
        }
        // Word does not record the removal of a control, nor that of one's own insertion.
        let mut removed = self.paragraphs(span).into_iter().flat_map(Paragraph::all_attributes);
        self.escapes_tracking |=
            removed.any(|removed| removed.is_inserted() || removed.control.is_some());

        let has_fixed_end = end == BlockEnd::Fixed;
        let can_reject = self.can_reject(span);
        if !can_reject {
            // A tracked insertion is taken out again without a trace, whatever is around it.
            let is_tracked_insertion =
                sides.before.is_empty() && self.is_tracking() && self.document.supports.revisions;
            if has_fixed_end || !is_tracked_insertion {
                self.undo_may_be_tracked();
            }
            let is_typed =
                matches!(sides.before.source, BlockSource::Blank | BlockSource::Rows { .. });
            if !is_typed && !sides.before.is_empty() {
                self.lose_unless_rejected(span, LOSES_IDS);
            }
        }

        let label = self.index.place_of_blocks(span).label;
        let edit = self.push(self.blocks_edit(span, has_fixed_end, sides), span);
        edit.can_reject = can_reject;
        edit.place.label = label;
        Ok(())
    }

    /// Names what undo loses if it has to make the blocks in `span` anew. It rejects a tracked
    /// deletion instead, unless that has taken something outright.
    pub fn lose_unless_rejected(&mut self, span: &ParagraphSpan, loss: &str) {
        let paragraphs = self.paragraphs(span);
        let removed = || paragraphs.iter().flat_map(|paragraph| paragraph.all_attributes());
        let above = &self.paragraph(span.previous()).end;
        let below = self.paragraph(span.following()).all_attributes().next();
        if self.can_reject(span) {
            return;
        }
        if !self.is_tracking()
            || !self.document.supports.revisions
            || paragraphs.iter().any(|paragraph| paragraph.has_move)
        {
            self.plan.lose(loss);
        } else if removed().any(|removed| removed.is_inserted() || removed.is_deleted()) {
            self.plan.lose(format!("if the tracked changes there are your own, {loss}"));
        } else if above.is_deleted() || below.is_some_and(Attributes::is_deleted) {
            self.plan.lose("a tracked deletion of your own beside this would get today's date");
        }
    }

    /// The end of new blocks before the paragraph `next`. It is fixed if there is no such
    /// paragraph, or if that starts a table or a control, as the blocks go outside it.
    pub fn end_of_insertion(&self, next: ParagraphId) -> BlockEnd {
        let is_fixed = match self.index.story(next.story).paragraphs.get(next.index) {
            None => true,
            Some(entry) if next.index == 0 => entry.paragraph.cell.is_some(),
            Some(entry) => {
                entry.paragraph.container > self.paragraph(next.span().previous()).container
            }
        };
        if is_fixed { BlockEnd::Fixed } else { BlockEnd::Free }
    }

    /// The cell or the control that new blocks before this paragraph of the body are in.
    pub fn container_at(&self, index: usize) -> u32 {
        let next = StoryId::Body.at(index);
        match self.end_of_insertion(next) {
            BlockEnd::Fixed => self.paragraph(next.span().previous()).container,
            BlockEnd::Free => self.paragraph(next).container,
        }
    }

    /// Plans to insert a fragment before the paragraph `next`, which may be one past the last.
    pub fn insert(&mut self, next: ParagraphId, fragment: Fragment) -> Result<()> {
        let gap = next.story.span(next.index..next.index);
        let previous = self.paragraph(gap.previous());
        let end = self.end_of_insertion(next);
        let follows_table = previous.cell.is_some()
            && end == BlockEnd::Free
            && previous.container != self.paragraph(next).container;
        if fragment.starts_with_table && follows_table {
            return Err(Failure::invalid("Word would join the new table to the one before it.")
                .advise("Put a paragraph between them."));
        }

        // The only paragraph of an empty story is replaced, so that it does not stay behind.
        if let [only] = self.index.story(next.story).paragraphs[..]
            && only.paragraph.pieces.is_empty()
        {
            let span = next.story.at(0).span();
            let empty = self.existing_blocks(&span, BlockSource::Blank);
            return self.replace_story(
                &span,
                BeforeAfter::new(empty, fragment.into_blocks(BlockEnd::Fixed)),
            );
        }

        let new = fragment.into_blocks(end);
        if end == BlockEnd::Fixed {
            // Undo has to make the end of the last new paragraph that of the previous one again.
            let supports = self.document.supports;
            let takes_over =
                |last| self.can_reject(&gap) || can_take_over_end(previous, last, supports);
            let can_join = next.index > 0 && !previous.ends_section;
            if !(can_join && new.paragraphs.last().is_some_and(takes_over)) {
                self.plan.lose(LOSES_EMPTY_PARAGRAPH);
            }
        }
        self.exchange(&gap, end, BeforeAfter::new(Blocks::default(), new))
    }

    /// Plans to replace all paragraphs of a story. Its last paragraph end stays, so undo has to
    /// format that back.
    pub(super) fn replace_story(
        &mut self,
        span: &ParagraphSpan,
        sides: BeforeAfter<Blocks>,
    ) -> Result<()> {
        if let (Some(old), Some(new)) =
            (sides.before.paragraphs.last(), sides.after.paragraphs.last())
            && !self.can_reject(&span.story.at(0).span())
        {
            self.undo_obstacles.add(
                &new.without_text(),
                &old.without_text(),
                self.document.supports,
            );
        }
        self.exchange(span, BlockEnd::Fixed, sides)
    }

    /// The end of paragraphs of the body that are to be removed. This fails if they take only part
    /// of a table or a control.
    pub fn end_of_removal(&self, range: Range<usize>) -> Result<BlockEnd> {
        let body = &self.document.body;
        let removed = &body[range.clone()];
        let Some(next) = body.get(range.end) else {
            return cut_container(body, range).map(|_| BlockEnd::Fixed);
        };
        let is_fixed = if removed.iter().all(|paragraph| paragraph.container == 0) {
            next.container != 0
        } else {
            let last = body[range.end - 1].container;
            cut_container(body, range)? == Some(last) && next.container != last
        };
        Ok(if is_fixed { BlockEnd::Fixed } else { BlockEnd::Free })
    }

    /// Whether paragraphs of the body with a fixed end can go altogether, because that end can
    /// become the end of the paragraph before them.
    pub fn can_join_previous(&self, range: Range<usize>) -> bool {
        let span = StoryId::Body.span(range);
        let previous = self.paragraph(span.previous());
        let last = self.paragraph(span.last());
        let supports = self.document.supports;
        let is_beside = span.range.start > 0 && previous.container == last.container;
        // A hidden end that cannot be shown would hide the end of the previous paragraph.
        let stays_hidden = !supports.hidden_text && last.end.direct.has(Property::Hidden);
        is_beside
            && !last.ends_section
            && !previous.ends_section
            && !stays_hidden
            && !self.is_tracking()
            && can_take_over_end(previous, &ParagraphFormatting::of(last), supports)
    }

    /// Plans to remove paragraphs of the body. Undo needs their `copy`, unless they are blank.
    pub fn remove(&mut self, range: Range<usize>, copy: Option<Fragment>) -> Result<()> {
        let span = StoryId::Body.span(range.clone());
        let paragraphs = &self.document.body[range.clone()];
        let end = self.end_of_removal(range.clone())?;
        let is_blank = paragraphs.iter().all(|paragraph| paragraph.is_blank);
        let source = if is_blank { BlockSource::Blank } else { self.source_for_undo(copy) };
        let old = self.existing_blocks(&span, source);

        let mut new = Blocks::default();
        if end == BlockEnd::Fixed && !self.can_join_previous(range) {
            new.paragraphs
                .push(ParagraphFormatting::of(self.paragraph(span.last())).without_text());
            self.note(
                "Word keeps the end of the last paragraph, so an empty one stays in its place.",
            );
        }
        if is_blank {
            let model = if end == BlockEnd::Fixed { span.previous() } else { span.following() };
            if !self.can_retype(paragraphs, self.paragraph(model)) {
                let loss = "blank paragraphs may come back with formatting of the one beside them";
                self.lose_unless_rejected(&span, loss);
            }
        }
        if paragraphs.iter().any(Paragraph::has_revisions) {
            self.plan.warn("These paragraphs have tracked changes.");
        }
        if paragraphs.iter().any(|paragraph| paragraph.ends_section) {
            self.note(
                "A section break goes, so the text before it takes the layout of the next section.",
            );
        }
        self.exchange(&span, end, BeforeAfter::new(old, new))
    }

    /// The source from which undo makes removed blocks again. Without a copy of them, there is no
    /// undo.
    pub(super) fn source_for_undo(&mut self, copy: Option<Fragment>) -> BlockSource {
        let Some(copy) = copy else {
            self.plan.set_irreversible();
            return BlockSource::Blank;
        };
        copy.into_blocks(BlockEnd::Free).source
    }

    /// Whether blank paragraphs come back exactly when they are typed beside `model`, whose
    /// formatting they then start with.
    fn can_retype(&self, blanks: &[Paragraph], model: &Paragraph) -> bool {
        let typed = ParagraphFormatting::of(model).without_text();
        blanks.iter().all(|blank| {
            let original = ParagraphFormatting::of(blank).without_text();
            blank.end.direct == model.end.direct
                && FormatObstacles::are_none(&typed, &original, self.document.supports)
        })
    }

    /// A list of the numbers of the other paragraphs that refer to a bookmark in these paragraphs
    /// of the body. A table of contents does not count, as Word makes it anew.
    pub fn referring_paragraphs(&self, range: Range<usize>) -> String {
        let body = &self.document.body;
        let bookmarks = body[range.clone()]
            .iter()
            .flat_map(|paragraph| paragraph.objects_of(ObjectKind::Bookmark));
        let names = bookmarks.map(|bookmark| bookmark.key.as_str());
        let names: HashSet<&str> = names.filter(|name| !name.starts_with("_Toc")).collect();
        if names.is_empty() {
            return String::new();
        }
        let refers =
            |&index: &usize| referenced_bookmarks(&body[index]).any(|name| names.contains(name));
        let others = (0..range.start).chain(range.end..body.len());
        list(others.filter(refers).map(|index| (index + 1).to_string()), 10)
    }
}

/// Whether the last paragraph end of some blocks can come and go with them.
#[derive(Clone, Copy, PartialEq)]
pub enum BlockEnd {
    Free,
    /// See [`BlocksEdit::has_fixed_end`].
    Fixed,
}

/// The one container that stays when these paragraphs go, and loses some of them: a cell, a
/// control, or 0 for the body. Tables and controls that go whole do not count. It is an error if
/// there are several.
fn cut_container(body: &[Paragraph], range: Range<usize>) -> Result<Option<u32>> {
    let outside = || body[..range.start].iter().chain(&body[range.end..]);
    let staying_tables: HashSet<usize> = outside().filter_map(Paragraph::table).collect();
    let staying_containers: HashSet<u32> =
        outside().map(|paragraph| paragraph.container).chain([0]).collect();
    let is_cut_out = |paragraph: &&Paragraph| match paragraph.table() {
        Some(table) => staying_tables.contains(&table),
        None => staying_containers.contains(&paragraph.container),
    };
    let mut cut =
        body[range.clone()].iter().filter(is_cut_out).map(|paragraph| paragraph.container);
    let container = cut.next();
    if cut.any(|other| Some(other) != container) {
        let first = range.start + 1;
        let last = range.end;
        let message =
            format!("Paragraphs {first} to {last} take only part of a table or a content control.");
        return Err(Failure::invalid(message)
            .advise("Take all of it, or stay within one cell. edit_doc_table deletes rows."));
    }
    Ok(container)
}
