//! Copying shapes and notes from one slide to another, with all that they link to.

use deskhand_base::Result;
use deskhand_ooxml::{Element, Xml};

use super::drawing_xml::fragment;
use super::slide::stands_for;
use super::{DrawingXml, Link, NOTES_ID, Part, SlideXml, TextLocation};

/// The kinds of link that are of no use unless the slide's XML names them.
const KINDS_NAMED_IN_XML: [&str; 14] = [
    "image",
    "hdphoto",
    "chart",
    "hyperlink",
    "slide",
    "media",
    "video",
    "audio",
    "oleObject",
    "package",
    "diagramData",
    "diagramLayout",
    "diagramQuickStyle",
    "diagramColors",
];

impl Part {
    /// Adds a link of another part, and gives its id here. It keeps its id if that is free.
    pub(crate) fn copy_link(&mut self, link: &Link) -> String {
        match self.target(&link.id) {
            Some(own) if *own != link.target => {
                return self.add_link_of_type(link.type_uri.clone(), link.target.clone());
            }
            Some(_) => {}
            None => self.links.push(link.clone()),
        }
        link.id.clone()
    }

    /// Drops what nothing on the slide uses, so that a deleted chart leaves no data behind.
    pub fn remove_unused_links(&mut self) {
        let attributes = self.xml.subtree().flat_map(|element| &element.attributes);
        let prefixed = attributes.filter(|attribute| attribute.name.contains(':'));
        let used: Vec<&String> = prefixed.map(|attribute| &attribute.value).collect();
        self.links
            .retain(|link| !KINDS_NAMED_IN_XML.contains(&link.kind()) || used.contains(&&link.id));
        if self.owned_of_kind("diagramData").is_none() {
            self.remove_links("diagramDrawing");
        }
    }

    /// Makes a slide fit to stand beside its original, by dropping its creation id and comments.
    pub fn mark_as_duplicate(&mut self) {
        self.remove_links("comments");
        self.xml.prune(&|extension| {
            extension.elements().any(|own| own.tag == "p14:creationId" || own.is("commentRel"))
        });
        remove_empty_extension_lists(&mut self.xml);
    }

    /// Gives shapes other ids, also in the animations and connectors that name them.
    pub fn renumber_shapes(&mut self, new_id: &dyn Fn(&str) -> String) {
        renumber_shapes(&mut self.xml, new_id);
    }
}

fn renumber_shapes(xml: &mut Xml, new_id: &dyn Fn(&str) -> String) {
    xml.visit(&mut |element| {
        let name = match element.name() {
            "cNvPr" | "stCxn" | "endCxn" => "id",
            _ => "spid",
        };
        if let Some(id) = element.attr(name).map(new_id) {
            element.set_attr(name, id);
        }
    });
}

fn remove_empty_extension_lists(xml: &mut Xml) {
    xml.prune(&|element| element.is("extLst") && element.children.is_empty());
}

impl SlideXml {
    /// A copy of a shape of `source` that can be put on this slide, which gets the links and the
    /// namespaces that the shape needs.
    fn prepare_copy(&mut self, source: &Self, shape: &Xml) -> Xml {
        let mut copy = shape.clone();
        copy.visit(&mut |element| {
            for attribute in &mut element.attributes {
                if attribute.name.starts_with("r:")
                    && let Some(link) = source.part.link(&attribute.value)
                {
                    attribute.value = self.part.copy_link(link);
                }
            }
        });
        // SmartArt's drawing is named by its data part, and not by its shape.
        if shape.find("relIds").is_some() {
            for link in source.part.links_of_kind("diagramDrawing") {
                self.part.copy_link(link);
            }
        }
        for attribute in &source.part.xml.attributes {
            if attribute.name.starts_with("xmlns:") && self.part.xml.attr(&attribute.name).is_none()
            {
                self.part.xml.attributes.push(attribute.clone());
            }
        }
        copy
    }

    /// Adds a copy of another slide's shape, in front and at the same place, and gives its id.
    pub fn add_copy(&mut self, source: &Self, id: &str) -> Result<String> {
        let original = source.shape(id)?;
        let first_id = self.free_id();
        let mut copy = self.prepare_copy(source, original.xml);
        // The copy is no placeholder, is connected to nothing, and has an identity of its own.
        copy.prune(&|element| {
            matches!(element.name(), "ph" | "stCxn" | "endCxn" | "custDataLst")
                || element.child("creationId").is_some()
        });
        remove_empty_extension_lists(&mut copy);
        let identities = original.xml.subtree().filter(|element| element.is("cNvPr"));
        let old_ids: Vec<&str> = identities.filter_map(|identity| identity.attr("id")).collect();
        renumber_shapes(&mut copy, &|id| {
            let offset = old_ids.iter().position(|old| *old == id).unwrap_or(0);
            (first_id + offset as u64).to_string()
        });
        // The frame and the geometry may have come from a placeholder.
        original.frame.write(&mut copy);
        if let Some(properties) = copy.at_mut("spPr")
            && properties.child("prstGeom").is_none()
            && properties.child("custGeom").is_none()
        {
            properties.put(fragment("<a:prstGeom prst='rect'><a:avLst/></a:prstGeom>"));
        }
        self.add(copy);
        Ok(first_id.to_string())
    }

    /// This slide with some shapes as `source` has them, or without those that `source` lacks. The
    /// notes can be among `shape_ids`. With `None`, all comes from `source` but the comments.
    pub fn with_shapes_of(&self, source: &Self, shape_ids: Option<&[String]>) -> Self {
        let Some(shape_ids) = shape_ids else { return source.with_comments_of(self) };
        let mut slide = self.clone();
        let source_order = source.z_order();
        for id in shape_ids.iter().filter(|id| !source_order.contains(id)) {
            slide.delete_shape(id);
        }
        for (index, id) in source_order.iter().enumerate() {
            if shape_ids.contains(id)
                && let Some(shape) = source.holder(&TextLocation::shape(id))
            {
                let copy = slide.prepare_copy(source, shape);
                slide.replace_or_insert(id, copy, &source_order[..index]);
            }
        }
        if shape_ids.iter().any(|id| id == NOTES_ID) {
            slide.part.remove_links("notesSlide");
            for link in source.part.links_of_kind("notesSlide") {
                slide.part.copy_link(link);
            }
        }
        slide.part.remove_unused_links();
        slide
    }

    /// A shape that the slide lacks goes just in front of the last of `behind` that it has.
    fn replace_or_insert(&mut self, id: &String, shape: Xml, behind: &[String]) {
        let z_order = self.z_order();
        if z_order.contains(id) {
            return self.add(shape);
        }
        let Some(tree) = self.part.xml.at_mut("cSld/spTree") else { return };
        let previous = match behind.iter().rfind(|id| z_order.contains(id)) {
            Some(id) => tree.elements().position(|child| stands_for(child, id)),
            None => tree.position("grpSpPr"),
        };
        tree.children.insert(previous.map_or(0, |index| index + 1), shape);
    }

    fn with_comments_of(&self, other: &Self) -> Self {
        let mut slide = self.clone();
        for comments in other.part.links_of_kind("comments") {
            match slide.part.links.iter_mut().find(|own| own.type_uri == comments.type_uri) {
                Some(own) => own.target = comments.target.clone(),
                None => _ = slide.part.copy_link(comments),
            }
        }
        slide
    }
}
