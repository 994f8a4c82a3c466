//! What a card shows where both we and the user changed something: their words and values, and what
//! would take their place.

use deskhand_base::changes::{BeforeAfter, Change, Fact, Place, Preview};
use deskhand_base::text::{Rewrite, clip, list};

use super::PositionedSlide;
use super::preview::{all_properties, facts, redlines, shape_facts, texts};
use crate::model::pptx::{NOTES_ID, ResolvedShape, SlideXml, digest};

const MAX_SHAPES_LISTED: usize = 12;

fn place(slide_id: &str, number: usize) -> Place {
    Place { label: format!("Slide {number}"), reference: slide_id.to_owned() }
}

fn fact(what: &str, before: &str, after: &str) -> Fact {
    Fact { what: what.to_owned(), before: before.to_owned(), after: after.to_owned() }
}

fn rows(place: Place, facts: Vec<Fact>, mut redlines: Vec<Change>) -> Vec<Change> {
    if !facts.is_empty() {
        redlines.insert(0, Change { place, preview: Preview::Table { facts, grid: None } });
    }
    redlines
}

/// `versions` are the merges that keep theirs and ours. `base` is the slide before their work.
pub fn of_merge(
    slide_id: &str,
    number: usize,
    base: &SlideXml,
    versions: BeforeAfter<&SlideXml>,
) -> Vec<Change> {
    let BeforeAfter { before: theirs, after: ours } = versions;
    let is_same = theirs.part == ours.part && theirs.layout.key == ours.layout.key;
    if is_same || digest::look_same(theirs, ours) {
        return Vec::new();
    }
    let place = place(slide_id, number);
    let mut facts = facts(Some(theirs), ours);
    let mut redlines = redlines(&place, Some(theirs), ours);
    let our_ids = ours.shape_ids(&|_| true);
    let mut deleted = theirs.shapes();
    deleted.retain(|shape| !our_ids.iter().any(|id| id == shape.id));
    for shape in deleted
        .iter()
        .filter(|shape| shape.groups.is_empty() || our_ids.iter().any(|id| shape.is_in_group(id)))
    {
        facts.push(fact(&clip(shape.name, 40), "changed since", "deleted"));
    }
    add_lost_work(&place, Some(base), theirs, &deleted, &mut facts, &mut redlines);

    let stack = |slide: &SlideXml| {
        let shapes =
            slide.shapes().into_iter().filter(|shape| our_ids.iter().any(|id| id == shape.id));
        shapes.map(|shape| (shape.id.to_owned(), clip(shape.name, 40))).collect::<Vec<_>>()
    };
    let stacks = versions.map(stack);
    if !stacks.is_unchanged() && stacks.before.len() == stacks.after.len() {
        let names =
            stacks.map(|own| list(own.into_iter().map(|(_, name)| name), MAX_SHAPES_LISTED));
        facts.push(fact("Shapes from back to front", &names.before, &names.after));
    }
    if facts.is_empty() && redlines.is_empty() {
        let digests = versions.map(digest::of_each_shape);
        let differs =
            |shape: &ResolvedShape| digests.before.get(shape.id) != digests.after.get(shape.id);
        let names = theirs.shapes().into_iter().filter(differs).map(|shape| clip(shape.name, 40));
        let what = match list(names, MAX_SHAPES_LISTED) {
            names if names.is_empty() => "Background, notes or animations".to_owned(),
            names => format!("{names}, other formatting"),
        };
        facts.push(fact(&what, "the later edit", "overwritten"));
    }
    rows(place, facts, redlines)
}

/// The deletion of a slide on which somebody has worked since it was `base`.
pub fn of_deletion(
    slide_id: &str,
    slide: &PositionedSlide,
    base: Option<&SlideXml>,
) -> Vec<Change> {
    let place = place(slide_id, slide.number);
    let mut facts = vec![fact("The slide", "changed since", "deleted")];
    let mut redlines = Vec::new();
    add_lost_work(&place, base, &slide.xml, &slide.xml.shapes(), &mut facts, &mut redlines);
    let notes = |slide: &SlideXml| texts(slide).remove(NOTES_ID).unwrap_or_default();
    redlines.extend(lost_words(
        &place,
        "notes",
        &base.map(notes).unwrap_or_default(),
        &notes(&slide.xml),
    ));
    rows(place, facts, redlines)
}

/// Adds the values and the words that the `deleted` shapes of `theirs` have got since `base`.
fn add_lost_work(
    place: &Place,
    base: Option<&SlideXml>,
    theirs: &SlideXml,
    deleted: &[ResolvedShape],
    facts: &mut Vec<Fact>,
    redlines: &mut Vec<Change>,
) {
    let old_texts = base.map(texts).unwrap_or_default();
    let new_texts = texts(theirs);
    let old_shapes = base.map(SlideXml::shapes).unwrap_or_default();
    for shape in deleted {
        let words =
            [&old_texts, &new_texts].map(|all| all.get(shape.id).map_or("", String::as_str));
        redlines.extend(lost_words(place, shape.name, words[0], words[1]));
        let Some(base) = base else { continue };
        let Some(old) = old_shapes.iter().find(|old| old.id == shape.id) else {
            facts.push(fact(&clip(shape.name, 40), "added since", "deleted"));
            continue;
        };
        let changes =
            shape_facts(shape, &all_properties(theirs, shape), &all_properties(base, old));
        let changes =
            changes.into_iter().filter(|own| own.before != own.after && !own.before.is_empty());
        facts.extend(changes.map(|own| Fact { after: String::new(), ..own }));
    }
}

/// A redline that strikes out the words that `new` has and `old` lacks.
fn lost_words(place: &Place, name: &str, old: &str, new: &str) -> Option<Change> {
    let mut splices = Rewrite::between(new, old).splices().to_vec();
    splices.retain(|splice| !splice.range.is_empty());
    splices.iter_mut().for_each(|splice| splice.text.clear());
    let place = Place { label: format!("{}, {name}", place.label), ..place.clone() };
    (!splices.is_empty()).then(|| Change { place, preview: (&Rewrite::new(new, splices)).into() })
}
