//! Pictures of slides and ranges.

use std::io::Read;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::Value;
use workbench::excel::Workbook;
use workbench::profile::Profile;

use crate::client::Office;
use crate::files::{PPTX, XLSX, edited, has_libreoffice};
use crate::powerpoint::PowerPoint;

fn decode(image: &Value) -> Vec<u8> {
    let png = BASE64_STANDARD.decode(image.as_str().unwrap()).unwrap();
    assert!(png.starts_with(b"\x89PNG\r\n\x1a\n") && png.ends_with(b"IEND\xae\x42\x60\x82"));
    png
}

fn size(png: &[u8]) -> [u32; 2] {
    [16, 20].map(|at| u32::from_be_bytes(png[at..at + 4].try_into().unwrap()))
}

#[test]
fn a_slide_is_drawn_as_it_is_now_and_fitted_to_the_size() {
    let mut deck = PowerPoint::open(PPTX, Profile::Windows);
    deck.refuses("slides[1].getImageAsBase64({'width': 0})", "InvalidArgument");
    if !has_libreoffice() {
        return;
    }
    let before = decode(&deck.run("slides[1].getImageAsBase64({'height': 180})"));
    deck.run("slides[1].shapes[0].delete()");
    let after = decode(&deck.run("slides[1].getImageAsBase64({'width': 320, 'height': 900})"));
    assert_eq!([size(&before), size(&after)], [[320, 180]; 2]);
    assert_ne!(before, after);
}

#[test]
fn a_range_is_drawn_at_its_size_with_its_fills() {
    let rows = r#"<row r="21" ht="30" customHeight="1"/><row r="22" hidden="1"/></sheetData>"#;
    let mut excel = Office::<Workbook>::open(
        &edited(XLSX, "xl/worksheets/sheet1.xml", "</sheetData>", rows),
        Profile::Windows,
    );
    excel.run("worksheets[0].getRange('K20').format.fill.color = '#102030'");
    let png = decode(&excel.run("worksheets[0].getRange('K20:L22').getImage()"));
    assert_eq!(size(&png), [128, 60]);
    let mut pixels = Vec::new();
    flate2::read::ZlibDecoder::new(&png[41..]).read_to_end(&mut pixels).unwrap();
    assert_eq!((pixels.len(), &pixels[1..4]), ((128 * 3 + 1) * 60, &[0x10, 0x20, 0x30][..]));
    excel.refuses("worksheets[0].getRange('A:A').getImage()", "NotImplemented");
}
