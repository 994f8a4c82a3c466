//! Results that are too long for one call.

use deskhand_base::limits::RESULT_LIMIT;
use deskhand_base::text::Page;

/// A character can take two UTF-16 units, and the page needs room for its first and last line.
const MAX_LINE_CHARS: usize = RESULT_LIMIT / 2 - 1_000;

/// As many of the lines as fit, after the first `skip`. A line that is too long for one result is
/// cut into several.
pub fn paged(opening: &str, lines: &[String], skip: Option<usize>) -> String {
    let mut short_lines: Vec<String> = Vec::new();
    for line in lines {
        let characters: Vec<char> = line.chars().collect();
        short_lines.extend(characters.chunks(MAX_LINE_CHARS).map(String::from_iter));
    }
    let mut page = Page::new(RESULT_LIMIT);
    page.push(opening);
    let next = page.fill_from(skip.unwrap_or(0), short_lines.iter());
    page.finish(next.map(|next| format!("More follows. Call again with skip {next}.")))
}
