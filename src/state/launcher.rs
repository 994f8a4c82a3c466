//! The `deskhand` program, where that is what serves the pane.

use std::cell::Cell;

use deskhand_agent::providers::Request;
use deskhand_base::launcher::{DESCRIPTION, Launcher, expiry_warning};
use deskhand_session::ports::before;
use leptos::prelude::*;

use crate::browser::clock::{self, sleep};
use crate::browser::fetch;

const MAX_DESCRIPTION_BYTES: usize = 100_000;
const MAX_WAIT_MS: f64 = 5_000.0;

thread_local! {
    /// What it said last. A page has one origin, so there is one of these.
    static KNOWN: ArcRwSignal<Option<Launcher>> = ArcRwSignal::default();
    static IS_STATIC_SITE: Cell<bool> = const { Cell::new(false) };
}

/// Asks the launcher afresh, because a pane in a shared runtime outlives a launcher that is
/// restarted with other options.
pub async fn refresh() -> Option<Launcher> {
    if !IS_STATIC_SITE.get()
        && let Some(Some(answer)) = before(sleep(MAX_WAIT_MS), ask()).await
    {
        IS_STATIC_SITE.set(answer.is_none());
        KNOWN.with(|known| known.set(answer));
    }
    KNOWN.with(|known| known.get_untracked())
}

/// `None` without an answer, and `Some(None)` from a static site, whose file holds `null`.
async fn ask() -> Option<Option<Launcher>> {
    let request = Request {
        url: DESCRIPTION.to_owned(),
        headers: Vec::new(),
        body: None,
        optional: Vec::new(),
    };
    serde_json::from_str(&fetch::send(&request).await?.text(MAX_DESCRIPTION_BYTES).await).ok()
}

pub fn known() -> Option<Launcher> {
    KNOWN.with(|known| known.get())
}

pub fn certificate_warning() -> Option<String> {
    expiry_warning(known()?.expires, (clock::now() / 1000.0) as i64)
}
