//! `Workbook`, and what there is one of in it: the application, the functions and its protection.

use chrono::NaiveDate;

use crate::excel::Workbook;
use crate::excel::grid::input::serial_number;
use crate::profile::Locale;
use crate::protocol::{Api, Error, object, value};

/// `DATE`, in the 1900 system. Months and days beyond their range carry over.
fn date(year: f64, month: f64, day: f64) -> Option<f64> {
    let year = if year < 1900.0 { year + 1900.0 } else { year };
    let months = (year.trunc() * 12.0 + month.trunc() - 1.0) as i32;
    let first =
        NaiveDate::from_ymd_opt(months.div_euclid(12), months.rem_euclid(12) as u32 + 1, 1)?;
    Some(serial_number(first) + day.trunc() - 1.0)
}

pub fn define(api: &mut Api<Workbook>) {
    api.class::<()>("Workbook")
        .get("application", |_, _| object(()))
        .get("functions", |_, _| object(()))
        .get("protection", |_, _| object(()))
        .get("worksheets", |_, _| object(()))
        .call("getSelectedRange", |book, _, _| match book.sheets[book.active].selection[..] {
            [area] => book.range(area),
            _ => Err(Error::new(
                "InvalidSelection",
                "The current selection is invalid for this operation.",
            )),
        })
        .call("getSelectedRanges", |book, _, _| book.ranges(&book.sheets[book.active].selection));
    api.class::<()>("WorkbookProtection")
        .get("protected", |book, _| value(book.is_structure_locked()));

    api.class::<()>("Application")
        .get("calculationMode", |book, _| value(book.engine.mode))
        .get("decimalSeparator", |book, _| {
            value(if book.locale == Locale::Dutch { "," } else { "." })
        })
        .get("cultureInfo", |_, _| object(()));
    api.class::<()>("CultureInfo")
        .get("name", |book, _| value(if book.locale == Locale::Dutch { "nl-NL" } else { "en-US" }));

    api.class::<()>("Functions").call("date", |book, _, args| {
        let serial =
            date(args.get(0)?, args.get(1)?, args.get(2)?).map(|serial| serial - book.date_offset);
        object(serial.filter(|serial| *serial >= 0.0))
    });
    api.class::<Option<f64>>("FunctionResult")
        .get("value", |_, result| value(result))
        .get("error", |_, result| value(result.is_none().then_some("#NUM!")));
}
