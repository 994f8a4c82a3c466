//! Finding a paragraph again after others have come and gone. Word has no id for one that lasts.

use std::collections::{HashMap, HashSet};

use deskhand_base::text::is_mark;
use serde::{Deserialize, Serialize};

/// A paragraph's *twins* are those, itself included, that read as it does before or after its edit.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Address {
    pub index: usize,
    paragraphs: usize,
    twins: usize,
    earlier_twins: usize,
}

impl Address {
    /// Once `earlier` paragraphs have come before it, and `all` in the whole document.
    pub fn shifted(self, earlier: isize, all: isize) -> Self {
        let (index, paragraphs) =
            (self.index.saturating_add_signed(earlier), self.paragraphs.saturating_add_signed(all));
        // What came may hold twins, so that their number says nothing.
        Self { index, paragraphs, twins: usize::MAX, ..self }
    }
}

/// Paragraphs by their words, whatever notes or comments come and go in them.
pub struct Directory {
    texts: Vec<String>,
    by_text: HashMap<String, Vec<usize>>,
}

fn words(texts: [&str; 2]) -> [String; 2] {
    texts.map(|text| text.replace(is_mark, ""))
}

/// The indexes of the paragraphs with either text, each list in order.
struct Twins<'a>([&'a [usize]; 2]);

impl Twins<'_> {
    fn before(&self, index: usize) -> usize {
        self.0.iter().map(|list| list.partition_point(|&other| other < index)).sum()
    }

    fn nth(&self, nth: usize) -> Option<usize> {
        let candidates = self
            .0
            .iter()
            .filter_map(|list| list.get(list.partition_point(|&index| self.before(index) < nth)));
        candidates.copied().min()
    }
}

impl Directory {
    pub fn new<'a>(texts: impl Iterator<Item = &'a str>) -> Self {
        let texts: Vec<String> = texts.map(|text| text.replace(is_mark, "")).collect();
        let mut by_text: HashMap<String, Vec<usize>> = HashMap::new();
        texts
            .iter()
            .enumerate()
            .for_each(|(index, text)| by_text.entry(text.clone()).or_default().push(index));
        Self { texts, by_text }
    }

    fn twins(&self, before: &str, after: &str) -> Twins<'_> {
        let with = |text: &str| self.by_text.get(text).map_or(&[][..], Vec::as_slice);
        Twins([with(before), if before == after { &[] } else { with(after) }])
    }

    /// `texts` are the paragraph's before and after its edit.
    pub fn address(&self, index: usize, texts: [&str; 2]) -> Address {
        let [before, after] = words(texts);
        let twins = self.twins(&before, &after);
        Address {
            index,
            paragraphs: self.texts.len(),
            twins: twins.before(usize::MAX),
            earlier_twins: twins.before(index),
        }
    }

    pub fn find(&self, address: Address, texts: [&str; 2]) -> Option<usize> {
        let [before, after] = &words(texts);
        let in_place = (address.paragraphs == self.texts.len()).then_some(address.index);
        // Other edits of the same call can make and unmake twins, so a result that stands where it should is trusted.
        if in_place.is_some_and(|index| self.by_text.get(after.as_str()) == Some(&vec![index])) {
            return in_place;
        }
        let twins = self.twins(before, after);
        if twins.before(usize::MAX) == address.twins {
            return twins.nth(address.earlier_twins);
        }
        if in_place.is_some() {
            return in_place;
        }
        // The paragraphs that came or went were all after it, or all before it. Where both could be, nobody can tell.
        let shifted = (address.index + self.texts.len()).checked_sub(address.paragraphs);
        let resembles = |index: &usize| {
            self.texts
                .get(*index)
                .is_some_and(|text| resemble(text, before) || resemble(text, after))
        };
        match [Some(address.index), shifted].map(|index| index.filter(resembles)) {
            [Some(index), None] | [None, Some(index)] => {
                // One twin fewer: it may be ours that went, and this be the next.
                let may_be_other = twins.before(usize::MAX) < address.twins
                    && [before, after].contains(&&self.texts[index]);
                (!may_be_other).then_some(index)
            }
            _ => None,
        }
    }
}

fn resemble(a: &str, b: &str) -> bool {
    let [a, b] = [a, b].map(|text| text.split_whitespace().collect::<HashSet<_>>());
    a.intersection(&b).count() * 2 > a.len().max(b.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The paragraph at `index` of `then` is to become "the new one". `|` parts paragraphs.
    #[track_caller]
    fn check(then: &str, index: usize, now: &str, expected: Option<usize>) {
        let texts = [then.split('|').nth(index).unwrap(), "the new one"];
        let address = Directory::new(then.split('|')).address(index, texts);
        assert_eq!(Directory::new(now.split('|')).find(address, texts), expected);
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
