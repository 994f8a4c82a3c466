//! `Range.copyFrom`, for cells that carry nothing but their contents and formats.

use serde_json::Value;

use super::on_range;
use crate::excel::Workbook;
use crate::excel::formula::syntax::copied;
use crate::excel::grid::area::{Area, Place};
use crate::excel::grid::read::{Content, MAX_CELLS};
use crate::protocol::{Api, Args, Error, Reply, Result, done};

pub fn define(api: &mut Api<Workbook>) {
    on_range(api, "Range").write("copyFrom", copy_from);
}

/// What has to be entered at `to` for it to hold a copy of `from`.
fn entry(book: &Workbook, from: Place, to: Place, takes_formula: bool) -> Value {
    let has_formula = book.sheets[from.sheet].formulas.contains_key(&from.key());
    match (book.formula_or_value(from), book.content(from)) {
        (Value::String(formula), _) if has_formula && takes_formula => {
            copied(&formula, [to.row - from.row, to.column - from.column]).into()
        }
        (_, Content::Text(text)) => format!("'{text}").into(),
        (_, content) => content.into_value(),
    }
}

/// A destination that is smaller than the source grows to its size, and a larger one repeats it.
fn copy_from(book: &mut Workbook, own: &Area, args: &Args) -> Result<Reply> {
    let source = book.area_argument(own.sheet, args, 0)?;
    let what = args.json(1).as_str().unwrap_or("All");
    let (height, width) = (source.height() as i32, source.width() as i32);
    let corner = own.first().offset(height - 1, width - 1);
    let corner = corner.ok_or_else(|| Error::invalid_argument("The copy is outside the sheet."))?;
    if what == "Link" || args.json(2) == true || args.json(3) == true {
        return Err(Error::lacks("a copy that links, skips or transposes"));
    }
    copy(book, source, own.union(corner.area()), what).and_then(|()| done())
}

/// Repeats `source` over `target`. `what` is an `Excel.RangeCopyType`.
pub(super) fn copy(book: &mut Workbook, source: Area, target: Area, what: &str) -> Result<()> {
    let (height, width) = (source.height() as i32, source.width() as i32);
    let carries_more = |area: Area| {
        let sheet = &book.sheets[area.sheet];
        sheet.merges.iter().any(|merge| merge.overlaps(area))
            || sheet.links.keys().any(|&(row, column)| area.contains(area.at(row, column)))
    };
    let is_repeated_whole = target.height().is_multiple_of(source.height())
        && target.width().is_multiple_of(source.width());
    if !is_repeated_whole || target.size() > MAX_CELLS {
        return Err(Error::lacks("a copy that does not fit"));
    } else if carries_more(source) || carries_more(target) {
        return Err(Error::lacks("a copy of merged cells or links"));
    }
    book.check_writable(&[target])?;
    book.calculate_for(source);
    let copy = |to: Place| {
        let row = source.top + (to.row - target.top) % height;
        let from = source.at(row, source.left + (to.column - target.left) % width);
        let style = book.style(if matches!(what, "All" | "Formats") { from } else { to });
        (to, entry(book, from, to, what != "Values"), style)
    };
    for (to, entry, style) in Vec::from_iter(target.places().map(copy)) {
        if what != "Formats" {
            // In a cell that is formatted as text, a number or a formula would become text.
            book.restyle(to, 0);
            book.enter(to, &entry)?;
        }
        book.restyle(to, style);
    }
    Ok(())
}
