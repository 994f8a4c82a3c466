//! What the writing of every kind of edit needs: a current reading, ranges, and batches that heed Stop and tracking.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::ops::Range;
use std::rc::Rc;

use deskhand_base::changes::JobControl;
use deskhand_base::text::clip;
use deskhand_base::{Failure, FailureKind, Result};

use super::{Edit, Map};
use crate::bindings::{self, SearchOptions};
use crate::document::{Flow, place};
use crate::live::{Handles, Live};
use crate::locate::Locator;
use crate::paragraph::{Paragraph, without_controls};
use crate::tracking;
use deskhand_office::Collection;

pub struct Pen {
    job_control: JobControl,
    first: Rc<Live>,
    /// `None` after a write.
    current: RefCell<Option<Rc<Live>>>,
    /// What Track Changes was last switched to.
    switched: Cell<Option<bool>>,
    is_tidying: Cell<bool>,
}

/// One reading of the document, with the handles of the flows that are to be written.
pub struct Desk<'a> {
    pub pen: &'a Pen,
    pub live: &'a Live,
    pub map: Map<'a>,
    handles: HashMap<Flow, Handles>,
}

/// An edit, and the paragraphs that it is at.
pub type Job<'a> = (&'a Edit, Range<usize>);

pub fn moved() -> Failure {
    Failure::new(FailureKind::Conflict, "The document changed while it was being written to.")
}

impl Pen {
    pub fn new(live: Rc<Live>, job_control: JobControl) -> Self {
        Self {
            job_control,
            current: RefCell::new(Some(live.clone())),
            first: live,
            switched: Cell::new(None),
            is_tidying: Cell::new(false),
        }
    }

    /// Reads again only if something has been written.
    pub async fn read(&self) -> Result<Rc<Live>> {
        if let Some(live) = self.current.borrow().clone() {
            return Ok(live);
        }
        let live = Rc::new(Live::read_whole(&self.first.word).await?);
        self.current.replace(Some(live.clone()));
        Ok(live)
    }

    pub async fn desk<'a>(
        &'a self,
        live: &'a Live,
        flows: impl Iterator<Item = Flow>,
    ) -> Result<Desk<'a>> {
        let mut handles = HashMap::new();
        for flow in flows {
            handles.insert(flow, live.handles(flow).await?);
        }
        Ok(Desk { pen: self, live, map: Map::new(&live.document), handles })
    }

    pub fn is_tracking(&self) -> bool {
        self.switched.get().or(self.first.document.is_tracking) == Some(true)
    }

    /// For putting back what was only changed in passing, which Stop must not prevent.
    pub async fn unstoppable<T>(&self, tidy: impl Future<Output = T>) -> T {
        self.is_tidying.set(true);
        let outcome = tidy.await;
        self.is_tidying.set(false);
        outcome
    }

    /// Puts Track Changes back as the user had it, even after a failure or Stop.
    pub async fn put_down(&self) -> Result<()> {
        let Some(mode) = self.first.mode.filter(|_| self.switched.get().is_some()) else {
            return Ok(());
        };
        self.first.root.set_change_tracking_mode(mode);
        let outcome = self.first.batch.send().await;
        outcome.map_err(|failure| failure.and("Track Changes may have been left switched."))
    }
}

impl<'a> Desk<'a> {
    pub fn handle(&self, flow: Flow, index: usize) -> Result<&bindings::Paragraph> {
        self.handles.get(&flow).and_then(|all| all.get(index)).ok_or_else(moved)
    }

    pub fn paragraph(&self, flow: Flow, index: usize) -> &'a Paragraph {
        self.map.paragraph(flow, index)
    }

    /// From the start of one paragraph to the end of another, with its mark.
    pub fn whole(&self, flow: Flow, range: Range<usize>) -> Result<bindings::Range> {
        let whole = |index| {
            Ok(self
                .handle(flow, index)?
                .get_range(Some(bindings::ParagraphGetRangeLocation::Whole)))
        };
        if range.len() == 1 {
            whole(range.start)
        } else {
            Ok(whole(range.start)?.expand_to(&whole(range.end.saturating_sub(1))?))
        }
    }

    pub fn content(&self, flow: Flow, index: usize) -> Result<bindings::Range> {
        Ok(self.handle(flow, index)?.get_range(Some(bindings::ParagraphGetRangeLocation::Content)))
    }

    /// One batch. `queue` cannot fail half-way, as a later batch would carry along what it had queued.
    pub async fn write(&self, is_tracked: bool, queue: impl FnOnce()) -> Result<()> {
        let pen = self.pen;
        if !pen.is_tidying.get() {
            pen.job_control.allow_write()?;
        }
        if pen.is_tracking() != is_tracked {
            pen.switched.set(Some(is_tracked));
            self.live.root.set_change_tracking_mode(tracking::mode(is_tracked));
        }
        queue();
        pen.current.take();
        self.live.batch.send().await
    }

    /// Runs `calls` as one batch, if there are any.
    pub async fn run(&self, is_tracked: bool, calls: Calls<'_>) -> Result<()> {
        if calls.0.is_empty() {
            return Ok(());
        }
        self.write(is_tracked, || calls.queue()).await
    }

    /// For each part of a paragraph, the hits of Word's search that cover its words, in order. One round trip.
    pub async fn find(
        &self,
        parts: &[(Flow, usize, Range<usize>)],
    ) -> Result<Vec<Vec<bindings::Range>>> {
        let (mut loads, mut searched, mut wanted) = (Vec::new(), HashMap::new(), Vec::new());
        for parts in parts.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
            let (flow, index, _) = parts[0];
            let (handle, paragraph) = (self.handle(flow, index)?, self.paragraph(flow, index));
            let locator = Locator::new(paragraph);
            for (.., range) in parts {
                let searches = paragraph
                    .findable(range.clone())
                    .into_iter()
                    .flat_map(|it| locator.searches(it));
                let searches = searches.map(|search| {
                    let load = *searched
                        .entry((flow, index, search.pattern.clone()))
                        .or_insert_with(|| {
                            let hits = handle.search(
                                &search.pattern,
                                Some(&SearchOptions { match_case: Some(true) }),
                            );
                            loads.push(hits.items(bindings::Range::TEXT));
                            loads.len() - 1
                        });
                    (load, search)
                });
                wanted.push(searches.collect::<Vec<_>>());
            }
        }
        let found = if loads.is_empty() { Vec::new() } else { self.live.batch.read(loads).await? };
        let ranges = parts.iter().zip(wanted).map(|(&(flow, index, _), searches)| {
            let hits = searches.into_iter().map(|(load, search)| {
                let hits: Vec<_> = found[load]
                    .iter()
                    .filter(|(_, text)| without_controls(text) == search.text)
                    .collect();
                let ordinal = search.choose(hits.len()).ok_or_else(|| {
                    let at =
                        place(self.map.flow(flow).paragraphs[index].0, index).label.to_lowercase();
                    Failure::host(format!(
                        "Word's search could not single out “{}” in {at}.",
                        clip(&search.text, 60)
                    ))
                    .advise("Tell the user what to change there by hand.")
                })?;
                Ok(hits[ordinal].0.clone())
            });
            hits.collect()
        });
        ranges.collect()
    }
}

/// Writes that are ready, and not yet queued.
#[derive(Default)]
pub struct Calls<'a>(Vec<Box<dyn FnOnce() + 'a>>);

impl<'a> Calls<'a> {
    pub fn add<T>(&mut self, call: impl FnOnce() -> T + 'a) {
        self.0.push(Box::new(move || drop(call())));
    }

    pub fn append(&mut self, later: Self) {
        self.0.extend(later.0);
    }

    pub fn queue(self) {
        self.0.into_iter().for_each(|call| call());
    }
}

/// From the first of some hits to the last.
pub fn spanning(hits: &[bindings::Range]) -> Option<bindings::Range> {
    match hits {
        [first, .., last] => Some(first.expand_to(last)),
        _ => hits.first().cloned(),
    }
}
