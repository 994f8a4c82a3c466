//! Planning to take a write back, as a merge of its before, its after and the document as it is.
//!
//! `words` merges the text of paragraphs, `blocks`, `moves` and `remains` whole paragraphs, tables
//! and rows, and `things` finds the places of all else, which [`crate::edit::undo`] then merges.
//! `changes` and `sentences` tell what is the user's in a paragraph that we inserted.

mod blocks;
mod changes;
mod moves;
mod remains;
mod sentences;
mod things;
mod words;

use std::collections::HashMap;
use std::ops::Range;

use deskhand_base::changes::path::Reversal;
use deskhand_base::changes::{Change, Edit as _, EditSet, Keep, Later, Seen};
use deskhand_base::text::is_mark;
use deskhand_base::{Failure, Result};

use self::words::Draft;
use super::compose::Fragment;
use super::{BlockEnd, Planner};
use crate::edit::places::{Move, StoryTrail, Trails};
use crate::edit::stored::Surroundings;
use crate::edit::{BlockSource, Blocks, Edit, EditKind, at_recorded_places};
use crate::model::{LayoutPart, Paragraph, ParagraphId, ParagraphSpan, StoryId, sort_by_number};
use crate::read::LoadedDocument;

pub async fn reversal(
    loaded: &LoadedDocument,
    made: &EditSet<Edit>,
    later: &[Later<Edit>],
    keep: Keep,
) -> Result<Reversal<Edit>> {
    let planner = Planner::new(&loaded.document);
    let index = &planner.index;
    index.require_xml_for(&made.edits)?;
    // While other writes have to go first, only the collisions count.
    let is_survey = later.iter().any(|later| later.goes_first);
    let mut missing = Vec::new();

    let recorded;
    let (made, surroundings, later) = match &made.surroundings {
        Some(surroundings) => (made, surroundings.clone(), later),
        None => {
            let (found, lost) = at_recorded_places(&made.edits, later, index);
            // The writes that go first may still bring the other places back.
            if !is_survey {
                missing.extend(lost.iter().map(|edit| edit.place.label.clone()));
            }
            // Half of a move would double its paragraphs, or lose them.
            let is_move = Move::among(&made.edits.iter().collect::<Vec<_>>()).is_some();
            let is_usable = !is_survey && (lost.is_empty() || !is_move);
            recorded = EditSet::landed(if is_usable { found } else { Vec::new() }, None);
            (&recorded, Surroundings::new(index, &recorded.edits), &[][..])
        }
    };
    let trails = Trails::new(made, &surroundings, true, later, index)?;
    let going_first = later.iter().filter(|later| later.goes_first);
    let going_first: Vec<&Edit> = going_first.flat_map(|later| &later.set.edits).collect();
    let is_of_attached =
        |edit: &&Edit| edit.story != StoryId::Body || matches!(edit.kind, EditKind::Properties(_));
    let mut reverser = Reverser {
        planner: &planner,
        trails: &trails,
        changes_attached_first: going_first.iter().any(is_of_attached),
        going_first,
        own_layout: changes::own_layout(later),
        keep,
        is_confirmed: made.seen == Seen::After,
        writes: Vec::new(),
        drafts: Vec::new(),
        draft_indexes: HashMap::new(),
        collisions: Vec::new(),
        missing,
        remarks: Vec::new(),
    };
    reverser.take_all_back()?;
    if !is_survey {
        reverser.copy_blocks(loaded).await?;
    }

    let Reverser { mut writes, collisions, mut missing, mut remarks, .. } = reverser;
    sort_by_number(&mut writes, |write| usize::MAX - write.number);
    let edits: Vec<Edit> = writes.into_iter().map(|write| write.edit).collect();
    let surroundings = Surroundings::new(index, &edits);
    missing.dedup();
    remarks.dedup();
    Ok(Reversal {
        writes: EditSet::planned(edits, Some(surroundings)),
        collisions,
        missing,
        remarks,
    })
}

/// One edit of the write that is taken back.
#[derive(Clone, Copy)]
struct Made<'a> {
    story: &'a StoryTrail<'a>,
    edit: &'a Edit,
    /// Its positions at the start of its story's trail.
    place: &'a Range<usize>,
    /// Its index in its set.
    number: usize,
}

struct Write {
    /// The index of the edit that it takes back.
    number: usize,
    edit: Edit,
    /// The present paragraphs whose XML an exchange still needs, to bring them back on Redo.
    removed: Option<ParagraphSpan>,
    /// Those whose XML it still needs, to insert it.
    inserted: Option<ParagraphSpan>,
}

struct Reverser<'a> {
    planner: &'a Planner<'a>,
    trails: &'a Trails<'a>,
    /// Our later edits that are to be taken back before these, oldest first.
    going_first: Vec<&'a Edit>,
    /// Some of those may change notes or comments.
    changes_attached_first: bool,
    /// The parts of a layout whose changes are those of our own later edits.
    own_layout: Vec<LayoutPart>,
    keep: Keep,
    /// The write was read back, so its edits say exactly what it left.
    is_confirmed: bool,
    writes: Vec<Write>,
    /// The changes to words, of which each present paragraph has at most one.
    drafts: Vec<Draft<'a>>,
    draft_indexes: HashMap<ParagraphId, usize>,
    collisions: Vec<Change>,
    missing: Vec<String>,
    remarks: Vec<String>,
}

impl Reverser<'_> {
    fn take_all_back(&mut self) -> Result<()> {
        let trails = self.trails;
        for story in trails.all() {
            let made = |nth: usize| Made {
                story,
                edit: story.edits[nth],
                place: &story.places[nth],
                number: story.numbers[nth],
            };
            if let Some(Move { departure, arrival }) = Move::among(&story.edits) {
                self.move_back(made(departure), made(arrival))?;
                continue;
            }
            for made in (0..story.edits.len()).map(made) {
                match &made.edit.kind {
                    EditKind::Text(text) => self.words_back(made, &text.rewrite.inverse())?,
                    EditKind::Blocks(blocks) => self.blocks_back(made, blocks)?,
                    _ => self.thing_back(made),
                }
            }
        }
        if !trails.body.trail.is_explained(0..usize::MAX) {
            self.missing.extend(trails.lost.iter().map(|edit| edit.place.label.clone()));
        }
        self.write_drafts();
        Ok(())
    }

    fn miss(&mut self, made: Made) {
        self.missing.push(made.edit.place.label.clone());
    }

    /// The edit at `span` that takes `made` back by making the change `kind`.
    fn back(&self, made: Made, kind: EditKind, span: ParagraphSpan) -> Write {
        let mut edit = made.edit.taken_back_by(kind);
        self.planner.index.put(&mut edit, span);
        Write { number: made.number, edit, removed: None, inserted: None }
    }

    fn write(&mut self, write: Write) {
        if !write.edit.is_empty() {
            self.writes.push(write);
        }
    }

    /// Gives the blocks that are not as they were recorded their XML, in one round trip.
    async fn copy_blocks(&mut self, loaded: &LoadedDocument) -> Result<()> {
        let spans =
            self.writes.iter().flat_map(|write| write.removed.iter().chain(&write.inserted));
        let mut copies = loaded.xml_of(&spans.cloned().collect::<Vec<_>>()).await?.into_iter();
        let planner = self.planner;
        let mut copy_into = |side: &mut Blocks, span: &Option<ParagraphSpan>, end: BlockEnd| {
            let Some(span) = span else { return Ok(()) };
            let paragraphs: Vec<&Paragraph> = span.ids().map(|id| planner.paragraph(id)).collect();
            let xml = copies.next().unwrap_or_default();
            let are_rows = matches!(side.source, BlockSource::Rows { .. });
            let can_be_typed = |copied: &&Paragraph| {
                (are_rows || copied.cell.is_none()) && !copied.text.contains(is_mark)
            };
            match (Fragment::from_copy(&xml, planner.document, &paragraphs), &mut side.source) {
                (Some(rows), BlockSource::Rows { copy, .. }) => *copy = Some(rows.into_package()),
                (Some(copy), _) => *side = copy.into_blocks(end),
                (None, _) if paragraphs.iter().all(can_be_typed) => {}
                (None, _) => {
                    let label = planner.index.place_of_blocks(span).label;
                    return Err(Failure::host(format!("{label}: Word gave no true copy to keep.")));
                }
            }
            Ok(())
        };
        for Write { edit, removed, inserted, .. } in &mut self.writes {
            let EditKind::Blocks(exchange) = &mut edit.kind else { continue };
            let end = if exchange.has_fixed_end { BlockEnd::Fixed } else { BlockEnd::Free };
            copy_into(&mut exchange.sides.before, removed, BlockEnd::Free)?;
            copy_into(&mut exchange.sides.after, inserted, end)?;
        }
        Ok(())
    }
}
