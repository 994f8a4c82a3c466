//! Merging a chart that both sides changed: its data figure by figure, and the rest as XML.

use super::Merger;
use super::grid::{Texts, merge_grid};
use super::links::SharedLinks;
use crate::Sides;
use crate::chart::{self, ChartData, Series};
use crate::{Part, ShapeKind, SlideXml, digest};

impl Merger<'_> {
    /// Gives all three sides the merge of each such chart, which leaves nothing to choose.
    pub(super) fn merge_charts(&self, sides: &mut Sides<SlideXml>) {
        for id in sides.base.shape_ids(&|shape| shape.kind == ShapeKind::Chart) {
            let parts = sides.as_ref().map(|side| chart::part(side, side.shape(&id).ok()?.xml));
            let Some(parts) = parts.transpose() else { continue };
            let digests = parts.map(|part| digest::of_element(&part.xml, Some(part)));
            if !digests.collides() {
                continue;
            }
            let whole = if digests.takes_ours(self.keep) { parts.ours } else { parts.theirs };
            let merged = self.merge_chart(parts).unwrap_or_else(|| whole.clone());
            for side in [&mut sides.base, &mut sides.ours, &mut sides.theirs] {
                if let Some(part) = chart::part_mut(side, &id) {
                    part.clone_from(&merged);
                }
            }
        }
    }

    /// `None` if the chart cannot take the merged data.
    fn merge_chart(&self, parts: Sides<&Part>) -> Option<Part> {
        let data = parts.map(|part| chart::data(&part.xml));
        let mut parts = parts.map(Part::clone);
        let Sides { base, ours, theirs } = &mut parts;
        // A side's own workbook stays as long as only that side has other data, in as many series.
        let counts = data.as_ref().map(|data| data.series.len()).into_array();
        if data.collides() || counts != [counts[0]; 3] {
            let merged = self.merge_data(&data);
            let their_chart = theirs.clone();
            for part in [&mut *base, &mut *ours, &mut *theirs] {
                chart::set_data(part, &merged).ok()?;
            }
            if merged == data.theirs {
                *theirs = their_chart;
            }
        }
        let links = SharedLinks::new([base, ours, theirs]);
        let xml = self.merge_parts(parts.as_ref().map(|part| &part.xml));
        let mut merged = Part { xml, ..parts.theirs };
        links.restore(&mut merged);
        merged.remove_unused_links();
        Some(merged)
    }

    fn merge_data(&self, data: &Sides<ChartData>) -> ChartData {
        let texts = data.as_ref().map(as_table);
        let grid = merge_grid(texts.as_ref(), texts.as_ref(), self.keep);
        let cell = |row, column| -> String {
            let cells = texts.as_ref().zip(grid.cell(row, column)).map(|(texts, indexes)| {
                let (row, column): (usize, usize) = indexes?;
                texts.get(row)?.get(column)
            });
            let merged = cells.transpose().map(|all| all.merged(self.keep));
            merged.or(cells.theirs).or(cells.ours).cloned().unwrap_or_default()
        };
        // The headings are those of the first row and the first column, wherever the others go.
        let first = Sides::default().map(|()| Some(0));
        let body = |lines: &[Sides<Option<usize>>]| -> Vec<Sides<Option<usize>>> {
            lines.iter().copied().filter(|line| line.theirs.or(line.ours) != Some(0)).collect()
        };
        let rows = body(&grid.lines.rows);
        let series = |column| Series {
            name: cell(first, column),
            values: rows.iter().map(|row| cell(*row, column).parse().ok()).collect(),
            number_format: None,
        };
        ChartData {
            categories: rows.iter().map(|row| cell(*row, first)).collect(),
            series: body(&grid.lines.columns).into_iter().map(series).collect(),
        }
    }
}

/// The data as its workbook has it: a column for each series, and a row for each category.
fn as_table(ChartData { categories, series }: &ChartData) -> Texts {
    // The corner has a text, by which the headings are found even if all of them change.
    let names = series.iter().map(|series| series.name.clone());
    let mut rows = vec![["Category".to_owned()].into_iter().chain(names).collect()];
    for (index, category) in categories.iter().enumerate() {
        let values = series.iter().map(|series| {
            let value = series.values.get(index).copied().flatten();
            value.map(|value| value.to_string()).unwrap_or_default()
        });
        rows.push([category.clone()].into_iter().chain(values).collect());
    }
    rows
}
