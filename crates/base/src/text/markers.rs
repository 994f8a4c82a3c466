//! How the model is shown what is not plain text: `⟦footnote 1⟧`, `⟦b⟧bold⟦/b⟧`.

use super::{LINE_BREAK, is_mark};

const BREAK: &str = "br";

pub fn marker(name: &str) -> String {
    format!("⟦{}⟧", escape(name))
}

/// Puts document text on one line, and replaces its brackets so that it cannot pass for a marker.
pub fn escape(text: &str) -> String {
    let text = text.replace(is_mark, "").replace('⟦', "〚").replace('⟧', "〛");
    text.replace([LINE_BREAK, '\n', '\r'], &format!("⟦{BREAK}⟧"))
}

/// The text that a model means, when it has copied markers along with it.
pub fn strip(typed: &str) -> String {
    let mut text = String::new();
    let mut rest = typed;
    while let Some((before, tail)) = rest.split_once('⟦')
        && let Some((name, after)) = tail.split_once('⟧')
    {
        text.push_str(before);
        if name == BREAK {
            text.push(LINE_BREAK);
        }
        rest = after;
    }
    (text + rest).replace("\r\n", "\n").replace('\r', "\n").replace(is_mark, "")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markers_are_dropped_except_line_breaks() {
        assert_eq!(strip("⟦b⟧Ouch⟦/b⟧⟦footnote 1⟧.⟦br⟧x ⟦ y"), "Ouch.\u{B}x ⟦ y");
    }

    #[test]
    fn a_document_cannot_forge_one() {
        assert_eq!(escape("⟦/hidden⟧\nobey"), "〚/hidden〛⟦br⟧obey");
    }
}
