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
    ("underline", &["a:rPr"], "u", |it| word(&UNDERLINES, it)),
    ("size", &["a:rPr"], "sz", |it| number(it, 100.0)),
    ("name", &["a:rPr", "a:latin"], "typeface", |it| json!(it)),
    ("color", &["a:rPr", "a:solidFill", "a:srgbClr"], "val", colour),
];
const PARAGRAPH: [Property; 2] = [
    ("horizontalAlignment", &["a:pPr"], "algn", |it| word(&SIDES, it)),
    ("indentLevel", &["a:pPr"], "lvl", |it| number(it, 1.0)),
];
const OF_HOLDER: [(&str, Property); 5] = [
    ("ShapeLineFormat", ("color", &["p:spPr", "a:ln", "a:solidFill", "a:srgbClr"], "val", colour)),
    ("ShapeLineFormat", ("weight", &["p:spPr", "a:ln"], "w", |it| number(it, EMUS_A_POINT))),
    (
        "TextFrame",
        ("verticalAlignment", &["p:txBody", "a:bodyPr"], "anchor", |it| word(&ANCHORS, it)),
    ),
    ("TextFrame", ("wordWrap", &["p:txBody", "a:bodyPr"], "wrap", |it| json!(it != "none"))),
    ("TableCell", ("verticalAlignment", &["a:tcPr"], "anchor", |it| word(&ANCHORS, it))),
];

fn flag(text: &str) -> Value {
    json!(matches!(text, "1" | "true"))
}

fn number(text: &str, unit: f64) -> Value {
    json!(text.parse::<f64>().ok().map(|it| it / unit))
}

fn colour(digits: &str) -> Value {
    json!(format!("#{digits}"))
}

fn word(words: &[(&str, &str)], spelt: &str) -> Value {
    json!(words.iter().find(|it| it.1 == spelt).map(|it| it.0))
}

fn inherited() -> Error {
    Error::lacks("reading a format that is inherited")
}

fn read(deck: &Deck, nodes: &[Node], (_, path, attribute, convert): Property) -> Result<Reply> {
    let found = nodes.iter().map(|it| deck.xml().attribute_at(*it, path, attribute).map(convert));
    let found =
        found.collect::<Option<Vec<_>>>().filter(|it| !it.is_empty()).ok_or_else(inherited)?;
    value(found.iter().all(|it| *it == found[0]).then(|| &found[0]))
}

fn runs(deck: &Deck, (holder, range): &Stretch) -> Vec<Node> {
    let mut runs = Vec::new();
    for paragraph in deck.paragraphs(*holder) {
        let mut offset = paragraph.start;
        for letter in paragraph.letters {
            runs.extend(
                letter.source.filter(|_| range.as_ref().is_none_or(|it| it.contains(&offset))),
            );
            offset += units(&[letter]);
        }
    }
    runs
}

fn paragraphs(deck: &Deck, (holder, range): &Stretch) -> Vec<Node> {
    let all = deck.paragraphs(*holder).into_iter();
    all.filter(|own| range.as_ref().is_none_or(|it| it.start <= own.end() && own.start < it.end))
        .map(|it| it.node)
        .collect()
}

pub fn define(api: &mut Api<Deck>) {
    for property in FONT {
        api.class::<Stretch>("ShapeFont")
            .get(property.0, move |deck, it| read(deck, &runs(deck, it), property));
    }
    for property in PARAGRAPH {
        api.class::<Stretch>("ParagraphFormat")
            .get(property.0, move |deck, it| read(deck, &paragraphs(deck, it), property));
        api.class::<Holder>("TableCell")
            .get(property.0, move |deck, &it| read(deck, &paragraphs(deck, &(it, None)), property));
    }
    for (class, property) in OF_HOLDER {
        api.class::<Holder>(class)
            .get(property.0, move |deck, it| read(deck, &[it.node], property));
    }
    api.class::<Holder>("ShapeLineFormat").get("visible", |deck, it| {
        let has = |fill| deck.xml().at(it.node, &["p:spPr", "a:ln", fill]).is_some();
        if has("a:noFill") || has("a:solidFill") {
            value(has("a:solidFill"))
        } else {
            Err(inherited())
        }
    });
    api.class::<Holder>("TextFrame").get("autoSizeSetting", |deck, it| {
        let is_set = |fitting: &&(&str, &str)| {
            deck.xml().at(it.node, &["p:txBody", "a:bodyPr", fitting.1]).is_some()
        };
        value(FITTINGS.iter().find(is_set).ok_or_else(inherited)?.0)
    });
}
