//! Tables, pictures, notes, links and section breaks as XML.

use deskhand_base::attachments::Picture;
use deskhand_base::{Failure, Result};

use super::properties::scaled;
use super::{Composer, Pattern, escape, word_part};
use crate::look::{CHARACTER_STYLE, NO_TABLE_STYLE, Props};

const WIDEST_TABLE: usize = 63;
/// Between the margins, in points, where the document does not say.
const USUAL_ROOM: [f64; 2] = [450.0, 640.0];
const EMU_PER_POINT: f64 = 12_700.0;

impl Composer<'_> {
    /// The width and the height between the margins at a gap, in points.
    fn room(&self, at: usize) -> [f64; 2] {
        let page = &self.document.sections[self.document.section_at(at)].page;
        let length = |name: &str| page.get(name)?.parse::<f64>().ok();
        let between = |all, one, other| {
            Some(length(all)? - length(one)? - length(other)?).filter(|it| *it > 0.0)
        };
        [
            between("page width", "left margin", "right margin").unwrap_or(USUAL_ROOM[0]),
            between("page height", "top margin", "bottom margin").unwrap_or(USUAL_ROOM[1]),
        ]
    }

    /// The style of the nearest table that has one.
    fn table_style(&self, at: usize) -> Option<&String> {
        let (before, after) = self.document.body.split_at(at);
        let tables = before
            .iter()
            .rev()
            .chain(after)
            .filter_map(|it| self.document.tables.get(it.cell?.table - 1));
        tables.filter_map(|it| it.props.get("style")).find(|it| *it != NO_TABLE_STYLE)
    }

    /// Whether the table's style leaves it to the text to set the header apart.
    pub fn has_plain_tables(&self, at: usize) -> bool {
        self.table_style(at).is_none_or(|it| it == "Table Grid")
    }

    /// Each cell is its paragraphs' XML. The first row is the header.
    pub fn table(&mut self, rows: &[Vec<String>], at: usize) -> Result<String> {
        let columns = rows.iter().map(Vec::len).max().unwrap_or(0);
        if !(1..=WIDEST_TABLE).contains(&columns) {
            return Err(Failure::invalid(format!(
                "A table in Word has 1 to {WIDEST_TABLE} columns, not {columns}."
            )));
        }
        let width = (self.room(at)[0] * 20.0) as usize / columns;
        let style = self.table_style(at).cloned().unwrap_or("Table Grid".to_owned());
        let mut xml = format!(
            r#"<w:tbl><w:tblPr>{}<w:tblW w:w="5000" w:type="pct"/><w:tblLook w:val="0420"/></w:tblPr><w:tblGrid>{}</w:tblGrid>"#,
            self.style("tblStyle", "table", &style),
            format!(r#"<w:gridCol w:w="{width}"/>"#).repeat(columns)
        );
        for (nth, row) in rows.iter().enumerate() {
            xml += if nth == 0 { "<w:tr><w:trPr><w:tblHeader/></w:trPr>" } else { "<w:tr>" };
            for cell in (0..columns).map(|it| row.get(it).map_or("<w:p/>", String::as_str)) {
                xml += &format!(
                    r#"<w:tc><w:tcPr><w:tcW w:w="{width}" w:type="dxa"/></w:tcPr>{cell}</w:tc>"#
                );
            }
            xml += "</w:tr>";
        }
        Ok(xml + "</w:tbl>")
    }

    /// A run with a picture of its own size or of `width` points, and no larger than the room between the margins.
    pub(super) fn picture(
        &mut self,
        picture: &Picture,
        width: Option<f64>,
        description: &str,
        at: usize,
    ) -> String {
        let (media_type, room) = (escape(&picture.image.media_type), self.room(at));
        let name = format!(
            "media/picture{}.{}",
            self.relationships.len(),
            media_type.trim_start_matches("image/")
        );
        self.parts += &format!(
            r#"<pkg:part pkg:name="/word/{name}" pkg:contentType="{media_type}"><pkg:binaryData>{}</pkg:binaryData></pkg:part>"#,
            escape(&picture.image.base64)
        );
        let size = picture.size(room);
        let scale = width.map_or(1.0, |it| (it.min(room[0]) / size[0]).min(room[1] / size[1]))
            * EMU_PER_POINT;
        let drawing = include_str!("picture.xml")
            .replace(
                "{size}",
                &format!(r#"cx="{:.0}" cy="{:.0}""#, size[0] * scale, size[1] * scale),
            )
            .replace(
                "{number}",
                &(self.document.last_drawing + self.relationships.len() + 1).to_string(),
            )
            .replace("{id}", &self.relate("image", &name, false))
            .replace("{description}", &escape(description));
        format!("<w:r>{drawing}</w:r>")
    }

    pub(super) fn link(&mut self, address: &str, content: &str) -> Result<String> {
        if !["https://", "http://", "mailto:"].iter().any(|it| address.starts_with(it)) {
            return Err(Failure::invalid(format!(
                "The link to “{address}” is no web or mail address."
            ))
            .advise("For a place in the document, use edit_doc_references."));
        }
        Ok(format!(
            r#"<w:hyperlink r:id="{}">{content}</w:hyperlink>"#,
            self.relate("hyperlink", address, true)
        ))
    }

    /// The mark of a new footnote, which has a paragraph for each of `contents`.
    pub(super) fn footnote(&mut self, contents: &[String]) -> String {
        let raised = Props::from([(CHARACTER_STYLE.to_owned(), "footnote reference".to_owned())]);
        let mut number = self.run("<w:footnoteRef/>", &raised) + &self.text(" ", &Props::new());
        let (look, id) = (Pattern::styled("footnote text").look, self.notes.len() + 1);
        let paragraphs =
            contents.iter().map(|it| self.paragraph(&look, &(std::mem::take(&mut number) + it)));
        let note =
            format!(r#"<w:footnote w:id="{id}">{}</w:footnote>"#, paragraphs.collect::<String>());
        self.notes.push(note);
        self.run(&format!(r#"<w:footnoteReference w:id="{id}"/>"#), &raised)
    }

    /// A paragraph that ends a section with this page, and with a header and a footer of these paragraphs.
    pub fn section_break(&mut self, page: &Props, margins: [Option<String>; 2]) -> String {
        let mut xml = String::new();
        for (content, (kind, root)) in
            margins.into_iter().zip([("header", "hdr"), ("footer", "ftr")])
        {
            let Some(content) = content else { continue };
            self.parts += &word_part(&format!("{kind}1"), kind, root, &content);
            let id = self.relate(kind, &format!("{kind}1.xml"), false);
            xml += &format!(r#"<w:{kind}Reference w:type="default" r:id="{id}"/>"#);
        }
        let twips = |name: &str| page.get(name).map(|it| scaled(it, 20.0));
        if let Some((width, height)) = twips("page width").zip(twips("page height")) {
            let orientation = page.get("orientation").map_or("portrait", String::as_str);
            xml += &format!(
                r#"<w:pgSz w:w="{width}" w:h="{height}" w:orient="{}"/>"#,
                escape(orientation)
            );
        }
        let side =
            |side| format!(r#" w:{side}="{}""#, twips(&format!("{side} margin")).unwrap_or(1440));
        let sides = ["top", "right", "bottom", "left"].map(side).concat();
        xml += &format!(r#"<w:pgMar{sides} w:header="708" w:footer="708" w:gutter="0"/>"#);
        format!("<w:p><w:pPr><w:sectPr>{xml}</w:sectPr></w:pPr></w:p>")
    }
}
