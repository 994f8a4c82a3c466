//! Adding, moving and deleting a picture.

use super::WriteObject;
use crate::edit::objects::PictureState;
use crate::read::objects::ObjectLocation;

impl WriteObject for PictureState {
    fn queue(location: &ObjectLocation, from: Option<&Self>, to: Option<&Self>) {
        let shapes = location.sheet().handle.shapes();
        let shape = match (from, to.and_then(|to| to.base64.as_ref())) {
            (Some(from), _) => shapes.get_item(&from.name),
            (None, Some(base64)) => shapes.add_image(base64),
            (None, None) => return,
        };
        let Some(to) = to else {
            shape.delete();
            return;
        };
        shape.set_name(&to.name);
        if let Some(bounds) = to.bounds {
            shape.set_left(bounds.left);
            shape.set_top(bounds.top);
            shape.set_width(bounds.width);
            shape.set_height(bounds.height);
        }
        if let Some(text) = &to.alt_text {
            shape.set_alt_text_description(text);
        }
    }
}
