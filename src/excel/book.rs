//! The workbook's sheets, and which of them a reference means.

use deskhand_core::text::{clip, list};
use deskhand_core::{Failure, Result};

use super::a1::{Area, unquote};
use super::dates::Calendar;
use crate::office::excel::{
    Chart, FunctionResult, PivotTable, Range, SheetVisibility, Table, Workbook, Worksheet, WorksheetProtection,
};
use crate::office::{Batch, Class, Collection, Load};

pub struct Book {
    pub batch: Batch,
    pub root: Workbook,
    pub sheets: Vec<Sheet>,
}

#[derive(Clone)]
pub struct Sheet {
    pub handle: Worksheet,
    pub id: String,
    pub name: String,
    pub visibility: SheetVisibility,
}

impl Sheet {
    pub fn range(&self, area: Area) -> Range {
        self.handle.get_range(Some(&area.to_string()))
    }

    pub fn is_hidden(&self) -> bool {
        self.visibility != SheetVisibility::Visible
    }

    /// Its name for the model, with a warning if the user cannot see it.
    pub fn title(&self) -> String {
        let hidden = match self.visibility {
            SheetVisibility::Visible => "",
            SheetVisibility::VeryHidden => " (very hidden: the user cannot see or unhide it)",
            _ => " (hidden from the user)",
        };
        format!("Sheet “{}”{hidden}", self.name)
    }
}

fn load_used(sheet: &Worksheet) -> Load<Option<(Range, String)>> {
    sheet.get_used_range_or_null_object(Some(true)).load(Range::ADDRESS)
}

fn used_area(loaded: Option<(Range, String)>) -> Option<Area> {
    Area::all_in(&loaded?.1).pop()
}

/// What is on a sheet.
pub struct Overview {
    pub used: Option<Area>,
    pub line: String,
}

impl Book {
    pub async fn open() -> Result<Self> {
        let (batch, root) = Batch::open::<Workbook>().await?;
        let sheets =
            batch.read(root.worksheets().items((Worksheet::ID, Worksheet::NAME, Worksheet::VISIBILITY))).await?;
        let sheets = sheets.into_iter().map(|(handle, (id, name, visibility))| Sheet { handle, id, name, visibility });
        Ok(Self { batch, root, sheets: sheets.collect() })
    }

    pub fn with_id(&self, id: &str) -> Option<&Sheet> {
        self.sheets.iter().find(|sheet| sheet.id == id)
    }

    pub fn named(&self, name: &str) -> Result<&Sheet> {
        self.sheets.iter().find(|sheet| sheet.name.to_lowercase() == name.to_lowercase()).ok_or_else(|| {
            let names = list(self.sheets.iter().map(|sheet| format!("“{}”", sheet.name)), 100);
            Failure::invalid(format!("There is no sheet “{}”.", clip(name, 80)))
                .advise(format!("The sheets are {names}."))
        })
    }

    /// `focus` is the id of the sheet that a range without one means. A sheet's name alone means all of it.
    pub fn resolve(&self, reference: &str, focus: Option<&str>) -> Result<(&Sheet, Area)> {
        let reference = reference.trim().trim_start_matches('=');
        let (sheet, address) =
            reference.rsplit_once('!').map_or((None, reference), |(sheet, address)| (Some(sheet), address));
        match (sheet, Area::parse(address)) {
            (Some(sheet), Some(area)) => Ok((self.named(&unquote(sheet))?, area)),
            (None, Some(area)) => focus.and_then(|id| self.with_id(id)).map(|sheet| (sheet, area)).ok_or_else(|| {
                Failure::invalid("No worksheet was active, or it is gone.").advise("Name the sheet, as in Sheet1!A1.")
            }),
            (_, None) => self.named(&unquote(reference)).map(|sheet| (sheet, Area::ALL)).map_err(|_| {
                Failure::invalid(format!("“{}” is no range.", clip(reference, 80)))
                    .advise("Give one area in A1 notation, such as B2, Sheet1!A1:C9, 'My sheet'!A:C or 3:5. Names are not resolved.")
            }),
        }
    }

    /// The part of a sheet that has values.
    pub async fn used(&self, sheet: &Sheet) -> Result<Option<Area>> {
        Ok(used_area(self.batch.read(load_used(&sheet.handle)).await?))
    }

    /// No released API tells the date system, so Excel is asked for a known date.
    pub async fn calendar(&self) -> Result<Calendar> {
        let serial = self.batch.read(self.root.functions().date(2000.0, 1.0, 1.0).load(FunctionResult::VALUE)).await?;
        serial.as_f64().map(Calendar).ok_or_else(|| Failure::host("Excel did not tell its date system."))
    }

    /// One for each sheet.
    pub async fn overviews(&self) -> Result<Vec<Overview>> {
        let loads = self.sheets.iter().map(|Sheet { handle, .. }| {
            (
                load_used(handle),
                handle.protection().load(WorksheetProtection::PROTECTED),
                handle.tables().items(Table::NAME),
                handle.charts().items(Chart::NAME),
                handle.pivot_tables().items(PivotTable::NAME),
            )
        });
        let found = self.batch.read(loads.collect::<Vec<_>>()).await?;
        let tables = found.iter().flat_map(|sheet| &sheet.2).map(|(table, _)| table.get_range().load(Range::ADDRESS));
        let mut addresses = self.batch.read(tables.collect::<Vec<_>>()).await?.into_iter();

        let mut overviews = Vec::new();
        for (sheet, (used, is_protected, tables, charts, pivots)) in self.sheets.iter().zip(found) {
            let used = used_area(used);
            let mut facts = vec![used.map_or("no values".to_owned(), |area| format!("values in {area}"))];
            facts.extend(is_protected.then(|| "protected".to_owned()));
            let table = |((_, name), address): ((_, String), String)| {
                format!("{name} {}", address.rsplit('!').next().unwrap_or_default())
            };
            let objects: [(_, Vec<String>); 3] = [
                ("tables", tables.into_iter().zip(&mut addresses).map(table).collect()),
                ("charts", charts.into_iter().map(|(_, name)| name).collect()),
                ("pivot tables", pivots.into_iter().map(|(_, name)| name).collect()),
            ];
            facts.extend(
                objects
                    .iter()
                    .filter(|it| !it.1.is_empty())
                    .map(|(kind, names)| format!("{kind}: {}", list(names, 30))),
            );
            overviews.push(Overview { used, line: format!("{}: {}", sheet.title(), facts.join("; ")) });
        }
        Ok(overviews)
    }
}
