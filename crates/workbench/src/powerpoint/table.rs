//! Tables.

use super::Deck;
use super::edit::{Placement, write_frame};
use super::geometry::{EMUS_A_POINT, Frame};
use super::shapes::Shape;
use super::text::{Holder, new_paragraph};
use crate::ooxml::{Node, Xml};
use crate::protocol::{Error, Result};

impl Deck {
    /// The cells of each row, with those that a merge covers. `None` unless the shape is a table.
    pub(super) fn cells(&self, shape: Shape) -> Option<Vec<Vec<Holder>>> {
        let xml = self.xml();
        let table = xml.at(shape.node, &["a:graphic", "a:graphicData", "a:tbl"])?;
        let cells = |row| {
            xml.children_named(row, "a:tc")
                .map(|node| Holder { slide: shape.slide, node })
                .collect()
        };
        Some(xml.children_named(table, "a:tr").map(cells).collect())
    }

    pub(super) fn is_covered(&self, cell: Holder) -> bool {
        ["hMerge", "vMerge"].iter().any(|name| self.xml().flag(cell.node, name) == Some(true))
    }
}

/// The rows or the columns of a table.
#[derive(Clone, Copy)]
pub struct Lines {
    pub shape: Shape,
    pub are_rows: bool,
}

impl Lines {
    /// The attribute with the size of one.
    pub fn side(self) -> &'static str {
        if self.are_rows { "h" } else { "w" }
    }
}

/// Like `node`, without text, merges and ids.
fn blank(xml: &mut Xml, node: Node) -> Node {
    let copy = xml.copy(node);
    xml.detach_all(copy, |xml, node| matches!(xml.local_name(node), "extLst" | "hlinkClick"));
    for cell in Vec::from_iter(xml.descendants(copy).filter(|node| xml.is(*node, "a:tc"))) {
        for name in ["rowSpan", "gridSpan", "hMerge", "vMerge"].iter() {
            xml.remove_attribute(cell, name);
        }
        let Some(first) = xml.at(cell, &["a:txBody", "a:p"]) else { continue };
        let empty = new_paragraph(xml, first, &[], xml.child(first, "a:r"));
        let old = Vec::from_iter(xml.following(first).chain([first]));
        xml.insert_before(first, empty);
        for paragraph in old {
            xml.detach(paragraph);
        }
    }
    copy
}

impl Deck {
    pub(super) fn add_table(
        &mut self,
        slide: usize,
        rows: usize,
        columns: usize,
        placement: &Placement,
    ) -> Result<Shape> {
        if !(1..=75).contains(&rows) || !(1..=75).contains(&columns) {
            return Err(Error::invalid_argument("A table has 1 to 75 rows and columns."));
        }
        let frame = placement.over(Frame {
            left: 0.0,
            top: 0.0,
            width: 100.0 * columns as f64,
            height: 30.0 * rows as f64,
        })?;
        let share = |length: f64, among: usize| (length * EMUS_A_POINT / among as f64).round();
        let grid = format!(r#"<a:gridCol w="{}"/>"#, share(frame.width, columns)).repeat(columns);
        let cells = "<a:tc><a:txBody><a:bodyPr/><a:lstStyle/><a:p/></a:txBody><a:tcPr/></a:tc>"
            .repeat(columns);
        let body =
            format!(r#"<a:tr h="{}">{cells}</a:tr>"#, share(frame.height, rows)).repeat(rows);
        let table = |label: &str| {
            format!(
                "<p:graphicFrame><p:nvGraphicFramePr>{label}<p:cNvGraphicFramePr>\
                 <a:graphicFrameLocks noGrp=\"1\"/></p:cNvGraphicFramePr><p:nvPr/>\
                 </p:nvGraphicFramePr><p:xfrm/><a:graphic><a:graphicData \
                 uri=\"http://schemas.openxmlformats.org/drawingml/2006/table\"><a:tbl><a:tblPr \
                 firstRow=\"1\" bandRow=\"1\">\
                 <a:tableStyleId>{{5C22544A-7EE6-4342-B048-85BDC9FD1C3A}}</a:tableStyleId>\
                 </a:tblPr><a:tblGrid>{grid}</a:tblGrid>{body}</a:tbl></a:graphicData></a:graphic>\
                 </p:graphicFrame>"
            )
        };
        self.add_shape(slide, "Table", &table, frame)
    }

    pub(super) fn lines(&self, Lines { shape, are_rows }: Lines) -> Vec<Node> {
        Vec::from_iter(
            self.xml()
                .descendants(shape.node)
                .filter(|node| self.xml().is(*node, if are_rows { "a:tr" } else { "a:gridCol" })),
        )
    }

    /// The line at `index` and, of a column, its cells.
    fn line(&self, lines: Lines, index: usize) -> Result<Vec<Node>> {
        let own = *self.lines(lines).get(index).ok_or_else(Error::not_found)?;
        let cells = self
            .cells(lines.shape)
            .into_iter()
            .flatten()
            .filter_map(|row| Some(row.get(index)?.node));
        let mut nodes = vec![own];
        if !lines.are_rows {
            nodes.extend(cells);
        }
        Ok(nodes)
    }

    fn refuse_merges(&self, lines: Lines, index: usize, names: [&str; 2]) -> Result<()> {
        let xml = self.xml();
        let name = names[usize::from(lines.are_rows)];
        let mut nodes =
            self.line(lines, index).into_iter().flatten().flat_map(|line| xml.descendants(line));
        if nodes.any(|node| xml.attribute(node, name).is_some()) {
            Err(Error::lacks("adding or deleting a line through a merge"))
        } else {
            Ok(())
        }
    }

    /// A new line is like the one before it, and the table grows by it.
    pub(super) fn add_line_at(&mut self, lines: Lines, index: Option<usize>) -> Result<()> {
        let all = self.lines(lines).len();
        let index = index.unwrap_or(all).min(all);
        self.refuse_merges(lines, index, ["hMerge", "vMerge"])?;
        for like in self.line(lines, index.saturating_sub(1))? {
            let xml = self.editing(lines.shape)?;
            let new = blank(xml, like);
            if index == 0 { xml.insert_before(like, new) } else { xml.insert_after(like, new) }
        }
        self.fit_table(lines.shape)
    }

    pub(super) fn delete_line(&mut self, lines: Lines, node: Node) -> Result<()> {
        let all = self.lines(lines);
        let index = all.iter().position(|other| *other == node).ok_or_else(Error::not_found)?;
        if all.len() == 1 {
            return Err(Error::lacks("deleting a table's last line"));
        }
        [["hMerge", "vMerge"], ["gridSpan", "rowSpan"]]
            .into_iter()
            .try_for_each(|names| self.refuse_merges(lines, index, names))?;
        for node in self.line(lines, index)? {
            self.editing(lines.shape)?.detach(node);
        }
        self.fit_table(lines.shape)
    }

    pub(super) fn size_line(&mut self, lines: Lines, node: Node, points: f64) -> Result<()> {
        if !(0.0..=100_000.0).contains(&points) {
            return Err(Error::invalid_argument("The length is out of range."));
        }
        self.editing(lines.shape)?.set_attribute(
            node,
            lines.side(),
            &(points * EMUS_A_POINT).round().to_string(),
        );
        self.fit_table(lines.shape)
    }

    fn fit_table(&mut self, shape: Shape) -> Result<()> {
        let [width, height] = [false, true].map(|are_rows| {
            let lines = Lines { shape, are_rows };
            self.lines(lines)
                .iter()
                .filter_map(|line| self.xml().number::<f64>(*line, lines.side()))
                .sum::<f64>()
                / EMUS_A_POINT
        });
        let frame = Frame { width, height, ..self.frame(shape) };
        write_frame(self.editing(shape)?, shape.node, frame)
    }
}
