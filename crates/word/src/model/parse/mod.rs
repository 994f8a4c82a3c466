//! From the flat package that `getOoxml` returns to a document.

#[path = "sections.rs"]
mod annex;
mod blocks;
mod inlines;
mod lists;
mod styles;

use std::collections::HashMap;

use deskhand_base::{Failure, Result};
use deskhand_ooxml::{self as ooxml, Element, Node, Tree, package};

use self::lists::Lists;
use self::styles::Styles;
use super::document::{Control, Document, Part, Story, Table};
use super::look;

struct Parser<'a> {
    styles: Styles<'a>,
    lists: Lists<'a>,
    /// The addresses that the current part's links lead to, by id.
    links: HashMap<&'a str, &'a str>,
    tables: Vec<Table>,
    sections: Vec<Node<'a, 'a>>,
    controls: Vec<Control>,
    /// The name of the innermost content control.
    control: Option<String>,
    /// The fields that are open, which can span paragraphs: the code of each, until its result begins.
    fields: Vec<Option<String>>,
    bookmarks: Vec<String>,
    /// The paragraph's fields (without an id) and bookmarks that have not ended, by their place among its inlays.
    open_inlays: Vec<(Option<&'a str>, usize)>,
    /// How many starts and ends of bookmarks the paragraph has had.
    edges: usize,
    open_comments: Vec<&'a str>,
    /// The text that each comment is on.
    quotes: HashMap<&'a str, String>,
    /// The ids of the notes and comments, in the order of their marks.
    referenced: HashMap<Part, Vec<&'a str>>,
    text_boxes: Vec<Node<'a, 'a>>,
    last_drawing: usize,
}

/// The root of each part, with the part's name.
pub struct Package<'a>(Vec<(&'a str, Node<'a, 'a>)>);

impl<'a> Package<'a> {
    pub fn new(tree: &'a Tree) -> Self {
        Self(package::flat_parts(tree).filter(|(name, _)| !name.contains("/glossary/")).collect())
    }

    /// Where a relationship leads that an element names.
    pub fn target(&self, node: Node, id: &str) -> Option<&'a str> {
        let (part, _) =
            self.0.iter().find(|(_, root)| root.range().contains(&node.range().start))?;
        self.relationships(part).find(|it| it.attr("Id") == Some(id))?.attr("Target")
    }

    pub fn root(&self, element: &str) -> Option<(&'a str, Node<'a, 'a>)> {
        self.0.iter().copied().find(|(_, root)| root.name() == element)
    }

    fn relationships(&self, part: &str) -> impl Iterator<Item = Node<'a, 'a>> {
        let name = package::rels_name(part);
        self.0.iter().filter(move |(other, _)| *other == name).flat_map(|(_, root)| root.elements())
    }

    fn links_of(&self, part: &str) -> HashMap<&'a str, &'a str> {
        self.relationships(part)
            .filter_map(|link| Some((link.attr("Id")?, link.attr("Target")?)))
            .collect()
    }
}

pub fn parse(xml: &str) -> Result<Document> {
    let tree = ooxml::parse(xml)?;
    let package = Package::new(&tree);
    let root = |element| package.root(element).map(|(_, root)| root);
    let (name, main) = package
        .root("document")
        .ok_or_else(|| Failure::host("Word returned XML without a document."))?;
    let mut parser = Parser {
        styles: Styles::new(root("styles"), root("theme")),
        lists: Lists::new(root("numbering")),
        links: package.links_of(name),
        tables: Vec::new(),
        sections: Vec::new(),
        controls: Vec::new(),
        control: None,
        fields: Vec::new(),
        bookmarks: Vec::new(),
        open_inlays: Vec::new(),
        edges: 0,
        open_comments: Vec::new(),
        quotes: HashMap::new(),
        referenced: HashMap::new(),
        text_boxes: Vec::new(),
        last_drawing: 0,
    };
    let mut document =
        Document { body: parser.story(main), sheet: parser.styles.sheet(), ..Document::default() };
    document.tables = parser.tables.clone();
    let is_set = |name| root("settings").and_then(|it| it.child(name)).is_some_and(look::is_on);
    (document.skips_formatting, document.has_even_pages) =
        (is_set("doNotTrackFormatting"), is_set("evenAndOddHeaders"));

    for (index, content) in std::mem::take(&mut parser.text_boxes).into_iter().enumerate() {
        let name = format!("text box {}", index + 1);
        document.stories.push(Story {
            part: Part::TextBoxes,
            name,
            margin: None,
            paragraphs: parser.story(content),
        });
    }
    parser.margins(&package, name, &mut document);
    parser.notes(&package, &mut document);
    Ok(Document {
        controls: parser.controls,
        bookmarks: parser.bookmarks,
        last_drawing: parser.last_drawing,
        ..document
    })
}

/// Of the forms in which a newer element is stored, Word shows the first.
fn is_shown(node: &Node) -> bool {
    node.name() != "Fallback"
}

#[cfg(test)]
pub(super) mod tests;
