//! Blocks that are ready to be inserted: composed ones, or a copy of some of the document's.

use deskhand_base::Result;
use deskhand_base::changes::Packed;
use deskhand_base::text::{LINE_BREAK, count};
use deskhand_ooxml::{self as ooxml, Element, Node, package};

use crate::document::Document;
use crate::edit::{Side, Source};
use crate::look::{LIST_PARAGRAPH, Look, NORMAL};
use crate::paragraph::{InlayKind, Paragraph};
use crate::parse::parse;

#[derive(Clone)]
pub struct Fragment {
    /// The package, cut after its last block.
    halves: [String; 2],
    pub lines: Vec<Look>,
    pub shown: String,
    /// "2 paragraphs and 1 table".
    pub counted: String,
    pub starts_with_table: bool,
    /// Its last block can join the paragraph after it: it is no table, and ends no section.
    ends_openly: bool,
    /// Of its links.
    pub addresses: Vec<String>,
    /// Word is to calculate its table of contents.
    pub has_contents: bool,
}

impl Fragment {
    /// `complete` is the package with every style and list defined.
    pub(super) fn new(halves: [String; 2], complete: &str) -> Result<Self> {
        let document = parse(complete)?;
        Ok(Self::of(halves, &document, &document.body.iter().collect::<Vec<_>>(), false))
    }

    fn of(
        halves: [String; 2],
        document: &Document,
        paragraphs: &[&Paragraph],
        is_in_cell: bool,
    ) -> Self {
        let is_table = |it: &&Paragraph| it.cell.is_some() && !is_in_cell;
        let mut tables = Vec::from_iter(paragraphs.iter().filter_map(|it| Some(it.cell?.table)));
        tables.dedup();
        let counts = [
            (paragraphs.iter().filter(|it| it.cell.is_none()).count(), "paragraph"),
            (tables.len(), "table"),
        ];
        Self {
            halves,
            counted: Vec::from_iter(
                counts.iter().filter(|it| it.0 > 0).map(|it| count(it.0, it.1)),
            )
            .join(" and "),
            lines: paragraphs.iter().filter(|it| !it.is_gone()).map(|it| Look::of(it)).collect(),
            shown: shown(document, paragraphs),
            starts_with_table: paragraphs.first().is_some_and(is_table),
            ends_openly: paragraphs.last().is_some_and(|it| !is_table(it) && !it.ends_section),
            addresses: Vec::new(),
            has_contents: false,
        }
    }

    /// From what `getOoxml` gave for these paragraphs, if that is all of them and no more.
    pub fn copied(xml: &str, document: &Document, paragraphs: &[&Paragraph]) -> Option<Self> {
        let tree = ooxml::parse(xml).ok()?;
        let mut parts = package::flat_parts(&tree);
        let body = parts
            .find(|(name, root)| root.name() == "document" && !name.contains("/glossary/"))?
            .1
            .child("body")?;
        let all: Vec<Node> = body.elements().filter(|it| it.name() != "sectPr").collect();
        let (start, end) = (all.first()?.range().start, all.last()?.range().end);
        let cell = paragraphs
            .last()?
            .cell
            .filter(|_| paragraphs.iter().all(|it| it.holder == paragraphs[0].holder));
        // On Mac, a cell's last paragraph brings its whole row (office-js #6751).
        let in_row = cell.and_then(|cell| all[0].child("tr")?.named("tc").nth(cell.column - 1));
        let in_row: Vec<Node> = in_row.iter().flat_map(|it| it.named("p")).collect();
        // Word adds an empty paragraph at the end.
        let candidates = [
            &all[..all.len() - 1],
            &all[..],
            &in_row[in_row.len().saturating_sub(paragraphs.len())..],
        ];
        candidates.into_iter().find_map(|blocks| {
            let blocks = &xml[blocks.first()?.range().start..blocks.last()?.range().end];
            let halves = [format!("{}{blocks}", &xml[..start]), xml[end..].to_owned()];
            let copy = parse(&halves.concat()).ok()?.body;
            let is_in_cell = cell.is_some() && copy.iter().all(|it| it.cell.is_none());
            let is_same =
                copy.iter().map(Paragraph::words).eq(paragraphs.iter().map(|it| it.words()));
            is_same.then(|| Self::of(halves, document, paragraphs, is_in_cell))
        })
    }

    /// In a closed gap, the last block must be a paragraph that can join the one that Word keeps there.
    pub fn side(mut self, is_closed: bool) -> Side {
        if is_closed && !self.ends_openly {
            self.halves[0].push_str("<w:p/>");
            self.lines.push(Look::of(Paragraph::blank()));
        }
        let source = if self.has_contents { Source::Contents } else { Source::Xml };
        Side {
            lines: self.lines,
            source: source(Packed::new(&self.halves)),
            shown: Some(self.shown),
        }
    }
}

/// Paragraphs for people: with their styles, numbers and notes, and a line for each row.
pub fn shown(document: &Document, paragraphs: &[&Paragraph]) -> String {
    let (mut text, mut notes) = (String::new(), String::new());
    for (nth, paragraph) in paragraphs.iter().enumerate().filter(|it| !it.1.is_gone()) {
        if ![NORMAL, LIST_PARAGRAPH].contains(&paragraph.style.as_str()) && paragraph.cell.is_none()
        {
            text += &format!("[{}] ", paragraph.style);
        }
        if let Some(item) = &paragraph.item {
            text += &format!(
                "{}{} ",
                "  ".repeat(item.level.into()),
                if item.is_bullet { "•" } else { &paragraph.number }
            );
        }
        for piece in paragraph.pieces.iter().filter(|it| it.format.deleted_by.is_none()) {
            match piece.mark.as_deref() {
                None => text += &piece.text.replace(LINE_BREAK, "\n"),
                Some("" | "/field") => {}
                Some(label) => text += &format!("[{label}]"),
            }
        }
        for note in paragraph
            .inlays
            .iter()
            .filter(|it| matches!(it.kind, InlayKind::Footnote | InlayKind::Endnote))
        {
            notes += &format!(
                "[{} {}] {}\n",
                note.kind.noun(),
                note.key,
                document.note(note.kind, &note.key)
            );
        }
        text += if paragraph.ends_section { "[section break]" } else { "" };
        let row = |it: &Paragraph| it.cell.map(|it| (it.table, it.row));
        let goes_on = paragraph.cell.is_some()
            && paragraphs.get(nth + 1).is_some_and(|next| row(next) == row(paragraph));
        text += if goes_on { " | " } else { "\n" };
    }
    text + &notes
}
