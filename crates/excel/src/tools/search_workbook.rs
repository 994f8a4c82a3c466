//! `search_workbook`: finds text in values, displayed text, formulas and defined names.

use deskhand_base::limits::RESULT_LIMIT;
use deskhand_base::text::{Page, count};
use deskhand_base::{Failure, Result};
use deskhand_tools::self_test::Case;
use deskhand_tools::{About, Context, Tool};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::describe::cells::describe_cell;
use crate::describe::overview::visible_names;
use crate::model::text::normalize;
use crate::read::cells::{self, Detail};
use crate::read::{Book, SheetRange};
use crate::self_test::setups::on_sales;
use crate::{Excel, NEEDS};

const MAX_HITS_SHOWN: usize = 100;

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

/// Counts all hits, and keeps the lines of those on one page.
struct Hits {
    skip: usize,
    count: usize,
    lines: Vec<String>,
}

impl Hits {
    fn add(&mut self, line: impl FnOnce() -> String) {
        if self.count >= self.skip && self.lines.len() < MAX_HITS_SHOWN {
            self.lines.push(line());
        }
        self.count += 1;
    }
}

pub fn tool(excel: &Excel) -> Tool {
    let about = About {
        name: "search_workbook",
        title: "Search the workbook",
        description: "Finds text in cells, formulas and names.",
        needs: NEEDS,
    };
    Tool::reads(about, excel, read)
}

async fn read(
    excel: Excel,
    Arguments { query, range, whole_cell, skip }: Arguments,
    context: Context,
) -> Result<String> {
    let query = normalize(&query);
    if query.is_empty() {
        return Err(Failure::invalid("The query is empty."));
    }
    let book = Book::open(&excel, &context).await?;
    let matches = |text: &str| {
        if text.is_empty() {
            return false;
        }
        let text = normalize(text);
        if whole_cell == Some(true) { text == query } else { text.contains(&query) }
    };
    let mut hits = Hits { skip: skip.unwrap_or(0), count: 0, lines: Vec::new() };
    if range.is_none() {
        for name in visible_names(&book.names, 300).filter(|name| matches(name)) {
            hits.add(|| format!("Name {name}"));
        }
    }
    for SheetRange { sheet, area } in book.filled_ranges(range.as_deref()).await? {
        let hidden = if sheet.is_hidden() { " (hidden sheet)" } else { "" };
        for piece in cells::scan(sheet, area)? {
            for (at, cell) in cells::grid(sheet, piece, Detail::ValuesAndText).await?.iter() {
                let is_hit = matches(&cell.plain(book.date_system))
                    || matches(cell.shown())
                    || cell.content.formula().is_some_and(matches);
                if is_hit {
                    hits.add(|| {
                        let text = describe_cell(cell, book.date_system, 200).unwrap_or_default();
                        format!("{}{hidden} {text}", at.area().on(&sheet.name))
                    });
                }
            }
        }
    }
    let mut page = Page::new(RESULT_LIMIT);
    page.push(&format!("{}.", count(hits.count, "hit")));
    let next = hits.skip.saturating_add(page.fill(&hits.lines));
    if next < hits.count {
        return Ok(page.finish(Some(format!("More follow. Call again with skip {next}."))));
    }
    Ok(page.finish(None))
}

pub fn cases(_: &Excel) -> Vec<Case> {
    vec![
        on_sales("Search formulas", "search_workbook", r#"{"query":"sum("}"#)
            .says(&["1 hit", "C5"]),
    ]
}
