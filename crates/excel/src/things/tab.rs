//! A worksheet itself: whether it is there, and its name and view.

use deskhand_base::Result;
use serde::{Deserialize, Serialize};

use super::{Kind, Site, Thing, changed, told};
use crate::a1::Area;
use crate::band::Axis;
use crate::bindings::{Chart, Range, SheetVisibility, Worksheet, WorksheetPositionType};
use crate::fingerprint::Fingerprint;
use crate::grid::{self, flat};
use crate::sheet::{Sheet, SheetRef, area_of};
use deskhand_office::{Class, Collection, Loads};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Tab {
    pub name: Option<String>,
    pub visibility: Option<SheetVisibility>,
    pub color: Option<String>,
    pub has_gridlines: Option<bool>,
    /// The frozen area, or nothing.
    pub frozen: Option<String>,
    /// For adding it: what it is a copy of, and its place, from 0.
    pub copy_of: Option<SheetRef>,
    pub position: Option<u32>,
    /// What deleting it would take along. It is read only where the sheet comes or goes.
    pub stakes: Option<Stakes>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Stakes {
    used: Option<Area>,
    charts: usize,
    contents: Fingerprint,
    /// The formulas on other sheets that refer to it.
    pub dependents: String,
}

impl Tab {
    pub fn called(name: &str) -> Self {
        Self { name: Some(name.to_owned()), ..Self::default() }
    }

    pub fn with_stakes(self) -> Self {
        Self { stakes: Some(Stakes::default()), ..self }
    }
}

impl Stakes {
    async fn read(sheet: &Sheet) -> Result<Self> {
        let (used, charts) =
            sheet.ask(|| (sheet.load_used(true), sheet.handle.charts().items(Chart::NAME))).await?;
        let mut contents = Fingerprint::default();
        for piece in used.map(|used| grid::scan(sheet, used)).transpose()?.into_iter().flatten() {
            contents.add(
                &grid::each(sheet, piece, |range| range.load(Range::FORMULAS).then(flat)).await?,
            );
        }
        Ok(Self {
            used,
            charts: charts.len(),
            contents,
            dependents: sheet.excel.referrers.of(sheet).await?,
        })
    }
}

impl Thing for Tab {
    const KIND: Kind = Kind::Tab;

    async fn read(site: &Site, known: &[Self]) -> Result<Option<Self>> {
        let sheet = site.sheet();
        let loads = || {
            let own = (
                Worksheet::NAME,
                Worksheet::VISIBILITY,
                Worksheet::TAB_COLOR,
                Worksheet::SHOW_GRIDLINES,
            );
            (
                sheet.handle.load(own),
                area_of(sheet.handle.freeze_panes().get_location_or_null_object()),
            )
        };
        let ((name, visibility, color, has_gridlines), frozen) = sheet.ask(loads).await?;
        let stakes = if known.iter().any(|it| it.stakes.is_some()) {
            Some(Stakes::read(&sheet).await?)
        } else {
            None
        };
        let frozen = Some(frozen.map(|area| area.to_string()).unwrap_or_default());
        // A hidden sheet does not tell its colour.
        Ok(Some(Self {
            name: Some(name),
            visibility: Some(visibility),
            color,
            has_gridlines: Some(has_gridlines),
            frozen,
            stakes,
            ..Self::default()
        }))
    }

    fn write(site: &Site, from: Option<&Self>, to: Option<&Self>) {
        let Some(to) = to else {
            let handle = site.sheet().handle;
            // Excel refuses to delete a very hidden sheet.
            if from.is_some_and(|it| it.visibility == Some(SheetVisibility::VeryHidden)) {
                handle.set_visibility(SheetVisibility::Hidden);
            }
            return handle.delete();
        };
        let handle = match (from, &to.copy_of) {
            (Some(_), _) => site.sheet().handle,
            (None, None) => site.excel.root.worksheets().add(to.name.as_deref()),
            (None, Some(original)) => {
                site.excel.presume(original).handle.copy(Some(WorksheetPositionType::End), None)
            }
        };
        changed(from, to, |it| &it.name)
            .filter(|_| from.is_some() || to.copy_of.is_some())
            .inspect(|name| handle.set_name(name));
        to.position
            .filter(|_| from.is_none())
            .inspect(|&position| handle.set_position(position.into()));
        changed(from, to, |it| &it.color).inspect(|color| handle.set_tab_color(color));
        changed(from, to, |it| &it.has_gridlines).inspect(|&&has| handle.set_show_gridlines(has));
        if let Some(frozen) = changed(from, to, |it| &it.frozen) {
            handle.freeze_panes().unfreeze();
            Area::parse(frozen)
                .inspect(|_| handle.freeze_panes().freeze_at(&handle.get_range(Some(frozen))));
        }
        changed(from, to, |it| &it.visibility)
            .inspect(|&&visibility| handle.set_visibility(visibility));
    }

    fn title(&self) -> String {
        format!("Sheet “{}”", told(&self.name))
    }

    fn facts(&self) -> Vec<(&'static str, String)> {
        let stakes = self.stakes.clone().unwrap_or_default();
        vec![
            ("Name", told(&self.name)),
            ("Copy of", self.copy_of.iter().map(|it| it.name.clone()).collect()),
            ("Position", told(&self.position.map(|position| position + 1))),
            ("Visibility", told(&self.visibility)),
            ("Tab colour", told(&self.color)),
            ("Gridlines", told(&self.has_gridlines)),
            (
                "Frozen",
                self.frozen.as_deref().and_then(Area::parse).map(frozen_lines).unwrap_or_default(),
            ),
            ("Values in", stakes.used.iter().map(Area::to_string).collect()),
            ("Charts", told(&Some(stakes.charts).filter(|&charts| charts > 0))),
            ("Used by", stakes.dependents),
        ]
    }
}

/// "row 1 and columns A:B".
fn frozen_lines(area: Area) -> String {
    let bands = [Axis::Rows, Axis::Columns].map(|axis| axis.band(area));
    Vec::from_iter(
        bands.iter().filter(|band| band.count() < band.axis.length()).map(ToString::to_string),
    )
    .join(" and ")
}
