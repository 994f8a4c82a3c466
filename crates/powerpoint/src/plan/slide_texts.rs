//! Every text of a slide as a list, and giving one of them other words, for `map_with_model`.

use deskhand_base::text::flat;
use deskhand_base::text::markers::escape;
use deskhand_base::{Failure, Result};
use deskhand_ooxml::Element;
use deskhand_tools::map_with_model::require_effects;

use crate::describe::shapes::location_name;
use crate::model::pptx::chart::{self, ChartTitle};
use crate::model::pptx::text::{self, Span};
use crate::model::pptx::{
    Part, ResolvedShape, ShapeKind, SlideXml, TextHolder, TextLocation, markup,
};

pub struct SlideText {
    place: TextPlace,
    /// For example "shape 3".
    pub name: String,
    /// The text has `\n` between paragraphs, and the markers that `read_slide_text` shows.
    pub markup: String,
    pub is_title: bool,
}

enum TextPlace {
    Holder(TextLocation),
    Chart { shape_id: String, label: ChartLabel },
}

#[derive(Clone, Copy)]
enum ChartLabel {
    Title(ChartTitle),
    SeriesName { index: usize },
    Category { index: usize },
}

#[derive(Default)]
pub struct SlideTexts {
    /// The shapes, cells, notes and labels of charts that have words.
    pub texts: Vec<SlideText>,
    /// The names of the shapes with words that cannot be changed.
    pub out_of_reach: Vec<String>,
}

impl SlideTexts {
    pub fn of(slide: &SlideXml) -> Self {
        let shapes = slide.shapes();
        let mut all = Self::default();
        let has_words = |span: Span| span.xml.is("r") && span.text.contains(char::is_alphanumeric);
        for TextHolder { location, xml } in slide.holders() {
            if text::spans(xml).any(has_words) {
                all.texts.push(SlideText {
                    name: location_name(&location),
                    markup: markup::read(xml).join("\n"),
                    is_title: shapes
                        .iter()
                        .any(|own| own.id == location.shape_id && own.is_title()),
                    place: TextPlace::Holder(location),
                });
            }
        }
        for shape in &shapes {
            match shape.kind {
                ShapeKind::Chart => all.add_chart(shape, chart::part(slide, shape.xml)),
                ShapeKind::SmartArt => all.out_of_reach.push(format!("SmartArt {}", shape.id)),
                _ => {}
            }
        }
        all
    }

    /// A chart's titles can always be changed. Its series and categories can if its data can be
    /// set.
    fn add_chart(&mut self, shape: &ResolvedShape, part: Option<&Part>) {
        let name = format!("chart {}", shape.id);
        let Some(part) = part else { return self.out_of_reach.push(name) };
        let mut add = |label, text: &str| {
            if text.contains(char::is_alphabetic) {
                self.texts.push(SlideText {
                    place: TextPlace::Chart { shape_id: shape.id.to_owned(), label },
                    name: name.clone(),
                    markup: escape(text),
                    is_title: false,
                });
            }
        };
        for which in ChartTitle::ALL {
            add(ChartLabel::Title(which), &chart::title(&part.xml, which));
        }
        let data = chart::data(&part.xml);
        if chart::check_data(part, &data).is_err() {
            return self.out_of_reach.push(name);
        }
        for (index, series) in data.series.iter().enumerate() {
            add(ChartLabel::SeriesName { index }, &series.name);
        }
        for (index, category) in data.categories.iter().enumerate() {
            add(ChartLabel::Category { index }, category);
        }
    }
}

impl SlideText {
    pub fn is_notes(&self) -> bool {
        matches!(&self.place, TextPlace::Holder(location) if location.is_notes())
    }

    /// If this fails, it has changed nothing.
    pub fn write(&self, slide: &mut SlideXml, new: &str) -> Result<()> {
        if !markup::keeps_objects(&self.markup, new) {
            return Err(Failure::invalid("The new text lacks a link, a field or an equation."));
        }
        require_effects(&self.markup, new)?;
        match &self.place {
            TextPlace::Holder(location) => {
                slide.holder_mut(location).map_or(Ok(()), |holder| markup::write(holder, &[new]))
            }
            TextPlace::Chart { shape_id, label } => chart::part_mut(slide, shape_id)
                .map_or(Ok(()), |part| set_chart_label(part, *label, flat::of_typed(new))),
        }
    }
}

fn set_chart_label(part: &mut Part, label: ChartLabel, text: String) -> Result<()> {
    let mut data = chart::data(&part.xml);
    let old = match label {
        ChartLabel::Title(which) => return chart::set_title(&mut part.xml, which, &text),
        ChartLabel::SeriesName { index } => data.series.get_mut(index).map(|own| &mut own.name),
        ChartLabel::Category { index } => data.categories.get_mut(index),
    };
    if let Some(old) = old {
        *old = text;
    }
    chart::set_data(part, &data)
}
