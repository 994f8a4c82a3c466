//! The lists of composed content, and their numbering part.

use super::paragraphs::value_element;
use super::{Composer, Purpose};
use crate::model::{LIST_LEVELS, ListItem};

/// The id of the first new list, which is above those of any document's lists.
const FIRST_LIST_ID: usize = 900_000;
/// Each level is indented by half an inch more than the one above it.
pub(super) const LEVEL_INDENT_TWIPS: usize = 720;

pub(super) struct ComposedList {
    pub id: String,
    /// Whether each level has bullets, once that is known.
    pub has_bullets: [Option<bool>; LIST_LEVELS],
    start: u64,
    /// The list is one of the document's. XML cannot join such a list (office-js #5243), so the API
    /// does that afterwards.
    pub exists: bool,
}

impl Composer<'_> {
    /// Adds a new list whose first level counts from `start`, and gives its index.
    pub(super) fn add_list(&mut self, start: u64) -> usize {
        let id = (FIRST_LIST_ID + self.lists.len()).to_string();
        self.lists.push(ComposedList {
            id,
            has_bullets: [None; LIST_LEVELS],
            start,
            exists: false,
        });
        self.lists.len() - 1
    }

    /// Adds the document's list that `item` is in, and gives its index.
    pub(super) fn add_existing_list(&mut self, item: &ListItem) -> usize {
        let has_bullets = [Some(item.is_bullet); LIST_LEVELS];
        self.lists.push(ComposedList {
            id: item.list.clone(),
            has_bullets,
            start: 1,
            exists: true,
        });
        self.lists.len() - 1
    }

    /// The content of the numbering part.
    pub(super) fn numbering_xml(&self, purpose: Purpose) -> String {
        let mut definitions = String::new();
        let mut instances = String::new();
        for list in self.lists.iter().filter(|list| purpose == Purpose::Preview || !list.exists) {
            let id = &list.id;
            definitions += &format!(r#"<w:abstractNum w:abstractNumId="{id}">"#);
            // A level that no item has is of the same kind as the one above it.
            let mut is_bullet = true;
            for (level, has_bullets) in list.has_bullets.iter().enumerate() {
                is_bullet = has_bullets.unwrap_or(is_bullet);
                definitions +=
                    &level_xml(level, is_bullet, if level == 0 { list.start } else { 1 });
            }
            definitions += "</w:abstractNum>";
            instances +=
                &format!(r#"<w:num w:numId="{id}"><w:abstractNumId w:val="{id}"/></w:num>"#);
        }
        definitions + &instances
    }
}

fn level_xml(level: usize, is_bullet: bool, start: u64) -> String {
    let turn = level % 3;
    let format = if is_bullet { "bullet" } else { ["decimal", "lowerLetter", "lowerRoman"][turn] };
    let pattern =
        if is_bullet { ["•", "◦", "▪"][turn].to_owned() } else { format!("%{}.", level + 1) };
    let settings = [
        value_element("start", &start.to_string()),
        value_element("numFmt", format),
        value_element("lvlText", &pattern),
        value_element("lvlJc", "left"),
    ];
    let left = LEVEL_INDENT_TWIPS * (level + 1);
    let indent = format!(r#"<w:pPr><w:ind w:left="{left}" w:hanging="360"/></w:pPr>"#);
    format!(r#"<w:lvl w:ilvl="{level}">{}{indent}</w:lvl>"#, settings.concat())
}
