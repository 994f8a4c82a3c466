//! Finding a paragraph again after others have come and gone. Word has no lasting id for one.

use std::collections::{HashMap, HashSet};

use deskhand_base::changes::BeforeAfter;

use super::without_marks;

/// Where a paragraph was when it was last seen.
///
/// A paragraph's *twins* are the paragraphs, itself included, that read as it does before or after
/// its edit. The last paragraph of "a, b, a" has two twins, one of which is earlier.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ParagraphAddress {
    pub index: usize,
    /// How many paragraphs its story had.
    pub paragraph_count: usize,
    pub twin_count: usize,
    pub earlier_twin_count: usize,
}

impl ParagraphAddress {
    /// The address once `earlier` paragraphs have been added before it, and `all` in its story.
    pub fn shifted(self, earlier: isize, all: isize) -> Self {
        Self {
            index: self.index.saturating_add_signed(earlier),
            paragraph_count: self.paragraph_count.saturating_add_signed(all),
            // The added paragraphs may be twins, so the old number of twins says nothing.
            twin_count: usize::MAX,
            ..self
        }
    }
}

/// The paragraphs of a story by their words, whatever notes or comments come and go in them.
pub struct TextDirectory {
    texts: Vec<String>,
    indexes_by_text: HashMap<String, Vec<usize>>,
}

/// The indexes of a paragraph's twins, in order: those with its old text, and those with its new.
struct Twins<'a> {
    lists: [&'a [usize]; 2],
}

impl Twins<'_> {
    fn count(&self) -> usize {
        self.lists.iter().map(|list| list.len()).sum()
    }

    fn count_before(&self, index: usize) -> usize {
        self.lists.iter().map(|list| list.partition_point(|&twin| twin < index)).sum()
    }

    fn nth(&self, nth: usize) -> Option<usize> {
        let candidates = self.lists.iter().filter_map(|list| {
            list.get(list.partition_point(|&twin| self.count_before(twin) < nth))
        });
        candidates.copied().min()
    }
}

impl TextDirectory {
    pub fn new<'a>(texts: impl Iterator<Item = &'a str>) -> Self {
        let texts: Vec<String> = texts.map(without_marks).collect();
        let mut indexes_by_text: HashMap<String, Vec<usize>> = HashMap::new();
        for (index, text) in texts.iter().enumerate() {
            indexes_by_text.entry(text.clone()).or_default().push(index);
        }
        Self { texts, indexes_by_text }
    }

    fn indexes_of(&self, text: &str) -> &[usize] {
        self.indexes_by_text.get(text).map_or(&[], Vec::as_slice)
    }

    fn twins(&self, words: &BeforeAfter<String>) -> Twins<'_> {
        let with_new_text = if words.is_unchanged() { &[] } else { self.indexes_of(&words.after) };
        Twins { lists: [self.indexes_of(&words.before), with_new_text] }
    }

    /// The address of the paragraph at `index`, which has `texts` before and after its edit.
    pub fn address(&self, index: usize, texts: &BeforeAfter<String>) -> ParagraphAddress {
        let twins = self.twins(&texts.as_ref().map(|text| without_marks(text)));
        ParagraphAddress {
            index,
            paragraph_count: self.texts.len(),
            twin_count: twins.count(),
            earlier_twin_count: twins.count_before(index),
        }
    }

    /// The paragraph's present index, or `None` if it is gone or cannot be told from another.
    pub fn find(&self, address: ParagraphAddress, texts: &BeforeAfter<String>) -> Option<usize> {
        let words = texts.as_ref().map(|text| without_marks(text));
        let has_same_length = address.paragraph_count == self.texts.len();
        // Other edits of the same call can make and unmake twins, so a result that stands where it
        // should is trusted.
        if has_same_length && self.indexes_of(&words.after) == [address.index] {
            return Some(address.index);
        }
        let twins = self.twins(&words);
        if twins.count() == address.twin_count {
            return twins.nth(address.earlier_twin_count);
        }
        if has_same_length {
            return Some(address.index);
        }

        // The paragraphs that came or went were all after it, or all before it. Where both could be
        // so, nobody can tell which it is.
        let shifted = (address.index + self.texts.len()).checked_sub(address.paragraph_count);
        let is_similar = |index: &usize| {
            let text = self.texts.get(*index);
            text.is_some_and(|text| resemble(text, &words.before) || resemble(text, &words.after))
        };
        let index = Some(address.index).filter(is_similar).xor(shifted.filter(is_similar))?;
        // A twin has gone. It may have been this paragraph, and the one found here the next twin.
        let is_twin = self.texts[index] == words.before || self.texts[index] == words.after;
        if is_twin && twins.count() < address.twin_count {
            return None;
        }
        Some(index)
    }
}

/// Whether two texts have more than half of their words in common.
fn resemble(one: &str, other: &str) -> bool {
    let one: HashSet<&str> = one.split_whitespace().collect();
    let other: HashSet<&str> = other.split_whitespace().collect();
    one.intersection(&other).count() * 2 > one.len().max(other.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The paragraph at `index` of `then` is to become "the new one". `|` separates paragraphs.
    #[track_caller]
    fn check(then: &str, index: usize, now: &str, expected: Option<usize>) {
        let old = then.split('|').nth(index).unwrap();
        let texts = BeforeAfter::new(old, "the new one").map(str::to_owned);
        let address = TextDirectory::new(then.split('|')).address(index, &texts);
        assert_eq!(TextDirectory::new(now.split('|')).find(address, &texts), expected);
    }

    #[test]
    fn a_paragraph_is_followed_as_others_come_and_go() {
        check("a|old|b", 1, "x|y|a|old|b", Some(3));
        check("a|old|b", 1, "the new one|b", Some(0));
        check("a|old|b", 1, "x|a|old", Some(2));
        check("a|old|old|b", 2, "b|a|old|old", Some(3));
        check("a|old|old|b", 2, "b|a|old|the new one", Some(3));
        check("x|old|old", 1, "old|the new one|y", Some(1));
        check("old|a|old|old", 2, "x|old|a|the new one|old", Some(3));
    }

    #[test]
    fn an_edited_paragraph_is_not_confused_with_its_twin() {
        check("old|old", 0, "typed over|old", Some(0));
        check("a|the old one", 1, "x|a|the old one too", Some(2));
        check("old|old|b", 0, "old|b", None);
        check("a|old|b", 1, "a|b", None);
    }
}
