//! A sheet or a range as CSV or as a picture.

use deskhand_base::{Failure, Result};

use super::a1::Area;
use super::book::Book;
use super::cell::{Cell, Content};
use super::dates::Calendar;
use super::grid::{self, Detail, MOST_CELLS};
use super::sheet::Sheet;
use deskhand_tools::{Context, Rendered};

pub const MOST_PICTURED: u64 = 20_000;

/// The part of `reference` that has values, and its name for the card.
async fn resolve(
    book: &Book,
    reference: Option<String>,
    most: u64,
) -> Result<(&Sheet, Area, String)> {
    let (sheet, asked) = book.locate(reference.as_deref().unwrap_or("A:XFD")).await?;
    let area = sheet.used().await?.and_then(|used| used.overlap(asked));
    let area =
        area.ok_or_else(|| Failure::invalid(format!("That part of “{}” is empty.", sheet.name)))?;
    grid::refuse_too_many(area, most)?;
    Ok((
        sheet,
        area,
        area.on(&sheet.name) + if sheet.is_hidden() { " (a hidden sheet)" } else { "" },
    ))
}

pub async fn picture(
    excel: crate::Excel,
    reference: Option<String>,
    context: Context,
) -> Result<Rendered> {
    let book = Book::open(&excel, &context).await?;
    let (sheet, area, what) = resolve(&book, reference, MOST_PICTURED).await?;
    Rendered::from_base64(what, &book.excel.batch.read(sheet.range(area).get_image()).await?)
}

pub async fn csv(
    excel: crate::Excel,
    reference: Option<String>,
    context: Context,
) -> Result<Rendered> {
    let book = Book::open(&excel, &context).await?;
    let (sheet, area, what) = resolve(&book, reference, MOST_CELLS).await?;
    let failed = |error: String| Failure::host(format!("The CSV could not be written: {error}."));
    // Without the byte order mark, Excel does not read UTF-8.
    let mut writer = csv::WriterBuilder::new()
        .terminator(csv::Terminator::CRLF)
        .from_writer(Vec::from("\u{FEFF}"));
    for part in grid::pieces(sheet, area, grid::PIECE, "Reading cells") {
        let cells = grid::read(sheet, part, Detail::Values).await?.cells;
        let fields: Vec<String> = cells.iter().map(|cell| field(cell, book.calendar)).collect();
        fields
            .chunks(area.width() as usize)
            .try_for_each(|row| writer.write_record(row))
            .map_err(|error| failed(error.to_string()))?;
    }
    Ok(Rendered { what, bytes: writer.into_inner().map_err(|error| failed(error.to_string()))? })
}

/// Numbers keep all their digits, and text that a spreadsheet would run as a formula gets an apostrophe.
fn field(cell: &Cell, calendar: Calendar) -> String {
    let (text, signs) = (cell.plain(calendar), ['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    let would_run = text.starts_with(['\t', '\r', '\n']) || text.trim_start().starts_with(signs);
    if would_run && !matches!(cell.value(), Content::Number(_)) { format!("'{text}") } else { text }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_stays_text_and_a_negative_number_a_number() {
        let written = |content| field(&Cell::default().holding(content), Calendar::default());
        for text in ["=1+1", " +cmd", "-2", "@A1", "\tx", "＝1"] {
            assert_eq!(written(Content::Text(text.into())), format!("'{text}"));
        }
        assert_eq!(
            [Content::Number(-2.5), Content::Text("a=b".into())].map(written),
            ["-2.5", "a=b"]
        );
    }
}
