//! Sending a request by way of the launcher, for a provider that a page cannot reach by itself.

use deskhand_base::launcher::{FORWARD, Launcher, UPSTREAM};

use super::{BaseUrl, Request};

impl Request {
    /// The same request by way of the pane's own origin, if the launcher forwards `base`.
    pub fn through(&self, launcher: &Launcher, base: &BaseUrl) -> Option<Request> {
        if !launcher.forwards.contains(base) {
            return None;
        }
        let rest = self.url.strip_prefix(base.without_query())?;
        let mut headers = self.headers.clone();
        headers.push((UPSTREAM.to_owned(), base.to_string()));
        let url = format!("{FORWARD}{rest}");
        Some(Request { url, headers, body: self.body.clone(), optional: Vec::new() })
    }
}

#[test]
fn only_the_very_address_is_rerouted() {
    let forwards = ["http://a.test/v1", "https://b.test/x?v=1"]
        .map(|url| BaseUrl::parse(url).unwrap())
        .to_vec();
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
        let request = Request {
            url: base.join("/models"),
            headers: Vec::new(),
            body: None,
            optional: Vec::new(),
        };
        let rerouted =
            request.through(&launcher, &base).map(|request| (request.url, request.headers));
        assert_eq!(
            rerouted,
            route.map(|url| (url.to_owned(), vec![(UPSTREAM.to_owned(), base.to_string())]))
        );
    }
}
