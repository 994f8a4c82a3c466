//! The one hash. Its values are stored in journals, so it must stay the same in every release.

use std::io::{self, Write};

/// FNV-1a with 32 bits. It tells whether something has changed, and is no defence against forgery.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fnv1a(u32);

impl Default for Fnv1a {
    fn default() -> Self {
        Self(0x811C_9DC5)
    }
}

impl Fnv1a {
    /// The hash of bytes, or of characters, each of which counts as one unit.
    pub fn of(units: impl IntoIterator<Item = impl Into<u32>>) -> u32 {
        let mut hash = Self::default();
        hash.add(units);
        hash.value()
    }

    pub fn add(&mut self, units: impl IntoIterator<Item = impl Into<u32>>) {
        for unit in units {
            self.0 = (self.0 ^ unit.into()).wrapping_mul(0x0100_0193);
        }
    }

    pub fn value(self) -> u32 {
        self.0
    }
}

/// Lets `serde_json::to_writer` hash a value without building its text.
impl Write for Fnv1a {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.add(bytes.iter().copied());
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[test]
fn it_gives_the_published_value() {
    let mut written = Fnv1a::default();
    written.write_all(b"foobar").unwrap();
    assert_eq!([written.value(), Fnv1a::of("foobar".chars())], [0xBF9C_F968; 2]);
}
