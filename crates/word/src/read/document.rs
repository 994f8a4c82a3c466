//! The document together with the handles through which it can be changed.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use deskhand_base::{Failure, FailureKind, Result};

use super::document::{Abilities, Document, Flow, Margin, Pages};
use crate::Word;
use crate::bindings::{
    self, Body, ChangeTrackingMode, HeaderFooterType, NoteItem, Paragraph, Section,
};
use deskhand_office::{Batch, Class, Collection, Office};
use deskhand_tools::Host;

pub type Handles = Rc<Vec<Paragraph>>;

pub struct Live {
    pub word: Word,
    pub document: Document,
    pub batch: Batch,
    pub root: bindings::Document,
    /// `None` where Word cannot tell.
    pub mode: Option<ChangeTrackingMode>,
    handles: RefCell<HashMap<Flow, Handles>>,
}

fn abilities(office: &Office) -> Abilities {
    Abilities {
        withdraw: office.supports(Body::NEEDS_GET_TRACKED_CHANGES),
        reset_font: office.supports(bindings::Font::NEEDS_RESET),
        reset_paragraph: office.supports(Paragraph::NEEDS_RESET),
        hide: office.supports(bindings::Font::NEEDS_HIDDEN),
        bookmark: office.supports(bindings::Range::NEEDS_INSERT_BOOKMARK),
        notes: office.supports(Body::NEEDS_FOOTNOTES),
        // On the web, fields are mostly read-only (office-js #3623).
        fields: office.supports(bindings::Range::NEEDS_INSERT_FIELD) && !office.is_web(),
        styles: office.supports(bindings::Document::NEEDS_ADD_STYLE),
        pages: office.supports(Section::NEEDS_PAGE_SETUP),
        checkboxes: office.supports(bindings::CheckboxContentControl::NEEDS_IS_CHECKED),
        choices: office.supports(bindings::DropDownListContentControl::NEEDS_LIST_ITEMS),
    }
}

impl Live {
    /// One round trip.
    pub async fn read(word: &Word) -> Result<Self> {
        match Self::read_with(word, None).await {
            // `getOoxml` fails on some documents (office-js #998, #5394).
            Err(failure) if failure.kind != FailureKind::Busy => {
                Self::read_with(word, Some(failure)).await
            }
            outcome => outcome,
        }
    }

    /// For a tool that can do nothing with plain text.
    pub async fn read_whole(word: &Word) -> Result<Self> {
        let live = Self::read(word).await?;
        live.document
            .unreadable
            .clone()
            .map_or(Ok(live), |it| Err(it.within("Word did not give the document's XML")))
    }

    async fn read_with(word: &Word, no_xml: Option<Failure>) -> Result<Self> {
        let office = word.office();
        let (batch, root) = office.open::<bindings::Document>().await?;
        let can_tell = office.supports(bindings::Document::NEEDS_CHANGE_TRACKING_MODE);
        let (paragraphs, xml, mode) = batch
            .read((
                root.body().paragraphs().items(Paragraph::TEXT),
                no_xml.is_none().then(|| root.body().get_ooxml()),
                can_tell.then(|| root.load(bindings::Document::CHANGE_TRACKING_MODE)),
            ))
            .await?;
        let (handles, texts): (Vec<_>, _) = paragraphs.into_iter().unzip();
        let xml = no_xml.map_or(Ok(xml.unwrap_or_default()), Err);
        let document = Document {
            can: abilities(office),
            ..Document::new(xml, texts, mode.map(|mode| word.state.track_changes.observe(mode)))
        };
        let handles = RefCell::new(HashMap::from([(Flow::Body, Rc::new(handles))]));
        Ok(Self { word: word.clone(), document, batch, root, mode, handles })
    }

    pub async fn section(&self, index: usize) -> Result<Section> {
        let sections = self.batch.ask(|| self.root.sections().all()).await?;
        sections
            .into_iter()
            .nth(index)
            .ok_or_else(|| Failure::host(format!("Word has no section {}.", index + 1)))
    }

    /// The stories of a flow.
    pub async fn bodies(&self, flow: Flow) -> Result<Vec<Body>> {
        let notes = match flow {
            Flow::Body => return Ok(vec![self.root.body()]),
            Flow::Margin(Margin { is_footer, section, pages }) => {
                let kind = match pages {
                    Pages::All => HeaderFooterType::Primary,
                    Pages::First => HeaderFooterType::FirstPage,
                    Pages::Even => HeaderFooterType::EvenPages,
                };
                let section = self.section(section).await?;
                return Ok(vec![if is_footer {
                    section.get_footer(kind)
                } else {
                    section.get_header(kind)
                }]);
            }
            Flow::Footnotes => self.root.body().footnotes(),
            Flow::Endnotes => self.root.body().endnotes(),
        };
        Ok(self
            .batch
            .ask(|| notes.items(NoteItem::TYPE))
            .await?
            .iter()
            .map(|(note, _)| note.body())
            .collect())
    }

    /// In step with [`Document::flow`]. The body's cost no round trip, and any other's two.
    pub async fn handles(&self, flow: Flow) -> Result<Handles> {
        if let Some(known) = self.handles.borrow().get(&flow) {
            return Ok(known.clone());
        }
        let bodies = self.bodies(flow).await?;
        let found = self
            .batch
            .ask(|| Vec::from_iter(bodies.iter().map(|it| it.paragraphs().items(Paragraph::TEXT))));
        let (handles, texts): (Vec<_>, Vec<_>) = found.await?.into_iter().flatten().unzip();
        let parsed = self.document.flow(flow);
        // Word makes a header when it is first asked for.
        let is_new = parsed.is_empty() && texts == [""];
        if !is_new
            && (parsed.len() != texts.len()
                || !parsed.iter().zip(&texts).all(|(it, text)| it.1.agrees_with(text)))
        {
            return Err(Failure::host(
                "Word's text of the notes, headers or footers differs from their XML.",
            ));
        }
        Ok(self.handles.borrow_mut().entry(flow).or_insert(Rc::new(handles)).clone())
    }
}
