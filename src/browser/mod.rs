//! The web platform: the network, storage and the page. Nothing here knows Office.

pub mod clock;
pub mod fetch;
pub mod files;
pub mod page;
pub mod readers;
pub mod sandbox;
pub mod storage;
pub mod vault;

use wasm_bindgen::{JsCast, JsValue};

fn message(error: &JsValue) -> String {
    error
        .dyn_ref::<js_sys::Error>()
        .map_or_else(|| format!("{error:?}"), |error| error.message().into())
}
