//! Tables, and how they follow what is written, inserted and deleted.

use ironcalc::base::types::Cell;

use crate::excel::Workbook;
use crate::excel::file::element::Element;
use crate::excel::formula::formulas::{rewrite_tree, without_prefixes};
use crate::excel::formula::structured::Selector;
use crate::excel::formula::syntax::{Kind, LOST, copied, same};
use crate::excel::grid::area::{Area, Axis, Place};
use crate::excel::grid::read::Content;
use crate::excel::grid::shift::Shift;
use crate::excel::worksheets::sheet::invalid_operation;
use crate::protocol::{Error, Result};

/// The children of `table`.
pub const ORDER: &str = "autoFilter sortState tableColumns tableStyleInfo extLst";

#[derive(Clone)]
pub struct Table {
    pub id: u32,
    pub name: String,
    pub area: Area,
    pub has_header: bool,
    pub has_totals: bool,
    pub columns: Vec<String>,
}

impl Table {
    fn read(tree: &Element, sheet: usize) -> Option<Self> {
        let name = |column: &Element| {
            column.get("name").unwrap_or_default().replace("_x000a_", "\n").replace("_x000A_", "\n")
        };
        Some(Self {
            id: tree.number("id")?,
            name: tree.get("displayName")?.to_owned(),
            area: Area::parse(sheet, tree.get("ref")?)?,
            has_header: tree.get("headerRowCount") != Some("0"),
            has_totals: tree.number("totalsRowCount").is_some_and(|count: u32| count > 0),
            columns: tree.list("tableColumns").iter().map(name).collect(),
        })
    }

    pub fn body(&self) -> Area {
        let top = self.area.top + i32::from(self.has_header);
        Area { top, bottom: top.max(self.area.bottom - i32::from(self.has_totals)), ..self.area }
    }

    pub fn column(&self, name: &str) -> Option<usize> {
        self.columns.iter().position(|column| same(column, name))
    }
}

/// `wanted`, made to differ from the names that are taken as Excel does it.
fn unique(wanted: &str, taken: &[String]) -> String {
    let wanted: String = wanted
        .chars()
        .filter(|character| crate::ooxml::is_xml_character(*character))
        .take(255)
        .collect();
    let candidate = |number| match (wanted.is_empty(), number) {
        (true, _) => format!("Column{number}"),
        (_, 1) => wanted.clone(),
        _ => format!("{wanted}{number}"),
    };
    (1..)
        .map(candidate)
        .find(|name| !taken.iter().any(|other| same(other, name)))
        .unwrap_or_default()
}

impl Workbook {
    pub(crate) fn index_tables(&mut self) {
        let trees = self.sheets.iter().enumerate().flat_map(|(sheet, worksheet)| {
            worksheet.part.all("table").map(move |part| (sheet, &part.tree))
        });
        self.tables = trees.filter_map(|(sheet, tree)| Table::read(tree, sheet)).collect();
    }

    pub(crate) fn table(&self, id: &u32) -> Result<Table> {
        self.tables.iter().find(|table| table.id == *id).cloned().ok_or_else(Error::not_found)
    }

    pub(crate) fn table_named(&self, name: &str) -> Option<&Table> {
        self.tables.iter().find(|table| same(&table.name, name))
    }

    pub(crate) fn table_at(&self, place: Place) -> Option<&Table> {
        self.tables.iter().find(|table| table.area.contains(place))
    }

    pub(crate) fn table_tree(&self, table: &Table) -> &Element {
        let mut trees = self.sheets[table.area.sheet].part.all("table").map(|part| &part.tree);
        trees
            .find(|tree| tree.number("id") == Some(table.id))
            .expect("the index of tables is up to date")
    }

    /// After changing what [`Table`] holds, call [`Workbook::unlink`].
    pub(crate) fn table_tree_mut(&mut self, table: &Table) -> &mut Element {
        let mut trees =
            self.sheets[table.area.sheet].part.all_mut("table").map(|part| &mut part.tree);
        trees
            .find(|tree| tree.number("id") == Some(table.id))
            .expect("the index of tables is up to date")
    }

    pub(crate) fn unused_table_name(&self, stem: &str, first: u32) -> String {
        let is_free = |name: &String| {
            self.table_named(name).is_none() && self.name_index(None, name).is_none()
        };
        (first..).map(|number| format!("{stem}{number}")).find(is_free).unwrap_or_default()
    }

    /// Changes the references to one table. `change` is told the formula's cell, as by
    /// `rewrite_everywhere`.
    pub(crate) fn rewrite_table(
        &mut self,
        table: &Table,
        change: &dyn Fn(Option<Place>, Selector) -> Option<String>,
    ) {
        self.rewrite_everywhere(&mut |home, token| match token.kind {
            Kind::Structured(name, inside) if same(name, &table.name) => {
                change(home, Selector::parse(inside)?)
            }
            Kind::Name if same(token.text, &table.name) => change(home, Selector::default()),
            _ => None,
        });
    }

    /// Takes a table away, and leaves its cells.
    pub(crate) fn remove_table(&mut self, table: &Table) {
        let part = &mut self.sheets[table.area.sheet].part;
        let Some(index) = part
            .links
            .iter()
            .position(|link| link.is("table") && link.tree.number("id") == Some(table.id))
        else {
            return;
        };
        let id = part.links.remove(index).id;
        if let Some(list) = part.tree.at_mut("tableParts") {
            list.children.retain(|entry| entry.relationship() != Some(&id));
            list.recount();
        }
        part.tree.children.retain(|child| !child.is("tableParts") || !child.children.is_empty());
        self.unlink();
    }

    pub(crate) fn drop_tables_within(&mut self, area: Area) {
        for table in self.tables.clone().iter().filter(|table| area.covers(table.area)) {
            self.remove_table(table);
            self.rewrite_table(table, &|_, _| Some(LOST.into()));
        }
    }

    /// Gives a table a new area. `sources` has, for each new column, the index of the old one that
    /// it is.
    pub(crate) fn reshape(&mut self, table: &Table, area: Area, sources: &[Option<usize>]) {
        let tree = self.table_tree_mut(table);
        tree.set("ref", area.corners());
        let filtered = Area {
            bottom: area.bottom - i32::from(tree.number("totalsRowCount") == Some(1)),
            ..area
        };
        tree.remove("sortState");
        if let Some(filter) = tree.at_mut("autoFilter") {
            filter.set("ref", filtered.corners());
            let moved = |column: &Element| {
                sources
                    .iter()
                    .position(|source| source.is_some() && *source == column.number("colId"))
            };
            filter.children.retain_mut(|column| {
                moved(column).map(|index| column.set("colId", index)).is_some()
            });
        }
        let list = tree.ensure("tableColumns", ORDER);
        let old = std::mem::take(&mut list.children);
        let mut taken = table.columns.clone();
        let mut id = old.iter().filter_map(|column| column.number::<u32>("id")).max().unwrap_or(0);
        for source in sources {
            list.children.push(source.and_then(|index| old.get(index).cloned()).unwrap_or_else(
                || {
                    id += 1;
                    taken.push(unique("", &taken));
                    Element::new("tableColumn").with("id", id).with("name", &taken[taken.len() - 1])
                },
            ));
        }
        list.recount();
        let is_lost =
            |name: &String| table.column(name).is_some_and(|index| !sources.contains(&Some(index)));
        let is_only_longer =
            area.bottom > table.area.bottom && Area { bottom: area.bottom, ..table.area } == area;
        if table.columns.iter().any(is_lost) {
            self.rewrite_table(table, &|_, selector| {
                if selector.columns.iter().any(is_lost) { Some(LOST.into()) } else { None }
            });
        } else if is_only_longer && !self.engine.measured_tables.get_mut().contains(&table.id) {
            // A table that is filled piece by piece must not have every formula parsed again for
            // each.
            self.index_tables();
        } else {
            self.unlink();
        }
    }

    pub(crate) fn resize_table(&mut self, table: &Table, area: Area) {
        let source = |column| table.area.columns().position(|old| old == column);
        self.reshape(table, area, &Vec::from_iter(area.columns().map(source)));
        for new in area.without(table.area) {
            self.fill_table_part(new);
        }
    }

    /// Gives cells that have just joined a table their header, or their column's formula.
    pub(crate) fn fill_table_part(&mut self, new: Area) {
        let Some(table) = self.table_at(new.first()).cloned() else { return };
        self.read_headers(new);
        for (definition, column) in
            self.table_tree(&table).list("tableColumns").to_vec().iter().zip(table.area.left..)
        {
            let cells = table.body().line(Axis::Columns, column).intersection(new);
            let Some((formula, cells)) = definition.at("calculatedColumnFormula").zip(cells) else {
                continue;
            };
            for place in Vec::from_iter(
                cells.places().filter(|place| self.content(*place) == Content::Empty),
            ) {
                let text =
                    copied(&without_prefixes(&formula.text), [place.row - table.body().top, 0]);
                // A formula that IronCalc cannot take leaves its cell empty.
                self.put_formula(place, text, self.style(place)).ok();
            }
        }
    }

    /// Call after formulas are entered in `places`. One that stands alone in a table's column is
    /// copied to all of it (OfficeDev/office-js#5909 and #6745). When Excel overwrites a column
    /// that has other contents is not known.
    pub(crate) fn spread_formulas(&mut self, places: &[Place]) {
        for table in self.tables.clone() {
            let body = table.body();
            for column in body.columns() {
                let cells = body.line(Axis::Columns, column);
                let mut entered = places.iter().filter(|place| cells.contains(**place));
                let (Some(&origin), None) = (entered.next(), entered.next()) else { continue };
                let others = Vec::from_iter(cells.places().filter(|place| *place != origin));
                let formulas = &self.sheets[origin.sheet].formulas;
                let Some(formula) = formulas.get(&origin.key()).map(|own| own.text.clone()) else {
                    continue;
                };
                let is_blank = |place: &Place| {
                    !formulas.contains_key(&place.key()) && self.content(*place) == Content::Empty
                };
                if others.iter().all(is_blank) {
                    for place in others {
                        let text = copied(&formula, [place.row - origin.row, 0]);
                        self.put_formula(place, text, self.style(place)).ok();
                    }
                }
            }
        }
    }

    /// Call before `places` are given values: those directly below or to the right of a table join
    /// it.
    pub(crate) fn grow_tables(&mut self, places: &[Place]) {
        let Some(first) = places.first().filter(|first| !self.sheets[first.sheet].is_protected())
        else {
            return;
        };
        for table in self.tables.clone().iter().filter(|table| table.area.sheet == first.sheet) {
            let mut area = table.area;
            for place in places {
                if place.row == area.bottom + 1
                    && area.columns().contains(&place.column)
                    && !table.has_totals
                {
                    area.bottom += 1;
                } else if place.column == area.right + 1 && area.rows().contains(&place.row) {
                    area.right += 1;
                }
            }
            let is_clear = |book: &Self| {
                let mut cells =
                    area.without(table.area).into_iter().flat_map(|new| book.cells_in(new));
                cells.all(|(_, cell)| matches!(cell, Cell::EmptyCell { .. }))
            };
            if area != table.area
                && self.check_table_room(area, Some(table.id)).is_ok()
                && is_clear(self)
            {
                self.resize_table(table, area);
            }
        }
    }

    pub(crate) fn check_table_room(&self, area: Area, own: Option<u32>) -> Result<()> {
        let tables =
            self.tables.iter().filter(|table| Some(table.id) != own).map(|table| table.area);
        if tables.chain(self.pivot_areas(area.sheet)).any(|other| other.overlaps(area)) {
            Err(invalid_operation("A table cannot overlap another table or a PivotTable."))
        } else {
            Ok(())
        }
    }

    /// Call after the cells of `area` changed. Headers become unique text, and their columns take
    /// those names.
    pub(crate) fn read_headers(&mut self, area: Area) {
        for table in self.tables.clone().iter().filter(|table| table.has_header) {
            let Some(headers) = table.area.line(Axis::Rows, table.area.top).intersection(area)
            else {
                continue;
            };
            self.calculate_for(headers);
            let mut names = table.columns.clone();
            let index = |place: Place| (place.column - table.area.left) as usize;
            for place in headers.places() {
                names.get_mut(index(place)).into_iter().for_each(String::clear);
            }
            for place in headers.places().filter(|place| index(*place) < table.columns.len()) {
                let name = unique(&self.text(place), &names);
                if self.formula(place).is_some()
                    || self.content(place) != Content::Text(name.clone())
                {
                    self.set_text(place, &name);
                }
                names[index(place)] = name;
            }
            if names == table.columns {
                continue;
            }
            for slicer in self
                .slicers
                .iter_mut()
                .filter(|slicer| slicer.source == super::slicers::Source::Table(table.id))
            {
                if let Some(index) = table.column(&slicer.field) {
                    slicer.field.clone_from(&names[index]);
                }
            }
            let list = self.table_tree_mut(table).ensure("tableColumns", ORDER);
            for (column, name) in list.children.iter_mut().zip(&names) {
                column.set("name", name.replace('\n', "_x000a_"));
            }
            self.rewrite_table(table, &|_, mut selector| {
                let old = selector.columns.clone();
                selector.columns = old
                    .iter()
                    .map(|name| table.column(name).map_or(name, |index| &names[index]).clone())
                    .collect();
                if selector.columns != old { Some(selector.stored(&table.name)) } else { None }
            });
        }
    }

    pub(crate) fn check_tables_survive(&self, Shift { gap, inserts, .. }: Shift) -> Result<()> {
        for table in self.tables.iter().filter(|table| !inserts && !gap.covers(table.area)) {
            if table.has_header && gap.covers(table.area.line(Axis::Rows, table.area.top)) {
                return Err(invalid_operation("The header row of a table cannot be deleted."));
            } else if gap.covers(table.body()) {
                return Err(Error::lacks("deleting all the rows of a table but its header"));
            }
        }
        Ok(())
    }

    /// Call before the cells move. Returns the cells that will have joined a table once they have.
    pub(crate) fn shift_tables(&mut self, shift: Shift) -> Vec<Area> {
        let Shift { gap, axis, inserts } = shift;
        let mut joined = Vec::new();
        if !inserts {
            self.drop_tables_within(gap);
        }
        for table in self.tables.clone() {
            let Some(area) = shift.area(table.area).filter(|area| *area != table.area) else {
                continue;
            };
            let tree = self.table_tree_mut(&table);
            let body = table.body();
            if !inserts
                && table.has_totals
                && gap.covers(table.area.line(Axis::Rows, table.area.bottom))
            {
                tree.unset("totalsRowCount");
            }
            // A column's formula is written for its first row, which may be changing.
            if axis == Axis::Rows
                && gap.rows().contains(&body.top)
                && (!inserts || table.has_header && gap.top == body.top)
            {
                let step = if inserts { 0 } else { gap.bottom + 1 - body.top };
                rewrite_tree(tree, &mut |text| Some(copied(text, [step, 0])));
            }
            let moved = |old| if axis == Axis::Rows { Some(old) } else { shift.line(old) };
            let source = |column| table.area.columns().position(|old| moved(old) == Some(column));
            self.reshape(&table, area, &Vec::from_iter(area.columns().map(source)));
            if inserts {
                joined.extend(area.intersection(gap));
            }
        }
        joined
    }
}
