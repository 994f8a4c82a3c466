//! The only way out of the pane.

use deskhand_agent::providers::Request;
use deskhand_base::launcher;
use deskhand_session::ports::Response;
use futures::StreamExt;
use futures::future::ready;
use gloo_net::http;
use js_sys::Uint8Array;
use web_sys::{
    AbortController, Headers, ReferrerPolicy, RequestCredentials, RequestInit, RequestMode,
    RequestRedirect,
};

/// Ends its request when it is dropped.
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

/// `None` where the browser gives no response. It never says why. Dropping the response, or this
/// future, ends the request.
pub async fn send(request: &Request) -> Option<Response> {
    let abort = Abort(AbortController::new().ok()?);
    let headers = Headers::new().ok()?;
    for (name, value) in &request.headers {
        headers.set(name, value).ok()?;
    }
    let options = options(if request.body.is_some() { "POST" } else { "GET" }, &abort);
    options.set_headers(&headers);
    options.set_body(&request.body.as_deref().into());
    // A redirect would carry the key and the document to an address that the user never chose. This
    // way it gives status 0.
    options.set_redirect(RequestRedirect::Manual);
    let response = fetch(&request.url, &options).await?;

    let number = |header| response.headers().get(header)?.trim().parse::<f64>().ok();
    let retry_after = number("retry-after-ms").map(|milliseconds| milliseconds * 0.001);
    let chunks = futures::stream::iter(response.body())
        .flat_map(|body| wasm_streams::ReadableStream::from_raw(body).into_stream())
        .take_while(|chunk| ready(chunk.is_ok()))
        .map(move |chunk| {
            // The stream owns the request, which therefore ends with it.
            let _request = &abort;
            Uint8Array::new(&chunk.unwrap_or_default()).to_vec()
        });
    Some(Response {
        status: response.status(),
        retry_after: retry_after.or_else(|| number("retry-after")),
        is_refusal: response.headers().has(launcher::REFUSAL),
        chunks: chunks.boxed_local(),
    })
}

/// Whether anything answers at `url`, even if CORS hides the answer. The request has no key and no body.
pub async fn is_listening(url: &str) -> bool {
    let Ok(abort) = AbortController::new().map(Abort) else { return false };
    let options = options("HEAD", &abort);
    options.set_mode(RequestMode::NoCors);
    fetch(url, &options).await.is_some()
}
