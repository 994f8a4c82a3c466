//! The only way out of the pane.

use deskhand_core::providers::Request;
use futures::StreamExt;
use futures::stream::LocalBoxStream;
use js_sys::Uint8Array;
use web_sys::{AbortController, ReferrerPolicy, RequestCredentials, RequestRedirect};

use super::message;

/// Dropping it, or the future that gives it, ends the request.
pub struct Response {
    pub status: u16,
    chunks: LocalBoxStream<'static, Result<Vec<u8>, String>>,
    _abort: Abort,
}

struct Abort(AbortController);

impl Drop for Abort {
    fn drop(&mut self) {
        self.0.abort();
    }
}

/// An error holds the browser's own words, which seldom name the cause.
pub async fn send(Request { url, headers, body }: Request) -> Result<Response, String> {
    let abort = Abort(AbortController::new().map_err(|error| message(&error))?);
    let builder = gloo_net::http::Request::post(&url)
        .abort_signal(Some(&abort.0.signal()))
        // A redirect would carry the key and the document to an address that the user never chose.
        .redirect(RequestRedirect::Error)
        .credentials(RequestCredentials::Omit)
        .referrer_policy(ReferrerPolicy::NoReferrer);
    let builder = headers.iter().fold(builder, |builder, (name, value)| builder.header(name, value));
    let request = builder.body(body).map_err(|error| error.to_string())?;
    let response = request.send().await.map_err(|error| error.to_string())?;
    let chunks = futures::stream::iter(response.body())
        .flat_map(|body| wasm_streams::ReadableStream::from_raw(body).into_stream());
    let chunks =
        chunks.map(|chunk| chunk.map(|bytes| Uint8Array::new(&bytes).to_vec()).map_err(|error| message(&error)));
    Ok(Response { status: response.status(), chunks: chunks.boxed_local(), _abort: abort })
}

impl Response {
    pub async fn chunk(&mut self) -> Option<Result<Vec<u8>, String>> {
        self.chunks.next().await
    }

    /// As much of the body as arrives, up to about `limit` bytes.
    pub async fn text(mut self, limit: usize) -> String {
        let mut bytes = Vec::new();
        while bytes.len() < limit
            && let Some(Ok(chunk)) = self.chunk().await
        {
            bytes.extend(chunk);
        }
        String::from_utf8_lossy(&bytes).into_owned()
    }
}
