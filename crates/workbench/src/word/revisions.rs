//! Change tracking: the mode, and the elements that record a change.

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::WordDocument;
use super::properties::mark_properties;
use crate::ooxml::{Node, Package, Xml};

/// The user, to whom Word also credits what an add-in does.
const AUTHOR: &str = "Workbench User";

/// The settings that the schema puts ahead of `w:trackRevisions`.
const EARLIER_SETTINGS: &str = "writeProtection view zoom removePersonalInformation removeDateAndTime \
    doNotDisplayPageBoundaries displayBackgroundShape printPostScriptOverText printFractionalCharacterWidth \
    printFormsData embedTrueTypeFonts embedSystemFonts saveSubsetFonts saveFormsData mirrorMargins \
    alignBordersAndEdges bordersDoNotSurroundHeader bordersDoNotSurroundFooter gutterAtTop hideSpellingErrors \
    hideGrammaticalErrors activeWritingStyle proofState formsDesign attachedTemplate linkStyles \
    stylePaneFormatFilter stylePaneSortMethod documentType mailMerge revisionView";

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
    pub fn read(package: &mut Package, part: &str) -> Result<Self> {
        let settings = package.related_tree(part, "settings")?;
        let switch = settings.and_then(|settings| package.xml.child(settings, "w:trackRevisions"));
        let on = switch.is_some_and(|switch| package.xml.flag(switch, "w:val").unwrap_or(true));
        let root = package.tree(part)?;
        let ids = package.xml.descendants(root).filter_map(|node| package.xml.number(node, "w:id"));
        Ok(Self { mode: if on { Tracking::TrackAll } else { Tracking::Off }, last_id: ids.max().unwrap_or(0) })
    }

    pub fn are_tracked(&self) -> bool {
        self.mode != Tracking::Off
    }

    fn next_id(&mut self) -> String {
        self.last_id += 1;
        self.last_id.to_string()
    }

    /// A new `w:ins`, `w:del` or change of properties.
    pub fn record(&mut self, xml: &mut Xml, name: &str) -> Node {
        let date = chrono::Utc::now().format("%Y-%m-%dT%H:%M:00Z").to_string();
        xml.element(name, &[("w:id", &self.next_id()), ("w:author", AUTHOR), ("w:date", &date)])
    }

    /// Records an insertion or a deletion of a paragraph's mark.
    pub fn record_on_mark(&mut self, xml: &mut Xml, paragraph: Node, name: &str) {
        let mark = mark_properties(xml, paragraph);
        if xml.child(mark, name).is_none() {
            let record = self.record(xml, name);
            match xml.child(mark, "w:ins") {
                Some(insertion) => xml.insert_after(insertion, record),
                None => xml.prepend(mark, record),
            }
        }
    }

    /// Gives the revisions in a copy ids of their own.
    pub fn renumber(&mut self, xml: &mut Xml, copy: Node) {
        for node in xml.descendants(copy).filter(|node| xml.attribute(*node, "w:author").is_some()).collect::<Vec<_>>()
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
    pub(super) fn set_tracking(&mut self, mode: Tracking) -> Result<()> {
        let was_on = self.revisions.are_tracked();
        self.revisions.mode = mode;
        let part = self.package.related(&self.part, "settings")?;
        let Some(part) = part.filter(|_| was_on != self.revisions.are_tracked()) else { return Ok(()) };
        let settings = self.package.tree(&part)?;
        self.package.touch(&part);
        let xml = &mut self.package.xml;
        xml.detach_all(settings, |xml, node| xml.is(node, "w:trackRevisions"));
        if self.revisions.are_tracked() {
            let switch = xml.element("w:trackRevisions", &[]);
            let is_earlier = |node: &Node| EARLIER_SETTINGS.split(' ').any(|name| xml.tag(*node) == ("w", name));
            match xml.children(settings).filter(is_earlier).last() {
                Some(earlier) => xml.insert_after(earlier, switch),
                None => xml.prepend(settings, switch),
            }
        }
        Ok(())
    }
}
