//! Change tracking: the mode, and the elements that record a change.

use serde::{Deserialize, Serialize};

use crate::ooxml::{Node, Xml};
use crate::protocol::Result;
use crate::word::WordDocument;
use crate::word::formatting::properties::{ensure, ensure_run_properties, is_on, put};

/// The user, to whom Word also credits what an add-in does.
pub const AUTHOR: &str = "Workbench User";
/// Word gives content controls and some pictures random ids, which new ids need not stay above.
const RANDOM_IDS: u64 = 1 << 24;

/// Word keeps no seconds.
pub fn now() -> String {
    chrono::Utc::now().format("%Y-%m-%dT%H:%M:00Z").to_string()
}

/// `Word.ChangeTrackingMode`.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Tracking {
    Off,
    TrackAll,
    TrackMineOnly,
}

pub struct Revisions {
    pub mode: Tracking,
    last_id: u64,
}

impl Revisions {
    /// `roots` are those of the parts that hold text.
    pub fn read(xml: &Xml, settings: Option<Node>, roots: &[Node]) -> Self {
        let on = settings
            .and_then(|settings| xml.child(settings, "w:trackRevisions"))
            .is_some_and(|switch| is_on(xml, switch));
        let ids = roots.iter().flat_map(|root| xml.descendants(*root)).filter_map(|node| match xml
            .local_name(node)
        {
            "docPr" => xml.number(node, "id").filter(|id| *id < RANDOM_IDS),
            "id" => xml.number(node, "w:val").filter(|id| *id < RANDOM_IDS),
            _ => xml.number(node, "w:id"),
        });
        Self {
            mode: if on { Tracking::TrackAll } else { Tracking::Off },
            last_id: ids.max().unwrap_or(0),
        }
    }

    pub fn are_tracked(&self) -> bool {
        self.mode != Tracking::Off
    }

    /// An id for anything in the text: a revision, a bookmark, a comment, a picture or a control.
    pub fn next_id(&mut self) -> String {
        self.last_id += 1;
        self.last_id.to_string()
    }

    /// A new `w:ins`, `w:del` or change of properties.
    pub fn record(&mut self, xml: &mut Xml, name: &str) -> Node {
        xml.element(name, &[("w:id", &self.next_id()), ("w:author", AUTHOR), ("w:date", &now())])
    }

    /// Records an insertion or a deletion of a row, or of a paragraph's mark.
    pub fn record_on(&mut self, xml: &mut Xml, owner: Node, name: &str) {
        let properties = if xml.is(owner, "w:tr") {
            ensure(xml, owner, "w:trPr")
        } else {
            ensure_run_properties(xml, owner)
        };
        if xml.child(properties, name).is_none() {
            let record = self.record(xml, name);
            put(xml, properties, record);
        }
    }

    /// Gives the revisions in a copy ids of their own.
    pub fn renumber(&mut self, xml: &mut Xml, copy: Node) {
        for node in xml
            .descendants(copy)
            .filter(|node| xml.attribute(*node, "w:author").is_some())
            .collect::<Vec<_>>()
        {
            xml.set_attribute(node, "w:id", &self.next_id());
        }
    }
}

pub fn is_revision(xml: &Xml, node: Node) -> bool {
    matches!(xml.tag(node), ("w", "ins" | "del" | "moveFrom" | "moveTo"))
}

pub fn is_own_insertion(xml: &Xml, node: Node) -> bool {
    xml.is(node, "w:ins") && xml.attribute(node, "w:author") == Some(AUTHOR)
}

impl WordDocument {
    pub(crate) fn set_tracking(&mut self, mode: Tracking) -> Result<()> {
        let was_on = self.revisions.are_tracked();
        self.revisions.mode = mode;
        if was_on != self.revisions.are_tracked() {
            let settings = self.edit_part("settings")?;
            self.set_property(settings, "w:trackRevisions", (!was_on).then_some(&[]));
        }
        Ok(())
    }

    pub(crate) fn untracked<T>(&mut self, edit: impl FnOnce(&mut Self) -> T) -> T {
        let mode = std::mem::replace(&mut self.revisions.mode, Tracking::Off);
        let outcome = edit(self);
        self.revisions.mode = mode;
        outcome
    }

    /// Records all of a new element as inserted, but for what says who inserted it.
    pub(crate) fn record_insertion(&mut self, node: Node) {
        let xml = &mut self.package.xml;
        match xml.tag(node) {
            ("w", "ins" | "moveTo") => {}
            ("w", "r" | "del" | "moveFrom") | ("m", "oMath" | "oMathPara") => {
                let earlier =
                    xml.preceding(node).next().filter(|sibling| is_own_insertion(xml, *sibling));
                match earlier {
                    Some(insertion) => xml.append(insertion, node),
                    None => {
                        let insertion = self.revisions.record(xml, "w:ins");
                        xml.wrap(node, insertion);
                    }
                }
            }
            (_, name) if name.ends_with("Pr") => {}
            (_, name) => {
                if matches!(name, "p" | "tr") {
                    self.revisions.record_on(xml, node, "w:ins");
                }
                for child in Vec::from_iter(xml.children(node)) {
                    self.record_insertion(child);
                }
            }
        }
    }
}
