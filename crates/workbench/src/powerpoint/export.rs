//! `exportAsBase64`: one slide as a presentation of its own.

use std::collections::HashSet;

use anyhow::Result;

use super::Deck;
use crate::ooxml::{
    CONTENT_TYPES, DECLARATION, RELATIONSHIPS_TYPE, Relationship, escape, relationships_part,
    relationships_xml, write_zip,
};
use crate::profile::Profile;

/// Where the slide is in the export, whatever it was called before.
const SLIDE_PART: &str = "ppt/slides/slide1.xml";

impl Deck {
    pub(super) fn export(&mut self, slide: usize) -> Result<Vec<u8>> {
        self.place_of(slide)?;
        let slide = self.slides[slide].page.part.clone();
        let renamed =
            |part: &str| if part == slide { SLIDE_PART.to_owned() } else { part.to_owned() };
        // Comments (OfficeDev/office-js#6867) and tags (#5989) have been lost on this way.
        let unwanted: &[&str] = match self.profile {
            Profile::Web => &["thumbnail", "comments"],
            Profile::Mac => &["thumbnail", "tags"],
            _ => &["thumbnail"],
        };
        let is_wanted = |link: &Relationship| {
            !unwanted.contains(&link.kind()) && (link.kind() != "slide" || link.target == slide)
        };

        let mut files = Vec::new();
        let mut types =
            format!(r#"<Default Extension="rels" ContentType="{RELATIONSHIPS_TYPE}"/>"#);
        let mut waiting = vec![String::new()];
        let mut seen = HashSet::new();
        while let Some(part) = waiting.pop() {
            let (mut kept, dropped): (Vec<_>, Vec<_>) =
                self.package.relationships(&part)?.into_iter().partition(is_wanted);
            let name = renamed(&part);
            if !part.is_empty() {
                let content_type = escape(&self.package.content_type(&part)?);
                types += &format!(
                    r#"<Override PartName="/{}" ContentType="{content_type}"/>"#,
                    escape(&name)
                );
                files.push((name.clone(), self.part_without(&part, &dropped)?));
            }
            for relationship in
                kept.iter_mut().filter(|link| !link.external && self.package.has(&link.target))
            {
                if seen.insert(relationship.target.clone()) {
                    waiting.push(relationship.target.clone());
                }
                relationship.target = renamed(&relationship.target);
            }
            if !kept.is_empty() {
                files.push((relationships_part(&name), declared(&relationships_xml(&name, &kept))));
            }
        }
        let types = format!(
            r#"<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">{types}</Types>"#
        );
        files.insert(0, (CONTENT_TYPES.to_owned(), declared(&types)));
        write_zip(files.iter().map(|(name, bytes)| (name.as_str(), bytes.as_slice())))
    }

    /// A part without what points to the other slides: their entries, links to them, sections and
    /// custom shows.
    fn part_without(&mut self, part: &str, dropped: &[Relationship]) -> Result<Vec<u8>> {
        if dropped.is_empty() {
            return self.package.bytes(part);
        }
        let root = self.package.tree(part)?;
        let xml = &mut self.package.xml;
        let copy = xml.copy(root);
        xml.detach_all(copy, |xml, node| {
            xml.relationship_ids(node).any(|id| dropped.iter().any(|link| link.id == id))
                || xml.is(node, "p:custShowLst")
                || xml.child(node, "p14:sectionLst").is_some()
        });
        let text = xml.serialize(copy)?;
        xml.free(copy);
        Ok(declared(&text))
    }
}

fn declared(xml: &str) -> Vec<u8> {
    format!("{DECLARATION}{xml}").into_bytes()
}
