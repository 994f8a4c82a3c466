use deskhand_base::Result;
use deskhand_base::limits::RESULT_LIMIT;
use deskhand_base::text::{Page, clip, count};
use futures::future::join_all;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::NEEDS;
use crate::book::Book;
use crate::overview::{self, Overview};
use crate::sheet::Sheet;
use crate::things::{Chart, Filter, Pivot, Print, Site, Slicer, Tab, Table, Thing};
use deskhand_tools::{About, Context, Tool};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Arguments {
    /// Gives its view, print set-up and objects.
    sheet: Option<String>,
    skip: Option<usize>,
}

pub fn tool(excel: &crate::Excel) -> Tool {
    let about = About {
        name: "list_worksheets",
        title: "List the sheets",
        description: "Lists the sheets with their used range, state and objects, and the defined names.",
        needs: NEEDS,
    };
    Tool::reads(about, excel, read)
}

async fn read(
    excel: crate::Excel,
    Arguments { sheet, skip }: Arguments,
    context: Context,
) -> Result<String> {
    let book = Book::open(&excel, &context).await?;
    let only = sheet.map(|name| book.named(&name)).transpose()?;
    let (overviews, local) = futures::try_join!(overview::read(&book), book.local_names())?;
    let mut lines = vec![format!("{}.", count(overviews.len(), "sheet"))];
    for ((sheet, overview), names) in book.sheets.iter().zip(&overviews).zip(&local) {
        if only.is_none_or(|only| only.id == sheet.id) {
            lines.push(overview.line.clone());
            lines.extend(if only.is_some() { details(sheet, overview).await } else { Vec::new() });
            lines.extend(
                overview::visible_names(names, 300).map(|name| format!("  Its own name {name}")),
            );
        }
    }
    lines.extend(
        overview::visible_names(&book.names, 300)
            .filter(|_| only.is_none())
            .map(|name| format!("Name {name}")),
    );
    let mut page = Page::new(RESULT_LIMIT);
    let next = page.fill_from(skip.unwrap_or(0), lines.iter().map(|line| clip(line, 2_000)));
    Ok(page.finish(next.map(|next| format!("More follow. Call again with skip {next}."))))
}

async fn details(
    sheet: &Sheet,
    Overview { tables, charts, pivots, slicers, .. }: &Overview,
) -> Vec<String> {
    let filters = tables.iter().map(|name| Some(name.as_str())).chain([None]).map(Filter::of);
    [
        told(sheet, [Tab::called(&sheet.name)]).await,
        told(sheet, [Print::default()]).await,
        told(sheet, tables.iter().map(|name| Table::called(name))).await,
        told(sheet, filters).await,
        told(sheet, charts.iter().map(|name| Chart::called(name))).await,
        told(sheet, pivots.iter().map(|name| Pivot::called(name))).await,
        told(sheet, slicers.iter().map(|name| Slicer::called(name))).await,
    ]
    .concat()
}

/// One that Excel cannot describe does not keep the others from being listed.
async fn told<T: Thing>(sheet: &Sheet, things: impl IntoIterator<Item = T>) -> Vec<String> {
    let line = async |thing: T| {
        let unread = format!("  {} cannot be read.", thing.title());
        T::read(&Site::of(sheet), &[thing])
            .await
            .map_or(Some(unread), |found| Some(format!("  {}", found?.line())))
    };
    join_all(things.into_iter().map(line)).await.into_iter().flatten().collect()
}
