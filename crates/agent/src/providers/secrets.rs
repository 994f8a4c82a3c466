//! A connection's credentials: the key, and custom headers, which often hold a key too.

const MAX_HEADERS: usize = 20;
const MAX_VALUE_BYTES: usize = 8_000;

/// The headers that browsers silently drop from a request.
const RESERVED_HEADERS: [&str; 12] = [
    "host",
    "origin",
    "referer",
    "cookie",
    "connection",
    "content-length",
    "accept-encoding",
    "date",
    "te",
    "upgrade",
    "via",
    "transfer-encoding",
];

/// The key and the custom headers. The type has no `Debug`, so that it cannot end up in a log.
#[derive(Clone, Default, PartialEq)]
pub struct Secrets {
    pub key: Option<String>,
    pub headers: Vec<(String, String)>,
}

impl Secrets {
    /// `headers` has one `Name: value` on each line.
    pub fn parse(key: &str, headers: &str) -> Result<Self, String> {
        let key = key.trim();
        let key = key.strip_prefix("Bearer ").unwrap_or(key);
        if key.len() > MAX_VALUE_BYTES || !key.bytes().all(|byte| byte.is_ascii_graphic()) {
            return Err(
                "The key holds a space or an unusual character, or is too long. Copy it again."
                    .to_owned(),
            );
        }
        let lines = headers.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty());
        let headers = lines.map(|(line, number)| {
            header(line).map_err(|fault| format!("Line {number} of the headers {fault}."))
        });
        let headers: Vec<_> = headers.collect::<Result<_, _>>()?;
        if headers.len() > MAX_HEADERS {
            return Err(format!("There can be at most {MAX_HEADERS} custom headers."));
        }
        let key = if key.is_empty() { None } else { Some(key.to_owned()) };
        Ok(Self { key, headers })
    }

    pub fn has_key(&self) -> bool {
        self.key.is_some()
    }

    /// Takes the key of `saved`, unless there is one.
    pub fn or_key_of(self, saved: Self) -> Self {
        Self { key: self.key.or(saved.key), ..self }
    }

    pub fn header_lines(&self) -> String {
        self.headers
            .iter()
            .map(|(name, value)| format!("{name}: {value}"))
            .collect::<Vec<_>>()
            .join("\n")
    }

    /// Hides the secrets in a text that may repeat them, as some providers' errors do. Short values
    /// are left, since they may be ordinary words.
    pub fn redact(&self, text: &str) -> String {
        let values = self
            .headers
            .iter()
            .flat_map(|(_, value)| value.split(' '))
            .filter(|value| value.len() >= 8);
        let secrets = self.key.as_deref().filter(|key| key.len() >= 4).into_iter().chain(values);
        secrets.fold(text.to_owned(), |text, secret| text.replace(secret, "[secret]"))
    }
}

fn header(line: &str) -> Result<(String, String), &'static str> {
    let (name, value) = line
        .split_once(':')
        .map(|(name, value)| (name.trim(), value.trim()))
        .ok_or("needs the form Name: value")?;
    let lower = name.to_ascii_lowercase();
    if name.is_empty()
        || !name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte))
    {
        Err("has no valid name")
    } else if RESERVED_HEADERS.contains(&lower.as_str())
        || lower.starts_with("sec-")
        || lower.starts_with("proxy-")
    {
        Err("names one that only the browser may set")
    } else if value.len() > MAX_VALUE_BYTES
        || !value.bytes().all(|byte| byte.is_ascii_graphic() || byte == b' ')
    {
        Err("has a value that is too long or not plain ASCII")
    } else {
        Ok((name.to_owned(), value.to_owned()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_people_paste_is_tidied_and_what_cannot_be_sent_is_named() {
        let secrets =
            Secrets::parse(" Bearer sk-12345\n", "\r\n X-Team : a:b \r\nX-Auth: Token 0123456789")
                .unwrap();
        assert_eq!(secrets.header_lines(), "X-Team: a:b\nX-Auth: Token 0123456789");
        assert_eq!(
            secrets.redact("bad sk-12345, 0123456789 for a:b"),
            "bad [secret], [secret] for a:b"
        );
        for (key, headers, cause) in [
            ("sk 1", "", "holds a space"),
            ("", "a: 1\nb", "Line 2 of the headers needs"),
            ("", "a b: 1", "no valid name"),
            ("", "Cookie: 1", "only the browser"),
            ("", "a: é", "plain ASCII"),
            ("", &"a: 1\n".repeat(21), "at most 20"),
        ] {
            assert!(Secrets::parse(key, headers).err().unwrap().contains(cause), "{cause}");
        }
    }
}
