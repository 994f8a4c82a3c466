use std::collections::BTreeMap;

use deskhand_base::approval::Risk;
use deskhand_base::changes::Plan;
use deskhand_base::text::{count, list};
use deskhand_base::{Failure, Result};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::NEEDS;
use crate::a1::{Area, Position};
use crate::book::Book;
use crate::cell::{Cell, Content, GENERAL};
use crate::data::{Frame, Row, Step, Tally};
use crate::draft::Draft;
use crate::edit::{Aspect, Body, BookEdit, Builder, KnownErrors, Look, Looks, Patch};
use crate::resolver::Resolver;
use crate::sheet::Sheet;
use crate::things::{Swap, Table, Thing};
use crate::writing::{Surroundings, Writing};
use crate::{extras, formula, grid, moving};
use deskhand_tools::{About, Context, Tool};

const MOST_STEPS: usize = 50;
const LEFT_NAMED: usize = 10;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Arguments {
    /// All columns of the table, with its header; or file:…, to import it.
    range: String,
    has_header: Option<bool>,
    #[serde(default)]
    steps: Vec<Step>,
    /// A cell at which to put the result as values, leaving the original.
    to: Option<String>,
}

pub fn tool(excel: &crate::Excel) -> Tool {
    let about = About {
        name: "transform_data",
        title: "Transform a table",
        description: "Cleans a table of any size in steps, and reports on each. Formulas stay. \
            When rows are removed, the others move up.",
        needs: NEEDS,
    };
    Tool::writes(about, Risk::Medium, excel, plan)
}

async fn plan(
    excel: crate::Excel,
    Arguments { range, has_header, steps, to }: Arguments,
    context: Context,
) -> Result<Plan<BookEdit>> {
    if steps.len() > MOST_STEPS {
        return Err(Failure::invalid(format!("One call takes at most {MOST_STEPS} steps.")));
    }
    let book = Book::open(&excel, &context).await?;
    let (sheet, mut frame) = Frame::of(&book, &context, &range, has_header != Some(false)).await?;
    let (original, mut tallies) =
        (sheet.filter(|_| to.is_none()).map(|sheet| (sheet, frame.clone())), Vec::new());
    for (step, number) in steps.iter().zip(1..) {
        context.job_control.report("Transforming", number - 1, steps.len() as u64);
        context.device.pause().await;
        let other = Frame::joined(&book, &context, step.join.as_ref()).await?;
        frame.notes.extend(other.iter().flat_map(|other| other.notes.clone()));
        tallies.push(
            step.run(&mut frame, other.as_ref())
                .map_err(|failure| failure.within(&format!("Step {number}")))?,
        );
    }
    frame.refuse_long_texts()?;
    let verb = if sheet.is_some() { "Transform" } else { "Import" };
    let mut draft = Draft::calculating(&book, Some(KnownErrors::read(&book).await?));
    let (sheet, first, mut edit) = match (to, original) {
        (Some(to), _) => {
            let (sheet, to) = book.locate(&to).await?;
            let first = Position { row: to.first.row + u32::from(frame.has_header), ..to.first };
            (sheet, first, copy(&book, sheet, to.first, &frame, &mut draft).await?)
        }
        (None, Some((sheet, original))) => (
            sheet,
            frame.body.first,
            replace(&book, sheet, original, &frame, &context, &mut draft).await?,
        ),
        (None, None) => {
            return Err(Failure::invalid("A file cannot be changed.")
                .advise("Give to: the cell at which to import it."));
        }
    };
    let (remarks, notes) = told(&tallies, &frame, first);
    let unchanged =
        format!("Nothing would change.\n{}", [&remarks[..], &notes].concat().join("\n"));
    edit.remarks.splice(0..0, remarks);
    let top = Position { row: first.row - u32::from(frame.has_header), ..first };
    let extent = Area::sized(
        top,
        (frame.rows.len() as u32 + first.row - top.row).max(1),
        frame.header.len() as u32,
    );
    edit.notes = [vec![format!("The data is now in {}.", extent.on(&sheet.name))], notes].concat();
    draft.push(sheet, edit);
    context.device.pause().await;
    draft.finish(format!("{verb} {}", count(frame.body.height() as usize, "row")), &unchanged)
}

/// For the person, and more for the model. The records end up from `first` on.
fn told(tallies: &[Tally], frame: &Frame, first: Position) -> (Vec<String>, Vec<String>) {
    let summary = Vec::from_iter(tallies.iter().map(|tally| tally.summary.as_str())).join(" ");
    let (mut remarks, mut notes) =
        (Vec::from_iter((!summary.is_empty()).then_some(summary)), Vec::new());
    for (tally, number) in tallies.iter().zip(1..) {
        notes.extend(
            (!tally.details.is_empty())
                .then(|| format!("Step {number}: {}", tally.details.join("; "))),
        );
        let mut left = BTreeMap::<&str, Vec<Position>>::new();
        for &(why, row, column) in &tally.left {
            let index = frame.rows.binary_search_by_key(&row, |row| row.number).ok();
            left.entry(why).or_default().extend(index.map(|index| Position {
                row: first.row + index as u32,
                column: first.column + column as u32,
            }));
        }
        for (why, cells) in left.into_iter().filter(|it| !it.1.is_empty()) {
            remarks.push(format!(
                "Left {} ({why}): {}.",
                count(cells.len(), "cell"),
                list(cells.iter().map(Position::to_string), LEFT_NAMED)
            ));
        }
    }
    remarks.extend(frame.notes.iter().cloned());
    (remarks, notes)
}

async fn copy(
    book: &Book,
    sheet: &Sheet,
    to: Position,
    frame: &Frame,
    draft: &mut Draft,
) -> Result<BookEdit> {
    let header = frame.has_header.then_some(&frame.header);
    let rows = Vec::from_iter(header.into_iter().chain(frame.rows.iter().map(|row| &row.cells)));
    let area = Area::sized(to, rows.len().max(1) as u32, frame.header.len() as u32);
    if area.cells() != (rows.len() * frame.header.len()) as u64 {
        return Err(Failure::invalid("The result is empty, or would run off the sheet."));
    }
    let value = |at: Position, before: &Cell| {
        let cell = &rows[(at.row - to.row) as usize][(at.column - to.column) as usize];
        Ok(Some(placed(Cell::new(cell.value().clone(), cell.format.clone()), before)))
    };
    let (writing, around) = Writing::over(book, sheet, area, value).await?;
    draft.warnings.extend(writing.displaced("overwrites"));
    draft.warn(
        rows.iter().copied().flatten().any(|cell| cell.content.formula().is_some()),
        "The copy has the results of formulas, not the formulas.",
    );
    writing.finish(book, sheet, &around, draft).await
}

/// A cell that a step made has no format of its own.
fn placed(cell: Cell, before: &Cell) -> Cell {
    if cell.format.is_empty() || cell.content == Content::Empty && &*cell.format == GENERAL {
        before.holding(cell.content)
    } else {
        cell
    }
}

async fn replace(
    book: &Book,
    sheet: &Sheet,
    original: Frame,
    frame: &Frame,
    context: &Context,
    draft: &mut Draft,
) -> Result<BookEdit> {
    let (Frame { body, header, mut rows, has_header, .. }, width) =
        (original, frame.header.len() as u32);
    let top = body.first.row - u32::from(has_header);
    let (area, removes) = (
        Area::sized(Position { row: top, ..body.first }, body.last.row - top + 1, width),
        frame.rows.len() < rows.len(),
    );
    rows.splice(0..0, has_header.then_some(Row { number: top, cells: header }));
    if width > body.width() {
        widen(sheet, area, body.last.column + 1, &mut rows).await?;
    }
    let around = Surroundings::read(book, sheet, area).await?;
    if removes {
        moving::refuse_obstacles(&around.terrain)?;
    }
    let (mut writing, records) = (Writing::new(), body.first.row..=body.last.row);
    for old in rows {
        if old.number % 10_000 == 0 {
            context.device.pause().await;
        }
        let new = match old.number.checked_sub(body.first.row) {
            Some(index) => frame
                .rows
                .get(index as usize)
                .map(|row| (&row.cells, old.number as i32 - row.number as i32)),
            None => Some((&frame.header, 0)),
        };
        for (index, (at, before)) in area.row(old.number).positions().zip(&old.cells).enumerate() {
            let after = match new.map(|(cells, down)| (&cells[index], down)) {
                Some((cell @ Cell { content: Content::Formula(text), .. }, down @ ..0)) => {
                    Cell::new(
                        Content::Formula(
                            formula::moved_within(text, &sheet.name, &records, down)?.into(),
                        ),
                        cell.format.clone(),
                    )
                }
                Some((cell, _)) => placed(cell.clone(), before),
                None => before.holding(Content::Empty),
            };
            writing.put(at, before, after);
        }
    }
    let mut edit = writing.finish(book, sheet, &around, draft).await?;
    if removes {
        edit.only_moves = true;
        move_up(sheet, frame, &around, &mut edit).await?;
        edit.remarks.extend(onlookers(book, sheet, body).await?);
    }
    Ok(edit)
}

/// Adds the cells of the new columns, which have to be empty.
async fn widen(sheet: &Sheet, area: Area, column: u32, rows: &mut [Row]) -> Result<()> {
    let added = Area { first: Position { column, ..area.first }, ..area };
    if let Some(filled) = sheet.filled(added).await? {
        return Err(Failure::invalid(format!(
            "The new columns need {added}, and there are values in {filled}."
        ))
        .advise("Take those into the range, insert columns, or give to."));
    }
    for piece in grid::pieces(sheet, added, grid::PIECE, "Reading cells") {
        for (at, cell) in grid::read(sheet, piece, grid::Detail::Values).await?.iter() {
            rows[(at.row - area.first.row) as usize].cells.push(cell.clone());
        }
    }
    Ok(())
}

/// What goes along with rows that move up, and what does not.
async fn move_up(
    sheet: &Sheet,
    frame: &Frame,
    around: &Surroundings,
    edit: &mut BookEdit,
) -> Result<()> {
    let (body, area) = (frame.body, around.terrain.area);
    let (varied, attached, beside) = futures::try_join!(
        moving::varied(sheet, body),
        extras::attached(sheet, body),
        moving::left_behind(sheet, area)
    )?;
    edit.remarks.extend(beside);
    edit.remarks.extend(
        attached.into_iter().map(|what| format!("Rows move up, but {what} stay where they are.")),
    );
    edit.remarks.extend(
        varied
            .is_none()
            .then(|| "Rows move up, but fonts and fills stay where they are.".to_owned()),
    );
    let aspects = Looks(
        Aspect::MOVING
            .into_iter()
            .filter(|it| !matches!(it, Aspect::Style | Aspect::NumberFormat))
            .collect(),
    );
    for part in varied.into_iter().flatten() {
        let looks: Vec<Look> = Patch::watch(aspects.clone(), sheet, part)
            .await?
            .deltas()
            .map(|it| it.before)
            .collect();
        let mut moved = Builder::new(aspects.clone());
        for (at, before) in part.positions().zip(&looks) {
            let from = frame
                .rows
                .get((at.row - body.first.row) as usize)
                .map(|row| &looks[part.index(Position { row: row.number, ..at })]);
            from.filter(|look| *look != before)
                .inspect(|look| moved.push(at, before.clone(), (*look).clone()));
        }
        edit.add(Body::Looks(moved.finish()));
    }
    if let Some(table) =
        around.tables.iter().find(|table| table.body() == body && !table.has_totals)
    {
        let (before, rows) = (
            Table::called(&table.name).on(sheet).await?,
            frame.rows.len().max(1) as u32 + u32::from(table.has_header),
        );
        let after = Table {
            area: Some(Area::sized(table.area.first, rows, area.width())),
            ..before.clone()
        };
        edit.parts.retain(|part| part.swap().is_none());
        edit.swap(Swap::new(Some(&before), Some(&after)));
    }
    Ok(())
}

/// A warning, if formulas outside `body` refer to some of its rows and not to all.
async fn onlookers(book: &Book, sheet: &Sheet, body: Area) -> Result<Option<String>> {
    let (resolver, mut found) = (Resolver::read(book).await?, Vec::new());
    let is_cut = |&(index, area): &(usize, Area)| {
        book.sheets[index].id == sheet.id
            && area.overlap(body).is_some_and(|part| part.height() < body.height())
    };
    for (index, other) in book.sheets.iter().enumerate() {
        grid::formulas(other, |at, formula| {
            let is_outside = other.id != sheet.id || !body.contains(at);
            found.extend(
                (is_outside && resolver.areas(formula, index, at).iter().any(is_cut))
                    .then(|| at.area().on(&other.name)),
            );
        })
        .await?;
    }
    Ok((!found.is_empty()).then(|| {
        format!(
            "The formulas in {} keep their addresses, and so may refer to other records.",
            list(found, 5)
        )
    }))
}
