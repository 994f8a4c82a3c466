//! `read_range`: one page of a range's cells, or of its formatting.

use deskhand_base::Result;
use deskhand_base::limits::RESULT_LIMIT;
use deskhand_base::text::{Page, clip, list};
use deskhand_tools::self_test::Case;
use deskhand_tools::{About, Context, Tool};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::describe::cells::{
    CELL_SEPARATOR, DescribedCell, describe_rows, describe_with_remarks, join_cells,
};
use crate::describe::formatting;
use crate::model::a1::{Area, Position};
use crate::model::dates::DateSystem;
use crate::model::grid::Grid;
use crate::read::cells::{self, Detail};
use crate::read::objects::find_merges;
use crate::read::remarks::{self, Remarks};
use crate::read::{Book, Sheet, SheetRange, Used, hidden, surroundings};
use crate::{Excel, NEEDS};

/// About so many cells fill a page.
const PAGE_CELLS: u32 = 2_000;
/// The number of cells in each read. Where they are sparse, reading goes on in larger steps.
const STEP_CELLS: [u32; 4] = [PAGE_CELLS, 8_000, 20_000, 20_000];
const MAX_CELL_LENGTH: usize = 500;
/// The room for each of the three notes, on merges, hidden rows and hidden columns.
const MAX_NOTE_LENGTH: usize = 500;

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

pub fn tool(excel: &Excel) -> Tool {
    let about = About {
        name: "read_range",
        title: "Read cells",
        description: "Reads values, formulas, displayed text, notes and links, and what is merged \
            or hidden. A text that ends in … is cut: read that cell with offset 0.",
        needs: NEEDS,
    };
    Tool::reads(about, excel, read)
}

async fn read(
    excel: Excel,
    Arguments { range, formats, offset }: Arguments,
    context: Context,
) -> Result<String> {
    let book = Book::open(&excel, &context).await?;
    let SheetRange { sheet, area: asked } = book.locate(&range).await?;
    if formats == Some(true) {
        return formatting::describe(sheet, asked).await;
    }
    let (used, written) =
        futures::try_join!(sheet.used_area(Used::Values), remarks::written(sheet))?;
    if let Some(offset) = offset
        && asked.cell_count() == 1
    {
        let (grid, mut remarks) = read_piece(sheet, asked, &written).await?;
        let remarks = remarks.remove(&asked.first).unwrap_or_default();
        let whole =
            describe_with_remarks(grid.at(asked.first), &remarks, book.date_system, usize::MAX);
        return Ok(long_cell(&whole.unwrap_or_default(), offset));
    }
    let corners = used.into_iter().flat_map(|used| [used.first, used.last]);
    let used = Area::around(corners.chain(written.keys().copied()));
    let area = match used.and_then(|used| used.intersection(asked)) {
        _ if asked.cell_count() <= u64::from(PAGE_CELLS) => asked,
        Some(area) => area,
        None => return Ok(format!("{}: that range is empty.", sheet.title())),
    };

    let mut page = Page::new(RESULT_LIMIT - 3 * MAX_NOTE_LENGTH);
    let remark = if area == asked { "" } else { ", outside of which the range is empty" };
    page.push(&format!("{}, {area}{remark}:", sheet.title()));
    let next = list_rows(sheet, area, &written, book.date_system, &mut page).await?;

    let last_row = match next {
        Some(next) if next.column == area.first.column => (next.row - 1).max(area.first.row),
        Some(next) => next.row,
        None => area.last.row,
    };
    let shown = Area { last: Position { row: last_row, ..area.last }, ..area };
    let mut result = page.finish(next.map(|next| left_out(sheet, area, next)));
    let (notes, look) =
        futures::try_join!(layout_notes(sheet, shown), surroundings::around(sheet, shown))?;
    book.looks.record(&sheet.reference(), look);
    for note in notes {
        result += &format!("\n{}", clip(&note, MAX_NOTE_LENGTH - 1));
    }
    Ok(result)
}

async fn read_piece(sheet: &Sheet, piece: Area, written: &Remarks) -> Result<(Grid, Remarks)> {
    let grid = cells::grid(sheet, piece, Detail::ValuesAndText);
    let (grid, mut remarks) = futures::try_join!(grid, remarks::links_and_effects(sheet, piece))?;
    remarks::add_written(&mut remarks, written, piece);
    Ok((grid, remarks))
}

fn long_cell(whole: &str, offset: usize) -> String {
    let rest: String = whole.chars().skip(offset).collect();
    let shown = clip(&rest, RESULT_LIMIT - 100);
    if shown == rest {
        return shown;
    }
    // The last character that is shown is the ellipsis.
    format!("{shown}\nRead on with offset {}.", offset + shown.chars().count() - 1)
}

/// Adds rows while they fit, and gives the first cell that is left out. Only the first row is ever
/// split, so that a page always makes progress.
async fn list_rows(
    sheet: &Sheet,
    area: Area,
    written: &Remarks,
    date_system: DateSystem,
    page: &mut Page,
) -> Result<Option<Position>> {
    let max_length = if area.cell_count() == 1 { RESULT_LIMIT / 3 } else { MAX_CELL_LENGTH };
    let mut unread = Some(area);
    let mut has_rows = false;
    for step in STEP_CELLS {
        let Some(rest) = unread else { break };
        let piece = rest.corner((step / area.width()).max(1), area.width());
        let (grid, remarks) = read_piece(sheet, piece, written).await?;
        for row in describe_rows(&grid, &remarks, date_system, max_length) {
            if !has_rows {
                has_rows = true;
                let (shown, cut_off) = row.cells.split_at(fitting_cells(&row.cells, page.room()));
                page.push(&clip(&join_cells(shown), page.room() - 1));
                if let Some(cell) = cut_off.first() {
                    return Ok(Some(cell.at));
                }
            } else if !page.push(&join_cells(&row.cells)) {
                return Ok(Some(Position { row: row.number, ..area.first }));
            }
        }
        unread = area.rows_from(piece.last.row + 1);
    }
    if !has_rows {
        page.push("Every cell read is empty.");
    }
    Ok(unread.map(|rest| rest.first))
}

/// How many of the cells fit on a line of this length. The answer is at least one.
fn fitting_cells(cells: &[DescribedCell], room: usize) -> usize {
    let mut length = 0;
    let fitting = cells.iter().take_while(|cell| {
        length += cell.text.encode_utf16().count() + CELL_SEPARATOR.len();
        length <= room
    });
    fitting.count().max(1)
}

fn left_out(sheet: &Sheet, area: Area, next: Position) -> String {
    let mut parts = Vec::new();
    let mut next_row = next.row;
    if next.column > area.first.column {
        parts.push(Area::new(next.row, next.column, next.row, area.last.column));
        next_row += 1;
    }
    parts.extend(area.rows_from(next_row));
    let parts = list(parts.iter().map(|part| part.on(&sheet.name)), 2);
    format!("Not shown: {parts}. Read that next if you need it.")
}

/// Notes on what cannot be seen in the values.
async fn layout_notes(sheet: &Sheet, area: Area) -> Result<Vec<String>> {
    let (merges, hidden) = futures::join!(find_merges(sheet, area), hidden::notes(sheet, area));
    let merges = match merges {
        Ok(merges) => list(merges.iter().map(Area::to_string), 30),
        Err(_) => "unknown".to_owned(),
    };
    let merged = (!merges.is_empty()).then(|| format!("Merged: {merges}"));
    Ok(merged.into_iter().chain(hidden?).collect())
}

/// The cases of the tools that write read their results with this one.
pub fn cases(_: &Excel) -> Vec<Case> {
    Vec::new()
}
