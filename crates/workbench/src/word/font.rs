//! The properties of a font that are on or off, such as `w:b`.

use super::WordDocument;
use super::properties::{mark_properties, properties_of};
use super::range::{Piece, Span};
use crate::ooxml::Node;
use crate::protocol::{Error, Result};

impl WordDocument {
    /// `owner` is a run of `paragraph`, or the paragraph itself for its mark.
    fn has_emphasis(&self, paragraph: Node, owner: Node, name: &str) -> bool {
        let xml = self.xml();
        let own =
            if owner == paragraph { xml.at(owner, &["w:pPr", "w:rPr", name]) } else { xml.at(owner, &["w:rPr", name]) };
        own.map_or_else(|| self.styles.give(xml, paragraph, owner, name), |it| xml.flag(it, "w:val").unwrap_or(true))
    }

    /// `None` if the text is mixed. A span without text reads as what would be typed there.
    pub(super) fn emphasis(&self, span: Span, name: &str) -> Result<Option<bool>> {
        let mut values = Vec::new();
        for Piece { paragraph, atoms, .. } in self.pieces(span)? {
            let all = self.atoms(paragraph);
            let runs = all[atoms].chunk_by(|one, next| one.run == next.run);
            values.extend(runs.map(|run| self.has_emphasis(paragraph, run[0].run, name)));
        }
        let Some(&first) = values.first() else {
            let paragraph = span.start.paragraph;
            let before = self.atoms(paragraph).get(span.start.offset.saturating_sub(1)).map(|atom| atom.run);
            return Ok(Some(self.has_emphasis(paragraph, before.unwrap_or(paragraph), name)));
        };
        Ok(values.iter().all(|value| *value == first).then_some(first))
    }

    pub(super) fn set_emphasis(&mut self, span: Span, name: &str, on: bool) -> Result<()> {
        if span.is_empty() {
            return Err(Error::lacks("formatting an empty range"));
        }
        for Piece { paragraph, atoms, has_mark } in self.pieces(span)? {
            let runs = self.isolate(paragraph, atoms).into_iter().map(|(atom, _)| atom.run);
            for owner in runs.chain(has_mark.then_some(paragraph)) {
                if self.xml().tag(owner).0 != "w" || self.has_emphasis(paragraph, owner, name) == on {
                    continue;
                }
                let differs = self.styles.give(self.xml(), paragraph, owner, name) != on;
                let xml = &mut self.package.xml;
                let properties =
                    if owner == paragraph { mark_properties(xml, owner) } else { properties_of(xml, owner) };
                let attributes: &[_] = if on { &[] } else { &[("w:val", "0")] };
                self.set_property(properties, name, differs.then_some(attributes));
            }
        }
        Ok(())
    }
}
