//! Shapes, whose state is their sheet and their id.

use super::{by_key, finish, on_sheet};
use crate::excel::Workbook;
use crate::excel::drawings::charts::Chart;
use crate::excel::values::{number, within};
use crate::protocol::{Api, Error, Result, object, objects, value};

type Handle = (usize, String);

fn handle(book: &Workbook, shape: Chart) -> Handle {
    (shape.sheet, book.shape_attribute(shape, "id").to_owned())
}

fn shape(book: &Workbook, wanted: &Handle) -> Result<Chart> {
    book.shapes(wanted.0)
        .into_iter()
        .find(|shape| handle(book, *shape) == *wanted)
        .ok_or_else(Error::not_found)
}

pub fn define(api: &mut Api<Workbook>) {
    on_sheet(api, "Worksheet").get("shapes", |_, &sheet| object(sheet));
    on_sheet(api, "ShapeCollection")
        .items(|book, &sheet| {
            objects(book.shapes(sheet).into_iter().map(|shape| handle(book, shape)))
        })
        .call("getItem", |book, &sheet, args| {
            let keyed = |shape| {
                (
                    handle(book, shape),
                    handle(book, shape).1,
                    book.shape_attribute(shape, "name").to_owned(),
                )
            };
            object(by_key(book.shapes(sheet).into_iter().map(keyed), args, 0)?)
        })
        .write("addImage", |book, &sheet, args| {
            let shape = book.add_picture(sheet, &args.get::<String>(0)?)?;
            object(handle(book, shape))
        });
    api.handles("Shape", shape)
        .id(|book, &shape| value(book.shape_attribute(shape, "id")))
        .write("delete", |book, &shape, _| finish(book.delete_shape(shape)));
    for (property, attribute) in [("name", "name"), ("altTextDescription", "descr")] {
        api.handles("Shape", shape)
            .get(property, move |book, &shape| value(book.shape_attribute(shape, attribute)))
            .set(property, move |book, &shape, args| {
                finish(book.set_shape_attribute(shape, attribute, &args.get::<String>(0)?))
            });
    }
    for (index, property) in ["left", "top", "width", "height"].into_iter().enumerate() {
        api.handles("Shape", shape)
            .get(property, move |book, &shape| value(number(book.frame(shape)[index])))
            .set(property, move |book, &shape, args| {
                let mut frame = book.frame(shape);
                frame[index] = within(args.json(0), 0.0, f64::MAX)?;
                finish(book.set_frame(shape, frame))
            });
    }
}
