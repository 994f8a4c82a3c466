//! New content as a flat package for `insertOoxml`.
//!
//! A [`Composer`] gives the XML of paragraphs, runs and objects, and keeps the styles, lists, notes
//! and relationships that they name. [`Composer::finish`] then puts it all in a package.

mod definitions;
mod excerpt;
mod fragment;
mod lists;
mod markdown;
mod objects;
mod package;
mod paragraphs;
mod styles;
mod template;

use std::collections::{BTreeMap, HashSet};

use deskhand_base::text::LINE_BREAK;
use deskhand_base::{Failure, Result};
use deskhand_ooxml::Relationship;

pub use self::excerpt::{Excerpt, Reformatted, excerpt_of};
pub use self::fragment::{Fragment, cuts_a_field, preview_text};
use self::lists::ComposedList;
pub use self::markdown::{MarkdownAttachments, NamedPicture, picture_addresses};
use self::styles::StyleReference;
pub use self::template::ParagraphTemplate;
use crate::model::{Document, Format, Paragraph, parse};

pub struct Composer<'a> {
    document: &'a Document,
    /// The names of the styles that the document's paragraphs and tables have.
    styles_in_use: HashSet<&'a str>,
    /// The styles that the new content names, by name.
    styles: BTreeMap<String, StyleReference>,
    lists: Vec<ComposedList>,
    /// The `w:footnote` elements.
    footnotes: Vec<String>,
    relationships: Vec<Relationship>,
    /// The `pkg:part` elements of pictures, headers and footers.
    extra_parts: String,
}

impl<'a> Composer<'a> {
    pub fn new(document: &'a Document) -> Self {
        let paragraph_styles = document.all_paragraphs().map(|(_, entry)| &entry.paragraph.style);
        let table_styles = document.tables.iter().map(|table| &table.properties.style);
        Self {
            document,
            styles_in_use: paragraph_styles.chain(table_styles).map(String::as_str).collect(),
            styles: BTreeMap::new(),
            lists: Vec::new(),
            footnotes: Vec::new(),
            relationships: Vec::new(),
            extra_parts: String::new(),
        }
    }

    /// The fragment whose blocks are the XML `body`.
    pub fn finish(self, body: &str) -> Result<Fragment> {
        let complete = parse::document(&self.package(body, Purpose::Preview).joined(""))?;
        let paragraphs: Vec<&Paragraph> = complete.body.iter().collect();
        Ok(Fragment::new(self.package(body, Purpose::Insertion), &complete, &paragraphs))
    }
}

/// What a package is made for.
#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    /// The package goes to Word. It leaves out the styles and lists that the API gives afterwards.
    Insertion,
    /// The package is parsed to learn how the paragraphs are meant to be, so it leaves nothing out.
    Preview,
}

/// A package of one field, to go within a paragraph.
pub fn field_package(code: &str, result: &str) -> String {
    let document = Document::default();
    let mut composer = Composer::new(&document);
    let field = composer.field(code, result, Format::EMPTY);
    composer.package(&format!("<w:p>{field}</w:p>"), Purpose::Insertion).joined("")
}

/// Refuses text that XML cannot hold, or that Word would take for a mark.
pub fn check_text(text: &str) -> Result<()> {
    let is_unwritable = |character: &char| match character {
        '\t' | '\n' | '\r' | &LINE_BREAK => false,
        '\u{FFFE}' | '\u{FFFF}' => true,
        other => other.is_control(),
    };
    match text.chars().find(is_unwritable).map(u32::from) {
        Some(code) => {
            Err(Failure::invalid(format!("The text holds the control character U+{code:04X}.")))
        }
        None => Ok(()),
    }
}
