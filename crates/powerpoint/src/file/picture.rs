//! Pictures that come from outside the deck.

use deskhand_ooxml::package::media_key;

use super::fresh::{Berth, identity, placed};
use super::{Canvas, Part, Target, Xml};

/// `content_type` is that of a PNG or a JPEG.
pub fn add(
    canvas: &mut Canvas,
    Berth { id, frame, role }: &Berth,
    content_type: &str,
    bytes: Vec<u8>,
) {
    let path = format!("ppt/media/image.{}", content_type.trim_start_matches("image/"));
    let part = Part {
        path,
        content_type: content_type.to_owned(),
        stamp: media_key(&bytes),
        bytes: bytes.into(),
        ..Part::default()
    };
    let (identity, role) = (
        identity(*id, &format!("Picture {}", id.saturating_sub(1))),
        role.as_ref().map(Xml::to_string).unwrap_or_default(),
    );
    let link = canvas.part.link("image", Target::Own(part));
    canvas.add(placed(*frame, &format!(
        r#"<p:pic><p:nvPicPr>{identity}<p:cNvPicPr><a:picLocks noChangeAspect="1"/></p:cNvPicPr><p:nvPr>{role}</p:nvPr></p:nvPicPr><p:blipFill><a:blip r:embed="{link}"/><a:stretch><a:fillRect/></a:stretch></p:blipFill><p:spPr><a:prstGeom prst="rect"><a:avLst/></a:prstGeom></p:spPr></p:pic>"#
    )));
}
