//! Naming the links of three parts alike for a merge, although each file numbers them in its way.

use std::collections::HashMap;

use deskhand_base::hash::Fnv1a;
use deskhand_ooxml::{Element, Xml};

use crate::shape::identity_of;
use crate::{Link, Part, Target, digest};

pub(super) struct SharedLinks {
    /// The link that each shared name stands for: theirs, if they have it.
    by_name: HashMap<String, Link>,
    theirs: Vec<Link>,
    /// SmartArt's drawing is named by its data part, and not by its shape.
    our_drawings: Vec<Link>,
}

impl SharedLinks {
    /// Names each link that the parts' XML uses after what it leads to. The parts are the base,
    /// ours and theirs.
    pub fn new(parts: [&mut Part; 3]) -> Self {
        let [_, ours, theirs] = &parts;
        let mut shared = Self {
            by_name: HashMap::new(),
            theirs: theirs.links.clone(),
            our_drawings: ours.links_of_kind("diagramDrawing").cloned().collect(),
        };
        for part in parts {
            let mut xml = std::mem::take(&mut part.xml);
            shared.rename(&mut xml, "", part);
            part.xml = xml;
        }
        shared
    }

    fn rename(&mut self, element: &mut Xml, shape_id: &str, part: &mut Part) {
        let own_id = identity_of(element).and_then(|identity| identity.attr("id"));
        let shape_id = own_id.unwrap_or(shape_id).to_owned();
        for attribute in &mut element.attributes {
            if attribute.name.starts_with("r:")
                && let Some(link) = part.link(&attribute.value).cloned()
            {
                attribute.value = shared_name(&link, &shape_id);
                if part.link(&attribute.value).is_none() {
                    part.links.push(Link { id: attribute.value.clone(), ..link.clone() });
                }
                self.by_name.insert(attribute.value.clone(), link);
            }
        }
        for child in &mut element.children {
            self.rename(child, &shape_id, part);
        }
    }

    /// Gives the merged part their links under their ids, and those of ours that it uses.
    pub fn restore(self, part: &mut Part) {
        part.links = self.theirs;
        let mut ids: HashMap<String, String> = HashMap::new();
        let mut xml = std::mem::take(&mut part.xml);
        xml.visit(&mut |element| {
            for attribute in &mut element.attributes {
                let Some(link) = self.by_name.get(&attribute.value) else { continue };
                if link.kind() == "diagramData" && !part.links.contains(link) {
                    for drawing in &self.our_drawings {
                        part.copy_link(drawing);
                    }
                }
                let id = ids.entry(attribute.value.clone()).or_insert_with(|| part.copy_link(link));
                attribute.value.clone_from(id);
            }
        });
        part.xml = xml;
    }
}

/// Two shapes can share a picture, but each has a chart of its own even if they are equal.
fn shared_name(link: &Link, shape_id: &str) -> String {
    let target = match &link.target {
        Target::Owned(part) if part.is_media() => part.media_key.clone(),
        Target::Owned(part) => {
            let content = digest::of_element(&part.xml, Some(part));
            let hash = Fnv1a::of(content.bytes().chain(part.bytes.iter().copied()));
            format!("{shape_id} {hash}")
        }
        Target::External(name) | Target::Slide(name) => name.clone(),
        Target::Layout | Target::NotesMaster | Target::ParentSlide => String::new(),
    };
    format!("{} {target}", link.type_uri)
}
