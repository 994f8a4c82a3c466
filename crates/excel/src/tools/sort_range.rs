use std::cmp::Ordering;

use deskhand_base::approval::Risk;
use deskhand_base::changes::Plan;
use deskhand_base::text::count;
use deskhand_base::{Failure, Result};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::NEEDS;
use crate::a1::{column_letters, column_number};
use crate::book::Book;
use crate::cell::Content;
use crate::data::{Frame, Row, locate_records, order};
use crate::draft::Draft;
use crate::edit::{Action, Aspect, Body, BookEdit, Builder, Entries, KnownErrors, Looks, Patch};
use crate::sheet::Sheet;
use crate::terrain::Terrain;
use crate::{extras, formula, moving};
use deskhand_tools::{About, Context, Tool};

/// Excel's own limit.
const MOST_KEYS: usize = 64;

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

pub fn tool(excel: &crate::Excel) -> Tool {
    let about = About {
        name: "sort_range",
        title: "Sort rows",
        description: "Sorts the rows of a range, with their formatting.",
        needs: NEEDS,
    };
    Tool::writes(about, Risk::Medium, excel, plan)
}

async fn plan(
    excel: crate::Excel,
    Arguments { range, keys, has_header }: Arguments,
    context: Context,
) -> Result<Plan<BookEdit>> {
    if !(1..=MOST_KEYS).contains(&keys.len()) {
        return Err(Failure::invalid(format!("A sort has 1 to {MOST_KEYS} keys.")));
    }
    let book = Book::open(&excel, &context).await?;
    let (sheet, whole) =
        if has_header { locate_records(&book, &range).await? } else { book.locate(&range).await? };
    let body = whole
        .rows_from(whole.first.row + u32::from(has_header))
        .ok_or_else(|| Failure::invalid(format!("{whole} has only a header.")))?;
    let (_, frame) = Frame::read(&book, &body.on(&sheet.name), false).await?;
    let area = frame.body;
    let key = |Key { column, descending }: &Key| match column_number(column.trim())
        .filter(|it| (area.first.column..=area.last.column).contains(it))
    {
        Some(number) => Ok((number, *descending == Some(true))),
        None => {
            Err(Failure::invalid(format!("“{column}” is no column of {area}.")).advise(format!(
                "Give letters from {} to {}.",
                column_letters(area.first.column),
                column_letters(area.last.column)
            )))
        }
    };
    let keys = keys.iter().map(key).collect::<Result<Vec<_>>>()?;

    let (terrain, errors, tables, beside) = futures::try_join!(
        Terrain::read(sheet, area),
        KnownErrors::read(&book),
        book.table_infos(),
        moving::left_behind(sheet, area)
    )?;
    terrain.protection.allow("allowSort", "sorting")?;
    moving::refuse_obstacles(&terrain)?;
    let mut cut =
        tables.iter().filter(|it| it.sheet == sheet.name && it.area.overlap(area).is_some());
    if let Some(table) = cut.find(|it| !it.body().covers(area)) {
        return Err(Failure::invalid(format!(
            "{area} takes in more than the rows of the table {}.",
            table.name
        ))
        .advise(format!("Sort {}, with has_header.", table.name)));
    }
    let (mut draft, mut edit) = (
        Draft::calculating(&book, Some(errors)),
        BookEdit::new(&book, sheet.reference(), Some(area)),
    );
    edit.remarks.extend(beside);
    edit.add(Body::Cells(foresee(&frame, &keys)?));
    weigh(sheet, &frame, &terrain, &mut edit, &mut draft).await?;
    (edit.action, edit.only_moves) = (Some(Action::Sort(area, keys)), true);
    draft.push(sheet, edit);
    draft.finish(format!("Sort {}", count(frame.rows.len(), "row")), "")
}

/// For the card. Excel's own order can differ in accents and punctuation, and is read back.
fn foresee(frame: &Frame, keys: &[(u32, bool)]) -> Result<Patch<Entries>> {
    let compare = |a: &&Row, b: &&Row| {
        let by = |&(column, descends): &(u32, bool)| {
            let index = (column - frame.body.first.column) as usize;
            order(&a.cells[index], &b.cells[index], descends)
        };
        keys.iter().map(by).find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
    };
    let mut sorted = Vec::from_iter(&frame.rows);
    sorted.sort_by(compare);
    if sorted.is_sorted_by_key(|row| row.number) {
        return Err(Failure::invalid("The rows are in that order already."));
    }
    let mut cells = Builder::new(Entries);
    for (old, new) in frame.rows.iter().zip(sorted) {
        for ((at, before), after) in
            frame.body.row(old.number).positions().zip(&old.cells).zip(&new.cells)
        {
            let moved = after.content.formula().and_then(|text| {
                formula::moved(text, old.number as i32 - new.number as i32, 0).ok()
            });
            cells.push(
                at,
                before.clone(),
                moved.map_or_else(
                    || after.clone(),
                    |text| after.holding(Content::Formula(text.into())),
                ),
            );
        }
    }
    Ok(cells.finish())
}

async fn weigh(
    sheet: &Sheet,
    frame: &Frame,
    terrain: &Terrain,
    edit: &mut BookEdit,
    draft: &mut Draft,
) -> Result<()> {
    let (area, cells) =
        (frame.body, || frame.body.positions().zip(frame.rows.iter().flat_map(|row| &row.cells)));
    let formulas = || cells().filter_map(|(at, cell)| Some((at, cell.content.formula()?)));
    let strays = formulas().filter(|(at, text)| {
        formula::moved(text, 1, 0)
            != formula::moved_within(text, &sheet.name, &(at.row..=at.row), 1)
    });
    let strays = Vec::from_iter(strays.map(|it| it.0));
    edit.remarks.extend((!strays.is_empty()).then(|| {
        format!(
            "The formulas in {} refer to other rows, and may give other results.",
            extras::named(&strays)
        )
    }));

    let arrays = Vec::from_iter(formulas().filter(|_| terrain.has_arrays).map(|it| it.0));
    let (varied, attached, rich_text, arrays) = futures::try_join!(
        moving::varied(sheet, area),
        extras::attached(sheet, area),
        extras::rich_text(sheet, area),
        extras::legacy_arrays(sheet, &arrays)
    )?;
    if !arrays.is_empty() {
        return Err(Failure::invalid(format!(
            "The array formulas in {} cannot be sorted.",
            extras::named(&arrays)
        )));
    }
    draft
        .losses
        .extend(attached.into_iter().map(|what| format!("{what} would stay in their new rows")));
    draft.losses.extend(extras::rich_text_loss(&rich_text));
    draft.losses.extend(
        cells()
            .any(|it| matches!(it.1.content, Content::Rich(_)))
            .then(|| "pictures and data types would come back as text".to_owned()),
    );
    draft.losses.extend(
        varied.is_none().then(|| "fonts and fills would stay in their new rows".to_owned()),
    );
    for part in varied.into_iter().flatten() {
        edit.add(Body::Looks(Patch::watch(Looks(Aspect::MOVING.to_vec()), sheet, part).await?));
    }
    Ok(())
}
