//! The parts beside the main one: finding them, adding them, and noting which have changed.

use std::collections::HashMap;

use crate::ooxml::{Node, Package};
use crate::protocol::{Error, Result};
use crate::word::WordDocument;

const SINGLE: &str =
    "styles numbering settings footnotes endnotes comments commentsExtended commentsIds theme";

pub fn read(package: &mut Package, main: &str) -> anyhow::Result<HashMap<&'static str, Node>> {
    let mut roots = HashMap::new();
    for kind in SINGLE.split(' ') {
        roots.extend(package.related_tree(main, kind)?.map(|root| (kind, root)));
    }
    // The previews of Word 2013 had another namespace for threads.
    if let Some(root) = roots.get("commentsExtended") {
        package.xml.move_to_namespace(*root, "w15");
    }
    Ok(roots)
}

/// The roots of the parts that hold paragraphs, the main one first.
pub fn with_text(package: &mut Package, main: &str) -> anyhow::Result<Vec<Node>> {
    let mut parts = vec![main.to_owned()];
    for kind in ["header", "footer", "footnotes", "endnotes", "comments"] {
        parts.extend(package.all_related(main, kind)?);
    }
    parts.iter().map(|part| package.tree(part)).collect()
}

impl WordDocument {
    /// Fails for what has been deleted.
    pub(crate) fn part_of(&self, node: Node) -> Result<&str> {
        self.package.part_of(node).ok_or_else(Error::not_found)
    }

    pub(crate) fn check(&self, node: Node) -> Result<Node> {
        self.part_of(node).map(|_| node)
    }

    pub(crate) fn exists(&self, node: Node) -> bool {
        self.package.part_of(node).is_some()
    }

    pub(crate) fn root_of(&self, node: Node) -> Node {
        self.xml().root(node)
    }

    /// Call when `node`, or something in it, changes.
    pub(crate) fn touch(&mut self, node: Node) {
        if let Some(part) = self.package.part_of(node).map(str::to_owned) {
            self.package.touch(&part);
        }
        self.labels.take();
        // A text box has a twin for Word 2007, which must not keep the old text.
        let xml = &mut self.package.xml;
        let choices =
            xml.ancestors(node).skip(1).find(|ancestor| xml.is(*ancestor, "mc:AlternateContent"));
        if let Some(choices) = choices {
            xml.detach_children(choices, "mc:Fallback");
        }
    }

    /// New elements, written with the prefix `w`.
    pub(crate) fn make(&mut self, text: &str) -> Result<Node> {
        let node = self.package.xml.fragment(text)?;
        self.package.xml.undeclare(node, "w");
        Ok(node)
    }

    /// Returns the new part's root, and the id of the main part's relationship to it.
    pub(crate) fn add_part(&mut self, kind: &str, root: &str) -> Result<(Node, String)> {
        let name = format!("word/{kind}.xml");
        let is_numbered = matches!(kind, "header" | "footer") || self.package.has(&name);
        let name = if is_numbered { self.package.free_name(&name) } else { name };
        let content_type =
            format!("application/vnd.openxmlformats-officedocument.wordprocessingml.{kind}+xml");
        let relationship = match kind {
            "commentsExtended" => {
                "http://schemas.microsoft.com/office/2011/relationships/commentsExtended"
            }
            _ => kind,
        };
        let empty = self.package.xml.fragment(&format!("<{root}/>"))?;
        let text = self.xml().serialize(empty)?;
        let id = self.package.add(&self.part, relationship, &name, &content_type, &text)?;
        Ok((self.package.tree(&name)?, id))
    }

    /// The root of a part that is about to change, which is added if the document lacks it.
    pub(crate) fn edit_part(&mut self, kind: &'static str) -> Result<Node> {
        let root = match (self.roots.get(kind), kind) {
            (Some(root), _) => *root,
            (None, "commentsExtended") => self.add_part(kind, "w15:commentsEx")?.0,
            (None, _) => self.add_part(kind, &format!("w:{kind}"))?.0,
        };
        self.roots.insert(kind, root);
        self.touch(root);
        Ok(root)
    }
}
