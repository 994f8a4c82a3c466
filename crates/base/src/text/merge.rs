//! The three-way merge of words: our rewrite, made in a text that the user has edited since.

mod already_made;
mod clashes;
mod placing;
mod spacing;

use std::ops::Range;

use self::placing::merge;
use super::align::{Alignment, Tokens};
use super::{Rewrite, Splice};
use crate::changes::Keep;

#[derive(Clone, Debug, PartialEq)]
pub struct Merged {
    /// Leads from the present text to the merged one.
    pub rewrite: Rewrite,
    /// The places that both changed, in order, whichever version is kept. Each is a rewrite of the
    /// present text with one splice, which puts our version there.
    pub collisions: Vec<Rewrite>,
}

impl Merged {
    /// All the collisions as one rewrite of the present text.
    pub fn overwritten(&self) -> Rewrite {
        let splices = self.collisions.iter().flat_map(Rewrite::splices).cloned();
        Rewrite::new(self.rewrite.before(), splices.collect())
    }
}

impl Rewrite {
    /// This rewrite for a text that has become `now`: it makes the splices that are not made yet,
    /// and leaves the user's words. A word that both changed, or that cannot be told from its
    /// repetition, is a collision, which `keep` settles.
    pub fn rebased(&self, now: &str, keep: Keep) -> Merged {
        self.merged_into(now, keep, true)
    }

    /// The same, but the text of a splice stays in one piece where the user has typed between the
    /// words that it replaces. It is taken word by word only if it would collide.
    pub fn rebased_whole(&self, now: &str, keep: Keep) -> Merged {
        let whole = self.merged_into(now, keep, false);
        if whole.collisions.is_empty() { whole } else { self.rebased(now, keep) }
    }

    fn merged_into(&self, now: &str, keep: Keep, may_split: bool) -> Merged {
        if now == self.before() {
            return Merged { rewrite: self.clone(), collisions: Vec::new() };
        }
        if now == self.after() {
            return Merged { rewrite: Rewrite::new(now, Vec::new()), collisions: Vec::new() };
        }
        let alignment = Alignment::between(self.before(), now);
        match self.without_made(&alignment) {
            Some(rest) => {
                merge(&Alignment::between(rest.before(), now), rest.splices(), keep, may_split)
            }
            None => merge(&alignment, self.splices(), keep, may_split),
        }
    }
}

fn relative(splice: &Splice, origin: usize) -> Splice {
    Splice { range: splice.range.start - origin..splice.range.end - origin, ..splice.clone() }
}

/// Whether two characters in a row are part of one token.
fn joins(left: Option<char>, right: Option<char>) -> bool {
    let pair: String = left.into_iter().chain(right).collect();
    left.is_some() && right.is_some() && Tokens::new(&pair).len() == 1
}

/// The tokens that a splice changes, with a word that its text would become part of.
fn footprint(tokens: &Tokens, splice: &Splice) -> Range<usize> {
    let Range { mut start, mut end } = splice.range.clone();
    let previous = tokens.text[..start].chars().next_back();
    if joins(previous, splice.text.chars().next()) {
        start -= previous.map_or(0, char::len_utf8);
    }
    let next = tokens.text[end..].chars().next();
    if joins(splice.text.chars().next_back(), next) {
        end += next.map_or(0, char::len_utf8);
    }
    tokens.covering(&(start..end))
}

#[cfg(test)]
mod tests;
