//! Tables, their rows and their cells, which count from 0.

use crate::ooxml::{Node, Xml};
use crate::protocol::{Error, Result};
use crate::word::editing::insert::{Location, check_characters};
use crate::word::formatting::paragraph_format::twips;
use crate::word::formatting::properties::{ensure, inherited, is_on};
use crate::word::positions::range::{Part, Span};
use crate::word::reviewing::revisions::is_own_insertion;
use crate::word::{WordDocument, paragraphs_in};

/// Word's own limits.
const MAX_COLUMNS: usize = 63;
const MAX_ROWS: usize = 32_767;
/// Between the margins of a Letter page, in twentieths of a point.
const TABLE_WIDTH: usize = 9360;

pub type Values = Vec<Vec<String>>;

/// The rows of a table or the cells of a row, looking through content controls.
pub fn members<'a>(xml: &'a Xml, parent: Node) -> Box<dyn Iterator<Item = Node> + 'a> {
    Box::new(xml.children(parent).flat_map(move |child| match xml.tag(child) {
        ("w", "sdt" | "sdtContent" | "customXml") => members(xml, child),
        (_, name) => Box::new(matches!(name, "tr" | "tc").then_some(child).into_iter()),
    }))
}

fn check_size(rows: usize, columns: usize) -> Result<()> {
    if (1..=MAX_ROWS).contains(&rows) && (1..=MAX_COLUMNS).contains(&columns) {
        Ok(())
    } else {
        Err(Error::invalid_argument("A table has 1 to 32,767 rows and 1 to 63 columns."))
    }
}

/// `widths` has the number of cells in each row.
fn check_values(values: Option<&Values>, widths: impl IntoIterator<Item = usize>) -> Result<()> {
    if values.is_some_and(|values| !values.iter().map(Vec::len).eq(widths)) {
        return Err(Error::invalid_argument("The values do not have the size of the cells."));
    }
    values.into_iter().flatten().flatten().try_for_each(|text| check_characters(text))
}

impl WordDocument {
    pub(crate) fn members(&self, parent: Node) -> Vec<Node> {
        members(self.xml(), parent).collect()
    }

    /// A row's table, or a cell's row.
    pub(crate) fn owner_of(&self, member: Node) -> Result<Node> {
        self.enclosing(member, if self.xml().is(member, "w:tc") { "w:tr" } else { "w:tbl" })
            .ok_or_else(Error::not_found)
    }

    pub(crate) fn index_of(&self, member: Node) -> Result<usize> {
        members(self.xml(), self.owner_of(member)?)
            .position(|other| other == member)
            .ok_or_else(Error::not_found)
    }

    pub(crate) fn cell_text(&self, cell: Node) -> String {
        Vec::from_iter(
            paragraphs_in(self.xml(), cell)
                .into_iter()
                .map(|paragraph| self.paragraph_text(paragraph)),
        )
        .join("\r")
    }

    pub(crate) fn values(&self, rows: &[Node]) -> Values {
        rows.iter()
            .map(|row| members(self.xml(), *row).map(|cell| self.cell_text(cell)).collect())
            .collect()
    }

    pub(crate) fn set_cell_text(&mut self, cell: Node, text: &str) -> Result<()> {
        self.replace(self.span_inside(cell, Part::Content)?, text).map(drop)
    }

    /// Every cell is written again, even one whose text stays the same.
    pub(crate) fn set_values(&mut self, rows: &[Node], values: Option<Values>) -> Result<()> {
        check_values(values.as_ref(), rows.iter().map(|row| self.members(*row).len()))?;
        let cells = Vec::from_iter(rows.iter().flat_map(|row| self.members(*row)));
        cells
            .into_iter()
            .zip(values.unwrap_or_default().concat())
            .try_for_each(|(cell, text)| self.set_cell_text(cell, &text))
    }

    pub(crate) fn is_uniform(&self, table: Node) -> bool {
        let xml = self.xml();
        let rows = self.members(table);
        let is_merged = |cell| {
            ["w:gridSpan", "w:vMerge", "w:hMerge"]
                .iter()
                .any(|name| xml.at(cell, &["w:tcPr", name]).is_some())
        };
        let width = |row: &Node| members(xml, *row).count();
        rows.iter().all(|row| width(row) == width(&rows[0]) && !members(xml, *row).any(is_merged))
    }

    pub(crate) fn is_header(&self, row: Node) -> bool {
        self.xml()
            .at(row, &["w:trPr", "w:tblHeader"])
            .is_some_and(|header| is_on(self.xml(), header))
    }

    pub(crate) fn set_header_rows(&mut self, table: Node, count: usize) -> Result<()> {
        let rows = self.members(table);
        if count > rows.len() {
            return Err(Error::invalid_argument("The table has fewer rows than that."));
        }
        for (index, row) in rows.into_iter().enumerate() {
            if self.is_header(row) != (index < count) {
                let properties = ensure(&mut self.package.xml, row, "w:trPr");
                self.set_property(properties, "w:tblHeader", (index < count).then_some(&[]));
            }
        }
        Ok(())
    }

    pub(crate) fn insert_table(
        &mut self,
        beside: Node,
        (rows, columns): (usize, usize),
        location: Location,
        values: Option<Values>,
    ) -> Result<Node> {
        check_size(rows, columns)?;
        check_values(values.as_ref(), vec![columns; rows])?;
        self.check_unlocked(beside)?;
        let width = TABLE_WIDTH / columns;
        let grid = format!(r#"<w:gridCol w:w="{width}"/>"#).repeat(columns);
        let cells =
            format!(r#"<w:tc><w:tcPr><w:tcW w:w="{width}" w:type="dxa"/></w:tcPr><w:p/></w:tc>"#)
                .repeat(columns);
        let rows = format!("<w:tr>{cells}</w:tr>").repeat(rows);
        let table = self.make(&format!(
            r#"<w:tbl><w:tblPr><w:tblW w:w="0" w:type="auto"/></w:tblPr><w:tblGrid>{grid}</w:tblGrid>{rows}</w:tbl>"#
        ))?;
        self.put_beside(beside, table, location);
        self.adopt(table);
        self.set_values(&self.members(table), values)?;
        if let Some(next) = self.next_block(table) {
            self.join_previous_table(next);
        }
        self.follow_with_paragraph(table);
        Ok(self.join_previous_table(table))
    }

    /// Two tables with nothing between them are one. Returns what `block` is now part of.
    pub(crate) fn join_previous_table(&mut self, block: Node) -> Node {
        let is_table = |node: &Node| self.xml().is(*node, "w:tbl");
        let Some(first) =
            self.previous_block(block).filter(|previous| is_table(previous) && is_table(&block))
        else {
            return block;
        };
        let xml = &mut self.package.xml;
        let rows = Vec::from_iter(
            xml.children(block)
                .filter(|child| !matches!(xml.local_name(*child), "tblPr" | "tblGrid")),
        );
        for row in rows {
            xml.append(first, row);
        }
        xml.detach(block);
        first
    }

    /// An empty cell that looks like `model`, and like the first paragraph there.
    fn cell_like(&mut self, model: Node) -> Result<Node> {
        let first = self.ends_of(model)?.0;
        let xml = &mut self.package.xml;
        let [cell, paragraph] = [(model, "w:tc", "w:tcPr"), (first, "w:p", "w:pPr")].map(
            |(model, name, properties)| {
                let new = xml.element(name, &[]);
                let properties =
                    xml.child(model, properties).map(|original| inherited(xml, original));
                if let Some(properties) = properties {
                    xml.append(new, properties);
                }
                new
            },
        );
        xml.detach_all(cell, |xml, node| xml.is(node, "w:vMerge"));
        xml.append(cell, paragraph);
        Ok(cell)
    }

    /// The new rows look like `model`, even if that is a header.
    pub(crate) fn insert_rows(
        &mut self,
        model: Node,
        location: Location,
        count: usize,
        values: Option<Values>,
    ) -> Result<Vec<Node>> {
        let cells = self.members(model);
        check_size(count, cells.len())?;
        check_values(values.as_ref(), vec![cells.len(); count])?;
        self.check_unlocked(model)?;
        let mut rows: Vec<Node> = Vec::new();
        for _ in 0..count {
            let xml = &mut self.package.xml;
            let row = xml.element("w:tr", &[]);
            let properties = ["w:tblPrEx", "w:trPr"]
                .map(|name| xml.child(model, name).map(|original| inherited(xml, original)));
            for property in properties.into_iter().flatten() {
                xml.append(row, property);
            }
            for &cell in &cells {
                let cell = self.cell_like(cell)?;
                self.package.xml.append(row, cell);
            }
            match rows.last() {
                Some(last) => self.put_beside(*last, row, Location::After),
                None => self.put_beside(model, row, location),
            }
            self.adopt(row);
            rows.push(row);
        }
        self.set_values(&rows, values).map(|()| rows)
    }

    pub(crate) fn delete_rows(&mut self, rows: &[Node]) -> Result<()> {
        for &row in rows {
            self.check_removable(row)?;
            let is_own = self
                .xml()
                .at(row, &["w:trPr", "w:ins"])
                .is_some_and(|insertion| is_own_insertion(self.xml(), insertion));
            if !self.revisions.are_tracked() || is_own {
                self.discard(row);
                continue;
            }
            for paragraph in paragraphs_in(self.xml(), row) {
                self.delete(&[Span::within(paragraph, 0..self.atoms(paragraph).len())])?;
                self.revisions.record_on(&mut self.package.xml, paragraph, "w:del");
            }
            self.touch(row);
            self.revisions.record_on(&mut self.package.xml, row, "w:del");
        }
        Ok(())
    }

    /// Call before a row goes. The merges that start in it then start in the next.
    pub(crate) fn pass_merges_down(&mut self, row: Node) {
        let Some(next) = self.next_block(row) else { return };
        for (above, below) in self.members(row).into_iter().zip(self.members(next)) {
            let [above, below] =
                [above, below].map(|cell| self.xml().at(cell, &["w:tcPr", "w:vMerge"]));
            if let Some(below) = below
                && above
                    .is_some_and(|merge| self.xml().attribute(merge, "w:val") == Some("restart"))
            {
                self.package.xml.set_attribute(below, "w:val", "restart");
            }
        }
    }

    /// The cells of a column, and its `w:gridCol`.
    fn column(&self, table: Node, index: usize) -> Result<(Vec<Node>, Option<Node>)> {
        self.check_unlocked(table)?;
        if !self.is_uniform(table) {
            return Err(Error::general(
                "The table has merged cells, or rows of different lengths.",
            ));
        }
        let xml = self.xml();
        let cells: Option<_> =
            members(xml, table).map(|row| members(xml, row).nth(index)).collect();
        let grid = xml
            .child(table, "w:tblGrid")
            .and_then(|grid| xml.children_named(grid, "w:gridCol").nth(index));
        Ok((cells.ok_or_else(|| Error::invalid_argument("The table has no such column."))?, grid))
    }

    /// The table gets wider. Word does not track a new column, only the text in it.
    pub(crate) fn insert_columns(
        &mut self,
        table: Node,
        index: usize,
        location: Location,
        count: usize,
        values: Option<Values>,
    ) -> Result<()> {
        let (models, grid) = self.column(table, index)?;
        check_size(count, count.saturating_add(self.members(self.owner_of(models[0])?).len()))?;
        check_values(values.as_ref(), vec![count; models.len()])?;
        for grid in grid.into_iter().flat_map(|grid| std::iter::repeat_n(grid, count)) {
            let copy = self.package.xml.copy(grid);
            self.put_beside(grid, copy, location);
        }
        for (row, model) in models.into_iter().enumerate() {
            let mut beside = model;
            let mut location = location;
            for column in 0..count {
                let cell = self.cell_like(model)?;
                self.put_beside(beside, cell, location);
                beside = cell;
                location = Location::After;
                self.set_cell_text(
                    cell,
                    values.as_ref().map_or("", |values| &values[row][column]),
                )?;
            }
        }
        Ok(())
    }

    /// Word does not track this.
    pub(crate) fn delete_columns(&mut self, table: Node, index: usize, count: usize) -> Result<()> {
        let columns = (index..index.saturating_add(count))
            .map(|index| self.column(table, index))
            .collect::<Result<Vec<_>>>()?;
        columns
            .iter()
            .flat_map(|(cells, _)| cells)
            .try_for_each(|cell| self.check_removable(*cell))?;
        for (cells, grid) in columns {
            if let Some(grid) = grid {
                self.package.xml.detach(grid);
            }
            for cell in cells {
                self.discard(cell);
            }
        }
        Ok(())
    }

    /// In twentieths of a point.
    pub(crate) fn column_width(&self, cell: Node) -> Result<Option<f64>> {
        let (_, grid) = self.column(self.owner_of(self.owner_of(cell)?)?, self.index_of(cell)?)?;
        Ok(grid.and_then(|grid| self.xml().number(grid, "w:w")))
    }

    pub(crate) fn set_column_width(&mut self, cell: Node, points: f64) -> Result<()> {
        let (cells, grid) =
            self.column(self.owner_of(self.owner_of(cell)?)?, self.index_of(cell)?)?;
        let width = twips(points, 1.0)?.to_string();
        if let Some(grid) = grid {
            self.package.xml.set_attribute(grid, "w:w", &width);
        }
        for cell in cells {
            let properties = ensure(&mut self.package.xml, cell, "w:tcPr");
            self.set_property(properties, "w:tcW", Some(&[("w:w", &width), ("w:type", "dxa")]));
        }
        Ok(())
    }
}
