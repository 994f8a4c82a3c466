//! List items, and the numbers that Word shows for them.

use std::collections::{HashMap, HashSet};

use deskhand_ooxml::{Element, Node};

use crate::look::Item;

const LEVELS: usize = 9;

#[derive(Default)]
pub struct Lists<'a> {
    /// Each list and its definition, by the list's id.
    lists: HashMap<&'a str, [Node<'a, 'a>; 2]>,
    /// Lists that share a definition count on from one another.
    counts: HashMap<&'a str, [Option<usize>; LEVELS]>,
    started: HashSet<(&'a str, usize)>,
}

impl<'a> Lists<'a> {
    pub fn new(numbering: Option<Node<'a, 'a>>) -> Self {
        let all = |element| numbering.iter().flat_map(move |it| it.named(element));
        let definitions: HashMap<_, _> =
            all("abstractNum").map(|it| (it.attr("abstractNumId"), it)).collect();
        let list = |list: Node<'a, 'a>| {
            let own = *definitions.get(&list.value_of("abstractNumId"))?;
            let link = own.value_of("numStyleLink");
            let linked =
                link.and_then(|_| all("abstractNum").find(|it| it.value_of("styleLink") == link));
            Some((list.attr("numId")?, [list, linked.unwrap_or(own)]))
        };
        Self { lists: all("num").filter_map(list).collect(), ..Self::default() }
    }

    /// Counts the next item of a list, and gives it with its number. One that is tracked as deleted has none.
    pub fn next(
        &mut self,
        id: &'a str,
        level: Option<&str>,
        is_deleted: bool,
    ) -> Option<(Item, String)> {
        let [list, definition] = *self.lists.get(id)?;
        let level = level.and_then(|it| it.parse::<usize>().ok()).unwrap_or(0).min(LEVELS - 1);
        let of = |parent: Node<'a, 'a>, name, level: usize| {
            parent
                .named(name)
                .find(|it| it.attr("ilvl").and_then(|it| it.parse().ok()) == Some(level))
        };
        let setting = |level, name| {
            let own = of(list, "lvlOverride", level).and_then(|it| it.child("lvl"));
            own.or(of(definition, "lvl", level))?.value_of(name)
        };
        let is_bullet = setting(level, "numFmt") == Some("bullet");
        let item = Item { list: id.to_owned(), level: level as u8, is_bullet };
        if is_deleted {
            return Some((item, String::new()));
        }
        let number = |text: Option<&str>| text.and_then(|it| it.parse::<usize>().ok());
        let start = |level| number(setting(level, "start")).unwrap_or(1);
        let restart =
            number(of(list, "lvlOverride", level).and_then(|it| it.value_of("startOverride")));
        let counts = self.counts.entry(definition.attr("abstractNumId")?).or_default();
        let next = counts[level].map_or(start(level), |it| it.saturating_add(1));
        counts[level] = restart.filter(|_| self.started.insert((id, level))).or(Some(next));
        counts[level + 1..].fill(None);

        let mut label =
            setting(level, "lvlText").filter(|_| !is_bullet).unwrap_or_default().to_owned();
        for (above, count) in counts.iter().enumerate().take(level + 1) {
            let numeral = numeral(
                count.unwrap_or(start(above)),
                setting(above, "numFmt").unwrap_or_default(),
            );
            label = label.replace(&format!("%{}", above + 1), &numeral);
        }
        Some((item, label))
    }
}

fn numeral(number: usize, format: &str) -> String {
    const ROMAN: [(usize, &str); 9] = [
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
    let text = match (format.get(5..), number) {
        (Some("Letter"), 1..400) => {
            char::from(b'a' + ((number - 1) % 26) as u8).to_string().repeat(number.div_ceil(26))
        }
        (Some("Roman"), 1..400) => {
            let mut rest = number;
            let digits =
                ROMAN.map(|(value, digits)| (digits.repeat(rest / value), rest %= value).0);
            digits.concat()
        }
        _ => number.to_string(),
    };
    if format.starts_with("upper") { text.to_uppercase() } else { text }
}

#[test]
fn numbers_are_spelt_as_word_does() {
    let spelt = [(14, "lowerRoman"), (28, "upperLetter"), (7, "decimal")]
        .map(|(number, kind)| numeral(number, kind));
    assert_eq!(spelt, ["xiv", "BB", "7"]);
}
