//! The *Track changes* switch.

use std::cell::RefCell;

use deskhand_base::Result;

use crate::bindings::{ChangeTrackingMode, Document};
use deskhand_office::{Batch, Class};
use deskhand_tools::Switch;

type Listener = Box<dyn Fn(bool)>;

thread_local! {
    static LISTENER: RefCell<Option<Listener>> = RefCell::default();
}

pub const SWITCH: Switch = Switch {
    label: "Track changes",
    needs: Document::NEEDS_CHANGE_TRACKING_MODE,
    watch: |listener| LISTENER.set(Some(listener)),
    turn: |wanted| Box::pin(turn(wanted)),
};

/// Word has no event for it, so every read of the document tells the switch.
pub fn seen(mode: ChangeTrackingMode) -> bool {
    let is_on = mode != ChangeTrackingMode::Off;
    LISTENER.with_borrow(|listener| listener.iter().for_each(|tell| tell(is_on)));
    is_on
}

pub fn mode(is_on: bool) -> ChangeTrackingMode {
    if is_on { ChangeTrackingMode::TrackAll } else { ChangeTrackingMode::Off }
}

async fn turn(wanted: Option<bool>) -> Result<()> {
    let (batch, root) = Batch::open::<Document>().await?;
    wanted.into_iter().for_each(|is_on| root.set_change_tracking_mode(mode(is_on)));
    seen(batch.read(root.load(Document::CHANGE_TRACKING_MODE)).await?);
    Ok(())
}
