//! A chart's data as it is drawn: with dates, nested categories, and each series' own x values.

use chrono::{NaiveDate, NaiveTime, TimeDelta};
use deskhand_ooxml::{Element, Xml};

use super::read::{
    all_series, cached_values, categories_of, date_offset, serial_offset, values_of,
};
use super::{ChartTitle, title};
use crate::extras::all_paragraphs;

const SECONDS_PER_DAY: f64 = 86_400.0;

pub struct ShownChart {
    /// The categories, or the x values, of the first series that has any.
    pub categories: Vec<String>,
    pub series: Vec<ShownSeries>,
    /// The typed words besides its three usual titles, such as those of a label.
    pub other_words: Vec<String>,
}

pub struct ShownSeries {
    pub name: String,
    /// Its categories or x values, unless they are those of the chart.
    pub own_categories: Option<Vec<String>>,
    /// A gap is an empty text.
    pub values: Vec<String>,
    pub bubble_sizes: Option<Vec<String>>,
    /// It is `None` for the general one.
    pub number_format: Option<String>,
}

pub fn shown(chart: &Xml) -> ShownChart {
    let categories = |series| categories_of(series).map(|source| labels(chart, source));
    let common = all_series(chart).find_map(categories).unwrap_or_default();
    let series = all_series(chart).map(|series| {
        let name = series.child("tx").map(|name| {
            let parts = name.subtree().filter(|part| part.is("v"));
            Vec::from_iter(parts.map(Element::own_text)).join(" ")
        });
        let of_labels =
            series.at("dLbls/numFmt").filter(|own| own.flag("sourceLinked") != Some(true));
        let format = of_labels.and_then(|own| own.attr("formatCode"));
        let format = format.or_else(|| Some(values_of(series)?.find("formatCode")?.own_text()));
        ShownSeries {
            name: name.unwrap_or_default(),
            own_categories: categories(series).filter(|own| *own != common),
            values: values_of(series).map(cached_values).unwrap_or_default(),
            bubble_sizes: series.child("bubbleSize").map(cached_values),
            number_format: format.filter(|code| !["", "General"].contains(code)).map(str::to_owned),
        }
    });
    let series = series.collect();
    let titles = ChartTitle::ALL.map(|which| title(chart, which));
    let mut other_words = all_paragraphs(chart);
    let of_cells = chart.subtree().filter(|own| own.is("datalabelsRange")).flat_map(cached_values);
    other_words.extend(of_cells);
    other_words.retain(|words| !titles.iter().any(|title| title.contains(words)));
    ShownChart { categories: common, series, other_words }
}

fn labels(chart: &Xml, source: &Xml) -> Vec<String> {
    let mut labels = cached_values(source);
    if source.find("numCache").or(source.find("numLit")).is_some() && are_dates(chart, source) {
        let offset = serial_offset(chart);
        for label in &mut labels {
            if let Some(date) = label.parse().ok().and_then(|serial: f64| date(serial + offset)) {
                *label = date;
            }
        }
    }
    // The levels go outwards, and an outer label holds until the next.
    for level in source.subtree().filter(|own| own.is("lvl")).skip(1) {
        let mut points = level.named("pt").peekable();
        let mut outer = "";
        for (index, label) in labels.iter_mut().enumerate() {
            let starts = |point: &&Xml| point.number("idx").unwrap_or(0.0) as usize <= index;
            if let Some(point) = points.next_if(starts) {
                outer = point.child("v").map_or("", Element::own_text);
            }
            if !outer.is_empty() {
                *label = format!("{outer} / {label}");
            }
        }
    }
    labels
}

fn are_dates(chart: &Xml, source: &Xml) -> bool {
    let of_axis = chart.find("dateAx").and_then(|axis| axis.attr_at("numFmt", "formatCode"));
    let of_cells = source.find("formatCode").map(Element::own_text);
    of_axis.into_iter().chain(of_cells).any(|code| {
        // Words in quotes and colors in brackets say nothing of the value.
        let mut bare = code.split(['"', '[', ']']).step_by(2);
        bare.any(|part| part.to_lowercase().contains(['d', 'y']) || part.contains("mmm"))
    })
}

fn day_zero() -> Option<NaiveDate> {
    NaiveDate::from_ymd_opt(1899, 12, 30)
}

fn date(serial: f64) -> Option<String> {
    let since = TimeDelta::try_seconds((serial * SECONDS_PER_DAY).round() as i64)?;
    let moment = day_zero()?.and_time(NaiveTime::MIN).checked_add_signed(since)?;
    Some(moment.to_string().trim_end_matches(" 00:00:00").to_owned())
}

/// The number by which a chart with numeric categories knows a date such as 2025-03-01.
pub(super) fn serial(chart: &Xml, date: &str) -> Option<String> {
    let days = (date.parse::<NaiveDate>().ok()? - day_zero()?).num_days();
    Some((days as f64 - date_offset(chart)?).to_string())
}
