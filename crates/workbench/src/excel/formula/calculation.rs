//! IronCalc, and when it calculates.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};

use anyhow::{Context, anyhow};
use ironcalc::base::Model;
use ironcalc::base::expressions::parser::static_analysis::{
    StaticResult, add_implicit_intersection,
};
use ironcalc::base::expressions::parser::stringify::to_rc_format;
use ironcalc::base::expressions::parser::{Parser, new_parser_english};
use ironcalc::base::types::{
    ArrayKind, Cell, Col, DefinedName, FormulaValue, MergedCell, Row, Table, TableStyleInfo,
    Worksheet,
};
use serde::Serialize;

use super::formulas::Formula;
use super::precedents::Precedents;
use crate::excel::Workbook;
use crate::excel::grid::area::{Area, Place};
use crate::excel::grid::cells::Census;
use crate::protocol::{Error, Result};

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
    /// Whether anything changed since the whole workbook was calculated.
    pub stale: bool,
    /// The areas that were calculated since the last change.
    pub fresh: Vec<Area>,
    /// Whether IronCalc has parsed the formulas as they are now.
    pub linked: bool,
    /// Whether any formula may spill, so that calculating can change cells that hold none.
    pub may_spill: bool,
    /// By sheet and by IronCalc's number for a formula, which its copies share.
    pub precedents: HashMap<(usize, i32), Precedents>,
    /// The formulas that had a correction on opening, by sheet and text, so that one that is put
    /// back has it again.
    pub corrections: HashMap<(usize, String), Formula>,
    pub censuses: HashMap<usize, Census>,
    /// The ids of the tables whose number of rows went into a formula that IronCalc was given.
    pub measured_tables: RefCell<HashSet<u32>>,
}

fn blank() -> Model<'static> {
    Model::new_empty("workbook", "en", "UTC", "en").expect("IronCalc has this locale")
}

impl Engine {
    pub fn open(bytes: &[u8], mode: Mode) -> anyhow::Result<Self> {
        let load = || {
            let mut workbook =
                ironcalc::import::load_from_xlsx_bytes(bytes, "workbook", "en", "UTC")?;
            for grid in &mut workbook.worksheets {
                grid.conditional_formatting.clear();
            }
            Model::from_workbook(workbook, "en").map_err(|message| anyhow!(message))
        };
        // IronCalc panics on some corrupt files.
        let model = std::panic::catch_unwind(load).unwrap_or(Err(anyhow!("IronCalc panicked")));
        let model = model.context("the workbook is corrupt, or beyond what IronCalc reads")?;
        let parser = new_parser_english(Vec::new(), Vec::new(), HashMap::new());
        let (fresh, precedents, corrections, censuses, measured_tables) = Default::default();
        Ok(Self {
            model,
            parser,
            mode,
            stale: true,
            fresh,
            linked: false,
            may_spill: true,
            precedents,
            corrections,
            censuses,
            measured_tables,
        })
    }

    pub fn blank_sheet() -> Worksheet {
        blank().workbook.worksheets.remove(0)
    }

    /// Call after a change that a formula could see.
    pub fn touch(&mut self) {
        self.stale = true;
        self.fresh.clear();
    }
}

impl Workbook {
    /// Call after formulas were moved or rewritten, or sheets, names or tables changed.
    pub(crate) fn unlink(&mut self) {
        self.index_tables();
        let plain = self.names.iter().filter(|name| self.is_plain(name));
        let defined = plain.map(|name| DefinedName {
            name: name.name.clone(),
            formula: name.formula.clone(),
            sheet_id: name.scope,
        });
        self.engine.model.workbook.defined_names = defined.collect();
        let book = &mut self.engine.model.workbook;
        for (grid, sheet) in book.worksheets.iter_mut().zip(&self.sheets) {
            grid.name = sheet.name.clone();
            grid.sheet_id = sheet.id;
        }
        self.engine.parser = new_parser_english(
            book.get_worksheet_names(),
            book.get_defined_names_with_scope(),
            HashMap::new(),
        );
        self.engine.linked = false;
        self.engine.touch();
    }

    /// Has IronCalc parse every formula again, if it must.
    pub(crate) fn link(&mut self) {
        if std::mem::replace(&mut self.engine.linked, true) {
            return;
        }
        self.engine.measured_tables.get_mut().clear();
        let places = self.formula_places();
        let mut numbers = vec![HashMap::new(); self.sheets.len()];
        for grid in self.engine.model.workbook.worksheets.iter_mut() {
            grid.shared_formulas.clear();
        }
        for &place in &places {
            let formula = &self.sheets[place.sheet].formulas[&place.key()];
            let text = self.for_engine(place, &formula.text, 0);
            let context = self.context(place);
            let mut syntax = self.engine.parser.parse(&text, &context);
            let Worksheet { sheet_data, shared_formulas, .. } =
                &mut self.engine.model.workbook.worksheets[place.sheet];
            let Some(cell) = sheet_data.cell_mut(place.row, place.column) else { continue };
            if formula.is_stored && matches!(cell, Cell::CellFormula { .. }) {
                add_implicit_intersection(&mut syntax, true);
            }
            if let Cell::CellFormula { f, .. } | Cell::ArrayFormula { f, .. } = cell {
                *f =
                    *numbers[place.sheet].entry(to_rc_format(&syntax)).or_insert_with_key(|text| {
                        shared_formulas.push(text.clone());
                        shared_formulas.len() as i32 - 1
                    });
            }
        }
        let book = std::mem::replace(&mut self.engine.model, blank()).workbook;
        self.engine.model = Model::from_workbook(book, "en").expect("IronCalc has this locale");
        self.engine.precedents.clear();
        self.engine.may_spill = false;
        for place in places {
            self.classify(place);
        }
    }

    pub(crate) fn formula_places(&self) -> Vec<Place> {
        let sheets = self.sheets.iter().enumerate();
        sheets
            .flat_map(|(sheet, worksheet)| {
                worksheet.formulas.keys().map(move |&(row, column)| Place { sheet, row, column })
            })
            .collect()
    }

    /// Decides whether a formula may spill. IronCalc says so of many that cannot, which would slow
    /// every read.
    fn classify(&mut self, place: Place) {
        let is_stored = self.sheets[place.sheet].formulas[&place.key()].is_stored;
        let (f, s, v, is_dynamic) = match self.cell(place).as_deref() {
            Some(Cell::CellFormula { f, s, v }) if !is_stored => (*f, *s, v.clone(), false),
            Some(Cell::ArrayFormula { f, s, v, kind: ArrayKind::Dynamic, .. }) => {
                (*f, *s, v.clone(), true)
            }
            _ => return,
        };
        let is_scalar = matches!(
            self.engine.model.parsed_formulas[place.sheet][f as usize].1,
            StaticResult::Scalar
        );
        let may_spill =
            is_stored || !is_scalar && !self.precedents(place.sheet, f).are_single_cells();
        self.engine.may_spill |= may_spill;
        if may_spill != is_dynamic {
            self.unspill(place);
            let dynamic =
                Cell::ArrayFormula { f, s, v: v.clone(), r: (1, 1), kind: ArrayKind::Dynamic };
            self.put(place, if may_spill { dynamic } else { Cell::CellFormula { f, s, v } });
        }
    }

    /// Enters a checked formula.
    pub(crate) fn put_formula(&mut self, place: Place, text: String, s: i32) -> Result<()> {
        self.link();
        // This stands in while IronCalc parses, so that the used range counts the cell.
        self.set_content(place, Cell::BooleanCell { v: false, s });
        let plain = format!("={}", self.for_engine(place, &text, 0));
        let entered = self.engine.model.update_cell_with_formula(
            place.sheet as u32,
            place.row,
            place.column,
            plain,
        );
        entered.map_err(Error::invalid_argument)?;
        let correction = self
            .engine
            .corrections
            .get(&(place.sheet, text.clone()))
            .and_then(|entry| entry.correction.clone());
        self.sheets[place.sheet]
            .formulas
            .insert(place.key(), Formula { text, is_stored: false, correction });
        self.classify(place);
        Ok(())
    }

    /// Calculates the whole workbook, if anything changed. Under manual calculation, a result stays
    /// as it is.
    pub(crate) fn calculate(&mut self) {
        self.link();
        if !std::mem::take(&mut self.engine.stale) {
            return;
        }
        self.describe_sheets();
        let places =
            if self.engine.mode == Mode::Manual { self.formula_places() } else { Vec::new() };
        let mut frozen = Vec::from_iter(
            places.into_iter().filter_map(|place| Some((place, self.cell(place)?.into_owned()))),
        );
        frozen.retain(|(_, cell)| matches!(cell, Cell::CellFormula { v, .. } if *v != FormulaValue::Unevaluated));
        self.engine.model.evaluate();
        for (place, cell) in frozen {
            self.put(place, cell);
        }
        if self.engine.may_spill {
            self.engine.censuses.clear();
        }
    }

    /// Tells IronCalc what `SUBTOTAL` and spills depend on. It knows filters only as tables.
    fn describe_sheets(&mut self) {
        let filters =
            Vec::from_iter((0..self.sheets.len()).flat_map(|sheet| self.filtered_areas(sheet)));
        let book = &mut self.engine.model.workbook;
        for (grid, sheet) in book.worksheets.iter_mut().zip(&self.sheets) {
            let hidden = sheet.rows.iter().filter(|(_, line)| line.hidden);
            let row = |r| Row {
                r,
                height: 0.0,
                custom_format: false,
                custom_height: false,
                s: 0,
                hidden: true,
            };
            grid.rows = hidden.map(|(number, _)| row(*number)).collect();
            let styled = sheet.columns.iter().filter(|(_, line)| line.style.is_some());
            let column = |min, style| Col {
                min,
                max: min,
                width: 0.0,
                custom_width: false,
                hidden: false,
                style,
            };
            grid.cols = styled.map(|(number, line)| column(*number, line.style)).collect();
            let merge = |area: &Area| MergedCell {
                row: area.top,
                column: area.left,
                width: area.width() as i32,
                height: area.height() as i32,
            };
            grid.merged_cells = sheet.merges.iter().map(merge).collect();
        }
        let table = |area: &Area| Table {
            name: String::new(),
            display_name: String::new(),
            sheet_name: self.sheets[area.sheet].name.clone(),
            reference: area.corners(),
            totals_row_count: 0,
            header_row_count: 1,
            header_row_dxf_id: None,
            data_dxf_id: None,
            totals_row_dxf_id: None,
            columns: Vec::new(),
            style_info: TableStyleInfo::default(),
            has_filters: true,
        };
        book.tables = filters
            .iter()
            .enumerate()
            .map(|(index, area)| (format!("?{index}"), table(area)))
            .collect();
    }
}
