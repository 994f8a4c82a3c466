//! Conditions that pick rows.

use std::cmp::Ordering;

use deskhand_base::{Failure, Result};
use schemars::JsonSchema;
use serde::Deserialize;

use super::Scalar;
use super::table::{DataTable, Row, cell_key};
use crate::model::dates::DateSystem;
use crate::model::text::normalize;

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

/// A condition whose column is found, and whose value is ready for comparing.
struct ColumnTest {
    column: usize,
    operator: Operator,
    number: Option<f64>,
    text: String,
}

impl Condition {
    /// A test for rows of `table` that meet all of `conditions`.
    pub fn all(conditions: &[Self], table: &DataTable) -> Result<impl Fn(&Row) -> bool + use<>> {
        let date_system = table.date_system;
        let tests: Vec<ColumnTest> =
            conditions.iter().map(|condition| condition.resolve(table)).collect::<Result<_>>()?;
        Ok(move |row: &Row| tests.iter().all(|test| test.is_met(row, date_system)))
    }

    fn resolve(&self, table: &DataTable) -> Result<ColumnTest> {
        let Self { column, op, value } = self;
        if value.is_none() && !matches!(op, Operator::Blank | Operator::NotBlank) {
            return Err(Failure::invalid(format!("The condition on “{column}” needs a value.")));
        }
        Ok(ColumnTest {
            column: table.column(column)?,
            operator: *op,
            number: value.as_ref().and_then(|value| value.number(table.date_system)),
            text: value.as_ref().map(|value| normalize(&value.text())).unwrap_or_default(),
        })
    }
}

impl ColumnTest {
    fn is_met(&self, row: &Row, date_system: DateSystem) -> bool {
        let cell = &row.cells[self.column];
        let text = cell_key(cell, date_system);
        let order = match (cell.value().number(), self.number) {
            (Some(number), Some(wanted)) => number.partial_cmp(&wanted),
            (None, None) if !text.is_empty() => Some(text.cmp(&self.text)),
            // Text is neither more nor less than a number.
            _ => (text == self.text).then_some(Ordering::Equal),
        };
        match self.operator {
            Operator::Equal => order == Some(Ordering::Equal),
            Operator::Unequal => order != Some(Ordering::Equal),
            Operator::Less => order.is_some_and(Ordering::is_lt),
            Operator::AtMost => order.is_some_and(Ordering::is_le),
            Operator::Greater => order.is_some_and(Ordering::is_gt),
            Operator::AtLeast => order.is_some_and(Ordering::is_ge),
            Operator::Contains => text.contains(&self.text),
            Operator::Blank => text.is_empty(),
            Operator::NotBlank => !text.is_empty(),
        }
    }
}
