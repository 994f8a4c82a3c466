//! The three-way merge of words: our rewrite, made in a text that the user has edited since.

use std::ops::Range;

use super::align::{Alignment, Matching, Tokens, distance};
use super::rewrite::spliced;
use super::{Lean, Rewrite, Splice};
use crate::changes::Keep;

/// Each splice of a stretch costs three diffs of it. Above this many splices times bytes, they
/// count as made only if all of them are.
const MOST_COMPARED: usize = 100_000;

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
        if now == self.before() {
            return Merged { rewrite: self.clone(), collisions: Vec::new() };
        }
        if now == self.after() {
            return Merged { rewrite: Rewrite::new(now, Vec::new()), collisions: Vec::new() };
        }
        let alignment = Alignment::between(self.before(), now);
        match self.without_made(&alignment) {
            Some(rest) => merge(&Alignment::between(rest.before(), now), rest.splices(), keep),
            None => merge(&alignment, self.splices(), keep),
        }
    }

    /// What is left to do, if the new text already has some of the splices.
    fn without_made(&self, alignment: &Alignment) -> Option<Self> {
        let made = made_splices(alignment, self.splices());
        if !made.contains(&true) {
            return None;
        }
        let mut before = String::new();
        let mut rest = Vec::new();
        let mut at = 0;
        for (splice, is_made) in self.splices().iter().zip(made) {
            before.push_str(&self.before()[at..splice.range.start]);
            if is_made {
                before.push_str(&splice.text);
            } else {
                let range = before.len()..before.len() + splice.range.len();
                rest.push(Splice { range, ..splice.clone() });
                before.push_str(&self.before()[splice.range.clone()]);
            }
            at = splice.range.end;
        }
        before.push_str(&self.before()[at..]);
        Some(Self::new(&before, rest))
    }
}

/// Whether each splice is made. The texts are compared between words that neither side touched.
fn made_splices(alignment: &Alignment, splices: &[Splice]) -> Vec<bool> {
    let Alignment { old, new, early, .. } = alignment;
    let mut anchors = early.partners.clone();
    for token in splices.iter().flat_map(|splice| footprint(old, splice)) {
        anchors[token] = None;
    }
    let anchors = anchors.into_iter().enumerate().filter_map(|(token, partner)| {
        (!old.is_space(token) && alignment.is_certain(token)).then_some((token, partner?))
    });
    let mut made = Vec::new();
    let (mut old_start, mut new_start) = (0, 0);
    for (old_end, new_end) in anchors.chain([(old.len(), new.len())]) {
        let bytes = old.bytes(&(old_start..old_end));
        let inside = splices[made.len()..].iter().take_while(|next| next.range.end <= bytes.end);
        let inside: Vec<Splice> = inside.map(|splice| relative(splice, bytes.start)).collect();
        let now = &new.text[new.bytes(&(new_start..new_end))];
        made.extend(made_in_stretch(&old.text[bytes], now, &inside));
        (old_start, new_start) = (old_end + 1, new_end + 1);
    }
    made
}

/// A splice is made if it lies on a shortest way from `before` to `now`.
fn made_in_stretch(before: &str, now: &str, splices: &[Splice]) -> Vec<bool> {
    let are_all_made = spliced(before, splices) == now;
    if are_all_made || before == now || splices.len() * (before.len() + now.len()) > MOST_COMPARED {
        return vec![are_all_made; splices.len()];
    }
    let is_made = |splice: &Splice| {
        let after = spliced(before, std::slice::from_ref(splice));
        // A word that the user replaced is gone too, but that is not our deletion.
        let is_replaced =
            splice.text.is_empty() && Tokens::new(now).len() > Tokens::new(&after).len();
        !is_replaced && distance(before, &after) + distance(&after, now) == distance(before, now)
    };
    splices.iter().map(is_made).collect()
}

fn relative(splice: &Splice, origin: usize) -> Splice {
    Splice { range: splice.range.start - origin..splice.range.end - origin, ..splice.clone() }
}

/// The tokens that a splice changes, with a word that its text would become part of.
fn footprint(tokens: &Tokens, splice: &Splice) -> Range<usize> {
    let joins = |left: Option<char>, right: Option<char>| {
        let pair: String = left.into_iter().chain(right).collect();
        left.is_some() && right.is_some() && Tokens::new(&pair).len() == 1
    };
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

fn merge(alignment: &Alignment, splices: &[Splice], keep: Keep) -> Merged {
    let mut merger = Merger { alignment, keep, writes: Vec::new(), clashes: Vec::new() };
    for splice in splices {
        merger.add(splice, true);
    }
    let now = alignment.new.text;
    let collisions: Vec<Splice> =
        merger.clashes.iter().map(|clash| clash.ours(alignment)).collect();
    let collisions = in_order(collisions, now);
    let mut writes = merger.writes;
    if keep == Keep::Ours {
        writes.extend(collisions.iter().cloned());
    }
    Merged {
        rewrite: Rewrite::new(now, in_order(writes, now)),
        collisions: collisions.into_iter().map(|ours| Rewrite::new(now, vec![ours])).collect(),
    }
}

/// Sorts splices, gives a space that two of them claim to the first, and drops those that change
/// nothing.
fn in_order(mut splices: Vec<Splice>, text: &str) -> Vec<Splice> {
    splices.sort_by_key(|splice| (splice.range.start, splice.range.end));
    let mut at = 0;
    for splice in &mut splices {
        splice.range = splice.range.start.max(at)..splice.range.end.max(at);
        at = splice.range.end;
    }
    splices.retain(|splice| text[splice.range.clone()] != splice.text);
    splices
}

/// Old tokens that both sides changed, the new tokens in their place, and our splices of them.
struct Clash {
    old: Range<usize>,
    new: Range<usize>,
    splices: Vec<Splice>,
}

impl Clash {
    fn ours(&self, alignment: &Alignment) -> Splice {
        let old = alignment.old.bytes(&self.old);
        let splices: Vec<_> =
            self.splices.iter().map(|splice| relative(splice, old.start)).collect();
        Splice {
            range: alignment.new.bytes(&self.new),
            text: spliced(&alignment.old.text[old], &splices),
            lean: splices.first().map_or(Lean::Left, |splice| splice.lean),
        }
    }
}

struct Merger<'a> {
    alignment: &'a Alignment<'a>,
    keep: Keep,
    /// Splices of the new text.
    writes: Vec<Splice>,
    clashes: Vec<Clash>,
}

impl Merger<'_> {
    fn add(&mut self, splice: &Splice, may_split: bool) {
        let Alignment { old, early, late, .. } = self.alignment;
        let tokens = footprint(old, splice);
        if tokens.is_empty() {
            return self.insert(splice, tokens.start);
        }
        let mut words = tokens.clone().filter(|token| !old.is_space(*token));
        let is_certain = words.all(|word| self.alignment.is_certain(word));
        match [early, late].map(|matching| self.moved(matching, splice, &tokens)) {
            [Some(first), Some(second)]
                if !is_certain && !self.have_one_result(&first, &second) =>
            {
                self.clash(splice.clone(), tokens)
            }
            [Some(moved), _] | [_, Some(moved)] if self.deletes_paragraphs(splice) => {
                self.write_pieces(splice, vec![moved.range]);
            }
            [Some(moved), _] | [_, Some(moved)] => self.writes.push(moved),
            _ if splice.text.is_empty() => self.delete_around_theirs(splice, &tokens),
            _ if may_split => self.add_word_by_word(splice),
            _ => self.replace_around_theirs(splice, tokens),
        }
    }

    /// The splice in the new text, if `matching` finds its tokens there untouched.
    fn moved(&self, matching: &Matching, splice: &Splice, tokens: &Range<usize>) -> Option<Splice> {
        let first =
            matching.partners[tokens.start].filter(|_| matching.gaps_in(tokens).is_empty())?;
        let Alignment { old, new, .. } = self.alignment;
        let start = new.start(first) + splice.range.start - old.start(tokens.start);
        Some(Splice { range: start..start + splice.range.len(), ..splice.clone() })
    }

    /// Whether a splice deletes whole paragraphs, each with the line feed before it or after it.
    fn deletes_paragraphs(&self, Splice { range, text, .. }: &Splice) -> bool {
        let old = self.alignment.old.text;
        let is_edge = |next: Option<char>| next.is_none_or(|c| c == '\n');
        let removed = &old[range.clone()];
        text.is_empty()
            && ((removed.starts_with('\n') && is_edge(old[range.end..].chars().next()))
                || (removed.ends_with('\n') && is_edge(old[..range.start].chars().next_back())))
    }

    fn have_one_result(&self, first: &Splice, second: &Splice) -> bool {
        let result = |splice| spliced(self.alignment.new.text, std::slice::from_ref(splice));
        result(first) == result(second)
    }

    /// Places whole words before the old token `at`, beside a neighbour that is still there.
    fn insert(&mut self, splice: &Splice, at: usize) {
        let Alignment { old, new, early, late } = self.alignment;
        let previous = (0..at).rfind(|token| !old.is_space(*token));
        let next = (at..old.len()).find(|token| !old.is_space(*token));
        let is_lost = |word: Option<usize>| {
            word.is_some_and(|word| {
                early.partners[word].is_none() || !self.alignment.is_certain(word)
            })
        };
        let position = |matching: &Matching| {
            let left = match at.checked_sub(1) {
                Some(previous) => matching.partners[previous].map(|partner| partner + 1),
                None => Some(0),
            };
            let right = matching.partners.get(at).copied().unwrap_or(Some(new.len()));
            let goes_left = !is_lost(previous) && (splice.lean == Lean::Left || is_lost(next));
            if goes_left { left.or(right) } else { right.or(left) }
        };
        match position(early).or_else(|| position(late)) {
            Some(token) if !is_lost(previous) || !is_lost(next) => {
                let at = new.start(token);
                self.writes.push(Splice { range: at..at, ..splice.clone() });
            }
            _ => self.clash(splice.clone(), at..at),
        }
    }

    fn add_word_by_word(&mut self, splice: &Splice) {
        let origin = splice.range.start;
        let words = Rewrite::between(&self.alignment.old.text[splice.range.clone()], &splice.text);
        for Splice { range, text, .. } in words.splices().iter().cloned() {
            let range = origin + range.start..origin + range.end;
            self.add(&Splice { range, text, lean: splice.lean }, false);
        }
    }

    /// Deletes what is left of a passage. A word of it that the user replaced is a collision.
    fn delete_around_theirs(&mut self, splice: &Splice, tokens: &Range<usize>) {
        let Alignment { old, new, early, late } = self.alignment;
        // A space that either side may have deleted counts as one of the passage's.
        let left_over = |matching: &Matching| {
            tokens.clone().filter(|token| matching.partners[*token].is_some()).count()
        };
        let matching = if left_over(late) < left_over(early) { late } else { early };
        let mut pieces = self.alignment.surviving(matching, &splice.range);
        for gap in matching.gaps_in(tokens) {
            let ours = gap.old.start.max(tokens.start)..gap.old.end.min(tokens.end);
            if !old.has_word(ours.clone()) || !new.has_word(gap.new.clone()) {
                continue;
            }
            let bytes = old.bytes(&ours);
            let range = bytes.start.max(splice.range.start)..bytes.end.min(splice.range.end);
            let splices = vec![Splice { range, ..splice.clone() }];
            self.add_clash(Clash { old: gap.old.clone(), new: gap.new.clone(), splices });
            if self.keep == Keep::Ours {
                pieces.push(new.bytes(&gap.new));
            }
        }
        pieces.sort_by_key(|piece| piece.start);
        self.write_pieces(splice, pieces);
    }

    /// Replaces words between which the user typed. If one of them is gone, it is a collision.
    fn replace_around_theirs(&mut self, splice: &Splice, tokens: Range<usize>) {
        let Alignment { old, early, .. } = self.alignment;
        let pieces = self.alignment.surviving(early, &splice.range);
        let is_lost = |token: usize| !old.is_space(token) && early.partners[token].is_none();
        if pieces.is_empty() || tokens.clone().any(is_lost) {
            return self.clash(splice.clone(), tokens);
        }
        self.write_pieces(splice, pieces);
    }

    /// Removes `pieces` of the new text, and puts the splice's text in the first. The user's words
    /// between them end up one space, or one line feed, from their new neighbours.
    fn write_pieces(&mut self, splice: &Splice, pieces: Vec<Range<usize>>) {
        let now = self.alignment.new.text;
        let mut text = splice.text.clone();
        // A collision that we win touches the pieces around it, and goes with them.
        for touching in pieces.chunk_by(|left, right| left.end == right.start) {
            let (Some(first), Some(last)) = (touching.first(), touching.last()) else { continue };
            let mut range = first.start..last.end;
            let mut text = std::mem::take(&mut text);
            let removed = &now[range.clone()];
            let left = text.chars().next_back().or(now[..range.start].chars().next_back());
            let right = now[range.end..].chars().next();
            let separator = ['\n', ' '].into_iter().find(|separator| removed.contains(*separator));
            // What was typed in a paragraph that goes stays a paragraph of its own.
            let is_in_paragraph = |side: Option<char>| side.is_some_and(|c| c != '\n');
            let would_join = if separator == Some('\n') && self.deletes_paragraphs(splice) {
                is_in_paragraph(left) && is_in_paragraph(right)
            } else {
                left.is_some_and(|c| !c.is_whitespace()) && right.is_some_and(char::is_alphanumeric)
            };
            match separator {
                Some(separator) if would_join && removed.ends_with(separator) => range.end -= 1,
                Some(separator)
                    if would_join && removed.starts_with(separator) && text.is_empty() =>
                {
                    range.start += 1
                }
                Some(separator) if would_join => text.push(separator),
                _ if left == Some(' ') && right == Some(' ') => range.end += 1,
                _ => {}
            }
            self.writes.push(Splice { range, text, lean: splice.lean });
        }
    }

    /// Notes that the old `tokens`, which `splice` changes, collide with all that replaced them.
    fn clash(&mut self, splice: Splice, tokens: Range<usize>) {
        let Alignment { new, early, .. } = self.alignment;
        let partner = |token: usize| early.partners.get(token).copied().flatten();
        let last = tokens.end.checked_sub(1).filter(|_| !tokens.is_empty());
        let (old_start, new_start) = match (partner(tokens.start), early.gap_at(tokens.start)) {
            (None, Some(gap)) => (gap.old.start, gap.new.start),
            (partner, _) => (tokens.start, partner.unwrap_or(new.len())),
        };
        let (old_end, new_end) = match (last.and_then(partner), early.gap_at(tokens.end)) {
            (Some(partner), _) => (tokens.end, partner + 1),
            (None, Some(gap)) if gap.old.end > old_start => (gap.old.end, gap.new.end),
            (None, _) => (old_start, new_start),
        };
        let splices = vec![splice];
        self.add_clash(Clash { old: old_start..old_end, new: new_start..new_end, splices });
    }

    fn add_clash(&mut self, clash: Clash) {
        match self.clashes.last_mut() {
            Some(last) if clash.old.start < last.old.end => {
                last.old = last.old.start.min(clash.old.start)..last.old.end.max(clash.old.end);
                last.new = last.new.start.min(clash.new.start)..last.new.end.max(clash.new.end);
                last.splices.extend(clash.splices);
            }
            _ => self.clashes.push(clash),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    /// Checks the text that each choice gives. They differ exactly if something collides.
    #[track_caller]
    fn check_both(before: &str, after: &str, now: &str, theirs: &str, ours: &str) {
        for (keep, expected) in [(Keep::Theirs, theirs), (Keep::Ours, ours)] {
            let merged = Rewrite::between(before, after).rebased(now, keep);
            assert_eq!(merged.rewrite.after(), expected);
            assert_eq!(merged.collisions.is_empty(), theirs == ours, "{merged:?}");
        }
    }

    #[track_caller]
    fn check(before: &str, after: &str, now: &str, merged: &str) {
        check_both(before, after, now, merged, merged);
    }

    #[test]
    fn typing_beside_our_word_is_no_collision() {
        check("in the end.", "in teh end.", "in the very end.", "in teh very end.");
        check("the end.", "the ned.", "the end.More", "the ned.More");
        check("the end", "teh end", "the start", "teh start");
        check("a note", "a ntoe", "a note\u{FFFB}", "a ntoe\u{FFFB}");
        check("我们今天开会", "我们明天开会", "我们今天下午开会", "我们明天下午开会");
        check("One two. The end.", "One 2. Teh end.", "One two.\nThe end.", "One 2.\nTeh end.");
    }

    #[test]
    fn a_word_that_both_changed_collides_alone() {
        check_both("the red cat", "teh red dog", "a big cat", "a big dog", "teh big dog");
        check_both("x the y", "x teh y", "x y", "x y", "x teh y");
        check_both("a cat sat", "a cats sat", "a dog sat", "a dog sat", "a cats sat");
        check_both("a b c d", "a b new c d", "a d", "a d", "a b new c d");
    }

    #[test]
    fn words_typed_into_our_passage_stay_when_it_goes() {
        let (before, after) = ("Hi. One two three. Bye.", "Hi. Bye.");
        check(before, after, "Hi. One mine two three. Bye.", "Hi. mine Bye.");
        check(before, after, "Hi. One three. Bye.", "Hi. Bye.");
        check_both(before, after, "Hi. One TWO three. Bye.", "Hi. TWO Bye.", "Hi. Bye.");
        check("Hi. One two.", "Hi.", "Hi. One mine two.", "Hi. mine ");
    }

    #[test]
    fn words_typed_in_our_paragraph_keep_it() {
        check("One\nOurs", "One", "One\nOurs mine", "One\n mine");
        check("One\nOurs\nTwo", "One\nTwo", "One\nMy Ours\nTwo", "One\nMy \nTwo");
        check("One\nOurs", "One", "One\nOurs\nMine", "One\nMine");
    }

    #[test]
    fn splices_that_are_made_are_skipped() {
        check("a b c d", "x b c y", "a b c y!", "x b c y!");
        check("a c e", "a b c d e", "a c d e f", "a b c d e f");
        check("a b c d e", "a c e", "a b c e f", "a c e f");
    }

    #[test]
    fn repeated_words_are_told_apart_or_collide() {
        check_both("a the b", "a teh b", "a the the b", "a the the b", "a teh the b");
        check("a very big b", "a big b", "a very very big b", "a very big b");
        let now = "We like the cat. They like the cat.";
        check("We like the cat.", "We like teh cat.", now, "We like teh cat. They like the cat.");
        check("Sales rose", "Sales fell", "Sales rose\nCosts rose", "Sales fell\nCosts rose");
    }

    #[test]
    fn a_splice_keeps_its_lean() {
        let splice = |at| Splice { range: at..at, text: "big ".into(), lean: Lean::Right };
        let merged = Rewrite::new("a dog", vec![splice(2)]).rebased("See a dog", Keep::Theirs);
        assert_eq!(merged.rewrite.splices(), [splice(6)]);
    }

    /// The words that stand for word `index` after an action: kept, replaced, deleted or followed.
    fn acted(index: usize, action: u8, author: &str) -> Vec<String> {
        let (old, new) = (format!("w{index}"), format!("{author}{index}"));
        match action {
            0 => vec![new],
            1 => vec![],
            2 => vec![old, new],
            _ => vec![old],
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            cases: 1000,
            ..Default::default()
        })]

        #[test]
        fn changes_to_different_words_are_all_made(
            actions in prop::collection::vec((0..6u8, any::<bool>()), 1..10),
        ) {
            // Words that nobody touches stand between the others, so each change has one reading.
            let text = |authors: &[bool]| {
                let words = actions.iter().enumerate().flat_map(|(index, (action, is_ours))| {
                    let action = if authors.contains(is_ours) { *action } else { u8::MAX };
                    let author = if *is_ours { "ours" } else { "theirs" };
                    [acted(index, action, author), vec![format!("still{index}")]].concat()
                });
                words.collect::<Vec<_>>().join(" ")
            };
            let rewrite = Rewrite::between(&text(&[]), &text(&[true]));
            let merged = rewrite.rebased(&text(&[false]), Keep::Theirs);
            prop_assert_eq!(merged.collisions, []);
            prop_assert_eq!(merged.rewrite.after(), text(&[true, false]));
        }

        #[test]
        fn no_word_of_the_user_is_lost_or_doubled(
            actions in prop::collection::vec((0..5u8, 0..5u8), 1..10),
        ) {
            let text = |author: &str, action: fn(&(u8, u8)) -> u8| {
                let words = actions.iter().enumerate();
                let words = words.flat_map(|(index, pair)| acted(index, action(pair), author));
                words.collect::<Vec<_>>().join(" ")
            };
            let now = text("theirs", |pair| pair.1);
            let rewrite = Rewrite::between(&text("", |_| u8::MAX), &text("ours", |pair| pair.0));
            let merged = rewrite.rebased(&now, Keep::Theirs).rewrite.after();
            let theirs = |text: &str| -> Vec<String> {
                text.split(' ').filter(|word| word.contains("theirs")).map(str::to_owned).collect()
            };
            prop_assert_eq!(theirs(&merged), theirs(&now), "{:?} in {:?}", rewrite, now);
        }

        #[test]
        fn any_three_texts_merge_into_a_sound_rewrite(
            before in "[ab é中.\n\u{FFFB}]{0,16}",
            after in "[ab é中.\n\u{FFFB}]{0,16}",
            now in "[ab é中.\n\u{FFFB}]{0,16}",
        ) {
            let rewrite = Rewrite::between(&before, &after);
            let [theirs, ours] = [Keep::Theirs, Keep::Ours].map(|keep| rewrite.rebased(&now, keep));
            prop_assert_eq!(&theirs.collisions, &ours.collisions);
            for merged in [theirs.overwritten(), theirs.rewrite, ours.rewrite] {
                prop_assert_eq!(merged.inverse().after(), now.as_str());
            }
        }
    }
}
