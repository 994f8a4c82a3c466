//! An attachment as results for the model, each of which says where the next starts.

use super::describe::line;
use super::{Attachment, Body, Part};
use crate::Result;
use crate::limits::RESULT_LIMIT;
use crate::text::{Page, clip, count};

/// In bytes. A longer line counts as several, so that any of it can be reached.
const LONGEST_LINE: usize = 4_000;
/// No result holds more.
const MOST_LINES: usize = RESULT_LIMIT / 4;
const MOST_HITS: usize = 60;

#[derive(Clone, Copy, Default)]
pub struct Position {
    pub part: usize,
    /// Lines of a text, or rows of a table.
    pub skip: usize,
}

fn lines_of(text: &str) -> impl Iterator<Item = &str> {
    text.lines().flat_map(|line| {
        let mut rest = Some(line);
        std::iter::from_fn(move || {
            let (head, tail) =
                rest.map(|rest| rest.split_at(rest.floor_char_boundary(LONGEST_LINE)))?;
            rest = Some(tail).filter(|tail| !tail.is_empty());
            Some(head)
        })
    })
}

impl Part {
    /// Some lines after the first `skip`, and how many there are in all.
    fn lines(&self, skip: usize, most: usize) -> Result<(Vec<String>, usize)> {
        Ok(match &self.body {
            Body::Text(text) => (
                lines_of(text).skip(skip).take(most).map(str::to_owned).collect(),
                lines_of(text).count(),
            ),
            Body::Table(table) => {
                let rows = table.rows(skip, most.div_ceil(table.width.max(1)))?;
                let lines = rows
                    .iter()
                    .enumerate()
                    .map(|(index, row)| clip(&line(skip + index + 1, row), RESULT_LIMIT / 2));
                (lines.collect(), table.height)
            }
        })
    }
}

impl Attachment {
    /// As much as fits into one result, running on into the next parts.
    pub fn read(&self, from: Position) -> Result<String> {
        let mut page = Page::new(RESULT_LIMIT);
        for (part, index) in self.contents.parts.iter().zip(0..).skip(from.part) {
            let skip = if index == from.part { from.skip } else { 0 };
            let ((mut lines, all), has_room) =
                (part.lines(skip, 2 * MOST_LINES)?, page.push(&self.heading(part)));
            if all == 0 && self.contents.can_be_drawn {
                lines.push("(No text: read this page by itself to see it.)".to_owned());
            }
            let next = skip.saturating_add(if has_room { page.fill(lines) } else { 0 });
            if next < all || !has_room {
                let more = format!(
                    "More follows. Call again with part {} and skip {next}.",
                    serde_json::json!(part.title)
                );
                return Ok(page.finish(Some(more)));
            }
        }
        Ok(page.finish(Some("(The end of the file.)".to_owned())))
    }

    /// The lines that have `query`, whatever its case.
    pub async fn search<F: Future>(&self, query: &str, pause: impl Fn() -> F) -> Result<String> {
        let (wanted, mut page, mut hits, mut shown) =
            (query.to_lowercase(), Page::new(RESULT_LIMIT), 0, 0);
        let mut look = |part: &Part, skip: usize, line: &str| {
            let folded = line.to_lowercase();
            let Some(at) = folded.find(&wanted) else { return };
            // Folding can move the place by a few bytes.
            let near = clip(&line[line.floor_char_boundary(at.saturating_sub(150))..], 400);
            hits += 1;
            shown += usize::from(
                shown < MOST_HITS && page.push(&format!("[{}, skip {skip}] {near}", part.title)),
            );
        };
        for part in &self.contents.parts {
            match &part.body {
                Body::Text(text) => {
                    lines_of(text).enumerate().for_each(|(skip, line)| look(part, skip, line))
                }
                Body::Table(table) => {
                    let mut skip = 0;
                    for rows in table.pieces() {
                        for row in rows? {
                            look(part, skip, &line(skip + 1, &row));
                            skip += 1;
                        }
                        pause().await;
                    }
                }
            }
        }
        let rest = if shown < hits {
            format!(", of which {shown} are shown. Narrow the query")
        } else {
            String::new()
        };
        Ok(page.finish(Some(format!("Found in {}{rest}.", count(hits, "line")))))
    }
}
