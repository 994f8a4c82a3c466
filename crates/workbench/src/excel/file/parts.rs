//! The parts that edits can reach, as a tree of values, and the writing of those that changed into
//! the package.

use std::collections::{HashMap, HashSet};
use std::io::{Cursor, Write};

use anyhow::{Context, Result};
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use super::element::{Element, RELATIONSHIPS};
use crate::ooxml::{
    CONTENT_TYPES, DECLARATION, Package, Relationship, relationships_part, relationships_xml,
};

/// The kinds of part that belong to the one part that points to them.
const OWNED: &str = "styles chartsheet drawing chart chartEx chartStyle chartColorStyle \
                     chartUserShapes table comments threadedComment vmlDrawing ctrlProp pivotTable \
                     slicer person";

/// A relationship and, if the workbench reads it, the part that it points to.
#[derive(Clone, Default, PartialEq)]
pub struct Part {
    pub id: String,
    pub r#type: String,
    pub target: String,
    pub external: bool,
    pub content_type: String,
    /// Has no name if the part was not read.
    pub tree: Element,
    /// Of a new picture.
    pub bytes: Vec<u8>,
    pub links: Vec<Part>,
}

impl Part {
    /// `content_type` is what follows Office's common prefix.
    pub fn new(kind: &str, target: String, content_type: &str, tree: Element) -> Self {
        let content_type =
            format!("application/vnd.openxmlformats-officedocument.{content_type}+xml");
        Self {
            r#type: format!("{RELATIONSHIPS}/{kind}"),
            target,
            content_type,
            tree,
            ..Self::default()
        }
    }

    /// Reads what `source` points to. A pivot cache belongs to the workbook, though pivot tables
    /// point to it too.
    pub fn links_of(package: &mut Package, source: &str, depth: usize) -> Result<Vec<Self>> {
        anyhow::ensure!(depth < 10, "its parts point to one another in a circle");
        let mut links = Vec::new();
        for Relationship { id, r#type, target, external } in package.relationships(source)? {
            let mut part = Self { id, r#type, target, external, ..Self::default() };
            let is_owned = OWNED.split(' ').any(|kind| part.is(kind))
                || depth == 0 && part.is("pivotCacheDefinition");
            if is_owned && !external && package.has(&part.target) {
                match Element::parse(&package.text(&part.target)?) {
                    // Excel's own VML is not always well-formed.
                    Err(_) if part.is("vmlDrawing") => {}
                    tree => part.fill(package, tree, depth)?,
                }
            }
            links.push(part);
        }
        Ok(links)
    }

    pub fn fill(
        &mut self,
        package: &mut Package,
        tree: Result<Element>,
        depth: usize,
    ) -> Result<()> {
        self.tree = tree.with_context(|| format!("the part {} is corrupt", self.target))?;
        self.content_type = package.content_type(&self.target)?;
        self.links = Self::links_of(package, &self.target, depth + 1)?;
        Ok(())
    }

    pub fn is(&self, kind: &str) -> bool {
        self.r#type.rsplit('/').next() == Some(kind)
    }

    pub fn is_read(&self) -> bool {
        !self.tree.name.is_empty()
    }

    pub fn all<'a>(&'a self, kind: &str) -> impl Iterator<Item = &'a Self> {
        self.links.iter().filter(move |part| part.is(kind) && part.is_read())
    }

    pub fn all_mut<'a>(&'a mut self, kind: &str) -> impl Iterator<Item = &'a mut Self> {
        self.links.iter_mut().filter(move |part| part.is(kind) && part.is_read())
    }

    /// Adds a relationship, and returns its id.
    pub fn link(&mut self, part: Self) -> String {
        let mut ids = (self.links.len() + 1..).map(|number| format!("rId{number}"));
        let id = ids.find(|id| self.links.iter().all(|link| link.id != *id)).unwrap_or_default();
        self.links.push(Self { id: id.clone(), ..part });
        id
    }

    /// Visits this part and those below it that were read.
    pub fn visit(&mut self, visit: &mut dyn FnMut(&mut Self)) {
        visit(self);
        for part in self.links.iter_mut().filter(|part| part.is_read()) {
            part.visit(visit);
        }
    }

    fn flatten<'a>(&'a self, all: &mut Vec<&'a Self>) {
        all.push(self);
        for part in self.links.iter().filter(|part| part.is_read()) {
            part.flatten(all);
        }
    }

    fn relationships(&self) -> String {
        let plain = |Self { id, r#type, target, external, .. }: &Self| Relationship {
            id: id.clone(),
            r#type: r#type.clone(),
            target: target.clone(),
            external: *external,
        };
        let mut all = Vec::from_iter(self.links.iter().map(plain));
        all.sort_by(|one, other| one.id.cmp(&other.id));
        relationships_xml(&self.target, &all)
    }
}

/// `original`, with what differs between `before` and `now`. `texts` replace the trees of the parts
/// that they name.
pub fn patch(
    original: &[u8],
    before: &Part,
    now: &Part,
    mut texts: HashMap<String, String>,
) -> Result<Vec<u8>> {
    let mut old = Vec::new();
    let mut new = Vec::new();
    before.flatten(&mut old);
    now.flatten(&mut new);
    let mut package = Package::open(original.to_vec())?;
    let mut types = Element::parse(&package.text(CONTENT_TYPES)?)?;
    let old_types = types.clone();
    let mut written: Vec<(String, String)> = Vec::new();
    for part in &new {
        let known = old.iter().find(|other| other.target == part.target);
        let changed = || match known {
            Some(known) if known.tree == part.tree => None,
            _ => Some(part.tree.xml()),
        };
        written.extend(
            texts.remove(&part.target).or_else(changed).map(|text| (part.target.clone(), text)),
        );
        if known
            .map_or(!part.links.is_empty(), |known| known.relationships() != part.relationships())
        {
            written.push((relationships_part(&part.target), part.relationships()));
        }
        if known.is_none() {
            let entry = Element::new("Override").with("PartName", format!("/{}", part.target));
            types.children.push(entry.with("ContentType", &part.content_type));
        }
    }
    let mut pictures = Vec::from_iter(
        new.iter().flat_map(|part| &part.links).filter(|part| !part.bytes.is_empty()),
    );
    // A copied sheet shares its pictures.
    pictures.sort_by_key(|part| &part.target);
    pictures.dedup_by_key(|part| &part.target);
    for Part { target, content_type, .. } in &pictures {
        types.children.push(
            Element::new("Override")
                .with("PartName", format!("/{target}"))
                .with("ContentType", content_type),
        );
    }
    let targets = |parts: &[&Part]| -> HashSet<String> {
        parts
            .iter()
            .flat_map(|part| &part.links)
            .filter(|link| !link.external)
            .map(|link| link.target.to_lowercase())
            .collect()
    };
    // A picture may also be used by a part that was not read, so it stays.
    let mut dropped = &targets(&old) - &targets(&new);
    dropped.retain(|name| !name.contains("/media/"));
    types.children.retain(|entry| {
        entry.get("PartName").is_none_or(|name| !dropped.contains(&name[1..].to_lowercase()))
    });
    if types != old_types {
        written.push((CONTENT_TYPES.into(), types.xml()));
    }
    if written.is_empty() {
        return Ok(original.to_vec());
    }

    dropped.extend(Vec::from_iter(dropped.iter().map(|name| relationships_part(name))));
    dropped.extend(written.iter().map(|(name, _)| name.to_lowercase()));
    let mut archive = ZipArchive::new(Cursor::new(original))?;
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in written {
        writer.start_file(name, SimpleFileOptions::default())?;
        writer.write_all(DECLARATION.as_bytes())?;
        writer.write_all(text.as_bytes())?;
    }
    for picture in pictures {
        writer.start_file(&picture.target, SimpleFileOptions::default())?;
        writer.write_all(&picture.bytes)?;
    }
    for index in 0..archive.len() {
        let entry = archive.by_index_raw(index)?;
        if !dropped.contains(&String::from_utf8_lossy(entry.name_raw()).to_lowercase()) {
            writer.raw_copy_file(entry)?;
        }
    }
    Ok(writer.finish()?.into_inner())
}
