//! From a batch of "replace this with that" to one rewrite per text. Nothing is guessed.

mod pins;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::Range;

use super::diff::{Difference, differences};
use super::find::{folded, is_invisible, nearest};
use super::runs::fit;
use super::{
    CLOSING_MARK, Case, LINE_BREAK, Lean, Pin, Rewrite, Run, Splice, Utf16, clip, excerpt,
    find_all, markers,
};
use crate::{Failure, Result};

/// The most replacements in one call, and the most places that they may change.
pub const MAX_REPLACEMENTS: usize = 1_000;
pub const MAX_MATCHES: usize = 10_000;
pub const MAX_TEXT_LENGTH: Utf16 = Utf16(20_000);

/// The texts in which replacements are made: a document's paragraphs, or a deck's shapes and cells.
pub trait Texts {
    /// A text as the page shows it.
    fn text(&self, index: usize) -> &str;
    /// The same text as the document stores it, which is what a rewrite is about.
    fn stored(&self, index: usize) -> &str {
        self.text(index)
    }
    fn pins(&self, _index: usize) -> &[Pin] {
        &[]
    }
    /// The name by which the model addresses a text, such as "paragraph 3".
    fn name(&self, index: usize) -> String;
}

pub struct Replacement {
    old: String,
    new: String,
    /// Both texts with their markers.
    typed_old: String,
    typed_new: String,
    every_match: bool,
}

/// A character of a replacement's old text, and the character of the document that it matched.
struct MatchedChar {
    typed: char,
    typed_at: usize,
    actual: char,
    actual_range: Range<usize>,
}

/// A place where a replacement's old text occurs.
struct Occurrence {
    text_index: usize,
    range: Range<usize>,
}
impl Replacement {
    pub fn new(old: &str, new: &str, every_match: bool) -> Result<Self> {
        if Utf16::len(old).max(Utf16::len(new)) > MAX_TEXT_LENGTH {
            return Err(Failure::invalid(format!(
                "A text is longer than {} characters.",
                MAX_TEXT_LENGTH.0
            ))
            .advise("Split it into several edits."));
        }
        // Invisible characters stay in the document by themselves, so those that were copied along
        // are not written again.
        let copied: HashSet<char> = old.chars().filter(|&c| is_invisible(c)).collect();
        let (typed_old, typed_new) = (old.to_owned(), new.replace(|c| copied.contains(&c), ""));
        let old = markers::strip(old).replace(is_invisible, "");
        let new = markers::strip(&typed_new);
        let is_unwritable = |&c: &char| {
            (c.is_control() && !matches!(c, '\t' | '\n' | LINE_BREAK))
                || matches!(c, '\u{FFFE}' | '\u{FFFF}')
        };
        match new.chars().find(is_unwritable) {
            Some(c) => Err(Failure::invalid(format!(
                "new_text holds the control character U+{:04X}.",
                u32::from(c)
            ))),
            None => Ok(Self { old, new, typed_old, typed_new, every_match }),
        }
    }

    pub fn old(&self) -> &str {
        &self.old
    }

    fn splices(&self, text: &str, place: Range<usize>) -> Vec<Splice> {
        // The difference is taken between the model's two texts, so what it left alone keeps the
        // document's typography.
        let found = text[place.clone()].char_indices().filter(|&(_, c)| !is_invisible(c));
        let matched: Vec<MatchedChar> = self
            .old
            .char_indices()
            .zip(found)
            .map(|((typed_at, typed), (offset, actual))| {
                let start = place.start + offset;
                MatchedChar {
                    typed,
                    typed_at,
                    actual,
                    actual_range: start..start + actual.len_utf8(),
                }
            })
            .collect();
        let index = |offset| matched.partition_point(|pair| pair.typed_at < offset);
        let start_of =
            |index: usize| matched.get(index).map_or(place.start, |pair| pair.actual_range.start);
        let end_of =
            |index: usize| matched.get(index).map_or(place.end, |pair| pair.actual_range.end);
        let uses_curly_apostrophes =
            matched.iter().any(|pair| pair.typed == '\'' && pair.actual == '’');

        let splices =
            differences(&self.old, &self.new).into_iter().map(|Difference { old, new }| {
                let (range, lean) = match (index(old.start), index(old.end)) {
                    (0, 0) => (start_of(0)..start_of(0), Lean::Right),
                    (first, end) if first == end => {
                        // New words go after a footnote's mark, which belongs to the words before
                        // it.
                        let at = text.len()
                            - text[end_of(end - 1)..].trim_start_matches(CLOSING_MARK).len();
                        (at..at, Lean::Left)
                    }
                    (first, end) => (start_of(first)..end_of(end - 1), Lean::Left),
                };
                let new = &self.new[new];
                Splice {
                    range,
                    text: if uses_curly_apostrophes {
                        new.replace('\'', "’")
                    } else {
                        new.to_owned()
                    },
                    lean,
                }
            });
        splices.filter(|splice| text[splice.range.clone()] != splice.text).collect()
    }
}

/// Replacements are all matched against the texts as they are now, so none sees another's result.
pub struct Replacer<'a, T: ?Sized> {
    texts: &'a T,
    splices: BTreeMap<usize, Vec<Splice>>,
    matches: usize,
    /// Each text in the form in which it is searched, made once for all replacements.
    folded: HashMap<usize, String>,
}

pub struct Replaced {
    pub index: usize,
    pub rewrite: Rewrite,
    /// Deleted texts that undo would bring back without their formatting.
    pub lost: Vec<String>,
    /// Whether new words have only a link to take their formatting from, and so may join it.
    pub extends_link: bool,
}

impl<'a, T: Texts + ?Sized> Replacer<'a, T> {
    pub fn new(texts: &'a T, replacements: usize) -> Result<Self> {
        match replacements {
            0 => Err(Failure::invalid("The list of edits is empty.")),
            1..=MAX_REPLACEMENTS => {
                Ok(Self { texts, splices: BTreeMap::new(), matches: 0, folded: HashMap::new() })
            }
            _ => Err(Failure::invalid(format!("One call takes at most {MAX_REPLACEMENTS} edits."))),
        }
    }

    /// Looks among the texts `scope`. `narrow` tells the model how to choose between several
    /// matches.
    pub fn add(&mut self, replacement: &Replacement, scope: &[usize], narrow: &str) -> Result<()> {
        let mut places = self.places(replacement, scope)?;
        if places.len() > 1 && !replacement.every_match {
            let candidates: Vec<String> = places
                .iter()
                .take(10)
                .map(|place| self.quote(place.text_index, &place.range, 40))
                .collect();
            let message =
                format!("“{}” occurs {} times.", clip(&replacement.old, 80), places.len());
            return Err(
                Failure::invalid(message).advise(format!("{narrow}\n{}", candidates.join("\n")))
            );
        }
        places.dedup_by(|next, kept| {
            next.text_index == kept.text_index && next.range.start < kept.range.end
        });
        self.matches += places.len();
        if self.matches > MAX_MATCHES {
            return Err(Failure::invalid(format!(
                "One call changes at most {MAX_MATCHES} places."
            )));
        }
        for Occurrence { text_index, range } in places {
            let (text, pins) = (self.texts.text(text_index), self.texts.pins(text_index));
            let splices = replacement.splices_around(pins, text, range)?;
            self.splices.entry(text_index).or_default().extend(splices);
        }
        Ok(())
    }

    /// The texts that will change.
    pub fn changed(&self) -> impl Iterator<Item = usize> {
        self.splices.keys().copied()
    }

    /// Like [`Self::changes`], but it refuses to change nothing.
    pub fn finish(self, runs: impl Fn(usize) -> Vec<Run>) -> Result<Vec<Replaced>> {
        let replaced = self.changes(runs)?;
        if replaced.is_empty() {
            return Err(Failure::invalid("The new text is the same as the old.").advise(
                "Markers in ⟦ ⟧ are not text: writing or leaving out one changes nothing.",
            ));
        }
        Ok(replaced)
    }

    /// `runs` gives those of a stored text.
    pub fn changes(self, runs: impl Fn(usize) -> Vec<Run>) -> Result<Vec<Replaced>> {
        let mut replaced = Vec::new();
        for (index, splices) in self.splices {
            let splices = joined(splices).map_err(|at| {
                let words = markers::escape(&excerpt(self.texts.text(index), at, 20));
                Failure::invalid(format!(
                    "Two edits change the same words in {}: “{}”.",
                    self.texts.name(index),
                    clip(&words, 200)
                ))
                .advise("Every edit is matched against the text as it is now. Make them one edit.")
            })?;
            let (shown, text) = (self.texts.text(index), self.texts.stored(index));
            let runs = runs(index);
            let splices = Rewrite::new(shown, splices).on(text).splices().to_vec();
            let (rewrite, lost) = fit(text, &runs, splices);
            pins::require_plain_font(&rewrite.on(shown), self.texts.pins(index))?;
            let ends_link = |at: usize| runs.iter().any(|run| run.is_link && run.range.end == at);
            let leans_left = |splice: &&Splice| {
                splice.range.is_empty()
                    && splice.anchor(text).is_some_and(|(_, lean)| lean == Lean::Left)
            };
            let extends_link = rewrite
                .splices()
                .iter()
                .filter(leans_left)
                .any(|splice| ends_link(splice.range.start));
            if rewrite.after() != rewrite.before() {
                replaced.push(Replaced { index, rewrite, lost, extends_link });
            }
        }
        Ok(replaced)
    }

    fn places(
        &mut self,
        Replacement { old, .. }: &Replacement,
        scope: &[usize],
    ) -> Result<Vec<Occurrence>> {
        let all = self.texts;
        let texts = scope.iter().map(|&index| (index, all.text(index)));
        if old.is_empty() {
            return match scope {
                &[index] if self.texts.text(index).chars().all(is_invisible) => {
                    let end = self.texts.text(index).len();
                    Ok(vec![Occurrence { text_index: index, range: end..end }])
                }
                _ => Err(Failure::invalid("old_text is empty.").advise(
                    "That works only on one named place that has no text. To add words, quote the \
                     words beside them in old_text and repeat those in new_text. A marker is no \
                     text, and an equation cannot be changed.",
                )),
            };
        }
        let in_text = |(text_index, text)| {
            find_all(text, old, Case::Sensitive)
                .into_iter()
                .map(move |range| Occurrence { text_index, range })
        };
        let needle = folded(old, Case::Sensitive);
        let has_needle = |&(index, text): &(usize, &str)| {
            self.folded
                .entry(index)
                .or_insert_with(|| folded(text, Case::Sensitive))
                .contains(&needle)
        };
        let places: Vec<_> = texts.clone().filter(has_needle).flat_map(in_text).collect();
        if !places.is_empty() {
            return Ok(places);
        }
        let within = if let &[index] = scope {
            format!(" in {}", self.texts.name(index))
        } else {
            String::new()
        };
        let advice = match nearest(texts, old) {
            Some((index, at)) => {
                format!(
                    "Case matters. The nearest text is in {}",
                    self.quote(index, &at, old.len().min(300) + 40)
                )
            }
            None => "Read the text again and copy it exactly.".to_owned(),
        };
        Err(Failure::invalid(format!("“{}” was not found{within}.", clip(old, 80))).advise(advice))
    }

    fn quote(&self, index: usize, at: &Range<usize>, context: usize) -> String {
        let quoted = markers::escape(&excerpt(self.texts.text(index), at.clone(), context));
        format!("{}: {}", self.texts.name(index), clip(&quoted, 800))
    }
}

/// Sorts the splices, and merges those that touch. The error is the range where two different
/// splices overlap, or insert at the same place.
fn joined(mut splices: Vec<Splice>) -> Result<Vec<Splice>, Range<usize>> {
    splices.sort_by_key(|splice| (splice.range.start, splice.range.end));
    splices.dedup();
    let mut joined: Vec<Splice> = Vec::new();
    for splice in splices {
        match joined.last_mut() {
            Some(last) if splice.range.start < last.range.end || splice.range == last.range => {
                return Err(splice.range);
            }
            Some(last) if splice.range.start == last.range.end => {
                last.range.end = splice.range.end;
                last.text.push_str(&splice.text);
            }
            _ => joined.push(splice),
        }
    }
    Ok(joined)
}

#[cfg(test)]
mod tests;
