//! What new paragraphs are modelled on, so that they match the document.

use crate::model::{Document, Format, ListItem, NORMAL, Paragraph, ParagraphFormatting, Property};

/// How many paragraphs of prose on each side of a place have a say in its formatting.
const NEIGHBOURS: usize = 5;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ParagraphTemplate {
    pub style: String,
    pub list_item: Option<ListItem>,
    /// The direct paragraph formatting.
    pub direct: Format,
    /// The direct formatting of all of its text.
    pub font: Format,
}

impl ParagraphTemplate {
    pub fn styled(style: &str) -> Self {
        Self { style: style.to_owned(), ..Self::default() }
    }

    /// All that the composer can write of a paragraph's formatting, except its emphasis and its
    /// list.
    pub fn of(paragraph: &Paragraph) -> Self {
        let mut direct = paragraph.direct.clone();
        direct.retain(|property| property.is_settable() || property == Property::Xml("bidi"));
        let mut font = ParagraphFormatting::of(paragraph).common_format();
        font.retain(|property| property.is_always_direct() || property == Property::RIGHT_TO_LEFT);
        Self { style: paragraph.style.clone(), list_item: None, direct, font }
    }

    /// The template that most of the prose around the body's paragraph `index` has. Only paragraphs
    /// in `container` count.
    pub fn near(document: &Document, index: usize, container: u32) -> Self {
        let is_prose = |paragraph: &&Paragraph| {
            paragraph.container == container
                && paragraph.heading.is_none()
                && paragraph.list_item.is_none()
                && !paragraph.has_special_style()
                && !paragraph.is_text_only
                && !paragraph.words().trim().is_empty()
        };
        let (above, below) = document.body.split_at(index);
        let above = above.iter().rev().filter(is_prose).take(NEIGHBOURS);
        let neighbours: Vec<&Paragraph> =
            above.chain(below.iter().filter(is_prose).take(NEIGHBOURS)).collect();
        let templates: Vec<Self> = neighbours.iter().copied().map(Self::of).collect();
        let text_length = |template: &&Self| {
            let alike = neighbours.iter().zip(&templates).filter(|(_, other)| other == template);
            alike.map(|(paragraph, _)| paragraph.text.len()).sum::<usize>()
        };
        // Of equal ones the last is taken, which in reverse is the nearest above.
        let commonest = templates.iter().rev().max_by_key(text_length);
        commonest.cloned().unwrap_or_else(|| Self::styled(NORMAL))
    }
}
