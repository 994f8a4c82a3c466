//! `sort_range`: has Excel sort the rows of a range.

use deskhand_base::approval::Risk;
use deskhand_base::changes::Plan;
use deskhand_base::text::count;
use deskhand_base::{Failure, Result};
use deskhand_tools::self_test::Case;
use deskhand_tools::{About, Context, Tool};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::edit::{
    CellContents, CellFormats, Command, FormatProperty, Patch, PatchBuilder, RowMoves, WorkbookEdit,
};
use crate::model::a1::{Area, column_letters, column_number};
use crate::model::cell::Content;
use crate::model::data::{DataTable, SortKey, compare_rows};
use crate::model::formula;
use crate::model::sorting::sort_by;
use crate::plan::constraints::RangeConstraints;
use crate::plan::undo_losses::{self, list_cells};
use crate::plan::{Draft, row_move_effects};
use crate::read::{Book, Permission, Sheet, SheetRange, cell_extras, patches, records};
use crate::self_test::setups::{READ_VALUES, on_sales};
use crate::verify::new_errors;
use crate::{Excel, NEEDS};

/// Excel's limit for one sort.
const MAX_KEYS: usize = 64;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Arguments {
    /// All columns of the table.
    range: String,
    keys: Vec<Key>,
    has_header: bool,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Key {
    /// Its letters.
    column: String,
    descending: Option<bool>,
}

pub fn tool(excel: &Excel) -> Tool {
    let about = About {
        name: "sort_range",
        title: "Sort rows",
        description: "Sorts the rows of a range, with their formatting.",
        needs: NEEDS,
    };
    Tool::writes(about, Risk::Medium, excel, plan)
}

async fn plan(
    excel: Excel,
    Arguments { range, keys, has_header }: Arguments,
    context: Context,
) -> Result<Plan<WorkbookEdit>> {
    if !(1..=MAX_KEYS).contains(&keys.len()) {
        return Err(Failure::invalid(format!("A sort has 1 to {MAX_KEYS} keys.")));
    }
    let book = Book::open(&excel, &context).await?;
    let SheetRange { sheet, area: whole } = if has_header {
        records::locate(&book, &range).await?
    } else {
        book.locate(&range).await?
    };
    let Some(body) = whole.rows_from(whole.first.row + u32::from(has_header)) else {
        return Err(Failure::invalid(format!("{whole} has only a header.")));
    };
    // That address is our own, and holds for the workbook as it is.
    let given = book.named_areas.take();
    let (_, table) = records::from_range(&book, &body.on(&sheet.name), false).await?;
    book.named_areas.replace(given);
    let area = table.body;
    let keys: Vec<SortKey> = keys.iter().map(|key| key.resolve(area)).collect::<Result<_>>()?;
    book.note_columns(sheet, keys.iter().map(|key| area.first.column + key.column as u32));

    let (constraints, known_errors, excel_tables, left_behind) = futures::try_join!(
        RangeConstraints::read(sheet, area),
        new_errors::read_known(&book),
        book.table_infos(),
        row_move_effects::left_behind_remark(sheet, area)
    )?;
    constraints.protection.require(Permission::Sort, "sorting")?;
    constraints.require_movable_rows()?;
    for info in excel_tables {
        if info.overlaps(&sheet.name, area) && !info.body().covers(area) {
            let name = info.name;
            let message = format!("{area} takes in more than the rows of the table {name}.");
            return Err(Failure::invalid(message).advise(format!("Sort {name}, with has_header.")));
        }
    }

    let mut draft = Draft::recalculating(&book, known_errors);
    let mut edit = draft.edit_of_area(sheet, area);
    edit.remarks.extend(left_behind);
    let predicted = predicted_contents(&table, &keys)?;
    edit.moves = RowMoves::of_sort(area, &predicted);
    edit.add(predicted);
    add_side_effects(sheet, &table, &constraints, &mut edit, &mut draft).await?;
    edit.command = Some(Command::Sort { area, keys });
    edit.only_moves_rows = true;
    draft.push(sheet, edit);
    draft.finish(format!("Sort {}", count(table.rows.len(), "row")), "").await
}

impl Key {
    fn resolve(&self, area: Area) -> Result<SortKey> {
        let left = area.first.column;
        let right = area.last.column;
        match column_number(self.column.trim()) {
            Some(number) if (left..=right).contains(&number) => Ok(SortKey {
                column: (number - left) as usize,
                is_descending: self.descending == Some(true),
            }),
            _ => {
                let [left, right] = [left, right].map(column_letters);
                Err(Failure::invalid(format!("“{}” is no column of {area}.", self.column))
                    .advise(format!("Give letters from {left} to {right}.")))
            }
        }
    }
}

/// The outcome, for the card. Excel's own order can differ in accents and punctuation, so what it
/// does is read back.
fn predicted_contents(table: &DataTable, keys: &[SortKey]) -> Result<Patch<CellContents>> {
    let mut sorted = Vec::from_iter(&table.rows);
    sort_by(&mut sorted, |one, other| compare_rows(one, other, keys));
    if sorted.is_sorted_by_key(|row| row.number) {
        return Err(Failure::invalid("The rows are in that order already."));
    }
    let mut builder = PatchBuilder::new(CellContents);
    for (old, new) in table.rows.iter().zip(sorted) {
        let down = old.number as i32 - new.number as i32;
        let positions = table.body.row(old.number).positions();
        for (at, (before, after)) in positions.zip(old.cells.iter().zip(&new.cells)) {
            let after = match after.content.formula().map(|text| formula::moved(text, down, 0)) {
                Some(Ok(moved)) => after.with_content(Content::Formula(moved.into())),
                _ => after.clone(),
            };
            builder.push(at, before.clone(), after);
        }
    }
    Ok(builder.finish())
}

/// Watches the formatting that moves along, and says what else the sort affects.
async fn add_side_effects(
    sheet: &Sheet,
    table: &DataTable,
    constraints: &RangeConstraints,
    edit: &mut WorkbookEdit,
    draft: &mut Draft<'_>,
) -> Result<()> {
    let area = table.body;
    let mut across_rows = Vec::new();
    let mut possible_arrays = Vec::new();
    let mut has_rich_values = false;
    for (at, cell) in area.positions().zip(table.rows.iter().flat_map(|row| &row.cells)) {
        has_rich_values |= cell.content.is_rich_value();
        let Some(text) = cell.content.formula() else { continue };
        // A sort moves a formula as copying does, which is harmless only within its own row.
        let own_row = at.row..=at.row;
        if formula::moved(text, 1, 0) != formula::moved_within(text, &sheet.name, &own_row, 1) {
            across_rows.push(at);
        }
        if constraints.has_array_formulas {
            possible_arrays.push(at);
        }
    }
    if !across_rows.is_empty() {
        edit.remarks.push(format!(
            "The formulas in {} refer to other rows, and may give other results.",
            list_cells(&across_rows)
        ));
    }

    let (uneven, annotations, rich_text, arrays) = futures::try_join!(
        row_move_effects::unevenly_formatted(sheet, area),
        undo_losses::links_and_comments(sheet, area),
        cell_extras::rich_text(sheet, area),
        cell_extras::legacy_array_cells(sheet, &possible_arrays)
    )?;
    if !arrays.is_empty() {
        let cells = list_cells(&arrays);
        return Err(Failure::invalid(format!("The array formulas in {cells} cannot be sorted.")));
    }
    for subject in annotations {
        draft.lose(format!("{subject} would stay in their new rows"));
    }
    if let Some(loss) = undo_losses::rich_text(&rich_text) {
        draft.lose(loss);
    }
    if has_rich_values {
        draft.lose(undo_losses::RICH_VALUES);
    }
    let Some(uneven) = uneven else {
        draft.lose("fonts and fills would stay in their new rows");
        return Ok(());
    };
    for part in uneven {
        let layer = CellFormats { properties: FormatProperty::MOVED_BY_SORT.to_vec() };
        edit.add(patches::watch(layer, sheet, part).await?);
    }
    Ok(())
}

pub fn cases(_: &Excel) -> Vec<Case> {
    vec![
        on_sales(
            "Sort under a header",
            "sort_range",
            r#"{"range":"A1:D4","keys":[{"column":"C"}],"has_header":true}"#,
        )
        .shows("read_range", READ_VALUES, &["A1 \"Region\"", "C2 10 | D2 =C2*2 → 20"]),
    ]
}
