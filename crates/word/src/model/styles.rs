//! The document's styles by name, with what each gives to text.

use deskhand_base::text::list;
use deskhand_base::{Failure, Result};

use super::look::{self, CHARACTER_STYLE, NORMAL, Props};
use crate::bindings::BuiltInStyleName;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Paragraph,
    Character,
    Table,
}

#[derive(Clone, Debug)]
pub struct Style {
    pub name: String,
    pub id: String,
    pub kind: Kind,
    pub is_custom: bool,
    /// What it sets itself, and its base under "based on".
    pub own: Props,
    /// With what it inherits.
    pub all: Props,
}

#[derive(Debug, Default)]
pub struct Sheet {
    pub styles: Vec<Style>,
    pub defaults: Props,
}

/// Word's own name for a built-in style, which works in every language.
pub fn built_in(name: &str) -> Option<BuiltInStyleName> {
    let word = |word: &str| {
        let mut letters = word.chars();
        String::from_iter(letters.next().map(|it| it.to_ascii_uppercase()))
            + &letters.as_str().to_lowercase()
    };
    let spelt = name.split([' ', '-']).map(word).collect::<String>().replace("Accent", "_Accent");
    let spelt = spelt.replace("GridTableLight", "TableGridLight");
    let found = serde_json::from_value(spelt.into()).ok();
    found.filter(|it| !matches!(it, BuiltInStyleName::Other | BuiltInStyleName::Unlisted))
}

/// Files spell some built-in styles in lower case.
pub fn shown(name: &str) -> String {
    match name.chars().next().filter(|_| built_in(name).is_some()) {
        Some(first) => format!("{}{}", first.to_uppercase(), &name[first.len_utf8()..]),
        None => name.to_owned(),
    }
}

pub fn heading_level(name: &str) -> Option<u8> {
    name.to_lowercase()
        .strip_prefix("heading ")?
        .parse()
        .ok()
        .filter(|level| (1..=9).contains(level))
}

impl Sheet {
    pub fn get(&self, name: &str) -> Option<&Style> {
        self.styles.iter().find(|style| style.name.eq_ignore_ascii_case(name))
    }

    /// One of the document's, or a built-in one that it has not used yet.
    pub fn resolve(&self, name: &str) -> Result<(String, Kind)> {
        let name = name.trim();
        let squeezed = |name: &str| name.replace([' ', '-'], "").to_lowercase();
        if let Some(style) = self
            .get(name)
            .or_else(|| self.styles.iter().find(|it| squeezed(&it.name) == squeezed(name)))
        {
            return Ok((style.name.clone(), style.kind));
        }
        let lower = name.to_lowercase();
        let has = |words: &[&str]| words.iter().any(|word| lower.contains(word));
        let name = lower
            .strip_prefix("heading")
            .map_or(name.to_owned(), |level| format!("Heading {}", level.trim()));
        match built_in(&name) {
            Some(_) if has(&["table"]) => Ok((name.replace(" - ", " "), Kind::Table)),
            Some(_) if has(&["emphasis", "reference", "strong", "book", "hyperlink"]) => {
                Ok((name, Kind::Character))
            }
            Some(_) => Ok((shown(&name), Kind::Paragraph)),
            None => {
                let names = list(
                    self.styles.iter().map(|it| &it.name).filter(|it| !it.ends_with(" Char")),
                    60,
                );
                Err(Failure::invalid(format!("There is no style “{name}”."))
                    .advise(format!("Use a built-in style's English name, or one of: {names}.")))
            }
        }
    }

    /// What text in a paragraph of this style has without direct formatting.
    pub fn inherited(&self, style: &str, run: &Props, name: &str) -> String {
        let styles = run
            .get(CHARACTER_STYLE)
            .filter(|_| name != CHARACTER_STYLE)
            .map(String::as_str)
            .into_iter();
        let layers = styles
            .chain([if style.is_empty() { NORMAL } else { style }])
            .filter_map(|it| Some(&self.get(it)?.all));
        layers
            .chain([&self.defaults])
            .find_map(|it| it.get(name).cloned())
            .unwrap_or(look::usual(name).to_owned())
    }
}

#[test]
fn built_in_styles_are_known_by_their_english_names() {
    let sheet = Sheet::default();
    assert_eq!(sheet.resolve("heading2").unwrap(), ("Heading 2".to_owned(), Kind::Paragraph));
    assert_eq!(sheet.resolve("Grid Table 4 Accent 1").unwrap().1, Kind::Table);
    assert_eq!(built_in("Grid Table 4 - Accent 1"), built_in("grid table 4 accent 1"));
    assert_eq!(built_in("Grid Table Light"), Some(BuiltInStyleName::TableGridLight));
    assert_eq!(built_in("toc 1"), Some(BuiltInStyleName::Toc1));
    assert!(sheet.resolve("Other").is_err() && sheet.resolve("Überschrift 1").is_err());
}
