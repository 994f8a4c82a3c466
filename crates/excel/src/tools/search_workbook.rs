//! `search_workbook`: finds text in values, displayed text, formulas, comments, notes, links and
//! defined names.

use deskhand_base::limits::RESULT_LIMIT;
use deskhand_base::text::remarks::Remark;
use deskhand_base::text::{Page, count};
use deskhand_base::{Failure, Result};
use deskhand_office::Class;
use deskhand_tools::self_test::Case;
use deskhand_tools::{About, Context, Tool};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::bindings::Range;
use crate::describe::cells::describe_with_remarks;
use crate::describe::overview::visible_names;
use crate::model::a1::Position;
use crate::model::cell::Cell;
use crate::model::text::normalize;
use crate::read::cells::{self, Detail};
use crate::read::remarks::{self, NOTES_UNSEEN};
use crate::read::{Book, Sheet, SheetRange, try_join_all};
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

enum Hit<'a> {
    Name(String),
    Cell { sheet: &'a Sheet, at: Position, description: String },
}

/// Counts all hits, and keeps those on one page.
struct Hits<'a> {
    skip: usize,
    count: usize,
    shown: Vec<Hit<'a>>,
}

impl<'a> Hits<'a> {
    fn add(&mut self, hit: impl FnOnce() -> Hit<'a>) {
        if self.count >= self.skip && self.shown.len() < MAX_HITS_SHOWN {
            self.shown.push(hit());
        }
        self.count += 1;
    }
}

impl Hit<'_> {
    async fn line(&self) -> Result<String> {
        let (sheet, at, description) = match self {
            Self::Name(name) => return Ok(format!("Name {name}")),
            Self::Cell { sheet, at, description } => (sheet, at.area(), description),
        };
        let load = || sheet.range(at).load((Range::ROW_HIDDEN, Range::COLUMN_HIDDEN));
        let hidden = match sheet.ask(load).await? {
            _ if sheet.is_hidden() => " (hidden sheet)",
            (Some(true), _) => " (hidden row)",
            (_, Some(true)) => " (hidden column)",
            _ => "",
        };
        Ok(format!("{}{hidden} {description}", at.on(&sheet.name)))
    }
}

pub fn tool(excel: &Excel) -> Tool {
    let about = About {
        name: "search_workbook",
        title: "Search the workbook",
        description: "Finds text in cells, formulas, notes, links and names.",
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
    let mut hits = Hits { skip: skip.unwrap_or(0), count: 0, shown: Vec::new() };
    if range.is_none() {
        for name in visible_names(&book.names, 300).filter(|name| matches(name)) {
            hits.add(|| Hit::Name(name));
        }
    }
    let places = book.range_or_all(range.as_deref()).await?;
    let survey = async |&SheetRange { sheet, area }: &SheetRange| {
        futures::try_join!(sheet.filled_part(area), remarks::written(sheet))
    };
    let surveys = try_join_all(places.iter().map(survey)).await?;
    for (SheetRange { sheet, area }, (filled, written)) in places.into_iter().zip(surveys) {
        let mut check = |at: Position, cell: &Cell, remarks: &[Remark]| {
            let is_hit = matches(&cell.plain(book.date_system))
                || matches(cell.shown())
                || cell.content.formula().is_some_and(matches)
                || remarks.iter().filter_map(|remark| remark.words.as_deref()).any(matches);
            if is_hit {
                hits.add(|| {
                    let description = describe_with_remarks(cell, remarks, book.date_system, 200);
                    Hit::Cell { sheet, at, description: description.unwrap_or_default() }
                });
            }
        };
        for piece in
            filled.map(|filled| cells::scan(sheet, filled)).transpose()?.into_iter().flatten()
        {
            let grid = cells::grid(sheet, piece, Detail::ValuesAndText);
            let (grid, mut remarks) = futures::try_join!(grid, remarks::links(sheet, piece))?;
            remarks::add_written(&mut remarks, &written, piece);
            for (at, cell) in grid.iter() {
                check(at, cell, remarks.get(&at).map_or(&[], Vec::as_slice));
            }
        }
        for (&at, remarks) in &written {
            if area.contains(at) && !filled.is_some_and(|filled| filled.contains(at)) {
                check(at, &Cell::default(), remarks);
            }
        }
    }
    let lines = try_join_all(hits.shown.iter().map(Hit::line)).await?;
    let mut page = Page::new(RESULT_LIMIT);
    page.push(&format!("{}.", count(hits.count, "hit")));
    if !book.sheets.iter().all(remarks::can_see_notes) {
        page.push(NOTES_UNSEEN);
    }
    let next = hits.skip.saturating_add(page.fill(&lines));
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
