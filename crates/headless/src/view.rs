//! What the pane would show, in the form that the tests read from its DOM.

use anyhow::{Context, Result};
use deskhand_base::changes::{
    BeforeAfter, Change, EntryStatus, Fact, Preview, Progress, Receipt, ReceiptLine, Segment,
    ShapeOutline, TurnId, UndoPromise,
};
use deskhand_session::{CallRow, Chat, Item, LinkSource, Question, Turn};
use serde::Serialize;
use serde_json::{Value, json};

use crate::protocol::ReceiptButton;

fn with_turn<T>(chat: &Chat, id: TurnId, read: impl FnOnce(&Turn) -> T) -> Result<T> {
    chat.turns().get(id.index()).map(read).with_context(|| format!("there is no turn {}", id.0))
}

fn replies(turn: &Turn) -> impl Iterator<Item = &str> {
    turn.items.iter().filter_map(|item| match item {
        Item::Text(text) => Some(text.as_str()),
        _ => None,
    })
}

pub fn turn(chat: &Chat, id: TurnId) -> Result<Value> {
    let receipt = receipt_text(&shown_receipt(chat, id));
    with_turn(chat, id, |turn| {
        let mut notices = Vec::new();
        let mut calls = Vec::new();
        for item in &turn.items {
            match item {
                Item::Notice(notice) => notices.push(notice),
                Item::Call(row) => calls.push(call(row)),
                Item::Text(_) => {}
            }
        }
        let usage = &turn.usage;
        json!({
            "size": turn.size.name(),
            "end": turn.end.map(|end| end.name()),
            "text": Vec::from_iter(replies(turn)).join("\n\n"),
            "reasoning": turn.reasoning.trim(),
            "notices": notices,
            "receipt": receipt,
            "usage": {"input": usage.input, "output": usage.output, "cached": usage.cached},
            "calls": calls,
        })
    })
}

fn call(CallRow { call, was_asked, outcome, .. }: &CallRow) -> Value {
    let arguments = match call.arguments.parse() {
        Ok(Value::Null) => json!({}),
        Ok(arguments) => arguments,
        Err(_) if call.arguments.trim().is_empty() => json!({}),
        Err(_) => call.arguments.as_str().into(),
    };
    json!({
        "name": call.name,
        "arguments": arguments,
        "asked": was_asked,
        "result": outcome.as_ref().map_or("", |outcome| &outcome.result),
        "status": outcome.as_ref().map(|outcome| outcome.status.name()),
    })
}

pub fn progress(shown: Option<Progress>) -> Value {
    shown.map(|Progress { doing, done, total }| format!("{doing}: {done} of {total}")).into()
}

/// A turn shows no receipt until it has ended.
pub fn shown_receipt(chat: &Chat, id: TurnId) -> Receipt {
    match with_turn(chat, id, |turn| turn.end) {
        Ok(Some(_)) => chat.receipt(id),
        _ => Receipt::default(),
    }
}

fn promise(line: &ReceiptLine) -> Option<String> {
    if line.undo == UndoPromise::Exact { None } else { Some(line.undo.sentence()) }
}

fn receipt_text(receipt: &Receipt) -> String {
    let mut texts = Vec::new();
    if receipt.nothing_changed {
        texts.push(Receipt::NOTHING_CHANGED.to_owned());
    }
    for line in &receipt.lines {
        texts.push(format!("{}: {}", line.label, line.status.sentence()));
        texts.extend(line.places.iter().map(|place| place.label.clone()));
        texts.extend(line.details.iter().cloned());
        texts.extend(promise(line));
    }
    texts.join("\n")
}

pub fn buttons(receipt: &Receipt) -> Vec<ReceiptButton> {
    let mut buttons = Vec::new();
    if receipt.can_undo {
        buttons.push(ReceiptButton::Undo);
    }
    if receipt.can_redo {
        buttons.push(ReceiptButton::Redo);
    }
    buttons
}

pub fn receipt(chat: &Chat, id: TurnId) -> Result<Value> {
    let receipt = shown_receipt(chat, id);
    let lines = receipt.lines.iter().map(|line| {
        let is_undone = line.status == EntryStatus::Undone;
        json!({
            "label": line.label,
            "status": line.status.sentence(),
            "places": Vec::from_iter(line.places.iter().map(|place| &place.label)),
            "details": line.details,
            "isUndone": is_undone,
            "promise": promise(line).unwrap_or_default(),
        })
    });
    Ok(json!({
        "lines": Value::from_iter(lines),
        "buttons": buttons(&receipt),
        "alert": with_turn(chat, id, |turn| turn.aside.clone())?.unwrap_or_default(),
    }))
}

/// Where the first link with this label leads, of those on the open card, in a turn's replies and on its receipt.
pub fn link_target(chat: &Chat, id: TurnId, label: &str) -> Result<(LinkSource, String)> {
    let in_reply = with_turn(chat, id, |turn| {
        replies(turn).find_map(|reply| {
            let mut references = chat.host().references(reply).into_iter();
            let found = references.find(|reference| reply[reference.range.clone()] == *label)?;
            Some((LinkSource::Reply, found.target))
        })
    })?;
    let on_receipt = shown_receipt(chat, id).lines.into_iter().find_map(|line| {
        let place = line.places.into_iter().find(|place| place.label == label)?;
        Some((LinkSource::Receipt(line.entry), place.reference))
    });
    let on_card = chat.card().and_then(|card| {
        let changes = match card.question {
            Question::Change { proposal, .. } => proposal.changes,
            Question::Reversal { doubt, .. } => doubt.collisions,
            _ => Vec::new(),
        };
        let change = changes.into_iter().find(|change| change.place.label == label)?;
        Some((LinkSource::Card, change.place.reference))
    });
    on_card
        .or(in_reply)
        .or(on_receipt)
        .with_context(|| format!("turn {} has no link “{label}”", id.0))
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct CardView {
    kind: &'static str,
    title: String,
    removed: Vec<String>,
    added: Vec<String>,
    more_cells: usize,
    slides: Sketches,
    reaches: String,
    notes: String,
    can_overwrite: bool,
}

#[derive(Default, Serialize)]
struct Sketches {
    before: Vec<Value>,
    after: Vec<Value>,
}

pub fn card(question: &Question) -> CardView {
    let mut card = CardView { kind: "approval", title: question.title(), ..CardView::default() };
    match question {
        Question::Change { proposal, .. } => {
            card.add_changes(&proposal.changes);
            card.reaches = proposal.reaches.join("\n");
            card.notes = [&proposal.warnings[..], &[proposal.undo.sentence()]].concat().join("\n");
        }
        Question::Reversal { doubt, .. } => {
            card.add_changes(&doubt.collisions);
            card.can_overwrite = !doubt.collisions.is_empty();
            card.notes = doubt.on_missing().unwrap_or_default();
        }
        Question::Choices(_) => card.kind = "questions",
        Question::Pause(_) => card.kind = "pause",
    }
    card
}

fn sketch(shapes: &Option<Vec<ShapeOutline>>) -> impl Iterator<Item = Value> {
    shapes
        .iter()
        .flatten()
        .map(|shape| json!({"label": shape.label, "isChanged": shape.is_changed}))
}

impl CardView {
    fn add_changes(&mut self, changes: &[Change]) {
        for change in changes {
            match &change.preview {
                Preview::Text(segments) => self.add_segments(segments),
                Preview::Table { facts, grid } => {
                    self.add_facts(facts);
                    let Some(grid) = grid else { continue };
                    for BeforeAfter { before, after } in grid.cells.iter().flatten() {
                        self.add_sides(before, after);
                    }
                    self.more_cells += grid.more;
                }
                Preview::Slide { sides, facts, .. } => {
                    self.slides.before.extend(sketch(&sides.before));
                    self.slides.after.extend(sketch(&sides.after));
                    self.add_facts(facts);
                }
            }
        }
    }

    fn add_segments(&mut self, segments: &[Segment]) {
        for segment in segments {
            match segment {
                Segment::Removed(text) => self.removed.push(text.clone()),
                Segment::Added(text) => self.added.push(text.clone()),
                Segment::Kept(_) => {}
            }
        }
    }

    fn add_facts(&mut self, facts: &[Fact]) {
        for fact in facts {
            self.add_sides(&fact.before, &fact.after);
        }
    }

    /// A side that is empty is not marked.
    fn add_sides(&mut self, before: &str, after: &str) {
        if !before.is_empty() {
            self.removed.push(before.to_owned());
        }
        if !after.is_empty() {
            self.added.push(after.to_owned());
        }
    }
}
