//! The only way out of the pane.

use deskhand_agent::providers::{Request, launcher};
use futures::StreamExt;
use futures::future::ready;
use futures::stream::LocalBoxStream;
use gloo_net::http;
use js_sys::Uint8Array;
use web_sys::{
    AbortController, Headers, ReferrerPolicy, RequestCredentials, RequestInit, RequestMode,
    RequestRedirect,
};

/// Dropping it, or the future that gives it, ends the request.
pub struct Response {
    pub status: u16,
    /// In seconds. Few providers let a page read it.
    pub retry_after: Option<f64>,
    /// The launcher answered in place of the address that it forwards.
    pub is_refusal: bool,
    chunks: LocalBoxStream<'static, Vec<u8>>,
    _abort: Abort,
}

struct Abort(AbortController);

impl Drop for Abort {
    fn drop(&mut self) {
        self.0.abort();
    }
}

fn options(method: &str, abort: &Abort) -> RequestInit {
    let options = RequestInit::new();
    options.set_method(method);
    options.set_signal(Some(&abort.0.signal()));
    options.set_credentials(RequestCredentials::Omit);
    // No provider gets a referrer. With `NoReferrer`, a browser may give the launcher `Origin: null`.
    options.set_referrer_policy(ReferrerPolicy::SameOrigin);
    options
}

/// gloo-net's own builder is not used, because it appends `&` to an address that has a query.
async fn fetch(url: &str, options: &RequestInit) -> Option<http::Response> {
    http::Request::from(web_sys::Request::new_with_str_and_init(url, options).ok()?)
        .send()
        .await
        .ok()
}

/// `None` where the browser gives no response. It never says why.
pub async fn send(Request { url, headers, body, .. }: &Request) -> Option<Response> {
    let (abort, all) = (Abort(AbortController::new().ok()?), Headers::new().ok()?);
    headers.iter().try_for_each(|(name, value)| all.set(name, value)).ok()?;
    let options = options(if body.is_some() { "POST" } else { "GET" }, &abort);
    options.set_headers(&all);
    options.set_body(&body.as_deref().into());
    // A redirect would carry the key and the document to an address that the user never chose. It gives status 0.
    options.set_redirect(RequestRedirect::Manual);
    let response = fetch(url, &options).await?;
    let seconds = |header, unit: f64| {
        Some(response.headers().get(header)?.trim().parse::<f64>().ok()? * unit)
    };
    let retry_after = seconds("retry-after-ms", 0.001).or_else(|| seconds("retry-after", 1.0));
    let chunks = futures::stream::iter(response.body())
        .flat_map(|body| wasm_streams::ReadableStream::from_raw(body).into_stream());
    let chunks = chunks
        .take_while(|chunk| ready(chunk.is_ok()))
        .map(|chunk| Uint8Array::new(&chunk.unwrap_or_default()).to_vec());
    let is_refusal = response.headers().has(launcher::REFUSAL);
    Some(Response {
        status: response.status(),
        retry_after,
        is_refusal,
        chunks: chunks.boxed_local(),
        _abort: abort,
    })
}

/// Whether anything answers at `url`, even if CORS hides the answer. The request has no key and no body.
pub async fn is_listening(url: &str) -> bool {
    let Ok(abort) = AbortController::new().map(Abort) else { return false };
    let options = options("HEAD", &abort);
    options.set_mode(RequestMode::NoCors);
    fetch(url, &options).await.is_some()
}

impl Response {
    /// `None` at the end, and where the connection breaks.
    pub async fn chunk(&mut self) -> Option<Vec<u8>> {
        self.chunks.next().await
    }

    /// As much of the body as arrives, up to about `limit` bytes.
    pub async fn text(mut self, limit: usize) -> String {
        let mut bytes = Vec::new();
        while bytes.len() < limit
            && let Some(chunk) = self.chunk().await
        {
            bytes.extend(chunk);
        }
        String::from_utf8_lossy(&bytes).into_owned()
    }
}
