//! Translating between the working types and their stored form.

use deskhand_base::changes::{BeforeAfter, ShapeOutline};
use deskhand_base::text::{Lean, Rewrite, Splice};
use deskhand_ooxml::{Attribute, Xml};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::edit::{
    Edit, LeftoverCopies, OrderEdit, Scope, SlideEdit, SlideState, Snapshot, Surroundings,
    TextAddress, TextEdit, stored,
};
use crate::model::pptx::merge::NamedWords;
use crate::model::pptx::{CellIndex, LayoutKey, Link, Part, Target, TextLocation};
use crate::model::slide_ids::{IdChange, ShapeIdChange};
use crate::verify::{ProblemKind, VisualProblem};

fn convert_all<Source, Converted: From<Source>>(items: Vec<Source>) -> Vec<Converted> {
    items.into_iter().map(Converted::from).collect()
}

/// A JSON array, or `None` if there are no changes.
pub fn save_id_changes(changes: &[IdChange]) -> Option<Value> {
    if changes.is_empty() {
        return None;
    }
    let hop = |IdChange { from, to, shapes }| {
        let shapes = shapes.into_iter().map(|ShapeIdChange { from, to }| (from, to)).collect();
        stored::Hop { from, to, shapes }
    };
    Some(json!(changes.iter().cloned().map(hop).collect::<Vec<_>>()))
}

/// An item that cannot be read is skipped, so that it does not cost the others.
pub fn restore_id_changes(saved: &Value) -> Vec<IdChange> {
    let change = |stored::Hop { from, to, shapes }| {
        let shapes = shapes.into_iter().map(|(from, to)| ShapeIdChange { from, to }).collect();
        IdChange { from, to, shapes }
    };
    let items = saved.as_array().into_iter().flatten();
    items.filter_map(|item| stored::Hop::deserialize(item).ok()).map(change).collect()
}

impl From<Edit> for stored::Edit {
    fn from(edit: Edit) -> Self {
        match edit {
            Edit::Text(edit) => Self::Words(edit.into()),
            Edit::Slide(edit) => Self::Swap(Box::new((*edit).into())),
            Edit::Order(OrderEdit { slide_ids, named_ids }) => {
                Self::Order(stored::Order { orders: slide_ids.into(), named: named_ids })
            }
            Edit::LeftoverCopies(LeftoverCopies { ids, checksums }) => {
                Self::Strays(stored::Strays { strays: ids.into(), checksums })
            }
        }
    }
}

impl From<stored::Edit> for Edit {
    fn from(edit: stored::Edit) -> Self {
        match edit {
            stored::Edit::Words(edit) => Self::Text(edit.into()),
            stored::Edit::Swap(edit) => SlideEdit::from(*edit).into(),
            stored::Edit::Order(edit) => {
                Self::Order(OrderEdit { slide_ids: edit.orders.into(), named_ids: edit.named })
            }
            stored::Edit::Strays(edit) => Self::LeftoverCopies(LeftoverCopies {
                ids: edit.strays.into(),
                checksums: edit.checksums,
            }),
        }
    }
}

impl From<Surroundings> for stored::Surroundings {
    fn from(Surroundings { slide_ids, snapshots }: Surroundings) -> Self {
        let snapshots = snapshots.into_iter().map(|Snapshot { slide_id, part }| (slide_id, part));
        Self { slides: slide_ids, snapshots: snapshots.collect() }
    }
}

impl From<stored::Surroundings> for Surroundings {
    fn from(stored::Surroundings { slides, snapshots }: stored::Surroundings) -> Self {
        let snapshots = snapshots.into_iter().map(|(slide_id, part)| Snapshot { slide_id, part });
        Self { slide_ids: slides, snapshots: snapshots.collect() }
    }
}

impl From<TextEdit> for stored::Words {
    fn from(TextEdit { address, rewrite, visual_problems }: TextEdit) -> Self {
        let spot = stored::Address {
            slide_id: address.slide_id,
            slide_number: address.slide_number,
            shape_id: address.location.shape_id,
            shape_name: address.shape_name,
            cell: address.location.cell.map(|CellIndex { row, column }| (row, column)),
            groups: address.group_ids,
        };
        let rewrite = stored::Rewrite {
            before: rewrite.before().to_owned(),
            splices: convert_all(rewrite.splices().to_vec()),
        };
        Self { spot, rewrite, flaws: convert_all(visual_problems) }
    }
}

impl From<stored::Words> for TextEdit {
    fn from(stored::Words { spot, rewrite, flaws }: stored::Words) -> Self {
        let cell = spot.cell.map(|(row, column)| CellIndex { row, column });
        let address = TextAddress {
            slide_id: spot.slide_id,
            slide_number: spot.slide_number,
            location: TextLocation { shape_id: spot.shape_id, cell },
            shape_name: spot.shape_name,
            group_ids: spot.groups,
        };
        let rewrite = Rewrite::new(&rewrite.before, convert_all(rewrite.splices));
        Self { address, rewrite, visual_problems: convert_all(flaws) }
    }
}

impl From<Splice> for stored::Splice {
    fn from(Splice { range, text, lean }: Splice) -> Self {
        let lean = match lean {
            Lean::Left => stored::Lean::Left,
            Lean::Right => stored::Lean::Right,
        };
        Self { range: stored::ByteRange { start: range.start, end: range.end }, text, lean }
    }
}

impl From<stored::Splice> for Splice {
    fn from(stored::Splice { range, text, lean }: stored::Splice) -> Self {
        let lean = match lean {
            stored::Lean::Left => Lean::Left,
            stored::Lean::Right => Lean::Right,
        };
        Self { range: range.start..range.end, text, lean }
    }
}

impl From<VisualProblem> for stored::Flaw {
    fn from(VisualProblem { kind, shape_ids, text }: VisualProblem) -> Self {
        let fault = match kind {
            ProblemKind::Overlap => stored::Fault::Overlap,
            ProblemKind::OutOfBounds => stored::Fault::Bounds,
            ProblemKind::LowContrast => stored::Fault::Contrast,
            ProblemKind::Overflow => stored::Fault::Overflow,
            ProblemKind::EmptyPlaceholder => stored::Fault::Empty,
            ProblemKind::NotJudged => stored::Fault::Unjudged,
        };
        Self { fault, shapes: shape_ids, text }
    }
}

impl From<stored::Flaw> for VisualProblem {
    fn from(stored::Flaw { fault, shapes, text }: stored::Flaw) -> Self {
        let kind = match fault {
            stored::Fault::Overlap => ProblemKind::Overlap,
            stored::Fault::Bounds => ProblemKind::OutOfBounds,
            stored::Fault::Contrast => ProblemKind::LowContrast,
            stored::Fault::Overflow => ProblemKind::Overflow,
            stored::Fault::Empty => ProblemKind::EmptyPlaceholder,
            stored::Fault::Unjudged => ProblemKind::NotJudged,
        };
        Self { kind, shape_ids: shapes, text }
    }
}

impl From<SlideEdit> for stored::Swap {
    fn from(edit: SlideEdit) -> Self {
        Self {
            slide: edit.slide_id,
            scope: match edit.scope {
                Scope::Shapes(ids) => stored::Scope::Shapes(ids),
                Scope::Slide => stored::Scope::Slide,
                Scope::Xml => stored::Scope::Xml,
            },
            states: edit.states.map(|side| side.map(stored::State::from)).into(),
            aspect: edit.aspect_ratio,
            is_empty: edit.is_empty,
            is_as_planned: edit.is_as_planned,
            report: edit.report,
            remarks: edit.remarks,
            flaws: convert_all(edit.visual_problems),
            slips: edit.typos,
            renumbered: edit.renumbered_ids,
            named_words: edit.named_words.into_iter().map(|own| (own.words, own.text)).collect(),
        }
    }
}

impl From<stored::Swap> for SlideEdit {
    fn from(edit: stored::Swap) -> Self {
        Self {
            slide_id: edit.slide,
            scope: match edit.scope {
                stored::Scope::Shapes(ids) => Scope::Shapes(ids),
                stored::Scope::Slide => Scope::Slide,
                stored::Scope::Xml => Scope::Xml,
            },
            states: BeforeAfter::from(edit.states).map(|side| side.map(SlideState::from)),
            aspect_ratio: edit.aspect,
            is_empty: edit.is_empty,
            is_as_planned: edit.is_as_planned,
            report: edit.report,
            remarks: edit.remarks,
            visual_problems: convert_all(edit.flaws),
            typos: edit.slips,
            renumbered_ids: edit.renumbered,
            reaches: Vec::new(),
            named_words: edit
                .named_words
                .into_iter()
                .map(|(words, text)| NamedWords { words, text })
                .collect(),
        }
    }
}

impl From<SlideState> for stored::State {
    fn from(SlideState { part, layout, number, previous_id, diagram }: SlideState) -> Self {
        let layout =
            stored::LayoutKey { number: layout.id, name: layout.name, master: layout.master_name };
        Self { part, layout, number, follows: previous_id, sketch: convert_all(diagram) }
    }
}

impl From<stored::State> for SlideState {
    fn from(stored::State { part, layout, number, follows, sketch }: stored::State) -> Self {
        let layout = LayoutKey { id: layout.number, name: layout.name, master_name: layout.master };
        Self { part, layout, number, previous_id: follows, diagram: convert_all(sketch) }
    }
}

impl From<ShapeOutline> for stored::Block {
    fn from(ShapeOutline { bounds, rotation, label, is_changed }: ShapeOutline) -> Self {
        Self { bounds, rotation, label, is_changed }
    }
}

impl From<stored::Block> for ShapeOutline {
    fn from(stored::Block { bounds, rotation, label, is_changed }: stored::Block) -> Self {
        Self { bounds, rotation, label, is_changed }
    }
}

impl From<Part> for stored::Part {
    fn from(Part { name, content_type, xml, bytes, media_key, links }: Part) -> Self {
        let links = convert_all(links);
        Self { path: name, content_type, xml: xml.into(), bytes, stamp: media_key, links }
    }
}

impl From<stored::Part> for Part {
    fn from(stored::Part { path, content_type, xml, bytes, stamp, links }: stored::Part) -> Self {
        let links = convert_all(links);
        Self { name: path, content_type, xml: xml.into(), bytes, media_key: stamp, links }
    }
}

impl From<Xml> for stored::Xml {
    fn from(Xml { tag, attributes, children, text }: Xml) -> Self {
        let attributes = attributes.into_iter().map(|Attribute { name, value }| (name, value));
        Self { tag, attributes: attributes.collect(), children: convert_all(children), text }
    }
}

impl From<stored::Xml> for Xml {
    fn from(stored::Xml { tag, attributes, children, text }: stored::Xml) -> Self {
        let attributes = attributes.into_iter().map(|(name, value)| Attribute { name, value });
        Self { tag, attributes: attributes.collect(), children: convert_all(children), text }
    }
}

impl From<Link> for stored::Link {
    fn from(Link { id, type_uri, target }: Link) -> Self {
        let target = match target {
            Target::Owned(part) => stored::Target::Own(part.into()),
            Target::External(address) => stored::Target::External(address),
            Target::Layout => stored::Target::Layout,
            Target::NotesMaster => stored::Target::NotesMaster,
            Target::ParentSlide => stored::Target::Owner,
            Target::Slide(id) => stored::Target::Slide(id),
        };
        Self { id, relation: type_uri, target }
    }
}

impl From<stored::Link> for Link {
    fn from(stored::Link { id, relation, target }: stored::Link) -> Self {
        let target = match target {
            stored::Target::Own(part) => Target::Owned(part.into()),
            stored::Target::External(address) => Target::External(address),
            stored::Target::Layout => Target::Layout,
            stored::Target::NotesMaster => Target::NotesMaster,
            stored::Target::Owner => Target::ParentSlide,
            stored::Target::Slide(id) => Target::Slide(id),
        };
        Self { id, type_uri: relation, target }
    }
}
