//! Track Changes: its state for a batch of writes, and the switch beside the message box.

use std::cell::RefCell;

use deskhand_base::Result;
use deskhand_office::{Class, Office};
use deskhand_tools::Switch;
use futures::future::LocalBoxFuture;

use crate::bindings::{self, ChangeTrackingMode};

/// Whether Word is to record a batch of writes as tracked changes.
#[derive(Clone, Copy, PartialEq)]
pub enum Tracking {
    On,
    Off,
}

impl From<bool> for Tracking {
    fn from(is_on: bool) -> Self {
        if is_on { Self::On } else { Self::Off }
    }
}

impl Tracking {
    pub fn mode(self) -> ChangeTrackingMode {
        match self {
            Self::On => ChangeTrackingMode::TrackAll,
            Self::Off => ChangeTrackingMode::Off,
        }
    }
}

type Listener = Box<dyn Fn(bool)>;

pub struct TrackChanges {
    office: Office,
    listener: RefCell<Option<Listener>>,
}

impl TrackChanges {
    pub fn new(office: Office) -> Self {
        Self { office, listener: RefCell::default() }
    }

    /// Tells the listener of a mode that was read, and gives whether it is on. Word has no event
    /// for Track Changes, so every read of the document calls this.
    pub fn observe(&self, mode: ChangeTrackingMode) -> bool {
        let is_on = mode != ChangeTrackingMode::Off;
        if let Some(listener) = &*self.listener.borrow() {
            listener(is_on);
        }
        is_on
    }
}

impl Switch for TrackChanges {
    fn label(&self) -> &'static str {
        "Track changes"
    }

    fn watch(&self, listener: Listener) {
        self.listener.replace(Some(listener));
    }

    fn turn(&self, wanted: Option<bool>) -> LocalBoxFuture<'_, Result<()>> {
        Box::pin(async move {
            let (batch, root) = self.office.open::<bindings::Document>().await?;
            if let Some(is_on) = wanted {
                root.set_change_tracking_mode(Tracking::from(is_on).mode());
            }
            self.observe(batch.read(root.load(bindings::Document::CHANGE_TRACKING_MODE)).await?);
            Ok(())
        })
    }
}
