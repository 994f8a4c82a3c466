//! The text of a shape or a table cell. Offsets count UTF-16 units, and the break between
//! paragraphs counts as one.

use std::ops::Range;

use super::Deck;
use super::shapes::Shape;
use crate::ooxml::{Node, Xml, is_xml_character};
use crate::profile::Profile;
use crate::protocol::{Error, Result};

const LINE_BREAK: char = '\u{b}';
/// Stands for what is in a paragraph without being text, such as an equation.
const OBJECT: char = '\u{fffc}';

/// A `p:sp` or an `a:tc`, which may have no text body yet.
#[derive(Clone, Copy)]
pub struct Holder {
    pub slide: usize,
    pub node: Node,
}

/// A character, and the run, field or break that it comes from or is modelled on.
#[derive(Clone, Copy)]
pub struct Letter {
    pub character: char,
    pub source: Option<Node>,
}

pub struct Paragraph {
    pub node: Node,
    /// The offset of its first letter.
    pub start: usize,
    pub letters: Vec<Letter>,
}

pub fn units(letters: &[Letter]) -> usize {
    letters.iter().map(|letter| letter.character.len_utf16()).sum()
}

impl Paragraph {
    pub fn end(&self) -> usize {
        self.start + units(&self.letters)
    }

    /// How many letters come before `offset`.
    fn index(&self, offset: usize) -> Result<usize> {
        let starts = self.letters.iter().scan(self.start, |next, letter| {
            Some(std::mem::replace(next, *next + letter.character.len_utf16()))
        });
        let index = starts.chain([self.end()]).position(|start| start == offset);
        index.ok_or_else(|| Error::invalid_argument("The range cuts a character in two."))
    }
}

fn body(xml: &Xml, holder: Node) -> Option<Node> {
    xml.child(holder, "p:txBody").or(xml.child(holder, "a:txBody"))
}

fn text_of(xml: &Xml, source: Node) -> String {
    match xml.tag(source) {
        ("a", "r" | "fld") => {
            xml.child(source, "a:t").map(|text| xml.text(text)).unwrap_or_default()
        }
        ("a", "br") => LINE_BREAK.into(),
        ("a", "pPr" | "endParaRPr") => String::new(),
        _ => OBJECT.into(),
    }
}

fn outside() -> Error {
    Error::invalid_argument("The range is outside the text.")
}

impl Deck {
    /// Only a plain shape has a text frame (OfficeDev/office-js#3632, #4380, #5360).
    pub(super) fn text_holder(&self, Shape { slide, node }: Shape) -> Result<Holder> {
        if self.xml().is(node, "p:sp") && self.content_kind(Shape { slide, node }) != "Line" {
            Ok(Holder { slide, node })
        } else {
            Err(Error::invalid_argument("This shape has no text frame."))
        }
    }

    pub(super) fn paragraphs(&self, holder: Holder) -> Vec<Paragraph> {
        let xml = self.xml();
        let mut start = 0;
        let read = |node| {
            let mut letters = Vec::new();
            for child in xml.children(node) {
                letters.extend(
                    text_of(xml, child)
                        .chars()
                        .map(|character| Letter { character, source: Some(child) }),
                );
            }
            let paragraph = Paragraph { node, start, letters };
            start = paragraph.end() + 1;
            paragraph
        };
        body(xml, holder.node)
            .into_iter()
            .flat_map(|body| xml.children_named(body, "a:p"))
            .map(read)
            .collect()
    }

    /// Nothing promises which character parts paragraphs, so the profiles differ.
    pub(super) fn text(&self, holder: Holder) -> String {
        let line = |paragraph: &Paragraph| {
            paragraph.letters.iter().map(|letter| letter.character).collect()
        };
        let lines: Vec<String> = self.paragraphs(holder).iter().map(line).collect();
        lines.join(if self.profile == Profile::Web { "\n" } else { "\r" })
    }

    pub(super) fn text_between(&self, holder: Holder, range: Range<usize>) -> Result<String> {
        let units: Vec<u16> = self.text(holder).encode_utf16().collect();
        Ok(String::from_utf16_lossy(units.get(range).ok_or_else(outside)?))
    }

    /// Replaces a range, or all of the text, and returns the range of the new text. That is
    /// formatted throughout like the first letter and paragraph that it replaces, so setting the
    /// whole text flattens it.
    pub(super) fn replace_text(
        &mut self,
        holder: Holder,
        range: Option<Range<usize>>,
        text: &str,
    ) -> Result<Range<usize>> {
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        if let Some(character) =
            text.chars().find(|character| !is_xml_character(*character) && *character != LINE_BREAK)
        {
            return Err(Error::invalid_argument(format!(
                "The text holds U+{:04X}.",
                u32::from(character)
            )));
        }
        ensure_paragraph(&mut self.package.xml, holder.node);
        let paragraphs = self.paragraphs(holder);
        let range = range.unwrap_or(0..paragraphs.last().map_or(0, Paragraph::end));
        let holding = |offset| {
            paragraphs.iter().position(|paragraph| offset <= paragraph.end()).ok_or_else(outside)
        };
        let old = &paragraphs[holding(range.start)?..=holding(range.end)?];
        let first = &old[0];
        let last = &old[old.len() - 1];
        let (head, replaced) = first.letters.split_at(first.index(range.start)?);
        let tail = &last.letters[last.index(range.end)?..];
        let model = if range.is_empty() {
            head.last().or(replaced.first())
        } else {
            replaced.first().or(head.last())
        };
        let source = model.and_then(|letter| letter.source);

        let typed = text.chars().map(|character| Letter { character, source });
        let letters: Vec<Letter> =
            head.iter().copied().chain(typed).chain(tail.iter().copied()).collect();
        // Deleting whole paragraphs leaves the next one as it was.
        let like =
            if head.is_empty() && text.is_empty() && !tail.is_empty() { last } else { first };
        self.place_of(holder.slide)?;
        self.package.touch(&self.slides[holder.slide].page.part);
        let xml = &mut self.package.xml;
        for line in letters.split(|letter| letter.character == '\n') {
            let paragraph = new_paragraph(xml, like.node, line, source);
            xml.insert_before(first.node, paragraph);
        }
        for paragraph in old {
            xml.detach(paragraph.node);
        }
        if self.selection.shape.is_some_and(|shape| shape.node == holder.node) {
            self.selection.text = None;
        }
        Ok(range.start..range.start + text.encode_utf16().count())
    }
}

pub fn ensure_paragraph(xml: &mut Xml, holder: Node) {
    let body = body(xml, holder).unwrap_or_else(|| {
        let body = xml.element(if xml.is(holder, "a:tc") { "a:txBody" } else { "p:txBody" }, &[]);
        let properties = xml.element("a:bodyPr", &[]);
        xml.append(body, properties);
        let later =
            xml.children(holder).find(|child| matches!(xml.local_name(*child), "tcPr" | "extLst"));
        match later {
            Some(later) => xml.insert_before(later, body),
            None => xml.append(holder, body),
        }
        body
    });
    if xml.child(body, "a:p").is_none() {
        let paragraph = xml.element("a:p", &[]);
        xml.append(body, paragraph);
    }
}

fn append_copy(xml: &mut Xml, parent: Node, original: Option<Node>, name: &str) {
    if let Some(original) = original {
        let copy = xml.copy(original);
        xml.rename(copy, name);
        xml.append(parent, copy);
    }
}

/// A paragraph of `letters`, with the properties of `like`. Without letters it remembers the
/// formatting of `model`.
pub fn new_paragraph(xml: &mut Xml, like: Node, letters: &[Letter], model: Option<Node>) -> Node {
    let paragraph = xml.copy_empty(like);
    append_copy(xml, paragraph, xml.child(like, "a:pPr"), "a:pPr");
    let ending = xml.child(like, "a:endParaRPr");
    let format = |xml: &Xml, source: Option<Node>| {
        source.map_or(ending, |source| xml.child(source, "a:rPr"))
    };
    let stands_alone = |letter: &Letter| matches!(letter.character, LINE_BREAK | OBJECT);
    for run in letters.chunk_by(|one, next| {
        one.source == next.source && !stands_alone(one) && !stands_alone(next)
    }) {
        let source = run[0].source;
        let text = run.iter().map(|letter| letter.character).collect::<String>();
        let node = match source.filter(|source| text_of(xml, *source) == text) {
            Some(unchanged) => xml.copy(unchanged),
            None => new_run(xml, format(xml, source), &text),
        };
        xml.append(paragraph, node);
    }
    let remembered = if letters.is_empty() { format(xml, model) } else { None };
    append_copy(xml, paragraph, remembered.or(ending), "a:endParaRPr");
    paragraph
}

fn new_run(xml: &mut Xml, format: Option<Node>, text: &str) -> Node {
    let is_break = text.starts_with(LINE_BREAK);
    let run = xml.element(if is_break { "a:br" } else { "a:r" }, &[]);
    append_copy(xml, run, format, "a:rPr");
    if !is_break {
        let node = xml.element("a:t", &[]);
        xml.set_text(node, text);
        xml.append(run, node);
    }
    run
}
