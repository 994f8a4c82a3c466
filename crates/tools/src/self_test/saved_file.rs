//! The open document as a file, which shows what the API does not.

use deskhand_base::Result;
use deskhand_ooxml::{self as ooxml, Archive, Element};

use deskhand_office::{FileType, Office};

pub struct SavedFile(pub Archive);

impl SavedFile {
    pub async fn read(office: &Office) -> Result<Self> {
        office.file(FileType::Compressed).await.and_then(Archive::open).map(Self)
    }

    pub fn part(&self, name: &str) -> Result<String> {
        Ok(String::from_utf8_lossy(&self.0.part(name.trim_start_matches('/'))?).into_owned())
    }

    /// The name and the XML of each part whose content type ends in `kind` and `+xml`.
    pub fn parts(&self, kind: &str) -> Result<Vec<(String, String)>> {
        let (types, ending) = (self.part("[Content_Types].xml")?, format!("{kind}+xml"));
        let types = ooxml::parse(&types)?;
        let types = types.root_element();
        let wanted = types
            .elements()
            .filter(|it| it.attr("ContentType").is_some_and(|it| it.ends_with(&ending)));
        wanted
            .filter_map(|it| it.attr("PartName"))
            .map(|name| Ok((name.to_owned(), self.part(name)?)))
            .collect()
    }

    /// Whether a part of that kind has an element that `is_wanted` picks.
    pub fn has(&self, kind: &str, is_wanted: &dyn Fn(ooxml::Node) -> bool) -> Result<bool> {
        for (_, xml) in self.parts(kind)? {
            if ooxml::parse(&xml)?.descendants().any(|node| node.is_element() && is_wanted(node)) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Each rule is a kind of part, the names of elements, and what to call it if such a part has one of those.
    pub fn find(&self, rules: &[(&str, &[&str], &'static str)]) -> Result<Vec<&'static str>> {
        let mut found = Vec::new();
        for (kind, elements, noun) in rules {
            found.extend(self.has(kind, &|node| elements.contains(&node.name()))?.then_some(*noun));
        }
        Ok(found)
    }
}
