//! Text whose columns are parted by commas, semicolons, tabs or bars.

use std::collections::BTreeMap;

use deskhand_base::attachments::{Datum, Table};
use deskhand_base::text::parse_value;
use deskhand_base::{Failure, Result};

use crate::shape::Grid;
use crate::{columns, damaged};

/// In the order in which they win a tie, which is from the rarest in a text.
const SEPARATORS: [u8; 4] = *b"\t;,|";
const RECORDS_SAMPLED: usize = 200;
/// Follows the text. A quote that is never closed swallows it.
const LAST_LINE: &str = "\u{1}";

fn reader(text: &str, separator: u8) -> csv::Reader<&[u8]> {
    csv::ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes())
}

/// How many of the first records have the commonest width above one, and how many there are.
fn agreement(text: &str, separator: u8) -> (usize, usize) {
    let mut widths = BTreeMap::<usize, usize>::new();
    for record in reader(text, separator).into_records().take(RECORDS_SAMPLED).flatten() {
        *widths.entry(record.len()).or_default() += 1;
    }
    (widths.range(2..).map(|(_, records)| *records).max().unwrap_or(0), widths.values().sum())
}

pub fn is_tabbed(text: &str) -> bool {
    let ((agreeing, all), lines) = (agreement(text, b'\t'), text.lines().take(RECORDS_SAMPLED));
    // Indented prose and code have their tabs in front.
    agreeing > 1
        && agreeing * 2 > all
        && lines.filter(|line| line.starts_with('\t')).count() * 2 < agreeing
}

fn separator(text: &str) -> u8 {
    let lines =
        Vec::from_iter(text.lines().filter(|line| !line.trim().is_empty()).take(RECORDS_SAMPLED));
    let is_one_number = |line: &&str| !line.contains(',') || parse_value::is_number(line);
    let is_one_column = lines.first().is_some_and(|header| !header.contains(','))
        && lines.iter().all(is_one_number);
    let candidates =
        SEPARATORS.into_iter().rev().filter(|&separator| !(separator == b',' && is_one_column));
    candidates.max_by_key(|&separator| agreement(text, separator).0).unwrap_or(b',')
}

/// Whether a space follows each separator, as people type it.
fn is_spaced(text: &str, separator: u8) -> bool {
    let records = reader(text, separator).into_records().take(RECORDS_SAMPLED).flatten();
    let mut fields = records
        .flat_map(|record| Vec::from_iter(record.iter().skip(1).map(|it| it.bytes().next())))
        .flatten();
    fields.next() == Some(b' ') && fields.all(|first| first == b' ')
}

pub fn read(text: &str) -> Result<Table> {
    // Excel's way of naming the separator.
    let (text, separator) = match text.strip_prefix("sep=").map(str::as_bytes) {
        Some([named @ ..128, b'\r' | b'\n', ..]) => (&text[5..], *named),
        _ => (text, separator(text)),
    };
    let (mut text, mut grid, mut record) =
        (format!("{text}\n{LAST_LINE}"), Grid::default(), csv::StringRecord::new());
    let gap = if is_spaced(&text, separator) { " " } else { "" };
    if !gap.is_empty() {
        // A quote counts only at the start of its field.
        text = text.replace(
            &format!("{} \"", char::from(separator)),
            &format!("{}\"", char::from(separator)),
        );
    }
    let mut reader = reader(&text, separator);
    for row in 0.. {
        if !reader.read_record(&mut record).map_err(damaged)? || &record[0] == LAST_LINE {
            break;
        }
        if record.as_slice().ends_with(LAST_LINE) {
            let line = record.position().map_or(0, csv::Position::line);
            return Err(damaged(format!("a quote that opens in line {line} is never closed")));
        }
        let fields = record.iter().map(|field| field.strip_prefix(gap).unwrap_or(field));
        fields.zip(0..).try_for_each(|(field, column)| grid.put(row, column, datum(field)))?;
    }
    let shaped = grid.shape()?.ok_or_else(|| Failure::invalid("It is empty."))?;
    Ok(columns::typed(shaped, separator == b','))
}

/// `="007"` is how exports keep a code from Excel's reach.
fn datum(field: &str) -> Datum {
    let code = field
        .strip_prefix("=\"")
        .and_then(|it| it.strip_suffix('"'))
        .filter(|it| !it.contains('"'));
    Datum::text(&code.unwrap_or(field).replace("\r\n", "\n"))
}
