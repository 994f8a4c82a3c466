//! The styles that composed content names, and which of them its package defines.
//!
//! Word keeps its own definition only of a style that is in use, and otherwise takes the package's.
//! So a style that is not in use is left out of the package. Word then drops it, and the API gives
//! it afterwards, with Word's definition.

use deskhand_ooxml as ooxml;

use super::definitions::Definitions;
use super::{Composer, Purpose};
use crate::model::parse::DocumentParts;
use crate::model::{LIST_PARAGRAPH, NORMAL, StyleKind};

pub(super) const FOOTNOTE_TEXT: &str = "footnote text";
pub(super) const FOOTNOTE_REFERENCE: &str = "footnote reference";
pub(super) const HYPERLINK: &str = "Hyperlink";
pub(super) const TABLE_GRID: &str = "Table Grid";

/// The styles that the API cannot give afterwards, each with the settings that Word has for it.
const PREDEFINED: [(&str, &str); 5] = [
    (LIST_PARAGRAPH, r#"<w:pPr><w:ind w:left="720"/><w:contextualSpacing/></w:pPr>"#),
    (FOOTNOTE_TEXT, r#"<w:pPr><w:spacing w:after="0"/></w:pPr><w:rPr><w:sz w:val="20"/></w:rPr>"#),
    (FOOTNOTE_REFERENCE, r#"<w:rPr><w:vertAlign w:val="superscript"/></w:rPr>"#),
    (HYPERLINK, r#"<w:rPr><w:color w:val="0563C1"/><w:u w:val="single"/></w:rPr>"#),
    (TABLE_GRID, include_str!("grid.xml")),
];

fn predefined_settings(name: &str) -> Option<&'static str> {
    let (_, settings) = PREDEFINED.iter().find(|(known, _)| known.eq_ignore_ascii_case(name))?;
    Some(settings)
}

pub(super) struct StyleReference {
    kind: StyleKind,
    id: String,
}

impl Composer<'_> {
    /// The element by which a paragraph, a run or a table names a style. Normal needs none.
    pub(super) fn style_element(&mut self, kind: StyleKind, name: &str) -> String {
        if name.is_empty() || name == NORMAL {
            return String::new();
        }
        let id = match self.document.styles.get(name) {
            Some(style) => style.id.clone(),
            None => format!("Deskhand{}", self.styles.len()),
        };
        let reference = self.styles.entry(name.to_owned()).or_insert(StyleReference { kind, id });
        let element = match kind {
            StyleKind::Paragraph => "pStyle",
            StyleKind::Character => "rStyle",
            StyleKind::Table => "tblStyle",
        };
        format!(r#"<w:{element} w:val="{}"/>"#, ooxml::escape(&reference.id))
    }

    /// The content of the styles part.
    pub(super) fn styles_xml(&self, purpose: Purpose) -> String {
        let Definitions { mut xml, ids: copied } = match purpose {
            Purpose::Insertion => self.definitions_to_copy(),
            Purpose::Preview => Definitions::default(),
        };
        let normal = self.document.styles.get(NORMAL).filter(|normal| copied.contains(&normal.id));
        for (name, StyleReference { kind, id }) in &self.styles {
            let settings = predefined_settings(name);
            let is_wanted = settings.is_some()
                || purpose == Purpose::Preview
                || self.styles_in_use.contains(name.as_str());
            if !is_wanted || copied.contains(id) {
                continue;
            }
            let style_type = match kind {
                StyleKind::Paragraph => "paragraph",
                StyleKind::Character => "character",
                StyleKind::Table => "table",
            };
            xml += &format!(r#"<w:style w:type="{style_type}" w:styleId="{}">"#, ooxml::escape(id));
            xml += &format!(r#"<w:name w:val="{}"/>"#, ooxml::escape(name));
            if let Some(normal) = normal
                && settings.is_some()
                && *kind == StyleKind::Paragraph
            {
                xml += &format!(r#"<w:basedOn w:val="{}"/>"#, ooxml::escape(&normal.id));
            }
            xml.extend([settings.unwrap_or_default(), "</w:style>"]);
        }
        xml
    }

    /// The document's own definitions, for the predefined styles that Word may take from the
    /// package. Where the document lacks such a paragraph style, its Normal is needed as the base.
    fn definitions_to_copy(&self) -> Definitions {
        let styles = &self.document.styles;
        let mut ids = Vec::new();
        for (name, reference) in &self.styles {
            if predefined_settings(name).is_none() || self.styles_in_use.contains(name.as_str()) {
                continue;
            }
            let base =
                if reference.kind == StyleKind::Paragraph { styles.get(NORMAL) } else { None };
            if let Some(style) = styles.get(name).or(base) {
                ids.push(style.id.as_str());
            }
        }
        if ids.is_empty() {
            return Definitions::default();
        }
        match ooxml::parse(&self.document.xml) {
            Ok(tree) => Definitions::new(&DocumentParts::new(&tree), ids),
            Err(_) => Definitions::default(),
        }
    }
}
