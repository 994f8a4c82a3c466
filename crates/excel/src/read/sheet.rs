//! One worksheet of an open request, and how far its contents reach.

use deskhand_base::Result;
use deskhand_office::{Load, Loads};

use super::{RequestContext, load_areas, load_optional_area};
use crate::bindings::{Range, SheetVisibility, SpecialCellType, SpecialCellValueType, Worksheet};
use crate::model::a1::{Area, COLUMNS, ROWS};
use crate::model::text::same_name;
use crate::model::workbook::SheetRef;

#[derive(Clone)]
pub struct Sheet {
    pub request: RequestContext,
    pub handle: Worksheet,
    pub id: String,
    pub name: String,
    pub visibility: SheetVisibility,
}

/// What makes a cell count as used.
#[derive(Clone, Copy, PartialEq)]
pub enum Used {
    Values,
    ValuesOrFormats,
}

/// The sheet that an edit remembers, by its id or else by its name.
pub fn find_sheet<'a>(sheets: &'a [Sheet], wanted: &SheetRef) -> Option<&'a Sheet> {
    let by_name = || sheets.iter().find(|sheet| same_name(&sheet.name, &wanted.name));
    sheets.iter().find(|sheet| sheet.id == wanted.id).or_else(by_name)
}

impl Sheet {
    pub fn reference(&self) -> SheetRef {
        SheetRef { id: self.id.clone(), name: self.name.clone() }
    }

    pub fn ask<L: Loads>(&self, queue: impl Fn() -> L) -> impl Future<Output = Result<L::Values>> {
        self.request.ask(queue)
    }

    pub fn range(&self, area: Area) -> Range {
        self.handle.get_range(Some(&area.to_string()))
    }

    pub fn is_hidden(&self) -> bool {
        self.visibility != SheetVisibility::Visible
    }

    /// Its name for the model, with a warning if the user cannot see it.
    pub fn title(&self) -> String {
        let warning = match self.visibility {
            SheetVisibility::Visible => "",
            SheetVisibility::VeryHidden => " (very hidden: the user cannot see or unhide it)",
            _ => " (hidden from the user)",
        };
        format!("Sheet “{}”{warning}", self.name)
    }

    pub fn load_used_area(&self, used: Used) -> Load<Option<Area>> {
        let values_only = used == Used::Values;
        load_optional_area(self.handle.get_used_range_or_null_object(Some(values_only)))
    }

    /// Loads the areas of the formulas that show an error.
    pub fn load_errors(&self) -> Load<Vec<Area>> {
        load_areas(self.handle.get_range(None).get_special_cells_or_null_object(
            SpecialCellType::Formulas,
            Some(SpecialCellValueType::Errors),
        ))
    }

    /// Excel's used range, or `None` for a sheet that has none.
    pub async fn used_area(&self, used: Used) -> Result<Option<Area>> {
        self.ask(|| self.load_used_area(used)).await
    }

    /// The smallest part of `area` that holds all of its values.
    pub async fn filled_part(&self, area: Area) -> Result<Option<Area>> {
        let load = || self.range(area).get_used_range_or_null_object(Some(true));
        self.ask(|| load_optional_area(load())).await
    }

    /// Cuts an area that runs to the edge of the sheet, such as `A:C`, down to the used range.
    /// Other areas stay as they are, and cost no round trip.
    pub async fn bounded(&self, area: Area, used: Used) -> Result<Option<Area>> {
        let has_all_rows = area.last.row == ROWS && area.height() > 1;
        let has_all_columns = area.last.column == COLUMNS && area.width() > 1;
        if !has_all_rows && !has_all_columns {
            return Ok(Some(area));
        }
        let Some(used) = self.used_area(used).await? else { return Ok(None) };
        let rows = if has_all_rows { used } else { area };
        let columns = if has_all_columns { used } else { area };
        let bounds =
            Area::new(rows.first.row, columns.first.column, rows.last.row, columns.last.column);
        Ok(area.intersection(bounds))
    }
}
