//! A docx file: its text with tracked changes accepted, its notes and comments, and each table by itself.

use std::collections::HashMap;

use deskhand_base::Result;
use deskhand_base::attachments::{Body, Contents, Datum, Part};
use deskhand_ooxml::{Element, Node};

use crate::columns;
use crate::package::{Package, parse};
use crate::shape::Grid;

const OTHER_PARTS: [(&str, &str); 5] = [
    ("footnotes", "Footnotes"),
    ("endnotes", "Endnotes"),
    ("comments", "Comments"),
    ("header", "Headers"),
    ("footer", "Footers"),
];

#[derive(Default)]
struct Walk {
    /// The name of each style, by its id.
    styles: HashMap<String, String>,
    tables: Vec<Vec<Vec<String>>>,
}

pub fn read(package: &mut Package, main: &str) -> Result<Contents> {
    let (links, mut walk) = (package.links(main)?, Walk::default());
    for link in links.iter().filter(|link| link.kind == "styles") {
        let named = |style: Node| {
            Some((style.attr("styleId")?.to_owned(), style.value_of("name")?.to_lowercase()))
        };
        walk.styles
            .extend(parse(&package.text(&link.part)?)?.root_element().children().filter_map(named));
    }
    let mut parts = vec![Part::new(
        "Text",
        Body::Text(walk.blocks(parse(&package.text(main)?)?.root_element()).join("\n")),
    )];
    for (kind, title) in OTHER_PARTS {
        let mut lines = Vec::new();
        for link in links.iter().filter(|link| link.kind == kind) {
            lines.extend(walk.blocks(parse(&package.text(&link.part)?)?.root_element()));
        }
        parts.extend((!lines.is_empty()).then(|| Part::new(title, Body::Text(lines.join("\n")))));
    }
    parts.extend(table_parts(walk.tables)?);
    Ok(Contents { kind: "Word document".to_owned(), parts, ..Contents::default() })
}

/// "Table 1" and so on, as the text names them.
pub fn table_parts(tables: Vec<Vec<Vec<String>>>) -> Result<Vec<Part>> {
    let mut parts = Vec::new();
    for (rows, number) in tables.into_iter().zip(1..) {
        let mut grid = Grid::default();
        for (cells, row) in rows.iter().zip(0..) {
            cells
                .iter()
                .zip(0..)
                .try_for_each(|(text, column)| grid.put(row, column, Datum::text(text)))?;
        }
        let table = grid.shape()?.map(|shaped| columns::typed(shaped, false));
        parts.extend(table.map(|table| Part::new(format!("Table {number}"), Body::Table(table))));
    }
    Ok(parts)
}

/// Adds a table to `tables`, and gives its lines for the text.
pub fn table_lines(rows: Vec<Vec<String>>, tables: &mut Vec<Vec<Vec<String>>>) -> Vec<String> {
    let lines = rows.iter().map(|cells| format!("| {} |", cells.join(" | ").replace('\n', " / ")));
    let lines = [format!("(Table {})", tables.len() + 1)].into_iter().chain(lines).collect();
    tables.push(rows);
    lines
}

/// What Word no longer shows, and its second copy of a drawing.
fn is_gone(node: Node) -> bool {
    matches!(node.name(), "del" | "moveFrom" | "Fallback")
        || node.name() == "tr" && node.child("trPr").is_some_and(|it| it.child("del").is_some())
}

/// The nearest elements of a name under `node`, through wrappers such as content controls.
fn nearest<'a>(node: Node<'a, 'a>, name: &str) -> Vec<Node<'a, 'a>> {
    let inside =
        |child: Node<'a, 'a>| if child.name() == name { vec![child] } else { nearest(child, name) };
    node.elements().filter(|child| !is_gone(*child)).flat_map(inside).collect()
}

impl Walk {
    fn blocks(&mut self, node: Node) -> Vec<String> {
        let mut lines = Vec::new();
        for child in node.elements().filter(|child| !is_gone(*child)) {
            match child.name() {
                "p" => {
                    let mut text = String::new();
                    self.inline(child, &mut text);
                    lines.extend((!text.trim().is_empty()).then(|| self.marker(child) + &text));
                }
                "tbl" => {
                    let rows =
                        nearest(child, "tr").into_iter().map(|row| self.cells(row)).collect();
                    lines.extend(table_lines(rows, &mut self.tables));
                }
                name @ ("footnote" | "endnote" | "comment") => {
                    let (text, label) = (
                        self.blocks(child).join(" "),
                        child.attr(if name == "comment" { "author" } else { "id" }),
                    );
                    lines.extend((!text.is_empty()).then(|| {
                        format!("[{name} {}] {}", label.unwrap_or_default(), text.trim())
                    }));
                }
                _ => lines.extend(self.blocks(child)),
            }
        }
        lines
    }

    fn cells(&mut self, row: Node) -> Vec<String> {
        let mut cells = Vec::new();
        for cell in nearest(row, "tc") {
            let span = cell
                .child("tcPr")
                .and_then(|it| it.value_of("gridSpan")?.parse::<u8>().ok())
                .unwrap_or(1);
            cells.push(self.blocks(cell).join("\n"));
            cells.extend((1..span).map(|_| String::new()));
        }
        cells
    }

    fn marker(&self, paragraph: Node) -> String {
        let Some(properties) = paragraph.child("pPr") else { return String::new() };
        let style = properties
            .value_of("pStyle")
            .and_then(|id| self.styles.get(id))
            .map_or("", String::as_str);
        let level = style.strip_prefix("heading ").and_then(|level| level.parse::<u8>().ok());
        match (level.or((style == "title").then_some(1)), properties.child("numPr")) {
            (Some(level), _) => "#".repeat(level.into()) + " ",
            (None, Some(list)) => {
                "  ".repeat(
                    list.value_of("ilvl").and_then(|it| it.parse::<u8>().ok()).unwrap_or(0).into(),
                ) + "- "
            }
            _ => if style.starts_with("list") { "- " } else { "" }.to_owned(),
        }
    }

    fn inline(&mut self, node: Node, text: &mut String) {
        let is_on = |it: Node| !matches!(it.attr("val"), Some("0" | "false" | "off"));
        for child in node.elements().filter(|child| !is_gone(*child)) {
            match child.name() {
                "t" => text.push_str(child.text().unwrap_or_default()),
                "tab" => text.push('\t'),
                "br" | "cr" => text.push('\n'),
                "noBreakHyphen" => text.push('-'),
                "pPr" | "rPr" => {}
                name @ ("footnoteReference" | "endnoteReference") => {
                    *text += &format!(
                        "[{} {}]",
                        name.trim_end_matches("Reference"),
                        child.attr("id").unwrap_or_default()
                    );
                }
                "txbxContent" => *text += &format!("[text box: {}]", self.blocks(child).join(" ")),
                "pic" => text.push_str("[picture]"),
                "r" if child.child("rPr").and_then(|it| it.child("vanish")).is_some_and(is_on) => {
                    text.push_str("[hidden: ");
                    self.inline(child, text);
                    text.push(']');
                }
                _ => self.inline(child, text),
            }
        }
    }
}
