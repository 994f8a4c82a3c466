//! What tools take from attached files. It is read before a draft starts, and never passes through the model.

use std::rc::Rc;

use deskhand_base::attachments::{Attachment, Datum, Unit};
use deskhand_base::text::clip;
use deskhand_base::text::markers::escape;
use deskhand_base::{Failure, Result};

use super::file::chart::{Data, Series};
use deskhand_tools::{AttachedTable, Context, Excerpt};

/// Far more than a slide can show.
const MOST_CELLS: usize = 20_000;
/// From the day at which Excel starts to count to 1970.
const EPOCH: f64 = 25_569.0;

pub async fn table(from: Option<&AttachedTable>, context: &Context) -> Result<Option<Excerpt>> {
    let Some(from) = from else { return Ok(None) };
    from.read(context, MOST_CELLS).await.map(Some)
}

pub async fn file(name: Option<&String>, context: &Context) -> Result<Option<Rc<Attachment>>> {
    let Some(name) = name else { return Ok(None) };
    Ok(Some(context.attachment(name).await?.0))
}

/// For a table. No text of the file passes for a marker.
pub fn cells(excerpt: &Excerpt) -> Vec<Vec<String>> {
    excerpt.texts().iter().map(|row| row.iter().map(|it| escape(it)).collect()).collect()
}

fn number_format(datum: &Datum) -> Option<String> {
    match datum {
        Datum::Number(_, Unit::Percent) => Some("0%".to_owned()),
        Datum::Number(_, Unit::Currency(sign)) => Some(format!("\"{sign}\"#,##0")),
        _ => None,
    }
}

/// The header names the series and the first column the categories, or else the other way round. An empty cell is a gap.
///
/// `day_zero` is given for a chart whose categories are numbers: Excel's serial of the day that it counts as 0.
pub fn data(excerpt: &Excerpt, in_rows: bool, day_zero: Option<f64>) -> Result<Data> {
    let rows = &excerpt.rows;
    let columns = (0..rows.first().map_or(0, Vec::len))
        .map(|at| Vec::from_iter(rows.iter().map(|row| &row[at])));
    let lines: Vec<Vec<&Datum>> =
        if in_rows { rows.iter().map(Vec::from_iter).collect() } else { columns.collect() };
    let category = |it: &&Datum| match (it, day_zero) {
        (Datum::Date(seconds), Some(zero)) => {
            (*seconds as f64 / 86_400.0 + EPOCH - zero).to_string()
        }
        _ => it.plain(),
    };
    let series = lines.iter().skip(1).filter_map(|it| it.split_first()).map(|(name, cells)| {
        let value = |it: &&Datum| match it {
            Datum::Empty => Ok(None),
            Datum::Number(number, _) => Ok(Some(*number)),
            _ => Err(Failure::invalid(format!(
                "“{}” in “{}” is no number.",
                clip(&it.plain(), 40),
                clip(&name.plain(), 40)
            ))
            .advise("Give columns: first that of the categories, then those of the series.")),
        };
        let values = cells.iter().map(value).collect::<Result<_>>()?;
        Ok(Series {
            name: name.plain(),
            values,
            format: cells.iter().find_map(|it| number_format(it)),
        })
    });
    let categories = lines.first().into_iter().flatten().skip(1).map(category).collect();
    Ok(Data { categories, series: series.collect::<Result<_>>()? })
}

#[test]
fn columns_or_rows_become_series_and_a_word_among_them_is_named() {
    let excerpt = |last| {
        let rows = [
            [Datum::Empty, Datum::text("A")],
            [Datum::Date(86_400), Datum::Number(0.5, Unit::Percent)],
            [Datum::text("y"), last],
        ];
        Excerpt { rows: rows.map(Vec::from).into(), notes: Vec::new() }
    };
    let series =
        vec![Series { name: "A".into(), values: vec![Some(0.5), None], format: Some("0%".into()) }];
    assert_eq!(
        data(&excerpt(Datum::Empty), false, None),
        Ok(Data { categories: vec!["1970-01-02".into(), "y".into()], series })
    );
    assert_eq!(data(&excerpt(Datum::Empty), false, Some(0.0)).unwrap().categories[0], "25570");
    let turned = data(&excerpt(Datum::Empty), true, None).unwrap();
    assert_eq!((turned.categories, turned.series[1].name.as_str()), (vec!["A".to_owned()], "y"));
    assert_eq!(
        data(&excerpt(Datum::text("NaN")), false, None).unwrap_err().message,
        "“NaN” in “A” is no number."
    );
}
