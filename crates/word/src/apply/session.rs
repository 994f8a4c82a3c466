//! What the writing of every kind of edit needs: a current reading of the document, Office's
//! ranges, and batches that heed Stop and Track Changes.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

use deskhand_base::changes::JobControl;
use deskhand_base::{Failure, FailureKind, Result};

use super::track_changes::Tracking;
use crate::bindings::{self, ParagraphGetRangeLocation};
use crate::edit::{Edit, ParagraphIndex};
use crate::model::{Document, Paragraph, ParagraphId, ParagraphSpan, StoryId};
use crate::read::{Handles, LoadedDocument};

/// The writing of one call's edits, over any number of batches.
pub struct WriteSession {
    job_control: JobControl,
    /// The reading from before the first write.
    first: Rc<LoadedDocument>,
    /// The latest reading, unless something has been written since.
    current: RefCell<Option<Rc<LoadedDocument>>>,
    /// The state to which this session last switched Track Changes, if it has.
    switched_to: Cell<Option<Tracking>>,
    ignores_stop: Cell<bool>,
}

/// One reading of the document, with Office's objects for the stories that are to be written.
pub struct WriteContext<'a> {
    pub session: &'a WriteSession,
    pub loaded: &'a LoadedDocument,
    pub document: &'a Document,
    pub index: ParagraphIndex<'a>,
    handles: HashMap<StoryId, Handles>,
}

/// An edit with the paragraphs that it is at in the current reading.
pub struct PlacedEdit<'a> {
    pub edit: &'a Edit,
    pub span: ParagraphSpan,
}

/// The state of Track Changes for writing these edits.
pub fn tracking_for(edits: &[PlacedEdit]) -> Tracking {
    Tracking::from(edits.iter().any(|placed| placed.edit.is_tracked))
}

pub fn document_changed() -> Failure {
    Failure::new(FailureKind::Conflict, "The document changed while it was being written to.")
}

impl WriteSession {
    pub fn new(loaded: Rc<LoadedDocument>, job_control: JobControl) -> Self {
        Self {
            job_control,
            current: RefCell::new(Some(loaded.clone())),
            first: loaded,
            switched_to: Cell::new(None),
            ignores_stop: Cell::new(false),
        }
    }

    /// The document as it is. It is read again only if something has been written.
    pub async fn read(&self) -> Result<Rc<LoadedDocument>> {
        if let Some(loaded) = self.current.borrow().clone() {
            return Ok(loaded);
        }
        let loaded = Rc::new(LoadedDocument::read_with_xml(&self.first.word).await?);
        self.current.replace(Some(loaded.clone()));
        Ok(loaded)
    }

    /// A context for writing to `stories`, which may repeat.
    pub async fn context<'a>(
        &'a self,
        loaded: &'a LoadedDocument,
        stories: Vec<StoryId>,
    ) -> Result<WriteContext<'a>> {
        let mut handles = HashMap::new();
        for story in stories {
            handles.insert(story, loaded.handles(story).await?);
        }
        let document = &loaded.document;
        let index = ParagraphIndex::new(document);
        Ok(WriteContext { session: self, loaded, document, index, handles })
    }

    /// The present state of Track Changes.
    pub fn tracking(&self) -> Tracking {
        let at_first = Tracking::from(self.first.document.is_tracking == Some(true));
        self.switched_to.get().unwrap_or(at_first)
    }

    /// Runs writes that put back what was only changed in passing, which Stop must not prevent.
    pub async fn despite_stop<T>(&self, writes: impl Future<Output = T>) -> T {
        self.ignores_stop.set(true);
        let outcome = writes.await;
        self.ignores_stop.set(false);
        outcome
    }

    /// Puts Track Changes back as the user had it, even after a failure or Stop.
    pub async fn restore_tracking(&self) -> Result<()> {
        let (Some(mode), Some(_)) = (self.first.tracking_mode, self.switched_to.get()) else {
            return Ok(());
        };
        self.first.root.set_change_tracking_mode(mode);
        let outcome = self.first.batch.send().await;
        outcome.map_err(|failure| failure.and("Track Changes may have been left switched."))
    }
}

impl<'a> WriteContext<'a> {
    /// Office's object for a paragraph.
    pub fn handle(&self, id: ParagraphId) -> Result<&bindings::Paragraph> {
        let handles = self.handles.get(&id.story);
        handles.and_then(|handles| handles.get(id.index)).ok_or_else(document_changed)
    }

    pub fn paragraph(&self, id: ParagraphId) -> &'a Paragraph {
        self.index.paragraph(id)
    }

    /// The range of some paragraphs, with the end of the last.
    pub fn whole_range(&self, span: &ParagraphSpan) -> Result<bindings::Range> {
        let whole = Some(ParagraphGetRangeLocation::Whole);
        let first = self.handle(span.first())?.get_range(whole);
        if span.range.len() == 1 {
            return Ok(first);
        }
        Ok(first.expand_to(&self.handle(span.last())?.get_range(whole)))
    }

    /// The range of a paragraph without its end.
    pub fn content_range(&self, id: ParagraphId) -> Result<bindings::Range> {
        Ok(self.handle(id)?.get_range(Some(ParagraphGetRangeLocation::Content)))
    }

    /// Sends `calls` as one batch, if there are any.
    pub async fn send(&self, tracking: Tracking, calls: Calls<'_>) -> Result<()> {
        if calls.queued_later.is_empty() {
            return Ok(());
        }
        let session = self.session;
        if !session.ignores_stop.get() {
            session.job_control.allow_write()?;
        }
        if session.tracking() != tracking {
            session.switched_to.set(Some(tracking));
            self.loaded.root.set_change_tracking_mode(tracking.mode());
        }
        for call in calls.queued_later {
            call();
        }
        session.current.take();
        self.loaded.batch.send().await
    }
}

/// Writes that are ready, and that Office has not been given yet.
///
/// Whatever is queued goes out with the next round trip, even if that is a read after a failure. So
/// writes are gathered here, and are queued only once nothing can fail any more.
#[derive(Default)]
pub struct Calls<'a> {
    queued_later: Vec<Box<dyn FnOnce() + 'a>>,
}

impl<'a> Calls<'a> {
    pub fn of<T>(call: impl FnOnce() -> T + 'a) -> Self {
        let mut calls = Self::default();
        calls.add(call);
        calls
    }

    pub fn add<T>(&mut self, call: impl FnOnce() -> T + 'a) {
        self.queued_later.push(Box::new(move || drop(call())));
    }

    pub fn append(&mut self, later: Self) {
        self.queued_later.extend(later.queued_later);
    }
}
