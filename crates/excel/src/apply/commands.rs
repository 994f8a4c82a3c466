//! Queues Excel's own commands: sorting, fitting, clearing, refreshing, and shifting lines.

use serde_json::{Value, json};

use crate::bindings::{DeleteShiftDirection, InsertShiftDirection};
use crate::edit::{BandShift, Command};
use crate::model::band::Axis;
use crate::read::Sheet;

pub fn queue_command(command: &Command, sheet: &Sheet) {
    match command {
        Command::Sort { area, keys } => {
            let fields: Vec<Value> = keys
                .iter()
                .map(|key| json!({"key": key.column, "ascending": !key.is_descending}))
                .collect();
            let matches_case = Some(false);
            let has_headers = Some(false);
            sheet.range(*area).sort().apply(&fields, matches_case, has_headers, None, None);
        }
        Command::Autofit { axis, areas } => {
            for area in areas {
                let format = sheet.range(*area).format();
                match axis {
                    Axis::Rows => format.autofit_rows(),
                    Axis::Columns => format.autofit_columns(),
                }
            }
        }
        Command::Clear { area, apply_to } => sheet.range(*area).clear(Some(*apply_to)),
        Command::RefreshPivot { name } => sheet.handle.pivot_tables().get_item(name).refresh(),
    }
}

pub fn queue_shift(shift: &BandShift, sheet: &Sheet) {
    let range = sheet.range(shift.band.area());
    if shift.is_insertion {
        range.insert(match shift.band.axis {
            Axis::Rows => InsertShiftDirection::Down,
            Axis::Columns => InsertShiftDirection::Right,
        });
    } else {
        range.delete(match shift.band.axis {
            Axis::Rows => DeleteShiftDirection::Up,
            Axis::Columns => DeleteShiftDirection::Left,
        });
    }
}
