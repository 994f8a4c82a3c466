//! What undo needs, beyond writing the old words again, to give a paragraph back exactly.

use std::ops::Range;

use deskhand_base::changes::Packed;
use deskhand_base::text::Rewrite;
use deskhand_ooxml as ooxml;
use unicode_segmentation::UnicodeSegmentation;

use super::Draft;
use super::homing::Homing;
use crate::compose::{Excerpt, excerpt};
use crate::document::Abilities;
use crate::edit::Original;
use crate::edit::dress::Obstacles;
use crate::look::{Look, Props, is_settable, paired};
use crate::paragraph::Paragraph;

const STRANDED: &str = "words that filled a comment, field or control, or the room between two such things, would come \
                        back next to their place";
/// The standard has a move's text count as inserted where its source is missing, as it is from a package.
const MOVED: &str = "words of a tracked move may come back as an insertion by its author";
const UNAUTHORED: &str = "words of a tracked change would come back without their author";
const UNFORMATTED: &str =
    "some words would come back with part of the formatting of the text nearby";
const UNWRAPPED: &str = "words may come back outside their link or bookmark";
const CROSSED: &str = "words may come back on the other side of a tracked deletion";

/// Words that only their XML brings back.
struct Need {
    range: Range<usize>,
    /// Tracked deletions beside them have to be put right too.
    is_wide: bool,
    /// See [`Original::edges`].
    edges: [bool; 2],
    /// What is lost without it.
    loss: &'static str,
}

impl Need {
    fn new(range: Range<usize>, is_wide: bool, loss: &'static str) -> Self {
        Self { range, is_wide, edges: [false; 2], loss }
    }
}

fn removed(rewrite: &Rewrite) -> impl Iterator<Item = Range<usize>> {
    rewrite.splices().iter().map(|it| it.range.clone()).filter(|it| !it.is_empty())
}

/// Whether the API can format one text like the other.
fn can_dress(from: &Look, to: &Look, can: Abilities) -> bool {
    let mut obstacles = Obstacles::default();
    obstacles.add(from, to, can);
    let is_same = |a: &Props, b: &Props| {
        a.iter().filter(|it| !is_settable(it.0)).eq(b.iter().filter(|it| !is_settable(it.0)))
    };
    obstacles.is_empty() && paired(from, to).iter().all(|it| is_same(it.1, it.2))
}

/// Wide ones take in a character on each side, so that a search can span the deletions between. None then touch.
fn joined(mut needs: Vec<Need>, paragraph: &Paragraph) -> Vec<Need> {
    let text = &paragraph.text;
    for Need { range, edges, .. } in needs.iter_mut().filter(|it| it.is_wide) {
        *edges = [range.start == 0, range.end == text.len()];
        range.start -= text[..range.start].graphemes(true).next_back().map_or(0, str::len);
        range.end += text[range.end..].graphemes(true).next().map_or(0, str::len);
    }
    needs.sort_by_key(|it| it.range.start);
    let walls = paragraph.pieces.windows(2).zip(paragraph.placed()).filter(|(pair, _)| {
        let [a, b] = [0, 1].map(|it| &pair[it].format);
        (&a.key, a.edges) != (&b.key, b.edges) || b.deleted_by.is_some()
    });
    let walls = Vec::from_iter(walls.map(|(_, (at, _))| at.end));
    needs.dedup_by(|next, kept| {
        let touches =
            next.range.start == kept.range.end && walls.binary_search(&kept.range.end).is_err();
        let joins = next.range.start < kept.range.end || touches;
        if joins {
            (kept.range.end, kept.is_wide) =
                (kept.range.end.max(next.range.end), kept.is_wide || next.is_wide);
            kept.edges = [0, 1].map(|it| kept.edges[it] || next.edges[it]);
        }
        joins
    });
    needs
}

impl Draft<'_> {
    /// For an edit that Word does not track. `returned` is how the paragraph looks once the old words are written.
    pub(super) fn restore(
        &mut self,
        paragraph: &Paragraph,
        homing: &Homing,
        returned: &Look,
    ) -> Vec<Original> {
        let (before, rewrite, can) = (Look::of(paragraph), &homing.rewrite, self.document.can);
        self.lose(homing.is_stranded, STRANDED);
        let mut returned = returned.clone();
        if rewrite.after().is_empty() && !paragraph.end.own.is_empty() {
            returned.paint(0..before.text.len(), |props| props.clone_from(&paragraph.end.own));
        }
        let need = |is_wide, loss| move |range| Need::new(range, is_wide, loss);
        let is_revised =
            |it: &Range<usize>| paragraph.formats_in(it.clone()).any(|it| it.is_revised());
        let mut needs =
            Vec::from_iter(removed(rewrite).filter(is_revised).map(need(false, UNAUTHORED)));
        needs.extend(homing.unwrapped.iter().cloned().map(need(false, UNWRAPPED)));
        needs.extend(homing.crossed.iter().cloned().map(need(true, CROSSED)));
        if !can_dress(&returned, &before, can) {
            let differs = |it: &Range<usize>| returned.at(it.start) != before.at(it.start);
            needs.extend(removed(rewrite).filter(differs).map(need(false, UNFORMATTED)));
        }
        let originals = self.originals(paragraph, needs);
        for (range, props) in &before.runs {
            for Original { range: copied, .. } in originals
                .iter()
                .filter(|it| it.range.start < range.end && range.start < it.range.end)
            {
                returned.paint(range.start.max(copied.start)..range.end.min(copied.end), |it| {
                    it.clone_from(props)
                });
            }
        }
        self.lose(!can_dress(&returned, &before, can), UNFORMATTED);
        originals
    }

    /// For a tracked edit whose revisions may not be told from earlier ones, and so cannot be rejected.
    pub(super) fn restore_tracked(
        &mut self,
        paragraph: &Paragraph,
        rewrite: &Rewrite,
    ) -> Vec<Original> {
        let loss =
            "the words' own tracked changes may not come back, or it may leave a further one";
        self.originals(
            paragraph,
            removed(rewrite).map(|range| Need::new(range, true, loss)).collect(),
        )
    }

    fn originals(&mut self, paragraph: &Paragraph, needs: Vec<Need>) -> Vec<Original> {
        let (document, mut originals) = (self.document, Vec::new());
        for Need { range, is_wide, edges, loss } in joined(needs, paragraph) {
            // XML has to be written with tracking off, and where a search finds the words.
            let is_reached = document.is_tracking.is_some()
                && !paragraph.formats_in(range.clone()).any(|it| it.is_hidden);
            let tree = self
                .tree
                .get_or_init(|| ooxml::parse(&document.xml).ok())
                .as_ref()
                .filter(|_| is_reached);
            match tree.and_then(|tree| excerpt(tree, paragraph, range.clone(), edges)) {
                Some(Excerpt { xml, bookmarks }) => {
                    self.lose(xml.contains("<w:moveTo "), MOVED);
                    originals.push(Original {
                        range,
                        is_wide,
                        edges,
                        bookmarks,
                        xml: Packed::new(&xml),
                    });
                }
                None => self.lose(true, loss),
            }
        }
        originals
    }
}
