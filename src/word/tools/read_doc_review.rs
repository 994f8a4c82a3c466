use deskhand_core::agent::envelope::RESULT_LIMIT;
use deskhand_core::text::markers::escape;
use deskhand_core::text::{Page, clip, count};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::office::word::Body;
use crate::tools::{About, Tool};
use crate::word::document::{Document, Thread, place};
use crate::word::live::Live;
use crate::word::revisions::{self, Revision};

const LONGEST_TEXT: usize = 1_500;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Arguments {
    /// Lines to skip, to read on.
    skip: Option<usize>,
}

pub fn tool() -> Tool {
    let about = About {
        name: "read_doc_review",
        title: "Read changes and comments",
        description: "Lists comment threads and tracked changes, with their numbers, authors and places.",
        needs: Body::NEEDS_GET_OOXML,
    };
    Tool::reads(about, async |Arguments { skip }, _| Ok(read(&Live::read_whole().await?.document, skip.unwrap_or(0))))
}

fn read(document: &Document, skip: usize) -> String {
    let (all, mut page) = (revisions::all(document), Page::new(RESULT_LIMIT));
    page.push(&format!("{}, {}.", count(document.threads.len(), "comment thread"), count(all.len(), "tracked change")));
    let comments = document.threads.iter().flat_map(|thread| {
        let place = thread.paragraph.map_or("outside the body".to_owned(), |it| format!("in paragraph {}", it + 1));
        let status = if thread.is_resolved { ", resolved" } else { "" };
        let first =
            format!("comment {} {place}, on “{}”{status}, {}", thread.number, escape(&thread.quote), said(thread));
        [first].into_iter().chain(thread.replies.iter().map(|it| format!("  reply {}, {}", it.number, said(it))))
    });
    let changes = all.iter().zip(1..).map(|(revision, number)| format!("change {number} {}", told(revision)));
    let unreached =
        document.stories.iter().filter(|it| it.flow().is_none() && it.paragraphs.iter().any(|it| it.has_revisions()));
    let unreached = unreached.map(|it| format!("{} has tracked changes that no tool can resolve.", escape(&it.name)));
    let lines: Vec<String> = comments.chain(changes).chain(unreached).collect();
    let next = page.fill_from(skip, lines.iter());
    page.finish(next.map(|next| format!("More follow. Read on with skip {next}.")))
}

fn said(Thread { author, date, text, .. }: &Thread) -> String {
    format!("by {}: {}", escape(format!("{author} {date}").trim()), clip(&escape(text), LONGEST_TEXT))
}

fn told(revision: &Revision) -> String {
    let place = place(&revision.story, revision.paragraphs.start).label.to_lowercase();
    let (lead, text) = (&revision.lead, clip(&escape(&revision.text.replace('\n', "¶")), LONGEST_TEXT));
    let lead = if lead.is_empty() { String::new() } else { format!(", after “{}”", escape(lead)) };
    format!("in {place}{lead}, {} by {}: “{text}”", revision.verb(), escape(&revision.author))
}
