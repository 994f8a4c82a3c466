//! One reading of the document, with the Office objects through which it can be changed.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use deskhand_base::{Failure, FailureKind, Result};
use deskhand_office::{Batch, Class, Collection, Load, Office};
use deskhand_tools::Host;
use futures::future::LocalBoxFuture;

use crate::Word;
use crate::bindings::{
    self, Body, ChangeTrackingMode, CheckboxContentControl, DropDownListContentControl, Font,
    HeaderFooterType, NoteItem, ParagraphGetRangeLocation,
};
use crate::model::{
    Capabilities, Document, HeaderFooter, Pages, ParagraphId, ParagraphSpan, StoryId,
};

/// Office's objects for the paragraphs of one story, in step with [`Document::story`].
pub type Handles = Rc<Vec<bindings::Paragraph>>;

pub struct LoadedDocument {
    pub word: Word,
    pub document: Document,
    /// The batch that all of its Office objects belong to.
    pub batch: Batch,
    pub root: bindings::Document,
    /// The mode of Track Changes, or `None` where Word cannot tell.
    pub tracking_mode: Option<ChangeTrackingMode>,
    handles: RefCell<HashMap<StoryId, Handles>>,
}

fn capabilities(office: &Office) -> Capabilities {
    Capabilities {
        revisions: office.supports(Body::NEEDS_GET_TRACKED_CHANGES),
        font_reset: office.supports(Font::NEEDS_RESET),
        paragraph_reset: office.supports(bindings::Paragraph::NEEDS_RESET),
        hidden_text: office.supports(Font::NEEDS_HIDDEN),
        bookmarks: office.supports(bindings::Range::NEEDS_INSERT_BOOKMARK),
        notes: office.supports(Body::NEEDS_FOOTNOTES),
        // Fields are mostly read-only on the web (office-js #3623).
        fields: office.supports(bindings::Range::NEEDS_INSERT_FIELD) && !office.is_web(),
        styles: office.supports(bindings::Document::NEEDS_ADD_STYLE),
        page_setup: office.supports(bindings::Section::NEEDS_PAGE_SETUP),
        checkboxes: office.supports(CheckboxContentControl::NEEDS_IS_CHECKED),
        drop_down_lists: office.supports(DropDownListContentControl::NEEDS_LIST_ITEMS),
    }
}

impl LoadedDocument {
    /// Reads the document in one round trip. If Word does not give its XML, a second one reads its
    /// plain text.
    ///
    /// The future is boxed, so that its many callers do not each hold a copy of its state.
    pub fn read(word: &Word) -> LocalBoxFuture<'_, Result<Self>> {
        Box::pin(async {
            match Self::read_once(word, None).await {
                // `getOoxml` fails on some documents (office-js #998, #5394).
                Err(failure) if failure.kind != FailureKind::Busy => {
                    Self::read_once(word, Some(failure)).await
                }
                outcome => outcome,
            }
        })
    }

    /// Reads the document for a caller that can do nothing with plain text.
    pub fn read_with_xml(word: &Word) -> LocalBoxFuture<'_, Result<Self>> {
        Box::pin(async {
            let loaded = Self::read(word).await?;
            match loaded.document.require_xml() {
                Ok(()) => Ok(loaded),
                Err(failure) => Err(failure.within("Word did not give the document's XML")),
            }
        })
    }

    /// With an `xml_failure`, the XML is not asked for again.
    async fn read_once(word: &Word, xml_failure: Option<Failure>) -> Result<Self> {
        let office = word.office();
        let (batch, root) = office.open::<bindings::Document>().await?;
        let paragraphs = root.body().paragraphs().items(bindings::Paragraph::TEXT);
        let xml = if xml_failure.is_none() { Some(root.body().get_ooxml()) } else { None };
        let tracking_mode = load_tracking_mode(office, &root);
        let (paragraphs, xml, tracking_mode) = batch.read((paragraphs, xml, tracking_mode)).await?;

        let (handles, texts): (Vec<_>, Vec<_>) = paragraphs.into_iter().unzip();
        let xml = match xml_failure {
            Some(failure) => Err(failure),
            None => Ok(xml.unwrap_or_default()),
        };
        let is_tracking = tracking_mode.map(|mode| word.state.track_changes.observe(mode));
        let mut document = Document::new(xml, texts, is_tracking);
        document.supports = capabilities(office);
        let handles = RefCell::new(HashMap::from([(StoryId::Body, Rc::new(handles))]));
        Ok(Self { word: word.clone(), document, batch, root, tracking_mode, handles })
    }

    /// Sends `loads` in one round trip, or in none if there are none.
    pub async fn read_all<T>(&self, loads: Vec<Load<T>>) -> Result<Vec<T>> {
        if loads.is_empty() {
            return Ok(Vec::new());
        }
        self.batch.read(loads).await
    }

    pub async fn section(&self, index: usize) -> Result<bindings::Section> {
        let sections = self.batch.ask(|| self.root.sections().all()).await?;
        let missing = || Failure::host(format!("Word has no section {}.", index + 1));
        sections.into_iter().nth(index).ok_or_else(missing)
    }

    /// Office's bodies of a story. Each note has one of its own.
    pub async fn bodies(&self, story: StoryId) -> Result<Vec<Body>> {
        let notes = match story {
            StoryId::Body => return Ok(vec![self.root.body()]),
            StoryId::HeaderFooter(which) => return Ok(vec![self.header_footer(which).await?]),
            StoryId::Footnotes => self.root.body().footnotes(),
            StoryId::Endnotes => self.root.body().endnotes(),
        };
        let notes = self.batch.ask(|| notes.items(NoteItem::TYPE)).await?;
        Ok(notes.iter().map(|(note, _)| note.body()).collect())
    }

    async fn header_footer(&self, which: HeaderFooter) -> Result<Body> {
        let kind = match which.pages {
            Pages::All => HeaderFooterType::Primary,
            Pages::First => HeaderFooterType::FirstPage,
            Pages::Even => HeaderFooterType::EvenPages,
        };
        let section = self.section(which.section).await?;
        Ok(if which.is_footer { section.get_footer(kind) } else { section.get_header(kind) })
    }

    /// The body's handles cost no round trip. Those of any other story cost two, the first time.
    pub async fn handles(&self, story: StoryId) -> Result<Handles> {
        if let Some(known) = self.handles.borrow().get(&story) {
            return Ok(known.clone());
        }
        let bodies = self.bodies(story).await?;
        let load = |body: &Body| body.paragraphs().items(bindings::Paragraph::TEXT);
        let found = self.batch.ask(|| bodies.iter().map(load).collect::<Vec<_>>()).await?;
        let (handles, texts): (Vec<_>, Vec<_>) = found.into_iter().flatten().unzip();

        let parsed = self.document.story(story);
        // Word makes a header when it is first asked for, so the XML cannot have had that one.
        let is_new = parsed.is_empty() && texts == [""];
        let agrees = parsed.len() == texts.len()
            && parsed.iter().zip(&texts).all(|(parsed, text)| parsed.paragraph.agrees_with(text));
        if !is_new && !agrees {
            return Err(Failure::host(
                "Word's text of the notes, headers or footers differs from their XML.",
            ));
        }
        Ok(self.handles.borrow_mut().entry(story).or_insert(Rc::new(handles)).clone())
    }

    /// The flat package of each span, none of which is empty. In the body this is one round trip.
    pub async fn xml_of(&self, spans: &[ParagraphSpan]) -> Result<Vec<String>> {
        let mut ranges = Vec::new();
        for span in spans {
            let handles = self.handles(span.story).await?;
            let whole = |id: ParagraphId| {
                handles[id.index].get_range(Some(ParagraphGetRangeLocation::Whole))
            };
            ranges.push(whole(span.first()).expand_to(&whole(span.last())));
        }
        self.read_all(ranges.iter().map(bindings::Range::get_ooxml).collect()).await
    }
}

/// Asks for the mode of Track Changes, if this Word can tell it.
pub fn load_tracking_mode(
    office: &Office,
    root: &bindings::Document,
) -> Option<Load<ChangeTrackingMode>> {
    if !office.supports(bindings::Document::NEEDS_CHANGE_TRACKING_MODE) {
        return None;
    }
    Some(root.load(bindings::Document::CHANGE_TRACKING_MODE))
}
