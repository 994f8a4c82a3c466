//! List items, and the numbers that Word shows for them.

use std::collections::{HashMap, HashSet};

use deskhand_ooxml::symbols::SymbolFont;
use deskhand_ooxml::{Element, Node, numeral};

use super::is_on;
use crate::{LIST_LEVELS, ListItem};

/// The elements that say how a list is numbered.
#[derive(Clone, Copy)]
struct ListElements<'a> {
    /// The `num`, which can override levels.
    instance: Node<'a, 'a>,
    /// The `abstractNum`, which several lists can share.
    definition: Node<'a, 'a>,
}

impl<'a> ListElements<'a> {
    fn level_override(self, level: usize) -> Option<Node<'a, 'a>> {
        child_for_level(self.instance, "lvlOverride", level)
    }

    fn level(self, level: usize) -> Option<Node<'a, 'a>> {
        let overridden = self.level_override(level).and_then(|own| own.child("lvl"));
        overridden.or(child_for_level(self.definition, "lvl", level))
    }

    fn setting(self, level: usize, name: &str) -> Option<&'a str> {
        self.level(level)?.value_of(name)
    }

    fn start(self, level: usize) -> usize {
        parse_count(self.setting(level, "start")).unwrap_or(0)
    }

    /// A format that is newer than the file's own stands in an alternative, with its first numbers.
    fn format(self, level: usize) -> &'a str {
        let format = self.level(level).and_then(|own| own.find("numFmt"));
        format.and_then(|own| own.attr("format").or(own.attr("val"))).unwrap_or_default()
    }

    /// Whether a level starts again after an item of the level `outer`.
    fn restarts(self, level: usize, outer: usize) -> bool {
        parse_count(self.setting(level, "lvlRestart")).is_none_or(|after| outer < after)
    }

    /// A bullet that says something, as a check box or a word does. Any other is empty.
    fn telling_bullet(self, level: usize) -> String {
        let font = self.level(level).and_then(|own| own.attr_at("rPr/rFonts", "ascii"));
        let font = font.and_then(SymbolFont::named);
        let stored = self.setting(level, "lvlText").unwrap_or_default().trim().chars();
        let bullet: String = stored.map(|own| font.map_or(own, |font| font.draws(own))).collect();
        let is_telling = bullet.contains(['☐', '☑', '☒', '✓', '✔', '✗', '✘'])
            || (bullet != "o" && bullet.contains(|own: char| own.is_ascii_alphanumeric()));
        if is_telling { bullet } else { String::new() }
    }
}

fn child_for_level<'a>(parent: Node<'a, 'a>, name: &str, level: usize) -> Option<Node<'a, 'a>> {
    parent.named(name).find(|child| parse_count(child.attr("ilvl")) == Some(level))
}

fn parse_count(text: Option<&str>) -> Option<usize> {
    text?.parse().ok()
}

/// Counts the items of all lists as the parser meets them.
#[derive(Default)]
pub struct ListCounter<'a> {
    lists: HashMap<&'a str, ListElements<'a>>,
    /// The last number of each level, by the id of the definition. Lists that share a definition
    /// count on from one another.
    counts: HashMap<Option<&'a str>, [Option<usize>; LIST_LEVELS]>,
    /// The lists and levels that have used up their `startOverride`.
    restarted: HashSet<(&'a str, usize)>,
}

impl<'a> ListCounter<'a> {
    pub fn new(numbering: Option<Node<'a, 'a>>) -> Self {
        let Some(numbering) = numbering else { return Self::default() };
        let definitions: HashMap<_, _> =
            numbering.named("abstractNum").map(|node| (node.attr("abstractNumId"), node)).collect();
        let mut lists = HashMap::new();
        for instance in numbering.named("num") {
            let Some(id) = instance.attr("numId") else { continue };
            let Some(&own) = definitions.get(&instance.value_of("abstractNumId")) else { continue };
            // A definition can stand for the one that belongs to a list style.
            let linked = own.value_of("numStyleLink").and_then(|style| {
                numbering
                    .named("abstractNum")
                    .find(|node| node.value_of("styleLink") == Some(style))
            });
            lists.insert(id, ListElements { instance, definition: linked.unwrap_or(own) });
        }
        Self { lists, ..Self::default() }
    }

    /// The item for a paragraph's `numId` and `ilvl`, or `None` if there is no such list.
    pub fn item(&self, id: &str, level: Option<&str>) -> Option<ListItem> {
        let level = parse_count(level).unwrap_or(0).min(LIST_LEVELS - 1);
        let is_bullet = self.lists.get(id)?.setting(level, "numFmt") == Some("bullet");
        Some(ListItem { list: id.to_owned(), level: level as u8, is_bullet })
    }

    /// The `ilvl` of the level that a list gives to the paragraphs of a style.
    pub fn level_of_style(&self, id: &str, style_id: &str) -> Option<&'a str> {
        let mut levels = self.lists.get(id)?.definition.named("lvl");
        levels.find(|level| level.value_of("pStyle") == Some(style_id))?.attr("ilvl")
    }

    /// Counts the next item of the list `id`, and gives its label.
    pub fn count(&mut self, id: &'a str, item: &ListItem) -> String {
        let Some(&elements) = self.lists.get(id) else { return String::new() };
        let level = usize::from(item.level);
        let restart = elements.level_override(level).and_then(|own| own.value_of("startOverride"));
        let counts = self.counts.entry(elements.definition.attr("abstractNumId")).or_default();
        counts[level] = Some(match (parse_count(restart), counts[level]) {
            (Some(restart), _) if self.restarted.insert((id, level)) => restart,
            (_, Some(previous)) => previous.saturating_add(1),
            (_, None) => elements.start(level),
        });
        for (other, count) in counts.iter_mut().enumerate() {
            if other < level {
                // A level that was skipped counts as having had its first item.
                count.get_or_insert_with(|| elements.start(other));
            } else if other > level && elements.restarts(other, level) {
                *count = None;
            }
        }
        if item.is_bullet {
            return elements.telling_bullet(level);
        }

        // Legal numbering shows every level in digits.
        let is_legal = elements.level(level).and_then(|own| own.child("isLgl")).is_some_and(is_on);
        // The pattern is a text such as "%1.%2", with a placeholder for each level.
        let mut number = elements.setting(level, "lvlText").unwrap_or_default().to_owned();
        for (outer, count) in counts.iter().enumerate().take(level + 1) {
            let format = match elements.format(outer) {
                kept @ ("decimalZero" | "none") => kept,
                _ if is_legal => "decimal",
                format => format,
            };
            let numeral = numeral(count.unwrap_or_default(), format);
            number = number.replace(&format!("%{}", outer + 1), &numeral);
        }
        number
    }
}
