//! A picture that floats over the cells.

use deskhand_base::Result;
use serde::{Deserialize, Serialize};

use super::{Kind, Site, Thing, pick, told};
use crate::bindings::Shape;
use crate::placement::Frame;
use deskhand_office::Collection;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Picture {
    pub name: String,
    /// What to make it from. Excel does not give that back.
    pub base64: Option<String>,
    pub frame: Option<Frame>,
    pub alt_text: Option<String>,
}

impl Thing for Picture {
    const KIND: Kind = Kind::Picture;

    async fn read(site: &Site, known: &[Self]) -> Result<Option<Self>> {
        let sheet = site.sheet();
        let shapes = || {
            sheet.handle.shapes().items((
                Shape::NAME,
                Shape::LEFT,
                Shape::TOP,
                Shape::WIDTH,
                Shape::HEIGHT,
                Shape::ALT_TEXT_DESCRIPTION,
            ))
        };
        let named = sheet.ask(shapes).await?.into_iter().map(
            |(_, (name, left, top, width, height, alt))| (([left, top, width, height], alt), name),
        );
        let found = pick(named.collect(), known, |it| &it.name);
        Ok(found.map(|((frame, alt), name)| Self {
            name,
            base64: None,
            frame: Some(frame),
            alt_text: Some(alt),
        }))
    }

    fn write(site: &Site, from: Option<&Self>, to: Option<&Self>) {
        let shapes = site.sheet().handle.shapes();
        let shape = match (from, to.and_then(|to| to.base64.as_ref())) {
            (Some(from), _) => shapes.get_item(&from.name),
            (None, Some(base64)) => shapes.add_image(base64),
            (None, None) => return,
        };
        let Some(to) = to else { return shape.delete() };
        shape.set_name(&to.name);
        if let Some([left, top, width, height]) = to.frame {
            shape.set_left(left);
            shape.set_top(top);
            shape.set_width(width);
            shape.set_height(height);
        }
        to.alt_text.iter().for_each(|text| shape.set_alt_text_description(text));
    }

    fn title(&self) -> String {
        format!("Picture “{}”", self.name)
    }

    fn facts(&self) -> Vec<(&'static str, String)> {
        let place = self.frame.map(|[left, top, width, height]| {
            format!("{width:.0} × {height:.0} points, at {left:.0}, {top:.0}")
        });
        vec![("Place", told(&place)), ("Alt text", told(&self.alt_text))]
    }
}
