//! Rows and columns: their sizes, which Office.js gives in points and Excel keeps in whole pixels,
//! and their styles.

use std::collections::BTreeMap;

use crate::excel::Workbook;
use crate::excel::file::element::Element;
use crate::excel::grid::area::{Area, Axis};
use crate::excel::grid::read::Content;
use crate::excel::worksheets::sheet::Sheet;
use crate::protocol::{Error, Result};

pub const POINTS_A_PIXEL: f64 = 0.75;
// In pixels, for 11-point Calibri at 96 to the inch.
pub const CHARACTER: f64 = 7.0;
pub const PADDING: f64 = 5.0;
const STANDARD_COLUMN: i32 = 64;
const STANDARD_ROW: i32 = 20;
const MAX_COLUMN_PIXELS: i32 = 1790;
const MAX_ROW_PIXELS: i32 = 546;
const STANDARD_FONT: f64 = 11.0;

#[derive(Clone, Default, PartialEq)]
pub struct Line {
    /// As the file has it: points for a row, and characters for a column.
    pub size: Option<f64>,
    /// Whether the size was chosen, and not fitted.
    pub custom: bool,
    pub hidden: bool,
    /// The style of the cells that have none.
    pub style: Option<i32>,
    pub outline: Vec<(String, String)>,
}

/// The attributes for a line's size, for whether that was chosen, and for its style.
fn spelling(axis: Axis) -> [&'static str; 3] {
    if axis == Axis::Rows { ["ht", "customHeight", "s"] } else { ["width", "customWidth", "style"] }
}

fn pixels_a_unit(axis: Axis) -> f64 {
    if axis == Axis::Rows { 1.0 / POINTS_A_PIXEL } else { CHARACTER }
}

fn size_of(pixels: i32, axis: Axis) -> f64 {
    (f64::from(pixels) / pixels_a_unit(axis) * 256.0).round() / 256.0
}

impl Line {
    pub fn read(element: &Element, axis: Axis) -> Self {
        let [size, custom, style] = spelling(axis);
        let outline = element
            .attributes
            .iter()
            .filter(|(name, _)| name == "outlineLevel" || name == "collapsed");
        Self {
            size: element.number(size).filter(|size| *size > 0.0),
            custom: element.has(custom),
            hidden: element.has("hidden") || element.number(size) == Some(0.0),
            style: if axis == Axis::Columns || element.has("customFormat") {
                element.number(style)
            } else {
                None
            },
            outline: outline.cloned().collect(),
        }
    }
}

impl Sheet {
    pub fn lines(&self, axis: Axis) -> &BTreeMap<i32, Line> {
        if axis == Axis::Rows { &self.rows } else { &self.columns }
    }

    pub fn lines_mut(&mut self, axis: Axis) -> &mut BTreeMap<i32, Line> {
        if axis == Axis::Rows { &mut self.rows } else { &mut self.columns }
    }

    pub fn edit_line(&mut self, axis: Axis, number: i32, edit: impl FnOnce(&mut Line)) {
        let line = self.lines_mut(axis).entry(number).or_default();
        edit(line);
        if *line == Line::default() {
            self.lines_mut(axis).remove(&number);
        }
    }

    /// A `row` or a `col`, without its number.
    pub fn line_element(&self, axis: Axis, line: &Line) -> Element {
        let [size, custom, style] = spelling(axis);
        let name = if axis == Axis::Rows { "row" } else { "col" };
        let mut element = Element { attributes: line.outline.clone(), ..Element::new(name) };
        let standard =
            if axis == Axis::Columns { Some(size_of(self.standard(axis), axis)) } else { None };
        if let Some(value) = line.size.or(standard) {
            element.set(size, value);
        }
        if let Some(index) = line.style {
            element.set(style, index);
        }
        element.set_flag(custom, line.custom, false);
        element.set_flag("customFormat", axis == Axis::Rows && line.style.is_some(), false);
        element.set_flag("hidden", line.hidden, false);
        element
    }

    pub fn is_hidden(&self, axis: Axis, number: i32) -> bool {
        self.lines(axis).get(&number).is_some_and(|line| line.hidden)
    }

    /// In pixels.
    pub fn standard(&self, axis: Axis) -> i32 {
        let (name, usual) = if axis == Axis::Rows {
            ("defaultRowHeight", STANDARD_ROW)
        } else {
            ("defaultColWidth", STANDARD_COLUMN)
        };
        let size = self
            .part
            .tree
            .at("sheetFormatPr")
            .and_then(|format| format.number::<f64>(name))
            .filter(|size| *size > 0.0);
        size.map_or(usual, |size| ((size * pixels_a_unit(axis)).round() as i32).max(1))
    }

    /// The pixels that a line has when it is shown.
    pub fn shown_pixels(&self, axis: Axis, number: i32) -> i32 {
        let size = self.lines(axis).get(&number).and_then(|line| line.size);
        size.map_or_else(|| self.standard(axis), |size| (size * pixels_a_unit(axis)).round() as i32)
    }

    pub fn pixels(&self, axis: Axis, number: i32) -> i32 {
        if self.is_hidden(axis, number) { 0 } else { self.shown_pixels(axis, number) }
    }

    pub fn points(&self, axis: Axis, number: i32) -> f64 {
        f64::from(self.pixels(axis, number)) * POINTS_A_PIXEL
    }

    /// The points from the sheet's edge to where a line starts.
    pub fn start(&self, axis: Axis, number: i32) -> f64 {
        let standard = self.standard(axis);
        let odd: i32 = self
            .lines(axis)
            .range(..number)
            .map(|(line, _)| self.pixels(axis, *line) - standard)
            .sum();
        f64::from((number - 1) * standard + odd) * POINTS_A_PIXEL
    }

    /// As in Excel, a size of zero hides the line, and any other shows it.
    pub fn resize(&mut self, axis: Axis, number: i32, points: f64) -> Result<()> {
        let pixels = (points / POINTS_A_PIXEL).round() as i32;
        if points < 0.0
            || pixels > if axis == Axis::Rows { MAX_ROW_PIXELS } else { MAX_COLUMN_PIXELS }
        {
            return Err(Error::invalid_argument(format!(
                "A row or a column cannot measure {points} points."
            )));
        }
        self.edit_line(axis, number, |line| match pixels {
            0 => line.hidden = true,
            _ => (line.size, line.custom, line.hidden) = (Some(size_of(pixels, axis)), true, false),
        });
        Ok(())
    }

    pub fn standardise(&mut self, axis: Axis, number: i32) {
        self.edit_line(axis, number, |line| {
            (line.size, line.custom, line.hidden) = (None, false, false)
        });
    }
}

impl Workbook {
    /// Call before changing the size of lines, or hiding them.
    pub(crate) fn begin_sizing(&mut self, sheet: usize, axis: Axis) -> Result<()> {
        // `SUBTOTAL` sees which rows are hidden.
        if axis == Axis::Rows {
            self.engine.touch();
        }
        self.sheets[sheet].check_allows(if axis == Axis::Rows {
            "formatRows"
        } else {
            "formatColumns"
        })
    }

    /// Fits lines to the cells of `area`, but for merged ones. Every character is taken to be as
    /// wide as a digit.
    pub(crate) fn autofit(&mut self, area: Area, axis: Axis) -> Result<()> {
        self.begin_sizing(area.sheet, axis)?;
        self.calculate_for(area);
        let sheet = &self.sheets[area.sheet];
        let mut needs = BTreeMap::<i32, f64>::new();
        self.each_cell(area, &mut |place, _| {
            if self.content(place) == Content::Empty
                || sheet.merges.iter().any(|merge| merge.contains(place))
            {
                return;
            }
            let style = self.format(place);
            let text = self.text(place);
            let scale =
                style.font.val("sz").and_then(|size| size.parse().ok()).unwrap_or(STANDARD_FONT)
                    / STANDARD_FONT;
            let widths = text
                .split('\n')
                .map(|line| line.chars().count() as f64 * CHARACTER * scale + PADDING);
            let room = f64::from(sheet.shown_pixels(Axis::Columns, place.column));
            let (number, need) = match (axis, style.alignment.has("wrapText")) {
                (Axis::Columns, _) => (place.column, widths.fold(0.0, f64::max)),
                (Axis::Rows, true) => {
                    (place.row, widths.map(|width| (width / room).ceil()).sum::<f64>() * scale)
                }
                (Axis::Rows, false) => (place.row, scale),
            };
            needs.entry(number).and_modify(|most| *most = most.max(need)).or_insert(need);
        });
        let sheet = &mut self.sheets[area.sheet];
        if axis == Axis::Rows {
            let sized = Vec::from_iter(sheet.rows.range(area.rows()).map(|(row, _)| *row));
            for row in sized {
                sheet.standardise(axis, row);
            }
        }
        for (number, need) in needs {
            let pixels = match axis {
                Axis::Rows if need <= 1.0 => continue,
                Axis::Rows => ((need * f64::from(STANDARD_ROW)).ceil() as i32).min(MAX_ROW_PIXELS),
                Axis::Columns => (need.ceil() as i32).min(MAX_COLUMN_PIXELS),
            };
            let fitted = (Some(size_of(pixels, axis)), axis == Axis::Columns, false);
            sheet.edit_line(axis, number, |line| (line.size, line.custom, line.hidden) = fitted);
        }
        Ok(())
    }
}
