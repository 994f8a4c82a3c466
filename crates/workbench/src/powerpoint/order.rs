//! The presentation's lists of masters and slides: adding to them, and deleting a slide.

use super::slides::{read_masters, read_slides};
use super::{Deck, Selection};
use crate::ooxml::Node;
use crate::protocol::{Error, Result};

/// The lists that a presentation starts with, in the schema's order.
const LISTS: [&str; 4] =
    ["p:sldMasterIdLst", "p:notesMasterIdLst", "p:handoutMasterIdLst", "p:sldIdLst"];

impl Deck {
    /// One of [`LISTS`], which is added if it is missing.
    pub(super) fn list(&mut self, name: &str) -> Node {
        self.package.touch(&self.part);
        let xml = &mut self.package.xml;
        xml.declare(self.root, "r");
        xml.child(self.root, name).unwrap_or_else(|| {
            let list = xml.element(name, &[]);
            match LISTS
                .iter()
                .take_while(|other| **other != name)
                .filter_map(|earlier| xml.child(self.root, earlier))
                .last()
            {
                Some(earlier) => xml.insert_after(earlier, list),
                None => xml.prepend(self.root, list),
            }
            list
        })
    }

    /// Masters and layouts share one series of ids.
    pub(super) fn list_master(&mut self, part: &str) -> Result<()> {
        let pages =
            self.masters.iter().flat_map(|master| master.layouts.iter().chain([&master.page]));
        let last = pages.map(|page| page.number()).max().unwrap_or(0).max(i32::MAX as u64);
        let id = self.package.link(&self.part, "slideMaster", part)?;
        let root = self.package.tree(part)?;
        let list = self.list("p:sldMasterIdLst");
        let xml = &mut self.package.xml;
        let entry = xml.element("p:sldMasterId", &[("r:id", &id)]);
        xml.append(list, entry);
        let layouts: Vec<Node> =
            xml.descendants(root).filter(|node| xml.is(*node, "p:sldLayoutId")).collect();
        for (node, number) in [entry].into_iter().chain(layouts).zip(last + 1..) {
            xml.set_attribute(node, "id", &number.to_string());
        }
        self.package.touch(part);
        self.masters = read_masters(&mut self.package, &self.part)?;
        Ok(())
    }

    pub(super) fn list_notes_master(&mut self, part: &str) -> Result<()> {
        let id = self.package.link(&self.part, "notesMaster", part)?;
        let list = self.list("p:notesMasterIdLst");
        let entry = self.package.xml.element("p:notesMasterId", &[("r:id", &id)]);
        self.package.xml.append(list, entry);
        Ok(())
    }

    /// The slide joins the section of its neighbour. A deleted slide's id is not used again.
    pub(super) fn list_slide(&mut self, part: &str, at: usize) -> Result<()> {
        let number = (self.slides.iter().map(|slide| slide.page.number()).max().unwrap_or(255) + 1)
            .to_string();
        let id = self.package.link(&self.part, "slide", part)?;
        let list = self.list("p:sldIdLst");
        let xml = &mut self.package.xml;
        let sections = xml.find(self.root, "p14:sldIdLst");
        let entries = [
            ("p:sldId", Some(list), &[("id", &*number), ("r:id", &*id)][..]),
            ("p14:sldId", sections, &[("id", &*number)]),
        ];
        for (name, first_list, attributes) in entries {
            let Some(first_list) = first_list else { continue };
            let entry = xml.element(name, attributes);
            let earlier =
                xml.descendants(self.root).filter(|node| xml.is(*node, name)).take(at).last();
            match earlier {
                Some(earlier) => xml.insert_after(earlier, entry),
                None => xml.prepend(first_list, entry),
            }
        }
        self.slides
            .push(read_slides(&mut self.package, &self.part, &self.masters)?.swap_remove(at));
        self.order.insert(at, self.slides.len() - 1);
        Ok(())
    }

    /// It joins the section of the slide that it then follows.
    pub(super) fn move_slide(&mut self, slide: usize, to: usize) -> Result<()> {
        let from = self.place_of(slide)?;
        let number = self.slides[slide].page.number();
        if to >= self.order.len() {
            return Err(Error::invalid_argument("There is no such place in the presentation."));
        }
        self.order.remove(from);
        self.order.insert(to, slide);
        self.package.touch(&self.part);
        let xml = &mut self.package.xml;
        for name in ["p:sldId", "p14:sldId"] {
            let (own, others): (Vec<Node>, Vec<Node>) = xml
                .descendants(self.root)
                .filter(|node| xml.is(*node, name))
                .partition(|node| xml.number(*node, "id") == Some(number));
            if let Some((&own, &neighbour)) = own.first().zip(others.get(to.saturating_sub(1)))
                && from != to
            {
                xml.detach(own);
                if to == 0 {
                    xml.insert_before(neighbour, own)
                } else {
                    xml.insert_after(neighbour, own)
                }
            }
        }
        Ok(())
    }

    /// A slide's place in the show, from 0. It fails for one that has been deleted.
    pub(super) fn place_of(&self, slide: usize) -> Result<usize> {
        self.order.iter().position(|other| *other == slide).ok_or_else(Error::not_found)
    }

    /// Links to it go too, as do its notes and whatever else only it used.
    pub(super) fn delete_slide(&mut self, slide: usize) -> Result<()> {
        let place = self.place_of(slide)?;
        let page = self.slides[slide].page.clone();
        let parts = self.package.reachable()?;
        self.order.remove(place);
        let others = self.order.iter().map(|other| self.slides[*other].page.part.clone());
        for source in others.chain([self.part.clone()]).collect::<Vec<_>>() {
            for link in
                self.package.relationships(&source)?.iter().filter(|link| link.target == page.part)
            {
                self.package.unlink(&source, &link.id)?;
            }
        }
        let number = Some(page.number());
        self.package.xml.detach_all(self.root, |xml, node| {
            xml.is(node, "p14:sldId") && xml.number(node, "id") == number
        });
        self.package.prune(&parts)?;
        if self.selection.slides.contains(&slide) {
            let next = self.order.get(place).or(self.order.last());
            self.selection =
                Selection { slides: next.copied().into_iter().collect(), ..Selection::default() };
        }
        Ok(())
    }
}
