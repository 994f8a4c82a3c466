//! A sheet or a range as CSV or as a picture.

use deskhand_core::{Failure, Result};

use super::a1::Area;
use super::book::{Book, Sheet};
use super::cell::{Cell, Content};
use super::grid;
use crate::tools::{Context, Rendered};

const MOST_CELLS: u64 = 2_000_000;
const MOST_PICTURED: u64 = 20_000;
const CELLS_AT_ONCE: u32 = 20_000;

/// The part of `reference` that has values, and its name for the card.
async fn resolve<'a>(
    book: &'a Book,
    reference: Option<String>,
    context: &Context,
    most: u64,
) -> Result<(&'a Sheet, Area, String)> {
    let (sheet, asked) = book.resolve(reference.as_deref().unwrap_or("A:XFD"), context.focus.as_deref())?;
    let area = book.used(sheet).await?.and_then(|used| used.overlap(asked));
    let area = area.ok_or_else(|| Failure::invalid(format!("That part of “{}” is empty.", sheet.name)))?;
    if area.cells() > most {
        return Err(Failure::invalid(format!(
            "{area} has {} cells, and this format takes at most {most}.",
            area.cells()
        )));
    }
    Ok((sheet, area, area.on(&sheet.name) + if sheet.is_hidden() { " (a hidden sheet)" } else { "" }))
}

pub async fn picture(reference: Option<String>, context: Context) -> Result<Rendered> {
    let book = Book::open().await?;
    let (sheet, area, what) = resolve(&book, reference, &context, MOST_PICTURED).await?;
    Rendered::from_base64(what, &book.batch.read(sheet.range(area).get_image()).await?)
}

pub async fn csv(reference: Option<String>, context: Context) -> Result<Rendered> {
    let book = Book::open().await?;
    let (sheet, area, what) = resolve(&book, reference, &context, MOST_CELLS).await?;
    let failed = |error: String| Failure::host(format!("The CSV could not be written: {error}."));
    // Without the byte order mark, Excel does not read UTF-8.
    let mut writer = csv::WriterBuilder::new().terminator(csv::Terminator::CRLF).from_writer(Vec::from("\u{FEFF}"));
    let mut rest = Some(area);
    while let Some(part) = rest.map(|rest| rest.corner((CELLS_AT_ONCE / area.width()).max(1), area.width())) {
        let grid = grid::read_one(&book, sheet, part).await?;
        let fields: Vec<String> = part.positions().map(|at| field(grid.at(at))).collect();
        fields
            .chunks(area.width() as usize)
            .try_for_each(|row| writer.write_record(row))
            .map_err(|error| failed(error.to_string()))?;
        rest = area.rows_from(part.last.row + 1);
    }
    Ok(Rendered { what, bytes: writer.into_inner().map_err(|error| failed(error.to_string()))? })
}

/// Numbers keep all their digits, and text that a spreadsheet would run as a formula gets an apostrophe.
fn field(cell: &Cell) -> String {
    match cell.value() {
        Content::Empty => String::new(),
        Content::Number(number) => cell.date.clone().unwrap_or_else(|| number.to_string()),
        Content::Bool(value) => value.to_string().to_uppercase(),
        Content::Error(text) => text.clone(),
        Content::Text(text) | Content::Rich(text) | Content::Formula(text) => {
            let signs = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];
            let would_run = text.starts_with(['\t', '\r', '\n']) || text.trim_start().starts_with(signs);
            if would_run { format!("'{text}") } else { text.clone() }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_stays_text_and_a_negative_number_a_number() {
        let written = |content| field(&Cell { content, ..Cell::default() });
        for text in ["=1+1", " +cmd", "-2", "@A1", "\tx", "＝1"] {
            assert_eq!(written(Content::Text(text.into())), format!("'{text}"));
        }
        assert_eq!([Content::Number(-2.5), Content::Text("a=b".into())].map(written), ["-2.5", "a=b"]);
    }
}
