//! From the flat package that `getOoxml` returns to paragraphs.

mod blocks;
mod inlines;

use std::collections::HashMap;

use deskhand_core::ooxml::{self, Element, Node, package};
use deskhand_core::{Failure, Result};

use super::document::{Part, Story};
use super::paragraph::Paragraph;
use super::styles::Styles;

struct Parser<'a> {
    styles: Styles<'a>,
    /// The addresses that the current part's links lead to, by id.
    links: HashMap<&'a str, &'a str>,
    tables: usize,
    /// The fields that are open, which can span paragraphs: the code of each, until its result begins.
    fields: Vec<Option<String>>,
    open_comments: Vec<&'a str>,
    /// The ids of the notes and comments, in the order of their marks.
    referenced: HashMap<Part, Vec<&'a str>>,
    text_boxes: Vec<Node<'a, 'a>>,
}

/// The body's paragraphs, and all other text.
pub fn parse(xml: &str) -> Result<(Vec<Paragraph>, Vec<Story>)> {
    let tree = ooxml::parse(xml)?;
    let parts: Vec<_> = package::flat_parts(&tree).filter(|(name, _)| !name.contains("/glossary/")).collect();
    let roots = |element: &'static str| parts.iter().copied().filter(move |(_, root)| root.name() == element);
    let root = |element| roots(element).next().map(|(_, root)| root);
    let links_of = |part: &str| {
        let name = part.rsplit_once('/').map(|(folder, file)| format!("{folder}/_rels/{file}.rels"));
        let links =
            parts.iter().filter(|(other, _)| Some(*other) == name.as_deref()).flat_map(|(_, root)| root.elements());
        links.filter_map(|link| Some((link.attr("Id")?, link.attr("Target")?))).collect()
    };
    let (name, main) =
        roots("document").next().ok_or_else(|| Failure::host("Word returned XML without a document."))?;
    let mut parser = Parser {
        styles: Styles::new(root("styles"), root("numbering")),
        links: links_of(name),
        tables: 0,
        fields: Vec::new(),
        open_comments: Vec::new(),
        referenced: HashMap::new(),
        text_boxes: Vec::new(),
    };
    let body = parser.story(main);

    let mut stories = Vec::new();
    for (index, content) in std::mem::take(&mut parser.text_boxes).into_iter().enumerate() {
        let name = format!("text box {}", index + 1);
        stories.push(Story { part: Part::TextBoxes, name, paragraphs: parser.story(content) });
    }
    for (part, element, noun) in [(Part::Headers, "hdr", "header"), (Part::Footers, "ftr", "footer")] {
        let read = roots(element).map(|(name, content)| {
            parser.links = links_of(name);
            parser.story(content)
        });
        // Word keeps an empty one for each kind of page.
        let filled = read.filter(|paragraphs| paragraphs.iter().any(|paragraph| !paragraph.pieces.is_empty()));
        stories.extend(filled.zip(1..).map(|(paragraphs, number)| Story {
            part,
            name: format!("{noun} {number}"),
            paragraphs,
        }));
    }
    for (part, element) in [(Part::Footnotes, "footnotes"), (Part::Endnotes, "endnotes"), (Part::Comments, "comments")]
    {
        let Some((name, notes)) = roots(element).next() else { continue };
        parser.links = links_of(name);
        let notes: HashMap<_, _> = notes.elements().filter_map(|note| Some((note.attr("id")?, note))).collect();
        for (index, id) in parser.referenced.remove(&part).unwrap_or_default().into_iter().enumerate() {
            let Some(&note) = notes.get(id) else { continue };
            let author = note.attr("author").map(|author| format!(", by {author}")).unwrap_or_default();
            let name = format!("{} {}{author}", note.name(), index + 1);
            stories.push(Story { part, name, paragraphs: parser.story(note) });
        }
    }
    Ok((body, stories))
}

/// Of the forms in which a newer element is stored, Word shows the first.
fn is_shown(node: &Node) -> bool {
    node.name() != "Fallback"
}

#[cfg(test)]
pub(super) mod tests;
