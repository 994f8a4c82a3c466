//! Text whose columns are separated by commas, semicolons, tabs or bars.

use std::collections::BTreeMap;

use deskhand_base::Result;
use deskhand_base::attachments::{Datum, Table};
use deskhand_base::text::parse_value;

use crate::columns::{self, Source};
use crate::grid::SparseGrid;
use crate::refusals::{self, damaged};

/// The earlier one wins a tie, so they go from the rarest in prose to the commonest.
const SEPARATORS: [u8; 4] = *b"\t;,|";
const MAX_SAMPLED_RECORDS: usize = 200;
/// This line is added after the text. A quote that is never closed gives itself away by
/// swallowing it.
const SENTINEL_LINE: &str = "\u{1}";

fn csv_reader(text: &str, separator: u8) -> csv::Reader<&[u8]> {
    csv::ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes())
}

fn first_records(text: &str, separator: u8) -> impl Iterator<Item = csv::StringRecord> {
    csv_reader(text, separator).into_records().take(MAX_SAMPLED_RECORDS).flatten()
}

/// How well a separator explains the first records.
struct Agreement {
    /// The number of records that have the commonest width of two or more columns.
    agreeing: usize,
    sampled: usize,
}

fn agreement(text: &str, separator: u8) -> Agreement {
    let mut records_by_width = BTreeMap::<usize, usize>::new();
    for record in first_records(text, separator) {
        *records_by_width.entry(record.len()).or_default() += 1;
    }
    Agreement {
        agreeing: records_by_width.range(2..).map(|(_, records)| *records).max().unwrap_or(0),
        sampled: records_by_width.values().sum(),
    }
}

pub fn is_tab_separated(text: &str) -> bool {
    let Agreement { agreeing, sampled } = agreement(text, b'\t');
    // Indented prose and code have their tabs in front.
    let indented = text.lines().take(MAX_SAMPLED_RECORDS).filter(|line| line.starts_with('\t'));
    agreeing > 1 && agreeing * 2 > sampled && indented.count() * 2 < agreeing
}

fn guess_separator(text: &str) -> u8 {
    let lines: Vec<&str> =
        text.lines().filter(|line| !line.trim().is_empty()).take(MAX_SAMPLED_RECORDS).collect();
    // One column of numbers such as 1,5 must not be split at its decimal commas.
    let is_one_column = lines.first().is_some_and(|header| !header.contains(','))
        && lines.iter().all(|line| !line.contains(',') || parse_value::is_number(line));
    let candidates =
        SEPARATORS.into_iter().rev().filter(|&separator| !(separator == b',' && is_one_column));
    candidates.max_by_key(|&separator| agreement(text, separator).agreeing).unwrap_or(b',')
}

/// Whether a space follows each separator, as people type it.
fn has_spaces_after(separator: u8, text: &str) -> bool {
    let mut has_any = false;
    for record in first_records(text, separator) {
        for field in record.iter().skip(1).filter(|field| !field.is_empty()) {
            if !field.starts_with(' ') {
                return false;
            }
            has_any = true;
        }
    }
    has_any
}

pub fn read(text: &str) -> Result<Table> {
    // A first line such as `sep=;` is Excel's way of naming the separator.
    let (text, separator) = match text.strip_prefix("sep=").map(str::as_bytes) {
        Some([named @ ..128, b'\r' | b'\n', ..]) => (&text["sep=;".len()..], *named),
        _ => (text, guess_separator(text)),
    };
    let mut text = format!("{text}\n{SENTINEL_LINE}");
    let mut padding = "";
    if has_spaces_after(separator, &text) {
        padding = " ";
        // A quote counts only at the very start of its field.
        let separator = char::from(separator);
        text = text.replace(&format!("{separator} \""), &format!("{separator}\""));
    }
    let mut reader = csv_reader(&text, separator);
    let mut record = csv::StringRecord::new();
    let mut grid = SparseGrid::default();
    for row in 0.. {
        if !reader.read_record(&mut record).map_err(damaged)? || &record[0] == SENTINEL_LINE {
            break;
        }
        if record.as_slice().ends_with(SENTINEL_LINE) {
            let line = record.position().map_or(0, csv::Position::line);
            return Err(damaged(format!("a quote that opens in line {line} is never closed")));
        }
        for (field, column) in record.iter().zip(0..) {
            grid.put(row, column, datum(field.strip_prefix(padding).unwrap_or(field)))?;
        }
    }
    let mut found = grid.find_table()?.ok_or_else(refusals::empty)?;
    let source = if separator == b',' { Source::CommaSeparated } else { Source::OtherText };
    columns::infer_types(&mut found, source);
    Ok(found.into_table())
}

/// Exports write a code as `="007"` so that Excel keeps its zeros. The code is what is meant.
fn datum(field: &str) -> Datum {
    let code = field.strip_prefix("=\"").and_then(|rest| rest.strip_suffix('"'));
    let text = code.filter(|code| !code.contains('"')).unwrap_or(field);
    Datum::text(&text.replace("\r\n", "\n"))
}
