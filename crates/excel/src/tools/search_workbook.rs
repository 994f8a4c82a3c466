use deskhand_base::limits::RESULT_LIMIT;
use deskhand_base::text::{Page, count};
use deskhand_base::{Failure, Result};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::NEEDS;
use crate::book::Book;
use crate::data::fold;
use crate::grid::{self, Detail};
use crate::overview;
use deskhand_tools::{About, Context, Tool};

const HITS_SHOWN: usize = 100;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Arguments {
    /// Case and stray spaces are ignored.
    query: String,
    /// All sheets by default.
    range: Option<String>,
    whole_cell: Option<bool>,
    skip: Option<usize>,
}

pub fn tool(excel: &crate::Excel) -> Tool {
    let about = About {
        name: "search_workbook",
        title: "Search the workbook",
        description: "Finds text in cells, formulas and names.",
        needs: NEEDS,
    };
    Tool::reads(about, excel, read)
}

async fn read(
    excel: crate::Excel,
    Arguments { query, range, whole_cell, skip }: Arguments,
    context: Context,
) -> Result<String> {
    let (query, skip) = (fold(&query), skip.unwrap_or(0));
    if query.is_empty() {
        return Err(Failure::invalid("The query is empty."));
    }
    let book = Book::open(&excel, &context).await?;
    let matches = |text: &str| {
        !text.is_empty()
            && if whole_cell == Some(true) {
                fold(text) == query
            } else {
                fold(text).contains(&query)
            }
    };
    let (mut all, mut hits) = (0, Vec::new());
    let mut hit = |line: &dyn Fn() -> String| {
        hits.extend((all >= skip && hits.len() < HITS_SHOWN).then(line));
        all += 1;
    };
    overview::visible_names(&book.names, 300)
        .filter(|name| range.is_none() && matches(name))
        .for_each(|name| hit(&|| format!("Name {name}")));
    for (sheet, area) in book.filled(range.as_deref()).await? {
        let hidden = if sheet.is_hidden() { " (hidden sheet)" } else { "" };
        for piece in grid::scan(sheet, area)? {
            for (at, cell) in grid::read(sheet, piece, Detail::Shown).await?.iter() {
                if [
                    &cell.plain(book.calendar),
                    cell.shown(),
                    cell.content.formula().unwrap_or_default(),
                ]
                .into_iter()
                .any(matches)
                {
                    hit(&|| {
                        format!(
                            "{}{hidden} {}",
                            at.area().on(&sheet.name),
                            cell.describe(book.calendar, 200).unwrap_or_default()
                        )
                    });
                }
            }
        }
    }
    let mut page = Page::new(RESULT_LIMIT);
    page.push(&format!("{}.", count(all, "hit")));
    let next = skip.saturating_add(page.fill(&hits));
    Ok(page.finish((next < all).then(|| format!("More follow. Call again with skip {next}."))))
}
