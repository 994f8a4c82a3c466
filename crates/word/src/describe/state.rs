//! Word's `<doc_state>`: all of a short document, or an outline that spans all of a long one.

use std::collections::{BTreeMap, BTreeSet};

use deskhand_base::limits::DOC_STATE_LIMIT;
use deskhand_base::text::markers::escape;
use deskhand_base::text::{self, Page, clip, count, is_mark, list, sample};

use super::{View, numbered_line, part_lines};
use crate::model::{Control, Document, Paragraph, PartKind};

/// How much of a paragraph's line the outline shows.
const MAX_OUTLINE_LINE_CHARS: usize = 110;
const OUTLINE_FOLLOWS: &str = "Only an outline follows: numbers are skipped and … cuts a \
                               paragraph. read_doc_section has the rest.";
const PARTS_LEFT_OUT: &str = "The body is complete. For the other parts, use read_doc_section.";
const SOME_TEXT_ONLY: &str =
    "Word gave only the plain text of some paragraphs. Those lack markers and cannot be edited.";

pub fn doc_state(document: &Document) -> String {
    let mut page = Page::new(DOC_STATE_LIMIT);
    page.fill(document_facts(document));
    let body = document.body.iter().enumerate();
    let lines: Vec<String> =
        body.map(|(index, paragraph)| numbered_line(index, paragraph, View::Current)).collect();
    if lines.iter().map(|line| Page::cost(line)).sum::<usize>() > page.room() {
        page.push(OUTLINE_FOLLOWS);
        let outline = outline(document, &lines, page.room());
        page.fill(outline.values());
        return page.finish(None);
    }
    page.fill(&lines);
    let parts = document.text_parts.iter();
    let other_lines: Vec<String> = parts.flat_map(|part| part_lines(part, View::Current)).collect();
    if page.fill(&other_lines) < other_lines.len() {
        return page.finish(Some(PARTS_LEFT_OUT.to_owned()));
    }
    page.finish(None)
}

/// A few lines on what the document holds as a whole.
pub fn document_facts(document: &Document) -> Vec<String> {
    let revisions = document.revisions();
    let counts = counts(document, revisions.len());
    let tracking = match document.is_tracking {
        Some(true) => "on",
        Some(false) => "off",
        None => "unknown in this version of Word",
    };
    let mut facts = vec![format!("Word document: {counts}. Track Changes is {tracking}.")];

    let authors: BTreeSet<&str> =
        revisions.iter().map(|revision| revision.author.as_str()).collect();
    let controls: BTreeSet<&str> = document.controls.iter().map(Control::name).collect();
    for (opening, names) in [("Tracked changes by", authors), ("Content controls:", controls)] {
        let names = list(names.into_iter().map(|name| clip(&escape(name), 40)), 20);
        if !names.is_empty() {
            facts.push(format!("{opening} {names}."));
        }
    }
    let pages = document.pages_with_own_header(None).join(" and ");
    if !pages.is_empty() {
        facts.push(format!("The header and footer are different on {pages}."));
    }
    if !document.embedded_files.is_empty() {
        let places = list(document.embedded_files.iter().map(usize::to_string), 10);
        facts.push(format!("Not read: an embedded page or file after paragraph {places}."));
    }
    if document.body.iter().any(|paragraph| paragraph.is_text_only) {
        facts.push(SOME_TEXT_ONLY.to_owned());
    }
    facts
}

/// A list such as "12 paragraphs, 340 words, 1 table", without what the document has none of.
fn counts(document: &Document, revisions: usize) -> String {
    let body = &document.body;
    let parts = |kind| {
        let parts = document.text_parts.iter();
        parts.filter(|part| part.kind == kind && !part.is_empty_header_footer()).count()
    };
    let sections = document.sections.len();
    let counts = [
        (body.len(), "paragraph"),
        (body.iter().map(|paragraph| text::words(&paragraph.words())).sum(), "word"),
        (body.iter().filter(|paragraph| paragraph.heading.is_some()).count(), "heading"),
        (body.iter().filter_map(Paragraph::table).max().unwrap_or(0), "table"),
        (parts(PartKind::Footnotes), "footnote"),
        (parts(PartKind::Endnotes), "endnote"),
        (parts(PartKind::Comments), "comment"),
        (parts(PartKind::Headers), "header"),
        (parts(PartKind::Footers), "footer"),
        (parts(PartKind::TextBoxes), "text box"),
        (if sections > 1 { sections } else { 0 }, "section"),
        (revisions, "tracked change"),
    ];
    let present = counts.into_iter().filter(|(number, _)| *number > 0);
    present.map(|(number, noun)| count(number, noun)).collect::<Vec<_>>().join(", ")
}

/// The kinds of paragraph, in the order in which they get room in the outline.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Heading(u8),
    /// The start of a table, the end of a section, or a paragraph with a tracked change or a mark.
    Landmark,
    Text,
}

impl Rank {
    fn of(paragraph: &Paragraph) -> Option<Self> {
        let starts_table = paragraph.cell.is_some_and(|cell| cell.row == 1 && cell.column == 1);
        let is_landmark = starts_table
            || paragraph.ends_section
            || paragraph.has_revisions()
            || paragraph.text.contains(is_mark);
        if paragraph.text.trim().is_empty() && !is_landmark {
            return None;
        }
        Some(match paragraph.heading {
            Some(level) => Self::Heading(level),
            None if is_landmark => Self::Landmark,
            None => Self::Text,
        })
    }
}

/// The starts of some `lines`, by index. Each rank is spread over the room that is left for it.
fn outline(document: &Document, lines: &[String], mut room: usize) -> BTreeMap<usize, String> {
    let mut by_rank: BTreeMap<Rank, Vec<usize>> = BTreeMap::new();
    for (index, paragraph) in document.body.iter().enumerate() {
        if let Some(rank) = Rank::of(paragraph) {
            by_rank.entry(rank).or_default().push(index);
        }
    }
    let mut outline = BTreeMap::new();
    for (rank, indexes) in by_rank {
        let openings: Vec<String> =
            indexes.iter().map(|&index| clip(&lines[index], MAX_OUTLINE_LINE_CHARS)).collect();
        // Landmarks can cluster, so they leave room for text from everywhere.
        let share = if rank == Rank::Landmark { room / 2 } else { room };
        for chosen in sample(&openings, share) {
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
    use crate::model::samples::document;

    #[test]
    fn a_short_document_appears_in_full() {
        let body = r#"<p><r><t>Sales rose</t><footnoteReference id="9"/></r></p><p/>"#;
        assert_eq!(
            doc_state(&document(body)),
            "Word document: 2 paragraphs, 2 words, 1 footnote. \
             Track Changes is unknown in this version of Word.\n\
             [1] Sales rose⟦footnote 1⟧\n[2] \n[footnote 1] Note"
        );
    }

    #[test]
    fn the_outline_reaches_the_end_of_a_long_document() {
        let text = format!("<p><r><t>{}</t></r></p>", "word ".repeat(100)).repeat(9);
        let chapter = |number| {
            format!(r#"<p><pPr><pStyle val="H"/></pPr><r><t>Part {number}</t></r></p>{text}"#)
        };
        let state =
            |chapters| doc_state(&document(&(1..=chapters).map(chapter).collect::<String>()));
        let long = state(100);
        let huge = state(1000);
        assert!((1..100).all(|number| long.contains(&format!("⟦Heading 2⟧Part {number}\n"))));
        assert!(long.contains("[991] ⟦Heading 2⟧Part 100") && huge.contains("⟧Part 99"));
        assert!(huge.lines().last().unwrap().starts_with("[99"));
        assert!(Utf16::len(&long) <= Utf16(DOC_STATE_LIMIT));
        assert!(Utf16::len(&huge) <= Utf16(DOC_STATE_LIMIT));
    }
}
