//! A backup of all that deleting a sheet would destroy and that can be put back, and words for the
//! rest.
//!
//! As with a band, the backup is a list of changes that only watch. Undo adds the sheet again, and
//! writes back whatever differs.

use deskhand_base::Result;
use deskhand_base::text::list;

use super::{color_losses, undo_losses};
use crate::edit::objects::{
    ChartState, ConditionalFormats, DefinedName, FilterState, MergedAreas, ObjectEdit, ObjectKind,
    PrintSetup, TableState, Validations, WorkbookObject, WorksheetState,
};
use crate::edit::{CellContents, CellFormats, PatchBuilder, SheetChange, office_record};
use crate::model::a1::{Area, COLUMNS, Position};
use crate::model::band::{Axis, Band};
use crate::model::formula::{self, DeletedSheet};
use crate::model::limits::{MAX_FORMAT_BACKUP_CELLS, MAX_SHEET_BACKUP_CELLS};
use crate::model::text::same_name;
use crate::model::workbook::{NameInfo, SheetRef};
use crate::read::cells::{self, Detail};
use crate::read::objects::{ObjectLocation, ReadObject, referring_cells};
use crate::read::survey::{self, SheetSurvey};
use crate::read::{Book, Protection, Sheet, Used, cell_extras, patches, size_layer, try_join_all};

/// How many sheets are remembered, of which any may be gone, to put a sheet back behind.
const MAX_PRECEDING: usize = 10;

/// The sheet's state with its contents, its position, and its backup unless it is too large.
pub async fn read(book: &Book, sheet: &Sheet) -> Result<WorksheetState> {
    let identity = WorksheetState::named(&sheet.name).with_contents();
    let (mut state, backup) = futures::try_join!(identity.read_on(sheet), back_up(book, sheet))?;
    let position = book.sheets.iter().position(|other| other.id == sheet.id).unwrap_or_default();
    let preceding = book.sheets.iter().take(position).skip(position.saturating_sub(MAX_PRECEDING));
    state.position = Some(position as u32);
    state.preceding = preceding.map(Sheet::reference).collect();
    state.backup = backup;
    Ok(state)
}

/// The names by which formulas referred to a sheet of this state.
pub fn deleted_sheet(state: &WorksheetState) -> DeletedSheet {
    let tables = states_in::<TableState>(state).into_iter().map(|table| table.name).collect();
    DeletedSheet { name: state.name.clone().unwrap_or_default(), tables }
}

/// The objects of one kind in a backup.
pub fn states_in<T: WorkbookObject>(state: &WorksheetState) -> Vec<T> {
    let objects = state.backup.iter().flatten().filter_map(SheetChange::object);
    let of_kind = objects.filter(|object| object.kind == T::KIND);
    of_kind.filter_map(|object| object.states().ok()?.before).collect()
}

fn watching<T: WorkbookObject>(owner: &SheetRef, state: &T) -> SheetChange {
    SheetChange::new(owner.clone(), ObjectEdit::watching_all(state))
}

async fn back_up(book: &Book, sheet: &Sheet) -> Result<Option<Vec<SheetChange>>> {
    let (filled, used, surveys) = futures::try_join!(
        sheet.used_area(Used::Values),
        sheet.used_area(Used::ValuesOrFormats),
        survey::sheets(book)
    )?;
    let Some(own) = surveys.iter().find(|survey| survey.sheet.id == sheet.id) else {
        return Ok(None);
    };
    // Formulas that name a table need it, and a table can be made only over a header.
    let has_table_without_header = own.tables.iter().any(|table| !table.has_header);
    let formatted = used.filter(|used| used.cell_count() <= MAX_FORMAT_BACKUP_CELLS);
    let saved = formatted.or(filled);
    if has_table_without_header
        || saved.is_some_and(|all| all.cell_count() > MAX_SHEET_BACKUP_CELLS)
    {
        return Ok(None);
    }
    let tables = own.tables.iter().map(|table| table.name.clone()).collect();
    let deleted = DeletedSheet { name: sheet.name.clone(), tables };
    let owner = &sheet.reference();
    let tables = deleted.tables.iter().map(|name| TableState::named(name).read_on(sheet));
    let charts = own.charts.iter().map(|name| ChartState::named(name).read_on(sheet));
    let (tables, charts, cells, settings, sizes, elsewhere) = futures::try_join!(
        try_join_all(tables),
        try_join_all(charts),
        back_up_cells(sheet, saved, formatted),
        back_up_settings(sheet),
        back_up_sizes(sheet, used),
        back_up_references(book, sheet, &deleted, &surveys)
    )?;
    let mut backup = Vec::from_iter(tables.iter().map(|table| watching(owner, table)));
    backup.extend(cells.into_iter().chain(sizes).chain(settings).chain(elsewhere));
    let rebuildable = charts.iter().filter(|chart| chart.can_be_rebuilt());
    backup.extend(rebuildable.map(|chart| watching(owner, chart)));
    backup.retain(|change| change.object().is_some() || !change.is_empty());
    Ok(Some(backup))
}

/// Constants are kept apart from formulas, because they are restored first.
async fn back_up_cells(
    sheet: &Sheet,
    saved: Option<Area>,
    formatted: Option<Area>,
) -> Result<Vec<SheetChange>> {
    let owner = sheet.reference();
    let mut backup = Vec::new();
    let Some(saved) = saved else { return Ok(backup) };
    let merged = MergedAreas::within(saved).read_on(sheet).await?;
    if !merged.merges.is_empty() {
        backup.push(watching(&owner, &merged));
    }
    if let Some(area) = formatted {
        let formats = patches::watch(CellFormats::all(), sheet, area).await?;
        backup.push(SheetChange::new(owner.clone(), formats));
    }
    let mut constants = PatchBuilder::new(CellContents);
    let mut formulas = PatchBuilder::new(CellContents);
    for piece in cells::pieces(sheet, saved) {
        for (at, cell) in cells::grid(sheet, piece, Detail::Values).await?.iter() {
            let patch = if cell.content.is_formula() { &mut formulas } else { &mut constants };
            patch.push(at, cell.clone(), cell.clone());
        }
    }
    backup
        .extend([constants, formulas].map(|patch| SheetChange::new(owner.clone(), patch.finish())));
    Ok(backup)
}

async fn back_up_sizes(sheet: &Sheet, used: Option<Area>) -> Result<Vec<SheetChange>> {
    let last = used.map_or(Position::A1, |used| used.last);
    // Columns that are sized for what is yet to be entered lie just beyond the used range.
    let columns = Band { axis: Axis::Columns, first: 1, last: (last.column + 50).min(COLUMNS) };
    let rows =
        Band { axis: Axis::Rows, first: 1, last: last.row.min(MAX_FORMAT_BACKUP_CELLS as u32) };
    let watch = async |band: Band| {
        let layer = size_layer(sheet, band.axis).await?;
        Ok(SheetChange::new(
            sheet.reference(),
            patches::watch(layer, sheet, band.first_cells()).await?,
        ))
    };
    try_join_all([columns, rows].map(watch)).await
}

/// The sheet's rules, its filter and its print set-up.
async fn back_up_settings(sheet: &Sheet) -> Result<Vec<SheetChange>> {
    let owner = &sheet.reference();
    let (validations, conditional, filter, print) = futures::try_join!(
        Validations::within(Area::ALL).read_on(sheet),
        ConditionalFormats::within(Area::ALL).read_on(sheet),
        FilterState::of_sheet().find_on(sheet),
        PrintSetup::default().read_on(sheet)
    )?;
    let mut backup = vec![watching(owner, &print)];
    if !validations.blocks.is_empty() {
        backup.push(watching(owner, &validations));
    }
    if !conditional.rules.is_empty() {
        backup.push(watching(owner, &conditional));
    }
    backup.extend(filter.map(|filter| watching(owner, &filter)));
    Ok(backup)
}

/// The sheet's own names, and the names, formulas and validations elsewhere that refer to it.
async fn back_up_references(
    book: &Book,
    sheet: &Sheet,
    deleted: &DeletedSheet,
    surveys: &[SheetSurvey],
) -> Result<Vec<SheetChange>> {
    let referring = referring_cells(sheet, &deleted.tables).await?;
    let of_sheets = surveys.iter().map(|survey| (survey.sheet.clone(), &survey.names));
    let mut names = Vec::new();
    for (owner, all) in of_sheets.chain([(SheetRef::WORKBOOK, &book.names)]) {
        let is_lost = |name: &&NameInfo| owner.id == sheet.id || deleted.breaks(&name.formula);
        for name in all.iter().filter(is_lost).filter(|name| !is_excels_own(name)) {
            let location = ObjectLocation::new(&book.request, &owner);
            names.push(async move {
                let state = DefinedName::read(&location, &[DefinedName::named(&name.name)]).await?;
                Ok(state.map(|state| watching(&location.owner, &state)))
            });
        }
    }
    let mut backup = Vec::from_iter(try_join_all(names).await?.into_iter().flatten());

    for (name, positions) in referring {
        let other = book.sheet_named(&name)?;
        let mut formulas = PatchBuilder::new(CellContents);
        for cell in patches::scattered_cells(other, positions.into_iter()).await?.deltas() {
            if cell.after.content.formula().is_some_and(|text| deleted.breaks(text)) {
                formulas.push(cell.at, cell.after.clone(), cell.after);
            }
        }
        backup.push(SheetChange::new(other.reference(), formulas.finish()));
    }
    for other in surveys.iter().filter(|other| other.sheet.id != sheet.id) {
        for block in &other.validations {
            if office_record::formulas(&block.rule).iter().any(|text| deleted.breaks(text)) {
                let state = Validations { area: block.area, blocks: vec![block.clone()] };
                backup.push(watching(&other.sheet, &state));
            }
        }
    }
    Ok(backup)
}

/// Such names follow from other things, such as a filter or the print set-up.
fn is_excels_own(name: &NameInfo) -> bool {
    (!name.is_visible && name.name.starts_with('_'))
        || ["Print_Area", "Print_Titles"].contains(&name.name.as_str())
}

/// What rebuilding the sheet from `state` would not bring back, or `None` if it has no backup.
pub async fn losses(
    book: &Book,
    sheet: &Sheet,
    state: &WorksheetState,
) -> Result<Option<Vec<String>>> {
    let (Some(backup), Some(contents)) = (&state.backup, &state.contents) else { return Ok(None) };
    let name = &sheet.name;
    let deleted = deleted_sheet(state);
    let (used, protection, unmended) = futures::try_join!(
        sheet.used_area(Used::ValuesOrFormats),
        Protection::read(sheet),
        unmended_references(book, sheet, &deleted)
    )?;
    let mut losses = Vec::new();
    if !contents.others.is_empty() {
        let others = list(&contents.others, 5);
        losses.push(format!("“{name}” would come back without these: {others}"));
    }
    let rebuilt_charts = states_in::<ChartState>(state).len();
    if rebuilt_charts < contents.chart_count {
        losses.push(format!("the charts on “{name}” whose data Excel does not tell would be gone"));
    }
    if rebuilt_charts > 0 {
        losses.push(format!("the charts on “{name}” would come back in Excel's default look"));
    }
    let has =
        |kind| backup.iter().filter_map(SheetChange::object).any(|object| object.kind == kind);
    if has(ObjectKind::Table) {
        losses
            .push(format!("the tables on “{name}” may lose their filters and calculated columns"));
    }
    if has(ObjectKind::ConditionalFormats) {
        losses.push(ConditionalFormats::UNDO_LOSS.to_owned());
    }
    if protection.is_on() {
        losses.push(format!("“{name}” would come back unprotected"));
    }
    if !unmended.is_empty() {
        losses.push(format!("{} may keep changed references", list(unmended, 4)));
    }
    if let Some(used) = used {
        losses.extend(losses_in_cells(sheet, used, backup).await?);
        losses.push(color_losses::fixed_colors(&format!("“{name}”")));
        losses.push(format!(
            "any grouping, sparklines, page headers, default sizes or formats beyond {used} would \
             be gone"
        ));
    }
    Ok(Some(losses))
}

async fn losses_in_cells(sheet: &Sheet, used: Area, backup: &[SheetChange]) -> Result<Vec<String>> {
    let own = backup.iter().filter(|change| change.sheet.id == sheet.id);
    let mut formulas = Vec::new();
    let mut filled = None;
    let mut has_rich_values = false;
    for cell in own.filter_map(SheetChange::contents).flat_map(|patch| patch.deltas()) {
        if !cell.before.is_empty() {
            filled = Some(Area::grown(filled, cell.at));
        }
        if cell.before.content.is_formula() {
            formulas.push(cell.at);
        }
        has_rich_values |= cell.before.content.is_rich_value();
    }
    let mut losses = Vec::new();
    if used.cell_count() > MAX_FORMAT_BACKUP_CELLS {
        losses.push(undo_losses::TOO_MANY_FORMATS.to_owned());
    }
    let Some(filled) = filled else { return Ok(losses) };
    let (links, rich_text, arrays) = futures::try_join!(
        cell_extras::links(sheet, filled),
        cell_extras::rich_text(sheet, filled),
        cell_extras::legacy_array_cells(sheet, &formulas)
    )?;
    if !links.is_empty() {
        losses.push(format!("the links in {} would be gone", undo_losses::list_cells(&links)));
    }
    losses.extend(undo_losses::rich_text(&rich_text));
    losses.extend(undo_losses::legacy_arrays(&arrays));
    losses.extend(has_rich_values.then(|| undo_losses::RICH_VALUES.to_owned()));
    Ok(losses)
}

/// What refers, or may refer, to the sheet from elsewhere and is not in its backup.
pub async fn unmended_references(
    book: &Book,
    sheet: &Sheet,
    deleted: &DeletedSheet,
) -> Result<Vec<String>> {
    let refers = |text: &str| deleted.breaks(text);
    let mut titles = Vec::new();
    for object in survey::referring_objects(book).await?.iter() {
        if object.sheet_id != sheet.id && object.references.iter().any(|text| refers(text)) {
            titles.push(object.title.clone());
        }
    }
    // A span of sheets that ends in this one shrinks.
    for (name, positions) in referring_cells(sheet, &[]).await? {
        let cells =
            patches::scattered_cells(book.sheet_named(&name)?, positions.into_iter()).await?;
        for cell in cells.deltas() {
            let text = cell.after.content.formula().unwrap_or_default();
            if !refers(text)
                && formula::sheets(text).iter().any(|named| same_name(named, &sheet.name))
            {
                titles.push(cell.at.area().on(&name));
            }
        }
    }
    Ok(titles)
}
