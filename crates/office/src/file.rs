//! The whole document as bytes, through Office's older API of callbacks.

use deskhand_core::{Failure, FailureKind, Result};
use js_sys::{Promise, Uint8Array};
use serde_json::json;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::{JsFuture, spawn_local};

use super::error::failure;
use super::proxy::{Proxy, json};
use super::runtime::office;

const LARGEST_FILE: f64 = 500e6;
/// The most that Office allows.
const SLICE: u32 = 4 << 20;

#[derive(Clone, Copy)]
pub enum FileType {
    Compressed,
    Pdf,
}

/// Office has room for two open files, so this closes itself however the reading ends.
struct Open(Proxy);

impl Drop for Open {
    fn drop(&mut self) {
        self.0.call("closeAsync", &[]);
    }
}

async fn call(object: &Proxy, name: &str, arguments: &[JsValue]) -> Result<Proxy> {
    let answered = Promise::new(&mut |resolve, _| drop(object.call(name, &[arguments, &[resolve.into()]].concat())));
    object.check()?;
    let result = Proxy::new(JsFuture::from(answered).await.map_err(|error| failure(&error))?);
    match result.scalar::<String>("status")?.as_str() {
        "succeeded" => Ok(result.get("value")),
        _ => Err(failure(result.get("error").value())),
    }
}

pub async fn file(kind: FileType) -> Result<Vec<u8>> {
    let arguments =
        [json(if matches!(kind, FileType::Pdf) { "pdf" } else { "compressed" }), json(json!({"sliceSize": SLICE}))];
    // In a task of its own, so that a file that opens after Stop is closed too.
    let (sender, opened) = futures::channel::oneshot::channel();
    spawn_local(async move {
        _ = sender.send(call(&office().get("context").get("document"), "getFileAsync", &arguments).await.map(Open))
    });
    let file = opened.await.map_err(|_| Failure::host("Office did not open the file."))??;

    if file.0.scalar::<f64>("size")? > LARGEST_FILE {
        return Err(Failure::new(FailureKind::TooLarge, "The file is larger than 500 MB."));
    }
    let mut bytes = Vec::new();
    for index in 0..file.0.scalar::<u32>("sliceCount")? {
        let slice = call(&file.0, "getSliceAsync", &[index.into()]).await?;
        bytes.extend(Uint8Array::new(slice.get("data").value()).to_vec());
    }
    Ok(bytes)
}
