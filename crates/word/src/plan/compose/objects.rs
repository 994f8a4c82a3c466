//! Tables, pictures, footnotes, links and section breaks as XML.
//!
//! Where a function takes `index`, the content is to go before that paragraph of the body.

use deskhand_base::attachments::Picture;
use deskhand_base::{Failure, Result};
use deskhand_ooxml as ooxml;
use deskhand_ooxml::units::{EMU_PER_POINT, TWIPS_PER_POINT};

use super::styles::{FOOTNOTE_REFERENCE, FOOTNOTE_TEXT, TABLE_GRID};
use super::{Composer, ParagraphTemplate};
use crate::model::{
    Format, MAX_TABLE_COLUMNS, NO_TABLE_STYLE, Orientation, PageSetup, Points, Setting, StyleKind,
};

/// The room between the margins, in points.
struct TextArea {
    width: f64,
    height: f64,
}

/// The room that is assumed where the document does not say.
const USUAL_TEXT_AREA: TextArea = TextArea { width: 450.0, height: 640.0 };
const USUAL_MARGIN_TWIPS: i64 = 1440;

impl<'a> Composer<'a> {
    fn text_area(&self, index: usize) -> TextArea {
        let page = &self.document.sections[self.document.section_at(index)].page;
        let between = |whole: Option<Points>, one: Option<Points>, other: Option<Points>| {
            let room = whole?.value - one?.value - other?.value;
            if room > 0.0 { Some(room) } else { None }
        };
        TextArea {
            width: between(page.width, page.left_margin, page.right_margin)
                .unwrap_or(USUAL_TEXT_AREA.width),
            height: between(page.height, page.top_margin, page.bottom_margin)
                .unwrap_or(USUAL_TEXT_AREA.height),
        }
    }

    /// The style for a new table: that of the nearest table above it that has one, or else of the
    /// nearest below.
    fn table_style(&self, index: usize) -> &'a str {
        let document = self.document;
        let (above, below) = document.body.split_at(index);
        let tables = above
            .iter()
            .rev()
            .chain(below)
            .filter_map(|paragraph| document.tables.get(paragraph.table()? - 1));
        let mut styles = tables.map(|table| table.properties.style.as_str());
        styles.find(|style| *style != NO_TABLE_STYLE).unwrap_or(TABLE_GRID)
    }

    /// Whether a new table's header needs bold text, because its style does not set it apart.
    pub(super) fn needs_bold_header(&self, index: usize) -> bool {
        self.table_style(index) == TABLE_GRID
    }

    /// A table as wide as the text. Each cell is its paragraphs' XML, and the first row is the
    /// header.
    pub(super) fn table(&mut self, rows: &[Vec<String>], index: usize) -> Result<String> {
        let columns = rows.iter().map(Vec::len).max().unwrap_or(0);
        if !(1..=MAX_TABLE_COLUMNS).contains(&columns) {
            return Err(Failure::invalid(format!(
                "A table in Word has 1 to {MAX_TABLE_COLUMNS} columns, not {columns}."
            )));
        }
        let width = (self.text_area(index).width * TWIPS_PER_POINT) as usize / columns;
        let style = self.style_element(StyleKind::Table, self.table_style(index));
        let grid = format!(r#"<w:gridCol w:w="{width}"/>"#).repeat(columns);
        let cell_properties = format!(r#"<w:tcPr><w:tcW w:w="{width}" w:type="dxa"/></w:tcPr>"#);

        // The width of 5000 is 100%, and the look 0420 has a header row and banded rows.
        let settings = r#"<w:tblW w:w="5000" w:type="pct"/><w:tblLook w:val="0420"/>"#;
        let mut xml =
            format!("<w:tbl><w:tblPr>{style}{settings}</w:tblPr><w:tblGrid>{grid}</w:tblGrid>");
        for (nth, row) in rows.iter().enumerate() {
            xml += if nth == 0 { "<w:tr><w:trPr><w:tblHeader/></w:trPr>" } else { "<w:tr>" };
            for column in 0..columns {
                let content = row.get(column).map_or("<w:p/>", String::as_str);
                xml.extend(["<w:tc>", &cell_properties, content, "</w:tc>"]);
            }
            xml += "</w:tr>";
        }
        Ok(xml + "</w:tbl>")
    }

    /// A run with a picture of its own size or of `wanted_width` points, and no larger than the
    /// room between the margins.
    pub(super) fn picture(
        &mut self,
        picture: &Picture,
        wanted_width: Option<f64>,
        description: &str,
        index: usize,
    ) -> String {
        let area = self.text_area(index);
        let [width, height] = picture.size([area.width, area.height]);
        let scale = wanted_width
            .map_or(1.0, |wanted| (wanted.min(area.width) / width).min(area.height / height));
        let to_emu = scale * EMU_PER_POINT;
        let size = format!(r#"cx="{:.0}" cy="{:.0}""#, width * to_emu, height * to_emu);
        let drawing_id = self.document.last_drawing_id + self.relationships.len() + 1;
        let drawing = include_str!("picture.xml")
            .replace("{size}", &size)
            .replace("{number}", &drawing_id.to_string())
            .replace("{id}", &self.add_image(&picture.image))
            .replace("{description}", &ooxml::escape(description));
        format!("<w:r>{drawing}</w:r>")
    }

    pub(super) fn link(&mut self, address: &str, runs: &str) -> Result<String> {
        if !["https://", "http://", "mailto:"].iter().any(|scheme| address.starts_with(scheme)) {
            let message = format!("The link to “{address}” is no web or mail address.");
            return Err(Failure::invalid(message)
                .advise("For a place in the document, use edit_doc_references."));
        }
        let id = self.add_link(address);
        Ok(format!(r#"<w:hyperlink r:id="{id}">{runs}</w:hyperlink>"#))
    }

    /// Adds a footnote with the runs of each of its paragraphs, and gives the run with its mark.
    pub(super) fn footnote(&mut self, paragraphs: &[String]) -> String {
        let raised = Format::from_iter([Setting::CharacterStyle(FOOTNOTE_REFERENCE.to_owned())]);
        let template = ParagraphTemplate::styled(FOOTNOTE_TEXT);
        let id = self.footnotes.len() + 1;
        // The note's own number goes before its first paragraph.
        let mut number = self.run("<w:footnoteRef/>", &raised) + &self.text(" ", Format::EMPTY);
        let mut content = String::new();
        for runs in paragraphs {
            content += &self.paragraph(&template, &(std::mem::take(&mut number) + runs));
        }
        self.footnotes.push(format!(r#"<w:footnote w:id="{id}">{content}</w:footnote>"#));
        self.run(&format!(r#"<w:footnoteReference w:id="{id}"/>"#), &raised)
    }

    /// A paragraph that ends a section with this page, and with a header and a footer of these
    /// paragraphs' XML.
    pub fn section_break(
        &mut self,
        page: &PageSetup,
        header: Option<&str>,
        footer: Option<&str>,
    ) -> String {
        let mut xml = String::new();
        for (kind, root, content) in [("header", "hdr", header), ("footer", "ftr", footer)] {
            if let Some(content) = content {
                let id = self.add_part(&format!("{kind}1.xml"), kind, root, content);
                xml += &format!(r#"<w:{kind}Reference w:type="default" r:id="{id}"/>"#);
            }
        }
        if let Some((width, height)) =
            page.width.map(Points::twips).zip(page.height.map(Points::twips))
        {
            let orientation = page.orientation.unwrap_or(Orientation::Portrait).name();
            xml += &format!(r#"<w:pgSz w:w="{width}" w:h="{height}" w:orient="{orientation}"/>"#);
        }
        xml += "<w:pgMar";
        for (side, margin) in [
            ("top", page.top_margin),
            ("right", page.right_margin),
            ("bottom", page.bottom_margin),
            ("left", page.left_margin),
        ] {
            xml += &format!(r#" w:{side}="{}""#, margin.map_or(USUAL_MARGIN_TWIPS, Points::twips));
        }
        xml += r#" w:header="708" w:footer="708" w:gutter="0"/>"#;
        format!("<w:p><w:pPr><w:sectPr>{xml}</w:sectPr></w:pPr></w:p>")
    }
}
