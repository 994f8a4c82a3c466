use deskhand_base::limits::RESULT_LIMIT;
use deskhand_base::text::markers::{self, escape, marker};
use deskhand_base::text::{self, Page, clip, count, excerpt, find_all};
use deskhand_base::{Failure, Result};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::Word;
use crate::bindings::Body;
use crate::document::Document;
use crate::live::Live;
use crate::self_test::setups::prose;
use crate::traces::out_of_reach;
use deskhand_tools::self_test::Case;
use deskhand_tools::{About, Tool};

const CONTEXT: usize = 60;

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
        description: "Finds text in every part, across formatting and \
                      tracked deletions, and inside longer words too. Lists each match with its place and the words around it.",
        needs: Body::NEEDS_GET_OOXML,
    };
    Tool::reads(about, word, async |word, arguments, _| {
        search(&Live::read(&word).await?.document, &arguments)
    })
}

fn search(
    document: &Document,
    Arguments { query, match_case, skip }: &Arguments,
) -> Result<String> {
    let (query, skip) = (markers::strip(query), skip.unwrap_or(0));
    if query.is_empty() {
        return Err(Failure::invalid("The query is empty."));
    }
    let case =
        if *match_case == Some(true) { text::Case::Sensitive } else { text::Case::Insensitive };
    let body = document
        .body
        .iter()
        .enumerate()
        .map(|(index, paragraph)| ((index + 1).to_string(), paragraph));
    let others = document
        .stories
        .iter()
        .flat_map(|story| story.paragraphs.iter().map(|it| (escape(&story.name), it)));
    let paragraphs: Vec<_> = body.chain(others).collect();
    let hits = paragraphs.iter().flat_map(|found| {
        find_all(&found.1.text, &query, case).into_iter().map(move |at| (found, at))
    });
    let hits: Vec<_> = hits.collect();

    let mut page = Page::new(RESULT_LIMIT);
    let only_body =
        if document.unreadable.is_some() { " Only the body could be searched." } else { "" };
    let traces = out_of_reach(document, &query, false);
    let traces = if traces.is_empty() {
        traces
    } else {
        format!(" Not counted, it is also in {}.", escape(&traces))
    };
    page.push(&format!("{}.{only_body}{traces}", count(hits.len(), "match")));
    let shown = page.fill(hits.iter().skip(skip).map(|((place, paragraph), at)| {
        let is_hidden = paragraph.formats_in(at.clone()).any(|format| format.is_hidden);
        let hidden = if is_hidden { marker("hidden") } else { String::new() };
        format!(
            "[{place}] {hidden}{}",
            clip(&escape(&excerpt(&paragraph.text, at.clone(), CONTEXT)), 600)
        )
    }));
    let next = skip.saturating_add(shown);
    Ok(page.finish(
        (next < hits.len()).then(|| format!("More follow. Search again with skip {next}.")),
    ))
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
    use crate::parse::tests::document;

    #[test]
    fn text_is_found_across_a_deletion_and_in_every_part() {
        let document = document(
            r#"<p><r><t>No</t></r><del><r><delText>x</delText></r></del><r><t>te it</t><footnoteReference id="9"/></r></p>
            <p><r><rPr><vanish/></rPr><t>note</t></r></p>"#,
        );
        let found =
            search(&document, &Arguments { query: "note".into(), ..Arguments::default() }).unwrap();
        assert_eq!(found, "3 matches.\n[1] Note it\n[2] ⟦hidden⟧note\n[footnote 1] Note");
    }
}
