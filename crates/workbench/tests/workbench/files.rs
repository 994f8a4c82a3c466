//! The samples, variations on them, and the typings.

use std::io::{Cursor, Read, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use workbench::ooxml::write_zip;
use zip::ZipArchive;

pub const DOCX: &[u8] = include_bytes!("../../samples/sample.docx");
pub const XLSX: &[u8] = include_bytes!("../../samples/sample.xlsx");
pub const PPTX: &[u8] = include_bytes!("../../samples/sample.pptx");

pub fn in_project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

pub fn scratch(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("workbench");
    std::fs::create_dir_all(&folder).unwrap();
    folder.join(name)
}

/// Says that a test was skipped, which on CI is a failure.
pub fn skip(why: &str) {
    assert!(std::env::var("CI").as_deref() != Ok("true"), "{why}");
    // Unlike `eprintln!`, this is not captured.
    std::io::stderr().write_all(format!("skipped: {why}\n").as_bytes()).unwrap();
}

/// If this is false, the test must be skipped.
pub fn has_libreoffice() -> bool {
    let found = Command::new(workbench::libreoffice::program()).arg("--version").output().is_ok();
    if !found {
        skip("LibreOffice is not installed");
    }
    found
}

/// The folder of typings, read afresh for each run.
pub static TYPINGS: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = scratch("typings");
    let status = Command::new("node")
        .arg(in_project("crates/xtask/js/read-typings.js"))
        .arg(&folder)
        .status();
    assert!(status.is_ok_and(|status| status.success()), "cannot read the typings; run `npm ci`");
    folder
});

pub fn parts(file: &[u8]) -> Vec<(String, Vec<u8>)> {
    let mut archive = ZipArchive::new(Cursor::new(file)).unwrap();
    let read = |index| {
        let mut entry = archive.by_index(index).unwrap();
        let mut bytes = Vec::new();
        entry.read_to_end(&mut bytes).unwrap();
        (String::from_utf8_lossy(entry.name_raw()).into_owned(), bytes)
    };
    (0..ZipArchive::new(Cursor::new(file)).unwrap().len()).map(read).collect()
}

pub fn part(file: &[u8], name: &str) -> String {
    String::from_utf8(parts(file).into_iter().find(|(known, _)| known == name).expect(name).1)
        .unwrap()
}

/// The names of the parts that differ between two files, or that only one has.
pub fn changed_parts(before: &[u8], after: &[u8]) -> Vec<String> {
    let before = parts(before);
    let after = parts(after);
    let changed =
        before.iter().chain(&after).filter(|part| !before.contains(part) || !after.contains(part));
    Vec::from_iter(changed.map(|(name, _)| name.clone()).collect::<std::collections::BTreeSet<_>>())
}

/// `file` with the first match of `pattern` in one part replaced.
pub fn edited(file: &[u8], name: &str, pattern: &str, replacement: &str) -> Vec<u8> {
    let text = part(file, name);
    let pattern = regex::Regex::new(pattern).unwrap();
    assert!(pattern.is_match(&text), "{name} lacks {pattern}");
    let text = pattern.replace(&text, replacement);
    let parts = parts(file);
    write_zip(
        parts
            .iter()
            .map(|(known, bytes)| (&**known, if known == name { text.as_bytes() } else { bytes })),
    )
    .unwrap()
}
