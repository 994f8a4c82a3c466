//! Finding text in every part of the document.

use std::ops::Range;

use deskhand_base::limits::RESULT_LIMIT;
use deskhand_base::text::markers::{self, escape, marker};
use deskhand_base::text::{self, Page, clip, count, excerpt_range};
use deskhand_base::{Failure, Result};
use deskhand_tools::self_test::Case;
use deskhand_tools::{About, Tool};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::Word;
use crate::bindings::Body;
use crate::describe::{matches_outside_text, words_with_effects};
use crate::model::{Document, StoryParagraph};
use crate::read::LoadedDocument;
use crate::self_test::setups::prose;

/// How much text is shown on each side of a match.
const CONTEXT_CHARS: usize = 60;
const MAX_EXCERPT_CHARS: usize = 600;

#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Arguments {
    /// Literal text within one paragraph, of any length.
    query: String,
    /// Default false.
    match_case: Option<bool>,
    /// Matches to skip, to read on after a long result.
    skip: Option<usize>,
}

const NAME: &str = "search_doc_text";

pub fn tool(word: &Word) -> Tool {
    let about = About {
        name: NAME,
        title: "Search the document",
        description: "Finds text in every part, across formatting and tracked deletions, and \
                      inside longer words too. Lists each match with its place and the words \
                      around it.",
        needs: Body::NEEDS_GET_OOXML,
    };
    Tool::reads(about, word, async |word, arguments, _| {
        search(&LoadedDocument::read(&word).await?.shown().document, &arguments)
    })
}

struct Match<'a> {
    /// The paragraph's index, which counts only in the body.
    index: usize,
    entry: StoryParagraph<'a>,
    range: Range<usize>,
}

impl Match<'_> {
    fn line(&self) -> String {
        let StoryParagraph { part_name, paragraph } = self.entry;
        let place =
            if part_name.is_empty() { (self.index + 1).to_string() } else { escape(part_name) };
        let hidden = if paragraph.has_hidden_text_in(self.range.clone()) {
            marker("hidden")
        } else {
            String::new()
        };
        let around = excerpt_range(&paragraph.text, self.range.clone(), CONTEXT_CHARS);
        let [before, after] = [around.start > 0, around.end < paragraph.text.len()]
            .map(|is_cut| if is_cut { "…" } else { "" });
        let words = format!("{before}{}{after}", words_with_effects(&paragraph.part(around)));
        format!("[{place}] {hidden}{}", clip(&words, MAX_EXCERPT_CHARS))
    }
}

fn search(document: &Document, arguments: &Arguments) -> Result<String> {
    let query = markers::strip(&arguments.query);
    if query.is_empty() {
        return Err(Failure::invalid("The query is empty."));
    }
    let case = if arguments.match_case == Some(true) {
        text::Case::Sensitive
    } else {
        text::Case::Insensitive
    };
    let mut matches = Vec::new();
    for (index, entry) in document.all_paragraphs() {
        for range in entry.paragraph.find_all(&query, case) {
            matches.push(Match { index, entry, range });
        }
    }

    let mut opening = format!("{}.", count(matches.len(), "match"));
    if document.xml_failure.is_some() {
        opening += " Only the body could be searched.";
    }
    let uncounted = matches_outside_text(document, &query);
    if !uncounted.is_empty() {
        opening += &format!(" Not counted, it is also in {}.", escape(&uncounted));
    }
    let mut page = Page::new(RESULT_LIMIT);
    page.push(&opening);
    let skip = arguments.skip.unwrap_or(0);
    let next = skip.saturating_add(page.fill(matches.iter().skip(skip).map(Match::line)));
    if next >= matches.len() {
        return Ok(page.finish(None));
    }
    Ok(page.finish(Some(format!("More follow. Search again with skip {next}."))))
}

pub fn cases(word: &Word) -> Vec<Case> {
    vec![
        Case::new("Search", NAME, r#"{"query":"ROSE"}"#)
            .after(word, prose)
            .says(&["2 matches", "[2] Rents rose"]),
    ]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::samples::document;

    #[test]
    fn text_is_found_across_a_deletion_and_in_every_part() {
        let document = document(
            r#"<p><r><t>No</t></r><del><r><delText>x</delText></r></del>
            <r><t>te it</t><footnoteReference id="9"/></r></p>
            <p><r><rPr><vanish/></rPr><t>note</t></r></p>"#,
        );
        let found =
            search(&document, &Arguments { query: "note".into(), ..Arguments::default() }).unwrap();
        assert_eq!(found, "3 matches.\n[1] Note it\n[2] ⟦hidden⟧note\n[footnote 1] Note");
    }
}
