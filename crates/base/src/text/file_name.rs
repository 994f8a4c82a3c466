//! The name of a document.

/// The last part of a path or a web address.
pub fn file_name(address: &str) -> String {
    if !address.contains("://") {
        return address.rsplit(['/', '\\']).next().unwrap_or_default().to_owned();
    }
    let name =
        address.split('?').next().and_then(|path| path.rsplit('/').next()).unwrap_or_default();
    percent_encoding::percent_decode_str(name).decode_utf8_lossy().into_owned()
}

#[test]
fn a_document_is_named_by_its_file() {
    let names = [r"C:\Work\100%20.docx", "https://a.test/My%20plan.docx?web=1", ""].map(file_name);
    assert_eq!(names, ["100%20.docx", "My plan.docx", ""]);
}
