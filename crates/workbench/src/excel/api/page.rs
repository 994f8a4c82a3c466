//! Frozen panes and page layout. Their state is their sheet.

use super::{finish, on_sheet};
use crate::excel::Workbook;
use crate::excel::formula::names::{PRINT_AREA, PRINT_TITLES};
use crate::excel::grid::area::Axis;
use crate::excel::worksheets::page::{ORIENTATIONS, PAPERS};
use crate::protocol::{Api, Error, done, object, value};

pub fn define(api: &mut Api<Workbook>) {
    for name in ["freezePanes", "pageLayout"] {
        on_sheet(api, "Worksheet").get(name, |_, &sheet| object(sheet));
    }
    on_sheet(api, "WorksheetFreezePanes")
        .call("getLocationOrNullObject", |book, &sheet, _| {
            book.range(book.sheets[sheet].frozen(sheet))
        })
        .write("freezeAt", |book, &sheet, args| {
            let area = book.own_area_argument(sheet, args, 0)?;
            book.sheets[sheet].freeze(Some(area));
            done()
        })
        .write("unfreeze", |book, &sheet, _| {
            book.sheets[sheet].freeze(None);
            done()
        });

    for (name, choices) in [("orientation", ORIENTATIONS), ("paperSize", PAPERS)] {
        on_sheet(api, "PageLayout")
            .get(name, move |book, &sheet| value(choices.name(book.sheets[sheet].page(name))))
            .set(name, move |book, &sheet, args| {
                finish(choices.set(
                    book.sheets[sheet].ensure("pageSetup"),
                    name,
                    &args.get::<String>(0)?,
                ))
            });
    }
    on_sheet(api, "PageLayout")
        .get("zoom", |book, &sheet| value(book.sheets[sheet].zoom()))
        .set("zoom", |book, &sheet, args| finish(book.sheets[sheet].set_zoom(args.json(0))))
        .call("getPrintAreaOrNullObject", |book, &sheet, _| {
            book.ranges(&book.named_areas(sheet, PRINT_AREA))
        })
        .call("getPrintTitleRowsOrNullObject", |book, &sheet, _| {
            book.range(
                book.named_areas(sheet, PRINT_TITLES)
                    .into_iter()
                    .find(|area| area.is_whole(Axis::Rows)),
            )
        })
        .write("setPrintArea", |book, &sheet, args| {
            let areas = match args.json(0).as_str() {
                Some(list) => book.resolve_all(sheet, list)?,
                None => vec![book.own_area_argument(sheet, args, 0)?],
            };
            finish(book.set_named_areas(sheet, PRINT_AREA, &areas))
        })
        .write("setPrintTitleRows", |book, &sheet, args| {
            let rows = Some(book.own_area_argument(sheet, args, 0)?)
                .filter(|area| area.is_whole(Axis::Rows));
            let mut areas = book.named_areas(sheet, PRINT_TITLES);
            areas.retain(|area| !area.is_whole(Axis::Rows));
            areas.push(
                rows.ok_or_else(|| Error::invalid_argument("Title rows must be whole rows."))?,
            );
            finish(book.set_named_areas(sheet, PRINT_TITLES, &areas))
        });
}
