//! What each column of a table holds, and what looks untidy in it.

use std::collections::{HashMap, HashSet};

use deskhand_base::text::parse_value::{self, Parsed};
use deskhand_base::text::{clip, count, list};
use serde_json::json;

use super::condition::order;
use super::frame::{Frame, squeeze};
use super::query::rounded;
use crate::cell::{Cell, Content, digits};

/// A column with no more values than this gets all of them listed.
const FEW_VALUES: usize = 30;

/// The distinct values, the commonest first, as `"UK" ×12`.
pub fn commonest<'a>(values: impl Iterator<Item = &'a str>) -> (usize, String) {
    let mut counts: HashMap<&str, usize> = HashMap::new();
    values.for_each(|value| *counts.entry(value).or_default() += 1);
    let mut counts = Vec::from_iter(counts);
    counts.sort_unstable_by(|a, b| b.1.cmp(&a.1).then(a.0.cmp(b.0)));
    let shown = if counts.len() <= FEW_VALUES { FEW_VALUES } else { 5 };
    (
        counts.len(),
        list(
            counts
                .iter()
                .take(shown)
                .map(|(value, times)| format!("{} ×{times}", json!(clip(value, 40)))),
            shown,
        ),
    )
}

pub fn duplicates(frame: &Frame) -> usize {
    let all = Vec::from_iter(0..frame.header.len());
    frame.rows.len()
        - HashSet::<String>::from_iter(frame.rows.iter().map(|row| frame.key(row, &all))).len()
}

pub fn column(frame: &Frame, column: usize) -> String {
    let (cells, calendar) =
        (Vec::from_iter(frame.rows.iter().map(|row| &row.cells[column])), frame.calendar);
    let mut facts = Vec::new();
    let numbers = cells.iter().copied().filter(|cell| cell.value().number().is_some());
    let (dates, numbers): (Vec<&Cell>, Vec<&Cell>) =
        numbers.partition(|cell| cell.date(calendar).is_some());
    for (noun, some) in [("number", &numbers), ("date", &dates)] {
        let end = |descends| {
            some.iter().min_by(|a, b| order(a, b, descends)).map(|cell| cell.plain(calendar))
        };
        facts.extend(
            end(false)
                .zip(end(true))
                .map(|(least, most)| format!("{} from {least} to {most}", count(some.len(), noun))),
        );
    }
    let sum: f64 = numbers.iter().filter_map(|cell| cell.value().number()).sum();
    facts.extend((!numbers.is_empty()).then(|| format!("sum {}", digits(rounded(sum)))));

    let texts: Vec<&str> = cells
        .iter()
        .filter_map(
            |cell| if let Content::Text(text) = cell.value() { Some(&**text) } else { None },
        )
        .collect();
    let (distinct, values) = commonest(texts.iter().copied());
    facts.extend(
        (distinct > 0)
            .then(|| format!("{}, {distinct} distinct: {values}", count(texts.len(), "text"))),
    );
    let (of_texts, of_cells) = (
        |is: fn(&str) -> bool| texts.iter().filter(|it| is(it)).count(),
        |is: fn(&Cell) -> bool| cells.iter().filter(|it| is(it)).count(),
    );
    let tallies = [
        (of_texts(|text| squeeze(text) != text), "with stray spaces"),
        (of_texts(parse_value::is_number), "look like numbers"),
        (
            of_texts(|text| matches!(parse_value::date(text, None), Parsed::Clear(_))),
            "are clearly dates",
        ),
        (
            of_texts(|text| parse_value::date(text, None) == Parsed::Ambiguous),
            "more are dates that could be day or month first",
        ),
        (of_cells(|cell| matches!(cell.value(), Content::Bool(_))), "Booleans"),
        (of_cells(|cell| cell.content.formula().is_some()), "formulas"),
        (of_cells(Cell::is_error), "errors"),
        (of_cells(Cell::is_empty), "empty"),
    ];
    facts.extend(
        tallies.iter().filter(|it| it.0 > 0).map(|(times, what)| format!("{times} {what}")),
    );
    format!("{} “{}”: {}", frame.letters(column), frame.name(column), facts.join("; "))
}
