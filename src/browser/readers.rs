//! Files that the user picks, drops or pastes. Their readers are in `assets/readers`, and load on
//! first use.

use js_sys::{Array, Reflect};
use wasm_bindgen::prelude::*;

use super::message;

#[wasm_bindgen]
extern "C" {
    #[derive(Clone)]
    pub type File;
    type Readers;

    #[wasm_bindgen(method, getter)]
    pub fn name(this: &File) -> String;
    #[wasm_bindgen(method, getter)]
    pub fn size(this: &File) -> f64;
    #[wasm_bindgen(catch, method, js_name = arrayBuffer)]
    async fn array_buffer(this: &File) -> Result<JsValue, JsValue>;

    #[wasm_bindgen(catch, js_name = loadReaders)]
    async fn load() -> Result<JsValue, JsValue>;
    #[wasm_bindgen(catch, method)]
    async fn read(this: &Readers, file: &File) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(catch, method)]
    async fn draw(this: &Readers, original: &JsValue, page: usize) -> Result<JsValue, JsValue>;
}

/// What an event's `target`, `dataTransfer` or `clipboardData` lists as `files` or `types`.
fn listed(event: &JsValue, holder: &str, list: &str) -> Vec<JsValue> {
    let found =
        Reflect::get(event, &holder.into()).and_then(|holder| Reflect::get(&holder, &list.into()));
    found
        .ok()
        .filter(JsValue::is_object)
        .map(|list| Array::from(&list).to_vec())
        .unwrap_or_default()
}

pub fn files(event: &JsValue, holder: &str) -> Vec<File> {
    listed(event, holder, "files").into_iter().map(JsCast::unchecked_into).collect()
}

pub fn carries(event: &JsValue, holder: &str, kind: &str) -> bool {
    listed(event, holder, "types").iter().any(|carried| carried == kind)
}

async fn json(
    work: impl AsyncFnOnce(Readers) -> Result<JsValue, JsValue>,
) -> Result<String, String> {
    let outcome = async { work(load().await?.unchecked_into()).await };
    outcome.await.map(|json| json.as_string().unwrap_or_default()).map_err(|error| message(&error))
}

impl File {
    /// What its reader makes of it, as JSON.
    pub async fn contents(&self) -> Result<String, String> {
        json(async |readers| readers.read(self).await).await
    }

    /// Its bytes, which stay outside the WebAssembly's memory.
    pub async fn bytes(&self) -> Option<JsValue> {
        self.array_buffer().await.ok()
    }
}

/// A page of a PDF, as JSON.
pub async fn page(original: &JsValue, number: usize) -> Result<String, String> {
    json(async |readers| readers.draw(original, number).await).await
}
