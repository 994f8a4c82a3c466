//! The order of the sheets. It is one thing, because moving one sheet moves others.

use deskhand_base::Result;
use serde::{Deserialize, Serialize};

use super::{Kind, Site, Thing};
use crate::sheet::Sheet;

#[derive(Clone, Serialize, Deserialize)]
pub struct Order {
    pub names: Vec<String>,
}

impl Order {
    pub fn of(sheets: &[Sheet]) -> Self {
        Self { names: sheets.iter().map(|sheet| sheet.name.clone()).collect() }
    }
}

impl Thing for Order {
    const KIND: Kind = Kind::Order;

    async fn read(site: &Site, _: &[Self]) -> Result<Option<Self>> {
        Ok(Some(Self::of(&site.excel.sheets().await?)))
    }

    fn write(site: &Site, from: Option<&Self>, to: Option<&Self>) {
        let (Some(from), Some(to)) = (from, to) else { return };
        let mut names = from.names.clone();
        for (position, name) in to.names.iter().filter(|name| from.names.contains(name)).enumerate()
        {
            if let Some(now) = names.iter().position(|it| it == name).filter(|&now| now != position)
            {
                names[position..=now].rotate_right(1);
                site.excel.root.worksheets().get_item(name).set_position(position as f64);
            }
        }
    }

    fn title(&self) -> String {
        "Sheets".to_owned()
    }

    fn facts(&self) -> Vec<(&'static str, String)> {
        vec![("Order", self.names.join(", "))]
    }
}
