//! A chart of a document or a presentation, as its words and a table of its data.

use deskhand_base::attachments::Datum;
use deskhand_ooxml::Xml;
use deskhand_pptx::chart::{self, ChartTitle, ShownChart};

use crate::embedded_tables::EmbeddedTables;
use crate::figures::Formatter;

/// This is as many as Office allows in a chart.
const MAX_SERIES: usize = 255;

pub fn lines(chart: &Xml, tables: &mut EmbeddedTables) -> Vec<String> {
    let ShownChart { categories, series, other_words } = chart::shown(chart);
    let mut formatter = Formatter::default();
    let texts = |name: String, values: &[String]| {
        Vec::from_iter([&name].into_iter().chain(values).map(|text| Datum::text(text)))
    };
    let mut columns = vec![texts("Category".to_owned(), &categories)];
    for (series, number) in series.into_iter().take(MAX_SERIES).zip(1..) {
        let name = if series.name.is_empty() { format!("Series {number}") } else { series.name };
        columns.extend(series.own_categories.map(|own| texts(format!("{name}: x"), &own)));
        let format = series.number_format.unwrap_or_default();
        let figure = |value: &String| match value.parse() {
            Ok(number) => formatter.number(number, &format),
            Err(_) => Datum::text(value),
        };
        columns.push(
            [Datum::text(&name)].into_iter().chain(series.values.iter().map(figure)).collect(),
        );
        columns.extend(series.bubble_sizes.map(|sizes| texts(format!("{name}: size"), &sizes)));
    }
    let height = columns.iter().map(Vec::len).max().unwrap_or(0);
    let row = |index| {
        columns.iter().map(move |own: &Vec<Datum>| own.get(index).cloned().unwrap_or_default())
    };
    let rows = (0..height).map(|index| Vec::from_iter(row(index).map(Into::into)));

    let titles = ChartTitle::ALL.map(|which| chart::title(chart, which));
    let words = titles.into_iter().chain(other_words).filter(|words| !words.is_empty());
    let words = Vec::from_iter(words.map(|words| crate::escaped(&words)));
    let mut lines = vec![format!("Chart: {}", words.join("\n")).trim_end().to_owned()];
    lines.extend(tables.add(rows.collect()));
    lines
}
