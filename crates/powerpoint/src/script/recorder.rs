//! Reads the deck around a script's writes, and knows which of them its slides show.

use std::collections::HashSet;

use deskhand_base::Result;
use deskhand_base::changes::Edit as _;
use deskhand_tools::script::{Pending, Record, Recorder, Sent, Step};

use crate::PowerPoint;
use crate::edit::PositionedSlide;
use crate::model::pptx::{SlideXml, digest};
use crate::plan::{self, Draft};
use crate::read::{Deck, Slide, SlideFiles};

/// How the names of the classes start whose data is no part of what a slide shows.
const UNSHOWN_CLASSES: [&str; 7] =
    ["Tag", "CustomXml", "Binding", "Theme", "CustomProperty", "DocumentProperties", "PageSetup"];

fn adds_slides(step: &Step) -> bool {
    step.class == "SlideCollection" || step.name == "insertSlidesFromBase64"
}

fn is_recorded(step: &Step) -> bool {
    let is_unshown = UNSHOWN_CLASSES.iter().any(|start| step.class.starts_with(start));
    let is_shared = ["SlideLayout", "SlideMaster"].contains(&step.owner_class.as_str());
    !is_unshown && !is_shared && step.name != "isDecorative"
}

struct Reading {
    deck: Deck,
    files: SlideFiles,
}

/// What the script has written to. Other differences are somebody else's.
#[derive(Default)]
struct Touched {
    slide_ids: HashSet<String>,
    is_every_slide: bool,
    adds_slides: bool,
    moves_slides: bool,
}

/// A slide that the script has changed, or deleted if it has no `after`.
struct Changed {
    index: usize,
    after: Option<SlideXml>,
}

pub struct DeckRecorder {
    host: PowerPoint,
    before: Option<Reading>,
    touched: Touched,
}

impl DeckRecorder {
    pub fn new(host: PowerPoint) -> Self {
        Self { host, before: None, touched: Touched::default() }
    }

    async fn read(&self) -> Result<Reading> {
        let deck = Deck::open(&self.host).await?;
        Ok(Reading { files: SlideFiles::read_whole(&deck).await?, deck })
    }

    async fn end_stretch(&mut self, record: &mut Record) -> Result<()> {
        let touched = std::mem::take(&mut self.touched);
        let Some(before) = self.before.take() else { return Ok(()) };
        let after = self.read().await?;
        let changed = changed_slides(&before, &after, &touched)?;
        let is_added = |slide: &&Slide| touched.adds_slides && !before.deck.has(&slide.id);
        let added = Vec::from_iter(after.deck.slides.iter().filter(is_added));
        let order = new_order(&before.deck, &after.deck).filter(|_| touched.moves_slides);
        if changed.is_empty() && added.is_empty() && order.is_none() {
            return Ok(());
        }
        let change = |draft: &mut Draft| {
            for Changed { index, after } in &changed {
                let slide = &before.deck.slides[*index];
                match after {
                    Some(xml) => *draft.edit(slide)? = xml.clone(),
                    None => draft.delete(slide)?,
                }
            }
            for Slide { id, number, .. } in &added {
                let slide = PositionedSlide::in_deck(&after.deck, *number, after.files.slide(id)?);
                draft.add_existing(id.clone(), slide);
            }
            order.iter().for_each(|ids| draft.set_order(ids.clone(), Vec::new()));
            Ok(String::new())
        };
        let plan = plan::with_files(&before.deck, before.files, &change).await?;
        for edit in record.add_planned(&self.host, &plan.set, plan.proposal.undo).await? {
            record.leave(format!("the change at “{}”", edit.place().label));
        }
        Ok(())
    }
}

fn changed_slides(before: &Reading, after: &Reading, touched: &Touched) -> Result<Vec<Changed>> {
    let mut changed = Vec::new();
    for (index, Slide { id, .. }) in before.deck.slides.iter().enumerate() {
        if !touched.is_every_slide && !touched.slide_ids.contains(id) {
            continue;
        }
        if !after.deck.has(id) {
            changed.push(Changed { index, after: None });
            continue;
        }
        let xml = after.files.slide(id)?;
        if !digest::look_same(&before.files.slide(id)?, &xml) {
            changed.push(Changed { index, after: Some(xml) });
        }
    }
    Ok(changed)
}

/// All the earlier slides in their later order, if that differs. A deleted one keeps its number.
fn new_order(before: &Deck, after: &Deck) -> Option<Vec<String>> {
    let mut kept = after.ids().into_iter().filter(|id| before.has(id));
    let place = |id: String| if after.has(&id) { kept.next().unwrap_or(id) } else { id };
    let order = Vec::from_iter(before.ids().into_iter().map(place));
    (order != before.ids()).then_some(order)
}

impl Recorder for DeckRecorder {
    fn watch<'a>(&'a mut self, steps: &'a [Step], _: &'a mut Record) -> Pending<'a, ()> {
        Box::pin(async {
            if self.before.is_none() && steps.iter().any(|it| it.is_write() && is_recorded(it)) {
                self.before = Some(self.read().await?);
            }
            Ok(())
        })
    }

    fn witnesses(&self) -> bool {
        self.before.is_some()
    }

    fn sent(&mut self, Sent { steps, places, .. }: Sent, record: &mut Record) {
        let touched = &mut self.touched;
        for step in steps.iter().filter(|step| step.is_write()) {
            if !is_recorded(step) {
                record.leave_step(step);
            } else if step.name == "insertSlidesFromBase64" {
                record.lose("any master that came with the inserted slides stays");
            }
            touched.adds_slides |= adds_slides(step);
            touched.moves_slides |= step.name == "moveTo";
        }
        for place in places {
            touched.is_every_slide |= place.is_none();
            touched.slide_ids.extend(place.into_iter().flatten());
        }
    }

    fn close<'a>(&'a mut self, record: &'a mut Record) -> Pending<'a, ()> {
        Box::pin(self.end_stretch(record))
    }
}

#[test]
fn only_what_a_slide_shows_is_recorded() {
    let records = |member, owner: &str| {
        let step = Step::example(deskhand_tools::script::Access::Set, member, Default::default());
        is_recorded(&Step { owner_class: owner.to_owned(), ..step })
    };
    assert!(records("ShapeFont.bold", "Slide"));
    assert!(!records("ShapeFont.bold", "SlideMaster"));
    assert!(!records("Tag.value", "Slide"));
}
