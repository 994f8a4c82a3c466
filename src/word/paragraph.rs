//! A paragraph as its XML describes it.

use std::ops::Range;

use deskhand_core::text::Run;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Format {
    pub is_bold: bool,
    pub is_italic: bool,
    pub is_hidden: bool,
    pub link: Option<String>,
    /// It is the result of a field, which Word recalculates.
    pub is_computed: bool,
    /// The author of the tracked insertion.
    pub inserted_by: Option<String>,
    pub deleted_by: Option<String>,
    /// Equal for text that looks the same and lies in the same content control and comments.
    pub key: String,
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
    /// The outline level, from 1.
    pub heading: Option<u8>,
    pub cell: Option<Cell>,
    /// Its style and its place in a list.
    pub labels: Vec<String>,
    pub ends_section: bool,
    /// The paragraph's end is itself a tracked change.
    pub end: Format,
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

    pub fn push(&mut self, piece: Piece) {
        if piece.format.deleted_by.is_none() {
            self.text.push_str(&piece.text);
        }
        match self.pieces.last_mut() {
            Some(last) if last.mark.is_none() && piece.mark.is_none() && last.format == piece.format => {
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
        let texts = self.placed().filter(|(range, piece)| piece.mark.is_none() && !range.is_empty());
        texts.map(|(range, piece)| Run { range, is_link: piece.format.link.is_some() }).collect()
    }

    pub fn formats_in(&self, range: Range<usize>) -> impl Iterator<Item = &Format> {
        let overlaps = move |place: &Range<usize>| place.start.max(range.start) < place.end.min(range.end);
        self.placed().filter(move |(place, _)| overlaps(place)).map(|(_, piece)| &piece.format)
    }

    pub fn has_revisions(&self) -> bool {
        let mut formats = self.pieces.iter().map(|piece| &piece.format).chain([&self.end]);
        formats.any(|format| format.inserted_by.is_some() || format.deleted_by.is_some())
    }

    /// Whether Office's text can be of this paragraph. It may hold more: deleted text, an equation, a field's code.
    pub fn agrees_with(&self, office_text: &str) -> bool {
        let is_shown = |piece: &&Piece| piece.format.deleted_by.is_none() && !piece.format.is_hidden;
        let letters = |text: &'_ str| {
            text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect::<Vec<_>>()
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
