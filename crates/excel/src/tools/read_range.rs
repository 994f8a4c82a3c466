use deskhand_base::Result;
use deskhand_base::limits::RESULT_LIMIT;
use deskhand_base::text::{Page, Utf16, clip, list};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::NEEDS;
use crate::a1::{Area, Position};
use crate::band::Axis;
use crate::book::Book;
use crate::cell::Cell;
use crate::dates::Calendar;
use crate::edit::{Facet, Lines};
use crate::formatting;
use crate::grid::{self, Detail, Grid};
use crate::sheet::Sheet;
use crate::things::Merges;
use deskhand_tools::{About, Context, Tool};

/// A full page takes about so many cells. Where they are sparse, reading goes on in larger steps.
const STEPS: [u32; 4] = [2_000, 8_000, 20_000, 20_000];
const LONGEST_CELL: usize = 500;
/// Room for each of the notes on merges, hidden rows and hidden columns.
const LONGEST_NOTE: usize = 500;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Arguments {
    /// Such as B2, Sales!A:C or Sales.
    range: String,
    /// Gives formatting, sizes and rules in place of values.
    formats: Option<bool>,
    /// For one long cell: the character to start at.
    offset: Option<usize>,
}

pub fn tool(excel: &crate::Excel) -> Tool {
    let about = About {
        name: "read_range",
        title: "Read cells",
        description: "Reads values, formulas and displayed text, and names what is merged or hidden. \
                      A text that ends in … is cut: read that cell with offset 0.",
        needs: NEEDS,
    };
    Tool::reads(about, excel, read)
}

async fn read(
    excel: crate::Excel,
    Arguments { range, formats, offset }: Arguments,
    context: Context,
) -> Result<String> {
    let book = Book::open(&excel, &context).await?;
    let (sheet, asked) = book.locate(&range).await?;
    if formats == Some(true) {
        return formatting::describe(sheet, asked).await;
    }
    if let Some(offset) = offset.filter(|_| asked.cells() == 1) {
        return Ok(long_cell(
            grid::read(sheet, asked, Detail::Shown).await?.at(asked.first),
            book.calendar,
            offset,
        ));
    }
    let used = sheet.used().await?;
    let is_small = asked.cells() <= u64::from(STEPS[0]);
    let Some(area) = is_small.then_some(asked).or_else(|| used?.overlap(asked)) else {
        return Ok(format!("{}: that range is empty.", sheet.title()));
    };

    let mut page = Page::new(RESULT_LIMIT - 3 * LONGEST_NOTE);
    page.push(&format!(
        "{}, {area}{}:",
        sheet.title(),
        if area == asked { "" } else { ", outside of which the range is empty" }
    ));
    let longest = if area.cells() == 1 { RESULT_LIMIT / 3 } else { LONGEST_CELL };
    let (mut next, mut is_empty) = (Some(area.first), true);
    for cells in STEPS {
        let Some(rest) = next.and_then(|next| area.rows_from(next.row)) else { break };
        let grid = grid::read(
            sheet,
            rest.corner((cells / area.width()).max(1), area.width()),
            Detail::Shown,
        )
        .await?;
        let stop = show(&grid, book.calendar, longest, &mut page, &mut is_empty);
        next = stop.or_else(|| area.rows_from(grid.area.last.row + 1).map(|rest| rest.first));
        if stop.is_some() {
            break;
        }
    }
    page.fill(is_empty.then_some("Every cell read is empty."));

    let last_row =
        next.map_or(area.last.row, |next| next.row - u32::from(next.column == area.first.column));
    let shown = Area { last: Position { row: last_row.max(area.first.row), ..area.last }, ..area };
    let notes = layout(sheet, shown).await?;
    let mut result = page.finish(next.map(|next| advice(sheet, area, next)));
    result.extend(notes.iter().map(|note| format!("\n{}", clip(note, LONGEST_NOTE - 1))));
    Ok(result)
}

fn long_cell(cell: &Cell, calendar: Calendar, offset: usize) -> String {
    let rest: String =
        cell.describe(calendar, usize::MAX).unwrap_or_default().chars().skip(offset).collect();
    let shown = clip(&rest, RESULT_LIMIT - 100);
    if shown == rest {
        shown
    } else {
        format!("{shown}\nRead on with offset {}.", offset + shown.chars().count() - 1)
    }
}

/// Adds rows while they fit, and returns the first cell that does not. Only the very first row is ever split.
fn show(
    grid: &Grid,
    calendar: Calendar,
    longest: usize,
    page: &mut Page,
    is_first: &mut bool,
) -> Option<Position> {
    for (row, cells) in grid.rows(calendar, longest) {
        if std::mem::take(is_first) {
            let mut lengths = cells.iter().scan(0, |length, (_, cell)| {
                Some(*length + Utf16::len(cell).0 + 3).inspect(|&sum| *length = sum)
            });
            let fitting =
                lengths.position(|length| length > page.room()).unwrap_or(cells.len()).max(1);
            page.push(&clip(&grid::line(&cells[..fitting]), page.room() - 1));
            if let Some((at, _)) = cells.get(fitting) {
                return Some(*at);
            }
        } else if !page.push(&grid::line(&cells)) {
            return Some(Position { row, ..grid.area.first });
        }
    }
    None
}

fn advice(sheet: &Sheet, area: Area, next: Position) -> String {
    let is_split = next.column > area.first.column;
    let rest_of_row =
        is_split.then(|| Area::new(next.row, next.column, next.row, area.last.column));
    let rest = rest_of_row.into_iter().chain(area.rows_from(next.row + u32::from(is_split)));
    format!(
        "Not shown: {}. Read that next if you need it.",
        list(rest.map(|area| area.on(&sheet.name)), 2)
    )
}

/// Notes on what cannot be seen in the values.
async fn layout(sheet: &Sheet, area: Area) -> Result<Vec<String>> {
    let (merges, rows, columns) = futures::join!(
        Merges::find(sheet, area),
        hidden(sheet, Axis::Rows, area),
        hidden(sheet, Axis::Columns, area)
    );
    let notes = [
        (
            "Merged",
            merges.map_or("unknown".to_owned(), |merges| {
                list(merges.iter().map(Area::to_string), 30)
            }),
        ),
        ("Hidden or filtered rows", rows?),
        ("Hidden columns", columns?),
    ];
    Ok(notes
        .iter()
        .filter(|(_, found)| !found.is_empty())
        .map(|(what, found)| format!("{what}: {found}"))
        .collect())
}

async fn hidden(sheet: &Sheet, axis: Axis, area: Area) -> Result<String> {
    let band = axis.band(area);
    let lines = Lines::of(sheet, axis, false).await?.read(sheet, band.heads()).await?;
    let hidden =
        Vec::from_iter((band.first..).zip(lines).filter(|it| it.1.is_hidden).map(|it| it.0));
    let span = |run: &[u32]| match axis.span(run).area().to_string() {
        address if run.len() == 1 => address[..address.len() / 2].to_owned(),
        address => address,
    };
    Ok(list(hidden.chunk_by(|a, b| a + 1 == *b).map(span), 40))
}
