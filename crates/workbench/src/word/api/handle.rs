//! The state of nearly every object, so that the members that several classes share are written
//! once.

use crate::ooxml::Node;
use crate::protocol::{Error, Result};
use crate::word::WordDocument;
use crate::word::editing::insert::Location;
use crate::word::positions::live_ranges::Range;
use crate::word::positions::range::{Part, Span};
use crate::word::reviewing::changes::Change;

#[derive(Clone)]
pub enum Handle {
    Node(Node),
    /// A section, its body or its page set-up.
    Section(Node),
    Range(Range),
    Change(Change),
}

impl Handle {
    pub fn node(&self, doc: &WordDocument) -> Result<Node> {
        match self {
            Self::Node(style) if doc.styles.is_latent(doc.xml(), *style) => Ok(*style),
            Self::Node(node) | Self::Section(node) => doc.check(*node),
            Self::Range(_) | Self::Change(_) => {
                Err(Error::general("workbench bug: a range has no element"))
            }
        }
    }

    /// Its element, if that has this name.
    pub fn element(&self, doc: &WordDocument, name: &str) -> Option<Node> {
        if let Self::Node(node) = self {
            if doc.xml().is(*node, name) { Some(*node) } else { None }
        } else {
            None
        }
    }

    pub fn span(&self, doc: &WordDocument, part: Part) -> Result<Span> {
        match self {
            Self::Node(node) => doc.span_inside(*node, part),
            Self::Section(section) => doc.section_span(*section, part),
            Self::Range(range) => doc.part_of_span(range.span(), part),
            Self::Change(change) => doc.part_of_span(doc.change_span(change)?, part),
        }
    }

    /// The range and the location that inserting at `location` comes down to.
    pub fn target(&self, doc: &WordDocument, location: Location) -> Result<(Range, Location)> {
        let (part, location) = match (self, location) {
            (Self::Range(range), _) => return Ok((range.clone(), location)),
            _ if self.element(doc, "w:sdt").is_some() => (Part::Content, location),
            (_, Location::Replace) => (Part::Content, location),
            (_, Location::Start | Location::Before) => (Part::Start, Location::Before),
            (_, Location::End | Location::After) => (Part::End, Location::After),
        };
        Ok((doc.ranges.add(self.span(doc, part)?), location))
    }

    /// The paragraph or the table that a new one goes beside, at `location`.
    pub fn block(&self, doc: &WordDocument, location: Location) -> Result<Node> {
        match (self, location) {
            (Self::Section(_), _) => Err(Error::lacks("adding blocks through a section's body")),
            (Self::Node(_), Location::Start | Location::End) => {
                doc.outer_block(self.node(doc)?, location)
            }
            (Self::Node(_), _) => self.node(doc),
            _ => doc
                .outer_paragraphs(self.span(doc, Part::Whole)?)
                .map(|(first, last)| if location == Location::Before { first } else { last }),
        }
    }
}
