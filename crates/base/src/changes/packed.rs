//! Bulk data in an edit. A million cells as JSON values would not fit into the pane, nor their
//! journal into its storage.

use std::io::{Read, Write};
use std::marker::PhantomData;
use std::rc::Rc;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use flate2::Compression;
use flate2::read::DeflateDecoder;
use flate2::write::DeflateEncoder;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::{Failure, Result};

/// A value as postcard, deflated, in base64. Postcard names no field, so a `T` that was stored must
/// never change.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(transparent, bound = "")]
pub struct Packed<T> {
    text: Rc<str>,
    #[serde(skip)]
    kind: PhantomData<T>,
}

impl<T> PartialEq for Packed<T> {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl<T: Serialize + DeserializeOwned> Packed<T> {
    pub fn new(value: &T) -> Self {
        // Neither can fail for plain data that is written to memory.
        let text = deflate(&postcard::to_allocvec(value).unwrap_or_default()).unwrap_or_default();
        Self { text: text.into(), kind: PhantomData }
    }

    pub fn open(&self) -> Result<T> {
        let value = inflate(&self.text).and_then(|bytes| postcard::from_bytes(&bytes).ok());
        value.ok_or_else(|| Failure::invalid("The record of this change is damaged."))
    }
}

fn deflate(bytes: &[u8]) -> std::io::Result<String> {
    let mut encoder = DeflateEncoder::new(Vec::new(), Compression::new(2));
    encoder.write_all(bytes)?;
    Ok(BASE64_STANDARD.encode(encoder.finish()?))
}

fn inflate(text: &str) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    DeflateDecoder::new(&BASE64_STANDARD.decode(text).ok()?[..]).read_to_end(&mut bytes).ok()?;
    Some(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_comes_back_through_json_and_damage_is_named() {
        let rows = vec![(0.1 + 0.2, "007 é".to_owned()); 10_000];
        let stored = serde_json::to_string(&Packed::new(&rows)).unwrap();
        assert!(stored.len() < 5_000);
        let open =
            |text: &str| serde_json::from_str::<Packed<Vec<(f64, String)>>>(text).unwrap().open();
        assert_eq!(open(&stored), Ok(rows));
        assert!(open(&format!("{}\"", &stored[..41])).unwrap_err().message.contains("damaged"));
    }
}
