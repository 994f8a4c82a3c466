//! The deck's layouts as the API knows them.

use deskhand_base::{Failure, Result};
use deskhand_office::Collection;

use super::Deck;
use crate::bindings::{SlideLayout, SlideMaster};
use crate::model::pptx::LayoutKey;

#[derive(Default)]
pub struct ApiLayouts {
    layouts: Vec<ApiLayout>,
}

struct ApiLayout {
    key: LayoutKey,
    handle: SlideLayout,
}

impl ApiLayouts {
    pub async fn read(deck: &Deck) -> Result<Self> {
        let masters = deck.presentation.slide_masters().items((SlideMaster::ID, SlideMaster::NAME));
        let masters = deck.batch.read(masters).await?;
        let loads: Vec<_> = masters
            .iter()
            .map(|(master, _)| master.layouts().items((SlideLayout::ID, SlideLayout::NAME)))
            .collect();
        let mut layouts = Vec::new();
        for ((_, (_, master_name)), own) in masters.iter().zip(deck.batch.read(loads).await?) {
            for (handle, (id, name)) in own {
                // The first half of the API's id is the id in the file.
                let id = id.split('#').next().unwrap_or_default().to_owned();
                let key = LayoutKey { id, name, master_name: master_name.clone() };
                layouts.push(ApiLayout { key, handle });
            }
        }
        Ok(Self { layouts })
    }

    pub fn find(&self, key: &LayoutKey) -> Result<SlideLayout> {
        match key.best_match(self.layouts.iter().map(|layout| &layout.key)) {
            Some(index) => Ok(self.layouts[index].handle.clone()),
            None => Err(Failure::invalid(format!(
                "PowerPoint does not list the layout “{}”.",
                key.name
            ))),
        }
    }
}
