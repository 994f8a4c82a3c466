//! Formatting shapes, cells and text. The API writes fixed colors only.

use std::ops::Range;

use anyhow::Context;

use super::Deck;
use super::text::{Holder, Letter, new_paragraph, units};
use crate::ooxml::{Node, Xml};
use crate::protocol::{Error, Result};

const FILLS: [&str; 6] = ["noFill", "solidFill", "gradFill", "blipFill", "pattFill", "grpFill"];

/// The child with this name, which is added after the last of `earlier` if it is missing.
pub fn ensure(xml: &mut Xml, parent: Node, name: &str, earlier: &[&str]) -> Node {
    xml.child(parent, name).unwrap_or_else(|| {
        let node = xml.element(name, &[]);
        match xml.children(parent).filter(|child| earlier.contains(&xml.local_name(*child))).last()
        {
            Some(sibling) => xml.insert_after(sibling, node),
            None => xml.prepend(parent, node),
        }
        node
    })
}

/// `#RRGGBB`, with or without its sign.
pub fn digits(color: &str) -> Result<String> {
    let digits = color.trim_start_matches('#');
    if digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit()) {
        Ok(digits.to_uppercase())
    } else if color.bytes().all(|letter| letter.is_ascii_alphabetic()) {
        Err(Error::lacks("the names of colours"))
    } else {
        Err(Error::invalid_argument("That is no colour."))
    }
}

/// Of a shape's, a cell's, a line's or a run's properties. Without a color it is no fill.
pub fn fill(xml: &mut Xml, properties: Node, digits: Option<&str>) {
    for name in FILLS.iter() {
        xml.detach_children(properties, &format!("a:{name}"));
    }
    let earlier: &[&str] = match xml.local_name(properties) {
        "spPr" => &["xfrm", "custGeom", "prstGeom"],
        _ => &["ln", "lnL", "lnR", "lnT", "lnB", "lnTlToBr", "lnBlToTr", "cell3D"],
    };
    let node =
        ensure(xml, properties, if digits.is_some() { "a:solidFill" } else { "a:noFill" }, earlier);
    if let Some(digits) = digits {
        let color = xml.element("a:srgbClr", &[("val", digits)]);
        xml.append(node, color);
    }
}

pub fn typeface(xml: &mut Xml, run: Node, name: &str) {
    xml.detach_children(run, "a:latin");
    let earlier = [
        &FILLS[..],
        &["ln", "effectLst", "effectDag", "highlight", "uLnTx", "uLn", "uFillTx", "uFill"],
    ]
    .concat();
    let latin = ensure(xml, run, "a:latin", &earlier);
    xml.set_attribute(latin, "typeface", name);
}

impl Deck {
    /// The tree in which to change something on a slide, or in its notes.
    pub(super) fn changing(&mut self, Holder { slide, node }: Holder) -> Result<&mut Xml> {
        if self.xml().ancestors(node).any(|holder| self.xml().is(holder, "p:notes")) {
            let part = self.package.part_of(node).ok_or_else(Error::not_found)?.to_owned();
            self.package.touch(&part);
            return Ok(&mut self.package.xml);
        }
        self.editing(super::shapes::Shape { slide, node })
    }

    /// Where a shape or a cell has its fill.
    pub(super) fn properties(&mut self, holder: Holder) -> Result<Node> {
        let xml = self.changing(holder)?;
        if xml.is(holder.node, "a:tc") {
            Ok(ensure(xml, holder.node, "a:tcPr", &["txBody"]))
        } else {
            xml.child(holder.node, "p:spPr")
                .ok_or_else(|| Error::invalid_argument("This shape has no fill or line."))
        }
    }

    pub(super) fn outline(&mut self, holder: Holder) -> Result<Node> {
        let properties = self.properties(holder)?;
        Ok(ensure(
            &mut self.package.xml,
            properties,
            "a:ln",
            &[&FILLS[..], &["xfrm", "custGeom", "prstGeom"]].concat(),
        ))
    }

    pub(super) fn body_properties(&mut self, holder: Holder) -> Result<Node> {
        let xml = self.changing(holder)?;
        super::text::ensure_paragraph(xml, holder.node);
        Ok(xml.find(holder.node, "a:bodyPr").context("the text has no properties")?)
    }

    /// Changes the runs of a range, which are cut at its ends, or all of them and the ends of the
    /// paragraphs.
    pub(super) fn format_runs(
        &mut self,
        holder: Holder,
        range: Option<Range<usize>>,
        change: &dyn Fn(&mut Xml, Node),
    ) -> Result<()> {
        self.body_properties(holder)?;
        for paragraph in self.paragraphs(holder) {
            let xml = &mut self.package.xml;
            let mut letters = Vec::new();
            let mut offset = paragraph.start;
            let placed = paragraph.letters.iter().map(|letter| {
                let start = offset;
                offset += units(&[*letter]);
                (*letter, range.as_ref().is_none_or(|range| range.contains(&start)))
            });
            for stretch in
                Vec::from_iter(placed).chunk_by(|a, b| (a.0.source, a.1) == (b.0.source, b.1))
            {
                let (Letter { mut source, .. }, is_inside) = stretch[0];
                if let Some(run) = source
                    .filter(|run| is_inside && matches!(xml.local_name(*run), "r" | "br" | "fld"))
                {
                    let copy = xml.copy(run);
                    let properties = ensure(xml, copy, "a:rPr", &[]);
                    change(xml, properties);
                    source = Some(copy);
                }
                letters.extend(stretch.iter().map(|&(letter, _)| Letter { source, ..letter }));
            }
            let new = new_paragraph(xml, paragraph.node, &letters, None);
            if range.is_none() && letters.is_empty() {
                ensure(xml, new, "a:endParaRPr", &["pPr"]);
            }
            if range.is_none()
                && let Some(end) = xml.child(new, "a:endParaRPr")
            {
                change(xml, end);
            }
            xml.insert_before(paragraph.node, new);
            xml.detach(paragraph.node);
        }
        Ok(())
    }

    /// Sets an attribute of each paragraph that a range touches.
    pub(super) fn format_paragraphs(
        &mut self,
        holder: Holder,
        range: Option<Range<usize>>,
        name: &str,
        value: &str,
    ) -> Result<()> {
        self.body_properties(holder)?;
        for paragraph in self.paragraphs(holder) {
            if range
                .as_ref()
                .is_none_or(|range| range.start <= paragraph.end() && paragraph.start < range.end)
            {
                let properties = ensure(&mut self.package.xml, paragraph.node, "a:pPr", &[]);
                self.package.xml.set_attribute(properties, name, value);
            }
        }
        Ok(())
    }
}
