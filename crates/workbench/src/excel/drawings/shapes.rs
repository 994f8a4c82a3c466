//! Pictures and other shapes that float over a sheet's cells.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use super::chart_xml::DRAWING;
use super::charts::{Chart, SHEET_DRAWING};
use crate::excel::Workbook;
use crate::excel::file::element::{Element, RELATIONSHIPS};
use crate::excel::file::parts::Part;
use crate::protocol::{Error, Result};

/// The left, top, width and height of a new picture, in points. Excel takes the size from the
/// picture.
const NEW_FRAME: [f64; 4] = [0.0, 0.0, 96.0, 96.0];

impl Workbook {
    /// Each is anchored as a chart is, and its part is its picture, if it has one.
    pub(crate) fn shapes(&self, sheet: usize) -> Vec<Chart> {
        let mut shapes = Vec::new();
        for (drawing, drawing_part) in
            self.sheets[sheet].part.links.iter().enumerate().filter(|(_, part)| part.is("drawing"))
        {
            let is_shape = |anchor: &Element| {
                ["pic", "sp", "grpSp", "cxnSp"].iter().any(|name| anchor.at(name).is_some())
            };
            for (anchor, element) in
                drawing_part.tree.children.iter().enumerate().filter(|(_, anchor)| is_shape(anchor))
            {
                let id = element.at("pic/blipFill/blip").and_then(|blip| blip.get("r:embed"));
                let part = drawing_part
                    .links
                    .iter()
                    .position(|link| Some(&*link.id) == id)
                    .unwrap_or(usize::MAX);
                shapes.push(Chart { sheet, drawing, anchor, part });
            }
        }
        shapes
    }

    /// Its `id`, `name` or `descr`.
    pub(crate) fn shape_attribute(&self, shape: Chart, name: &str) -> &str {
        self.anchor(shape)
            .find("cNvPr")
            .first()
            .and_then(|label| label.get(name))
            .unwrap_or_default()
    }

    pub(crate) fn set_shape_attribute(
        &mut self,
        shape: Chart,
        name: &str,
        value: &str,
    ) -> Result<()> {
        let anchor = &mut self.drawing(shape)?.tree.children[shape.anchor];
        for label in anchor.find_mut("cNvPr").into_iter().take(1) {
            label.set(name, value);
        }
        Ok(())
    }

    pub(crate) fn delete_shape(&mut self, shape: Chart) -> Result<()> {
        let drawing = self.drawing(shape)?;
        drawing.tree.children.remove(shape.anchor);
        if drawing.links.get(shape.part).is_some_and(|part| !part.bytes.is_empty()) {
            drawing.links.remove(shape.part);
        }
        Ok(())
    }

    pub(crate) fn add_picture(&mut self, sheet: usize, base64: &str) -> Result<Chart> {
        self.sheets[sheet].check_allows("objects")?;
        let bytes = BASE64_STANDARD.decode(base64).unwrap_or_default();
        let extension = match &bytes[..] {
            [0x89, b'P', b'N', b'G', ..] => "png",
            [0xFF, 0xD8, 0xFF, ..] => "jpeg",
            _ => {
                return Err(Error::invalid_argument(
                    "A picture must be a PNG or a JPEG, in base64.",
                ));
            }
        };
        let serial = self.next_serial();
        let target = format!("xl/media/image{serial}.{extension}");
        let content_type = format!("image/{extension}");
        let drawing = self.ensure_drawing(sheet, serial)?;
        let id = drawing.link(Part {
            r#type: format!("{RELATIONSHIPS}/image"),
            target,
            content_type,
            bytes,
            ..Part::default()
        });
        drawing.tree.children.push(Element::parse(&format!(
            r#"<xdr:twoCellAnchor editAs="oneCell" xmlns:xdr="{SHEET_DRAWING}" xmlns:a="{DRAWING}" xmlns:r="{RELATIONSHIPS}"><xdr:pic>
            <xdr:nvPicPr><xdr:cNvPr id="{serial}" name="Picture {serial}"/><xdr:cNvPicPr/></xdr:nvPicPr><xdr:blipFill>
            <a:blip r:embed="{id}"/><a:stretch><a:fillRect/></a:stretch></xdr:blipFill><xdr:spPr><a:prstGeom prst="rect"/>
            </xdr:spPr></xdr:pic><xdr:clientData/></xdr:twoCellAnchor>"#
        ))?);
        let shape = self.shapes(sheet).pop().ok_or_else(Error::not_found)?;
        self.set_frame(shape, NEW_FRAME).map(|()| shape)
    }
}
