//! What a person does to a workbook. docs/dev/workbench.md lists the actions.

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use serde_json::{Value, json};

use super::Workbook;
use super::formatting::styles::normalised;
use super::formula::syntax::{copied, unquoted};
use super::grid::area::{Area, Axis};
use super::grid::shift::Shift;
use super::grid::sort::Field;
use super::values::plain_text;
use crate::protocol::user::{Color, Text, gap_before, index_after_move};

const MAX_NUMBER_FORMAT_LENGTH: usize = 255;

#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "camelCase", deny_unknown_fields)]
pub enum Action {
    Type { r#ref: String, text: Text },
    Format(Format),
    Insert { r#ref: String, shift: Option<Direction> },
    Delete { r#ref: String, shift: Option<Direction> },
    Sort(Sort),
    Move { r#ref: String, before: Value },
    AddSheet { name: Option<String>, before: Option<usize> },
    Rename { r#ref: String, name: String },
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Format {
    r#ref: String,
    bold: Option<bool>,
    italic: Option<bool>,
    color: Option<Color>,
    fill: Option<Color>,
    number_format: Option<Value>,
    width: Option<f64>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Sort {
    r#ref: String,
    by: Option<usize>,
    #[serde(default)]
    descending: bool,
    #[serde(default)]
    header: bool,
}

/// The way that the neighbours of inserted or deleted cells move.
#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Direction {
    Down,
    Right,
    Up,
    Left,
}

/// Whether `area` is whole rows or whole columns.
fn whole_axis(area: Area) -> Option<Axis> {
    [Axis::Rows, Axis::Columns].into_iter().find(|axis| area.is_whole(*axis))
}

impl Workbook {
    pub(super) fn perform(&mut self, action: Action) -> Result<()> {
        match action {
            Action::Type { r#ref, text } => self.type_into(self.one_area(&r#ref)?, &text.0),
            Action::Format(format) => self.format_as_user(format),
            Action::Insert { r#ref, shift } => self.shift_as_user(&r#ref, shift, true),
            Action::Delete { r#ref, shift } => match self.sheet_referenced(&r#ref) {
                Some(sheet) => Ok(self.delete_sheet(sheet)?),
                None => self.shift_as_user(&r#ref, shift, false),
            },
            Action::Sort(sort) => self.sort_as_user(&sort),
            Action::Move { r#ref, before } => match self.sheet_referenced(&r#ref) {
                Some(sheet) => self.drag_sheet(sheet, &before),
                None => self.cut_and_insert(&r#ref, &before),
            },
            Action::AddSheet { name, before } => {
                let count = self.order().len();
                let position = gap_before(before.unwrap_or(count + 1), count)?;
                let sheet = self.add_sheet(name)?;
                self.move_sheet(sheet, position)?;
                Ok(self.activate(sheet)?)
            }
            Action::Rename { r#ref, name } => {
                let sheet = self.sheet_referenced(&r#ref);
                let sheet = sheet.with_context(|| format!("there is no sheet {:?}", r#ref))?;
                Ok(self.rename_sheet(sheet, name)?)
            }
        }
    }

    fn sheet_referenced(&self, reference: &str) -> Option<usize> {
        self.sheet_named(&unquoted(reference))
    }

    fn one_area(&self, reference: &str) -> Result<Area> {
        let [area] = self.referenced(reference)?[..] else {
            bail!("{reference:?} is more than one range");
        };
        Ok(area)
    }

    /// As with Ctrl+Enter, a formula is written for the first cell and adjusts in the others.
    fn type_into(&mut self, area: Area, text: &str) -> Result<()> {
        if text.is_empty() {
            return Ok(self.clear(area, "Contents")?);
        }
        let Some(formula) = text.strip_prefix('=') else {
            return Ok(self.fill(area, &text.into())?);
        };
        self.checked_formula(area.first(), formula)?;
        self.fill(area, &text.into())?;
        for place in area.places().skip(1) {
            let adjusted = copied(formula, [place.row - area.top, place.column - area.left]);
            self.fill(place.area(), &format!("={adjusted}").into())?;
        }
        Ok(())
    }

    fn format_as_user(&mut self, format: Format) -> Result<()> {
        let area = self.one_area(&format.r#ref)?;
        let looks = [
            ("font.bold", format.bold.map(Value::from)),
            ("font.italic", format.italic.map(Value::from)),
            ("font.color", format.color.map(|color| color.0.into())),
            ("fill.color", format.fill.map(|color| color.0.into())),
        ];
        if format.number_format.is_some() || looks.iter().any(|(_, value)| value.is_some()) {
            self.sheets[area.sheet].check_allows("formatCells")?;
        }
        let code = format.number_format.as_ref();
        let code = code.map(|code| plain_text(code, MAX_NUMBER_FORMAT_LENGTH)).transpose()?;

        // The width goes first, as it alone can still be refused.
        if let Some(points) = format.width {
            self.begin_sizing(area.sheet, Axis::Columns)?;
            for column in area.columns() {
                self.sheets[area.sheet].resize(Axis::Columns, column, points)?;
            }
        }
        for (path, value) in looks {
            if let Some(value) = value {
                self.set_property(area, path, &value)?;
            }
        }
        if let Some(code) = code {
            self.reformat(area, &|style| {
                style.code = normalised(code).to_string();
                Ok(())
            })?;
        }
        Ok(())
    }

    fn shift_as_user(
        &mut self,
        reference: &str,
        direction: Option<Direction>,
        inserts: bool,
    ) -> Result<()> {
        let gap = self.one_area(reference)?;
        let axis = match (whole_axis(gap), direction, inserts) {
            (Some(axis), ..) => axis,
            (_, Some(Direction::Down), true) | (_, Some(Direction::Up), false) => Axis::Rows,
            (_, Some(Direction::Right), true) | (_, Some(Direction::Left), false) => Axis::Columns,
            (.., true) => bail!(r#"inserting cells needs `shift`: "down" or "right""#),
            (.., false) => bail!(r#"deleting cells needs `shift`: "up" or "left""#),
        };
        Ok(self.shift_shown(Shift { gap, axis, inserts })?)
    }

    fn sort_as_user(&mut self, sort: &Sort) -> Result<()> {
        let area = self.one_area(&sort.r#ref)?;
        let by = sort.by.unwrap_or(1);
        ensure!((1..=area.width()).contains(&by), "`by` must be from 1 to {}", area.width());
        let field = json!({"key": by - 1, "ascending": !sort.descending});
        let field = Field::read(&field, area.width())?;
        let records = Area { top: area.top + i32::from(sort.header), ..area };
        ensure!(records.top <= records.bottom, "{:?} has no rows to sort", sort.r#ref);
        Ok(self.sort(records, Axis::Rows, &[field], false)?)
    }

    fn drag_sheet(&mut self, sheet: usize, before: &Value) -> Result<()> {
        let order = self.order();
        let before = usize::deserialize(before).context("`before` must be a sheet's number")?;
        let gap = gap_before(before, order.len())?;
        let from = order.iter().position(|other| *other == sheet).unwrap_or_default();
        Ok(self.move_sheet(sheet, index_after_move(from, gap))?)
    }

    fn cut_and_insert(&mut self, reference: &str, before: &Value) -> Result<()> {
        let band = self.one_area(reference)?;
        let axis = whole_axis(band).context("only a sheet, whole rows or whole columns move")?;
        let line = before.as_str().map_or_else(|| before.to_string(), str::to_owned);
        let target = Area::parse(band.sheet, &format!("{line}:{line}"))
            .filter(|target| target.is_whole(axis))
            .context(
                "`before` must be a row's number for rows, or a column's letter for columns",
            )?;
        Ok(self.move_lines(band, axis, target.first_line(axis))?)
    }
}
