//! Cell styles. One that a write needs is the copy of one in the file, with what the write changes.

use std::collections::HashMap;

use anyhow::{Context, Result};
use ironcalc::base::number_format::{get_default_num_fmt_id, get_num_fmt};
use ironcalc::base::types::Styles;

use super::Workbook;
use super::area::Place;
use crate::ooxml::{Node, Package, Xml};

pub const GENERAL: &str = "General";
pub const TEXT: &str = "@";
pub const DATE: &str = "m/d/yyyy";
pub const DATE_AND_TIME: &str = "m/d/yyyy h:mm";

/// The built-in formats that American Excel spells differently from the standard.
const RESPELLED: &[(i32, &str)] = &[(0, GENERAL), (14, DATE), (22, DATE_AND_TIME)];
/// The ids below this are reserved for built-in formats.
const FIRST_CUSTOM_ID: i32 = 164;

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Format {
    /// The file's style that this one is, or is a copy of.
    pub base: usize,
    pub code: String,
    /// Whether the cell's text was entered after an apostrophe.
    pub quoted: bool,
    pub locked: bool,
    /// Set where it overrides the base, as is `fill`, which is `RRGGBB`.
    pub bold: Option<bool>,
    pub fill: Option<String>,
}

/// Indexed by a cell's style.
pub struct Formats {
    all: Vec<Format>,
    indexes: HashMap<Format, i32>,
}

impl Formats {
    pub fn read(package: &mut Package, part: &str, styles: &Styles) -> Result<Self> {
        let root = package.related_tree(part, "styles")?;
        let xml = &package.xml;
        let list = root.and_then(|root| xml.child(root, "x:cellXfs"));
        let nodes = list.into_iter().flat_map(|list| xml.children(list));
        let format = |(base, (node, style)): (usize, (Node, &ironcalc::base::types::CellXfs))| {
            let respelled = RESPELLED.iter().find(|(id, _)| *id == style.num_fmt_id).map(|(_, code)| code.to_string());
            let code = respelled.unwrap_or_else(|| normalised(&get_num_fmt(style.num_fmt_id, &styles.num_fmts)));
            let locked = xml.child(node, "x:protection").and_then(|it| xml.flag(it, "locked")).unwrap_or(true);
            Format { base, code, quoted: style.quote_prefix, locked, bold: None, fill: None }
        };
        let all: Vec<_> = nodes.zip(&styles.cell_xfs).enumerate().map(format).collect();
        anyhow::ensure!(!all.is_empty(), "it has no cell styles");
        Ok(Self { indexes: all.iter().cloned().zip(0..).collect(), all })
    }

    pub fn get(&self, style: i32) -> &Format {
        self.all.get(style as usize).unwrap_or(&self.all[0])
    }

    /// Adds the new styles to the file's.
    pub fn save(&self, package: &mut Package, part: &str) -> Result<()> {
        let Some(part) = package.related(part, "styles")? else { return Ok(()) };
        let root = package.tree(&part)?;
        let Some(list) = package.xml.child(root, "x:cellXfs") else { return Ok(()) };
        let originals: Vec<Node> = package.xml.children(list).collect();
        for format in self.all.iter().skip(originals.len()) {
            package.touch(&part);
            let xml = &mut package.xml;
            let (style, id) = (xml.copy(originals[format.base]), number_format_id(xml, root, &format.code));
            xml.set_attribute(style, "numFmtId", &id.to_string());
            xml.set_attribute(style, "applyNumberFormat", "1");
            xml.set_attribute(style, "quotePrefix", if format.quoted { "1" } else { "0" });
            if let Some(bold) = format.bold {
                set_bold(xml, root, style, bold).context("the styles lack a cell's font")?;
            }
            if let Some(color) = &format.fill {
                set_fill(xml, root, style, color).context("the styles have no fills")?;
            }
            xml.append(list, style);
            xml.set_attribute(list, "count", &self.all.len().to_string());
        }
        Ok(())
    }
}

/// A format code as Excel reads it back.
pub fn normalised(code: &str) -> String {
    if code.is_empty() || code.eq_ignore_ascii_case(GENERAL) { GENERAL } else { code }.to_owned()
}

/// Returns the index of `item`, as an attribute's value.
fn add_to_list(xml: &mut Xml, list: Node, item: Node) -> String {
    let index = xml.children(list).count();
    xml.append(list, item);
    xml.set_attribute(list, "count", &(index + 1).to_string());
    index.to_string()
}

fn set_bold(xml: &mut Xml, root: Node, style: Node, bold: bool) -> Option<()> {
    let fonts = xml.child(root, "x:fonts")?;
    let old = xml.children(fonts).nth(xml.number(style, "fontId").unwrap_or(0))?;
    let font = xml.copy(old);
    xml.detach_children(font, "x:b");
    if bold {
        let switch = xml.element("x:b", &[]);
        xml.prepend(font, switch);
    }
    let id = add_to_list(xml, fonts, font);
    xml.set_attribute(style, "fontId", &id);
    xml.set_attribute(style, "applyFont", "1");
    Some(())
}

fn set_fill(xml: &mut Xml, root: Node, style: Node, color: &str) -> Option<()> {
    let fills = xml.child(root, "x:fills")?;
    let (fill, pattern) = (xml.element("x:fill", &[]), xml.element("x:patternFill", &[("patternType", "solid")]));
    let color = xml.element("x:fgColor", &[("rgb", &format!("FF{color}"))]);
    xml.append(pattern, color);
    xml.append(fill, pattern);
    let id = add_to_list(xml, fills, fill);
    xml.set_attribute(style, "fillId", &id);
    xml.set_attribute(style, "applyFill", "1");
    Some(())
}

/// Adds the format to the style sheet `root` if it is new.
fn number_format_id(xml: &mut Xml, root: Node, code: &str) -> i32 {
    let built_in = get_default_num_fmt_id(code).filter(|id| RESPELLED.iter().all(|(respelled, _)| respelled != id));
    if let Some(id) = RESPELLED.iter().find(|(_, known)| *known == code).map(|(id, _)| *id).or(built_in) {
        return id;
    }
    let list = xml.child(root, "x:numFmts").unwrap_or_else(|| {
        let list = xml.element("x:numFmts", &[]);
        xml.prepend(root, list);
        list
    });
    let id_of = |node| xml.number::<i32>(node, "numFmtId");
    if let Some(id) = xml.children(list).find(|it| xml.attribute(*it, "formatCode") == Some(code)).and_then(id_of) {
        return id;
    }
    let id = xml.children(list).filter_map(id_of).map(|id| id + 1).fold(FIRST_CUSTOM_ID, i32::max);
    let node = xml.element("x:numFmt", &[("numFmtId", &id.to_string()), ("formatCode", code)]);
    xml.append(list, node);
    xml.set_attribute(list, "count", &xml.children(list).count().to_string());
    id
}

impl Workbook {
    /// A cell's own style, or else its row's or its column's.
    pub(super) fn style(&self, place: Place) -> i32 {
        let of_row = || self.sheets[place.sheet].row_styles.get(&place.row).copied();
        let of_column =
            || self.grid(place.sheet).cols.iter().find(|it| (it.min..=it.max).contains(&place.column))?.style;
        self.engine.cell(place).map(|cell| cell.get_style()).or_else(of_row).or_else(of_column).unwrap_or(0)
    }

    pub(super) fn format(&self, place: Place) -> &Format {
        self.formats.get(self.style(place))
    }

    /// The style that is like `style` but for what is given.
    pub(super) fn restyled(&mut self, style: i32, code: Option<&str>, quoted: bool) -> i32 {
        let old = self.formats.get(style);
        if old.quoted == quoted && code.is_none_or(|code| code == old.code) {
            return style;
        }
        self.style_for(Format { code: code.unwrap_or(&old.code).to_owned(), quoted, ..old.clone() })
    }

    pub(super) fn style_for(&mut self, format: Format) -> i32 {
        let Formats { all, indexes } = &mut self.formats;
        *indexes.entry(format).or_insert_with_key(|format| {
            // IronCalc looks styles up by the same index.
            let styles = &mut self.engine.model.workbook.styles.cell_xfs;
            let mut copy = styles[format.base].clone();
            copy.quote_prefix = format.quoted;
            styles.push(copy);
            all.push(format.clone());
            all.len() as i32 - 1
        })
    }
}
