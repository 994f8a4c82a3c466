use deskhand_core::Result;
use deskhand_core::agent::envelope::RESULT_LIMIT;
use deskhand_core::text::{Page, Utf16, clip, list};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::excel::a1::{Area, Position, column_letters};
use crate::excel::book::{Book, Sheet};
use crate::excel::cell::{Cell, GENERAL};
use crate::excel::grid::{self, Grid};
use crate::office::Class;
use crate::office::excel::Range;
use crate::tools::{About, Context, Tool};

/// A full page takes about so many cells. Where they are sparse, reading goes on in larger steps.
const STEPS: [u32; 4] = [2_000, 8_000, 20_000, 20_000];
const LONGEST_CELL: usize = 500;
/// Room for each of the notes on merges, hidden rows, hidden columns and formats.
const LONGEST_NOTE: usize = 500;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Arguments {
    /// Such as B2, Sales!A1:D20 or Sales!A:C. A sheet's name alone reads all of it.
    range: String,
    /// Also lists the number formats.
    formats: Option<bool>,
    /// For one long cell: gives its text or formula from this character on.
    offset: Option<usize>,
}

pub fn tool() -> Tool {
    let about = About {
        name: "read_range",
        title: "Read cells",
        description: "Reads values, formulas and displayed text together, and names merged cells and hidden rows and columns. \
                      A long result says how to read on. A text that ends in … is cut: read that one cell with offset 0 for all of it.",
        needs: Range::NEEDS_GET_MERGED_AREAS_OR_NULL_OBJECT,
    };
    Tool::reads(about, read)
}

async fn read(Arguments { range, formats, offset }: Arguments, context: Context) -> Result<String> {
    let book = Book::open().await?;
    let (sheet, asked) = book.resolve(&range, context.focus.as_deref())?;
    if let Some(offset) = offset.filter(|_| asked.cells() == 1) {
        return Ok(long_cell(grid::read_one(&book, sheet, asked).await?.at(asked.first), offset));
    }
    let used = book.used(sheet).await?;
    let is_small = asked.cells() <= u64::from(STEPS[0]);
    let Some(area) = is_small.then_some(asked).or_else(|| used?.overlap(asked)) else {
        return Ok(format!("{}: that range is empty.", sheet.title()));
    };

    let mut page = Page::new(RESULT_LIMIT - 4 * LONGEST_NOTE);
    page.push(&format!(
        "{}, {area}{}:",
        sheet.title(),
        if area == asked { "" } else { ", outside of which the range is empty" }
    ));
    let longest = if area.cells() == 1 { RESULT_LIMIT / 3 } else { LONGEST_CELL };
    let (mut next, mut grids, mut is_empty) = (Some(area.first), Vec::new(), true);
    for cells in STEPS {
        let Some(rest) = next.and_then(|next| area.rows_from(next.row)) else { break };
        let grid = grid::read_one(&book, sheet, rest.corner((cells / area.width()).max(1), area.width())).await?;
        let stop = show(&grid, longest, &mut page, &mut is_empty);
        next = stop.or_else(|| area.rows_from(grid.area.last.row + 1).map(|rest| rest.first));
        grids.push(grid);
        if stop.is_some() {
            break;
        }
    }
    page.fill(is_empty.then_some("Every cell read is empty."));

    let last_row = next.map_or(area.last.row, |next| next.row - u32::from(next.column == area.first.column));
    let shown = Area { last: Position { row: last_row.max(area.first.row), ..area.last }, ..area };
    let mut notes = layout(&book, sheet, shown).await?;
    notes.extend((formats == Some(true)).then(|| number_formats(&grids, shown)));
    let mut result = page.finish(next.map(|next| advice(sheet, area, next)));
    result.extend(notes.iter().map(|note| format!("\n{}", clip(note, LONGEST_NOTE - 1))));
    Ok(result)
}

fn long_cell(cell: &Cell, offset: usize) -> String {
    let rest: String = cell.describe(usize::MAX).unwrap_or_default().chars().skip(offset).collect();
    let shown = clip(&rest, RESULT_LIMIT - 100);
    if shown == rest { shown } else { format!("{shown}\nRead on with offset {}.", offset + shown.chars().count() - 1) }
}

/// Adds rows while they fit, and returns the first cell that does not. Only the very first row is ever split.
fn show(grid: &Grid, longest: usize, page: &mut Page, is_first: &mut bool) -> Option<Position> {
    for (row, cells) in grid.rows(longest) {
        if std::mem::take(is_first) {
            let mut lengths = cells
                .iter()
                .scan(0, |length, (_, cell)| Some(*length + Utf16::len(cell).0 + 3).inspect(|&sum| *length = sum));
            let fitting = lengths.position(|length| length > page.room()).unwrap_or(cells.len()).max(1);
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
    let rest_of_row = is_split.then(|| Area::new(next.row, next.column, next.row, area.last.column));
    let rest = rest_of_row.into_iter().chain(area.rows_from(next.row + u32::from(is_split)));
    format!("Not shown: {}. Read that next if you need it.", list(rest.map(|area| area.on(&sheet.name)), 2))
}

/// Notes on what cannot be seen in the values.
async fn layout(book: &Book, sheet: &Sheet, area: Area) -> Result<Vec<String>> {
    const MOST_ASKED: usize = 2_000;
    let (rows, columns) = book.batch.read(sheet.range(area).load((Range::ROW_HIDDEN, Range::COLUMN_HIDDEN))).await?;
    let Position { row, column } = area.first;
    let suspects = |hidden, numbers: std::ops::RangeInclusive<u32>| {
        numbers.filter(|_| hidden != Some(false)).take(MOST_ASKED).collect::<Vec<_>>()
    };
    let (rows, columns) = (suspects(rows, row..=area.last.row), suspects(columns, column..=area.last.column));
    let cell = |row, column| sheet.range(Area::new(row, column, row, column));
    let loads = (
        rows.iter().map(|&row| cell(row, column).load(Range::ROW_HIDDEN)).collect::<Vec<_>>(),
        columns.iter().map(|&column| cell(row, column).load(Range::COLUMN_HIDDEN)).collect::<Vec<_>>(),
    );
    let hidden = book.batch.read(loads).await?;
    let merges = grid::merges(book, sheet, area).await;
    let notes = [
        ("Merged", merges.map_or("unknown".to_owned(), |merges| list(merges.iter().map(Area::to_string), 30))),
        ("Hidden or filtered rows", spans(&rows, &hidden.0, |row| row.to_string())),
        ("Hidden columns", spans(&columns, &hidden.1, column_letters)),
    ];
    Ok(notes.iter().filter(|(_, found)| !found.is_empty()).map(|(what, found)| format!("{what}: {found}")).collect())
}

fn spans(numbers: &[u32], hidden: &[Option<bool>], name: fn(u32) -> String) -> String {
    let hidden: Vec<u32> = numbers.iter().zip(hidden).filter(|it| *it.1 == Some(true)).map(|it| *it.0).collect();
    let span = |run: &[u32]| {
        if let [first, .., last] = run { format!("{}:{}", name(*first), name(*last)) } else { name(run[0]) }
    };
    list(hidden.chunk_by(|a, b| a + 1 == *b).map(span), 40)
}

/// Column by column, each stretch of one format.
fn number_formats(grids: &[Grid], area: Area) -> String {
    let mut stretches = Vec::new();
    for column in area.first.column..=area.last.column {
        let cells = grids.iter().flat_map(|grid| {
            let part = grid.area.overlap(Area::new(area.first.row, column, area.last.row, column));
            part.into_iter().flat_map(Area::positions).map(|at| (at, &grid.at(at).format))
        });
        let cells: Vec<_> = cells.collect();
        let formatted = cells.chunk_by(|a, b| a.1 == b.1).filter(|run| run[0].1 != GENERAL);
        stretches.extend(
            formatted.map(|run| format!("{} {}", Area { first: run[0].0, last: run[run.len() - 1].0 }, run[0].1)),
        );
    }
    format!(
        "Number formats other than General: {}",
        if stretches.is_empty() { "none".to_owned() } else { stretches.join(" | ") }
    )
}
