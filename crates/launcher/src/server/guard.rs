//! The checks on every request, and the security headers of every response.
//!
//! Any web page can send requests to a loopback port, and can read the answers after rebinding its
//! own name to it.

use hyper::header::{self, HeaderValue};
use hyper::{HeaderMap, Request, StatusCode};
use percent_encoding::percent_decode_str;

use super::Refusal;

/// The one file that other origins may read. Office on the web fetches it from its own origin, and
/// it is the same for everyone.
pub const SHORTCUTS: &str = "assets/shortcuts.json";

/// The part of the content security policy that only a header can carry. Each page has the rest in
/// itself, where it also holds on a static site.
const FRAME_POLICY: &str = "frame-ancestors 'self' https://*.officeapps.live.com \
                            https://onedrive.live.com https://*.office.com https://*.office365.com \
                            https://*.microsoft365.com https://*.cloud.microsoft \
                            https://*.sharepoint.com https://teams.microsoft.com";

pub fn admit<Body>(request: &Request<Body>, port: u16) -> Result<(), Refusal> {
    let text = |name| {
        request.headers().get(name).map(|value| value.to_str().unwrap_or_default().to_lowercase())
    };
    let host = text(header::HOST).unwrap_or_default();
    // Browsers leave the default port out of the header.
    let name = match host.strip_suffix(&format!(":{port}")) {
        None if port == 443 => Some(host.as_str()),
        name => name,
    };
    if !matches!(name, Some("localhost" | "127.0.0.1" | "[::1]")) {
        return Err((
            StatusCode::FORBIDDEN,
            format!("Deskhand answers only to the name localhost:{port}."),
        ));
    }
    let path = request.uri().path();
    let is_foreign = text(header::ORIGIN).is_some_and(|origin| origin != format!("https://{host}"));
    if is_foreign && path.strip_prefix('/') != Some(SHORTCUTS) {
        return Err((
            StatusCode::FORBIDDEN,
            "Deskhand takes no requests from other sites.".to_owned(),
        ));
    }
    if climbs(path) {
        return Err((
            StatusCode::BAD_REQUEST,
            "A path cannot hold `..` or a backslash.".to_owned(),
        ));
    }
    Ok(())
}

/// Whether any server might read `path` as leading out of its folder. Some decode a path twice.
pub fn climbs(path: &str) -> bool {
    let once = percent_decode_str(path).decode_utf8_lossy();
    let twice = percent_decode_str(&once).decode_utf8_lossy();
    twice.contains("..")
        || twice.contains(|character: char| character == '\\' || character.is_control())
}

/// Adds the security headers. There is no HSTS, which would bind every other port of localhost too.
pub fn secure(headers: &mut HeaderMap) {
    for (name, value) in [
        (header::CONTENT_SECURITY_POLICY, FRAME_POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "same-origin"),
        (header::CACHE_CONTROL, "no-store"),
    ] {
        headers.entry(name).or_insert(HeaderValue::from_static(value));
    }
}
