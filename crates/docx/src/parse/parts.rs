//! The parts of a flat package that belong to the document itself.

use std::collections::HashMap;

use deskhand_base::{Failure, Result};
use deskhand_ooxml::package::{flat_parts, resolve};
use deskhand_ooxml::{Element, Node, Package, Tree};

/// A package, in which a part is found by its root element.
pub struct DocumentParts<'a> {
    package: Package<'a>,
    /// The name and the root of each XML part.
    roots: Vec<(&'a str, Node<'a, 'a>)>,
}

impl<'a> DocumentParts<'a> {
    /// The glossary is left out. It is a second document, of building blocks, with parts of the
    /// same kinds.
    pub fn new(tree: &'a Tree) -> Self {
        let roots = flat_parts(tree).filter(|(name, _)| !name.contains("/glossary/"));
        Self { package: Package::from_flat(tree), roots: roots.collect() }
    }

    /// The root of the first part whose root element has this name.
    pub fn root(&self, element: &str) -> Option<Node<'a, 'a>> {
        self.roots.iter().map(|(_, root)| *root).find(|root| root.is(element))
    }

    /// The root of the main document part.
    pub fn main(&self) -> Result<Node<'a, 'a>> {
        self.root("document").ok_or_else(no_document)
    }

    /// The `w:body` of the main document part.
    pub fn body(&self) -> Result<Node<'a, 'a>> {
        self.main()?.child("body").ok_or_else(no_document)
    }

    /// The targets of the relationships of the part that `node` is in, by id.
    pub fn targets_of(&self, node: Node) -> HashMap<String, String> {
        let relationships =
            self.name_of(node).and_then(|name| self.package.relationships_as_written(name).ok());
        relationships.into_iter().flatten().map(|link| (link.id, link.target)).collect()
    }

    /// The root of the part at a `target` of the part that `node` is in. If the target's folder is
    /// wrong, its file name is enough.
    pub fn root_at(&self, node: Node, target: &str) -> Option<Node<'a, 'a>> {
        self.package.flat_root(&resolve(self.name_of(node)?, target)).or_else(|| {
            let file = target.rsplit('/').next();
            let (_, root) = self.roots.iter().find(|(name, _)| name.rsplit('/').next() == file)?;
            Some(*root)
        })
    }

    fn name_of(&self, node: Node) -> Option<&'a str> {
        let (name, _) =
            self.roots.iter().find(|(_, root)| root.range().contains(&node.range().start))?;
        Some(name)
    }
}

fn no_document() -> Failure {
    Failure::host("Word returned XML without a document.")
}
