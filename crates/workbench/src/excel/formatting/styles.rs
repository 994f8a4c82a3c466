//! Cell styles. One that a write needs is the copy of one in the file, with what the write changes.

use std::collections::HashMap;

use anyhow::Context;
use ironcalc::base::number_format::{get_default_num_fmt_id, get_num_fmt};

use crate::excel::Workbook;
use crate::excel::file::element::Element;
use crate::excel::formula::syntax::same;
use crate::excel::grid::area::{Area, Axis, Place};
use crate::excel::grid::read::MAX_CELLS;
use crate::protocol::{Error, Result};

pub const GENERAL: &str = "General";
pub const TEXT: &str = "@";
pub const DATE: &str = "m/d/yyyy";
pub const DATE_AND_TIME: &str = "m/d/yyyy h:mm";

/// The built-in formats that American Excel spells differently from the standard.
const RESPELLED: &[(i32, &str)] = &[(0, GENERAL), (14, DATE), (22, DATE_AND_TIME)];
/// The ids below this are reserved for built-in formats.
const FIRST_CUSTOM_ID: i32 = 164;
/// The children of `styleSheet`.
const ORDER: &str =
    "numFmts fonts fills borders cellStyleXfs cellXfs cellStyles dxfs tableStyles colors extLst";
/// How the names of Excel's own cell styles start.
const BUILT_IN: &str = "20% 40% 60% Accent Bad Calculation Check Comma Currency Explanatory \
                        Followed Good Heading Input Linked Neutral Note Output Percent Title Total \
                        Warning";

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Style {
    pub code: String,
    /// Whether the cell's text was entered after an apostrophe.
    pub quoted: bool,
    pub font: Element,
    pub fill: Element,
    pub border: Element,
    pub alignment: Element,
    pub protection: Element,
    /// The named style that it is based on.
    pub parent: usize,
}

pub struct Styles {
    pub tree: Element,
    /// Indexed by a cell's style.
    all: Vec<Style>,
    indexes: HashMap<Style, i32>,
}

/// A format code as Excel reads it back.
pub fn normalised(code: &str) -> String {
    if code.is_empty() || code.eq_ignore_ascii_case(GENERAL) { GENERAL } else { code }.to_owned()
}

impl Style {
    pub fn is_locked(&self) -> bool {
        self.protection.flag("locked").unwrap_or(true)
    }
}

impl Styles {
    pub fn read(tree: Element) -> anyhow::Result<Self> {
        let mut styles = Self { tree, all: Vec::new(), indexes: HashMap::new() };
        styles.all = styles.tree.list("cellXfs").iter().map(|xf| styles.style_of(xf)).collect();
        styles.all.first().context("it has no cell styles")?;
        styles.indexes = styles
            .all
            .iter()
            .enumerate()
            .rev()
            .map(|(index, style)| (style.clone(), index as i32))
            .collect();
        Ok(styles)
    }

    pub fn code(&self, id: i32) -> String {
        let own =
            self.tree.list("numFmts").iter().find(|format| format.number("numFmtId") == Some(id));
        let known = own
            .and_then(|format| format.get("formatCode"))
            .or(RESPELLED.iter().find(|(known, _)| *known == id).map(|(_, code)| *code));
        known.map_or_else(|| normalised(&get_num_fmt(id.max(0), &[])), normalised)
    }

    fn style_of(&self, xf: &Element) -> Style {
        let listed = |name: &str| {
            let item = self
                .tree
                .list(&format!("{name}s"))
                .get(xf.number(&format!("{name}Id")).unwrap_or(0));
            item.cloned().unwrap_or(Element::new(name))
        };
        let child = |name| xf.at(name).cloned().unwrap_or(Element::new(name));
        Style {
            code: self.code(xf.number("numFmtId").unwrap_or(0)),
            quoted: xf.has("quotePrefix"),
            font: listed("font"),
            fill: listed("fill"),
            border: listed("border"),
            alignment: child("alignment"),
            protection: child("protection"),
            parent: xf.number("xfId").unwrap_or(0),
        }
    }

    pub fn get(&self, style: i32) -> &Style {
        self.all.get(style as usize).unwrap_or(&self.all[0])
    }

    /// The index of `item` in one of the lists, to which it is added if it is new.
    pub fn index_in(&mut self, list: &str, item: &Element) -> usize {
        let list = self.tree.ensure(list, ORDER);
        list.children.iter().position(|known| known == item).unwrap_or_else(|| {
            list.children.push(item.clone());
            list.recount();
            list.children.len() - 1
        })
    }

    fn number_format_id(&mut self, code: &str) -> i32 {
        let own = Vec::from_iter(
            self.tree.list("numFmts").iter().filter_map(|format| format.number("numFmtId")),
        );
        let mut known = RESPELLED
            .iter()
            .map(|(id, _)| *id)
            .chain(get_default_num_fmt_id(code))
            .chain(own.iter().copied());
        known.find(|id| self.code(*id) == code).unwrap_or_else(|| {
            let id = own.iter().map(|id| id + 1).fold(FIRST_CUSTOM_ID, i32::max);
            self.index_in(
                "numFmts",
                &Element::new("numFmt").with("numFmtId", id).with("formatCode", code),
            );
            id
        })
    }

    fn xf(&mut self, style: &Style) -> Element {
        let mut xf = Element::new("xf").with("numFmtId", self.number_format_id(&style.code));
        for (name, item) in
            [("font", &style.font), ("fill", &style.fill), ("border", &style.border)]
        {
            xf.set(&format!("{name}Id"), self.index_in(&format!("{name}s"), item));
        }
        xf.holding(
            [&style.alignment, &style.protection]
                .into_iter()
                .filter(|element| !element.attributes.is_empty())
                .cloned(),
        )
    }

    pub fn name_of(&self, style: &Style) -> &str {
        let named = self
            .tree
            .list("cellStyles")
            .iter()
            .find(|named| named.number("xfId") == Some(style.parent));
        named.and_then(|named| named.get("name")).unwrap_or("Normal")
    }

    /// Gives `style` what a named style covers.
    pub fn apply_named(&mut self, style: &mut Style, name: &str) -> Result<()> {
        let known = self
            .tree
            .list("cellStyles")
            .iter()
            .find(|named| named.get("name").is_some_and(|own| same(own, name)));
        let parent = match known.and_then(|named| named.number("xfId")) {
            Some(parent) => parent,
            None if same(name, "Normal") => 0,
            None if same(name, "Hyperlink") => self.add_hyperlink_style(),
            None if BUILT_IN.split(' ').any(|start| name.starts_with(start)) => {
                return Err(Error::lacks("built-in cell styles that the file does not define"));
            }
            None => return Err(Error::invalid_argument(format!("There is no style {name:?}."))),
        };
        let xf = self.tree.list("cellStyleXfs").get(parent).cloned().unwrap_or_default();
        let new = self.style_of(&xf);
        let covers = |what: &str| xf.flag(&format!("apply{what}")).unwrap_or(true);
        let pieces = [
            ("Font", &mut style.font, new.font),
            ("Fill", &mut style.fill, new.fill),
            ("Border", &mut style.border, new.border),
            ("Alignment", &mut style.alignment, new.alignment),
            ("Protection", &mut style.protection, new.protection),
        ];
        for (_, old, new) in pieces.into_iter().filter(|(what, ..)| covers(what)) {
            *old = new;
        }
        if covers("NumberFormat") {
            style.code = new.code;
        }
        style.parent = parent;
        Ok(())
    }

    fn add_hyperlink_style(&mut self) -> usize {
        let mut style = self.all[0].clone();
        style.font.put(Element::new("u"), super::format_paths::FONT);
        style.font.put(Element::new("color").with("theme", 10), super::format_paths::FONT);
        let others =
            ["applyNumberFormat", "applyFill", "applyBorder", "applyAlignment", "applyProtection"];
        let xf = others.into_iter().fold(self.xf(&style), |xf, name| xf.with(name, 0));
        let parent = self.index_in("cellStyleXfs", &xf);
        let entry = Element::new("cellStyle")
            .with("name", "Hyperlink")
            .with("xfId", parent)
            .with("builtinId", 8);
        self.index_in("cellStyles", &entry);
        parent
    }
}

impl Workbook {
    /// The style that a cell has if it does not exist: its row's, or else its column's.
    pub(crate) fn line_style(&self, place: Place) -> i32 {
        let sheet = &self.sheets[place.sheet];
        let of_row = sheet.rows.get(&place.row).and_then(|line| line.style);
        of_row.or_else(|| sheet.columns.get(&place.column)?.style).unwrap_or(0)
    }

    pub(crate) fn style(&self, place: Place) -> i32 {
        self.cell(place).map_or_else(|| self.line_style(place), |cell| cell.get_style())
    }

    pub(crate) fn format(&self, place: Place) -> &Style {
        self.styles.get(self.style(place))
    }

    /// The style that is like `style` but for what is given.
    pub(crate) fn recoded(&mut self, style: i32, code: Option<&str>, quoted: bool) -> i32 {
        let old = self.styles.get(style);
        if old.quoted == quoted && code.is_none_or(|code| code == old.code) {
            return style;
        }
        self.style_for(Style { code: code.unwrap_or(&old.code).to_owned(), quoted, ..old.clone() })
    }

    pub(crate) fn style_for(&mut self, style: Style) -> i32 {
        if let Some(index) = self.styles.indexes.get(&style) {
            return *index;
        }
        let applied = ["NumberFormat", "Font", "Fill", "Border", "Alignment", "Protection"];
        let mut xf = applied
            .iter()
            .fold(self.styles.xf(&style), |xf, what| xf.with(&format!("apply{what}"), 1));
        xf.set("xfId", style.parent);
        xf.set_flag("quotePrefix", style.quoted, false);
        let list = self.styles.tree.ensure("cellXfs", ORDER);
        list.children.push(xf);
        list.recount();
        // IronCalc looks styles up by the same index.
        self.engine.model.workbook.styles.cell_xfs.push(Default::default());
        self.styles.indexes.insert(style.clone(), self.styles.all.len() as i32);
        self.styles.all.push(style);
        self.styles.all.len() as i32 - 1
    }

    /// Changes the style of each cell of `area`. Whole rows and columns get a style of their own.
    pub(crate) fn reformat(
        &mut self,
        area: Area,
        change: &dyn Fn(&mut Style) -> Result<()>,
    ) -> Result<()> {
        let mut known = HashMap::new();
        let mut changed = |book: &mut Self, old: i32| -> Result<i32> {
            if let Some(new) = known.get(&old) {
                return Ok(*new);
            }
            let mut style = book.styles.get(old).clone();
            change(&mut style)?;
            let new = if style == *book.styles.get(old) { old } else { book.style_for(style) };
            Ok(*known.entry(old).or_insert(new))
        };
        let whole = [Axis::Columns, Axis::Rows].into_iter().find(|axis| area.is_whole(*axis));
        let sheet = &self.sheets[area.sheet];
        let mut places = Vec::new();
        let mut lines = Vec::new();
        if let Some(axis) = whole {
            self.each_cell(area, &mut |place, _| places.push(place));
            lines.extend(area.lines(axis).map(|number| (axis, number)));
            for (&number, _) in
                sheet.lines(axis.other()).iter().filter(|(_, line)| line.style.is_some())
            {
                if area.is_whole(axis.other()) {
                    lines.push((axis.other(), number))
                } else {
                    places.extend(area.line(axis.other(), number).places())
                }
            }
        } else if area.size() > MAX_CELLS {
            return Err(Error::lacks(
                "formatting more than 5,000,000 cells that are not whole rows or columns",
            ));
        } else {
            places.extend(area.places());
        }
        let olds = Vec::from_iter(places.into_iter().map(|place| (place, self.style(place))));
        for (axis, number) in lines {
            let old = self.sheets[area.sheet].lines(axis).get(&number).and_then(|line| line.style);
            let new = changed(self, old.unwrap_or(0))?;
            self.sheets[area.sheet]
                .edit_line(axis, number, |line| line.style = Some(new).filter(|new| *new != 0));
        }
        for (place, old) in olds {
            let new = changed(self, old)?;
            self.restyle(place, new);
        }
        Ok(())
    }
}
