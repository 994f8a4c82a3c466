//! From the bytes of a text or Office file to what it holds. PDFs and pictures are read in `assets/readers`.

mod columns;
mod delimited;
mod document;
mod package;
mod presentation;
mod shape;
mod workbook;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use deskhand_base::attachments::{Body, Contents, Part};
use deskhand_base::{Failure, Result};
use wasm_bindgen::prelude::wasm_bindgen;

use self::package::Package;

const COMPOUND_FILE: &[u8] = b"\xD0\xCF\x11\xE0";
/// Enough of a text to tell its encoding by.
const SAMPLE: usize = 200_000;

/// Gives the contents as JSON, or throws the reason for refusing the file.
#[wasm_bindgen]
pub fn read(name: &str, bytes: &[u8]) -> Result<String, String> {
    let contents = contents(name, bytes).map_err(|failure| failure.message)?;
    serde_json::to_string(&contents).map_err(|error| error.to_string())
}

/// The bytes decide what a file is. Its name only tells a table from other text, and damage from another format.
fn contents(name: &str, bytes: &[u8]) -> Result<Contents> {
    let extension =
        name.rsplit_once('.').map(|(_, extension)| extension.to_lowercase()).unwrap_or_default();
    if bytes.starts_with(b"PK\x03\x04") {
        let mut package = Package::open(bytes)?;
        return match package.main_part()? {
            main if main.starts_with("word/") => document::read(&mut package, &main),
            main if main.starts_with("ppt/") => presentation::read(&mut package, &main),
            main if main.ends_with(".xml") && main.starts_with("xl/") => workbook::read(bytes),
            _ => Err(unknown()),
        };
    }
    if bytes.starts_with(COMPOUND_FILE) || bytes.starts_with(b"{\\rtf") {
        return Err(compound(bytes));
    }
    if ["docx", "xlsx", "pptx", "pdf", "png", "jpg", "jpeg"].contains(&&*extension) {
        return Err(damaged(format!("it does not start as a .{extension} file does")));
    }
    let text = decode(bytes);
    if text.contains(|c: char| c < '\t' || ('\u{E}'..'\u{1A}').contains(&c)) {
        return Err(unknown());
    }
    if text.trim().is_empty() {
        return Err(Failure::invalid("It is empty."));
    }
    let (kind, body) = match &*extension {
        "csv" | "tsv" | "tab" => ("Table", Body::Table(delimited::read(&text)?)),
        // Excel saves "Unicode Text" under this extension.
        "txt" if delimited::is_tabbed(&text) => ("Table", Body::Table(delimited::read(&text)?)),
        _ => ("Text", Body::Text(text.replace("\r\n", "\n").replace('\r', "\n"))),
    };
    Ok(Contents {
        kind: kind.to_owned(),
        parts: vec![Part::new(kind, body)],
        ..Contents::default()
    })
}

/// A byte-order mark outranks the guess.
fn decode(bytes: &[u8]) -> String {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    let telling = bytes.split_inclusive(|&byte| byte == b'\n').filter(|line| !line.is_ascii());
    detector.feed(&Vec::from_iter(telling.flatten().copied().take(SAMPLE)), false);
    detector.guess(None, Utf8Detection::Allow).decode(bytes).0.into_owned()
}

/// Office wraps an encrypted file in the container of its old formats.
fn compound(bytes: &[u8]) -> Failure {
    let stream = Vec::from_iter("EncryptedPackage".encode_utf16().flat_map(u16::to_le_bytes));
    Failure::invalid(if bytes.windows(stream.len()).any(|window| window == stream) {
        "It is protected by a password. Attach a copy without one."
    } else {
        "It is in a legacy format. Save it as .docx, .xlsx or .pptx, and attach that."
    })
}

fn unknown() -> Failure {
    Failure::invalid(
        "Its format is unknown. Deskhand reads text, Markdown, CSV, TSV, xlsx, docx, pptx, PDF and pictures.",
    )
}

fn damaged(cause: impl ToString) -> Failure {
    Failure::invalid(format!("It is damaged: {}.", cause.to_string().trim_end_matches('.')))
}

#[cfg(test)]
mod tests;
