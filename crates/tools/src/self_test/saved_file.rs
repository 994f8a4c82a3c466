//! The open document as a file, which shows what the API does not.

use deskhand_base::Result;
use deskhand_office::{FileType, Office};
use deskhand_ooxml::{Element, Node, Package};

pub struct SavedFile {
    pub package: Package<'static>,
}

impl SavedFile {
    pub async fn read(office: &Office) -> Result<Self> {
        let bytes = office.file(FileType::Compressed).await?;
        Ok(Self { package: Package::from_zip(bytes)? })
    }

    /// The names of the parts whose content type ends in `kind` and `+xml`.
    pub fn parts(&self, kind: &str) -> Result<Vec<String>> {
        let types = self.package.content_types()?;
        Ok(types.parts_ending_in(&format!("{kind}+xml")).map(str::to_owned).collect())
    }

    /// Whether a part of that kind has an element that `is_wanted` picks.
    pub fn has(&self, kind: &str, is_wanted: &dyn Fn(Node) -> bool) -> Result<bool> {
        for part in self.parts(kind)? {
            if self.package.read_xml(&part, |root| root.subtree().any(is_wanted))? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The nouns of the rules that match. A rule is a kind of part, the names of some elements, and
    /// the noun for a part of that kind that has one of them.
    pub fn find(&self, rules: &[(&str, &[&str], &'static str)]) -> Result<Vec<&'static str>> {
        let mut found = Vec::new();
        for (kind, elements, noun) in rules {
            if self.has(kind, &|node| elements.contains(&node.name()))? {
                found.push(*noun);
            }
        }
        Ok(found)
    }
}
