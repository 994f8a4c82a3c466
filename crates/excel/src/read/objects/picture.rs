//! Reading a picture, which is one of a sheet's shapes.

use deskhand_base::Result;
use deskhand_office::{Class, Collection};

use super::{Identity, ObjectLocation, ReadObject, find_item};
use crate::bindings::Shape;
use crate::edit::objects::PictureState;
use crate::model::bounds::Bounds;
use crate::read::Sheet;
use crate::read::book::item_values;

pub async fn shape_names(sheet: &Sheet) -> Result<Vec<String>> {
    Ok(item_values(sheet.ask(|| sheet.handle.shapes().items(Shape::NAME)).await?))
}

impl ReadObject for PictureState {
    async fn read(location: &ObjectLocation, known: &[Self]) -> Result<Option<Self>> {
        let sheet = location.sheet();
        let shapes = sheet.ask(|| sheet.handle.shapes().items((Shape::ID, Shape::NAME))).await?;
        let found = find_item(shapes, known, |Self { id, name, .. }| Identity { id, name });
        let Some((shape, (id, name))) = found else { return Ok(None) };
        let load = || {
            shape.load((
                Shape::LEFT,
                Shape::TOP,
                Shape::WIDTH,
                Shape::HEIGHT,
                Shape::ALT_TEXT_DESCRIPTION,
            ))
        };
        let (left, top, width, height, alt_text) = sheet.ask(load).await?;
        let bounds = Some(Bounds { left, top, width, height });
        Ok(Some(Self { id: Some(id), name, base64: None, bounds, alt_text: Some(alt_text) }))
    }
}
