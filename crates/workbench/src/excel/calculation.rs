//! IronCalc, and when it calculates.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashMap};

use anyhow::{Context, Result, anyhow};
use ironcalc::base::Model;
use ironcalc::base::expressions::parser::{Parser, new_parser_english};
use ironcalc::base::types::{Cell, FormulaValue, SheetData};
use serde::Serialize;

use super::area::Place;
use crate::ooxml::{Node, Xml};

/// `Excel.CalculationMode`.
#[derive(Clone, Copy, PartialEq, Serialize)]
pub enum Mode {
    Automatic,
    AutomaticExceptTables,
    Manual,
}

pub struct Engine {
    pub model: Model<'static>,
    pub parser: Parser<'static>,
    pub mode: Mode,
    /// Whether a cell was written since the last calculation.
    pub stale: bool,
    /// Each sheet's cells after opening.
    opened: Vec<SheetData>,
    /// Excel's own results, where IronCalc's differ. Each stands until IronCalc's result for that cell changes.
    corrections: HashMap<Place, Cell>,
}

fn parser_for(Model { workbook: book, .. }: &Model) -> Parser<'static> {
    new_parser_english(book.get_worksheet_names(), book.get_defined_names_with_scope(), book.tables.clone())
}

fn styled_like(cell: &Cell, model: &Cell) -> Cell {
    let mut cell = cell.clone();
    cell.set_style(model.get_style());
    cell
}

impl Engine {
    /// `root` is the workbook part's root element.
    pub fn open(bytes: &[u8], xml: &Xml, root: Node) -> Result<Self> {
        let load = || {
            let workbook = ironcalc::import::load_from_xlsx_bytes(bytes, "workbook", "en", "UTC")?;
            Model::from_workbook(workbook, "en").map_err(|message| anyhow!(message))
        };
        // IronCalc panics on some corrupt files.
        let model = std::panic::catch_unwind(load).unwrap_or(Err(anyhow!("IronCalc panicked")));
        let model = model.context("the workbook is corrupt, or beyond what IronCalc reads")?;
        let parser = parser_for(&model);

        let setting = |name| xml.attribute_at(root, &["x:calcPr"], name);
        let mode = match setting("calcMode") {
            Some("manual") => Mode::Manual,
            Some("autoNoTable") => Mode::AutomaticExceptTables,
            _ => Mode::Automatic,
        };
        let mut engine = Self { model, parser, mode, stale: true, opened: Vec::new(), corrections: HashMap::new() };
        let was_calculated = setting("calcId").is_some() && !matches!(setting("fullCalcOnLoad"), Some("1" | "true"));
        let saved = if was_calculated { engine.results() } else { HashMap::new() };
        engine.calculate();
        // IronCalc reads a missing result as zero.
        let is_missing = |cell: &Cell| matches!(cell, Cell::CellFormula { v: FormulaValue::Number(0.0), .. });
        let differs = |(place, cell): &(Place, Cell)| !is_missing(cell) && engine.raw(*place).as_deref() != Some(cell);
        engine.corrections = saved.into_iter().filter(differs).collect();
        engine.opened = engine.model.workbook.worksheets.iter().map(|grid| grid.sheet_data.clone()).collect();
        Ok(engine)
    }

    /// Call before reading a value.
    pub fn calculate(&mut self) {
        if !std::mem::take(&mut self.stale) {
            return;
        }
        self.recalculating(Model::evaluate);
    }

    /// Does what makes IronCalc calculate. Under manual calculation, a formula that has a result keeps it.
    fn recalculating<T>(&mut self, work: impl FnOnce(&mut Model<'static>) -> T) -> T {
        let frozen = if self.mode == Mode::Manual { self.results() } else { HashMap::new() };
        let outcome = work(&mut self.model);
        for (place, cell) in frozen {
            self.put(place, cell);
        }
        outcome
    }

    pub fn add_sheet(&mut self, name: &str, id: u32) -> Result<()> {
        let index = self.opened.len() as u32;
        self.recalculating(|model| model.insert_sheet(name, index, Some(id))).map_err(|message| anyhow!(message))?;
        self.opened.push(SheetData::default());
        self.parser = parser_for(&self.model);
        Ok(())
    }

    /// The ordinary formulas that have a result.
    fn results(&self) -> HashMap<Place, Cell> {
        let grids = self.model.workbook.worksheets.iter().enumerate();
        let cells = grids.flat_map(|(sheet, grid)| grid.sheet_data.cells().map(move |cell| (sheet, cell)));
        let results = cells.filter_map(|(sheet, (row, column, cell))| match &*cell {
            Cell::CellFormula { v, .. } if *v != FormulaValue::Unevaluated => {
                Some((Place { sheet, row, column }, cell.into_owned()))
            }
            _ => None,
        });
        results.collect()
    }

    fn raw(&self, place: Place) -> Option<Cow<'_, Cell>> {
        self.model.workbook.worksheets[place.sheet].cell(place.row, place.column)
    }

    /// The cell as it was after opening.
    pub fn original(&self, place: Place) -> Option<Cow<'_, Cell>> {
        self.opened[place.sheet].cell(place.row, place.column)
    }

    pub fn is_changed(&self, place: Place) -> bool {
        self.raw(place) != self.original(place)
    }

    /// Whether a cell of the file is as it was, but perhaps for its style.
    pub fn keeps_content(&self, place: Place) -> bool {
        self.raw(place).zip(self.original(place)).is_some_and(|(now, before)| styled_like(&before, &now) == *now)
    }

    pub fn cell(&self, place: Place) -> Option<Cow<'_, Cell>> {
        match self.corrections.get(&place) {
            Some(cell) if self.keeps_content(place) => Some(Cow::Owned(styled_like(cell, &*self.raw(place)?))),
            _ => self.raw(place),
        }
    }

    pub fn put(&mut self, place: Place, cell: Cell) {
        self.model.workbook.worksheets[place.sheet].sheet_data.set_cell(place.row, place.column, cell);
    }

    /// Gives a cell another style, and leaves its content.
    pub fn restyle(&mut self, place: Place, style: i32) {
        let mut cell = self.raw(place).map(Cow::into_owned).unwrap_or_default();
        cell.set_style(style);
        self.put(place, cell);
    }

    /// The cells of a sheet that differ from the file's.
    pub fn changes(&self, sheet: usize) -> BTreeSet<Place> {
        let cells = self.model.workbook.worksheets[sheet].sheet_data.cells().chain(self.opened[sheet].cells());
        cells.map(|(row, column, _)| Place { sheet, row, column }).filter(|place| self.is_changed(*place)).collect()
    }
}
