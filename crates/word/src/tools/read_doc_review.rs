use deskhand_base::limits::RESULT_LIMIT;
use deskhand_base::text::markers::escape;
use deskhand_base::text::{Page, clip, count};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::Word;
use crate::bindings::Body;
use crate::document::{Document, Flow, Thread, place};
use crate::live::Live;
use crate::revisions::{self, Revision};
use crate::self_test::setups::{EDIT, FIX, tracked};
use deskhand_tools::self_test::Case;
use deskhand_tools::{About, Tool};

const LONGEST_TEXT: usize = 1_500;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Arguments {
    /// Lines to skip, to read on.
    skip: Option<usize>,
}

const NAME: &str = "read_doc_review";

pub fn tool(word: &Word) -> Tool {
    let about = About {
        name: NAME,
        title: "Read changes and comments",
        description: "Lists comment threads and tracked changes, with their numbers, authors and places.",
        needs: Body::NEEDS_GET_OOXML,
    };
    Tool::reads(about, word, async |word, Arguments { skip }, _| {
        Ok(read(&Live::read_whole(&word).await?.document, skip.unwrap_or(0)))
    })
}

fn read(document: &Document, skip: usize) -> String {
    let (all, mut page) = (revisions::all(document), Page::new(RESULT_LIMIT));
    page.push(&format!(
        "{}, {}.",
        count(document.threads.len(), "comment thread"),
        count(all.len(), "tracked change")
    ));
    let comments = document.threads.iter().flat_map(|thread| {
        let place = thread
            .paragraph
            .map_or("outside the body".to_owned(), |it| format!("in paragraph {}", it + 1));
        let status = if thread.is_resolved { ", resolved" } else { "" };
        let first = format!(
            "comment {} {place}, on “{}”{status}, {}",
            thread.number,
            escape(&thread.quote),
            said(thread)
        );
        [first]
            .into_iter()
            .chain(thread.replies.iter().map(|it| format!("  reply {}, {}", it.number, said(it))))
    });
    let changes = all
        .iter()
        .zip(1..)
        .map(|(revision, number)| format!("change {number} {}", told(document, revision)));
    let unreached = document
        .stories
        .iter()
        .filter(|it| it.flow().is_none() && it.paragraphs.iter().any(|it| it.has_revisions()));
    let unreached = unreached
        .map(|it| format!("{} has tracked changes that no tool can resolve.", escape(&it.name)));
    let lines: Vec<String> = comments.chain(changes).chain(unreached).collect();
    let next = page.fill_from(skip, lines.iter());
    page.finish(next.map(|next| format!("More follow. Read on with skip {next}.")))
}

fn said(Thread { author, date, text, .. }: &Thread) -> String {
    format!(
        "by {}: {}",
        escape(format!("{author} {date}").trim()),
        clip(&escape(text), LONGEST_TEXT)
    )
}

fn told(document: &Document, revision: &Revision) -> String {
    let place = place(&revision.story, revision.paragraphs.start).label.to_lowercase();
    let (lead, text) =
        (&revision.lead, clip(&escape(&revision.text.replace('\n', "¶")), LONGEST_TEXT));
    let lead =
        if lead.is_empty() { String::new() } else { format!(", after “{}”", escape(lead)) };
    let within =
        if revision.flow == Flow::Body { &document.body[revision.paragraphs.clone()] } else { &[] };
    let rows = within.iter().filter(|it| it.row_change == Some(revision.verb())).count();
    let rows = if rows == 0 {
        String::new()
    } else {
        format!(", with {} of a table", count(rows, "whole row"))
    };
    format!("in {place}{lead}, {} by {}{rows}: “{text}”", revision.verb(), escape(&revision.author))
}

pub fn cases(word: &Word) -> Vec<Case> {
    vec![
        tracked(word, Case::new("List tracked changes", NAME, "{}"))
            .given(EDIT, FIX)
            .says(&["2 tracked changes"]),
    ]
}

#[test]
fn a_deleted_row_is_told_from_an_emptied_one() {
    use crate::render::{View, line};

    let cell = r#"<tc><p><del author="A"><r><delText>1</delText></r></del></p></tc>"#;
    let document = crate::parse::tests::document(&format!(
        r#"<tbl><tr><trPr><del author="A"/></trPr>{cell}</tr><tr><tc><p/></tc></tr><tr>{cell}</tr></tbl>"#
    ));
    assert!(read(&document, 0).ends_with(
        "change 1 in paragraph 1, deleted by A, with 1 whole row of a table: “1¶”\n\
         change 2 in paragraph 3, deleted by A: “1”"
    ));
    assert_eq!(
        [0, 2].map(|it| line(&document.body[it], View::Markup).contains("⟦row deleted⟧")),
        [true, false]
    );
}
