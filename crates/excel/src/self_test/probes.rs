//! What Excel does where Microsoft's documents are silent.

use deskhand_base::text::list;
use deskhand_base::{Failure, Result};
use serde_json::{Value, json};

use super::book;
use crate::Excel;
use crate::a1::Area;
use crate::bindings::Worksheet;
use crate::dates::Calendar;
use crate::edit::{Action, Aspect, Facet, Looks, spell};
use crate::extras;
use crate::grid::{self, Detail};
use crate::sheet::Sheet;
use crate::things::{Print, Thing};
use deskhand_office::Class;
use deskhand_tools::self_test::Probe;

pub fn all(excel: &Excel) -> Vec<Probe> {
    vec![
        Probe::new(
            "Writing “007”, “50%” and “TRUE”",
            "7, 0.5, TRUE",
            excel,
            async |excel| entered(&excel, json!(["007", "50%", "TRUE"]), |_| ()).await,
        ),
        Probe::new("Writing 16 digits as a string", "1234567890123450", excel, async |excel| {
            entered(&excel, json!(["1234567890123456"]), |_| ()).await
        }),
        Probe::new(
            "Writing “007” and “=1” to cells formatted as text",
            "\"007\", \"=1\"",
            excel,
            as_text,
        ),
        Probe::new("Merging cells that hold 1 and 2", "1, \"\"", excel, async |excel| {
            entered(&excel, json!([1, 2]), |sheet| sheet.range(row(2)).merge(Some(false))).await
        }),
        Probe::new("Writing into a spill", "#SPILL!, 9", excel, into_spill),
        Probe::new("Writing to a locked cell", "it is refused as AccessDenied", excel, locked),
        Probe::new("The serial number of 1 January 2000", "36526", excel, async |excel| {
            Ok(book(&excel).await?.calendar.0.to_string())
        })
        .by_hand("It should be 35064 if the workbook uses the 1904 date system."),
        Probe::new("A fill after its pattern is set to None", "none", excel, unfilled),
        Probe::new(
            "A table's header after the table is unstyled and unlisted",
            "none",
            excel,
            unlisted,
        ),
        Probe::new(
            "Sorting a cell with a link from A1 to A2",
            "the links in A2",
            excel,
            sorted_link,
        ),
        Probe::new("The print area after its name is deleted", "none", excel, print_area),
    ]
}

async fn sheet(excel: &Excel) -> Result<Sheet> {
    let book = book(excel).await?;
    let active = book
        .excel
        .batch
        .read(book.excel.root.worksheets().get_active_worksheet().load(Worksheet::ID))
        .await?;
    book.sheets
        .into_iter()
        .find(|sheet| sheet.id == active)
        .ok_or_else(|| Failure::host("no sheet is active"))
}

fn row(cells: u32) -> Area {
    Area::new(1, 1, 1, cells)
}

async fn act(excel: &Excel, act: impl FnOnce(&Sheet) + 'static) -> Result<Sheet> {
    let sheet = sheet(excel).await?;
    let own = sheet.clone();
    sheet.excel.batch.clone().commit(move || act(&own)).await.map(|()| sheet)
}

/// What the first row holds once `values` are written as they are, and `then` has followed.
async fn entered(excel: &Excel, values: Value, then: fn(&Sheet)) -> Result<String> {
    let values = values.as_array().cloned().unwrap_or_default();
    let area = row(values.len() as u32);
    act(excel, move |sheet| sheet.range(area).set_formulas(&[values])).await?;
    let cells = grid::read(&act(excel, then).await?, area, Detail::Values).await?.cells;
    Ok(Vec::from_iter(cells.iter().map(|cell| cell.literal(Calendar::default(), 40))).join(", "))
}

async fn as_text(excel: Excel) -> Result<String> {
    act(&excel, |sheet| sheet.range(row(2)).set_number_format(&[vec![json!("@"); 2]])).await?;
    entered(&excel, json!(["007", "=1"]), |_| ()).await
}

async fn into_spill(excel: Excel) -> Result<String> {
    entered(&excel, json!(["=SEQUENCE(1,2)", null]), |sheet| {
        sheet.range(row(2)).set_formulas(&[vec![Value::Null, json!(9)]])
    })
    .await
}

async fn locked(excel: Excel) -> Result<String> {
    act(&excel, |sheet| sheet.handle.protection().protect(None, None)).await?;
    let written = entered(&excel, json!([1]), |_| ()).await;
    act(&excel, |sheet| sheet.handle.protection().unprotect(None)).await?;
    match written {
        Ok(_) => Ok("it is written".to_owned()),
        Err(failure) if failure.to_string().contains("AccessDenied") => {
            Ok("it is refused as AccessDenied".to_owned())
        }
        Err(failure) => Err(failure),
    }
}

async fn first_fill(sheet: Sheet) -> Result<String> {
    Ok(Looks(vec![Aspect::Fill])
        .read(&sheet, row(1))
        .await?
        .iter()
        .flat_map(|look| look.values())
        .map(|fill| spell(&fill))
        .collect())
}

async fn unfilled(excel: Excel) -> Result<String> {
    let fills = [json!({"pattern": "Solid", "color": "#FF0000"}), json!({"pattern": "None"})];
    let set = |sheet: &Sheet| {
        fills.into_iter().for_each(|fill| {
            sheet.range(row(1)).set_cell_properties(&[vec![json!({"format": {"fill": fill}})]])
        })
    };
    first_fill(act(&excel, set).await?).await
}

async fn unlisted(excel: Excel) -> Result<String> {
    let convert = |sheet: &Sheet| {
        let table = sheet.handle.tables().add(&sheet.range(Area::new(1, 1, 2, 1)), true);
        table.set_style("");
        table.convert_to_range();
    };
    first_fill(act(&excel, convert).await?).await
}

async fn sorted_link(excel: Excel) -> Result<String> {
    let area = Area::new(1, 1, 2, 1);
    let sort = move |sheet: &Sheet| {
        sheet.range(area).set_formulas(&[vec![json!("b")], vec![json!("a")]]);
        let link = json!({"documentReference": area.on(&sheet.name), "textToDisplay": "b"});
        sheet.range(row(1)).set_cell_properties(&[vec![json!({"hyperlink": link})]]);
        Action::Sort(area, vec![(1, false)]).write(sheet);
    };
    Ok(list(extras::attached(&act(&excel, sort).await?, area).await?, 2))
}

async fn print_area(excel: Excel) -> Result<String> {
    act(&excel, |sheet| sheet.handle.page_layout().set_print_area_by_string("A1:B2")).await?;
    let print = Print::default()
        .on(&act(&excel, |sheet| sheet.handle.names().get_item("Print_Area").delete()).await?)
        .await?;
    Ok(print.area.filter(|area| !area.is_empty()).unwrap_or_else(|| "none".to_owned()))
}
