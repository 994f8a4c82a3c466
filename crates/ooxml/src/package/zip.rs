//! A package as a zip file, whose parts are unpacked only when they are read.

use std::cell::RefCell;
use std::collections::HashMap;
use std::io::{self, Cursor, Read};

use zip::ZipArchive;
use zip::result::ZipError;

use super::{PackageError, fold_name};

const MAX_PART_BYTES: u64 = 500 << 20;

pub(super) struct ZipFile {
    archive: RefCell<ZipArchive<Cursor<Vec<u8>>>>,
    by_folded_name: HashMap<String, Entry>,
}

struct Entry {
    index: usize,
    crc: u32,
    size: u64,
}

/// A key that finds these bytes in a zip file under whatever name they have there. It is made of
/// the checksum and the size, which the file's directory lists. Saved chats hold such keys.
pub fn media_key(bytes: &[u8]) -> String {
    format_key(crc(bytes), bytes.len() as u64)
}

fn format_key(crc: u32, size: u64) -> String {
    format!("{crc:x}-{size}")
}

pub(super) fn crc(bytes: &[u8]) -> u32 {
    let mut crc = flate2::Crc::new();
    crc.update(bytes);
    crc.sum()
}

fn entry_error(error: ZipError) -> PackageError {
    match error {
        ZipError::UnsupportedArchive(_) => PackageError::Unsupported(error.into()),
        _ => PackageError::Damaged(error.into()),
    }
}

impl ZipFile {
    pub fn open(bytes: Vec<u8>) -> Result<Self, PackageError> {
        let mut archive = ZipArchive::new(Cursor::new(bytes))
            .map_err(|error| PackageError::Damaged(error.into()))?;
        let mut by_folded_name = HashMap::new();
        for index in 0..archive.len() {
            let entry = archive.by_index_raw(index).map_err(entry_error)?;
            let name = fold_name(&String::from_utf8_lossy(entry.name_raw()));
            by_folded_name.insert(name, Entry { index, crc: entry.crc32(), size: entry.size() });
        }
        Ok(Self { archive: RefCell::new(archive), by_folded_name })
    }

    pub fn check_unpacked_size(&mut self, max_bytes: u64) -> Result<(), PackageError> {
        let archive = self.archive.get_mut();
        if archive.decompressed_size().is_some_and(|size| size > u128::from(max_bytes)) {
            return Err(PackageError::TooLarge);
        }
        // An archive can lie about its sizes, so each entry is also unpacked and counted.
        let mut room = max_bytes;
        for index in 0..archive.len() {
            let entry = archive.by_index(index).map_err(entry_error)?;
            let size = io::copy(&mut entry.take(room + 1), &mut io::sink())
                .map_err(PackageError::Damaged)?;
            room = room.checked_sub(size).ok_or(PackageError::TooLarge)?;
        }
        Ok(())
    }

    fn entry(&self, name: &str) -> Option<&Entry> {
        self.by_folded_name.get(&fold_name(name))
    }

    pub fn has(&self, name: &str) -> bool {
        self.entry(name).is_some()
    }

    pub fn media_key(&self, name: &str) -> Option<String> {
        self.entry(name).map(|entry| format_key(entry.crc, entry.size))
    }

    pub fn name_with_key(&self, key: &str) -> Option<&str> {
        let mut entries = self.by_folded_name.iter();
        let (name, _) = entries.find(|(_, entry)| format_key(entry.crc, entry.size) == key)?;
        Some(name)
    }

    pub fn bytes(&self, name: &str) -> Result<Vec<u8>, PackageError> {
        let entry =
            self.entry(name).ok_or_else(|| PackageError::MissingPart { name: name.to_owned() })?;
        self.unpack(entry.index)
            .map_err(|cause| PackageError::DamagedPart { name: name.to_owned(), cause })
    }

    fn unpack(&self, index: usize) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.archive.borrow_mut().by_index(index)?.take(MAX_PART_BYTES).read_to_end(&mut bytes)?;
        Ok(bytes)
    }
}
