//! The three-way merge of a slide: our change from one state to another, made on a slide that
//! somebody has worked on since.
//!
//! It goes down to the property, the cell and the word. What both sides changed is settled by
//! [`Keep`], so the collisions are exactly the differences between its two results.

mod chart;
mod element;
mod frames;
pub mod grid;
mod links;
mod pairing;
mod shapes;
mod table;
mod text;

use std::cell::Cell;
use std::collections::HashMap;

use deskhand_base::changes::Keep;
use deskhand_base::text::Rewrite;
use deskhand_ooxml::{Element, Xml};

use self::links::SharedLinks;
use super::{NOTES_ID, Part, SlideXml, digest, notes};
use crate::Sides;

pub struct MergedSlide {
    pub slide: SlideXml,
    /// The names of the shapes in which something that we changed is gone, or is unclear.
    pub missing: Vec<String>,
}

/// Words that a call has singled out, in the shape or the cell that held `text`.
#[derive(Clone, Debug)]
pub struct NamedWords {
    pub words: String,
    pub text: String,
}

/// Three states of a slide in which an id means the same shape.
pub struct SlideMerge<'a> {
    sides: Sides<SlideXml>,
    /// The ids of our shapes that could be any of several of theirs.
    unclear_ids: Vec<String>,
    rewrites: HashMap<&'a str, &'a Rewrite>,
    /// Whether our foremost shapes go in front of those that they have added, and not behind.
    pub adds_in_front: bool,
    /// Our change is meant for these words, and not for others that have taken their place.
    pub named_words: &'a [NamedWords],
}

impl<'a> SlideMerge<'a> {
    /// Finds our shapes among theirs by their ids and their content.
    pub fn new(sides: Sides<&SlideXml>) -> Self {
        let mut merge = Self::by_ids(sides);
        merge.unclear_ids = pairing::give_their_ids(&mut merge.sides);
        merge
    }

    /// For states whose ids are known to agree.
    pub fn by_ids(sides: Sides<&SlideXml>) -> Self {
        Self {
            sides: sides.map(SlideXml::clone),
            unclear_ids: Vec::new(),
            rewrites: HashMap::new(),
            adds_in_front: false,
            named_words: &[],
        }
    }

    /// Names the very splices by which we changed a text, which beat a comparison of its words.
    pub fn add_rewrite(&mut self, rewrite: &'a Rewrite) {
        self.rewrites.insert(rewrite.before(), rewrite);
    }

    /// The state that our change started from, with the ids that its shapes have at present.
    pub fn base(&self) -> &SlideXml {
        &self.sides.base
    }

    pub fn merged(&self, keep: Keep) -> MergedSlide {
        let merger = Merger {
            keep,
            rewrites: &self.rewrites,
            named_words: self.named_words,
            is_incomplete: Cell::new(false),
        };
        let mut sides = self.sides.clone();
        let layouts = sides.as_ref().map(|side| &side.layout.key);
        if layouts.collides() {
            // Our changes to the placeholders were made for our layout, and fit no other.
            if keep == Keep::Ours {
                sides.theirs.change_layout(&sides.ours.layout);
            }
            return MergedSlide { slide: sides.theirs, missing: Vec::new() };
        }
        let layout = if layouts.takes_ours(keep) { &sides.ours } else { &sides.theirs };
        let layout = layout.layout.clone();

        merger.merge_charts(&mut sides);
        let Sides { base, ours, theirs } = &mut sides;
        let links = SharedLinks::new([&mut base.part, &mut ours.part, &mut theirs.part]);
        let mut merged = merger.merge_shapes(sides, layout, self);
        links.restore(&mut merged.slide.part);
        merger.merge_notes(self.sides.as_ref(), &mut merged.slide);
        merged.slide.part.remove_unused_links();
        merged
    }
}

/// What the merges of all parts of a slide share.
struct Merger<'a> {
    keep: Keep,
    rewrites: &'a HashMap<&'a str, &'a Rewrite>,
    named_words: &'a [NamedWords],
    /// Whether the shape at hand lacks a cell that we changed, or words that we named.
    is_incomplete: Cell<bool>,
}

impl Merger<'_> {
    fn keeping(&self, keep: Keep) -> Self {
        Self { keep, is_incomplete: Cell::new(false), ..*self }
    }

    fn merge_notes(&self, sides: Sides<&SlideXml>, slide: &mut SlideXml) {
        let digests = sides.map(|side| digest::of_slide(side, Some(&[NOTES_ID.to_owned()])));
        if digests.base == digests.ours || digests.ours == digests.theirs {
            return;
        }
        let pages = sides.map(|side| side.part.owned_of_kind("notesSlide"));
        let page_digest = |page: &Part| digest::of_element(&page.xml, Some(page));
        if pages.theirs.map(page_digest) == pages.base.map(page_digest) {
            slide.part.remove_links("notesSlide");
            for link in sides.ours.part.links_of_kind("notesSlide") {
                slide.part.copy_link(link);
            }
            return;
        }

        let mut sides = sides.map(SlideXml::clone);
        let Sides { base, ours, theirs } = &mut sides;
        let [Some(base), Some(ours), Some(theirs)] = [base, ours, theirs].map(|side| {
            notes::ensure_body(side);
            side.part.owned_of_kind_mut("notesSlide")
        }) else {
            return;
        };
        let links = SharedLinks::new([base, ours, theirs]);
        let bodies = sides.as_ref().map(|side| notes::body(side)?.child("txBody"));
        let body = self.merge_body(bodies);
        if let Some(holder) = notes::ensure_body(&mut sides.theirs) {
            *super::edit_text::ensure_body(holder) = body;
        }
        if let Some(page) = sides.theirs.part.owned_of_kind_mut("notesSlide") {
            links.restore(page);
        }
        slide.part.remove_links("notesSlide");
        for link in sides.theirs.part.links_of_kind("notesSlide") {
            slide.part.copy_link(link);
        }
    }
}

/// An element without its children.
fn shell(xml: &Xml) -> Xml {
    Xml { attributes: xml.attributes.clone(), ..Xml::new(&xml.tag) }
}
