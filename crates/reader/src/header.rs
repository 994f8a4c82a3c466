//! Telling which line of a grid is its header. Lines above that are not imported, so a line is
//! passed over only if it looks like a title, and a doubt is named.

use std::collections::{BTreeMap, HashSet};

use deskhand_base::attachments::Datum;
use deskhand_base::text::parse_value::{self, Parsed};

use crate::grid::{Cell, Line};

/// The header is looked for in this many lines.
const MAX_SEARCHED_LINES: usize = 50;
/// So many lines show which columns the list has.
const MAX_SAMPLED_LINES: usize = 200;

#[derive(Default)]
pub struct Header {
    /// The index of its first line.
    pub index: usize,
    /// Whether it goes on in the next line.
    pub has_two_lines: bool,
    pub doubt: Option<Doubt>,
}

#[derive(Clone, Copy)]
pub enum Doubt {
    /// It names few columns, and so could be a title.
    MayBeTitle,
    /// It holds figures, and so could be a record.
    MayBeRecord,
}

pub fn find(lines: &[Line]) -> Header {
    let lines = &lines[..lines.len().min(MAX_SAMPLED_LINES)];
    let list = List { columns: columns_of_list(lines), lines };
    let mut searched = lines.iter().take(MAX_SEARCHED_LINES);
    let Some(full) = searched.position(|line| list.is_filled_by(line)) else {
        return Header::default();
    };
    let at = |index, doubt| Header { index, has_two_lines: false, doubt };
    let start = list.start_of_block(full);
    let may_head = |&index: &usize| list.own(index).count() > 1 && list.has_only_names(index);

    if !list.looks_like_header(full) {
        return match (start..full).find(may_head) {
            Some(index) => at(index, None),
            None if start < full && list.has_only_names(full - 1) => {
                at(full - 1, Some(Doubt::MayBeTitle))
            }
            None if start == 0 && full == 0 => at(0, None),
            None => at(start, Some(Doubt::MayBeRecord)),
        };
    }
    let has_figures = list.heads_figures(full);
    if start < full && list.has_only_groups(full - 1) && list.needs_line_above(full) && has_figures
    {
        return Header { index: full - 1, has_two_lines: true, doubt: None };
    }
    match (start..full).find(may_head) {
        Some(index) if !has_figures => at(index, Some(Doubt::MayBeTitle)),
        _ => at(full, None),
    }
}

/// The columns that most lines fill. Of several tables side by side, they are those of the one that
/// starts first.
fn columns_of_list(lines: &[Line]) -> Vec<u32> {
    let mut counts: BTreeMap<u32, usize> = BTreeMap::new();
    for cell in lines.iter().flat_map(|line| &line.cells) {
        *counts.entry(cell.column).or_default() += 1;
    }
    let is_usual = |count: usize| count * 3 > lines.len() && (count > 1 || lines.len() < 3);
    let counts = Vec::from_iter(counts);
    let blocks = counts.chunk_by(|(column, _), (next, _)| column + 1 == *next).map(|block| {
        let usual = block.iter().filter(|(_, count)| is_usual(*count));
        Vec::from_iter(usual.map(|(column, _)| *column))
    });
    let blocks = Vec::from_iter(blocks);
    let first_line = |columns: &&Vec<u32>| {
        let list = List { columns: columns.to_vec(), lines };
        lines.iter().position(|line| list.is_filled_by(line)).unwrap_or(usize::MAX)
    };
    let tables = blocks.iter().filter(|columns| columns.len() > 1);
    tables.min_by_key(first_line).cloned().unwrap_or_else(|| blocks.concat())
}

struct List<'a> {
    lines: &'a [Line],
    columns: Vec<u32>,
}

impl List<'_> {
    /// The cells that a line has in the list's columns.
    fn own(&self, index: usize) -> impl Iterator<Item = &Cell> {
        let cells = self.lines[index].cells.iter();
        cells.filter(|cell| self.columns.binary_search(&cell.column).is_ok())
    }

    /// Whether a line fills three quarters of the columns. A cross table has nothing in its corner.
    fn is_filled_by(&self, line: &Line) -> bool {
        let has = |column: &&u32| line.at(**column).is_some();
        let filled = self.columns.iter().filter(has).count();
        let has_empty_corner =
            matches!(&self.columns[..], [first, second, ..] if !has(&first) && has(&second));
        filled > 0 && (filled + usize::from(has_empty_corner)) * 4 >= self.columns.len() * 3
    }

    /// The first of the lines that lead down to `index` without a gap, or a label such as "Date:".
    fn start_of_block(&self, index: usize) -> usize {
        let step = |lower: usize| Some(self.lines.get(lower)?.row - self.lines[lower - 1].row);
        // Some files have an empty line after every line.
        let usual = step(index + 1).unwrap_or(1).min(2);
        let is_label = |cell: &Cell| cell.datum.plain().trim_end().ends_with(':');
        let is_joined = |&above: &usize| {
            step(above + 1) <= Some(usual) && !self.lines[above].cells.iter().any(is_label)
        };
        (0..index).rev().take_while(is_joined).last().unwrap_or(index)
    }

    fn has_only_names(&self, index: usize) -> bool {
        self.own(index).all(|cell| is_name(&cell.datum))
    }

    /// Whether a line could name groups of columns.
    fn has_only_groups(&self, index: usize) -> bool {
        self.own(index).all(|Cell { datum, .. }| is_name(datum) || is_year(datum) || is_date(datum))
    }

    /// Whether most values under a cell of the line `index` are such.
    fn is_mostly(&self, index: usize, cell: &Cell, is_such: fn(&Datum) -> bool) -> bool {
        let below = || self.lines[index + 1..].iter().filter_map(|line| line.at(cell.column));
        below().filter(|datum| is_such(datum)).count() * 2 > below().count()
    }

    /// Whether the line has a name over a column of figures, which no record has.
    fn heads_figures(&self, index: usize) -> bool {
        let heads = |cell: &Cell| self.is_mostly(index, cell, |datum| !is_name(datum));
        self.own(index).any(|cell| is_name(&cell.datum) && heads(cell))
            || !self.has_only_names(index)
    }

    /// A header has names, or years or dates over figures of another kind.
    fn looks_like_header(&self, index: usize) -> bool {
        self.own(index).all(|cell| {
            let is_alone = |is_such: fn(&Datum) -> bool| {
                is_such(&cell.datum) && !self.is_mostly(index, cell, is_such)
            };
            is_name(&cell.datum) || is_alone(is_year) || is_alone(is_date)
        })
    }

    /// Whether a line repeats names or lacks some, which the line above it makes up for.
    fn needs_line_above(&self, index: usize) -> bool {
        let mut names = HashSet::new();
        let repeats = !self.own(index).all(|cell| names.insert(cell.datum.plain()));
        let fills_gap = self.own(index - 1).any(|cell| self.lines[index].at(cell.column).is_none());
        (repeats || fills_gap) && self.own(index - 1).count() > 1
    }
}

fn is_name(datum: &Datum) -> bool {
    let is_figure = |text: &str| parse_value::number(text, None) != Parsed::Unreadable;
    matches!(datum, Datum::Text(text) if !is_figure(text)) && !is_date(datum)
}

fn is_year(datum: &Datum) -> bool {
    datum.value().plain().trim().parse().is_ok_and(|year: u32| (1900..2100).contains(&year))
}

fn is_date(datum: &Datum) -> bool {
    match datum.value() {
        Datum::Text(text) => parse_value::date(text, None) != Parsed::Unreadable,
        other => matches!(other, Datum::Date(_)),
    }
}
