//! The content type of each part.

use std::collections::HashMap;

use deskhand_base::Result;
use roxmltree::Node;

use super::{Container, Package, fold_name};
use crate::Element;

pub(super) const CONTENT_TYPES_PART: &str = "[Content_Types].xml";

#[derive(Default)]
pub struct ContentTypes {
    /// The parts that have a type of their own, as the package spells and orders them.
    overridden: Vec<String>,
    by_folded_name: HashMap<String, String>,
    by_extension: HashMap<String, String>,
}

impl ContentTypes {
    pub fn of(&self, part: &str) -> Option<&str> {
        let name = fold_name(part);
        let by_extension = || self.by_extension.get(name.rsplit('.').next()?);
        self.by_folded_name.get(&name).or_else(by_extension).map(String::as_str)
    }

    /// The names of the parts that have a type of their own which ends in `suffix`.
    pub fn parts_ending_in(&self, suffix: &str) -> impl Iterator<Item = &str> {
        let names = self.overridden.iter().map(String::as_str);
        names.filter(move |name| self.of(name).is_some_and(|own| own.ends_with(suffix)))
    }

    fn add_override(&mut self, part: &str, content_type: &str) {
        self.overridden.push(part.to_owned());
        self.by_folded_name.insert(fold_name(part), content_type.to_owned());
    }

    fn read(list: Node) -> Self {
        let mut types = Self::default();
        for entry in list.elements() {
            let content_type = entry.attr("ContentType").unwrap_or_default();
            if let Some(part) = entry.attr("PartName") {
                types.add_override(part, content_type);
            } else if let Some(extension) = entry.attr("Extension") {
                types.by_extension.insert(extension.to_lowercase(), content_type.to_owned());
            }
        }
        types
    }
}

impl Package<'_> {
    pub fn content_types(&self) -> Result<ContentTypes> {
        let Container::Flat(flat) = &self.container else {
            return self.read_xml(CONTENT_TYPES_PART, ContentTypes::read);
        };
        let mut types = ContentTypes::default();
        for part in flat.parts() {
            if let (Some(name), Some(content_type)) = (part.attr("name"), part.attr("contentType"))
            {
                types.add_override(name, content_type);
            }
        }
        Ok(types)
    }
}
