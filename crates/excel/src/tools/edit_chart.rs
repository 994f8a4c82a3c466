use deskhand_base::approval::Risk;
use deskhand_base::changes::Plan;
use deskhand_base::{Failure, Result};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::NEEDS;
use crate::bindings::{ChartLegendPosition as Position, ChartSeriesBy, ChartType};
use crate::book::Book;
use crate::data::locate_records;
use crate::draft::Draft;
use crate::edit::BookEdit;
use crate::sheet::{Sheet, same_name};
use crate::terrain::Protection;
use crate::things::{Chart, Pivot, Source, Swap, Thing};
use crate::{overview, placement};
use deskhand_tools::{About, ChartKind, Context, Tool};

const SIZE: [f64; 2] = [432.0, 252.0];
/// Excel's own limit.
const MOST_SERIES: u32 = 255;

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

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Legend {
    None,
    Top,
    Bottom,
    Right,
}

pub fn tool(excel: &crate::Excel) -> Tool {
    let about = About {
        name: "edit_chart",
        title: "Change a chart",
        description: "Makes, changes or deletes a chart.",
        needs: NEEDS,
    };
    Tool::writes(about, Risk::Medium, excel, plan)
}

async fn plan(
    excel: crate::Excel,
    arguments: Arguments,
    context: Context,
) -> Result<Plan<BookEdit>> {
    let (book, mut draft) = (Book::open(&excel, &context).await?, Draft::default());
    let all = overview::objects(&book, |it| it.charts).await?;
    let own = arguments
        .chart
        .as_ref()
        .map(|name| overview::pick(&book, &all, "chart", name))
        .transpose()?;
    let source = arguments.source(&book).await?;
    let place = match &arguments.place {
        Some(place) => Some(book.locate(place).await?),
        None => None,
    };
    let sheet =
        own.as_ref().map(|it| it.0).or(place.map(|it| it.0)).or(source.as_ref().map(|it| it.0));
    let sheet = sheet.filter(|_| {
        own.is_some()
            || source.is_some() && arguments.r#type.is_some() && arguments.delete != Some(true)
    });
    let sheet = sheet.ok_or_else(|| {
        Failure::invalid("Name a chart, or give the type and the data of a new one.")
    })?;
    if place.is_some_and(|it| it.0.id != sheet.id) {
        return Err(Failure::invalid("A chart cannot move to another sheet.")
            .advise("Make a new one there."));
    }
    Protection::of(sheet).await?.allow("allowEditObjects", "changing charts")?;
    let before = match &own {
        Some((_, name)) => Some(Chart::called(name).on(sheet).await?),
        None => None,
    };
    let old = before.clone().unwrap_or_else(|| {
        Chart::called(&overview::fresh_name("Chart", all.iter().map(|it| it.1.as_str())))
    });
    let mut after = arguments.applied_to(old.clone(), source.map(|it| it.1));
    if !same_name(&after.name, &old.name) && all.iter().any(|it| same_name(&it.1, &after.name))
        || after.name.trim().is_empty()
    {
        return Err(Failure::invalid(format!("The name “{}” is empty or taken.", after.name)));
    }
    after.frame = match (place, old.frame) {
        (Some((_, area)), _) if area.cells() == 1 => Some(
            placement::claim_from(
                sheet,
                area,
                old.frame.map_or(SIZE, |it| [it[2], it[3]]),
                &old.name,
            )
            .await?,
        ),
        (Some((_, area)), _) if area != crate::a1::Area::ALL => {
            Some(placement::claim(sheet, area, &old.name).await?)
        }
        (None, Some(frame)) => Some(frame),
        _ => Some(placement::free(sheet, None, SIZE[0], SIZE[1]).await?),
    };
    let deletes = arguments.delete == Some(true);
    if before.is_some() {
        weigh(&old, (!deletes).then_some(&after), &mut draft);
    }
    let mut edit = BookEdit::new(&book, sheet.reference(), None).about(after.title());
    edit.swap(Swap::new(before.as_ref(), (!deletes).then_some(&after)));
    draft.push(sheet, edit);
    let label = if deletes {
        "Delete a chart"
    } else if before.is_some() {
        "Change a chart"
    } else {
        "Make a chart"
    };
    draft.finish(label.to_owned(), "The chart is like that already.")
}

fn weigh(before: &Chart, after: Option<&Chart>, draft: &mut Draft) {
    let loses_series = after.is_none_or(|after| after.source.is_some());
    draft.is_final = loses_series && !before.can_be_rebuilt();
    let loses_title = |after: &Chart| {
        before.title.as_ref().is_some_and(|title| !title.is_empty()) && after.title != before.title
    };
    let loss = match after {
        None => {
            "the chart would come back with its data, type and titles, but in Excel's default look"
        }
        _ if loses_series => {
            "the series would come back in Excel's default look, and with fixed names"
        }
        Some(after) if after.kind != before.kind => {
            "what only the earlier type has, such as a second type or axis, would be gone"
        }
        Some(after) if loses_title(after) => "the title would come back as plain text",
        _ => return,
    };
    draft.losses.push(loss.to_owned());
}

impl Arguments {
    async fn source<'a>(&self, book: &'a Book) -> Result<Option<(&'a Sheet, Source)>> {
        let Some(data) = &self.data else {
            let is_needed = self.categories.is_some() || self.series_in_rows.is_some();
            return if is_needed {
                Err(Failure::invalid("categories and series_in_rows go with data."))
            } else {
                Ok(None)
            };
        };
        let pivots = overview::objects(book, |it| it.pivots).await?;
        let (sheet, area) = match pivots.iter().find(|it| same_name(&it.1, data)) {
            Some((sheet, name)) => {
                (*sheet, Pivot::called(name).on(sheet).await?.area.unwrap_or(crate::a1::Area::ALL))
            }
            None => locate_records(book, data).await?,
        };
        let (by, series) = if self.series_in_rows == Some(true) {
            (ChartSeriesBy::Rows, area.height())
        } else {
            (ChartSeriesBy::Columns, area.width())
        };
        if series > MOST_SERIES {
            return Err(Failure::invalid(format!(
                "{area} would give {series} series, and a chart has at most {MOST_SERIES}."
            )));
        }
        let categories = match &self.categories {
            Some(range) => book
                .locate_bounded(range, true)
                .await
                .map(|(sheet, area)| Some((area.on(&sheet.name), series)))?,
            None => None,
        };
        Ok(Some((sheet, Source { address: area.on(&sheet.name), by, categories })))
    }

    fn applied_to(&self, old: Chart, source: Option<Source>) -> Chart {
        let kind = |kind| match kind {
            ChartKind::Column => ChartType::ColumnClustered,
            ChartKind::StackedColumn => ChartType::ColumnStacked,
            ChartKind::Bar => ChartType::BarClustered,
            ChartKind::StackedBar => ChartType::BarStacked,
            ChartKind::Line => ChartType::Line,
            ChartKind::Area => ChartType::Area,
            ChartKind::Pie => ChartType::Pie,
            ChartKind::Doughnut => ChartType::Doughnut,
            ChartKind::Scatter => ChartType::XyScatter,
        };
        let legend = |legend| match legend {
            Legend::None => Position::Invalid,
            Legend::Top => Position::Top,
            Legend::Bottom => Position::Bottom,
            Legend::Right => Position::Right,
        };
        Chart {
            name: self.new_name.clone().unwrap_or(old.name),
            kind: self.r#type.map(kind).or(old.kind),
            title: self.title.clone().or(old.title),
            category_title: self.category_title.clone().or(old.category_title),
            value_title: self.value_title.clone().or(old.value_title),
            legend: self.legend.map(legend).or(old.legend),
            frame: old.frame,
            series: old.series.filter(|_| source.is_none()),
            source,
        }
    }
}
