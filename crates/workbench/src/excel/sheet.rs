//! What the package says about a sheet that IronCalc does not keep, or keeps in a form that is slow to ask.

use std::collections::{BTreeSet, HashMap};

use anyhow::{Context, Result};
use ironcalc::base::types::Worksheet;

use super::area::{Area, Place};
use crate::ooxml::{Node, Package};

pub struct Sheet {
    pub part: String,
    /// Its place among all tabs, chart sheets included.
    pub tab: usize,
    pub protected: bool,
    /// Whether the protection lets cells be formatted.
    pub allows_formatting: bool,
    /// The areas on which a filter has criteria.
    pub filters: Vec<Area>,
    pub tables: Vec<Table>,
    pub charts: Vec<String>,
    pub pivot_tables: Vec<PivotTable>,
    pub hidden_rows: BTreeSet<i32>,
    /// The style that a whole row gives to the cells that have none.
    pub row_styles: HashMap<i32, i32>,
    pub selection: Vec<Area>,
}

#[derive(Clone)]
pub struct Table {
    pub name: String,
    pub area: Area,
    pub has_header: bool,
}

pub struct PivotTable {
    pub name: String,
    pub area: Area,
}

/// The place among all tabs, and the part, of each worksheet of the workbook `part`.
pub fn tabs(package: &mut Package, part: &str) -> Result<Vec<(usize, String)>> {
    let (root, relationships) = (package.tree(part)?, package.relationships(part)?);
    let (xml, mut tabs) = (&package.xml, Vec::new());
    for (tab, node) in xml.child(root, "x:sheets").into_iter().flat_map(|tabs| xml.children(tabs)).enumerate() {
        let found = relationships.iter().find(|it| xml.attribute(node, "r:id") == Some(&it.id));
        let relationship = found.context("its list of sheets is corrupt")?;
        if relationship.kind() == "worksheet" {
            tabs.push((tab, relationship.target.clone()));
        }
    }
    anyhow::ensure!(!tabs.is_empty(), "it has no worksheet");
    Ok(tabs)
}

/// A sheet's tree without its cells, of which there can be millions.
fn outline(package: &mut Package, part: &str) -> Result<Node> {
    const END: &str = "</sheetData>";
    let mut text = package.text(part)?;
    if let (Some(start), Some(end)) = (text.find("<sheetData"), text.rfind(END)) {
        text.replace_range(start..end + END.len(), "");
    }
    package.xml.parse(text.as_bytes()).with_context(|| format!("the part {part} is corrupt"))
}

fn trees(package: &mut Package, part: &str, kind: &str) -> Result<Vec<Node>> {
    package.all_related(part, kind)?.iter().map(|part| package.tree(part)).collect()
}

pub fn read(package: &mut Package, part: String, tab: usize, index: usize, grid: &Worksheet) -> Result<Sheet> {
    let root = outline(package, &part)?;
    let (tables, drawings) = (trees(package, &part, "table")?, trees(package, &part, "drawing")?);
    let pivot_tables = trees(package, &part, "pivotTable")?;

    let xml = &package.xml;
    let area = |node| Area::parse(index, xml.attribute(node, "ref")?);
    let text = |node, name| xml.attribute(node, name).map(str::to_owned);
    let protection = |name| xml.flag(xml.child(root, "x:sheetProtection")?, name);
    let filters = tables.iter().chain([&root]).filter_map(|owner| xml.child(*owner, "x:autoFilter"));
    let filters = filters.filter(|filter| xml.child(*filter, "x:filterColumn").is_some());
    let table = |&node: &Node| {
        let has_header = xml.attribute(node, "headerRowCount") != Some("0");
        Some(Table { name: text(node, "displayName")?, area: area(node)?, has_header })
    };
    let pivot_table =
        |&node: &Node| Some(PivotTable { name: text(node, "name")?, area: area(xml.child(node, "x:location")?)? });
    let chart = |frame| {
        let kind = xml.attribute_at(frame, &["a:graphic", "a:graphicData"], "uri")?;
        text(xml.at(frame, &["xdr:nvGraphicFramePr", "xdr:cNvPr"])?, "name").filter(|_| kind.contains("/chart"))
    };
    let selected = xml.descendants(root).filter(|node| xml.is(*node, "x:selection")).last();
    let selected = selected.and_then(|selection| xml.attribute(selection, "sqref"));
    let selection = selected.and_then(|list| list.split(' ').map(|it| Area::parse(index, it)).collect());

    Ok(Sheet {
        part,
        tab,
        protected: protection("sheet") == Some(true),
        allows_formatting: protection("formatCells") == Some(false),
        filters: filters.filter_map(area).collect(),
        tables: tables.iter().filter_map(table).collect(),
        charts: drawings.iter().flat_map(|drawing| xml.descendants(*drawing)).filter_map(chart).collect(),
        pivot_tables: pivot_tables.iter().filter_map(pivot_table).collect(),
        hidden_rows: grid.rows.iter().filter(|row| row.hidden).map(|row| row.r).collect(),
        row_styles: grid.rows.iter().filter(|row| row.custom_format).map(|row| (row.r, row.s)).collect(),
        selection: selection.unwrap_or(vec![Place { sheet: index, row: 1, column: 1 }.area()]),
    })
}
