//! An attached table as records, laid out as if it stood at A1.

use std::collections::HashMap;
use std::rc::Rc;

use chrono::NaiveTime;
use deskhand_base::attachments::{Datum, Unit};
use deskhand_base::text::Utf16;
use deskhand_base::{Failure, Result};

use super::{Frame, Row};
use crate::a1::{Area, COLUMNS, ROWS};
use crate::cell::{Cell, Content, GENERAL, LONGEST_TEXT};
use crate::dates::Calendar;
use deskhand_tools::Context;

struct Formats {
    none: Rc<str>,
    day: Rc<str>,
    moment: Rc<str>,
    units: HashMap<Unit, Rc<str>>,
}

impl Formats {
    fn cell(&mut self, datum: Datum, calendar: Calendar) -> Cell {
        let (content, format) =
            match (&datum, datum.moment().and_then(|it| Some((calendar.serial(it)?, it.time())))) {
                (Datum::Number(number, unit), _) => {
                    let format = self.units.entry(*unit).or_insert_with(|| match unit {
                        Unit::None => GENERAL.into(),
                        Unit::Percent => "0.00%".into(),
                        Unit::Currency(sign) => format!("\"{sign}\"#,##0.00").into(),
                    });
                    (Content::Number(*number), &*format)
                }
                (_, Some((serial, time))) => (
                    Content::Number(serial),
                    if time == NaiveTime::MIN { &self.day } else { &self.moment },
                ),
                (Datum::Bool(value), _) => (Content::Bool(*value), &self.none),
                // Also a date from before Excel's first.
                _ => (Content::text(&datum.plain()), &self.none),
            };
        Cell::new(content, format.clone())
    }
}

impl Frame {
    pub(super) async fn attached(
        context: &Context,
        reference: &str,
        has_header: bool,
        calendar: Calendar,
    ) -> Result<Self> {
        let (file, part) = context.attachment(reference).await?;
        let (table, mut rows) = (file.table(part.as_deref())?, Vec::new());
        if table.height > ROWS as usize || table.width > COLUMNS as usize {
            return Err(Failure::invalid(format!(
                "“{}” has more rows or columns than a sheet.",
                file.name
            )));
        }
        let [none, day, moment] = [GENERAL, "yyyy-mm-dd", "yyyy-mm-dd hh:mm:ss"].map(Rc::from);
        let mut formats = Formats { none, day, moment, units: HashMap::new() };
        for piece in table.pieces() {
            for (cells, number) in piece?.into_iter().zip(rows.len() as u32 + 1..) {
                rows.push(Row {
                    number,
                    cells: cells.into_iter().map(|datum| formats.cell(datum, calendar)).collect(),
                });
            }
            if rows.len() < table.height {
                context.job_control.report(
                    "Reading the file",
                    rows.len() as u64,
                    table.height as u64,
                );
                context.device.pause().await;
            }
        }
        let area = Area::new(1, 1, table.height as u32, table.width as u32);
        let frame =
            Self::under(format!("file:{}", file.name), area, rows, has_header.into(), calendar)?;
        Ok(Self { notes: table.notes.clone(), ..frame })
    }

    /// A file can have texts that no cell holds.
    pub fn refuse_long_texts(&self) -> Result<()> {
        let is_long = |cell: &Cell| {
            cell.content.words().len() > LONGEST_TEXT.0
                && Utf16::len(cell.content.words()) > LONGEST_TEXT
        };
        self.rows.iter().find(|row| row.cells.iter().any(is_long)).map_or(Ok(()), |row| {
            Err(Failure::invalid(format!(
                "Row {} has a text of over {} characters, which no cell holds.",
                row.number, LONGEST_TEXT.0
            )))
        })
    }
}
