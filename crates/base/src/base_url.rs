//! A provider's address, checked and normalised, because a key belongs to exactly one address.

use std::fmt;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct BaseUrl(String);

/// People paste the address of the endpoint as often as that of its base.
const ENDPOINTS: [&str; 3] = ["/chat/completions", "/responses", "/messages"];

impl BaseUrl {
    pub fn parse(typed: &str) -> Result<Self, &'static str> {
        let (scheme, rest) = typed.trim().split_once("://").unwrap_or_default();
        let scheme = scheme.to_ascii_lowercase();
        if scheme != "https" && scheme != "http" {
            return Err("The address must start with https:// or http://.");
        }
        if rest.contains(|c: char| c.is_whitespace() || c.is_control() || matches!(c, '\\' | '#')) {
            return Err("The address cannot hold a space, a backslash or a #.");
        }
        let (location, query) = rest.split_at(rest.find('?').unwrap_or(rest.len()));
        let (host, path) = location.split_at(location.find('/').unwrap_or(location.len()));
        if host.is_empty() || host.starts_with(':') {
            return Err("The address names no server.");
        }
        if host.contains(['{', '}']) {
            return Err("Put the name of your resource in place of {resource}.");
        }
        if host.contains('@') {
            return Err("The address cannot hold a user name or a password.");
        }
        let path = path.trim_end_matches('/');
        let path =
            ENDPOINTS.iter().find_map(|endpoint| path.strip_suffix(endpoint)).unwrap_or(path);
        Ok(Self(format!("{scheme}://{}{path}{query}", host.to_lowercase())))
    }

    /// The server, with its port.
    pub fn host(&self) -> &str {
        self.0.split(['/', '?']).nth(2).unwrap_or_default()
    }

    pub fn is_encrypted(&self) -> bool {
        self.0.starts_with("https:")
    }

    pub fn is_on_this_computer(&self) -> bool {
        let name = match self.host().rsplit_once(':') {
            // The last colon of `[::1]` starts no port.
            Some((name, port)) if !port.ends_with(']') => name,
            _ => self.host(),
        };
        let ip = name.trim_matches(['[', ']']).parse::<std::net::IpAddr>();
        name == "localhost" || ip.is_ok_and(|ip| ip.is_loopback())
    }

    pub fn without_query(&self) -> &str {
        self.0.split_once('?').map_or(&self.0, |(location, _)| location)
    }

    /// Appends `path`, which goes before the base's own query, such as Azure's `api-version`.
    pub fn join(&self, path: &str) -> String {
        match self.0.split_once('?') {
            Some((base, query)) => {
                format!("{base}{path}{}{query}", if path.contains('?') { '&' } else { '?' })
            }
            None => format!("{}{path}", self.0),
        }
    }
}

/// Percent-encodes text for use as one segment of a path, or one value of a query.
pub fn encoded(text: &str) -> String {
    const UNSAFE: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_');
    utf8_percent_encode(text, UNSAFE).to_string()
}

impl TryFrom<String> for BaseUrl {
    type Error = &'static str;

    fn try_from(stored: String) -> Result<Self, Self::Error> {
        Self::parse(&stored)
    }
}

impl fmt::Display for BaseUrl {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_an_address_gives_the_same_one() {
        for typed in
            ["https://a.test/v1", " HTTPS://A.test/v1/ ", "https://a.test/v1/chat/completions"]
        {
            assert_eq!(BaseUrl::parse(typed).unwrap().join("/x"), "https://a.test/v1/x");
        }
        let with_query = BaseUrl::parse("http://a.test:81?v=1").unwrap();
        assert_eq!(
            (with_query.host(), with_query.join("/x").as_str()),
            ("a.test:81", "http://a.test:81/x?v=1")
        );
    }

    #[test]
    fn what_is_no_plain_web_address_is_refused() {
        for typed in [
            "",
            "a.test/v1",
            "ftp://a.test",
            "https://",
            "https:///v1",
            "https://me@a.test",
            "https://a.test\\b",
        ] {
            assert!(BaseUrl::parse(typed).is_err(), "{typed}");
        }
    }
}
