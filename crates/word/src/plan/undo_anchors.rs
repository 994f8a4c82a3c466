//! Where the words that an edit removes will land when undo writes them again.
//!
//! New text can only go beside a character that Word's search finds, and it joins whatever that character is in.

use std::ops::Range;

use deskhand_base::text::{Lean, Rewrite, Splice};

use crate::paragraph::{Format, Inlay, InlayKind, LAST_EDIT, Paragraph, Piece};

/// What lies between two pieces of text, from the easiest for returning words to cross.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Wall {
    None,
    /// The edge of a link, or of a bookmark that goes with its words.
    Wrapper,
    Deletion,
    /// A mark, or the edge of a comment, a control or a bookmark that stays.
    Fixed,
}

struct Span<'a> {
    at: Range<usize>,
    piece: &'a Piece,
    follows_deletion: bool,
    /// The edit leaves nothing in its place.
    is_gone: bool,
}

pub struct Homing {
    /// The same change, in which each deletion leans towards the text that it is to rejoin.
    pub rewrite: Rewrite,
    /// Words that land in the right place, but not in their link or bookmark.
    pub unwrapped: Vec<Range<usize>>,
    /// Words that land on the wrong side of a tracked deletion.
    pub crossed: Vec<Range<usize>>,
    /// Some words have no neighbour left in their place.
    pub is_stranded: bool,
}

struct Line<'a> {
    paragraph: &'a Paragraph,
    spans: Vec<Span<'a>>,
    /// The edges of bookmarks that are no obstacle, in order.
    loose: Vec<usize>,
    ends_with_deletion: bool,
}

impl<'a> Line<'a> {
    fn new(paragraph: &'a Paragraph, splices: &[Splice]) -> Self {
        let is_gone = |at: &Range<usize>| {
            let later = splices[splices.partition_point(|it| it.range.end <= at.start)..].iter();
            let within = later.take_while(|it| it.range.start < at.end);
            let lengths = within.map(|it| {
                it.text.is_empty().then(|| it.range.end.min(at.end) - it.range.start.max(at.start))
            });
            lengths.sum::<Option<usize>>() == Some(at.len())
        };
        let (mut spans, mut follows_deletion) = (Vec::new(), false);
        for (at, piece) in paragraph.placed() {
            let is_deleted = at.is_empty();
            if !is_deleted {
                spans.push(Span {
                    is_gone: piece.mark.is_none() && is_gone(&at),
                    at,
                    piece,
                    follows_deletion,
                });
            }
            follows_deletion = is_deleted;
        }
        let is_loose = |it: &&Inlay| {
            if it.range.is_empty() {
                it.key == LAST_EDIT
            } else {
                is_gone(&it.range) && paragraph.deletions_in(it).is_empty()
            }
        };
        let loose = paragraph.inlays(InlayKind::Bookmark).filter(is_loose);
        let mut loose = Vec::from_iter(loose.flat_map(|it| [it.range.start, it.range.end]));
        loose.sort_unstable();
        Self { paragraph, spans, loose, ends_with_deletion: follows_deletion }
    }

    fn loose_at(&self, offset: usize) -> usize {
        self.loose.partition_point(|&it| it <= offset)
            - self.loose.partition_point(|&it| it < offset)
    }

    /// Before a span that is not the first.
    fn wall(&self, index: usize) -> Wall {
        let (span, start) = (&self.spans[index], self.spans[index].at.start);
        let [left, right] = [index - 1, index].map(|it| &self.spans[it].piece.format);
        let is_bookmarked = self.paragraph.inlays.iter().any(|it| {
            it.kind == InlayKind::Bookmark
                && !it.range.is_empty()
                && [it.range.start, it.range.end].contains(&start)
        });
        match () {
            () if left.key != right.key || left.edges + self.loose_at(start) != right.edges => {
                Wall::Fixed
            }
            () if span.follows_deletion => Wall::Deletion,
            () if left.link_element != right.link_element || is_bookmarked => Wall::Wrapper,
            () => Wall::None,
        }
    }

    /// Those before, between and after spans that are gone.
    fn walls(&self, gone: Range<usize>) -> Vec<Wall> {
        let (is_first, is_last) = (gone.start == 0, gone.end == self.spans.len());
        // Beside a mark, words can only be written at the paragraph's start or end, or between a note and another mark.
        let is_reached =
            |index: usize, is_excepted: bool| self.spans[index].piece.mark.is_none() || is_excepted;
        let is_note = |it: &Inlay| {
            matches!(it.kind, InlayKind::Footnote | InlayKind::Endnote)
                && it.range.end == self.spans[gone.start].at.start
        };
        // Word may or may not count a deleted mark.
        let is_countless = || {
            self.paragraph
                .pieces
                .iter()
                .any(|it| it.mark.is_some() && it.format.deleted_by.is_some())
        };
        let by_note = !is_last
            && !is_reached(gone.end, false)
            && self.paragraph.inlays.iter().any(is_note)
            && !is_countless();
        let by_end = is_last && !self.ends_with_deletion && self.ends_openly();
        let left = match gone.start.checked_sub(1) {
            Some(it) if is_reached(it, by_note || by_end) => self.wall(gone.start),
            _ => Wall::Fixed,
        };
        let right = match is_last {
            true if is_first => self.wall_of_emptied(),
            false if is_reached(gone.end, is_first && !self.spans[0].follows_deletion) => {
                self.wall(gone.end)
            }
            _ => Wall::Fixed,
        };
        [left]
            .into_iter()
            .chain((gone.start + 1..gone.end).map(|it| self.wall(it)))
            .chain([right])
            .collect()
    }

    /// No bookmark that stays has an edge after the last text.
    fn ends_openly(&self) -> bool {
        let edges = self.spans.last().map_or(0, |it| it.piece.format.edges);
        edges + self.loose_at(self.paragraph.text.len()) == self.paragraph.end.edges
    }

    /// Between the whole text and the empty paragraph that it returns to.
    fn wall_of_emptied(&self) -> Wall {
        let Format { key, control, is_computed, link, edges, .. } = &self.spans[0].piece.format;
        let is_held = !key.is_empty() || control.is_some() || *is_computed;
        match () {
            () if is_held || *edges != self.loose_at(0) || !self.ends_openly() => Wall::Fixed,
            () if self.ends_with_deletion || self.spans[0].follows_deletion => Wall::Deletion,
            () if link.is_some() || !self.loose.is_empty() => Wall::Wrapper,
            () => Wall::None,
        }
    }

    /// A deletion as one for each piece. `leans` has those of the pieces that are gone.
    fn cut(&self, splice: &Splice, leans: &[Lean]) -> Vec<Splice> {
        let Range { start, end } = splice.range;
        let spans =
            self.spans.iter().zip(leans).skip(self.spans.partition_point(|it| it.at.end <= start));
        let part = |(Span { at, is_gone, .. }, lean): (&Span, &Lean)| {
            let own = if start <= at.start { Lean::Right } else { Lean::Left };
            let range = start.max(at.start)..end.min(at.end);
            Splice { range, text: String::new(), lean: if *is_gone { *lean } else { own } }
        };
        spans.take_while(|it| it.0.at.start < end).map(part).collect()
    }
}

impl Homing {
    pub fn new(paragraph: &Paragraph, rewrite: &Rewrite) -> Self {
        let line = Line::new(paragraph, rewrite.splices());
        let (mut leans, mut unwrapped, mut crossed, mut is_stranded) =
            (Vec::new(), Vec::new(), Vec::new(), false);
        for spans in line.spans.chunk_by(|a, b| a.is_gone && b.is_gone) {
            let gone = leans.len()..leans.len() + spans.len();
            let walls = if spans[0].is_gone { line.walls(gone) } else { vec![Wall::None; 2] };
            // The words part at the highest wall, and have to cross the others.
            let split = (0..walls.len()).max_by_key(|&it| walls[it]).unwrap_or_default();
            leans.extend(
                (0..spans.len()).map(|it| if it < split { Lean::Left } else { Lean::Right }),
            );
            for (side, walls) in
                [(&spans[..split], &walls[..split]), (&spans[split..], &walls[split + 1..])]
            {
                let words =
                    side.first().zip(side.last()).map(|(first, last)| first.at.start..last.at.end);
                match walls.iter().max() {
                    Some(Wall::Fixed) => is_stranded = true,
                    Some(Wall::Deletion) => crossed.extend(words),
                    Some(Wall::Wrapper) => unwrapped.extend(words),
                    _ => {}
                }
            }
        }
        let homed =
            |it: &Splice| if it.text.is_empty() { line.cut(it, &leans) } else { vec![it.clone()] };
        let rewrite =
            Rewrite::new(rewrite.before(), rewrite.splices().iter().flat_map(homed).collect());
        Self { rewrite, unwrapped, crossed, is_stranded }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::parse::tests::paragraph;

    /// Deletes "B". A letter stands for its own run, and `-` for a tracked deletion.
    #[track_caller]
    fn check(pattern: &str, expected: &str) {
        let xml = |c| match c {
            '-' => "<del><r><delText>x</delText></r></del>".to_owned(),
            '[' => r#"<bookmarkStart id="1" name="Mark"/>"#.to_owned(),
            ']' => r#"<bookmarkEnd id="1"/>"#.to_owned(),
            '(' => r#"<commentRangeStart id="1"/>"#.to_owned(),
            ')' => r#"<commentRangeEnd id="1"/>"#.to_owned(),
            '<' => r#"<hyperlink id="a">"#.to_owned(),
            '>' => "</hyperlink>".to_owned(),
            '*' => r#"<r><footnoteReference id="9"/></r>"#.to_owned(),
            _ => format!(r#"<r><rPr><lang val="{c}"/></rPr><t>{c}</t></r>"#),
        };
        let paragraph = paragraph(&pattern.chars().map(xml).collect::<String>());
        let at = paragraph.text.find('B').unwrap();
        let splice = Splice { range: at..at + 1, text: String::new(), lean: Lean::Left };
        let homing = Homing::new(&paragraph, &Rewrite::new(&paragraph.text, vec![splice]));
        let found = match () {
            () if homing.is_stranded => "stranded".to_owned(),
            () if !homing.crossed.is_empty() => "crossed".to_owned(),
            () if !homing.unwrapped.is_empty() => "unwrapped".to_owned(),
            () => format!("{:?}", homing.rewrite.splices()[0].lean),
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
        ["a<B>c", "a[B]c", "[B]", "<a>B", "<a><B>"].iter().for_each(|it| check(it, "unwrapped"));
        ["a-B-c", "-B"].iter().for_each(|it| check(it, "crossed"));
        ["a(B)c", "*B(c)", "B(c)", "(B)", "B]", "[*B]", "a[-B]c"]
            .iter()
            .for_each(|it| check(it, "stranded"));
    }
}
