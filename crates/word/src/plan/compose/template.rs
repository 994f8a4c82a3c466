//! What new text is modelled on, so that it matches the document.

use crate::document::Document;
use crate::look::{Look, NORMAL, Props, STICKY, is_settable};
use crate::paragraph::Paragraph;

/// So many paragraphs of prose on each side have a say.
const NEIGHBOURS: usize = 5;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pattern {
    /// Of the paragraph, without text.
    pub look: Look,
    pub font: Props,
}

impl Pattern {
    pub fn styled(style: &str) -> Self {
        Self { look: Look { style: style.to_owned(), ..Look::default() }, font: Props::new() }
    }

    /// All that the composer can write of a paragraph's formatting, but for emphasis and its list.
    pub fn of(paragraph: &Paragraph) -> Self {
        let (mut own, mut font) = (paragraph.own.clone(), Look::of(paragraph).shared());
        own.retain(|name, _| is_settable(name) || name == "w:bidi");
        font.retain(|name, _| STICKY.contains(&name.as_str()) || name == "w:rtl");
        Self { look: Look { style: paragraph.style.clone(), own, ..Look::default() }, font }
    }

    /// The commonest among the prose around a gap, or in the cell that it is in.
    pub fn near(document: &Document, at: usize, holder: u32) -> Self {
        let is_prose = |it: &&Paragraph| {
            let is_plain =
                it.heading.is_none() && it.item.is_none() && !it.is_special() && !it.is_plain;
            is_plain && it.holder == holder && !it.words().trim().is_empty()
        };
        let (before, after) = document.body.split_at(at);
        let near = before
            .iter()
            .rev()
            .filter(is_prose)
            .take(NEIGHBOURS)
            .chain(after.iter().filter(is_prose).take(NEIGHBOURS));
        let near: Vec<(Self, usize)> = near.map(|it| (Self::of(it), it.text.len())).collect();
        let weight = |pattern: &&Self| {
            near.iter().filter(|it| it.0 == **pattern).map(|it| it.1).sum::<usize>()
        };
        near.iter()
            .rev()
            .map(|it| &it.0)
            .max_by_key(weight)
            .cloned()
            .unwrap_or_else(|| Self::styled(NORMAL))
    }
}
