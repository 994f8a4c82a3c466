//! Pictures that come from outside the deck.

use deskhand_ooxml::package::media_key;

use super::create::{default_name, identity, with_frame};
use super::{FrameSlot, Part, SlideXml, Target};

/// `content_type` is that of a PNG or a JPEG.
pub fn add(slide: &mut SlideXml, slot: &FrameSlot, content_type: &str, bytes: Vec<u8>) {
    let image = Part {
        name: format!("ppt/media/image.{}", content_type.trim_start_matches("image/")),
        content_type: content_type.to_owned(),
        media_key: media_key(&bytes),
        bytes: bytes.into(),
        ..Part::default()
    };
    let link_id = slide.part.add_link("image", Target::Owned(image));
    let identity = identity(slot.id, &default_name("Picture", slot.id));
    let placeholder = slot.placeholder_text();
    let shape = format!(
        "<p:pic><p:nvPicPr>{identity}<p:cNvPicPr><a:picLocks noChangeAspect='1'/></p:cNvPicPr>\
         <p:nvPr>{placeholder}</p:nvPr></p:nvPicPr>\
         <p:blipFill><a:blip r:embed='{link_id}'/><a:stretch><a:fillRect/></a:stretch></p:blipFill>\
         <p:spPr><a:prstGeom prst='rect'><a:avLst/></a:prstGeom></p:spPr></p:pic>"
    );
    slide.add(with_frame(slot.frame, &shape));
}
