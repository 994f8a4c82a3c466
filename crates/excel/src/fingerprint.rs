//! Tells whether something has changed, without keeping it. It is stored, so it must stay the same in every release.

use std::io::{self, Write};

use serde::{Deserialize, Serialize};

/// FNV-1a over the values' JSON.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fingerprint(u32);

impl Default for Fingerprint {
    fn default() -> Self {
        Self(0x811C_9DC5)
    }
}

impl Fingerprint {
    pub fn add(&mut self, value: &impl Serialize) {
        serde_json::to_writer(self, value).ok();
    }
}

impl Write for Fingerprint {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0 = bytes
            .iter()
            .fold(self.0, |hash, &byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193));
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[test]
fn it_gives_the_published_value() {
    let mut fingerprint = Fingerprint::default();
    fingerprint.write_all(b"foobar").unwrap();
    assert_eq!(fingerprint, Fingerprint(0xBF9C_F968));
}
