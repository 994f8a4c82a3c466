//! A paragraph as its XML describes it.

use std::ops::Range;
use std::sync::LazyLock;

use deskhand_base::text::emphasis::Effect;
use deskhand_base::text::{LINE_BREAK, Run, is_mark};
use deskhand_ooxml::NodeId;
use deskhand_ooxml::symbols::SymbolFont;

use super::{Format, Layout, ListItem, Mark, NORMAL, RevisionKind};

/// The bookmark that Word moves by itself to wherever the last edit was.
pub const LAST_EDIT_BOOKMARK: &str = "_GoBack";

/// All that is known of a piece besides its text: its formatting, authors and surroundings.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Attributes {
    /// Bold and italic count direct formatting and the character style, but no paragraph style.
    pub is_bold: bool,
    pub is_italic: bool,
    pub is_hidden: bool,
    /// Whether it is raised or lowered.
    pub script: Option<Effect>,
    pub is_struck: bool,
    /// The name or the digits of the color behind it.
    pub highlight: Option<String>,
    pub symbol_font: Option<SymbolFont>,
    /// The address of the link that it is in.
    pub link: Option<String>,
    /// The link's element, which tells two links to one address apart.
    pub link_element: Option<NodeId>,
    /// The text is the result of a field, which Word recalculates.
    pub is_field_result: bool,
    /// The author of the tracked insertion.
    pub inserted_by: Option<String>,
    pub deleted_by: Option<String>,
    pub reformatted_by: Option<String>,
    /// The direct formatting from before that change. For a paragraph's end it is the paragraph's.
    pub former: Option<Format>,
    /// The name of the content control that it is in.
    pub control: Option<String>,
    /// Its direct formatting.
    pub direct: Format,
    /// A key that is equal for text in the same inline content controls and comments, and empty
    /// outside any.
    pub enclosure_key: String,
    /// How many starts and ends of bookmarks come before it in its paragraph.
    pub bookmark_edges: usize,
}

impl Attributes {
    pub fn is_inserted(&self) -> bool {
        self.inserted_by.is_some()
    }

    pub fn is_deleted(&self) -> bool {
        self.deleted_by.is_some()
    }

    pub fn is_reformatted(&self) -> bool {
        self.reformatted_by.is_some()
    }

    /// Whether it is part of any tracked change.
    pub fn is_revised(&self) -> bool {
        self.is_inserted() || self.is_deleted() || self.is_reformatted()
    }

    /// Whether it is neither tracked as deleted nor hidden.
    pub fn is_visible(&self) -> bool {
        !self.is_deleted() && !self.is_hidden
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ObjectKind {
    Footnote,
    Endnote,
    Comment,
    Field,
    Bookmark,
}

impl ObjectKind {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Footnote => "footnote",
            Self::Endnote => "endnote",
            Self::Comment => "comment",
            Self::Field => "field",
            Self::Bookmark => "bookmark",
        }
    }

    pub fn is_note(self) -> bool {
        matches!(self, Self::Footnote | Self::Endnote)
    }
}

/// A note's or a comment's reference, a field or a bookmark, at its place in a paragraph.
#[derive(Clone, Debug, PartialEq)]
pub struct InlineObject {
    pub kind: ObjectKind,
    /// A note's or a comment's number, a field's code, or a bookmark's name.
    pub key: String,
    /// Its place in the text. An object that goes on in the next paragraph ends one past the text.
    pub range: Range<usize>,
}

impl InlineObject {
    /// The name of a note, such as "footnote 2".
    pub fn note_name(&self) -> String {
        format!("{} {}", self.kind.noun(), self.key)
    }
}

/// A stretch of text with the same attributes, or one mark.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Piece {
    pub text: String,
    pub mark: Option<Mark>,
    pub attributes: Attributes,
}

/// The place of a cell. Tables, rows and columns count from 1.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Cell {
    pub table: usize,
    pub row: usize,
    pub column: usize,
    /// The column of the table's grid in which it starts. That is a later one where its row starts
    /// late, or where an earlier cell spans several.
    pub grid_column: usize,
    pub grid_span: usize,
    /// The cell is merged into the one above it.
    pub is_merged_upward: bool,
}

impl Cell {
    pub fn is_in_row_of(self, other: Self) -> bool {
        self.table == other.table && self.row == other.row
    }
}

/// A stretch of a paragraph's text, and the element of the XML that it comes from.
#[derive(Clone, Debug, PartialEq)]
pub struct TextOrigin {
    pub range: Range<usize>,
    pub element: NodeId,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Paragraph {
    pub pieces: Vec<Piece>,
    /// The pieces that are not tracked as deleted, joined. Edits are offsets into this.
    pub text: String,
    /// The origins of all of `text` but its marks, in order.
    pub origins: Vec<TextOrigin>,
    /// The outline level, from 1.
    pub heading: Option<u8>,
    pub cell: Option<Cell>,
    /// The id of the cell or the content control around it, or 0 outside any. A container that
    /// starts later has a higher id.
    pub container: u32,
    pub style: String,
    pub list_item: Option<ListItem>,
    /// What Word shows before an item, such as "(a)". It is empty for a plain bullet.
    pub list_number: String,
    /// Its direct paragraph formatting.
    pub direct: Format,
    pub layout: Layout,
    pub objects: Vec<InlineObject>,
    /// The starts and ends of comments' words: each comment's id, and the offset in `text`.
    pub comment_edges: Vec<(String, usize)>,
    pub ends_section: bool,
    /// The paragraph holds nothing but spaces: no break, anchor, bookmark, control or tracked
    /// change. It is in no cell either.
    pub is_blank: bool,
    /// The paragraph has part of a tracked move, which keeps some versions of Word from listing its
    /// changes.
    pub has_move: bool,
    /// The attributes of the paragraph's end (¶), which can itself be a tracked change.
    pub end: Attributes,
    /// The tracked insertion or deletion of a table's row. Only the row's first paragraph has it.
    pub row_revision: Option<RevisionKind>,
    /// What Office's `Paragraph.text` gave, which depends on the platform and the view.
    pub office_text: String,
    /// Only `office_text` is known, which is enough to read and too little to edit.
    pub is_text_only: bool,
}

impl Paragraph {
    pub fn text_only(office_text: String) -> Self {
        let text = without_control_characters(&office_text);
        let pieces = vec![Piece { text: text.clone(), ..Piece::default() }];
        Self { pieces, text, office_text, is_text_only: true, ..Self::default() }
    }

    /// An empty paragraph in the Normal style.
    pub fn empty() -> &'static Self {
        static EMPTY: LazyLock<Paragraph> =
            LazyLock::new(|| Paragraph { style: NORMAL.to_owned(), ..Paragraph::default() });
        &EMPTY
    }

    /// Appends a piece, or extends the last one if that is text with the same attributes.
    pub fn push(&mut self, piece: Piece) {
        if !piece.attributes.is_deleted() {
            self.text.push_str(&piece.text);
        }
        if let Some(last) = self.pieces.last_mut()
            && last.mark.is_none()
            && piece.mark.is_none()
            && last.attributes == piece.attributes
        {
            last.text.push_str(&piece.text);
        } else if !piece.text.is_empty() {
            self.pieces.push(piece);
        }
    }

    /// Each piece with its range in `text`. A piece that is tracked as deleted has an empty range.
    pub fn placed_pieces(&self) -> impl Iterator<Item = (Range<usize>, &Piece)> {
        self.pieces.iter().scan(0, |offset, piece| {
            let start = *offset;
            if !piece.attributes.is_deleted() {
                *offset += piece.text.len();
            }
            Some((start..*offset, piece))
        })
    }

    /// The pieces that are not tracked as deleted.
    pub fn current_pieces(&self) -> impl Iterator<Item = &Piece> + Clone {
        self.pieces.iter().filter(|piece| !piece.attributes.is_deleted())
    }

    /// The offsets in `text` at which tracked deletions stand, in order.
    pub fn deletion_offsets(&self) -> impl Iterator<Item = usize> {
        self.placed_pieces().filter(|(range, _)| range.is_empty()).map(|(range, _)| range.start)
    }

    /// The stretches of `part` that Word's search can reach: all but marks and hidden text.
    pub fn searchable_ranges(&self, part: Range<usize>) -> Vec<Range<usize>> {
        let mut ranges: Vec<Range<usize>> = Vec::new();
        for (range, piece) in self.placed_pieces() {
            let range = overlap(&range, &part);
            if range.is_empty() || piece.mark.is_some() || piece.attributes.is_hidden {
                continue;
            }
            match ranges.last_mut() {
                Some(last) if last.end == range.start => last.end = range.end,
                _ => ranges.push(range),
            }
        }
        ranges
    }

    /// The pieces of text, as a replacement needs to know them.
    pub fn runs(&self) -> Vec<Run> {
        let texts =
            self.placed_pieces().filter(|(range, piece)| piece.mark.is_none() && !range.is_empty());
        texts
            .map(|(range, piece)| Run { range, is_link: piece.attributes.link.is_some() })
            .collect()
    }

    /// The attributes of the pieces that overlap a part of the text.
    pub fn attributes_in(&self, part: Range<usize>) -> impl Iterator<Item = &Attributes> {
        let pieces =
            self.placed_pieces().filter(move |(range, _)| !overlap(range, &part).is_empty());
        pieces.map(|(_, piece)| &piece.attributes)
    }

    pub fn has_hidden_text_in(&self, part: Range<usize>) -> bool {
        self.attributes_in(part).any(|attributes| attributes.is_hidden)
    }

    /// The attributes of every piece, and then those of the paragraph's end.
    pub fn all_attributes(&self) -> impl Iterator<Item = &Attributes> + Clone {
        self.pieces.iter().map(|piece| &piece.attributes).chain([&self.end])
    }

    pub fn has_revisions(&self) -> bool {
        self.all_attributes().any(Attributes::is_revised)
    }

    /// Whether all of it is a tracked deletion, its end included.
    pub fn is_deleted(&self) -> bool {
        self.text.is_empty() && self.end.is_deleted()
    }

    /// Whether its style sets it apart from the prose, as that of a title or a caption does.
    pub fn has_special_style(&self) -> bool {
        const PREFIXES: [&str; 7] =
            ["title", "subtitle", "caption", "toc", "table of", "quote", "intense quote"];
        let style = self.style.to_lowercase();
        PREFIXES.iter().any(|prefix| style.starts_with(prefix))
    }

    /// The text without its marks.
    pub fn words(&self) -> String {
        without_marks(&self.text)
    }

    /// The number of the innermost table that it is in.
    pub fn table(&self) -> Option<usize> {
        self.cell.map(|cell| cell.table)
    }

    /// The id of the list that it is in.
    pub fn list_id(&self) -> Option<&str> {
        self.list_item.as_ref().map(|item| item.list.as_str())
    }

    pub fn objects_of(&self, kind: ObjectKind) -> impl Iterator<Item = &InlineObject> {
        self.objects.iter().filter(move |object| object.kind == kind)
    }

    pub fn has_object(&self, kind: ObjectKind) -> bool {
        self.objects_of(kind).next().is_some()
    }

    /// The references to its footnotes and endnotes.
    pub fn notes(&self) -> impl Iterator<Item = &InlineObject> {
        self.objects.iter().filter(|object| object.kind.is_note())
    }

    /// The offsets of the tracked deletions inside a bookmark. A bookmark that has one outlasts the
    /// loss of all its other words.
    pub fn deletions_in(&self, bookmark: &InlineObject) -> Vec<usize> {
        let Range { start, end } = bookmark.range;
        let edges: Vec<usize> =
            self.attributes_in(start..end).map(|attributes| attributes.bookmark_edges).collect();
        let (Some(&first), Some(&last)) = (edges.first(), edges.last()) else {
            return Vec::new();
        };
        // An offset at the bookmark's start or end does not say on which side of it a deletion is.
        let inside = self.placed_pieces().filter(|(range, piece)| {
            range.is_empty()
                && (start..=end).contains(&range.start)
                && (first..=last).contains(&piece.attributes.bookmark_edges)
        });
        inside.map(|(range, _)| range.start).collect()
    }

    /// Whether Office's text can be that of this paragraph. It may hold more than the paragraph
    /// shows: deleted text, an equation or a field's code.
    pub fn agrees_with(&self, office_text: &str) -> bool {
        let mut office_letters = letters(office_text);
        if self.pieces.is_empty() {
            return office_letters.next().is_none();
        }
        let visible = self.pieces.iter().filter(|piece| piece.attributes.is_visible());
        let mut own_letters = visible.flat_map(|piece| letters(&piece.text));
        own_letters.all(|letter| office_letters.any(|other| other == letter))
    }
}

/// The letters and digits of a text, in lower case.
fn letters(text: &str) -> impl Iterator<Item = char> {
    text.chars().filter(|character| character.is_alphanumeric()).flat_map(char::to_lowercase)
}

/// The part that two ranges share, which is empty if they share none.
pub fn overlap(one: &Range<usize>, other: &Range<usize>) -> Range<usize> {
    one.start.max(other.start)..one.end.min(other.end)
}

pub fn without_marks(text: &str) -> String {
    text.replace(is_mark, "")
}

/// Office's text without the control characters that stand for notes, comments and fields.
pub fn without_control_characters(office_text: &str) -> String {
    let stands_for_object = |character: char| {
        character.is_control() && !matches!(character, '\t' | LINE_BREAK | '\r' | '\n')
    };
    // Word gives a non-breaking hyphen as U+001E.
    office_text.replace('\u{1E}', "\u{2011}").replace(stands_for_object, "")
}
