//! Which layout a tool's arguments mean, and new slides on it.

use std::rc::Rc;

use deskhand_base::text::list;
use deskhand_base::{Failure, Result};
use deskhand_ooxml::Element;

use super::Draft;
use crate::describe::quoted_name;
use crate::model::pptx::{Layout, SlideXml, create};

fn is_same_name(own: &str, typed: &str) -> bool {
    own.trim().to_lowercase() == typed.trim().to_lowercase()
}

fn has_master_named(layout: &Layout, typed: &str) -> bool {
    layout.key.master_name.eq_ignore_ascii_case(typed.trim())
}

fn mention(layout: &Rc<Layout>) -> String {
    let key = &layout.key;
    format!("{} of {} (id {})", quoted_name(&key.name), quoted_name(&key.master_name), key.id)
}

impl Draft<'_> {
    /// The layout with a name or an id. Where several masters have it, that of `neighbor` is meant,
    /// unless `master` names another.
    pub fn find_layout(
        &self,
        wanted: &str,
        master: Option<&str>,
        neighbor: Option<&SlideXml>,
    ) -> Result<Rc<Layout>> {
        let all = &self.whole_file()?.layouts;
        let is_wanted = |layout: &&Rc<Layout>| {
            (is_same_name(&layout.key.name, wanted) || layout.key.id == wanted)
                && master.is_none_or(|master| is_same_name(&layout.key.master_name, master))
        };
        let mut found: Vec<&Rc<Layout>> = all.iter().filter(is_wanted).collect();
        if let Some(neighbor) = neighbor
            && found.iter().any(|layout| layout.has_same_master(&neighbor.layout))
        {
            found.retain(|layout| layout.has_same_master(&neighbor.layout));
        }
        let name = quoted_name(wanted);
        match found[..] {
            [only] => Ok(only.clone()),
            [] => {
                let of_master = master.map(|master| format!(" of {}", quoted_name(master)));
                let message =
                    format!("There is no layout {name}{}.", of_master.unwrap_or_default());
                let layouts = list(all.iter().map(mention), 80);
                Err(Failure::invalid(message).advise(format!("The layouts are {layouts}.")))
            }
            _ => {
                let layouts = list(found.into_iter().map(mention), 20);
                Err(Failure::invalid(format!("Several layouts are called {name}."))
                    .advise(format!("Give master, or the id as layout: {layouts}.")))
            }
        }
    }

    /// The layout of a master that has the same type as `like`, such as "Two Content", whatever its
    /// name is there.
    pub fn layout_of_same_type(&self, like: &Layout, master: &str) -> Result<Option<Rc<Layout>>> {
        let Some(kind) = like.xml.attr("type") else { return Ok(None) };
        let mut layouts = self.whole_file()?.layouts.iter();
        let same =
            layouts.find(|own| own.xml.attr("type") == Some(kind) && has_master_named(own, master));
        Ok(same.cloned())
    }

    /// An empty slide to follow the first `slides_before`, with the footers of its neighbor. By
    /// default it has the neighbor's master, and the layout with a title and content.
    pub fn new_slide(
        &self,
        slides_before: usize,
        layout: Option<&str>,
        master: Option<&str>,
    ) -> Result<SlideXml> {
        let neighbor = self.deck.slides.get(slides_before.saturating_sub(1));
        let neighbor = neighbor.map(|slide| self.files.slide(&slide.id)).transpose()?;
        let is_of_master = |layout: &&Rc<Layout>| match (master, &neighbor) {
            (Some(master), _) => has_master_named(layout, master),
            (None, Some(neighbor)) => layout.has_same_master(&neighbor.layout),
            (None, None) => true,
        };
        let mut candidates = self.whole_file()?.layouts.iter().filter(is_of_master);
        let with_content = candidates.clone().find(|own| own.xml.attr("type") == Some("obj"));
        let default_id = with_content.or(candidates.next()).map(|own| own.key.id.as_str());
        let wanted = layout.or(default_id).unwrap_or_default();
        let layout = self.find_layout(wanted, master, neighbor.as_ref())?;
        Ok(create::slide(&layout, neighbor.as_ref()))
    }
}
