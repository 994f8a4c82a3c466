//! Listing comments and tracked changes.

use deskhand_base::limits::RESULT_LIMIT;
use deskhand_base::text::markers::escape;
use deskhand_base::text::{Page, clip, count};
use deskhand_tools::self_test::Case;
use deskhand_tools::{About, Tool};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::Word;
use crate::bindings::Body;
use crate::model::{Comment, Document, Revision, StoryId, place_in_sentence};
use crate::read::LoadedDocument;
use crate::self_test::setups::{EDIT, FIX, tracked};

/// How much of one comment or one change is shown.
const MAX_TEXT_CHARS: usize = 1_500;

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
        description: "Lists comment threads and tracked changes, with their numbers, authors and \
                      places.",
        needs: Body::NEEDS_GET_OOXML,
    };
    Tool::reads(about, word, async |word, Arguments { skip }, _| {
        Ok(read(&LoadedDocument::read_with_xml(&word).await?.shown().document, skip.unwrap_or(0)))
    })
}

fn read(document: &Document, skip: usize) -> String {
    let revisions = document.revisions();
    let mut lines = Vec::new();
    for comment in &document.comments {
        lines.push(comment_line(comment));
        for reply in &comment.replies {
            lines.push(format!("  reply {}, {}", reply.number, author_and_text(reply)));
        }
    }
    for (index, revision) in revisions.iter().enumerate() {
        lines.push(revision_line(document, index + 1, revision));
    }
    for part in document.unreachable_revised_parts() {
        lines.push(format!("{} has tracked changes that no tool can resolve.", escape(&part.name)));
    }

    let mut page = Page::new(RESULT_LIMIT);
    let threads = count(document.comments.len(), "comment thread");
    page.push(&format!("{threads}, {}.", count(revisions.len(), "tracked change")));
    let next = page.fill_from(skip, lines.iter());
    page.finish(next.map(|next| format!("More follow. Read on with skip {next}.")))
}

fn comment_line(comment: &Comment) -> String {
    let place = match comment.paragraph {
        Some(index) => format!("in paragraph {}", index + 1),
        None => "outside the body".to_owned(),
    };
    let quote = escape(&comment.quote);
    let status = if comment.is_resolved { ", resolved" } else { "" };
    format!(
        "comment {} {place}, on “{quote}”{status}, {}",
        comment.number,
        author_and_text(comment)
    )
}

fn author_and_text(Comment { author, date, text, .. }: &Comment) -> String {
    let signature = escape(format!("{author} {date}").trim());
    format!("by {signature}: {}", clip(&escape(text), MAX_TEXT_CHARS))
}

fn revision_line(document: &Document, number: usize, revision: &Revision) -> String {
    let place = place_in_sentence(&revision.part_name, revision.paragraphs.start);
    let mut line = format!("change {number} in {place}");
    if !revision.lead.is_empty() {
        line += &format!(", after “{}”", escape(&revision.lead));
    }
    line += &format!(", {} by {}", revision.kind.verb(), escape(&revision.author));
    if revision.story == StoryId::Body {
        let paragraphs = document.body[revision.paragraphs.clone()].iter();
        let rows =
            paragraphs.filter(|paragraph| paragraph.row_revision == Some(revision.kind)).count();
        if rows > 0 {
            line += &format!(", with {} of a table", count(rows, "whole row"));
        }
    }
    let text = clip(&escape(&revision.text.replace('\n', "¶")), MAX_TEXT_CHARS);
    format!("{line}: “{text}”")
}

pub fn cases(word: &Word) -> Vec<Case> {
    vec![
        tracked(word, Case::new("List tracked changes", NAME, "{}"))
            .given(EDIT, FIX)
            .says(&["2 tracked changes"]),
    ]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::describe::{View, paragraph_line};
    use crate::model::samples::document;

    #[test]
    fn a_deleted_row_is_told_from_an_emptied_one() {
        let cell = r#"<tc><p><del author="A"><r><delText>1</delText></r></del></p></tc>"#;
        let document = document(&format!(
            r#"<tbl><tr><trPr><del author="A"/></trPr>{cell}</tr>
            <tr><tc><p/></tc></tr><tr>{cell}</tr></tbl>"#
        ));
        assert!(read(&document, 0).ends_with(
            "change 1 in paragraph 1, deleted by A, with 1 whole row of a table: “1¶”\n\
             change 2 in paragraph 3, deleted by A: “1”"
        ));
        let line = |index: usize| paragraph_line(&document.body[index], View::Markup);
        assert!(line(0).contains("⟦row deleted⟧"));
        assert!(!line(2).contains("⟦row deleted⟧"));
    }
}
