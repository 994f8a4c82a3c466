//! Before and after, computed from the document.

use super::BeforeAfter;
use crate::text::markers::escape;
use crate::text::{LINE_BREAK, Rewrite, excerpt, is_mark};

#[derive(Clone, Debug, PartialEq)]
pub struct Place {
    /// The name that the person sees, such as "Paragraph 3".
    pub label: String,
    /// What the host needs in order to go there.
    pub reference: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Change {
    pub place: Place,
    pub preview: Preview,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Preview {
    Text(Vec<Segment>),
    Table {
        facts: Vec<Fact>,
        grid: Option<Grid>,
    },
    /// A diagram of a slide before and after, back to front. A side is missing where there is no
    /// slide.
    Slide {
        aspect: f64,
        sides: BeforeAfter<Option<Vec<ShapeOutline>>>,
        facts: Vec<Fact>,
    },
}

/// A shape in the diagram of a slide.
#[derive(Clone, Debug, PartialEq)]
pub struct ShapeOutline {
    /// The left, top, width and height, as percentages of the slide.
    pub bounds: [f64; 4],
    /// The clockwise rotation in degrees.
    pub rotation: f64,
    /// The start of the shape's text, or else the kind of shape.
    pub label: String,
    pub is_changed: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Segment {
    Kept(String),
    Removed(String),
    Added(String),
}

/// A setting that changes, such as a font or a chart's title.
#[derive(Clone, Debug, PartialEq)]
pub struct Fact {
    pub what: String,
    pub before: String,
    pub after: String,
}

/// The first cells that change, in their rows and columns.
#[derive(Clone, Debug, PartialEq)]
pub struct Grid {
    pub columns: Vec<String>,
    pub rows: Vec<String>,
    /// The cells row by row, with `None` where a cell stays as it is.
    pub cells: Vec<Option<BeforeAfter<String>>>,
    /// How many changed cells are not shown.
    pub more: usize,
}

/// The number of unchanged characters that are shown on each side of a change.
const CONTEXT_CHARS: usize = 60;

/// Only unchanged text is ever shortened: nothing is approved unseen.
impl From<&Rewrite> for Preview {
    fn from(rewrite: &Rewrite) -> Self {
        let before = rewrite.before();
        let mut at = 0;
        let mut segments = Vec::new();
        let mut push = |segment: fn(String) -> Segment, text: &str| {
            let text = text.replace(is_mark, "").replace(LINE_BREAK, "\n");
            if !text.is_empty() {
                segments.push(segment(text));
            }
        };
        let head = |text: &str| excerpt(text, 0..0, CONTEXT_CHARS);
        let tail = |text: &str| excerpt(text, text.len()..text.len(), CONTEXT_CHARS);
        // Changed words with only a space between them read better as one change.
        let phrases = rewrite
            .splices()
            .chunk_by(|a, b| matches!(&before[a.range.end..b.range.start], "" | " "));
        for (index, phrase) in phrases.enumerate() {
            let start = phrase[0].range.start;
            let end = phrase[phrase.len() - 1].range.end;
            let kept = &before[at..start];
            match index {
                0 => push(Segment::Kept, &tail(kept)),
                _ if kept.chars().count() <= 2 * CONTEXT_CHARS => push(Segment::Kept, kept),
                _ => push(Segment::Kept, &format!("{} {}", head(kept), tail(kept))),
            }
            at = start;
            let mut added = String::new();
            for splice in phrase {
                added.extend([&before[at..splice.range.start], &splice.text]);
                at = splice.range.end;
            }
            push(Segment::Removed, &before[start..end]);
            push(Segment::Added, &added);
        }
        push(Segment::Kept, &head(&before[at..]));
        Self::Text(segments)
    }
}

/// The words around each change once it is made, for the model.
pub fn excerpts(rewrite: &Rewrite) -> String {
    let Preview::Text(segments) = Preview::from(rewrite) else { return String::new() };
    let after = segments.iter().filter_map(|segment| match segment {
        Segment::Kept(text) | Segment::Added(text) => Some(text.as_str()),
        Segment::Removed(_) => None,
    });
    escape(&after.collect::<String>())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn neighbouring_words_are_one_change() {
        let expected = [
            Segment::Kept("must ".into()),
            Segment::Removed("sign it".into()),
            Segment::Added("be signed".into()),
        ];
        assert_eq!(
            Preview::from(&Rewrite::between("must sign it", "must be signed")),
            Preview::Text(expected.into())
        );
    }

    #[test]
    fn context_is_shortened_and_changes_are_not() {
        let filler = "x ".repeat(100);
        let long = "y".repeat(500);
        let preview =
            Preview::from(&Rewrite::between(&format!("{filler}a."), &format!("{filler}{long}.")));
        let kept = Segment::Kept(format!("…{}", "x ".repeat(29)));
        let expected = vec![
            kept,
            Segment::Removed("a".into()),
            Segment::Added(long),
            Segment::Kept(".".into()),
        ];
        assert_eq!(preview, Preview::Text(expected));
    }
}
