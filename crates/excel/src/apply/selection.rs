//! Following a link to a range, which changes the view and not the workbook.

use deskhand_base::{Failure, Result};

use crate::Excel;
use crate::read::{Book, SheetRange};

pub async fn select(excel: &Excel, reference: String) -> Result<()> {
    let book = Book::open_outside_call(excel).await?;
    let SheetRange { sheet, area } = book.locate(&reference).await?;
    if sheet.is_hidden() {
        return Err(Failure::invalid(format!("The sheet “{}” is hidden.", sheet.name)));
    }
    sheet.handle.activate();
    sheet.range(area).select();
    book.request.batch.send().await
}
