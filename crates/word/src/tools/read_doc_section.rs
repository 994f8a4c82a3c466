//! Reading paragraphs: those under a heading, a span of them, or those of another part.

use std::ops::Range;

use deskhand_base::limits::RESULT_LIMIT;
use deskhand_base::text::{self, Page, Utf16, clip, list, markers};
use deskhand_base::{Failure, Result};
use deskhand_tools::self_test::Case;
use deskhand_tools::{About, Tool};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::Word;
use crate::bindings::Body;
use crate::describe::{View, numbered_line, part_lines};
use crate::model::{Document, PartKind, overlap};
use crate::read::LoadedDocument;
use crate::self_test::setups::prose;

#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Arguments {
    /// Reads this heading and all that is under it.
    heading: Option<String>,
    /// The first paragraph, counted from 1.
    from: Option<usize>,
    /// The last paragraph.
    to: Option<usize>,
    /// Default body.
    part: Option<PartKind>,
    /// Tracked changes as accepted (current, the default), as rejected (original), or shown with
    /// their authors (markup).
    view: Option<View>,
    /// Characters of the first paragraph to skip, to read on in one that was cut.
    offset: Option<usize>,
}

const NAME: &str = "read_doc_section";

pub fn tool(word: &Word) -> Tool {
    let about = About {
        name: NAME,
        title: "Read the document",
        description: "Reads numbered paragraphs with their markers: a heading's section, a span, \
                      or from the start. Also reads notes, comments, headers, footers and text \
                      boxes. A long result says how to read on.",
        needs: Body::NEEDS_GET_OOXML,
    };
    Tool::reads(about, word, async |word, arguments, _| {
        read(&LoadedDocument::read(&word).await?.shown().document, &arguments)
    })
}

fn read(document: &Document, arguments: &Arguments) -> Result<String> {
    let kind = arguments.part.unwrap_or_default();
    let view = arguments.view.unwrap_or_default();
    let offset = arguments.offset.unwrap_or(0);
    if kind == PartKind::Body {
        let all = match arguments.heading.as_deref().map(str::trim) {
            None | Some("") => 0..document.body.len(),
            Some(heading) => find_heading(document, heading)?,
        };
        let line = |index: usize| numbered_line(index, &document.body[index], view);
        return Ok(page_of(arguments.narrowed(all)?, offset, &line));
    }

    document.require_xml().map_err(|failure| failure.within("Only the body can be read"))?;
    let parts = document.text_parts.iter().filter(|part| part.kind == kind);
    let lines: Vec<String> = parts.flat_map(|part| part_lines(part, view)).collect();
    if lines.is_empty() {
        return Ok("Word reports no text in that part.".to_owned());
    }
    Ok(page_of(arguments.narrowed(0..lines.len())?, offset, &|index| lines[index].clone()))
}

impl Arguments {
    /// Those of the indexes `all` that lie between `from` and `to`.
    fn narrowed(&self, all: Range<usize>) -> Result<Range<usize>> {
        let asked = self.from.unwrap_or(0).saturating_sub(1)..self.to.unwrap_or(usize::MAX);
        let range = overlap(&asked, &all);
        if range.is_empty() {
            let first = all.start + 1;
            let last = all.end;
            return Err(Failure::invalid(format!(
                "That span is empty: the paragraphs run from {first} to {last}."
            )));
        }
        Ok(range)
    }
}

/// The one heading that has these words, with all that is under it. A heading that has only them is
/// preferred to those that have more.
pub fn find_heading(document: &Document, words: &str) -> Result<Range<usize>> {
    let body = &document.body;
    let words = markers::strip(words);
    let headings: Vec<usize> =
        (0..body.len()).filter(|&index| body[index].heading.is_some()).collect();
    if headings.is_empty() {
        return Err(Failure::invalid("The document has no headings.")
            .advise("Use from and to, or search_doc_text."));
    }
    let mut partial = Vec::new();
    let mut whole = Vec::new();
    for &index in &headings {
        if let Some(found) = body[index].find_all(&words, text::Case::Insensitive).first() {
            partial.push(index);
            if body[index].words().trim().len() <= found.len() {
                whole.push(index);
            }
        }
    }

    let entry = |&index: &usize| {
        let line = clip(&numbered_line(index, &body[index], View::Current), 100);
        format!("{line} (to {})", document.heading_span(index).end)
    };
    let listed = |indexes: &[usize]| list(indexes.iter().map(entry), 60);
    let words = clip(&words, 80);
    let matches = if whole.is_empty() { partial } else { whole };
    match matches[..] {
        [only] => Ok(document.heading_span(only)),
        [] => Err(Failure::invalid(format!("No heading reads “{words}”."))
            .advise(format!("The headings: {}", listed(&headings)))),
        _ => Err(Failure::invalid(format!("{} headings match “{words}”.", matches.len()))
            .advise(format!("Use from and to. They are: {}", listed(&matches)))),
    }
}

/// As many of the lines in `range` as fit, without the first `offset` characters of the first.
fn page_of(range: Range<usize>, offset: usize, line: &dyn Fn(usize) -> String) -> String {
    let mut page = Page::new(RESULT_LIMIT);
    let first: String = line(range.start).chars().skip(offset).collect();
    let to = range.end;
    if Utf16::len(&first) >= Utf16(page.room()) {
        let shown = clip(&first, page.room() - 1);
        page.push(&shown);
        let from = range.start + 1;
        // The ellipsis at the end of what is shown is not part of the line.
        let offset = offset + shown.chars().count() - 1;
        return page.finish(Some(format!(
            "This paragraph is cut. Read on with from {from}, to {to} and offset {offset}."
        )));
    }
    let lines = std::iter::once(first).chain(range.clone().skip(1).map(line));
    let next = range.start + page.fill(lines);
    if next == to {
        return page.finish(None);
    }
    page.finish(Some(format!("More follows. Read on with from {} and to {to}.", next + 1)))
}

pub fn cases(word: &Word) -> Vec<Case> {
    vec![
        Case::new("Read paragraphs", NAME, "{}")
            .after(word, prose)
            .says(&["[1] Sales rose in teh spring.\n[2] Rents rose too."]),
    ]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::samples::document;

    fn headed(heading: &str) -> String {
        let paragraph = |(style, text)| {
            format!(r#"<p><pPr><pStyle val="{style}"/></pPr><r><t>{text}</t></r></p>"#)
        };
        let body =
            [("Mine", "Costs"), ("H", "Costs abroad"), ("", "text"), ("Mine", "Risks abroad")];
        let arguments = Arguments { heading: Some(heading.into()), ..Arguments::default() };
        read(&document(&body.map(paragraph).concat()), &arguments)
            .unwrap_or_else(|failure| failure.for_model())
    }

    #[test]
    fn a_section_runs_to_the_next_heading_of_its_level() {
        assert_eq!(headed("costs"), "[1] ⟦Heading 1⟧Costs\n[2] ⟦Heading 2⟧Costs abroad\n[3] text");
        assert_eq!(headed("Risks"), "[4] ⟦Heading 1⟧Risks abroad");
        assert!(headed("abroad").starts_with("Error: 2 headings match"));
        assert!(headed("Plans").contains("The headings: [1] ⟦Heading 1⟧Costs (to 3), [2]"));
    }

    #[test]
    fn following_the_advice_reads_every_character() {
        let long = "a😀".repeat(15_000);
        let document = document(&format!("<p><r><t>{long}</t></r></p>").repeat(2));
        let mut arguments = Arguments::default();
        let mut text = String::new();
        loop {
            let result = read(&document, &arguments).unwrap();
            assert!(Utf16::len(&result) <= Utf16(RESULT_LIMIT));
            let Some((shown, advice)) = result.rsplit_once('\n') else { break text += &result };
            text += shown.trim_end_matches('…');
            let numbers: Vec<usize> =
                advice.split([' ', ',', '.']).filter_map(|word| word.parse().ok()).collect();
            arguments = Arguments {
                from: Some(numbers[0]),
                offset: numbers.get(2).copied(),
                ..Arguments::default()
            };
        }
        assert_eq!(text, format!("[1] {long}[2] {long}"));
    }
}
