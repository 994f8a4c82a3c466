//! `getOoxml`: a span as a whole package in one XML document.

use std::collections::{HashMap, HashSet};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use crate::ooxml::{
    Node, RELATIONSHIPS_TYPE, Relationship, escape, relationships_part, relationships_xml,
};
use crate::profile::Profile;
use crate::protocol::Result;
use crate::word::editing::runs::remove_run;
use crate::word::positions::range::{Piece, Span};
use crate::word::{WordDocument, paragraphs_in};

/// The parts that come along although nothing in the body names them.
const IMPLICIT_PARTS: &[&str] = &[
    "styles",
    "numbering",
    "settings",
    "theme",
    "fontTable",
    "footnotes",
    "endnotes",
    "comments",
    "commentsExtended",
];

/// The parts that are cut down to what the copied text refers to, and the mark that refers to each.
const ANNOTATIONS: &[(&str, &str)] = &[
    ("footnotes", "w:footnoteReference"),
    ("endnotes", "w:endnoteReference"),
    ("comments", "w:commentReference"),
];

impl WordDocument {
    /// All of a story or a cell.
    pub(crate) fn body_ooxml(&mut self, holder: Node) -> Result<String> {
        let blocks = Vec::from_iter(
            self.xml()
                .children(holder)
                .filter(|child| !matches!(self.xml().local_name(*child), "sectPr" | "tcPr")),
        );
        let copies = blocks.into_iter().map(|block| self.package.xml.copy(block)).collect();
        self.flat_package(copies, holder, holder == self.body)
    }

    pub(crate) fn ooxml(&mut self, span: Span) -> Result<String> {
        let pieces = self.pieces(span)?;
        let first = pieces[0].paragraph;
        let last = pieces[pieces.len() - 1].paragraph;
        let covered: HashMap<Node, &Piece> =
            pieces.iter().map(|piece| (piece.paragraph, piece)).collect();
        let holder = self.holder(first, last);
        let block_of = |paragraph| {
            self.xml()
                .ancestors(paragraph)
                .find(|ancestor| self.xml().parent(*ancestor) == Some(holder))
        };
        let mut blocks: Vec<Node> =
            pieces.iter().filter_map(|piece| block_of(piece.paragraph)).collect();
        blocks.dedup();

        let mut copies = Vec::new();
        for block in blocks {
            let copy = self.package.xml.copy(block);
            let mut rows = HashSet::new();
            for (original, twin) in
                paragraphs_in(self.xml(), block).into_iter().zip(paragraphs_in(self.xml(), copy))
            {
                if let Some(piece) = covered.get(&original) {
                    self.trim(twin, piece);
                    rows.extend(self.xml().ancestors(twin).flat_map(|ancestor| {
                        if self.xml().is(ancestor, "w:tr") { Some(ancestor) } else { None }
                    }));
                } else if self.enclosing(twin, "w:tc").is_none() {
                    self.package.xml.detach(twin);
                }
            }
            // A table that the span only enters comes as the whole rows that it touches.
            if self.xml().is(copy, "w:tbl") {
                let is_unwanted = |node| !rows.contains(&node);
                self.package.xml.detach_all(copy, |xml, node| {
                    xml.parent(node) == Some(copy) && xml.is(node, "w:tr") && is_unwanted(node)
                });
            }
            copies.push(copy);
        }
        self.flat_package(copies, holder, false)
    }

    /// The innermost body, cell or content control that holds both paragraphs.
    fn holder(&self, first: Node, last: Node) -> Node {
        let xml = self.xml();
        // On Mac, a cell's last paragraph brings its whole row (OfficeDev/office-js#6751).
        let widened = self.enclosing(last, "w:tc").filter(|cell| {
            self.profile == Profile::Mac && paragraphs_in(xml, *cell).last() == Some(&last)
        });
        let holds_both = |node: &Node| {
            matches!(xml.tag(*node), ("w", "tc" | "sdtContent"))
                && xml.children(*node).any(|child| xml.is(child, "w:p"))
                && xml.ancestors(first).any(|ancestor| ancestor == *node)
        };
        self.holders(widened.unwrap_or(last))
            .skip(1)
            .find(holds_both)
            .or(self.story(last))
            .unwrap_or(self.body)
    }

    /// Cuts the copy of a paragraph down to a piece.
    fn trim(&mut self, copy: Node, piece: &Piece) {
        for unwanted in [piece.atoms.end..self.atoms(copy).len(), 0..piece.atoms.start] {
            for (atom, _) in self.isolate(copy, unwanted) {
                remove_run(&mut self.package.xml, atom.run);
            }
        }
    }

    fn flat_package(
        &mut self,
        blocks: Vec<Node>,
        holder: Node,
        with_headers: bool,
    ) -> Result<String> {
        let root = self.document_of(blocks, holder, with_headers);
        let owner = self.part_of(holder)?.to_owned();
        let xml = self.xml();
        let used: HashSet<String> = xml
            .descendants(root)
            .flat_map(|node| xml.relationship_ids(node))
            .map(str::to_owned)
            .collect();
        let mut relationships = self.package.relationships(&owner)?;
        let is_main = owner.eq_ignore_ascii_case(&self.part);
        relationships.retain(|link| {
            used.contains(&link.id) || is_main && IMPLICIT_PARTS.contains(&link.kind())
        });
        if !is_main {
            // A header's ids may be the same as the main part's.
            let implicit = self
                .package
                .relationships(&self.part)?
                .into_iter()
                .filter(|link| IMPLICIT_PARTS.contains(&link.kind()));
            relationships.extend(
                implicit.map(|link| Relationship { id: format!("{}main", link.id), ..link }),
            );
        }

        let mut out = String::from(concat!(
            "<?xml version=\"1.0\" standalone=\"yes\"?>\n<?mso-application \
             progid=\"Word.Document\"?>\n",
            "<pkg:package xmlns:pkg=\"http://schemas.microsoft.com/office/2006/xmlPackage\">"
        ));
        let mut to_main = self.package.relationships("")?;
        to_main.retain(|link| link.kind() == "officeDocument");
        push_relationships(&mut out, "", &to_main);
        push_relationships(&mut out, &self.part, &relationships);
        let main = self.xml().serialize(root)?;
        push_xml(&mut out, &self.part, &self.package.content_type(&self.part)?, &main);

        let mut written = HashSet::from([self.part.clone()]);
        while let Some(relationship) = relationships.pop() {
            let part = &relationship.target;
            if relationship.external || !self.package.has(part) || !written.insert(part.clone()) {
                continue;
            }
            self.push_part(&mut out, &relationship, root)?;
            let own = self.package.relationships(part)?;
            push_relationships(&mut out, part, &own);
            relationships.extend(own);
        }
        self.package.xml.free(root);
        Ok(out + "</pkg:package>")
    }

    /// A temporary `w:document` that holds `blocks`, which are copies of what is in `holder`.
    fn document_of(&mut self, mut blocks: Vec<Node>, holder: Node, with_headers: bool) -> Node {
        let source = self.root_of(holder);
        let section = self.last_section();
        let xml = &mut self.package.xml;
        let root = xml.copy_empty(source);
        let body = xml.element("w:body", &[]);
        xml.rename(root, "w:document");
        xml.append(root, body);
        // Word ends every package with an empty paragraph that the document does not have.
        blocks.push(xml.element("w:p", &[]));
        if let Some(section) = section
            && source == self.root
        {
            let section = xml.copy(section);
            xml.detach_all(section, |xml, node| {
                !with_headers
                    && matches!(xml.local_name(node), "headerReference" | "footerReference")
            });
            blocks.push(section);
        }
        for block in blocks {
            xml.append(body, block);
        }
        self.exports += 1;
        if self.profile == Profile::Mac {
            // On Mac, paragraph ids differ from one call to the next (OfficeDev/office-js#4078).
            for node in xml.descendants(body).collect::<Vec<_>>() {
                if let Some(id) = xml
                    .attribute(node, "w14:paraId")
                    .and_then(|id| u32::from_str_radix(id, 16).ok())
                {
                    xml.set_attribute(node, "w14:paraId", &format!("{:08X}", id ^ self.exports));
                }
            }
        }
        root
    }

    fn push_part(
        &mut self,
        out: &mut String,
        relationship: &Relationship,
        document: Node,
    ) -> Result<()> {
        let part = &relationship.target;
        let content_type = self.package.content_type(part)?;
        if !content_type.ends_with("xml") || content_type.starts_with("image/") {
            let data = BASE64_STANDARD.encode(self.package.bytes(part)?);
            push(out, part, &content_type, "binaryData", &data);
            return Ok(());
        }
        let text = match ANNOTATIONS.iter().find(|(kind, _)| *kind == relationship.kind()) {
            Some((_, mark)) => {
                let original = self.package.tree(part)?;
                let xml = &mut self.package.xml;
                let marks = xml.descendants(document).filter(|node| xml.is(*node, mark));
                let ids: HashSet<_> = marks.map(|mark| xml.attribute(mark, "w:id")).collect();
                // Separators have a type, and nothing refers to them.
                let is_wanted = |note: &Node| {
                    xml.attribute(*note, "w:type").is_some()
                        || ids.contains(&xml.attribute(*note, "w:id"))
                };
                let wanted: Vec<Node> = xml.children(original).filter(is_wanted).collect();
                let root = xml.copy_empty(original);
                for node in wanted {
                    let copy = xml.copy(node);
                    xml.append(root, copy);
                }
                let text = xml.serialize(root)?;
                xml.free(root);
                text
            }
            None => self.package.text(part)?,
        };
        push_xml(out, part, &content_type, &text);
        Ok(())
    }
}

fn push(out: &mut String, part: &str, content_type: &str, wrapper: &str, data: &str) {
    let part = escape(part);
    let content_type = escape(content_type);
    out.push_str(&format!(r#"<pkg:part pkg:name="/{part}" pkg:contentType="{content_type}">"#));
    out.push_str(&format!("<pkg:{wrapper}>{data}</pkg:{wrapper}></pkg:part>"));
}

fn push_xml(out: &mut String, part: &str, content_type: &str, xml: &str) {
    push(out, part, content_type, "xmlData", xml);
}

fn push_relationships(out: &mut String, part: &str, relationships: &[Relationship]) {
    if !relationships.is_empty() {
        push_xml(
            out,
            &relationships_part(part),
            RELATIONSHIPS_TYPE,
            &relationships_xml(part, relationships),
        );
    }
}
