//! The calls that insert paragraphs, tables, rows and section breaks.

use deskhand_base::{Failure, Result};

use super::Exchange;
use crate::apply::session::{Calls, WriteContext, document_changed};
use crate::bindings::{
    self, BreakType, ParagraphInsertBreakLocation, ParagraphInsertOoxmlLocation,
    ParagraphInsertParagraphLocation, ParagraphInsertTextLocation, TableInsertParagraphLocation,
    TableRowInsertRowsLocation,
};
use crate::edit::BlockSource;
use crate::model::ParagraphId;

/// The paragraph at whose start new blocks go. At a fixed end it is, or becomes, the last of them.
enum Target<'a> {
    Existing(&'a bindings::Paragraph),
    /// A new paragraph after this one.
    NewAfter(&'a bindings::Paragraph),
    /// A new paragraph above the table that this one is in.
    NewAboveTable(&'a bindings::Paragraph),
}

impl<'a> Target<'a> {
    fn of(context: &'a WriteContext, exchange: &Exchange) -> Result<Self> {
        let Exchange { present, span, .. } = exchange;
        if exchange.removes_something() {
            let next = if exchange.has_fixed_end { present.last() } else { present.following() };
            return Ok(Self::Existing(context.handle(next)?));
        }
        // The paragraphs of the span are tracked as deleted, and some may be in a table.
        let container = context.paragraph(span.previous()).container;
        let is_beside = |id: &ParagraphId| context.paragraph(*id).container == container;
        let beside = span.ids().take_while(is_beside).last();
        Ok(match (exchange.has_fixed_end, beside) {
            (false, Some(_)) if !is_beside(&span.following()) => {
                Self::Existing(context.handle(span.first())?)
            }
            (false, _) => Self::Existing(context.handle(span.following())?),
            (true, Some(last)) => Self::NewAfter(context.handle(last)?),
            (true, None) if span.range.start > 0 => {
                Self::NewAfter(context.handle(span.previous())?)
            }
            (true, None) => Self::NewAboveTable(context.handle(span.first())?),
        })
    }

    /// Queues the insertion of the paragraph, if it is a new one.
    fn make(self) -> bindings::Paragraph {
        match self {
            Self::Existing(paragraph) => paragraph.clone(),
            Self::NewAfter(previous) => {
                previous.insert_paragraph("", ParagraphInsertParagraphLocation::After)
            }
            Self::NewAboveTable(inside) => {
                inside.parent_table().insert_paragraph("", TableInsertParagraphLocation::Before)
            }
        }
    }
}

pub(super) fn insert<'a>(
    context: &'a WriteContext,
    exchange: &Exchange<'a>,
    calls: &mut Calls<'a>,
) -> Result<()> {
    let &Exchange { new, has_fixed_end, .. } = exchange;
    match &new.source {
        BlockSource::Rows { values, is_above: true, .. } => {
            let location = TableRowInsertRowsLocation::Before;
            insert_rows(context, exchange.present.following(), location, values, calls)?;
        }
        BlockSource::Rows { values, is_above: false, .. } => {
            let location = TableRowInsertRowsLocation::After;
            insert_rows(context, exchange.span.previous(), location, values, calls)?;
        }
        BlockSource::Xml(package) | BlockSource::TableOfContents(package) => {
            let target = Target::of(context, exchange)?;
            // The XML's last paragraph joins the target, and loses its own formatting (office-js
            // #2914). So an empty one is added, unless the target is to be the last.
            let xml = package.open()?.joined(if has_fixed_end { "" } else { "<w:p/>" });
            calls
                .add(move || target.make().insert_ooxml(&xml, ParagraphInsertOoxmlLocation::Start));
        }
        BlockSource::SectionBreak => {
            let target = Target::of(context, exchange)?;
            if has_fixed_end {
                return Err(Failure::invalid("A section break needs a paragraph after it."));
            }
            let location = ParagraphInsertBreakLocation::Before;
            calls.add(move || target.make().insert_break(BreakType::SectionNext, location));
        }
        BlockSource::Blank => {
            let target = Target::of(context, exchange)?;
            let (above, in_target) =
                new.paragraphs.split_at(new.paragraphs.len() - usize::from(has_fixed_end));
            calls.add(move || {
                let target = target.make();
                for paragraph in above {
                    target.insert_paragraph(
                        &paragraph.text,
                        ParagraphInsertParagraphLocation::Before,
                    );
                }
                for paragraph in in_target.iter().filter(|paragraph| !paragraph.text.is_empty()) {
                    target.insert_text(&paragraph.text, ParagraphInsertTextLocation::Start);
                }
            });
        }
    }
    Ok(())
}

/// Inserts rows beside the row of the paragraph `model`, each with as many cells as that has.
fn insert_rows<'a>(
    context: &'a WriteContext,
    model: ParagraphId,
    location: TableRowInsertRowsLocation,
    values: &[Vec<String>],
    calls: &mut Calls<'a>,
) -> Result<()> {
    let handle = context.handle(model)?;
    let model_cell = context.paragraph(model).cell.ok_or_else(document_changed)?;
    let cells =
        context.index.story(model.story).paragraphs.iter().filter_map(|entry| entry.paragraph.cell);
    let columns = cells.filter(|cell| cell.is_in_row_of(model_cell)).map(|cell| cell.column);
    let width = columns.max().unwrap_or(1);
    let mut values = values.to_vec();
    for row in &mut values {
        row.resize(width, String::new());
    }
    calls.add(move || {
        handle.parent_table_cell().parent_row().insert_rows(
            location,
            values.len() as f64,
            Some(&values),
        )
    });
    Ok(())
}
