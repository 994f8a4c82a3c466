//! What a blank deck is, and how to get there again: one slide with only its empty placeholders.

use deskhand_base::Result;
use deskhand_base::text::count;
use deskhand_office::{Class, Collection};
use deskhand_ooxml::{Element, Node};
use deskhand_tools::self_test::{BlankDocument, SavedFile};
use futures::future::{LocalBoxFuture, join_all};

use crate::PowerPoint;
use crate::bindings::{Shape, ShapeType, TextRange};
use crate::read::Deck;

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

struct TypedShape {
    handle: Shape,
    kind: ShapeType,
}

/// The shapes of the first slide, if this PowerPoint gives them.
async fn first_slide_shapes(deck: &Deck) -> Result<Vec<TypedShape>> {
    let mut load = None;
    if deck.host.supports(Shape::NEEDS_TEXT_FRAME) {
        load =
            deck.slides.first().map(|slide| slide.handle.shapes().items((Shape::ID, Shape::TYPE)));
    }
    let shapes = deck.batch.read(load).await?.into_iter().flatten();
    Ok(shapes.map(|(handle, (_, kind))| TypedShape { handle, kind }).collect())
}

async fn contents(host: &PowerPoint) -> Result<Vec<String>> {
    let deck = Deck::open(host).await?;
    let shapes = first_slide_shapes(&deck).await?;
    // Asking fails for a shape that cannot hold text, which then counts as having none.
    let texts = shapes.iter().map(|shape| {
        deck.batch.ask(|| shape.handle.text_frame().text_range().load(TextRange::TEXT))
    });
    let has_text = join_all(texts).await.iter().flatten().any(|text| !text.is_empty());
    let added_shapes = shapes.iter().filter(|shape| shape.kind != ShapeType::Placeholder).count();

    let mut found = Vec::new();
    match deck.slides.len() {
        0 => found.push("no slide".to_owned()),
        1 => {}
        slides => found.push(count(slides - 1, "extra slide")),
    }
    if has_text {
        found.push("text".to_owned());
    }
    if added_shapes > 0 {
        found.push(count(added_shapes, "shape"));
    }
    Ok(found)
}

/// Office 2021 shows no shapes at all through its API, and no version shows notes or comments.
fn saved_contents(file: &SavedFile) -> Result<Vec<&'static str>> {
    let is_added = |node: Node| node.is("nvSpPr") && node.find("ph").is_none();
    let is_fill = |node: Node| node.name().ends_with("Fill") && !node.is("noFill");
    let is_filled = |node: Node| node.is("spPr") && node.elements().any(is_fill);
    // A notes page has its number as a field, and not as a run.
    let is_typed =
        |node: Node| node.is("r") && node.child("t").is_some_and(|own| own.text().is_some());
    let drawings = ["pic", "graphicFrame", "cxnSp", "grpSp", "contentPart"];
    let mut found = file.find(&[
        (".slide", &drawings, "a picture, a table or a drawing"),
        (".slide", &["bg"], "a background"),
        ("comments", &["cm"], "a comment"),
    ])?;
    if file.has(".slide", &is_typed)? {
        found.push("text");
    }
    if file.has(".slide", &|node| is_added(node) || is_filled(node))? {
        found.push("a shape");
    }
    if file.has("notesSlide", &is_typed)? {
        found.push("speaker notes");
    }
    Ok(found)
}

/// This is enough, since no case touches the first slide's placeholders or puts a slide before it.
async fn clear(host: &PowerPoint) -> Result<()> {
    let deck = Deck::open(host).await?;
    let shapes = first_slide_shapes(&deck).await?;
    host.state.seen_ids.take();
    let Deck { batch, slides, .. } = deck;
    let delete_all = move || {
        for shape in shapes.iter().filter(|shape| shape.kind == ShapeType::TextBox) {
            shape.handle.delete();
        }
        for slide in slides.iter().skip(1) {
            slide.handle.delete();
        }
    };
    batch.commit(delete_all).await
}

#[test]
fn all_that_is_in_the_specimen_is_found() {
    let package = deskhand_ooxml::Package::from_zip(super::specimen::package()).unwrap();
    assert_eq!(
        saved_contents(&SavedFile { package }).unwrap(),
        ["a picture, a table or a drawing", "a comment", "text", "a shape", "speaker notes"]
    );
}
