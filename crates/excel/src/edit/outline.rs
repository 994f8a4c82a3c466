//! What is often asked about a piece of a patch of contents. A large piece keeps the answers,
//! because opening a million cells for each question would freeze the pane.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use deskhand_base::changes::BeforeAfter;

use super::Delta;
use crate::model::a1::{Area, COLUMNS, Position, ROWS};
use crate::model::cell::{Cell, Content};
use crate::model::formula::{self, Part};

pub struct Outline {
    /// The rows in which the formulas' references start or end.
    pub references: Vec<ReferredRows>,
    pub sides: BeforeAfter<Side>,
}

pub struct ReferredRows {
    /// It is `None` for the formulas' own sheet.
    pub sheet: Option<String>,
    pub area: Area,
}

/// The cells as they are before the patch, or after it.
#[derive(Default)]
pub struct Side {
    /// Each run of rows that are not blank, from the first filled column to the last.
    pub filled: Vec<Area>,
    /// The cells with a formula that they do not have on the other side.
    pub new_formulas: Vec<Position>,
    /// The first copy of each of those, and of each new text that would pass for a formula.
    pub first_copies: Vec<(Position, String)>,
}

impl Outline {
    pub fn of(cells: &[Delta<Cell>]) -> Self {
        let sides = BeforeAfter::new(
            Side::of(cells.iter().map(|cell| (cell.at, &cell.before, &cell.after))),
            Side::of(cells.iter().map(|cell| (cell.at, &cell.after, &cell.before))),
        );
        let formulas = cells.iter().flat_map(|Delta { before, after, .. }| {
            let new = after.content.formula().filter(|_| after.content != before.content);
            before.content.formula().into_iter().chain(new)
        });
        Self { references: referred_rows(formulas), sides }
    }
}

impl Side {
    /// Each cell comes with what it is on the other side.
    fn of<'a>(cells: impl Iterator<Item = (Position, &'a Cell, &'a Cell)>) -> Self {
        let mut side = Self::default();
        let mut copied = HashSet::new();
        for (at, cell, other) in cells.filter(|(_, cell, _)| cell.content != Content::Empty) {
            match side.filled.last_mut() {
                Some(run) if run.last.row + 1 >= at.row => *run = run.union(at.area()),
                _ => side.filled.push(at.area()),
            }
            let (content, text) = (&cell.content, cell.content.as_str());
            let is_formula = content.is_formula() || formula::passes_for_formula(text);
            if !is_formula || *content == other.content {
                continue;
            }
            if content.is_formula() {
                side.new_formulas.push(at);
            }
            if copied.insert(formula::to_r1c1(text, at)) {
                side.first_copies.push((at, text.to_owned()));
            }
        }
        side
    }
}

#[derive(Default)]
struct Ends {
    rows: BTreeSet<u32>,
    last_column: u32,
}

/// What lies between the ends of a range goes along with them, and a whole line has no last end.
pub fn referred_rows<'a>(formulas: impl Iterator<Item = &'a str>) -> Vec<ReferredRows> {
    let mut sheets: BTreeMap<Option<String>, Ends> = BTreeMap::new();
    for part in formulas.flat_map(formula::parts) {
        if let Part::Reference(reference) = part
            && let Some(area) = reference.area()
        {
            let ends = sheets.entry(reference.sheet).or_default();
            ends.rows.insert(area.first.row);
            if area.last.row < ROWS {
                ends.rows.insert(area.last.row);
            }
            let column = if area.width() < COLUMNS { area.last.column } else { 1 };
            ends.last_column = ends.last_column.max(column);
        }
    }
    let mut referred = Vec::new();
    for (sheet, Ends { rows, last_column }) in sheets {
        for run in Vec::from_iter(rows).chunk_by(|row, next| row + 1 == *next) {
            let area = Area::new(run[0], last_column, run[run.len() - 1], last_column);
            referred.push(ReferredRows { sheet: sheet.clone(), area });
        }
    }
    referred
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::edit::{CellContents, PatchBuilder};

    #[test]
    fn a_large_piece_has_the_outline_of_its_cells_in_both_directions() {
        let formula = |text: String| Cell::general(Content::Formula(text.into()));
        let mut builder = PatchBuilder::new(CellContents);
        for at in Area::new(2, 3, 2_001, 3).positions().filter(|at| at.row != 1_000) {
            let after = formula(format!("=A{}*Rates!$B$7", at.row));
            builder.push(at, Cell::default(), after);
        }
        let last = Position { row: 2_002, column: 3 };
        builder.push(last, Cell::general(Content::text("+SUM(A:A)")), Cell::default());
        let patch = builder.finish();
        let [Outline { references, sides }] = &Vec::from_iter(patch.outlines())[..] else {
            panic!()
        };
        let referred =
            references.iter().map(|rows| format!("{:?} {}", rows.sheet.as_deref(), rows.area));
        assert_eq!(
            Vec::from_iter(referred),
            ["None A2:A999", "None A1001:A2001", "Some(\"Rates\") B7"]
        );
        assert_eq!(sides.after.filled, [Area::new(2, 3, 999, 3), Area::new(1_001, 3, 2_001, 3)]);
        assert_eq!((sides.after.new_formulas.len(), sides.after.first_copies.len()), (1_999, 1));
        let back = patch.inverse().outlines().next().unwrap().sides.after;
        assert_eq!((back.filled, back.new_formulas), (vec![last.area()], vec![]));
        assert_eq!(back.first_copies, [(last, "+SUM(A:A)".to_owned())]);
    }
}
