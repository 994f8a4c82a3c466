//! What Excel does where Microsoft's documents are silent.

use deskhand_base::text::list;
use deskhand_base::{Failure, FailureKind, Result};
use deskhand_office::Class;
use deskhand_tools::self_test::Probe;
use serde_json::{Value, json};

use crate::Excel;
use crate::apply::queue_command;
use crate::bindings::Worksheet;
use crate::edit::objects::PrintSetup;
use crate::edit::office_record::spell;
use crate::edit::{CellFormat, CellFormats, Command, FormatProperty};
use crate::model::a1::Area;
use crate::model::data::SortKey;
use crate::model::dates::DateSystem;
use crate::plan::undo_losses;
use crate::read::cells::{self, Detail};
use crate::read::objects::ReadObject;
use crate::read::{Book, ReadLayer, Sheet};

const A1: Area = Area::new(1, 1, 1, 1);
const A1_B1: Area = Area::new(1, 1, 1, 2);
const A1_A2: Area = Area::new(1, 1, 2, 1);

pub fn all(excel: &Excel) -> Vec<Probe> {
    vec![
        Probe::new("Writing “007”, “50%” and “TRUE”", "7, 0.5, TRUE", excel, write_strings),
        Probe::new("Writing 16 digits as a string", "1234567890123450", excel, write_digits),
        Probe::new(
            "Writing “007” and “=1” to cells formatted as text",
            "\"007\", \"=1\"",
            excel,
            write_to_text_cells,
        ),
        Probe::new("Merging cells that hold 1 and 2", "1, \"\"", excel, merge_values),
        Probe::new("Writing into a spill", "#SPILL!, 9", excel, write_into_spill),
        Probe::new("Writing to a locked cell", ACCESS_DENIED, excel, write_to_locked_cell),
        Probe::new("The serial number of 1 January 2000", "36526", excel, serial_of_2000)
            .by_hand("It should be 35064 if the workbook uses the 1904 date system."),
        Probe::new("A fill after its pattern is set to None", "none", excel, remove_fill),
        Probe::new(
            "A table's header after the table is unstyled and unlisted",
            "none",
            excel,
            unlist_table,
        ),
        Probe::new("Sorting a cell with a link from A1 to A2", "the links in A2", excel, sort_link),
        Probe::new("The print area after its name is deleted", "none", excel, delete_print_area),
    ]
}

const ACCESS_DENIED: &str = "it is refused as AccessDenied";

async fn active_sheet(excel: &Excel) -> Result<Sheet> {
    let Book { request, sheets, .. } = Book::open_outside_call(excel).await?;
    let load_id = request.workbook.worksheets().get_active_worksheet().load(Worksheet::ID);
    let id = request.batch.read(load_id).await?;
    let active = sheets.into_iter().find(|sheet| sheet.id == id);
    active.ok_or_else(|| Failure::host("no sheet is active"))
}

/// Sends what `queue` queues on the active sheet, in a request of its own, and gives that sheet.
async fn write(excel: &Excel, queue: impl FnOnce(&Sheet) + 'static) -> Result<Sheet> {
    let sheet = active_sheet(excel).await?;
    let target = sheet.clone();
    sheet.request.batch.clone().commit(move || queue(&target)).await?;
    Ok(sheet)
}

/// What the first row holds once `values` are written as they are, and `afterwards` has followed.
async fn enter(excel: &Excel, values: Vec<Value>, afterwards: fn(&Sheet)) -> Result<String> {
    let area = Area::new(1, 1, 1, values.len() as u32);
    write(excel, move |sheet| sheet.range(area).set_formulas(&[values])).await?;
    let sheet = write(excel, afterwards).await?;
    let cells = cells::grid(&sheet, area, Detail::Values).await?.cells;
    Ok(Vec::from_iter(cells.iter().map(|cell| cell.literal(DateSystem::default(), 40))).join(", "))
}

async fn fill_of_a1(sheet: &Sheet) -> Result<String> {
    let formats = CellFormats::only(FormatProperty::Fill).read(sheet, A1).await?;
    Ok(formats.iter().flat_map(CellFormat::values).map(|fill| spell(&fill)).collect())
}

async fn write_strings(excel: Excel) -> Result<String> {
    enter(&excel, vec![json!("007"), json!("50%"), json!("TRUE")], |_| ()).await
}

async fn write_digits(excel: Excel) -> Result<String> {
    enter(&excel, vec![json!("1234567890123456")], |_| ()).await
}

async fn write_to_text_cells(excel: Excel) -> Result<String> {
    write(&excel, |sheet| sheet.range(A1_B1).set_number_format(&[vec![json!("@"); 2]])).await?;
    enter(&excel, vec![json!("007"), json!("=1")], |_| ()).await
}

async fn merge_values(excel: Excel) -> Result<String> {
    enter(&excel, vec![json!(1), json!(2)], |sheet| sheet.range(A1_B1).merge(Some(false))).await
}

async fn write_into_spill(excel: Excel) -> Result<String> {
    let block = |sheet: &Sheet| sheet.range(A1_B1).set_formulas(&[vec![Value::Null, json!(9)]]);
    enter(&excel, vec![json!("=SEQUENCE(1,2)"), Value::Null], block).await
}

async fn write_to_locked_cell(excel: Excel) -> Result<String> {
    write(&excel, |sheet| sheet.handle.protection().protect(None, None)).await?;
    let written = enter(&excel, vec![json!(1)], |_| ()).await;
    write(&excel, |sheet| sheet.handle.protection().unprotect(None)).await?;
    match written {
        Ok(_) => Ok("it is written".to_owned()),
        // A failure has Office's code, which is never localised, only within its message.
        Err(failure) if failure.kind == FailureKind::AccessDenied => Ok(ACCESS_DENIED.to_owned()),
        Err(failure) => Err(failure),
    }
}

async fn serial_of_2000(excel: Excel) -> Result<String> {
    Ok(Book::open_outside_call(&excel).await?.date_system.serial_of_2000.to_string())
}

async fn remove_fill(excel: Excel) -> Result<String> {
    let fill_and_remove = |sheet: &Sheet| {
        for fill in [json!({"pattern": "Solid", "color": "#FF0000"}), json!({"pattern": "None"})] {
            sheet.range(A1).set_cell_properties(&[vec![json!({"format": {"fill": fill}})]]);
        }
    };
    fill_of_a1(&write(&excel, fill_and_remove).await?).await
}

async fn unlist_table(excel: Excel) -> Result<String> {
    let add_and_unlist = |sheet: &Sheet| {
        let table = sheet.handle.tables().add(&sheet.range(A1_A2), true);
        table.set_style("");
        table.convert_to_range();
    };
    fill_of_a1(&write(&excel, add_and_unlist).await?).await
}

async fn sort_link(excel: Excel) -> Result<String> {
    let link_and_sort = |sheet: &Sheet| {
        sheet.range(A1_A2).set_formulas(&[vec![json!("b")], vec![json!("a")]]);
        let link = json!({"documentReference": A1_A2.on(&sheet.name), "textToDisplay": "b"});
        sheet.range(A1).set_cell_properties(&[vec![json!({"hyperlink": link})]]);
        let keys = vec![SortKey { column: 0, is_descending: false }];
        queue_command(&Command::Sort { area: A1_A2, keys }, sheet);
    };
    let sheet = write(&excel, link_and_sort).await?;
    Ok(list(undo_losses::links_and_comments(&sheet, A1_A2).await?, 2))
}

async fn delete_print_area(excel: Excel) -> Result<String> {
    write(&excel, |sheet| sheet.handle.page_layout().set_print_area_by_string("A1:B2")).await?;
    let sheet = write(&excel, |sheet| sheet.handle.names().get_item("Print_Area").delete()).await?;
    let address = PrintSetup::default().read_on(&sheet).await?.print_area.unwrap_or_default();
    Ok(if address.is_empty() { "none".to_owned() } else { address })
}
