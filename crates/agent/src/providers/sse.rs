//! Splits a server-sent event stream into the data of its events.
//!
//! This is not `eventsource-stream`, because that has no size limit, panics on a byte order mark,
//! and drops the unframed lines in which providers and proxies report errors.

use super::{ErrorKind, ProviderError};

const MAX_EVENT_BYTES: usize = 8_000_000;

#[derive(Default)]
pub(super) struct Framer {
    line: Vec<u8>,
    data: String,
    /// Lines that are no part of the format: an error as bare JSON, or a web page.
    pub stray: String,
}

impl Framer {
    pub fn push(&mut self, bytes: &[u8]) -> Result<Vec<String>, ProviderError> {
        let mut events = Vec::new();
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            if self.line.len() + self.data.len() + self.stray.len() + piece.len() > MAX_EVENT_BYTES
            {
                return Err(ProviderError::new(
                    ErrorKind::Malformed,
                    "The provider sent an event of more than 8 MB.",
                ));
            }
            self.line.extend_from_slice(piece);
            if piece.ends_with(b"\n") {
                events.extend(self.end_line());
            }
        }
        Ok(events)
    }

    /// The last event, where the stream ended without an empty line.
    pub fn finish(&mut self) -> Option<String> {
        self.end_line().or_else(|| self.end_line())
    }

    fn end_line(&mut self) -> Option<String> {
        let bytes = std::mem::take(&mut self.line);
        let line = String::from_utf8_lossy(&bytes);
        let line = line.trim_start_matches('\u{FEFF}').trim_end_matches(['\r', '\n']);
        match line.split_once(':') {
            _ if line.is_empty() => {
                let data = std::mem::take(&mut self.data);
                return if data.trim().is_empty() { None } else { Some(data) };
            }
            Some(("data", data)) => self.data.extend([data, "\n"]),
            Some(("" | "event" | "id" | "retry", _)) => {}
            _ => self.stray.extend([line, "\n"]),
        }
        None
    }
}
