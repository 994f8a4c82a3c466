//! What text reads as.

use super::atoms::{Atom, Kind};
use super::range::{Piece, Span};
use crate::ooxml::Node;
use crate::profile::Profile;
use crate::protocol::Result;
use crate::word::WordDocument;

impl WordDocument {
    /// Deleted text is read on the web (OfficeDev/office-js#1267) and where revisions show inline,
    /// but not where they show in balloons (#2314). The Mac profile stands for balloons.
    pub(crate) fn shows_deletions(&self) -> bool {
        self.profile != Profile::Mac
    }

    /// What `.text` gives for these atoms.
    pub(crate) fn text_of(&self, atoms: &[Atom]) -> String {
        let mut text = String::with_capacity(atoms.len());
        let shows_deletions = self.shows_deletions();
        for atom in atoms {
            match atom.kind {
                _ if atom.deleted && !shows_deletions => {}
                Kind::Character(character) => text.push(character),
                // OfficeDev/office-js#2368
                Kind::Symbol => text.push('('),
                // OfficeDev/office-js#2749
                Kind::Footnote | Kind::Endnote => text.push('\u{2}'),
                // OfficeDev/office-js#2114
                Kind::Comment if self.profile != Profile::Web => text.push('\u{5}'),
                Kind::Equation => {
                    let xml = self.xml();
                    text.extend(
                        xml.descendants(atom.node)
                            .filter(|node| xml.is(*node, "m:t"))
                            .map(|node| xml.text(node)),
                    );
                }
                _ => {}
            }
        }
        text
    }

    /// What `Paragraph.text` gives: no paragraph mark, but a section break if the paragraph ends
    /// with one.
    pub(crate) fn paragraph_text(&self, paragraph: Node) -> String {
        let section_break = if self.ends_section(paragraph) { "\u{c}" } else { "" };
        self.text_of(&self.atoms(paragraph)) + section_break
    }

    pub(crate) fn ends_section(&self, paragraph: Node) -> bool {
        self.xml().at(paragraph, &["w:pPr", "w:sectPr"]).is_some()
    }

    fn mark_text(&self, paragraph: Node) -> char {
        if self.ends_section(paragraph) { '\u{c}' } else { '\r' }
    }

    pub(crate) fn text(&self, span: Span) -> Result<String> {
        let mut text = String::new();
        for Piece { paragraph, atoms, has_mark } in self.pieces(span)? {
            text += &self.text_of(&self.atoms(paragraph)[atoms]);
            if has_mark {
                text.push(self.mark_text(paragraph));
            }
        }
        Ok(text)
    }

    /// The text as it would be with every change rejected, or else accepted.
    pub(crate) fn reviewed_text(&self, span: Span, is_original: bool) -> Result<String> {
        let xml = self.xml();
        let mut text = String::new();
        let goes = |node| {
            matches!(
                (xml.local_name(node), is_original),
                ("ins" | "moveTo", true) | ("del" | "moveFrom", false)
            )
        };
        for Piece { paragraph, atoms, has_mark } in self.pieces(span)? {
            for run in self.atoms(paragraph)[atoms].chunk_by(|one, next| one.run == next.run) {
                if !self.holders(run[0].run).any(goes) {
                    text += &self.text_of(&Vec::from_iter(
                        run.iter().map(|atom| Atom { deleted: false, ..*atom }),
                    ));
                }
            }
            let mark_goes = xml
                .at(paragraph, &["w:pPr", "w:rPr"])
                .is_some_and(|mark| xml.children(mark).any(goes));
            if has_mark && !mark_goes {
                text.push(self.mark_text(paragraph));
            }
        }
        Ok(text)
    }

    /// What `getText` gives: characters, and no marks.
    pub(crate) fn plain_text(
        &self,
        paragraph: Node,
        with_hidden: bool,
        with_deleted: bool,
    ) -> String {
        let atoms = self.atoms(paragraph);
        let is_shown = |atom: &Atom| {
            (with_deleted || !atom.deleted)
                && (with_hidden || !self.styles.is_on(self.xml(), paragraph, atom.run, "w:vanish"))
        };
        let shown = atoms
            .chunk_by(|one, next| one.run == next.run)
            .filter(|run| is_shown(&run[0]))
            .flatten();
        shown
            .filter_map(|atom| {
                if let Kind::Character(character) = atom.kind { Some(character) } else { None }
            })
            .collect()
    }
}
