//! Passes the pane's requests to an address that was named on the command line.

use std::time::Duration;

use deskhand_base::BaseUrl;
use deskhand_base::launcher::UPSTREAM;
use http_body_util::{BodyExt, Either, Full, LengthLimitError, Limited};
use hyper::body::{Bytes, Incoming};
use hyper::header::{self, HeaderName, HeaderValue};
use hyper::{HeaderMap, Method, Request, StatusCode};
use hyper_rustls::{HttpsConnector, HttpsConnectorBuilder};
use hyper_util::client::legacy::Client;
use hyper_util::client::legacy::connect::HttpConnector;
use hyper_util::rt::TokioExecutor;
use rustls::{ClientConfig, RootCertStore};

use super::{Refusal, Response};
use crate::identity::crypto;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(20);
/// A request is held in memory before it is forwarded, so its size has a limit.
const MAX_REQUEST_BYTES: usize = 100_000_000;

/// The headers that the browser adds, or that concern only the hop to here. The rest are the
/// user's: the key and custom headers.
const DROPPED_REQUEST_HEADERS: [&str; 13] = [
    UPSTREAM,
    "accept-encoding",
    "connection",
    "cookie",
    "expect",
    "host",
    "keep-alive",
    "origin",
    "referer",
    "te",
    "trailer",
    "transfer-encoding",
    "upgrade",
];

/// The headers that the pane reads. Nothing else, such as a cookie or a `Location`, may take effect
/// at the pane's origin.
const KEPT_RESPONSE_HEADERS: [&str; 4] =
    ["content-encoding", "content-type", "retry-after", "retry-after-ms"];

pub struct Forward {
    upstreams: Vec<BaseUrl>,
    /// It follows no redirect and keeps no cookie.
    client: Client<HttpsConnector<HttpConnector>, Full<Bytes>>,
}

impl Forward {
    pub fn new(upstreams: Vec<BaseUrl>) -> anyhow::Result<Self> {
        // The system's authorities are trusted, because a company's gateway is often signed by the
        // company's own.
        let mut roots = RootCertStore::empty();
        if upstreams.iter().any(BaseUrl::is_encrypted) {
            roots.add_parsable_certificates(rustls_native_certs::load_native_certs().certs);
        }
        let mut tcp = HttpConnector::new();
        tcp.enforce_http(false);
        tcp.set_nodelay(true);
        tcp.set_connect_timeout(Some(CONNECT_TIMEOUT));
        let tls =
            ClientConfig::builder_with_provider(crypto()).with_safe_default_protocol_versions()?;
        let tls = tls.with_root_certificates(roots).with_no_client_auth();
        let connector =
            HttpsConnectorBuilder::new().with_tls_config(tls).https_or_http().enable_http1();
        Ok(Self {
            upstreams,
            client: Client::builder(TokioExecutor::new()).build(connector.wrap_connector(tcp)),
        })
    }

    /// Forwards a request to the path `rest`, which starts with a slash. When the pane hangs up,
    /// the future or the body is dropped, which hangs up upstream.
    pub async fn pass(&self, rest: &str, request: Request<Incoming>) -> Result<Response, Refusal> {
        let (parts, body) = request.into_parts();
        // The body is read before any refusal. Closing a socket with unread bytes resets it, and
        // the browser then reports a network fault in place of the refusal's message.
        let body = read_body(body).await?;
        let upstream = self.named_upstream(&parts.headers)?;
        if !matches!(parts.method, Method::GET | Method::POST) {
            return Err((
                StatusCode::METHOD_NOT_ALLOWED,
                "Only GET and POST are forwarded.".to_owned(),
            ));
        }
        let mut request = Request::new(Full::new(body));
        *request.method_mut() = parts.method;
        *request.headers_mut() = filter_headers(&parts.headers, |name| {
            !DROPPED_REQUEST_HEADERS.contains(&name)
                && !name.starts_with("sec-")
                && !name.starts_with("proxy-")
        });
        *request.uri_mut() =
            format!("{}{rest}", upstream.without_query()).parse().map_err(|error| {
                (StatusCode::BAD_REQUEST, format!("The path cannot be forwarded: {error}."))
            })?;

        let answer = self
            .client
            .request(request)
            .await
            .map_err(|error| unreachable(upstream, error.into()))?;
        let mut response = answer.map(Either::Right);
        *response.version_mut() = parts.version;
        *response.headers_mut() =
            filter_headers(response.headers(), |name| KEPT_RESPONSE_HEADERS.contains(&name));
        let inert = HeaderValue::from_static("sandbox; default-src 'none'");
        response.headers_mut().insert(header::CONTENT_SECURITY_POLICY, inert);
        Ok(response)
    }

    /// The pane names the address that its key belongs to. Any but one of ours is refused, and
    /// never replaced.
    fn named_upstream(&self, headers: &HeaderMap) -> Result<&BaseUrl, Refusal> {
        let named = headers.get(UPSTREAM).and_then(|value| value.to_str().ok());
        self.upstreams.iter().find(|upstream| named == Some(&upstream.to_string())).ok_or_else(
            || {
                let message =
                    "The deskhand program does not forward this address, so nothing was sent. Name \
                     it with `deskhand install --forward URL`.";
                (StatusCode::FORBIDDEN, message.to_owned())
            },
        )
    }
}

async fn read_body(body: Incoming) -> Result<Bytes, Refusal> {
    match Limited::new(body, MAX_REQUEST_BYTES).collect().await {
        Ok(body) => Ok(body.to_bytes()),
        Err(error) if error.is::<LengthLimitError>() => {
            let message = "The deskhand program forwards no request of more than 100 MB.";
            Err((StatusCode::PAYLOAD_TOO_LARGE, message.to_owned()))
        }
        Err(error) => {
            Err((StatusCode::BAD_REQUEST, format!("The request cannot be read: {error}.")))
        }
    }
}
fn filter_headers(headers: &HeaderMap, is_kept: impl Fn(&str) -> bool) -> HeaderMap {
    let copy = |(name, value): (&HeaderName, &HeaderValue)| (name.clone(), value.clone());
    headers.iter().filter(|(name, _)| is_kept(name.as_str())).map(copy).collect()
}

fn unreachable(upstream: &BaseUrl, error: anyhow::Error) -> Refusal {
    let message = format!(
        "The deskhand program got no answer from {}: {}. Check that the server is running, and its \
         address.",
        upstream.host(),
        error.root_cause()
    );
    (StatusCode::BAD_GATEWAY, message)
}
