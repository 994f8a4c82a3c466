//! A paragraph as its XML describes it.

use std::ops::Range;
use std::sync::LazyLock;

use deskhand_base::text::{Run, is_mark};
use deskhand_ooxml::NodeId;
use serde::{Deserialize, Serialize};

use super::look::{Item, NORMAL, Props};

/// The bookmark that Word moves by itself to wherever the last edit was.
pub const LAST_EDIT: &str = "_GoBack";

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Format {
    pub is_bold: bool,
    pub is_italic: bool,
    pub is_hidden: bool,
    pub link: Option<String>,
    /// Tells two links to one address apart.
    pub link_element: Option<NodeId>,
    /// It is the result of a field, which Word recalculates.
    pub is_computed: bool,
    /// The author of the tracked insertion.
    pub inserted_by: Option<String>,
    pub deleted_by: Option<String>,
    pub reformatted_by: Option<String>,
    /// The name of the content control.
    pub control: Option<String>,
    /// Its direct formatting.
    pub own: Props,
    /// Equal for text that lies in the same content control and comments.
    pub key: String,
    /// How many starts and ends of bookmarks come before it in its paragraph.
    pub edges: usize,
}

impl Format {
    pub fn is_revised(&self) -> bool {
        self.inserted_by.is_some() || self.deleted_by.is_some() || self.reformatted_by.is_some()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum InlayKind {
    Footnote,
    Endnote,
    Comment,
    Field,
    Bookmark,
}

impl InlayKind {
    pub fn noun(self) -> &'static str {
        ["footnote", "endnote", "comment", "field", "bookmark"][self as usize]
    }
}

/// Something that is set into the text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Inlay {
    pub kind: InlayKind,
    /// A note's or a comment's number, a field's code, or a bookmark's name.
    pub key: String,
    /// It passes the end of the text if it goes on in the next paragraph.
    pub range: Range<usize>,
}

/// Text in one format, or one mark.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Piece {
    pub text: String,
    /// What a mark stands for. Empty where the model need not know.
    pub mark: Option<String>,
    pub format: Format,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cell {
    pub table: usize,
    pub row: usize,
    pub column: usize,
    /// The cell is merged into the one above it.
    pub is_covered: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Paragraph {
    pub pieces: Vec<Piece>,
    /// The pieces that are not deleted, joined. Edits are offsets into this.
    pub text: String,
    /// The element of the XML that each stretch of `text` comes from. Marks have none.
    pub origins: Vec<(Range<usize>, NodeId)>,
    /// The outline level, from 1.
    pub heading: Option<u8>,
    pub cell: Option<Cell>,
    /// The same for the paragraphs of one cell or content control, and 0 outside any.
    pub holder: u32,
    pub style: String,
    pub item: Option<Item>,
    /// What Word shows before a numbered item.
    pub number: String,
    /// Its direct formatting.
    pub own: Props,
    pub inlays: Vec<Inlay>,
    /// Its style and its place in a list, for the model.
    pub labels: Vec<String>,
    pub ends_section: bool,
    /// It holds nothing but spaces: no break, anchor, bookmark, control or tracked change, and it is in no cell.
    pub is_bare: bool,
    /// It has part of a tracked move, which keeps some versions of Word from listing its changes.
    pub has_move: bool,
    /// The paragraph's end is itself a tracked change.
    pub end: Format,
    /// It is the first of a table's row that is a tracked change: "inserted" or "deleted".
    pub row_change: Option<&'static str>,
    /// What `Paragraph.text` gave, which depends on the platform and the view.
    pub office_text: String,
    /// Only `office_text` is known, which is enough to read and too little to edit.
    pub is_plain: bool,
}

impl Paragraph {
    pub fn plain(office_text: String) -> Self {
        let text = without_controls(&office_text);
        let pieces = vec![Piece { text: text.clone(), ..Piece::default() }];
        Self { pieces, text, office_text, is_plain: true, ..Self::default() }
    }

    pub fn blank() -> &'static Self {
        static BLANK: LazyLock<Paragraph> =
            LazyLock::new(|| Paragraph { style: NORMAL.to_owned(), ..Paragraph::default() });
        &BLANK
    }

    /// The stretches of a part of the text that Word's search can reach: all but marks and hidden text.
    pub fn findable(&self, part: Range<usize>) -> Vec<Range<usize>> {
        let shown =
            self.placed().filter(|(_, piece)| piece.mark.is_none() && !piece.format.is_hidden);
        let within = shown.map(|(place, _)| place.start.max(part.start)..place.end.min(part.end));
        let mut stretches: Vec<Range<usize>> = within.filter(|it| !it.is_empty()).collect();
        stretches
            .dedup_by(|next, kept| (kept.end == next.start).then(|| kept.end = next.end).is_some());
        stretches
    }

    pub fn push(&mut self, piece: Piece) {
        if piece.format.deleted_by.is_none() {
            self.text.push_str(&piece.text);
        }
        match self.pieces.last_mut() {
            Some(last)
                if last.mark.is_none() && piece.mark.is_none() && last.format == piece.format =>
            {
                last.text.push_str(&piece.text);
            }
            _ if piece.text.is_empty() => {}
            _ => self.pieces.push(piece),
        }
    }

    /// Each piece with its place in `text`. A deleted one has an empty place.
    pub fn placed(&self) -> impl Iterator<Item = (Range<usize>, &Piece)> {
        self.pieces.iter().scan(0, |at, piece| {
            let start = *at;
            *at += if piece.format.deleted_by.is_none() { piece.text.len() } else { 0 };
            Some((start..*at, piece))
        })
    }

    pub fn runs(&self) -> Vec<Run> {
        let texts =
            self.placed().filter(|(range, piece)| piece.mark.is_none() && !range.is_empty());
        texts.map(|(range, piece)| Run { range, is_link: piece.format.link.is_some() }).collect()
    }

    pub fn formats_in(&self, range: Range<usize>) -> impl Iterator<Item = &Format> {
        let overlaps =
            move |place: &Range<usize>| place.start.max(range.start) < place.end.min(range.end);
        self.placed().filter(move |(place, _)| overlaps(place)).map(|(_, piece)| &piece.format)
    }

    pub fn formats(&self) -> impl Iterator<Item = &Format> + Clone {
        self.pieces.iter().map(|piece| &piece.format).chain([&self.end])
    }

    pub fn has_revisions(&self) -> bool {
        self.formats().any(Format::is_revised)
    }

    /// All of it is a tracked deletion.
    pub fn is_gone(&self) -> bool {
        self.text.is_empty() && self.end.deleted_by.is_some()
    }

    /// Its style sets it apart from the prose.
    pub fn is_special(&self) -> bool {
        let style = self.style.to_lowercase();
        ["title", "subtitle", "caption", "toc", "table of", "quote", "intense quote"]
            .iter()
            .any(|it| style.starts_with(it))
    }

    pub fn words(&self) -> String {
        self.text.replace(is_mark, "")
    }

    pub fn inlays(&self, kind: InlayKind) -> impl Iterator<Item = &Inlay> {
        self.inlays.iter().filter(move |inlay| inlay.kind == kind)
    }

    /// Where a bookmark has deleted text in it, which makes it outlast its other words.
    pub fn deletions_in(&self, bookmark: &Inlay) -> Vec<usize> {
        let Range { start, end } = bookmark.range;
        let edges = Vec::from_iter(self.formats_in(start..end).map(|it| it.edges));
        let is_inside = |it: &Format| {
            edges.first().zip(edges.last()).is_some_and(|(a, b)| (*a..=*b).contains(&it.edges))
        };
        let deleted = self.placed().filter(|(at, piece)| at.is_empty() && is_inside(&piece.format));
        deleted.map(|it| it.0.start).filter(|at| (start..=end).contains(at)).collect()
    }

    /// Whether Office's text can be of this paragraph. It may hold more: deleted text, an equation, a field's code.
    pub fn agrees_with(&self, office_text: &str) -> bool {
        let is_shown =
            |piece: &&Piece| piece.format.deleted_by.is_none() && !piece.format.is_hidden;
        let letters = |text: &'_ str| {
            text.chars()
                .filter(|c| c.is_alphanumeric())
                .flat_map(char::to_lowercase)
                .collect::<Vec<_>>()
        };
        let mut theirs = letters(office_text).into_iter();
        let is_blank = self.pieces.is_empty() && theirs.len() > 0;
        let mut ours = self.pieces.iter().filter(is_shown).flat_map(|piece| letters(&piece.text));
        !is_blank && ours.all(|letter| theirs.any(|other| other == letter))
    }
}

/// Office's text without the control characters that stand for notes, comments and fields.
pub fn without_controls(office_text: &str) -> String {
    office_text
        .replace('\u{1E}', "\u{2011}")
        .replace(|c: char| c.is_control() && !matches!(c, '\t' | '\u{B}' | '\r' | '\n'), "")
}
