//! Fitting splices to the formatting around them.
//!
//! Office gives new text the formatting of the first character that it replaces. So each splice
//! must lie within one run, and its inverse restores the formatting unless the whole run went.

use std::ops::Range;

use super::diff::shared_ends;
use super::{Lean, Rewrite, Splice};

/// A longest stretch of text with one formatting. Runs are in order; marks lie between them.
#[derive(Clone, Debug, PartialEq)]
pub struct Run {
    pub range: Range<usize>,
    pub is_link: bool,
}

impl Run {
    /// Joins pieces of text, in order, wherever they touch and have the same format.
    pub fn merge<F: PartialEq>(pieces: impl IntoIterator<Item = (Run, F)>) -> Vec<Run> {
        let mut runs: Vec<(Run, F)> = Vec::new();
        for (run, format) in pieces.into_iter().filter(|(run, _)| !run.range.is_empty()) {
            match runs.last_mut() {
                Some((last, last_format))
                    if last.range.end == run.range.start && *last_format == format =>
                {
                    last.range.end = run.range.end
                }
                _ => runs.push((run, format)),
            }
        }
        runs.into_iter().map(|(run, _)| run).collect()
    }
}

/// The fitted rewrite, and the deleted texts whose formatting its inverse cannot bring back.
pub(super) fn fit(before: &str, runs: &[Run], splices: Vec<Splice>) -> (Rewrite, Vec<String>) {
    let mut fitted = Vec::new();
    let mut lost = Vec::new();
    for mut splice in splices {
        if touched(runs, &splice.range).len() > 1 {
            let (start, end) = shared_ends(&before[splice.range.clone()], &splice.text);
            splice.range = splice.range.start + start..splice.range.end - end;
            splice.text = splice.text[start..splice.text.len() - end].to_owned();
        }
        if touched(runs, &splice.range).is_empty() {
            // The range holds only marks, which stay, so the splice becomes an insertion.
            splice.range.start = splice.range.end;
        }
        if splice.range.is_empty() {
            // Words that follow a link must not become part of it.
            let is_after_link =
                runs.iter().any(|run| run.is_link && run.range.end == splice.range.start);
            let lean = if is_after_link { Lean::Right } else { splice.lean };
            if !splice.text.is_empty() {
                fitted.push(Splice { lean, ..splice });
            }
            continue;
        }
        let pieces = touched(runs, &splice.range);
        let piece = |run: &Run| {
            run.range.start.max(splice.range.start)..run.range.end.min(splice.range.end)
        };
        // The run that gave most of the old words takes the new ones, unless it held only spaces.
        let receiver = pieces.iter().rev().max_by_key(|run| before[piece(run)].trim().len());
        for run in pieces {
            let range = piece(run);
            let text = if Some(run) == receiver { splice.text.clone() } else { String::new() };
            // The end of a paragraph carries its level and its bullet, which no other text can take
            // over.
            if (text.is_empty() || &before[range.clone()] == "\n") && range == run.range {
                lost.push(before[range.clone()].to_owned());
            }
            let lean = if range.start == run.range.start && range.end < run.range.end {
                Lean::Right
            } else {
                Lean::Left
            };
            fitted.push(Splice { range, text, lean });
        }
    }
    (Rewrite::new(before, fitted), lost)
}

/// The runs that overlap `range`.
fn touched<'a>(runs: &'a [Run], range: &Range<usize>) -> &'a [Run] {
    let first = runs.partition_point(|run| run.range.end <= range.start);
    let end = runs.partition_point(|run| run.range.start < range.end);
    &runs[first..end.max(first)]
}
