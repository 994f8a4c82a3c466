//! Phonetic runs are a guide to reading a cell and no part of its value, but IronCalc would join them to it.

use anyhow::Result;

use crate::ooxml::Package;

/// The file without them. `book` is the workbook's part.
pub fn stripped(package: &mut Package, book: &str) -> Result<Vec<u8>> {
    let mut parts = [package.all_related(book, "sharedStrings")?, package.all_related(book, "worksheet")?].concat();
    parts.retain(|part| package.text(part).is_ok_and(|text| text.contains("rPh")));
    if parts.is_empty() {
        return Ok(package.original().to_vec());
    }
    let mut copy = Package::open(package.original().to_vec())?;
    for part in parts {
        let root = copy.tree(&part)?;
        copy.xml.detach_all(root, |xml, node| xml.is(node, "x:rPh"));
        copy.touch(&part);
    }
    copy.save()
}
