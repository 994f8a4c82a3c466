//! In these texts `*` switches bold on and off, `_` a link, and `¹` is a footnote's mark.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::text::is_mark;

/// Text that takes formatting as Office gives it: one format for each byte.
#[derive(Clone, Debug, PartialEq)]
struct Styled {
    text: String,
    formats: Vec<Option<char>>,
}

impl Styled {
    fn parse(source: &str) -> Self {
        let mut styled = Self { text: String::new(), formats: Vec::new() };
        let mut format = None;
        for c in source.replace('¹', "\u{FFFB}").chars() {
            if matches!(c, '*' | '_') {
                format = if format == Some(c) { None } else { Some(c) };
            } else {
                styled.text.push(c);
                styled.formats.resize(styled.text.len(), format);
            }
        }
        styled
    }

    fn runs(&self) -> Vec<Run> {
        Run::merge(self.text.char_indices().filter(|&(_, c)| !is_mark(c)).map(|(at, c)| {
            (
                Run { range: at..at + c.len_utf8(), is_link: self.formats[at] == Some('_') },
                self.formats[at],
            )
        }))
    }

    fn write(&self, rewrite: &Rewrite) -> Self {
        let mut result = self.clone();
        for splice in rewrite.writes() {
            let source = if splice.range.is_empty() {
                splice.anchor(&self.text).map(|(range, _)| range)
            } else {
                Some(splice.range.clone())
            };
            let format = source.and_then(|range| self.formats[range.start]);
            result.formats.splice(splice.range.clone(), vec![format; splice.text.len()]);
            result.text.replace_range(splice.range, &splice.text);
        }
        result
    }
}

impl Texts for [Styled] {
    fn text(&self, index: usize) -> &str {
        &self[index].text
    }

    fn name(&self, index: usize) -> String {
        format!("line {}", index + 1)
    }
}

fn replace(texts: &[Styled], edits: &[(&str, &str)], every_match: bool) -> Result<Vec<Replaced>> {
    let mut replacer = Replacer::new(texts, edits.len())?;
    for (old, new) in edits {
        replacer.add(
            &Replacement::new(old, new, every_match)?,
            &Vec::from_iter(0..texts.len()),
            "Name the line.",
        )?;
    }
    replacer.finish(|index| texts[index].runs())
}

#[track_caller]
fn check(source: &str, old: &str, new: &str, expected: &str, lost: &[&str]) {
    let styled = Styled::parse(source);
    let replaced = replace(std::slice::from_ref(&styled), &[(old, new)], true).unwrap().remove(0);
    let after = styled.write(&replaced.rewrite);
    assert_eq!(after, Styled::parse(expected));
    assert_eq!(replaced.lost, lost);
    if lost.is_empty() {
        assert_eq!(after.write(&replaced.rewrite.inverse()), styled);
    }
}

#[track_caller]
fn refused(sources: &[&str], edits: &[(&str, &str)], expected: &str) {
    let texts: Vec<Styled> = sources.iter().map(|source| Styled::parse(source)).collect();
    let message = replace(&texts, edits, false).err().unwrap().for_model();
    assert!(message.contains(expected), "{message}");
}

#[test]
fn formatting_and_marks_around_a_change_stay() {
    check(
        "Sales *rose*¹ in teh spring.",
        "Sales rose in teh spring.",
        "Sales rose in the spring.",
        "Sales *rose*¹ in the spring.",
        &[],
    );
    check(
        "Pay *within 30 days* now",
        "within 30 days now",
        "within 45 days today",
        "Pay *within 45 days* today",
        &[],
    );
    check("H*2*O", "H2O", "H3O", "H*3*O", &[]);
    check("a *b c* d", "b c d", "c d", "a *c* d", &[]);
    check("x^2 or x^2", "x^2", "y", "y or y", &[]);
    check("合同*甲方*同意", "甲方同意", "乙方同意", "合同*乙方*同意", &[]);
}

#[test]
fn new_words_go_after_a_footnote_and_outside_a_link() {
    check("It ended.¹", "ended.", "ended. Then more.", "It ended.¹ Then more.", &[]);
    check("See _our site_.", "our site", "our site today", "See _our site_ today.", &[]);
    check("", "", "First words", "First words", &[]);
}

#[test]
fn the_documents_typography_stays_unless_the_edit_is_about_it() {
    check(
        "“I don’t”\u{A0}know",
        "\"I don't\" know",
        "\"I didn't\" know",
        "“I didn’t”\u{A0}know",
        &[],
    );
    check("say \"x\"", "\"x\"", "“x”", "say “x”", &[]);
    check("C:\\old", "C:\\old", "C:\\new", "C:\\new", &[]);
}

#[test]
fn invisible_characters_that_were_copied_along_are_not_doubled() {
    check("a\u{200B}b teh", "a\u{200B}b teh", "a\u{200B}b the", "a\u{200B}b the", &[]);
}

#[test]
fn joining_paragraphs_is_a_loss_and_extending_a_link_is_named() {
    check("Plan*\n*Details", "Plan\nDetails", "Plan Details", "Plan* *Details", &["\n"]);
    let extends = |source| {
        replace(&[Styled::parse(source)], &[("site", "site today")], false).unwrap()[0].extends_link
    };
    assert_eq!(["_site_", "_site_.", "site"].map(extends), [true, false, false]);
}

#[test]
fn two_edits_that_agree_are_one() {
    let replaced =
        replace(&[Styled::parse("one two")], &[("one two", "1 2"), ("one", "1")], false).unwrap();
    assert_eq!(replaced[0].rewrite.after(), "1 2");
}

#[test]
fn deleting_a_whole_run_is_reported_as_a_loss() {
    check("a *very* big one", "a very big", "a big", "a big one", &["very"]);
}

#[test]
fn what_is_unclear_is_refused_with_the_candidates() {
    refused(
        &["the fee", "a fee"],
        &[("fee", "cost")],
        "“fee” occurs 2 times.\nName the line.\nline 1: the fee\nline 2: a fee",
    );
    refused(
        &["Other", "The Quick fox"],
        &[("the quick fox", "x")],
        "The nearest text is in line 2: The Quick fox",
    );
    refused(
        &["one two"],
        &[("one two", "1 two"), ("one", "uno")],
        "Two edits change the same words in line 1: “one two”.",
    );
    refused(&["one"], &[("", "x")], "old_text is empty.");
    refused(&["one"], &[("one", "⟦b⟧one⟦/b⟧")], "The new text is the same as the old.");
    refused(&["one"], &[("one", "a\u{2}")], "U+0002");
    refused(&["one"], &[("one", &"x".repeat(20_001))], "longer than 20000 characters");
    refused(&["one"], &vec![("one", "x"); 1_001], "at most 1000 edits");
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 3000,
        rng_seed: RngSeed::Fixed(2),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn the_text_is_as_asked_and_undo_is_exact_unless_a_loss_was_named(
        source in "[ab中 .*_¹]{1,20}",
        new in "[ab中 .]{0,14}",
    ) {
        let styled = Styled::parse(&source);
        let old = styled.text.replace(is_mark, "");
        prop_assume!(old != new);
        let mut replaced = replace(std::slice::from_ref(&styled), &[(&old, &new)], false).unwrap();
        let Replaced { rewrite, lost, .. } = replaced.remove(0);
        let after = styled.write(&rewrite);
        prop_assert_eq!(&after.text, &rewrite.after());
        prop_assert_eq!(after.text.replace(is_mark, ""), new);
        prop_assert_eq!(after.text.matches(is_mark).count(), styled.text.matches(is_mark).count());
        let undone = after.write(&rewrite.inverse());
        prop_assert_eq!(&undone.text, &styled.text);
        if lost.is_empty() {
            prop_assert_eq!(undone, styled);
        }
    }
}
