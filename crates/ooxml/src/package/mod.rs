//! A package by the Open Packaging Conventions: named parts, their content types, and the
//! relationships between them.
//!
//! A package is either a zip file, as Office saves it, or one flat XML document, as Word's
//! `getOoxml` hands it over. [`Package`] reads both.

mod content_types;
mod error;
mod flat;
mod names;
mod relationships;
#[cfg(test)]
mod tests;
mod writer;
mod zip;

use deskhand_base::{Failure, Result};
use roxmltree::{Document, Node};

pub use self::content_types::ContentTypes;
pub use self::error::PackageError;
use self::flat::FlatFile;
pub use self::flat::flat_parts;
pub use self::names::{fold_name, rels_name, resolve};
pub use self::relationships::Relationship;
pub use self::writer::{PackageWriter, zipped};
use self::zip::ZipFile;
pub use self::zip::media_key;
use crate::{Xml, escape, try_parse};

/// A package to read. Every method takes a part's name in any spelling that [`fold_name`] folds.
pub struct Package<'a> {
    container: Container<'a>,
    describe_error: fn(PackageError) -> Failure,
}

enum Container<'a> {
    Zip(ZipFile),
    Flat(FlatFile<'a>),
}

impl<'a> Package<'a> {
    /// Opens a zip file that came from Office.
    pub fn from_zip(bytes: Vec<u8>) -> Result<Self> {
        let zip = ZipFile::open(bytes)?;
        Ok(Self { container: Container::Zip(zip), describe_error: Failure::from })
    }

    /// Opens a zip file from anywhere, after checking that it unpacks to at most `max_bytes`.
    /// `describe_error` words this and every later failure.
    pub fn from_untrusted_zip(
        bytes: Vec<u8>,
        max_bytes: u64,
        describe_error: fn(PackageError) -> Failure,
    ) -> Result<Self> {
        let mut zip = ZipFile::open(bytes).map_err(describe_error)?;
        zip.check_unpacked_size(max_bytes).map_err(describe_error)?;
        Ok(Self { container: Container::Zip(zip), describe_error })
    }

    /// Opens a flat package that came from Office.
    pub fn from_flat(tree: &'a Document<'a>) -> Self {
        Self { container: Container::Flat(FlatFile::new(tree)), describe_error: Failure::from }
    }

    pub fn has(&self, name: &str) -> bool {
        match &self.container {
            Container::Zip(zip) => zip.has(name),
            Container::Flat(flat) => flat.part(name).is_some(),
        }
    }

    pub fn bytes(&self, name: &str) -> Result<Vec<u8>> {
        let bytes = match &self.container {
            Container::Zip(zip) => zip.bytes(name),
            Container::Flat(flat) => flat.bytes(name),
        };
        bytes.map_err(self.describe_error)
    }

    /// A part as text, without its byte-order mark.
    pub fn text(&self, name: &str) -> Result<String> {
        Ok(decode(&self.bytes(name)?))
    }

    /// Gives the root element of an XML part to `read`.
    pub fn read_xml<T>(&self, name: &str, read: impl FnOnce(Node) -> T) -> Result<T> {
        if let Some(root) = self.flat_root(name) {
            return Ok(read(root));
        }
        let text = self.text(name)?;
        let tree = try_parse(&text).map_err(PackageError::Xml).map_err(self.describe_error)?;
        Ok(read(tree.root_element()))
    }

    /// An XML part as a tree that can be changed.
    pub fn xml(&self, name: &str) -> Result<Xml> {
        self.read_xml(name, |root| Xml::from(root))
    }

    /// These XML parts and their relationships as a flat package, without namespaces of its own.
    pub fn flattened(&self, names: &[String]) -> Result<String> {
        let mut flat = "<package>".to_owned();
        let with_lists = names.iter().flat_map(|name| [name.clone(), rels_name(name)]);
        for name in with_lists.filter(|name| self.has(name)) {
            let text = self.text(&name)?;
            let declared = text.trim_start().strip_prefix("<?xml");
            let root = declared.and_then(|rest| rest.split_once("?>")).map_or(&*text, |cut| cut.1);
            let start = format!(r#"<part name="/{}"><xmlData>"#, escape(&name));
            flat.extend([&start, root, "</xmlData></part>"]);
        }
        Ok(flat + "</package>")
    }

    /// The root element of an XML part of a flat package, which lives as long as the package's
    /// tree. A zip file has none, since its parts are parsed only while they are read.
    pub fn flat_root(&self, name: &str) -> Option<Node<'a, 'a>> {
        match &self.container {
            Container::Zip(_) => None,
            Container::Flat(flat) => flat.root(name),
        }
    }

    /// The [`media_key`] of a zip file's part, which is known without unpacking the part.
    pub fn media_key(&self, name: &str) -> Option<String> {
        match &self.container {
            Container::Zip(zip) => zip.media_key(name),
            Container::Flat(_) => None,
        }
    }

    /// The bytes of a zip file's part that has this [`media_key`].
    pub fn media(&self, key: &str) -> Option<Vec<u8>> {
        match &self.container {
            Container::Zip(zip) => zip.bytes(zip.name_with_key(key)?).ok(),
            Container::Flat(_) => None,
        }
    }
}

/// An XML part is in UTF-8, or in UTF-16 with a byte-order mark.
fn decode(bytes: &[u8]) -> String {
    let from_utf16 = |bytes: &[u8], to_unit: fn([u8; 2]) -> u16| {
        let (pairs, _) = bytes.as_chunks();
        String::from_utf16_lossy(&pairs.iter().copied().map(to_unit).collect::<Vec<_>>())
    };
    match bytes {
        [0xFF, 0xFE, rest @ ..] => from_utf16(rest, u16::from_le_bytes),
        [0xFE, 0xFF, rest @ ..] => from_utf16(rest, u16::from_be_bytes),
        [0xEF, 0xBB, 0xBF, rest @ ..] | rest => String::from_utf8_lossy(rest).into_owned(),
    }
}
