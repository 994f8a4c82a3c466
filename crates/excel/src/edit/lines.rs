//! The size of rows or columns, and whether they are hidden. Each line stands as its first cell.

use deskhand_base::Result;
use deskhand_base::changes::Fact;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::patch::{Delta, Facet, Manner, Patch};
use crate::a1::{Area, COLUMNS};
use crate::band::{Axis, Band};
use crate::bindings::{Range, Worksheet};
use crate::cell::digits;
use crate::grid;
use crate::sheet::Sheet;
use deskhand_office::{Class, Loads};

const POINTS_IN_A_PIXEL: f64 = 0.75;
/// What Excel adds to the digits of a column, in pixels.
const PADDING: f64 = 5.0;

#[derive(Clone, Serialize, Deserialize)]
pub struct Lines {
    pub axis: Axis,
    /// Without them, showing a row again leaves its height automatic.
    pub with_sizes: bool,
    /// The width of a digit in pixels, which is what people measure columns in.
    digit: f64,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Line {
    /// In points. Excel does not tell that of a hidden line.
    pub size: f64,
    pub is_standard: bool,
    pub is_hidden: bool,
}

impl Lines {
    /// The API has widths in points only, so a digit is measured on the last column, which is seldom changed.
    pub async fn of(sheet: &Sheet, axis: Axis, with_sizes: bool) -> Result<Self> {
        const IN_CALIBRI_11: f64 = 7.0;
        let last = Area::new(1, COLUMNS, 1, COLUMNS);
        let (characters, points) = sheet
            .ask(|| {
                (sheet.handle.load(Worksheet::STANDARD_WIDTH), sheet.range(last).load(Range::WIDTH))
            })
            .await?;
        let digit = Some(((points / POINTS_IN_A_PIXEL - PADDING) / characters).round())
            .filter(|it| (4.0..=20.0).contains(it));
        Ok(Self { axis, with_sizes, digit: digit.unwrap_or(IN_CALIBRI_11) })
    }

    /// Of a width in characters or a height in points.
    pub fn points(&self, size: f64) -> f64 {
        if self.axis == Axis::Rows {
            size
        } else {
            (size * self.digit + PADDING).round() * POINTS_IN_A_PIXEL
        }
    }

    pub fn spell(&self, line: Line) -> String {
        let rounded = |size: f64| digits((size.max(0.0) * 100.0).round() / 100.0);
        match self.axis {
            _ if line.is_hidden => "hidden".to_owned(),
            _ if line.size == 0.0 => "shown".to_owned(),
            Axis::Rows => format!("{} points", rounded(line.size)),
            Axis::Columns => format!(
                "{} characters",
                rounded((line.size / POINTS_IN_A_PIXEL - PADDING) / self.digit)
            ),
        }
    }

    /// Excel's words for hidden, the size, and the standard size.
    fn keys(&self) -> [&'static str; 3] {
        match self.axis {
            Axis::Rows => ["rowHidden", "rowHeight", "useStandardHeight"],
            Axis::Columns => ["columnHidden", "columnWidth", "useStandardWidth"],
        }
    }
}

impl Facet for Lines {
    type Value = Line;

    fn piece(&self) -> u32 {
        grid::PIECE
    }

    fn weight(_: &Line) -> usize {
        60
    }

    async fn read(&self, sheet: &Sheet, area: Area) -> Result<Vec<Line>> {
        let ([hidden, size, standard], with_sizes) = (self.keys(), self.with_sizes);
        let get = if self.axis == Axis::Rows {
            Range::get_row_properties
        } else {
            Range::get_column_properties
        };
        let line = move |line: Value| {
            let is_hidden = line[hidden] == true;
            let format = if with_sizes && !is_hidden { &line["format"] } else { &Value::Null };
            Line {
                size: format[size].as_f64().unwrap_or_default(),
                is_standard: format[standard] == true,
                is_hidden,
            }
        };
        let options = json!({hidden: true, "format": {size: true, standard: true}});
        grid::each(sheet, area, |range| {
            get(range, options.clone()).then(move |lines| lines.into_iter().map(line).collect())
        })
        .await
    }

    fn write(&self, sheet: &Sheet, deltas: &[Delta<Line>], _: Manner) {
        let ([hidden, size, _], axis) = (self.keys(), self.axis);
        let is_alike = |a: &Delta<Line>, b: &Delta<Line>| {
            axis.of(a.at) + 1 == axis.of(b.at)
                && a.after == b.after
                && a.before.is_hidden == b.before.is_hidden
        };
        for run in deltas.chunk_by(is_alike) {
            let Delta { at, before, after } = run[0];
            let range = sheet.range(
                Band { axis, first: axis.of(at), last: axis.of(run[run.len() - 1].at) }.heads(),
            );
            let set = |properties: Value| match axis {
                Axis::Rows => range.set_row_properties(&vec![properties; run.len()]),
                Axis::Columns => range.set_column_properties(&vec![properties; run.len()]),
            };
            if before.is_hidden != after.is_hidden {
                set(json!({hidden: after.is_hidden}));
            }
            match axis {
                _ if after.size == 0.0 => {}
                Axis::Rows if after.is_standard => range.format().set_use_standard_height(true),
                Axis::Columns if after.is_standard => range.format().set_use_standard_width(true),
                _ => set(json!({"format": {size: after.size}})),
            }
        }
    }
}

/// One for each stretch of lines that change alike.
pub fn facts(patch: &Patch<Lines>) -> Vec<Fact> {
    let (lines, deltas) = (&patch.facet, Vec::from_iter(patch.changes()));
    let axis = lines.axis;
    let is_alike = |a: &Delta<Line>, b: &Delta<Line>| {
        axis.of(a.at) + 1 == axis.of(b.at) && (a.before, a.after) == (b.before, b.after)
    };
    let fact = |run: &[Delta<Line>]| Fact {
        what: super::capital(Band {
            axis,
            first: axis.of(run[0].at),
            last: axis.of(run[run.len() - 1].at),
        }),
        before: lines.spell(run[0].before),
        after: lines.spell(run[0].after),
    };
    deltas.chunk_by(is_alike).map(fact).collect()
}
