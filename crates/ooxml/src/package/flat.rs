//! A package as one XML document, with a `pkg:part` element for each part.

use std::io;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use roxmltree::{Document, Node};

use super::{PackageError, fold_name};
use crate::Element;

pub(super) struct FlatFile<'a> {
    parts: Vec<FlatPart<'a>>,
}

struct FlatPart<'a> {
    folded_name: String,
    element: Node<'a, 'a>,
}

/// The name and the root element of each XML part of a flat package, in the package's order.
pub fn flat_parts<'a>(package: &'a Document<'a>) -> impl Iterator<Item = (&'a str, Node<'a, 'a>)> {
    package.root_element().elements().filter_map(|part| Some((part.attr("name")?, root_of(part)?)))
}

fn root_of<'a>(part: Node<'a, 'a>) -> Option<Node<'a, 'a>> {
    part.child("xmlData")?.first_element_child()
}

impl<'a> FlatFile<'a> {
    pub fn new(tree: &'a Document<'a>) -> Self {
        let parts = tree.root_element().elements().filter_map(|element| {
            Some(FlatPart { folded_name: fold_name(element.attr("name")?), element })
        });
        Self { parts: parts.collect() }
    }

    /// The `pkg:part` elements.
    pub fn parts(&self) -> impl Iterator<Item = Node<'a, 'a>> {
        self.parts.iter().map(|part| part.element)
    }

    pub fn part(&self, name: &str) -> Option<Node<'a, 'a>> {
        let name = fold_name(name);
        self.parts.iter().find(|part| part.folded_name == name).map(|part| part.element)
    }

    pub fn root(&self, name: &str) -> Option<Node<'a, 'a>> {
        root_of(self.part(name)?)
    }

    pub fn bytes(&self, name: &str) -> Result<Vec<u8>, PackageError> {
        let part =
            self.part(name).ok_or_else(|| PackageError::MissingPart { name: name.to_owned() })?;
        if let Some(root) = root_of(part) {
            return Ok(root.document().input_text()[root.range()].into());
        }
        // Word breaks the base64 into lines.
        let lines = part.child("binaryData").and_then(|data| data.text()).unwrap_or_default();
        let encoded: String = lines.split_ascii_whitespace().collect();
        BASE64_STANDARD.decode(encoded).map_err(|_| PackageError::DamagedPart {
            name: name.to_owned(),
            cause: io::ErrorKind::InvalidData.into(),
        })
    }
}
