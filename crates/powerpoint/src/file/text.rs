//! The text of a shape or a cell, with `\n` between its paragraphs. Offsets are bytes.

use std::ops::Range;

use deskhand_base::text::{LINE_BREAK, Lean, MARK, Rewrite, Run};

use super::Xml;
use super::digest::spelling;

/// A run, a break, a field or an equation.
pub struct Span<'a> {
    pub xml: &'a Xml,
    pub text: String,
    pub range: Range<usize>,
}

pub struct Paragraph<'a> {
    pub xml: &'a Xml,
    pub spans: Vec<Span<'a>>,
    pub range: Range<usize>,
}

impl Span<'_> {
    pub fn link(&self) -> Option<&Xml> {
        self.xml.at("rPr/hlinkClick")
    }

    /// Equal for spans that are formatted alike.
    pub fn look(&self) -> String {
        self.xml.at("rPr").map(|it| spelling(it, None)).unwrap_or_default()
            + self.xml.attr("id").unwrap_or_default()
    }
}

impl Paragraph<'_> {
    /// From 0.
    pub fn level(&self) -> usize {
        self.xml.at("pPr").and_then(|it| it.number("lvl")).map_or(0, |it| (it as usize).min(8))
    }
}

fn text_of(xml: &Xml) -> String {
    match xml.name() {
        "r" | "fld" => xml.at("t").map(|it| it.text.replace(['\n', '\r'], " ")).unwrap_or_default(),
        "br" => LINE_BREAK.into(),
        "pPr" | "endParaRPr" => String::new(),
        _ => MARK.into(),
    }
}

/// `holder` is a shape, a cell, or a chart's `tx`.
pub fn paragraphs(holder: &Xml) -> Vec<Paragraph<'_>> {
    let (mut paragraphs, mut at) = (Vec::new(), 0);
    for xml in holder.at("txBody").or(holder.at("rich")).iter().flat_map(|it| it.named("p")) {
        let (start, mut spans) = (at, Vec::new());
        for (xml, text) in
            xml.children.iter().map(|it| (it, text_of(it))).filter(|it| !it.1.is_empty())
        {
            at += text.len();
            spans.push(Span { xml, range: at - text.len()..at, text });
        }
        paragraphs.push(Paragraph { xml, spans, range: start..at });
        at += 1;
    }
    paragraphs
}

pub fn spans(holder: &Xml) -> impl Iterator<Item = Span<'_>> {
    paragraphs(holder).into_iter().flat_map(|it| it.spans)
}

pub fn plain(holder: &Xml) -> String {
    let line = |it: &Paragraph| String::from_iter(it.spans.iter().map(|it| it.text.as_str()));
    Vec::from_iter(paragraphs(holder).iter().map(line)).join("\n")
}

/// The end of a paragraph is a run of its own.
pub fn runs(holder: &Xml) -> Vec<Run> {
    let mut pieces = Vec::new();
    for Paragraph { spans, range, .. } in paragraphs(holder) {
        let end = range
            .start
            .checked_sub(1)
            .map(|at| (Run { range: at..at + 1, is_link: false }, format!("end {at}")));
        pieces.extend(end);
        pieces.extend(
            spans.iter().map(|it| {
                (Run { range: it.range.clone(), is_link: it.link().is_some() }, it.look())
            }),
        );
    }
    Run::merge(pieces)
}

pub fn looks_alike(one: &Xml, other: &Xml) -> bool {
    let body = |it: &Xml| it.at("txBody").map(|it| spelling(it, None)).unwrap_or_default();
    body(one) == body(other)
}

pub fn body_mut(holder: &mut Xml) -> &mut Xml {
    let body = holder.ensure(if holder.is("tc") { "a:txBody" } else { "p:txBody" });
    body.ensure("a:bodyPr");
    if body.at("p").is_none() {
        body.children.push(Xml::new("a:p"));
    }
    body
}

pub fn set_paragraphs(holder: &mut Xml, paragraphs: Vec<Xml>) {
    let body = body_mut(holder);
    body.children.retain(|it| !it.is("p"));
    body.children.extend(paragraphs);
    body_mut(holder);
}

/// Runs and breaks for some text, formatted like a run or the end of a paragraph.
pub fn new_runs(text: &str, like: Option<&Xml>) -> Vec<Xml> {
    if let Some(unchanged) = like.filter(|it| text_of(it) == text && !text.is_empty()) {
        return vec![unchanged.clone()];
    }
    let look = like.and_then(|it| if it.is("endParaRPr") { Some(it) } else { it.at("rPr") });
    let run = |tag| Xml {
        children: Vec::from_iter(look.map(|it| Xml { tag: "a:rPr".to_owned(), ..it.clone() })),
        ..Xml::new(tag)
    };
    let mut runs = Vec::new();
    for (index, line) in text.split(LINE_BREAK).enumerate() {
        runs.extend((index > 0).then(|| run("a:br")));
        runs.extend(
            (!line.is_empty())
                .then(|| run("a:r").holding(Xml { text: line.to_owned(), ..Xml::new("a:t") })),
        );
    }
    runs
}

/// With the properties of `like`.
pub fn new_paragraph(like: &Xml, runs: Vec<Xml>) -> Xml {
    let children = like.named("pPr").cloned().chain(runs).chain(like.named("endParaRPr").cloned());
    Xml { children: children.collect(), ..Xml::new("a:p") }
}

/// As PowerPoint does it: new text is formatted like the first character and the paragraph that it replaces.
pub fn rewrite(holder: &mut Xml, rewrite: &Rewrite) {
    body_mut(holder);
    let old = paragraphs(holder);
    // Each character with its offset and its run; the end of a paragraph with the next paragraph.
    let mut letters: Vec<(usize, char, &Xml)> = Vec::new();
    for paragraph in &old {
        letters.extend(paragraph.range.start.checked_sub(1).map(|at| (at, '\n', paragraph.xml)));
        letters.extend(
            paragraph.spans.iter().flat_map(|it| {
                it.text.char_indices().map(|(at, c)| (it.range.start + at, c, it.xml))
            }),
        );
    }
    type Line<'a> = (&'a Xml, Vec<(char, Option<&'a Xml>)>);
    let (mut done, mut line, mut next): (Vec<Line>, Line, _) =
        (Vec::new(), (old[0].xml, Vec::new()), 0);
    let index = |offset| letters.partition_point(|it| it.0 < offset);
    for splice in rewrite.writes().into_iter().rev().map(Some).chain([None]) {
        let (start, end) = splice.as_ref().map_or((letters.len(), letters.len()), |it| {
            (index(it.range.start), index(it.range.end))
        });
        for &(_, c, source) in &letters[next..start] {
            if c == '\n' {
                done.push(std::mem::replace(&mut line, (source, Vec::new())))
            } else {
                line.1.push((c, Some(source)))
            }
        }
        let Some(splice) = splice else { break };
        let run = |at: Option<usize>| letters.get(at?).filter(|it| it.1 != '\n').map(|it| it.2);
        let (left, right) = (run(start.checked_sub(1)), run(Some(start)));
        let model =
            if start == end && splice.lean == Lean::Left { left.or(right) } else { right.or(left) };
        for c in splice.text.chars() {
            if c == '\n' {
                done.push((line.0, std::mem::take(&mut line.1)))
            } else {
                line.1.push((c, model))
            }
        }
        if line.1.is_empty() && splice.text.is_empty() && run(Some(end)).is_some() {
            line.0 = letters[start..end].iter().rfind(|it| it.1 == '\n').map_or(line.0, |it| it.2);
        }
        next = end;
    }
    done.push(line);
    let paragraph = |(like, letters): Line| {
        let runs =
            letters.chunk_by(|a, b| a.1.map(std::ptr::from_ref) == b.1.map(std::ptr::from_ref));
        let runs = runs.flat_map(|run| {
            new_runs(
                &String::from_iter(run.iter().map(|it| it.0)),
                run[0].1.or(like.at("endParaRPr")),
            )
        });
        new_paragraph(like, runs.collect())
    };
    let new = done.into_iter().map(paragraph).collect();
    set_paragraphs(holder, new);
}

/// Changes the properties of all runs, or of those in a range, at whose ends they are cut.
pub fn format_runs(holder: &mut Xml, range: Option<&Range<usize>>, change: &dyn Fn(&mut Xml)) {
    body_mut(holder);
    let whole = range.cloned().unwrap_or(0..usize::MAX);
    let paragraph = |paragraph: Paragraph| {
        let mut runs = Vec::new();
        for Span { xml, text, range } in &paragraph.spans {
            let [from, to] =
                [whole.start, whole.end].map(|at| at.clamp(range.start, range.end) - range.start);
            for (text, is_inside) in
                [(&text[..from], false), (&text[from..to], true), (&text[to..], false)]
            {
                for mut run in new_runs(text, Some(xml)) {
                    if is_inside && matches!(run.name(), "r" | "br" | "fld") {
                        change(run.ensure("a:rPr"));
                    }
                    runs.push(run);
                }
            }
        }
        let mut new = new_paragraph(paragraph.xml, runs);
        if range.is_none() && paragraph.spans.is_empty() && new.at("endParaRPr").is_none() {
            new.children.push(Xml::new("a:endParaRPr"));
        }
        new.named_mut("endParaRPr").filter(|_| range.is_none()).for_each(change);
        new
    };
    let new = paragraphs(holder).into_iter().map(paragraph).collect();
    set_paragraphs(holder, new);
}

/// Changes the properties of all paragraphs, or of those that a range touches.
pub fn format_paragraphs(
    holder: &mut Xml,
    range: Option<&Range<usize>>,
    change: &dyn Fn(&mut Xml),
) {
    body_mut(holder);
    let is_touched = |it: &Paragraph| {
        range.is_none_or(|range| range.start <= it.range.end && it.range.start < range.end)
    };
    let touched: Vec<bool> = paragraphs(holder).iter().map(is_touched).collect();
    body_mut(holder)
        .named_mut("p")
        .zip(touched)
        .filter(|it| it.1)
        .for_each(|(it, _)| change(it.ensure("a:pPr")));
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn shape() -> Xml {
        Xml::of(
            r#"<p:sp><p:txBody><a:bodyPr/><a:p><a:r><a:rPr err="1"/><a:t>teh</a:t></a:r><a:r><a:t> a</a:t></a:r><a:br/><a:r><a:rPr b="1"/><a:t>b</a:t></a:r></a:p><a:p><a:pPr lvl="1"/><a:r><a:t>c</a:t></a:r></a:p></p:txBody></p:sp>"#,
        )
    }

    #[test]
    fn runs_follow_the_look_and_not_the_proofing() {
        let text = plain(&shape());
        assert_eq!(
            Vec::from_iter(runs(&shape()).into_iter().map(|it| &text[it.range])),
            ["teh a\u{B}", "b", "\n", "c"]
        );
    }

    #[test]
    fn new_words_take_the_look_of_the_old_and_a_new_paragraph_its_level() {
        let mut shape = shape();
        rewrite(&mut shape, &Rewrite::between("teh a\u{B}b\nc", "teh a\u{B}bold\nc\nd"));
        assert!(shape.to_string().contains(r#"<a:rPr b="1"/><a:t>bold<"#));
        assert_eq!(Vec::from_iter(paragraphs(&shape).iter().map(Paragraph::level)), [0, 1, 1]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 500, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn a_rewrite_gives_its_text(after in "[abc😀 \n\u{B}]{0,12}") {
            let mut new = shape();
            rewrite(&mut new, &Rewrite::between(&plain(&shape()), &after));
            prop_assert_eq!(plain(&new), after);
        }
    }
}
