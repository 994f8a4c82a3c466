//! The whole document, read in one round trip.

use deskhand_core::{Failure, FailureKind, Result};
use schemars::JsonSchema;
use serde::Deserialize;

use super::paragraph::Paragraph;
use super::parse::parse;
use crate::office::word::{self, ChangeTrackingMode};
use crate::office::{Batch, Class, Collection};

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

/// Text outside the body: one note, comment, header, footer or text box.
#[derive(Debug)]
pub struct Story {
    pub part: Part,
    pub name: String,
    pub paragraphs: Vec<Paragraph>,
}

#[derive(Debug, Default)]
pub struct Document {
    /// In step with `body.paragraphs`.
    pub body: Vec<Paragraph>,
    pub stories: Vec<Story>,
    /// `None` where Word cannot tell.
    pub is_tracking: Option<bool>,
    /// Why there is only plain text.
    pub unreadable: Option<Failure>,
}

impl Document {
    fn new(xml: Result<String>, texts: Vec<String>, is_tracking: Option<bool>) -> Self {
        match xml.and_then(|xml| parse(&xml)) {
            Ok((body, stories)) => Self { body: align(body, texts), stories, is_tracking, unreadable: None },
            Err(failure) => {
                let body = texts.into_iter().map(Paragraph::plain).collect();
                Self { body, stories: Vec::new(), is_tracking, unreadable: Some(failure) }
            }
        }
    }

    /// The index of a paragraph that is counted from 1.
    pub fn index(&self, number: usize) -> Result<usize> {
        number.checked_sub(1).filter(|&index| index < self.body.len()).ok_or_else(|| {
            Failure::invalid(format!("There is no paragraph {number}: they run from 1 to {}.", self.body.len()))
        })
    }

    /// A paragraph whose marks and formatting are known.
    pub fn editable(&self, index: usize) -> Result<&Paragraph> {
        Some(&self.body[index]).filter(|paragraph| !paragraph.is_plain).ok_or_else(|| {
            let cause = self.unreadable.as_ref().map_or("Word's XML for it differs from its text.", |it| &it.message);
            Failure::host(format!(
                "Paragraph {} cannot be edited without risk to its notes and formatting. {cause}",
                index + 1
            ))
        })
    }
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
    let pair = |office_text: String| match parsed.next().filter(|paragraph| paragraph.agrees_with(&office_text)) {
        Some(paragraph) => Paragraph { office_text, ..paragraph },
        None => Paragraph::plain(office_text),
    };
    texts.into_iter().map(pair).collect()
}

/// A document with the handles through which it can be changed.
pub struct Live {
    pub document: Document,
    pub batch: Batch,
    pub handles: Vec<word::Paragraph>,
}

impl Live {
    pub async fn read() -> Result<Self> {
        match Self::read_with(None).await {
            // `getOoxml` fails on some documents (office-js #998, #5394).
            Err(failure) if failure.kind != FailureKind::Busy => Self::read_with(Some(failure)).await,
            outcome => outcome,
        }
    }

    async fn read_with(no_xml: Option<Failure>) -> Result<Self> {
        let (batch, root) = Batch::open::<word::Document>().await?;
        let can_tell = word::Document::NEEDS_CHANGE_TRACKING_MODE.is_met();
        let (paragraphs, xml, tracking) = batch
            .read((
                root.body().paragraphs().items(word::Paragraph::TEXT),
                no_xml.is_none().then(|| root.body().get_ooxml()),
                can_tell.then(|| root.load(word::Document::CHANGE_TRACKING_MODE)),
            ))
            .await?;
        let (handles, texts) = paragraphs.into_iter().unzip();
        let xml = no_xml.map_or(Ok(xml.unwrap_or_default()), Err);
        let document = Document::new(xml, texts, tracking.map(|mode| mode != ChangeTrackingMode::Off));
        Ok(Self { document, batch, handles })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::word::parse::tests::package;

    fn plain_ones(body: &str, texts: &[&str]) -> Vec<bool> {
        let document = Document::new(Ok(package(body)), texts.iter().map(|&text| text.to_owned()).collect(), None);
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
        let table = "<tbl><tr><tc><tcPr><vMerge/></tcPr><p/></tc></tr></tbl><p><r><t>end</t></r></p>";
        assert_eq!(plain_ones(table, &["", "end"]), [false, false]);
        assert_eq!(plain_ones(table, &["end"]), [false]);
    }
}
