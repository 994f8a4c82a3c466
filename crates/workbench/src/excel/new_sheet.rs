//! Adding a worksheet. It goes into the file at once, so that saving patches it like any other.

use anyhow::Context;

use super::{Workbook, sheet};
use crate::ooxml::{Package, is_xml_character};
use crate::protocol::{Error, Result};

const CONTENT_TYPE: &str = "application/vnd.openxmlformats-officedocument.spreadsheetml.worksheet+xml";
const EMPTY: &str =
    r#"<worksheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"><sheetData/></worksheet>"#;
/// In UTF-16 units.
const LONGEST_NAME: usize = 31;

fn is_valid(name: &str) -> bool {
    (1..=LONGEST_NAME).contains(&name.encode_utf16().count())
        && name.chars().all(|it| is_xml_character(it) && !r"\/*?:[]".contains(it))
        && name.trim_matches('\'') == name
        && !name.eq_ignore_ascii_case("History")
}

impl Workbook {
    /// Returns the index of the new sheet, which is the last.
    pub(super) fn add_sheet(&mut self, name: Option<String>) -> Result<usize> {
        let mut package = Package::open(self.original.clone())?;
        let (book, root) = package.main_part("x:workbook", "an Excel workbook")?;
        let xml = &package.xml;
        if xml.child(root, "x:workbookProtection").and_then(|it| xml.flag(it, "lockStructure")) == Some(true) {
            return Err(Error::new("AccessDenied", "The workbook's structure is protected."));
        }
        let list = xml.child(root, "x:sheets").context("the workbook has no list of sheets")?;
        let tab = xml.children(list).count();
        let id = xml.children(list).filter_map(|it| xml.number::<u32>(it, "sheetId")).max().unwrap_or(0) + 1;
        let is_taken = |name: &str| {
            let mut names = xml.children(list).filter_map(|it| xml.attribute(it, "name"));
            names.any(|known| known.to_lowercase() == name.to_lowercase())
        };
        let unused = || (1..).map(|number| format!("Sheet{number}")).find(|name| !is_taken(name));
        let name = name.or_else(unused).unwrap_or_default();
        if !is_valid(&name) {
            return Err(Error::invalid_argument(format!("A sheet cannot be called {name:?}.")));
        }
        if is_taken(&name) {
            return Err(Error::new("ItemAlreadyExists", "A resource with the same name or identifier already exists."));
        }

        let mut parts = (1..).map(|number| format!("xl/worksheets/sheet{number}.xml"));
        let part = parts.find(|part| !package.has(part)).unwrap_or_default();
        let relationship = package.add(&book, "worksheet", &part, CONTENT_TYPE, EMPTY)?;
        let xml = &mut package.xml;
        let entry = xml.element("x:sheet", &[("name", &name), ("sheetId", &id.to_string()), ("r:id", &relationship)]);
        xml.append(list, entry);
        xml.declare_relationships(root);
        package.touch(&book);

        let (file, index) = (package.save()?, self.sheets.len());
        self.engine.add_sheet(&name, id)?;
        self.sheets.push(sheet::read(&mut package, part, tab, index, self.grid(index))?);
        self.original = file;
        Ok(index)
    }
}
