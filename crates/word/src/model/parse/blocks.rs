//! Paragraphs, in the order in which `body.paragraphs` has them.

use deskhand_ooxml::{Element, Node};

use super::{Parser, is_shown};
use crate::document::Table;
use crate::look::{self, LIST_PARAGRAPH, NO_TABLE_STYLE, NORMAL, Props};
use crate::paragraph::{Cell, Format, LAST_EDIT, Paragraph};

/// They tell the model nothing.
const USUAL_STYLES: [&str; 5] =
    [NORMAL, LIST_PARAGRAPH, "Footnote text", "Endnote text", "annotation text"];

impl<'a> Parser<'a> {
    pub(super) fn story(&mut self, root: Node<'a, 'a>) -> Vec<Paragraph> {
        self.fields.clear();
        let mut paragraphs = Vec::new();
        self.blocks(root, &mut None, &mut paragraphs);
        paragraphs
    }

    /// `cell` is the last one entered in the innermost table. Rows and cells can be wrapped in content controls.
    fn blocks(
        &mut self,
        parent: Node<'a, 'a>,
        cell: &mut Option<Cell>,
        paragraphs: &mut Vec<Paragraph>,
    ) {
        for node in parent.elements().filter(is_shown) {
            let first = paragraphs.len();
            match (node.name(), cell.as_mut()) {
                ("p", _) => {
                    let holder = parent.ancestors().find(|it| matches!(it.name(), "tc" | "sdt"));
                    let holder = holder.map_or(0, |it| it.id().get());
                    paragraphs.push(Paragraph { holder, ..self.paragraph(node, *cell) });
                }
                ("tbl", _) => {
                    self.tables.push(self.table(node));
                    let table = self.tables.len();
                    self.blocks(
                        node,
                        &mut Some(Cell { table, row: 0, column: 0, is_covered: false }),
                        paragraphs,
                    );
                }
                ("tr", Some(last)) => {
                    (last.row, last.column) = (last.row + 1, 0);
                    self.blocks(node, cell, paragraphs);
                }
                ("tc", Some(last)) => {
                    let merge =
                        node.child("tcPr").and_then(|properties| properties.child("vMerge"));
                    last.column += 1;
                    last.is_covered =
                        merge.is_some_and(|merge| merge.attr("val") != Some("restart"));
                    self.blocks(node, cell, paragraphs);
                }
                ("sdt", _) => {
                    let outer = self.enter_control(node);
                    self.blocks(node, cell, paragraphs);
                    self.control = outer;
                }
                ("bookmarkStart", _) => self.bookmarks.extend(node.attr("name").map(str::to_owned)),
                ("sectPr", _) => self.sections.push(node),
                ("tblPr" | "trPr" | "tcPr" | "tblGrid" | "sdtPr", _) => {}
                _ => self.blocks(node, cell, paragraphs),
            }
            // A change to a table, a row or a cell is told at its first paragraph.
            let properties =
                node.elements().take(3).filter(|it| matches!(it.name(), "tblPr" | "trPr" | "tcPr"));
            if let Some(paragraph) = paragraphs.get_mut(first) {
                for change in properties.flat_map(|it| it.children()) {
                    let verb = [("ins", "inserted"), ("del", "deleted")]
                        .into_iter()
                        .find(|it| it.0 == change.name());
                    paragraph.row_change = verb.map(|it| it.1).or(paragraph.row_change);
                    let slot = match change.name() {
                        "ins" | "cellIns" => &mut paragraph.end.inserted_by,
                        "del" | "cellDel" => &mut paragraph.end.deleted_by,
                        _ => &mut paragraph.end.reformatted_by,
                    };
                    *slot = slot.take().or(change.attr("author").map(str::to_owned));
                }
            }
        }
    }

    fn table(&self, node: Node<'a, 'a>) -> Table {
        let style = node.child("tblPr").and_then(|it| self.styles.name(it.value_of("tblStyle")?));
        let is_header = |row: &Node| {
            row.child("trPr").and_then(|it| it.child("tblHeader")).is_some_and(look::is_on)
        };
        let cells = || {
            node.named("tr").flat_map(|row| row.children()).filter_map(|cell| cell.child("tcPr"))
        };
        Table {
            props: Props::from([
                ("style".to_owned(), style.unwrap_or(NO_TABLE_STYLE.to_owned())),
                (
                    "header rows".to_owned(),
                    node.named("tr").take_while(is_header).count().to_string(),
                ),
            ]),
            has_merges: cells()
                .flat_map(|it| it.children())
                .any(|it| matches!(it.name(), "gridSpan" | "vMerge")),
        }
    }

    fn paragraph(&mut self, node: Node<'a, 'a>, cell: Option<Cell>) -> Paragraph {
        let mut paragraph = Paragraph { cell, style: NORMAL.to_owned(), ..Paragraph::default() };
        let properties = node.child("pPr");
        let style = properties.and_then(|it| it.value_of("pStyle"));
        if let Some(properties) = properties {
            let by =
                |change: Option<Node>| Some(change?.attr("author").unwrap_or_default().to_owned());
            let author = |change| by(properties.child("rPr")?.child(change));
            paragraph.heading = self.styles.heading(properties);
            paragraph.style = style.and_then(|id| self.styles.name(id)).unwrap_or(paragraph.style);
            paragraph.own = self.styles.props(Some(properties));
            paragraph.ends_section = properties.child("sectPr").is_some();
            self.sections.extend(properties.child("sectPr"));
            paragraph.end = Format {
                inserted_by: author("ins").or_else(|| author("moveTo")),
                deleted_by: author("del").or_else(|| author("moveFrom")),
                reformatted_by: by(properties.child("pPrChange")).or_else(|| author("rPrChange")),
                own: self.styles.props(properties.child("rPr")),
                ..Format::default()
            };
            self.label(&mut paragraph, properties);
        }
        let format = Format { control: self.control.clone(), ..Format::default() };
        self.inlines(node, style, &format, &mut paragraph);
        self.close(&mut paragraph);
        let is_unmarked = !paragraph.ends_section && cell.is_none() && !paragraph.has_revisions();
        paragraph.is_bare =
            is_unmarked && paragraph.text.trim().is_empty() && holds_only_text(node);
        paragraph.has_move = paragraph.has_revisions()
            && node.descendants().any(|it| matches!(it.name(), "moveFrom" | "moveTo"));
        paragraph
    }

    fn label(&mut self, paragraph: &mut Paragraph, properties: Node<'a, 'a>) {
        paragraph.labels.extend(match paragraph.heading {
            Some(level) => Some(format!("Heading {level}")),
            None => {
                Some(paragraph.style.clone()).filter(|name| !USUAL_STYLES.contains(&name.as_str()))
            }
        });
        let [id, level] = ["numId", "ilvl"].map(|name| self.styles.numbering(properties, name));
        let Some((item, number)) =
            id.and_then(|id| self.lists.next(id, level, paragraph.end.deleted_by.is_some()))
        else {
            return;
        };
        let kind = if item.is_bullet {
            "bullet".to_owned()
        } else {
            format!("numbered {number}").trim_end().to_owned()
        };
        paragraph.labels.push(if item.level == 0 {
            kind
        } else {
            format!("{kind}, level {}", item.level + 1)
        });
        (paragraph.item, paragraph.number) = (Some(item), number);
    }
}

fn holds_only_text(parent: Node) -> bool {
    parent.elements().all(|node| match node.name() {
        "r" => holds_only_text(node),
        "bookmarkStart" => node.attr("name") == Some(LAST_EDIT),
        "bookmarkEnd" => parent.child("bookmarkStart").is_some(),
        name => ["pPr", "rPr", "t", "tab", "proofErr", "lastRenderedPageBreak"].contains(&name),
    })
}
