//! The shapes of slides, with as much of their text as this version of PowerPoint gives.

use deskhand_core::text::markers::escape;
use deskhand_core::text::{clip, list};
use deskhand_core::{Failure, FailureKind, Result};

use super::deck::Slide;
use crate::office::powerpoint::{self as api, PlaceholderFormat, PlaceholderType, ShapeType, Table, TextRange};
use crate::office::{Batch, Class, Collection};

#[derive(Clone, Debug, PartialEq)]
pub enum Content {
    None,
    /// With `\n` between paragraphs, whichever PowerPoint gave.
    Text(String),
    Table(Vec<Vec<String>>),
    /// It may hold text that this version of PowerPoint does not give.
    Unreadable,
}

pub struct Shape {
    pub handle: api::Shape,
    pub id: String,
    pub name: String,
    /// Of a placeholder that holds an object, that of the object.
    pub kind: ShapeType,
    pub role: Option<PlaceholderType>,
    /// Left, top, width and height.
    pub bounds: (f64, f64, f64, f64),
    /// The id of its group.
    pub group: Option<String>,
    pub content: Content,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Wanted {
    /// Only each slide's title. Where placeholders do not tell their role, that is the first one.
    Titles,
    Everything,
}

/// For each slide its shapes, back to front, with a group's members after it.
pub async fn read(batch: &Batch, slides: &[&Slide], wanted: Wanted) -> Result<Vec<Vec<Shape>>> {
    let properties = || {
        let bounds = (api::Shape::LEFT, api::Shape::TOP, api::Shape::WIDTH, api::Shape::HEIGHT);
        (api::Shape::ID, api::Shape::NAME, api::Shape::TYPE, bounds)
    };
    let shape = |(handle, (id, name, kind, bounds))| Shape {
        handle,
        id,
        name,
        kind,
        role: None,
        bounds,
        group: None,
        content: Content::None,
    };
    let found =
        batch.read(slides.iter().map(|slide| slide.handle.shapes().items(properties())).collect::<Vec<_>>()).await?;
    let mut slides: Vec<Vec<Shape>> = found.into_iter().map(|shapes| shapes.into_iter().map(shape).collect()).collect();

    let is_closed = |shape: &Shape| shape.kind == ShapeType::Group && shape.content == Content::Unreadable;
    let close = |shape: &mut Shape| {
        shape.content = if shape.kind == ShapeType::Group { Content::Unreadable } else { Content::None }
    };
    slides.iter_mut().flatten().for_each(close);
    while wanted == Wanted::Everything && api::Shape::NEEDS_GROUP.is_met() && slides.iter().flatten().any(is_closed) {
        let loads = slides
            .iter()
            .flatten()
            .filter(|it| is_closed(it))
            .map(|group| group.handle.group().shapes().items(properties()));
        let mut members = batch.read(loads.collect::<Vec<_>>()).await?.into_iter();
        for shapes in &mut slides {
            for parent in std::mem::take(shapes) {
                let (inside, id) = (is_closed(&parent).then(|| members.next()).flatten(), parent.id.clone());
                let first_member = shapes.len() + 1;
                shapes.push(Shape { content: Content::None, ..parent });
                shapes.extend(
                    inside.into_iter().flatten().map(|member| Shape { group: Some(id.clone()), ..shape(member) }),
                );
                shapes[first_member..].iter_mut().for_each(close);
            }
        }
    }

    let knows_roles = api::Shape::NEEDS_PLACEHOLDER_FORMAT.is_met();
    if knows_roles {
        read_roles(batch, slides.iter_mut().flatten().filter(|shape| shape.kind == ShapeType::Placeholder).collect())
            .await?;
    }
    if wanted == Wanted::Titles {
        let is_title = |shape: &Shape| match shape.role {
            Some(role) => {
                matches!(role, PlaceholderType::Title | PlaceholderType::CenterTitle | PlaceholderType::VerticalTitle)
            }
            None => shape.kind == ShapeType::Placeholder,
        };
        slides
            .iter_mut()
            .for_each(|shapes| *shapes = std::mem::take(shapes).into_iter().find(is_title).into_iter().collect());
    }
    read_contents(
        batch,
        &mut slides.iter_mut().flatten().filter(|shape| may_have_text(shape.kind)).collect::<Vec<_>>(),
    )
    .await?;
    Ok(slides)
}

async fn read_roles(batch: &Batch, placeholders: Vec<&mut Shape>) -> Result<()> {
    let loads = placeholders.iter().map(|shape| {
        shape.handle.placeholder_format().load((PlaceholderFormat::TYPE, PlaceholderFormat::CONTAINED_TYPE))
    });
    let found = batch.read(loads.collect::<Vec<_>>()).await?;
    for (shape, (role, contained)) in placeholders.into_iter().zip(found) {
        let is_object = |&kind: &ShapeType| kind == ShapeType::Table || !may_have_text(kind);
        (shape.role, shape.kind) = (Some(role), contained.filter(is_object).unwrap_or(shape.kind));
    }
    Ok(())
}

/// Older versions report many kinds as unsupported.
fn may_have_text(kind: ShapeType) -> bool {
    use ShapeType::{Callout, Freeform, GeometricShape, Placeholder, Table, TextBox, Unlisted, Unsupported};
    matches!(kind, Callout | Freeform | GeometricShape | Placeholder | Table | TextBox | Unlisted | Unsupported)
}

/// One shape without a text frame fails the whole batch (office-js #4380), and its type does not always give it away.
async fn read_contents(batch: &Batch, shapes: &mut [&mut Shape]) -> Result<()> {
    if shapes.is_empty() {
        return Ok(());
    }
    let loads = shapes.iter().map(|shape| {
        let is_table = shape.kind == ShapeType::Table;
        let cells =
            (is_table && api::Shape::NEEDS_GET_TABLE.is_met()).then(|| shape.handle.get_table().load(Table::VALUES));
        ((!is_table).then(|| shape.handle.text_frame().text_range().load(TextRange::TEXT)), cells)
    });
    match batch.read(loads.collect::<Vec<_>>()).await {
        Ok(found) => {
            for (shape, content) in shapes.iter_mut().zip(found) {
                shape.content = match content {
                    (Some(text), _) => Content::Text(paragraphs(&text)),
                    (_, Some(rows)) => {
                        Content::Table(rows.iter().map(|row| row.iter().map(|it| paragraphs(it)).collect()).collect())
                    }
                    _ => Content::Unreadable,
                };
            }
        }
        Err(failure) if failure.kind != FailureKind::Host => return Err(failure),
        Err(_) if shapes.len() == 1 => shapes[0].content = Content::Unreadable,
        Err(_) => {
            let (first, second) = shapes.split_at_mut(shapes.len() / 2);
            Box::pin(read_contents(batch, first)).await?;
            Box::pin(read_contents(batch, second)).await?;
        }
    }
    Ok(())
}

fn paragraphs(text: &str) -> String {
    text.replace('\r', "\n")
}

/// For the model, on one line.
pub fn quote(text: &str, longest: usize) -> String {
    format!("\"{}\"", clip(text, longest).split('\n').map(escape).collect::<Vec<_>>().join("\\n"))
}

pub fn find<'a>(shapes: &'a [Shape], id: &str, slide: &Slide) -> Result<&'a Shape> {
    shapes.iter().find(|shape| shape.id == id.trim()).ok_or_else(|| {
        let known = list(shapes.iter().map(|shape| format!("{} ({})", shape.id, escape(&shape.name))), 60);
        Failure::invalid(format!("Slide {} has no shape with the id “{}”.", slide.number, clip(id, 40)))
            .advise(format!("Its shapes are {known}."))
    })
}

impl Shape {
    /// Its line and, of a table, one more for each row.
    pub fn lines(&self, longest: usize) -> Vec<String> {
        let (left, top, width, height) = self.bounds;
        let point = |value: f64| (value * 10.0).round() / 10.0 + 0.0;
        let kind = match (self.role, self.kind) {
            (Some(role), ShapeType::Placeholder) => format!("{role:?} placeholder"),
            (Some(role), kind) => format!("{kind:?} in a {role:?} placeholder"),
            (None, kind) => format!("{kind:?}"),
        };
        let group = self.group.as_ref().map(|group| format!(" in group {group}")).unwrap_or_default();
        let place = format!("at {}, {}, size {} × {}", point(left), point(top), point(width), point(height));
        let head = format!("Shape {} “{}”, {kind}{group}, {place}", self.id, escape(&clip(&self.name, 80)));
        match &self.content {
            Content::None => vec![head],
            Content::Text(text) => vec![format!("{head}: {}", quote(text, longest))],
            Content::Unreadable => vec![format!("{head}: PowerPoint does not give what it holds")],
            Content::Table(rows) => {
                let row = |(row, number): (&Vec<String>, usize)| {
                    let cells: Vec<String> = row.iter().map(|cell| quote(cell, longest)).collect();
                    format!("  row {number}: {}", cells.join(" | "))
                };
                [format!("{head}:")].into_iter().chain(rows.iter().zip(1..).map(row)).collect()
            }
        }
    }
}
