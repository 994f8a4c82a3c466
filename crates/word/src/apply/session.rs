//! What the writing of every kind of edit needs: a current reading of the document, Office's
//! ranges, and batches that heed Stop and Track Changes.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

use deskhand_base::changes::JobControl;
use deskhand_base::{Failure, FailureKind, Result};

use super::track_changes::Tracking;
use crate::bindings::{self, ParagraphGetRangeLocation, RangeGetRangeLocation};
use crate::edit::{Edit, ParagraphIndex};
use crate::model::{Document, Paragraph, ParagraphId, ParagraphSpan, StoryId};
use crate::read::{Handles, LoadedDocument};

/// How many paragraphs, comments or other places are written in one round trip. Stop takes effect
/// between two such batches.
pub const BATCH_SIZE: usize = 500;

/// How often [`insist`] tries.
const MENDING_TRIES: usize = 5;

/// The writing of one call's edits, over any number of batches.
pub struct WriteSession {
    job_control: JobControl,
    /// The reading from before the first write.
    first: Rc<LoadedDocument>,
    /// The latest reading, unless something has been written since.
    current: RefCell<Option<Rc<LoadedDocument>>>,
    /// A batch that switches Track Changes has been sent, and has not come to its end.
    may_be_switched: Cell<bool>,
    batches_sent: Cell<usize>,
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

/// The state of Track Changes for writing these edits. An undo is to leave no trace.
pub fn tracking_for(edits: &[PlacedEdit]) -> Tracking {
    Tracking::from(edits.iter().any(|placed| placed.edit.is_tracked && !placed.edit.is_undo()))
}

pub fn document_changed() -> Failure {
    Failure::new(FailureKind::Conflict, "The document changed while it was being written to.")
}

/// Repeats writes that put back what an earlier batch has taken along. Only this write knows what
/// that was, so it does not give up at one failure. Each try has to start from a new reading.
pub async fn insist(mut mend: impl AsyncFnMut() -> Result<()>) -> Result<()> {
    let mut outcome = Ok(());
    for _ in 0..MENDING_TRIES {
        outcome = mend().await;
        if outcome.is_ok() {
            break;
        }
    }
    outcome
}

impl WriteSession {
    pub fn new(loaded: Rc<LoadedDocument>, job_control: JobControl) -> Self {
        Self {
            job_control,
            current: RefCell::new(Some(loaded.clone())),
            first: loaded,
            may_be_switched: Cell::new(false),
            batches_sent: Cell::new(0),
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

    /// The reading from before the first write.
    pub fn first(&self) -> &Document {
        &self.first.document
    }

    /// The state of Track Changes that the user has set.
    pub fn tracking(&self) -> Tracking {
        Tracking::from(self.first.document.is_tracking == Some(true))
    }

    /// How many batches of writes it has sent.
    pub fn batches_sent(&self) -> usize {
        self.batches_sent.get()
    }

    /// Reports the progress of a job of several batches, and fails if it has been stopped.
    pub fn between_batches(&self, doing: &'static str, done: usize, total: usize) -> Result<()> {
        if total > BATCH_SIZE {
            self.job_control.report(doing, done as u64, total as u64);
        }
        if self.ignores_stop.get() { Ok(()) } else { self.job_control.allow_write() }
    }

    /// Runs writes that Stop must not prevent, as they finish what cannot stand half done.
    pub async fn despite_stop<T>(&self, writes: impl Future<Output = T>) -> T {
        let ignored_stop = self.ignores_stop.replace(true);
        let outcome = Box::pin(writes).await;
        self.ignores_stop.set(ignored_stop);
        outcome
    }

    /// Runs the second half of some writes whose first half has been `sent`, in whole or up to a
    /// Stop. After a failure it does not, since all is then rolled back.
    pub async fn finish_after(
        &self,
        sent: &Result<()>,
        rest: impl Future<Output = Result<()>>,
    ) -> Result<()> {
        if sent.is_ok() || (is_stopped(sent) && self.batches_sent() > 0) {
            return self.despite_stop(rest).await;
        }
        Ok(())
    }

    /// The same for a second half that looks at what the first has done. It gives the outcome of
    /// both.
    pub async fn finish_on_reading(
        &self,
        sent: Result<()>,
        rest: impl AsyncFnOnce(&WriteContext) -> Result<()>,
    ) -> Result<()> {
        let rest = async {
            let loaded = self.read().await?;
            rest(&self.context(&loaded, Vec::new()).await?).await
        };
        let finished = self.finish_after(&sent, rest).await;
        sent.and(finished)
    }

    /// Puts Track Changes back as the user had it, after a batch that failed half way.
    pub async fn restore_tracking(&self) -> Result<()> {
        let Some(mode) = self.first.tracking_mode.filter(|_| self.may_be_switched.get()) else {
            return Ok(());
        };
        self.first.root.set_change_tracking_mode(mode);
        let outcome = self.first.batch.send().await;
        outcome.map_err(|failure| failure.and("Track Changes may have been left switched."))
    }
}

pub fn is_stopped(outcome: &Result<()>) -> bool {
    matches!(outcome, Err(failure) if failure.kind == FailureKind::Stopped)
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

    /// The range of a paragraph's end alone, if another paragraph follows.
    pub fn end_range(&self, id: ParagraphId) -> Result<bindings::Range> {
        let end = self.content_range(id)?.get_range(Some(RangeGetRangeLocation::End));
        let next = self.handle(id.span().following())?;
        Ok(end.expand_to(&next.get_range(Some(ParagraphGetRangeLocation::Start))))
    }

    /// Sends `calls` in batches. Each batch switches Track Changes for itself alone, so that what
    /// the user types in between is recorded as they have set it.
    pub async fn send(&self, tracking: Tracking, calls: Calls<'_>) -> Result<()> {
        let session = self.session;
        let total = calls.queued_later.len();
        let mut calls = calls.into_each();
        for done in (0..total).step_by(BATCH_SIZE) {
            session.between_batches("Writing", done, total)?;
            let switches = tracking != session.tracking() || session.may_be_switched.get();
            let users_mode = session.first.tracking_mode.filter(|_| switches);
            if users_mode.is_some() {
                session.may_be_switched.set(true);
                self.loaded.root.set_change_tracking_mode(tracking.mode());
            }
            for call in calls.by_ref().take(BATCH_SIZE) {
                call();
            }
            if let Some(mode) = users_mode {
                self.loaded.root.set_change_tracking_mode(mode);
            }
            session.current.take();
            session.batches_sent.set(session.batches_sent() + 1);
            self.loaded.batch.send().await?;
            session.may_be_switched.set(false);
        }
        Ok(())
    }
}

/// Writes that are ready, and that Office has not been given yet.
///
/// Whatever is queued goes out with the next round trip, even if that is a read after a failure. So
/// writes are gathered here, and are queued only once nothing can fail any more. What is added at
/// once goes in one batch.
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

    pub fn is_empty(&self) -> bool {
        self.queued_later.is_empty()
    }

    pub fn into_each(self) -> std::vec::IntoIter<Box<dyn FnOnce() + 'a>> {
        self.queued_later.into_iter()
    }

    pub fn append(&mut self, later: Self) {
        self.queued_later.extend(later.queued_later);
    }
}
