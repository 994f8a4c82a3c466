//! A zip of parts and the relationships between them. Parts that were not touched are saved as they
//! came.

use std::collections::{HashMap, HashSet};
use std::io::{Cursor, Read, Write};

use anyhow::{Context, Result, bail};
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use super::{DECLARATION, Node, Xml, escape};

/// How a compound file starts: the container of encrypted documents and of the formats before 2007.
const COMPOUND_FILE: &[u8] = &[0xd0, 0xcf, 0x11, 0xe0];

pub const CONTENT_TYPES: &str = "[Content_Types].xml";
pub const RELATIONSHIPS_TYPE: &str = "application/vnd.openxmlformats-package.relationships+xml";

pub struct Package {
    pub xml: Xml,
    original: Vec<u8>,
    /// Parts are keyed by their name in lower case, because names compare without case.
    pub(super) parts: HashMap<String, Vec<u8>>,
    trees: HashMap<String, Node>,
    /// The other way round.
    owners: HashMap<Node, String>,
    pub(super) touched: HashSet<String>,
    pub(super) added: Vec<String>,
    pub(super) removed: HashSet<String>,
}

#[derive(Clone)]
pub struct Relationship {
    pub id: String,
    pub r#type: String,
    /// A part's name without the leading slash, or an external address.
    pub target: String,
    pub external: bool,
}

impl Relationship {
    /// The last segment of the type, such as `styles`.
    pub fn kind(&self) -> &str {
        self.r#type.rsplit('/').next().unwrap_or_default()
    }
}

impl Package {
    pub fn open(original: Vec<u8>) -> Result<Self> {
        if original.starts_with(COMPOUND_FILE) {
            bail!("it is password-protected, or in the binary format of Office 97-2003");
        }
        let mut archive = ZipArchive::new(Cursor::new(&original))
            .context("it is corrupt, or not a zip package")?;
        let mut parts = HashMap::new();
        for index in 0..archive.len() {
            let mut entry = archive.by_index(index).context("the zip package is corrupt")?;
            let name = String::from_utf8_lossy(entry.name_raw()).into_owned();
            let mut bytes = Vec::new();
            entry.read_to_end(&mut bytes).with_context(|| format!("the part {name} is corrupt"))?;
            parts.insert(name.to_lowercase(), bytes);
        }
        Ok(Self {
            xml: Xml::default(),
            original,
            parts,
            trees: HashMap::new(),
            owners: HashMap::new(),
            touched: HashSet::new(),
            added: Vec::new(),
            removed: HashSet::new(),
        })
    }

    pub fn original(&self) -> &[u8] {
        &self.original
    }

    pub fn has(&self, part: &str) -> bool {
        self.parts.contains_key(&part.to_lowercase())
    }

    /// A part as it is now.
    pub fn bytes(&self, part: &str) -> Result<Vec<u8>> {
        let key = part.to_lowercase();
        match self.trees.get(&key) {
            Some(root) if self.touched.contains(&key) => {
                Ok(format!("{DECLARATION}{}", self.xml.serialize(*root)?).into_bytes())
            }
            _ => {
                self.parts.get(&key).cloned().with_context(|| format!("the part {part} is missing"))
            }
        }
    }

    /// An XML part as it is now, without its declaration.
    pub fn text(&mut self, part: &str) -> Result<String> {
        let Ok(text) = String::from_utf8(self.bytes(part)?) else {
            let root = self.tree(part)?;
            return self.xml.serialize(root);
        };
        let text = text.trim_start_matches('\u{feff}');
        let declared = text.strip_prefix("<?xml ").and_then(|rest| rest.split_once("?>"));
        Ok(declared.map_or(text, |(_, rest)| rest).trim().to_owned())
    }

    /// A part's root element. After changing its tree, [`Package::touch`] the part.
    pub fn tree(&mut self, part: &str) -> Result<Node> {
        let key = part.to_lowercase();
        if let Some(root) = self.trees.get(&key) {
            return Ok(*root);
        }
        let bytes = self.parts.get(&key).with_context(|| format!("the part {part} is missing"))?;
        let root = self.xml.parse(bytes).with_context(|| format!("the part {part} is corrupt"))?;
        self.owners.insert(root, key.clone());
        self.trees.insert(key, root);
        Ok(root)
    }

    /// The name, in lower case, of the part whose tree holds `node`.
    pub fn part_of(&self, node: Node) -> Option<&str> {
        self.owners.get(&self.xml.root(node)).map(String::as_str)
    }

    pub fn touch(&mut self, part: &str) {
        self.touched.insert(part.to_lowercase());
    }

    /// The name and root element of the part that the package is about, which must be a `root`.
    pub fn main_part(&mut self, root: &str, what: &str) -> Result<(String, Node)> {
        let part = self
            .related("", "officeDocument")?
            .context("it is a zip file, but not an Office document")?;
        let node = self.tree(&part)?;
        if !self.xml.is(node, root) {
            bail!("it is not {what}, or it was saved as Strict Open XML, which is unsupported");
        }
        Ok((part, node))
    }

    /// The relationships of `part`, or of the package if that is empty.
    pub fn relationships(&mut self, part: &str) -> Result<Vec<Relationship>> {
        let name = relationships_part(part);
        if !self.has(&name) {
            return Ok(Vec::new());
        }
        let root = self.tree(&name)?;
        Ok(read_relationships(&self.xml, root, part))
    }

    /// The parts of one kind that `part` points to.
    pub fn all_related(&mut self, part: &str, kind: &str) -> Result<Vec<String>> {
        let all = self.relationships(part)?.into_iter();
        Ok(all
            .filter(|link| link.kind() == kind && self.has(&link.target))
            .map(|link| link.target)
            .collect())
    }

    pub fn related(&mut self, part: &str, kind: &str) -> Result<Option<String>> {
        Ok(self.all_related(part, kind)?.into_iter().next())
    }

    pub fn related_tree(&mut self, part: &str, kind: &str) -> Result<Option<Node>> {
        self.related(part, kind)?.map(|part| self.tree(&part)).transpose()
    }

    pub fn content_type(&mut self, part: &str) -> Result<String> {
        let root = self.tree(CONTENT_TYPES)?;
        let find = |key, wanted: &str| {
            let matches = |node: &Node| {
                self.xml
                    .attribute(*node, key)
                    .is_some_and(|value| value.eq_ignore_ascii_case(wanted))
            };
            self.xml.attribute(self.xml.children(root).find(matches)?, "ContentType")
        };
        let found = find("PartName", &format!("/{part}"))
            .or_else(|| find("Extension", part.rsplit('.').next()?));
        Ok(found.unwrap_or("application/octet-stream").to_owned())
    }

    /// Adds the XML part `part` and a relationship of this kind to it from `source`, and returns
    /// that one's id.
    pub fn add(
        &mut self,
        source: &str,
        kind: &str,
        part: &str,
        content_type: &str,
        text: &str,
    ) -> Result<String> {
        self.put(part, content_type, format!("{DECLARATION}{text}").into_bytes())?;
        self.link(source, kind, part)
    }

    /// Adds a link from `source` to an address outside the package, and returns its id.
    pub fn add_link(&mut self, source: &str, kind: &str, address: &str) -> Result<String> {
        self.relate(source, kind, &[("Target", address), ("TargetMode", "External")])
    }

    pub(super) fn create(&mut self, part: &str, text: &str) {
        self.parts.insert(part.to_lowercase(), format!("{DECLARATION}{text}").into_bytes());
        self.added.push(part.to_owned());
    }

    /// `kind` is the last segment of one of the standard types, or else a whole type.
    pub(super) fn relate(
        &mut self,
        source: &str,
        kind: &str,
        target: &[(&str, &str)],
    ) -> Result<String> {
        let list = relationships_part(source);
        if !self.has(&list) {
            self.create(&list, &relationships_xml(source, &[]));
        }
        let taken: HashSet<String> =
            self.relationships(source)?.into_iter().map(|link| link.id).collect();
        let id = (1..)
            .map(|number| format!("rId{number}"))
            .find(|id| !taken.contains(id))
            .unwrap_or_default();
        let standard = if kind.contains('/') {
            ""
        } else {
            "http://schemas.openxmlformats.org/officeDocument/2006/relationships/"
        };
        let r#type = format!("{standard}{kind}");
        let entry = self
            .xml
            .element("rel:Relationship", &[&[("Id", &*id), ("Type", &*r#type)], target].concat());
        let root = self.tree(&list)?;
        self.xml.append(root, entry);
        self.touch(&list);
        Ok(id)
    }

    /// Removes the parts of one kind that `source` points to.
    pub fn remove(&mut self, source: &str, kind: &str) -> Result<()> {
        for Relationship { id, target, .. } in
            self.relationships(source)?.into_iter().filter(|link| link.kind() == kind)
        {
            self.parts.remove(&target.to_lowercase());
            let relationships = relationships_part(source);
            let name = format!("/{target}");
            for (list, key, value) in
                [(relationships.as_str(), "Id", id), (CONTENT_TYPES, "PartName", name)]
            {
                let root = self.tree(list)?;
                self.xml.detach_all(root, |xml, entry| xml.attribute(entry, key) == Some(&value));
                self.touch(list);
            }
        }
        Ok(())
    }

    pub fn save(&self) -> Result<Vec<u8>> {
        if self.touched.is_empty() {
            return Ok(self.original.clone());
        }
        let mut archive = ZipArchive::new(Cursor::new(&self.original))?;
        let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
        for index in 0..archive.len() {
            let entry = archive.by_index_raw(index)?;
            let name = String::from_utf8_lossy(entry.name_raw()).into_owned();
            if self.touched.contains(&name.to_lowercase()) {
                writer.start_file(&name, SimpleFileOptions::default())?;
                writer.write_all(&self.bytes(&name)?)?;
            } else if self.has(&name) {
                writer.raw_copy_file(entry)?;
            }
        }
        for name in &self.added {
            writer.start_file(name, SimpleFileOptions::default())?;
            writer.write_all(&self.bytes(name)?)?;
        }
        Ok(writer.finish()?.into_inner())
    }
}

pub fn write_zip<'a>(parts: impl IntoIterator<Item = (&'a str, &'a [u8])>) -> Result<Vec<u8>> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in parts {
        writer.start_file(name, SimpleFileOptions::default())?;
        writer.write_all(bytes)?;
    }
    Ok(writer.finish()?.into_inner())
}

/// The name of the part that holds the relationships of `part`.
pub fn relationships_part(part: &str) -> String {
    let (folder, file) = part.split_at(part.rfind('/').map_or(0, |slash| slash + 1));
    format!("{folder}_rels/{file}.rels")
}

/// The relationships of `part`, from the root of the part that holds them.
pub fn read_relationships(xml: &Xml, root: Node, part: &str) -> Vec<Relationship> {
    let read = |node| {
        let attribute = |name| xml.attribute(node, name).unwrap_or_default().to_owned();
        let external = attribute("TargetMode") == "External";
        let target =
            if external { attribute("Target") } else { resolve(part, &attribute("Target")) };
        Relationship { id: attribute("Id"), r#type: attribute("Type"), target, external }
    };
    xml.children(root).map(read).collect()
}

/// Writes the relationships of `part`, without a declaration.
pub fn relationships_xml(part: &str, relationships: &[Relationship]) -> String {
    let write = |Relationship { id, r#type, target, external }: &Relationship| {
        let (target, mode) = if *external {
            (target.clone(), r#" TargetMode="External""#)
        } else {
            (relative(part, target), "")
        };
        format!(
            r#"<Relationship Id="{}" Type="{}" Target="{}"{mode}/>"#,
            escape(id),
            escape(r#type),
            escape(&target)
        )
    };
    let all: String = relationships.iter().map(write).collect();
    format!(
        r#"<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">{all}</Relationships>"#
    )
}

fn folder_of(part: &str) -> Vec<&str> {
    part.rsplit_once('/').map_or(Vec::new(), |(folder, _)| folder.split('/').collect())
}

fn resolve(source: &str, target: &str) -> String {
    let mut segments = if target.starts_with('/') { Vec::new() } else { folder_of(source) };
    for segment in target.split('/') {
        match segment {
            "" | "." => {}
            ".." => drop(segments.pop()),
            name => segments.push(name),
        }
    }
    segments.join("/")
}

pub(super) fn relative(source: &str, target: &str) -> String {
    let folder = folder_of(source);
    let common =
        folder.iter().zip(folder_of(target)).take_while(|(ours, theirs)| *ours == theirs).count();
    "../".repeat(folder.len() - common)
        + &target.split('/').skip(common).collect::<Vec<_>>().join("/")
}
