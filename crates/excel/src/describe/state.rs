//! Excel's `<doc_state>` and `<user_selection>`, in three round trips. Neither loads a whole sheet.

use chrono::NaiveDate;
use deskhand_base::Result;
use deskhand_base::changes::JobControl;
use deskhand_base::limits::{DOC_STATE_LIMIT, SELECTION_LIMIT};
use deskhand_base::model_types::Snapshot;
use deskhand_base::text::{Page, clip, count, list, sample};
use deskhand_office::Class;
use deskhand_tools::DocumentState;
use futures::future::try_join;

use super::cells::{describe_rows, join_cells};
use super::overview::{sheet_line, visible_names};
use crate::Excel;
use crate::bindings::{Application, CultureInfo, RangeAreas, Worksheet};
use crate::edit::places;
use crate::model::a1::Area;
use crate::model::dates::DateSystem;
use crate::model::grid::Grid;
use crate::read::cells::{self, Detail};
use crate::read::overview::{self, SheetOverview};
use crate::read::remarks::{self, Remarks};
use crate::read::{Book, IndexedArea, RequestContext, Sheet, hidden, try_join_all};

const MAX_PREVIEWED_SHEETS: usize = 12;
const MAX_PREVIEWED_SELECTIONS: usize = 5;
const MAX_PREVIEWED_CELLS: u32 = 240;
const MAX_PREVIEWED_COLUMNS: u32 = 20;
const MAX_CELL_LENGTH: usize = 60;

pub async fn document_state(excel: &Excel, today: NaiveDate) -> Result<DocumentState> {
    let request = RequestContext::open(&excel.office, &JobControl::default()).await?;
    let workbook = &request.workbook;
    let load_locale = || {
        let name = workbook.application().culture_info().load(CultureInfo::NAME);
        (name, workbook.application().load(Application::DECIMAL_SEPARATOR))
    };
    let (book, locale, active_id, selected) = futures::join!(
        Book::read(&request),
        request.ask(load_locale),
        // These two throw while a chart sheet is active, or a chart is selected.
        request.ask(|| workbook.worksheets().get_active_worksheet().load(Worksheet::ID)),
        request.ask(|| workbook.get_selected_ranges().load(RangeAreas::ADDRESS)),
    );
    excel.looks.forget();
    let mut book = book?;
    book.looks = excel.looks.clone();
    let (locale, separator) = locale?;
    let active_id = active_id.ok();
    let overviews = overview::read(&book).await?;
    let active = book.sheets.iter().position(|sheet| Some(&sheet.id) == active_id.as_ref());

    let setting =
        format!("Today is {today}. Locale {locale}, which shows decimals with “{separator}”");
    let state = describe_workbook(&book, &overviews, active, &setting);
    let selection = async {
        let (Some(active), Ok(address)) = (active, selected) else { return Ok(None) };
        describe_selection(&overviews[active], &address, book.date_system).await.map(Some)
    };
    let (state, selection) = try_join(state, selection).await?;
    Ok(DocumentState { snapshot: Snapshot { state, selection }, focus: active_id })
}

/// `active` is the index of the active sheet.
async fn describe_workbook(
    book: &Book,
    overviews: &[SheetOverview<'_>],
    active: Option<usize>,
    setting: &str,
) -> Result<String> {
    let mut page = Page::new(DOC_STATE_LIMIT);
    page.push(&heading(book, active, setting));
    let names = list(visible_names(&book.names, 70), 15);
    if !names.is_empty() {
        page.push(&format!("Names: {names}"));
    }

    let lines: Vec<String> =
        overviews.iter().map(|overview| clip(&sheet_line(overview), 500)).collect();
    let listed = sample(&lines, page.room());
    let mut room = page.room() - total_cost(listed.iter().map(|&index| &lines[index]));

    let others = listed.iter().copied().filter(|&index| Some(index) != active);
    let previewed: Vec<IndexedArea> = (active.into_iter().chain(others))
        .filter_map(|sheet| Some(IndexedArea { sheet, area: overviews[sheet].used? }))
        .take(MAX_PREVIEWED_SHEETS)
        .collect();
    let corners = previewed.iter().map(|used| read_corner(&book.sheets[used.sheet], used.area));
    let corners = try_join_all(corners).await?;
    let mut previews = vec![Vec::new(); lines.len()];
    for (done, (used, corner)) in previewed.iter().zip(corners).enumerate() {
        let sheet = book.sheets[used.sheet].reference();
        book.looks.record(&sheet, places::Snapshot::of_corner(&corner.grid, used.area));
        // The active sheet gets at least half of the room. What a sheet leaves goes to the next.
        let remaining = previewed.len() - done;
        let shares = if Some(used.sheet) == active { remaining.min(2) } else { remaining };
        let preview = preview(&corner, used.area, room / shares, book.date_system);
        room -= total_cost(preview.iter());
        previews[used.sheet] = preview;
    }

    for &index in &listed {
        page.fill([&lines[index]].into_iter().chain(&previews[index]));
    }
    if listed.len() < lines.len() {
        let left_out = "Some sheets are left out. list_worksheets has them all.";
        return Ok(page.finish(Some(left_out.to_owned())));
    }
    Ok(page.finish(None))
}

fn heading(book: &Book, active: Option<usize>, setting: &str) -> String {
    let sheets = count(book.sheets.len(), "sheet");
    let mut heading =
        format!("Excel workbook: {sheets}. {setting}. Calculation is {:?}.", book.calculation);
    if book.date_system.first_year() == 1904 {
        heading += " Dates count from 1904.";
    }
    if let Some(active) = active {
        heading += &format!(" The active sheet is “{}”.", book.sheets[active].name);
    }
    heading
}

async fn describe_selection(
    overview: &SheetOverview<'_>,
    address: &str,
    date_system: DateSystem,
) -> Result<String> {
    let sheet = overview.sheet;
    let areas = Area::all_in(address);
    let mut page = Page::new(SELECTION_LIMIT);
    page.push(&format!("Selected: {}", list(areas.iter().map(|area| area.on(&sheet.name)), 20)));
    let filled: Vec<Area> = areas
        .iter()
        .filter_map(|area| area.intersection(overview.used?))
        .take(MAX_PREVIEWED_SELECTIONS)
        .collect();
    let corners = try_join_all(filled.iter().map(|&area| read_corner(sheet, area))).await?;
    let room = page.room() / filled.len().max(1);
    let lines = corners
        .iter()
        .zip(filled)
        .flat_map(|(corner, area)| preview(corner, area, room, date_system));
    if page.fill(lines) == 0 {
        page.push("It is empty.");
    }
    Ok(page.finish(None))
}

/// The first cells of an area.
struct Corner {
    grid: Grid,
    remarks: Remarks,
    /// Lines on its hidden rows and columns.
    hidden: Vec<String>,
}

async fn read_corner(sheet: &Sheet, area: Area) -> Result<Corner> {
    let rows = MAX_PREVIEWED_CELLS / area.width().min(MAX_PREVIEWED_COLUMNS);
    let area = area.corner(rows, MAX_PREVIEWED_COLUMNS);
    let (grid, remarks, hidden) = futures::try_join!(
        cells::grid(sheet, area, Detail::ValuesAndText),
        remarks::links_and_effects(sheet, area),
        hidden::notes(sheet, area),
    )?;
    Ok(Corner { grid, remarks, hidden })
}

/// The first rows of a corner of `whole` that fit into `room`, and a last line if there is more.
fn preview(corner: &Corner, whole: Area, room: usize, date_system: DateSystem) -> Vec<String> {
    const MORE: &str = "  … read_range has the rest";
    let mut lines = Vec::from_iter(corner.hidden.iter().map(|note| format!("  {note}")));
    let fixed = MORE.len() + 1 + total_cost(lines.iter());
    let Some(mut room) = room.checked_sub(fixed) else { return Vec::new() };
    let mut has_more = corner.grid.area != whole;
    for row in describe_rows(&corner.grid, &corner.remarks, date_system, MAX_CELL_LENGTH) {
        let line = format!("  {}", join_cells(&row.cells));
        let Some(room_left) = room.checked_sub(Page::cost(&line)) else {
            has_more = true;
            break;
        };
        room = room_left;
        lines.push(line);
    }
    if has_more {
        lines.push(MORE.to_owned());
    }
    lines
}

fn total_cost<'a>(lines: impl Iterator<Item = &'a String>) -> usize {
    lines.map(|line| Page::cost(line)).sum()
}
