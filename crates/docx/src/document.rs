//! The whole document as its XML describes it, and the ways to find a paragraph in it.

use std::cell::OnceCell;
use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

use deskhand_base::text::{clip, list};
use deskhand_base::{Failure, Result};

use super::{
    Capabilities, Comment, Control, Counted, InlineObject, ListItem, ObjectKind, Paragraph, Piece,
    Section, SeenNumbering, StoryId, StoryParagraph, Styles, TextPart, parse, sort_by_number,
};

/// The most cells that Word allows in a row.
pub const MAX_TABLE_COLUMNS: usize = 63;

/// The settings of a table that the API can change.
#[derive(Clone, Debug, PartialEq)]
pub struct TableProperties {
    pub header_rows: usize,
    pub style: String,
}

#[derive(Clone, Debug)]
pub struct Table {
    pub properties: TableProperties,
    pub has_merged_cells: bool,
    /// The authors of the tracked changes of its own formatting, and that of its rows and cells.
    pub reformatted_by: BTreeSet<String>,
}

#[derive(Debug, Default)]
pub struct Document {
    pub supports: Capabilities,
    /// The flat package that it was read from.
    pub xml: String,
    /// The paragraphs of the body and its tables, in step with Office's `body.paragraphs`.
    pub body: Vec<Paragraph>,
    pub text_parts: Vec<TextPart>,
    /// The indexes of `text_parts`, by name.
    pub(crate) text_part_indexes: OnceCell<HashMap<String, usize>>,
    pub styles: Styles,
    /// The body's tables, in the order in which they start.
    pub tables: Vec<Table>,
    pub sections: Vec<Section>,
    /// The comments that start a thread, in order.
    pub comments: Vec<Comment>,
    pub controls: Vec<Control>,
    pub bookmarks: Vec<String>,
    /// For each page of HTML or other file that is embedded in the body and not read, the number of
    /// paragraphs before it. Word makes paragraphs of these when it opens the document.
    pub embedded_files: Vec<usize>,
    /// The highest id of a picture or a shape.
    pub last_drawing_id: usize,
    /// Whether Track Changes is on. It is `None` where Word cannot tell.
    pub is_tracking: Option<bool>,
    /// Track Changes is set to leave formatting out.
    pub skips_tracking_formats: bool,
    /// Even pages have headers and footers of their own.
    pub has_different_even_pages: bool,
    /// The reason why the document is known only as plain text, if it is.
    pub xml_failure: Option<Failure>,
    /// The numbers that the model saw, in a reading on which its call is planned.
    pub seen: Option<SeenNumbering>,
}

impl Document {
    /// The document that `xml` describes. `office_texts` are those of Office's `body.paragraphs`.
    pub fn new(xml: Result<String>, office_texts: Vec<String>, is_tracking: Option<bool>) -> Self {
        let parsed = xml.and_then(|xml| parse::document(&xml).map(|parsed| Self { xml, ..parsed }));
        let mut document =
            parsed.unwrap_or_else(|failure| Self { xml_failure: Some(failure), ..Self::default() });
        document.is_tracking = is_tracking;
        document.body = align(document.body, office_texts);
        document.place_comments();
        document
    }

    fn place_comments(&mut self) {
        let mut first_paragraphs = HashMap::new();
        for (index, paragraph) in self.body.iter().enumerate() {
            for (id, _) in &paragraph.comment_edges {
                first_paragraphs.entry(id).or_insert(index);
            }
            let marks = paragraph.objects_of(ObjectKind::Comment);
            for number in marks.filter_map(|mark| mark.key.parse().ok()) {
                let found = self.comments.binary_search_by_key(&number, |comment| comment.number);
                if let Ok(found) = found {
                    let comment = &mut self.comments[found];
                    comment.paragraph = Some(index);
                    comment.first_paragraph = first_paragraphs.get(&comment.id).copied();
                }
            }
        }
    }

    /// Fails if the document is known only as plain text.
    pub fn require_xml(&self) -> Result<()> {
        match &self.xml_failure {
            Some(failure) => Err(failure.clone()),
            None => Ok(()),
        }
    }

    /// The index of a paragraph that is counted from 1.
    pub fn index(&self, number: usize) -> Result<usize> {
        self.require_unmoved(Counted::Paragraph, number)?;
        let last = self.body.len();
        if !(1..=last).contains(&number) {
            return Err(Failure::invalid(format!(
                "There is no paragraph {number}: they run from 1 to {last}."
            )));
        }
        Ok(number - 1)
    }

    /// The ranges of indexes in a list such as "3, 7-9", in order and joined where they touch.
    pub fn spans(&self, numbers: &str) -> Result<Vec<Range<usize>>> {
        let unclear = || {
            let numbers = clip(numbers, 60);
            Failure::invalid(format!("“{numbers}” is no list of paragraphs, such as 3,7-9."))
        };
        let index = |number: &str| self.index(number.trim().parse().map_err(|_| unclear())?);
        let mut spans = Vec::new();
        for item in numbers.split(',') {
            let (first, last) = item.split_once(['-', '–']).unwrap_or((item, item));
            let span = index(first)?..index(last)? + 1;
            if span.is_empty() {
                return Err(unclear());
            }
            spans.push(span);
        }
        sort_by_number(&mut spans, |span: &Range<usize>| span.start);
        spans.dedup_by(|next, kept| {
            let touches = next.start <= kept.end;
            if touches {
                kept.end = kept.end.max(next.end);
            }
            touches
        });
        Ok(spans)
    }

    /// The indexes in a list such as "3, 7-9", in order.
    pub fn indexes(&self, numbers: &str) -> Result<Vec<usize>> {
        Ok(self.spans(numbers)?.into_iter().flatten().collect())
    }

    /// The index before which new blocks go, to follow the paragraph with this number. Without a
    /// number they go at the end, but before a blank last paragraph.
    pub fn insertion_index(&self, after: Option<usize>) -> Result<usize> {
        match after {
            Some(0) => Ok(0),
            Some(number) => Ok(self.index(number)? + 1),
            None => {
                let ends_blank = self.body.last().is_some_and(|last| last.is_blank);
                let previous = self.body.iter().nth_back(1);
                let follows_table = previous.is_some_and(|previous| previous.cell.is_some());
                Ok(self.body.len() - usize::from(ends_blank && !follows_table))
            }
        }
    }

    /// An item of the same list at another level. An existing item of that level tells whether it
    /// has bullets.
    pub fn list_item_at(&self, item: ListItem, level: Option<u8>) -> ListItem {
        let level = level.unwrap_or(item.level);
        let mut items = self.body.iter().filter_map(|paragraph| paragraph.list_item.as_ref());
        let existing = items.find(|other| other.list == item.list && other.level == level);
        existing.cloned().unwrap_or(ListItem { level, ..item })
    }

    /// The section, from 0, that a paragraph would be in if it were inserted before `index`.
    pub fn section_at(&self, index: usize) -> usize {
        let breaks = self.body[..index].iter().filter(|paragraph| paragraph.ends_section);
        breaks.count().min(self.sections.len().saturating_sub(1))
    }

    /// The index of a section's first paragraph.
    pub fn section_start(&self, section: usize) -> usize {
        let breaks = (0..self.body.len()).filter(|&index| self.body[index].ends_section);
        breaks.take(section).last().map_or(0, |index| index + 1)
    }

    /// The pages of one section, or of any, that do not show the usual header and footer, in words.
    pub fn pages_with_own_header(&self, section: Option<usize>) -> Vec<String> {
        let sections = section.map_or(0..self.sections.len(), |section| section..section + 1);
        let sections: Vec<usize> =
            sections.filter(|&section| self.sections[section].has_different_first_page()).collect();
        let mut pages = Vec::new();
        if !sections.is_empty() {
            pages.push(format!("the first page of section {}", number_list(&sections, 10)));
        }
        if self.has_different_even_pages {
            pages.push("even pages".to_owned());
        }
        pages
    }

    fn text_part(&self, name: &str) -> Option<&TextPart> {
        let indexes = self.text_part_indexes.get_or_init(|| {
            self.text_parts.iter().map(|part| part.name.clone()).zip(0..).collect()
        });
        self.text_parts.get(*indexes.get(name)?)
    }

    /// The index of the body's paragraph that has the mark of the named text part. For a header or
    /// a footer, it is the paragraph that starts the section.
    pub fn anchor_of(&self, part_name: &str) -> Option<usize> {
        if let Some(header_footer) = self.text_part(part_name)?.header_footer {
            return Some(self.section_start(header_footer.section));
        }
        let is_its_mark =
            |piece: &Piece| piece.mark.as_ref().is_some_and(|mark| mark.label() == part_name);
        self.body.iter().position(|paragraph| paragraph.pieces.iter().any(is_its_mark))
    }

    /// A paragraph of the body, unless its marks and formatting are unknown.
    pub fn editable(&self, index: usize) -> Result<&Paragraph> {
        let paragraph = &self.body[index];
        if !paragraph.is_text_only {
            return Ok(paragraph);
        }
        let cause = match &self.xml_failure {
            Some(failure) => &failure.message,
            None => "Word's XML for it differs from its text.",
        };
        let number = index + 1;
        Err(Failure::host(format!(
            "Paragraph {number} cannot be edited without risk to its notes and formatting. {cause}"
        )))
    }

    /// Fails unless all of these paragraphs of the body are [editable](Self::editable).
    pub fn require_editable(&self, indexes: Range<usize>) -> Result<()> {
        for index in indexes {
            self.editable(index)?;
        }
        Ok(())
    }

    /// The paragraphs of a story, in order.
    pub fn story(&self, story: StoryId) -> Vec<StoryParagraph<'_>> {
        if story == StoryId::Body {
            return self
                .body
                .iter()
                .map(|paragraph| StoryParagraph { part_name: "", paragraph })
                .collect();
        }
        let parts = self.text_parts.iter().filter(|part| part.story() == Some(story));
        parts.flat_map(TextPart::named_paragraphs).collect()
    }

    /// The stories that the document has, starting with the body.
    pub fn stories(&self) -> Vec<StoryId> {
        let mut stories = vec![StoryId::Body];
        stories.extend(self.text_parts.iter().filter_map(TextPart::story));
        stories.dedup();
        stories
    }

    /// The paragraphs of the body and then of every text part. Only the body's have their index, by
    /// which a place is named; the others have 0.
    pub fn all_paragraphs(&self) -> impl Iterator<Item = (usize, StoryParagraph<'_>)> {
        let others = self.text_parts.iter().flat_map(TextPart::named_paragraphs);
        self.story(StoryId::Body).into_iter().enumerate().chain(others.map(|other| (0, other)))
    }

    /// The text parts that have tracked changes, and that no edit reaches.
    pub fn unreachable_revised_parts(&self) -> impl Iterator<Item = &TextPart> {
        self.text_parts.iter().filter(|part| {
            part.story().is_none() && part.paragraphs.iter().any(Paragraph::has_revisions)
        })
    }

    /// A heading with all that is under it.
    pub fn heading_span(&self, heading: usize) -> Range<usize> {
        let level = self.body[heading].heading;
        let is_next = |&index: &usize| {
            let other = self.body[index].heading;
            other.is_some() && other <= level
        };
        heading..(heading + 1..self.body.len()).find(is_next).unwrap_or(self.body.len())
    }

    /// The paragraphs of a table, with those of the tables in it. Tables count from 1.
    pub fn table_span(&self, table: usize) -> Option<Range<usize>> {
        let is_own = |paragraph: &Paragraph| paragraph.table() == Some(table);
        let first = self.body.iter().position(is_own)?;
        let last = self.body.iter().rposition(is_own)?;
        // The first cell may start with an inner table, which has a higher number.
        let earlier = self.body[..first].iter().rev();
        let inner = earlier.take_while(|paragraph| paragraph.table() > Some(table));
        Some(first - inner.count()..last + 1)
    }

    /// The number of cells in a table's widest row.
    pub fn column_count(&self, table: usize) -> Option<usize> {
        let cells = self.body.iter().filter_map(|paragraph| paragraph.cell);
        cells.filter(|cell| cell.table == table).map(|cell| cell.column).max()
    }

    pub fn control(&self, id: &str) -> Option<&Control> {
        self.controls.iter().find(|control| control.id == id)
    }

    /// The text of a footnote or an endnote.
    pub fn note_text(&self, note: &InlineObject) -> String {
        let part = self.text_part(&note.note_name());
        let paragraphs = part.into_iter().flat_map(|part| &part.paragraphs);
        paragraphs.map(Paragraph::words).collect::<Vec<_>>().join("\n").trim().to_owned()
    }
}

/// Indexes that are in order as numbers, such as "3, 7-9", with at most `max_spans` items.
pub fn number_list(indexes: &[usize], max_spans: usize) -> String {
    let spans = indexes.chunk_by(|index, next| *next <= index + 1).map(|span| match span {
        [first, .., last] => format!("{}-{}", first + 1, last + 1),
        [only] => (only + 1).to_string(),
        [] => String::new(),
    });
    list(spans, max_spans)
}

/// Pairs the XML's paragraphs with Office's. One that cannot be paired for certain has only text.
fn align(mut parsed: Vec<Paragraph>, office_texts: Vec<String>) -> Vec<Paragraph> {
    let fits = |parsed: &[Paragraph]| match parsed.get(office_texts.len()..) {
        Some([]) => true,
        // The XML may end in one more paragraph, which is empty.
        Some([extra]) => extra.pieces.is_empty(),
        _ => false,
    };
    if !fits(&parsed) {
        parsed.retain(|paragraph| !paragraph.cell.is_some_and(|cell| cell.is_merged_upward));
    }
    if !fits(&parsed) {
        parsed.clear();
    }
    let mut parsed = parsed.into_iter();
    let pair = |office_text: String| match parsed.next() {
        Some(paragraph) if paragraph.agrees_with(&office_text) => {
            Paragraph { office_text, ..paragraph }
        }
        _ => Paragraph::text_only(office_text),
    };
    office_texts.into_iter().map(pair).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::samples::package;

    fn refused(body: &str, texts: &[&str]) -> Vec<bool> {
        let office_texts = texts.iter().map(|&text| text.to_owned()).collect();
        let document = Document::new(Ok(package(body)), office_texts, None);
        (0..texts.len()).map(|index| document.editable(index).is_err()).collect()
    }

    #[test]
    fn only_a_paragraph_that_agrees_with_its_text_can_be_edited() {
        let two = "<p><r><t>one</t></r><del><r><delText>x</delText></r></del></p>\
                   <p><r><t>two</t></r></p>";
        assert_eq!(refused(two, &["one\u{2}", "two"]), [false, false]);
        assert_eq!(refused(&format!("{two}<p/>"), &["onex", "two"]), [false, false]);
        assert_eq!(refused(two, &["one", "other"]), [false, true]);
        assert_eq!(refused(two, &["one", "two", "three"]), [true, true, true]);
        assert_eq!(refused(two, &["one"]), [true]);
    }

    #[test]
    fn a_cell_under_a_merge_may_be_listed_or_not() {
        let table =
            "<tbl><tr><tc><tcPr><vMerge/></tcPr><p/></tc></tr></tbl><p><r><t>end</t></r></p>";
        assert_eq!(refused(table, &["", "end"]), [false, false]);
        assert_eq!(refused(table, &["end"]), [false]);
    }
}
