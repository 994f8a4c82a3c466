//! The whole document, as its XML describes it.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::ops::Range;

use deskhand_base::changes::Place;
use deskhand_base::text::clip;
use deskhand_base::{Failure, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::look::{Item, ON, Props};
use super::paragraph::{InlayKind, Paragraph};
use super::parse::parse;
use super::sheet::Sheet;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Part {
    #[default]
    Body,
    Footnotes,
    Endnotes,
    Comments,
    Headers,
    Footers,
    TextBoxes,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Pages {
    #[default]
    All,
    First,
    Even,
}

/// A header or a footer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Margin {
    pub is_footer: bool,
    /// From 0.
    pub section: usize,
    pub pages: Pages,
}

impl Margin {
    pub fn name(self) -> String {
        let pages = ["", ", first page", ", even pages"][self.pages as usize];
        format!("{} {}{pages}", if self.is_footer { "footer" } else { "header" }, self.section + 1)
    }
}

/// Paragraphs that can be edited, and are counted together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Flow {
    Body,
    Footnotes,
    Endnotes,
    Margin(Margin),
}

/// Text outside the body: one note, comment, header, footer or text box.
#[derive(Debug)]
pub struct Story {
    pub part: Part,
    pub name: String,
    pub margin: Option<Margin>,
    pub paragraphs: Vec<Paragraph>,
}

impl Story {
    pub fn flow(&self) -> Option<Flow> {
        match self.part {
            Part::Footnotes => Some(Flow::Footnotes),
            Part::Endnotes => Some(Flow::Endnotes),
            _ => self.margin.map(Flow::Margin),
        }
    }

    /// Word keeps an empty header and footer for each kind of page.
    pub fn is_blank(&self) -> bool {
        self.margin.is_some() && self.paragraphs.iter().all(|paragraph| paragraph.pieces.is_empty())
    }
}

#[derive(Clone, Debug, Default)]
pub struct Table {
    pub props: Props,
    pub has_merges: bool,
}

#[derive(Debug, Default)]
pub struct Section {
    pub page: Props,
    /// Its own. For the rest it has those of the section before it.
    pub margins: Vec<Margin>,
}

impl Section {
    /// Its first page has a header and a footer of its own.
    pub fn has_first_page(&self) -> bool {
        self.page.get("different first page").is_some_and(|it| it == ON)
    }
}

/// A comment with its replies, or one reply.
#[derive(Debug, Default)]
pub struct Thread {
    pub number: usize,
    pub author: String,
    pub date: String,
    pub text: String,
    /// The start of the text that it is on.
    pub quote: String,
    pub is_resolved: bool,
    pub replies: Vec<Thread>,
    /// The index of the body's paragraph that has its mark.
    pub paragraph: Option<usize>,
}

#[derive(Debug, PartialEq)]
pub enum ControlKind {
    Text,
    Checkbox(bool),
    Choice(Vec<String>),
    Other,
}

#[derive(Debug)]
pub struct Control {
    pub id: String,
    pub tag: String,
    pub title: String,
    pub kind: ControlKind,
    pub text: String,
    pub is_placeholder: bool,
    pub is_locked: bool,
    pub is_bound: bool,
    /// Its text has more than one format.
    pub is_mixed: bool,
    /// It holds notes, comments, fields, pictures or other controls.
    pub holds_more: bool,
}

impl Control {
    pub fn name(&self) -> &str {
        [&self.tag, &self.title].into_iter().find(|it| !it.is_empty()).unwrap_or(&self.id)
    }

    pub fn value(&self) -> String {
        match self.kind {
            ControlKind::Checkbox(is_checked) => is_checked.to_string(),
            _ if self.is_placeholder => String::new(),
            _ => self.text.clone(),
        }
    }
}

/// What this version of Word can do.
#[derive(Clone, Copy, Debug, Default)]
pub struct Abilities {
    /// Reject one tracked change.
    pub withdraw: bool,
    pub reset_font: bool,
    pub reset_paragraph: bool,
    pub hide: bool,
    pub bookmark: bool,
    pub notes: bool,
    pub fields: bool,
    pub styles: bool,
    pub pages: bool,
    pub checkboxes: bool,
    pub choices: bool,
}

#[derive(Debug, Default)]
pub struct Document {
    pub can: Abilities,
    /// The package that it was read from.
    pub xml: String,
    /// In step with `body.paragraphs`.
    pub body: Vec<Paragraph>,
    pub stories: Vec<Story>,
    /// Their indexes by name.
    pub(super) named: OnceCell<HashMap<String, usize>>,
    pub sheet: Sheet,
    pub tables: Vec<Table>,
    pub sections: Vec<Section>,
    pub threads: Vec<Thread>,
    pub controls: Vec<Control>,
    pub bookmarks: Vec<String>,
    /// The highest id of a picture or a shape.
    pub last_drawing: usize,
    /// `None` where Word cannot tell.
    pub is_tracking: Option<bool>,
    /// Track Changes leaves formatting out.
    pub skips_formatting: bool,
    /// Even pages have headers and footers of their own.
    pub has_even_pages: bool,
    /// Why there is only plain text.
    pub unreadable: Option<Failure>,
}

impl Document {
    pub fn new(xml: Result<String>, texts: Vec<String>, is_tracking: Option<bool>) -> Self {
        let parsed = xml.and_then(|xml| parse(&xml).map(|document| Self { xml, ..document }));
        let mut document =
            parsed.unwrap_or_else(|it| Self { unreadable: Some(it), ..Self::default() });
        document.body = align(document.body, texts);
        for (index, paragraph) in document.body.iter().enumerate() {
            for number in paragraph.inlays(InlayKind::Comment).filter_map(|it| it.key.parse().ok())
            {
                if let Ok(found) = document.threads.binary_search_by_key(&number, |it| it.number) {
                    document.threads[found].paragraph = Some(index);
                }
            }
        }
        Self { is_tracking, ..document }
    }

    /// The index of a paragraph that is counted from 1.
    pub fn index(&self, number: usize) -> Result<usize> {
        number.checked_sub(1).filter(|&index| index < self.body.len()).ok_or_else(|| {
            Failure::invalid(format!(
                "There is no paragraph {number}: they run from 1 to {}.",
                self.body.len()
            ))
        })
    }

    /// The stretches of a list such as "3, 7-9", in order and joined where they touch.
    pub fn spans(&self, numbers: &str) -> Result<Vec<Range<usize>>> {
        let unclear = || {
            Failure::invalid(format!(
                "“{}” is no list of paragraphs, such as 3,7-9.",
                clip(numbers, 60)
            ))
        };
        let index = |number: &str| self.index(number.trim().parse().map_err(|_| unclear())?);
        let span = |part: &str| {
            let (from, to) = part.split_once(['-', '–']).unwrap_or((part, part));
            Some(index(from)?..index(to)? + 1).filter(|it| !it.is_empty()).ok_or_else(unclear)
        };
        let mut spans = numbers.split(',').map(span).collect::<Result<Vec<_>>>()?;
        spans.sort_by_key(|it| it.start);
        spans.dedup_by(|next, kept| {
            (next.start <= kept.end).then(|| kept.end = kept.end.max(next.end)).is_some()
        });
        Ok(spans)
    }

    pub fn indexes(&self, numbers: &str) -> Result<Vec<usize>> {
        Ok(self.spans(numbers)?.into_iter().flatten().collect())
    }

    /// The index before which new blocks go. The end is before an empty last paragraph.
    pub fn gap(&self, after: Option<usize>) -> Result<usize> {
        match after {
            Some(0) => Ok(0),
            Some(number) => Ok(self.index(number)? + 1),
            None => {
                let follows_table =
                    self.body.iter().nth_back(1).is_some_and(|it| it.cell.is_some());
                Ok(self.body.len()
                    - usize::from(!follows_table && self.body.last().is_some_and(|it| it.is_bare)))
            }
        }
    }

    /// An item of the same list at another level, whose kind another item of that level may tell.
    pub fn item_at(&self, item: Item, level: Option<u8>) -> Item {
        let level = level.unwrap_or(item.level);
        let mut items = self.body.iter().filter_map(|it| it.item.as_ref());
        items
            .find(|it| it.list == item.list && it.level == level)
            .cloned()
            .unwrap_or(Item { level, ..item })
    }

    /// The section, from 0, that the gap before a paragraph is in.
    pub fn section_at(&self, index: usize) -> usize {
        self.body[..index]
            .iter()
            .filter(|it| it.ends_section)
            .count()
            .min(self.sections.len().saturating_sub(1))
    }

    pub fn section_start(&self, section: usize) -> usize {
        let breaks = self.body.iter().enumerate().filter(|it| it.1.ends_section);
        breaks.take(section).last().map_or(0, |it| it.0 + 1)
    }

    fn story(&self, name: &str) -> Option<&Story> {
        let named = self
            .named
            .get_or_init(|| self.stories.iter().map(|it| it.name.clone()).zip(0..).collect());
        self.stories.get(*named.get(name)?)
    }

    /// The body's paragraph that has a note's mark, or starts the section of a header or a footer.
    pub fn home_of(&self, story: &str) -> Option<usize> {
        match self.story(story)?.margin {
            Some(margin) => Some(self.section_start(margin.section)),
            None => self
                .body
                .iter()
                .position(|it| it.pieces.iter().any(|it| it.mark.as_deref() == Some(story))),
        }
    }

    /// A paragraph whose marks and formatting are known.
    pub fn editable(&self, index: usize) -> Result<&Paragraph> {
        Some(&self.body[index]).filter(|paragraph| !paragraph.is_plain).ok_or_else(|| {
            let cause = self
                .unreadable
                .as_ref()
                .map_or("Word's XML for it differs from its text.", |it| &it.message);
            Failure::host(format!(
                "Paragraph {} cannot be edited without risk to its notes and formatting. {cause}",
                index + 1
            ))
        })
    }

    /// The paragraphs of a flow, each with the name of its story. The body has none.
    pub fn flow(&self, flow: Flow) -> Vec<(&str, &Paragraph)> {
        if flow == Flow::Body {
            return self.body.iter().map(|paragraph| ("", paragraph)).collect();
        }
        let stories = self.stories.iter().filter(|story| story.flow() == Some(flow));
        stories
            .flat_map(|story| story.paragraphs.iter().map(|it| (story.name.as_str(), it)))
            .collect()
    }

    pub fn flows(&self) -> Vec<Flow> {
        let mut flows: Vec<Flow> =
            [Flow::Body].into_iter().chain(self.stories.iter().filter_map(Story::flow)).collect();
        flows.dedup();
        flows
    }

    /// A heading with all that is under it.
    pub fn section_of(&self, heading: usize) -> Range<usize> {
        let ends =
            |it: &Paragraph| it.heading.is_some() && it.heading <= self.body[heading].heading;
        heading
            ..self
                .body
                .iter()
                .skip(heading + 1)
                .position(ends)
                .map_or(self.body.len(), |it| heading + 1 + it)
    }

    /// The paragraphs of a table, with those of the tables in it.
    pub fn table_span(&self, table: usize) -> Option<Range<usize>> {
        let is_own = |it: &Paragraph| it.cell.is_some_and(|cell| cell.table == table);
        let (first, last) =
            (self.body.iter().position(is_own)?, self.body.iter().rposition(is_own)?);
        let inner = self.body[..first]
            .iter()
            .rev()
            .take_while(|it| it.cell.is_some_and(|cell| cell.table > table));
        Some(first - inner.count()..last + 1)
    }

    /// The text of a note, by its number.
    pub fn note(&self, kind: InlayKind, number: &str) -> String {
        let name = format!("{} {number}", kind.noun());
        let paragraphs = self.story(&name).into_iter().flat_map(|it| &it.paragraphs);
        paragraphs.map(Paragraph::words).collect::<Vec<_>>().join("\n").trim().to_owned()
    }
}

/// Where a paragraph is, for people. `story` is empty for the body.
pub fn place(story: &str, index: usize) -> Place {
    match story.split_at_checked(1) {
        Some((first, rest)) => {
            Place { label: first.to_uppercase() + rest, reference: story.to_owned() }
        }
        None => {
            Place { label: format!("Paragraph {}", index + 1), reference: (index + 1).to_string() }
        }
    }
}

/// "3, 7-9" for indexes that are in order, naming at most so many stretches.
pub fn numbers(indexes: &[usize], most: usize) -> String {
    let spelt = |run: &[usize]| match run {
        [first, .., last] => format!("{}-{}", first + 1, last + 1),
        _ => (run[0] + 1).to_string(),
    };
    deskhand_base::text::list(indexes.chunk_by(|a, b| *b <= a + 1).map(spelt), most)
}

/// Pairs the XML's paragraphs with Office's. One that cannot be paired for certain stays plain.
fn align(mut parsed: Vec<Paragraph>, texts: Vec<String>) -> Vec<Paragraph> {
    // The XML may end in one more, empty paragraph.
    let fits = |parsed: &[Paragraph]| match parsed.get(texts.len()..) {
        Some([]) => true,
        Some([extra]) => extra.pieces.is_empty(),
        _ => false,
    };
    if !fits(&parsed) {
        parsed.retain(|paragraph| !paragraph.cell.is_some_and(|cell| cell.is_covered));
    }
    if !fits(&parsed) {
        parsed.clear();
    }
    let mut parsed = parsed.into_iter();
    let pair = |office_text: String| match parsed
        .next()
        .filter(|paragraph| paragraph.agrees_with(&office_text))
    {
        Some(paragraph) => Paragraph { office_text, ..paragraph },
        None => Paragraph::plain(office_text),
    };
    texts.into_iter().map(pair).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::parse::tests::package;

    fn plain_ones(body: &str, texts: &[&str]) -> Vec<bool> {
        let document = Document::new(
            Ok(package(body)),
            texts.iter().map(|&text| text.to_owned()).collect(),
            None,
        );
        (0..texts.len()).map(|index| document.editable(index).is_err()).collect()
    }

    #[test]
    fn only_a_paragraph_that_agrees_with_its_text_can_be_edited() {
        let two = "<p><r><t>one</t></r><del><r><delText>x</delText></r></del></p><p><r><t>two</t></r></p>";
        assert_eq!(plain_ones(two, &["one\u{2}", "two"]), [false, false]);
        assert_eq!(plain_ones(&format!("{two}<p/>"), &["onex", "two"]), [false, false]);
        assert_eq!(plain_ones(two, &["one", "other"]), [false, true]);
        assert_eq!(plain_ones(two, &["one", "two", "three"]), [true, true, true]);
        assert_eq!(plain_ones(two, &["one"]), [true]);
    }

    #[test]
    fn a_cell_under_a_merge_may_be_listed_or_not() {
        let table =
            "<tbl><tr><tc><tcPr><vMerge/></tcPr><p/></tc></tr></tbl><p><r><t>end</t></r></p>";
        assert_eq!(plain_ones(table, &["", "end"]), [false, false]);
        assert_eq!(plain_ones(table, &["end"]), [false]);
    }
}
