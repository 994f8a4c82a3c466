//! What tools take from attached files. It is read before a draft starts, and never passes through
//! the model.

use std::rc::Rc;

use deskhand_base::attachments::{Attachment, Datum, Unit};
use deskhand_base::text::clip;
use deskhand_base::text::markers::escape;
use deskhand_base::{Failure, Result};
use deskhand_tools::{AttachedTable, Context, Excerpt};

use super::Draft;
use crate::model::pptx::chart::{ChartData, Series};

/// This is far more than a slide can show.
const MAX_CELLS: usize = 20_000;
/// The serial that 1 January 1970 has in Excel.
const SERIAL_OF_1970: f64 = 25_569.0;
const SECONDS_PER_DAY: f64 = 86_400.0;

/// The attachments that one call, or one item of a call, names.
pub struct Attached {
    pub table: Option<Excerpt>,
    pub picture: Option<Rc<Attachment>>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum SeriesIn {
    /// The header names the series, and the first column has the categories.
    Columns,
    Rows,
}

impl Attached {
    pub async fn read(
        table: Option<&AttachedTable>,
        picture_name: Option<&str>,
        context: &Context,
    ) -> Result<Self> {
        let mut attached = Self { table: None, picture: None };
        if let Some(table) = table {
            attached.table = Some(table.read(context, MAX_CELLS).await?);
        }
        if let Some(name) = picture_name {
            let (file, _part) = context.attachment(name).await?;
            attached.picture = Some(file);
        }
        Ok(attached)
    }

    /// Tells what was ambiguous in the file, or is not imported.
    pub fn warn(&self, draft: &mut Draft) {
        for note in self.table.iter().flat_map(|table| &table.notes) {
            draft.remark(note);
        }
    }
}

/// The texts for a table's cells, escaped so that no text of the file passes for a marker.
pub fn cell_texts(excerpt: &Excerpt) -> Vec<Vec<String>> {
    excerpt.texts().iter().map(|row| row.iter().map(|text| escape(text)).collect()).collect()
}

/// The data for a chart. An empty cell is a gap.
///
/// With a `date_offset`, the chart's categories are numbers, and a date becomes its serial less
/// that.
pub fn chart_data(
    Excerpt { rows, .. }: &Excerpt,
    series_in: SeriesIn,
    date_offset: Option<f64>,
) -> Result<ChartData> {
    let lines: Vec<Vec<&Datum>> = match series_in {
        SeriesIn::Rows => rows.iter().map(|row| row.iter().collect()).collect(),
        SeriesIn::Columns => {
            let column = |index: usize| rows.iter().map(|row| &row[index]).collect();
            (0..rows.first().map_or(0, Vec::len)).map(column).collect()
        }
    };
    let category = |datum: &&Datum| match (datum.value(), date_offset) {
        (Datum::Number(number, _), Some(_)) => number.to_string(),
        (Datum::Date(seconds), Some(offset)) => {
            (*seconds as f64 / SECONDS_PER_DAY + SERIAL_OF_1970 - offset).to_string()
        }
        _ => datum.plain(),
    };
    let categories = lines.first().into_iter().flatten().skip(1).map(category).collect();
    let named_lines = lines.iter().skip(1).filter_map(|line| line.split_first());
    let series = named_lines.map(|(name, cells)| series(name.plain(), cells));
    Ok(ChartData { categories, series: series.collect::<Result<_>>()? })
}

fn series(name: String, cells: &[&Datum]) -> Result<Series> {
    let value = |cell: &&Datum| match cell.value() {
        Datum::Empty => Ok(None),
        Datum::Number(number, _) => Ok(Some(*number)),
        _ => {
            let text = clip(&cell.plain(), 40);
            Err(Failure::invalid(format!("“{text}” in “{}” is no number.", clip(&name, 40)))
                .advise("Give columns: first that of the categories, then those of the series."))
        }
    };
    let values = cells.iter().map(value).collect::<Result<_>>()?;
    let number_format = cells.iter().find_map(|cell| match (cell, cell.value()) {
        (Datum::Shown(figure), _) if !figure.format.is_empty() => Some(figure.format.clone()),
        (_, Datum::Number(_, Unit::Percent)) => Some("0%".to_owned()),
        (_, Datum::Number(_, Unit::Currency(sign))) => Some(format!("\"{sign}\"#,##0")),
        _ => None,
    });
    Ok(Series { name, values, number_format })
}

#[test]
fn columns_or_rows_become_series_and_a_word_among_them_is_named() {
    let data = |last_cell, series_in, date_offset| {
        let rows = vec![
            vec![Datum::Empty, Datum::text("A")],
            vec![Datum::Date(86_400), Datum::Number(0.5, Unit::Percent)],
            vec![Datum::text("y"), last_cell],
        ];
        chart_data(&Excerpt { rows, notes: Vec::new() }, series_in, date_offset)
    };
    let series = Series {
        name: "A".into(),
        values: vec![Some(0.5), None],
        number_format: Some("0%".into()),
    };
    assert_eq!(
        data(Datum::Empty, SeriesIn::Columns, None),
        Ok(ChartData { categories: vec!["1970-01-02".into(), "y".into()], series: vec![series] })
    );
    let with_serials = data(Datum::Empty, SeriesIn::Columns, Some(0.0)).unwrap();
    assert_eq!(with_serials.categories, ["25570", "y"]);
    let by_rows = data(Datum::Empty, SeriesIn::Rows, None).unwrap();
    assert_eq!(by_rows.categories, ["A"]);
    assert_eq!(by_rows.series[1].name, "y");
    let failure = data(Datum::text("NaN"), SeriesIn::Columns, None).unwrap_err();
    assert_eq!(failure.message, "“NaN” in “A” is no number.");
}
