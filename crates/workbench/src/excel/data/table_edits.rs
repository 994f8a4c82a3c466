//! Making, changing and converting tables.

use ironcalc::base::expressions::utils::quote_name;
use ironcalc::base::types::ArrayKind;

use super::filters::Owner;
use super::tables::{ORDER, Table};
use crate::excel::Workbook;
use crate::excel::file::element::{Element, MAIN};
use crate::excel::file::parts::Part;
use crate::excel::formatting::format_paths::FONT;
use crate::excel::formula::formulas::without_prefixes;
use crate::excel::formula::names::check_name;
use crate::excel::formula::structured::escaped;
use crate::excel::formula::syntax::LOST;
use crate::excel::grid::area::{Area, Axis, column_name};
use crate::excel::grid::read::Content;
use crate::excel::grid::shift::Shift;
use crate::excel::worksheets::sheet::{already_exists, invalid_operation, pattern};
use crate::protocol::{Error, Result};

const STYLES: &str =
    "^TableStyle(?:Light([1-9]|1[0-9]|2[01])|Medium([1-9]|1[0-9]|2[0-8])|Dark([1-9]|1[01]))$";
/// The totals that `SUBTOTAL` makes, from its number 101 on.
const TOTALS: &str = "average countNums count max min product stdDev stdDevp sum var";

impl Table {
    pub fn owner(&self) -> Owner {
        Owner { sheet: self.area.sheet, table: Some(self.id) }
    }
}

impl Workbook {
    /// Returns the table's id. Without headers, the cells move down to make room for some.
    pub(crate) fn add_table(&mut self, mut area: Area, has_headers: bool) -> Result<u32> {
        self.sheets[area.sheet].check_unprotected()?;
        self.check_table_room(area, None)?;
        self.settle_spills();
        let arrays =
            [ArrayKind::Cse, ArrayKind::Dynamic].map(|kind| self.arrays(area.sheet, kind)).concat();
        if area.is_unbounded() {
            return Err(Error::lacks("a table on whole rows or columns"));
        } else if arrays.iter().any(|array| array.size() > 1 && array.overlaps(area)) {
            return Err(invalid_operation("Multi-cell array formulas are not allowed in tables."));
        }
        if !has_headers {
            self.shift(Shift {
                gap: area.line(Axis::Rows, area.top),
                axis: Axis::Rows,
                inserts: true,
            })?;
        }
        area.bottom += i32::from(!has_headers || area.height() == 1);
        let owner = Owner { sheet: area.sheet, table: None };
        if self.filter(owner).is_some_and(|(_, filtered)| filtered.overlaps(area)) {
            self.clear_filter(owner, false)?;
        }
        self.unmerge(area);

        let id = self.next_serial();
        let name = self.unused_table_name("Table", 1);
        let column = |id| Element::new("tableColumn").with("id", id).with("name", "");
        let tree = Element::new("table")
            .with("xmlns", MAIN)
            .with("id", id)
            .with("name", &name)
            .with("displayName", name);
        let tree = tree.with("ref", area.corners()).holding([
            Element::new("autoFilter").with("ref", area.corners()),
            Element::new("tableColumns")
                .with("count", area.width())
                .holding((1..=area.width()).map(column)),
            Element::new("tableStyleInfo")
                .with("name", "TableStyleMedium2")
                .with("showRowStripes", 1),
        ]);
        let sheet = &mut self.sheets[area.sheet];
        let link = sheet.part.link(Part::new(
            "table",
            format!("xl/tables/table{id}.xml"),
            "spreadsheetml.table",
            tree,
        ));
        let list = sheet.ensure("tableParts");
        list.children.push(Element::new("tablePart").pointing_to(&link));
        list.recount();
        self.unlink();
        self.read_headers(area);
        Ok(id)
    }

    pub(crate) fn rename_table(&mut self, table: &Table, name: &str) -> Result<()> {
        check_name(name)?;
        if self.table_named(name).is_some_and(|other| other.id != table.id)
            || self.name_index(None, name).is_some()
        {
            return Err(already_exists());
        }
        for attribute in ["name", "displayName"] {
            self.table_tree_mut(table).set(attribute, name);
        }
        self.rewrite_table(table, &|_, selector| Some(selector.stored(name)));
        Ok(())
    }

    pub(crate) fn table_style(&self, table: &Table) -> Option<&str> {
        self.table_tree(table).at("tableStyleInfo")?.get("name")
    }

    pub(crate) fn is_banded(&self, table: &Table) -> bool {
        self.table_tree(table).at("tableStyleInfo").is_some_and(|style| style.has("showRowStripes"))
    }

    pub(crate) fn set_table_style(&mut self, table: &Table, name: &str) -> Result<()> {
        let is_own = self
            .styles
            .tree
            .list("tableStyles")
            .iter()
            .any(|style| style.get("name") == Some(name));
        if !name.is_empty() && !is_own && !pattern(STYLES).is_match(name) {
            return Err(Error::invalid_argument(format!("There is no table style {name:?}.")));
        }
        self.table_tree_mut(table).ensure("tableStyleInfo", ORDER).set_unless("name", name, "");
        Ok(())
    }

    /// What is directly below moves down to make room for the row, and does not move back.
    pub(crate) fn show_totals(&mut self, table: &Table, shows: bool) -> Result<()> {
        if shows == table.has_totals {
            return Ok(());
        }
        let row = table.area.line(Axis::Rows, table.area.bottom + i32::from(shows));
        if shows && self.used_part(row, true).is_some() {
            self.shift(Shift { gap: row, axis: Axis::Rows, inserts: true })?;
        }
        let last = table.body().at(table.body().top, table.area.right);
        let usual = if matches!(self.content(last), Content::Number(_)) { "sum" } else { "count" };
        let tree = self.table_tree_mut(table);
        tree.unset("totalsRowShown");
        tree.set_flag("totalsRowCount", shows, false);
        let columns = &mut tree.ensure("tableColumns", ORDER).children;
        if columns.iter().all(|column| {
            column.get("totalsRowLabel").or(column.get("totalsRowFunction")).is_none()
        }) {
            if let Some(first) = columns.iter_mut().rev().skip(1).next_back() {
                first.set("totalsRowLabel", "Total");
            }
            if let Some(last) = columns.last_mut() {
                last.set("totalsRowFunction", usual);
            }
        }
        let columns = columns.clone();
        let area = Area { bottom: row.top - i32::from(!shows), ..table.area };
        self.reshape(table, area, &Vec::from_iter((0..area.width()).map(Some)));
        self.empty(row);
        let shown = if shows { &columns[..] } else { &[] };
        for ((place, column), name) in row.places().zip(shown).zip(&table.columns) {
            let function =
                TOTALS.split(' ').position(|name| Some(name) == column.get("totalsRowFunction"));
            let formula = function.map(|index| {
                format!("SUBTOTAL({},{}[{}])", 101 + index, table.name, escaped(name))
            });
            match formula
                .or(column.at("totalsRowFormula").map(|formula| without_prefixes(&formula.text)))
            {
                Some(formula) => self.put_formula(place, formula, self.style(place))?,
                None => {
                    if let Some(label) = column.get("totalsRowLabel") {
                        self.set_text(place, label);
                    }
                }
            }
        }
        Ok(())
    }

    pub(crate) fn set_table_area(&mut self, table: &Table, area: Area) -> Result<()> {
        let least = 1 + usize::from(table.has_header) + usize::from(table.has_totals);
        if area.top != table.area.top
            || !area.overlaps(table.area)
            || area.height() < least
            || area.is_unbounded()
        {
            return Err(Error::invalid_argument(
                "The new range must keep the headers' row, and overlap the table.",
            ));
        }
        self.check_table_room(area, Some(table.id))?;
        self.show_totals(table, false)?;
        self.resize_table(
            &self.table(&table.id)?,
            Area { bottom: area.bottom - i32::from(table.has_totals), ..area },
        );
        self.show_totals(&self.table(&table.id)?, table.has_totals)
    }

    pub(crate) fn convert_table(&mut self, table: &Table) -> Result<()> {
        self.clear_filter(table.owner(), false)?;
        self.bake(table)?;
        let sheet = quote_name(&self.sheets[table.area.sheet].name);
        self.remove_table(table);
        self.rewrite_table(table, &|home, selector| {
            let from = home.filter(|home| home.row > 0).unwrap_or(table.body().first());
            let Ok(area) = selector.area(table, from) else { return Some(LOST.into()) };
            let corner = |column| format!("${}{}", column_name(column), area.top);
            Some(match (selector.is_this_row(), area.width()) {
                (true, 1) => format!("{sheet}!{}", corner(area.left)),
                (true, _) => format!("{sheet}!{}:{}", corner(area.left), corner(area.right)),
                _ => format!("{sheet}!{}", area.absolute()),
            })
        });
        Ok(())
    }

    /// Gives the cells the table's look. Every style is taken to be like the default one, in its
    /// own color.
    fn bake(&mut self, table: &Table) -> Result<()> {
        let Some(name) = self.table_style(table) else { return Ok(()) };
        let number: u32 = name.trim_start_matches(char::is_alphabetic).parse().unwrap_or(2);
        let theme = match (number + 6) % 7 {
            0 => 1,
            accent => 3 + accent,
        };
        let is_banded = self.is_banded(table);
        for row in table.area.rows() {
            let is_header = row < table.body().top;
            let is_edge = !table.body().rows().contains(&row);
            let is_band = is_banded && !is_edge && (row - table.body().top) % 2 == 0;
            self.reformat(table.area.line(Axis::Rows, row), &|style| {
                let is_bare = style
                    .fill
                    .at("patternFill")
                    .is_some_and(|fill| fill.get("patternType").is_none_or(|kind| kind == "none"));
                if is_bare && (is_header || is_band) {
                    let color = Element::new("fgColor")
                        .with("theme", theme)
                        .with("tint", if is_band { 0.8 } else { 0.0 });
                    style.fill.children = vec![
                        Element::new("patternFill").with("patternType", "solid").holding([color]),
                    ];
                }
                if is_bare && is_header {
                    style.font.put(Element::new("color").with("theme", 0), FONT);
                }
                if is_edge {
                    style.font.put(Element::new("b"), FONT);
                }
                Ok(())
            })?;
        }
        Ok(())
    }
}
