//! The arguments that several tools take, and their translation into the model's types.

use deskhand_base::{Failure, Result};
use deskhand_ooxml::Xml;
use deskhand_tools::{ChartKind, Excerpt, Id};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::model::pptx::chart::{self, ChartData, ChartType};
use crate::model::pptx::set_format::{no_fill, solid_fill};
use crate::model::pptx::{TextProperty, color_names};
use crate::plan::attached::cell_texts;

pub const MAX_ITEMS_PER_CALL: usize = 1_000;
const MAX_FONT_POINTS: f64 = 4_000.0;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Series {
    name: String,
    values: Vec<Option<f64>>,
}

/// A list of slides that is missing or empty means all of them.
pub fn slides_or_all(slides: Option<&[Id]>) -> Vec<&str> {
    match slides {
        None | Some([]) => vec!["all"],
        Some(slides) => slides.iter().map(Id::as_str).collect(),
    }
}

fn owned(texts: &[Id]) -> Vec<String> {
    texts.iter().map(|text| text.as_str().to_owned()).collect()
}

/// The typed rows of a table, or the attached ones.
pub fn table_rows(
    typed: Option<&[Vec<Id>]>,
    attached: Option<&Excerpt>,
) -> Result<Option<Vec<Vec<String>>>> {
    match (typed, attached) {
        (Some(_), Some(_)) => Err(Failure::invalid("Give the rows or from, and not both.")),
        (Some(rows), None) => Ok(Some(rows.iter().map(|row| owned(row)).collect())),
        (None, attached) => Ok(attached.map(cell_texts)),
    }
}

/// Typed categories and series take the place of those that a chart or a file has.
pub fn with_typed_data(
    base: ChartData,
    categories: Option<&[Id]>,
    series: Option<&[Series]>,
) -> ChartData {
    let convert = |Series { name, values }: &Series| chart::Series {
        name: name.clone(),
        values: values.clone(),
        number_format: None,
    };
    ChartData {
        categories: categories.map_or(base.categories, owned),
        series: series.map_or(base.series, |series| series.iter().map(convert).collect()),
    }
}

pub fn chart_type(kind: ChartKind) -> ChartType {
    match kind {
        ChartKind::Column => ChartType::Column,
        ChartKind::StackedColumn => ChartType::StackedColumn,
        ChartKind::Bar => ChartType::Bar,
        ChartKind::StackedBar => ChartType::StackedBar,
        ChartKind::Line => ChartType::Line,
        ChartKind::Area => ChartType::Area,
        ChartKind::Pie => ChartType::Pie,
        ChartKind::Doughnut => ChartType::Doughnut,
        ChartKind::Scatter => ChartType::Scatter,
    }
}

pub fn font_size(points: f64) -> Result<TextProperty> {
    if !(1.0..=MAX_FONT_POINTS).contains(&points) {
        return Err(Failure::invalid(format!("A font's size is from 1 to {MAX_FONT_POINTS}.")));
    }
    Ok(TextProperty::size(points))
}

/// The fill for a color, or for `none`.
pub fn fill(name: &str) -> Result<Xml> {
    if name.trim() == "none" { Ok(no_fill()) } else { Ok(solid_fill(color_names::parse(name)?)) }
}
