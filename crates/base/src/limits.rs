//! How much text the model is given at once, in UTF-16 units.

/// The text of `<doc_state>`. With its tags it stays within 8,000.
pub const DOC_STATE_LIMIT: usize = 7_950;
/// The text of `<user_selection>`. With its tags it stays within 4,000.
pub const SELECTION_LIMIT: usize = 3_950;
/// The result of one call.
pub const RESULT_LIMIT: usize = 16_000;
