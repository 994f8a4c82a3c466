//! Excel's part of the shared `export_document`: a sheet or a range as CSV or as a picture.

use deskhand_base::{Failure, Result};
use deskhand_tools::export_document::{Format, PartFormat};
use deskhand_tools::{Context, Rendered};

use crate::Excel;
use crate::model::cell::{Cell, Content};
use crate::model::dates::DateSystem;
use crate::model::limits::{MAX_CELLS, require_at_most};
use crate::read::cells::{self, Detail};
use crate::read::{Book, SheetRange, Used};

const MAX_PICTURE_CELLS: u64 = 20_000;
/// Without this at the start of a CSV file, Excel does not read it as UTF-8.
const BYTE_ORDER_MARK: &str = "\u{FEFF}";

pub fn all(excel: &Excel) -> Vec<PartFormat> {
    vec![PartFormat::new(Format::Csv, excel, csv), PartFormat::new(Format::Png, excel, picture)]
}

/// The part of `reference`, or else of the active sheet, that lies in the used range.
async fn locate(book: &Book, reference: Option<String>, max_cells: u64) -> Result<SheetRange<'_>> {
    let SheetRange { sheet, area } = book.locate(reference.as_deref().unwrap_or("A:XFD")).await?;
    let used = sheet.used_area(Used::Values).await?;
    let Some(area) = used.and_then(|used| used.intersection(area)) else {
        return Err(Failure::invalid(format!("That part of “{}” is empty.", sheet.name)));
    };
    require_at_most(area, max_cells)?;
    Ok(SheetRange { sheet, area })
}

/// The name of what is exported, for the card.
fn label(range: SheetRange) -> String {
    range.address() + if range.sheet.is_hidden() { " (a hidden sheet)" } else { "" }
}

async fn picture(excel: Excel, reference: Option<String>, context: Context) -> Result<Rendered> {
    let book = Book::open(&excel, &context).await?;
    let range = locate(&book, reference, MAX_PICTURE_CELLS).await?;
    let image = book.request.batch.read(range.sheet.range(range.area).get_image()).await?;
    Rendered::from_base64(label(range), &image)
}

async fn csv(excel: Excel, reference: Option<String>, context: Context) -> Result<Rendered> {
    let book = Book::open(&excel, &context).await?;
    let range = locate(&book, reference, MAX_CELLS).await?;
    let failed = |error: String| Failure::host(format!("The CSV could not be written: {error}."));
    let mut writer = csv::WriterBuilder::new()
        .terminator(csv::Terminator::CRLF)
        .from_writer(Vec::from(BYTE_ORDER_MARK));
    for piece in cells::pieces(range.sheet, range.area) {
        let cells = cells::grid(range.sheet, piece, Detail::Values).await?.cells;
        for row in cells.chunks(piece.width() as usize) {
            let fields = row.iter().map(|cell| csv_field(cell, book.date_system));
            writer.write_record(fields).map_err(|error| failed(error.to_string()))?;
        }
    }
    let bytes = writer.into_inner().map_err(|error| failed(error.to_string()))?;
    Ok(Rendered { what: label(range), bytes })
}

/// Numbers keep all their digits. Text that a spreadsheet would run as a formula gets an
/// apostrophe.
fn csv_field(cell: &Cell, date_system: DateSystem) -> String {
    const SIGNS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];
    let text = cell.plain(date_system);
    let would_run = text.starts_with(['\t', '\r', '\n']) || text.trim_start().starts_with(SIGNS);
    if would_run && !matches!(cell.value(), Content::Number(_)) { format!("'{text}") } else { text }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_stays_text_and_a_negative_number_a_number() {
        let written = |content| csv_field(&Cell::unformatted(content), DateSystem::default());
        for text in ["=1+1", " +cmd", "-2", "@A1", "\tx", "＝1"] {
            assert_eq!(written(Content::Text(text.into())), format!("'{text}"));
        }
        assert_eq!(
            [Content::Number(-2.5), Content::Text("a=b".into())].map(written),
            ["-2.5", "a=b"]
        );
    }
}
