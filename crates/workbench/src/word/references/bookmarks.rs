//! Bookmarks, each of which is known by its `w:bookmarkStart`.

use crate::ooxml::Node;
use crate::protocol::{Error, Result};
use crate::word::WordDocument;
use crate::word::positions::range::{Cover, Span};

const MAX_NAME_LENGTH: usize = 40;

impl WordDocument {
    pub(crate) fn bookmark(&self, name: &str) -> Option<Node> {
        self.anchors
            .bookmarks
            .get(&name.to_lowercase())
            .copied()
            .filter(|start| self.exists(*start))
    }

    pub(crate) fn bookmark_name(&self, start: Node) -> &str {
        self.xml().attribute(start, "w:name").unwrap_or_default()
    }

    pub(crate) fn bookmark_span(&self, start: Node) -> Result<Span> {
        self.between(start, self.partner(start, "bookmarkEnd").unwrap_or(start))
    }

    /// From one marker to another. Where a file has them the wrong way round, it is the place of
    /// the first.
    pub(crate) fn between(&self, start: Node, end: Node) -> Result<Span> {
        let start = self.span_around(start)?.start;
        let end = self.span_around(end)?.start;
        Ok(if self.compare(start, end).is_ok_and(|order| order.is_le()) {
            Span { start, end }
        } else {
            Span::caret(start)
        })
    }

    /// The names of the bookmarks that a span overlaps, in alphabetical order.
    pub(crate) fn bookmarks(
        &self,
        span: Span,
        with_hidden: bool,
        with_adjacent: bool,
    ) -> Result<Vec<&str>> {
        let cover = Cover::new(self, span)?;
        let mut names = Vec::new();
        for (key, &start) in self.anchors.bookmarks.iter().filter(|(_, start)| self.exists(**start))
        {
            if (with_hidden || !key.starts_with('_'))
                && cover.meets(self, self.bookmark_span(start)?, with_adjacent)
            {
                names.push(self.bookmark_name(start));
            }
        }
        names.sort_by_key(|name| name.to_lowercase());
        Ok(names)
    }

    /// The bookmarks that go if `span` is deleted.
    pub(crate) fn bookmarks_within(&self, span: Span) -> Result<Vec<Node>> {
        let mut starts = self.elements(span, &["bookmarkStart"])?;
        if !starts.is_empty() {
            let cover = Cover::new(self, span)?;
            starts.retain(|start| {
                self.bookmark_span(*start).is_ok_and(|span| cover.holds(self, span))
            });
        }
        Ok(starts)
    }

    pub(crate) fn remove_bookmark(&mut self, start: Node) {
        for marker in self.partner(start, "bookmarkEnd").into_iter().chain([start]) {
            self.touch(marker);
            self.package.xml.detach(marker);
        }
    }

    pub(crate) fn insert_bookmark(&mut self, span: Span, name: &str) -> Result<()> {
        let is_sound = name
            .starts_with(|character: char| character.is_alphabetic() || character == '_')
            && name.chars().all(|character| character.is_alphanumeric() || character == '_');
        if !is_sound || name.chars().count() > MAX_NAME_LENGTH {
            return Err(Error::invalid_argument(
                "A bookmark's name is up to 40 letters, digits and underscores.",
            ));
        }
        if let Some(old) = self.bookmark(name) {
            self.remove_bookmark(old);
        }
        let id = self.revisions.next_id();
        let start = self.package.xml.element("w:bookmarkStart", &[("w:id", &id), ("w:name", name)]);
        let end = self.package.xml.element("w:bookmarkEnd", &[("w:id", &id)]);
        self.put_marker(span.start, start, true);
        if span.is_empty() {
            self.package.xml.insert_after(start, end);
            self.register(end);
        } else {
            self.put_marker(self.loose(span.end), end, false);
        }
        Ok(())
    }
}
