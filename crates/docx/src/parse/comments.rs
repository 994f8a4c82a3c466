//! Comments, gathered into threads.
//!
//! The comments part lists replies like any other comment. A second part, `commentsEx`, says which
//! comment each answers and whether it is resolved. It knows a comment by the `paraId` of the
//! comment's last paragraph.

use std::collections::HashMap;

use deskhand_ooxml::{Element, Node, on_off};

use super::{DocumentParts, Parser, author_of};
use crate::{Comment, Document, ObjectKind, Paragraph, PartKind};

/// The length of `2025-01-31`, with which a time stamp starts.
const DATE_BYTES: usize = 10;

impl<'a> Parser<'a> {
    pub(super) fn read_comments(&mut self, parts: &DocumentParts<'a>, document: &mut Document) {
        let extensions = parts.root("commentsEx").into_iter().flat_map(|root| root.children());
        let extensions: HashMap<&str, Node> = extensions
            .filter_map(|extension| Some((extension.attr("paraId")?, extension)))
            .collect();
        let mut thread_indexes: HashMap<&str, usize> = HashMap::new();
        for entry in self.enter_part(parts, "comments", ObjectKind::Comment) {
            let part = self.text_part(PartKind::Comments, &entry);
            let texts: Vec<String> = part.paragraphs.iter().map(Paragraph::words).collect();
            document.text_parts.push(part);

            let paragraph_id = entry.element.named("p").last().and_then(|last| last.attr("paraId"));
            let extension = paragraph_id.and_then(|id| extensions.get(id));
            let date = entry.element.attr("date").and_then(|stamp| stamp.get(..DATE_BYTES));
            let comment = Comment {
                number: entry.number,
                id: entry.id.to_owned(),
                author: author_of(entry.element),
                date: date.unwrap_or_default().to_owned(),
                text: texts.join("\n"),
                quote: self.quotes.remove(entry.id).unwrap_or_default(),
                is_resolved: extension.and_then(|node| on_off(node.attr("done")?)) == Some(true),
                ..Comment::default()
            };
            let parent = extension.and_then(|node| thread_indexes.get(node.attr("paraIdParent")?));
            if let Some(&parent) = parent {
                document.comments[parent].replies.push(comment);
                continue;
            }
            if let Some(id) = paragraph_id {
                thread_indexes.insert(id, document.comments.len());
            }
            document.comments.push(comment);
        }
    }
}
