//! Saving. IronCalc's own writer drops tables, charts and pivots, so the changed cells are patched into the original.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use anyhow::{Context, Result};
use ironcalc::base::expressions::token::Error as CellError;
use ironcalc::base::types::{ArrayKind, Cell};

use super::Workbook;
use super::area::{Area, Place};
use super::read::Content;
use crate::ooxml::{Node, Package, Xml, is_xml_character};

const METADATA_TYPE: &str = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheetMetadata+xml";

/// What a cell's `cm="1"` points to, and what makes its array formula a spilling one.
const METADATA: &str = concat!(
    r#"<metadata xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"><metadataTypes count="1">"#,
    r#"<metadataType name="XLDAPR" minSupportedVersion="120000" copy="1" pasteAll="1" pasteValues="1" merge="1" "#,
    r#"splitFirst="1" rowColShift="1" clearFormats="1" clearComments="1" assign="1" coerce="1" cellMeta="1"/>"#,
    r#"</metadataTypes><futureMetadata name="XLDAPR" count="1"><bk><extLst>"#,
    r#"<ext uri="{bdbb8cdc-fa1e-496e-a857-3c3f30c029c3}"><dynamicArrayProperties fDynamic="1" fCollapsed="0" "#,
    r#"xmlns="http://schemas.microsoft.com/office/spreadsheetml/2017/dynamicarray"/></ext></extLst></bk>"#,
    r#"</futureMetadata><cellMetadata count="1"><bk><rc t="1" v="0"/></bk></cellMetadata></metadata>"#,
);

/// The rows of a sheet, or the cells of a row, by their number. A missing `r` means the one after the last.
fn numbered(xml: &Xml, parent: Node, name: &str, read: impl Fn(&str) -> Option<i32>) -> BTreeMap<i32, Node> {
    let nodes = xml.children_named(parent, name).scan(0, |number, node| {
        *number = xml.attribute(node, "r").and_then(&read).unwrap_or(*number + 1);
        Some((*number, node))
    });
    nodes.collect()
}

fn cells_of(xml: &Xml, row: Node) -> BTreeMap<i32, Node> {
    numbered(xml, row, "x:c", |address| Area::parse(0, address).map(|area| area.left))
}

/// Puts `node` among its numbered siblings, in the place of any that has its number.
fn put(xml: &mut Xml, parent: Node, siblings: &mut BTreeMap<i32, Node>, number: i32, node: Node) {
    match siblings.range(..number).next_back() {
        Some((_, before)) => xml.insert_after(*before, node),
        None => xml.prepend(parent, node),
    }
    if let Some(old) = siblings.insert(number, node) {
        xml.detach(old);
    }
}

fn append_text(xml: &mut Xml, parent: Node, name: &str, text: &str) -> Node {
    let node = xml.element(name, &[]);
    let escaped = text.replace("_x0", "_x005F_x0");
    let spell = |it| if is_xml_character(it) { String::from(it) } else { format!("_x{:04X}_", u32::from(it)) };
    xml.set_text(node, &escaped.chars().map(spell).collect::<String>());
    xml.append(parent, node);
    node
}

impl Workbook {
    pub(super) fn patched_file(&self) -> Result<Vec<u8>> {
        let mut package = Package::open(self.original.clone())?;
        let (part, _) = package.main_part("x:workbook", "an Excel workbook")?;
        let changes: Vec<_> = (0..self.sheets.len()).map(|sheet| self.engine.changes(sheet)).collect();
        if changes.iter().all(BTreeSet::is_empty) {
            return package.save();
        }
        let spills = |place: &Place| {
            matches!(self.engine.cell(*place).as_deref(), Some(Cell::ArrayFormula { kind: ArrayKind::Dynamic, .. }))
        };
        if changes.iter().flatten().any(spills) && package.related(&part, "sheetMetadata")?.is_none() {
            package.add(&part, "sheetMetadata", "xl/metadata.xml", METADATA_TYPE, METADATA)?;
        }
        for (sheet, changes) in changes.into_iter().enumerate().filter(|(_, changes)| !changes.is_empty()) {
            self.patch_sheet(&mut package, sheet, changes)?;
        }
        self.formats.save(&mut package, &part)?;
        // Excel rebuilds the chain, and takes one that lists a cell without a formula for corruption.
        package.remove(&part, "calcChain")?;
        package.save()
    }

    /// What Excel would have changed besides the cells.
    pub(super) fn unsaved(&self) -> Vec<&'static str> {
        let tables = self.sheets.iter().flat_map(|sheet| &sheet.tables).filter(|table| table.has_header);
        let mut headers = tables.flat_map(|table| Area { bottom: table.area.top, ..table.area }.places());
        let is_renamed = |place| match (self.engine.original(place).as_deref(), self.content(place)) {
            (Some(Cell::SharedString { si, .. }), Content::Text(text)) => {
                self.engine.model.workbook.shared_strings.get(*si as usize) != Some(&text)
            }
            _ => self.engine.is_changed(place),
        };
        Vec::from_iter(headers.any(is_renamed).then_some("the new names of table columns whose headers were edited"))
    }

    fn patch_sheet(&self, package: &mut Package, sheet: usize, mut changes: BTreeSet<Place>) -> Result<()> {
        let part = &self.sheets[sheet].part;
        let root = package.tree(part)?;
        package.touch(part);
        let xml = &mut package.xml;
        let data = xml.child(root, "x:sheetData").with_context(|| format!("the part {part} has no cells"))?;
        let mut rows = numbered(xml, data, "x:row", |number| number.parse().ok());
        // A cell that only has a new style keeps its element, and so its rich text and its phonetic runs.
        let mut rewritten = BTreeSet::from_iter(changes.iter().copied().filter(|it| !self.engine.keeps_content(*it)));
        rewritten.extend(orphans(xml, sheet, &rows, &rewritten));
        changes.extend(&rewritten);

        for places in Vec::from_iter(changes).chunk_by(|one, next| one.row == next.row) {
            let number = places[0].row;
            let row = rows.get(&number).copied().unwrap_or_else(|| {
                let row = xml.element("x:row", &[("r", &number.to_string())]);
                put(xml, data, &mut rows, number, row);
                row
            });
            xml.remove_attribute(row, "spans");
            let mut cells = cells_of(xml, row);
            for place in places {
                if let Some(cell) = cells.get(&place.column).filter(|_| !rewritten.contains(place)) {
                    xml.set_attribute(*cell, "s", &self.style(*place).to_string());
                } else {
                    let cell = self.cell_element(xml, *place);
                    put(xml, row, &mut cells, place.column, cell);
                }
            }
        }
        if let (Some(dimension), Some(used)) = (xml.child(root, "x:dimension"), self.used_area(sheet, false)) {
            xml.set_attribute(dimension, "ref", &used.local_address());
        }
        Ok(())
    }

    fn cell_element(&self, xml: &mut Xml, place: Place) -> Node {
        let node = xml.element("x:c", &[("r", &place.area().local_address()), ("s", &self.style(place).to_string())]);
        let Some(cell) = self.engine.cell(place) else { return node };
        if let Some(formula) = self.stored_formula(place, &cell) {
            let formula = append_text(xml, node, "x:f", &formula);
            if let Cell::ArrayFormula { r: (width, height), kind, .. } = &*cell {
                xml.set_attribute(formula, "t", "array");
                xml.set_attribute(formula, "ref", &place.extended(*height, *width).local_address());
                if *kind == ArrayKind::Dynamic {
                    xml.set_attribute(node, "cm", "1");
                }
            }
        }
        let (kind, value) = match self.content(place) {
            Content::Empty => return node,
            Content::Text(text) if matches!(*cell, Cell::SharedString { .. }) => {
                let string = xml.element("x:is", &[]);
                xml.append(node, string);
                let text = append_text(xml, string, "x:t", &text);
                xml.set_attribute(text, "xml:space", "preserve");
                xml.set_attribute(node, "t", "inlineStr");
                return node;
            }
            Content::Text(text) => ("str", text),
            Content::Number(number) => ("n", number.to_string()),
            Content::Boolean(boolean) => ("b", u8::from(boolean).to_string()),
            // The file format has no spelling for these.
            Content::Error(CellError::SPILL | CellError::CALC | CellError::ERROR | CellError::NIMPL) => {
                ("e", CellError::VALUE.to_string())
            }
            Content::Error(error) => ("e", error.to_string()),
        };
        xml.set_attribute(node, "t", kind);
        append_text(xml, node, "x:v", &value);
        node
    }
}

/// The cells that share the formula of one that is rewritten, and so need their own.
fn orphans(xml: &Xml, sheet: usize, rows: &BTreeMap<i32, Node>, changes: &BTreeSet<Place>) -> Vec<Place> {
    let cells = rows.iter().flat_map(|(&row, node)| {
        cells_of(xml, *node).into_iter().map(move |(column, cell)| (Place { sheet, row, column }, cell))
    });
    let shared = cells.filter_map(|(place, cell)| {
        let formula = xml.child(cell, "x:f")?;
        Some((place, xml.attribute(formula, "si")?, xml.attribute(formula, "ref").is_some()))
    });
    let shared: Vec<_> = shared.collect();
    let lost = shared.iter().filter(|(place, _, is_source)| *is_source && changes.contains(place));
    let lost: HashSet<&str> = lost.map(|(_, group, _)| *group).collect();
    shared.iter().filter(|(_, group, _)| lost.contains(group)).map(|(place, ..)| *place).collect()
}
