//! Excel. IronCalc holds and calculates the cells. Formulas are kept as text, and the rest as the
//! file's own XML.

mod api;
mod data;
mod drawings;
mod file;
mod formatting;
mod formula;
mod grid;
mod output;
mod rules;
mod user;
mod values;
mod worksheets;

use std::collections::{BTreeSet, HashMap};

use anyhow::{Context, ensure};

use crate::profile::{Locale, Profile};
use crate::protocol::user::read_action;
use crate::protocol::{Api, Document};
use data::tables::Table;
use data::{pivots, slicers};
use file::element::Element;
use file::open;
use file::parts::Part;
use formatting::styles::Styles;
use formula::calculation::Engine;
use formula::names::Name;
use grid::addresses;
use grid::area::Area;
use grid::shift::Shift;
use worksheets::sheet::Sheet;
use worksheets::tabs::Tab;

/// The most bytes that Excel on the web takes in a request or gives in a response.
const MAX_WEB_PAYLOAD_BYTES: usize = 5 << 20;

pub struct Workbook {
    opened: open::Opened,
    profile: Profile,
    locale: Locale,
    engine: Engine,
    /// The workbook's part and those that it points to, but for the worksheets.
    part: Part,
    /// In the engine's order, which never changes: a deleted sheet leaves its place empty.
    sheets: Vec<Sheet>,
    tabs: Vec<Tab>,
    active: usize,
    styles: Styles,
    names: Vec<Name>,
    /// What the sheets' table parts say, in a form that is quick to ask.
    tables: Vec<Table>,
    pivots: Vec<pivots::Pivot>,
    slicers: Vec<slicers::Slicer>,
    /// The `si` elements of the strings that have runs or phonetic guides, by the string's number.
    rich: HashMap<i32, Element>,
    /// Every insertion and deletion so far.
    shifts: Vec<Shift>,
    /// What to add to a date's serial number to get the one in the 1900 system.
    date_offset: f64,
    /// The last number that was given to a new part or object.
    serial: u32,
    /// What a file saved now would lack.
    unsaved: BTreeSet<&'static str>,
}

impl Workbook {
    fn next_serial(&mut self) -> u32 {
        self.serial += 1;
        self.serial
    }

    /// The areas of a reference such as `Sales!A1:B2,D4`, which must all be on one sheet.
    fn referenced(&self, reference: &str) -> anyhow::Result<Vec<Area>> {
        let mut areas: Vec<Area> = Vec::new();
        for address in addresses::split_list(reference) {
            let area =
                self.resolve(areas.first().map_or(self.active, |first| first.sheet), address);
            areas.push(area.with_context(|| {
                format!("there is no range {address:?}; a ref is like Sheet1!A1:B2")
            })?);
        }
        ensure!(
            areas.iter().all(|area| area.sheet == areas[0].sheet),
            "{reference:?} is on more than one sheet"
        );
        Ok(areas)
    }
}

impl Document for Workbook {
    const APP: &'static str = "Excel";
    const EXTENSION: &'static str = "xlsx";
    const ROOT: &'static str = "Workbook";
    const EDITS_CELLS: bool = true;
    const ALIASES: &'static [[&'static str; 3]] = &[["Worksheet", "Gridlines", "showGridlines"]];

    fn open(bytes: Vec<u8>, profile: Profile) -> anyhow::Result<Self> {
        open::open(bytes, profile)
    }

    fn save(&mut self) -> anyhow::Result<Vec<u8>> {
        self.patched_file()
    }

    fn localise(&mut self, locale: Locale) -> anyhow::Result<()> {
        self.locale = locale;
        Ok(())
    }

    fn define(api: &mut Api<Self>) {
        api::define(api);
    }

    fn payload_limit(&self) -> Option<usize> {
        if self.profile == Profile::Web { Some(MAX_WEB_PAYLOAD_BYTES) } else { None }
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

    fn act(&mut self, action: serde_json::Value) -> anyhow::Result<()> {
        self.perform(read_action(action)?)
    }

    fn view(&mut self) -> serde_json::Value {
        self.draw()
    }

    fn dump(
        &mut self,
        sheet: Option<&str>,
        values_only: bool,
    ) -> anyhow::Result<serde_json::Value> {
        let sheet = sheet.map(|name| {
            self.sheet_named(name).with_context(|| format!("there is no sheet {name:?}"))
        });
        self.calculate();
        match (sheet.transpose()?, values_only) {
            (None, false) => Ok(self.dump_all()),
            (None, true) => anyhow::bail!("`values` needs a `sheet`"),
            (Some(sheet), false) => Ok(self.dump_sheet(sheet)),
            (Some(sheet), true) => self.dump_values(sheet),
        }
    }

    fn lacks(&self) -> Vec<&'static str> {
        let has_pivots = self.pivots.iter().any(|pivot| pivot.parts.is_none());
        let has_slicers = self.live_slicers().any(|slicer| slicer.source != slicers::Source::File);
        let is_spoilt = |sheet: usize| {
            self.sheets[sheet].has_odd_cells && self.has_changed(sheet, &self.sheet_part(sheet))
        };
        let mut lacking = Vec::from_iter(self.unsaved.iter().copied());
        if has_pivots {
            lacking.push("new and changed pivot tables, but for their cells");
        }
        if has_slicers {
            lacking.push("new slicers");
        }
        if self.order().into_iter().any(is_spoilt) {
            lacking.push("the data tables and pictures in the cells of an edited sheet");
        }
        lacking
    }
}
