//! Merging XML: each attribute by itself, and each kind of child by itself.

use deskhand_ooxml::{Element, Xml};

use super::Merger;
use crate::Sides;
use crate::drawing_xml::rank_in;
use crate::{DrawingXml, digest};

/// These hold properties, and mean the same whether they are empty or missing.
const PROPERTY_LISTS: [&str; 8] =
    ["rPr", "endParaRPr", "pPr", "tcPr", "bodyPr", "spPr", "grpSpPr", "ln"];
/// Each of these is one value, of which a mixture would make no sense. So is any fill.
const VALUES: [&str; 24] = [
    "xfrm",
    "extLst",
    "prstGeom",
    "custGeom",
    "effectLst",
    "highlight",
    "latin",
    "ea",
    "cs",
    "buClr",
    "hlinkClick",
    "hlinkHover",
    "ph",
    "stCxn",
    "endCxn",
    "bg",
    "timing",
    "transition",
    "AlternateContent",
    "relIds",
    "cat",
    "val",
    "xVal",
    "yVal",
];

impl Merger<'_> {
    /// `None` stands for an element that is missing.
    pub(super) fn merge_element(&self, sides: Sides<Option<&Xml>>) -> Option<Xml> {
        if !sides.collides() {
            return sides.merged(self.keep).cloned();
        }
        let any = sides.theirs.or(sides.ours)?;
        let is_one_kind = sides.into_array().into_iter().flatten().all(|own| own.tag == any.tag);
        if is_one_kind && matches!(any.name(), "txBody" | "rich") {
            return Some(self.merge_body(sides).renamed(&any.tag));
        }
        if matches!(any.name(), "sp" | "tc")
            && sides.transpose().is_some_and(|holders| self.lacks_named_words(holders))
        {
            self.is_incomplete.set(true);
        }
        match sides.transpose() {
            Some(tables) if is_one_kind && any.is("tbl") => Some(self.merge_table(tables)),
            Some(all) if is_one_kind && !any.is_fill() && !VALUES.contains(&any.name()) => {
                Some(self.merge_parts(all))
            }
            None if is_one_kind && PROPERTY_LISTS.contains(&any.name()) => {
                let empty = Xml::new(&any.tag);
                let merged = self.merge_parts(sides.map(|side| side.unwrap_or(&empty)));
                Some(merged).filter(|merged| *merged != empty)
            }
            _ => self.merge_whole(sides).cloned(),
        }
    }

    /// One side or the other. A difference that does not show is no change.
    pub(super) fn merge_whole<'a>(&self, sides: Sides<Option<&'a Xml>>) -> Option<&'a Xml> {
        let digests = sides.map(|side| side.map(|own| digest::of_element(own, None)));
        if digests.takes_ours(self.keep) { sides.ours } else { sides.theirs }
    }

    pub(super) fn merge_parts(&self, sides: Sides<&Xml>) -> Xml {
        let mut merged = sides.theirs.clone();
        merged.text.clone_from(sides.map(|side| &side.text).merged(self.keep));
        for attribute in sides.base.attributes.iter().chain(&sides.ours.attributes) {
            let values = sides.map(|side| {
                let own = side.attributes.iter().find(|own| own.name == attribute.name);
                own.map(|own| &own.value)
            });
            match values.merged(self.keep) {
                Some(value) => merged.set_attr(&attribute.name, value),
                // What stays of theirs may still use a prefix.
                None if attribute.declares_namespace() => {}
                None => merged.remove_attr(&attribute.name),
            }
        }
        let mut done = Vec::new();
        for child in sides.ours.children.iter().chain(&sides.base.children) {
            let kind = Kind::of(sides.ours, child);
            if !done.contains(&kind) {
                self.merge_children(sides, kind, &mut merged);
                done.push(kind);
            }
        }
        merged
    }

    /// Several children of one kind are merged one by one if all sides have as many.
    fn merge_children(&self, sides: Sides<&Xml>, kind: Kind, merged: &mut Xml) {
        let parent = sides.ours;
        let is_of_kind = |child: &Xml| Kind::of(parent, child) == kind;
        let lists: Sides<Vec<&Xml>> =
            sides.map(|side| side.children.iter().filter(|child| is_of_kind(child)).collect());
        if lists.base == lists.ours {
            return;
        }
        let counts = lists.as_ref().map(Vec::len).into_array();
        let most = counts.into_iter().max().unwrap_or(0);
        let children: Vec<Xml> = if most == 1 || counts == [most; 3] {
            let nth = |index: usize| lists.as_ref().map(|list| list.get(index).copied());
            (0..most).filter_map(|index| self.merge_element(nth(index))).collect()
        } else {
            lists.merged(self.keep).into_iter().cloned().collect()
        };

        let old_index = merged.children.iter().position(is_of_kind);
        merged.children.retain(|child| !is_of_kind(child));
        if let (None, Kind::Fill | Kind::Ranked(_), [only]) = (old_index, kind, &children[..]) {
            merged.put(only.clone());
            return;
        }
        // New children go before the first of our later ones that they have too.
        let index = old_index.or_else(|| {
            let mut later = parent.children.iter().skip_while(|child| !is_of_kind(child));
            later.find_map(|child| merged.position(child.name())).or(merged.position("extLst"))
        });
        let index = index.unwrap_or(merged.children.len());
        merged.children.splice(index..index, children);
    }
}

/// Children of one kind stand for the same property, as a solid fill and a gradient do.
#[derive(Clone, Copy, PartialEq)]
enum Kind<'a> {
    Fill,
    Ranked(usize),
    Named(&'a str),
}

impl<'a> Kind<'a> {
    fn of(parent: &Xml, child: &'a Xml) -> Self {
        match rank_in(parent.name(), child) {
            Some(rank) => Self::Ranked(rank),
            None if child.is_fill() => Self::Fill,
            None => Self::Named(child.name()),
        }
    }
}
