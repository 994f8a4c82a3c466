//! A comment as an edit knows it: the words that it is on, and its thread.

use std::ops::Range;

use deskhand_base::text::{Case, find_all};

use crate::model::{Comment, Document, NamedValue, without_marks};

/// How a comment is found again, or where it is to be added.
#[derive(Clone, Debug, PartialEq)]
pub struct CommentAnchor {
    pub paragraph_text: String,
    /// The comment's own text.
    pub text: String,
    /// The words that it is on, with `\n` for each end of a paragraph among them.
    pub quote: String,
    /// Which occurrence of the quote in the paragraph that is, from 0.
    pub occurrence: usize,
    /// The paragraph has another comment with the same text, so that the quote has to match too.
    pub has_twins: bool,
}

impl CommentAnchor {
    /// The anchor of a comment whose words end in the body's paragraph with this index. They are
    /// `range` of `lines`, which are the texts of that paragraph and some others, joined by `\n`.
    pub fn new(
        document: &Document,
        index: usize,
        text: &str,
        lines: &str,
        range: Range<usize>,
    ) -> Self {
        let quote = without_marks(lines.get(range.clone()).unwrap_or_default());
        let line_start = lines.get(..range.end).and_then(|lead| lead.rfind('\n'));
        let line_start = line_start.map_or(0, |end| end + 1);
        let matches = find_all(&lines[line_start..], &quote, Case::Sensitive).into_iter();
        let occurrence = matches.filter(|found| line_start + found.start < range.start).count();
        let paragraph_text = document.body.get(index).map(|paragraph| paragraph.text.clone());
        Self {
            paragraph_text: paragraph_text.unwrap_or_default(),
            text: text.to_owned(),
            quote,
            occurrence,
            has_twins: comments_with_text(document, index, text).next().is_some(),
        }
    }

    /// The anchor of one of the comments on the body.
    pub fn of(document: &Document, comment: &Comment) -> Option<Self> {
        let index = comment.paragraph?;
        let paragraphs = document.body.get(comment.first_paragraph.unwrap_or(index)..=index)?;
        let mut lines = String::new();
        let mut edges = Vec::new();
        let mut last_start = 0;
        for paragraph in paragraphs {
            last_start = lines.len();
            let own = paragraph.comment_edges.iter().filter(|(id, _)| *id == comment.id);
            edges.extend(own.map(|(_, offset)| last_start + offset));
            lines.extend([&paragraph.text, "\n"]);
        }
        let range = match edges[..] {
            [start, .., end] => start..end.max(last_start),
            _ => last_start..last_start,
        };
        let text = comment.text.trim();
        let has_twins = comments_with_text(document, index, text).count() > 1;
        Some(Self { has_twins, ..Self::new(document, index, text, &lines, range) })
    }

    /// The comment, if the body's paragraph with this index has it.
    pub fn find<'a>(&self, document: &'a Document, paragraph: usize) -> Option<&'a Comment> {
        comments_with_text(document, paragraph, self.text.trim())
            .find(|comment| !self.has_twins || self.has_quote_of(comment))
    }

    pub fn has_quote_of(&self, comment: &Comment) -> bool {
        let words = self.quote.replace('\n', "");
        words == comment.quote || (comment.is_quote_cut() && words.starts_with(&comment.quote))
    }

    /// The range of its words in the text of their paragraph, if they are all in one.
    pub fn range_in(&self, text: &str) -> Option<Range<usize>> {
        find_all(text, &self.quote, Case::Sensitive).into_iter().nth(self.occurrence)
    }
}

/// The comments with this text in the body's paragraph with this index.
pub fn comments_with_text<'a>(
    document: &'a Document,
    index: usize,
    text: &str,
) -> impl Iterator<Item = &'a Comment> {
    document
        .comments
        .iter()
        .filter(move |comment| comment.paragraph == Some(index) && comment.text.trim() == text)
}

/// All that an edit can change of a comment and its replies.
#[derive(Clone, Debug, PartialEq)]
pub struct Thread {
    pub text: String,
    pub replies: Vec<String>,
    pub is_resolved: bool,
}

impl Thread {
    pub fn of(comment: &Comment) -> Self {
        Self {
            text: comment.text.trim().to_owned(),
            replies: comment.replies.iter().map(|reply| reply.text.trim().to_owned()).collect(),
            is_resolved: comment.is_resolved,
        }
    }

    pub(super) fn named_values(&self) -> Vec<NamedValue> {
        let mut values = vec![NamedValue::text("comment", &self.text)];
        for (reply, number) in self.replies.iter().zip(1_usize..) {
            values.push(NamedValue::text(&format!("reply {number}"), reply));
        }
        values.push(NamedValue::text("status", &thread_status(self.is_resolved)));
        values
    }
}

pub fn thread_status(is_resolved: bool) -> &'static str {
    if is_resolved { "resolved" } else { "open" }
}
