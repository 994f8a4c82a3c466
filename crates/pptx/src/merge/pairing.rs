//! Which of their shapes is which of ours. An id alone does not tell: a shape that is cut and pasted
//! gets another, and the id of one that is deleted goes to the next new shape.

use std::collections::{HashMap, HashSet};

use deskhand_ooxml::Element;

use crate::Sides;
use crate::shape::identity_of;
use crate::{ResolvedShape, ShapeKind, SlideXml, rounded, text};

/// The id of a shape that they no longer have is raised by this much, so that none of theirs has it.
const GONE_ID_OFFSET: u64 = 1_000_000;

/// What a shape is known by.
struct Traits {
    id: String,
    kind: ShapeKind,
    name: String,
    words: String,
    frame: String,
    corner: [f64; 2],
    size: [f64; 2],
    placeholder_type: Option<String>,
    /// PowerPoint gives most shapes one, and a copy may have its original's.
    creation_id: Option<String>,
}

impl Traits {
    fn of_all(slide: &SlideXml) -> Vec<Self> {
        slide.shapes().iter().map(Self::of).collect()
    }

    fn of(shape: &ResolvedShape) -> Self {
        let creation = identity_of(shape.xml).and_then(|identity| identity.find("creationId"));
        Self {
            id: shape.id.to_owned(),
            kind: shape.kind,
            name: shape.name.to_owned(),
            words: shape.holders().iter().map(|holder| text::plain(holder.xml)).collect(),
            frame: shape.frame.to_string(),
            corner: [shape.frame.left, shape.frame.top].map(rounded),
            size: [shape.frame.width, shape.frame.height].map(rounded),
            placeholder_type: shape.placeholder_type.map(str::to_owned),
            creation_id: creation.and_then(|own| own.attr("id")).map(str::to_owned),
        }
    }

    fn has_words_of(&self, other: &Self) -> bool {
        !self.words.is_empty() && self.words == other.words
    }

    fn has_creation_of(&self, other: &Self) -> Option<bool> {
        Some(self.creation_id.as_ref()? == other.creation_id.as_ref()?)
    }

    /// PowerPoint names a new shape after its id: the text box with the id 5 is "TextBox 4".
    fn is_named_after_id(&self) -> bool {
        let number = self.name.rsplit_once(' ').and_then(|(_, last)| last.parse::<u32>().ok());
        number.is_some_and(|number| self.id == (u64::from(number) + 1).to_string())
    }

    /// Whether they have a word, their corner or their size in common, or neither has any words.
    fn resembles(&self, other: &Self) -> bool {
        let mut words = self.words.split_whitespace();
        self.words == other.words
            || words.any(|word| other.words.split_whitespace().any(|own| own == word))
            || self.corner == other.corner
            || self.size == other.size
    }

    fn is_unchanged(&self, other: &Self) -> bool {
        self.name == other.name && self.words == other.words && self.frame == other.frame
    }
}

/// The grounds for taking two shapes for one, from the best to the weakest.
#[derive(Clone, Copy, PartialEq)]
enum Evidence {
    IdAndAllElse,
    AllButId,
    IdAndSomethingElse,
    MuchButId,
}

impl Evidence {
    /// A shape that we are to add is taken to be there already only on good evidence.
    fn holds(self, ours: &Traits, theirs: &Traits, is_to_be_added: bool) -> bool {
        let is_same_creation = ours.has_creation_of(theirs);
        let has_id = ours.id == theirs.id;
        let has_name = ours.name == theirs.name;
        let has_words = ours.has_words_of(theirs);
        let has_frame = ours.frame == theirs.frame;
        match self {
            _ if ours.kind != theirs.kind => false,
            Self::IdAndAllElse => {
                has_id && (is_same_creation == Some(true) || ours.is_unchanged(theirs))
            }
            Self::AllButId => ours.is_unchanged(theirs),
            Self::IdAndSomethingElse if !has_id || is_same_creation == Some(false) => false,
            Self::IdAndSomethingElse if is_to_be_added => has_name && (has_words || has_frame),
            Self::IdAndSomethingElse => {
                let has_role = ours.placeholder_type.is_some()
                    && ours.placeholder_type == theirs.placeholder_type;
                let is_telling = !ours.is_named_after_id() || ours.resembles(theirs);
                (has_name && is_telling) || has_words || has_frame || has_role
            }
            Self::MuchButId if is_to_be_added => false,
            Self::MuchButId => {
                is_same_creation == Some(true)
                    || has_words
                    || (has_name && (has_frame || ours.words == theirs.words))
            }
        }
    }
}

/// Gives the shapes of the base and of ours the ids that they have in theirs, and the others ids
/// that theirs lacks. It returns the ids of those that could be any of several.
pub(super) fn give_their_ids(sides: &mut Sides<SlideXml>) -> Vec<String> {
    let Sides { base, ours, theirs } = sides.as_ref().map(Traits::of_all);
    let base_ids: HashSet<&String> = base.iter().map(|shape| &shape.id).collect();
    let mut ids: HashMap<&String, String> = HashMap::new();
    let mut unclear: HashSet<&String> = HashSet::new();
    let mut free: Vec<&Traits> = theirs.iter().collect();
    let mut open: Vec<&Traits> = base.iter().chain(&ours).collect();

    use Evidence::*;
    for evidence in [IdAndAllElse, AllButId, IdAndSomethingElse, MuchButId] {
        let is_match = |ours: &Traits, theirs: &Traits| {
            evidence.holds(ours, theirs, !base_ids.contains(&ours.id))
        };
        let goes_by_id = matches!(evidence, IdAndAllElse | IdAndSomethingElse);
        for shape in &open {
            let mut matches = (0..free.len()).filter(|&index| is_match(shape, free[index]));
            let Some(index) = matches.next().filter(|_| !ids.contains_key(&shape.id)) else {
                continue;
            };
            let is_rival = |other: &&Traits| other.id != shape.id && is_match(other, free[index]);
            if !goes_by_id && (matches.next().is_some() || open.iter().any(is_rival)) {
                unclear.insert(&shape.id);
            } else {
                ids.insert(&shape.id, free.remove(index).id.clone());
            }
        }
        open.retain(|shape| !ids.contains_key(&shape.id));
    }

    let number = |id: &String| id.parse::<u64>().unwrap_or(0);
    let mut added: Vec<&String> =
        open.iter().map(|shape| &shape.id).filter(|id| !base_ids.contains(id)).collect();
    // PowerPoint numbers new shapes in this way, which lets the API add them.
    if added.iter().any(|&id| theirs.iter().any(|shape| shape.id == *id)) {
        added.sort_by_key(|id| number(id));
        ids.extend(added.into_iter().zip((sides.theirs.free_id()..).map(|id| id.to_string())));
    }
    let mut unclear_ids = Vec::new();
    for shape in open.iter().filter(|shape| base_ids.contains(&shape.id)) {
        let id = number(&shape.id).saturating_add(GONE_ID_OFFSET).to_string();
        if unclear.contains(&shape.id) {
            unclear_ids.push(id.clone());
        }
        ids.insert(&shape.id, id);
    }
    let new_id = |id: &str| ids.get(&id.to_owned()).map_or(id, String::as_str).to_owned();
    sides.base.part.renumber_shapes(&new_id);
    sides.ours.part.renumber_shapes(&new_id);
    unclear_ids
}
