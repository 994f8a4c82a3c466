//! Comments and their replies.

/// A comment with its replies, or one reply.
#[derive(Debug, Default)]
pub struct Comment {
    /// Its place among all comments and replies, from 1.
    pub number: usize,
    pub author: String,
    pub date: String,
    pub text: String,
    /// The start of the text that it is on.
    pub quote: String,
    pub is_resolved: bool,
    pub replies: Vec<Comment>,
    /// The index of the body's paragraph that has its mark.
    pub paragraph: Option<usize>,
}
