//! Tracked changes as Word lists them: those of one kind by one author are one where they touch.

use std::ops::Range;

use deskhand_base::text::excerpt;

use super::document::{Document, Flow};
use super::paragraph::{Format, Paragraph};
use crate::bindings::TrackedChangeType as Kind;

#[derive(Debug)]
pub struct Revision {
    pub flow: Flow,
    pub story: String,
    pub paragraphs: Range<usize>,
    /// Where it starts in the first one's text.
    pub at: usize,
    /// The words before it.
    pub lead: String,
    pub kind: Kind,
    pub author: String,
    /// With `\n` for the end of a paragraph.
    pub text: String,
}

impl Revision {
    pub fn verb(&self) -> &'static str {
        match self.kind {
            Kind::Added => "inserted",
            Kind::Deleted => "deleted",
            _ => "reformatted",
        }
    }
}

fn authors(format: &Format) -> [(Kind, Option<&String>); 3] {
    [
        (Kind::Deleted, format.deleted_by.as_ref()),
        (Kind::Added, format.inserted_by.as_ref()),
        (Kind::Formatted, format.reformatted_by.as_ref()),
    ]
}

pub fn in_flow(flow: Flow, paragraphs: &[(&str, &Paragraph)]) -> Vec<Revision> {
    let (mut all, mut open): (Vec<Revision>, [Option<usize>; 3]) = (Vec::new(), [None; 3]);
    for (index, &(story, paragraph)) in paragraphs.iter().enumerate() {
        let pieces = paragraph
            .placed()
            .map(|(place, piece)| (place.start, piece.text.as_str(), &piece.format));
        for (at, text, format) in pieces.chain([(paragraph.text.len(), "\n", &paragraph.end)]) {
            for (slot, (kind, author)) in open.iter_mut().zip(authors(format)) {
                // A change to a paragraph's own formatting covers all of it.
                let author = author.or(paragraph
                    .end
                    .reformatted_by
                    .as_ref()
                    .filter(|_| kind == Kind::Formatted));
                let Some(author) = author.cloned() else {
                    *slot = None;
                    continue;
                };
                if !slot.is_some_and(|it| all[it].author == author && all[it].story == story) {
                    *slot = Some(all.len());
                    let (story, text) = (story.to_owned(), String::new());
                    let lead = excerpt(&paragraph.text[..at], at..at, 40);
                    all.push(Revision {
                        flow,
                        story,
                        paragraphs: index..index,
                        at,
                        lead,
                        kind,
                        author,
                        text,
                    });
                }
                if let Some(revision) = slot.and_then(|it| all.get_mut(it)) {
                    revision.text.push_str(text);
                    revision.paragraphs.end = index + 1;
                }
            }
        }
    }
    all
}

pub fn all(document: &Document) -> Vec<Revision> {
    document.flows().into_iter().flat_map(|flow| in_flow(flow, &document.flow(flow))).collect()
}

#[test]
fn touching_changes_of_one_author_are_one() {
    let document = super::parse::tests::document(
        r#"<p><pPr><rPr><ins author="A"/></rPr></pPr><r><t>x</t></r><del author="B"><r><delText>b</delText></r></del>
        <ins author="A"><r><t>a</t></r></ins></p><p><ins author="A"><r><t>c</t></r></ins><ins author="B"><r><t>d</t></r></ins></p>"#,
    );
    let told =
        |it: &Revision| format!("{:?} {} {} {}", it.paragraphs, it.verb(), it.author, it.text);
    let told: Vec<String> = all(&document).iter().map(told).collect();
    assert_eq!(told, ["0..1 deleted B b", "0..2 inserted A a\nc", "1..2 inserted B d"]);
}
