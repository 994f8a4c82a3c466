//! The numbers and bullets that list items show.

use std::collections::{HashMap, HashSet};

use super::lists::LEVELS;
use crate::ooxml::Node;
use crate::protocol::{Error, Result};
use crate::word::{WordDocument, paragraphs_in};

#[derive(Clone)]
pub struct Label {
    pub text: String,
    /// How many items of its level came before it, since the last of a higher one.
    pub siblings: usize,
}

const ROMAN: [(u64, &str); 13] = [
    (1000, "m"),
    (900, "cm"),
    (500, "d"),
    (400, "cd"),
    (100, "c"),
    (90, "xc"),
    (50, "l"),
    (40, "xl"),
    (10, "x"),
    (9, "ix"),
    (5, "v"),
    (4, "iv"),
    (1, "i"),
];

/// `format` is the value of a `w:numFmt`. Those of other scripts, and words, give digits.
pub fn numeral(number: u64, format: &str) -> String {
    let lower = match format {
        "none" => String::new(),
        "decimalZero" => format!("{number:02}"),
        _ if !(1..=32_767).contains(&number) => number.to_string(),
        "lowerLetter" | "upperLetter" => char::from(b'a' + ((number - 1) % 26) as u8)
            .to_string()
            .repeat(number.div_ceil(26) as usize),
        "lowerRoman" | "upperRoman" => {
            let digits = |rest: &mut u64, (worth, digits): (u64, &str)| {
                Some(digits.repeat((std::mem::replace(rest, *rest % worth) / worth) as usize))
            };
            ROMAN.into_iter().scan(number, digits).collect()
        }
        _ => number.to_string(),
    };
    if format.starts_with("upper") { lower.to_uppercase() } else { lower }
}

impl WordDocument {
    /// Fails for a paragraph that is not a list item.
    pub(crate) fn label(&self, paragraph: Node) -> Result<Label> {
        let label = match self.story(paragraph).filter(|story| *story != self.body) {
            Some(story) => self.labels_in(story).remove(&paragraph),
            None => self.labels.get_or_init(|| self.labels_in(self.body)).get(&paragraph).cloned(),
        };
        label.ok_or_else(Error::not_found)
    }

    /// Lists that share a definition count on from one another, unless one says that it starts
    /// again.
    fn labels_in(&self, story: Node) -> HashMap<Node, Label> {
        let xml = self.xml();
        let mut labels = HashMap::new();
        let mut started = HashSet::new();
        // For each level, the last item's number and how many came before it.
        let mut counts: HashMap<Option<Node>, [Option<(u64, usize)>; LEVELS]> = HashMap::new();
        for paragraph in paragraphs_in(xml, story) {
            let Some((list, level)) = self.list_item(paragraph) else { continue };
            let setting =
                |level, name| xml.attribute_at(self.level(list, level)?, &[name], "w:val");
            let restart = |level| {
                xml.attribute_at(
                    self.for_level(list, "w:lvlOverride", level)?,
                    &["w:startOverride"],
                    "w:val",
                )
            };
            let start = |level| {
                (
                    restart(level)
                        .or(setting(level, "w:start"))
                        .and_then(|start| start.parse().ok())
                        .unwrap_or(0),
                    0,
                )
            };
            let counts = counts.entry(self.definition(list)).or_default();
            let restarts = restart(level).is_some() && started.insert((list, level));
            let own = match counts[level] {
                Some((number, siblings)) if !restarts => (number + 1, siblings + 1),
                _ => start(level),
            };
            counts[level] = Some(own);
            counts[level + 1..].fill(None);
            let is_legal = self
                .level(list, level)
                .is_some_and(|definition| xml.child(definition, "w:isLgl").is_some());
            let mut text = setting(level, "w:lvlText").unwrap_or_default().to_owned();
            for (of, count) in counts[..=level].iter_mut().enumerate() {
                let format =
                    if is_legal { "decimal" } else { setting(of, "w:numFmt").unwrap_or("decimal") };
                text = text.replace(
                    &format!("%{}", of + 1),
                    &numeral(count.get_or_insert_with(|| start(of)).0, format),
                );
            }
            labels.insert(paragraph, Label { text, siblings: own.1 });
        }
        labels
    }
}
