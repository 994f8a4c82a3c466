//! Content controls (`w:sdt`).

use deskhand_ooxml::{Element, Node, on_off};

use super::Parser;
use crate::{Control, ControlKind, Format};

/// The settings of an `sdt` that Word uses for its own purposes, such as a table of contents.
const INTERNAL_KINDS: [&str; 4] = ["docPartObj", "citation", "bibliography", "equation"];
/// The settings of a control that holds no value to fill in.
const OTHER_KINDS: [&str; 5] =
    ["picture", "group", "repeatingSection", "repeatingSectionItem", "docPartList"];
/// The content that would be lost if the control's text were replaced.
const OBJECTS: [&str; 8] = [
    "footnoteReference",
    "endnoteReference",
    "commentReference",
    "fldChar",
    "fldSimple",
    "drawing",
    "sdt",
    "tbl",
];

impl<'a> Parser<'a> {
    /// Records a content control, and gives the name of the control that its content is in. That is
    /// the one around it, if this one is Word's own.
    pub(super) fn read_control(&mut self, node: Node<'a, 'a>) -> Option<String> {
        let settings = node.child("sdtPr").filter(|settings| !has_any(*settings, &INTERNAL_KINDS));
        let Some(settings) = settings else { return self.open_control.clone() };
        let content = || node.child("sdtContent").into_iter().flat_map(|root| root.descendants());
        let text: String = content().filter_map(text_of).collect();
        let runs = content().filter(|element| element.name() == "r");
        let formats: Vec<Format> = runs.map(|run| self.styles.format(run.child("rPr"))).collect();
        let setting = |name| settings.value_of(name).unwrap_or_default().to_owned();
        let control = Control {
            id: setting("id"),
            tag: setting("tag"),
            title: setting("alias"),
            kind: control_kind(settings),
            text: text.trim_start_matches('\n').to_owned(),
            is_placeholder: settings.child("showingPlcHdr").is_some(),
            is_locked: matches!(
                settings.value_of("lock"),
                Some("contentLocked" | "sdtContentLocked")
            ),
            is_bound_to_data: settings.child("dataBinding").is_some(),
            has_mixed_formats: formats.iter().any(|format| Some(format) != formats.first()),
            has_objects: content().any(|element| OBJECTS.contains(&element.name())),
        };
        let name = control.name().to_owned();
        self.controls.push(control);
        Some(name)
    }
}

fn has_any(settings: Node, names: &[&str]) -> bool {
    names.iter().any(|name| settings.child(name).is_some())
}

fn control_kind(settings: Node) -> ControlKind {
    if let Some(checkbox) = settings.child("checkbox") {
        let is_checked = checkbox.value_of("checked").and_then(on_off) == Some(true);
        ControlKind::Checkbox { is_checked }
    } else if let Some(items) = settings.child("dropDownList") {
        let choices =
            items.elements().filter_map(|item| item.attr("displayText").or(item.attr("value")));
        ControlKind::DropDownList { choices: choices.map(str::to_owned).collect() }
    } else if has_any(settings, &OTHER_KINDS) {
        ControlKind::Other
    } else {
        ControlKind::Text
    }
}

fn text_of<'a>(element: Node<'a, 'a>) -> Option<&'a str> {
    match element.name() {
        "t" => element.text(),
        "br" | "p" => Some("\n"),
        // A `tab` with a position defines a tab stop, and is no character.
        "tab" if element.attr("pos").is_none() => Some("\t"),
        _ => None,
    }
}
