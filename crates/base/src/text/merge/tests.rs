//! Three texts, and what their merge gives.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::text::Lean;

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
fn a_sign_typed_into_our_passage_keeps_its_space() {
    for typed in ["(45)", "$5", "“so”"] {
        let now = format!("in forty {typed} calendar days");
        let back = Splice { range: 3..17, text: "30".into(), lean: Lean::Left };
        let back = Rewrite::new("in forty calendar days", vec![back]);
        for merged in [back.rebased(&now, Keep::Theirs), back.rebased_whole(&now, Keep::Theirs)] {
            assert_eq!(merged.rewrite.after(), format!("in 30 {typed} days"));
        }
    }
    check("Hi. One two. Bye.", "Hi. Bye.", "Hi. One (mine) two. Bye.", "Hi. (mine) Bye.");
}

#[test]
fn a_word_that_comes_back_among_spaces_stays_a_word() {
    let words = |before: &str, at: usize, word: &str, now: &str| {
        let back = Splice { range: at..at, text: word.into(), lean: Lean::Left };
        let merged = Rewrite::new(before, vec![back]).rebased(now, Keep::Theirs).rewrite.after();
        merged.split_whitespace().collect::<Vec<_>>().join(" ")
    };
    assert_eq!(words("Thank  all", 6, "you", "Thank mine  all"), "Thank you mine all");
    assert_eq!(words("Plan for ", 9, "autumn", "Plan for mine "), "Plan for autumn mine");
    let merged = Rewrite::between("Pause  for", "Pause here for").rebased("one two", Keep::Theirs);
    assert_eq!((merged.rewrite.after().as_str(), merged.collisions.len()), ("one two", 1));
}

#[test]
fn a_word_that_is_forced_back_into_a_rewritten_passage_brings_the_passage() {
    let back = Rewrite::between("So, pause  for questions.", "So, pause here for questions.");
    let merged = back.rebased("So, go on quickly.", Keep::Ours);
    assert_eq!(merged.rewrite.after(), "So, pause here for questions.");
    assert_eq!(merged.collisions.len(), 1);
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
