//! Reading the order of the sheets.

use deskhand_base::Result;

use super::{ObjectLocation, ReadObject};
use crate::edit::objects::SheetOrder;
use crate::read::Sheet;

pub fn order_of(sheets: &[Sheet]) -> SheetOrder {
    SheetOrder { sheets: sheets.iter().map(Sheet::reference).collect() }
}

impl ReadObject for SheetOrder {
    async fn read(location: &ObjectLocation, _: &[Self]) -> Result<Option<Self>> {
        Ok(Some(order_of(&location.request.sheets().await?)))
    }
}
