//! Which word of an old text is which word of a new one.
//!
//! Where words repeat, several answers are equally good: either "the" of "the the" may be the one
//! that was typed. So there are two answers, the extremes, and a word is certain if they agree.

use std::collections::HashMap;
use std::ops::Range;

use similar::{Algorithm, DiffOp, capture_diff_slices};
use unicode_segmentation::UnicodeSegmentation;

use super::is_mark;

/// Above this many pairs of tokens, a quicker diff that knows nothing of sentences takes over.
const MOST_PAIRS: usize = 1_000_000;

// The costs of an alignment. A word outweighs the spaces around it, few gaps beat many, and a gap
// of whole sentences beats any other of its length.
const WORD_COST: u32 = 20;
const SPACE_COST: u32 = 3;
const GAP_COST: u32 = 4;
const WHOLE_SENTENCES_GAP_COST: u32 = 3;

/// A text cut into words, single spaces, punctuation and marks. In a script without spaces, each
/// character is a word.
pub(super) struct Tokens<'a> {
    pub text: &'a str,
    /// Where each token starts, followed by the length of the text.
    starts: Vec<usize>,
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut starts = Vec::new();
        for (start, word) in text.split_word_bound_indices() {
            starts.push(start);
            // Unicode joins letters across a full stop ("end.Next"), and a mark to its word.
            let is_number = word.starts_with(|c: char| c.is_numeric());
            let stands_alone =
                |c: char| c.is_whitespace() || is_mark(c) || (!is_number && matches!(c, '.' | ':'));
            let neighbours = word.chars().zip(word.char_indices().skip(1));
            for (previous, (at, next)) in neighbours {
                if stands_alone(previous) || stands_alone(next) {
                    starts.push(start + at);
                }
            }
        }
        starts.push(text.len());
        Self { text, starts }
    }

    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    /// Where a token starts. `len()` gives the end of the text.
    pub fn start(&self, token: usize) -> usize {
        self.starts[token]
    }

    pub fn bytes(&self, tokens: &Range<usize>) -> Range<usize> {
        self.starts[tokens.start]..self.starts[tokens.end]
    }

    pub fn get(&self, token: usize) -> &'a str {
        &self.text[self.bytes(&(token..token + 1))]
    }

    pub fn all(&self) -> Vec<&'a str> {
        (0..self.len()).map(|token| self.get(token)).collect()
    }

    pub fn is_space(&self, token: usize) -> bool {
        self.get(token).starts_with(|c: char| c.is_whitespace() && c != '\n')
    }

    pub fn has_word(&self, mut tokens: Range<usize>) -> bool {
        tokens.any(|token| !self.is_space(token))
    }

    /// The tokens that `bytes` overlaps. It is empty for a position between two tokens.
    pub fn covering(&self, bytes: &Range<usize>) -> Range<usize> {
        let first = self.starts.partition_point(|start| *start <= bytes.start) - 1;
        let end = self.starts.partition_point(|start| *start < bytes.end);
        first..end.clamp(first, self.len())
    }

    /// For each position between tokens, whether a sentence may start or end there.
    fn sentence_edges(&self) -> Vec<bool> {
        let mut is_after_stop = true;
        let mut edges = Vec::with_capacity(self.len() + 1);
        for (token, text) in self.all().into_iter().enumerate() {
            edges.push(is_after_stop || text == "\n");
            if !self.is_space(token) {
                is_after_stop = text.starts_with(['.', '!', '?', '。', '！', '？', '\n']);
            }
        }
        edges.push(true);
        edges
    }
}

/// Tokens of the old text that are gone, and the tokens that stand in their place.
pub(super) struct Gap {
    pub old: Range<usize>,
    pub new: Range<usize>,
}

/// One answer to which token is which.
pub(super) struct Matching {
    /// The new token of each old one.
    pub partners: Vec<Option<usize>>,
    /// In order. No two of them touch.
    gaps: Vec<Gap>,
}

impl Matching {
    fn new(partners: Vec<Option<usize>>, new_len: usize) -> Self {
        let pairs = partners.iter().enumerate().filter_map(|(old, new)| Some((old, (*new)?)));
        let mut gaps = Vec::new();
        let (mut old_start, mut new_start) = (0, 0);
        for (old, new) in pairs.chain([(partners.len(), new_len)]) {
            if old_start < old || new_start < new {
                gaps.push(Gap { old: old_start..old, new: new_start..new });
            }
            (old_start, new_start) = (old + 1, new + 1);
        }
        Self { partners, gaps }
    }

    /// The gaps that take some of the old `tokens`, or lie between two of them.
    pub fn gaps_in(&self, tokens: &Range<usize>) -> &[Gap] {
        let first = self.gaps.partition_point(|gap| gap.old.end <= tokens.start);
        let end = self.gaps.partition_point(|gap| gap.old.start < tokens.end);
        &self.gaps[first..end.max(first)]
    }

    /// The gap that takes, or ends at, the position before the old token `at`.
    pub fn gap_at(&self, at: usize) -> Option<&Gap> {
        let first = self.gaps.partition_point(|gap| gap.old.end < at);
        self.gaps.get(first).filter(|gap| gap.old.start <= at)
    }
}

pub(super) struct Alignment<'a> {
    pub old: Tokens<'a>,
    pub new: Tokens<'a>,
    /// The answer that matches repeated tokens as early as it can.
    pub early: Matching,
    pub late: Matching,
}

impl<'a> Alignment<'a> {
    pub fn between(old: &'a str, new: &'a str) -> Self {
        let (old, new) = (Tokens::new(old), Tokens::new(new));
        let [early, late] = if old.text == new.text {
            [(); 2].map(|()| (0..old.len()).map(Some).collect())
        } else if old.len().saturating_mul(new.len()) > MOST_PAIRS {
            quick_partners(old.all(), new.all())
        } else {
            let costs = Costs::new(&old, &new);
            [costs.partners(true), costs.partners(false)]
        };
        let [early, late] = [early, late].map(|partners| Matching::new(partners, new.len()));
        Self { old, new, early, late }
    }

    /// Whether both answers say the same of an old token.
    pub fn is_certain(&self, token: usize) -> bool {
        self.early.partners[token] == self.late.partners[token]
    }

    /// The stretches of the old `bytes` that `matching` finds in the new text.
    pub fn surviving(&self, matching: &Matching, bytes: &Range<usize>) -> Vec<Range<usize>> {
        let mut pieces: Vec<Range<usize>> = Vec::new();
        for token in self.old.covering(bytes) {
            let Some(partner) = matching.partners[token] else { continue };
            let whole = self.old.bytes(&(token..token + 1));
            let moved = |at: usize| self.new.start(partner) + at - whole.start;
            let piece = moved(whole.start.max(bytes.start))..moved(whole.end.min(bytes.end));
            match pieces.last_mut() {
                Some(last) if last.end == piece.start => last.end = piece.end,
                _ => pieces.push(piece),
            }
        }
        pieces
    }
}

/// How many tokens must be removed and added to turn one text into the other.
pub(super) fn distance(old: &str, new: &str) -> usize {
    let (old, new) = (Tokens::new(old).all(), Tokens::new(new).all());
    old.len() + new.len() - 2 * diff_partners(&old, &new).iter().flatten().count()
}

fn diff_partners(old: &[&str], new: &[&str]) -> Vec<Option<usize>> {
    let mut partners = vec![None; old.len()];
    for operation in capture_diff_slices(Algorithm::Myers, old, new) {
        if let DiffOp::Equal { old_index, new_index, len } = operation {
            for step in 0..len {
                partners[old_index + step] = Some(new_index + step);
            }
        }
    }
    partners
}

/// The answers of a diff from the start and of one from the end.
fn quick_partners(mut old: Vec<&str>, mut new: Vec<&str>) -> [Vec<Option<usize>>; 2] {
    let forwards = diff_partners(&old, &new);
    old.reverse();
    new.reverse();
    let mirrored = |partner: Option<usize>| Some(new.len() - 1 - partner?);
    [forwards, diff_partners(&old, &new).into_iter().rev().map(mirrored).collect()]
}

/// How an alignment of two beginnings ends.
#[derive(Clone, Copy, PartialEq)]
enum State {
    /// Outside any gap.
    Closed,
    InGap,
    /// In a gap that opened at the edge of a sentence, and must close at one.
    InSentences,
}

/// The least cost of aligning each beginning of the old text with each of the new (Gotoh's method).
struct Costs {
    old: Side,
    new: Side,
    table: Vec<[u32; 3]>,
}

struct Side {
    /// Equal tokens have equal numbers.
    numbers: Vec<usize>,
    weights: Vec<u32>,
    sentence_edges: Vec<bool>,
}

/// A cell of the table: how many old and new tokens are aligned, and how that ends.
type Cell = (usize, usize, State);

impl Costs {
    fn new<'a>(old: &Tokens<'a>, new: &Tokens<'a>) -> Self {
        let mut known: HashMap<&str, usize> = HashMap::new();
        let mut side = |tokens: &Tokens<'a>| {
            let number = |text| {
                let next = known.len();
                *known.entry(text).or_insert(next)
            };
            let weight = |token| if tokens.is_space(token) { SPACE_COST } else { WORD_COST };
            Side {
                numbers: tokens.all().into_iter().map(number).collect(),
                weights: (0..tokens.len()).map(weight).collect(),
                sentence_edges: tokens.sentence_edges(),
            }
        };
        let table = vec![[u32::MAX; 3]; (old.len() + 1) * (new.len() + 1)];
        let mut costs = Self { old: side(old), new: side(new), table };
        for i in 0..=old.len() {
            for j in 0..=new.len() {
                for state in [State::InGap, State::InSentences, State::Closed] {
                    let mut least =
                        if (i, j, state) == (0, 0, State::Closed) { 0 } else { u32::MAX };
                    costs.for_each_way((i, j, state), |_, cost| least = least.min(cost));
                    costs.table[i * (new.len() + 1) + j][state as usize] = least;
                }
            }
        }
        costs
    }

    fn cost(&self, (i, j, state): Cell) -> u32 {
        self.table[i * (self.new.numbers.len() + 1) + j][state as usize]
    }

    /// Visits each cell that leads to this one, with the cost of coming that way. The ways that
    /// stay in a gap come first.
    fn for_each_way(&self, (i, j, state): Cell, mut visit: impl FnMut(Cell, u32)) {
        let mut way = |from: Cell, step: u32| visit(from, self.cost(from).saturating_add(step));
        let is_edge = |i: usize, j: usize| self.old.sentence_edges[i] && self.new.sentence_edges[j];
        if state == State::Closed {
            way((i, j, State::InGap), GAP_COST);
            if is_edge(i, j) {
                way((i, j, State::InSentences), WHOLE_SENTENCES_GAP_COST);
            }
            if i > 0 && j > 0 && self.old.numbers[i - 1] == self.new.numbers[j - 1] {
                way((i - 1, j - 1, State::Closed), 0);
            }
            return;
        }
        for from in [state, State::Closed] {
            let may_come = |i, j| from == state || state == State::InGap || is_edge(i, j);
            if i > 0 && may_come(i - 1, j) {
                way((i - 1, j, from), self.old.weights[i - 1]);
            }
            if j > 0 && may_come(i, j - 1) {
                way((i, j - 1, from), self.new.weights[j - 1]);
            }
        }
    }

    /// Walks a cheapest alignment back from the end. Taking gaps first leaves the matches early.
    fn partners(&self, takes_gaps_first: bool) -> Vec<Option<usize>> {
        let mut partners = vec![None; self.old.numbers.len()];
        let mut cell = (self.old.numbers.len(), self.new.numbers.len(), State::Closed);
        while (cell.0, cell.1) != (0, 0) {
            let mut chosen = None;
            self.for_each_way(cell, |from, cost| {
                if cost == self.cost(cell) && (chosen.is_none() || !takes_gaps_first) {
                    chosen = Some(from);
                }
            });
            let Some(from) = chosen else { break };
            if from.0 < cell.0 && from.1 < cell.1 {
                partners[from.0] = Some(from.1);
            }
            cell = from;
        }
        partners
    }
}
