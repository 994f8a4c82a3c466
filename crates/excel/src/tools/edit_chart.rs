//! `edit_chart`: makes, changes or deletes a chart.

use deskhand_base::approval::Risk;
use deskhand_base::changes::Plan;
use deskhand_base::{Failure, Result};
use deskhand_tools::self_test::Case;
use deskhand_tools::{About, ChartKind, Context, Tool};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::bindings::{ChartLegendPosition, ChartSeriesBy, ChartType};
use crate::edit::WorkbookEdit;
use crate::edit::objects::{
    Categories, ChartSource, ChartState, ObjectEdit, PivotState, WorkbookObject,
};
use crate::model::a1::Area;
use crate::model::bounds::{Bounds, Size};
use crate::model::text::same_name;
use crate::plan::{Draft, placement};
use crate::read::objects::ReadObject;
use crate::read::overview::{NamedObject, ObjectList};
use crate::read::{Book, Permission, Protection, Sheet, SheetRange, Used, records};
use crate::self_test::setups::on_sales;
use crate::{Excel, NEEDS};

const DEFAULT_SIZE: Size = Size { width: 432.0, height: 252.0 };
/// Excel's limit for one chart.
const MAX_SERIES: u32 = 255;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Arguments {
    /// The one to change or delete. Left out, one is made.
    chart: Option<String>,
    delete: Option<bool>,
    new_name: Option<String>,
    r#type: Option<ChartKind>,
    /// A range with headers and without totals, or a pivot table.
    data: Option<String>,
    /// Their range, without a header, if they are numbers or apart from the data.
    categories: Option<String>,
    series_in_rows: Option<bool>,
    title: Option<String>,
    category_title: Option<String>,
    value_title: Option<String>,
    legend: Option<Legend>,
    /// An empty range to cover, or a sheet. Default beside the data.
    place: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Legend {
    None,
    Top,
    Bottom,
    Right,
}

/// The new data of a chart, and the sheet that it is on.
struct ChartData<'a> {
    sheet: &'a Sheet,
    source: ChartSource,
}

pub fn tool(excel: &Excel) -> Tool {
    let about = About {
        name: "edit_chart",
        title: "Change a chart",
        description: "Makes, changes or deletes a chart.",
        needs: NEEDS,
    };
    Tool::writes(about, Risk::Medium, excel, plan)
}

async fn plan(excel: Excel, arguments: Arguments, context: Context) -> Result<Plan<WorkbookEdit>> {
    let book = Book::open(&excel, &context).await?;
    let charts = ObjectList::charts(&book).await?;
    let existing = arguments.chart.as_ref().map(|name| charts.resolve(name)).transpose()?;
    let data = arguments.locate_data(&book).await?;
    let place = match &arguments.place {
        Some(place) => Some(book.locate(place).await?),
        None => None,
    };
    let deletes = arguments.delete == Some(true);
    let sheet = match (existing, &data) {
        (Some(chart), _) => chart.sheet,
        (None, Some(data)) if arguments.r#type.is_some() && !deletes => {
            place.map_or(data.sheet, |place| place.sheet)
        }
        (None, _) => {
            let message = "Name a chart, or give the type and the data of a new one.";
            return Err(Failure::invalid(message));
        }
    };
    if place.is_some_and(|place| place.sheet.id != sheet.id) {
        return Err(Failure::invalid("A chart cannot move to another sheet.")
            .advise("Make a new one there."));
    }
    Protection::read(sheet).await?.require(Permission::EditObjects, "changing charts")?;

    let before = match existing {
        Some(chart) => Some(ChartState::named(&chart.name).read_on(sheet).await?),
        None => None,
    };
    let start = before.clone().unwrap_or_else(|| ChartState::named(&charts.unused_name("Chart")));
    let mut chart = arguments.applied_to(start.clone(), data.map(|data| data.source));
    let is_taken = !same_name(&chart.name, &start.name) && charts.get(&chart.name).is_some();
    if is_taken || chart.name.trim().is_empty() {
        return Err(Failure::invalid(format!("The name “{}” is empty or taken.", chart.name)));
    }
    chart.bounds = Some(bounds(sheet, place.map(|place| place.area), &start).await?);
    let after = if deletes { None } else { Some(&chart) };

    let mut draft = Draft::new(&book);
    if let Some(before) = &before {
        name_undo_loss(before, after, &mut draft);
    }
    let mut edit = draft.edit_of_sheet(sheet.reference()).about(chart.title());
    edit.add(ObjectEdit::new(before.as_ref(), after));
    draft.push(sheet, edit);
    let label = match (before, after) {
        (_, None) => "Delete a chart",
        (Some(_), Some(_)) => "Change a chart",
        (None, Some(_)) => "Make a chart",
    };
    draft.finish(label, "The chart is like that already.").await
}

/// Where the chart is to lie. `place` is a cell, a range to cover, or a whole sheet.
async fn bounds(sheet: &Sheet, place: Option<Area>, chart: &ChartState) -> Result<Bounds> {
    let moving = Some(chart.name.as_str());
    match (place, chart.bounds) {
        (Some(cell), present) if cell.cell_count() == 1 => {
            let size = present.map_or(DEFAULT_SIZE, Bounds::size);
            placement::at_cell(sheet, cell.first, size, moving).await
        }
        (Some(area), _) if area != Area::ALL => placement::over_area(sheet, area, moving).await,
        (None, Some(present)) => Ok(present),
        _ => placement::beside_data(sheet, None, DEFAULT_SIZE).await,
    }
}

fn name_undo_loss(before: &ChartState, after: Option<&ChartState>, draft: &mut Draft) {
    let replaces_series = after.is_none_or(|after| after.source.is_some());
    if replaces_series && !before.can_be_rebuilt() {
        draft.set_irreversible();
    }
    let has_title = before.title.as_ref().is_some_and(|title| !title.is_empty());
    draft.lose(match after {
        None => {
            "the chart would come back with its data, type and titles, but in Excel's default look"
        }
        Some(_) if replaces_series => {
            "the series would come back in Excel's default look, and with fixed names"
        }
        Some(after) if after.chart_type != before.chart_type => {
            "what only the earlier type has, such as a second type or axis, would be gone"
        }
        Some(after) if has_title && after.title != before.title => {
            "the title would come back as plain text"
        }
        Some(_) => return,
    });
}

impl Arguments {
    async fn locate_data<'a>(&self, book: &'a Book) -> Result<Option<ChartData<'a>>> {
        let Some(data) = &self.data else {
            if self.categories.is_some() || self.series_in_rows.is_some() {
                return Err(Failure::invalid("categories and series_in_rows go with data."));
            }
            return Ok(None);
        };
        let range = match ObjectList::pivots(book).await?.get(data) {
            Some(NamedObject { sheet, name }) => {
                let pivot = PivotState::named(name).read_on(sheet).await?;
                SheetRange { sheet, area: pivot.area.unwrap_or(Area::ALL) }
            }
            None => records::locate(book, data).await?,
        };
        let area = range.area;
        let is_by_rows = self.series_in_rows == Some(true);
        let series_by = if is_by_rows { ChartSeriesBy::Rows } else { ChartSeriesBy::Columns };
        let series_count = if is_by_rows { area.height() } else { area.width() };
        if series_count > MAX_SERIES {
            return Err(Failure::invalid(format!(
                "{area} would give {series_count} series, and a chart has at most {MAX_SERIES}."
            )));
        }
        let mut source = ChartSource { address: range.address(), series_by, categories: None };
        if let Some(categories) = &self.categories {
            let address = book.locate_bounded(categories, Used::Values).await?.address();
            source.categories = Some(Categories { address, series_count });
        }
        Ok(Some(ChartData { sheet: range.sheet, source }))
    }

    fn applied_to(&self, old: ChartState, source: Option<ChartSource>) -> ChartState {
        let chart_type = self.r#type.map(|kind| match kind {
            ChartKind::Column => ChartType::ColumnClustered,
            ChartKind::StackedColumn => ChartType::ColumnStacked,
            ChartKind::Bar => ChartType::BarClustered,
            ChartKind::StackedBar => ChartType::BarStacked,
            ChartKind::Line => ChartType::Line,
            ChartKind::Area => ChartType::Area,
            ChartKind::Pie => ChartType::Pie,
            ChartKind::Doughnut => ChartType::Doughnut,
            ChartKind::Scatter => ChartType::XyScatter,
        });
        let legend = self.legend.map(|legend| match legend {
            Legend::None => ChartLegendPosition::Invalid,
            Legend::Top => ChartLegendPosition::Top,
            Legend::Bottom => ChartLegendPosition::Bottom,
            Legend::Right => ChartLegendPosition::Right,
        });
        ChartState {
            id: old.id,
            name: self.new_name.clone().unwrap_or(old.name),
            chart_type: chart_type.or(old.chart_type),
            title: self.title.clone().or(old.title),
            category_title: self.category_title.clone().or(old.category_title),
            value_title: self.value_title.clone().or(old.value_title),
            legend: legend.or(old.legend),
            bounds: old.bounds,
            // The series that Excel makes of a new source are unknown until they are read back.
            series: if source.is_some() { None } else { old.series },
            source,
        }
    }
}

pub fn cases(_: &Excel) -> Vec<Case> {
    vec![
        on_sales(
            "Make a chart",
            "edit_chart",
            r#"{"type":"column","data":"B1:C4","title":"Net","new_name":"Net"}"#,
        )
        .shows("list_worksheets", "{}", &["charts: Net"]),
    ]
}
