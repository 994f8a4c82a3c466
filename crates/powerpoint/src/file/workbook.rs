//! The workbook inside a chart, which PowerPoint opens for Edit Data.

use deskhand_ooxml::column_letters;

use super::assemble::{Writer, entry};
use super::chart::Data;
use super::{Part, SCHEMAS, escape};

const TYPE: &str = "application/vnd.openxmlformats-officedocument.spreadsheetml";

/// From 0.
pub fn column(index: usize) -> String {
    column_letters(index as u32 + 1)
}

/// The plain style, and then one for each number format.
fn styles(space: &str, formats: &[&str]) -> String {
    let (mut codes, mut styles) = (String::new(), String::new());
    for (code, id) in formats.iter().zip(164..) {
        codes += &format!(r#"<numFmt numFmtId="{id}" formatCode="{}"/>"#, escape(code));
        styles += &format!(
            r#"<xf numFmtId="{id}" fontId="0" fillId="0" borderId="0" applyNumberFormat="1"/>"#
        );
    }
    format!(
        r#"<styleSheet {space}><numFmts>{codes}</numFmts><fonts><font><sz val="11"/><name val="Calibri"/></font></fonts><fills><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills><borders><border/></borders><cellXfs><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/>{styles}</cellXfs></styleSheet>"#
    )
}

/// The categories go down column A, and each series has a column under its name.
///
/// Categories with a number format are numbers. A chart takes its formats from these cells once its data is edited.
pub fn workbook(
    data: &Data,
    category_format: Option<&str>,
    formats: &[String],
    is_from_1904: bool,
) -> Part {
    let text = |at: String, text: &str| {
        format!(
            r#"<c r="{at}" t="inlineStr"><is><t xml:space="preserve">{}</t></is></c>"#,
            escape(text)
        )
    };
    let number = |at: usize, row: usize, number: f64| {
        format!(r#"<c r="{}{row}" s="{}"><v>{number}</v></c>"#, column(at), at + 1)
    };
    let names: String = data
        .series
        .iter()
        .zip(1..)
        .map(|(it, at)| text(format!("{}1", column(at)), &it.name))
        .collect();
    let mut rows = format!(r#"<row r="1">{names}</row>"#);
    for (index, category) in data.categories.iter().enumerate() {
        let row = index + 2;
        let first = match category.parse().ok().filter(|_| category_format.is_some()) {
            Some(value) => number(0, row, value),
            None => text(format!("A{row}"), category),
        };
        let values = data
            .series
            .iter()
            .zip(1..)
            .filter_map(|(it, at)| Some(number(at, row, (*it.values.get(index)?)?)));
        rows += &format!(r#"<row r="{row}">{first}{}</row>"#, String::from_iter(values));
    }
    let space = format!(r#"xmlns="{SCHEMAS}/spreadsheetml/2006/main""#);
    let book = format!(
        r#"<workbook {space} xmlns:r="{SCHEMAS}/officeDocument/2006/relationships"><workbookPr date1904="{is_from_1904}"/><sheets><sheet name="Sheet1" sheetId="1" r:id="rId1"/></sheets></workbook>"#
    );
    let (sheet, mut writer) = (
        format!("<worksheet {space}><sheetData>{rows}</sheetData></worksheet>"),
        Writer::default(),
    );
    let (main, path) = ("xl/workbook.xml", "xl/worksheets/sheet1.xml");
    writer.add(
        main,
        &format!("{TYPE}.sheet.main+xml"),
        book.into_bytes(),
        &[entry("rId1", "worksheet", path), entry("rId2", "styles", "xl/styles.xml")],
    );
    let formats = Vec::from_iter(
        [category_format.unwrap_or("General")]
            .into_iter()
            .chain(formats.iter().map(String::as_str)),
    );
    writer.add(
        "xl/styles.xml",
        &format!("{TYPE}.styles+xml"),
        styles(&space, &formats).into_bytes(),
        &[],
    );
    writer.add(path, &format!("{TYPE}.worksheet+xml"), sheet.into_bytes(), &[]);
    let (path, content_type) =
        ("ppt/embeddings/Microsoft_Excel_Sheet.xlsx".to_owned(), format!("{TYPE}.sheet"));
    Part { path, content_type, bytes: writer.finish(main).into(), ..Part::default() }
}
