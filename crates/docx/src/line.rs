//! A paragraph as a line, by which it is known again.

use deskhand_base::places::Line;
use deskhand_base::text::MARK;

use super::without_marks;

/// From here on, Unicode has the scripts that are written without spaces.
const FIRST_IDEOGRAPH: char = '\u{2E80}';

/// The line of a paragraph's words, whatever notes or comments come and go in them. Journals hold
/// it.
pub fn line_of(text: &str) -> Line {
    let words = without_marks(text);
    let line = Line::new(
        words
            .split_whitespace()
            .flat_map(|word| word.split_inclusive(|character| character >= FIRST_IDEOGRAPH)),
    );
    // A picture alone is no blank paragraph.
    if line.is_blank() && text.contains(MARK) { Line::new([MARK.to_string()]) } else { line }
}
