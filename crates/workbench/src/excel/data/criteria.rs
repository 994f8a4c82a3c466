//! A filter's criteria for one column: as an `Excel.FilterCriteria`, as the file's `filterColumn`,
//! and as a test.

use std::collections::HashSet;

use regex::RegexBuilder;
use serde_json::{Value, json};

use crate::excel::file::element::Element;
use crate::excel::formatting::styles::GENERAL;
use crate::excel::grid::input::{self, Input};
use crate::excel::grid::read::Content;
use crate::excel::grid::sort::Rank;
use crate::excel::values::{Choices, fields, parsed, plain_text};
use crate::protocol::{Error, Result};

const KINDS: Choices = Choices(
    "Values Custom TopItems TopPercent BottomItems BottomPercent Dynamic CellColor FontColor Icon",
);
/// Longer signs come before their beginnings.
const SIGNS: [(&str, &str); 6] = [
    ("<>", "notEqual"),
    (">=", "greaterThanOrEqual"),
    ("<=", "lessThanOrEqual"),
    (">", "greaterThan"),
    ("<", "lessThan"),
    ("=", "equal"),
];

/// The sign for the file's name of a comparison.
pub fn sign(operator: Option<&str>) -> &'static str {
    SIGNS.iter().find(|(_, name)| Some(*name) == operator).map_or("=", |(sign, _)| sign)
}

/// The child of a `filterColumn`. `date_offset` is the workbook's.
pub fn write(record: &Value, date_offset: f64) -> Result<Element> {
    fields(
        record,
        "filterOn values criterion1 criterion2 operator dynamicCriteria color icon subField",
    )?;
    let kind: String = parsed(&record["filterOn"])?;
    let operator = Choices("And Or").stored(record["operator"].as_str().unwrap_or("And"))?;
    match &*KINDS.stored(&kind)? {
        "values" => {
            let mut list = Element::new("filters");
            let values = parsed::<Vec<Value>>(&record["values"])?;
            for value in &values {
                match value {
                    Value::Object(_) => return Err(Error::lacks("filtering by groups of dates")),
                    _ if value == "" => list.set("blank", 1),
                    _ => list
                        .children
                        .push(Element::new("filter").with("val", plain_text(value, 255)?)),
                }
            }
            if values.is_empty() {
                Err(Error::invalid_argument("A filter needs values."))
            } else {
                Ok(list)
            }
        }
        "custom" => {
            let mut list = Element::new("customFilters");
            for criterion in [&record["criterion1"]]
                .into_iter()
                .chain(Some(&record["criterion2"]).filter(|criterion| !criterion.is_null()))
            {
                let text = plain_text(criterion, 255)?;
                let signed =
                    SIGNS.iter().find_map(|(sign, name)| Some((*name, text.strip_prefix(sign)?)));
                let (name, operand) = signed.unwrap_or(("equal", text));
                let operand = match input::parse(operand, GENERAL, date_offset) {
                    Input::Number(number, _) => number.to_string(),
                    _ => operand.to_owned(),
                };
                list.children
                    .push(Element::new("customFilter").with("operator", name).with("val", operand));
            }
            list.set_flag("and", operator == "and" && list.children.len() == 2, false);
            Ok(list)
        }
        "topItems" | "topPercent" | "bottomItems" | "bottomPercent" => {
            let is_percent = kind.ends_with("Percent");
            let count = plain_text(&record["criterion1"], 3)?.parse::<u32>().ok();
            let count =
                count.filter(|count| (1..=if is_percent { 100 } else { 500 }).contains(count));
            let top = Element::new("top10")
                .with("top", u8::from(kind.starts_with("Top")))
                .with("percent", u8::from(is_percent));
            Ok(top.with(
                "val",
                count.ok_or_else(|| {
                    Error::invalid_argument("The number of items is out of range.")
                })?,
            ))
        }
        _ => Err(Error::lacks(format!("filtering by {kind}"))),
    }
}

/// What does not apply is null.
pub fn read(criteria: Option<&Element>) -> Value {
    let mut record = json!({
        "filterOn": "Unknown",
        "criterion1": null,
        "criterion2": null,
        "operator": "And",
        "values": null,
    });
    let Some(criteria) = criteria else { return record };
    record["filterOn"] = match criteria.local() {
        "filters" => {
            let values = criteria.all("filter").filter_map(|filter| filter.get("val"));
            record["values"] = values.chain(criteria.has("blank").then_some("")).collect();
            "Values".into()
        }
        "customFilters" => {
            for (key, filter) in ["criterion1", "criterion2"].into_iter().zip(&criteria.children) {
                let sign = sign(filter.get("operator"));
                record[key] =
                    format!("{sign}{}", filter.get("val").unwrap_or_default().trim()).into();
            }
            record["operator"] =
                if criteria.children.len() == 2 && !criteria.has("and") { "Or" } else { "And" }
                    .into();
            "Custom".into()
        }
        "top10" => {
            record["criterion1"] = criteria.get("val").into();
            let end = if criteria.flag("top") == Some(false) { "Bottom" } else { "Top" };
            format!("{end}{}", if criteria.has("percent") { "Percent" } else { "Items" }).into()
        }
        "dynamicFilter" => "Dynamic".into(),
        "colorFilter" => {
            if criteria.flag("cellColor") == Some(false) { "FontColor" } else { "CellColor" }.into()
        }
        _ => "Icon".into(),
    };
    record
}

/// Whether each of `cells`, a value and its text, meets one custom criterion.
fn compare(criterion: &Element, cells: &[(Content, String)]) -> Result<Vec<bool>> {
    let operand = criterion.get("val").unwrap_or_default().trim();
    let operator = criterion.get("operator").unwrap_or("equal");
    let mut letters = operand.chars();
    let mut source = String::new();
    while let Some(letter) = letters.next() {
        source += &match letter {
            '*' => ".*".into(),
            '?' => ".".into(),
            '~' => regex::escape(&letters.next().unwrap_or(letter).to_string()),
            _ => regex::escape(&letter.to_string()),
        };
    }
    let pattern = RegexBuilder::new(&format!("(?s)^{source}$"))
        .case_insensitive(true)
        .build()
        .map_err(anyhow::Error::from)?;
    let bound =
        Rank::of(&operand.parse().map_or(Content::Text(operand.into()), Content::Number), false);
    let meets = |(content, text): &(Content, String)| {
        let rank = Rank::of(content, false);
        let order = if std::mem::discriminant(&rank) == std::mem::discriminant(&bound) {
            Some(rank.compare(&bound))
        } else {
            None
        };
        // Wildcards do not find numbers.
        let is_equal = || match content {
            Content::Number(_) => order.is_some_and(|order| order.is_eq()),
            _ => pattern.is_match(text),
        };
        match operator {
            "equal" => is_equal(),
            "notEqual" => !is_equal(),
            _ => order.is_some_and(|order| {
                if order.is_eq() {
                    operator.ends_with("Equal")
                } else {
                    order.is_gt() == operator.starts_with("greater")
                }
            }),
        }
    };
    Ok(cells.iter().map(meets).collect())
}

/// Whether each of `cells`, a value and its text, is shown.
pub fn passes(criteria: &Element, cells: &[(Content, String)]) -> Result<Vec<bool>> {
    match criteria.local() {
        "filters" if criteria.at("dateGroupItem").is_none() => {
            let values = criteria
                .all("filter")
                .filter_map(|filter| filter.get("val"))
                .chain(criteria.has("blank").then_some(""));
            let values: HashSet<String> = values.map(str::to_lowercase).collect();
            Ok(cells.iter().map(|(_, text)| values.contains(&text.to_lowercase())).collect())
        }
        "customFilters" => {
            let each = criteria
                .children
                .iter()
                .map(|filter| compare(filter, cells))
                .collect::<Result<Vec<_>>>()?;
            let needed = if criteria.has("and") { each.len() } else { 1 };
            Ok((0..cells.len())
                .map(|index| each.iter().filter(|met| met[index]).count() >= needed)
                .collect())
        }
        "top10" => {
            let sign = if criteria.flag("top") == Some(false) { 1.0 } else { -1.0 };
            let key = |(content, _): &(Content, String)| {
                if let Content::Number(number) = content { Some(number * sign) } else { None }
            };
            let mut keys = Vec::from_iter(cells.iter().filter_map(key));
            keys.sort_by(f64::total_cmp);
            let count = criteria.number::<f64>("val").unwrap_or(10.0) as usize;
            let count = if criteria.has("percent") { keys.len() * count / 100 } else { count };
            let last = keys.iter().take(count.max(1)).next_back();
            Ok(cells
                .iter()
                .map(|cell| key(cell).zip(last).is_some_and(|(key, last)| key <= *last))
                .collect())
        }
        _ => Err(Error::lacks("filtering beside a filter by dates, colours or icons")),
    }
}
