//! Sections, with their page setup, headers and footers.

use std::collections::HashSet;

use deskhand_ooxml::{Element, Node};

use super::{DocumentParts, Parser, author_of, is_on, number_attribute};
use crate::{
    Document, HeaderFooter, Orientation, PageSetup, Pages, PartKind, Points, Section, TextPart,
};

impl<'a> Parser<'a> {
    pub(super) fn read_sections(
        &mut self,
        parts: &DocumentParts<'a>,
        main: Node<'a, 'a>,
        document: &mut Document,
    ) {
        let targets = parts.targets_of(main);
        let mut seen = HashSet::new();
        for (section, properties) in std::mem::take(&mut self.sections).into_iter().enumerate() {
            let mut headers_footers = Vec::new();
            for reference in properties.elements() {
                let Some(header_footer) = referenced_header_footer(reference, section) else {
                    continue;
                };
                let target = reference.attr("id").and_then(|id| targets.get(id));
                let Some(root) = target.and_then(|target| parts.root_at(main, target)) else {
                    continue;
                };
                // Sections that name the same part share it, and it belongs to the first of them.
                if !seen.insert(root.id()) {
                    continue;
                }
                self.links = parts.targets_of(root);
                document.text_parts.push(TextPart {
                    kind: if header_footer.is_footer {
                        PartKind::Footers
                    } else {
                        PartKind::Headers
                    },
                    name: header_footer.name(),
                    header_footer: Some(header_footer),
                    paragraphs: self.paragraphs(root),
                });
                headers_footers.push(header_footer);
            }
            let reformatted_by = properties.child("sectPrChange").map(author_of);
            let page = page_setup(properties);
            document.sections.push(Section { page, headers_footers, reformatted_by });
        }
        if document.sections.is_empty() {
            document.sections.push(Section::default());
        }
    }
}

fn referenced_header_footer(reference: Node, section: usize) -> Option<HeaderFooter> {
    let is_footer = match reference.name() {
        "headerReference" => false,
        "footerReference" => true,
        _ => return None,
    };
    let pages = match reference.attr("type") {
        Some("first") => Pages::First,
        Some("even") => Pages::Even,
        _ => Pages::All,
    };
    Some(HeaderFooter { is_footer, section, pages })
}

fn page_setup(section: Node) -> PageSetup {
    let length = |element, attribute| {
        number_attribute(section.child(element)?, attribute).map(Points::from_twips)
    };
    let orientation = match section.child("pgSz").and_then(|size| size.attr("orient")) {
        Some("landscape") => Orientation::Landscape,
        _ => Orientation::Portrait,
    };
    PageSetup {
        orientation: Some(orientation),
        width: length("pgSz", "w"),
        height: length("pgSz", "h"),
        top_margin: length("pgMar", "top"),
        bottom_margin: length("pgMar", "bottom"),
        left_margin: length("pgMar", "left"),
        right_margin: length("pgMar", "right"),
        different_first_page: Some(section.child("titlePg").is_some_and(is_on)),
    }
}
