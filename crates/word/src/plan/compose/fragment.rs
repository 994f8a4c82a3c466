//! Blocks that are ready to be inserted: composed ones, or a copy of some of the document's.

use deskhand_base::changes::Packed;
use deskhand_base::text::{LINE_BREAK, count};
use deskhand_ooxml::{self as ooxml, Element, Node};

use crate::edit::places::Slot;
use crate::edit::stored::SplitPackage;
use crate::edit::{BlockSource, Blocks};
use crate::model::parse::{self, DocumentParts};
use crate::model::{Document, LIST_PARAGRAPH, Mark, NORMAL, Paragraph, ParagraphFormatting};
use crate::plan::BlockEnd;

#[derive(Clone)]
pub struct Fragment {
    package: SplitPackage,
    pub paragraphs: Vec<ParagraphFormatting>,
    slots: Vec<Slot>,
    pub preview_text: String,
    /// What it holds, such as "2 paragraphs and 1 table".
    pub summary: String,
    pub starts_with_table: bool,
    /// Its last block can join the paragraph after it: it is no table, and ends no section.
    ends_with_plain_paragraph: bool,
    /// It is a copy that holds a content control.
    pub has_controls: bool,
    /// Word is to calculate its table of contents.
    pub has_table_of_contents: bool,
}

impl Fragment {
    /// `paragraphs` are those that the package holds, as `document` has them.
    pub(super) fn new(
        package: SplitPackage,
        document: &Document,
        paragraphs: &[&Paragraph],
    ) -> Self {
        let present = paragraphs.iter().copied().filter(|paragraph| !paragraph.is_deleted());
        let is_plain = |paragraph: &&Paragraph| paragraph.cell.is_none() && !paragraph.ends_section;
        Self {
            package,
            paragraphs: present.clone().map(ParagraphFormatting::of).collect(),
            slots: Slot::all(present),
            preview_text: preview_text(document, paragraphs),
            summary: summary(paragraphs),
            starts_with_table: paragraphs.first().is_some_and(|first| first.cell.is_some()),
            ends_with_plain_paragraph: paragraphs.last().is_some_and(is_plain),
            has_controls: false,
            has_table_of_contents: false,
        }
    }

    /// The fragment in what `getOoxml` gave for these paragraphs, if that has all of them and no
    /// more.
    pub fn from_copy(xml: &str, document: &Document, paragraphs: &[&Paragraph]) -> Option<Self> {
        if cuts_a_field(paragraphs.iter().copied()) {
            return None;
        }
        let tree = ooxml::parse(xml).ok()?;
        let body = DocumentParts::new(&tree).body().ok()?;
        let blocks: Vec<Node> = body.elements().filter(|block| !block.is("sectPr")).collect();
        let (last_block, all_but_last) = blocks.split_last()?;
        let first_block = blocks.first()?;
        let last = paragraphs.last()?;
        let is_in_one_container =
            paragraphs.iter().all(|paragraph| paragraph.container == last.container);
        let cell = if is_in_one_container { last.cell } else { None };

        // On Mac, a cell's last paragraph brings its whole row along (office-js #6751).
        let copied_cell =
            cell.and_then(|cell| first_block.child("tr")?.named("tc").nth(cell.column - 1));
        let in_cell: Vec<Node> = copied_cell.iter().flat_map(|cell| cell.named("p")).collect();
        let last_in_cell = &in_cell[in_cell.len().saturating_sub(paragraphs.len())..];

        // Word usually adds an empty paragraph at the end, so the blocks without that come first.
        [all_but_last, &blocks, last_in_cell].into_iter().find_map(|candidate| {
            let content = &xml[candidate.first()?.range().start..candidate.last()?.range().end];
            let package = SplitPackage {
                head: [&xml[..first_block.range().start], content].concat(),
                tail: xml[last_block.range().end..].to_owned(),
            };
            let copy = parse::document(&package.joined("")).ok()?.body;
            if !copy
                .iter()
                .map(Paragraph::words)
                .eq(paragraphs.iter().copied().map(Paragraph::words))
            {
                return None;
            }
            let mut fragment = Self::new(package, document, paragraphs);
            fragment.has_controls = content.contains("<w:sdt>");
            // Paragraphs that were copied out of a cell are no table.
            if cell.is_some() && copy.iter().all(|paragraph| paragraph.cell.is_none()) {
                fragment.starts_with_table = false;
                fragment.ends_with_plain_paragraph = !last.ends_section;
            }
            Some(fragment)
        })
    }

    /// The side of an edit that has these blocks.
    pub fn into_blocks(mut self, end: BlockEnd) -> Blocks {
        // The last block has to be a paragraph that can join the one that Word keeps.
        if end == BlockEnd::Fixed && !self.ends_with_plain_paragraph {
            self.package.head.push_str("<w:p/>");
            self.paragraphs.push(ParagraphFormatting::of(Paragraph::empty()));
            self.slots.push(Slot::default());
        }
        let package = Packed::new(&self.package);
        let source = if self.has_table_of_contents {
            BlockSource::TableOfContents(package)
        } else {
            BlockSource::Xml(package)
        };
        Blocks {
            paragraphs: self.paragraphs,
            slots: self.slots,
            source,
            preview_text: Some(self.preview_text),
            ..Blocks::default()
        }
    }

    pub fn into_package(self) -> Packed<SplitPackage> {
        Packed::new(&self.package)
    }
}

/// Whether the paragraphs have the start of a field without its end, or the reverse. Word takes no
/// XML with half a field.
pub fn cuts_a_field<'a>(paragraphs: impl Iterator<Item = &'a Paragraph>) -> bool {
    let mut depth = 0_usize;
    for piece in paragraphs.flat_map(|paragraph| &paragraph.pieces) {
        match (&piece.mark, depth) {
            (Some(Mark::FieldStart { .. }), _) => depth += 1,
            (Some(Mark::FieldEnd), 0) => return true,
            (Some(Mark::FieldEnd), _) => depth -= 1,
            _ => {}
        }
    }
    depth > 0
}

fn summary(paragraphs: &[&Paragraph]) -> String {
    let mut tables: Vec<usize> =
        paragraphs.iter().filter_map(|paragraph| paragraph.table()).collect();
    let outside_tables = paragraphs.len() - tables.len();
    tables.dedup();
    let mut counts = Vec::new();
    if outside_tables > 0 {
        counts.push(count(outside_tables, "paragraph"));
    }
    if !tables.is_empty() {
        counts.push(count(tables.len(), "table"));
    }
    counts.join(" and ")
}

/// Paragraphs for a card: with their styles, numbers and notes, and with a line for each row.
pub fn preview_text(document: &Document, paragraphs: &[&Paragraph]) -> String {
    let mut text = String::new();
    let mut notes = String::new();
    for (nth, paragraph) in paragraphs.iter().enumerate() {
        if paragraph.is_deleted() {
            continue;
        }
        text += &paragraph_preview(paragraph);
        let next_cell = paragraphs.get(nth + 1).and_then(|next| next.cell);
        let row_goes_on =
            paragraph.cell.zip(next_cell).is_some_and(|(cell, next)| cell.is_in_row_of(next));
        text += if row_goes_on { " | " } else { "\n" };
        for note in paragraph.notes() {
            notes += &format!("[{}] {}\n", note.note_name(), document.note_text(note));
        }
    }
    text + &notes
}

fn paragraph_preview(paragraph: &Paragraph) -> String {
    let mut text = String::new();
    if paragraph.cell.is_none() && ![NORMAL, LIST_PARAGRAPH].contains(&paragraph.style.as_str()) {
        text += &format!("[{}] ", paragraph.style);
    }
    if let Some(item) = &paragraph.list_item {
        let number = if item.is_bullet { "•" } else { &paragraph.list_number };
        text.extend([&"  ".repeat(item.level.into()), number, " "]);
    }
    for piece in paragraph.current_pieces() {
        match &piece.mark {
            None => text += &piece.text.replace(LINE_BREAK, "\n"),
            Some(Mark::SoftHyphen | Mark::FieldEnd) => {}
            Some(mark) => text += &format!("[{}]", mark.label()),
        }
    }
    if paragraph.ends_section {
        text += "[section break]";
    }
    text
}
