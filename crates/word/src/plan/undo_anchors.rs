//! Where the words that an edit removes will land when undo writes them again.
//!
//! New text can go only beside a character that Word's search finds, and it joins whatever that
//! character is in. For example, if "B" is removed from "a<link>Bc</link>", undo has to write it
//! before the "c", and not after the "a", or it would be outside the link.

use std::ops::Range;

use deskhand_base::text::{Lean, Rewrite, Splice};

use crate::model::{InlineObject, LAST_EDIT_BOOKMARK, ObjectKind, Paragraph, Piece, overlap};

/// What lies between two pieces of text, ordered from the easiest for returning words to cross.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Boundary {
    None,
    /// The edge of a link, or of a bookmark that goes with its words.
    Wrapper,
    /// A tracked deletion.
    Deletion,
    /// A mark, or the edge of a comment, a control or a bookmark that stays.
    Fixed,
}

pub(super) struct UndoAnchors {
    /// The same change, in which each deletion leans towards the text that it is to rejoin.
    pub rewrite: Rewrite,
    /// The words that land in the right place, but outside their link or bookmark.
    pub outside_wrapper: Vec<Range<usize>>,
    /// The words that land on the wrong side of a tracked deletion.
    pub across_deletion: Vec<Range<usize>>,
    /// Some words have no neighbour left in their place.
    pub has_no_anchor: bool,
}

impl UndoAnchors {
    pub fn new(paragraph: &Paragraph, rewrite: &Rewrite) -> Self {
        let layout = Layout::new(paragraph, rewrite.splices());
        let mut anchors = Self {
            rewrite: rewrite.clone(),
            outside_wrapper: Vec::new(),
            across_deletion: Vec::new(),
            has_no_anchor: false,
        };
        // There is a lean for each span, although only those of removed spans count.
        let mut leans = Vec::new();
        for spans in layout.spans.chunk_by(|span, next| span.is_removed && next.is_removed) {
            if !spans.iter().all(|span| span.is_removed) {
                leans.push(Lean::Left);
                continue;
            }
            // The words part at the hardest boundary. Those before it return to the left and the
            // others to the right, and all have to cross the remaining boundaries.
            let boundaries = layout.boundaries_around(leans.len()..leans.len() + spans.len());
            let split = (0..boundaries.len()).max_by_key(|&index| boundaries[index]).unwrap_or(0);
            leans.extend(std::iter::repeat_n(Lean::Left, split));
            leans.extend(std::iter::repeat_n(Lean::Right, spans.len() - split));
            anchors.add_crossing(&spans[..split], &boundaries[..split]);
            anchors.add_crossing(&spans[split..], &boundaries[split + 1..]);
        }

        let mut splices = Vec::new();
        for splice in rewrite.splices() {
            if splice.text.is_empty() {
                splices.extend(layout.split_deletion(&splice.range, &leans));
            } else {
                splices.push(splice.clone());
            }
        }
        anchors.rewrite = Rewrite::new(rewrite.before(), splices);
        anchors
    }

    /// Records what the words of `spans` lose by crossing `boundaries`.
    fn add_crossing(&mut self, spans: &[Span], boundaries: &[Boundary]) {
        let (Some(first), Some(last)) = (spans.first(), spans.last()) else { return };
        let words = first.range.start..last.range.end;
        match boundaries.iter().max() {
            Some(Boundary::Fixed) => self.has_no_anchor = true,
            Some(Boundary::Deletion) => self.across_deletion.push(words),
            Some(Boundary::Wrapper) => self.outside_wrapper.push(words),
            Some(Boundary::None) | None => {}
        }
    }
}

/// A piece of the paragraph that is not tracked as deleted.
struct Span<'a> {
    range: Range<usize>,
    piece: &'a Piece,
    follows_deletion: bool,
    /// The edit removes all of it, and leaves nothing in its place.
    is_removed: bool,
}

/// A paragraph as spans, and what lies between them.
struct Layout<'a> {
    paragraph: &'a Paragraph,
    spans: Vec<Span<'a>>,
    /// The offsets of the starts and ends of the bookmarks that will not stay in their place, in
    /// order. These are no fixed boundary.
    loose_edges: Vec<usize>,
    ends_with_deletion: bool,
}

/// Whether `splices` delete all of `range`, and write nothing in it.
fn is_removed(range: &Range<usize>, splices: &[Splice]) -> bool {
    let first = splices.partition_point(|splice| splice.range.end <= range.start);
    let mut removed = 0;
    for splice in splices[first..].iter().take_while(|splice| splice.range.start < range.end) {
        if !splice.text.is_empty() {
            return false;
        }
        removed += overlap(&splice.range, range).len();
    }
    removed == range.len()
}

impl<'a> Layout<'a> {
    fn new(paragraph: &'a Paragraph, splices: &[Splice]) -> Self {
        let mut spans = Vec::new();
        let mut follows_deletion = false;
        for (range, piece) in paragraph.placed_pieces() {
            let is_deletion = range.is_empty();
            if !is_deletion {
                let is_removed = piece.mark.is_none() && is_removed(&range, splices);
                spans.push(Span { range, piece, follows_deletion, is_removed });
            }
            follows_deletion = is_deletion;
        }

        let mut loose_edges = Vec::new();
        for bookmark in paragraph.objects_of(ObjectKind::Bookmark) {
            let is_loose = if bookmark.range.is_empty() {
                bookmark.key == LAST_EDIT_BOOKMARK
            } else {
                is_removed(&bookmark.range, splices) && paragraph.deletions_in(bookmark).is_empty()
            };
            if is_loose {
                loose_edges.extend([bookmark.range.start, bookmark.range.end]);
            }
        }
        loose_edges.sort_unstable();
        Self { paragraph, spans, loose_edges, ends_with_deletion: follows_deletion }
    }

    fn loose_edges_at(&self, offset: usize) -> usize {
        let up_to = self.loose_edges.partition_point(|&edge| edge <= offset);
        up_to - self.loose_edges.partition_point(|&edge| edge < offset)
    }

    /// The boundaries of consecutive removed spans: one before each, and one after the last.
    fn boundaries_around(&self, removed: Range<usize>) -> Vec<Boundary> {
        let mut boundaries = vec![self.left_boundary(&removed)];
        boundaries
            .extend((removed.start + 1..removed.end).map(|index| self.boundary_before(index)));
        boundaries.push(self.right_boundary(&removed));
        boundaries
    }

    /// The boundary to the span on the left. If that is a mark, words can be written after it only
    /// at the paragraph's end, or between a note and another mark.
    fn left_boundary(&self, removed: &Range<usize>) -> Boundary {
        let Some(left) = removed.start.checked_sub(1) else { return Boundary::Fixed };
        let is_reachable = match self.spans.get(removed.end) {
            _ if self.spans[left].piece.mark.is_none() => true,
            Some(right) => right.piece.mark.is_some() && self.is_after_findable_note(removed.start),
            None => !self.ends_with_deletion && self.has_open_end(),
        };
        if is_reachable { self.boundary_before(removed.start) } else { Boundary::Fixed }
    }

    /// The boundary to the span on the right. If that is a mark, words can be written before it
    /// only at the paragraph's start.
    fn right_boundary(&self, removed: &Range<usize>) -> Boundary {
        let is_first = removed.start == 0;
        let is_at_start =
            is_first && self.spans.first().is_some_and(|first| !first.follows_deletion);
        match self.spans.get(removed.end) {
            Some(right) if right.piece.mark.is_none() || is_at_start => {
                self.boundary_before(removed.end)
            }
            None if is_first => self.boundary_to_empty_paragraph(),
            _ => Boundary::Fixed,
        }
    }

    /// Whether a span follows the mark of a note that a search can single out. Word may or may not
    /// count a deleted mark, so there must be none.
    fn is_after_findable_note(&self, index: usize) -> bool {
        let start = self.spans[index].range.start;
        let is_deleted_mark = |piece: &Piece| piece.mark.is_some() && piece.attributes.is_deleted();
        self.paragraph.notes().any(|note| note.range.end == start)
            && !self.paragraph.pieces.iter().any(is_deleted_mark)
    }

    /// The boundary before a span that is not the first.
    fn boundary_before(&self, index: usize) -> Boundary {
        let span = &self.spans[index];
        let offset = span.range.start;
        let left = &self.spans[index - 1].piece.attributes;
        let right = &span.piece.attributes;
        let has_staying_bookmark =
            left.bookmark_edges + self.loose_edges_at(offset) != right.bookmark_edges;
        let has_edge_here = |InlineObject { range, .. }: &InlineObject| {
            !range.is_empty() && (range.start == offset || range.end == offset)
        };
        if left.enclosure_key != right.enclosure_key || has_staying_bookmark {
            Boundary::Fixed
        } else if span.follows_deletion {
            Boundary::Deletion
        } else if left.link_element != right.link_element
            || self.paragraph.objects_of(ObjectKind::Bookmark).any(has_edge_here)
        {
            Boundary::Wrapper
        } else {
            Boundary::None
        }
    }

    /// The boundary between the whole text and the empty paragraph that it returns to.
    fn boundary_to_empty_paragraph(&self) -> Boundary {
        let Some(first) = self.spans.first() else { return Boundary::None };
        let attributes = &first.piece.attributes;
        let is_enclosed = !attributes.enclosure_key.is_empty()
            || attributes.control.is_some()
            || attributes.is_field_result;
        let has_open_start = attributes.bookmark_edges == self.loose_edges_at(0);
        if is_enclosed || !has_open_start || !self.has_open_end() {
            Boundary::Fixed
        } else if self.ends_with_deletion || first.follows_deletion {
            Boundary::Deletion
        } else if attributes.link.is_some() || !self.loose_edges.is_empty() {
            Boundary::Wrapper
        } else {
            Boundary::None
        }
    }

    /// Whether no bookmark that stays starts or ends after the last text.
    fn has_open_end(&self) -> bool {
        let before_end = self.spans.last().map_or(0, |last| last.piece.attributes.bookmark_edges);
        let at_end = self.loose_edges_at(self.paragraph.text.len());
        before_end + at_end == self.paragraph.end.bookmark_edges
    }

    /// A deletion as one splice for each span that it touches. A removed span has its lean from
    /// `leans`, and a part of a span leans towards the rest of that span.
    fn split_deletion(&self, deleted: &Range<usize>, leans: &[Lean]) -> Vec<Splice> {
        let first = self.spans.partition_point(|span| span.range.end <= deleted.start);
        let spans = self.spans.iter().zip(leans).skip(first);
        let touched = spans.take_while(|(span, _)| span.range.start < deleted.end);
        let splice = |(span, &lean): (&Span, &Lean)| {
            let towards_rest =
                if deleted.start <= span.range.start { Lean::Right } else { Lean::Left };
            let lean = if span.is_removed { lean } else { towards_rest };
            Splice { range: overlap(deleted, &span.range), text: String::new(), lean }
        };
        touched.map(splice).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::samples::paragraph;

    /// Deletes "B". A letter stands for a run of its own, `-` for a tracked deletion and `*` for a
    /// footnote. `[]` is a bookmark, `()` a comment and `<>` a link.
    #[track_caller]
    fn check(pattern: &str, expected: &str) {
        let xml = |symbol| match symbol {
            '-' => "<del><r><delText>x</delText></r></del>".to_owned(),
            '[' => r#"<bookmarkStart id="1" name="Mark"/>"#.to_owned(),
            ']' => r#"<bookmarkEnd id="1"/>"#.to_owned(),
            '(' => r#"<commentRangeStart id="1"/>"#.to_owned(),
            ')' => r#"<commentRangeEnd id="1"/>"#.to_owned(),
            '<' => r#"<hyperlink id="a">"#.to_owned(),
            '>' => "</hyperlink>".to_owned(),
            '*' => r#"<r><footnoteReference id="9"/></r>"#.to_owned(),
            letter => format!(r#"<r><rPr><lang val="{letter}"/></rPr><t>{letter}</t></r>"#),
        };
        let paragraph = paragraph(&pattern.chars().map(xml).collect::<String>());
        let start = paragraph.text.find('B').unwrap();
        let splice = Splice { range: start..start + 1, text: String::new(), lean: Lean::Left };
        let anchors = UndoAnchors::new(&paragraph, &Rewrite::new(&paragraph.text, vec![splice]));
        let found = if anchors.has_no_anchor {
            "no anchor".to_owned()
        } else if !anchors.across_deletion.is_empty() {
            "across a deletion".to_owned()
        } else if !anchors.outside_wrapper.is_empty() {
            "outside its wrapper".to_owned()
        } else {
            format!("{:?}", anchors.rewrite.splices()[0].lean)
        };
        assert_eq!(found, expected, "{pattern}");
    }

    #[test]
    fn words_rejoin_the_side_that_they_belong_to() {
        for pattern in ["aBc", "aB-c", "aB(c)", "[aB]c", "<aB>c", "aB*", "*B", "a*B*c"] {
            check(pattern, "Left");
        }
        for pattern in ["a-Bc", "a(Bc)", "[a]Bc", "a<Bc>", "*Bc", "B*", "B"] {
            check(pattern, "Right");
        }
    }

    #[test]
    fn what_writing_them_cannot_restore_is_known() {
        for pattern in ["a<B>c", "a[B]c", "[B]", "<a>B", "<a><B>"] {
            check(pattern, "outside its wrapper");
        }
        for pattern in ["a-B-c", "-B"] {
            check(pattern, "across a deletion");
        }
        for pattern in ["a(B)c", "*B(c)", "B(c)", "(B)", "B]", "[*B]", "a[-B]c"] {
            check(pattern, "no anchor");
        }
    }
}
