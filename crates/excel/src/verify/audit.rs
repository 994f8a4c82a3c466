//! Finds the cells of a sheet that look wrong, from its rows as they are read.

use std::collections::{BTreeMap, VecDeque};

use deskhand_base::text::parse_value::is_number;

use crate::model::a1::Position;
use crate::model::cell::{Cell, Content};
use crate::model::formula;
use crate::model::grid::PlacedCell;

const MAX_EXAMPLES: usize = 25;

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

/// The cells that have one fault.
#[derive(Default)]
pub struct Findings {
    pub count: usize,
    pub first: Vec<PlacedCell>,
}

/// What a cell is compared with its neighbours by.
#[derive(PartialEq)]
enum Pattern {
    Number,
    /// The formula in R1C1 style, which is the same for all its copies.
    Formula(String),
    Other,
}

struct AuditedCell {
    placed: PlacedCell,
    pattern: Pattern,
}

/// A distance between cells. As a place, it counts from the start of the row that is being judged.
#[derive(Clone, Copy)]
struct Offset {
    down: isize,
    right: isize,
}

impl Offset {
    const DOWN: Self = Self { down: 1, right: 0 };
    const RIGHT: Self = Self { down: 0, right: 1 };

    fn plus(self, times: isize, step: Self) -> Self {
        Self { down: self.down + times * step.down, right: self.right + times * step.right }
    }
}

#[derive(Default)]
pub struct Audit {
    /// The last four rows, the newest first. A row is judged once the one under it has come.
    recent_rows: VecDeque<Vec<AuditedCell>>,
    findings: BTreeMap<Fault, Findings>,
}

impl Audit {
    /// The index among the recent rows of the one that is being judged.
    const JUDGED_ROW: usize = 1;

    pub fn push_row<'a>(&mut self, cells: impl Iterator<Item = (Position, &'a Cell)>) {
        let row = cells.map(|(at, cell)| {
            let pattern = match &cell.content {
                Content::Number(_) => Pattern::Number,
                Content::Formula(text) => Pattern::Formula(formula::to_r1c1(text, at)),
                _ => Pattern::Other,
            };
            AuditedCell { placed: PlacedCell { at, cell: cell.clone() }, pattern }
        });
        self.recent_rows.push_front(row.collect());
        self.recent_rows.truncate(4);

        let judged = self.recent_rows.get(Self::JUDGED_ROW).into_iter().flatten();
        for (right, AuditedCell { placed, .. }) in (0..).zip(judged) {
            if let Some(fault) = self.fault_of(&placed.cell, Offset { down: 0, right }) {
                let findings = self.findings.entry(fault).or_default();
                findings.count += 1;
                if findings.first.len() < MAX_EXAMPLES {
                    findings.first.push(placed.clone());
                }
            }
        }
    }

    pub fn finish(mut self) -> BTreeMap<Fault, Findings> {
        self.push_row([].into_iter());
        self.findings
    }

    fn fault_of(&self, cell: &Cell, at: Offset) -> Option<Fault> {
        match &cell.content {
            Content::Formula(text) if text.contains("#REF!") => Some(Fault::LostReference),
            _ if cell.is_error() => Some(Fault::Error),
            Content::Text(text) if is_number(text) => Some(Fault::NumberAsText),
            Content::Formula(_) if self.stands_out(at) => Some(Fault::Inconsistent),
            Content::Number(_) if self.stands_out(at) => Some(Fault::Constant),
            _ => None,
        }
    }

    /// Whether the cell breaks a run in its row or its column. It does not count if the cell beside
    /// it does the same, because a whole row of subtotals or column of inputs is meant to differ.
    fn stands_out(&self, at: Offset) -> bool {
        let is_alone = |along: Offset, across: Offset| {
            let does_the_same = |beside: Offset| {
                self.pattern(beside) == self.pattern(at) && self.breaks_run(beside, along)
            };
            self.breaks_run(at, along)
                && !does_the_same(at.plus(-1, across))
                && !does_the_same(at.plus(1, across))
        };
        is_alone(Offset::RIGHT, Offset::DOWN) || is_alone(Offset::DOWN, Offset::RIGHT)
    }

    /// Whether the cell interrupts copies of one formula in the direction `along`, or is a number
    /// in place of the last of them.
    fn breaks_run(&self, at: Offset, along: Offset) -> bool {
        let [earlier, before, own, after] =
            [-2, -1, 0, 1].map(|steps| self.pattern(at.plus(steps, along)));
        let ends_run = *own == Pattern::Number && earlier == before && *after == Pattern::Other;
        matches!(before, Pattern::Formula(_)) && own != before && (before == after || ends_run)
    }

    fn pattern(&self, at: Offset) -> &Pattern {
        let find = || {
            let row = self.recent_rows.get(Self::JUDGED_ROW.checked_add_signed(-at.down)?)?;
            row.get(usize::try_from(at.right).ok()?)
        };
        find().map_or(&Pattern::Other, |cell| &cell.pattern)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(rows: &[&str], expected: &str) {
        let content = |text: &str| match text.parse() {
            Ok(number) => Content::Number(number),
            _ if text.starts_with('=') => Content::Formula(text.into()),
            _ => Content::text(text.trim_start_matches('\'')),
        };
        let mut audit = Audit::default();
        for (row, texts) in (1..).zip(rows) {
            let cells: Vec<Cell> = texts.split('|').map(content).map(Cell::unformatted).collect();
            audit.push_row((1..).map(|column| Position { row, column }).zip(&cells));
        }
        let mut found = Vec::new();
        for (fault, findings) in audit.finish() {
            found.extend(findings.first.iter().map(|cell| format!("{fault:?} {}", cell.at)));
        }
        assert_eq!(found.join(", "), expected, "{rows:?}");
    }

    #[test]
    fn what_breaks_a_pattern_is_found_and_a_pattern_of_its_own_is_not() {
        check(&["1|2|3|4", "=A1*2|9|=C1*2|=D1*2"], "Constant B2");
        check(&["1|=A1*2", "1|=A2*2", "1|7"], "Constant B3");
        check(&["1|=A1*2", "1|=A2*3", "1|=A3*2"], "Inconsistent B2");
        check(&["5|=A1+1|=B1+1|=C1+1"], "");
        check(&["=X1|=Y1", "=SUM(A1)|=SUM(B1)", "=X3|=Y3"], "");
        check(&["=X1|1|=Z1", "=X2|2|=Z2"], "");
        check(&["'12|'007|=#REF!+1"], "LostReference C1, NumberAsText A1");
    }
}
