//! Fonts, paragraph formats, styles and lists.

pub mod built_in_styles;
pub mod colors;
pub mod font;
pub mod list_labels;
pub mod lists;
pub mod paragraph_format;
pub mod properties;
pub mod restyle;
pub mod style_names;
pub mod styles;
