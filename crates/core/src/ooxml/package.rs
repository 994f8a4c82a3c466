//! The two forms in which Office hands over a package: one flat XML document, or a zip file.

use std::io::{Cursor, Read};

use roxmltree::{Document, Node};

use super::Element;
use crate::{Failure, Result};

const LARGEST_PART: u64 = 64 << 20;

/// The root element of each XML part of a flat package, with the part's name.
pub fn flat_parts<'a>(package: &'a Document<'a>) -> impl Iterator<Item = (&'a str, Node<'a, 'a>)> {
    let parts = package.root_element().children();
    parts.filter_map(|part| Some((part.attr("name")?, part.child("xmlData")?.first_element_child()?)))
}

pub fn zipped_part(package: &[u8], name: &str) -> Result<String> {
    let read = || -> std::io::Result<String> {
        let mut archive = zip::ZipArchive::new(Cursor::new(package))?;
        std::io::read_to_string(archive.by_name(name)?.take(LARGEST_PART))
    };
    read().map_err(|error| Failure::host(format!("Office returned a file whose {name} cannot be read: {error}.")))
}
