//! A line to Excel, and one worksheet on it.

use deskhand_base::Result;
use deskhand_base::changes::JobControl;
use serde::{Deserialize, Serialize};

use super::a1::{Area, COLUMNS, ROWS};
use super::referrers::Referrers;
use crate::bindings::{
    Range, RangeAreas, SheetVisibility, SpecialCellType, SpecialCellValueType, Workbook, Worksheet,
};
use deskhand_office::{Batch, Class, Collection, Load, Loads, Office, OrNull};

#[derive(Clone)]
pub struct RequestContext {
    pub batch: Batch,
    pub root: Workbook,
    pub job_control: JobControl,
    /// As they were when first asked for.
    pub referrers: Referrers,
}

#[derive(Clone)]
pub struct Sheet {
    pub excel: RequestContext,
    pub handle: Worksheet,
    pub id: String,
    pub name: String,
    pub visibility: SheetVisibility,
}

/// A sheet as an edit remembers it. The id outlasts renaming, and the name outlasts being deleted and added again.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SheetRef {
    pub id: String,
    pub name: String,
}

/// Excel takes names that differ only in case for the same.
pub fn same_name(a: &str, b: &str) -> bool {
    a == b || a.to_lowercase() == b.to_lowercase()
}

impl SheetRef {
    pub fn among<'a>(&self, sheets: &'a [Sheet]) -> Option<&'a Sheet> {
        let named = || sheets.iter().find(|sheet| same_name(&sheet.name, &self.name));
        sheets.iter().find(|sheet| sheet.id == self.id).or_else(named)
    }
}

impl RequestContext {
    pub async fn open(office: &Office, job_control: &JobControl) -> Result<Self> {
        let (batch, root) = office.open::<Workbook>().await?;
        Ok(Self { batch, root, job_control: job_control.clone(), referrers: Referrers::default() })
    }

    pub async fn sheets(&self) -> Result<Vec<Sheet>> {
        let sheets = || {
            self.root.worksheets().items((Worksheet::ID, Worksheet::NAME, Worksheet::VISIBILITY))
        };
        let sheet = |(handle, (id, name, visibility))| Sheet {
            excel: self.clone(),
            handle,
            id,
            name,
            visibility,
        };
        Ok(self.batch.ask(sheets).await?.into_iter().map(sheet).collect())
    }

    /// Without a round trip. If there is no such sheet, the batch that uses it fails.
    pub fn presume(&self, SheetRef { id, name }: &SheetRef) -> Sheet {
        let handle = self.root.worksheets().get_item(if id.is_empty() { name } else { id });
        Sheet {
            excel: self.clone(),
            handle,
            id: id.clone(),
            name: name.clone(),
            visibility: SheetVisibility::Visible,
        }
    }
}

/// The area of a range that may not exist.
pub fn area_of(range: OrNull<Range>) -> Load<Option<Area>> {
    range.load(Range::ADDRESS).then(|found| Area::all_in(&found?.1).pop())
}

pub fn areas_of(ranges: OrNull<RangeAreas>) -> Load<Vec<Area>> {
    ranges
        .load(RangeAreas::ADDRESS)
        .then(|found| found.map(|(_, address)| Area::all_in(&address)).unwrap_or_default())
}

/// The area of a range that exists.
pub fn extent(range: &Range) -> Load<Area> {
    range.load(Range::ADDRESS).then(|address| Area::all_in(&address).pop().unwrap_or(Area::ALL))
}

impl Sheet {
    pub fn reference(&self) -> SheetRef {
        SheetRef { id: self.id.clone(), name: self.name.clone() }
    }

    pub async fn ask<L: Loads>(&self, queue: impl Fn() -> L) -> Result<L::Values> {
        self.excel.batch.ask(queue).await
    }

    pub fn supports(&self, requirement: deskhand_office::Requirement) -> bool {
        self.excel.batch.office().supports(requirement)
    }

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

    pub fn load_used(&self, values_only: bool) -> Load<Option<Area>> {
        area_of(self.handle.get_used_range_or_null_object(Some(values_only)))
    }

    /// The formulas that show an error.
    pub fn load_errors(&self) -> Load<Vec<Area>> {
        let all = self.handle.get_range(None);
        areas_of(all.get_special_cells_or_null_object(
            SpecialCellType::Formulas,
            Some(SpecialCellValueType::Errors),
        ))
    }

    /// The part of it that has values.
    pub async fn used(&self) -> Result<Option<Area>> {
        self.ask(|| self.load_used(true)).await
    }

    /// The smallest part of `area` that holds all of its values.
    pub async fn filled(&self, area: Area) -> Result<Option<Area>> {
        self.ask(|| area_of(self.range(area).get_used_range_or_null_object(Some(true)))).await
    }

    /// Where `area` runs to the edge of the sheet, it ends with the used part instead. Other areas cost no round trip.
    pub async fn bounded(&self, area: Area, values_only: bool) -> Result<Option<Area>> {
        let (all_rows, all_columns) = (
            area.last.row == ROWS && area.height() > 1,
            area.last.column == COLUMNS && area.width() > 1,
        );
        if !all_rows && !all_columns {
            return Ok(Some(area));
        }
        let Some(used) = self.ask(|| self.load_used(values_only)).await? else { return Ok(None) };
        let (rows, columns) =
            (if all_rows { used } else { area }, if all_columns { used } else { area });
        Ok(area.overlap(Area::new(
            rows.first.row,
            columns.first.column,
            rows.last.row,
            columns.last.column,
        )))
    }
}
