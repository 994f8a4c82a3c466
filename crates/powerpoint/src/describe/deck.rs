//! The deck as a whole: its size, its themes, and a line for each slide.

use deskhand_base::text::{count, list};

use super::{quoted_name, quoted_text};
use crate::model::pptx::color_names::THEME_COLORS;
use crate::model::pptx::{Layout, Size, SlideXml, rounded};
use crate::read::{Outline, SlideSummary};

const MAX_TITLE_CHARS: usize = 100;

pub fn summary(outline: &Outline) -> String {
    let slides = count(outline.slides.len(), "slide");
    let size = match outline.slide_size {
        Some(Size { width, height }) => {
            format!("Slide size {} × {}", rounded(width), rounded(height))
        }
        None => "The slide size is unknown".to_owned(),
    };
    let mut masters: Vec<&String> = outline.master_names.iter().collect();
    masters.dedup();
    let masters = list(masters.iter().map(|name| quoted_name(name)), 8);
    format!("PowerPoint deck: {slides}. {size}. Theme: {masters}.")
}

pub fn slide_lines(outline: &Outline) -> Vec<String> {
    let line = |SlideSummary { number, id, layout_name, is_hidden, title }: &SlideSummary| {
        let title = match title {
            Some(title) if !title.is_empty() => quoted_text(title, MAX_TITLE_CHARS),
            _ => "no title".to_owned(),
        };
        format!("{}: {title}", heading(*number, id, layout_name, *is_hidden))
    };
    outline.slides.iter().map(line).collect()
}

/// For example "Slide 2, id 257#1, layout “Title Only”".
pub fn slide_heading(number: usize, id: &str, slide: &SlideXml) -> String {
    heading(number, id, &slide.layout.key.name, slide.is_hidden())
}

fn heading(number: usize, id: &str, layout_name: &str, is_hidden: bool) -> String {
    let layout = quoted_name(layout_name);
    format!("Slide {number}, id {id}, layout {layout}{}", hidden_suffix(is_hidden))
}

pub fn hidden_suffix(is_hidden: bool) -> &'static str {
    if is_hidden { ", hidden" } else { "" }
}

/// The fonts and the colors of a layout's theme.
pub fn theme(layout: &Layout) -> String {
    let palette = layout.palette();
    let colors = THEME_COLORS
        .iter()
        .filter_map(|own| Some(format!("{} {}", own.name, palette.scheme_color(own.in_file)?)));
    format!(
        "heading font {}, body font {}; {}",
        quoted_name(palette.heading_font()),
        quoted_name(palette.body_font()),
        list(colors, THEME_COLORS.len())
    )
}
