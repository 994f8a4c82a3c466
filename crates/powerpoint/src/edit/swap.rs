//! A slide that is changed, added or deleted, as its state before and after.

use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use deskhand_base::changes::{BeforeAfter, Change, Packed, Place, Preview, ShapeOutline};
use deskhand_base::text::{self, Rewrite, list};
use deskhand_base::{Failure, Result};
use serde::{Deserialize, Serialize};

use crate::deck::Deck;
use crate::file::text::plain;
use crate::file::{
    Canvas, Item, LayoutKey, Package, Part, Spot, Target, digest, digests, is_identical,
};
use crate::snapshot::Snapshot;
use crate::trail::Trail;
use crate::verify::{self, Flaw};
use crate::{preview, telling};

/// How much of a slide an edit is about. The user can change the rest without getting in its way.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Scope {
    /// The ids of shapes that are in no group, and perhaps the notes.
    Shapes(Vec<String>),
    Slide,
    /// Even what does not show.
    Xml,
}

impl Scope {
    pub fn shapes(&self) -> Option<&[String]> {
        if let Self::Shapes(ids) = self { Some(ids) } else { None }
    }

    /// The narrowest in which each state can be made from the other.
    pub fn between(before: &Canvas, after: &Canvas) -> Self {
        let [old, new] = [before, after].map(digests);
        let ids = BTreeSet::from_iter(
            old.keys().chain(new.keys()).filter(|&id| old.get(id) != new.get(id)),
        );
        let ids = Vec::from_iter(ids.into_iter().cloned());
        let gives = |base: &Canvas, donor: &Canvas| {
            digest(&base.grafted(donor, Some(&ids)), None) == digest(donor, None)
        };
        if gives(before, after) && gives(after, before) { Self::Shapes(ids) } else { Self::Slide }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct State {
    part: Packed<Part>,
    layout: LayoutKey,
    /// Counted from 1.
    pub number: usize,
    /// The id of the slide before it.
    pub follows: Option<String>,
    sketch: Vec<Block>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Block {
    bounds: [f64; 4],
    rotation: f64,
    label: String,
    is_changed: bool,
}

/// A slide where it stands, or is to stand.
#[derive(Clone)]
pub struct Standing {
    pub canvas: Canvas,
    pub number: usize,
    pub follows: Option<String>,
}

impl Standing {
    pub fn in_deck(deck: &Deck, number: usize, canvas: Canvas) -> Self {
        Self { canvas, number, follows: number.checked_sub(2).map(|at| deck.slides[at].id.clone()) }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Swap {
    /// A slide that is yet to be made has an id of our own.
    pub slide: String,
    pub scope: Scope,
    /// Before and after.
    pub states: [Option<State>; 2],
    aspect: f64,
    pub is_empty: bool,
    /// It ends where the edit that was measured does.
    pub is_as_planned: bool,
    pub report: String,
    pub remarks: Vec<String>,
    pub flaws: Vec<Flaw>,
    /// In its new words, such as a typed bullet.
    pub slips: Vec<String>,
}

impl State {
    /// Pictures and films are kept only if the other state lacks them, since the deck has them otherwise.
    fn new(own: &Standing, other: Option<&Canvas>, file: &Snapshot) -> Self {
        let (mut part, shared) =
            (own.canvas.part.clone(), other.map(|it| it.part.stamps()).unwrap_or_default());
        part.visit(&mut |it| match !it.stamp.is_empty() && shared.contains(&it.stamp.as_str()) {
            true => it.bytes = Rc::default(),
            false if !it.stamp.is_empty() && it.bytes.is_empty() => {
                it.bytes = file.media(&it.stamp).unwrap_or_default().into()
            }
            false => {}
        });
        let (layout, sketch) = (own.canvas.layout.key.clone(), preview::sketch(&own.canvas, other));
        Self {
            part: Packed::new(&part),
            layout,
            number: own.number,
            follows: own.follows.clone(),
            sketch: sketch
                .into_iter()
                .map(|ShapeOutline { bounds, rotation, label, is_changed }| Block {
                    bounds,
                    rotation,
                    label,
                    is_changed,
                })
                .collect(),
        }
    }

    /// With the ids that its shapes and the slides that it names have now.
    pub fn open(&self, deck: &Deck, trail: &Trail, package: &Package) -> Result<Standing> {
        let gone = || {
            Failure::invalid(format!("The deck no longer has the layout “{}”.", self.layout.name))
        };
        let (mut part, layout) =
            (self.part.open()?, package.layout(&self.layout).ok_or_else(gone)?.clone());
        if !trail.keeps_shapes() {
            part.renumber(&|id| trail.shape(id));
        }
        for link in &mut part.links {
            if let Target::Slide(id) = &mut link.target {
                *id = deck.follow(id).id;
            }
        }
        Ok(Standing {
            canvas: Canvas { part, layout },
            number: self.number,
            follows: self.follows.as_ref().map(|it| deck.follow(it).id),
        })
    }
}

fn report(
    id: &str,
    scope: &Scope,
    before: Option<&Standing>,
    after: Option<&Standing>,
) -> Vec<String> {
    let Some(Standing { canvas, number, .. }) = after else {
        return vec![format!(
            "The slide that was number {}, id {id}, is deleted.",
            before.map_or(0, |it| it.number)
        )];
    };
    let (items, old) = (canvas.items(), before.map(|it| it.canvas.items()).unwrap_or_default());
    let mut lines = vec![format!(
        "{}{}:",
        telling::heading(*number, id, canvas),
        if before.is_none() { ", new" } else { "" }
    )];
    lines.extend(
        old.iter()
            .filter(|old| items.iter().all(|it| it.id != old.id))
            .map(|it| format!("Shape {} is gone.", it.id)),
    );
    let is_meant = |id: &str| scope.shapes().is_none_or(|ids| ids.iter().any(|it| it == id));
    let changed = items.iter().filter(|it| is_meant(it.path().first().unwrap_or(&it.id)));
    let like = |item: &Item| before.zip(old.iter().find(|it| it.id == item.id));
    let changed = changed.filter(|it| {
        like(it).is_none_or(|(before, like)| preview::is_unlike(canvas, it, &before.canvas, like))
    });
    lines
        .extend(changed.flat_map(|it| {
            telling::lines(canvas, it, before.is_some() || !it.xml.is("sp"), 2_000)
        }));
    if let Some(before) = before.filter(|it| it.canvas.stack() != canvas.stack()) {
        lines.extend(
            (before.canvas.stack().len() == canvas.stack().len())
                .then(|| format!("Back to front: {}.", list(canvas.stack(), 100))),
        );
    }
    let notes = telling::notes(canvas, 2_000);
    if notes != before.and_then(|it| telling::notes(&it.canvas, 2_000)) {
        lines.push(notes.unwrap_or("It has no notes.".to_owned()));
    }
    lines
}

fn new_typos(before: Option<&Canvas>, after: &Standing) -> Vec<String> {
    let old: HashMap<_, _> = before.iter().flat_map(|it| it.spots()).rev().collect();
    let of_spot = |(spot, holder): (Spot, _)| {
        let rewrite = Rewrite::between(
            &old.get(&spot).map(|it| plain(it)).unwrap_or_default(),
            &plain(holder),
        );
        let told = |slip: &&str| format!("slide {}, {} now has {slip}", after.number, spot.name());
        Vec::from_iter(text::new_typos(&rewrite).iter().map(told))
    };
    after.canvas.spots().into_iter().filter(|it| !it.0.is_notes()).flat_map(of_spot).collect()
}

/// What an import has not brought along.
fn dropped(sent: &Canvas, now: &Canvas) -> Vec<String> {
    let has = |canvas: &Canvas, kind| canvas.part.links.iter().any(|it| it.kind() == kind);
    let kinds = [("tags", "tags"), ("comments", "comments"), ("slide", "links to other slides")];
    let lost = kinds
        .iter()
        .filter(|it| has(sent, it.0) && !has(now, it.0))
        .map(|it| format!("has lost its {}", it.1));
    let has_moved = sent.layout.key.name == now.layout.key.name
        && sent.layout.key.master != now.layout.key.master;
    lost.chain(has_moved.then(|| format!("is now on the master “{}”", now.layout.key.master)))
        .collect()
}

impl Swap {
    pub fn new(
        slide: String,
        scope: Scope,
        before: Option<&Standing>,
        after: Option<&Standing>,
        file: &Snapshot,
    ) -> Self {
        let (old, new) = (before.map(|it| &it.canvas), after.map(|it| &it.canvas));
        let is_empty = match (old, new) {
            (Some(old), Some(new)) if scope == Scope::Xml => is_identical(old, new),
            _ => {
                old.map(|it| digest(it, scope.shapes())) == new.map(|it| digest(it, scope.shapes()))
            }
        };
        let (width, height) = old.or(new).map_or((1.0, 1.0), |it| it.layout.master.size);
        let states = [(before, new), (after, old)]
            .map(|(own, other)| own.filter(|_| !is_empty).map(|it| State::new(it, other, file)));
        let flaws =
            new.filter(|_| !is_empty).map(|it| verify::introduced(old, it)).unwrap_or_default();
        let mut lines = if is_empty { Vec::new() } else { report(&slide, &scope, before, after) };
        lines.extend(flaws.iter().map(|it| it.text.clone()));
        let slips = after.filter(|_| !is_empty).map(|it| new_typos(old, it)).unwrap_or_default();
        let (aspect, report) = (width / height.max(1.0), lines.join("\n"));
        Self {
            slide,
            scope,
            states,
            aspect,
            is_empty,
            is_as_planned: true,
            report,
            remarks: Vec::new(),
            flaws,
            slips,
        }
    }

    pub fn inverse(&self) -> Self {
        let [before, after] = self.states.clone();
        Self {
            states: [after, before],
            remarks: Vec::new(),
            flaws: Vec::new(),
            slips: Vec::new(),
            ..self.clone()
        }
    }

    pub fn place(&self) -> Place {
        let number = self.states.iter().flatten().last().map_or(0, |it| it.number);
        Place { label: format!("Slide {number}"), reference: self.slide.clone() }
    }

    pub fn describe(&self) -> Change {
        let outline = |Block { bounds, rotation, label, is_changed }| ShapeOutline {
            bounds,
            rotation,
            label,
            is_changed,
        };
        let sides = BeforeAfter::from(self.states.each_ref())
            .map(|it| it.as_ref().map(|it| it.sketch.iter().cloned().map(outline).collect()));
        Change {
            place: self.place(),
            preview: Preview::Slide { aspect: self.aspect, sides, facts: Vec::new() },
        }
    }

    /// Whether the exports of its slide are enough to measure it.
    pub fn can_do_with_export(&self, deck: &Deck) -> bool {
        self.scope.shapes().is_some() && deck.with_id(&deck.follow(&self.slide).id).is_some()
    }

    pub fn followed_scope(&self, trail: &Trail) -> Scope {
        self.scope.shapes().map_or(self.scope.clone(), |ids| {
            Scope::Shapes(ids.iter().map(|it| trail.shape(it)).collect())
        })
    }

    /// From its start to what the deck has now. `None` if the slide is gone, and should not be.
    pub fn measured(&self, deck: &Deck, file: &Snapshot) -> Result<Option<Self>> {
        let trail = deck.follow(&self.slide);
        let now = deck
            .with_id(&trail.id)
            .map(|it| Ok::<_, Failure>(Standing::in_deck(deck, it.number, file.canvas(&it.id)?)))
            .transpose()?;
        if now.is_none() && self.states.iter().all(Option::is_some) {
            return Ok(None);
        }
        let package = file.as_whole().map_or_else(|| file.package(&trail.id), Ok)?;
        let [before, after] = self
            .states
            .each_ref()
            .map(|it| it.as_ref().map(|it| it.open(deck, &trail, package)).transpose());
        let (before, after, mut scope) = (before?, after?, self.followed_scope(&trail));
        // PowerPoint may give a new shape another id than was planned, or put an empty placeholder where one was deleted.
        if let (Scope::Shapes(ids), Some(before), Some(after), Some(now)) =
            (&mut scope, &before, &after, &now)
        {
            let (old, planned, stack) =
                (before.canvas.stack(), after.canvas.stack(), now.canvas.stack());
            let is_awaited = planned.iter().any(|it| !old.contains(it) && !stack.contains(it));
            let is_fresh = |id: &String| !old.contains(id) && !planned.contains(id);
            ids.extend(stack.into_iter().filter(|id| {
                is_fresh(id)
                    && (is_awaited || now.canvas.item(id).is_ok_and(|it| it.is_empty_placeholder()))
            }));
        }
        let mut landed =
            Self::new(trail.id.clone(), scope.clone(), before.as_ref(), now.as_ref(), file);
        let [planned, found] =
            [&after, &now].map(|it| it.as_ref().map(|it| digest(&it.canvas, scope.shapes())));
        landed.is_as_planned = planned == found;
        if let Some((after, now)) =
            after.zip(now).filter(|_| trail.id != self.slide && !landed.is_empty)
        {
            landed.remarks = dropped(&after.canvas, &now.canvas)
                .iter()
                .map(|it| format!("Slide {} {it}.", now.number))
                .collect();
            let news = before.map(|_| {
                format!("Slide {} was imported again, and its new id is {}. Run list_slide_shapes again before you use its shape ids.", now.number, trail.id)
            });
            landed.report = Vec::from_iter(
                news.into_iter().chain(landed.remarks.clone()).chain([landed.report]),
            )
            .join("\n");
        }
        Ok(Some(landed))
    }
}
