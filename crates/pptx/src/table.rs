//! Tables: making one, and reading and changing its cells, rows and columns.

use deskhand_base::text::Rewrite;
use deskhand_base::{Failure, Result};
use deskhand_ooxml::units::EMU_PER_POINT;
use deskhand_ooxml::{Element, Xml};

use super::create::graphic_frame;
use super::drawing_xml::fragment;
use super::edit_text::set_paragraphs;
use super::{CellIndex, Frame, FrameSlot, markup, text};

/// This is PowerPoint's own limit for a new table.
pub const MAX_ROWS_OR_COLUMNS: usize = 75;
/// Medium Style 2, Accent 1, which PowerPoint gives a new table.
pub(crate) const DEFAULT_STYLE_ID: &str = "{5C22544A-7EE6-4342-B048-85BDC9FD1C3A}";
const NEW_ROW_HEIGHT_POINTS: f64 = 32.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Axis {
    Row,
    Column,
}

/// How the file and the messages name the things along one axis.
struct AxisNames {
    noun: &'static str,
    /// The element that lists the rows or the columns.
    list: &'static str,
    element: &'static str,
    size: &'static str,
    /// The attribute of a cell that a merge along this axis covers.
    covered: &'static str,
    span: &'static str,
}

impl Axis {
    pub const BOTH: [Self; 2] = [Self::Row, Self::Column];

    /// The cell's row or its column.
    pub fn of(self, cell: CellIndex) -> usize {
        match self {
            Self::Row => cell.row,
            Self::Column => cell.column,
        }
    }

    pub fn other(self) -> Self {
        match self {
            Self::Row => Self::Column,
            Self::Column => Self::Row,
        }
    }

    pub fn noun(self) -> &'static str {
        self.names().noun
    }

    fn names(self) -> AxisNames {
        match self {
            Self::Row => AxisNames {
                noun: "row",
                list: "tbl",
                element: "tr",
                size: "h",
                covered: "vMerge",
                span: "rowSpan",
            },
            Self::Column => AxisNames {
                noun: "column",
                list: "tblGrid",
                element: "gridCol",
                size: "w",
                covered: "hMerge",
                span: "gridSpan",
            },
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum GridChange {
    /// Inserts a row or a column before the one at the index.
    Insert,
    Delete,
}

pub struct Cell<'a> {
    pub index: CellIndex,
    pub xml: &'a Xml,
}

/// All cells, row by row, including those that a merge covers.
pub fn cells(shape: &Xml) -> impl Iterator<Item = Cell<'_>> {
    let rows = shape.find("tbl").into_iter().flat_map(|table| table.named("tr"));
    rows.enumerate().flat_map(|(row, xml)| {
        let cells = xml.named("tc").enumerate();
        cells.map(move |(column, xml)| Cell { index: CellIndex { row, column }, xml })
    })
}

pub(crate) fn cell(shape: &Xml, index: CellIndex) -> Option<&Xml> {
    shape.find("tbl")?.named("tr").nth(index.row)?.named("tc").nth(index.column)
}

pub(crate) fn cell_mut(shape: &mut Xml, index: CellIndex) -> Option<&mut Xml> {
    let table = shape.find_mut(&|element| element.is("tbl"))?;
    table.named_mut("tr").nth(index.row)?.named_mut("tc").nth(index.column)
}

/// Whether a cell lies under another that is merged across it.
pub fn is_covered(cell: &Xml) -> bool {
    cell.flag("hMerge") == Some(true) || cell.flag("vMerge") == Some(true)
}

/// Something of each cell, row by row.
pub fn map_cells<T>(shape: &Xml, read: fn(&Xml) -> T) -> Vec<Vec<T>> {
    let rows = shape.find("tbl").into_iter().flat_map(|table| table.named("tr"));
    rows.map(|row| row.named("tc").map(read).collect()).collect()
}

/// Whether the covered cells are exactly those that others span.
pub(crate) fn has_sound_merges(shape: &Xml) -> bool {
    let mut spanned = Vec::new();
    for Cell { index, xml } in cells(shape).filter(|cell| !is_covered(cell.xml)) {
        let [rows, columns] = Axis::BOTH.map(|axis| {
            let span = xml.number(axis.names().span).unwrap_or(1.0) as usize;
            axis.of(index)..axis.of(index) + span.min(MAX_ROWS_OR_COLUMNS)
        });
        let area = rows.flat_map(|row| columns.clone().map(move |column| (row, column)));
        spanned.extend(area.skip(1));
    }
    spanned.sort_unstable();
    let covered = cells(shape).filter(|cell| is_covered(cell.xml));
    covered.map(|cell| (cell.index.row, cell.index.column)).eq(spanned)
}

/// The heights of the rows or the widths of the columns, in points.
pub fn sizes(shape: &Xml, axis: Axis) -> Vec<f64> {
    let names = axis.names();
    let elements = shape.find(names.list).into_iter().flat_map(|list| list.named(names.element));
    elements.map(|element| element.number(names.size).unwrap_or(0.0) / EMU_PER_POINT).collect()
}

/// How much of the available height a new table with this many rows takes.
pub fn default_height(rows: usize, available: f64) -> f64 {
    available.min(rows as f64 * NEW_ROW_HEIGHT_POINTS)
}

/// A table whose cells have this markup.
pub fn new(slot: &FrameSlot, rows: &[Vec<String>]) -> Result<Xml> {
    let columns = rows.first().map_or(0, Vec::len);
    if !(1..=MAX_ROWS_OR_COLUMNS).contains(&columns)
        || rows.len() > MAX_ROWS_OR_COLUMNS
        || rows.iter().any(|row| row.len() != columns)
    {
        return Err(Failure::invalid(format!(
            "A table has 1 to {MAX_ROWS_OR_COLUMNS} rows and columns, and all its rows are equally \
             long."
        )));
    }
    let share = |points: f64, among: usize| (points * EMU_PER_POINT / among as f64).round();
    let column = Xml::new("a:gridCol").with_attr("w", share(slot.frame.width, columns));
    let grid = Xml { children: vec![column; columns], ..Xml::new("a:tblGrid") };
    let options = fragment(&format!(
        "<a:tblPr firstRow='1' bandRow='1'><a:tableStyleId>{DEFAULT_STYLE_ID}</a:tableStyleId>\
         </a:tblPr>"
    ));
    let mut table = Xml::new("a:tbl").with_child(options).with_child(grid);
    for texts in rows {
        let mut row = Xml::new("a:tr").with_attr("h", share(slot.frame.height, rows.len()));
        for text in texts {
            let mut cell = Xml::new("a:tc").with_child(Xml::new("a:tcPr"));
            markup::write(&mut cell, &[text])?;
            row.children.push(cell);
        }
        table.children.push(row);
    }
    Ok(graphic_frame(slot, "Table", &table.to_string()))
}

/// A copy of a row, a column or a cell, without its text and its merges.
pub(crate) fn blank_copy(like: &Xml) -> Xml {
    let mut copy = like.clone();
    copy.prune(&|element| element.is("extLst") || element.is("hlinkClick"));
    copy.visit(&mut |cell| {
        if cell.is("tc")
            && let Some(first) = cell.at("txBody/p")
        {
            let format = first.at("r/rPr").or(first.child("endParaRPr"));
            let mut paragraph = Xml::new("a:p");
            paragraph.children.extend(first.named("pPr").cloned());
            paragraph.children.extend(format.map(|format| format.renamed("a:endParaRPr")));
            set_paragraphs(cell, vec![paragraph]);
            cell.attributes.clear();
        }
    });
    copy
}

/// Inserts or deletes a row or a column. A new one is formatted like the one before it.
pub fn change_grid(shape: &mut Xml, axis: Axis, index: usize, change: GridChange) -> Result<()> {
    let count = sizes(shape, axis).len();
    check_grid_change(shape, axis, index, change)?;
    shape.visit(&mut |parent| {
        let name = match (parent.name(), axis) {
            ("tbl", Axis::Row) => "tr",
            ("tblGrid", Axis::Column) => "gridCol",
            ("tr", Axis::Column) => "tc",
            _ => return,
        };
        let Some(first) = parent.position(name) else { return };
        // A row that has too few cells or too many is left as it is.
        if parent.named(name).count() != count {
            return;
        }
        match change {
            GridChange::Insert => {
                let new = blank_copy(&parent.children[first + index.saturating_sub(1)]);
                parent.children.insert(first + index, new);
            }
            GridChange::Delete => _ = parent.children.remove(first + index),
        }
    });
    fit_frame(shape);
    Ok(())
}

fn check_grid_change(shape: &Xml, axis: Axis, index: usize, change: GridChange) -> Result<()> {
    let AxisNames { noun, covered, span, .. } = axis.names();
    let count = sizes(shape, axis).len();
    let number = index + 1;
    let is_possible = match change {
        GridChange::Insert => (1..MAX_ROWS_OR_COLUMNS).contains(&count) && index <= count,
        GridChange::Delete => count > 1 && index < count,
    };
    if !is_possible {
        return Err(Failure::invalid(format!(
            "The table has {count} of at most {MAX_ROWS_OR_COLUMNS} {noun}s, so {noun} {number} \
             cannot be changed so."
        )));
    }
    let would_be_cut = |cell: &Xml| {
        let starts_merge = cell.number(span).is_some_and(|span| span > 1.0);
        cell.flag(covered) == Some(true) || (change == GridChange::Delete && starts_merge)
    };
    if cells(shape).any(|cell| axis.of(cell.index) == index && would_be_cut(cell.xml)) {
        let message = format!("A merged cell reaches across {noun} {number}.");
        return Err(Failure::invalid(message).advise("Ask the user to split it."));
    }
    Ok(())
}

/// Sets the height of a row or the width of a column.
pub fn set_size(shape: &mut Xml, axis: Axis, index: usize, points: f64) {
    let names = axis.names();
    if let Some(list) = shape.find_mut(&|element| element.is(names.list))
        && let Some(element) = list.named_mut(names.element).nth(index)
    {
        element.set_attr(names.size, (points * EMU_PER_POINT).round());
    }
    fit_frame(shape);
}

fn fit_frame(shape: &mut Xml) {
    let width = sizes(shape, Axis::Column).iter().sum();
    let height = sizes(shape, Axis::Row).iter().sum();
    Frame { width, height, ..Frame::of(shape).unwrap_or_default() }.write(shape);
}

/// Gives a table these texts, with as many rows and columns as they take. A cell that has its text
/// already is left alone.
pub fn set_rows(shape: &mut Xml, rows: &[Vec<String>]) -> Result<()> {
    let columns = rows.first().map_or(0, Vec::len);
    if rows.iter().any(|row| row.len() != columns) {
        return Err(Failure::invalid("All rows of a table are equally long."));
    }
    resize(shape, Axis::Row, rows.len())?;
    resize(shape, Axis::Column, columns)?;
    for (row, texts) in rows.iter().enumerate() {
        for (column, text) in texts.iter().enumerate() {
            set_cell(shape, CellIndex { row, column }, text)?;
        }
    }
    Ok(())
}

/// Adds or deletes rows or columns at the end.
fn resize(shape: &mut Xml, axis: Axis, wanted: usize) -> Result<()> {
    loop {
        match sizes(shape, axis).len() {
            count if count < wanted => change_grid(shape, axis, count, GridChange::Insert)?,
            count if count > wanted => change_grid(shape, axis, count - 1, GridChange::Delete)?,
            _ => return Ok(()),
        }
    }
}

/// Text without markers takes the formatting of the words that it replaces.
pub fn set_cell(shape: &mut Xml, index: CellIndex, typed: &str) -> Result<()> {
    let cell = match cell_mut(shape, index) {
        Some(cell) if !is_covered(cell) => cell,
        Some(_) if typed.is_empty() => return Ok(()),
        _ => {
            return Err(Failure::invalid(format!(
                "Row {}, column {} is outside the table, or under a merged cell.",
                index.row + 1,
                index.column + 1
            )));
        }
    };
    if typed.contains('⟦') {
        return markup::write(cell, &[typed]);
    }
    // Writing into a spare cell checks the text, and gives it the form in which cells are read.
    let mut spare = Xml::new("a:tc");
    markup::write(&mut spare, &[typed])?;
    let rewrite = Rewrite::between(&text::plain(cell), &text::plain(&spare));
    if !rewrite.is_empty() {
        text::rewrite(cell, &rewrite);
    }
    Ok(())
}
