use std::ops::Range;

use deskhand_base::limits::RESULT_LIMIT;
use deskhand_base::text::{self, Page, Utf16, clip, find_all, is_mark, list, markers};
use deskhand_base::{Failure, Result};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::Word;
use crate::bindings::Body;
use crate::document::{Document, Part};
use crate::live::Live;
use crate::render::{self, View};
use crate::self_test::setups::prose;
use deskhand_tools::self_test::Case;
use deskhand_tools::{About, Tool};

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
    part: Option<Part>,
    /// Tracked changes as accepted (current, the default), as rejected (original), or shown with their authors (markup).
    view: Option<View>,
    /// Characters of the first paragraph to skip, to read on in one that was cut.
    offset: Option<usize>,
}

const NAME: &str = "read_doc_section";

pub fn tool(word: &Word) -> Tool {
    let about = About {
        name: NAME,
        title: "Read the document",
        description: "Reads numbered paragraphs with their markers: a heading's section, a span, or from the start. \
                      Also reads notes, comments, headers, footers and text boxes. A long result says how to read on.",
        needs: Body::NEEDS_GET_OOXML,
    };
    Tool::reads(about, word, async |word, arguments, _| {
        read(&Live::read(&word).await?.document, &arguments)
    })
}

fn read(document: &Document, arguments: &Arguments) -> Result<String> {
    let (part, view) = (arguments.part.unwrap_or_default(), arguments.view.unwrap_or_default());
    if part == Part::Body {
        let span =
            match arguments.heading.as_deref().map(str::trim).filter(|heading| !heading.is_empty())
            {
                Some(heading) => span(arguments, section(document, heading)?)?,
                None => span(arguments, 0..document.body.len())?,
            };
        return Ok(page(span, arguments.offset, |index| {
            render::numbered(index, &document.body[index], view)
        }));
    }
    if let Some(failure) = &document.unreadable {
        return Err(failure.clone().within("Only the body can be read"));
    }
    let stories = document.stories.iter().filter(|story| story.part == part);
    let lines: Vec<String> = stories.flat_map(|story| render::story(story, view)).collect();
    if lines.is_empty() {
        return Ok("Word reports no text in that part.".to_owned());
    }
    Ok(page(span(arguments, 0..lines.len())?, arguments.offset, |index| lines[index].clone()))
}

fn span(Arguments { from, to, .. }: &Arguments, all: Range<usize>) -> Result<Range<usize>> {
    let span = from.map_or(all.start, |from| from.saturating_sub(1).max(all.start))
        ..to.unwrap_or(all.end).min(all.end);
    if span.is_empty() {
        return Err(Failure::invalid(format!(
            "That span is empty: the paragraphs run from {} to {}.",
            all.start + 1,
            all.end
        )));
    }
    Ok(span)
}

pub fn section(document: &Document, heading: &str) -> Result<Range<usize>> {
    let (body, heading) = (&document.body, markers::strip(heading));
    let all: Vec<usize> = (0..body.len()).filter(|&index| body[index].heading.is_some()).collect();
    let place = |index: usize| {
        find_all(&body[index].text, &heading, text::Case::Insensitive).into_iter().next()
    };
    let partial: Vec<usize> = all.iter().copied().filter(|&index| place(index).is_some()).collect();
    let is_whole = |&index: &usize| {
        place(index)
            .is_some_and(|at| body[index].text.replace(is_mark, "").trim().len() <= at.len())
    };
    let whole: Vec<usize> = partial.iter().copied().filter(is_whole).collect();
    let end = |start: usize| document.section_of(start).end;
    let entry = |&at: &usize| {
        format!("{} (to {})", clip(&render::numbered(at, &body[at], View::Current), 100), end(at))
    };
    let listed = |indexes: &[usize]| list(indexes.iter().map(entry), 60);

    match if whole.is_empty() { &partial[..] } else { &whole[..] } {
        [start] => Ok(*start..end(*start)),
        [] if all.is_empty() => Err(Failure::invalid("The document has no headings.")
            .advise("Use from and to, or search_doc_text.")),
        [] => Err(Failure::invalid(format!("No heading reads “{}”.", clip(&heading, 80)))
            .advise(format!("The headings: {}", listed(&all)))),
        several => Err(Failure::invalid(format!(
            "{} headings match “{}”.",
            several.len(),
            clip(&heading, 80)
        ))
        .advise(format!("Use from and to. They are: {}", listed(several)))),
    }
}

fn page(span: Range<usize>, offset: Option<usize>, line: impl Fn(usize) -> String) -> String {
    let (mut page, offset) = (Page::new(RESULT_LIMIT), offset.unwrap_or(0));
    let first: String = line(span.start).chars().skip(offset).collect();
    if Utf16::len(&first).0 >= page.room() {
        let shown = clip(&first, page.room() - 1);
        page.push(&shown);
        let (from, offset) = (span.start + 1, offset + shown.chars().count() - 1);
        return page.finish(Some(format!(
            "This paragraph is cut. Read on with from {from}, to {} and offset {offset}.",
            span.end
        )));
    }
    let next = span.start + page.fill([first].into_iter().chain(span.clone().skip(1).map(line)));
    page.finish(
        (next < span.end)
            .then(|| format!("More follows. Read on with from {} and to {}.", next + 1, span.end)),
    )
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
    use crate::parse::tests::document;

    fn headed(heading: &str) -> String {
        let paragraph = |style, text| {
            format!(r#"<p><pPr><pStyle val="{style}"/></pPr><r><t>{text}</t></r></p>"#)
        };
        let body =
            [("Mine", "Costs"), ("H", "Costs abroad"), ("", "text"), ("Mine", "Risks abroad")];
        let document = document(&body.map(|(style, text)| paragraph(style, text)).concat());
        read(&document, &Arguments { heading: Some(heading.into()), ..Arguments::default() })
            .unwrap_or_else(|it| it.for_model())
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
        let (mut arguments, mut text) = (Arguments::default(), String::new());
        loop {
            let result = read(&document, &arguments).unwrap();
            assert!(Utf16::len(&result).0 <= RESULT_LIMIT);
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
