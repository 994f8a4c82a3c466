//! The slides, masters and layouts of a presentation.

use anyhow::{Context, Result};

use crate::ooxml::{Node, Package};

/// A slide, a layout or a master.
#[derive(Clone)]
pub struct Page {
    /// As Office.js spells it: the id in its list, `#`, and the id that it was created with.
    pub id: String,
    pub name: String,
    pub part: String,
    pub root: Node,
}

pub struct Master {
    pub page: Page,
    pub layouts: Vec<Page>,
}

#[derive(Clone)]
pub struct Slide {
    pub page: Page,
    pub layout: Page,
    pub master: Page,
}

impl Page {
    /// The first half of its id.
    pub fn number(&self) -> u64 {
        self.id.split('#').next().and_then(|number| number.parse().ok()).unwrap_or(0)
    }

    /// Either half of an id may be left out.
    pub fn has_id(&self, wanted: &str) -> bool {
        let (number, creation) = self.id.split_once('#').unwrap_or_default();
        match wanted.split_once('#') {
            Some((wanted, "")) => wanted == number,
            Some(("", wanted)) => wanted == creation,
            _ => wanted == self.id,
        }
    }
}

/// The pages in the list `list` of `part`.
fn read_pages(package: &mut Package, part: &str, list: &str) -> Result<Vec<Page>> {
    let root = package.tree(part)?;
    let relationships = package.relationships(part)?;
    let entries =
        package.xml.child(root, list).into_iter().flat_map(|list| package.xml.children(list));
    let entries: Vec<Node> = entries.collect();
    let read = |entry| {
        let found = relationships
            .iter()
            .find(|link| package.xml.attribute(entry, "r:id") == Some(&link.id));
        let part = found
            .with_context(|| format!("the part {part} is corrupt: it lists a missing part"))?
            .target
            .clone();
        let root = package.tree(&part)?;
        let xml = &package.xml;
        let creation = xml.find(root, "p14:creationId").and_then(|node| xml.attribute(node, "val"));
        let id =
            format!("{}#{}", xml.attribute(entry, "id").unwrap_or("0"), creation.unwrap_or("0"));
        let name = xml.attribute_at(root, &["p:cSld"], "name").unwrap_or_default().to_owned();
        Ok(Page { id, name, part, root })
    };
    entries.into_iter().map(read).collect()
}

pub fn read_masters(package: &mut Package, part: &str) -> Result<Vec<Master>> {
    let mut masters = Vec::new();
    for mut page in read_pages(package, part, "p:sldMasterIdLst")? {
        if let Some(theme) = package.related_tree(&page.part, "theme")?
            && page.name.is_empty()
        {
            page.name = package.xml.attribute(theme, "name").unwrap_or_default().to_owned();
        }
        masters
            .push(Master { layouts: read_pages(package, &page.part, "p:sldLayoutIdLst")?, page });
    }
    Ok(masters)
}

pub fn read_slides(package: &mut Package, part: &str, masters: &[Master]) -> Result<Vec<Slide>> {
    let mut slides = Vec::new();
    for page in read_pages(package, part, "p:sldIdLst")? {
        let wanted = package.related(&page.part, "slideLayout")?.unwrap_or_default();
        let mut layouts = masters
            .iter()
            .flat_map(|master| master.layouts.iter().map(move |layout| (master, layout)));
        let found = layouts.find(|(_, layout)| layout.part.eq_ignore_ascii_case(&wanted));
        let (master, layout) =
            found.with_context(|| format!("the slide {} has no layout", page.part))?;
        slides.push(Slide { page, layout: layout.clone(), master: master.page.clone() });
    }
    Ok(slides)
}
