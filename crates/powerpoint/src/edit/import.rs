//! Putting slides into the deck as a file. A copy is checked before the slide that it replaces is deleted.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use deskhand_base::changes::JobControl;
use deskhand_base::{Failure, Result};
use serde_json::json;

use super::order::moves;
use super::swap::Standing;
use crate::bindings as api;
use crate::deck::Deck;
use crate::file::assemble::{Arrival, assemble};
use crate::file::{Canvas, Package, chart, text};
use crate::snapshot::Snapshot;
use crate::trail::Hop;

/// A slide to import, with the id of the one that it replaces or brings back.
pub type Newcomer = (String, Standing);

/// What the last import may have put into the deck.
#[derive(Default)]
pub struct Attempt {
    known: Vec<String>,
    /// After which slide how many were inserted.
    insertions: Vec<(Option<String>, usize)>,
    /// Each original with its copy, once those are known.
    copies: Vec<(String, String)>,
}

/// The copies that an import which failed has left beside their originals. They are told only once.
pub fn take_strays(deck: &Deck) -> Vec<String> {
    let (Attempt { known, insertions, copies }, ids) = (deck.host.state.attempt.take(), deck.ids());
    if !copies.is_empty() {
        return copies
            .into_iter()
            .filter(|it| ids.contains(&it.0) && ids.contains(&it.1))
            .map(|it| it.1)
            .collect();
    }
    let after = |anchor: &Option<String>| {
        let start = anchor
            .as_ref()
            .map_or(Some(0), |anchor| ids.iter().position(|it| it == anchor).map(|at| at + 1));
        let most = insertions.iter().filter(|it| it.0 == *anchor).map(|it| it.1).sum();
        Vec::from_iter(
            ids.iter()
                .skip(start.unwrap_or(usize::MAX))
                .take_while(|it| !known.contains(it))
                .take(most),
        )
    };
    let found: Vec<&String> = insertions.iter().flat_map(|it| after(&it.0)).collect();
    ids.iter().filter(|it| found.contains(it)).cloned().collect()
}

/// The slides that links tie to these, directly or not. A link survives only if both its ends arrive in one file.
pub fn companions(deck: &Deck, file: &Package, newcomers: &[Newcomer]) -> Result<Vec<String>> {
    let (links, mut tied) =
        (links(file, newcomers)?, Vec::from_iter(newcomers.iter().map(|it| it.0.clone())));
    while let Some(next) = links.iter().find_map(|(a, b)| {
        [(a, b), (b, a)]
            .into_iter()
            .find(|(a, b)| tied.contains(a) && !tied.contains(b) && deck.with_id(b).is_some())
    }) {
        tied.push(next.1.clone());
    }
    Ok(tied.split_off(newcomers.len()))
}

fn links(file: &Package, newcomers: &[Newcomer]) -> Result<Vec<(String, String)>> {
    let mut links = file.jumps()?;
    links.retain(|(from, _)| newcomers.iter().all(|it| it.0 != *from));
    links.extend(
        newcomers
            .iter()
            .flat_map(|(id, it)| it.canvas.part.linked_slides().map(|to| (id.clone(), to.clone()))),
    );
    Ok(links)
}

/// Its words and figures, which PowerPoint has no reason to change. Fields it fills in by itself.
pub fn substance(canvas: &Canvas) -> (usize, Vec<String>, Vec<chart::Data>) {
    let items = canvas.items();
    let texts = canvas
        .spots()
        .into_iter()
        .filter(|it| it.1.find("fld").is_none())
        .map(|it| text::plain(it.1));
    let charts = items.iter().filter_map(|it| Some(chart::data(&chart::part(canvas, it.xml)?.xml)));
    (items.len(), texts.filter(|it| !it.is_empty()).collect(), charts.collect())
}

/// Slides that arrive in one file.
struct Load {
    after: Option<String>,
    /// Indexes of newcomers.
    slides: Vec<usize>,
}

pub struct Import {
    newcomers: Vec<Newcomer>,
    /// Last in the deck first.
    loads: Vec<Load>,
    /// The order of the deck with the newcomers in it, each copy after its original.
    order: Vec<Slot>,
}

#[derive(Clone, PartialEq)]
enum Slot {
    Old(String),
    New(usize),
}

impl Import {
    pub fn plan(deck: &Deck, file: &Package, mut newcomers: Vec<Newcomer>) -> Result<Self> {
        let mut links = Vec::new();
        if deck.host.supports(api::Slide::NEEDS_MOVE_TO) {
            links = self::links(file, &newcomers)?;
            for slide in
                companions(deck, file, &newcomers)?.iter().filter_map(|id| deck.with_id(id))
            {
                newcomers.push((
                    slide.id.clone(),
                    Standing::in_deck(deck, slide.number, file.canvas(&slide.id)?),
                ));
            }
        }
        newcomers.sort_by_key(|it| it.1.number);
        let mut order: Vec<Slot> = deck.ids().into_iter().map(Slot::Old).collect();
        for (index, (id, Standing { number, follows, .. })) in newcomers.iter().enumerate() {
            let behind = |id: &String| {
                let is_it = |it: &Slot| match it {
                    Slot::Old(old) => old == id,
                    Slot::New(at) => newcomers[*at].0 == *id,
                };
                order.iter().rposition(is_it).map(|at| at + 1)
            };
            let at = behind(id).or(follows.as_ref().map_or(Some(0), behind));
            order.insert(at.unwrap_or((number - 1).min(order.len())), Slot::New(index));
        }
        let is_tied = |index: usize| {
            links.iter().any(|(from, to)| *from == newcomers[index].0 || *to == newcomers[index].0)
        };
        let (mut loads, mut after, mut tied): (Vec<Load>, _, Option<usize>) =
            (Vec::new(), None, None);
        for slot in &order {
            match slot {
                Slot::Old(id) => after = Some(id.clone()),
                Slot::New(index) => {
                    let beside = loads.len().checked_sub(1).filter(|at| loads[*at].after == after);
                    let at = tied.filter(|_| is_tied(*index)).or(beside).unwrap_or(loads.len());
                    loads.extend(
                        (at == loads.len())
                            .then(|| Load { after: after.clone(), slides: Vec::new() }),
                    );
                    loads[at].slides.push(*index);
                    tied = tied.or(is_tied(*index).then_some(at));
                }
            }
        }
        loads.reverse();
        Ok(Self { newcomers, loads, order })
    }

    pub async fn run(self, deck: &Deck, file: &Package, job_control: &JobControl) -> Result<()> {
        let Self { newcomers, loads, order } = self;
        deck.host.state.attempt.replace(Attempt { known: deck.ids(), ..Attempt::default() });
        // With one master there is nothing to choose. With more, only the file's own tells which is meant.
        let has_one_master =
            file.layouts.windows(2).all(|it| std::rc::Rc::ptr_eq(&it[0].master, &it[1].master));
        let formatting =
            if has_one_master { "UseDestinationTheme" } else { "KeepSourceFormatting" };
        let mut expected: Vec<Slot> = deck.ids().into_iter().map(Slot::Old).collect();
        for (Load { after, slides }, done) in loads.iter().zip(1..) {
            let arrival = |at: &usize| {
                let (id, Standing { canvas, .. }) = &newcomers[*at];
                Arrival {
                    id: id.clone(),
                    part: canvas.part.clone(),
                    layout: canvas.layout.key.clone(),
                }
            };
            let base64 = BASE64_STANDARD
                .encode(assemble(file, &Vec::from_iter(slides.iter().map(arrival)))?);
            let mut options = json!({"formatting": formatting});
            after.iter().for_each(|id| options["targetSlideId"] = json!(id));
            job_control.allow_write()?;
            deck.host.state.attempt.borrow_mut().insertions.push((after.clone(), slides.len()));
            deck.root.insert_slides_from_base64(&base64, Some(options));
            deck.batch.send().await?;
            job_control.report("Importing slides", done, loads.len() as u64);
            let at = after
                .clone()
                .and_then(|id| expected.iter().position(|it| *it == Slot::Old(id.clone())))
                .map_or(0, |at| at + 1);
            expected.splice(at..at, slides.iter().map(|it| Slot::New(*it)));
        }

        let now = Deck::open(&deck.host).await?;
        let is_as_expected = |(slot, id): (&Slot, String)| {
            if let Slot::Old(old) = slot { *old == id } else { deck.with_id(&id).is_none() }
        };
        if now.slides.len() != expected.len() || !expected.iter().zip(now.ids()).all(is_as_expected)
        {
            return Err(Failure::host("The slides did not arrive in the deck as they were sent."));
        }
        let copies: Vec<_> = expected
            .iter()
            .zip(&now.slides)
            .filter_map(|(slot, slide)| {
                if let Slot::New(at) = slot { Some((&newcomers[*at], slide)) } else { None }
            })
            .collect();
        let (arrived, mut hops) = (
            Snapshot::read(&now, &Vec::from_iter(copies.iter().map(|it| it.1))).await?,
            Vec::new(),
        );
        for ((id, sent), slide) in copies {
            let copy = arrived.canvas(&slide.id)?;
            if substance(&copy) != substance(&sent.canvas) {
                return Err(Failure::host(format!(
                    "PowerPoint's copy of slide {} is not what was sent.",
                    sent.number
                )));
            }
            let pairs: Vec<_> = sent
                .canvas
                .items()
                .iter()
                .zip(copy.items())
                .map(|(old, new)| (old.id.to_owned(), new.id.to_owned()))
                .collect();
            let shapes = if pairs.iter().all(|it| it.0 == it.1) { Vec::new() } else { pairs };
            hops.push(Hop { from: id.clone(), to: slide.id.clone(), shapes });
        }
        deck.host.state.attempt.borrow_mut().copies =
            hops.iter().map(|it| (it.from.clone(), it.to.clone())).collect();
        deck.host.state.hops.record(hops);

        let id_in = |slot: &Slot| {
            expected.iter().position(|it| it == slot).map(|at| now.slides[at].id.clone())
        };
        let moves = moves(&now.ids(), &Vec::from_iter(order.iter().filter_map(id_in)));
        let originals: Vec<_> = newcomers.iter().filter_map(|it| now.with_id(&it.0)).collect();
        if moves.is_empty() && originals.is_empty() {
            return Ok(());
        }
        job_control.allow_write()?;
        for (slide, to) in moves.iter().filter_map(|(id, _, to)| Some((now.with_id(id)?, *to))) {
            slide.handle.move_to(to as f64);
        }
        originals.iter().for_each(|it| it.handle.delete());
        now.batch.send().await
    }
}
