//! Before and after, computed from the document.

use serde::{Deserialize, Serialize};

use crate::text::markers::escape;
use crate::text::{LINE_BREAK, Rewrite, excerpt, is_mark};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Place {
    /// "Paragraph 3".
    pub label: String,
    /// What the host needs in order to go there.
    pub reference: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Change {
    pub place: Place,
    pub preview: Preview,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Preview {
    Text(Vec<Segment>),
    Cells { shown: Vec<CellChange>, more: usize },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Segment {
    Kept(String),
    Removed(String),
    Added(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CellChange {
    pub address: String,
    pub before: String,
    pub after: String,
}

/// Characters of unchanged text on each side of a change.
const CONTEXT: usize = 60;

/// Only unchanged text is ever shortened: nothing is approved unseen.
impl From<&Rewrite> for Preview {
    fn from(rewrite: &Rewrite) -> Self {
        let (before, mut at, mut segments) = (rewrite.before(), 0, Vec::new());
        let mut push = |segment: fn(String) -> Segment, text: &str| {
            let text = text.replace(is_mark, "").replace(LINE_BREAK, "\n");
            segments.extend((!text.is_empty()).then(|| segment(text)));
        };
        let head = |text: &str| excerpt(text, 0..0, CONTEXT);
        let tail = |text: &str| excerpt(text, text.len()..text.len(), CONTEXT);
        for (index, splice) in rewrite.splices().iter().enumerate() {
            let kept = &before[at..splice.range.start];
            match index {
                0 => push(Segment::Kept, &tail(kept)),
                _ if kept.chars().count() <= 2 * CONTEXT => push(Segment::Kept, kept),
                _ => push(Segment::Kept, &format!("{} {}", head(kept), tail(kept))),
            }
            push(Segment::Removed, &before[splice.range.clone()]);
            push(Segment::Added, &splice.text);
            at = splice.range.end;
        }
        push(Segment::Kept, &head(&before[at..]));
        Self::Text(segments)
    }
}

/// For the model: the text after a rewrite. Of a long one, only the words around each change.
pub fn reported(rewrite: &Rewrite) -> String {
    let after = rewrite.after();
    let Preview::Text(segments) = Preview::from(rewrite) else { return escape(&after) };
    let shortened = segments.iter().filter_map(|segment| match segment {
        Segment::Kept(text) | Segment::Added(text) => Some(text.as_str()),
        Segment::Removed(_) => None,
    });
    escape(&if after.len() <= 8 * CONTEXT { after } else { shortened.collect() })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn context_is_shortened_and_changes_are_not() {
        let (filler, long) = ("x ".repeat(100), "y".repeat(500));
        let preview = Preview::from(&Rewrite::between(&format!("{filler}a."), &format!("{filler}{long}.")));
        let kept = Segment::Kept(format!("…{}", "x ".repeat(30)));
        let expected = vec![kept, Segment::Removed("a".into()), Segment::Added(long), Segment::Kept(".".into())];
        assert_eq!(preview, Preview::Text(expected));
    }
}
