//! Comparing cells: with each other, and with what a tool is given.

use std::borrow::Cow;
use std::cmp::Ordering;

use deskhand_base::{Failure, Result};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Deserialize;
use serde_json::Value;

use super::frame::{Frame, Row, fold, key};
use crate::cell::{Cell, Content};
use crate::dates::{self, Calendar};

/// What a cell can be given.
#[derive(Deserialize)]
pub struct Scalar(pub Value);

impl JsonSchema for Scalar {
    fn schema_name() -> Cow<'static, str> {
        "Scalar".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": ["string", "number", "boolean", "null"]})
    }
}

impl Scalar {
    /// Of a number, however it was sent, or of an ISO date.
    pub fn number(&self, calendar: Calendar) -> Option<f64> {
        let spelt =
            |text: &str| text.parse().ok().or_else(|| calendar.serial(dates::parse(text)?.0));
        self.0.as_f64().or_else(|| spelt(self.0.as_str()?)).filter(|number| number.is_finite())
    }

    pub fn text(&self) -> String {
        self.0.as_str().map_or_else(|| self.0.to_string(), str::to_owned)
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Condition {
    column: String,
    op: Operator,
    value: Option<Scalar>,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Operator {
    #[serde(rename = "=")]
    Equal,
    #[serde(rename = "<>", alias = "!=")]
    Unequal,
    #[serde(rename = "<")]
    Less,
    #[serde(rename = "<=")]
    AtMost,
    #[serde(rename = ">")]
    Greater,
    #[serde(rename = ">=")]
    AtLeast,
    Contains,
    Blank,
    NotBlank,
}

impl Condition {
    /// A test for rows that meet all of `conditions`.
    pub fn all(conditions: &[Self], frame: &Frame) -> Result<impl Fn(&Row) -> bool + use<>> {
        let calendar = frame.calendar;
        let prepare = |Self { column, op, value }: &Self| {
            if value.is_none() && !matches!(op, Operator::Blank | Operator::NotBlank) {
                return Err(Failure::invalid(format!(
                    "The condition on “{column}” needs a value."
                )));
            }
            let (number, text) = value
                .as_ref()
                .map(|it| (it.number(calendar), fold(&it.text())))
                .unwrap_or_default();
            Ok((frame.column(column)?, *op, number, text))
        };
        let tests = conditions.iter().map(prepare).collect::<Result<Vec<_>>>()?;
        Ok(move |row: &Row| {
            tests.iter().all(|(column, op, number, text)| {
                meets(&row.cells[*column], *op, *number, text, calendar)
            })
        })
    }
}

fn meets(cell: &Cell, op: Operator, number: Option<f64>, text: &str, calendar: Calendar) -> bool {
    let own = key(cell, calendar);
    // Text is neither more nor less than a number.
    let order = match (cell.value().number(), number) {
        (Some(own), Some(number)) => own.partial_cmp(&number),
        (None, None) if !own.is_empty() => Some(own.as_str().cmp(text)),
        _ => (own == text).then_some(Ordering::Equal),
    };
    match op {
        Operator::Equal => order == Some(Ordering::Equal),
        Operator::Unequal => order != Some(Ordering::Equal),
        Operator::Less => order.is_some_and(Ordering::is_lt),
        Operator::AtMost => order.is_some_and(Ordering::is_le),
        Operator::Greater => order.is_some_and(Ordering::is_gt),
        Operator::AtLeast => order.is_some_and(Ordering::is_ge),
        Operator::Contains => own.contains(text),
        Operator::Blank => own.is_empty(),
        Operator::NotBlank => !own.is_empty(),
    }
}

/// Excel's order: numbers, text, Booleans, errors, and empty cells last either way.
pub fn order(a: &Cell, b: &Cell, descends: bool) -> Ordering {
    let rank = |content: &Content| match content {
        Content::Number(_) => 0,
        Content::Bool(value) => 2 + u8::from(*value),
        Content::Error(_) => 4,
        _ => 1,
    };
    let order = match (a.value(), b.value()) {
        (a, b) if *a == Content::Empty || *b == Content::Empty => {
            return (*a == Content::Empty).cmp(&(*b == Content::Empty));
        }
        (Content::Number(a), Content::Number(b)) => a.total_cmp(b),
        (Content::Text(a) | Content::Rich(a), Content::Text(b) | Content::Rich(b)) => {
            a.chars().flat_map(char::to_lowercase).cmp(b.chars().flat_map(char::to_lowercase))
        }
        (a, b) => rank(a).cmp(&rank(b)),
    };
    if descends { order.reverse() } else { order }
}

#[test]
fn a_data_type_has_its_place_among_texts() {
    let cells = [Content::text("a"), Content::Rich("B".into()), Content::text("c")];
    let cells = cells.map(|content| Cell::default().holding(content));
    assert!(cells.windows(2).all(|pair| order(&pair[0], &pair[1], false).is_lt()));
}
