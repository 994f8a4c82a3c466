//! The relationships that lead from a part to other parts, or to addresses outside the package.

use deskhand_base::Result;
use roxmltree::Node;

use super::{Package, rels_name, resolve};
use crate::{Element, SCHEMAS};

#[derive(Clone, Debug, PartialEq)]
pub struct Relationship {
    pub id: String,
    pub type_uri: String,
    /// An outside address, or the name of a part.
    pub target: String,
    pub is_external: bool,
}

impl Relationship {
    /// A relationship of one of Office's usual kinds that leads to a part.
    pub fn new(id: &str, kind: &str, part: &str) -> Self {
        let type_uri = Self::type_uri_of(kind);
        Self { id: id.to_owned(), type_uri, target: part.to_owned(), is_external: false }
    }

    /// The last word of the type, such as `slideLayout`. Strict and transitional OOXML share it.
    pub fn kind(&self) -> &str {
        Self::kind_of(&self.type_uri)
    }

    pub fn kind_of(type_uri: &str) -> &str {
        type_uri.rsplit('/').next().unwrap_or_default()
    }

    pub fn type_uri_of(kind: &str) -> String {
        format!("{SCHEMAS}/officeDocument/2006/relationships/{kind}")
    }

    fn read(element: Node) -> Option<Self> {
        let target = element.attr("Target")?;
        Some(Self {
            id: element.attr("Id")?.to_owned(),
            type_uri: element.attr("Type").unwrap_or_default().to_owned(),
            target: target.to_owned(),
            // PowerPoint saves a link to an anchor, as pasted from Word, without a mode.
            is_external: element.attr("TargetMode") == Some("External") || target.starts_with('#'),
        })
    }
}

impl Package<'_> {
    /// The relationships of a part, with each internal target resolved to a part's name. Those that
    /// have no type or lead to a missing part are left out.
    pub fn relationships(&self, source: &str) -> Result<Vec<Relationship>> {
        let mut relationships = self.relationships_as_written(source)?;
        relationships.retain(|relationship| !relationship.type_uri.is_empty());
        relationships.retain_mut(|relationship| {
            if relationship.is_external {
                return true;
            }
            relationship.target = resolve(source, &relationship.target);
            self.has(&relationship.target)
        });
        Ok(relationships)
    }

    /// All relationships of a part, with their targets as the package spells them.
    pub fn relationships_as_written(&self, source: &str) -> Result<Vec<Relationship>> {
        let list = rels_name(source);
        if !self.has(&list) {
            return Ok(Vec::new());
        }
        self.read_xml(&list, |root| root.elements().filter_map(Relationship::read).collect())
    }

    /// The part that the first internal relationship of this kind leads to.
    pub fn related(&self, source: &str, kind: &str) -> Result<Option<String>> {
        let mut all = self.relationships(source)?.into_iter();
        let first = all.find(|link| link.kind() == kind && !link.is_external);
        Ok(first.map(|link| link.target))
    }

    /// The name of the document, the workbook or the presentation.
    pub fn main_part(&self) -> Result<Option<String>> {
        self.related("", "officeDocument")
    }
}
