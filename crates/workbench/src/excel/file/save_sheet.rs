//! Writing out a worksheet that changed.

use std::collections::BTreeSet;

use ironcalc::base::expressions::token::Error as CellError;
use ironcalc::base::types::{ArrayKind, Cell};

use super::element::{Element, RELATIONSHIPS};
use super::parts::Part;
use crate::excel::Workbook;
use crate::excel::grid::area::{Axis, Place};
use crate::excel::grid::read::Content;
use crate::excel::worksheets::sheet::ORDER;
use crate::ooxml::{escape, is_xml_character};

/// A cell's text, with the file's escapes for what XML cannot hold.
fn spelled(text: &str) -> String {
    let text = escape(&text.replace("_x0", "_x005F_x0")).replace('>', "&gt;");
    let is_plain = |character| is_xml_character(character) && character != '\r';
    if text.chars().all(is_plain) {
        return text;
    }
    text.chars()
        .map(|character| {
            if is_plain(character) {
                String::from(character)
            } else {
                format!("_x{:04X}_", u32::from(character))
            }
        })
        .collect()
}

/// Puts a list into a sheet's tree, unless it is empty.
fn put_list(tree: &mut Element, name: &str, items: Vec<Element>) {
    tree.remove(name);
    if !items.is_empty() {
        tree.insert(Element::new(name).holding(items), ORDER);
    }
}

impl Workbook {
    /// A sheet's part, with all but its cells put back into it.
    pub(crate) fn sheet_part(&self, index: usize) -> Part {
        let sheet = &self.sheets[index];
        let old = self.opened.sheets.get(index).map(|(old, _)| old);
        let mut part = sheet.part.clone();
        if old.is_none_or(|old| old.columns != sheet.columns) {
            let columns = Vec::from_iter(&sheet.columns);
            let runs = columns.chunk_by(|one, next| one.0 + 1 == *next.0 && one.1 == next.1);
            let run = |run: &[_]| {
                let (min, line) = run[0];
                let (max, _) = run[run.len() - 1];
                sheet.line_element(Axis::Columns, line).with("min", min as &i32).with("max", max)
            };
            put_list(&mut part.tree, "cols", runs.map(run).collect());
        }
        if old.is_none_or(|old| old.merges != sheet.merges) {
            let merges = sheet
                .merges
                .iter()
                .map(|merge| Element::new("mergeCell").with("ref", merge.corners()));
            put_list(&mut part.tree, "mergeCells", merges.collect());
        }
        if old.is_none_or(|old| old.links != sheet.links) {
            part.links.retain(|link| !link.is("hyperlink"));
            let links = sheet.links.iter().map(|(&(row, column), link)| {
                let address = Place { sheet: index, row, column }.address();
                let Some(target) = link.get("_address") else {
                    return link.clone().with("ref", address);
                };
                let id = format!("rId{address}");
                let r#type = format!("{RELATIONSHIPS}/hyperlink");
                part.links.push(Part {
                    id: id.clone(),
                    r#type,
                    target: target.into(),
                    external: true,
                    ..Part::default()
                });
                link.clone().with("ref", address).pointing_to(&id)
            });
            let links = links.collect();
            put_list(&mut part.tree, "hyperlinks", links);
        }
        part
    }

    pub(crate) fn has_changed(&self, sheet: usize, part: &Part) -> bool {
        let Some((old, cells)) = self.opened.sheets.get(sheet) else { return true };
        // IronCalc numbers the formulas afresh whenever it parses them.
        let unnumbered = |(row, column, cell): (i32, i32, std::borrow::Cow<Cell>)| {
            let mut cell = cell.into_owned();
            if let Cell::CellFormula { f, .. } | Cell::ArrayFormula { f, .. } = &mut cell {
                *f = 0;
            }
            (row, column, cell)
        };
        let now = &self.sheets[sheet];
        (&old.part.tree, &old.rows, &old.formulas) != (&part.tree, &now.rows, &now.formulas)
            || !cells.cells().map(unnumbered).eq(self.data(sheet).cells().map(unnumbered))
    }

    pub(crate) fn sheet_text(&mut self, index: usize, mut tree: Element) -> String {
        if let (Some(dimension), Some(used)) =
            (tree.at_mut("dimension"), self.used_area(index, false))
        {
            dimension.set("ref", used.corners());
        }
        let sheet = &self.sheets[index];
        let mut rows = String::from("<sheetData>");
        for row in BTreeSet::from_iter(
            self.data(index).rows().into_iter().chain(sheet.rows.keys().copied()),
        ) {
            let line = sheet
                .rows
                .get(&row)
                .map_or(Element::new("row"), |line| sheet.line_element(Axis::Rows, line));
            rows.extend([line.with("r", row).xml().trim_end_matches("/>"), ">"]);
            for (column, cell) in self.data(index).cells_in_row(row) {
                self.write_cell(Place { sheet: index, row, column }, &cell, &mut rows);
            }
            rows.push_str("</row>");
        }
        tree.put(Element::new("sheetData"), ORDER);
        tree.xml().replacen("<sheetData/>", &(rows + "</sheetData>"), 1)
    }

    fn write_cell(&self, place: Place, cell: &Cell, out: &mut String) {
        out.push_str(&format!(r#"<c r="{}" s="{}""#, place.address(), cell.get_style()));
        let formula = self.stored_formula(place, cell).map(|formula| match cell {
            Cell::ArrayFormula { r: (width, height), kind, .. } => {
                out.push_str(if *kind == ArrayKind::Dynamic { r#" cm="1""# } else { "" });
                format!(
                    r#"<f t="array" ref="{}">{}</f>"#,
                    place.extended(*height, *width).corners(),
                    spelled(&formula)
                )
            }
            _ => format!("<f>{}</f>", spelled(&formula)),
        });
        let (kind, value) = match (cell, self.content_of(place, cell)) {
            (_, Content::Empty) => return out.push_str("/>"),
            (Cell::SharedString { si, .. }, _) if (*si as usize) < self.opened.strings => {
                ("s", si.to_string())
            }
            (Cell::SharedString { si, .. }, Content::Text(text)) => {
                let rich = self
                    .rich
                    .get(si)
                    .map(|string| Element::new("is").holding(string.children.clone()).xml());
                let plain =
                    || format!(r#"<is><t xml:space="preserve">{}</t></is>"#, spelled(&text));
                return out.extend([r#" t="inlineStr">"#, &rich.unwrap_or_else(plain), "</c>"]);
            }
            (_, Content::Text(text)) => ("str", spelled(&text)),
            (_, Content::Number(number)) => ("n", number.to_string()),
            (_, Content::Boolean(boolean)) => ("b", u8::from(boolean).to_string()),
            // The file format has no spelling for these.
            (
                _,
                Content::Error(
                    CellError::SPILL | CellError::CALC | CellError::ERROR | CellError::NIMPL,
                ),
            ) => ("e", CellError::VALUE.to_string()),
            (_, Content::Error(error)) => ("e", error.to_string()),
        };
        out.extend([
            r#" t=""#,
            kind,
            "\">",
            &formula.unwrap_or_default(),
            "<v>",
            &value,
            "</v></c>",
        ]);
    }
}
