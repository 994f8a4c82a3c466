//! Excel: IronCalc holds and calculates the cells, and what it does not model is read from the package.

mod api;
mod area;
mod calculation;
mod formats;
mod formulas;
mod input;
mod looks;
mod new_sheet;
mod phonetics;
mod picture;
mod read;
mod save;
mod sheet;
mod view;
mod write;

use std::collections::HashMap;

use anyhow::{Context, ensure};
use ironcalc::base::types::{SheetState, Worksheet};

use crate::ooxml::Package;
use crate::profile::Profile;
use crate::protocol::{Api, Document, Error, Result};
use area::{Area, Place};
use calculation::Engine;
use formats::Formats;
use sheet::Sheet;

/// The most bytes that Excel on the web takes in a request or gives in a response.
const WEB_PAYLOAD_LIMIT: usize = 5 << 20;
/// The serial number that 1 January 1904 has in the 1900 date system.
const DAYS_TO_1904: f64 = 1462.0;

pub struct Workbook {
    /// The file that changed cells are patched into.
    original: Vec<u8>,
    profile: Profile,
    engine: Engine,
    /// In the engine's order. Chart sheets are not among them, as they are not in Office.js.
    sheets: Vec<Sheet>,
    active: usize,
    formats: Formats,
    /// The names whose scope is the workbook.
    names: Vec<Name>,
    /// What to add to a date's serial number to get the one in the 1900 system.
    date_offset: f64,
    /// The formulas that were written, and the file's that refer to tables. The engine forgets their spaces and
    /// brackets, and turns a reference to a table into an address.
    spellings: HashMap<Place, String>,
}

#[derive(Clone)]
struct Name {
    name: String,
    formula: String,
    visible: bool,
}

impl Workbook {
    fn grid(&self, sheet: usize) -> &Worksheet {
        &self.engine.model.workbook.worksheets[sheet]
    }

    fn sheet_named(&self, name: &str) -> Option<usize> {
        (0..self.sheets.len()).find(|sheet| self.grid(*sheet).name.to_lowercase() == name.to_lowercase())
    }

    fn activate(&mut self, sheet: usize) -> Result<()> {
        if self.grid(sheet).state != SheetState::Visible {
            return Err(Error::new("InvalidOperation", "A hidden sheet cannot be activated."));
        }
        self.active = sheet;
        Ok(())
    }

    /// The areas of a reference such as `Sales!A1:B2,D4`, which must all be on one sheet.
    fn referenced(&self, reference: &str) -> anyhow::Result<Vec<Area>> {
        let mut areas: Vec<Area> = Vec::new();
        for address in area::split_list(reference) {
            let area = self.resolve(areas.first().map_or(self.active, |first| first.sheet), address);
            areas.push(area.with_context(|| format!("there is no range {address:?}; a ref is like Sheet1!A1:B2"))?);
        }
        ensure!(areas.iter().all(|area| area.sheet == areas[0].sheet), "{reference:?} is on more than one sheet");
        Ok(areas)
    }
}

impl Document for Workbook {
    const APP: &'static str = "Excel";
    const EXTENSION: &'static str = "xlsx";
    const ROOT: &'static str = "Workbook";
    const EDITS_CELLS: bool = true;

    fn open(bytes: Vec<u8>, profile: Profile) -> anyhow::Result<Self> {
        let mut package = Package::open(bytes)?;
        let (part, root) = package.main_part("x:workbook", "an Excel workbook")?;
        let tabs = sheet::tabs(&mut package, &part)?;
        let engine = Engine::open(&phonetics::stripped(&mut package, &part)?, &package.xml, root)?;
        let grids = &engine.model.workbook.worksheets;
        let sheets = tabs.into_iter().zip(grids).enumerate();
        let sheets = sheets.map(|(index, ((tab, part), grid))| sheet::read(&mut package, part, tab, index, grid));
        let sheets = sheets.collect::<anyhow::Result<Vec<_>>>()?;
        let formats = Formats::read(&mut package, &part, &engine.model.workbook.styles)?;
        let spellings = formulas::read_table_formulas(&mut package, &sheets)?;

        let xml = &package.xml;
        let names = xml.child(root, "x:definedNames").into_iter().flat_map(|names| xml.children(names));
        let names = names.filter(|name| xml.attribute(*name, "localSheetId").is_none()).map(|name| Name {
            name: xml.attribute(name, "name").unwrap_or_default().to_owned(),
            formula: format!("={}", formulas::without_prefixes(&xml.text(name))),
            visible: xml.flag(name, "hidden") != Some(true),
        });
        let is_1904 = xml.child(root, "x:workbookPr").and_then(|it| xml.flag(it, "date1904")) == Some(true);
        let tab = xml.find(root, "x:workbookView").and_then(|view| xml.number(view, "activeTab")).unwrap_or(0);
        let active = sheets.iter().position(|sheet| sheet.tab == tab);
        Ok(Self {
            active: active.or(grids.iter().position(|grid| grid.state == SheetState::Visible)).unwrap_or(0),
            names: names.collect(),
            date_offset: if is_1904 { DAYS_TO_1904 } else { 0.0 },
            original: package.original().to_vec(),
            profile,
            engine,
            sheets,
            formats,
            spellings,
        })
    }

    fn save(&mut self) -> anyhow::Result<Vec<u8>> {
        self.engine.calculate();
        self.patched_file()
    }

    fn define(api: &mut Api<Self>) {
        api::define(api);
    }

    fn payload_limit(&self) -> Option<usize> {
        (self.profile == Profile::Web).then_some(WEB_PAYLOAD_LIMIT)
    }

    /// OfficeDev/office-js#5950
    fn gives_empty_pdf(&self) -> bool {
        self.profile == Profile::Web
    }

    fn selection(&self) -> String {
        self.addresses(&self.sheets[self.active].selection, ",")
    }

    fn select(&mut self, reference: &str) -> anyhow::Result<()> {
        let areas = self.referenced(reference)?;
        self.activate(areas[0].sheet)?;
        self.sheets[self.active].selection = areas;
        Ok(())
    }

    fn type_text(&mut self, reference: &str, text: &str) -> anyhow::Result<()> {
        for area in self.referenced(reference)? {
            self.fill(area, &text.into())?;
        }
        Ok(())
    }

    fn view(&mut self) -> serde_json::Value {
        self.engine.calculate();
        self.draw()
    }

    fn lacks(&self) -> Vec<&'static str> {
        self.unsaved()
    }
}
