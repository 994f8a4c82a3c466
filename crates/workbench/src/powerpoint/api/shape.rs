//! `Shape`, and the placeholder, group or table that one can be.

use super::{Item, List, collection};
use crate::powerpoint::Deck;
use crate::powerpoint::edit::Placement;
use crate::powerpoint::shapes::Shape;
use crate::powerpoint::text::Holder;
use crate::profile::Profile;
use crate::protocol::{Api, Args, Error, Reply, Result, done, object, object_or_null, value};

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

fn set_side(deck: &mut Deck, shape: Shape, args: &Args, side: fn(&mut Placement) -> &mut Option<f64>) -> Result<Reply> {
    let mut placement = Placement::default();
    *side(&mut placement) = args.get(0)?;
    deck.place(shape, &placement)?;
    done()
}

/// Null for an empty placeholder. What one with text contains is not documented, so the profiles differ.
fn contained_kind(deck: &Deck, shape: Shape) -> Option<&'static str> {
    let is_null = |holder| deck.profile == Profile::Web || deck.text(holder).is_empty();
    (!deck.text_holder(shape).is_ok_and(is_null)).then(|| deck.content_kind(shape))
}

pub fn define(api: &mut Api<Deck>) {
    collection::<ShapesOf>(api, "ShapeCollection");
    api.class::<ShapesOf>("ShapeCollection").write("addTextBox", |deck, &ShapesOf(slide), args| {
        object(deck.add_text_box(slide, &args.get::<String>(0)?, &args.get::<Option<_>>(1)?.unwrap_or_default())?)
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
        .set("left", |deck, &shape, args| set_side(deck, shape, args, |it| &mut it.left))
        .set("top", |deck, &shape, args| set_side(deck, shape, args, |it| &mut it.top))
        .set("width", |deck, &shape, args| set_side(deck, shape, args, |it| &mut it.width))
        .set("height", |deck, &shape, args| set_side(deck, shape, args, |it| &mut it.height))
        .set("name", |deck, &shape, args| deck.rename(shape, &args.get::<String>(0)?).and_then(|()| done()))
        .write("delete", |deck, &shape, _| deck.delete(shape).and_then(|()| done()))
        .get("textFrame", |deck, &shape| object(deck.text_holder(shape)?))
        .get("placeholderFormat", |deck, &shape| {
            deck.placeholder_kind(shape).ok_or_else(|| Error::general("This shape is not a placeholder."))?;
            object(shape)
        })
        .get("group", |deck, &shape| {
            object(deck.members(shape).ok_or_else(|| Error::general("This shape is not a group."))?)
        })
        .call("getTable", |deck, &shape, _| {
            object(deck.cells(shape).ok_or_else(|| Error::invalid_argument("This shape is not a table."))?)
        });

    api.class::<Shape>("PlaceholderFormat")
        .get("type", |deck, &shape| value(deck.placeholder_kind(shape)))
        .get("containedType", |deck, &shape| value(contained_kind(deck, shape)));

    api.class::<Vec<Shape>>("ShapeGroup").get("shapes", |_, members| object(members.clone()));

    api.class::<Vec<Vec<Holder>>>("Table")
        .get("values", |deck, rows| {
            let text = |cell: &Holder| if deck.is_covered(*cell) { String::new() } else { deck.text(*cell) };
            value(rows.iter().map(|row| row.iter().map(text).collect()).collect::<Vec<Vec<_>>>())
        })
        .call("getCellOrNullObject", |deck, rows, args| {
            let (row, column): (usize, usize) = (args.get(0)?, args.get(1)?);
            let cell = rows.get(row).and_then(|row| row.get(column));
            let cell = *cell.ok_or_else(|| Error::invalid_argument("The cell is outside the table."))?;
            object_or_null(Some(cell).filter(|cell| !deck.is_covered(*cell)))
        });
}
