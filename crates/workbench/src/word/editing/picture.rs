//! `insertInlinePictureFromBase64`.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use super::insert::Location;
use crate::ooxml::Node;
use crate::protocol::{Error, Result};
use crate::word::WordDocument;
use crate::word::positions::live_ranges::Range;

const DRAWING: &str = "http://schemas.openxmlformats.org/drawingml/2006";
/// At 96 pixels to the inch.
const EMUS_A_PIXEL: u64 = 9525;

fn png_size(bytes: &[u8]) -> Option<[u64; 2]> {
    let header = bytes.strip_prefix(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR")?;
    let side =
        |at: usize| Some(u64::from(u32::from_be_bytes(header.get(at..at + 4)?.try_into().ok()?)));
    Some([side(0)?, side(4)?])
}

impl WordDocument {
    /// Returns the picture's `w:drawing`.
    pub(crate) fn insert_picture(
        &mut self,
        range: &Range,
        base64: &str,
        location: Location,
    ) -> Result<Node> {
        let bytes = BASE64_STANDARD
            .decode(base64)
            .map_err(|_| Error::invalid_argument("The picture is not Base64."))?;
        let size = png_size(&bytes).ok_or_else(|| Error::lacks("pictures other than PNG"))?;
        let [width, height] = size.map(|pixels| pixels * EMUS_A_PIXEL);
        let part = self.package.free_name("word/media/image.png");
        self.package.put(&part, "image/png", bytes)?;
        let owner = self.part_of(range.span().start.paragraph)?.to_owned();
        let image = self.package.link(&owner, "image", &part)?;
        let id = self.revisions.next_id();
        let extent = format!(r#"cx="{width}" cy="{height}""#);
        let label = format!(r#"id="{id}" name="Picture {id}""#);
        let drawing = self.package.xml.fragment(&format!(
            "<w:drawing><wp:inline xmlns:wp=\"{DRAWING}/wordprocessingDrawing\"><wp:extent \
             {extent}/><wp:docPr {label}/><a:graphic><a:graphicData uri=\"{DRAWING}/picture\">\
             <pic:pic xmlns:pic=\"{DRAWING}/picture\"><pic:nvPicPr><pic:cNvPr {label}/>\
             <pic:cNvPicPr/></pic:nvPicPr><pic:blipFill><a:blip \
             xmlns:r=\"http://schemas.openxmlformats.org/officeDocument/2006/relationships\" \
             r:embed=\"{image}\"/><a:stretch><a:fillRect/></a:stretch></pic:blipFill><pic:spPr>\
             <a:xfrm><a:off x=\"0\" y=\"0\"/><a:ext {extent}/></a:xfrm><a:prstGeom prst=\"rect\"/>\
             </pic:spPr></pic:pic></a:graphicData></a:graphic></wp:inline></w:drawing>"
        ))?;

        // A picture takes one position, so it is placed, formatted and tracked as a character would
        // be.
        let at = self.insert_text(range, "x", location)?.start;
        let character = self.atoms(at.paragraph)[at.offset].node;
        self.package.xml.insert_before(character, drawing);
        self.package.xml.detach(character);
        Ok(drawing)
    }
}
