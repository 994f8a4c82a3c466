//! A text as the page shows it, where that is not how the file stores it.

use std::ops::Range;

use super::MARK;

/// It has one character for each stored one, and a symbol is what its font draws.
#[derive(Clone, Debug, Default)]
pub struct ShownText {
    pub text: String,
    pub pins: Vec<Pin>,
}

/// A symbol or an equation. An edit cannot move it, and so writes its words around it.
#[derive(Clone, Debug)]
pub struct Pin {
    pub range: Range<usize>,
    /// How the model types it: as its character, or as its marker.
    pub typed: String,
    /// Whether it is an ordinary character, which an edit can delete.
    pub can_go: bool,
}

impl ShownText {
    /// Appends a character of the text, which is stored as `stored`.
    pub fn push(&mut self, stored: char, shown: char) {
        if stored == shown {
            self.text.push(shown);
        } else {
            self.push_pin(shown, shown.to_string(), stored != MARK);
        }
    }

    /// Appends something that the model sees as this marker.
    pub fn push_object(&mut self, marker: String) {
        self.push_pin(MARK, marker, false);
    }

    fn push_pin(&mut self, shown: char, typed: String, can_go: bool) {
        let start = self.text.len();
        self.text.push(shown);
        self.pins.push(Pin { range: start..self.text.len(), typed, can_go });
    }
}

/// The range of `to` that has the characters which `range` has in `from`, counted from the start.
pub fn same_characters(from: &str, to: &str, range: Range<usize>) -> Range<usize> {
    if from == to {
        return range;
    }
    let offset = |offset: usize| {
        let count = from[..offset].chars().count();
        to.char_indices().nth(count).map_or(to.len(), |(at, _)| at)
    };
    offset(range.start)..offset(range.end)
}
