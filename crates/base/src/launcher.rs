//! What the pane and the `deskhand` program that serves it agree on.

use serde::{Deserialize, Serialize};

use super::{BaseUrl, Request};

/// Where the launcher describes itself. The bundle's own file holds `null`, so a static site answers too.
pub const DESCRIPTION: &str = "assets/launcher.json";
/// What follows this in a path follows the upstream's base address.
pub const FORWARD: &str = "forward";
/// The header in which the pane names the address that its key belongs to.
pub const UPSTREAM: &str = "deskhand-upstream";
/// Marks a response whose text is the launcher's own, and not the upstream's.
pub const REFUSAL: &str = "deskhand-refusal";

const DAY: i64 = 86_400;
const RENEWAL_DAYS: i64 = 30;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Launcher {
    pub version: String,
    /// When its certificate does, in seconds since 1970.
    pub expires: i64,
    pub forwards: Vec<BaseUrl>,
}

impl Launcher {
    /// The same request by way of the pane's own origin, if `base` is an address that the launcher forwards.
    pub fn reroute(&self, base: &BaseUrl, request: &Request) -> Option<Request> {
        let rest = request.url.strip_prefix(base.without_query()).filter(|_| self.forwards.contains(base))?;
        let mut headers = request.headers.clone();
        headers.push((UPSTREAM.to_owned(), base.to_string()));
        Some(Request { url: format!("{FORWARD}{rest}"), headers, body: request.body.clone(), optional: Vec::new() })
    }
}

/// Such as "expires in 3 days", once a certificate is due for renewal. Times are in seconds since 1970.
pub fn expiry_warning(expires: i64, now: i64) -> Option<String> {
    match expires.saturating_sub(now).div_euclid(DAY) {
        ..0 => Some("has expired".to_owned()),
        0 | 1 => Some("expires within two days".to_owned()),
        days @ ..RENEWAL_DAYS => Some(format!("expires in {days} days")),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_very_address_is_rerouted() {
        let forwards = ["http://a.test/v1", "https://b.test/x?v=1"].map(|it| BaseUrl::parse(it).unwrap()).to_vec();
        let launcher = Launcher { version: String::new(), expires: 0, forwards };
        for (typed, route) in [
            ("HTTP://a.test/v1/", Some("forward/models")),
            ("https://b.test/x?v=1", Some("forward/models?v=1")),
            ("https://b.test/x", None),
            ("http://a.test/v10", None),
            ("http://a.test/v1/more", None),
            ("https://a.test/v1", None),
        ] {
            let base = BaseUrl::parse(typed).unwrap();
            let request = Request { url: base.join("/models"), headers: Vec::new(), body: None, optional: Vec::new() };
            let rerouted = launcher.reroute(&base, &request).map(|request| (request.url, request.headers));
            assert_eq!(rerouted, route.map(|url| (url.to_owned(), vec![(UPSTREAM.to_owned(), base.to_string())])));
        }
    }

    #[test]
    fn the_warning_starts_thirty_days_ahead() {
        for (left, warning) in [
            (30 * DAY, None),
            (30 * DAY - 1, Some("expires in 29 days")),
            (DAY, Some("expires within two days")),
            (-1, Some("has expired")),
        ] {
            assert_eq!(expiry_warning(1_000 + left, 1_000).as_deref(), warning);
        }
    }
}
