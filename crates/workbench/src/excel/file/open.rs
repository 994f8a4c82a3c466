//! Opening a file.

use std::collections::HashMap;

use anyhow::{Context, Result};
use ironcalc::base::types::{Cell, SheetData};

use super::element::Element;
use super::parts::Part;
use crate::excel::Workbook;
use crate::excel::formatting::styles::Styles;
use crate::excel::formula::calculation::{Engine, Mode};
use crate::excel::formula::formulas::{Formula, without_prefixes};
use crate::excel::formula::names::Name;
use crate::excel::grid::area::Place;
use crate::excel::grid::read::Content;
use crate::excel::worksheets::sheet::{self, Sheet};
use crate::excel::worksheets::tabs::Tab;
use crate::ooxml::Package;
use crate::profile::{Locale, Profile};

/// The serial number that 1 January 1904 has in the 1900 date system.
const DAYS_TO_1904: f64 = 1462.0;
/// New parts and tables are numbered from here, above any of the file's.
const FIRST_SERIAL: u32 = 100_000;

/// The workbook as it was after opening, which saving compares with.
#[derive(Default)]
pub struct Opened {
    pub file: Vec<u8>,
    pub part: Part,
    pub sheets: Vec<(Sheet, SheetData)>,
    pub tabs: Vec<Tab>,
    pub names: Vec<Name>,
    /// How many shared strings the file has.
    pub strings: usize,
}

pub fn open(bytes: Vec<u8>, profile: Profile) -> Result<Workbook> {
    let mut package = Package::open(bytes)?;
    let (target, _) = package.main_part("x:workbook", "an Excel workbook")?;
    let tree = Element::parse(&package.text(&target)?)?;
    let mut part =
        Part { links: Part::links_of(&mut package, &target, 0)?, target, tree, ..Part::default() };

    let mut sheets = Vec::new();
    let mut tabs = Vec::new();
    let mut texts = Vec::new();
    for entry in part.tree.list("sheets") {
        let link = part.links.iter().find(|link| Some(&*link.id) == entry.relationship());
        let link = link.context("its list of sheets is corrupt")?;
        if !link.is("worksheet") {
            tabs.push(Tab::Other(entry.clone()));
            continue;
        }
        let (sheet, cells) = Sheet::read(&mut package, link.clone(), entry, sheets.len())?;
        tabs.push(Tab::Sheet(sheets.len()));
        sheets.push(sheet);
        texts.push(cells);
    }
    anyhow::ensure!(!sheets.is_empty(), "it has no worksheet");
    part.links.retain(|link| !link.is("worksheet"));

    let setting = |name| part.tree.at("calcPr")?.get(name);
    let mode = match setting("calcMode") {
        Some("manual") => Mode::Manual,
        Some("autoNoTable") => Mode::AutomaticExceptTables,
        _ => Mode::Automatic,
    };
    let was_calculated =
        setting("calcId").is_some() && !matches!(setting("fullCalcOnLoad"), Some("1" | "true"));
    let engine = Engine::open(package.original(), mode)?;
    anyhow::ensure!(
        engine.model.workbook.worksheets.len() == sheets.len(),
        "its list of sheets is corrupt"
    );
    let active = match tabs.get(
        part.tree
            .at("bookViews/workbookView")
            .and_then(|view| view.number("activeTab"))
            .unwrap_or(0),
    ) {
        Some(Tab::Sheet(sheet)) => *sheet,
        _ => sheets.iter().position(Sheet::is_visible).unwrap_or(0),
    };
    let strings = package
        .related(&part.target, "sharedStrings")?
        .map(|part| package.text(&part))
        .transpose()?;
    let styles =
        Styles::read(part.all("styles").next().context("it has no cell styles")?.tree.clone())?;
    let mut book = Workbook {
        opened: Opened::default(),
        profile,
        locale: Locale::American,
        styles,
        names: part
            .tree
            .list("definedNames")
            .iter()
            .map(|name| Name::read(name, part.tree.list("sheets")))
            .collect(),
        date_offset: if part
            .tree
            .at("workbookPr")
            .is_some_and(|properties| properties.has("date1904"))
        {
            DAYS_TO_1904
        } else {
            0.0
        },
        engine,
        part,
        sheets,
        tabs,
        active,
        tables: Vec::new(),
        pivots: Vec::new(),
        slicers: Vec::new(),
        rich: HashMap::new(),
        shifts: Vec::new(),
        serial: FIRST_SERIAL,
        unsaved: Default::default(),
    };
    let strings = book.read_rich_strings(&strings.unwrap_or_default())?;
    for (sheet, cells) in texts.iter().enumerate() {
        book.read_inline_runs(sheet, cells);
        book.read_formulas(sheet, cells);
    }
    book.calculate_first(was_calculated);
    book.number_rules();
    book.read_pivots();
    book.read_slicers();
    book.opened = Opened {
        file: package.original().to_vec(),
        part: book.part.clone(),
        sheets: (0..book.sheets.len())
            .map(|sheet| (book.sheets[sheet].clone(), book.data(sheet).clone()))
            .collect(),
        tabs: book.tabs.clone(),
        names: book.names.clone(),
        strings,
    };
    Ok(book)
}

impl Workbook {
    /// A formula is spelled as in the file, unless the user would see an `@` or a `#` that the file
    /// leaves out.
    fn read_formulas(&mut self, sheet: usize, cells: &str) {
        let mut spellings = sheet::formulas(cells);
        let model = &self.engine.model;
        let grid = &model.workbook.worksheets[sheet];
        for (row, column, cell) in grid.sheet_data.cells() {
            let Some(number) = cell.get_formula() else { continue };
            let parsed = &grid.shared_formulas[number as usize];
            let has_operator = |text: &str| {
                parsed.contains('@') && !text.contains('[') || text.contains("ANCHORARRAY")
            };
            let stored = spellings.remove(&(row, column)).filter(|text| !has_operator(text));
            let theirs =
                || Some(model.get_cell_formula(sheet as u32, row, column).ok()??[1..].to_owned());
            let is_stored = stored.is_some();
            let text = stored.or_else(theirs).unwrap_or_default();
            self.sheets[sheet]
                .formulas
                .insert((row, column), Formula { text, is_stored, correction: None });
        }
    }

    fn calculate_first(&mut self, was_calculated: bool) {
        // IronCalc reads a missing result as zero.
        let is_result = |(place, content): &(Place, Content)| {
            matches!(self.cell(*place).as_deref(), Some(Cell::CellFormula { .. }))
                && *content != Content::Number(0.0)
        };
        let places = if was_calculated { self.formula_places() } else { Vec::new() };
        let saved = Vec::from_iter(
            places.into_iter().map(|place| (place, self.content(place))).filter(is_result),
        );
        self.unlink();
        self.calculate();
        for (place, theirs) in saved {
            let ours = self.content(place);
            if ours != theirs
                && let Some(formula) = self.sheets[place.sheet].formulas.get_mut(&place.key())
            {
                formula.correction = Some(Box::new([ours, theirs]));
                self.engine
                    .corrections
                    .insert((place.sheet, without_prefixes(&formula.text)), formula.clone());
            }
        }
    }
}
