//! Reading formats, as far as a shape, a cell or their text sets them itself. A mixed one is null.

use serde_json::{Value, json};

use super::format::{ANCHORS, FITTINGS, SIDES, Stretch, UNDERLINES};
use crate::ooxml::Node;
use crate::powerpoint::Deck;
use crate::powerpoint::geometry::EMUS_A_POINT;
use crate::powerpoint::text::{Holder, units};
use crate::protocol::{Api, Error, Reply, Result, value};

/// A member, the path to its element, its attribute, and what the API makes of that.
type Property = (&'static str, &'static [&'static str], &'static str, fn(&str) -> Value);

const FONT: [Property; 6] = [
    ("bold", &["a:rPr"], "b", flag),
    ("italic", &["a:rPr"], "i", flag),
    ("underline", &["a:rPr"], "u", |text| word(&UNDERLINES, text)),
    ("size", &["a:rPr"], "sz", |text| number(text, 100.0)),
    ("name", &["a:rPr", "a:latin"], "typeface", |text| json!(text)),
    ("color", &["a:rPr", "a:solidFill", "a:srgbClr"], "val", color),
];
const PARAGRAPH: [Property; 2] = [
    ("horizontalAlignment", &["a:pPr"], "algn", |text| word(&SIDES, text)),
    ("indentLevel", &["a:pPr"], "lvl", |text| number(text, 1.0)),
];
const OF_HOLDER: [(&str, Property); 5] = [
    ("ShapeLineFormat", ("color", &["p:spPr", "a:ln", "a:solidFill", "a:srgbClr"], "val", color)),
    ("ShapeLineFormat", ("weight", &["p:spPr", "a:ln"], "w", |text| number(text, EMUS_A_POINT))),
    (
        "TextFrame",
        ("verticalAlignment", &["p:txBody", "a:bodyPr"], "anchor", |text| word(&ANCHORS, text)),
    ),
    ("TextFrame", ("wordWrap", &["p:txBody", "a:bodyPr"], "wrap", |text| json!(text != "none"))),
    ("TableCell", ("verticalAlignment", &["a:tcPr"], "anchor", |text| word(&ANCHORS, text))),
];

fn flag(text: &str) -> Value {
    json!(matches!(text, "1" | "true"))
}

fn number(text: &str, unit: f64) -> Value {
    json!(text.parse::<f64>().ok().map(|number| number / unit))
}

fn color(digits: &str) -> Value {
    json!(format!("#{digits}"))
}

fn word(words: &[(&str, &str)], spelt: &str) -> Value {
    json!(words.iter().find(|(_, stored)| *stored == spelt).map(|(name, _)| name))
}

fn inherited() -> Error {
    Error::lacks("reading a format that is inherited")
}

fn read(deck: &Deck, nodes: &[Node], (_, path, attribute, convert): Property) -> Result<Reply> {
    let found =
        nodes.iter().map(|node| deck.xml().attribute_at(*node, path, attribute).map(convert));
    let found = found
        .collect::<Option<Vec<_>>>()
        .filter(|values| !values.is_empty())
        .ok_or_else(inherited)?;
    let is_uniform = found.iter().all(|other| *other == found[0]);
    value(if is_uniform { found.first() } else { None })
}

fn runs(deck: &Deck, (holder, range): &Stretch) -> Vec<Node> {
    let mut runs = Vec::new();
    for paragraph in deck.paragraphs(*holder) {
        let mut offset = paragraph.start;
        for letter in paragraph.letters {
            if range.as_ref().is_none_or(|range| range.contains(&offset)) {
                runs.extend(letter.source);
            }
            offset += units(&[letter]);
        }
    }
    runs
}

fn paragraphs(deck: &Deck, (holder, range): &Stretch) -> Vec<Node> {
    let all = deck.paragraphs(*holder).into_iter();
    all.filter(|own| {
        range.as_ref().is_none_or(|range| range.start <= own.end() && own.start < range.end)
    })
    .map(|paragraph| paragraph.node)
    .collect()
}

pub fn define(api: &mut Api<Deck>) {
    for property in FONT {
        api.class::<Stretch>("ShapeFont")
            .get(property.0, move |deck, stretch| read(deck, &runs(deck, stretch), property));
    }
    for property in PARAGRAPH {
        api.class::<Stretch>("ParagraphFormat")
            .get(property.0, move |deck, stretch| read(deck, &paragraphs(deck, stretch), property));
        api.class::<Holder>("TableCell").get(property.0, move |deck, &holder| {
            read(deck, &paragraphs(deck, &(holder, None)), property)
        });
    }
    for (class, property) in OF_HOLDER {
        api.class::<Holder>(class)
            .get(property.0, move |deck, holder| read(deck, &[holder.node], property));
    }
    api.class::<Holder>("ShapeLineFormat").get("visible", |deck, holder| {
        let has = |fill| deck.xml().at(holder.node, &["p:spPr", "a:ln", fill]).is_some();
        if has("a:noFill") || has("a:solidFill") {
            value(has("a:solidFill"))
        } else {
            Err(inherited())
        }
    });
    api.class::<Holder>("TextFrame").get("autoSizeSetting", |deck, holder| {
        let is_set = |(_, element): &&(&str, &str)| {
            deck.xml().at(holder.node, &["p:txBody", "a:bodyPr", element]).is_some()
        };
        value(FITTINGS.iter().find(is_set).ok_or_else(inherited)?.0)
    });
}
