//! Excel's `<doc_state>` and `<user_selection>`. Neither loads a whole sheet.

use deskhand_core::Result;
use deskhand_core::agent::envelope::{DOC_STATE_LIMIT, SELECTION_LIMIT, Snapshot};
use deskhand_core::text::{Page, clip, count, list, sample};

use super::a1::Area;
use super::book::{Book, Overview, Sheet};
use super::grid;
use crate::office::excel::{Application, CultureInfo, NamedItem, RangeAreas, Worksheet};
use crate::office::{Class, Collection};
use crate::tools::Reading;

const PREVIEWED_SHEETS: usize = 12;
const PREVIEWED_CELLS: u32 = 240;
const PREVIEWED_COLUMNS: u32 = 20;
const LONGEST_CELL: usize = 60;

pub async fn read() -> Result<Reading> {
    let book = Book::open().await?;
    let overviews = book.overviews().await?;
    // These throw while a chart sheet is active, or a chart is selected.
    let focus = book.batch.read(book.root.worksheets().get_active_worksheet().load(Worksheet::ID)).await.ok();
    let selected = book.batch.read(book.root.get_selected_ranges().load(RangeAreas::ADDRESS)).await.ok();

    let active = book.sheets.iter().position(|sheet| Some(&sheet.id) == focus.as_ref());
    let selection = match (active, selected) {
        (Some(active), Some(address)) => {
            Some(selection(&book, &book.sheets[active], &overviews[active], &address).await?)
        }
        _ => None,
    };
    let state = state(&book, &overviews, active).await?;
    Ok(Reading { snapshot: Snapshot { state, selection }, focus })
}

fn preview_of(area: Area) -> Area {
    area.corner(PREVIEWED_CELLS / area.width().min(PREVIEWED_COLUMNS), PREVIEWED_COLUMNS)
}

async fn state(book: &Book, overviews: &[Overview], active: Option<usize>) -> Result<String> {
    let application = book.root.application();
    let (locale, calculation, names) = book
        .batch
        .read((
            application.culture_info().load(CultureInfo::NAME),
            application.load(Application::CALCULATION_MODE),
            book.root.names().items((NamedItem::NAME, NamedItem::FORMULA, NamedItem::VISIBLE)),
        ))
        .await?;
    let mut page = Page::new(DOC_STATE_LIMIT);
    let shown =
        active.map(|active| format!(" The active sheet is “{}”.", book.sheets[active].name)).unwrap_or_default();
    page.push(&format!(
        "Excel workbook: {}. Locale {locale}. Calculation is {calculation:?}.{shown}",
        count(book.sheets.len(), "sheet")
    ));
    let names = names
        .iter()
        .filter(|(_, name)| name.2)
        .map(|(_, (name, formula, _))| clip(&format!("{name} {}", formula.as_str().unwrap_or_default()), 70));
    page.fill(Some(list(names, 15)).filter(|names| !names.is_empty()).map(|names| format!("Names: {names}")));

    let lines: Vec<String> = overviews.iter().map(|overview| clip(&overview.line, 500)).collect();
    let listed = sample(&lines, page.room());
    let mut room = page.room() - listed.iter().map(|&index| Page::cost(&lines[index])).sum::<usize>();

    let order = active.iter().chain(listed.iter().filter(|&&index| Some(index) != active));
    let previewed: Vec<(usize, Area)> =
        order.filter_map(|&index| Some((index, overviews[index].used?))).take(PREVIEWED_SHEETS).collect();
    let areas: Vec<_> = previewed.iter().map(|&(index, used)| (&book.sheets[index], preview_of(used))).collect();
    let mut previews = vec![Vec::new(); lines.len()];
    for (nth, (&(index, used), grid)) in previewed.iter().zip(grid::read(book, &areas).await?).enumerate() {
        // The active sheet gets at least half of the room, and what a sheet leaves goes to the next.
        let share = room / (previewed.len() - nth).min(if Some(index) == active { 2 } else { usize::MAX });
        previews[index] = preview(&grid, used, share);
        room -= previews[index].iter().map(|line| Page::cost(line)).sum::<usize>();
    }
    for &index in &listed {
        page.fill([&lines[index]].into_iter().chain(&previews[index]));
    }
    Ok(page.finish(
        (listed.len() < lines.len()).then(|| "Some sheets are left out. list_worksheets has them all.".to_owned()),
    ))
}

/// The first rows that fit into `room`, and a last line unless that is all there is.
fn preview(grid: &grid::Grid, whole: Area, room: usize) -> Vec<String> {
    const MORE: &str = "  … read_range has the rest";
    let all: Vec<String> = grid.lines(LONGEST_CELL).map(|line| format!("  {line}")).collect();
    let Some(mut room) = room.checked_sub(MORE.len() + 1) else { return Vec::new() };
    let fits = |line: &&String| room.checked_sub(Page::cost(line)).map(|left| room = left).is_some();
    let mut lines: Vec<String> = all.iter().take_while(fits).cloned().collect();
    if lines.len() < all.len() || grid.area != whole {
        lines.push(MORE.to_owned());
    }
    lines
}

async fn selection(book: &Book, sheet: &Sheet, overview: &Overview, address: &str) -> Result<String> {
    let areas = Area::all_in(address);
    let mut page = Page::new(SELECTION_LIMIT);
    page.push(&format!("Selected: {}", list(areas.iter().map(|area| area.on(&sheet.name)), 20)));
    let filled: Vec<Area> = areas.iter().filter_map(|area| area.overlap(overview.used?)).take(5).collect();
    let grids = grid::read(book, &filled.iter().map(|&area| (sheet, preview_of(area))).collect::<Vec<_>>()).await?;
    let share = page.room() / filled.len().max(1);
    if page.fill(grids.iter().zip(filled).flat_map(|(grid, area)| preview(grid, area, share))) == 0 {
        page.push("It is empty.");
    }
    Ok(page.finish(None))
}
