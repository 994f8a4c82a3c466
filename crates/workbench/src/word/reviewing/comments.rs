//! Comments and their replies, each of which is known by its `w:comment`.
//!
//! Threads and their state are in `commentsExtended.xml`, under the id of each comment's last
//! paragraph.

use std::collections::HashMap;

use super::revisions::{AUTHOR, now};
use crate::ooxml::Node;
use crate::protocol::{Error, Result};
use crate::word::editing::insert::{Location, check_characters};
use crate::word::editing::runs::{new_run, styled_run};
use crate::word::positions::range::{Cover, Span};
use crate::word::positions::story::edge;
use crate::word::{WordDocument, paragraphs_in};

impl WordDocument {
    fn thread_key(&self, comment: Node) -> Option<&str> {
        self.xml().attribute(edge(self.xml(), comment, true)?, "w14:paraId")
    }

    fn entries(&self, part: &str) -> impl Iterator<Item = Node> {
        self.roots.get(part).copied().into_iter().flat_map(|root| self.xml().children(root))
    }

    fn thread_entry(&self, comment: Node) -> Option<Node> {
        let key = self.thread_key(comment)?;
        self.entries("commentsExtended")
            .find(|entry| self.xml().attribute(*entry, "w15:paraId") == Some(key))
    }

    /// Each comment, and the one that it answers.
    fn threads(&self) -> Vec<(Node, Option<Node>)> {
        let xml = self.xml();
        let comments: HashMap<_, _> = self
            .entries("comments")
            .filter_map(|comment| Some((self.thread_key(comment)?, comment)))
            .collect();
        let named = |entry, name| comments.get(xml.attribute(entry, name)?).copied();
        let pair = |entry| named(entry, "w15:paraId").zip(named(entry, "w15:paraIdParent"));
        let parents: HashMap<_, _> = self.entries("commentsExtended").filter_map(pair).collect();
        self.entries("comments").map(|comment| (comment, parents.get(&comment).copied())).collect()
    }

    pub(crate) fn replies(&self, comment: Node) -> Vec<Node> {
        self.threads()
            .into_iter()
            .filter(|(_, parent)| *parent == Some(comment))
            .map(|(reply, _)| reply)
            .collect()
    }

    pub(crate) fn comment_span(&self, comment: Node) -> Result<Span> {
        let [start, end, mark] = ["commentRangeStart", "commentRangeEnd", "commentReference"]
            .map(|name| self.partner(comment, name));
        let end = end.or(mark).ok_or_else(Error::not_found)?;
        self.between(start.unwrap_or(end), end)
    }

    /// The comments on a span that are not replies, in the order of the text.
    pub(crate) fn comments(&self, span: Span) -> Result<Vec<Node>> {
        let cover = Cover::new(self, span)?;
        let firsts = self.threads().into_iter().filter(|(_, parent)| parent.is_none());
        let mut found = Vec::from_iter(
            firsts.filter_map(|(comment, _)| Some((comment, self.comment_span(comment).ok()?))),
        );
        found.retain(|(_, span)| cover.meets(self, *span, false));
        found.sort_by_key(|(_, span)| cover.rank(span.start));
        Ok(found.into_iter().map(|(comment, _)| comment).collect())
    }

    pub(crate) fn comment_text(&self, comment: Node) -> String {
        let texts = paragraphs_in(self.xml(), comment)
            .into_iter()
            .map(|paragraph| self.plain_text(paragraph, true, false));
        Vec::from_iter(texts).join("\r")
    }

    /// Replaces all the paragraphs, and their formatting.
    pub(crate) fn set_comment_text(&mut self, comment: Node, text: &str) -> Result<()> {
        check_text(text)?;
        let key = self.thread_key(comment).map(str::to_owned);
        let style = self.built_in_id("annotation text")?;
        let mark = self.built_in_id("annotation reference")?;
        self.touch(comment);
        for child in Vec::from_iter(self.xml().children(comment)) {
            self.package.xml.detach(child);
        }
        for (index, line) in text.replace("\r\n", "\n").split(['\n', '\r']).enumerate() {
            let mark =
                if index == 0 { styled_run(&mark, "<w:annotationRef/>") } else { String::new() };
            let paragraph = self
                .make(&format!(r#"<w:p><w:pPr><w:pStyle w:val="{style}"/></w:pPr>{mark}</w:p>"#))?;
            let run = new_run(&mut self.package.xml, None, line);
            self.package.xml.append(paragraph, run);
            self.package.xml.append(comment, paragraph);
        }
        key.map_or(Ok(()), |key| self.set_thread_key(comment, &key))
    }

    fn set_thread_key(&mut self, comment: Node, key: &str) -> Result<()> {
        let root = self.edit_part("comments")?;
        let last = self.ends_of(comment)?.1;
        self.package.xml.declare(root, "w14");
        self.package.xml.set_attribute(last, "w14:paraId", key);
        Ok(())
    }

    /// The comment's `w15:commentEx`, which is added if it has none, and its key.
    fn edit_thread_entry(&mut self, comment: Node) -> Result<(Node, String)> {
        let root = self.edit_part("commentsExtended")?;
        let key = match self.thread_key(comment) {
            Some(key) => key.to_owned(),
            None => self.new_paragraph_id(),
        };
        self.set_thread_key(comment, &key)?;
        let entry = self.thread_entry(comment).unwrap_or_else(|| {
            let entry = self
                .package
                .xml
                .element("w15:commentEx", &[("w15:paraId", &key), ("w15:done", "0")]);
            self.package.xml.append(root, entry);
            entry
        });
        Ok((entry, key))
    }

    fn new_paragraph_id(&mut self) -> String {
        loop {
            let id = format!("{:0>8}", self.revisions.next_id());
            if self.entries("comments").all(|comment| self.thread_key(comment) != Some(&id)) {
                return id;
            }
        }
    }

    pub(crate) fn is_resolved(&self, comment: Node) -> bool {
        self.thread_entry(comment)
            .is_some_and(|entry| self.xml().flag(entry, "w15:done") == Some(true))
    }

    pub(crate) fn set_resolved(&mut self, comment: Node, is_resolved: bool) -> Result<()> {
        for member in [comment].into_iter().chain(self.replies(comment)) {
            let (entry, _) = self.edit_thread_entry(member)?;
            self.package.xml.set_attribute(entry, "w15:done", if is_resolved { "1" } else { "0" });
        }
        Ok(())
    }

    pub(crate) fn make_reply(&mut self, reply: Node, parent: Node) -> Result<()> {
        let (_, key) = self.edit_thread_entry(parent)?;
        let (entry, _) = self.edit_thread_entry(reply)?;
        self.package.xml.set_attribute(entry, "w15:paraIdParent", &key);
        Ok(())
    }

    /// Comments are never tracked.
    pub(crate) fn insert_comment(&mut self, span: Span, text: &str) -> Result<Node> {
        check_text(text)?;
        if self
            .story(span.start.paragraph)
            .is_some_and(|story| matches!(self.xml().local_name(story), "hdr" | "ftr"))
        {
            return Err(Error::general("A header or a footer cannot have comments."));
        }
        let span = self.without_last_mark(span);
        self.untracked(|doc| {
            let slot = doc.reserve(&doc.ranges.add(Span::caret(span.end)), Location::After)?;
            let id = doc.revisions.next_id();
            let root = doc.edit_part("comments")?;
            let style = doc.built_in_id("annotation reference")?;
            let xml = &mut doc.package.xml;
            let comment = xml
                .element("w:comment", &[("w:id", &id), ("w:author", AUTHOR), ("w:date", &now())]);
            let [start, end] = ["w:commentRangeStart", "w:commentRangeEnd"]
                .map(|name| xml.element(name, &[("w:id", &id)]));
            xml.append(root, comment);
            doc.register(comment);
            doc.set_comment_text(comment, text)?;
            doc.edit_thread_entry(comment)?;
            let mark =
                doc.make(&styled_run(&style, &format!(r#"<w:commentReference w:id="{id}"/>"#)))?;
            doc.put_marker(span.start, start, true);
            doc.fill(slot, &[], &[end, mark])?;
            Ok(comment)
        })
    }

    /// A reply has a range and a mark of its own, which follows the thread's last.
    pub(crate) fn reply(&mut self, comment: Node, text: &str) -> Result<Node> {
        let mut span = self.comment_span(comment)?;
        let last = self
            .replies(comment)
            .into_iter()
            .rev()
            .chain([comment])
            .find_map(|member| self.partner(member, "commentReference"));
        span.end = last.map_or(Ok(span), |mark| self.span_around(mark))?.end;
        let reply = self.insert_comment(span, text)?;
        self.make_reply(reply, comment).map(|()| reply)
    }

    pub(crate) fn delete_comment(&mut self, comment: Node) {
        for member in self.replies(comment).into_iter().chain([comment]) {
            let mark = self
                .partner(member, "commentReference")
                .and_then(|mark| self.span_around(mark).ok());
            self.forget_comment(member);
            if let Some(Span { start, end }) = mark {
                let runs = self.isolate(start.paragraph, start.offset..end.offset);
                for (atom, _) in runs {
                    self.discard_inline(atom.run);
                }
            }
        }
    }

    /// Removes all of a comment but its mark. Replies that it leaves behind stand alone.
    pub(crate) fn forget_comment(&mut self, comment: Node) {
        let xml = self.xml();
        let key = self.thread_key(comment);
        let has_key = |entry: &Node, name| key.is_some() && xml.attribute(*entry, name) == key;
        let orphans = Vec::from_iter(
            self.entries("commentsExtended").filter(|entry| has_key(entry, "w15:paraIdParent")),
        );
        let id = self.entries("commentsIds").find(|entry| has_key(entry, "w16cid:paraId"));
        let [start, end] =
            ["commentRangeStart", "commentRangeEnd"].map(|name| self.partner(comment, name));
        for node in
            [start, end, id, self.thread_entry(comment), Some(comment)].into_iter().flatten()
        {
            self.touch(node);
            self.package.xml.detach(node);
        }
        for entry in orphans {
            self.package.xml.remove_attribute(entry, "w15:paraIdParent");
        }
    }
}

fn check_text(text: &str) -> Result<()> {
    if text.is_empty() {
        Err(Error::invalid_argument("A comment needs text."))
    } else {
        check_characters(text)
    }
}
