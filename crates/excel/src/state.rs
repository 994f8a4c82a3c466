//! Excel's `<doc_state>` and `<user_selection>`, in three round trips. Neither loads a whole sheet.

use deskhand_base::Result;
use deskhand_base::changes::JobControl;
use deskhand_base::limits::{DOC_STATE_LIMIT, SELECTION_LIMIT};
use deskhand_base::model_types::Snapshot;
use deskhand_base::text::{Page, clip, count, list, sample};
use futures::future::{OptionFuture, try_join, try_join_all};

use super::a1::Area;
use super::book::Book;
use super::grid::{self, Detail, Grid};
use super::overview::{self, Overview};
use super::sheet::{RequestContext, Sheet};
use crate::bindings::{Application, CultureInfo, RangeAreas, Worksheet};
use deskhand_office::Class;
use deskhand_tools::DocumentState;

const PREVIEWED_SHEETS: usize = 12;
const PREVIEWED_CELLS: u32 = 240;
const PREVIEWED_COLUMNS: u32 = 20;
const LONGEST_CELL: usize = 60;

pub async fn read(
    office: &deskhand_office::Office,
    today: chrono::NaiveDate,
) -> Result<DocumentState> {
    let excel = RequestContext::open(office, &JobControl::default()).await?;
    let RequestContext { batch, root, .. } = &excel;
    let (book, locale, focus, selected) = futures::join!(
        Book::on(&excel),
        batch.ask(|| (
            root.application().culture_info().load(CultureInfo::NAME),
            root.application().load(Application::DECIMAL_SEPARATOR)
        )),
        // These throw while a chart sheet is active, or a chart is selected.
        batch.ask(|| root.worksheets().get_active_worksheet().load(Worksheet::ID)),
        batch.ask(|| root.get_selected_ranges().load(RangeAreas::ADDRESS)),
    );
    let (book, (locale, decimal), focus) = (book?, locale?, focus.ok());
    let overviews = overview::read(&book).await?;

    let active = book.sheets.iter().position(|sheet| Some(&sheet.id) == focus.as_ref());
    let selected = active.zip(selected.ok()).map(|(active, address)| {
        selection(&book, &book.sheets[active], &overviews[active], address)
    });
    let locale =
        format!("Today is {today}. Locale {locale}, which shows decimals with “{decimal}”");
    let (state, selection) = try_join(state(&book, &overviews, active, &locale), async {
        OptionFuture::from(selected).await.transpose()
    })
    .await?;
    Ok(DocumentState { snapshot: Snapshot { state, selection }, focus })
}

async fn read_corner(sheet: &Sheet, area: Area) -> Result<Grid> {
    grid::read(
        sheet,
        area.corner(PREVIEWED_CELLS / area.width().min(PREVIEWED_COLUMNS), PREVIEWED_COLUMNS),
        Detail::Shown,
    )
    .await
}

async fn state(
    book: &Book,
    overviews: &[Overview],
    active: Option<usize>,
    locale: &str,
) -> Result<String> {
    let mut page = Page::new(DOC_STATE_LIMIT);
    let shown = active
        .map(|active| format!(" The active sheet is “{}”.", book.sheets[active].name))
        .unwrap_or_default();
    let dates = if book.calendar.first_year() == 1904 { " Dates count from 1904." } else { "" };
    page.push(&format!(
        "Excel workbook: {}. {locale}. Calculation is {:?}.{dates}{shown}",
        count(book.sheets.len(), "sheet"),
        book.calculation
    ));
    page.fill(
        Some(list(overview::visible_names(&book.names, 70), 15))
            .filter(|names| !names.is_empty())
            .map(|names| format!("Names: {names}")),
    );

    let lines: Vec<String> = overviews.iter().map(|overview| clip(&overview.line, 500)).collect();
    let listed = sample(&lines, page.room());
    let mut room =
        page.room() - listed.iter().map(|&index| Page::cost(&lines[index])).sum::<usize>();

    let order = active.iter().chain(listed.iter().filter(|&&index| Some(index) != active));
    let previewed: Vec<(usize, Area)> = order
        .filter_map(|&index| Some((index, overviews[index].used?)))
        .take(PREVIEWED_SHEETS)
        .collect();
    let grids =
        try_join_all(previewed.iter().map(|&(index, used)| read_corner(&book.sheets[index], used)))
            .await?;
    let mut previews = vec![Vec::new(); lines.len()];
    for (nth, (&(index, used), grid)) in previewed.iter().zip(grids).enumerate() {
        // The active sheet gets at least half of the room, and what a sheet leaves goes to the next.
        let share =
            room / (previewed.len() - nth).min(if Some(index) == active { 2 } else { usize::MAX });
        previews[index] = preview(book, &grid, used, share);
        room -= previews[index].iter().map(|line| Page::cost(line)).sum::<usize>();
    }
    for &index in &listed {
        page.fill([&lines[index]].into_iter().chain(&previews[index]));
    }
    Ok(page.finish(
        (listed.len() < lines.len())
            .then(|| "Some sheets are left out. list_worksheets has them all.".to_owned()),
    ))
}

/// The first rows that fit into `room`, and a last line unless that is all there is.
fn preview(book: &Book, grid: &Grid, whole: Area, room: usize) -> Vec<String> {
    const MORE: &str = "  … read_range has the rest";
    let all: Vec<String> =
        grid.lines(book.calendar, LONGEST_CELL).map(|line| format!("  {line}")).collect();
    let Some(mut room) = room.checked_sub(MORE.len() + 1) else { return Vec::new() };
    let fits =
        |line: &&String| room.checked_sub(Page::cost(line)).map(|left| room = left).is_some();
    let mut lines: Vec<String> = all.iter().take_while(fits).cloned().collect();
    if lines.len() < all.len() || grid.area != whole {
        lines.push(MORE.to_owned());
    }
    lines
}

async fn selection(
    book: &Book,
    sheet: &Sheet,
    overview: &Overview,
    address: String,
) -> Result<String> {
    let areas = Area::all_in(&address);
    let mut page = Page::new(SELECTION_LIMIT);
    page.push(&format!("Selected: {}", list(areas.iter().map(|area| area.on(&sheet.name)), 20)));
    let filled: Vec<Area> =
        areas.iter().filter_map(|area| area.overlap(overview.used?)).take(5).collect();
    let grids = try_join_all(filled.iter().map(|&area| read_corner(sheet, area))).await?;
    let share = page.room() / filled.len().max(1);
    if page.fill(grids.iter().zip(filled).flat_map(|(grid, area)| preview(book, grid, area, share)))
        == 0
    {
        page.push("It is empty.");
    }
    Ok(page.finish(None))
}
