//! PowerPoint's part of *Check this Office*: what blank means, and how to get there again.

pub mod cases;
mod probes;
mod specimen;

use deskhand_base::Result;
use deskhand_base::text::count;
use deskhand_ooxml::{Element, Node};
use futures::future::{LocalBoxFuture, join_all};

use super::deck::Deck;
use super::{PowerPoint, tools};
use crate::bindings::{Shape, ShapeType, TextRange};
use deskhand_office::{Class, Collection};
use deskhand_tools::self_test::{BlankDocument, SavedFile, Suite};

pub fn suite(host: &PowerPoint) -> Suite {
    let mut cases = tools::own_cases(host);
    cases.extend(cases::shared());
    Suite { document: Box::new(host.clone()), cases, probes: probes::all(host) }
}

impl BlankDocument for PowerPoint {
    fn contents(&self) -> LocalBoxFuture<'_, Result<Vec<String>>> {
        Box::pin(contents(self))
    }

    fn saved_contents(&self, file: &SavedFile) -> Result<Vec<&'static str>> {
        saved_contents(file)
    }

    fn clear(&self) -> LocalBoxFuture<'_, Result<()>> {
        Box::pin(clear(self))
    }
}

/// The shapes of the first slide, where this PowerPoint gives them.
async fn shapes(deck: &Deck) -> Result<Vec<(Shape, ShapeType)>> {
    let first = deck.slides.first().filter(|_| deck.host.supports(Shape::NEEDS_TEXT_FRAME));
    let shapes =
        deck.batch.read(first.map(|it| it.handle.shapes().items((Shape::ID, Shape::TYPE)))).await?;
    Ok(shapes.into_iter().flatten().map(|(shape, (_, kind))| (shape, kind)).collect())
}

async fn contents(host: &PowerPoint) -> Result<Vec<String>> {
    let deck = Deck::open(host).await?;
    let shapes = shapes(&deck).await?;
    let texts = shapes
        .iter()
        .map(|(shape, _)| deck.batch.ask(|| shape.text_frame().text_range().load(TextRange::TEXT)));
    let has_text = join_all(texts).await.iter().flatten().any(|text| !text.is_empty());
    let added = shapes.iter().filter(|(_, kind)| *kind != ShapeType::Placeholder).count();
    let found = [
        deck.slides.is_empty().then(|| "no slide".to_owned()),
        (deck.slides.len() > 1).then(|| count(deck.slides.len() - 1, "extra slide")),
        has_text.then(|| "text".to_owned()),
        (added > 0).then(|| count(added, "shape")),
    ];
    Ok(found.into_iter().flatten().collect())
}

/// Office 2021 shows no shapes at all, and no version shows notes or comments.
fn saved_contents(file: &SavedFile) -> Result<Vec<&'static str>> {
    let is_added =
        |node: Node| node.name() == "nvSpPr" && !node.descendants().any(|it| it.name() == "ph");
    let is_filled = |node: Node| {
        let is_fill = |it: Node| it.name().ends_with("Fill") && it.name() != "noFill";
        node.name() == "spPr" && node.elements().any(is_fill)
    };
    // A notes page has its number as a field, and not as a run.
    let is_typed = |node: Node| {
        node.name() == "r" && node.child("t").is_some_and(|text| text.text().is_some())
    };
    let mut found = file.find(&[
        (
            ".slide",
            &["pic", "graphicFrame", "cxnSp", "grpSp", "contentPart"],
            "a picture, a table or a drawing",
        ),
        (".slide", &["bg"], "a background"),
        ("comments", &["cm"], "a comment"),
    ])?;
    found.extend(file.has(".slide", &is_typed)?.then_some("text"));
    found.extend(
        file.has(".slide", &|node| is_added(node) || is_filled(node))?.then_some("a shape"),
    );
    found.extend(file.has("notesSlide", &is_typed)?.then_some("speaker notes"));
    Ok(found)
}

/// No case touches the first slide's placeholders, or puts a slide before it.
async fn clear(host: &PowerPoint) -> Result<()> {
    let deck = Deck::open(host).await?;
    let shapes = shapes(&deck).await?;
    let Deck { batch, slides, .. } = deck;
    batch
        .commit(move || {
            shapes
                .iter()
                .filter(|(_, kind)| *kind == ShapeType::TextBox)
                .for_each(|(shape, _)| shape.delete());
            slides.iter().skip(1).for_each(|slide| slide.handle.delete());
        })
        .await
}
