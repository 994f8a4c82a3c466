//! The names of parts, and the relative paths between them.

use percent_encoding::percent_decode_str;

/// The spelling in which the names of parts are compared: `/PPT/a%20b.png` is `ppt/a b.png`.
///
/// Names are the same whatever their case, and a relationship may escape a character that the zip
/// file has plain. Some programs write backslashes between the folders.
pub fn fold_name(name: &str) -> String {
    let name = name.replace('\\', "/");
    percent_decode_str(name.trim_start_matches('/')).decode_utf8_lossy().to_lowercase()
}

/// The name of the part that lists a part's relationships: `a/_rels/b.xml.rels` for `a/b.xml`.
/// The package's own relationships are those of the empty name.
pub fn rels_name(part: &str) -> String {
    let (folder, file) = split_folder(part);
    format!("{folder}_rels/{file}.rels")
}

/// The part that a relationship of `source` leads to, without a leading slash: from
/// `ppt/slides/slide1.xml`, the target `../media/a.png` is `ppt/media/a.png`.
pub fn resolve(source: &str, target: &str) -> String {
    let (folder, _) = split_folder(if target.starts_with(['/', '\\']) { "" } else { source });
    let mut segments = Vec::new();
    for segment in folder.split('/').chain(target.split(['/', '\\'])) {
        match segment {
            "" | "." => {}
            ".." => _ = segments.pop(),
            _ => segments.push(segment),
        }
    }
    segments.join("/")
}

/// The target by which `source` names `part`. It is the inverse of [`resolve`].
pub(super) fn relative_target(source: &str, part: &str) -> String {
    let (folder, _) = split_folder(source);
    let folders: Vec<&str> = folder.split_terminator('/').collect();
    let segments: Vec<&str> = part.split('/').collect();
    let shared = folders.iter().zip(&segments).take_while(|(ours, theirs)| ours == theirs).count();
    "../".repeat(folders.len() - shared) + &segments[shared..].join("/")
}

/// The folder with its last slash, and the file name.
fn split_folder(name: &str) -> (&str, &str) {
    name.split_at(name.rfind('/').map_or(0, |slash| slash + 1))
}

#[test]
fn a_target_leads_from_one_part_to_another() {
    for (source, target, part) in [
        ("", "ppt/presentation.xml", "ppt/presentation.xml"),
        ("ppt/slides/slide1.xml", "slide2.xml", "ppt/slides/slide2.xml"),
        ("ppt/slides/slide1.xml", "../media/a.png", "ppt/media/a.png"),
        ("ppt/slides/slide1.xml", "../../docProps/app.xml", "docProps/app.xml"),
    ] {
        assert_eq!(resolve(source, target), part);
        assert_eq!(relative_target(source, part), target);
    }
    assert_eq!(resolve("/word/document.xml", "./../../a//b.xml"), "a/b.xml");
    assert_eq!(resolve("word/document.xml", "/customXml/item.xml"), "customXml/item.xml");
}
