//! Words from the deck, made safe to stand in a line for the model.

use deskhand_base::text::clip;
use deskhand_base::text::markers::escape;

const MAX_NAME_CHARS: usize = 80;

/// A text on one line, with `\n` written out between its paragraphs.
pub fn quoted_text(text: &str, max_chars: usize) -> String {
    let paragraphs: Vec<String> = clip(text, max_chars).split('\n').map(escape).collect();
    format!("\"{}\"", paragraphs.join("\\n"))
}

/// Like [`quoted_text`], for paragraphs that have their markers already.
pub fn quoted_lines(lines: &[String], max_chars: usize) -> String {
    format!("\"{}\"", clip(&lines.join("\n"), max_chars).replace('\n', "\\n"))
}

/// The name of a shape, a layout, a master or a font.
pub fn quoted_name(name: &str) -> String {
    format!("“{}”", escape(&clip(name, MAX_NAME_CHARS)))
}
