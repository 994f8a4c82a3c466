//! PowerPoint's `<doc_state>` and `<user_selection>`. They come with every message, so they spare the whole file where they can.

use deskhand_base::Result;
use deskhand_base::limits::{DOC_STATE_LIMIT, SELECTION_LIMIT};
use deskhand_base::model_types::Snapshot;
use deskhand_base::text::{Page, count, list, sample};
use futures::join;

use super::deck::Deck;
use super::file::colour::THEME;
use super::file::{Canvas, Layout, Package, points};
use super::telling::{self, name, quote};
use super::{PowerPoint, lacks, snapshot};
use crate::bindings::{
    PageSetup, PlaceholderFormat, PlaceholderType, Presentation, Shape, ShapeType, Slide,
    SlideLayout, SlideMaster, TextRange,
};
use deskhand_office::{Batch, Class, Collection};
use deskhand_tools::DocumentState;

/// The ids of slides, those of shapes on the first of them, and text.
#[derive(Default)]
struct Selection(Vec<String>, Vec<String>, Option<String>);

async fn selection(batch: &Batch, root: &Presentation) -> Selection {
    if !batch.office().supports(Presentation::NEEDS_GET_SELECTED_SLIDES) {
        return Selection::default();
    }
    let (slides, shapes, text) = join!(
        batch.ask(|| root.get_selected_slides().items(Slide::ID)),
        batch.ask(|| root.get_selected_shapes().items(Shape::ID)),
        batch.ask(|| root.get_selected_text_range_or_null_object().load(TextRange::TEXT)),
    );
    let text = text.ok().flatten().map(|it| it.1.replace('\r', "\n")).filter(|it| !it.is_empty());
    Selection(
        slides.into_iter().flatten().map(|it| it.1).collect(),
        shapes.into_iter().flatten().map(|it| it.1).collect(),
        text,
    )
}

/// Its fonts and its colours.
pub fn theme(layout: &Layout) -> String {
    let palette = layout.palette();
    let colours =
        THEME.iter().filter_map(|(name, own)| Some(format!("{name} {}", palette.scheme(own)?)));
    format!(
        "heading font {}, body font {}; {}",
        name(palette.font(true)),
        name(palette.font(false)),
        list(colours, THEME.len())
    )
}

fn line(head: String, title: Option<String>) -> String {
    format!(
        "{head}: {}",
        title.filter(|it| !it.is_empty()).map_or("no title".to_owned(), |it| quote(&it, 100))
    )
}

fn summary(slides: usize, size: Option<(f64, f64)>, mut masters: Vec<String>) -> String {
    masters.dedup();
    let size = size.map_or("The slide size is unknown".to_owned(), |it| {
        format!("Slide size {} × {}", points(it.0), points(it.1))
    });
    format!(
        "PowerPoint deck: {}. {size}. Theme: {}.",
        count(slides, "slide"),
        list(masters.iter().map(|it| name(it)), 8)
    )
}

/// A line on the deck, and one on each slide.
pub fn outline(deck: &Deck, file: &Package) -> Result<(String, Vec<String>)> {
    let slide = |it: &super::deck::Slide| {
        file.canvas(&it.id)
            .map(|canvas| line(telling::heading(it.number, &it.id, &canvas), canvas.title()))
    };
    let (size, masters) = (
        file.layouts.first().map(|it| it.master.size),
        file.layouts.iter().map(|it| it.key.master.clone()),
    );
    Ok((
        summary(deck.slides.len(), size, masters.collect()),
        deck.slides.iter().map(slide).collect::<Result<_>>()?,
    ))
}

/// A line on each slide, in three round trips.
async fn titles(deck: &Deck) -> Result<Vec<String>> {
    let Deck { batch, slides, .. } = deck;
    let loads = || {
        Vec::from_iter(slides.iter().map(|it| {
            (
                it.handle.layout().load(SlideLayout::NAME),
                it.handle.shapes().items((Shape::ID, Shape::TYPE)),
            )
        }))
    };
    let (layouts, mut shapes): (Vec<_>, Vec<_>) = batch.ask(loads).await?.into_iter().unzip();
    shapes.iter_mut().for_each(|it| it.retain(|(_, (_, kind))| *kind == ShapeType::Placeholder));
    let roles = |shapes: &Vec<(Shape, _)>| {
        Vec::from_iter(
            shapes.iter().map(|it| it.0.placeholder_format().load(PlaceholderFormat::TYPE)),
        )
    };
    let roles = batch.ask(|| Vec::from_iter(shapes.iter().map(roles))).await?;
    let is_title = |it: &PlaceholderType| {
        matches!(
            it,
            PlaceholderType::Title | PlaceholderType::CenterTitle | PlaceholderType::VerticalTitle
        )
    };
    let titles = || {
        shapes.iter().zip(&roles).map(|(shapes, roles)| {
            Some(
                shapes[roles.iter().position(is_title)?]
                    .0
                    .text_frame()
                    .text_range()
                    .load(TextRange::TEXT),
            )
        })
    };
    let titles = batch.ask(|| Vec::from_iter(titles())).await?;
    let lines = slides.iter().zip(layouts).zip(titles).map(|((slide, layout), title)| {
        line(
            format!("Slide {}, id {}, layout {}", slide.number, slide.id, name(&layout)),
            title.map(|it| it.replace('\r', "\n")),
        )
    });
    Ok(lines.collect())
}

pub async fn read(host: &PowerPoint) -> Result<DocumentState> {
    let (batch, root) = host.state.office.open::<Presentation>().await?;
    let is_recent = host.supports(Slide::NEEDS_EXPORT_AS_BASE64);
    let about = || {
        let size = host
            .supports(Presentation::NEEDS_PAGE_SETUP)
            .then(|| root.page_setup().load((PageSetup::SLIDE_WIDTH, PageSetup::SLIDE_HEIGHT)));
        (size, is_recent.then(|| root.slide_masters().items(SlideMaster::NAME)))
    };
    let (deck, about, selection) = join!(
        Deck::list(host, batch.clone(), root.clone()),
        batch.ask(about),
        selection(&batch, &root)
    );
    let (deck, (size, masters)) = (deck?, about?);
    let current = selection.0.iter().find_map(|id| deck.with_id(id)).or(deck.slides.first());
    let (mut summary, slides, canvas) = if is_recent {
        let (slides, export) =
            join!(titles(&deck), batch.ask(|| current.map(|it| it.handle.export_as_base64())));
        let canvas = export.ok().flatten().zip(current).and_then(|(file, slide)| {
            snapshot::exported(&file, &slide.id).ok()?.canvas(&slide.id).ok()
        });
        let size = size.or(canvas.as_ref().map(|it| it.layout.master.size));
        (
            summary(
                deck.slides.len(),
                size,
                masters.into_iter().flatten().map(|it| it.1).collect(),
            ),
            slides?,
            canvas,
        )
    } else {
        let file = snapshot::whole(&deck).await?;
        let (summary, slides) = outline(&deck, &file)?;
        (summary, slides, current.map(|it| file.canvas(&it.id)).transpose()?)
    };
    summary.extend(
        canvas
            .as_ref()
            .map(|it| format!("\n{} has {}.", name(&it.layout.key.master), theme(&it.layout))),
    );
    summary.extend(lacks(host).map(|it| format!("\n{it}")));
    let mut page = Page::new(DOC_STATE_LIMIT);
    page.push(&summary);
    let shown = sample(&slides, page.room());
    page.fill(shown.iter().map(|&index| &slides[index]));
    let state =
        page.finish((shown.len() < slides.len()).then(|| {
            "Slides are skipped here. get_presentation_structure has them all.".to_owned()
        }));
    let focus = selection.0.first().cloned();
    Ok(DocumentState {
        snapshot: Snapshot { state, selection: told(&deck, selection, canvas) },
        focus,
    })
}

fn told(
    deck: &Deck,
    Selection(slides, chosen, text): Selection,
    canvas: Option<Canvas>,
) -> Option<String> {
    let slides: Vec<_> = slides.iter().filter_map(|id| deck.with_id(id)).collect();
    let (first, mut page) = (slides.first()?, Page::new(SELECTION_LIMIT));
    page.push(&format!(
        "Selected: slide {}.",
        list(slides.iter().map(|slide| slide.number.to_string()), 50)
    ));
    page.fill(
        (!chosen.is_empty()).then(|| format!("Selected on it: shape {}.", list(&chosen, 50))),
    );
    page.fill(text.map(|text| format!("Selected text: {}", quote(&text, 1_500))));
    let is_whole = canvas.is_some_and(|canvas| {
        let items = canvas.items();
        page.fill(
            chosen
                .is_empty()
                .then(|| format!("Slide {} holds {}.", first.number, count(items.len(), "shape"))),
        );
        let meant =
            items.iter().filter(|it| chosen.is_empty() || chosen.iter().any(|id| it.is_within(id)));
        let lines: Vec<String> =
            meant.flat_map(|it| telling::lines(&canvas, it, false, 1_000)).collect();
        page.fill(&lines) == lines.len()
    });
    Some(page.finish((!is_whole).then(|| "list_slide_shapes has the rest.".to_owned())))
}
