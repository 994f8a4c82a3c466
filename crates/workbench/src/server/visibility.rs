//! Whether the user has the pane open.

use std::sync::atomic::{AtomicU64, Ordering};

use axum::Json;
use axum::extract::State;
use serde::Deserialize;
use serde_json::{Value, json};

use super::control::parse;
use super::{Refusal, Shared, bad_request};
use crate::protocol::Document;

/// How often the pane was hidden or shown. With a count, the bridge misses no change between two
/// polls.
#[derive(Default)]
pub struct Visibility(AtomicU64);

fn is_visible_after(changes: u64) -> bool {
    changes.is_multiple_of(2)
}

impl Visibility {
    pub fn is_visible(&self) -> bool {
        is_visible_after(self.0.load(Ordering::SeqCst))
    }
}

pub async fn get<D: Document>(State(server): Shared<D>) -> Json<Value> {
    let changes = server.visibility.0.load(Ordering::SeqCst);
    Json(json!({"visible": is_visible_after(changes), "changes": changes}))
}

pub async fn set<D: Document>(
    State(server): Shared<D>,
    body: String,
) -> Result<Json<Value>, Refusal> {
    #[derive(Deserialize)]
    struct Body {
        visible: bool,
    }
    let Body { visible } = parse(&body)?;
    if server.site.profile.sets(D::APP).iter().all(|(set, _)| *set != "SharedRuntime") {
        return Err(bad_request(
            "this Office has no shared runtime, so its pane cannot be hidden, only unloaded",
        ));
    }
    let changes = &server.visibility.0;
    let count = changes.load(Ordering::SeqCst);
    if is_visible_after(count) != visible {
        changes.fetch_max(count + 1, Ordering::SeqCst);
    }
    Ok(Json(json!({})))
}
