//! Cutting and building runs. Nothing here changes the position of an atom that it leaves in place.

use std::ops::Range;

use crate::ooxml::{Node, Xml};
use crate::word::WordDocument;
use crate::word::positions::atoms::{Atom, SPECIAL_CHARACTERS};
use crate::word::reviewing::revisions::is_revision;

/// The elements that say what their parent is like, and that both halves need when it is cut.
fn is_properties(xml: &Xml, node: Node) -> bool {
    matches!(xml.tag(node), ("w", "rPr" | "smartTagPr" | "customXmlPr" | "fldData"))
}

fn set_text(xml: &mut Xml, node: Node, text: &str) {
    xml.set_text(node, text);
    if text.starts_with(char::is_whitespace) || text.ends_with(char::is_whitespace) {
        xml.set_attribute(node, "xml:space", "preserve");
    }
}

/// A run of `text`, which has no paragraph breaks, formatted like the `w:rPr` given.
pub fn new_run(xml: &mut Xml, format: Option<Node>, text: &str) -> Node {
    let run = xml.element("w:r", &[]);
    if let Some(format) = format {
        let format = xml.copy(format);
        xml.detach_all(format, |xml, node| is_revision(xml, node) || xml.is(node, "w:rPrChange"));
        xml.append(run, format);
    }
    let special = |character| SPECIAL_CHARACTERS.iter().find(|(known, ..)| *known == character);
    for piece in text.split_inclusive(|character| special(character).is_some()) {
        let ending = piece.chars().last().and_then(special);
        let plain =
            ending.and_then(|(character, ..)| piece.strip_suffix(*character)).unwrap_or(piece);
        if !plain.is_empty() {
            let node = xml.element("w:t", &[]);
            set_text(xml, node, plain);
            xml.append(run, node);
        }
        if let Some((_, name, kind)) = ending {
            let node = xml.element(name, kind.map(|kind| ("w:type", kind)).as_slice());
            xml.append(run, node);
        }
    }
    run
}

/// The XML of a run that has the character style with the id `style`.
pub fn styled_run(style: &str, content: &str) -> String {
    format!(r#"<w:r><w:rPr><w:rStyle w:val="{style}"/></w:rPr>{content}</w:r>"#)
}

/// Removes a run, and the links and revisions that held nothing else.
pub fn remove_run(xml: &mut Xml, run: Node) {
    let mut node = run;
    while let Some(parent) = xml.parent(node) {
        xml.detach(node);
        let is_wrapper = is_revision(xml, parent)
            || matches!(xml.local_name(parent), "hyperlink" | "fldSimple" | "smartTag");
        if !is_wrapper || !xml.children(parent).all(|child| is_properties(xml, child)) {
            break;
        }
        node = parent;
    }
}

impl WordDocument {
    /// Moves `node` and its later siblings into a copy of their parent, unless nothing comes before
    /// them. Returns the element that now starts with `node`.
    pub(crate) fn cut_before(&mut self, node: Node) -> Node {
        let xml = &mut self.package.xml;
        let Some(parent) = xml.parent(node) else { return node };
        if xml.children(parent).find(|child| !is_properties(xml, *child)) == Some(node) {
            return parent;
        }
        let second = xml.copy_empty(parent);
        for properties in
            xml.children(parent).filter(|child| is_properties(xml, *child)).collect::<Vec<_>>()
        {
            let properties = xml.copy(properties);
            xml.append(second, properties);
        }
        self.revisions.renumber(xml, second);
        for moved in std::iter::once(node).chain(xml.following(node)).collect::<Vec<_>>() {
            xml.append(second, moved);
        }
        xml.insert_after(parent, second);
        second
    }

    /// Makes a run start at `offset`.
    pub(crate) fn cut_at(&mut self, paragraph: Node, offset: usize) {
        let atoms = self.atoms(paragraph);
        let Some([before, Atom { run, node, index, .. }]) =
            atoms.get(offset.saturating_sub(1)..=offset)
        else {
            return;
        };
        if before.run != *run {
            return;
        }
        let mut node = *node;
        if *index > 0 {
            let xml = &mut self.package.xml;
            let text = xml.text(node);
            let (head, tail) =
                text.split_at(text.char_indices().nth(*index).map_or(text.len(), |(byte, _)| byte));
            let second = xml.copy_empty(node);
            set_text(xml, node, head);
            set_text(xml, second, tail);
            xml.insert_after(node, second);
            node = second;
        }
        self.cut_before(node);
    }

    /// Cuts runs so that some hold exactly these atoms, and returns those with the offsets that
    /// each holds.
    pub(crate) fn isolate(
        &mut self,
        paragraph: Node,
        offsets: Range<usize>,
    ) -> Vec<(Atom, Range<usize>)> {
        if offsets.is_empty() {
            return Vec::new();
        }
        self.cut_at(paragraph, offsets.start);
        self.cut_at(paragraph, offsets.end);
        let mut end = offsets.start;
        let atoms = self.atoms(paragraph);
        let runs = atoms[offsets].chunk_by(|one, next| one.run == next.run).map(|run| {
            end += run.len();
            (run[0], end - run.len()..end)
        });
        runs.collect()
    }
}
