//! A table of typed values. It holds no formulas.

use chrono::{DateTime, NaiveDateTime, NaiveTime};
use serde::{Deserialize, Serialize};

use super::Layout;
use crate::Result;
use crate::changes::Packed;

/// A table is packed in pieces, each small enough to unpack between two frames of the pane.
const CELLS_IN_A_PIECE: usize = 20_000;

/// The value of a cell. It is stored as [`Packed`] data, so new variants go at the end.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Datum {
    #[default]
    Empty,
    Text(String),
    Number(f64, Unit),
    Bool(bool),
    /// A date and time in seconds since 1970, without a time zone.
    Date(i64),
    Shown(Box<Figure>),
}

/// A number or a date that its file shows otherwise than [`Datum::plain`] would.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Figure {
    pub value: Datum,
    pub text: String,
    /// The number format that makes the text. It is empty if the file had only the text.
    pub format: String,
    /// Whether the text is as good as the value, being neither rounded nor ambiguous.
    pub says_all: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Unit {
    #[default]
    None,
    /// The number is the fraction: 0.15 for 15%.
    Percent,
    Currency(char),
}

/// A table whose rows all have one width. The first row is taken for the header.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Table {
    /// The lines that stood above the header.
    pub titles: Vec<String>,
    pub width: usize,
    pub height: usize,
    /// Notes on values that could be read in more than one way.
    pub notes: Vec<String>,
    pub pieces: Vec<Packed<Vec<Vec<Datum>>>>,
    pub layout: Layout,
}

impl Unit {
    /// The unit of a number as it is written, such as `15%`, or of a number format.
    pub fn of(text: &str) -> Self {
        let currency =
            text.chars().find(|&c| "$€£¥₹".contains(c)).map_or(Self::None, Self::Currency);
        if text.contains('%') { Self::Percent } else { currency }
    }
}

impl Datum {
    pub fn text(text: &str) -> Self {
        if text.trim().is_empty() { Self::Empty } else { Self::Text(text.to_owned()) }
    }

    pub fn date(moment: NaiveDateTime) -> Self {
        Self::Date(moment.and_utc().timestamp())
    }

    pub fn shown(figure: Figure) -> Self {
        if figure.text == figure.value.plain() { figure.value } else { Self::Shown(figure.into()) }
    }

    /// The datum without how it is shown.
    pub fn value(&self) -> &Self {
        if let Self::Shown(figure) = self { &figure.value } else { self }
    }

    pub fn moment(&self) -> Option<NaiveDateTime> {
        if let Self::Date(seconds) = self.value() {
            DateTime::from_timestamp(*seconds, 0).map(|moment| moment.naive_utc())
        } else {
            None
        }
    }

    /// The value as text for a document. Unless the file shows them otherwise, numbers have a
    /// decimal point and Excel's 15 digits, and dates are in ISO form.
    pub fn plain(&self) -> String {
        let rounded = |number: f64| format!("{number:.14e}").parse().unwrap_or(number);
        match (self, self.moment()) {
            (Self::Text(text), _) => text.clone(),
            (Self::Shown(figure), _) => figure.text.clone(),
            (Self::Number(number, Unit::None), _) => rounded(*number).to_string(),
            (Self::Number(number, Unit::Percent), _) => format!("{}%", rounded(number * 100.0)),
            (Self::Number(number, Unit::Currency(sign)), _) => {
                let amount = rounded(number.abs());
                let places = amount
                    .to_string()
                    .split_once('.')
                    .map_or(0, |(_, fraction)| fraction.len().max(2));
                format!("{}{sign}{amount:.places$}", if *number < 0.0 { "-" } else { "" })
            }
            (Self::Bool(value), _) => value.to_string().to_uppercase(),
            (_, Some(moment)) if moment.time() == NaiveTime::MIN => moment.date().to_string(),
            (_, moment) => moment.map(|moment| moment.to_string()).unwrap_or_default(),
        }
    }

    /// The value as the model sees it. Only text is in quotes, so `"12"` differs from `12`.
    pub fn literal(&self) -> String {
        match self {
            Self::Text(text) => serde_json::json!(text).to_string(),
            Self::Shown(figure) if figure.says_all => figure.text.clone(),
            Self::Shown(figure) if figure.format.is_empty() || figure.is_whole_date() => {
                figure.value.plain()
            }
            Self::Shown(figure) => {
                format!("{} shown {}", figure.value.plain(), serde_json::json!(figure.text))
            }
            _ => self.plain(),
        }
    }
}

impl Figure {
    /// Whether it is a date that is shown with its day and its year, and so as no more than itself.
    fn is_whole_date(&self) -> bool {
        let format = self.format.to_lowercase();
        matches!(self.value, Datum::Date(_))
            && format.contains('d')
            && format.contains('y')
            && !format.contains(['"', 'h'])
    }
}

impl Table {
    pub fn new(titles: Vec<String>, rows: Vec<Vec<Datum>>, notes: Vec<String>) -> Self {
        let width = rows.first().map_or(0, Vec::len);
        let height = rows.len();
        let pieces =
            rows.chunks(rows_in_a_piece(width)).map(|rows| Packed::new(&rows.to_vec())).collect();
        Self { titles, width, height, notes, pieces, layout: Layout::default() }
    }

    /// The rows in pieces of a few thousand cells.
    pub fn pieces(&self) -> impl Iterator<Item = Result<Vec<Vec<Datum>>>> {
        self.pieces.iter().map(Packed::open)
    }

    /// At most `limit` rows, after the first `skip`.
    pub fn rows(&self, skip: usize, limit: usize) -> Result<Vec<Vec<Datum>>> {
        let piece_height = rows_in_a_piece(self.width);
        let mut skip_in_piece = skip % piece_height;
        let mut rows = Vec::new();
        for piece in self.pieces.iter().skip(skip / piece_height) {
            if rows.len() == limit {
                break;
            }
            rows.extend(piece.open()?.into_iter().skip(skip_in_piece).take(limit - rows.len()));
            skip_in_piece = 0;
        }
        Ok(rows)
    }
}

fn rows_in_a_piece(width: usize) -> usize {
    CELLS_IN_A_PIECE.div_ceil(width.max(1))
}
