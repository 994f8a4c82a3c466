//! PowerPoint's `<doc_state>` and `<user_selection>`.

use deskhand_core::Result;
use deskhand_core::agent::envelope::{DOC_STATE_LIMIT, SELECTION_LIMIT, Snapshot};
use deskhand_core::text::markers::escape;
use deskhand_core::text::{Page, clip, count, list, sample};

use super::deck::Deck;
use super::shapes::{self, Content, Wanted, quote};
use crate::office::powerpoint::{PageSetup, Presentation, Shape, Slide, SlideLayout, SlideMaster, TextRange};
use crate::office::{Class, Collection};
use crate::tools::Reading;

pub async fn read() -> Result<Reading> {
    let deck = Deck::open().await?;
    let (summary, slides) = outline(&deck).await?;
    let mut page = Page::new(DOC_STATE_LIMIT);
    page.push(&summary);
    let shown = sample(&slides, page.room());
    page.fill(shown.iter().map(|&index| &slides[index]));
    let state = page.finish(
        (shown.len() < slides.len())
            .then(|| "Slides are skipped here. get_presentation_structure has them all.".to_owned()),
    );
    let selection =
        if Presentation::NEEDS_GET_SELECTED_SLIDES.is_met() { selection(&deck).await.ok().flatten() } else { None };
    Ok(Reading { snapshot: Snapshot { state, selection }, focus: None })
}

/// A line on the deck, and one on each slide.
pub async fn outline(deck: &Deck) -> Result<(String, Vec<String>)> {
    let mut summary = format!("PowerPoint deck: {}.", count(deck.slides.len(), "slide"));
    let mut lines: Vec<String> =
        deck.slides.iter().map(|slide| format!("Slide {}, id {}", slide.number, slide.id)).collect();
    if !Shape::NEEDS_TEXT_FRAME.is_met() {
        return Ok((summary + " This version of PowerPoint does not let add-ins read or edit what is on them.", lines));
    }
    let (size, masters, layouts) = deck
        .batch
        .read((
            Presentation::NEEDS_PAGE_SETUP
                .is_met()
                .then(|| deck.root.page_setup().load((PageSetup::SLIDE_WIDTH, PageSetup::SLIDE_HEIGHT))),
            deck.root.slide_masters().items(SlideMaster::NAME),
            deck.slides.iter().map(|slide| slide.handle.layout().load(SlideLayout::NAME)).collect::<Vec<_>>(),
        ))
        .await?;
    summary += &size
        .map_or(" The slide size is unknown.".to_owned(), |(width, height)| format!(" Slide size {width} × {height}."));
    summary += &format!(" Theme: {}.", list(masters.iter().map(|(_, name)| escape(&clip(name, 60))), 8));

    let titles = shapes::read(&deck.batch, &deck.slides.iter().collect::<Vec<_>>(), Wanted::Titles).await?;
    for ((line, layout), title) in lines.iter_mut().zip(layouts).zip(titles) {
        let title = match title.first().map(|shape| &shape.content) {
            Some(Content::Text(text)) if !text.is_empty() => quote(text, 100),
            _ => "no title".to_owned(),
        };
        *line += &format!(", layout “{}”: {title}", escape(&clip(&layout, 60)));
    }
    Ok((summary, lines))
}

async fn selection(deck: &Deck) -> Result<Option<String>> {
    let root = &deck.root;
    let selected = deck.batch.read(root.get_selected_slides().items(Slide::ID)).await?;
    let slides: Vec<_> = selected.iter().filter_map(|(_, id)| deck.with_id(id)).collect();
    let Some(&first) = slides.first() else { return Ok(None) };
    let loads = (
        root.get_selected_shapes().items(Shape::ID),
        root.get_selected_text_range_or_null_object().load(TextRange::TEXT),
    );
    let (chosen, text) = deck.batch.read(loads).await.unwrap_or_default();

    let mut page = Page::new(SELECTION_LIMIT);
    page.push(&format!("Selected: slide {}.", list(slides.iter().map(|slide| slide.number.to_string()), 50)));
    page.fill(
        (!chosen.is_empty()).then(|| format!("Selected on it: shape {}.", list(chosen.iter().map(|(_, id)| id), 50))),
    );
    page.fill(
        text.filter(|(_, text)| !text.is_empty())
            .map(|(_, text)| format!("Selected text: {}", quote(&text.replace('\r', "\n"), 1_500))),
    );
    let shapes = shapes::read(&deck.batch, &[first], Wanted::Everything).await?.remove(0);
    let is_meant = |id: &String| chosen.iter().any(|(_, chosen)| chosen == id);
    let meant = shapes
        .iter()
        .filter(|shape| chosen.is_empty() || is_meant(&shape.id) || shape.group.as_ref().is_some_and(is_meant));
    let lines: Vec<String> = meant.flat_map(|shape| shape.lines(1_000)).collect();
    page.fill(chosen.is_empty().then(|| format!("Slide {} holds {}.", first.number, count(shapes.len(), "shape"))));
    let is_whole = page.fill(&lines) == lines.len();
    Ok(Some(page.finish((!is_whole).then(|| "list_slide_shapes has the rest.".to_owned()))))
}
