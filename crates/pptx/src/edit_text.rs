//! Changing the words of a shape or a cell, and the properties of its runs and paragraphs.

use std::ops::Range;

use deskhand_base::text::{LINE_BREAK, Lean, Rewrite, Splice};
use deskhand_ooxml::{Element, Xml};

use super::DrawingXml;
use super::text::{Paragraph, Span, paragraphs, text_of};

/// The holder's text body, which is given all that the schema demands of one.
pub(crate) fn ensure_body(holder: &mut Xml) -> &mut Xml {
    let tag = if holder.is("tc") { "a:txBody" } else { "p:txBody" };
    let body = holder.ensure(tag);
    body.ensure("a:bodyPr");
    if body.child("p").is_none() {
        body.children.push(Xml::new("a:p"));
    }
    body
}

pub(crate) fn set_paragraphs(holder: &mut Xml, paragraphs: Vec<Xml>) {
    let body = ensure_body(holder);
    body.remove_children("p");
    body.children.extend(paragraphs);
    ensure_body(holder);
}

/// Runs and line breaks for some text, formatted like a run or like the end of a paragraph.
pub(crate) fn new_runs(text: &str, like: Option<&Xml>) -> Vec<Xml> {
    // A field or an equation survives only as the element that it is.
    if let Some(unchanged) = like
        && !text.is_empty()
        && text_of(unchanged) == text
    {
        return vec![unchanged.clone()];
    }
    let properties =
        like.and_then(|like| if like.is("endParaRPr") { Some(like) } else { like.child("rPr") });
    let formatted = |tag| match properties {
        Some(properties) => Xml::new(tag).with_child(properties.renamed("a:rPr")),
        None => Xml::new(tag),
    };
    let mut runs = Vec::new();
    for (index, line) in text.split(LINE_BREAK).enumerate() {
        if index > 0 {
            runs.push(formatted("a:br"));
        }
        if !line.is_empty() {
            let words = Xml { text: line.to_owned(), ..Xml::new("a:t") };
            runs.push(formatted("a:r").with_child(words));
        }
    }
    runs
}

/// A paragraph of these runs, with the properties of `like`.
pub(crate) fn new_paragraph(like: &Xml, runs: Vec<Xml>) -> Xml {
    let children = like.named("pPr").cloned().chain(runs).chain(like.named("endParaRPr").cloned());
    Xml { children: children.collect(), ..Xml::new("a:p") }
}

/// A character of the old text.
struct OldCharacter<'a> {
    offset: usize,
    character: char,
    /// Its run or, for the `\n` that ends a paragraph, the paragraph that follows.
    source: &'a Xml,
}

struct NewCharacter<'a> {
    character: char,
    /// The old run whose format it gets.
    like: Option<&'a Xml>,
}

struct NewParagraph<'a> {
    /// The old paragraph whose properties it gets.
    like: &'a Xml,
    characters: Vec<NewCharacter<'a>>,
}

impl NewParagraph<'_> {
    fn to_xml(&self) -> Xml {
        let address = |character: &NewCharacter| character.like.map(std::ptr::from_ref);
        let mut runs = Vec::new();
        for run in self.characters.chunk_by(|one, next| address(one) == address(next)) {
            let text: String = run.iter().map(|new| new.character).collect();
            runs.extend(new_runs(&text, run[0].like.or(self.like.child("endParaRPr"))));
        }
        new_paragraph(self.like, runs)
    }
}

/// Builds the new paragraphs from the start of the text to its end.
struct Rewriter<'a> {
    old: Vec<OldCharacter<'a>>,
    /// The index of the first old character that is neither kept nor replaced yet.
    next: usize,
    finished: Vec<Xml>,
    current: NewParagraph<'a>,
}

impl<'a> Rewriter<'a> {
    fn new(first: &'a Xml, paragraphs: &[Paragraph<'a>]) -> Self {
        let mut old = Vec::new();
        for paragraph in paragraphs {
            if let Some(offset) = paragraph.separator_offset() {
                old.push(OldCharacter { offset, character: '\n', source: paragraph.xml });
            }
            for span in &paragraph.spans {
                old.extend(span.text.char_indices().map(|(offset, character)| OldCharacter {
                    offset: span.range.start + offset,
                    character,
                    source: span.xml,
                }));
            }
        }
        let current = NewParagraph { like: first, characters: Vec::new() };
        Self { old, next: 0, finished: Vec::new(), current }
    }

    fn start_paragraph(&mut self, like: &'a Xml) {
        self.finished.push(self.current.to_xml());
        self.current = NewParagraph { like, characters: Vec::new() };
    }

    fn keep_until(&mut self, end: usize) {
        for index in self.next..end {
            let OldCharacter { character, source, .. } = self.old[index];
            if character == '\n' {
                self.start_paragraph(source);
            } else {
                self.current.characters.push(NewCharacter { character, like: Some(source) });
            }
        }
        self.next = end;
    }

    fn run_at(&self, index: usize) -> Option<&'a Xml> {
        self.old.get(index).filter(|old| old.character != '\n').map(|old| old.source)
    }

    fn splice(&mut self, splice: &Splice) {
        let start = self.old.partition_point(|old| old.offset < splice.range.start);
        let end = self.old.partition_point(|old| old.offset < splice.range.end);
        self.keep_until(start);
        let left = start.checked_sub(1).and_then(|index| self.run_at(index));
        let right = self.run_at(start);
        let leans_left = start == end && splice.lean == Lean::Left;
        let like = if leans_left { left.or(right) } else { right.or(left) };
        for character in splice.text.chars() {
            if character == '\n' {
                self.start_paragraph(self.current.like);
            } else {
                self.current.characters.push(NewCharacter { character, like });
            }
        }
        // When whole paragraphs are deleted, the one that follows keeps its own properties.
        if self.current.characters.is_empty()
            && splice.text.is_empty()
            && self.run_at(end).is_some()
            && let Some(last_end) = self.old[start..end].iter().rfind(|old| old.character == '\n')
        {
            self.current.like = last_end.source;
        }
        self.next = end;
    }

    fn finish(mut self) -> Vec<Xml> {
        self.keep_until(self.old.len());
        self.finished.push(self.current.to_xml());
        self.finished
    }
}

/// Makes a rewrite as PowerPoint would: new text is formatted like the first character and the
/// first paragraph that it replaces.
pub fn rewrite(holder: &mut Xml, rewrite: &Rewrite) {
    ensure_body(holder);
    let old = paragraphs(holder);
    let Some(first) = old.first() else { return };
    let mut rewriter = Rewriter::new(first.xml, &old);
    for splice in rewrite.writes().iter().rev() {
        rewriter.splice(splice);
    }
    let new = rewriter.finish();
    set_paragraphs(holder, new);
}

/// Changes the properties of all runs, or of those in a range. Runs are cut at the range's ends.
pub(crate) fn format_runs(
    holder: &mut Xml,
    range: Option<&Range<usize>>,
    change: &dyn Fn(&mut Xml),
) {
    ensure_body(holder);
    let wanted = range.cloned().unwrap_or(0..usize::MAX);
    let mut new = Vec::new();
    for old in paragraphs(holder) {
        let runs = old.spans.iter().flat_map(|span| format_span(span, &wanted, change));
        let mut paragraph = new_paragraph(old.xml, runs.collect());
        // The end of a paragraph has the format that text gets when it is typed there later.
        if range.is_none() {
            if old.spans.is_empty() && paragraph.child("endParaRPr").is_none() {
                paragraph.children.push(Xml::new("a:endParaRPr"));
            }
            paragraph.named_mut("endParaRPr").for_each(change);
        }
        new.push(paragraph);
    }
    set_paragraphs(holder, new);
}

fn format_span(span: &Span, wanted: &Range<usize>, change: &dyn Fn(&mut Xml)) -> Vec<Xml> {
    let Span { xml, text, range } = span;
    let within_span = |offset: usize| offset.clamp(range.start, range.end) - range.start;
    let start = within_span(wanted.start);
    let end = within_span(wanted.end);
    let mut runs = new_runs(&text[..start], Some(xml));
    for mut run in new_runs(&text[start..end], Some(xml)) {
        if matches!(run.name(), "r" | "br" | "fld") {
            change(run.ensure("a:rPr"));
        }
        runs.push(run);
    }
    runs.extend(new_runs(&text[end..], Some(xml)));
    runs
}

/// Changes the properties of all paragraphs, or of those that a range touches.
pub(crate) fn format_paragraphs(
    holder: &mut Xml,
    range: Option<&Range<usize>>,
    change: &dyn Fn(&mut Xml),
) {
    ensure_body(holder);
    let ranges: Vec<_> = paragraphs(holder).into_iter().map(|paragraph| paragraph.range).collect();
    for (paragraph, own) in ensure_body(holder).named_mut("p").zip(ranges) {
        if range.is_none_or(|range| range.start <= own.end && own.start < range.end) {
            change(paragraph.ensure("a:pPr"));
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::drawing_xml::fragment;
    use crate::text::{plain, runs};

    fn shape() -> Xml {
        fragment(
            "<p:sp><p:txBody><a:bodyPr/>\
             <a:p><a:r><a:rPr err='1'/><a:t>teh</a:t></a:r><a:r><a:t> a</a:t></a:r><a:br/>\
             <a:r><a:rPr b='1'/><a:t>b</a:t></a:r></a:p>\
             <a:p><a:pPr lvl='1'/><a:r><a:t>c</a:t></a:r></a:p></p:txBody></p:sp>",
        )
    }

    #[test]
    fn runs_follow_the_format_and_not_the_proofing() {
        let text = plain(&shape());
        let texts: Vec<&str> = runs(&shape()).into_iter().map(|run| &text[run.range]).collect();
        assert_eq!(texts, ["teh a\u{B}", "b", "\n", "c"]);
    }

    #[test]
    fn new_words_take_the_format_of_the_old_and_a_new_paragraph_its_level() {
        let mut shape = shape();
        rewrite(&mut shape, &Rewrite::between("teh a\u{B}b\nc", "teh a\u{B}bold\nc\nd"));
        assert!(shape.to_string().contains(r#"<a:rPr b="1"/><a:t>bold<"#));
        let levels: Vec<usize> = paragraphs(&shape).iter().map(Paragraph::level).collect();
        assert_eq!(levels, [0, 1, 1]);
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 500,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..Default::default()
        })]

        #[test]
        fn a_rewrite_gives_its_text(after in "[abc😀 \n\u{B}]{0,12}") {
            let mut new = shape();
            rewrite(&mut new, &Rewrite::between(&plain(&shape()), &after));
            prop_assert_eq!(plain(&new), after);
        }
    }
}
