//! A defined name: of its site's sheet, or of the workbook where the site has none.

use deskhand_base::Result;
use serde::{Deserialize, Serialize};

use super::{Kind, Site, Thing, changed, pick, told};
use crate::bindings::{NamedItem, NamedItemCollection};
use deskhand_office::{Class, Collection};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Name {
    pub name: String,
    pub formula: Option<String>,
    pub is_visible: Option<bool>,
    pub comment: Option<String>,
}

impl Name {
    pub fn called(name: &str) -> Self {
        Self { name: name.to_owned(), ..Self::default() }
    }
}

fn names(site: &Site) -> NamedItemCollection {
    if site.reference.name.is_empty() {
        site.excel.root.names()
    } else {
        site.sheet().handle.names()
    }
}

impl Thing for Name {
    const KIND: Kind = Kind::Name;

    async fn read(site: &Site, known: &[Self]) -> Result<Option<Self>> {
        let batch = &site.excel.batch;
        let Some((item, name)) =
            pick(batch.ask(|| names(site).items(NamedItem::NAME)).await?, known, |it| &it.name)
        else {
            return Ok(None);
        };
        let (formula, is_visible, comment) = batch
            .ask(|| item.load((NamedItem::FORMULA, NamedItem::VISIBLE, NamedItem::COMMENT)))
            .await?;
        Ok(Some(Self {
            name,
            formula: formula.as_str().map(str::to_owned),
            is_visible: Some(is_visible),
            comment: Some(comment),
        }))
    }

    fn write(site: &Site, from: Option<&Self>, to: Option<&Self>) {
        match (from, to) {
            (Some(from), None) => names(site).get_item(&from.name).delete(),
            (None, Some(Self { name, formula: Some(formula), is_visible, comment })) => {
                let item = names(site).add_by_string(
                    name,
                    formula,
                    comment.as_deref().filter(|it| !it.is_empty()),
                );
                is_visible.filter(|is| !is).inspect(|_| item.set_visible(false));
            }
            (_, Some(to)) => {
                changed(from, to, |it| &it.formula).inspect(|formula| {
                    names(site).get_item(&to.name).set_formula(formula.as_str().into())
                });
            }
            (None, None) => {}
        }
    }

    fn title(&self) -> String {
        format!("Name “{}”", self.name)
    }

    fn facts(&self) -> Vec<(&'static str, String)> {
        vec![("Refers to", told(&self.formula))]
    }
}
