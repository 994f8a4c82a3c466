//! What the model is told of written cells. It has the same size for ten cells and for a million.

use std::collections::VecDeque;

use deskhand_base::text::{count, list};

use super::patch::Delta;
use crate::a1::Position;
use crate::cell::Cell;
use crate::dates::Calendar;

/// From each end.
const SHOWN: usize = 15;
const ERRORS_SHOWN: usize = 10;

#[derive(Clone, Default)]
pub struct Echo {
    first: Vec<(Position, Cell)>,
    last: VecDeque<(Position, Cell)>,
    changed: usize,
    /// The first of them.
    pub errors: Vec<(Position, Cell)>,
    error_count: usize,
    /// Cells that were to change and did not.
    missed: usize,
}

impl Echo {
    pub fn hear(&mut self, planned: &Delta<Cell>, now: &Cell) {
        if *now == planned.before {
            self.missed += usize::from(planned.after != planned.before);
            return;
        }
        let cell = (planned.at, now.clone());
        self.changed += 1;
        self.error_count += usize::from(now.is_error());
        if now.is_error() && self.errors.len() < ERRORS_SHOWN {
            self.errors.push(cell.clone());
        }
        if self.first.len() < SHOWN {
            return self.first.push(cell);
        }
        self.last.extend((!now.is_empty()).then_some(cell));
        if self.last.len() > SHOWN {
            self.last.pop_front();
        }
    }

    /// `is_exact` says that the plan knew what each cell would get.
    pub fn lines(&self, calendar: Calendar, is_exact: bool) -> Vec<String> {
        let told = |(at, cell): &(Position, Cell)| {
            format!(
                "{at} {}",
                cell.describe(calendar, 150).unwrap_or_else(|| "is empty".to_owned())
            )
        };
        let mut lines = Vec::from_iter(
            (self.changed > 0).then(|| format!("{} changed", count(self.changed, "cell"))),
        );
        if is_exact && self.missed > 0 {
            lines.push(format!(
                "{} stayed as before: Excel ignored the write, or spells it the same.",
                count(self.missed, "cell")
            ));
        }
        if self.error_count > 0 {
            let more = if self.error_count > ERRORS_SHOWN { " and more" } else { "" };
            lines.push(format!(
                "{}: {}{more}",
                count(self.error_count, "error"),
                list(self.errors.iter().map(told), ERRORS_SHOWN)
            ));
        }
        let skipped = self.changed - self.first.len() - self.last.len();
        lines.extend(self.first.iter().map(told));
        lines.extend((skipped > 0).then(|| format!("… {skipped} more, which read_range shows")));
        lines.extend(self.last.iter().map(told));
        lines
    }
}
