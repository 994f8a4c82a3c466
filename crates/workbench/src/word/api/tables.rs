//! `Table`, `TableRow`, `TableCell` and their collections.

use super::{Handle, Listing, Word, collection, finish, found, node, on_handle, on_node, on_span};
use crate::ooxml::Node;
use crate::protocol::{Args, Error, Reply, Result, done, value};
use crate::word::editing::insert::Location;
use crate::word::formatting::colors;
use crate::word::formatting::paragraph_format::{alignment, points, stored_alignment};
use crate::word::formatting::properties::ensure;
use crate::word::positions::range::Part;
use crate::word::structure::tables::members;
use crate::word::{WordDocument, paragraphs_in};

/// Each option of a table's style: its attribute of `w:tblLook`, its bit in `w:val`, and whether
/// that means "no".
const LOOKS: [(&str, &str, u32, bool); 5] = [
    ("styleTotalRow", "w:lastRow", 0x40, false),
    ("styleFirstColumn", "w:firstColumn", 0x80, false),
    ("styleLastColumn", "w:lastColumn", 0x100, false),
    ("styleBandedRows", "w:noHBand", 0x200, true),
    ("styleBandedColumns", "w:noVBand", 0x400, true),
];
/// What Word assumes without a `w:tblLook`.
const USUAL_LOOK: u32 = 0x4a0;

/// The outermost tables that `handle` holds or, if it is a range, touches.
fn tables(doc: &WordDocument, handle: &Handle) -> Result<Vec<Node>> {
    let holder = handle.node(doc).ok();
    let paragraphs = doc.paragraphs_of(handle.span(doc, Part::Whole)?)?;
    let outermost = |paragraph| {
        doc.holders(paragraph)
            .take_while(|outer| Some(*outer) != holder)
            .filter(|outer| doc.xml().is(*outer, "w:tbl"))
            .last()
    };
    let mut tables = Vec::from_iter(paragraphs.into_iter().filter_map(outermost));
    tables.dedup();
    Ok(tables)
}

fn look(doc: &WordDocument, table: Node) -> u32 {
    let bits = doc.xml().attribute_at(table, &["w:tblPr", "w:tblLook"], "w:val");
    bits.and_then(|bits| u32::from_str_radix(bits, 16).ok()).unwrap_or(USUAL_LOOK)
}

/// The cells of a table or a row, or a cell.
fn cells(doc: &WordDocument, holder: Node) -> Vec<Node> {
    if doc.xml().is(holder, "w:tc") {
        vec![holder]
    } else {
        members(doc.xml(), holder).flat_map(|member| cells(doc, member)).collect()
    }
}

/// `Some` if all are the same.
fn shared<T: PartialEq>(mut values: impl Iterator<Item = T>) -> Option<T> {
    values.next().filter(|first| values.all(|other| other == *first))
}

fn insert_rows(doc: &mut WordDocument, model: Node, args: &Args) -> Result<Reply> {
    let rows = doc.insert_rows(model, args.get(0)?, args.get(1)?, args.get(2)?)?;
    Listing::of(move |_| Ok(rows.clone()))
}

/// The first or the last row of a table, or cell of a row, and its index.
fn outer_member(doc: &WordDocument, parent: Node, location: Location) -> Result<(usize, Node)> {
    let mut all = members(doc.xml(), parent).enumerate();
    if location == Location::Start { all.next() } else { all.last() }.ok_or_else(Error::not_found)
}

fn define_tables(api: &mut Word) {
    on_node(api, "Table")
        .get("rows", |_, &table| Listing::of(move |doc| Ok(doc.members(doc.check(table)?))))
        .get("rowCount", |doc, &table| value(doc.members(table).len()))
        .get("isUniform", |doc, &table| value(doc.is_uniform(table)))
        .get("nestingLevel", |doc, &table| {
            value(doc.holders(table).filter(|holder| doc.xml().is(*holder, "w:tbl")).count())
        })
        .get("values", |doc, &table| value(doc.values(&doc.members(table))))
        .set("values", |doc, &table, args| {
            finish(doc.set_values(&doc.members(table), args.get(0)?))
        })
        .get("headerRowCount", |doc, &table| {
            value(members(doc.xml(), table).take_while(|row| doc.is_header(*row)).count())
        })
        .set("headerRowCount", |doc, &table, args| finish(doc.set_header_rows(table, args.get(0)?)))
        .get("alignment", |doc, &table| {
            value(alignment(doc.xml().attribute_at(table, &["w:tblPr", "w:jc"], "w:val")))
        })
        .set("alignment", |doc, &table, args| {
            let side =
                Some(stored_alignment(&args.get::<String>(0)?)?).filter(|side| *side != "both");
            let side =
                side.ok_or_else(|| Error::invalid_argument("A table cannot be justified."))?;
            let properties = ensure(&mut doc.package.xml, table, "w:tblPr");
            doc.set_property(properties, "w:jc", Some(&[("w:val", side)]));
            done()
        })
        .write("autoFitWindow", |doc, &table, _| {
            let properties = ensure(&mut doc.package.xml, table, "w:tblPr");
            doc.set_property(properties, "w:tblW", Some(&[("w:w", "5000"), ("w:type", "pct")]));
            done()
        })
        .write("addRows", |doc, &table, args| {
            insert_rows(doc, outer_member(doc, table, args.get(0)?)?.1, args)
        })
        .write("addColumns", |doc, &table, args| {
            let location = args.get(0)?;
            let (index, _) =
                outer_member(doc, outer_member(doc, table, Location::Start)?.1, location)?;
            finish(doc.insert_columns(table, index, location, args.get(1)?, args.get(2)?))
        })
        .write("deleteRows", |doc, &table, args| {
            let rows = doc.members(table);
            let first = args.get::<usize>(0)?;
            let count = args.get::<Option<usize>>(1)?.unwrap_or(1);
            let rows = rows.get(first..first.saturating_add(count));
            finish(doc.delete_rows(
                rows.ok_or_else(|| Error::invalid_argument("The table has no such rows."))?,
            ))
        })
        .write("deleteColumns", |doc, &table, args| {
            finish(doc.delete_columns(table, args.get(0)?, args.get::<Option<_>>(1)?.unwrap_or(1)))
        })
        .write("delete", |doc, &table, _| finish(doc.delete_rows(&doc.members(table))));
    for name in ["getCell", "getCellOrNullObject"] {
        on_node(api, "Table").call(name, move |doc, &table, args| {
            let row = members(doc.xml(), table).nth(args.get(0)?);
            let index = args.get(1)?;
            found(name, row.and_then(|row| members(doc.xml(), row).nth(index)).map(Handle::Node))
        });
    }
    for name in [
        "getParagraphBefore",
        "getParagraphBeforeOrNullObject",
        "getParagraphAfter",
        "getParagraphAfterOrNullObject",
    ] {
        on_node(api, "Table").call(name, move |doc, &table, _| {
            found(
                name,
                if name.contains("After") {
                    doc.next_paragraph(table)
                } else {
                    doc.previous_paragraph(table)
                }
                .map(Handle::Node),
            )
        });
    }
    for (name, attribute, bit, is_negative) in LOOKS {
        on_node(api, "Table")
            .get(name, move |doc, &table| value((look(doc, table) & bit != 0) != is_negative))
            .set(name, move |doc, &table, args| {
                let is_set = args.get::<bool>(0)? != is_negative;
                let bits =
                    format!("{:04X}", look(doc, table) & !bit | if is_set { bit } else { 0 });
                let properties = ensure(&mut doc.package.xml, table, "w:tblPr");
                doc.set_attributes(
                    properties,
                    "w:tblLook",
                    &[("w:val", Some(&bits)), (attribute, Some(if is_set { "1" } else { "0" }))],
                );
                done()
            });
    }
}

fn define_rows_and_cells(api: &mut Word) {
    on_node(api, "TableRow")
        .get("cells", |_, &row| Listing::of(move |doc| Ok(doc.members(doc.check(row)?))))
        .get("cellCount", |doc, &row| value(doc.members(row).len()))
        .get("rowIndex", |doc, &row| value(doc.index_of(row)?))
        .get("isHeader", |doc, &row| value(doc.is_header(row)))
        .get("parentTable", |doc, &row| node(doc.owner_of(row)?))
        .get("values", |doc, &row| value(doc.values(&[row])))
        .set("values", |doc, &row, args| finish(doc.set_values(&[row], args.get(0)?)))
        .write("insertRows", |doc, &row, args| insert_rows(doc, row, args))
        .write("delete", |doc, &row, _| finish(doc.delete_rows(&[row])));
    on_node(api, "TableCell")
        .get("body", |_, &cell| node(cell))
        .get("cellIndex", |doc, &cell| value(doc.index_of(cell)?))
        .get("rowIndex", |doc, &cell| value(doc.index_of(doc.owner_of(cell)?)?))
        .get("parentRow", |doc, &cell| node(doc.owner_of(cell)?))
        .get("parentTable", |doc, &cell| node(doc.owner_of(doc.owner_of(cell)?)?))
        .get("value", |doc, &cell| value(doc.cell_text(cell)))
        .set("value", |doc, &cell, args| finish(doc.set_cell_text(cell, &args.get::<String>(0)?)))
        .get("columnWidth", |doc, &cell| value(doc.column_width(cell)?.map(points)))
        .set("columnWidth", |doc, &cell, args| finish(doc.set_column_width(cell, args.get(0)?)))
        .write("insertColumns", |doc, &cell, args| {
            let table = doc.owner_of(doc.owner_of(cell)?)?;
            finish(doc.insert_columns(
                table,
                doc.index_of(cell)?,
                args.get(0)?,
                args.get(1)?,
                args.get(2)?,
            ))
        });
    for class in ["Table", "TableRow", "TableCell"] {
        on_node(api, class)
            .get("shadingColor", |doc, &holder| {
                let fill = |cell| {
                    colors::shown(doc.xml().attribute_at(cell, &["w:tcPr", "w:shd"], "w:fill"))
                };
                value(shared(cells(doc, holder).into_iter().map(fill)))
            })
            .set("shadingColor", |doc, &holder, args| {
                let fill = colors::digits(&args.get::<String>(0)?)?;
                for cell in cells(doc, holder) {
                    let properties = ensure(&mut doc.package.xml, cell, "w:tcPr");
                    doc.set_property(
                        properties,
                        "w:shd",
                        Some(&[("w:val", "clear"), ("w:color", "auto"), ("w:fill", &fill)]),
                    );
                }
                done()
            })
            .get("horizontalAlignment", |doc, &holder| {
                value(
                    shared(
                        paragraphs_in(doc.xml(), holder)
                            .into_iter()
                            .map(|paragraph| doc.paragraph_format(paragraph, "alignment")),
                    )
                    .unwrap_or("Mixed".into()),
                )
            })
            .set("horizontalAlignment", |doc, &holder, args| {
                finish(paragraphs_in(doc.xml(), holder).into_iter().try_for_each(|paragraph| {
                    doc.set_paragraph_format(paragraph, "alignment", args.json(0))
                }))
            });
    }
}

pub fn define(api: &mut Word) {
    for class in ["Body", "Range", "ContentControl", "Table"] {
        on_handle(api, class).get("tables", |_, handle| {
            let handle = handle.clone();
            Listing::of(move |doc| tables(doc, &handle))
        });
    }
    for class in ["Paragraph", "Range"] {
        for name in [
            "parentTable",
            "parentTableOrNullObject",
            "parentTableCell",
            "parentTableCellOrNullObject",
        ] {
            on_span(api, class).get(name, move |doc, &span| {
                let (first, last) = doc.outer_paragraphs(span)?;
                let wanted = if name.contains("Cell") { "w:tc" } else { "w:tbl" };
                found(
                    name,
                    doc.enclosing(first, wanted)
                        .filter(|holder| doc.is_within(last, *holder))
                        .map(Handle::Node),
                )
            });
        }
    }
    for class in ["TableCollection", "TableRowCollection", "TableCellCollection"] {
        collection(api, class);
    }
    define_tables(api);
    define_rows_and_cells(api);
}
