//! The workbook inside a chart, which PowerPoint opens for Edit Data.

use deskhand_ooxml::{PackageWriter, Relationship, SCHEMAS, column_letters, escape};

use super::ChartData;
use crate::Part;

const TYPE_PREFIX: &str = "application/vnd.openxmlformats-officedocument.spreadsheetml";
const WORKBOOK_PART: &str = "xl/workbook.xml";
const SHEET_PART: &str = "xl/worksheets/sheet1.xml";
const STYLES_PART: &str = "xl/styles.xml";
/// Lower ids belong to Excel's built-in number formats.
const FIRST_CUSTOM_FORMAT_ID: u32 = 164;

/// A chart takes its number formats from the cells once its data is edited, so they must match.
pub(super) struct SheetFormats {
    /// Categories that have a number format are numbers.
    pub categories: Option<String>,
    pub series: Vec<String>,
    /// Dates are counted from 1904.
    pub is_1904: bool,
}

/// The letters of a column, counted from 0.
pub(super) fn column_name(index: usize) -> String {
    column_letters(index as u32 + 1)
}

/// The categories go down column A, and each series has a column under its name.
pub(super) fn new(data: &ChartData, formats: &SheetFormats) -> Part {
    let namespace = format!("xmlns=\"{SCHEMAS}/spreadsheetml/2006/main\"");
    let workbook = format!(
        "<workbook {namespace} xmlns:r=\"{SCHEMAS}/officeDocument/2006/relationships\">\
         <workbookPr date1904=\"{}\"/>\
         <sheets><sheet name=\"Sheet1\" sheetId=\"1\" r:id=\"rId1\"/></sheets></workbook>",
        formats.is_1904
    );
    let styles = format!("<styleSheet {namespace}>{}</styleSheet>", styles(formats));
    let rows = rows(data, formats);
    let sheet = format!("<worksheet {namespace}><sheetData>{rows}</sheetData></worksheet>");
    let links = [
        Relationship::new("rId1", "worksheet", SHEET_PART),
        Relationship::new("rId2", "styles", STYLES_PART),
    ];
    let mut writer = PackageWriter::default();
    writer.add(WORKBOOK_PART, &format!("{TYPE_PREFIX}.sheet.main+xml"), workbook.into(), &links);
    writer.add(STYLES_PART, &format!("{TYPE_PREFIX}.styles+xml"), styles.into(), &[]);
    writer.add(SHEET_PART, &format!("{TYPE_PREFIX}.worksheet+xml"), sheet.into(), &[]);
    Part {
        name: "ppt/embeddings/Microsoft_Excel_Sheet.xlsx".to_owned(),
        content_type: format!("{TYPE_PREFIX}.sheet"),
        bytes: writer.finish(WORKBOOK_PART).into(),
        ..Part::default()
    }
}

/// The plain style, and then one style for each column.
fn styles(formats: &SheetFormats) -> String {
    let of_categories = formats.categories.as_deref().unwrap_or("General");
    let of_columns = [of_categories].into_iter().chain(formats.series.iter().map(String::as_str));
    let plain = r#"fontId="0" fillId="0" borderId="0""#;
    let mut codes = String::new();
    let mut styles = String::new();
    for (code, id) in of_columns.zip(FIRST_CUSTOM_FORMAT_ID..) {
        codes += &format!(r#"<numFmt numFmtId="{id}" formatCode="{}"/>"#, escape(code));
        styles += &format!(r#"<xf numFmtId="{id}" {plain} applyNumberFormat="1"/>"#);
    }
    format!(
        "<numFmts>{codes}</numFmts>\
         <fonts><font><sz val=\"11\"/><name val=\"Calibri\"/></font></fonts>\
         <fills><fill><patternFill patternType=\"none\"/></fill>\
         <fill><patternFill patternType=\"gray125\"/></fill></fills>\
         <borders><border/></borders><cellXfs><xf numFmtId=\"0\" {plain}/>{styles}</cellXfs>"
    )
}

fn rows(data: &ChartData, formats: &SheetFormats) -> String {
    let mut rows = String::from(r#"<row r="1">"#);
    for (series, column) in data.series.iter().zip(1..) {
        rows += &text_cell(column, 1, &series.name);
    }
    rows += "</row>";
    for (index, category) in data.categories.iter().enumerate() {
        let row = index + 2;
        rows += &format!(r#"<row r="{row}">"#);
        rows += &match category.parse() {
            Ok(number) if formats.categories.is_some() => number_cell(0, row, number),
            _ => text_cell(0, row, category),
        };
        for (series, column) in data.series.iter().zip(1..) {
            if let Some(Some(value)) = series.values.get(index) {
                rows += &number_cell(column, row, *value);
            }
        }
        rows += "</row>";
    }
    rows
}

fn text_cell(column: usize, row: usize, text: &str) -> String {
    let column = column_name(column);
    let text = escape(text);
    format!(r#"<c r="{column}{row}" t="inlineStr"><is><t xml:space="preserve">{text}</t></is></c>"#)
}

fn number_cell(column: usize, row: usize, number: f64) -> String {
    let style = column + 1;
    format!(r#"<c r="{}{row}" s="{style}"><v>{number}</v></c>"#, column_name(column))
}
