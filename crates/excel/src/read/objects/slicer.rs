//! Reading a slicer and its items.

use deskhand_base::Result;
use deskhand_office::{Class, Collection};

use super::{Identity, ObjectLocation, ReadObject, find_item};
use crate::bindings::{Slicer, SlicerItem};
use crate::edit::objects::SlicerState;
use crate::model::bounds::Point;

/// One of the choices that a slicer offers.
pub struct SlicerChoice {
    /// What Excel selects it by.
    pub key: String,
    /// What the slicer shows for it.
    pub name: String,
}

pub async fn slicer_items(location: &ObjectLocation, slicer: &str) -> Result<Vec<SlicerChoice>> {
    let load = || {
        let slicer = location.sheet().handle.slicers().get_item(slicer);
        slicer.slicer_items().items((SlicerItem::KEY, SlicerItem::NAME))
    };
    let items = location.request.ask(load).await?;
    Ok(items.into_iter().map(|(_, (key, name))| SlicerChoice { key, name }).collect())
}

impl ReadObject for SlicerState {
    async fn read(location: &ObjectLocation, known: &[Self]) -> Result<Option<Self>> {
        let sheet = location.sheet();
        let slicers =
            sheet.ask(|| sheet.handle.slicers().items((Slicer::ID, Slicer::NAME))).await?;
        let Some((slicer, (id, name))) =
            find_item(slicers, known, |Self { id, name, .. }| Identity { id, name })
        else {
            return Ok(None);
        };
        let loads = || {
            let own = (Slicer::CAPTION, Slicer::LEFT, Slicer::TOP, Slicer::IS_FILTER_CLEARED);
            let of_items = (SlicerItem::KEY, SlicerItem::IS_SELECTED);
            (slicer.load(own), slicer.slicer_items().items(of_items))
        };
        let ((caption, left, top, shows_all), items) = sheet.ask(loads).await?;
        let mut selected = Vec::new();
        for (_, (key, is_selected)) in items {
            if is_selected && !shows_all {
                selected.push(key);
            }
        }
        Ok(Some(Self {
            id: Some(id),
            name,
            caption: Some(caption),
            source: None,
            top_left: Some(Point { left, top }),
            selected: Some(selected),
        }))
    }
}
