//! Tells whether something has changed, without keeping it.

use deskhand_base::hash::Fnv1a;
use serde::Serialize;
use serde_json::Value;

use super::stored;
use crate::model::band::Band;
use crate::model::cell::Content;

/// Fingerprints are stored, so the same values must give the same one in every release.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fingerprint {
    pub(super) hash: u32,
}

/// The fingerprint of nothing.
impl Default for Fingerprint {
    fn default() -> Self {
        FingerprintHasher::default().finish()
    }
}

/// Hashes values as the JSON of their stored types, on which no renaming has any effect.
#[derive(Default)]
pub struct FingerprintHasher {
    hash: Fnv1a,
}

impl FingerprintHasher {
    pub fn add_band(&mut self, band: Band) {
        self.add(&stored::Band::from(band));
    }

    pub fn add_content(&mut self, content: Content) {
        self.add(&stored::Content::from(content));
    }

    pub fn add_fingerprints(&mut self, fingerprints: &[Fingerprint]) {
        self.add(&Vec::from_iter(fingerprints.iter().map(|fingerprint| fingerprint.hash)));
    }

    /// Adds values as Excel gave them.
    pub fn add_office_values(&mut self, values: &[Value]) {
        self.add(&values);
    }

    pub fn finish(self) -> Fingerprint {
        Fingerprint { hash: self.hash.value() }
    }

    fn add(&mut self, value: &impl Serialize) {
        // Plain data always has a JSON form, and the hash takes every byte.
        serde_json::to_writer(&mut self.hash, value).ok();
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::model::band::Axis;

    #[test]
    fn the_hashed_text_is_that_of_format_1() {
        let mut hasher = FingerprintHasher::default();
        hasher.add_band(Axis::Columns.line(2));
        for content in [
            Content::Empty,
            Content::Number(1.0),
            Content::Bool(true),
            Content::Error("#N/A".into()),
            Content::Formula("=1".into()),
            Content::RichValue("r".into()),
        ] {
            hasher.add_content(content);
        }
        hasher.add_content(Content::text("t"));
        hasher.add_fingerprints(&[Fingerprint::default()]);
        hasher.add_office_values(&[json!(1), json!("")]);
        let text = concat!(
            r#"{"axis":"Columns","first":2,"last":2}"#,
            r##""Empty"{"Number":1.0}{"Bool":true}{"Error":"#N/A"}{"Formula":"=1"}{"Rich":"r"}"##,
            r#"{"Text":"t"}[2166136261][1,""]"#,
        );
        assert_eq!(hasher.finish().hash, Fnv1a::of(text.bytes()));
    }
}
