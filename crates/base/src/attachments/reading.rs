//! An attachment as results for the model, each of which says where the next starts.

use super::layout::MAX_TITLES_SHOWN;
use super::{Attachment, Body, Part};
use crate::Result;
use crate::limits::RESULT_LIMIT;
use crate::text::{Page, Utf16, clip, count, flat};

/// A line that is longer than this counts as several, so that every part of it can be reached.
const MAX_LINE_BYTES: usize = 4_000;
/// A bound on the lines of one result, so that a large part is not unpacked whole.
const MAX_LINES: usize = RESULT_LIMIT / 4;
const MAX_HITS_SHOWN: usize = 60;

#[derive(Clone, Copy, Default)]
pub struct Position {
    pub part: usize,
    /// The number of lines of a text, or of rows of a table, to pass over.
    pub skip: usize,
}

fn lines_of(text: &str) -> impl Iterator<Item = &str> {
    text.lines().flat_map(|line| {
        let mut rest = Some(line);
        std::iter::from_fn(move || {
            let (head, tail) =
                rest.map(|rest| rest.split_at(rest.floor_char_boundary(MAX_LINE_BYTES)))?;
            rest = if tail.is_empty() { None } else { Some(tail) };
            Some(head)
        })
    })
}

/// The text in the form in which it is searched. Upper case makes one letter of µ and μ.
fn folded(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_uppercase();
    }
    text.chars().map(flat::on_the_line).flat_map(char::to_uppercase).collect()
}

impl Part {
    /// Some lines after the first `skip`, and how many there are in all.
    fn lines(&self, skip: usize, limit: usize) -> Result<(Vec<String>, usize)> {
        Ok(match &self.body {
            Body::Text(text) => (
                lines_of(text).skip(skip).take(limit).map(str::to_owned).collect(),
                lines_of(text).count(),
            ),
            Body::Table(table) => {
                let rows = table.rows(skip, limit.div_ceil(table.width.max(1)))?;
                let lines = rows.iter().enumerate().map(|(index, row)| {
                    clip(&table.row_line(skip + index + 1, row), RESULT_LIMIT / 2)
                });
                (lines.collect(), table.height)
            }
        })
    }
}

impl Attachment {
    /// Reads as much as fits into one result, running on into the next parts.
    pub fn read(&self, from: Position) -> Result<String> {
        let mut page = Page::new(RESULT_LIMIT);
        for (part, index) in self.contents.parts.iter().zip(0..).skip(from.part) {
            let skip = if index == from.part { from.skip } else { 0 };
            let (mut lines, total) = part.lines(skip, 2 * MAX_LINES)?;
            let has_room = page.push(&self.heading(part));
            if total == 0 && self.contents.can_be_drawn {
                lines.push("(No text: read this page by itself to see it.)".to_owned());
            }
            let next = skip.saturating_add(if has_room { page.fill(lines) } else { 0 });
            if next < total || !has_room {
                let more = format!(
                    "More follows. Call again with part {} and skip {next}.",
                    serde_json::json!(part.title)
                );
                return Ok(page.finish(Some(more)));
            }
        }
        Ok(page.finish(Some("(The end of the file.)".to_owned())))
    }

    /// Lists the lines that contain `query`, whatever its case. `pause` is awaited after each piece
    /// of a table, so that the pane stays responsive.
    pub async fn search<F: Future>(&self, query: &str, pause: impl Fn() -> F) -> Result<String> {
        let wanted = folded(query);
        let mut page = Page::new(RESULT_LIMIT);
        let mut hits = 0;
        let mut shown = 0;
        let mut search_line = |part: &Part, skip: usize, line: &str| {
            let folded = folded(line);
            let Some(at) = folded.find(&wanted) else { return };
            // Folding can move the place by a few bytes.
            let near = clip(&line[line.floor_char_boundary(at.saturating_sub(150))..], 400);
            hits += 1;
            let hidden = if part.is_hidden { " (hidden)" } else { "" };
            if shown < MAX_HITS_SHOWN
                && page.push(&format!("[{}{hidden}, skip {skip}] {near}", part.title))
            {
                shown += 1;
            }
        };
        for part in &self.contents.parts {
            match &part.body {
                Body::Text(text) => {
                    for (skip, line) in lines_of(text).enumerate() {
                        search_line(part, skip, line);
                    }
                }
                Body::Table(table) => {
                    // Longer titles are a part of their own.
                    if Utf16::len(&table.titles.join("\n")).0 <= MAX_TITLES_SHOWN {
                        table.titles.iter().for_each(|title| search_line(part, 0, title));
                    }
                    let mut skip = 0;
                    for rows in table.pieces() {
                        for row in rows? {
                            search_line(part, skip, &table.row_line(skip + 1, &row));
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
