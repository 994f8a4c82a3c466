//! Deleting, stacking and grouping shapes, and giving a slide another layout, each as PowerPoint does it.

use std::rc::Rc;

use deskhand_base::{Failure, Result};

use super::canvas::stands_for;
use super::geometry::{transform, transform_mut};
use super::{Canvas, Frame, Item, Kind, Layout, Xml, fresh, items_of};

/// Without the effects on these shapes, and without the steps of the timeline that held only those.
fn unanimate(slide: &mut Xml, ids: &[String]) {
    let names = |xml: &Xml| xml.attr("spid").is_some_and(|id| ids.iter().any(|it| it == id));
    let Some(timing) = slide.at_mut("timing").filter(|it| it.all().any(names)) else { return };
    let is_effect = |it: &Xml| {
        it.attr_at("cTn", "presetClass").is_some() || matches!(it.name(), "video" | "audio")
    };
    let is_triggered =
        |it: &Xml| it.is("seq") && it.at("cTn/stCondLst").is_some_and(|it| it.all().any(names));
    timing.prune(&|it| {
        names(it) && it.name().starts_with("bld")
            || is_effect(it) && it.all().any(names)
            || is_triggered(it)
    });
    let is_spent = |it: &Xml| {
        it.at("cTn/childTnLst").is_some_and(|it| it.children.is_empty())
            || it.is("bldLst") && it.children.is_empty()
    };
    // Pruning cannot remove the root.
    while timing.all().skip(1).any(is_spent) {
        timing.prune(&is_spent);
    }
    slide
        .children
        .retain(|it| !it.is("timing") || it.find("cTn").is_some() && !it.all().any(names));
}

/// Whether a placeholder of a layout can take what one of a slide holds.
fn suits(place: &Item, item: &Item) -> bool {
    let is_text =
        |it: &Item| matches!(it.role, Some("body" | "subTitle" | "obj")) && it.xml.is("sp");
    let holds = match item.kind {
        Kind::Table => "tbl",
        Kind::Chart => "chart",
        Kind::Picture => "pic",
        _ => "",
    };
    place.family() == item.family()
        && (place.family() != Some("body")
            || [item.role, Some("obj"), Some(holds)].contains(&place.role)
                && (item.xml.is("sp") || place.role != Some("body"))
            || is_text(place) && is_text(item))
}

impl Canvas {
    /// Deletes a shape with its animations. Its group shrinks, or goes if it is left empty.
    pub fn discard(&mut self, id: &str) {
        let items = self.items();
        // Not `item`, which trims the id and so could lead from a group back to its member.
        let Some(item) = items.iter().find(|it| it.id == id) else { return };
        let groups = Vec::from_iter(item.path().into_iter().rev().map(str::to_owned));
        if let Some(group) = groups.first().filter(|group| {
            items.iter().all(|it| it.id == *group || it.is_within(id) || !it.is_within(group))
        }) {
            return self.discard(group);
        }
        let ids =
            Vec::from_iter(items.iter().filter(|it| it.is_within(id)).map(|it| it.id.to_owned()));
        self.remove(id);
        self.refit(groups);
        self.part.xml.prune(&|it| {
            matches!(it.name(), "stCxn" | "endCxn")
                && ids.iter().any(|id| it.attr("id") == Some(id))
        });
        unanimate(&mut self.part.xml, &ids);
    }

    /// Moves a shape to this place among those beside it, counted from the back.
    pub fn restack(&mut self, id: &str, place: usize) {
        let Some(parent) = self.parent_mut(id) else { return };
        let Some(at) = parent.children.iter().position(|it| stands_for(it, id)) else { return };
        let shape = parent.children.remove(at);
        let first = parent.children.iter().position(|it| it.is("grpSpPr")).map_or(0, |at| at + 1);
        let end =
            parent.children.iter().position(|it| it.is("extLst")).unwrap_or(parent.children.len());
        parent.children.insert(first.saturating_add(place).min(end), shape);
    }

    /// The group takes the place of its foremost member. Gives its id.
    pub fn group(&mut self, ids: &[String]) -> Result<String> {
        let items = ids.iter().map(|id| self.item(id)).collect::<Result<Vec<_>>>()?;
        if ids.len() < 2
            || items
                .iter()
                .any(|it| it.role.is_some() || it.kind == Kind::Table || !it.groups.is_empty())
        {
            return Err(Failure::invalid(
                "A group takes two or more shapes, and no placeholder, table or member of another group.",
            ));
        }
        let (id, stack) = (self.free_id(), self.stack());
        let mut group = fresh::group(id, &format!("Group {}", id - 1));
        Frame::around(items.iter().map(|it| it.frame)).write_group(&mut group);
        group
            .children
            .extend(stack.iter().filter(|it| ids.contains(it)).filter_map(|it| self.remove(it)));
        self.add(group);
        let foremost = stack.iter().rposition(|it| ids.contains(it)).unwrap_or(0);
        self.restack(&id.to_string(), (foremost + 1).saturating_sub(ids.len()));
        Ok(id.to_string())
    }

    pub fn ungroup(&mut self, id: &str) -> Result<()> {
        let item = self.item(id)?;
        if item.kind != Kind::Group || !item.groups.is_empty() {
            return Err(Failure::invalid(format!("Shape {id} is no group, or is inside another.")));
        }
        let group = item.xml.clone();
        let mut members = group.children.clone();
        members.retain(|it| !matches!(it.name(), "nvGrpSpPr" | "grpSpPr" | "extLst"));
        for member in &mut members {
            let Some(frame) = Frame::of(member) else { continue };
            frame.out_of(&group).write(member);
            for flip in ["flipH", "flipV"]
                .iter()
                .filter(|name| transform(&group).and_then(|it| it.flag(name)) == Some(true))
            {
                let own = transform_mut(member);
                own.set(flip, u8::from(own.flag(flip) != Some(true)));
            }
            if let Some(fill) = group.at("grpSpPr").and_then(Xml::fill) {
                member
                    .named_mut("spPr")
                    .filter(|it| it.at("grpFill").is_some())
                    .for_each(|it| _ = it.put(fill.clone()));
            }
        }
        if let Some(parent) = self.parent_mut(id) {
            let at = parent.children.iter().position(|it| stands_for(it, id)).unwrap_or(0);
            parent.children.splice(at..=at, members);
        }
        unanimate(&mut self.part.xml, &[id.to_owned()]);
        Ok(())
    }

    /// Placeholders move to those of the layout. One that finds none goes if it is empty, and otherwise stays where it is.
    pub fn apply_layout(&mut self, layout: &Rc<Layout>) {
        let (old, mut free) = (self.clone(), items_of(&layout.xml, &[]));
        free.retain(|it| it.role.is_some());
        let mut items = old.items();
        items.retain(|it| it.role.is_some());
        items.sort_by_key(Item::is_empty_placeholder);
        for item in items {
            let same = free.iter().position(|it| it.role == item.role && suits(it, &item));
            let Some(at) = same.or(free.iter().position(|it| suits(it, &item))) else {
                match self.shape_mut(item.id).filter(|_| !item.is_empty_placeholder()) {
                    Some(shape) => item.frame.write(shape),
                    None => self.discard(item.id),
                }
                continue;
            };
            let (place, own) = (
                free.remove(at),
                self.shape_mut(item.id).and_then(|it| it.find_mut(&|it| it.is("ph"))),
            );
            if let Some((own, role)) = own.zip(place.placeholder()) {
                own.attributes = role.attributes.clone();
                own.unset("hasCustomPrompt");
            }
        }
        for (place, role) in free
            .iter()
            .filter(|it| !it.is_furniture())
            .filter_map(|it| Some((it, it.placeholder()?)))
        {
            self.add(fresh::placeholder(self.free_id(), place.name, role.clone()));
        }
        self.layout = layout.clone();
    }
}

#[test]
fn a_timeline_that_is_itself_a_spent_step_is_dropped() {
    let mut slide = Xml::of(
        r#"<p:sld><p:timing><p:cTn><p:childTnLst/></p:cTn><p:spTgt spid="2"/></p:timing></p:sld>"#,
    );
    unanimate(&mut slide, &["2".to_owned()]);
    assert!(slide.children.is_empty());
}
