//! Word's `<doc_state>`: all of a short document, and an outline that spans all of a long one.

use std::collections::{BTreeMap, BTreeSet};

use deskhand_base::limits::DOC_STATE_LIMIT;
use deskhand_base::text::markers::escape;
use deskhand_base::text::{Page, clip, count, is_mark, list, sample, words};

use super::document::{Document, Part};
use super::render::{self, View};
use super::{margins, revisions};

const OPENING: usize = 110;
const OUTLINED: &str = "Only an outline follows: numbers are skipped and … cuts a paragraph. read_doc_section has the rest.";

pub fn describe(document: &Document) -> String {
    let mut page = Page::new(DOC_STATE_LIMIT);
    page.fill(facts(document));
    let body = document
        .body
        .iter()
        .enumerate()
        .map(|(index, paragraph)| render::numbered(index, paragraph, View::Current));
    let body: Vec<String> = body.collect();
    if length(&body) <= page.room() {
        page.fill(&body);
        let others: Vec<String> =
            document.stories.iter().flat_map(|story| render::story(story, View::Current)).collect();
        let is_whole = page.fill(&others) == others.len();
        return page.finish((!is_whole).then(|| {
            "The body is complete. For the other parts, use read_doc_section.".to_owned()
        }));
    }
    page.push(OUTLINED);
    let outline = outline(document, &body, page.room());
    page.fill(outline.values());
    page.finish(None)
}

fn length(lines: &[String]) -> usize {
    lines.iter().map(|line| Page::cost(line)).sum()
}

pub fn facts(document: &Document) -> Vec<String> {
    let body = &document.body;
    let words = body.iter().map(|paragraph| words(&paragraph.words())).sum();
    let stories = |part| {
        document.stories.iter().filter(|story| story.part == part && !story.is_blank()).count()
    };
    let revisions = revisions::all(document);
    let counts = [
        (body.len(), "paragraph"),
        (words, "word"),
        (body.iter().filter(|paragraph| paragraph.heading.is_some()).count(), "heading"),
        (
            body.iter().filter_map(|paragraph| Some(paragraph.cell?.table)).max().unwrap_or(0),
            "table",
        ),
        (stories(Part::Footnotes), "footnote"),
        (stories(Part::Endnotes), "endnote"),
        (stories(Part::Comments), "comment"),
        (stories(Part::Headers), "header"),
        (stories(Part::Footers), "footer"),
        (stories(Part::TextBoxes), "text box"),
        (if document.sections.len() > 1 { document.sections.len() } else { 0 }, "section"),
        (revisions.len(), "tracked change"),
    ];
    let counts: Vec<String> =
        counts.iter().filter(|it| it.0 > 0).map(|&(number, noun)| count(number, noun)).collect();
    let tracking = document
        .is_tracking
        .map_or("unknown in this version of Word", |is_on| if is_on { "on" } else { "off" });
    let mut facts =
        vec![format!("Word document: {}. Track Changes is {tracking}.", counts.join(", "))];
    let authors: BTreeSet<&str> = revisions.iter().map(|it| it.author.as_str()).collect();
    let controls: BTreeSet<&str> = document.controls.iter().map(|it| it.name()).collect();
    for (opening, names) in [("Tracked changes by", authors), ("Content controls:", controls)] {
        let names = list(names.into_iter().map(|name| clip(&escape(name), 40)), 20);
        facts.extend((!names.is_empty()).then(|| format!("{opening} {names}.")));
    }
    let apart = margins::apart(document, None).join(" and ");
    facts.extend(
        (!apart.is_empty()).then(|| format!("The header and footer are different on {apart}.")),
    );
    if body.iter().any(|paragraph| paragraph.is_plain) {
        facts.push(
            "Word gave only the plain text of some paragraphs. Those lack markers and cannot be edited.".to_owned(),
        );
    }
    facts
}

/// Headings level by level, then tables and other landmarks, then any text, each spread over the room that is left.
fn outline(document: &Document, lines: &[String], room: usize) -> BTreeMap<usize, String> {
    let rank = |index: usize| {
        let paragraph = &document.body[index];
        let starts_table = paragraph.cell.is_some_and(|cell| (cell.row, cell.column) == (1, 1));
        let is_landmark = starts_table
            || paragraph.ends_section
            || paragraph.has_revisions()
            || paragraph.text.contains(is_mark);
        match paragraph.heading {
            _ if paragraph.text.trim().is_empty() && !is_landmark => None,
            Some(level) => Some(level),
            None => Some(if is_landmark { 10 } else { 11 }),
        }
    };
    let mut ranks: BTreeMap<u8, Vec<usize>> = BTreeMap::new();
    for index in 0..lines.len() {
        if let Some(rank) = rank(index) {
            ranks.entry(rank).or_default().push(index);
        }
    }
    let (mut outline, mut room) = (BTreeMap::new(), room);
    for (rank, indexes) in ranks {
        let openings: Vec<String> =
            indexes.iter().map(|&index| clip(&lines[index], OPENING)).collect();
        // Landmarks can cluster, so they leave room for text from everywhere.
        for chosen in sample(&openings, if rank == 10 { room / 2 } else { room }) {
            room -= Page::cost(&openings[chosen]);
            outline.insert(indexes[chosen], openings[chosen].clone());
        }
    }
    outline
}

#[cfg(test)]
mod tests {
    use deskhand_base::text::Utf16;

    use super::*;
    use crate::parse::tests::document;

    #[test]
    fn a_short_document_appears_in_full() {
        assert_eq!(
            describe(&document(
                r#"<p><r><t>Sales rose</t><footnoteReference id="9"/></r></p><p/>"#
            )),
            "Word document: 2 paragraphs, 2 words, 1 footnote. Track Changes is unknown in this version of Word.\n\
             [1] Sales rose⟦footnote 1⟧\n[2] \n[footnote 1] Note"
        );
    }

    #[test]
    fn the_outline_reaches_the_end_of_a_long_document() {
        let text = format!("<p><r><t>{}</t></r></p>", "word ".repeat(100));
        let chapter = |number| {
            format!(
                r#"<p><pPr><pStyle val="H"/></pPr><r><t>Part {number}</t></r></p>{}"#,
                text.repeat(9)
            )
        };
        let state =
            |chapters| describe(&document(&(1..=chapters).map(chapter).collect::<String>()));
        let (long, huge) = (state(100), state(1000));
        assert!(
            (1..=100).all(
                |number| long.contains(&format!("⟦Heading 2⟧Part {number}\n")) || number == 100
            )
        );
        assert!(long.contains("[991] ⟦Heading 2⟧Part 100") && huge.contains("⟧Part 99"));
        assert!(huge.lines().last().unwrap().starts_with("[99"));
        assert!(Utf16::len(&long).0.max(Utf16::len(&huge).0) <= DOC_STATE_LIMIT);
    }
}
