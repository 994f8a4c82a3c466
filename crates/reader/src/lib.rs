//! From the bytes of a text or Office file to what it holds. PDFs and pictures are read in
//! `assets/readers`.

mod charts;
mod codes;
mod columns;
mod delimited;
mod document;
mod embedded_tables;
mod figures;
mod grid;
mod header;
mod languages;
mod presentation;
mod refusals;
mod surplus;
#[cfg(test)]
mod tests;
mod workbook;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use deskhand_base::Result;
use deskhand_base::attachments::{Body, Contents, Part};
use deskhand_base::text::{LINE_BREAK, markers};
use deskhand_ooxml::Package;
use deskhand_ooxml::package::fold_name;

const ZIP_SIGNATURE: &[u8] = b"PK\x03\x04";
const EMPTY_ZIP_SIGNATURE: &[u8] = b"PK\x05\x06";
/// The start of Office's container for .doc, .xls and .ppt.
const COMPOUND_FILE_SIGNATURE: &[u8] = b"\xD0\xCF\x11\xE0";
const RTF_SIGNATURE: &[u8] = b"{\\rtf";
const BINARY_EXTENSIONS: [&str; 7] = ["docx", "xlsx", "pptx", "pdf", "png", "jpg", "jpeg"];
const MAX_UNPACKED_BYTES: u64 = 250 << 20;
/// This much of a text is enough to tell its encoding by.
const ENCODING_SAMPLE_BYTES: usize = 200_000;

/// Gives the contents as JSON, or the reason for refusing the file.
pub fn read(name: &str, bytes: &[u8]) -> Result<String, String> {
    let contents = contents(name, bytes).map_err(|failure| failure.message)?;
    serde_json::to_string(&contents).map_err(|error| error.to_string())
}

/// The bytes decide what a file is. Its name only tells a table from other text, and a damaged file
/// from one of an unknown format.
fn contents(name: &str, bytes: &[u8]) -> Result<Contents> {
    let extension =
        name.rsplit_once('.').map(|(_, extension)| extension.to_lowercase()).unwrap_or_default();
    let mut contents = if bytes.trim_ascii().is_empty() || bytes.starts_with(EMPTY_ZIP_SIGNATURE) {
        Err(refusals::empty())
    } else if bytes.starts_with(ZIP_SIGNATURE) {
        read_package(&extension, bytes)
    } else if bytes.starts_with(COMPOUND_FILE_SIGNATURE) || bytes.starts_with(RTF_SIGNATURE) {
        Err(refusals::legacy_or_encrypted(bytes))
    } else if BINARY_EXTENSIONS.contains(&extension.as_str()) {
        Err(refusals::misnamed(&extension, is_text(&decode(bytes))))
    } else {
        read_text(&extension, &decode(bytes))
    }?;
    contents.add_long_titles();
    Ok(contents)
}

fn read_package(extension: &str, bytes: &[u8]) -> Result<Contents> {
    let package =
        Package::from_untrusted_zip(bytes.to_vec(), MAX_UNPACKED_BYTES, refusals::of_package)?;
    let main = package.main_part()?.ok_or_else(|| refusals::other_zip(&package, extension))?;
    let folded = fold_name(&main);
    match folded.split('/').next() {
        _ if folded.ends_with(".bin") => Err(refusals::other_format("a binary workbook", ".xlsx")),
        Some("word") => document::read(&package, &main),
        Some("ppt") => presentation::read(package),
        Some("xl") => workbook::read(&package, &main, bytes),
        _ => Err(refusals::unknown_format()),
    }
}

fn is_text(text: &str) -> bool {
    !text.contains(|c: char| c < '\t' || ('\u{E}'..'\u{1A}').contains(&c))
}

/// Words of a file, which cannot pass for a marker.
fn escaped(words: &str) -> String {
    Vec::from_iter(words.split(['\n', LINE_BREAK]).map(markers::escape)).join("\n")
}

fn read_text(extension: &str, text: &str) -> Result<Contents> {
    if !is_text(text) {
        return Err(refusals::unknown_format());
    }
    if text.trim().is_empty() {
        return Err(refusals::empty());
    }
    let is_table = match extension {
        "csv" | "tsv" | "tab" => true,
        // Excel saves "Unicode Text" under this extension.
        "txt" => delimited::is_tab_separated(text),
        _ => false,
    };
    let part = if is_table {
        Part::new("Table", Body::Table(delimited::read(text)?))
    } else {
        Part::new("Text", Body::Text(text.replace("\r\n", "\n").replace('\r', "\n")))
    };
    Ok(Contents { kind: part.title.clone(), parts: vec![part], ..Contents::default() })
}

/// Guesses the encoding from the lines that are not ASCII. A byte-order mark outranks the guess.
fn decode(bytes: &[u8]) -> String {
    let lines = bytes.split_inclusive(|&byte| byte == b'\n').filter(|line| !line.is_ascii());
    let sample: Vec<u8> = lines.flatten().copied().take(ENCODING_SAMPLE_BYTES).collect();
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&sample, false);
    let (text, _, _) = detector.guess(None, Utf8Detection::Allow).decode(bytes);
    text.into_owned()
}
