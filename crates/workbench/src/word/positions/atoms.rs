//! A paragraph as Word counts it: one position for each character, mark or picture, whether it
//! shows or not.

use crate::ooxml::{Node, Xml};
use crate::word::WordDocument;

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
                atoms.push(Atom {
                    kind: Kind::Equation,
                    run: child,
                    node: child,
                    index: 0,
                    deleted,
                });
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
                    atoms.push(Atom {
                        kind: Kind::Character(character),
                        run,
                        node,
                        index,
                        deleted,
                    });
                }
                continue;
            }
            ("w", "cr") => Kind::Character('\u{b}'),
            ("w", "ptab") => Kind::Character('\t'),
            ("w", "sym") => Kind::Symbol,
            ("w", "footnoteReference" | "footnoteRef") => Kind::Footnote,
            ("w", "endnoteReference" | "endnoteRef") => Kind::Endnote,
            ("w", "commentReference") => Kind::Comment,
            ("w", "drawing" | "pict" | "object" | "ruby") | ("mc", "AlternateContent") => {
                Kind::Graphic
            }
            ("w", "instrText" | "delInstrText") => Kind::FieldCode,
            ("w", "fldChar") => match xml.attribute(node, "w:fldCharType") {
                Some("begin") => Kind::FieldBegin,
                Some("end") => Kind::FieldEnd,
                _ => Kind::FieldCode,
            },
            _ => {
                let is_it = |(_, name, kind): &&(char, &str, Option<&str>)| {
                    xml.is(node, name)
                        && kind.is_none_or(|kind| xml.attribute(node, "w:type") == Some(kind))
                };
                let Some((character, ..)) = SPECIAL_CHARACTERS.iter().find(is_it) else { continue };
                Kind::Character(*character)
            }
        };
        atoms.push(Atom { kind, run, node, index: 0, deleted });
    }
}

impl WordDocument {
    pub(crate) fn atoms(&self, paragraph: Node) -> Vec<Atom> {
        atoms(self.xml(), paragraph)
    }
}
