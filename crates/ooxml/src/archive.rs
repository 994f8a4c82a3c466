//! A zip file of which many parts are read, and the writing of one.

use std::cell::RefCell;
use std::collections::HashMap;
use std::io::{Cursor, Read};

use percent_encoding::percent_decode_str;
use zip::ZipArchive;

use deskhand_base::{Failure, Result};

const LARGEST_PART: u64 = 500 << 20;

pub struct Archive {
    zip: RefCell<ZipArchive<Cursor<Vec<u8>>>>,
    /// The index and the stamp of each part, by its [`key`].
    entries: HashMap<String, (usize, String)>,
}

/// Names compare without case, and a relationship may escape what the zip file does not.
fn key(name: &str) -> String {
    percent_decode_str(name).decode_utf8_lossy().to_lowercase()
}

fn crc(bytes: &[u8]) -> u32 {
    let mut crc = flate2::Crc::new();
    crc.update(bytes);
    crc.sum()
}

/// Tells one content from another, as [`Archive::stamp`] does without unpacking it.
pub fn stamp(bytes: &[u8]) -> String {
    format!("{:x}-{}", crc(bytes), bytes.len())
}

impl Archive {
    pub fn open(bytes: Vec<u8>) -> Result<Self> {
        let open = || -> std::io::Result<Self> {
            let (mut zip, mut entries) = (ZipArchive::new(Cursor::new(bytes))?, HashMap::new());
            for index in 0..zip.len() {
                let entry = zip.by_index_raw(index)?;
                let stamp = format!("{:x}-{}", entry.crc32(), entry.size());
                entries.insert(key(&String::from_utf8_lossy(entry.name_raw())), (index, stamp));
            }
            Ok(Self { zip: RefCell::new(zip), entries })
        };
        open().map_err(|error| {
            Failure::host(format!(
                "Office returned a file that cannot be read, perhaps as it is encrypted: {error}."
            ))
        })
    }

    pub fn has(&self, name: &str) -> bool {
        self.stamp(name).is_some()
    }

    pub fn stamp(&self, name: &str) -> Option<&str> {
        self.entries.get(&key(name)).map(|it| it.1.as_str())
    }

    /// The name of a part with this content.
    pub fn stamped(&self, stamp: &str) -> Option<&str> {
        self.entries.iter().find(|(_, it)| it.1 == stamp).map(|(name, _)| name.as_str())
    }

    pub fn part(&self, name: &str) -> Result<Vec<u8>> {
        let read = || -> std::io::Result<Vec<u8>> {
            let (index, mut bytes) =
                (self.entries.get(&key(name)).ok_or(std::io::ErrorKind::NotFound)?.0, Vec::new());
            self.zip.borrow_mut().by_index(index)?.take(LARGEST_PART).read_to_end(&mut bytes)?;
            Ok(bytes)
        };
        read().map_err(|error| {
            Failure::host(format!("Office returned a file whose {name} cannot be read: {error}."))
        })
    }
}

/// Without compression. The zip crate's writer would add much to the bundle, for files that go straight to Office.
pub fn zipped(files: &[(String, Vec<u8>)]) -> Vec<u8> {
    let (mut zip, mut directory) = (Vec::new(), Vec::new());
    let (short, long) = (
        |number: usize| (number as u16).to_le_bytes(),
        |number: usize| (number as u32).to_le_bytes(),
    );
    for (name, bytes) in files {
        // Version 2.0, names in UTF-8, stored, on 1 January 1980.
        let start = b"\x14\0\0\x08\0\0\0\0\x21\0";
        let size = long(bytes.len());
        let header =
            [&start[..], &crc(bytes).to_le_bytes(), &size, &size, &short(name.len()), &[0; 2]]
                .concat();
        directory.extend(
            [&b"PK\x01\x02\x14\0"[..], &header, &[0; 10], &long(zip.len()), name.as_bytes()]
                .concat(),
        );
        zip.extend([&b"PK\x03\x04"[..], &header, name.as_bytes(), bytes].concat());
    }
    let count = short(files.len());
    let end = [
        &b"PK\x05\x06\0\0\0\0"[..],
        &count,
        &count,
        &long(directory.len()),
        &long(zip.len()),
        &[0; 2],
    ]
    .concat();
    [zip, directory, end].concat()
}

#[test]
fn what_is_zipped_is_found_by_its_name_or_its_content() {
    let archive = Archive::open(zipped(&[("ppt/A b.png".to_owned(), b"dots".to_vec())])).unwrap();
    assert_eq!(archive.part("PPT/a%20b.png").unwrap(), b"dots");
    assert_eq!(archive.stamped(&stamp(b"dots")), Some("ppt/a b.png"));
    assert!(archive.part("other").is_err() && Archive::open(b"no zip".to_vec()).is_err());
}
