//! From the flat package that `getOoxml` returns to a [`Document`].

mod blocks;
mod comments;
mod controls;
mod format;
mod inlines;
mod layout;
mod lists;
mod notes;
mod parts;
mod runs;
mod sections;
mod styles;
mod symbols;
#[cfg(test)]
mod tests;

use std::collections::HashMap;

use deskhand_base::Result;
use deskhand_ooxml::{self as ooxml, Element, Node, Tree, on_off};

use self::inlines::{OpenField, OpenObject};
use self::lists::ListCounter;
pub use self::parts::DocumentParts;
use self::styles::StyleElements;
use super::{Control, Document, ObjectKind, PartKind, Table, TextPart, text_box_name};

/// The state of one pass over a document. Each file in this folder adds the methods for its topic.
#[derive(Default)]
struct Parser<'a> {
    styles: StyleElements<'a>,
    lists: ListCounter<'a>,
    /// The addresses that the links of the current package part lead to, by relationship id.
    links: HashMap<String, String>,

    tables: Vec<Table>,
    /// The `sectPr` of each section.
    sections: Vec<Node<'a, 'a>>,
    controls: Vec<Control>,
    bookmarks: Vec<String>,
    /// The text that each comment is on, by the comment's id.
    quotes: HashMap<&'a str, String>,
    /// The ids of the notes and the comments, in the order of their marks.
    referenced: HashMap<ObjectKind, Vec<&'a str>>,
    /// The `txbxContent` of each text box.
    text_boxes: Vec<Node<'a, 'a>>,
    last_drawing_id: usize,
    embedded_files: Vec<usize>,

    /// The name of the innermost content control around the current paragraph.
    open_control: Option<String>,
    /// The fields that have not ended, outermost first. A field can span paragraphs.
    open_fields: Vec<OpenField>,
    /// The fields and bookmarks of the current paragraph that have not ended.
    open_objects: Vec<OpenObject<'a>>,
    /// The ids of the comments whose text has not ended.
    open_comments: Vec<&'a str>,
    /// How many starts and ends of bookmarks the current paragraph has had.
    bookmark_edges: usize,
}

/// The document in a flat package. Its paragraphs are not yet paired with Office's, and it does not
/// keep `xml`: [`Document::new`] does both.
pub fn document(xml: &str) -> Result<Document> {
    of_tree(&ooxml::parse(xml)?)
}

/// Like [`document`], for a package that is parsed already.
pub fn of_tree(tree: &Tree) -> Result<Document> {
    let parts = DocumentParts::new(tree);
    let main = parts.main()?;
    let mut parser = Parser {
        styles: StyleElements::new(parts.root("styles"), parts.root("theme")),
        lists: ListCounter::new(parts.root("numbering")),
        links: parts.targets_of(main),
        ..Parser::default()
    };
    let settings = parts.root("settings");
    let is_set = |name| settings.and_then(|settings| settings.child(name)).is_some_and(is_on);

    let body = parser.paragraphs(main);
    let mut document = Document {
        body,
        styles: parser.styles.to_model(),
        // Only the tables of the body have numbers, so these are taken before any other text is
        // read.
        tables: parser.tables.clone(),
        embedded_files: parser.embedded_files.clone(),
        skips_tracking_formats: is_set("doNotTrackFormatting"),
        has_different_even_pages: is_set("evenAndOddHeaders"),
        ..Document::default()
    };
    let first_read = parser.read_text_boxes(0, None, &mut document);
    parser.read_sections(&parts, main, &mut document);
    parser.read_notes(&parts, &mut document);
    parser.read_comments(&parts, &mut document);
    parser.read_text_boxes(first_read, Some(&parts), &mut document);
    Ok(Document {
        controls: parser.controls,
        bookmarks: parser.bookmarks,
        last_drawing_id: parser.last_drawing_id,
        ..document
    })
}

impl Parser<'_> {
    /// Reads the text boxes after the first `read`, with those within them, and gives their number.
    /// With `parts`, they may be in any part of the package.
    fn read_text_boxes(
        &mut self,
        mut read: usize,
        parts: Option<&DocumentParts>,
        document: &mut Document,
    ) -> usize {
        while let Some(&content) = self.text_boxes.get(read) {
            if let Some(parts) = parts {
                self.links = parts.targets_of(content);
            }
            read += 1;
            document.text_parts.push(TextPart {
                kind: PartKind::TextBoxes,
                name: text_box_name(read),
                header_footer: None,
                paragraphs: self.paragraphs(content),
            });
        }
        read
    }
}

/// Whether Word shows an element. Newer content is stored with a fallback for older versions.
fn is_shown(node: &Node) -> bool {
    node.name() != "Fallback"
}

/// Whether a switch such as `<w:b/>` is on, which it is unless its `val` says otherwise.
fn is_on(switch: Node) -> bool {
    switch.attr("val").and_then(on_off).unwrap_or(true)
}

fn number_attribute(node: Node, name: &str) -> Option<f64> {
    node.attr(name)?.parse().ok()
}

/// The author of a tracked change, which is empty if the file names none.
fn author_of(change: Node) -> String {
    change.attr("author").unwrap_or_default().to_owned()
}
