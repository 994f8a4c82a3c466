//! The workbook's sheets, names and tables, and which cells a reference to them means.

use deskhand_base::text::{clip, list};
use deskhand_base::{Failure, Result};
use futures::future::{try_join, try_join_all};

use super::a1::{self, Area, unquote};
use super::dates::Calendar;
use super::sheet::{RequestContext, Sheet, extent, same_name};
use crate::bindings::{
    Application, CalculationMode, FunctionResult, NamedItem, NamedItemCollection, Range, Table,
    TableColumn,
};
use deskhand_office::{Class, Collection, Load, Loads};
use deskhand_tools::Context;

pub struct Book {
    pub excel: RequestContext,
    pub sheets: Vec<Sheet>,
    /// Those of the whole workbook.
    pub names: Vec<Name>,
    pub tables: Vec<(Table, String)>,
    pub calendar: Calendar,
    pub calculation: CalculationMode,
    /// The id of the sheet that a range without one means.
    focus: Option<String>,
}

#[derive(Clone)]
pub struct Name {
    pub name: String,
    pub formula: String,
    pub is_visible: bool,
}

pub struct TableInfo {
    pub name: String,
    pub sheet: String,
    /// With its header and totals.
    pub area: Area,
    pub has_header: bool,
    pub has_totals: bool,
    pub columns: Vec<String>,
}

pub fn load_names(names: &NamedItemCollection) -> Load<Vec<Name>> {
    let name = |(_, (name, formula, is_visible)): (_, (_, serde_json::Value, _))| Name {
        name,
        formula: formula.as_str().unwrap_or_default().to_owned(),
        is_visible,
    };
    names
        .items((NamedItem::NAME, NamedItem::FORMULA, NamedItem::VISIBLE))
        .then(move |all| all.into_iter().map(name).collect())
}

/// The one of `all` that has this name, or an error that lists them.
pub fn find_named<'a, T>(
    all: &'a [T],
    name_of: impl Fn(&T) -> &str,
    noun: &str,
    name: &str,
) -> Result<&'a T> {
    all.iter().find(|item| same_name(name_of(item), name)).ok_or_else(|| {
        let failure = Failure::invalid(format!("There is no {noun} “{}”.", clip(name, 80)));
        match list(all.iter().map(|item| format!("“{}”", name_of(item))), 100) {
            names if names.is_empty() => failure,
            names => failure.advise(format!("The {noun}s are {names}.")),
        }
    })
}

impl TableInfo {
    pub fn body(&self) -> Area {
        let Area { first, last } = self.area;
        Area::new(
            first.row + u32::from(self.has_header),
            first.column,
            last.row - u32::from(self.has_totals),
            last.column,
        )
    }

    /// The columns that a structured reference names, or all where it names none.
    pub fn columns_in(&self, brackets: &str) -> Area {
        let plain = brackets.replace('\'', "").to_lowercase();
        let is_named = |name: &String| {
            ["[", "[@"].iter().any(|open| {
                plain.contains(&format!("{open}{}]", name.replace('\'', "").to_lowercase()))
            })
        };
        let named = self
            .columns
            .iter()
            .zip(self.area.first.column..)
            .filter(|it| is_named(it.0))
            .map(|it| self.body().column(it.1));
        Area::around(named.flat_map(|area| [area.first, area.last])).unwrap_or(self.body())
    }
}

impl Book {
    pub async fn open(excel: &crate::Excel, context: &Context) -> Result<Self> {
        Ok(Self {
            focus: context.focus.clone(),
            ..Self::on(&RequestContext::open(&excel.office, &context.job_control).await?).await?
        })
    }

    /// One round trip.
    pub async fn on(excel: &RequestContext) -> Result<Self> {
        let root = &excel.root;
        let rest = excel.batch.ask(|| {
            (
                load_names(&root.names()),
                root.tables().items(Table::NAME),
                // No released API tells the date system, so Excel is asked for a known date.
                root.functions().date(2000.0, 1.0, 1.0).load(FunctionResult::VALUE),
                root.application().load(Application::CALCULATION_MODE),
            )
        });
        let (sheets, (names, tables, serial, calculation)) = try_join(excel.sheets(), rest).await?;
        let calendar = serial
            .as_f64()
            .map(Calendar)
            .ok_or_else(|| Failure::host("Excel did not tell its date system."))?;
        Ok(Self { excel: excel.clone(), sheets, names, tables, calendar, calculation, focus: None })
    }

    pub fn named(&self, name: &str) -> Result<&Sheet> {
        find_named(&self.sheets, |sheet| &sheet.name, "sheet", name)
    }

    /// The sheet of this name, or else the one that was active.
    pub fn sheet(&self, name: Option<&str>) -> Result<&Sheet> {
        let active = self.sheets.iter().find(|sheet| Some(&sheet.id) == self.focus.as_ref());
        let none = || {
            Failure::invalid("No worksheet was active, or it is gone.")
                .advise("Name the sheet, as in Sheet1!A1.")
        };
        name.map_or_else(|| active.ok_or_else(none), |name| self.named(name))
    }

    /// One round trip, unless there are none.
    pub async fn table_infos(&self) -> Result<Vec<TableInfo>> {
        let info = async |(table, name): &(Table, String)| {
            let loads = || {
                let shown = table.load((Table::SHOW_HEADERS, Table::SHOW_TOTALS));
                (
                    table.get_range().load(Range::ADDRESS),
                    shown,
                    table.columns().items(TableColumn::NAME),
                )
            };
            let (address, (has_header, has_totals), columns) = self.excel.batch.ask(loads).await?;
            let (sheet, area) = a1::split(&address)
                .ok_or_else(|| Failure::host(format!("The table {name} has no range.")))?;
            let columns = columns.into_iter().map(|(_, name)| name).collect();
            Ok(TableInfo {
                name: name.clone(),
                sheet: sheet.unwrap_or_default(),
                area,
                has_header,
                has_totals,
                columns,
            })
        };
        try_join_all(self.tables.iter().map(info)).await
    }

    /// For each sheet, the names that belong to it alone.
    pub async fn local_names(&self) -> Result<Vec<Vec<Name>>> {
        self.excel
            .batch
            .ask(|| {
                Vec::from_iter(self.sheets.iter().map(|sheet| load_names(&sheet.handle.names())))
            })
            .await
    }

    /// A1 notation, a defined name, a table with its header, one of its columns, or a sheet's name for all of it.
    pub async fn locate(&self, reference: &str) -> Result<(&Sheet, Area)> {
        if let Some((sheet, area)) = a1::split(reference) {
            return Ok((self.sheet(sheet.as_deref())?, area));
        }
        let word = reference.trim().trim_start_matches('=');
        let (table, brackets) = word.split_at(word.find('[').unwrap_or(word.len()));
        if let Some((handle, _)) = self.tables.iter().find(|(_, name)| same_name(name, table)) {
            let (infos, whole) =
                try_join(self.table_infos(), self.excel.batch.ask(|| extent(&handle.get_range())))
                    .await?;
            let info = find_named(&infos, |info| &info.name, "table", table)?;
            let Some(column) = brackets.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'))
            else {
                return Ok((self.named(&info.sheet)?, whole));
            };
            find_named(&info.columns, |name| name, "column", column)?;
            return Ok((self.named(&info.sheet)?, info.columns_in(brackets)));
        }
        match self.formula_of(word).await? {
            Some(formula) => match a1::split(&formula) {
                Some((Some(sheet), area)) if a1::split_list(&formula).count() == 1 => Ok((self.named(&sheet)?, area)),
                _ => Err(Failure::invalid(format!(
                    "The name {word} stands for {}, which is not one range.",
                    clip(&formula, 200)
                ))),
            },
            None => self.named(&unquote(word)).map(|sheet| (sheet, Area::ALL)).map_err(|failure| {
                Failure::invalid(format!("“{}” is no range.", clip(reference, 80))).advise(format!(
                    "Give one area, such as B2, Sheet1!A1:C9, 'My sheet'!A:C or 3:5, or a name, a table or a sheet. {}",
                    failure.advice.unwrap_or_default()
                ))
            }),
        }
    }

    /// What a name stands for. A sheet's own name hides the workbook's.
    async fn formula_of(&self, word: &str) -> Result<Option<String>> {
        let (sheet, name) = word
            .rsplit_once('!')
            .map_or((None, word), |(sheet, name)| (Some(unquote(sheet)), name));
        let own = match self.sheet(sheet.as_deref()) {
            Ok(sheet) => sheet.ask(|| load_names(&sheet.handle.names())).await?,
            Err(_) => Vec::new(),
        };
        Ok(own
            .iter()
            .chain(&self.names)
            .find(|it| same_name(&it.name, name))
            .map(|it| it.formula.clone()))
    }

    /// The same, where whole rows or columns mean their used part.
    pub async fn locate_bounded(
        &self,
        reference: &str,
        values_only: bool,
    ) -> Result<(&Sheet, Area)> {
        let (sheet, area) = self.locate(reference).await?;
        let empty = || {
            Failure::invalid(format!("{} has no used part.", area.on(&sheet.name)))
                .advise("Name the cells, as in A1:C9.")
        };
        Ok((sheet, sheet.bounded(area, values_only).await?.ok_or_else(empty)?))
    }

    /// The part of a reference that has values, or else that of each sheet.
    pub async fn filled(&self, reference: Option<&str>) -> Result<Vec<(&Sheet, Area)>> {
        let places = match reference {
            Some(reference) => vec![self.locate(reference).await?],
            None => self.sheets.iter().map(|sheet| (sheet, Area::ALL)).collect(),
        };
        let filled = try_join_all(places.iter().map(|(sheet, area)| sheet.filled(*area))).await?;
        Ok(places
            .into_iter()
            .zip(filled)
            .filter_map(|((sheet, _), area)| Some((sheet, area?)))
            .collect())
    }

    /// Tables and defined names share their rules, and cannot share a name.
    pub fn refuse_as_name(&self, name: &str) -> Result<()> {
        let is_word = name.starts_with(|c: char| c.is_alphabetic() || c == '_')
            && name.chars().all(|c| c.is_alphanumeric() || "_.".contains(c));
        let is_cell = Area::parse(name).is_some()
            || ["r", "c", "rc"]
                .contains(&&*name.to_lowercase().replace(|c: char| c.is_ascii_digit(), ""));
        if !is_word || is_cell || name.chars().count() > 255 {
            return Err(Failure::invalid(format!(
                "Excel does not allow the name “{}”.",
                clip(name, 80)
            ))
            .advise("Use letters, digits and _, and nothing that looks like a cell."));
        }
        let is_taken = self
            .tables
            .iter()
            .map(|it| &it.1)
            .chain(self.names.iter().map(|it| &it.name))
            .any(|it| same_name(it, name));
        if is_taken {
            Err(Failure::invalid(format!("A table or a defined name is already called {name}.")))
        } else {
            Ok(())
        }
    }

    /// Areas with commas between them, which must not overlap. One without a sheet is on that of the one before.
    pub async fn locate_each(
        &self,
        references: &str,
        values_only: Option<bool>,
    ) -> Result<Vec<(&Sheet, Area)>> {
        const MOST: usize = 100;
        let mut found: Vec<(&Sheet, Area)> = Vec::new();
        for reference in a1::split_list(references) {
            let reference = match (a1::split(reference), found.last()) {
                (Some((None, area)), Some((sheet, _))) => area.on(&sheet.name),
                _ => reference.to_owned(),
            };
            let place = match values_only {
                Some(values_only) => self.locate_bounded(&reference, values_only).await?,
                None => self.locate(&reference).await?,
            };
            refuse_overlap(&found, place)?;
            found.push(place);
            if found.len() > MOST {
                return Err(Failure::invalid(format!("One call takes at most {MOST} areas.")));
            }
        }
        Ok(found)
    }
}

pub fn refuse_overlap(earlier: &[(&Sheet, Area)], (sheet, area): (&Sheet, Area)) -> Result<()> {
    match earlier
        .iter()
        .find(|(other, taken)| other.id == sheet.id && taken.overlap(area).is_some())
    {
        Some((_, taken)) => {
            Err(Failure::invalid(format!("{area} overlaps {taken}."))
                .advise("Name each cell once."))
        }
        None => Ok(()),
    }
}
