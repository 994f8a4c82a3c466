//! Measuring and writing the edits of a call together.

use std::collections::HashSet;
use std::rc::Rc;

use deskhand_base::changes::path::{Commit, Executor, Found, Reversal};
use deskhand_base::changes::{Edit as _, JobControl};
use deskhand_base::text::list;
use deskhand_base::{Failure, Result};

use super::import::{self, Import};
use super::order::{Strays, moves};
use super::route::{Act, Step, route};
use super::swap::{Scope, Standing, Swap};
use super::{Edit, orphans, pen, words};
use crate::bindings::{self as api, SlideLayout, SlideMaster};
use crate::deck::{Deck, Slide};
use crate::file::LayoutKey;
use crate::snapshot::{self, Snapshot};
use crate::{PowerPoint, verify};
use deskhand_office::Collection;

/// The deck as it was measured.
pub struct Survey {
    deck: Deck,
    file: Snapshot,
}

/// Each layout of the deck, with the key by which a file would know it.
async fn layouts(deck: &Deck) -> Result<Vec<(LayoutKey, SlideLayout)>> {
    let masters = deck
        .batch
        .read(deck.root.slide_masters().items((SlideMaster::ID, SlideMaster::NAME)))
        .await?;
    let loads = masters.iter().map(|it| it.0.layouts().items((SlideLayout::ID, SlideLayout::NAME)));
    let layouts = masters.iter().zip(deck.batch.read(Vec::from_iter(loads)).await?).flat_map(
        |((_, (_, master)), layouts)| {
            layouts.into_iter().map(|(handle, (id, name))| {
                (
                    LayoutKey {
                        number: id.split('#').next().unwrap_or_default().to_owned(),
                        name,
                        master: master.clone(),
                    },
                    handle,
                )
            })
        },
    );
    Ok(layouts.collect())
}

/// The writes of one call, by the way in which they reach the deck.
#[derive(Default)]
struct Writes {
    words: Vec<words::Words>,
    routes: Vec<(api::Slide, Vec<Step>)>,
    newcomers: Vec<import::Newcomer>,
    moves: Vec<(api::Slide, usize)>,
    deletions: Vec<api::Slide>,
}

impl Writes {
    fn add(&mut self, edit: Edit, landed: Edit, Survey { deck, file }: &Survey) -> Result<()> {
        let handle = |id: &str| deck.with_id(id).map(|it| it.handle.clone());
        match (edit, landed) {
            (Edit::Words(edit), Edit::Words(landed)) => {
                self.words.push(words::Words { spot: landed.spot, ..edit })
            }
            (Edit::Order(order), _) => {
                let moves = moves(&deck.ids(), &order.followed(deck).orders[1]);
                self.moves
                    .extend(moves.into_iter().filter_map(|(id, _, to)| Some((handle(&id)?, to))));
            }
            (Edit::Strays(Strays { strays: [before, _] }), _) => {
                self.deletions.extend(before.iter().filter_map(|id| handle(id)))
            }
            (Edit::Swap(swap), _) => {
                let trail = deck.follow(&swap.slide);
                let Some(state) = &swap.states[1] else {
                    self.deletions.extend(handle(&trail.id));
                    return Ok(());
                };
                let after = state.open(
                    deck,
                    &trail,
                    file.as_whole().map_or_else(|| file.package(&trail.id), Ok)?,
                )?;
                let Some(slide) = deck.with_id(&trail.id) else {
                    self.newcomers.push((trail.id, after));
                    return Ok(());
                };
                let now = file.canvas(&slide.id)?;
                let wanted = now.grafted(&after.canvas, swap.followed_scope(&trail).shapes());
                match route(&now, &wanted, pen::level(&deck.host))
                    .filter(|_| swap.scope != Scope::Xml)
                {
                    Some((steps, _)) => self.routes.push((slide.handle.clone(), steps)),
                    None => self
                        .newcomers
                        .push((trail.id, Standing::in_deck(deck, slide.number, wanted))),
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// Offsets into a text come from the file, so the API has to count it in the same way.
    async fn confirm_texts(&self, deck: &Deck) -> Result<()> {
        let (mut loads, mut expected) = (Vec::new(), Vec::new());
        for (slide, steps) in &self.routes {
            let is_regrouped =
                steps.iter().any(|it| matches!(it.act, Act::Group(_) | Act::Ungroup));
            for Step { path, cell, act } in steps {
                if let (Act::Words(rewrite), None, false) = (act, cell, is_regrouped)
                    && !rewrite.before().is_empty()
                {
                    loads.push(words::read(&pen::shape(slide, path), None));
                    expected.push(Some(rewrite.before().to_owned()));
                }
            }
        }
        if !loads.is_empty() && deck.batch.read(loads).await? != expected {
            return Err(Failure::host("PowerPoint gives a text otherwise than its file has it.")
                .advise("Try again, or use edit_slide_xml."));
        }
        Ok(())
    }
}

impl Executor for PowerPoint {
    type Edit = Edit;
    type Target = (Rc<Survey>, Edit);

    async fn measure(
        &self,
        edits: &[Edit],
        _: &JobControl,
    ) -> Result<Vec<Option<Found<Edit, Self::Target>>>> {
        let deck = Deck::open(self).await?;
        let words: Vec<_> = edits
            .iter()
            .filter_map(|it| if let Edit::Words(it) = it { Some(it) } else { None })
            .collect();
        let swaps: Vec<_> = edits
            .iter()
            .filter_map(|it| if let Edit::Swap(it) = it { Some(it) } else { None })
            .collect();
        let mut words = words::measure(&deck, &words).await?.into_iter();
        let slides: Vec<&Slide> =
            swaps.iter().filter_map(|it| deck.with_id(&deck.follow(&it.slide).id)).collect();
        let file = match swaps.iter().all(|it| it.can_do_with_export(&deck)) {
            _ if swaps.is_empty() => Snapshot::Exports(Vec::new()),
            true => Snapshot::read(&deck, &slides).await?,
            false => Snapshot::Whole(snapshot::whole(&deck).await?),
        };
        let mut landed = Vec::new();
        for edit in edits {
            landed.push(match edit {
                Edit::Words(_) => words.next().flatten().map(Edit::Words),
                Edit::Swap(it) => it.measured(&deck, &file)?.map(|it| Edit::Swap(it.into())),
                Edit::Order(it) => Some(Edit::Order(it.measured(&deck))),
                Edit::Strays(Strays { strays }) => {
                    let present = strays
                        .concat()
                        .into_iter()
                        .filter(|id| deck.with_id(id).is_some())
                        .collect();
                    Some(Edit::Strays(Strays { strays: [strays[0].clone(), present] }))
                }
            });
        }
        // They stand in for an edit of which nothing else has landed, and so get rolled back or offered to Undo.
        let strays = import::take_strays(&deck);
        if let Some(unused) =
            landed.iter_mut().flatten().find(|it| it.is_empty() && !strays.is_empty())
        {
            *unused = Edit::Strays(Strays { strays: [Vec::new(), strays] });
        }
        let survey = Rc::new(Survey { deck, file });
        Ok(landed
            .into_iter()
            .map(|it| it.map(|landed| Found { target: (survey.clone(), landed.clone()), landed }))
            .collect())
    }

    async fn stage(
        &self,
        edits: Vec<(Edit, Self::Target)>,
        job_control: &JobControl,
    ) -> Result<Commit> {
        let Some(mut survey) = edits.first().map(|it| it.1.0.clone()) else {
            return Ok(Box::pin(async { Ok(()) }));
        };
        let sort = |survey: &Survey| {
            let mut writes = Writes::default();
            edits
                .iter()
                .try_for_each(|(edit, (_, landed))| {
                    writes.add(edit.clone(), landed.clone(), survey)
                })
                .map(|()| writes)
        };
        let mut writes = sort(&survey)?;
        if !writes.newcomers.is_empty() && survey.file.as_whole().is_none() {
            let deck = Deck::open(self).await?;
            if deck.ids() != survey.deck.ids() {
                return Err(Failure::new(
                    deskhand_base::FailureKind::Conflict,
                    "The slides changed in the meantime.",
                ));
            }
            survey = Rc::new(Survey { file: Snapshot::Whole(snapshot::whole(&deck).await?), deck });
            writes = sort(&survey)?;
        }
        writes.confirm_texts(&survey.deck).await?;
        let Writes { words, routes, newcomers, moves, deletions } = writes;
        let layout_of = |steps: &[Step]| {
            steps.iter().find_map(|it| {
                if let Act::Layout(key) = &it.act { Some(key.clone()) } else { None }
            })
        };
        let known = if routes.iter().any(|it| layout_of(&it.1).is_some()) {
            layouts(&survey.deck).await?
        } else {
            Vec::new()
        };
        let find = |key: LayoutKey| {
            let best = known
                .iter()
                .filter(|it| key.fit(&it.0) > 0)
                .min_by_key(|it| std::cmp::Reverse(key.fit(&it.0)));
            best.map(|it| it.1.clone()).ok_or_else(|| {
                Failure::invalid(format!("PowerPoint does not list the layout “{}”.", key.name))
            })
        };
        let chosen = routes
            .iter()
            .map(|it| layout_of(&it.1).map(find).transpose())
            .collect::<Result<Vec<_>>>()?;
        let job_control = job_control.clone();
        Ok(Box::pin(async move {
            let Survey { deck, file } = &*survey;
            let writes_in_place = !(words.is_empty()
                && routes.is_empty()
                && moves.is_empty()
                && deletions.is_empty());
            if writes_in_place {
                words
                    .iter()
                    .for_each(|it| words::write(&it.spot.handle(deck), it.spot.cell, &it.rewrite));
                routes
                    .iter()
                    .zip(&chosen)
                    .for_each(|((slide, steps), layout)| pen::queue(slide, steps, layout.as_ref()));
                moves.iter().for_each(|(slide, to)| slide.move_to(*to as f64));
                deletions.iter().for_each(api::Slide::delete);
                deck.batch.send().await?;
            }
            match file.as_whole().filter(|_| !newcomers.is_empty()) {
                None => Ok(()),
                // A slide that is linked to a newcomer is imported with it, and must have what was just written.
                Some(_) if writes_in_place => {
                    let deck = Deck::open(&deck.host).await?;
                    let file = snapshot::whole(&deck).await?;
                    Import::plan(&deck, &file, newcomers)?.run(&deck, &file, &job_control).await
                }
                Some(file) => {
                    Import::plan(deck, file, newcomers)?.run(deck, file, &job_control).await
                }
            }
        }))
    }

    async fn further_problems(&self, edits: &[Edit]) -> Result<Vec<String>> {
        flaws(self, edits).await
    }

    async fn review_undo(&self, edits: &[Edit], undo: &mut Reversal<Edit>) -> Result<()> {
        if undo.writes.len() + undo.missing.len() < edits.len() {
            mind_orphans(self, edits, undo).await?;
        }
        Ok(())
    }
}

/// Those of the flaws that the edits brought which the slides still have.
async fn flaws(host: &PowerPoint, edits: &[Edit]) -> Result<Vec<String>> {
    let brought = edits.iter().filter_map(|edit| match edit {
        Edit::Words(it) => Some((&it.spot.slide_id, &it.flaws)),
        Edit::Swap(it) => Some((&it.slide, &it.flaws)),
        _ => None,
    });
    let brought = brought.filter(|(_, flaws)| !flaws.is_empty());
    let (brought, mut standing): (Vec<_>, _) = (brought.collect(), Vec::new());
    if brought.is_empty() {
        return Ok(standing);
    }
    let deck = Deck::open(host).await?;
    let brought: Vec<_> = brought.into_iter().map(|(id, flaws)| (deck.follow(id), flaws)).collect();
    let slides: Vec<&Slide> =
        deck.slides.iter().filter(|slide| brought.iter().any(|it| it.0.id == slide.id)).collect();
    let file = Snapshot::read(&deck, &slides).await?;
    for slide in slides {
        let own = brought.iter().filter(|it| it.0.id == slide.id).flat_map(|(trail, flaws)| {
            flaws.iter().map(|it| verify::Flaw {
                shapes: it.shapes.iter().map(|id| trail.shape(id)).collect(),
                ..it.clone()
            })
        });
        let own: Vec<_> = own.collect();
        let found = verify::flaws(&file.canvas(&slide.id)?)
            .into_iter()
            .filter(|it| own.iter().any(|own| own.is_like(it)));
        standing.extend(found.map(|it| format!("Slide {}: {}", slide.number, it.text)));
    }
    Ok(standing)
}

/// For an undo that has found some edits not to be in the deck.
async fn mind_orphans(
    host: &PowerPoint,
    edits: &[Edit],
    reversal: &mut Reversal<Edit>,
) -> Result<()> {
    fn swaps(edits: &[Edit]) -> Vec<&Swap> {
        edits
            .iter()
            .filter_map(|edit| if let Edit::Swap(swap) = edit { Some(&**swap) } else { None })
            .collect()
    }
    let (planned, undone, deck) = (swaps(edits), swaps(&reversal.writes), Deck::open(host).await?);
    let undone: HashSet<&String> = undone.iter().map(|it| &it.slide).collect();
    let absent = Vec::from_iter(
        planned.into_iter().filter(|it| !undone.contains(&deck.follow(&it.slide).id)),
    );
    let found =
        if absent.is_empty() { Vec::new() } else { orphans::lookalikes(&deck, &absent).await? };
    let slides = list(found.iter().map(|it| format!("slide {it}")), 20);
    if !found.is_empty() && reversal.writes.is_empty() {
        return Err(Failure::invalid(format!(
            "Cannot undo: PowerPoint never told which slides this change added. It seems to be {slides}. \
             If so, delete that by hand."
        )));
    }
    reversal
        .missing
        .extend((!found.is_empty()).then(|| format!("The new slides (perhaps {slides})")));
    Ok(())
}
