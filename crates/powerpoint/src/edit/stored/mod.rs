//! The form in which saved chats hold edits, their surroundings and changes of slide ids.
//!
//! Users have these records on their disks, so no name, order or default here may change. The names
//! therefore differ from those of the working types, to and from which `convert` translates.

mod convert;
#[cfg(test)]
mod tests;

use std::rc::Rc;

use deskhand_base::changes::Packed;
use serde::{Deserialize, Serialize};

pub use self::convert::{restore_id_changes, save_id_changes};

/// The variants are told apart by their keys. An unknown key is ignored, such as the `hops` that
/// some edits of format 1 carry.
#[derive(Serialize, Deserialize)]
#[serde(untagged)]
pub enum Edit {
    Words(Words),
    Swap(Box<Swap>),
    Order(Order),
    Strays(Strays),
}

/// A [`TextEdit`](super::TextEdit).
#[derive(Serialize, Deserialize)]
pub struct Words {
    spot: Address,
    rewrite: Rewrite,
    #[serde(default)]
    flaws: Vec<Flaw>,
}

#[derive(Serialize, Deserialize)]
struct Address {
    slide_id: String,
    slide_number: usize,
    shape_id: String,
    shape_name: String,
    /// The row and the column.
    cell: Option<(usize, usize)>,
    #[serde(default)]
    groups: Vec<String>,
}

#[derive(Serialize, Deserialize)]
struct Rewrite {
    before: String,
    splices: Vec<Splice>,
}

#[derive(Serialize, Deserialize)]
struct Splice {
    range: ByteRange,
    text: String,
    lean: Lean,
}

#[derive(Serialize, Deserialize)]
struct ByteRange {
    start: usize,
    end: usize,
}

#[derive(Serialize, Deserialize)]
enum Lean {
    Left,
    Right,
}

/// A [`VisualProblem`](crate::verify::VisualProblem).
#[derive(Serialize, Deserialize)]
struct Flaw {
    fault: Fault,
    shapes: Vec<String>,
    text: String,
}

#[derive(Serialize, Deserialize)]
enum Fault {
    Overlap,
    Bounds,
    Contrast,
    Overflow,
    Empty,
    Unjudged,
}

/// A [`SlideEdit`](super::SlideEdit).
#[derive(Serialize, Deserialize)]
pub struct Swap {
    slide: String,
    scope: Scope,
    /// Before and after.
    states: [Option<State>; 2],
    aspect: f64,
    is_empty: bool,
    is_as_planned: bool,
    report: String,
    remarks: Vec<String>,
    flaws: Vec<Flaw>,
    slips: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    renumbered: Vec<String>,
    /// Each as the words, and the text that they stand in.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    named_words: Vec<(String, String)>,
}

#[derive(Serialize, Deserialize)]
enum Scope {
    Shapes(Vec<String>),
    Slide,
    Xml,
}

#[derive(Serialize, Deserialize)]
struct State {
    part: Packed<Part>,
    layout: LayoutKey,
    number: usize,
    follows: Option<String>,
    sketch: Vec<Block>,
}

#[derive(Serialize, Deserialize)]
struct LayoutKey {
    number: String,
    name: String,
    master: String,
}

#[derive(Serialize, Deserialize)]
struct Block {
    bounds: [f64; 4],
    rotation: f64,
    label: String,
    is_changed: bool,
}

/// An [`OrderEdit`](super::OrderEdit).
#[derive(Serialize, Deserialize)]
pub struct Order {
    /// Before and after.
    orders: [Vec<String>; 2],
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    named: Vec<String>,
}

/// [`LeftoverCopies`](super::LeftoverCopies).
#[derive(Serialize, Deserialize)]
pub struct Strays {
    /// Before and after.
    strays: [Vec<String>; 2],
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    checksums: Vec<u32>,
}

/// [`Surroundings`](super::Surroundings), which format 1 lacks.
#[derive(Serialize, Deserialize)]
pub struct Surroundings {
    slides: Vec<String>,
    /// The id and the part of each.
    snapshots: Vec<(String, Packed<Part>)>,
}

/// An [`IdChange`](crate::model::slide_ids::IdChange).
#[derive(Serialize, Deserialize)]
struct Hop {
    from: String,
    to: String,
    /// The old and the new id of each shape.
    shapes: Vec<(String, String)>,
}

// The types below are inside `Packed`, which knows fields and variants only by their order.

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Part {
    path: String,
    content_type: String,
    xml: Xml,
    bytes: Rc<[u8]>,
    stamp: String,
    links: Vec<Link>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Xml {
    tag: String,
    /// The name and the value of each.
    attributes: Vec<(String, String)>,
    children: Vec<Xml>,
    text: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Link {
    id: String,
    relation: String,
    target: Target,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
enum Target {
    Own(Part),
    External(String),
    Layout,
    NotesMaster,
    Owner,
    Slide(String),
}
