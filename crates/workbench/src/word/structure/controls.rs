//! Content controls, each of which is known by its `w:sdt`.

use std::collections::HashSet;

use crate::ooxml::Node;
use crate::protocol::{Error, Result};
use crate::word::WordDocument;
use crate::word::editing::insert::Location;
use crate::word::editing::runs::new_run;
use crate::word::file::parts;
use crate::word::formatting::properties::{ensure, inherited, put};
use crate::word::positions::live_ranges::Range;
use crate::word::positions::range::{Part, Span};

/// The element that marks each `Word.ContentControlType`, and the requirement set that brought it.
const TYPES: [(&str, &str, &str, u32); 9] = [
    ("text", "PlainText", "WordApi", 5),
    ("checkbox", "CheckBox", "WordApi", 7),
    ("dropDownList", "DropDownList", "WordApi", 9),
    ("comboBox", "ComboBox", "WordApi", 9),
    ("date", "DatePicker", "WordApiDesktop", 3),
    ("picture", "Picture", "WordApiDesktop", 3),
    ("group", "Group", "WordApiDesktop", 3),
    ("repeatingSection", "RepeatingSection", "WordApiDesktop", 3),
    ("docPartList", "BuildingBlockGallery", "WordApiDesktop", 3),
];
const PROMPT: &str = "Click or tap here to enter text.";

fn access_denied() -> Error {
    Error::new("AccessDenied", "The content control is locked.")
}

/// What `w:lock` forbids: changing a control's content, and deleting the control itself.
pub struct Locks {
    pub cannot_edit: bool,
    pub cannot_delete: bool,
}
impl WordDocument {
    /// A child of the control's `w:sdtPr`, by its local name.
    pub(crate) fn control_setting(&self, control: Node, name: &str) -> Option<Node> {
        self.xml()
            .children(self.xml().child(control, "w:sdtPr")?)
            .find(|setting| self.xml().local_name(*setting) == name)
    }

    pub(crate) fn control_value(&self, control: Node, name: &str) -> &str {
        self.control_setting(control, name)
            .and_then(|setting| self.xml().attribute(setting, "w:val"))
            .unwrap_or_default()
    }

    /// `None` for a type that this version of Office.js does not see.
    pub(crate) fn control_type(&self, control: Node) -> Option<&'static str> {
        match TYPES.iter().find(|(name, ..)| self.control_setting(control, name).is_some()) {
            Some((_, name, set, minor)) => {
                if self.has_set(set, *minor) {
                    Some(name)
                } else {
                    None
                }
            }
            None => {
                if ["docPartObj", "citation", "bibliography", "equation", "repeatingSectionItem"]
                    .iter()
                    .all(|name| self.control_setting(control, name).is_none())
                {
                    Some("RichText")
                } else {
                    None
                }
            }
        }
    }

    /// Those in the paragraphs of a span, and those around paragraphs that hold no others.
    pub(crate) fn controls(&self, span: Span) -> Result<Vec<Node>> {
        let paragraphs = self.paragraphs_of(span)?;
        let mut found = Vec::new();
        let mut seen = HashSet::new();
        let covered: HashSet<Node> = paragraphs.iter().copied().collect();
        let is_covered = |block: &Node| {
            self.ends_of(*block)
                .is_ok_and(|(first, last)| covered.contains(&first) && covered.contains(&last))
        };
        for paragraph in paragraphs {
            let around = Vec::from_iter(
                self.holders(paragraph)
                    .filter(|holder| self.xml().is(*holder, "w:sdt") && seen.insert(*holder)),
            );
            found.extend(around.into_iter().rev().filter(is_covered));
            if self.xml().find(paragraph, "w:sdt").is_some() {
                found.extend(self.elements(
                    Span::within(paragraph, self.piece(span, paragraph).atoms),
                    &["sdt"],
                )?);
            }
        }
        Ok(found)
    }

    /// Those of every story.
    pub(crate) fn all_controls(&mut self) -> Result<Vec<Node>> {
        let roots = parts::with_text(&mut self.package, &self.part)?;
        let xml = self.xml();
        let is_twin = |node| xml.ancestors(node).any(|ancestor| xml.is(ancestor, "mc:Fallback"));
        Ok(roots
            .into_iter()
            .flat_map(|root| xml.descendants(root))
            .filter(|node| xml.is(*node, "w:sdt") && !is_twin(*node))
            .collect())
    }

    /// Whether its content cannot be edited, and whether it cannot be deleted.
    pub(crate) fn locks(&self, control: Node) -> Locks {
        let lock = self.control_value(control, "lock");
        Locks {
            cannot_edit: lock.ends_with("ontentLocked"),
            cannot_delete: lock.starts_with("sdt"),
        }
    }

    pub(crate) fn set_locks(&mut self, control: Node, locks: Locks) {
        let lock = match (locks.cannot_edit, locks.cannot_delete) {
            (true, true) => Some("sdtContentLocked"),
            (true, false) => Some("contentLocked"),
            (false, true) => Some("sdtLocked"),
            (false, false) => None,
        };
        self.set_control_setting(
            control,
            "w:lock",
            lock.map(|lock| [("w:val", lock)]).as_ref().map(|attributes| &attributes[..]),
        );
    }

    fn set_control_setting(
        &mut self,
        control: Node,
        name: &str,
        attributes: Option<&[(&str, &str)]>,
    ) {
        let xml = &mut self.package.xml;
        let properties = xml.child(control, "w:sdtPr").unwrap_or_else(|| {
            let properties = xml.element("w:sdtPr", &[]);
            xml.prepend(control, properties);
            properties
        });
        self.untracked(|doc| doc.set_property(properties, name, attributes));
    }

    /// Refuses to change what is in a locked control.
    pub(crate) fn check_unlocked(&self, node: Node) -> Result<()> {
        let is_locked = |holder| self.xml().is(holder, "w:sdt") && self.locks(holder).cannot_edit;
        if self.holders(node).skip(1).any(is_locked) { Err(access_denied()) } else { Ok(()) }
    }

    /// Also refuses to remove a control that cannot be deleted.
    pub(crate) fn check_removable(&self, node: Node) -> Result<()> {
        let is_locked = |holder| self.xml().is(holder, "w:sdt") && self.locks(holder).cannot_delete;
        if self.xml().descendants(node).any(is_locked) {
            Err(access_denied())
        } else {
            self.check_unlocked(node)
        }
    }

    /// The text that the control shows when it is empty.
    pub(crate) fn placeholder(&mut self, control: Node) -> Result<String> {
        let glossary = self.package.related_tree(&self.part, "glossaryDocument")?;
        let xml = self.xml();
        let name = xml.attribute_at(control, &["w:sdtPr", "w:placeholder", "w:docPart"], "w:val");
        let is_it = |entry: &Node| {
            name.is_some() && xml.attribute_at(*entry, &["w:docPartPr", "w:name"], "w:val") == name
        };
        let entry =
            glossary.and_then(|root| xml.children(xml.child(root, "w:docParts")?).find(is_it));
        let own = entry
            .and_then(|entry| xml.find(entry, "w:p"))
            .map(|paragraph| self.plain_text(paragraph, false, false));
        Ok(own.filter(|text| !text.is_empty()).unwrap_or(PROMPT.into()))
    }

    /// Changes a control's content by `edit`. A placeholder goes untracked, whatever `location` is.
    pub(crate) fn edit_control(
        &mut self,
        control: Node,
        location: Location,
        edit: impl FnOnce(&mut Self, &Range, Location) -> Result<Span>,
    ) -> Result<Span> {
        let content = ensure(&mut self.package.xml, control, "w:sdtContent");
        self.check_unlocked(content)?;
        if self.xml().parent(control).is_some_and(|parent| self.xml().is(parent, "w:tbl")) {
            return Err(Error::invalid_argument("A control around rows cannot be written to."));
        }
        if self.control_setting(control, "dataBinding").is_some() {
            self.unsaved
                .insert("the new text of a bound content control, in its data and in its twins");
        }
        if self.span_inside(control, Part::Content)?.is_empty() {
            self.show_placeholder(control)?;
        }
        let range = self.ranges.add(self.span_inside(control, Part::Content)?);
        let inserted = if self.control_setting(control, "showingPlcHdr").is_none() {
            edit(self, &range, location)?
        } else {
            let old = self.ranges.add(range.span());
            let own = self.xml().at(control, &["w:sdtPr", "w:rPr"]);
            for owner in self.owners(old.span())? {
                let xml = &mut self.package.xml;
                xml.detach_children(owner.node, "w:rPr");
                if let Some(format) = own.map(|format| inherited(xml, format)) {
                    put(xml, owner.node, format);
                }
            }
            let inserted = edit(self, &range, Location::End)?;
            let inserted = self.ranges.add(inserted);
            self.set_control_setting(control, "w:showingPlcHdr", None);
            self.untracked(|doc| doc.delete(&[old.span()]))?;
            inserted.span()
        };
        if self.span_inside(control, Part::Content)?.is_empty() {
            self.show_placeholder(control)?;
        }
        Ok(inserted)
    }

    fn show_placeholder(&mut self, control: Node) -> Result<()> {
        let text = self.placeholder(control)?;
        let at = self.span_inside(control, Part::Start)?.start;
        let style = self.built_in_id("Placeholder Text")?;
        let format = self.make(&format!(r#"<w:rPr><w:rStyle w:val="{style}"/></w:rPr>"#))?;
        let is_inline = self.enclosing(control, "w:p").is_some();
        let xml = &mut self.package.xml;
        let run = new_run(xml, Some(format), &text);
        let parent = if is_inline { ensure(xml, control, "w:sdtContent") } else { at.paragraph };
        xml.append(parent, run);
        self.ranges.inserted(at, text.chars().count());
        self.set_control_setting(control, "w:showingPlcHdr", Some(&[]));
        Ok(())
    }

    /// In a control for plain text, a new paragraph is a new line if it allows those, and else a
    /// space.
    pub(crate) fn type_in_control(
        &mut self,
        control: Node,
        text: &str,
        location: Location,
    ) -> Result<Span> {
        let has_lines = self
            .control_setting(control, "text")
            .and_then(|setting| self.xml().flag(setting, "w:multiLine"))
            == Some(true);
        let text = match self.control_type(control) {
            Some("RichText") => text.to_owned(),
            Some("PlainText" | "ComboBox" | "DatePicker") => text
                .replace("\r\n", "\n")
                .replace(['\r', '\n'], if has_lines { "\u{b}" } else { " " }),
            _ => return Err(Error::general("A control of this type takes no text.")),
        };
        self.edit_control(control, location, |doc, range, location| {
            doc.insert_text(range, &text, location)
        })
    }

    pub(crate) fn paste_in_control(
        &mut self,
        control: Node,
        ooxml: &str,
        location: Location,
    ) -> Result<Span> {
        if self.control_type(control) != Some("RichText") {
            return Err(Error::general("Only a rich text control takes OOXML."));
        }
        self.edit_control(control, location, |doc, range, location| {
            doc.insert_ooxml(range, ooxml, location)
        })
    }

    pub(crate) fn set_checked(&mut self, control: Node, is_checked: bool) -> Result<()> {
        let checkbox = self.control_setting(control, "checkbox").ok_or_else(Error::not_found)?;
        let (state, usual) =
            if is_checked { ("w14:checkedState", '☒') } else { ("w14:uncheckedState", '☐') };
        let code = self
            .xml()
            .attribute_at(checkbox, &[state], "w14:val")
            .and_then(|code| u32::from_str_radix(code, 16).ok());
        let glyph = code.and_then(char::from_u32).unwrap_or(usual).to_string();
        self.edit_control(control, Location::Replace, |doc, range, location| {
            doc.insert_text(range, &glyph, location)
        })?;
        let xml = &mut self.package.xml;
        xml.detach_children(checkbox, "w14:checked");
        let checked =
            xml.element("w14:checked", &[("w14:val", if is_checked { "1" } else { "0" })]);
        xml.prepend(checkbox, checked);
        Ok(())
    }

    pub(crate) fn choice_text(&self, item: Node) -> &str {
        self.xml()
            .attribute(item, "w:displayText")
            .or(self.xml().attribute(item, "w:value"))
            .unwrap_or_default()
    }

    /// Shows one `w:listItem` of a drop-down list or a combo box.
    pub(crate) fn choose(&mut self, item: Node) -> Result<()> {
        let control = self.enclosing(item, "w:sdt").ok_or_else(Error::not_found)?;
        let text = self.choice_text(item).to_owned();
        self.edit_control(control, Location::Replace, |doc, range, location| {
            doc.insert_text(range, &text, location)
        })
        .map(drop)
    }
}
