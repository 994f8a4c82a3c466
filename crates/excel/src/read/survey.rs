//! What each sheet holds, other than its formulas, that may refer to another sheet.
//!
//! The backup of a sheet needs this of every other one. A request reads it once, however many
//! sheets it backs up.

use std::rc::Rc;

use deskhand_base::Result;
use futures::lock::Mutex;

use super::objects::{ReadObject, find_validations};
use super::overview::{self, SheetOverview};
use super::{Book, try_join_all};
use crate::edit::objects::{
    ChartState, ConditionalFormats, PivotState, ValidationBlock, WorkbookObject,
};
use crate::model::a1::Area;
use crate::model::workbook::{NameInfo, SheetRef, TableInfo};

pub struct SheetSurvey {
    pub sheet: SheetRef,
    pub tables: Vec<TableInfo>,
    pub charts: Vec<String>,
    pub pivots: Vec<String>,
    pub names: Vec<NameInfo>,
    pub validations: Vec<ValidationBlock>,
}

/// A chart, a pivot table or a sheet's conditional formats.
pub struct ReferringObject {
    pub sheet_id: String,
    pub title: String,
    /// Its addresses and formulas.
    pub references: Vec<String>,
}

#[derive(Clone, Default)]
pub struct Surveyed {
    sheets: Rc<Mutex<Option<Rc<[SheetSurvey]>>>>,
    objects: Rc<Mutex<Option<Rc<[ReferringObject]>>>>,
}

pub async fn sheets(book: &Book) -> Result<Rc<[SheetSurvey]>> {
    let mut cached = book.request.surveyed.sheets.lock().await;
    if let Some(surveys) = &*cached {
        return Ok(surveys.clone());
    }
    // A sheet with more validations than can be read does not stand in the way.
    let validations = book
        .sheets
        .iter()
        .map(async |sheet| Ok(find_validations(sheet, Area::ALL).await.unwrap_or_default()));
    let (overviews, names, validations) =
        futures::try_join!(overview::read(book), book.local_names(), try_join_all(validations))?;
    let mut surveys = Vec::new();
    for ((overview, names), validations) in overviews.into_iter().zip(names).zip(validations) {
        let SheetOverview { sheet, tables, charts, pivots, .. } = overview;
        let sheet = sheet.reference();
        surveys.push(SheetSurvey { sheet, tables, charts, pivots, names, validations });
    }
    Ok(cached.insert(surveys.into()).clone())
}

pub async fn referring_objects(book: &Book) -> Result<Rc<[ReferringObject]>> {
    let mut cached = book.request.surveyed.objects.lock().await;
    if let Some(objects) = &*cached {
        return Ok(objects.clone());
    }
    let surveys = sheets(book).await?;
    let objects = try_join_all(surveys.iter().map(|survey| objects_on(book, survey))).await?;
    Ok(cached.insert(objects.into_iter().flatten().collect()).clone())
}

async fn objects_on(book: &Book, survey: &SheetSurvey) -> Result<Vec<ReferringObject>> {
    let sheet = &book.request.assume_sheet(&survey.sheet);
    let charts = survey.charts.iter().map(|name| ChartState::named(name).read_on(sheet));
    let pivots = survey.pivots.iter().map(|name| PivotState::named(name).read_on(sheet));
    let (charts, pivots, conditional) = futures::try_join!(
        try_join_all(charts),
        try_join_all(pivots),
        ConditionalFormats::within(Area::ALL).read_on(sheet)
    )?;
    let mut objects = Vec::new();
    let mut add = |title, references| {
        objects.push(ReferringObject { sheet_id: sheet.id.clone(), title, references });
    };
    for chart in charts {
        let series = chart.series.iter().flatten();
        let addresses = series.flat_map(|series| series.values.iter().chain(&series.categories));
        add(chart.title(), addresses.cloned().collect());
    }
    for pivot in pivots {
        add(pivot.title(), Vec::from_iter(pivot.source));
    }
    let formulas = conditional.rules.iter().flat_map(|rule| rule.formulas()).map(str::to_owned);
    add(format!("{} on “{}”", conditional.title(), sheet.name), formulas.collect());
    Ok(objects)
}
