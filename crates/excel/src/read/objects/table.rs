//! Reading a table.

use deskhand_base::Result;
use deskhand_office::{Class, Collection};

use super::{Identity, ObjectLocation, ReadObject, find_item};
use crate::bindings::Table;
use crate::edit::objects::TableState;
use crate::read::load_area;

impl ReadObject for TableState {
    async fn read(location: &ObjectLocation, known: &[Self]) -> Result<Option<Self>> {
        let sheet = location.sheet();
        let tables = sheet.ask(|| sheet.handle.tables().items((Table::ID, Table::NAME))).await?;
        let Some((table, (id, name))) =
            find_item(tables, known, |Self { id, name, .. }| Identity { id, name })
        else {
            return Ok(None);
        };
        let loads = || {
            let own = table.load((Table::STYLE, Table::SHOW_TOTALS, Table::SHOW_BANDED_ROWS));
            (own, load_area(&table.get_range()))
        };
        let ((style, has_totals, has_banded_rows), area) = sheet.ask(loads).await?;
        Ok(Some(Self {
            id: Some(id),
            name,
            area: Some(area),
            style: Some(style.unwrap_or_default()),
            has_totals: Some(has_totals),
            has_banded_rows: Some(has_banded_rows),
        }))
    }
}
