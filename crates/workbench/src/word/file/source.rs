//! The argument of `insertOoxml`: a package in one XML document, or a bare `w:document`.

use std::collections::HashMap;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use crate::ooxml::{DECLARATION, Node, Relationship, Xml, read_relationships, relationships_part};
use crate::protocol::{Error, Result};
use crate::word::positions::story::edge;

pub struct Source {
    /// Each `pkg:part`, by its name in lower case and without the leading slash.
    parts: HashMap<String, Node>,
    pub main: String,
    /// The children of its body, without the last section's properties.
    pub blocks: Vec<Node>,
}

pub fn unsound(why: &str) -> Error {
    Error::general(format!("The OOXML {why}."))
}

/// Refuses the faults of structure that would leave the workbench's own model unsound. This is no
/// validation.
fn check_structure(xml: &Xml, body: Node) -> Result<()> {
    let mut depth = 0;
    for node in xml.descendants(body).skip(1) {
        let parent = xml.parent(node).map_or("", |parent| xml.local_name(parent));
        let last = xml.children_reversed(node).find(|child| edge(xml, *child, true).is_some());
        let is_sound = match xml.tag(node) {
            ("w", "p" | "tbl")
                if !matches!(
                    parent,
                    "body" | "tc" | "sdtContent" | "customXml" | "txbxContent"
                ) =>
            {
                false
            }
            ("w", "tbl" | "tr") => last.is_some(),
            ("w", "tc") => last.is_some_and(|last| !xml.is(last, "w:tbl")),
            ("w", "r") => !matches!(parent, "body" | "tc" | "r"),
            ("w", "t") => parent == "r",
            ("w", "altChunk") => {
                return Err(Error::lacks("inserting OOXML that has an altChunk element"));
            }
            ("w", "fldChar") => {
                let kind = xml.attribute(node, "w:fldCharType");
                depth += i32::from(kind == Some("begin")) - i32::from(kind == Some("end"));
                depth >= 0
            }
            _ => true,
        };
        if !is_sound {
            return Err(unsound(&format!(
                "has a misplaced or incomplete {} element",
                xml.local_name(node)
            )));
        }
    }
    if depth == 0 { Ok(()) } else { Err(unsound("has a field without an end")) }
}

impl Source {
    pub fn parse(xml: &mut Xml, text: &str) -> Result<Self> {
        let root = xml.parse(text.as_bytes()).map_err(|_| unsound("is not well-formed"))?;
        let named = |part| {
            Some((xml.attribute(part, "pkg:name")?.trim_start_matches('/').to_lowercase(), part))
        };
        let mut source = Self {
            parts: xml.children(root).filter_map(named).collect(),
            main: String::new(),
            blocks: Vec::new(),
        };
        source.main = source
            .relationships(xml, "")
            .into_iter()
            .find(|link| link.kind() == "officeDocument")
            .map(|link| link.target)
            .unwrap_or_default();
        let body = xml
            .child(source.tree(xml, &source.main).unwrap_or(root), "w:body")
            .ok_or_else(|| unsound("is not a Word document"))?;
        check_structure(xml, body)?;
        edge(xml, body, false).ok_or_else(|| unsound("has no paragraph"))?;
        source.blocks = xml.children(body).filter(|child| !xml.is(*child, "w:sectPr")).collect();
        Ok(source)
    }

    pub fn tree(&self, xml: &Xml, part: &str) -> Option<Node> {
        xml.children(xml.child(*self.parts.get(&part.to_lowercase())?, "pkg:xmlData")?).next()
    }

    pub fn relationships(&self, xml: &Xml, part: &str) -> Vec<Relationship> {
        self.tree(xml, &relationships_part(part))
            .map(|root| read_relationships(xml, root, part))
            .unwrap_or_default()
    }

    /// The name and the root of a part, which counts only if the main part has a relationship to
    /// it.
    pub fn related(&self, xml: &Xml, kind: &str) -> Option<(String, Node)> {
        let part = self
            .relationships(xml, &self.main)
            .into_iter()
            .find(|link| link.kind() == kind)?
            .target;
        self.tree(xml, &part).map(|root| (part, root))
    }

    /// The child of a related part's root that has this value for `attribute`.
    pub fn entry(
        &self,
        xml: &Xml,
        kind: &str,
        attribute: &str,
        value: &str,
    ) -> Option<(String, Node)> {
        let (part, root) = self.related(xml, kind)?;
        Some((
            part,
            xml.children(root).find(|child| xml.attribute(*child, attribute) == Some(value))?,
        ))
    }

    /// A part's content type and bytes.
    pub fn content(&self, xml: &Xml, part: &str) -> Result<(String, Vec<u8>)> {
        let holder = *self
            .parts
            .get(&part.to_lowercase())
            .ok_or_else(|| unsound(&format!("lacks the part {part}")))?;
        let bytes = match self.tree(xml, part) {
            Some(root) => format!("{DECLARATION}{}", xml.serialize(root)?).into_bytes(),
            None => BASE64_STANDARD
                .decode(String::from_iter(xml.text(holder).split_whitespace()))
                .map_err(|_| unsound("has a part that is not Base64"))?,
        };
        Ok((
            xml.attribute(holder, "pkg:contentType")
                .unwrap_or("application/octet-stream")
                .to_owned(),
            bytes,
        ))
    }
}
