//! Writing cells and number formats.

use std::collections::HashMap;

use ironcalc::base::types::{ArrayKind, Cell};
use serde_json::Value;

use super::addresses::areas_of;
use super::area::{Area, Axis, Place};
use super::input::{self, Input};
use super::read::MAX_CELLS;
use crate::excel::Workbook;
use crate::excel::formatting::styles::{DATE, DATE_AND_TIME, GENERAL, normalised};
use crate::excel::values::plain_text;
use crate::excel::worksheets::sheet::{access_denied, invalid_operation};
use crate::profile::Profile;
use crate::protocol::{Error, Result};

/// In UTF-16 units.
pub const MAX_TEXT_LENGTH: usize = 32_767;

/// A cell and what is written to it.
type Write<'a> = (Place, &'a Value);

fn check_bounds(area: Area) -> Result<()> {
    if area.is_unbounded() || area.size() > MAX_CELLS {
        Err(Error::invalid_argument("The cells of so large a range cannot be set."))
    } else {
        Ok(())
    }
}

/// Whether an array of `height` rows, which have these widths, can be written to `area`.
pub fn check_size(
    area: Area,
    height: usize,
    widths: impl IntoIterator<Item = usize>,
) -> Result<()> {
    if height != area.height() || widths.into_iter().any(|width| width != area.width()) {
        let message =
            "The number of rows or columns in the input array doesn't match the size of the range.";
        return Err(Error::invalid_argument(message));
    }
    check_bounds(area)
}

impl Workbook {
    /// The `values` and `formulas` setters, which behave alike.
    pub(crate) fn set_contents(&mut self, area: Area, rows: &[Vec<Value>]) -> Result<()> {
        self.enter_all(area, &self.writes(area, rows)?)
    }

    /// Enters one value into every cell, as the user.
    pub(crate) fn fill(&mut self, area: Area, value: &Value) -> Result<()> {
        check_bounds(area)?;
        self.enter_all(area, &area.places().map(|place| (place, value)).collect::<Vec<_>>())
    }

    pub(crate) fn set_number_formats(&mut self, area: Area, rows: &[Vec<Value>]) -> Result<()> {
        self.sheets[area.sheet].check_allows("formatCells")?;
        let mut known = HashMap::new();
        for (place, code) in self.writes(area, rows)? {
            let old = self.style(place);
            let code = plain_text(code, 255)?;
            let new = || self.recoded(old, Some(&normalised(code)), self.styles.get(old).quoted);
            let style = *known.entry((old, code)).or_insert_with(new);
            self.restyle(place, style);
        }
        Ok(())
    }

    /// Where each item of an array lands. A null leaves its cell as it is.
    fn writes<'a>(&self, area: Area, rows: &'a [Vec<Value>]) -> Result<Vec<Write<'a>>> {
        check_size(area, rows.len(), rows.iter().map(Vec::len))?;
        // Across a filter, hidden rows are passed over and each visible stretch starts again from
        // the array's first row (OfficeDev/office-js#224). That was seen on Windows, and nothing
        // says that the others are better.
        let sheet = &self.sheets[area.sheet];
        let filters = self.filtered_areas(area.sheet);
        let is_filtered_out = |row| {
            filters.iter().any(|filter| filter.rows().contains(&row))
                && sheet.is_hidden(Axis::Rows, row)
        };
        let is_misplaced = !area.rows().all(is_filtered_out);
        let mut writes = Vec::new();
        let mut source = 0;
        for row in area.rows() {
            if is_misplaced && is_filtered_out(row) {
                source = 0;
                continue;
            }
            let cells = area.columns().map(|column| area.at(row, column)).zip(&rows[source]);
            writes.extend(cells.filter(|(_, value)| !value.is_null()));
            source += 1;
        }
        Ok(writes)
    }

    /// `writes` are in order. A value that Excel refuses leaves the earlier ones written.
    fn enter_all(&mut self, area: Area, writes: &[Write]) -> Result<()> {
        let written = if writes.len() == area.size() {
            vec![area]
        } else {
            areas_of(writes.iter().map(|(place, _)| *place))
        };
        self.check_writable(&written)?;
        // What becomes of a value under a merge is not documented. The desktop profiles drop it,
        // and the web profile keeps it where nobody can see it.
        let merges: Vec<Area> = self.sheets[area.sheet]
            .merges
            .iter()
            .copied()
            .filter(|merge| merge.overlaps(area))
            .collect();
        let keeps_covered = self.profile == Profile::Web;
        let is_kept = |place| {
            keeps_covered
                || !merges.iter().any(|merge| merge.contains(place) && merge.first() != place)
        };
        self.grow_tables(&Vec::from_iter(
            writes.iter().filter(|(_, value)| *value != "").map(|(place, _)| *place),
        ));
        let entered = writes
            .iter()
            .filter(|(place, _)| is_kept(*place))
            .try_for_each(|(place, value)| self.enter(*place, value));
        self.read_headers(area);
        if entered.is_ok() {
            let is_formula =
                |value: &Value| value.as_str().is_some_and(|text| text.starts_with('='));
            let formulas = writes.iter().filter(|(_, value)| is_formula(value));
            self.spread_formulas(&Vec::from_iter(formulas.map(|(place, _)| *place)));
        }
        entered
    }

    /// Refuses to change the cells of `areas` if one is locked, in a pivot table, or only part of a
    /// legacy array.
    pub(crate) fn check_writable(&mut self, areas: &[Area]) -> Result<()> {
        for &area in areas {
            self.check_unlocked(area)?;
            if self.pivot_areas(area.sheet).iter().any(|pivot| pivot.overlaps(area)) {
                return Err(invalid_operation("You cannot change this part of a PivotTable."));
            }
            let mut arrays = Vec::new();
            self.each_cell(area, &mut |place, cell| {
                if matches!(cell, Cell::ArrayFormula { .. } | Cell::SpillCell { .. }) {
                    arrays.extend(self.array(place, ArrayKind::Cse));
                }
            });
            if arrays.iter().any(|array| !areas.iter().any(|area| area.covers(*array))) {
                return Err(invalid_operation("You cannot change part of an array."));
            }
        }
        Ok(())
    }

    pub(crate) fn check_unlocked(&mut self, area: Area) -> Result<()> {
        let is_barred = self.sheets[area.sheet].is_protected()
            && self.sample(area).places().any(|place| self.format(place).is_locked());
        if is_barred { Err(access_denied()) } else { Ok(()) }
    }

    pub(crate) fn enter(&mut self, place: Place, value: &Value) -> Result<()> {
        let style = self.style(place);
        let code = &self.styles.get(style).code;
        let is_general = code == GENERAL;
        let input = match value {
            Value::Bool(boolean) => Input::Boolean(*boolean),
            Value::Number(number) => Input::Number(number.as_f64().unwrap_or_default(), None),
            Value::String(text)
                if text.len() <= MAX_TEXT_LENGTH
                    || text.encode_utf16().count() <= MAX_TEXT_LENGTH =>
            {
                input::parse(text, code, self.date_offset)
            }
            _ => {
                return Err(Error::invalid_argument(
                    "A cell takes a number, a Boolean or up to 32,767 characters.",
                ));
            }
        };
        let formula = if let Input::Formula(text) = input {
            Some(self.checked_formula(place, text)?)
        } else {
            None
        };
        let implied = match input {
            Input::Number(_, format) => format,
            Input::Formula(formula) => implied_format(formula),
            _ => None,
        };
        let implied = if is_general { implied } else { None };
        let s = self.recoded(style, implied, matches!(input, Input::Quoted(_)));
        let cell = match input {
            Input::Empty | Input::Formula(_) => Cell::EmptyCell { s },
            Input::Number(v, _) => Cell::NumberCell { v, s },
            Input::Boolean(v) => Cell::BooleanCell { v, s },
            Input::Error(ei) => Cell::ErrorCell { ei, s },
            Input::Text(text) | Input::Quoted(text) => self.text_cell(text, s),
        };
        if let Some(formula) = formula {
            return self.put_formula(place, formula, s);
        }
        self.set_content(place, cell);
        Ok(())
    }
}

/// The format that a General cell takes from its formula. Excel also takes one from the cells that
/// are referred to.
fn implied_format(formula: &str) -> Option<&'static str> {
    match formula.split_once('(')?.0.to_ascii_uppercase().as_str() {
        "DATE" | "TODAY" => Some(DATE),
        "NOW" => Some(DATE_AND_TIME),
        _ => None,
    }
}
