//! What cells read as.

use ironcalc::base::expressions::token::Error as CellError;
use ironcalc::base::formatter::lexer::is_likely_date_number_format;
use ironcalc::base::number_format::format_number;
use ironcalc::base::types::{ArrayKind, Cell, FormulaValue, SpillValue};
use serde_json::Value;

use super::addresses::areas_of;
use super::area::{Area, Place};
use crate::excel::formatting::styles::{DATE, DATE_AND_TIME, GENERAL, TEXT};
use crate::excel::{Workbook, values};
use crate::profile::Locale;

/// A read of more cells than this gives null.
pub const MAX_CELLS: usize = 5_000_000;

/// What Dutch Excel shows for Booleans and errors, and in dates. Longer words come before their
/// beginnings.
const DUTCH: &str = "TRUE=WAAR FALSE=ONWAAR #DIV/0!=#DEEL/0! #N/A=#N/B #NAME?=#NAAM? #NULL!=#LEEG! \
                     #NUM!=#GETAL! #REF!=#VERW! #VALUE!=#WAARDE! #SPILL!=#OVERLOOP! \
                     #CALC!=#BEREKENEN! January=januari February=februari March=maart April=april \
                     May=mei June=juni July=juli August=augustus September=september \
                     October=oktober November=november December=december Jan=jan Feb=feb Mar=mrt \
                     Apr=apr Jun=jun Jul=jul Aug=aug Sep=sep Oct=okt Nov=nov Dec=dec \
                     Monday=maandag Tuesday=dinsdag Wednesday=woensdag Thursday=donderdag \
                     Friday=vrijdag Saturday=zaterdag Sunday=zondag Mon=ma Tue=di Wed=wo Thu=do \
                     Fri=vr Sat=za Sun=zo";

#[derive(Clone, PartialEq)]
pub enum Content {
    Empty,
    Number(f64),
    Text(String),
    Boolean(bool),
    Error(CellError),
}

impl Content {
    /// An `Excel.RangeValueType`.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Empty => "Empty",
            Self::Number(_) => "Double",
            Self::Text(_) => "String",
            Self::Boolean(_) => "Boolean",
            Self::Error(_) => "Error",
        }
    }

    pub fn into_value(self) -> Value {
        match self {
            Self::Empty => "".into(),
            Self::Number(number) => values::number(number),
            Self::Text(text) => text.into(),
            Self::Boolean(boolean) => boolean.into(),
            Self::Error(error) => error.to_string().into(),
        }
    }
}

/// `Some` if all are the same, which is how Office reads a property of many cells.
pub fn uniform<T: PartialEq>(mut values: impl Iterator<Item = T>) -> Option<T> {
    let first = values.next()?;
    if values.all(|value| value == first) { Some(first) } else { None }
}

impl Workbook {
    /// One value for each cell, or null for an area that is unbounded or too large.
    pub(crate) fn matrix(&self, area: Area, read: fn(&Self, Place) -> Value) -> Value {
        if area.is_unbounded() || area.size() > MAX_CELLS {
            return Value::Null;
        }
        area.rows()
            .map(|row| {
                area.columns().map(|column| read(self, area.at(row, column))).collect::<Value>()
            })
            .collect()
    }

    pub(crate) fn content(&self, place: Place) -> Content {
        self.cell(place).map_or(Content::Empty, |cell| self.content_of(place, &cell))
    }

    pub(crate) fn content_of(&self, place: Place, cell: &Cell) -> Content {
        let content = match cell {
            Cell::EmptyCell { .. } => Content::Empty,
            Cell::NumberCell { v, .. } | Cell::SpillCell { v: SpillValue::Number(v), .. } => {
                Content::Number(*v)
            }
            Cell::BooleanCell { v, .. } | Cell::SpillCell { v: SpillValue::Boolean(v), .. } => {
                Content::Boolean(*v)
            }
            Cell::ErrorCell { ei, .. } | Cell::SpillCell { v: SpillValue::Error(ei), .. } => {
                Content::Error(ei.clone())
            }
            Cell::SpillCell { v: SpillValue::Text(text), .. } => Content::Text(text.clone()),
            Cell::SharedString { si, .. } => Content::Text(
                self.engine
                    .model
                    .workbook
                    .shared_strings
                    .get(*si as usize)
                    .cloned()
                    .unwrap_or_default(),
            ),
            Cell::CellFormula { v, .. } | Cell::ArrayFormula { v, .. } => match v {
                FormulaValue::Unevaluated => Content::Number(0.0),
                FormulaValue::Number(number) => Content::Number(*number),
                FormulaValue::Boolean(boolean) => Content::Boolean(*boolean),
                FormulaValue::Text(text) => Content::Text(text.clone()),
                FormulaValue::Error { ei, .. } => Content::Error(ei.clone()),
            },
        };
        // Excel has no error value for a circular reference: it shows zero.
        let content = if matches!(content, Content::Error(CellError::CIRC)) {
            Content::Number(0.0)
        } else {
            content
        };
        let formula =
            cell.get_formula().and_then(|_| self.sheets[place.sheet].formulas.get(&place.key()));
        match formula.and_then(|formula| formula.correction.as_deref()) {
            Some([ours, theirs]) if *ours == content => theirs.clone(),
            _ => content,
        }
    }

    /// What `formulas` gives: the formula, or else the value without its apostrophe
    /// (OfficeDev/office-js#6687).
    pub(crate) fn formula_or_value(&self, place: Place) -> Value {
        let formula = match self.cell(place).as_deref() {
            Some(Cell::SpillCell { .. }) => match self.array(place, ArrayKind::Cse) {
                Some(array) => self.formula(array.first()),
                None => Some(String::new()),
            },
            Some(Cell::CellFormula { .. } | Cell::ArrayFormula { .. }) => self.formula(place),
            _ => None,
        };
        formula.map_or_else(|| self.content(place).into_value(), Value::from)
    }

    fn translated(&self, text: String) -> String {
        if self.locale == Locale::American {
            return text;
        }
        DUTCH
            .split(' ')
            .filter_map(|pair| pair.split_once('='))
            .fold(text, |text, (from, to)| text.replace(from, to))
    }

    pub(crate) fn text(&self, place: Place) -> String {
        self.shown_content(self.content(place), &self.format(place).code)
    }

    pub(crate) fn shown_content(&self, content: Content, code: &str) -> String {
        match content {
            Content::Empty => String::new(),
            Content::Text(text) => text,
            Content::Boolean(boolean) => self.translated(boolean.to_string().to_uppercase()),
            Content::Error(error) => self.translated(error.to_string()),
            Content::Number(number) => self.formatted(number, code),
        }
    }

    pub(crate) fn formatted(&self, number: f64, code: &str) -> String {
        let is_dutch = self.locale == Locale::Dutch;
        let code = match code {
            TEXT => GENERAL,
            DATE if is_dutch => "d-m-yyyy",
            DATE_AND_TIME if is_dutch => "d-m-yyyy hh:mm",
            code => code,
        };
        let is_date = (is_dutch || self.date_offset > 0.0) && is_likely_date_number_format(code);
        let offset = if is_date && !code.contains("[h") { self.date_offset } else { 0.0 };
        // IronCalc has no Dutch, but German has the same separators.
        let locale = if is_dutch && !is_date { "de" } else { "en" };
        match format_number(number + offset, code, locale) {
            formatted if formatted.error.is_some() => format_number(number, GENERAL, locale).text,
            formatted if is_date => self.translated(formatted.text),
            formatted => formatted.text,
        }
    }

    /// The part of `area` that has to be looked at: the first row and column beyond the used ones
    /// stand for the rest.
    pub(crate) fn sample(&mut self, area: Area) -> Area {
        if !area.is_unbounded() && area.size() <= MAX_CELLS {
            return area;
        }
        let (bottom, right) =
            self.used_area(area.sheet, false).map_or((0, 0), |used| (used.bottom, used.right));
        Area {
            bottom: (bottom + 1).clamp(area.top, area.bottom),
            right: (right + 1).clamp(area.left, area.right),
            ..area
        }
    }

    /// A property of the cells, or null unless they all agree on it.
    pub(crate) fn shared(&self, area: Area, path: &str) -> Value {
        uniform(area.places().map(|place| self.property(place, path))).unwrap_or_default()
    }

    /// The formulas, or the constants, whose values are of the kinds that an
    /// `Excel.SpecialCellValueType` names.
    pub(crate) fn special_cells(&mut self, area: Area, formulas: bool, kinds: &str) -> Vec<Area> {
        let [errors, logical, numbers, text] = ["Errors", "Logical", "Number", "Text"]
            .map(|kind| kinds == "All" || kinds.contains(kind));
        let mut places = Vec::new();
        if formulas && kinds != "All" {
            self.calculate_for(area);
        }
        if formulas {
            let keys = self.sheets[area.sheet].formulas.range((area.top, 0)..(area.bottom + 1, 0));
            places.extend(
                keys.map(|(&(row, column), _)| area.at(row, column))
                    .filter(|place| area.contains(*place)),
            );
            places.retain(|place| match self.content(*place) {
                Content::Error(_) => errors,
                Content::Boolean(_) => logical,
                Content::Text(_) => text,
                _ => numbers,
            });
        } else {
            self.each_cell(area, &mut |place, cell| match cell {
                Cell::ErrorCell { .. } if errors => places.push(place),
                Cell::BooleanCell { .. } if logical => places.push(place),
                Cell::NumberCell { .. } if numbers => places.push(place),
                Cell::SharedString { .. } if text => places.push(place),
                _ => {}
            });
        }
        areas_of(places)
    }
}
