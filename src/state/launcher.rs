//! The `deskhand` program, where that is what serves the pane.

use std::cell::Cell;

use deskhand_agent::providers::Request;
use deskhand_base::launcher::{DESCRIPTION, Launcher, expiry_warning};
use leptos::prelude::*;

use crate::browser::clock::{self, before, sleep};
use crate::browser::fetch;

const LARGEST_DESCRIPTION: usize = 100_000;
const LONGEST_WAIT: f64 = 5_000.0;

thread_local! {
    /// What it said last. A page has one origin, so there is one of these.
    static KNOWN: ArcRwSignal<Option<Launcher>> = ArcRwSignal::default();
    static IS_STATIC_SITE: Cell<bool> = const { Cell::new(false) };
}

/// Asks afresh, because a pane in a shared runtime outlives a launcher that is restarted with other options.
pub async fn refresh() -> Option<Launcher> {
    if !IS_STATIC_SITE.get()
        && let Some(Some(answer)) = before(sleep(LONGEST_WAIT), ask()).await
    {
        IS_STATIC_SITE.set(answer.is_none());
        KNOWN.with(|known| known.set(answer));
    }
    KNOWN.with(|known| known.get_untracked())
}

async fn ask() -> Option<Option<Launcher>> {
    let request = Request {
        url: DESCRIPTION.to_owned(),
        headers: Vec::new(),
        body: None,
        optional: Vec::new(),
    };
    serde_json::from_str(&fetch::send(&request).await?.text(LARGEST_DESCRIPTION).await).ok()
}

pub fn known() -> Option<Launcher> {
    KNOWN.with(|known| known.get())
}

pub fn certificate_warning() -> Option<String> {
    expiry_warning(known()?.expires, (clock::now() / 1000.0) as i64)
}
