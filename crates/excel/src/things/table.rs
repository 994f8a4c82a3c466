//! A table. Its cells are not part of it: it is made over them, and leaves them behind.

use deskhand_base::Result;
use serde::{Deserialize, Serialize};

use super::{Kind, Site, Thing, changed, pick, told};
use crate::a1::Area;
use crate::bindings;
use crate::sheet::extent;
use deskhand_office::{Class, Collection};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Table {
    pub name: String,
    /// With its header and totals.
    pub area: Option<Area>,
    /// Empty for none.
    pub style: Option<String>,
    pub has_totals: Option<bool>,
    pub is_banded: Option<bool>,
}

impl Table {
    pub fn called(name: &str) -> Self {
        Self { name: name.to_owned(), ..Self::default() }
    }

    /// Its area as it is with or without a row of totals.
    pub fn area_with_totals(&self, has_totals: bool) -> Option<Area> {
        let area = self.area?;
        Some(Area::sized(
            area.first,
            area.height() + u32::from(has_totals) - u32::from(self.has_totals == Some(true)),
            area.width(),
        ))
    }
}

impl Thing for Table {
    const KIND: Kind = Kind::Table;

    async fn read(site: &Site, known: &[Self]) -> Result<Option<Self>> {
        let sheet = site.sheet();
        let Some((table, name)) = pick(
            sheet.ask(|| sheet.handle.tables().items(bindings::Table::NAME)).await?,
            known,
            |it| &it.name,
        ) else {
            return Ok(None);
        };
        let own = || {
            table.load((
                bindings::Table::STYLE,
                bindings::Table::SHOW_TOTALS,
                bindings::Table::SHOW_BANDED_ROWS,
            ))
        };
        let ((style, has_totals, is_banded), area) =
            sheet.ask(|| (own(), extent(&table.get_range()))).await?;
        Ok(Some(Self {
            name,
            area: Some(area),
            style: Some(style.unwrap_or_default()),
            has_totals: Some(has_totals),
            is_banded: Some(is_banded),
        }))
    }

    fn write(site: &Site, from: Option<&Self>, to: Option<&Self>) {
        let (sheet, has_totals) =
            (site.sheet(), |it: Option<&Self>| it.is_some_and(|it| it.has_totals == Some(true)));
        let table = match (from, to.and_then(|to| to.area_with_totals(false))) {
            (Some(from), _) => sheet.handle.tables().get_item(&from.name),
            (None, Some(area)) => sheet.handle.tables().add(&sheet.range(area), true),
            (None, None) => return,
        };
        if has_totals(from) && !has_totals(to) {
            table.set_show_totals(false);
        }
        let Some(to) = to else {
            // Otherwise Excel leaves the style behind as the cells' own formatting.
            table.set_style("");
            return drop(table.convert_to_range());
        };
        if from.is_some_and(|from| from.area_with_totals(false) != to.area_with_totals(false)) {
            to.area_with_totals(has_totals(from) && has_totals(Some(to)))
                .inspect(|&area| table.resize(&sheet.range(area)));
        }
        if has_totals(Some(to)) && !has_totals(from) {
            table.set_show_totals(true);
        }
        changed(from, to, |it| &it.style).inspect(|style| table.set_style(style));
        changed(from, to, |it| &it.is_banded)
            .inspect(|&&is_banded| table.set_show_banded_rows(is_banded));
        if from.is_none_or(|from| from.name != to.name) {
            table.set_name(&to.name);
        }
    }

    fn title(&self) -> String {
        format!("Table “{}”", self.name)
    }

    fn facts(&self) -> Vec<(&'static str, String)> {
        vec![
            ("Name", self.name.clone()),
            ("Range", self.area.iter().map(Area::to_string).collect()),
            ("Style", told(&self.style)),
            ("Totals", told(&self.has_totals)),
            ("Banded rows", told(&self.is_banded)),
        ]
    }
}
