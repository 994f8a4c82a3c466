//! Footnotes and endnotes, in the order of their marks.

use std::collections::HashMap;

use deskhand_ooxml::{Element, Node};

use super::{DocumentParts, Parser};
use crate::{Document, ObjectKind, PartKind, TextPart};

/// A note or a comment that the text refers to. The file stores both in the same way.
pub(super) struct Referenced<'a> {
    pub id: &'a str,
    /// The number of its mark, from 1.
    pub number: usize,
    pub element: Node<'a, 'a>,
}

impl<'a> Parser<'a> {
    pub(super) fn read_notes(&mut self, parts: &DocumentParts<'a>, document: &mut Document) {
        for note in self.enter_part(parts, "footnotes", ObjectKind::Footnote) {
            document.text_parts.push(self.text_part(PartKind::Footnotes, &note));
        }
        for note in self.enter_part(parts, "endnotes", ObjectKind::Endnote) {
            document.text_parts.push(self.text_part(PartKind::Endnotes, &note));
        }
    }

    /// Turns to the package part with this root element, and gives those of its entries that have a
    /// mark.
    pub(super) fn enter_part(
        &mut self,
        parts: &DocumentParts<'a>,
        root: &str,
        kind: ObjectKind,
    ) -> Vec<Referenced<'a>> {
        let Some(root) = parts.root(root) else { return Vec::new() };
        self.links = parts.targets_of(root);
        let by_id: HashMap<&str, Node> =
            root.elements().filter_map(|entry| Some((entry.attr("id")?, entry))).collect();
        let ids = self.referenced.remove(&kind).unwrap_or_default().into_iter().zip(1..);
        ids.filter_map(|(id, number)| Some(Referenced { id, number, element: *by_id.get(id)? }))
            .collect()
    }

    pub(super) fn text_part(&mut self, kind: PartKind, entry: &Referenced<'a>) -> TextPart {
        let mut name = format!("{} {}", entry.element.name(), entry.number);
        if let Some(author) = entry.element.attr("author") {
            name += &format!(", by {author}");
        }
        TextPart { kind, name, header_footer: None, paragraphs: self.paragraphs(entry.element) }
    }
}
