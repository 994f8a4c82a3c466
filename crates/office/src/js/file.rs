//! The whole document as bytes, through Office's older API of callbacks.

use futures::channel::oneshot;
use js_sys::{Promise, Uint8Array};
use serde_json::json;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::{JsFuture, spawn_local};

use super::{Connection, Proxy, context, json, office_error};
use crate::FileType;
use crate::error::OfficeError;

/// The largest slice that Office allows.
const SLICE_BYTES: u32 = 4 << 20;

/// Office has room for two open files, so this closes itself however the reading ends.
struct OpenFile(Proxy);

impl Drop for OpenFile {
    fn drop(&mut self) {
        self.0.call("closeAsync", &[]);
    }
}

impl OpenFile {
    fn number(&self, name: &str) -> Result<f64, OfficeError> {
        let missing = || OfficeError { code: format!("a file without a {name}"), message: None };
        self.0.get(name).value().as_f64().ok_or_else(missing)
    }
}

async fn call(object: &Proxy, name: &str, arguments: &[JsValue]) -> Result<Proxy, OfficeError> {
    let answered = Promise::new(&mut |resolve, _| {
        object.call(name, &[arguments, &[resolve.into()]].concat());
    });
    object.check()?;
    let result = Proxy::new(JsFuture::from(answered).await.map_err(|error| office_error(&error))?);
    if result.get("status").value() == "succeeded" {
        Ok(result.get("value"))
    } else {
        Err(office_error(result.get("error").value()))
    }
}

impl Connection {
    /// `None` if the file has more than `max_bytes`.
    pub async fn file(
        &self,
        kind: FileType,
        max_bytes: f64,
    ) -> Result<Option<Vec<u8>>, OfficeError> {
        let kind = match kind {
            FileType::Pdf => "pdf",
            FileType::Compressed => "compressed",
        };
        let arguments = [json(kind), json(json!({"sliceSize": SLICE_BYTES}))];
        // The file is opened in a task of its own, so that one that opens after Stop is closed too.
        let (sender, opened) = oneshot::channel();
        spawn_local(async move {
            let file = call(&context().get("document"), "getFileAsync", &arguments).await;
            sender.send(file.map(OpenFile)).ok();
        });
        let file = opened.await.map_err(|_| office_error(&JsValue::UNDEFINED))??;

        if file.number("size")? > max_bytes {
            return Ok(None);
        }
        let mut bytes = Vec::new();
        for index in 0..file.number("sliceCount")? as u32 {
            let slice = call(&file.0, "getSliceAsync", &[index.into()]).await?;
            bytes.extend(Uint8Array::new(slice.get("data").value()).to_vec());
        }
        Ok(Some(bytes))
    }
}
