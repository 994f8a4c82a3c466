//! An attached table as records, laid out as if it stood at A1.

use std::collections::HashMap;
use std::rc::Rc;

use chrono::NaiveTime;
use deskhand_base::attachments::{Datum, Unit};
use deskhand_base::{Failure, Result};
use deskhand_tools::Context;

use super::cells;
use crate::model::a1::{Area, COLUMNS, ROWS};
use crate::model::cell::{Cell, Content, GENERAL};
use crate::model::data::{DataTable, Row};
use crate::model::dates::{DATE_FORMAT, DATE_TIME_FORMAT, DateSystem};

/// Makes cells that share their number formats.
struct CellMaker {
    date_system: DateSystem,
    general: Rc<str>,
    date: Rc<str>,
    date_time: Rc<str>,
    units: HashMap<Unit, Rc<str>>,
    /// The formats that the file brings.
    formats: Vec<Rc<str>>,
}

impl CellMaker {
    fn new(date_system: DateSystem) -> Self {
        Self {
            date_system,
            general: GENERAL.into(),
            date: DATE_FORMAT.into(),
            date_time: DATE_TIME_FORMAT.into(),
            units: HashMap::new(),
            formats: Vec::new(),
        }
    }

    fn cell(&mut self, datum: Datum) -> Cell {
        if let Datum::Shown(figure) = datum {
            let cell = self.cell(figure.value);
            if figure.format.is_empty() {
                return cell;
            }
            return Cell::new(cell.content, cells::intern(&mut self.formats, &figure.format));
        }
        if let Datum::Number(number, unit) = datum {
            let format = self.units.entry(unit).or_insert_with(|| match unit {
                Unit::None => GENERAL.into(),
                Unit::Percent => "0.00%".into(),
                Unit::Currency(sign) => format!("\"{sign}\"#,##0.00").into(),
            });
            return Cell::new(Content::Number(number), format.clone());
        }
        if let Some(moment) = datum.moment()
            && let Some(serial) = self.date_system.serial(moment)
        {
            let format = if moment.time() == NaiveTime::MIN { &self.date } else { &self.date_time };
            return Cell::new(Content::Number(serial), format.clone());
        }
        let content = match datum {
            Datum::Bool(value) => Content::Bool(value),
            // A date from before Excel's first one becomes text too.
            other => Content::text(&other.plain()),
        };
        Cell::new(content, self.general.clone())
    }
}

pub async fn read(
    context: &Context,
    reference: &str,
    has_header: bool,
    date_system: DateSystem,
) -> Result<DataTable> {
    let (file, part) = context.attachment(reference).await?;
    let attached = file.table(part.as_deref())?;
    if attached.height > ROWS as usize || attached.width > COLUMNS as usize {
        let message = format!("“{}” has more rows or columns than a sheet.", file.name);
        return Err(Failure::invalid(message));
    }
    let mut maker = CellMaker::new(date_system);
    let mut rows = Vec::new();
    for piece in attached.pieces() {
        for data in piece? {
            let cells = data.into_iter().map(|datum| maker.cell(datum)).collect();
            rows.push(Row { number: rows.len() as u32 + 1, cells });
        }
        if rows.len() < attached.height {
            let done = rows.len() as u64;
            context.job_control.report("Reading the file", done, attached.height as u64);
            context.device.pause().await;
        }
    }
    let source = format!("file:{}", file.name);
    let area = Area::new(1, 1, attached.height as u32, attached.width as u32);
    let table = DataTable::with_rows_above(source, area, rows, has_header.into(), date_system)?;
    let mut notes = attached.caveats();
    notes.extend(attached.layout.other_conversions.clone());
    Ok(DataTable { notes, ..table })
}
