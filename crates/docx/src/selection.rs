//! What the user has selected.

pub struct Selection {
    /// The selected text, as Office gives it. It is empty where there is only a cursor.
    pub text: String,
    /// Office's whole text of each paragraph that the selection touches.
    pub paragraph_texts: Vec<String>,
    /// The index of the first of these paragraphs, or `None` outside the body.
    pub first_paragraph: Option<usize>,
}
