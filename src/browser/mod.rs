//! The web platform: the network, storage and the page, as the session's ports need them.
//! Nothing here knows Office.

pub mod clock;
pub mod device;
pub mod fetch;
mod files;
pub mod page;
pub mod readers;
mod sandbox;
pub mod storage;
mod vault;

use wasm_bindgen::{JsCast, JsValue};

fn message(error: &JsValue) -> String {
    error
        .dyn_ref::<js_sys::Error>()
        .map_or_else(|| format!("{error:?}"), |error| error.message().into())
}
