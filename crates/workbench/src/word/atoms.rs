//! A paragraph as Word counts it: one position for each character, mark or picture, whether it shows or not.

use super::WordDocument;
use crate::ooxml::{Node, Xml};
use crate::profile::Profile;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Character(char),
    /// A character of a symbol font.
    Symbol,
    Footnote,
    Endnote,
    Comment,
    Graphic,
    Equation,
    FieldBegin,
    /// A field's instruction, or the separator after it.
    FieldCode,
    FieldEnd,
}

#[derive(Clone, Copy)]
pub struct Atom {
    pub kind: Kind,
    /// The run, or the equation, that holds it.
    pub run: Node,
    /// The child of the run that holds it, and its place among that child's characters.
    pub node: Node,
    pub index: usize,
    /// Whether it is a tracked deletion.
    pub deleted: bool,
}

/// The characters that stand for an element of their own.
pub const SPECIAL_CHARACTERS: &[(char, &str, Option<&str>)] = &[
    ('\t', "w:tab", None),
    ('\u{c}', "w:br", Some("page")),
    ('\u{e}', "w:br", Some("column")),
    ('\u{b}', "w:br", None),
    ('\u{1e}', "w:noBreakHyphen", None),
    ('\u{1f}', "w:softHyphen", None),
];

pub fn atoms(xml: &Xml, paragraph: Node) -> Vec<Atom> {
    let mut atoms = Vec::new();
    collect(xml, paragraph, false, &mut atoms);
    atoms
}

fn collect(xml: &Xml, container: Node, deleted: bool, atoms: &mut Vec<Atom>) {
    for child in xml.children(container) {
        match xml.tag(child) {
            ("w", "r") => collect_run(xml, child, deleted, atoms),
            ("m", "oMath" | "oMathPara") => {
                atoms.push(Atom { kind: Kind::Equation, run: child, node: child, index: 0, deleted });
            }
            ("w", "del" | "moveFrom") => collect(xml, child, true, atoms),
            ("w", "pPr" | "sdtPr" | "sdtEndPr") => {}
            ("w", _) => collect(xml, child, deleted, atoms),
            _ => {}
        }
    }
}

fn collect_run(xml: &Xml, run: Node, deleted: bool, atoms: &mut Vec<Atom>) {
    for node in xml.children(run) {
        let kind = match xml.tag(node) {
            ("w", "rPr") => continue,
            ("w", "t" | "delText") => {
                for (index, character) in xml.text(node).chars().enumerate() {
                    atoms.push(Atom { kind: Kind::Character(character), run, node, index, deleted });
                }
                continue;
            }
            ("w", "cr") => Kind::Character('\u{b}'),
            ("w", "ptab") => Kind::Character('\t'),
            ("w", "sym") => Kind::Symbol,
            ("w", "footnoteReference") => Kind::Footnote,
            ("w", "endnoteReference") => Kind::Endnote,
            ("w", "commentReference") => Kind::Comment,
            ("w", "drawing" | "pict" | "object" | "ruby") | ("mc", "AlternateContent") => Kind::Graphic,
            ("w", "instrText" | "delInstrText") => Kind::FieldCode,
            ("w", "fldChar") => match xml.attribute(node, "w:fldCharType") {
                Some("begin") => Kind::FieldBegin,
                Some("end") => Kind::FieldEnd,
                _ => Kind::FieldCode,
            },
            _ => {
                let is_it = |(_, name, kind): &&(char, &str, Option<&str>)| {
                    xml.is(node, name) && kind.is_none_or(|kind| xml.attribute(node, "w:type") == Some(kind))
                };
                let Some((character, ..)) = SPECIAL_CHARACTERS.iter().find(is_it) else { continue };
                Kind::Character(*character)
            }
        };
        atoms.push(Atom { kind, run, node, index: 0, deleted });
    }
}

impl WordDocument {
    pub(super) fn atoms(&self, paragraph: Node) -> Vec<Atom> {
        atoms(self.xml(), paragraph)
    }

    /// Deleted text is read on the web (OfficeDev/office-js#1267) and where revisions show inline, but not where they
    /// show in balloons (#2314). The Mac profile stands for balloons.
    pub(super) fn shows_deletions(&self) -> bool {
        self.profile != Profile::Mac
    }

    /// What `.text` gives for these atoms.
    pub(super) fn text_of(&self, atoms: &[Atom]) -> String {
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
                    text.extend(xml.descendants(atom.node).filter(|it| xml.is(*it, "m:t")).map(|it| xml.text(it)));
                }
                _ => {}
            }
        }
        text
    }

    /// What `Paragraph.text` gives: no paragraph mark, but a section break if the paragraph ends with one.
    pub(super) fn paragraph_text(&self, paragraph: Node) -> String {
        let section_break = if self.ends_section(paragraph) { "\u{c}" } else { "" };
        self.text_of(&self.atoms(paragraph)) + section_break
    }

    pub(super) fn ends_section(&self, paragraph: Node) -> bool {
        self.xml().at(paragraph, &["w:pPr", "w:sectPr"]).is_some()
    }
}
