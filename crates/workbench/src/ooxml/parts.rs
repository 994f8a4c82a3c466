//! Adding whole parts to a package, and removing those that nothing points to any more.

use std::collections::HashSet;

use anyhow::Result;

use super::package::relative;
use super::{CONTENT_TYPES, Package, Relationship, relationships_part, relationships_xml};

impl Package {
    /// `like` with another number. A name is never used twice, even if its part has been removed.
    pub fn free_name(&self, like: &str) -> String {
        let (stem, extension) = like.rsplit_once('.').unwrap_or((like, "bin"));
        let stem = stem.trim_end_matches(|character: char| character.is_ascii_digit());
        let mut names = (1..).map(|number| format!("{stem}{number}.{extension}"));
        names
            .find(|name| !self.has(name) && !self.removed.contains(&name.to_lowercase()))
            .unwrap_or_default()
    }

    /// Adds a part that nothing points to yet.
    pub fn put(&mut self, part: &str, content_type: &str, bytes: Vec<u8>) -> Result<()> {
        self.parts.insert(part.to_lowercase(), bytes);
        self.added.push(part.to_owned());
        let name = format!("/{part}");
        let declaration =
            self.xml.element("ct:Override", &[("PartName", &name), ("ContentType", content_type)]);
        let types = self.tree(CONTENT_TYPES)?;
        self.xml.append(types, declaration);
        self.touch(CONTENT_TYPES);
        Ok(())
    }

    /// Gives a new part all its relationships.
    pub fn put_relationships(&mut self, part: &str, relationships: &[Relationship]) {
        if !relationships.is_empty() {
            self.create(&relationships_part(part), &relationships_xml(part, relationships));
        }
    }

    /// Adds a relationship between two parts, and returns its id.
    pub fn link(&mut self, source: &str, kind: &str, part: &str) -> Result<String> {
        self.relate(source, kind, &[("Target", &relative(source, part))])
    }

    /// Removes a relationship, and the elements of `source` that use it.
    pub fn unlink(&mut self, source: &str, id: &str) -> Result<()> {
        let list = relationships_part(source);
        let root = self.tree(source)?;
        let entries = self.tree(&list)?;
        self.xml.detach_all(root, |xml, node| xml.relationship_ids(node).any(|used| used == id));
        self.xml.detach_all(entries, |xml, entry| xml.attribute(entry, "Id") == Some(id));
        self.touch(source);
        self.touch(&list);
        Ok(())
    }

    /// The parts that relationships lead to from the package's root, in lower case.
    pub fn reachable(&mut self) -> Result<HashSet<String>> {
        let mut waiting = vec![String::new()];
        let mut seen = HashSet::new();
        while let Some(part) = waiting.pop() {
            let targets = self.relationships(&part)?.into_iter().filter(|link| !link.external);
            waiting.extend(
                targets
                    .map(|link| link.target.to_lowercase())
                    .filter(|target| seen.insert(target.clone())),
            );
        }
        Ok(seen)
    }

    /// Removes those of `parts` that can no longer be reached.
    pub fn prune(&mut self, parts: &HashSet<String>) -> Result<()> {
        let kept = self.reachable()?;
        let types = self.tree(CONTENT_TYPES)?;
        for part in parts.difference(&kept) {
            for name in [part.clone(), relationships_part(part)] {
                self.parts.remove(&name);
                self.touched.remove(&name);
                self.added.retain(|added| added.to_lowercase() != name);
                let declared = format!("/{name}");
                self.xml.detach_all(types, |xml, entry| {
                    xml.attribute(entry, "PartName")
                        .is_some_and(|name| name.to_lowercase() == declared)
                });
                self.removed.insert(name);
            }
            self.touch(CONTENT_TYPES);
        }
        Ok(())
    }
}
