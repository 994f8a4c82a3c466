//! Merging the shapes of a slide: which there are, their properties, their groups and their order.

use std::collections::HashMap;
use std::rc::Rc;

use deskhand_base::changes::Keep;
use deskhand_ooxml::{Element, Xml};

use super::{MergedSlide, Merger, SlideMerge, shell};
use crate::Sides;
use crate::animations::remove_animations;
use crate::reorder::{Move, fewest_moves, index_after, merge_order, moved_ids};
use crate::slide::stands_for;
use crate::{DrawingXml, Frame, Layout, ResolvedShape, ShapeKind, SlideXml, digest};

/// A state of the slide, with its shapes at hand.
pub(super) struct State<'a> {
    pub slide: &'a SlideXml,
    pub shapes: Vec<ResolvedShape<'a>>,
    indexes: HashMap<&'a str, usize>,
}

impl<'a> State<'a> {
    fn new(slide: &'a SlideXml) -> Self {
        let shapes = slide.shapes();
        let indexes = shapes.iter().enumerate().rev().map(|(index, shape)| (shape.id, index));
        Self { slide, indexes: indexes.collect(), shapes }
    }

    pub fn shape(&self, id: &str) -> Option<&ResolvedShape<'a>> {
        self.shapes.get(*self.indexes.get(id)?)
    }

    /// The ids of the shapes that are directly in a group, or with `None` in none.
    fn members(&self, group_id: Option<&str>) -> Vec<String> {
        let is_member = |shape: &&ResolvedShape| shape.group_ids().pop().as_deref() == group_id;
        self.shapes.iter().filter(is_member).map(|shape| shape.id.to_owned()).collect()
    }

    /// The groups that `other` lacks although it has some of their members, outermost first.
    fn groups_dissolved_in(&self, other: &State) -> Vec<String> {
        let survives = |shape: &ResolvedShape| other.shape(shape.id).is_some();
        let is_dissolved = |group: &&ResolvedShape| {
            let mut members = self.shapes.iter().filter(|shape| shape.is_in_group(group.id));
            group.kind == ShapeKind::Group && !survives(group) && members.any(survives)
        };
        self.shapes.iter().filter(is_dissolved).map(|group| group.id.to_owned()).collect()
    }

    /// A digest of a shape, with its members and its place.
    fn look(&self, id: &str) -> String {
        digest::of_slide(self.slide, Some(&[id.to_owned()]))
    }
}

impl Merger<'_> {
    pub(super) fn merge_shapes(
        &self,
        mut sides: Sides<SlideXml>,
        layout: Rc<Layout>,
        SlideMerge { unclear_ids, adds_in_front, .. }: &SlideMerge,
    ) -> MergedSlide {
        if sides.theirs.part.xml == sides.base.part.xml {
            let slide = SlideXml { layout, ..sides.ours };
            return MergedSlide { slide, missing: Vec::new() };
        }
        let grouped = sides.ours.clone();
        let new_groups = ungroup_what_we_regrouped(&mut sides);
        let states = sides.as_ref().map(State::new);
        let states = states.as_ref();
        let mut slide = SlideXml { layout, ..sides.theirs.clone() };
        self.merge_page(sides.as_ref(), &mut slide);

        let mut missing = Vec::new();
        for shape in &states.base.shapes {
            let is_found = match states.map(|state| state.shape(shape.id)) {
                Sides { ours: None, .. } => {
                    self.delete(shape, states, &mut slide);
                    !unclear_ids.iter().any(|id| id == shape.id)
                }
                Sides { ours: Some(ours), theirs: Some(theirs), .. } => {
                    self.change(Sides { base: shape, ours, theirs }, states, &mut slide)
                }
                // A change within a group is put down to the member.
                Sides { ours: Some(ours), theirs: None, .. } => {
                    shape.kind == ShapeKind::Group
                        || digest::is_same_shape(states.base.slide, shape, states.ours.slide, ours)
                }
            };
            if !is_found {
                missing.push(shape.name.to_owned());
            }
        }
        for shape in states.ours.shapes.iter().filter(|own| states.base.shape(own.id).is_none()) {
            add(shape, states, *adds_in_front, &mut slide);
        }
        self.merge_frames(states, &mut slide);
        self.restack(states, &mut slide);
        for id in new_groups.iter().rev() {
            regroup(id, &grouped, &mut slide);
        }
        tidy(states, &mut slide);
        MergedSlide { slide, missing }
    }

    /// All but the shapes: the background, the transition, the animations and so on.
    fn merge_page(&self, sides: Sides<&SlideXml>, slide: &mut SlideXml) {
        let pages = sides.map(|side| {
            let mut page = side.part.xml.clone();
            if let Some(tree) = page.at_mut("cSld/spTree") {
                tree.children.clear();
            }
            page
        });
        let mut page = self.merge_parts(pages.as_ref());
        if let (Some(tree), Some(theirs)) =
            (page.at_mut("cSld/spTree"), slide.part.xml.at_mut("cSld/spTree"))
        {
            tree.children = std::mem::take(&mut theirs.children);
        }
        // A shape of ours may use a prefix that their slide does not declare.
        for attribute in &sides.ours.part.xml.attributes {
            if attribute.declares_namespace() && page.attr(&attribute.name).is_none() {
                page.attributes.push(attribute.clone());
            }
        }
        slide.part.xml = page;
    }

    /// Somebody's work on a shape collides with its deletion.
    fn delete(&self, shape: &ResolvedShape, states: Sides<&State>, slide: &mut SlideXml) {
        let Some(theirs) = states.theirs.shape(shape.id) else { return };
        // A member goes or stays with its group.
        let goes_with_group = shape
            .group_ids()
            .pop()
            .is_some_and(|group| states.ours.shape(&group).is_none() && theirs.is_in_group(&group));
        // An empty placeholder takes its look from the layout, which we may be changing.
        let is_untouched = || {
            theirs.xml == shape.xml || states.base.look(shape.id) == states.theirs.look(shape.id)
        };
        if !goes_with_group && (self.keep == Keep::Ours || is_untouched()) {
            slide.delete_shape(shape.id);
        }
    }

    /// Merges all of a shape but its place and its members, and says whether all of it was found.
    fn change(
        &self,
        shapes: Sides<&ResolvedShape>,
        states: Sides<&State>,
        slide: &mut SlideXml,
    ) -> bool {
        let id = shapes.base.id;
        if shapes.base.xml == shapes.ours.xml {
            return true;
        }
        // The API cannot unset a value, so one of ours may have come back as an equal one that is
        // set. That is nobody's change.
        let is_untouched = states.base.look(id) == states.theirs.look(id);
        let merger = self.keeping(if is_untouched { Keep::Ours } else { self.keep });
        let Some(xml) = slide.shape_mut(id) else { return true };
        let sides = shapes.map(|shape| shape.xml);
        if shapes.base.kind == ShapeKind::Group {
            for (index, own) in xml.children.iter_mut().take(2).enumerate() {
                let properties = sides.map(|group| group.children.get(index));
                *own = merger.merge_element(properties).unwrap_or_else(|| shell(own));
            }
        } else if shapes.base.kind != shapes.ours.kind {
            if merger.keep == Keep::Ours {
                *xml = sides.ours.clone();
            }
        } else if let Some(merged) = merger.merge_element(sides.map(Some)) {
            *xml = merged;
        }
        !merger.is_incomplete.get()
    }

    fn restack(&self, states: Sides<&State>, slide: &mut SlideXml) {
        let groups = states.ours.shapes.iter().filter(|shape| shape.kind == ShapeKind::Group);
        for group_id in groups.map(|group| Some(group.id)).chain([None]) {
            let (base, ours) = (states.base.members(group_id), states.ours.members(group_id));
            let theirs = State::new(slide).members(group_id);
            let order = merge_order(Sides { base: &base, ours: &ours, theirs: &theirs }, self.keep);
            for Move { id, to, .. } in fewest_moves(&theirs, &order) {
                slide.set_z_index(&id, to);
            }
        }
    }
}

/// Dissolves the groups that we make or dissolve, so that their members can be merged one by one.
/// It gives the ids of those that are to be made again.
fn ungroup_what_we_regrouped(sides: &mut Sides<SlideXml>) -> Vec<String> {
    let Sides { base, ours, theirs } = sides.as_ref().map(State::new);
    let dissolved = base.groups_dissolved_in(&ours);
    let mut made = ours.groups_dissolved_in(&base);
    made.retain(|id| theirs.shape(id).is_none());
    // A group that is gone already, or that they have put into another, is left as it is.
    for id in &dissolved {
        sides.base.ungroup(id).ok();
        sides.theirs.ungroup(id).ok();
    }
    for id in &made {
        sides.ours.ungroup(id).ok();
    }
    made
}

/// Makes a group of `grouped` out of those of its members that are there, and in no other group.
fn regroup(id: &str, grouped: &SlideXml, slide: &mut SlideXml) {
    let ours = State::new(grouped);
    let Some(group) = ours.shape(id) else { return };
    let all = ours.members(Some(id));
    let mut members = slide.z_order();
    members.retain(|member| all.contains(member));
    let mut loose = grouped.clone();
    let is_as_ours = loose.ungroup(id).is_ok()
        && digest::of_slide(&loose, Some(&all)) == digest::of_slide(slide, Some(&all));
    let Some(new) = slide.group(&members).ok().and_then(|id| slide.shape_mut(&id)) else { return };
    if is_as_ours {
        *new = group.xml.clone();
    } else if let (Some(identity), Some(ours)) =
        (new.children.first_mut(), group.xml.children.first())
    {
        *identity = ours.clone();
    }
}

/// Puts a shape of ours among its old neighbours, unless it is there already.
fn add(shape: &ResolvedShape, states: Sides<&State>, adds_in_front: bool, slide: &mut SlideXml) {
    let present = State::new(slide);
    if present.shape(shape.id).is_some() {
        return;
    }
    let Some(mut xml) = states.ours.slide.clone().detach(shape.id) else { return };
    let own_group_id = shape.group_ids().pop();
    let group = own_group_id.as_ref().and_then(|id| present.shape(id));
    let group_path = group.map(ResolvedShape::id_path).unwrap_or_default();
    if own_group_id.is_some() && group.is_none() {
        shape.frame.write(&mut xml);
    }

    let group_id = group_path.last().map(String::as_str);
    let siblings = present.members(group_id);
    let ours = states.ours.members(own_group_id.as_deref());
    let (behind, in_front) = ours.split_at(ours.iter().position(|id| id == shape.id).unwrap_or(0));
    let index = if !adds_in_front || in_front.iter().any(|id| states.base.shape(id).is_some()) {
        index_after(&siblings, behind, &moved_ids(&states.base.members(group_id), &siblings, &[]))
    } else {
        siblings.len()
    };
    let parent = match group_id {
        Some(id) => slide.shape_mut(id),
        None => slide.part.xml.at_mut("cSld/spTree"),
    };
    let Some(parent) = parent else { return };
    let next = siblings.get(index);
    match next.and_then(|id| parent.elements().position(|child| stands_for(child, id))) {
        Some(index) => parent.children.insert(index, xml),
        None => parent.push_before_extensions(xml),
    }
    slide.fit_groups(&group_path);
}

/// Mends what neither side had to think of: our animations and connectors of shapes that they
/// deleted, and their placeholders for which our layout has no place.
fn tidy(states: Sides<&State>, slide: &mut SlideXml) {
    let present = State::new(slide);
    let ours = states.ours.shapes.iter().map(|shape| shape.id.to_owned());
    let gone: Vec<String> = ours.filter(|id| present.shape(id).is_none()).collect();
    let mut homeless: Vec<(String, Frame)> = Vec::new();
    for shape in present.shapes.iter().filter(|shape| Frame::of(shape.xml).is_none()) {
        let is_in_layout = shape.inherited.len() > 1;
        if let Some(theirs) = states.theirs.shape(shape.id)
            && theirs.inherited.len() > 1
            && !is_in_layout
            && states.ours.shape(shape.id).is_none()
        {
            homeless.push((shape.id.to_owned(), theirs.frame));
        }
    }
    for (id, frame) in homeless {
        if let Some(xml) = slide.shape_mut(&id) {
            frame.write(xml);
        }
    }
    slide.part.xml.prune(&|element: &Xml| {
        matches!(element.name(), "stCxn" | "endCxn")
            && gone.iter().any(|id| element.attr("id") == Some(id))
    });
    remove_animations(&mut slide.part.xml, &gone);
}
