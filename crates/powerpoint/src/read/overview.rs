//! What is read with every message: an outline of the deck, the selection and the current slide.
//!
//! The whole file can be slow to get, so it is read only where the API cannot do without it.

use deskhand_base::Result;
use deskhand_office::{Batch, Class, Collection};
use futures::join;

use super::files::open_export;
use super::shapes::with_newlines;
use super::{Deck, Slide, whole_file};
use crate::PowerPoint;
use crate::bindings::{
    self as api, PageSetup, PlaceholderFormat, PlaceholderType, Presentation, Shape, ShapeType,
    SlideLayout, SlideMaster, TextRange,
};
use crate::model::pptx::{PresentationFile, Size, SlideXml};

pub struct Overview {
    pub outline: Outline,
    pub selection: Selection,
    /// The first selected slide, or else the first of the deck.
    pub current_slide: Option<SlideXml>,
}

pub struct Outline {
    pub slide_size: Option<Size>,
    pub master_names: Vec<String>,
    pub slides: Vec<SlideSummary>,
}

pub struct SlideSummary {
    pub number: usize,
    pub id: String,
    pub layout_name: String,
    /// The API does not tell this, so it is false unless the summary comes from the file.
    pub is_hidden: bool,
    pub title: Option<String>,
}

#[derive(Default)]
pub struct Selection {
    pub slide_ids: Vec<String>,
    /// The shapes are on the first of the slides.
    pub shape_ids: Vec<String>,
    pub text: Option<String>,
}

impl Outline {
    pub fn from_file(deck: &Deck, file: &PresentationFile) -> Result<Self> {
        let summarize = |Slide { id, number, .. }: &Slide| {
            let xml = file.slide(id)?;
            Ok(SlideSummary {
                number: *number,
                id: id.clone(),
                layout_name: xml.layout.key.name.clone(),
                is_hidden: xml.is_hidden(),
                title: xml.title(),
            })
        };
        Ok(Self {
            slide_size: file.layouts.first().map(|layout| layout.master.slide_size),
            master_names: file.layouts.iter().map(|own| own.key.master_name.clone()).collect(),
            slides: deck.slides.iter().map(summarize).collect::<Result<_>>()?,
        })
    }
}

pub async fn overview(host: &PowerPoint) -> Result<Overview> {
    let (batch, presentation) = host.state.office.open::<Presentation>().await?;
    let can_export = host.supports(api::Slide::NEEDS_EXPORT_AS_BASE64);
    let load_size_and_masters = || {
        let mut size = None;
        if host.supports(Presentation::NEEDS_PAGE_SETUP) {
            let sides = (PageSetup::SLIDE_WIDTH, PageSetup::SLIDE_HEIGHT);
            size = Some(presentation.page_setup().load(sides));
        }
        let mut masters = None;
        if can_export {
            masters = Some(presentation.slide_masters().items(SlideMaster::NAME));
        }
        (size, masters)
    };
    let (deck, size_and_masters, selection) = join!(
        Deck::load(host, batch.clone(), presentation.clone()),
        batch.ask(load_size_and_masters),
        selection(&batch, &presentation)
    );
    let deck = deck?;
    deck.mark_as_seen();
    let (size, masters) = size_and_masters?;
    let selected = selection.slide_ids.iter().find_map(|id| deck.with_id(id));
    let current = selected.or(deck.slides.first());

    if !can_export {
        let file = whole_file(&deck).await?;
        let outline = Outline::from_file(&deck, &file)?;
        let current_slide = current.map(|slide| file.slide(&slide.id)).transpose()?;
        return Ok(Overview { outline, selection, current_slide });
    }
    let (slides, current_slide) = join!(summaries(&deck), export(&batch, current));
    let size = size.map(|(width, height)| Size { width, height });
    let outline = Outline {
        slide_size: size.or(current_slide.as_ref().map(SlideXml::size)),
        master_names: values(masters.unwrap_or_default()),
        slides: slides?,
    };
    Ok(Overview { outline, selection, current_slide })
}

/// The loaded values of a collection's items, without their handles.
fn values<Handle>(items: Vec<(Handle, String)>) -> Vec<String> {
    items.into_iter().map(|(_, value)| value).collect()
}

/// What cannot be read counts as not selected.
async fn selection(batch: &Batch, presentation: &Presentation) -> Selection {
    if !batch.office().supports(Presentation::NEEDS_GET_SELECTED_SLIDES) {
        return Selection::default();
    }
    let (slides, shapes, text) = join!(
        batch.ask(|| presentation.get_selected_slides().items(api::Slide::ID)),
        batch.ask(|| presentation.get_selected_shapes().items(Shape::ID)),
        batch.ask(|| presentation.get_selected_text_range_or_null_object().load(TextRange::TEXT)),
    );
    let text = text.ok().flatten().map(|(_, text)| with_newlines(&text));
    Selection {
        slide_ids: values(slides.unwrap_or_default()),
        shape_ids: values(shapes.unwrap_or_default()),
        text: text.filter(|text| !text.is_empty()),
    }
}

/// A message can do without the slide, so a failure only leaves it out.
async fn export(batch: &Batch, slide: Option<&Slide>) -> Option<SlideXml> {
    let base64 = batch.ask(|| slide.map(|slide| slide.handle.export_as_base64())).await.ok()??;
    let slide = slide?;
    open_export(&base64, slide).ok()?.slide(&slide.id).ok()
}

/// Finds each slide's layout and title through the API, in three round trips for the whole deck.
async fn summaries(deck: &Deck) -> Result<Vec<SlideSummary>> {
    let Deck { batch, slides, .. } = deck;
    let load_slide = |slide: &Slide| {
        let layout_name = slide.handle.layout().load(SlideLayout::NAME);
        (layout_name, slide.handle.shapes().items((Shape::ID, Shape::TYPE)))
    };
    let mut layout_names = Vec::new();
    let mut placeholders: Vec<Vec<Shape>> = Vec::new();
    for (name, shapes) in batch.ask(|| Vec::from_iter(slides.iter().map(load_slide))).await? {
        let own = shapes.into_iter().filter(|(_, (_, kind))| *kind == ShapeType::Placeholder);
        placeholders.push(own.map(|(shape, _)| shape).collect());
        layout_names.push(name);
    }

    let load_types = |shapes: &Vec<Shape>| -> Vec<_> {
        shapes.iter().map(|own| own.placeholder_format().load(PlaceholderFormat::TYPE)).collect()
    };
    let types = batch.ask(|| Vec::from_iter(placeholders.iter().map(load_types))).await?;

    let load_title = |(shapes, types): (&Vec<Shape>, &Vec<PlaceholderType>)| {
        let title = &shapes[types.iter().position(is_title)?];
        Some(title.text_frame().text_range().load(TextRange::TEXT))
    };
    let load_titles = || Vec::from_iter(placeholders.iter().zip(&types).map(load_title));
    let titles = batch.ask(load_titles).await?;

    let summaries = slides.iter().zip(layout_names).zip(titles);
    let summaries = summaries.map(|((slide, layout_name), title)| SlideSummary {
        number: slide.number,
        id: slide.id.clone(),
        layout_name,
        is_hidden: false,
        title: title.as_deref().map(with_newlines),
    });
    Ok(summaries.collect())
}

fn is_title(kind: &PlaceholderType) -> bool {
    matches!(
        kind,
        PlaceholderType::Title | PlaceholderType::CenterTitle | PlaceholderType::VerticalTitle
    )
}
