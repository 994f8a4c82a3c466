//! Sections, with their headers, footers and pages. One is known by its `w:sectPr`, and the last by
//! the body.

use serde_json::Value;

use crate::ooxml::Node;
use crate::protocol::{Error, Result};
use crate::word::formatting::paragraph_format::{points, twips};
use crate::word::formatting::properties::{ensure, put};
use crate::word::positions::range::{Part, Span};
use crate::word::{WordDocument, paragraphs_in};

/// The lengths of a `Word.PageSetup`: the element and the attribute of each, and what Word assumes
/// without it.
pub const LENGTHS: [(&str, &str, &str, f64); 6] = [
    ("pageWidth", "w:pgSz", "w:w", 12240.0),
    ("pageHeight", "w:pgSz", "w:h", 15840.0),
    ("topMargin", "w:pgMar", "w:top", 1440.0),
    ("rightMargin", "w:pgMar", "w:right", 1440.0),
    ("bottomMargin", "w:pgMar", "w:bottom", 1440.0),
    ("leftMargin", "w:pgMar", "w:left", 1440.0),
];

impl WordDocument {
    pub(crate) fn last_section(&self) -> Option<Node> {
        self.xml()
            .children_reversed(self.body)
            .next()
            .filter(|last| self.xml().is(*last, "w:sectPr"))
    }

    fn break_in(&self, paragraph: Node) -> Option<Node> {
        self.xml().at(paragraph, &["w:pPr", "w:sectPr"])
    }

    pub(crate) fn sections(&self) -> Vec<Node> {
        paragraphs_in(self.xml(), self.body)
            .into_iter()
            .filter_map(|paragraph| self.break_in(paragraph))
            .chain([self.body])
            .collect()
    }

    pub(crate) fn section_of(&self, paragraph: Node) -> Node {
        self.onward(paragraph).find_map(|later| self.break_in(later)).unwrap_or(self.body)
    }

    pub(crate) fn section_span(&self, section: Node, part: Part) -> Result<Span> {
        let last =
            self.enclosing(self.check(section)?, "w:p").unwrap_or(self.ends_of(self.body)?.1);
        let first = self
            .backward(last)
            .skip(1)
            .take_while(|paragraph| !self.ends_section(*paragraph))
            .last();
        self.span_of(first.unwrap_or(last), last, part)
    }

    /// One of the section's settings, such as `w:pgSz`.
    pub(crate) fn section_setting(&self, section: Node, name: &str) -> Option<Node> {
        self.xml().child(if section == self.body { self.last_section()? } else { section }, name)
    }

    /// The section's `w:sectPr`, which is about to change.
    pub(crate) fn edit_section(&mut self, section: Node) -> Node {
        self.touch(section);
        Some(section)
            .filter(|section| *section != self.body)
            .or(self.last_section())
            .unwrap_or_else(|| {
                let properties = self.package.xml.element("w:sectPr", &[]);
                self.package.xml.append(self.body, properties);
                properties
            })
    }

    /// The root of a `header` or a `footer`. A section without one shares that of the section
    /// before it, and where none has one, asking for it adds an empty one to the first.
    pub(crate) fn margin_text(&mut self, section: Node, kind: &str, pages: &str) -> Result<Node> {
        let pages = match pages {
            "FirstPage" => "first",
            "EvenPages" => "even",
            _ => "default",
        };
        let xml = self.xml();
        let name = format!("w:{kind}Reference");
        let sections = self.sections();
        let earlier = sections.iter().rev().skip_while(|other| **other != section);
        let properties = earlier.filter_map(|section| {
            if *section == self.body { self.last_section() } else { Some(*section) }
        });
        let mut references = properties.flat_map(|holder| xml.children_named(holder, &name));
        if let Some(reference) = references
            .find(|reference| xml.attribute(*reference, "w:type").unwrap_or("default") == pages)
        {
            let id = xml.attribute(reference, "r:id").unwrap_or_default().to_owned();
            drop(references);
            let found =
                self.package.relationships(&self.part)?.into_iter().find(|link| link.id == id);
            return Ok(self.package.tree(&found.ok_or_else(Error::not_found)?.target)?);
        }
        drop(references);
        let style = self.built_in_id(kind)?;
        let paragraph =
            self.make(&format!(r#"<w:p><w:pPr><w:pStyle w:val="{style}"/></w:pPr></w:p>"#))?;
        let root = self.add_margin_text(sections[0], kind, pages)?;
        self.package.xml.append(root, paragraph);
        Ok(root)
    }

    /// Adds a part without paragraphs, and returns its root.
    fn add_margin_text(&mut self, section: Node, kind: &str, pages: &str) -> Result<Node> {
        let (root, id) = self.add_margin_part(kind)?;
        let properties = self.edit_section(section);
        let xml = &mut self.package.xml;
        let reference =
            xml.element(&format!("w:{kind}Reference"), &[("w:type", pages), ("r:id", &id)]);
        xml.prepend(properties, reference);
        Ok(root)
    }

    pub(crate) fn add_margin_part(&mut self, kind: &str) -> Result<(Node, String)> {
        let (root, id) = self.add_part(kind, if kind == "header" { "w:hdr" } else { "w:ftr" })?;
        self.package.xml.declare(self.root, "r");
        self.touch(root);
        Ok((root, id))
    }

    /// One of [`LENGTHS`], in twentieths of a point.
    fn page_twips(&self, section: Node, index: usize) -> f64 {
        let (_, name, attribute, usual) = LENGTHS[index];
        self.section_setting(section, name)
            .and_then(|setting| self.xml().number(setting, attribute))
            .unwrap_or(usual)
    }

    pub(crate) fn page_length(&self, section: Node, index: usize) -> Value {
        points(self.page_twips(section, index))
    }

    fn set_page_twips(&mut self, section: Node, lengths: [f64; 6]) {
        let properties = self.edit_section(section);
        for ((_, name, attribute, _), length) in LENGTHS.into_iter().zip(lengths) {
            self.set_attributes(properties, name, &[(attribute, Some(&length.to_string()))]);
        }
        let xml = &mut self.package.xml;
        let margins = ensure(xml, properties, "w:pgMar");
        for (name, usual) in [("w:header", "720"), ("w:footer", "720"), ("w:gutter", "0")] {
            if xml.attribute(margins, name).is_none() {
                xml.set_attribute(margins, name, usual);
            }
        }
    }

    pub(crate) fn set_page_length(
        &mut self,
        section: Node,
        index: usize,
        length: f64,
    ) -> Result<()> {
        let mut lengths = std::array::from_fn(|index| self.page_twips(section, index));
        lengths[index] = twips(length, 0.0)?;
        let [width, height, top, right, bottom, left] = lengths;
        if left + right >= width || top + bottom >= height {
            return Err(Error::invalid_argument("The margins leave no room on the page."));
        }
        self.set_page_twips(section, lengths);
        Ok(())
    }

    pub(crate) fn is_landscape(&self, section: Node) -> bool {
        self.section_setting(section, "w:pgSz")
            .and_then(|size| self.xml().attribute(size, "w:orient"))
            == Some("landscape")
    }

    /// The margins turn with the page.
    pub(crate) fn set_landscape(&mut self, section: Node, is_landscape: bool) {
        if is_landscape != self.is_landscape(section) {
            let [width, height, top, right, bottom, left] =
                std::array::from_fn(|index| self.page_twips(section, index));
            let turned =
                if is_landscape { [left, top, right, bottom] } else { [right, bottom, left, top] };
            self.set_page_twips(
                section,
                [height, width, turned[0], turned[1], turned[2], turned[3]],
            );
            let properties = self.edit_section(section);
            self.set_attributes(
                properties,
                "w:pgSz",
                &[("w:orient", is_landscape.then_some("landscape"))],
            );
        }
    }

    /// Makes `paragraph` the last of a new section, which is like the one that it is in. `start`
    /// says how that one, which now follows it, starts.
    pub(crate) fn end_section_at(&mut self, paragraph: Node, start: &str) {
        let section = self.edit_section(self.section_of(paragraph));
        let xml = &mut self.package.xml;
        let copy = xml.copy(section);
        let properties = ensure(xml, paragraph, "w:pPr");
        self.revisions.renumber(xml, copy);
        put(xml, properties, copy);
        self.set_property(section, "w:type", Some(&[("w:val", start)]));
    }
}
