//! The numbers by which a call names things, and whether they still mean what the model saw.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

use deskhand_base::places::{Alignment, Line};
use deskhand_base::{Failure, FailureKind, Result};

use super::{Document, ObjectKind, PartKind, line_of};

/// A kind of thing that is numbered from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Counted {
    Paragraph,
    Section,
    Table,
    /// The rows of the table with this number.
    Row(usize),
    Column(usize),
    Comment,
    Change,
    Note(ObjectKind),
}

impl Counted {
    fn noun(self) -> &'static str {
        match self {
            Self::Paragraph => "paragraph",
            Self::Section => "section",
            Self::Table => "table",
            Self::Row(_) => "row",
            Self::Column(_) => "column",
            Self::Comment => "comment",
            Self::Change => "tracked change",
            Self::Note(kind) => kind.noun(),
        }
    }
}

/// The content of each numbered thing in one reading.
#[derive(Debug, Default)]
pub struct Numbering {
    lines: HashMap<Counted, Vec<Line>>,
}

impl Numbering {
    pub fn of(document: &Document) -> Self {
        let mut numbering = Self::default();
        let mut section = 1;
        for (paragraph, number) in document.body.iter().zip(1..) {
            let line = line_of(&paragraph.text);
            *numbering.line(Counted::Paragraph, number) = line;
            let mut holders = vec![(Counted::Section, section)];
            if let Some(cell) = paragraph.cell {
                holders.push((Counted::Table, cell.table));
                holders.push((Counted::Row(cell.table), cell.row));
                holders.push((Counted::Column(cell.table), cell.column));
            }
            for (counted, number) in holders {
                let holder = numbering.line(counted, number);
                if !line.is_blank() {
                    holder.add(&line.hash().to_le_bytes());
                }
            }
            section += usize::from(paragraph.ends_section);
        }
        for thread in &document.comments {
            for comment in std::iter::once(thread).chain(&thread.replies) {
                let parts = [&comment.author, &comment.date, &comment.text, &thread.quote]
                    .map(String::as_str);
                *numbering.line(Counted::Comment, comment.number) = Line::new([parts.join("\n")]);
            }
        }
        for (change, number) in document.revisions().iter().zip(1..) {
            let parts = [change.kind.verb(), &change.author, &change.text];
            *numbering.line(Counted::Change, number) = Line::new([parts.join("\n")]);
        }
        for (part_kind, kind) in
            [(PartKind::Footnotes, ObjectKind::Footnote), (PartKind::Endnotes, ObjectKind::Endnote)]
        {
            for (part, number) in
                document.text_parts.iter().filter(|part| part.kind == part_kind).zip(1..)
            {
                let first = part.paragraphs.first().map(|first| line_of(&first.text));
                *numbering.line(Counted::Note(kind), number) = first.unwrap_or_default();
            }
        }
        numbering
    }

    fn line(&mut self, counted: Counted, number: usize) -> &mut Line {
        let lines = self.lines.entry(counted).or_default();
        let index = number.saturating_sub(1);
        lines.resize(lines.len().max(index + 1), Line::default());
        &mut lines[index]
    }

    fn lines(&self, counted: Counted) -> &[Line] {
        self.lines.get(&counted).map_or(&[], Vec::as_slice)
    }
}

/// The numbering that the model had before it when it wrote a call.
#[derive(Debug)]
pub struct SeenNumbering {
    seen: Rc<Numbering>,
    /// Earlier calls of the same reply have written since.
    follows_own_writes: bool,
    now: OnceCell<Numbering>,
    alignments: RefCell<HashMap<Counted, Alignment>>,
}

impl SeenNumbering {
    pub fn new(seen: Rc<Numbering>, follows_own_writes: bool) -> Self {
        Self { seen, follows_own_writes, now: OnceCell::new(), alignments: RefCell::default() }
    }
}

impl Document {
    /// Refuses a number that meant something else when the model last saw the document.
    pub fn require_unmoved(&self, counted: Counted, number: usize) -> Result<()> {
        let Some(SeenNumbering { seen, follows_own_writes, now, alignments }) = &self.seen else {
            return Ok(());
        };
        let seen = seen.lines(counted);
        // A number beyond those that the model saw can only mean something new.
        let Some(index) = number.checked_sub(1).filter(|&index| index < seen.len()) else {
            return Ok(());
        };
        let mut alignments = alignments.borrow_mut();
        let alignment = alignments.entry(counted).or_insert_with(|| {
            Alignment::between(seen, now.get_or_init(|| Numbering::of(self)).lines(counted))
        });
        if is_in_place(alignment, index) {
            return Ok(());
        }
        let noun = counted.noun();
        let since = if *follows_own_writes {
            "an earlier call of this reply"
        } else {
            "the document was last read"
        };
        let advice = match alignment.line(index).index() {
            Some(new) => format!(
                "What was {noun} {number} is {noun} {} now. Send the call again with the present numbers.",
                new + 1
            ),
            None => {
                "Read the document again, and send the call with the present numbers.".to_owned()
            }
        };
        let message = format!("The number of {noun} {number} has changed since {since}.");
        Err(Failure::new(FailureKind::Conflict, message).advise(advice))
    }

    /// The same for a name such as "footnote 3" or "header 2". Any other text passes.
    pub fn require_unmoved_part(&self, name: &str) -> Result<()> {
        let name = name.to_lowercase();
        let mut words = name.split([' ', ',']);
        let counted = match words.next() {
            Some("footnote") => Counted::Note(ObjectKind::Footnote),
            Some("endnote") => Counted::Note(ObjectKind::Endnote),
            Some("header" | "footer") => Counted::Section,
            _ => return Ok(()),
        };
        self.require_unmoved(
            counted,
            words.next().and_then(|number| number.parse().ok()).unwrap_or(0),
        )
    }
}

/// A line that is not known by itself is in its place if the nearest known ones around it are.
fn is_in_place(alignment: &Alignment, index: usize) -> bool {
    let stays = |old: usize| Some(alignment.line(old).index()? == old);
    let has_same_length = alignment.then_len() == alignment.now_len();
    stays(index).unwrap_or_else(|| {
        (0..index).rev().find_map(stays).unwrap_or(true)
            && (index..alignment.then_len()).find_map(stays).unwrap_or(has_same_length)
    })
}
