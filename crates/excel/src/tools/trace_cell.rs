use std::collections::HashSet;

use deskhand_base::limits::RESULT_LIMIT;
use deskhand_base::text::{Page, count, list};
use deskhand_base::{Failure, Result};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::NEEDS;
use crate::a1::{Area, Position};
use crate::book::Book;
use crate::cell::Cell;
use crate::grid::{self, Detail};
use crate::resolver::Resolver;
use crate::sheet::Sheet;
use deskhand_tools::{About, Context, Tool};

/// Errors are followed further.
const DEEPEST: usize = 3;
const MOST_VISITED: usize = 150;
const ERRORS_FOLLOWED: usize = 3;
const DEPENDENTS_SHOWN: usize = 30;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Arguments {
    /// One cell.
    #[serde(alias = "cell")]
    range: String,
}

pub fn tool(excel: &crate::Excel) -> Tool {
    let about = About {
        name: "trace_cell",
        title: "Trace a cell",
        description: "Shows what a cell is calculated from, down to an error's root, and what uses it.",
        needs: NEEDS,
    };
    Tool::reads(about, excel, read)
}

async fn read(
    excel: crate::Excel,
    Arguments { range }: Arguments,
    context: Context,
) -> Result<String> {
    let book = Book::open(&excel, &context).await?;
    let (sheet, area) = book.locate(&range).await?;
    if area.cells() > 1 {
        return Err(Failure::invalid(format!("{area} is more than one cell.")));
    }
    let (resolver, home) = (
        Resolver::read(&book).await?,
        book.sheets.iter().position(|it| it.id == sheet.id).unwrap_or(0),
    );
    let Trace { lines, mut notes } = precedents(&book, &resolver, home, area).await?;

    let (mut all, mut users) = (0, Vec::new());
    for (index, other) in book.sheets.iter().enumerate() {
        grid::formulas(other, |at, formula| {
            if resolver
                .areas(formula, index, at)
                .iter()
                .any(|(used, cells)| *used == home && cells.covers(area))
            {
                users.extend((all < DEPENDENTS_SHOWN).then(|| at.area().on(&other.name)));
                all += 1;
            }
        })
        .await?;
    }
    notes.push(format!(
        "{} is used directly by {}: {}",
        area.on(&sheet.name),
        count(all, "formula"),
        list(users, DEPENDENTS_SHOWN)
    ));
    let mut page = Page::new(RESULT_LIMIT);
    page.fill(notes.iter().map(|note| note.trim_end_matches([':', ' '])));
    let is_cut = page.fill(&lines) < lines.len();
    Ok(page.finish(is_cut.then(|| "There is more. Trace one of the last cells.".to_owned())))
}

struct Trace {
    /// Each indented under the formula that uses it.
    lines: Vec<String>,
    notes: Vec<String>,
}

async fn precedents(
    book: &Book,
    resolver: &Resolver<'_>,
    home: usize,
    start: Area,
) -> Result<Trace> {
    let (mut open, mut seen) = (vec![(home, start, 0)], HashSet::new());
    let (mut lines, mut errors, mut is_indirect) =
        (Vec::new(), Vec::<(usize, String, bool)>::new(), false);
    while let Some((index, area, depth)) = open.pop_if(|_| lines.len() < MOST_VISITED) {
        let (sheet, indent) = (&book.sheets[index], "  ".repeat(depth.min(8)));
        let address = area.on(&sheet.name) + if sheet.is_hidden() { " (hidden sheet)" } else { "" };
        let (told, has_error, next) = if area.cells() == 1 {
            let cell = grid::read(sheet, area, Detail::Shown).await?.cells.remove(0);
            let formula = cell.content.formula().unwrap_or_default();
            is_indirect |=
                ["INDIRECT(", "OFFSET("].iter().any(|function| formula.contains(function));
            let next = if depth < DEEPEST || cell.is_error() {
                resolver.areas(formula, index, area.first)
            } else {
                Vec::new()
            };
            (
                cell.describe(book.calendar, 300).unwrap_or_else(|| "is empty".to_owned()),
                cell.is_error(),
                next,
            )
        } else {
            let (told, errors) = summary(book, sheet, area).await?;
            (told, !errors.is_empty(), errors.iter().map(|at| (index, at.area())).collect())
        };
        // An error that has one under it is no root.
        if let Some(parent) = errors
            .iter_mut()
            .rev()
            .find(|it| it.0 < depth)
            .filter(|it| has_error && it.0 + 1 == depth)
        {
            parent.2 = false;
        }
        if !seen.insert(address.clone()) {
            lines.push(format!("{indent}{address}, as above"));
            continue;
        }
        errors.extend(has_error.then(|| (depth, format!("{address} {told}"), true)));
        lines.push(format!("{indent}{address} {told}"));
        open.extend(next.into_iter().rev().map(|(index, area)| (index, area, depth + 1)));
    }
    let mut notes = Vec::new();
    match open.last() {
        Some((index, area, _)) => notes.push(format!(
            "The trace stops before {}. Trace on from there.",
            area.on(&book.sheets[*index].name)
        )),
        None => notes.extend(
            errors
                .iter()
                .filter(|it| it.2)
                .take(10)
                .map(|it| format!("An error starts in {}", it.1)),
        ),
    }
    notes.extend(
        is_indirect.then(|| "What INDIRECT or OFFSET points to is not followed.".to_owned()),
    );
    Ok(Trace { lines, notes })
}

/// With its first errors.
async fn summary(book: &Book, sheet: &Sheet, area: Area) -> Result<(String, Vec<Position>)> {
    let (mut filled, mut first, mut errors) = (0, Vec::new(), Vec::new());
    for piece in sheet
        .filled(area)
        .await?
        .map(|area| grid::scan(sheet, area))
        .transpose()?
        .into_iter()
        .flatten()
    {
        for (at, cell) in
            grid::read(sheet, piece, Detail::Values).await?.iter().filter(|it| !it.1.is_empty())
        {
            filled += 1;
            first.extend((filled <= 5).then(|| Cell::literal(cell, book.calendar, 30)));
            errors.extend((cell.is_error() && errors.len() < ERRORS_FOLLOWED).then_some(at));
        }
    }
    let more = if filled > first.len() { ", …" } else { "" };
    Ok((
        if filled == 0 {
            "is empty".to_owned()
        } else {
            format!("has {}: {}{more}", count(filled, "value"), first.join(", "))
        },
        errors,
    ))
}
