//! The properties of a `Word.Font`, for text and for styles.

use serde_json::Value;

use super::colors;
use super::paragraph_format::number;
use super::properties::{ensure_run_properties, is_on, run_properties};
use crate::ooxml::{Node, is_xml_character};
use crate::protocol::{Error, Result};
use crate::word::WordDocument;
use crate::word::positions::range::{Piece, Span};

pub const NAMES: &str = "bold italic strikeThrough doubleStrikeThrough hidden allCaps smallCaps \
                         superscript subscript underline name size color highlightColor";

const UNDERLINES: &str = "None=none Single=single Word=words Double=double Thick=thick \
                          Dotted=dotted DottedHeavy=dottedHeavy DashLine=dash \
                          DashLineHeavy=dashedHeavy DashLineLong=dashLong \
                          DashLineLongHeavy=dashLongHeavy DotDashLine=dotDash \
                          DotDashLineHeavy=dashDotHeavy TwoDotDashLine=dotDotDash \
                          TwoDotDashLineHeavy=dashDotDotHeavy Wave=wave WaveHeavy=wavyHeavy \
                          WaveDouble=wavyDouble";

/// What a run keeps when its formatting is removed.
pub const NOT_FORMATTING: &[&str] = &["rStyle", "lang", "noProof", "rtl", "cs"];

/// What has a font: a run or a paragraph's mark, with its paragraph; or a style, twice.
#[derive(Clone, Copy)]
pub struct Owner {
    pub paragraph: Node,
    pub node: Node,
}

fn underlines() -> impl Iterator<Item = (&'static str, &'static str)> {
    UNDERLINES.split(' ').filter_map(|pair| pair.split_once('='))
}

fn element(name: &str) -> &'static str {
    match name {
        "bold" => "w:b",
        "italic" => "w:i",
        "strikeThrough" => "w:strike",
        "doubleStrikeThrough" => "w:dstrike",
        "hidden" => "w:vanish",
        "allCaps" => "w:caps",
        "smallCaps" => "w:smallCaps",
        "underline" => "w:u",
        "name" => "w:rFonts",
        "size" => "w:sz",
        "color" => "w:color",
        "highlightColor" => "w:highlight",
        _ => "w:vertAlign",
    }
}

/// The `w:val`, or the name of the font, for a value. A switch that is on has none.
fn stored(name: &str, value: &Value) -> Result<Option<String>> {
    let text = value.as_str().unwrap_or_default();
    let wrong = || Error::invalid_argument(format!("{value} is not a font's {name}."));
    Ok(Some(match name {
        "name" if text.is_empty() || !text.chars().all(is_xml_character) => return Err(wrong()),
        "name" => text.chars().take(31).collect(),
        "size" => value
            .as_f64()
            .filter(|points| (1.0..=1638.0).contains(points))
            .map(|points| (points * 2.0).round().to_string())
            .ok_or_else(wrong)?,
        "color" => colors::digits(text)?,
        "highlightColor" if value.is_null() => "none".into(),
        "highlightColor" => colors::highlight(text)?.into(),
        "underline" => underlines().find(|&(name, _)| name == text).ok_or_else(wrong)?.1.into(),
        "superscript" | "subscript" => if value == true { name } else { "baseline" }.into(),
        _ if value == true => return Ok(None),
        _ => "0".into(),
    }))
}

impl WordDocument {
    fn typeface(&self, fonts: Node) -> Option<&str> {
        let xml = self.xml();
        let themed = xml.attribute(fonts, "w:asciiTheme").and_then(|which| {
            let set = xml.find(
                *self.roots.get("theme")?,
                if which.starts_with("major") { "a:majorFont" } else { "a:minorFont" },
            )?;
            xml.attribute_at(set, &["a:latin"], "typeface")
        });
        themed.or(xml.attribute(fonts, "w:ascii"))
    }

    /// A property as it shows, or as it would without the owner's own formatting.
    fn look(&self, owner: Owner, name: &str, with_own: bool) -> Value {
        let xml = self.xml();
        let own = if with_own { run_properties(xml, owner.node) } else { None };
        let layers =
            own.into_iter().chain(self.styles.run_layers(xml, owner.paragraph, owner.node));
        let mut found = layers.filter_map(|layer| xml.child(layer, element(name)));
        if name == "name" {
            return found
                .find_map(|fonts| self.typeface(fonts))
                .unwrap_or("Times New Roman")
                .into();
        }
        let first = found.next();
        let value = first.and_then(|property| xml.attribute(property, "w:val"));
        match name {
            "size" => number(value.and_then(|text| text.parse().ok()).unwrap_or(20.0) / 2.0),
            "color" => colors::shown(value).unwrap_or("#000000".into()).into(),
            "highlightColor" => value.and_then(colors::of_highlight).into(),
            "underline" => underlines()
                .find(|&(_, stored)| Some(stored) == value)
                .map_or("None", |(name, _)| name)
                .into(),
            "superscript" | "subscript" => (value == Some(name)).into(),
            _ => first.is_some_and(|property| is_on(xml, property)).into(),
        }
    }

    pub(crate) fn font_of(&self, owners: &[Owner], name: &str) -> Value {
        let mut values = owners.iter().map(|owner| self.look(*owner, name, true));
        let first = values.next().unwrap_or_default();
        match name {
            _ if values.all(|value| value == first) => first,
            "underline" => "Mixed".into(),
            "highlightColor" => "".into(),
            _ => Value::Null,
        }
    }

    /// The runs of a span. One without text reads as what would be typed there.
    pub(crate) fn owners(&self, span: Span) -> Result<Vec<Owner>> {
        let mut owners = Vec::new();
        for Piece { paragraph, atoms, .. } in self.pieces(span)? {
            let all = self.atoms(paragraph);
            owners.extend(
                all[atoms]
                    .chunk_by(|one, next| one.run == next.run)
                    .map(|run| Owner { paragraph, node: run[0].run }),
            );
        }
        if owners.is_empty() {
            let paragraph = span.start.paragraph;
            let before =
                self.atoms(paragraph).get(span.start.offset.saturating_sub(1)).map(|atom| atom.run);
            owners.push(Owner { paragraph, node: before.unwrap_or(paragraph) });
        }
        Ok(owners)
    }

    /// The runs and marks of a span, cut so that they hold nothing else.
    pub(crate) fn edit_owners(&mut self, span: Span) -> Result<Vec<Owner>> {
        if span.is_empty() {
            return Err(Error::lacks("formatting an empty range"));
        }
        let mut owners = Vec::new();
        for Piece { paragraph, atoms, has_mark } in self.pieces(span)? {
            let runs = self.isolate(paragraph, atoms).into_iter().map(|(atom, _)| atom.run);
            owners.extend(
                runs.chain(has_mark.then_some(paragraph)).map(|node| Owner { paragraph, node }),
            );
        }
        owners.retain(|owner| self.xml().prefix(owner.node) == "w");
        owners.iter().try_for_each(|owner| self.check_unlocked(owner.node))?;
        Ok(owners)
    }

    /// A name, a size or a color is written even where the style has the same. The rest are only
    /// where they differ.
    pub(crate) fn set_font(&mut self, owners: &[Owner], name: &str, value: &Value) -> Result<()> {
        let stored = stored(name, value)?;
        let is_always_written = matches!(name, "name" | "size" | "color");
        for &owner in owners {
            if !is_always_written && self.look(owner, name, true) == *value {
                continue;
            }
            let differs = is_always_written || self.look(owner, name, false) != *value;
            let properties = ensure_run_properties(&mut self.package.xml, owner.node);
            let stored = stored.as_deref();
            if name == "name" {
                let fonts = [
                    ("w:ascii", stored),
                    ("w:hAnsi", stored),
                    ("w:asciiTheme", None),
                    ("w:hAnsiTheme", None),
                ];
                self.set_attributes(properties, "w:rFonts", &fonts);
            } else {
                self.set_property(
                    properties,
                    element(name),
                    differs.then_some(stored.map(|value| ("w:val", value)).as_slice()),
                );
            }
        }
        Ok(())
    }

    pub(crate) fn reset_font(&mut self, owners: &[Owner]) {
        for owner in owners {
            if let Some(properties) = run_properties(self.xml(), owner.node) {
                self.reset(properties, NOT_FORMATTING);
            }
        }
    }
}
