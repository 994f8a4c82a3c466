//! Paragraphs and tables, in the order in which Office's `body.paragraphs` has them.

use std::collections::BTreeSet;

use deskhand_ooxml::{Element, Node};

use super::{Parser, author_of, is_on, is_shown, layout};
use crate::{
    Attributes, Cell, LAST_EDIT_BOOKMARK, NO_TABLE_STYLE, NORMAL, Paragraph, RevisionKind, Table,
    TableProperties,
};

impl<'a> Parser<'a> {
    /// The paragraphs of the body or of one text part.
    pub(super) fn paragraphs(&mut self, root: Node<'a, 'a>) -> Vec<Paragraph> {
        self.open_fields.clear();
        let mut paragraphs = Vec::new();
        self.read_blocks(root, &mut None, &mut paragraphs);
        paragraphs
    }

    /// `cell` is the last cell that was entered in the innermost table. It is counted along, as
    /// rows and cells can be wrapped in content controls.
    fn read_blocks(
        &mut self,
        parent: Node<'a, 'a>,
        cell: &mut Option<Cell>,
        paragraphs: &mut Vec<Paragraph>,
    ) {
        for node in parent.elements().filter(is_shown) {
            let first = paragraphs.len();
            match (node.name(), cell.as_mut()) {
                ("p", _) => {
                    let container =
                        parent.ancestors().find(|outer| matches!(outer.name(), "tc" | "sdt"));
                    let container = container.map_or(0, |container| container.id().get());
                    paragraphs.push(Paragraph { container, ..self.paragraph(node, *cell) });
                }
                ("tbl", _) => {
                    self.tables.push(self.table(node));
                    let table = self.tables.len();
                    let start = Cell { table, ..Cell::default() };
                    self.read_blocks(node, &mut Some(start), paragraphs);
                }
                ("tr", Some(last)) => {
                    last.row += 1;
                    last.column = 0;
                    last.grid_column = 1;
                    last.grid_span = grid_count(node, "trPr/gridBefore").unwrap_or(0);
                    self.read_blocks(node, cell, paragraphs);
                }
                ("tc", Some(last)) => {
                    let merge =
                        node.child("tcPr").and_then(|properties| properties.child("vMerge"));
                    last.column += 1;
                    last.grid_column += last.grid_span;
                    last.grid_span = grid_count(node, "tcPr/gridSpan").unwrap_or(1).max(1);
                    last.is_merged_upward =
                        merge.is_some_and(|merge| merge.attr("val") != Some("restart"));
                    self.read_blocks(node, cell, paragraphs);
                }
                ("sdt", _) => {
                    let inner = self.read_control(node);
                    let outer = std::mem::replace(&mut self.open_control, inner);
                    self.read_blocks(node, cell, paragraphs);
                    self.open_control = outer;
                }
                ("bookmarkStart", _) => self.bookmarks.extend(node.attr("name").map(str::to_owned)),
                ("altChunk", _) => self.embedded_files.push(paragraphs.len()),
                ("sectPr", _) => self.sections.push(node),
                ("tblPr" | "trPr" | "tcPr" | "tblGrid" | "sdtPr", _) => {}
                _ => self.read_blocks(node, cell, paragraphs),
            }
            if matches!(node.name(), "tbl" | "tr" | "tc") {
                add_layout(node, &mut paragraphs[first..]);
            }
            if let Some(paragraph) = paragraphs.get_mut(first) {
                let table = paragraph.table().and_then(|number| self.tables.get_mut(number - 1));
                add_table_revisions(node, paragraph, table);
            }
        }
    }

    fn table(&self, node: Node<'a, 'a>) -> Table {
        let style_id = node.child("tblPr").and_then(|properties| properties.value_of("tblStyle"));
        let style = style_id.and_then(|id| self.styles.name(id));
        let is_header = |row: &Node| {
            let header = row.child("trPr").and_then(|properties| properties.child("tblHeader"));
            header.is_some_and(is_on)
        };
        let cells = node.named("tr").flat_map(|row| row.children());
        let mut cell_settings = cells
            .filter_map(|cell| cell.child("tcPr"))
            .flat_map(|properties| properties.children());
        Table {
            properties: TableProperties {
                header_rows: node.named("tr").take_while(is_header).count(),
                style: style.unwrap_or_else(|| NO_TABLE_STYLE.to_owned()),
            },
            has_merged_cells: cell_settings
                .any(|setting| matches!(setting.name(), "gridSpan" | "vMerge")),
            reformatted_by: BTreeSet::new(),
        }
    }

    fn paragraph(&mut self, node: Node<'a, 'a>, cell: Option<Cell>) -> Paragraph {
        let mut paragraph = Paragraph { cell, style: NORMAL.to_owned(), ..Paragraph::default() };
        let properties = node.child("pPr");
        if let Some(properties) = properties {
            self.read_paragraph_properties(properties, &mut paragraph);
        }
        let style_id = properties.and_then(|properties| properties.value_of("pStyle"));
        let attributes = Attributes { control: self.open_control.clone(), ..Attributes::default() };
        self.read_inlines(node, style_id, &attributes, &mut paragraph);
        self.end_paragraph(&mut paragraph);

        let has_revisions = paragraph.has_revisions();
        paragraph.is_blank = !paragraph.ends_section
            && cell.is_none()
            && !has_revisions
            && paragraph.text.trim().is_empty()
            && holds_only_text(node);
        paragraph.has_move = has_revisions
            && node.descendants().any(|inner| matches!(inner.name(), "moveFrom" | "moveTo"));
        paragraph
    }

    fn read_paragraph_properties(&mut self, properties: Node<'a, 'a>, paragraph: &mut Paragraph) {
        paragraph.heading = self.styles.outline_level(properties);
        if let Some(style) = properties.value_of("pStyle").and_then(|id| self.styles.name(id)) {
            paragraph.style = style;
        }
        paragraph.direct = self.styles.format(Some(properties));
        if let Some(section) = properties.child("sectPr") {
            paragraph.ends_section = true;
            paragraph.layout = layout::set_by(properties);
            self.sections.push(section);
        }

        let end = properties.child("rPr");
        let author = |change| end?.child(change).map(author_of);
        paragraph.end = Attributes {
            inserted_by: author("ins").or_else(|| author("moveTo")),
            deleted_by: author("del").or_else(|| author("moveFrom")),
            reformatted_by: properties
                .child("pPrChange")
                .map(author_of)
                .or_else(|| author("rPrChange")),
            former: properties
                .child("pPrChange")
                .map(|change| self.styles.format(change.child("pPr"))),
            direct: self.styles.format(end),
            ..Attributes::default()
        };

        let Some(list_id) = self.styles.numbering(properties, "numId") else { return };
        let own_level = properties.attr_at("numPr/ilvl", "val");
        let of_style = || self.lists.level_of_style(list_id, properties.value_of("pStyle")?);
        let level = own_level.or_else(of_style).or(self.styles.numbering(properties, "ilvl"));
        paragraph.list_item = self.lists.item(list_id, level);
        // An item that is tracked as deleted is not counted, and has no number.
        if let Some(item) = &paragraph.list_item
            && !paragraph.end.is_deleted()
        {
            paragraph.list_number = self.lists.count(list_id, item);
        }
    }
}

/// A number of the grid's columns, of which no table has more than a byte counts.
fn grid_count(node: Node, path: &str) -> Option<usize> {
    node.attr_at(path, "val")?.parse::<u8>().ok().map(usize::from)
}

/// Adds the settings of a table, a row or a cell to its paragraphs, but for those of inner tables.
fn add_layout(node: Node, paragraphs: &mut [Paragraph]) {
    let layout = layout::set_by(node);
    // A cell always ends with a paragraph of its own.
    let table = paragraphs.last().and_then(Paragraph::table);
    for paragraph in paragraphs.iter_mut().filter(|paragraph| paragraph.table() == table) {
        paragraph.layout.add_all(layout);
    }
}

/// Records the tracked changes of a table, a row or a cell on the end of its first paragraph.
fn add_table_revisions(node: Node, first: &mut Paragraph, mut table: Option<&mut Table>) {
    let properties =
        node.elements().take(3).filter(|child| matches!(child.name(), "tblPr" | "trPr" | "tcPr"));
    for change in properties.flat_map(|properties| properties.children()) {
        match change.name() {
            "ins" => first.row_revision = Some(RevisionKind::Insertion),
            "del" => first.row_revision = Some(RevisionKind::Deletion),
            name if name.ends_with("Change") => {
                if let Some(table) = &mut table {
                    table.reformatted_by.insert(author_of(change));
                }
            }
            _ => {}
        }
        let author = match change.name() {
            "ins" | "cellIns" => &mut first.end.inserted_by,
            "del" | "cellDel" => &mut first.end.deleted_by,
            _ => &mut first.end.reformatted_by,
        };
        if author.is_none() {
            *author = change.attr("author").map(str::to_owned);
        }
    }
}

fn holds_only_text(parent: Node) -> bool {
    parent.elements().all(|node| match node.name() {
        "r" => holds_only_text(node),
        "bookmarkStart" => node.attr("name") == Some(LAST_EDIT_BOOKMARK),
        "bookmarkEnd" => parent.child("bookmarkStart").is_some(),
        name => ["pPr", "rPr", "t", "tab", "proofErr", "lastRenderedPageBreak"].contains(&name),
    })
}
