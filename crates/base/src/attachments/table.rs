//! A table of typed values. It holds no formulas.

use chrono::{DateTime, NaiveDateTime, NaiveTime};
use serde::{Deserialize, Serialize};

use crate::Result;
use crate::changes::Packed;

/// Few enough to unpack between two frames.
const CELLS_IN_A_PIECE: usize = 20_000;

/// It is stored [`Packed`], so new variants go at the end.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Datum {
    #[default]
    Empty,
    Text(String),
    Number(f64, Unit),
    Bool(bool),
    /// In seconds since 1970, without a time zone.
    Date(i64),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Unit {
    #[default]
    None,
    /// The number is the fraction: 0.15 for 15%.
    Percent,
    Currency(char),
}

/// All of its rows have one width. The first is taken for the header.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Table {
    /// The lines that stood above the header.
    pub titles: Vec<String>,
    pub width: usize,
    pub height: usize,
    /// What was ambiguous.
    pub notes: Vec<String>,
    pub pieces: Vec<Packed<Vec<Vec<Datum>>>>,
}

impl Unit {
    /// Of a number as it is written, or of a number format.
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

    pub fn moment(&self) -> Option<NaiveDateTime> {
        if let Self::Date(seconds) = self {
            DateTime::from_timestamp(*seconds, 0).map(|it| it.naive_utc())
        } else {
            None
        }
    }

    /// For a document: numbers with a decimal point and to Excel's 15 digits, and dates in ISO form.
    pub fn plain(&self) -> String {
        let rounded = |number: f64| format!("{number:.14e}").parse().unwrap_or(number);
        match (self, self.moment()) {
            (Self::Text(text), _) => text.clone(),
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
            (_, moment) => moment.map(|it| it.to_string()).unwrap_or_default(),
        }
    }

    /// For the model: only text is in quotes.
    pub fn literal(&self) -> String {
        if let Self::Text(text) = self { serde_json::json!(text).to_string() } else { self.plain() }
    }
}

impl Table {
    pub fn new(titles: Vec<String>, rows: Vec<Vec<Datum>>, notes: Vec<String>) -> Self {
        let (width, height) = (rows.first().map_or(0, Vec::len), rows.len());
        let pieces =
            rows.chunks(rows_in_a_piece(width)).map(|rows| Packed::new(&rows.to_vec())).collect();
        Self { titles, width, height, notes, pieces }
    }

    /// Its rows, a few thousand cells at a time.
    pub fn pieces(&self) -> impl Iterator<Item = Result<Vec<Vec<Datum>>>> {
        self.pieces.iter().map(Packed::open)
    }

    /// At most `most` rows, after the first `skip`.
    pub fn rows(&self, skip: usize, most: usize) -> Result<Vec<Vec<Datum>>> {
        let (size, mut rows) = (rows_in_a_piece(self.width), Vec::new());
        for (piece, index) in self.pieces.iter().skip(skip / size).zip(0..) {
            if rows.len() == most {
                break;
            }
            rows.extend(
                piece
                    .open()?
                    .into_iter()
                    .skip(if index == 0 { skip % size } else { 0 })
                    .take(most - rows.len()),
            );
        }
        Ok(rows)
    }
}

fn rows_in_a_piece(width: usize) -> usize {
    CELLS_IN_A_PIECE.div_ceil(width.max(1))
}
