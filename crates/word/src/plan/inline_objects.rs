//! Planning notes, fields and bookmarks within the body's paragraphs.

use deskhand_base::text::{CLOSING_MARK, MARK};
use deskhand_base::{Failure, Result};

use super::Draft;
use crate::document::Flow;
use crate::edit::{Act, Addition, Inlaid, Inlays};
use crate::paragraph::{Inlay, InlayKind};

impl Draft<'_> {
    /// All that one paragraph gets. Gives its text afterwards.
    pub fn inlay(&mut self, index: usize, mut additions: Vec<Addition>) -> Result<String> {
        let paragraph = self.document.editable(index)?;
        let before = Inlaid::of(self.document, paragraph);
        additions.sort_by_key(|it| it.range.end);
        let (mut after, mut at) = (Inlaid { text: String::new(), ..before.clone() }, 0);
        for nth in 0..additions.len() {
            let Addition { kind, key, range, result, .. } = additions[nth].clone();
            let earlier = paragraph.inlays(kind).filter(|it| it.range.start < range.end);
            let twins = earlier
                .filter(|it| Inlaid::entry(self.document, it) == Some((kind, key.clone())))
                .count();
            additions[nth].twins = twins
                + additions[..nth].iter().filter(|it| (it.kind, &it.key) == (kind, &key)).count();
            let formats = || paragraph.formats_in(range.clone());
            match kind {
                InlayKind::Bookmark => self.escapes_tracking = true,
                InlayKind::Field
                    if range.start < at || formats().any(|it| it.is_computed || it.is_hidden) =>
                {
                    return Err(Failure::invalid(format!(
                        "Those words in paragraph {} are hidden, or a field already.",
                        index + 1
                    )));
                }
                InlayKind::Field => {
                    after.text +=
                        &format!("{}{MARK}{result}{CLOSING_MARK}", &before.text[at..range.start]);
                    at = range.end;
                    self.escapes_tracking |= formats().any(|it| it.inserted_by.is_some());
                    self.lose(true, "words that became a field come back with the formatting of the text before them");
                    self.lose_to_tracking();
                }
                _ => {
                    after.text += &format!("{}{CLOSING_MARK}", &before.text[at..range.end]);
                    at = range.end;
                }
            }
            after.inlays.push((kind, key));
        }
        after.text += &before.text[at..];
        let (bare, text) = (before.text.clone(), after.text.clone());
        self.push(
            Act::Inlays(Inlays { sides: [before, after], bare, additions }),
            Flow::Body,
            index..index + 1,
        );
        Ok(text)
    }

    /// Notes of one paragraph, in order.
    pub fn remove_notes(&mut self, index: usize, notes: &[&Inlay]) -> Result<()> {
        let paragraph = self.document.editable(index)?;
        let (before, mut additions) = (Inlaid::of(self.document, paragraph), Vec::new());
        let mut after = before.clone();
        for (nth, note) in notes.iter().enumerate() {
            let Some(entry) = Inlaid::entry(self.document, note) else { continue };
            let earlier =
                paragraph.inlays(note.kind).filter(|it| it.range.start < note.range.start);
            let twins = earlier
                .filter(|it| Inlaid::entry(self.document, it).as_ref() == Some(&entry))
                .count();
            let end = note.range.start - nth * CLOSING_MARK.len_utf8();
            after.text.remove(end);
            after.inlays.iter().position(|it| *it == entry).map(|it| after.inlays.remove(it));
            additions.push(Addition {
                kind: note.kind,
                key: entry.1,
                range: 0..end,
                result: String::new(),
                twins,
            });
        }
        let can_withdraw = self.can_withdraw(Flow::Body, index..index + 1);
        if !can_withdraw {
            self.lose(true, "a note would come back as plain text");
            self.lose_to_tracking();
        }
        self.escapes_tracking |= paragraph.has_revisions();
        let inlays = Inlays { bare: after.text.clone(), sides: [before, after], additions };
        self.push(Act::Inlays(inlays), Flow::Body, index..index + 1).can_withdraw = can_withdraw;
        Ok(())
    }
}
