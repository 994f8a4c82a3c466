//! Writing a package as a zip file.

use super::content_types::CONTENT_TYPES_PART;
use super::names::relative_target;
use super::zip::crc;
use super::{Relationship, rels_name};
use crate::{SCHEMAS, Xml};

#[derive(Default)]
pub struct PackageWriter {
    files: Vec<(String, Vec<u8>)>,
    /// An `Override` element for each part.
    content_types: Vec<Xml>,
}

impl PackageWriter {
    /// Adds a part. Its internal relationships name their targets by their full names.
    pub fn add(
        &mut self,
        name: &str,
        content_type: &str,
        bytes: Vec<u8>,
        relationships: &[Relationship],
    ) {
        let entry = Xml::new("Override").with_attr("PartName", format!("/{name}").as_str());
        self.content_types.push(entry.with_attr("ContentType", content_type));
        self.files.push((name.to_owned(), bytes));
        if !relationships.is_empty() {
            self.add_relationships(name, relationships);
        }
    }

    fn add_relationships(&mut self, source: &str, relationships: &[Relationship]) {
        let namespace = format!("{SCHEMAS}/package/2006/relationships");
        let mut list = Xml::new("Relationships").with_attr("xmlns", &namespace);
        for Relationship { id, type_uri, target, is_external } in relationships {
            let entry = Xml::new("Relationship").with_attr("Id", id).with_attr("Type", type_uri);
            list.children.push(if *is_external {
                entry.with_attr("Target", target).with_attr("TargetMode", "External")
            } else {
                entry.with_attr("Target", relative_target(source, target))
            });
        }
        self.files.push((rels_name(source), list.to_document().into_bytes()));
    }

    /// The zip file, in which `main_part` is the document, the workbook or the presentation.
    pub fn finish(mut self, main_part: &str) -> Vec<u8> {
        self.add_relationships("", &[Relationship::new("rId1", "officeDocument", main_part)]);
        let default = |extension: &str, content_type: &str| {
            let entry = Xml::new("Default").with_attr("Extension", extension);
            entry.with_attr("ContentType", content_type)
        };
        let mut types = Xml::new("Types")
            .with_attr("xmlns", format!("{SCHEMAS}/package/2006/content-types"))
            .with_child(default("rels", "application/vnd.openxmlformats-package.relationships+xml"))
            .with_child(default("xml", "application/xml"));
        types.children.append(&mut self.content_types);
        self.files.insert(0, (CONTENT_TYPES_PART.to_owned(), types.to_document().into_bytes()));
        zipped(&self.files)
    }
}

/// A zip file of these names and contents, without compression. The zip crate's writer would add
/// much to the bundle, for files that go straight to Office.
pub fn zipped(files: &[(String, Vec<u8>)]) -> Vec<u8> {
    // The fields say: version 2.0, names in UTF-8, not compressed, written on 1 January 1980.
    const FIXED_FIELDS: &[u8] = b"\x14\0\0\x08\0\0\0\0\x21\0";
    let two_bytes = |number: usize| (number as u16).to_le_bytes();
    let four_bytes = |number: usize| (number as u32).to_le_bytes();
    let mut zip = Vec::new();
    let mut directory = Vec::new();
    for (name, bytes) in files {
        let name = name.as_bytes();
        let size = four_bytes(bytes.len());
        let crc = crc(bytes).to_le_bytes();
        let header = [FIXED_FIELDS, &crc, &size, &size, &two_bytes(name.len()), &[0; 2]].concat();
        let offset = four_bytes(zip.len());
        directory.extend([&b"PK\x01\x02\x14\0"[..], &header, &[0; 10], &offset, name].concat());
        zip.extend([&b"PK\x03\x04"[..], &header, name, bytes].concat());
    }
    let count = two_bytes(files.len());
    let size = four_bytes(directory.len());
    let offset = four_bytes(zip.len());
    let end = [&b"PK\x05\x06\0\0\0\0"[..], &count, &count, &size, &offset, &[0; 2]].concat();
    [zip, directory, end].concat()
}
