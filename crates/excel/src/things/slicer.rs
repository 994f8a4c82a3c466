//! A slicer of a pivot table or a table.

use deskhand_base::Result;
use deskhand_base::text::list;
use serde::{Deserialize, Serialize};

use super::{Kind, Site, Thing, changed, pick, told};
use crate::bindings::{self, SlicerItem};
use deskhand_office::{Class, Collection};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Slicer {
    pub name: String,
    pub caption: Option<String>,
    /// What to make it from: a pivot table's or a table's name, and a field. Excel does not tell that.
    pub source: Option<(String, String)>,
    /// Left and top.
    pub corner: Option<[f64; 2]>,
    /// The keys of its items. None are selected where all show.
    pub selected: Option<Vec<String>>,
}

impl Slicer {
    pub fn called(name: &str) -> Self {
        Self { name: name.to_owned(), ..Self::default() }
    }

    /// The key and the name of each item.
    pub async fn items(&self, site: &Site) -> Result<Vec<(String, String)>> {
        let items = || {
            site.sheet()
                .handle
                .slicers()
                .get_item(&self.name)
                .slicer_items()
                .items((SlicerItem::KEY, SlicerItem::NAME))
        };
        Ok(site.excel.batch.ask(items).await?.into_iter().map(|(_, item)| item).collect())
    }
}

impl Thing for Slicer {
    const KIND: Kind = Kind::Slicer;

    async fn read(site: &Site, known: &[Self]) -> Result<Option<Self>> {
        use bindings::Slicer as Own;
        let sheet = site.sheet();
        let Some((slicer, name)) =
            pick(sheet.ask(|| sheet.handle.slicers().items(Own::NAME)).await?, known, |it| {
                &it.name
            })
        else {
            return Ok(None);
        };
        let own = || slicer.load((Own::CAPTION, Own::LEFT, Own::TOP, Own::IS_FILTER_CLEARED));
        let ((caption, left, top, shows_all), items) = sheet
            .ask(|| {
                (own(), slicer.slicer_items().items((SlicerItem::KEY, SlicerItem::IS_SELECTED)))
            })
            .await?;
        let selected = items
            .into_iter()
            .filter_map(|(_, (key, is_selected))| (is_selected && !shows_all).then_some(key));
        Ok(Some(Self {
            name,
            caption: Some(caption),
            source: None,
            corner: Some([left, top]),
            selected: Some(selected.collect()),
        }))
    }

    fn write(site: &Site, from: Option<&Self>, to: Option<&Self>) {
        let slicer = match (from, to.and_then(|to| to.source.as_ref())) {
            (Some(from), _) => site.sheet().handle.slicers().get_item(&from.name),
            (None, Some((source, field))) => {
                site.excel.root.slicers().add(source, field, Some(&site.reference.name))
            }
            (None, None) => return,
        };
        let Some(to) = to else {
            // Its selection would outlast it as a filter.
            slicer.clear_filters();
            return slicer.delete();
        };
        if let Some(&[left, top]) = changed(from, to, |it| &it.corner) {
            slicer.set_left(left);
            slicer.set_top(top);
        }
        match changed(from, to, |it| &it.selected) {
            Some(keys) if keys.is_empty() => slicer.clear_filters(),
            Some(keys) => slicer.select_items(Some(keys)),
            None => {}
        }
        if from.is_none() {
            slicer.set_name(&to.name);
        }
    }

    fn title(&self) -> String {
        format!("Slicer “{}”", self.name)
    }

    fn facts(&self) -> Vec<(&'static str, String)> {
        let shows = self
            .selected
            .as_ref()
            .map(|keys| if keys.is_empty() { "all".to_owned() } else { list(keys, 10) });
        let field = self
            .source
            .as_ref()
            .map(|(source, field)| format!("{field} of {source}"))
            .or(self.caption.clone());
        vec![
            ("Field", told(&field)),
            ("Shows", told(&shows)),
            ("Place", told(&self.corner.map(|[left, top]| format!("{left:.0}, {top:.0} points")))),
        ]
    }
}
