//! The parts of a zipped Office file, and the links between them.

use std::io::{self, Cursor, Read};

use deskhand_base::{Failure, Result};
use deskhand_ooxml::{Element, shallow};
use roxmltree::Document;
use zip::ZipArchive;
use zip::result::ZipError;

use crate::{damaged, unknown};

const LARGEST_UNPACKED: u64 = 250 << 20;

pub struct Package<'a>(ZipArchive<Cursor<&'a [u8]>>);

pub struct Link {
    pub id: String,
    /// The last word of its type: "footnotes".
    pub kind: String,
    pub part: String,
}

pub fn parse(xml: &str) -> Result<Document<'_>> {
    Document::parse(xml).map_err(damaged).and_then(shallow)
}

impl<'a> Package<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self> {
        let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
        let too_large =
            || Failure::invalid("It unpacks to over 250 MB, which is more than Deskhand reads.");
        if archive.decompressed_size().is_some_and(|size| size > u128::from(LARGEST_UNPACKED)) {
            return Err(too_large());
        }
        // An archive can lie about its sizes.
        let mut room = LARGEST_UNPACKED;
        for index in 0..archive.len() {
            let entry = archive.by_index(index).map_err(|error| match error {
                ZipError::UnsupportedArchive(_) => unknown(),
                other => damaged(other),
            })?;
            room = room
                .checked_sub(io::copy(&mut entry.take(room + 1), &mut io::sink()).map_err(damaged)?)
                .ok_or_else(too_large)?;
        }
        Ok(Self(archive))
    }

    pub fn main_part(&mut self) -> Result<String> {
        let main = self.links("")?.into_iter().find(|link| link.kind == "officeDocument");
        main.map(|link| link.part).ok_or_else(unknown)
    }

    pub fn text(&mut self, name: &str) -> Result<String> {
        let (mut entry, mut bytes) =
            (self.0.by_name(name).map_err(|_| damaged(format!("it lacks {name}")))?, Vec::new());
        entry.read_to_end(&mut bytes).map_err(damaged)?;
        Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
    }

    /// From `part` to other parts that are there.
    pub fn links(&mut self, part: &str) -> Result<Vec<Link>> {
        let (folder, name) = part.split_at(part.rfind('/').map_or(0, |slash| slash + 1));
        let Ok(xml) = self.text(&format!("{folder}_rels/{name}.rels")) else {
            return Ok(Vec::new());
        };
        let link = |node: roxmltree::Node| {
            let (kind, part) = (
                node.attr("Type")?.rsplit('/').next()?.to_owned(),
                joined(folder, node.attr("Target")?),
            );
            self.0.index_for_name(&part).and(Some(Link {
                id: node.attr("Id")?.to_owned(),
                kind,
                part,
            }))
        };
        Ok(parse(&xml)?.root_element().children().filter_map(link).collect())
    }
}

fn joined(folder: &str, target: &str) -> String {
    let mut steps = Vec::new();
    for step in folder.split('/').filter(|_| !target.starts_with('/')).chain(target.split('/')) {
        match step {
            "" | "." => {}
            ".." => drop(steps.pop()),
            _ => steps.push(step),
        }
    }
    steps.join("/")
}
