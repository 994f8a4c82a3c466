//! Finds the cells of a sheet that look wrong, from its rows as they come.

use std::collections::{BTreeMap, VecDeque};

use super::a1::Position;
use super::cell::{Cell, Content};
use super::data::is_number;
use super::formula;

/// Of each kind.
const KEPT: usize = 25;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fault {
    LostReference,
    Error,
    Constant,
    Inconsistent,
    NumberAsText,
}

impl Fault {
    pub fn heading(self) -> &'static str {
        match self {
            Self::LostReference => "Formulas that have lost a reference",
            Self::Error => "Other errors",
            Self::Constant => "Constants among formulas",
            Self::Inconsistent => "Formulas unlike those on both sides",
            Self::NumberAsText => "Numbers stored as text",
        }
    }
}

#[derive(PartialEq)]
enum Shape {
    Number,
    /// The same for all copies of one formula.
    Formula(String),
    Other,
}

/// Rows down and columns to the right.
type Offset = (isize, isize);

#[derive(Default)]
pub struct Audit {
    /// Two rows above the one to be judged, and one under it.
    window: VecDeque<Vec<(Position, Cell, Shape)>>,
    /// How many there are of a kind, and the first of them.
    found: BTreeMap<Fault, (usize, Vec<(Position, Cell)>)>,
}

impl Audit {
    pub fn push_row<'a>(&mut self, cells: impl Iterator<Item = (Position, &'a Cell)>) {
        let shape = |at, cell: &Cell| match &cell.content {
            Content::Number(_) => Shape::Number,
            Content::Formula(text) => Shape::Formula(formula::relative(text, at)),
            _ => Shape::Other,
        };
        self.window
            .push_front(cells.map(|(at, cell)| (at, cell.clone(), shape(at, cell))).collect());
        self.window.truncate(4);
        for column in 0..self.window.get(1).map_or(0, Vec::len) {
            let (at, cell, _) = &self.window[1][column];
            if let Some(fault) = self.judge(cell, column as isize) {
                let (all, first) = self.found.entry(fault).or_default();
                *all += 1;
                first.extend((first.len() < KEPT).then(|| (*at, cell.clone())));
            }
        }
    }

    pub fn finish(mut self) -> BTreeMap<Fault, (usize, Vec<(Position, Cell)>)> {
        self.push_row([].into_iter());
        self.found
    }

    fn shape(&self, (down, column): Offset) -> &Shape {
        let find =
            || self.window.get(usize::try_from(1 - down).ok()?)?.get(usize::try_from(column).ok()?);
        find().map_or(&Shape::Other, |it| &it.2)
    }

    /// Whether it interrupts, or as a constant ends, a run of one formula along `step`.
    fn interrupts(&self, (down, column): Offset, step: Offset) -> bool {
        let [earlier, before, own, after] = [-2, -1, 0, 1]
            .map(|steps| self.shape((down + steps * step.0, column + steps * step.1)));
        let ends = *own == Shape::Number && earlier == before && *after == Shape::Other;
        matches!(before, Shape::Formula(_)) && own != before && (before == after || ends)
    }

    fn judge(&self, cell: &Cell, column: isize) -> Option<Fault> {
        let own = self.shape((0, column));
        // A whole row of subtotals or column of inputs is meant to differ.
        let is_odd = |step: Offset| {
            let mut beside =
                [-1, 1].into_iter().map(|side| (side * step.1, column + side * step.0));
            self.interrupts((0, column), step)
                && !beside.any(|at| self.shape(at) == own && self.interrupts(at, step))
        };
        match &cell.content {
            Content::Formula(text) if text.contains("#REF!") => Some(Fault::LostReference),
            _ if cell.is_error() => Some(Fault::Error),
            Content::Text(text) => is_number(text).then_some(Fault::NumberAsText),
            _ if *own == Shape::Other || !(is_odd((0, 1)) || is_odd((1, 0))) => None,
            Content::Formula(_) => Some(Fault::Inconsistent),
            _ => Some(Fault::Constant),
        }
    }
}

#[test]
fn what_breaks_a_pattern_is_found_and_a_pattern_of_its_own_is_not() {
    let check = |rows: &[&str], expected: &str| {
        let mut audit = Audit::default();
        for (row, cells) in (1..).zip(rows) {
            let content = |text: &str| match text.parse() {
                Ok(number) => Content::Number(number),
                _ if text.starts_with('=') => Content::Formula(text.into()),
                _ => Content::text(text.trim_start_matches('\'')),
            };
            let cells =
                Vec::from_iter(cells.split('|').map(|text| Cell::default().holding(content(text))));
            audit.push_row((1..).map(|column| Position { row, column }).zip(&cells));
        }
        let found = audit.finish().into_iter().flat_map(|(fault, (_, cells))| {
            cells.into_iter().map(move |it| format!("{fault:?} {}", it.0))
        });
        assert_eq!(Vec::from_iter(found).join(", "), expected, "{rows:?}");
    };
    check(&["1|2|3|4", "=A1*2|9|=C1*2|=D1*2"], "Constant B2");
    check(&["1|=A1*2", "1|=A2*2", "1|7"], "Constant B3");
    check(&["1|=A1*2", "1|=A2*3", "1|=A3*2"], "Inconsistent B2");
    check(&["5|=A1+1|=B1+1|=C1+1"], "");
    check(&["=X1|=Y1", "=SUM(A1)|=SUM(B1)", "=X3|=Y3"], "");
    check(&["=X1|1|=Z1", "=X2|2|=Z2"], "");
    check(&["'12|'007|=#REF!+1"], "LostReference C1, NumberAsText A1");
}
