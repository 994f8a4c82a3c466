//! Reading a picture, which is one of a sheet's shapes.

use deskhand_base::Result;
use deskhand_office::Collection;

use super::{ObjectLocation, ReadObject};
use crate::bindings::Shape;
use crate::edit::objects::PictureState;
use crate::model::bounds::Bounds;
use crate::model::text::same_name;
use crate::read::Sheet;
use crate::read::book::item_values;

pub async fn shape_names(sheet: &Sheet) -> Result<Vec<String>> {
    Ok(item_values(sheet.ask(|| sheet.handle.shapes().items(Shape::NAME)).await?))
}

impl ReadObject for PictureState {
    async fn read(location: &ObjectLocation, known: &[Self]) -> Result<Option<Self>> {
        let sheet = location.sheet();
        let load = || {
            sheet.handle.shapes().items((
                Shape::NAME,
                Shape::LEFT,
                Shape::TOP,
                Shape::WIDTH,
                Shape::HEIGHT,
                Shape::ALT_TEXT_DESCRIPTION,
            ))
        };
        for (_, (name, left, top, width, height, alt_text)) in sheet.ask(load).await? {
            if known.iter().any(|state| same_name(&state.name, &name)) {
                let bounds = Some(Bounds { left, top, width, height });
                return Ok(Some(Self { name, base64: None, bounds, alt_text: Some(alt_text) }));
            }
        }
        Ok(None)
    }
}
