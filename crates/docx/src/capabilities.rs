//! What one version of Word lets an add-in do.

/// The default, which is nothing, suits a document that is not open in Word.
#[derive(Clone, Copy, Debug, Default)]
pub struct Capabilities {
    /// Listing, accepting and rejecting single tracked changes.
    pub revisions: bool,
    pub font_reset: bool,
    pub paragraph_reset: bool,
    pub hidden_text: bool,
    pub bookmarks: bool,
    pub notes: bool,
    pub fields: bool,
    /// Listing and defining styles.
    pub styles: bool,
    pub page_setup: bool,
    pub checkboxes: bool,
    pub drop_down_lists: bool,
}
