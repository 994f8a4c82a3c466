//! `Table`, with its rows and columns.

use crate::ooxml::Node;
use crate::powerpoint::Deck;
use crate::powerpoint::geometry::EMUS_A_POINT;
use crate::powerpoint::shapes::Shape;
use crate::powerpoint::table::Lines;
use crate::powerpoint::text::Holder;
use crate::protocol::{Api, Error, done, object, object_or_null, value};

pub fn define(api: &mut Api<Deck>) {
    api.class::<Shape>("Table")
        .get("values", |deck, &shape| {
            let text = |cell: &Holder| {
                if deck.is_covered(*cell) { String::new() } else { deck.text(*cell) }
            };
            value(
                deck.cells(shape)
                    .iter()
                    .flatten()
                    .map(|row| row.iter().map(text).collect())
                    .collect::<Vec<Vec<_>>>(),
            )
        })
        .call("getCellOrNullObject", |deck, &shape, args| {
            let (row, column): (usize, usize) = (args.get(0)?, args.get(1)?);
            let cell = deck.cells(shape).and_then(|rows| rows.get(row)?.get(column).copied());
            let cell =
                cell.ok_or_else(|| Error::invalid_argument("The cell is outside the table."))?;
            object_or_null(Some(cell).filter(|cell| !deck.is_covered(*cell)))
        })
        .get("rows", |_, &shape| object(Lines { shape, are_rows: true }))
        .get("columns", |_, &shape| object(Lines { shape, are_rows: false }));
    for (collection, class, side) in [
        ("TableRowCollection", "TableRow", "height"),
        ("TableColumnCollection", "TableColumn", "width"),
    ] {
        api.class::<Lines>(collection)
            .call("getCount", |deck, &lines, _| value(deck.lines(lines).len()))
            .call("getItemAt", |deck, &lines, args| {
                object((
                    lines,
                    *deck.lines(lines).get(args.get::<usize>(0)?).ok_or_else(Error::not_found)?,
                ))
            })
            .write("add", |deck, &lines, args| {
                let index =
                    args.get::<Option<i64>>(0)?.and_then(|index| usize::try_from(index).ok());
                (0..args.get::<Option<u8>>(1)?.unwrap_or(1).max(1))
                    .try_for_each(|_| deck.add_line_at(lines, index))
                    .and_then(|()| done())
            });
        api.class::<(Lines, Node)>(class)
            .get(side, |deck, &(lines, node)| {
                value(deck.xml().number::<f64>(node, lines.side()).unwrap_or(0.0) / EMUS_A_POINT)
            })
            .set(side, |deck, &(lines, node), args| {
                deck.size_line(lines, node, args.get(0)?).and_then(|()| done())
            })
            .write("delete", |deck, &(lines, node), _| {
                deck.delete_line(lines, node).and_then(|()| done())
            });
    }
}
