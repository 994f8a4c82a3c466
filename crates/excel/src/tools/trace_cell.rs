//! `trace_cell`: the precedents of a cell, down to the root of an error, and its dependents.

use std::collections::HashSet;

use deskhand_base::limits::RESULT_LIMIT;
use deskhand_base::text::{Page, count, list};
use deskhand_base::{Failure, Result};
use deskhand_tools::self_test::Case;
use deskhand_tools::{About, Context, Tool};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::describe::cells::describe_any_cell;
use crate::read::cells::{self, Detail};
use crate::read::{Book, IndexedArea, Resolver, SheetRange};
use crate::self_test::setups::on_sales;
use crate::{Excel, NEEDS};

/// Only errors are followed deeper than this.
const MAX_DEPTH: usize = 3;
const MAX_TRACE_LINES: usize = 150;
const MAX_ERRORS_FOLLOWED_IN_RANGE: usize = 3;
const MAX_VALUES_SHOWN_OF_RANGE: usize = 5;
const MAX_DEPENDENTS_SHOWN: usize = 30;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Arguments {
    /// One cell.
    #[serde(alias = "cell")]
    range: String,
}

struct Trace {
    /// Each precedent is indented under the formula that uses it.
    lines: Vec<String>,
    notes: Vec<String>,
}

/// A cell or a range that is yet to be looked at.
struct Pending {
    place: IndexedArea,
    depth: usize,
}

/// What a cell or a range turned out to hold.
struct Visit {
    description: String,
    has_error: bool,
    has_indirect_reference: bool,
    /// What to look at next: the precedents of a cell, or the first errors in a range.
    children: Vec<IndexedArea>,
}

struct TracedError {
    depth: usize,
    line: String,
    /// Whether none of its own precedents has an error.
    is_root: bool,
}

pub fn tool(excel: &Excel) -> Tool {
    let about = About {
        name: "trace_cell",
        title: "Trace a cell",
        description: "Shows what a cell is calculated from, down to an error's root, and what \
            uses it.",
        needs: NEEDS,
    };
    Tool::reads(about, excel, read)
}

async fn read(excel: Excel, Arguments { range }: Arguments, context: Context) -> Result<String> {
    let book = Book::open(&excel, &context).await?;
    let SheetRange { sheet, area } = book.locate(&range).await?;
    if area.cell_count() > 1 {
        return Err(Failure::invalid(format!("{area} is more than one cell.")));
    }
    let resolver = Resolver::read(&book).await?;
    let index = book.sheets.iter().position(|other| other.id == sheet.id).unwrap_or(0);
    let cell = IndexedArea { sheet: index, area };
    let Trace { lines, mut notes } = trace_precedents(&book, &resolver, cell).await?;
    notes.push(dependents_note(&book, &resolver, cell).await?);

    let mut page = Page::new(RESULT_LIMIT);
    page.fill(&notes);
    if page.fill(&lines) < lines.len() {
        return Ok(page.finish(Some("There is more. Trace one of the last cells.".to_owned())));
    }
    Ok(page.finish(None))
}

async fn dependents_note(
    book: &Book,
    resolver: &Resolver<'_>,
    cell: IndexedArea,
) -> Result<String> {
    let has_cell = |used: &IndexedArea| used.sheet == cell.sheet && used.area.covers(cell.area);
    let mut dependents = 0;
    let mut addresses = Vec::new();
    cells::visit_formulas(&book.sheets, &mut |index, at, formula| {
        if resolver.precedents(formula, index, at).iter().any(has_cell) {
            dependents += 1;
            if dependents <= MAX_DEPENDENTS_SHOWN {
                addresses.push(at.area().on(&book.sheets[index].name));
            }
        }
    })
    .await?;
    let address = cell.area.on(&book.sheets[cell.sheet].name);
    let mut note = format!("{address} is used directly by {}", count(dependents, "formula"));
    if dependents > 0 {
        note += &format!(": {}", list(addresses, MAX_DEPENDENTS_SHOWN));
    }
    Ok(note)
}

async fn trace_precedents(
    book: &Book,
    resolver: &Resolver<'_>,
    start: IndexedArea,
) -> Result<Trace> {
    let mut stack = vec![Pending { place: start, depth: 0 }];
    let mut seen = HashSet::new();
    let mut lines = Vec::new();
    let mut errors: Vec<TracedError> = Vec::new();
    let mut has_indirect_reference = false;
    while lines.len() < MAX_TRACE_LINES
        && let Some(Pending { place, depth }) = stack.pop()
    {
        let visit = if place.area.cell_count() == 1 {
            visit_cell(book, resolver, place, depth).await?
        } else {
            visit_range(book, place).await?
        };
        has_indirect_reference |= visit.has_indirect_reference;
        if visit.has_error
            && let Some(parent) = errors.iter_mut().rfind(|error| error.depth < depth)
            && parent.depth + 1 == depth
        {
            parent.is_root = false;
        }

        let sheet = &book.sheets[place.sheet];
        let hidden = if sheet.is_hidden() { " (hidden sheet)" } else { "" };
        let address = place.area.on(&sheet.name) + hidden;
        let indent = "  ".repeat(depth.min(8));
        if !seen.insert(address.clone()) {
            lines.push(format!("{indent}{address}, as above"));
            continue;
        }
        let line = format!("{address} {}", visit.description);
        lines.push(format!("{indent}{line}"));
        if visit.has_error {
            errors.push(TracedError { depth, line, is_root: true });
        }
        let children = visit.children.into_iter().rev();
        stack.extend(children.map(|place| Pending { place, depth: depth + 1 }));
    }

    let mut notes = Vec::new();
    if let Some(Pending { place, .. }) = stack.last() {
        let address = place.area.on(&book.sheets[place.sheet].name);
        notes.push(format!("The trace stops before {address}. Trace on from there."));
    } else {
        let roots = errors.iter().filter(|error| error.is_root).take(10);
        notes.extend(roots.map(|root| format!("An error starts in {}", root.line)));
    }
    if has_indirect_reference {
        notes.push("What INDIRECT or OFFSET points to is not followed.".to_owned());
    }
    Ok(Trace { lines, notes })
}

async fn visit_cell(
    book: &Book,
    resolver: &Resolver<'_>,
    IndexedArea { sheet, area }: IndexedArea,
    depth: usize,
) -> Result<Visit> {
    let grid = cells::grid(&book.sheets[sheet], area, Detail::ValuesAndText).await?;
    let cell = grid.at(area.first);
    let formula = cell.content.formula().unwrap_or_default();
    let is_followed = depth < MAX_DEPTH || cell.is_error();
    let children =
        if is_followed { resolver.precedents(formula, sheet, area.first) } else { Vec::new() };
    Ok(Visit {
        description: describe_any_cell(cell, book.date_system, 300),
        has_error: cell.is_error(),
        has_indirect_reference: formula.contains("INDIRECT(") || formula.contains("OFFSET("),
        children,
    })
}

async fn visit_range(book: &Book, place: IndexedArea) -> Result<Visit> {
    let sheet = &book.sheets[place.sheet];
    let mut value_count = 0;
    let mut first_values = Vec::new();
    let mut errors = Vec::new();
    if let Some(filled) = sheet.filled_part(place.area).await? {
        for piece in cells::scan(sheet, filled)? {
            let grid = cells::grid(sheet, piece, Detail::Values).await?;
            for (at, cell) in grid.iter().filter(|(_, cell)| !cell.is_empty()) {
                value_count += 1;
                if value_count <= MAX_VALUES_SHOWN_OF_RANGE {
                    first_values.push(cell.literal(book.date_system, 30));
                }
                if cell.is_error() && errors.len() < MAX_ERRORS_FOLLOWED_IN_RANGE {
                    errors.push(IndexedArea { area: at.area(), ..place });
                }
            }
        }
    }
    let more = if value_count > first_values.len() { ", …" } else { "" };
    let description = match value_count {
        0 => "is empty".to_owned(),
        _ => format!("has {}: {}{more}", count(value_count, "value"), first_values.join(", ")),
    };
    let has_error = !errors.is_empty();
    Ok(Visit { description, has_error, has_indirect_reference: false, children: errors })
}

pub fn cases(_: &Excel) -> Vec<Case> {
    vec![
        on_sales("Trace an error", "trace_cell", r#"{"range":"C5"}"#)
            .given("write_range", r#"{"range":"C3","values":[["=1/0"]]}"#)
            .says(&["An error starts in", "C3 =1/0"]),
    ]
}
