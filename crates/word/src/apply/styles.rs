//! Naming a style to Word, and defining or removing one.

use deskhand_base::changes::BeforeAfter;
use deskhand_base::{Failure, Result};

use super::format::setters::{set_on_font, set_on_paragraph_format};
use super::session::Calls;
use crate::bindings::{self, BuiltInStyleName, StyleType};
use crate::model::{Format, Property, Setting, Styles, built_in_id, is_built_in};
use crate::read::LoadedDocument;

/// The value for `styleBuiltIn` that stands for a style's English name, if there is one.
pub fn built_in_style(name: &str) -> Option<BuiltInStyleName> {
    serde_json::from_value(built_in_id(name)?.into()).ok()
}

/// A style as the API takes it.
pub enum StyleName {
    BuiltIn(BuiltInStyleName),
    Local(String),
}

impl StyleName {
    /// The name to set on something that is to lose the style `old` and get `new`.
    pub async fn for_change(loaded: &LoadedDocument, old: &str, new: &str) -> Result<Self> {
        // The old style's name is looked up for undo while something still has the style. If that
        // fails, undo says so.
        if !is_built_in(old) {
            loaded.local_style_name(old).await.ok();
        }
        match built_in_style(new) {
            Some(built_in) => Ok(Self::BuiltIn(built_in)),
            None => Ok(Self::Local(loaded.local_style_name(new).await?)),
        }
    }
}

/// Adds the calls that create, change or remove a paragraph style.
pub async fn define_style<'a>(
    loaded: &'a LoadedDocument,
    name: &'a str,
    format: &'a BeforeAfter<Option<Format>>,
    calls: &mut Calls<'a>,
) -> Result<()> {
    let local_name = loaded.local_style_name(name).await?;
    let existing = loaded.root.get_styles().get_by_name_or_null_object(&local_name);
    let existing = loaded.batch.read(existing.load(bindings::Style::NAME_LOCAL)).await?;
    let existing = existing.map(|(style, _)| style);
    let Some(after) = &format.after else {
        // A built-in style cannot be removed, so it stays as it was defined.
        if let Some(style) = existing
            && !is_built_in(name)
        {
            calls.add(move || style.delete());
        }
        return Ok(());
    };
    if existing.is_none() && is_built_in(name) {
        return Err(Failure::host(format!("Word knows “{name}” by another name."))
            .advise("Apply it to a paragraph first."));
    }

    let before = format.before.as_ref().unwrap_or(Format::EMPTY);
    let local_base = loaded.local_style_name(after.text(Property::BasedOn).unwrap_or("")).await?;
    calls.add(move || {
        let style = existing.unwrap_or_else(|| loaded.root.add_style(name, StyleType::Paragraph));
        for setting in style_settings(&loaded.document.styles, before, after) {
            match setting.property() {
                Property::BasedOn => style.set_base_style(&local_base),
                Property::CharacterStyle | Property::Xml(_) => {}
                property if property.is_of_paragraph() => {
                    set_on_paragraph_format(&style.paragraph_format(), &setting)
                }
                _ => set_on_font(&style.font(), &setting),
            }
        }
    });
    Ok(())
}

/// The settings that are new or differ, and then the base's values for those that go. The API
/// cannot take a setting out of a style.
fn style_settings(styles: &Styles, before: &Format, after: &Format) -> Vec<Setting> {
    let inherited = |property| match after.text(Property::BasedOn) {
        Some(base) if !base.is_empty() => styles.inherited(base, Format::EMPTY, property),
        _ => styles.inherited_without_paragraph_style(Format::EMPTY, property),
    };
    let changed = after.iter().filter(|setting| !before.contains(setting)).cloned();
    let removed = before.properties().filter(|&property| !after.has(property));
    changed.chain(removed.map(inherited)).collect()
}

#[test]
fn the_model_and_the_bindings_know_the_same_built_in_styles() {
    let bindings = include_str!("../bindings.rs");
    let (_, variants) = bindings.split_once("pub enum BuiltInStyleName {").unwrap();
    let (variants, _) = variants.split_once('}').unwrap();
    let variants = variants.lines().filter_map(|line| line.trim().strip_suffix(','));
    let mut known = 0;
    for variant in variants.filter(|variant| !["Other", "Unlisted"].contains(variant)) {
        // The variant `GridTable4Accent1` is the style "Grid Table4 Accent1".
        let words = variant.chars().flat_map(|letter| {
            [if letter.is_ascii_uppercase() { " " } else { "" }.to_owned(), letter.to_string()]
        });
        let found = built_in_style(words.collect::<String>().trim());
        assert_eq!(found.map(|style| format!("{style:?}")).as_deref(), Some(variant));
        known += 1;
    }
    // The model knows 31 single styles, 9 levels of 2, and 14 table designs in 7 colors.
    assert_eq!(known, 31 + 9 * 2 + 14 * 7);
}
