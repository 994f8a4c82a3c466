//! The versions of PowerPointApi that differ in what they can change in place.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ApiLevel {
    /// Slides can be imported and deleted, and nothing on them can be changed.
    V1_2,
    /// Shapes and their text can be changed, outside groups and tables.
    V1_4,
    /// Groups, layouts, the text of cells, and the order of shapes and of slides can be changed.
    V1_8,
    /// The rows, the columns and the formatting of a table can be changed.
    V1_9,
    /// Rotation, alt text and the levels of paragraphs can be changed.
    V1_10,
}
