//! `Shape`, and the placeholder, group or table that one can be.

use super::{Item, List, collection};
use crate::ooxml::is_xml_character;
use crate::powerpoint::Deck;
use crate::powerpoint::edit::Placement;
use crate::powerpoint::shapes::Shape;
use crate::profile::Profile;
use crate::protocol::{Api, Args, Error, Reply, Result, done, object, value};

impl Item for Shape {
    fn has_id(&self, deck: &Deck, id: &str) -> bool {
        deck.label(*self, "id") == id
    }
}

/// A slide's shapes, as they are whenever they are asked for.
pub struct ShapesOf(pub usize);

impl List for ShapesOf {
    type Item = Shape;

    fn items(&self, deck: &Deck) -> Vec<Shape> {
        deck.shapes(self.0)
    }
}

fn set_side(
    deck: &mut Deck,
    shape: Shape,
    args: &Args,
    side: fn(&mut Placement) -> &mut Option<f64>,
) -> Result<Reply> {
    let mut placement = Placement::default();
    *side(&mut placement) = args.get(0)?;
    deck.place(shape, &placement)?;
    done()
}

/// The first argument, as text that XML can hold.
pub fn writable(args: &Args) -> Result<String> {
    let text = Some(args.get::<String>(0)?).filter(|text| text.chars().all(is_xml_character));
    text.ok_or_else(|| Error::invalid_argument("The text holds a control character."))
}

/// Null for an empty placeholder. What one with text contains is not documented, so the profiles
/// differ.
fn contained_kind(deck: &Deck, shape: Shape) -> Option<&'static str> {
    let is_null = |holder| deck.profile == Profile::Web || deck.text(holder).is_empty();
    if !deck.text_holder(shape).is_ok_and(is_null) { Some(deck.content_kind(shape)) } else { None }
}

pub fn define(api: &mut Api<Deck>) {
    collection::<ShapesOf>(api, "ShapeCollection");
    let placement = |args: &Args, index| {
        Ok::<Placement, Error>(args.get::<Option<_>>(index)?.unwrap_or_default())
    };
    api.class::<ShapesOf>("ShapeCollection")
        .write("addTextBox", move |deck, &ShapesOf(slide), args| {
            object(deck.add_text_box(slide, &args.get::<String>(0)?, &placement(args, 1)?)?)
        })
        .write("addGeometricShape", move |deck, &ShapesOf(slide), args| {
            object(deck.add_drawing(slide, &args.get::<String>(0)?, &placement(args, 1)?)?)
        })
        .write("addLine", move |deck, &ShapesOf(slide), args| {
            object(deck.add_drawing(
                slide,
                args.get::<Option<String>>(0)?.as_deref().unwrap_or("Straight"),
                &placement(args, 1)?,
            )?)
        })
        .write("addTable", move |deck, &ShapesOf(slide), args| {
            let placement = placement(args, 2)
                .map_err(|_| Error::lacks("other options for a new table than its place"))?;
            object(deck.add_table(slide, args.get(0)?, args.get(1)?, &placement)?)
        })
        .write("addGroup", |deck, &ShapesOf(slide), args| {
            object(deck.group(slide, &args.get::<Vec<String>>(0)?)?)
        });
    collection::<Vec<Shape>>(api, "ShapeScopedCollection");
    api.class::<Shape>("Shape")
        .id(|deck, &shape| value(deck.label(shape, "id")))
        .get("name", |deck, &shape| value(deck.label(shape, "name")))
        .get("type", |deck, &shape| value(deck.kind(shape)))
        .get("left", |deck, &shape| value(deck.frame(shape).left))
        .get("top", |deck, &shape| value(deck.frame(shape).top))
        .get("width", |deck, &shape| value(deck.frame(shape).width))
        .get("height", |deck, &shape| value(deck.frame(shape).height))
        .set("left", |deck, &shape, args| set_side(deck, shape, args, |frame| &mut frame.left))
        .set("top", |deck, &shape, args| set_side(deck, shape, args, |frame| &mut frame.top))
        .set("width", |deck, &shape, args| set_side(deck, shape, args, |frame| &mut frame.width))
        .set("height", |deck, &shape, args| set_side(deck, shape, args, |frame| &mut frame.height))
        .set("name", |deck, &shape, args| {
            deck.relabel(shape, "name", &writable(args)?).and_then(|()| done())
        })
        .get("altTextDescription", |deck, &shape| value(deck.label(shape, "descr")))
        .set("altTextDescription", |deck, &shape, args| {
            deck.relabel(shape, "descr", &writable(args)?).and_then(|()| done())
        })
        .get("rotation", |deck, &shape| value(deck.rotation(shape)))
        .set("rotation", |deck, &shape, args| {
            deck.rotate(shape, args.get(0)?).and_then(|()| done())
        })
        .write("setZOrder", |deck, &shape, args| {
            deck.restack(shape, &args.get::<String>(0)?).and_then(|()| done())
        })
        .write("delete", |deck, &shape, _| deck.delete(shape).and_then(|()| done()))
        .get("textFrame", |deck, &shape| object(deck.text_holder(shape)?))
        .get("placeholderFormat", |deck, &shape| {
            deck.placeholder_kind(shape)
                .ok_or_else(|| Error::general("This shape is not a placeholder."))?;
            object(shape)
        })
        .get("group", |deck, &shape| {
            deck.members(shape)
                .ok_or_else(|| Error::general("This shape is not a group."))
                .and_then(|_| object(shape))
        })
        .call("getTable", |deck, &shape, _| {
            deck.cells(shape)
                .ok_or_else(|| Error::invalid_argument("This shape is not a table."))
                .and_then(|_| object(shape))
        });

    api.class::<Shape>("PlaceholderFormat")
        .get("type", |deck, &shape| value(deck.placeholder_kind(shape)))
        .get("containedType", |deck, &shape| value(contained_kind(deck, shape)));

    api.class::<Shape>("ShapeGroup")
        .get("shapes", |deck, &group| object(deck.members(group).unwrap_or_default()))
        .write("ungroup", |deck, &group, _| deck.ungroup(group).and_then(|()| done()));
}
