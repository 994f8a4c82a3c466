use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

/// `|` separates lines, and spaces their parts.
fn lines(text: &str) -> Vec<Line> {
    text.split('|').map(|line| Line::new(line.split(' '))).collect()
}

fn aligned(then: &str, now: &str) -> Alignment {
    Alignment::between(&lines(then), &lines(now))
}

/// An index for each line, with `~` before one that was replaced, `-` for gone and `?` for unclear.
fn spelt(alignment: &Alignment) -> String {
    let spell = |index| match alignment.line(index) {
        Whereabouts::At(now) => now.to_string(),
        Whereabouts::Replaced(now) => format!("~{now}"),
        Whereabouts::Gone => "-".to_owned(),
        Whereabouts::Unclear => "?".to_owned(),
    };
    Vec::from_iter((0..alignment.then_len()).map(spell)).join(" ")
}

#[track_caller]
fn check(then: &str, now: &str, expected: &str) {
    assert_eq!(spelt(&aligned(then, now)), expected, "{then} became {now}");
}

#[test]
fn unique_lines_are_followed_wherever_they_go() {
    check("a|b|c", "x|a|y|b|c", "1 3 4");
    check("a|b|c", "a|c", "0 - 1");
    check("h|c|a|b", "h|a|b|c", "0 3 1 2");
    check("a|b|c", "a|x|c", "0 ~1 2");
    check("a|b|c", "a|c|x", "0 - 1");
}

#[test]
fn a_changed_line_is_known_by_its_likeness() {
    check("h|pear 3|fig 4", "h|new 9|pear 5|fig 4", "0 2 3");
    check("h|pear 3|fig 4|apple 5", "h|apple 5|fig 4|pear 3 note", "0 3 2 1");
    check("h|pear 3|fig 4|apple 5", "h|apple 5|fig 4|pear 7", "0 3 2 1");
    check("Sign the lease.|End", "Top|Sign the lease. Do it today, and send it back.|End", "1 2");
    // A new record elsewhere that shares a value is not the deleted one.
    check("h|pear 500|fig 4|kiwi 2", "h|fig 4|kiwi 2|plum 500", "0 - 1 2");
}

#[test]
fn repeated_lines_are_followed_by_their_order() {
    check("a|a|a", "x|a|a|a", "1 2 3");
    check("a|b|a|b|a", "a|b|x|a|b|a", "0 1 3 4 5");
    check("a|x|a|y|a", "a|x|y|a", "0 1 - 2 3");
    check("a 1|a 1|a 1", "a 1|a 1 note|a 1", "0 1 2");
    check("u|a|b|a|b|a|b", "a|b|a|b|a|b|u", "6 0 1 2 3 4 5");
    check("a|x|y|a|z", "x|y|a|z|a", "4 0 1 2 3");
    check("p|a||a|q|r|a|s|t|u|v|w", "r|a|s|t|u|v|p|a||a|q|w", "6 7 8 9 10 0 1 2 3 4 5 11");
    check("a||b||c", "a|b||c|", "0 - 1 2 3");
}

#[test]
fn what_cannot_be_told_apart_is_never_guessed() {
    check("h|a|a|z", "h|a|z", "0 ? ? 2");
    check("h|a|z", "h|a|a|z", "0 ? 3");
    check("h|z|a|y|a|x|w", "h|a|a|w|x|y|z", "0 6 ? 5 ? 4 3");
    check("h|pear 3 x|fig|kiwi", "h|pear 4 x|fig|kiwi|pear 3 x", "0 ? 2 3");
}

#[test]
fn twins_are_paired_only_where_it_makes_no_difference() {
    let paired = |then, now, are_interchangeable| {
        let mut alignment = aligned(then, now);
        alignment.pair_twins(|_, _| are_interchangeable);
        spelt(&alignment)
    };
    assert_eq!(paired("h|z|a|y|a|x|w", "h|a|a|w|x|y|z", true), "0 6 1 5 2 4 3");
    assert_eq!(paired("h|z|a|y|a|x|w", "h|a|a|w|x|y|z", false), "0 6 ? 5 ? 4 3");
    assert_eq!(paired("h|a|a|z", "h|a|z", true), "0 1 - 2");
    assert_eq!(paired("h|a|z", "h|a|a|z", true), "0 ? 3");
    assert_eq!(paired("h|||z", "h||||z", true), "0 1 2 4");
}

#[test]
fn long_sequences_are_followed_whether_or_not_their_lines_repeat() {
    for kinds in [20_000, 7] {
        let then: Vec<Line> = (0..20_000).map(|n| Line::new([(n % kinds).to_string()])).collect();
        let mut now = then.clone();
        now.insert(10_000, Line::new(["new"]));
        let kept = Outline::around(then, [19_999]).lines().unwrap();
        let alignment = Alignment::between(&kept, &now);
        assert_eq!([5, 19_999].map(|at| alignment.line(at).index()), [Some(5), Some(20_000)]);
    }
}

#[derive(Clone, Debug)]
enum Move {
    Insert(usize),
    Delete(usize),
    Annotate(usize),
    Sort,
}

fn moves() -> impl Strategy<Value = Move> {
    let at = || 0..40usize;
    prop_oneof![
        at().prop_map(Move::Insert),
        at().prop_map(Move::Delete),
        at().prop_map(Move::Annotate),
        Just(Move::Sort),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 3000,
        rng_seed: RngSeed::Fixed(16),
        failure_persistence: None,
        ..Default::default()
    })]

    /// Each record carries its earlier index, which the alignment does not see.
    #[test]
    fn a_record_is_found_as_itself_or_not_at_all(
        kinds in prop::collection::vec(0..12u8, 2..16),
        step in moves(),
    ) {
        let text = |kind| format!("name{kind:02} region{} amount{}", kind % 2, kind % 5);
        let then: Vec<String> = kinds.iter().map(text).collect();
        let mut now: Vec<_> = then.iter().cloned().zip((0..).map(Some)).collect();
        let len = now.len();
        match step {
            Move::Insert(at) => now.insert(at % (len + 1), ("new region0 amount0".into(), None)),
            Move::Delete(at) => drop(now.remove(at % len)),
            Move::Annotate(at) => now[at % len].0.push_str(" note"),
            Move::Sort => now.sort_by(|one, other| one.0.cmp(&other.0)),
        }
        let now_texts: Vec<&str> = now.iter().map(|(text, _)| text.as_str()).collect();
        let alignment = aligned(&then.join("|"), &now_texts.join("|"));
        for index in 0..len {
            let truth = now.iter().position(|(_, origin)| *origin == Some(index));
            match alignment.line(index) {
                Whereabouts::Unclear => {
                    prop_assert!(then.iter().filter(|text| **text == then[index]).count() > 1);
                }
                found => prop_assert_eq!(found.index(), truth, "{}", spelt(&alignment)),
            }
        }
    }
}
