//! The writes of one call, sorted by the way in which they reach the deck.

use deskhand_base::changes::JobControl;
use deskhand_base::{Failure, Result};

use super::executor::MeasuredDeck;
use super::import::import_slides;
use super::{api_calls, text};
use crate::bindings as api;
use crate::edit::api_diff::{ApiCall, ApiDiff, ApiStep, NewShape};
use crate::edit::{Edit, PositionedSlide, Scope, SlideEdit, SlideToImport, TextEdit};
use crate::model::pptx::LayoutKey;
use crate::model::reorder::{Move, fewest_moves};
use crate::read::{ApiLayouts, Deck, shapes, whole_file};

#[derive(Default)]
pub(super) struct Writes {
    texts: Vec<TextEdit>,
    in_place: Vec<InPlaceChange>,
    moves: Vec<SlideMove>,
    deletions: Vec<api::Slide>,
    imports: Vec<SlideToImport>,
}

struct InPlaceChange {
    slide: api::Slide,
    steps: Vec<ApiStep>,
    /// The layout that a step applies, once it has been looked up.
    layout: Option<api::SlideLayout>,
}

struct SlideMove {
    slide: api::Slide,
    to_index: usize,
}

impl InPlaceChange {
    fn layout_key(&self) -> Option<&LayoutKey> {
        self.steps.iter().find_map(|step| match &step.call {
            ApiCall::ApplyLayout(key) => Some(key),
            _ => None,
        })
    }

    fn changes_groups(&self) -> bool {
        self.steps.iter().any(|step| {
            matches!(step.call, ApiCall::AddShape(NewShape::Group { .. }) | ApiCall::Ungroup)
        })
    }
}

fn handle(deck: &Deck, id: &str) -> Option<api::Slide> {
    deck.with_id(id).map(|slide| slide.handle.clone())
}

impl Writes {
    /// `landed` is what measuring gave for `edit`.
    pub fn add(&mut self, edit: &Edit, landed: &Edit, measured: &MeasuredDeck) -> Result<()> {
        let deck = &measured.deck;
        match edit {
            Edit::Text(edit) => {
                if let Some(TextEdit { address, .. }) = landed.as_text() {
                    self.texts.push(TextEdit { address: address.clone(), ..edit.clone() });
                }
            }
            Edit::Slide(edit) => self.add_slide(edit, measured)?,
            Edit::Order(edit) => {
                for Move { id, to, .. } in fewest_moves(&deck.ids(), &edit.resolve(deck).after) {
                    let slide = handle(deck, &id);
                    self.moves.extend(slide.map(|slide| SlideMove { slide, to_index: to }));
                }
            }
            Edit::LeftoverCopies(edit) => {
                self.deletions.extend(edit.ids.before.iter().filter_map(|id| handle(deck, id)));
            }
        }
        Ok(())
    }

    fn add_slide(&mut self, edit: &SlideEdit, measured: &MeasuredDeck) -> Result<()> {
        let MeasuredDeck { deck, files } = measured;
        let resolved = deck.resolve(&edit.slide_id);
        let Some(state) = &edit.states.after else {
            self.deletions.extend(handle(deck, &resolved.id));
            return Ok(());
        };
        let planned = state.unpack(deck, &resolved, files.with_layouts_for(&resolved.id)?)?;
        let Some(slide) = deck.with_id(&resolved.id) else {
            self.imports.push(SlideToImport { id: resolved.id, slide: planned });
            return Ok(());
        };
        // Only what is in the edit's scope is taken from the plan, so the user's other work stays.
        let current = files.slide(&slide.id)?;
        let wanted =
            current.with_shapes_of(&planned.xml, edit.scope.resolve(&resolved).shape_ids());
        if edit.scope != Scope::Xml
            && let Some(diff) = ApiDiff::between(&current, &wanted, deck.host.api_level())
        {
            let slide = slide.handle.clone();
            self.in_place.push(InPlaceChange { slide, steps: diff.steps, layout: None });
        } else {
            let slide = PositionedSlide::in_deck(deck, slide.number, wanted);
            self.imports.push(SlideToImport { id: resolved.id, slide });
        }
        Ok(())
    }

    pub fn has_imports(&self) -> bool {
        !self.imports.is_empty()
    }

    /// Checks that the API has each text as the file does, since the offsets come from the file.
    pub async fn confirm_texts(&self, deck: &Deck) -> Result<()> {
        let mut loads = Vec::new();
        let mut expected = Vec::new();
        // A shape's path is not valid yet if the steps before it change its groups.
        for change in self.in_place.iter().filter(|change| !change.changes_groups()) {
            for ApiStep { id_path, cell, call } in &change.steps {
                if let (ApiCall::Rewrite(rewrite), None) = (call, cell)
                    && !rewrite.before().is_empty()
                {
                    loads.push(shapes::load_text(&shapes::handle(&change.slide, id_path), None));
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

    pub async fn find_layouts(&mut self, deck: &Deck) -> Result<()> {
        if self.in_place.iter().all(|change| change.layout_key().is_none()) {
            return Ok(());
        }
        let layouts = ApiLayouts::read(deck).await?;
        for change in &mut self.in_place {
            change.layout = change.layout_key().map(|key| layouts.find(key)).transpose()?;
        }
        Ok(())
    }

    /// Sends all that the API can do in one batch, and then imports the rest.
    pub async fn commit(self, measured: &MeasuredDeck, job_control: &JobControl) -> Result<()> {
        let Self { texts, in_place, moves, deletions, imports } = self;
        let deck = &measured.deck;
        let has_api_writes =
            !texts.is_empty() || !in_place.is_empty() || !moves.is_empty() || !deletions.is_empty();
        if has_api_writes {
            for TextEdit { address, rewrite, .. } in &texts {
                text::queue_rewrite(&address.handle(deck), address.location.cell, rewrite);
            }
            for InPlaceChange { slide, steps, layout } in &in_place {
                api_calls::queue_steps(slide, steps, layout.as_ref());
            }
            for SlideMove { slide, to_index } in &moves {
                slide.move_to(*to_index as f64);
            }
            for slide in &deletions {
                slide.delete();
            }
            deck.batch.send().await?;
        }
        if imports.is_empty() {
            return Ok(());
        }
        match measured.files.whole() {
            Some(file) if !has_api_writes => import_slides(deck, file, imports, job_control).await,
            // A linked slide is imported too, and its copy must have what was just written.
            _ => {
                let deck = Deck::open(&deck.host).await?;
                let file = whole_file(&deck).await?;
                import_slides(&deck, &file, imports, job_control).await
            }
        }
    }
}
