//! Sorting rows or columns.

use std::cmp::Ordering;
use std::collections::HashMap;

use ironcalc::base::types::{ArrayKind, Cell};
use serde_json::Value;

use super::area::{Area, Axis, Place};
use super::read::Content;
use crate::excel::Workbook;
use crate::excel::formatting::styles::Style;
use crate::excel::formula::syntax::copied;
use crate::excel::values::{Choices, fields, parsed, within};
use crate::excel::worksheets::sheet::invalid_operation;
use crate::protocol::{Error, Result};

/// A value's place in Excel's ascending order.
#[derive(PartialEq, PartialOrd)]
pub enum Rank {
    Number(f64),
    /// Without case, hyphens or apostrophes, with symbols before digits; and then what breaks a
    /// tie.
    Text(String, String),
    Boolean(bool),
    Error,
    Blank,
}

impl Rank {
    pub fn of(content: &Content, match_case: bool) -> Self {
        match content {
            Content::Number(number) => Self::Number(*number),
            Content::Text(text) => {
                let mut key = String::new();
                let lower = text.to_lowercase();
                for letter in lower.chars().filter(|letter| !matches!(letter, '-' | '\'')) {
                    if !letter.is_alphanumeric() {
                        key.push('\0');
                    }
                    key.push(unaccented(letter));
                }
                let case = |letter: char| if letter.is_uppercase() { '1' } else { '0' };
                let cases: String =
                    if match_case { text.chars().map(case).collect() } else { String::new() };
                Self::Text(key, format!("{:05}{lower}{cases}", lower.len()))
            }
            Content::Boolean(boolean) => Self::Boolean(*boolean),
            Content::Error(_) => Self::Error,
            Content::Empty => Self::Blank,
        }
    }

    pub fn compare(&self, other: &Self) -> Ordering {
        self.partial_cmp(other).unwrap_or(Ordering::Equal)
    }
}

fn unaccented(letter: char) -> char {
    match letter {
        'à'..='å' => 'a',
        'ç' => 'c',
        'è'..='ë' => 'e',
        'ì'..='ï' => 'i',
        'ñ' => 'n',
        'ò'..='ö' | 'ø' => 'o',
        'ù'..='ü' => 'u',
        _ => letter,
    }
}

pub struct Field {
    key: i32,
    ascending: bool,
    text_as_number: bool,
}

impl Field {
    /// An `Excel.SortField`, for a range that has `count` keys.
    pub fn read(record: &Value, count: usize) -> Result<Self> {
        let mut field =
            Self { key: parsed(&record["key"])?, ascending: true, text_as_number: false };
        for (key, value) in fields(record, "key ascending dataOption sortOn color icon subField")? {
            let choice = |choices| Choices(choices).stored(&parsed::<String>(value)?);
            match key {
                "key" => drop(within(value, 0.0, count as f64 - 1.0)?),
                "ascending" => field.ascending = parsed(value)?,
                "dataOption" => field.text_as_number = choice("Normal TextAsNumber")? != "normal",
                "sortOn" if choice("Value CellColor FontColor Icon")? == "value" => {}
                _ => return Err(Error::lacks("sorting by anything but values")),
            }
        }
        Ok(field)
    }
}

impl Workbook {
    /// Puts the lines of `area` in order. Hidden ones stay where they are.
    pub(crate) fn sort(
        &mut self,
        area: Area,
        axis: Axis,
        by: &[Field],
        match_case: bool,
    ) -> Result<()> {
        self.sheets[area.sheet].check_allows("sort")?;
        self.check_writable(&[area])?;
        self.calculate_for(area);
        let arrays =
            [ArrayKind::Cse, ArrayKind::Dynamic].map(|kind| self.arrays(area.sheet, kind)).concat();
        if self.sheets[area.sheet].merges.iter().any(|merge| merge.overlaps(area)) {
            return Err(invalid_operation(
                "To do this, all the merged cells need to be the same size.",
            ));
        } else if arrays.iter().any(|array| array.overlaps(area) && array.size() > 1) {
            return Err(invalid_operation("You cannot change part of an array."));
        }
        let Some(used) = self.used_area(area.sheet, false).and_then(|used| used.intersection(area))
        else {
            return Ok(());
        };
        let lines = area.first_line(axis)..=used.last_line(axis);
        let lines =
            Vec::from_iter(lines.filter(|line| !self.sheets[area.sheet].is_hidden(axis, *line)));
        let rank = |line, field: &Field| {
            let place = area
                .line(axis, line)
                .line(axis.other(), area.first_line(axis.other()) + field.key)
                .first();
            match self.content(place) {
                Content::Text(text)
                    if field.text_as_number
                        && let Ok(number) = text.trim().parse::<f64>()
                        && number.is_finite() =>
                {
                    Rank::Number(number)
                }
                content => Rank::of(&content, match_case),
            }
        };
        let mut ranked = Vec::from_iter(
            lines.iter().map(|&line| (line, Vec::from_iter(by.iter().map(|key| rank(line, key))))),
        );
        ranked.sort_by(|(_, one), (_, other)| {
            let mut orders = by.iter().zip(one).zip(other).map(|((field, one), other)| {
                let is_forward =
                    field.ascending || matches!(one, Rank::Blank) || matches!(other, Rank::Blank);
                if is_forward { one.compare(other) } else { other.compare(one) }
            });
            orders.find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
        });
        let moves = Vec::from_iter(
            ranked.iter().map(|(line, _)| *line).zip(lines).filter(|(from, to)| from != to),
        );
        self.rearrange(used, axis, &moves);
        Ok(())
    }

    /// Formulas move as if they were copied, and formats move but for their borders.
    fn rearrange(&mut self, area: Area, axis: Axis, moves: &[(i32, i32)]) {
        let mut lifted = Vec::new();
        let mut styles = HashMap::new();
        for &(from, to) in moves {
            for (from, to) in area.line(axis, from).places().zip(area.line(axis, to).places()) {
                let mut cell = self.cell(from).map_or_else(
                    || Cell::EmptyCell { s: self.line_style(from) },
                    |cell| cell.into_owned(),
                );
                let own = cell.get_style();
                let there = self.style(to);
                if own != there {
                    let border = |book: &Self| book.styles.get(there).border.clone();
                    let mixed = || {
                        self.style_for(Style {
                            border: border(self),
                            ..self.styles.get(own).clone()
                        })
                    };
                    cell.set_style(*styles.entry((own, there)).or_insert_with(mixed));
                }
                let sheet = &mut self.sheets[area.sheet];
                let mut formula =
                    cell.get_formula().and_then(|_| sheet.formulas.remove(&from.key()));
                for formula in formula.iter_mut() {
                    formula.text =
                        copied(&formula.text, [to.row - from.row, to.column - from.column])
                }
                lifted.push((to, cell, formula, sheet.links.remove(&from.key())));
            }
        }
        for (to, cell, formula, link) in lifted {
            self.put(to, cell);
            self.sheets[area.sheet].formulas.extend(formula.map(|formula| (to.key(), formula)));
            self.sheets[area.sheet].links.extend(link.map(|link| (to.key(), link)));
        }
        let targets: HashMap<i32, i32> = moves.iter().copied().collect();
        let moved = |place: Place| match targets.get(&place.area().first_line(axis)) {
            Some(to)
                if area.lines(axis.other()).contains(&place.area().first_line(axis.other())) =>
            {
                place.area().line(axis, *to).first()
            }
            _ => place,
        };
        self.move_notes(area.sheet, &|place| Some(moved(place)));
        self.unlink();
        self.read_headers(area);
    }
}
