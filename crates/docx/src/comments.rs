//! Comments and their replies.

/// How much of the text that a comment is on is kept, roughly.
pub const MAX_QUOTE_BYTES: usize = 300;

/// A comment with its replies, or one reply.
#[derive(Debug, Default)]
pub struct Comment {
    /// Its place among all comments and replies, from 1.
    pub number: usize,
    /// Its id in the file.
    pub id: String,
    pub author: String,
    pub date: String,
    pub text: String,
    /// The start of the text that it is on.
    pub quote: String,
    pub is_resolved: bool,
    pub replies: Vec<Comment>,
    /// The index of the body's paragraph that has its mark.
    pub paragraph: Option<usize>,
    /// The index of the body's paragraph in which its words start.
    pub first_paragraph: Option<usize>,
}

impl Comment {
    pub fn is_quote_cut(&self) -> bool {
        self.quote.len() >= MAX_QUOTE_BYTES
    }
}
