//! Tables: their cells, and adding and deleting rows and columns.

use deskhand_base::{Failure, Result};

use super::fresh::{Berth, graphic};
use super::{EMU, Frame, Xml, styled, text};

/// PowerPoint's own limit for a new table.
pub const MOST_LINES: usize = 75;
/// Medium Style 2, Accent 1, which PowerPoint gives a new table.
pub const USUAL_STYLE: &str = "{5C22544A-7EE6-4342-B048-85BDC9FD1C3A}";
const ROW_HEIGHT: f64 = 32.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Axis {
    Row,
    Column,
}

/// With their row and column, those under a merge included.
pub fn cells(shape: &Xml) -> impl Iterator<Item = ((usize, usize), &Xml)> {
    let rows = shape.find("tbl").into_iter().flat_map(|it| it.named("tr")).enumerate();
    rows.flat_map(|(row, xml)| {
        xml.named("tc").enumerate().map(move |(column, cell)| ((row, column), cell))
    })
}

pub fn is_covered(cell: &Xml) -> bool {
    cell.flag("hMerge") == Some(true) || cell.flag("vMerge") == Some(true)
}

/// The heights of the rows or the widths of the columns.
pub fn sizes(shape: &Xml, axis: Axis) -> Vec<f64> {
    let (name, side) = if axis == Axis::Row { ("tr", "h") } else { ("gridCol", "w") };
    let parent = shape.find(if axis == Axis::Row { "tbl" } else { "tblGrid" });
    parent
        .iter()
        .flat_map(|it| it.named(name))
        .map(|it| it.number(side).unwrap_or(0.0) / EMU)
        .collect()
}

/// The height that a table of so many rows takes of the room that it has.
pub fn height(rows: usize, room: f64) -> f64 {
    room.min(rows as f64 * ROW_HEIGHT)
}

pub fn new(berth: &Berth, rows: &[Vec<String>]) -> Result<Xml> {
    let columns = rows.first().map_or(0, Vec::len);
    if !(1..=MOST_LINES).contains(&columns)
        || rows.len() > MOST_LINES
        || rows.iter().any(|it| it.len() != columns)
    {
        return Err(Failure::invalid(format!(
            "A table has 1 to {MOST_LINES} rows and columns, and all its rows are equally long."
        )));
    }
    let share = |length: f64, among: usize| (length * EMU / among as f64).round();
    let mut grid = Xml::new("a:tblGrid");
    grid.children =
        vec![Xml::new("a:gridCol").with("w", share(berth.frame.width, columns)); columns];
    let style = format!(
        r#"<a:tblPr firstRow="1" bandRow="1"><a:tableStyleId>{USUAL_STYLE}</a:tableStyleId></a:tblPr>"#
    );
    let mut table = Xml::new("a:tbl").holding(Xml::of(&style)).holding(grid);
    for texts in rows {
        let mut row = Xml::new("a:tr").with("h", share(berth.frame.height, rows.len()));
        for text in texts {
            let mut cell = Xml::new("a:tc").holding(Xml::new("a:tcPr"));
            styled::write(&mut cell, std::slice::from_ref(text))?;
            row.children.push(cell);
        }
        table.children.push(row);
    }
    Ok(graphic(berth, "Table", &table.to_string()))
}

/// A row, a column or a cell like this one, without its text.
fn blank(like: &Xml) -> Xml {
    let mut copy = like.clone();
    copy.prune(&|it| it.is("extLst") || it.is("hlinkClick"));
    copy.visit(&mut |cell| {
        let Some(first) = cell.at("txBody/p").filter(|_| cell.is("tc")) else { return };
        let look = first
            .at("r/rPr")
            .or(first.at("endParaRPr"))
            .map(|it| Xml { tag: "a:endParaRPr".to_owned(), ..it.clone() });
        let paragraph =
            Xml { children: first.named("pPr").cloned().chain(look).collect(), ..Xml::new("a:p") };
        text::set_paragraphs(cell, vec![paragraph]);
        cell.attributes.clear();
    });
    copy
}

/// Inserts a line before the one at `index`, like the one before it, or deletes that one.
pub fn change(shape: &mut Xml, axis: Axis, index: usize, inserts: bool) -> Result<()> {
    let (lines, noun) =
        (sizes(shape, axis).len(), if axis == Axis::Row { "row" } else { "column" });
    if lines == 0
        || index >= lines + usize::from(inserts)
        || (lines == 1 && !inserts)
        || (lines >= MOST_LINES && inserts)
    {
        let message = format!(
            "The table has {lines} of at most {MOST_LINES} {noun}s, so {noun} {} cannot be changed so.",
            index + 1
        );
        return Err(Failure::invalid(message));
    }
    let (covered, span) =
        if axis == Axis::Row { ("vMerge", "rowSpan") } else { ("hMerge", "gridSpan") };
    let is_cut = |cell: &Xml| {
        cell.flag(covered) == Some(true)
            || (!inserts && cell.number(span).is_some_and(|it| it > 1.0))
    };
    if cells(shape).any(|((row, column), cell)| {
        index == if axis == Axis::Row { row } else { column } && is_cut(cell)
    }) {
        return Err(Failure::invalid(format!(
            "A merged cell reaches across {noun} {}.",
            index + 1
        ))
        .advise("Ask the user to split it."));
    }
    shape.visit(&mut |parent| {
        let name = match (parent.name(), axis) {
            ("tbl", Axis::Row) => "tr",
            ("tblGrid", Axis::Column) => "gridCol",
            ("tr", Axis::Column) => "tc",
            _ => return,
        };
        let Some(first) = parent
            .children
            .iter()
            .position(|it| it.is(name))
            .filter(|_| parent.named(name).count() == lines)
        else {
            return;
        };
        if inserts {
            parent
                .children
                .insert(first + index, blank(&parent.children[first + index.saturating_sub(1)]));
        } else {
            parent.children.remove(first + index);
        }
    });
    fit_frame(shape);
    Ok(())
}

/// Of a row or a column.
pub fn set_size(shape: &mut Xml, axis: Axis, index: usize, size: f64) {
    let (parent, name, side) =
        if axis == Axis::Row { ("tbl", "tr", "h") } else { ("tblGrid", "gridCol", "w") };
    if let Some(line) =
        shape.find_mut(&|it| it.is(parent)).and_then(|it| it.named_mut(name).nth(index))
    {
        line.set(side, (size * EMU).round());
    }
    fit_frame(shape);
}

fn fit_frame(shape: &mut Xml) {
    let [width, height] = [Axis::Column, Axis::Row].map(|axis| sizes(shape, axis).iter().sum());
    Frame { width, height, ..Frame::of(shape).unwrap_or_default() }.write(shape);
}

/// Gives it these texts, with as many rows and columns as they take. A cell that has its text already is left alone.
pub fn refill(shape: &mut Xml, rows: &[Vec<String>]) -> Result<()> {
    let columns = rows.first().map_or(0, Vec::len);
    if rows.iter().any(|it| it.len() != columns) {
        return Err(Failure::invalid("All rows of a table are equally long."));
    }
    for (axis, wanted) in [(Axis::Row, rows.len()), (Axis::Column, columns)] {
        while let Some(lines) = Some(sizes(shape, axis).len()).filter(|it| *it != wanted) {
            change(
                shape,
                axis,
                if lines < wanted { lines } else { lines.saturating_sub(1) },
                lines < wanted,
            )?;
        }
    }
    let mut texts = rows.iter().enumerate().flat_map(|(row, texts)| {
        texts.iter().enumerate().map(move |(column, text)| ((row, column), text))
    });
    texts.try_for_each(|(at, text)| set_cell(shape, at, text))
}

/// Text without markers takes the formatting of the words that it replaces.
pub fn set_cell(shape: &mut Xml, (row, column): (usize, usize), typed: &str) -> Result<()> {
    let cell = shape
        .find_mut(&|it| it.is("tbl"))
        .and_then(|it| it.named_mut("tr").nth(row)?.named_mut("tc").nth(column));
    match cell {
        Some(cell) if is_covered(cell) && typed.is_empty() => Ok(()),
        Some(cell) if !is_covered(cell) && typed.contains('⟦') => {
            styled::write(cell, &[typed.to_owned()])
        }
        Some(cell) if !is_covered(cell) => {
            let mut checked = Xml::new("a:tc");
            styled::write(&mut checked, &[typed.to_owned()])?;
            let rewrite =
                deskhand_base::text::Rewrite::between(&text::plain(cell), &text::plain(&checked));
            (!rewrite.is_empty()).then(|| text::rewrite(cell, &rewrite));
            Ok(())
        }
        _ => Err(Failure::invalid(format!(
            "Row {}, column {} is outside the table, or under a merged cell.",
            row + 1,
            column + 1
        ))),
    }
}
