//! What the card says of deleting rows or columns: the formulas that it damages, and all that undo
//! has no way to put back.

use deskhand_base::Result;
use deskhand_base::text::{count, list};

use super::constraints::RangeConstraints;
use super::deletion_backup::{BandDeletion, ContentsBackup, Damage};
use super::{Draft, undo_losses};
use crate::edit::objects::{ConditionalFormats, ConditionalRule};
use crate::edit::{CellFormats, CellLayer, Patch, SheetChange, office_record};
use crate::model::a1::{Area, COLUMNS, ROWS};
use crate::model::band::{Axis, Band};
use crate::model::limits::MAX_FORMAT_BACKUP_CELLS;
use crate::read::objects::{ReadObject, find_validations};
use crate::read::{Protection, ReadLayer, Sheet, cell_extras, overview, try_join_all};

/// Sentences on what becomes of the formulas and the names that refer to the band.
pub async fn damage_remarks(
    deletion: &BandDeletion<'_>,
    backup: &ContentsBackup,
) -> Result<Vec<String>> {
    let mut broken = Vec::new();
    let mut shrunk = Vec::new();
    let mut add = |damage, place| match damage {
        Damage::Breaks => broken.push(place),
        Damage::Shrinks => shrunk.push(place),
    };
    for damaged in deletion.damaged_names().await? {
        add(damaged.damage, format!("the name {}", damaged.name));
    }
    for change in &backup.changes {
        let sheet = &change.sheet;
        for cell in change.contents().into_iter().flat_map(Patch::deltas) {
            let is_deleted =
                sheet.id == deletion.sheet.id && deletion.band.area().contains(cell.at);
            if !is_deleted
                && let Some(formula) = cell.before.content.formula()
                && let Some(damage) = deletion.damage(formula, &sheet.name)
            {
                add(damage, cell.at.area().on(&sheet.name));
            }
        }
    }
    let mut remarks = Vec::new();
    for (places, verb) in [(broken, "leaves #REF! in"), (shrunk, "shortens a range in")] {
        if !places.is_empty() {
            let formulas = count(places.len(), "formula");
            remarks.push(format!("This {verb} {formulas}: {}.", list(places, 8)));
        }
    }
    Ok(remarks)
}

/// Tells `draft` of all that undo would not bring back.
pub async fn name_losses(
    deletion: &BandDeletion<'_>,
    constraints: &RangeConstraints,
    backup: &ContentsBackup,
    draft: &mut Draft<'_>,
) -> Result<()> {
    let BandDeletion { book, sheet, band, .. } = *deletion;
    name_losses_in_cells(sheet, constraints, backup, draft).await?;

    let formatted_cells = backup.used.map_or(0, Area::cell_count).max(band.count().into());
    if formatted_cells > MAX_FORMAT_BACKUP_CELLS {
        draft.lose(undo_losses::TOO_MANY_FORMATS);
    } else if has_own_format(sheet, band).await? {
        draft.lose("formats of whole rows or columns would come back only in the used range");
    }
    if constraints.has_hidden_lines(band.axis) {
        draft.lose("what is hidden may have another size when shown");
    }
    let fate = "would keep a changed reference, or stop being an array formula";
    lose_all(draft, backup.damaged_arrays.iter().cloned(), fate);

    let cut_tables = deletion.tables.iter().filter(|table| {
        band.axis == Axis::Columns
            || band.area().covers(table.body())
            || (table.has_totals && band.contains(table.area.last.row))
    });
    let cut_tables = cut_tables.map(|table| format!("the table {}", table.name));
    lose_all(draft, cut_tables, "may lose its filter, totals or calculated columns");

    let overviews = overview::read(book).await?;
    let objects = overviews.iter().flat_map(|sheet| sheet.charts.iter().chain(&sheet.pivots));
    let objects = objects.map(|name| format!("“{name}”"));
    lose_all(draft, objects, "would keep any reference or place that this changes");

    let has_damaged_rules = book.sheets.iter().map(|other| damages_rules(deletion, other));
    let rules = (book.sheets.iter().zip(try_join_all(has_damaged_rules).await?))
        .filter(|(_, is_damaged)| *is_damaged)
        .map(|(other, _)| format!("the rules on “{}”", other.name));
    lose_all(draft, rules, "would keep their changed ranges");

    let rewritten: Vec<Sheet> =
        backup.changes.iter().map(|change| book.request.assume_sheet(&change.sheet)).collect();
    let protections = try_join_all(rewritten.iter().map(Protection::read)).await?;
    let protected = (rewritten.iter().zip(protections))
        .filter(|(_, protection)| protection.is_on())
        .map(|(other, _)| format!("“{}”", other.name));
    lose_all(draft, protected, "would have to be unprotected first");
    Ok(())
}

/// Names one loss for all of `subjects`, if there are any.
fn lose_all(draft: &mut Draft, subjects: impl Iterator<Item = String>, fate: &str) {
    let subjects = list(subjects, 4);
    if !subjects.is_empty() {
        draft.lose(format!("{subjects} {fate}"));
    }
}

async fn name_losses_in_cells(
    sheet: &Sheet,
    constraints: &RangeConstraints,
    backup: &ContentsBackup,
    draft: &mut Draft<'_>,
) -> Result<()> {
    let Some(used) = backup.used else { return Ok(()) };
    let mut possible_arrays = Vec::new();
    let mut has_rich_values = false;
    let own_cells = backup.changes.last().and_then(SheetChange::contents);
    for cell in own_cells.into_iter().flat_map(Patch::deltas) {
        if constraints.has_array_formulas && cell.before.content.is_formula() {
            possible_arrays.push(cell.at);
        }
        has_rich_values |= cell.before.content.is_rich_value();
    }
    let (annotations, rich_text, arrays) = futures::try_join!(
        undo_losses::links_and_comments(sheet, used),
        cell_extras::rich_text(sheet, used),
        cell_extras::legacy_array_cells(sheet, &possible_arrays)
    )?;
    lose_all(draft, annotations.into_iter(), "would be gone");
    if let Some(loss) = undo_losses::rich_text(&rich_text) {
        draft.lose(loss);
    }
    if let Some(loss) = undo_losses::legacy_arrays(&arrays) {
        draft.lose(loss);
    }
    if has_rich_values {
        draft.lose(undo_losses::RICH_VALUES);
    }
    Ok(())
}

/// Whether the band has formatting of whole lines that inserting it again would not bring back. Its
/// cells at the far edge of the sheet are compared with that of the line which new ones take after.
async fn has_own_format(sheet: &Sheet, band: Band) -> Result<bool> {
    let layer = CellFormats::all();
    let far_edge = match band.axis {
        Axis::Rows => Area::ALL.column(COLUMNS),
        Axis::Columns => Area::ALL.row(ROWS),
    };
    let far_cells = |band: Band| {
        let max_cells = layer.max_piece_cells();
        band.area().intersection(far_edge).unwrap_or(far_edge).corner(max_cells, max_cells)
    };
    // A new first line takes after none, and the last line stands for that.
    let template = band.axis.line(if band.first > 1 { band.first - 1 } else { band.axis.length() });
    let (own, template) = futures::try_join!(
        layer.read(sheet, far_cells(band)),
        layer.read(sheet, far_cells(template))
    )?;
    Ok(own.iter().any(|format| Some(format) != template.first()))
}

/// Whether the band cuts a conditional format of `sheet`, or what one of its rules refers to.
async fn damages_rules(deletion: &BandDeletion<'_>, sheet: &Sheet) -> Result<bool> {
    let (conditional, validations) = futures::join!(
        ConditionalFormats::within(Area::ALL).read_on(sheet),
        find_validations(sheet, Area::ALL)
    );
    let rules = conditional?.rules;
    // Validation rules that cannot be read are assumed to be damaged.
    let Ok(validations) = validations else { return Ok(true) };
    let mut areas = rules.iter().flat_map(|rule| &rule.areas);
    if sheet.id == deletion.sheet.id && areas.any(|area| deletion.band.cuts(*area)) {
        return Ok(true);
    }
    let of_validations = validations.iter().flat_map(|block| office_record::formulas(&block.rule));
    let mut formulas = rules.iter().flat_map(ConditionalRule::formulas).chain(of_validations);
    Ok(formulas.any(|formula| deletion.damage(formula, &sheet.name).is_some()))
}
