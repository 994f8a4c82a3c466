//! The commands that rewrite many cells at once: `replaceAll`, `autoFill` and `removeDuplicates`.

use std::collections::HashSet;

use serde_json::Value;

use super::copying::copy;
use super::{on_range, on_sheet};
use crate::excel::Workbook;
use crate::excel::grid::area::{Area, Axis};
use crate::excel::grid::read::Content;
use crate::protocol::{Api, Args, Error, Reply, Result, done, object, value};

/// The state of a `RemoveDuplicatesResult`.
struct Deduplicated {
    removed: usize,
    remaining: usize,
}

pub fn define(api: &mut Api<Workbook>) {
    on_range(api, "Range")
        .write("replaceAll", replace_all)
        .write("autoFill", auto_fill)
        .write("removeDuplicates", remove_duplicates);
    on_sheet(api, "Worksheet")
        .write("replaceAll", |book, &sheet, args| replace_all(book, &Area::whole(sheet), args));
    api.class::<Deduplicated>("RemoveDuplicatesResult")
        .get("removed", |_, result| value(result.removed))
        .get("uniqueRemaining", |_, result| value(result.remaining));
}

/// It looks in what is entered, so in formulas and not in their results, and enters that again.
fn replace_all(book: &mut Workbook, area: &Area, args: &Args) -> Result<Reply> {
    let (wanted, replacement): (String, String) = (args.get(0)?, args.get(1)?);
    if wanted.is_empty() || wanted.contains(['*', '?', '~']) || !wanted.is_ascii() {
        return Err(Error::lacks("replacing anything but plain ASCII text"));
    }
    let criteria = args.json(2);
    let folded = |text: &str| match criteria["matchCase"] {
        Value::Bool(true) => text.to_owned(),
        _ => text.to_ascii_lowercase(),
    };
    let wanted = folded(&wanted);
    let mut count = 0;
    for (place, _) in book.cells_in(*area) {
        let mut entry = match book.formula_or_value(place) {
            Value::String(text) => text,
            other => other.to_string(),
        };
        let searched = folded(&entry);
        if !searched.contains(&wanted) || (criteria["completeMatch"] == true && searched != wanted)
        {
            continue;
        }
        for (start, _) in Vec::from_iter(searched.match_indices(&wanted)).into_iter().rev() {
            entry.replace_range(start..start + wanted.len(), &replacement);
            count += 1;
        }
        book.check_writable(&[place.area()])?;
        book.enter(place, &entry.into())?;
    }
    value(count)
}

/// Formulas are copied whatever the type. Only of constants does Excel make a series.
fn auto_fill(book: &mut Workbook, source: &Area, args: &Args) -> Result<Reply> {
    let target = book.area_argument(source.sheet, args, 0)?;
    let has_one_direction = target.height() == source.height() || target.width() == source.width();
    if !target.covers(*source) || !has_one_direction {
        return Err(Error::invalid_argument("The destination does not extend the range."));
    }
    let formulas = &book.sheets[source.sheet].formulas;
    let is_copy = match args.json(1).as_str().unwrap_or("FillDefault") {
        "FillCopy" => true,
        "FillDefault" => source.places().all(|place| formulas.contains_key(&place.key())),
        _ => false,
    };
    if !is_copy || target.first().key() != source.first().key() {
        return Err(Error::lacks("filling a series, or filling upwards or to the left"));
    }
    copy(book, *source, target, "All").and_then(|()| done())
}

/// The rows that stay move up within the range as copies, so no reference follows them.
fn remove_duplicates(book: &mut Workbook, area: &Area, args: &Args) -> Result<Reply> {
    let columns: Vec<i32> = args.get(0)?;
    let is_outside = |column: &i32| !(0..area.width() as i32).contains(column);
    if columns.is_empty() || columns.iter().any(is_outside) {
        return Err(Error::invalid_argument("The columns are not in the range."));
    }
    book.calculate_for(*area);
    let first = area.top + i32::from(args.json(1) == true);
    let last = book.used_part(*area, true).map_or(0, |used| used.bottom);
    let key = |row: i32| {
        let shown = |column: &i32| match book.content(area.at(row, area.left + column)) {
            Content::Text(text) => text.to_lowercase().into(),
            other => other.into_value(),
        };
        Value::from_iter(columns.iter().map(shown)).to_string()
    };
    let mut seen = HashSet::new();
    let kept = Vec::from_iter((first..=last).filter(|&row| seen.insert(key(row))));
    let line = |row| area.line(Axis::Rows, row);
    for (&from, to) in kept.iter().zip(first..).filter(|(from, to)| *from != to) {
        copy(book, line(from), line(to), "All")?;
    }
    let emptied = first + kept.len() as i32..=last;
    for row in emptied.clone() {
        book.clear(line(row), "All")?;
    }
    object(Deduplicated { removed: emptied.count(), remaining: kept.len() })
}
