//! Writing cells and number formats.

use ironcalc::base::types::Cell;
use serde_json::Value;

use super::Workbook;
use super::area::{Area, Place};
use super::formats::{DATE, DATE_AND_TIME, GENERAL, normalised};
use super::input::{self, Input};
use super::read::MOST_CELLS;
use crate::profile::Profile;
use crate::protocol::{Error, Result};

/// In UTF-16 units.
const LONGEST_TEXT: usize = 32_767;

/// A cell and what is written to it.
type Write<'a> = (Place, &'a Value);

fn check_bounds(area: Area) -> Result<()> {
    match area.is_unbounded() || area.height() * area.width() > MOST_CELLS {
        true => Err(Error::invalid_argument("The cells of so large a range cannot be set.")),
        false => Ok(()),
    }
}

/// Whether an array of `height` rows, which have these widths, can be written to `area`.
pub fn check_size(area: Area, height: usize, widths: impl IntoIterator<Item = usize>) -> Result<()> {
    if height != area.height() || widths.into_iter().any(|width| width != area.width()) {
        let message = "The number of rows or columns in the input array doesn't match the size of the range.";
        return Err(Error::invalid_argument(message));
    }
    check_bounds(area)
}

fn access_denied() -> Error {
    Error::new("AccessDenied", "You cannot perform the requested operation.")
}

impl Workbook {
    /// The `values` and `formulas` setters, which behave alike.
    pub(super) fn set_contents(&mut self, area: Area, rows: &[Vec<Value>]) -> Result<()> {
        self.enter_all(area, &self.writes(area, rows)?)
    }

    /// Enters one value into every cell, as the user.
    pub(super) fn fill(&mut self, area: Area, value: &Value) -> Result<()> {
        check_bounds(area)?;
        self.enter_all(area, &area.places().map(|place| (place, value)).collect::<Vec<_>>())
    }

    pub(super) fn check_formattable(&self, area: Area) -> Result<()> {
        let sheet = &self.sheets[area.sheet];
        if sheet.protected && !sheet.allows_formatting { Err(access_denied()) } else { Ok(()) }
    }

    pub(super) fn set_number_formats(&mut self, area: Area, rows: &[Vec<Value>]) -> Result<()> {
        self.check_formattable(area)?;
        for (place, code) in self.writes(area, rows)? {
            let code = code.as_str().ok_or_else(|| Error::invalid_argument("A number format must be a string."))?;
            let style = self.restyled(self.style(place), Some(&normalised(code)), self.format(place).quoted);
            self.engine.restyle(place, style);
        }
        Ok(())
    }

    /// Where each item of an array lands. A null leaves its cell as it is.
    fn writes<'a>(&self, area: Area, rows: &'a [Vec<Value>]) -> Result<Vec<Write<'a>>> {
        check_size(area, rows.len(), rows.iter().map(Vec::len))?;
        // Across a filter, hidden rows are passed over and each visible stretch starts again from the array's first
        // row (OfficeDev/office-js#224). That was seen on Windows, and nothing says that the others are better.
        let sheet = &self.sheets[area.sheet];
        let is_filtered_out =
            |row| sheet.hidden_rows.contains(&row) && sheet.filters.iter().any(|filter| filter.rows().contains(&row));
        let is_misplaced = !area.rows().all(is_filtered_out);
        let (mut writes, mut source) = (Vec::new(), 0);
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
        let sheet = &self.sheets[area.sheet];
        if sheet.protected && writes.iter().any(|(place, _)| self.format(*place).locked) {
            return Err(access_denied());
        }
        if sheet.pivot_tables.iter().any(|pivot| writes.iter().any(|(place, _)| pivot.area.contains(*place))) {
            return Err(Error::new("InvalidOperation", "You cannot change this part of a PivotTable."));
        }
        self.clear_fixed_arrays(writes)?;
        self.engine.stale = true;
        // What becomes of a value under a merge is not documented. The desktop profiles drop it, and the web profile
        // keeps it where nobody can see it.
        let merges: Vec<Area> = self.merges(area.sheet).filter(|merge| merge.overlaps(area)).collect();
        let keeps_covered = self.profile == Profile::Web;
        let is_kept = |place| keeps_covered || !merges.iter().any(|it| it.contains(place) && it.first() != place);
        writes.iter().filter(|(place, _)| is_kept(*place)).try_for_each(|(place, value)| self.enter(*place, value))
    }

    /// A legacy array formula can only be overwritten as a whole.
    fn clear_fixed_arrays(&mut self, writes: &[Write]) -> Result<()> {
        let mut arrays: Vec<Area> = writes.iter().filter_map(|(place, _)| self.fixed_array(*place)).collect();
        arrays.sort_by_key(|array| array.first());
        arrays.dedup();
        let places: Vec<Place> = arrays.into_iter().flat_map(Area::places).collect();
        if places.iter().any(|place| writes.binary_search_by_key(place, |(written, _)| *written).is_err()) {
            return Err(Error::new("InvalidOperation", "You cannot change part of an array."));
        }
        for place in places {
            self.engine.put(place, Cell::EmptyCell { s: self.style(place) });
        }
        Ok(())
    }

    fn enter(&mut self, place: Place, value: &Value) -> Result<()> {
        let style = self.style(place);
        let code = &self.formats.get(style).code;
        let is_general = code == GENERAL;
        let input = match value {
            Value::Bool(boolean) => Input::Boolean(*boolean),
            Value::Number(number) => Input::Number(number.as_f64().unwrap_or_default(), None),
            Value::String(text) if text.len() <= LONGEST_TEXT || text.encode_utf16().count() <= LONGEST_TEXT => {
                input::parse(text, code, self.date_offset)
            }
            _ => return Err(Error::invalid_argument("A cell takes a number, a Boolean or up to 32,767 characters.")),
        };
        let formula = if let Input::Formula(text) = input { Some(self.checked_formula(place, text)?) } else { None };
        let implied = match input {
            Input::Number(_, format) => format,
            Input::Formula(formula) => implied_format(formula),
            _ => None,
        };
        let s = self.restyled(style, implied.filter(|_| is_general), matches!(input, Input::Quoted(_)));
        let cell = match input {
            Input::Empty | Input::Formula(_) => Cell::EmptyCell { s },
            Input::Number(v, _) => Cell::NumberCell { v, s },
            Input::Boolean(v) => Cell::BooleanCell { v, s },
            Input::Error(ei) => Cell::ErrorCell { ei, s },
            Input::Text(text) | Input::Quoted(text) => {
                let strings = &mut self.engine.model.workbook.shared_strings;
                strings.push(text.to_owned());
                Cell::SharedString { si: strings.len() as i32 - 1, s }
            }
        };

        if matches!(self.engine.cell(place).as_deref(), Some(Cell::ArrayFormula { .. } | Cell::SpillCell { .. })) {
            // Clearing through IronCalc takes the spill away, so that it is made again or found to be blocked.
            let Place { sheet, row, column } = place;
            self.engine.model.set_user_input(sheet as u32, row, column, String::new()).map_err(Error::general)?;
        }
        self.spellings.remove(&place);
        self.engine.put(place, cell);
        formula.map_or(Ok(()), |formula| self.put_formula(place, formula))
    }
}

/// The format that a General cell takes from its formula. Excel also takes one from the cells that are referred to.
fn implied_format(formula: &str) -> Option<&'static str> {
    match formula.split_once('(')?.0.to_ascii_uppercase().as_str() {
        "DATE" | "TODAY" => Some(DATE),
        "NOW" => Some(DATE_AND_TIME),
        _ => None,
    }
}
