//! Defined names. A collection's state is its scope, and a name's is its scope and its name.

use super::on_sheet;
use crate::excel::Workbook;
use crate::excel::grid::area::Place;
use crate::excel::values::plain_text;
use crate::protocol::{Api, Error, Result, done, object, object_or_null, objects, value};

type Handle = (Option<u32>, String);

fn index(book: &Workbook, (scope, name): &Handle) -> Result<usize> {
    book.name_index(*scope, name).ok_or_else(Error::not_found)
}

pub fn define(api: &mut Api<Workbook>) {
    api.class::<()>("Workbook").get("names", |_, _| object(None::<u32>));
    on_sheet(api, "Worksheet").get("names", |book, &sheet| object(Some(book.sheets[sheet].id)));

    api.class::<Option<u32>>("NamedItemCollection")
        .items(|book, &scope| {
            let mut names = Vec::from_iter(
                book.names
                    .iter()
                    .filter(|name| name.scope == scope)
                    .map(|name| (scope, name.name.clone())),
            );
            names.sort_by_key(|(_, name)| name.to_lowercase());
            objects(names)
        })
        .call("getItem", |book, &scope, args| {
            let handle = (scope, args.get(0)?);
            index(book, &handle).and_then(|_| object(handle))
        })
        .call("getItemOrNullObject", |book, &scope, args| {
            object_or_null(Some((scope, args.get(0)?)).filter(|handle| index(book, handle).is_ok()))
        })
        .write("add", |book, &scope, args| {
            let formula = match args.json(1).as_str() {
                Some(formula) => book.definition(scope, formula)?,
                None => book.absolute(book.area_argument(book.active, args, 1)?),
            };
            let comment = if args.json(2).is_null() { "" } else { plain_text(args.json(2), 255)? };
            let name: String = args.get(0)?;
            let index = book.add_name(scope, &name, formula)?;
            book.names[index].element.set_unless("comment", comment, "");
            object((scope, name))
        });

    api.handles("NamedItem", index)
        .key(|book, &index| value(&book.names[index].name))
        .get("name", |book, &index| value(&book.names[index].name))
        .get("formula", |book, &index| {
            value(
                book.shown(
                    Place { sheet: book.active, row: 0, column: 0 },
                    &book.names[index].formula,
                ),
            )
        })
        .set("formula", |book, &index, args| {
            book.names[index].formula =
                book.definition(book.names[index].scope, &args.get::<String>(0)?)?;
            book.unlink();
            done()
        })
        .get("visible", |book, &index| value(!book.names[index].element.has("hidden")))
        .set("visible", |book, &index, args| {
            book.names[index].element.set_flag("hidden", !args.get::<bool>(0)?, false);
            done()
        })
        .get("comment", |book, &index| {
            value(book.names[index].element.get("comment").unwrap_or_default())
        })
        .call("getRange", |book, &index, _| {
            let area = book.resolve(book.active, &book.names[index].formula);
            book.range(area.ok_or_else(|| Error::general("The name stands for no range."))?)
        })
        .write("delete", |book, &index, _| {
            book.names.remove(index);
            book.unlink();
            done()
        });
}
