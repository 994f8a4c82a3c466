//! The document as the workbench page draws it.

use std::collections::HashMap;
use std::ops::Range;

use serde_json::{Value, json};

use super::formatting::styles::stored_name;
use super::positions::atoms::{Atom, Kind};
use super::{WordDocument, paragraphs_in};
use crate::ooxml::Node;

/// Each paragraph's number, and its selected atoms if the selection touches it.
type Places = HashMap<Node, (usize, Option<Range<usize>>)>;

/// One character for each atom that shows, so that the page can count its way back to an offset.
fn glyph(kind: Kind) -> Option<char> {
    match kind {
        Kind::Character('\u{b}' | '\u{c}' | '\u{e}') => Some('\n'),
        Kind::Character('\u{1e}') => Some('\u{2011}'),
        Kind::Character('\u{1f}') => Some('\u{ad}'),
        Kind::Character(character) => Some(character),
        Kind::Symbol => Some('◆'),
        Kind::Footnote | Kind::Endnote => Some('†'),
        Kind::Comment => Some('❝'),
        Kind::Graphic => Some('▣'),
        Kind::Equation => Some('∑'),
        Kind::FieldBegin | Kind::FieldCode | Kind::FieldEnd => None,
    }
}

impl WordDocument {
    pub(super) fn draw(&self) -> Value {
        let pieces = self.pieces(self.selection.span()).unwrap_or_default();
        let mut selected: HashMap<_, _> =
            pieces.into_iter().map(|piece| (piece.paragraph, piece.atoms)).collect();
        let numbered = paragraphs_in(self.xml(), self.body).into_iter().zip(1..);
        let places = numbered
            .map(|(paragraph, number)| (paragraph, (number, selected.remove(&paragraph))))
            .collect();
        json!({
            "blocks": self.draw_blocks(self.body, &places),
            "tracking": self.revisions.are_tracked(),
        })
    }

    /// The children of `parent` that `wanted` picks, looking through content controls.
    fn unwrapped(&self, parent: Node, wanted: &[&str]) -> Vec<Node> {
        let expand = |child| match self.xml().tag(child) {
            ("w", "sdt" | "sdtContent" | "customXml") => self.unwrapped(child, wanted),
            ("w", name) if wanted.contains(&name) => vec![child],
            _ => Vec::new(),
        };
        self.xml().children(parent).flat_map(expand).collect()
    }

    fn draw_blocks(&self, parent: Node, places: &Places) -> Vec<Value> {
        let xml = self.xml();
        let cell = |cell| {
            let span = xml
                .at(cell, &["w:tcPr", "w:gridSpan"])
                .and_then(|span| xml.number(span, "w:val"))
                .unwrap_or(1);
            json!({"span": span, "blocks": self.draw_blocks(cell, places)})
        };
        let row = |row| self.unwrapped(row, &["tc"]).into_iter().map(cell).collect::<Value>();
        let block = |block| {
            if xml.is(block, "w:p") {
                self.draw_paragraph(block, places.get(&block).cloned().unwrap_or_default())
            } else {
                json!({
                    "rows": self.unwrapped(block, &["tr"]).into_iter().map(row).collect::<Value>(),
                })
            }
        };
        self.unwrapped(parent, &["p", "tbl"]).into_iter().map(block).collect()
    }

    fn draw_paragraph(
        &self,
        paragraph: Node,
        (number, selected): (usize, Option<Range<usize>>),
    ) -> Value {
        let xml = self.xml();
        let is_selected =
            |offset: &usize| selected.as_ref().is_some_and(|selected| selected.contains(offset));
        let atoms: Vec<(usize, Atom)> = self.atoms(paragraph).into_iter().enumerate().collect();
        let stretches = atoms.chunk_by(|(offset, one), (next_offset, next)| {
            one.node == next.node && is_selected(offset) == is_selected(next_offset)
        });
        let spans = stretches.filter_map(|stretch| {
            let (offset, Atom { run, deleted, .. }) = stretch[0];
            let text: String =
                stretch.iter().map(|(_, atom)| glyph(atom.kind)).collect::<Option<_>>()?;
            let is_on = |name| self.styles.is_on(xml, paragraph, run, name);
            let looks = [
                ("bold", is_on("w:b")),
                ("italic", is_on("w:i")),
                ("underline", is_on("w:u")),
                ("hidden", is_on("w:vanish")),
                ("deleted", deleted),
                (
                    "inserted",
                    xml.ancestors(run).any(|node| matches!(xml.tag(node), ("w", "ins" | "moveTo"))),
                ),
                ("selected", is_selected(&offset)),
            ];
            let looks: Vec<_> =
                looks.into_iter().filter_map(|(look, on)| on.then_some(look)).collect();
            Some(json!({"offset": offset, "text": text, "looks": looks}))
        });
        let value = |path: &[&str]| self.styles.paragraph_value(xml, paragraph, path);
        let level = || {
            value(&["w:pPr", "w:numPr", "w:ilvl"]).and_then(|level| level.parse().ok()).unwrap_or(0)
        };
        json!({
            "number": number,
            "length": atoms.len(),
            "style": self.styles.of(xml, paragraph).map_or("", |style| stored_name(xml, style)).to_lowercase(),
            "align": value(&["w:pPr", "w:jc"]),
            "listLevel": value(&["w:pPr", "w:numPr", "w:numId"]).filter(|id| *id != "0").map(|_| level()),
            "spans": spans.collect::<Value>(),
        })
    }
}
