//! Notes on what a table has besides its records. All of it is imported, so a sum would count it.

use deskhand_base::attachments::Datum;
use deskhand_base::text::{clip, count, list};

const TOTAL_WORDS: &str =
    "total totals subtotal sum summe gesamt gesamtsumme totaal totale 合計 合计";

/// `rows` are the header and the rows under it. `columns` says where each column lay in the file.
pub fn notes(rows: &[Vec<Datum>], columns: &[u32]) -> Vec<String> {
    on_totals(rows).into_iter().chain(on_side_cells(rows, columns)).collect()
}

fn on_totals(rows: &[Vec<Datum>]) -> Option<String> {
    let is_total = |row: &Vec<Datum>| {
        let Some(Datum::Text(label)) = row.iter().find(|own| **own != Datum::Empty) else {
            return false;
        };
        let label = label.trim().trim_end_matches(':');
        let label = label.strip_prefix("Grand ").unwrap_or(label);
        label.len() < 12 && TOTAL_WORDS.split(' ').any(|word| word == label.to_lowercase())
    };
    let totals = (1..).zip(rows).skip(1).filter(|(_, row)| is_total(row));
    let numbers = list(totals.map(|(number, _): (usize, _)| number.to_string()), 10);
    (!numbers.is_empty()).then(|| format!("A total, and no record, seems to be in row {numbers}."))
}

/// They are in the columns that have no name and lie beyond an empty one, which is dropped.
fn on_side_cells(rows: &[Vec<Datum>], columns: &[u32]) -> Option<String> {
    let is_apart = |&index: &usize| columns[index] > columns[index - 1] + 1;
    let first =
        (1..columns.len()).filter(is_apart).find(|&index| rows[0][index] == Datum::Empty)?;
    let mut cells = rows.iter().flat_map(|row| &row[first..]).filter(|own| **own != Datum::Empty);
    let example = clip(&cells.next()?.plain(), 40);
    Some(format!(
        "From column {} on, it has {} that stood apart beside the list, such as “{example}”.",
        first + 1,
        count(cells.count() + 1, "cell")
    ))
}
