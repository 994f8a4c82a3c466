//! From a finished draft to a plan: its edits, its card, its warnings and its promise about undo.

use deskhand_base::changes::{BeforeAfter, Change, Edit as _, Plan, PlanBuilder};
use deskhand_base::text::list;
use deskhand_base::{Failure, Result};

use super::draft::{Draft, SlideDraft};
use crate::edit::api_diff::ApiDiff;
use crate::edit::linked_slides::{links_after_import, tied_slides};
use crate::edit::text_edits::as_text_edits;
use crate::edit::{
    Edit, PositionedSlide, Scope, SlideEdit, SlideToImport, Snapshot, Surroundings, preview,
};
use crate::model::ApiLevel;
use crate::model::pptx::{PresentationFile, SlideXml, chart, digest, reaches};
use crate::read::{Deck, Slide, SlideFiles};

pub(super) enum Finished {
    Plan(Box<Plan<Edit>>),
    /// The change imports or deletes slides, and exports do not show the links that this touches.
    NeedsWholeFile,
}

impl Draft<'_> {
    pub(super) fn finish(self, label: String) -> Result<Finished> {
        let mut planner = Planner {
            deck: self.deck,
            files: self.files,
            level: self.deck.host.api_level(),
            builder: self.builder,
            card_rows: Vec::new(),
            snapshots: Vec::new(),
            effects: Effects::default(),
        };
        for (number, slide) in self.touched {
            planner.add_touched(&self.deck.slides[number - 1], slide)?;
        }
        for slide in self.added {
            planner.add_new(slide);
        }
        let edits = &mut planner.builder.edits;
        edits.extend(self.order.map(Edit::Order).filter(|order| !order.is_empty()));
        if edits.is_empty() {
            let message = "That would change nothing: the slides already are that way.";
            return Err(Failure::invalid(message));
        }
        let mut cuts_links = false;
        if !planner.effects.imports.is_empty() || planner.effects.undo_imports {
            let Some(file) = self.files.whole() else { return Ok(Finished::NeedsWholeFile) };
            planner.warn_of_imports(file)?;
            let deleted = &planner.effects.deleted_ids;
            let links = file.links_between_slides()?;
            cuts_links = links
                .iter()
                .any(|link| deleted.contains(&link.to) && !deleted.contains(&link.from));
        }

        let Planner { mut builder, card_rows, snapshots, effects, .. } = planner;
        builder.set_surroundings(Surroundings::new(self.deck, snapshots));
        effects.tell(&mut builder);
        match Edit::first_remarks(&mut builder.edits) {
            Some(remarks) => remarks.extend(self.remarks),
            None => self.remarks.iter().for_each(|remark| builder.warn_always(remark)),
        }
        if cuts_links {
            builder.lose("links to it from other slides do not come back");
        }
        if !self.own_preview.is_empty() {
            builder.set_preview(self.own_preview);
        } else if !card_rows.is_empty() {
            builder.set_preview(card_rows);
        }
        Ok(Finished::Plan(Box::new(builder.build(label))))
    }
}

struct Planner<'a> {
    deck: &'a Deck,
    files: &'a SlideFiles,
    level: ApiLevel,
    builder: PlanBuilder<Edit>,
    card_rows: Vec<Change>,
    snapshots: Vec<Snapshot>,
    effects: Effects,
}

/// What the edits will do besides the change that was asked for.
#[derive(Default)]
struct Effects {
    imports: Vec<SlideToImport>,
    /// The numbers of the slides that a copy replaces.
    replaced: Vec<usize>,
    deleted_ids: Vec<String>,
    /// The numbers of the slides on which a chart gets a new workbook.
    with_new_workbook: Vec<usize>,
    undo_imports: bool,
    /// The API cannot unset a value, so undo sets the one that was inherited.
    undo_sets_inherited_values: bool,
}

impl Effects {
    fn tell(&self, builder: &mut PlanBuilder<Edit>) {
        if !self.with_new_workbook.is_empty() {
            builder.warn(format!(
                "On {}, a chart's workbook is replaced by one that holds only the chart's data.",
                slide_list(&self.with_new_workbook)
            ));
        }
        if self.undo_sets_inherited_values {
            builder.lose(
                "a place or a format that came from the layout comes back the same, but set on the \
                 shape",
            );
        }
        if self.undo_imports {
            builder.lose(
                "it imports the slide as it was, under a new id, and PowerPoint may drop comments \
                 and tags",
            );
        } else if !self.replaced.is_empty() {
            builder.lose("the slide keeps its new id, and what its copy lost does not come back");
        }
    }
}

impl Planner<'_> {
    fn add_touched(&mut self, slide: &Slide, draft: SlideDraft) -> Result<()> {
        let SlideDraft { before, mut after, rewrites, named_words, is_raw_xml } = draft;
        if let Some(after) = &mut after {
            after.part.remove_unused_links();
            self.check_shape_ids(slide, &before, after)?;
        }
        let scope = match &after {
            _ if is_raw_xml => Scope::Xml,
            None => Scope::Slide,
            Some(after) => match as_text_edits(
                &slide.id,
                slide.number,
                BeforeAfter::new(&before, after),
                &rewrites,
                self.level,
            ) {
                None => Scope::between(&before, after),
                Some(edits) => {
                    for edit in edits.into_iter().map(Edit::Text) {
                        self.card_rows.push(edit.describe());
                        self.builder.edits.push(edit);
                    }
                    self.snapshots.push(Snapshot::new(&slide.id, &before));
                    return Ok(());
                }
            },
        };
        let positioned = |xml| PositionedSlide::in_deck(self.deck, slide.number, xml);
        let before = positioned(before);
        let after = after.map(positioned);
        let sides = BeforeAfter::new(Some(&before), after.as_ref());
        let mut edit = SlideEdit::new(slide.id.clone(), scope.clone(), sides, self.files);
        if edit.is_empty {
            return Ok(());
        }
        edit.named_words = named_words;
        self.push(edit, sides);
        match after {
            Some(after) => self.foresee_effects(slide, &scope, &before.xml, after),
            None => {
                self.effects.deleted_ids.push(slide.id.clone());
                self.effects.undo_imports = true;
            }
        }
        Ok(())
    }

    fn check_shape_ids(&self, slide: &Slide, before: &SlideXml, after: &SlideXml) -> Result<()> {
        if self.deck.shifts.shapes.is_empty() {
            return Ok(());
        }
        let new_shapes = after.shapes();
        for old in before.shapes() {
            if !new_shapes.iter().any(|new| new.xml == old.xml) {
                self.deck.shifts.check_shape(&slide.id, old.id)?;
            }
        }
        Ok(())
    }

    /// Tries the way there and the way back, as applying and undoing will.
    fn foresee_effects(
        &mut self,
        slide: &Slide,
        scope: &Scope,
        before: &SlideXml,
        after: PositionedSlide,
    ) {
        if chart::replaces_workbook(before, &after.xml) {
            self.effects.with_new_workbook.push(slide.number);
        }
        let through_api = |from: &SlideXml, to: &SlideXml| match scope {
            Scope::Xml => None,
            _ => ApiDiff::between(from, to, self.level).map(|diff| diff.result),
        };
        let applied = through_api(before, &after.xml);
        match through_api(applied.as_ref().unwrap_or(&after.xml), before) {
            Some(undone) => {
                self.effects.undo_sets_inherited_values |=
                    !digest::set_same_values(&undone, before);
            }
            None => self.effects.undo_imports = true,
        }
        if applied.is_none() {
            self.effects.replaced.push(slide.number);
            self.effects.imports.push(SlideToImport { id: slide.id.clone(), slide: after });
        }
    }

    fn add_new(&mut self, new: SlideToImport) {
        let sides = BeforeAfter::new(None, Some(&new.slide));
        self.push(SlideEdit::new(new.id.clone(), Scope::Slide, sides, self.files), sides);
        self.effects.imports.push(new);
    }

    fn push(&mut self, mut edit: SlideEdit, sides: BeforeAfter<Option<&PositionedSlide>>) {
        // A link that is copied, or cut in two by a format, tells nobody anything new. In raw XML it
        // is the model that decides where it is used.
        if !edit.reaches.is_empty() && edit.scope != Scope::Xml {
            let slides = self.deck.slides.iter().filter_map(|own| self.files.slide(&own.id).ok());
            let known: Vec<String> = slides.flat_map(|own| reaches::all(&own.part)).collect();
            edit.reaches.retain(|reach| !known.contains(reach));
        }
        let BeforeAfter { before, after } = sides.map(|side| Some(&side?.xml));
        self.card_rows.extend(preview::card_rows(edit.describe(), before, after));
        self.builder.edits.push(edit.into());
    }

    fn warn_of_imports(&mut self, file: &PresentationFile) -> Result<()> {
        let Effects { imports, replaced, .. } = &self.effects;
        if !replaced.is_empty() {
            self.builder.warn(format!(
                "PowerPoint cannot make this change in place, so a checked copy replaces {}. A \
                 copy has a new id, and may lose comments, tags and its place in a custom show.",
                slide_list(replaced)
            ));
        }
        let tied = tied_slides(self.deck, &links_after_import(file, imports)?, imports);
        if tied.is_empty() {
            return Ok(());
        }
        let tied = slide_list(&tied.iter().map(|slide| slide.number).collect::<Vec<_>>());
        self.builder.warn(if self.level >= ApiLevel::V1_8 {
            format!("To keep the links between slides, a copy with a new id also replaces {tied}.")
        } else {
            format!(
                "Links to and from {tied} are lost, as this version of PowerPoint cannot keep them."
            )
        });
        Ok(())
    }
}

/// For example "slides 2, 5".
fn slide_list(numbers: &[usize]) -> String {
    let noun = if numbers.len() == 1 { "slide" } else { "slides" };
    format!("{noun} {}", list(numbers.iter().map(usize::to_string), 12))
}
