//! A docx file: its text with tracked changes accepted, its notes and comments, and each table by
//! itself.

use std::collections::HashMap;

use deskhand_base::Result;
use deskhand_base::attachments::{Body, Contents, Part};
use deskhand_ooxml::{Element, Node, Package, on_off};

use crate::embedded_tables::EmbeddedTables;

/// The kind of relationship that leads to each story besides the body, and the story's title.
const OTHER_STORIES: [(&str, &str); 5] = [
    ("footnotes", "Footnotes"),
    ("endnotes", "Endnotes"),
    ("comments", "Comments"),
    ("header", "Headers"),
    ("footer", "Footers"),
];

pub fn read(package: &Package, main: &str) -> Result<Contents> {
    let mut links = package.relationships(main)?;
    links.retain(|link| !link.is_external);
    let mut reader = StoryReader::default();
    for link in links.iter().filter(|link| link.kind() == "styles") {
        package.read_xml(&link.target, |styles| reader.add_styles(styles))?;
    }
    let mut read_story = |part: &str| package.read_xml(part, |root| reader.blocks(root));
    let mut parts = vec![Part::new("Text", Body::Text(read_story(main)?.join("\n")))];
    for (kind, title) in OTHER_STORIES {
        let mut lines = Vec::new();
        for link in links.iter().filter(|link| link.kind() == kind) {
            lines.extend(read_story(&link.target)?);
        }
        if !lines.is_empty() {
            parts.push(Part::new(title, Body::Text(lines.join("\n"))));
        }
    }
    parts.extend(reader.tables.into_parts()?);
    Ok(Contents { kind: "Word document".to_owned(), parts, ..Contents::default() })
}

/// The children that Word shows. That leaves out tracked deletions, and the second copy of a
/// drawing that is kept for older versions.
fn shown_children<'a>(parent: Node<'a, 'a>) -> impl Iterator<Item = Node<'a, 'a>> {
    parent.elements().filter(|child| match child.name() {
        "del" | "moveFrom" | "Fallback" => false,
        "tr" => child.at("trPr/del").is_none(),
        _ => true,
    })
}

/// The nearest elements of a name under `parent`, through wrappers such as content controls.
fn nearest<'a>(parent: Node<'a, 'a>, name: &str) -> Vec<Node<'a, 'a>> {
    let within = |child: Node<'a, 'a>| {
        if child.is(name) { vec![child] } else { nearest(child, name) }
    };
    shown_children(parent).flat_map(within).collect()
}

fn is_hidden(run: Node) -> bool {
    run.at("rPr/vanish").is_some_and(|vanish| vanish.attr("val").and_then(on_off) != Some(false))
}

fn small_number(properties: Node, name: &str) -> Option<u8> {
    properties.value_of(name)?.parse().ok()
}

#[derive(Default)]
struct StoryReader {
    /// The name of each style in lower case, by its id.
    style_names: HashMap<String, String>,
    tables: EmbeddedTables,
}

impl StoryReader {
    fn add_styles(&mut self, styles: Node) {
        for style in styles.elements() {
            if let (Some(id), Some(name)) = (style.attr("styleId"), style.value_of("name")) {
                self.style_names.insert(id.to_owned(), name.to_lowercase());
            }
        }
    }

    /// A line for each paragraph, table row, note and comment that has text.
    fn blocks(&mut self, parent: Node) -> Vec<String> {
        let mut lines = Vec::new();
        for child in shown_children(parent) {
            match child.name() {
                "p" => {
                    let mut text = String::new();
                    self.inlines(child, &mut text);
                    if !text.trim().is_empty() {
                        lines.push(self.markdown_prefix(child) + &text);
                    }
                }
                "tbl" => {
                    let rows = nearest(child, "tr").into_iter().map(|row| self.cells(row));
                    let rows = rows.collect();
                    lines.extend(self.tables.add(rows));
                }
                name @ ("footnote" | "endnote" | "comment") => {
                    let text = self.blocks(child).join(" ");
                    let label = child.attr(if name == "comment" { "author" } else { "id" });
                    let label = label.unwrap_or_default();
                    if !text.is_empty() {
                        lines.push(format!("[{name} {label}] {}", text.trim()));
                    }
                }
                _ => lines.extend(self.blocks(child)),
            }
        }
        lines
    }

    /// A cell that spans several columns is followed by an empty one for each further column.
    fn cells(&mut self, row: Node) -> Vec<String> {
        let mut cells = Vec::new();
        for cell in nearest(row, "tc") {
            let span = cell.child("tcPr").and_then(|format| small_number(format, "gridSpan"));
            cells.push(self.blocks(cell).join("\n"));
            cells.extend((1..span.unwrap_or(1)).map(|_| String::new()));
        }
        cells
    }

    /// What marks a heading or a list item in Markdown.
    fn markdown_prefix(&self, paragraph: Node) -> String {
        let Some(properties) = paragraph.child("pPr") else { return String::new() };
        let style = properties.value_of("pStyle").and_then(|id| self.style_names.get(id));
        let style = style.map_or("", String::as_str);
        let heading_level: Option<u8> = match style {
            "title" => Some(1),
            _ => style.strip_prefix("heading ").and_then(|level| level.parse().ok()),
        };
        if let Some(level) = heading_level {
            "#".repeat(level.into()) + " "
        } else if let Some(numbering) = properties.child("numPr") {
            "  ".repeat(small_number(numbering, "ilvl").unwrap_or(0).into()) + "- "
        } else if style.starts_with("list") {
            "- ".to_owned()
        } else {
            String::new()
        }
    }

    fn inlines(&mut self, parent: Node, text: &mut String) {
        for child in shown_children(parent) {
            match child.name() {
                "t" => text.push_str(child.text().unwrap_or_default()),
                "tab" => text.push('\t'),
                "br" | "cr" => text.push('\n'),
                "noBreakHyphen" => text.push('-'),
                "pPr" | "rPr" => {}
                name @ ("footnoteReference" | "endnoteReference") => {
                    let kind = name.trim_end_matches("Reference");
                    *text += &format!("[{kind} {}]", child.attr("id").unwrap_or_default());
                }
                "txbxContent" => *text += &format!("[text box: {}]", self.blocks(child).join(" ")),
                "pic" => text.push_str("[picture]"),
                "r" if is_hidden(child) => {
                    text.push_str("[hidden: ");
                    self.inlines(child, text);
                    text.push(']');
                }
                _ => self.inlines(child, text),
            }
        }
    }
}
