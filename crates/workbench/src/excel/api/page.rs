//! Frozen panes, page layout, comments and notes. The state of most is their sheet.

use super::{by_index, by_key, finish, on_range, on_sheet};
use crate::excel::Workbook;
use crate::excel::formula::names::{PRINT_AREA, PRINT_TITLES};
use crate::excel::grid::area::{Area, Axis};
use crate::excel::worksheets::page::{ORIENTATIONS, PAPERS};
use crate::protocol::{Api, Error, done, object, objects, value};

pub fn define(api: &mut Api<Workbook>) {
    for name in ["freezePanes", "pageLayout", "comments", "notes"] {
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

    let comments =
        |book: &Workbook, sheet| book.comments(sheet).into_iter().map(move |(id, _)| (sheet, id));
    on_sheet(api, "CommentCollection")
        .items(move |book, &sheet| objects(comments(book, sheet)))
        .call("getItem", move |book, &sheet, args| {
            object(by_key(
                comments(book, sheet).map(|comment| (comment.clone(), comment.1, "".into())),
                args,
                0,
            )?)
        });
    let comment = |book: &Workbook, (sheet, id): &(usize, String)| {
        book.comments(*sheet)
            .into_iter()
            .find(|(known, _)| known == id)
            .ok_or_else(Error::not_found)
    };
    api.handles("Comment", comment)
        .id(|_, (id, _)| value(id))
        .call("getLocation", |book, (_, place), _| book.range(place.area()));

    let notes =
        |book: &Workbook, sheet| {
            Vec::from_iter(book.notes(sheet).into_iter().map(|place| {
                (book.handle(place.area()), place.address(), book.address(place.area()))
            }))
        };
    on_sheet(api, "NoteCollection")
        .items(move |book, &sheet| objects(notes(book, sheet).into_iter().map(|(note, ..)| note)))
        .call("getItem", move |book, &sheet, args| object(by_key(notes(book, sheet), args, 0)?))
        .call("getItemAt", move |book, &sheet, args| object(by_index(notes(book, sheet), args)?.0));
    on_range(api, "Note")
        .key(|_, area: &Area| value(area.local_address()))
        .get("visible", |book, area| value(book.is_note_visible(area.first())))
        .call("getLocation", |book, &area, _| book.range(area));
}
