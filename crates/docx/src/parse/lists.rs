//! List items, and the numbers that Word shows for them.

use std::collections::{HashMap, HashSet};

use deskhand_ooxml::{Element, Node};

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

    fn setting(self, level: usize, name: &str) -> Option<&'a str> {
        let overridden = self.level_override(level).and_then(|own| own.child("lvl"));
        overridden.or(child_for_level(self.definition, "lvl", level))?.value_of(name)
    }

    fn start(self, level: usize) -> usize {
        parse_count(self.setting(level, "start")).unwrap_or(1)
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

    /// Counts the next item of the list `id`, and gives its number. That of a bullet is empty.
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
        counts[level + 1..].fill(None);
        if item.is_bullet {
            return String::new();
        }

        // The pattern is a text such as "%1.%2", with a placeholder for each level.
        let mut number = elements.setting(level, "lvlText").unwrap_or_default().to_owned();
        for (outer, count) in counts.iter().enumerate().take(level + 1) {
            let format = elements.setting(outer, "numFmt").unwrap_or_default();
            let numeral = numeral(count.unwrap_or(elements.start(outer)), format);
            number = number.replace(&format!("%{}", outer + 1), &numeral);
        }
        number
    }
}

/// A number in one of the file's formats. Any but letters and Roman numerals is shown as digits.
fn numeral(number: usize, format: &str) -> String {
    match (format, number) {
        ("lowerLetter", 1..400) => letter_numeral(number),
        ("upperLetter", 1..400) => letter_numeral(number).to_uppercase(),
        ("lowerRoman", 1..400) => roman_numeral(number),
        ("upperRoman", 1..400) => roman_numeral(number).to_uppercase(),
        _ => number.to_string(),
    }
}

/// Word counts a to z, and then aa, bb and so on.
fn letter_numeral(number: usize) -> String {
    char::from(b'a' + ((number - 1) % 26) as u8).to_string().repeat(number.div_ceil(26))
}

fn roman_numeral(mut rest: usize) -> String {
    let values = [100, 90, 50, 40, 10, 9, 5, 4, 1];
    let symbols = ["c", "xc", "l", "xl", "x", "ix", "v", "iv", "i"];
    let mut numeral = String::new();
    for (value, symbol) in values.into_iter().zip(symbols) {
        numeral += &symbol.repeat(rest / value);
        rest %= value;
    }
    numeral
}

#[test]
fn numbers_are_spelt_as_word_does() {
    assert_eq!(numeral(14, "lowerRoman"), "xiv");
    assert_eq!(numeral(28, "upperLetter"), "BB");
    assert_eq!(numeral(7, "decimal"), "7");
}
