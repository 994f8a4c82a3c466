//! Hyperlinks.

use crate::ooxml::{Node, Xml, is_xml_character};
use crate::protocol::{Error, Result};
use crate::word::WordDocument;
use crate::word::formatting::properties::ensure;
use crate::word::positions::range::{Piece, Span};
use crate::word::reviewing::revisions::is_revision;

fn is_link_field(xml: &Xml, node: Node) -> bool {
    match xml.tag(node) {
        ("w", "instrText") => xml.text(node).contains("HYPERLINK"),
        ("w", "fldSimple") => {
            xml.attribute(node, "w:instr").is_some_and(|code| code.contains("HYPERLINK"))
        }
        _ => false,
    }
}

impl WordDocument {
    /// The links that a span touches, in order.
    fn links(&self, span: Span) -> Result<Vec<Node>> {
        let xml = self.xml();
        let mut links = Vec::new();
        for Piece { paragraph, atoms, .. } in self.pieces(span)? {
            if xml.descendants(paragraph).any(|node| is_link_field(xml, node)) {
                return Err(Error::lacks("hyperlinks that are fields"));
            }
            let link = |run| xml.ancestors(run).find(|node| xml.is(*node, "w:hyperlink"));
            links.extend(self.atoms(paragraph)[atoms].iter().filter_map(|atom| link(atom.run)));
        }
        links.dedup();
        Ok(links)
    }

    /// The first link's address, with its location after a `#`. Empty if there is no link.
    pub(crate) fn hyperlink(&mut self, span: Span) -> Result<String> {
        let Some(&link) = self.links(span)?.first() else { return Ok(String::new()) };
        let location = self.xml().attribute(link, "w:anchor").map(|anchor| format!("#{anchor}"));
        Ok(self.link_address(link)?.unwrap_or_default() + &location.unwrap_or_default())
    }

    pub(crate) fn link_address(&mut self, link: Node) -> Result<Option<String>> {
        let part = self.part_of(link)?.to_owned();
        let relationships = self.package.relationships(&part)?;
        Ok(relationships
            .into_iter()
            .find(|relationship| self.xml().attribute(link, "r:id") == Some(&relationship.id))
            .map(|link| link.target))
    }

    /// Removes all of each link that the span touches, and then links the span unless `target` is
    /// empty.
    pub(crate) fn set_hyperlink(&mut self, span: Span, target: &str) -> Result<()> {
        if target.chars().any(|character| character.is_control() || !is_xml_character(character)) {
            return Err(Error::invalid_argument("The address holds a control character."));
        }
        if self.revisions.are_tracked() {
            return Err(Error::lacks("setting a hyperlink while changes are tracked"));
        }
        let old = self.links(span)?;
        let pieces = self.pieces(span)?;
        if pieces.iter().all(|piece| piece.atoms.is_empty()) {
            return Err(Error::lacks("setting a hyperlink on a range without text"));
        }
        if old.is_empty() && target.is_empty() {
            return Ok(());
        }
        let part = self.part_of(span.start.paragraph)?.to_owned();
        let root = self.root_of(span.start.paragraph);
        self.touch(span.start.paragraph);
        let style = self.use_style(self.style_named("Hyperlink")?)?;
        for link in old {
            self.unlink(link, &style);
        }
        if target.is_empty() {
            return Ok(());
        }

        let (address, anchor) = target.split_once('#').unwrap_or((target, ""));
        let id = if address.is_empty() {
            String::new()
        } else {
            self.package.add_link(&part, "hyperlink", address)?
        };
        self.package.xml.declare(root, "r");
        let attributes = Vec::from_iter(
            [("r:id", &*id), ("w:anchor", anchor)]
                .into_iter()
                .filter(|(_, value)| !value.is_empty()),
        );
        for piece in pieces {
            let mut last = None;
            for (atom, _) in self.isolate(piece.paragraph, piece.atoms) {
                if self.xml().is(atom.run, "w:r") {
                    let properties = ensure(&mut self.package.xml, atom.run, "w:rPr");
                    self.set_property(properties, "w:rStyle", Some(&[("w:val", &style)]));
                }
                let node = self.with_own_revisions(atom.run);
                let xml = &mut self.package.xml;
                let link = last
                    .filter(|link| xml.following(*link).next() == Some(node))
                    .unwrap_or_else(|| {
                        let link = xml.element("w:hyperlink", &attributes);
                        xml.insert_before(node, link);
                        link
                    });
                xml.append(link, node);
                last = Some(link);
            }
        }
        Ok(())
    }

    fn unlink(&mut self, link: Node, style: &str) {
        let xml = &mut self.package.xml;
        xml.detach_all(link, |xml, node| {
            xml.is(node, "w:rStyle") && xml.attribute(node, "w:val") == Some(style)
        });
        xml.unwrap(link);
    }

    /// A revision cannot hold a link, so those around `run` are cut down to it. Returns the
    /// outermost.
    fn with_own_revisions(&mut self, run: Node) -> Node {
        let mut node = run;
        while self.xml().parent(node).is_some_and(|parent| is_revision(self.xml(), parent)) {
            let next = self.xml().following(node).next();
            if let Some(next) = next {
                self.cut_before(next);
            }
            node = self.cut_before(node);
        }
        node
    }
}
