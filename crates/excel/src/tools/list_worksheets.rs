//! `list_worksheets`: all sheets and defined names, or one sheet with the details of its objects.

use deskhand_base::Result;
use deskhand_base::limits::RESULT_LIMIT;
use deskhand_base::text::{Page, clip, count};
use deskhand_tools::self_test::Case;
use deskhand_tools::{About, Context, Tool};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::describe::overview::{sheet_line, visible_names};
use crate::edit::objects::{
    ChartState, FilterState, PivotState, PrintSetup, SlicerState, TableState, WorksheetState,
};
use crate::read::objects::ReadObject;
use crate::read::overview::{self, SheetOverview};
use crate::read::remarks::{self, NOTES_UNSEEN};
use crate::read::{Book, Sheet, try_join_all};
use crate::{Excel, NEEDS};

const MAX_NAME_LENGTH: usize = 300;
const MAX_LINE_LENGTH: usize = 2_000;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Arguments {
    /// Gives its view, print set-up and objects.
    sheet: Option<String>,
    skip: Option<usize>,
}

pub fn tool(excel: &Excel) -> Tool {
    let about = About {
        name: "list_worksheets",
        title: "List the sheets",
        description: "Lists the sheets with their used range, state and objects, and the defined \
            names.",
        needs: NEEDS,
    };
    Tool::reads(about, excel, read)
}

async fn read(
    excel: Excel,
    Arguments { sheet, skip }: Arguments,
    context: Context,
) -> Result<String> {
    let book = Book::open(&excel, &context).await?;
    let only = sheet.map(|name| book.sheet_named(&name)).transpose()?;
    let (overviews, local_names) = futures::try_join!(overview::read(&book), book.local_names())?;
    let mut lines = vec![format!("{}.", count(overviews.len(), "sheet"))];
    if !book.sheets.iter().all(remarks::can_see_notes) {
        lines.push(NOTES_UNSEEN.to_owned());
    }
    for (overview, names) in overviews.iter().zip(&local_names) {
        if only.is_some_and(|only| only.id != overview.sheet.id) {
            continue;
        }
        lines.push(sheet_line(overview));
        if only.is_some() {
            lines.extend(details(overview).await?);
        }
        let names = visible_names(names, MAX_NAME_LENGTH);
        lines.extend(names.map(|name| format!("  Its own name {name}")));
    }
    if only.is_none() {
        let names = visible_names(&book.names, MAX_NAME_LENGTH);
        lines.extend(names.map(|name| format!("Name {name}")));
    }
    let mut page = Page::new(RESULT_LIMIT);
    let lines = lines.iter().map(|line| clip(line, MAX_LINE_LENGTH));
    let next = page.fill_from(skip.unwrap_or(0), lines);
    Ok(page.finish(next.map(|next| format!("More follow. Call again with skip {next}."))))
}

async fn details(overview: &SheetOverview<'_>) -> Result<Vec<String>> {
    let SheetOverview { sheet, tables, charts, pivots, slicers, .. } = overview;
    let tables = tables.iter().map(|table| table.name.as_str());
    let filters = tables.clone().map(FilterState::of_table).chain([FilterState::of_sheet()]);
    let groups = [
        summaries(sheet, [WorksheetState::named(&sheet.name)]).await?,
        summaries(sheet, [PrintSetup::default()]).await?,
        summaries(sheet, tables.map(TableState::named)).await?,
        summaries(sheet, filters).await?,
        summaries(sheet, charts.iter().map(|name| ChartState::named(name))).await?,
        summaries(sheet, pivots.iter().map(|name| PivotState::named(name))).await?,
        summaries(sheet, slicers.iter().map(|name| SlicerState::named(name))).await?,
    ];
    Ok(groups.concat())
}

/// An object that Excel cannot describe does not keep the others from being listed.
async fn summaries<T: ReadObject>(
    sheet: &Sheet,
    objects: impl IntoIterator<Item = T>,
) -> Result<Vec<String>> {
    let summary = async |object: T| {
        let title = object.title();
        Ok(match object.find_on(sheet).await {
            Ok(found) => found.map(|found| format!("  {}", found.summary())),
            Err(_) => Some(format!("  {title} cannot be read.")),
        })
    };
    Ok(try_join_all(objects.into_iter().map(summary)).await?.into_iter().flatten().collect())
}

/// The cases of the tools that write read their results with this one.
pub fn cases(_: &Excel) -> Vec<Case> {
    Vec::new()
}
