//! The document's styles by name, with the formatting that each gives to text.

use deskhand_base::text::list;
use deskhand_base::{Failure, Result};

use super::{Format, Property, Setting};

pub const NORMAL: &str = "Normal";
pub const LIST_PARAGRAPH: &str = "List Paragraph";
/// The character style of text that names none.
pub const NO_CHARACTER_STYLE: &str = "Default Paragraph Font";
/// The style of a table that names none.
pub const NO_TABLE_STYLE: &str = "Normal Table";

/// The values of Office's `BuiltInStyleName` that have no variants.
const SINGLE_BUILT_INS: [&str; 30] = [
    "Normal",
    "FootnoteText",
    "Header",
    "Footer",
    "Caption",
    "FootnoteReference",
    "EndnoteReference",
    "EndnoteText",
    "Title",
    "Subtitle",
    "Hyperlink",
    "Strong",
    "Emphasis",
    "NoSpacing",
    "ListParagraph",
    "Quote",
    "IntenseQuote",
    "SubtleEmphasis",
    "IntenseEmphasis",
    "SubtleReference",
    "IntenseReference",
    "BookTitle",
    "Bibliography",
    "TocHeading",
    "TableGrid",
    "PlainTable1",
    "PlainTable2",
    "PlainTable3",
    "PlainTable4",
    "PlainTable5",
];
/// What follows `GridTable` or `ListTable` in the values that also come with six accents.
const TABLE_DESIGNS: [&str; 7] = ["1Light", "2", "3", "4", "5Dark", "6Colorful", "7Colorful"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum StyleKind {
    Paragraph,
    Character,
    Table,
}

#[derive(Clone, Debug)]
pub struct Style {
    pub name: String,
    pub id: String,
    pub kind: StyleKind,
    pub is_custom: bool,
    /// What it sets itself, with its base.
    pub own: Format,
    /// What it sets or inherits from its bases.
    pub effective: Format,
}

/// The style that a name means. The document may not have it yet.
#[derive(Debug, PartialEq)]
pub struct ResolvedStyle {
    pub name: String,
    pub kind: StyleKind,
}

#[derive(Debug, Default)]
pub struct Styles {
    pub all: Vec<Style>,
    /// The document's default formatting, which lies under every style.
    pub defaults: Format,
}

/// The value of Office's `BuiltInStyleName` for a style's English name, such as
/// `GridTable4_Accent1` for "Grid Table 4 - Accent 1". That value works in every language of Word.
pub fn built_in_id(name: &str) -> Option<String> {
    let mut id = String::new();
    for word in name.split([' ', '-']) {
        let mut letters = word.chars();
        id.extend(letters.next().map(|initial| initial.to_ascii_uppercase()));
        id += &letters.as_str().to_lowercase();
    }
    let id = id.replace("Accent", "_Accent").replace("GridTableLight", "TableGridLight");
    if is_built_in_id(&id) { Some(id) } else { None }
}

fn is_built_in_id(id: &str) -> bool {
    if let Some(design) = id.strip_prefix("GridTable").or(id.strip_prefix("ListTable")) {
        let (design, accent) = design.split_once("_Accent").unwrap_or((design, "1"));
        return TABLE_DESIGNS.contains(&design) && matches!(accent.as_bytes(), [b'1'..=b'6']);
    }
    let level = id.strip_prefix("Heading").or(id.strip_prefix("Toc"));
    let has_level = level.is_some_and(|level| matches!(level.as_bytes(), [b'1'..=b'9']));
    has_level || id == "TableGridLight" || SINGLE_BUILT_INS.contains(&id)
}

/// Whether Office's `styleBuiltIn` can name the style. It lacks some that come with Word, such as
/// Body Text.
pub fn is_built_in(name: &str) -> bool {
    built_in_id(name).is_some()
}

/// A style's name as Word shows it. Files spell some built-in styles in lower case.
pub fn display_name(name: &str) -> String {
    match name.chars().next() {
        Some(initial) if is_built_in(name) => {
            format!("{}{}", initial.to_uppercase(), &name[initial.len_utf8()..])
        }
        _ => name.to_owned(),
    }
}

/// The level of a style such as "Heading 2".
pub fn heading_level(name: &str) -> Option<u8> {
    let level = name.to_lowercase().strip_prefix("heading ")?.parse().ok();
    level.filter(|level| (1..=9).contains(level))
}

impl Styles {
    pub fn get(&self, name: &str) -> Option<&Style> {
        self.all.iter().find(|style| style.name.eq_ignore_ascii_case(name))
    }

    /// One of the document's styles, or a built-in one that it has not used yet. Case, spaces and
    /// hyphens do not matter.
    pub fn resolve(&self, name: &str) -> Result<ResolvedStyle> {
        let name = name.trim();
        let squeezed = |name: &str| name.replace([' ', '-'], "").to_lowercase();
        let similar = || self.all.iter().find(|style| squeezed(&style.name) == squeezed(name));
        if let Some(style) = self.get(name).or_else(similar) {
            return Ok(ResolvedStyle { name: style.name.clone(), kind: style.kind });
        }

        let lower = name.to_lowercase();
        let name = match lower.strip_prefix("heading") {
            Some(level) => format!("Heading {}", level.trim()),
            None => name.to_owned(),
        };
        if !is_built_in(&name) {
            // Word makes a "… Char" style for each linked paragraph style, and does not show it.
            let names = self.all.iter().map(|style| &style.name);
            let names = list(names.filter(|name| !name.ends_with(" Char")), 60);
            return Err(Failure::invalid(format!("There is no style “{name}”."))
                .advise(format!("Use a built-in style's English name, or one of: {names}.")));
        }
        let of_characters = ["emphasis", "reference", "strong", "book", "hyperlink"];
        Ok(if lower.contains("table") {
            ResolvedStyle { name: name.replace(" - ", " "), kind: StyleKind::Table }
        } else if of_characters.iter().any(|word| lower.contains(word)) {
            ResolvedStyle { name, kind: StyleKind::Character }
        } else {
            ResolvedStyle { name: display_name(&name), kind: StyleKind::Paragraph }
        })
    }

    /// The value that a run would have without its direct formatting: that of its character style,
    /// its paragraph's style or the document. A paragraph that names no style is Normal.
    pub fn inherited(&self, paragraph_style: &str, run: &Format, property: Property) -> Setting {
        let paragraph_style = if paragraph_style.is_empty() { NORMAL } else { paragraph_style };
        match self.setting_of(paragraph_style, property) {
            Some(setting) => self.of_character_style(run, property).unwrap_or(setting).clone(),
            None => self.inherited_without_paragraph_style(run, property),
        }
    }

    /// Like [`Styles::inherited`], but as if the paragraph's style set nothing.
    pub fn inherited_without_paragraph_style(&self, run: &Format, property: Property) -> Setting {
        let setting = self.of_character_style(run, property).or(self.defaults.get(property));
        setting.cloned().unwrap_or_else(|| property.default_setting())
    }

    /// The value that a run shows: its direct formatting, or else what it inherits.
    pub fn effective(&self, paragraph_style: &str, run: &Format, property: Property) -> Setting {
        match run.get(property) {
            Some(direct) => direct.clone(),
            None => self.inherited(paragraph_style, run, property),
        }
    }

    fn of_character_style(&self, run: &Format, property: Property) -> Option<&Setting> {
        if property == Property::CharacterStyle {
            return None;
        }
        self.setting_of(run.text(Property::CharacterStyle)?, property)
    }

    fn setting_of(&self, style: &str, property: Property) -> Option<&Setting> {
        self.get(style)?.effective.get(property)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn built_in_styles_are_known_by_their_english_names() {
        let styles = Styles::default();
        let heading = ResolvedStyle { name: "Heading 2".to_owned(), kind: StyleKind::Paragraph };
        assert_eq!(styles.resolve("heading2").unwrap(), heading);
        assert_eq!(styles.resolve("Grid Table 4 Accent 1").unwrap().kind, StyleKind::Table);
        assert_eq!(built_in_id("Grid Table 4 - Accent 1"), built_in_id("grid table 4 accent 1"));
        assert_eq!(built_in_id("Grid Table Light").unwrap(), "TableGridLight");
        assert_eq!(built_in_id("toc 1").unwrap(), "Toc1");
        assert!(styles.resolve("Other").is_err() && styles.resolve("Überschrift 1").is_err());
    }
}
