//! One call of the API, as data.

use deskhand_base::changes::BeforeAfter;
use deskhand_base::text::{Rewrite, Utf16};
use deskhand_ooxml::{Element, Xml};

use crate::model::ApiLevel;
use crate::model::pptx::color_names::fixed_color;
use crate::model::pptx::set_format::{fixed_digits, no_fill, solid_fill};
use crate::model::pptx::table::{Axis, GridChange};
use crate::model::pptx::{Anchor, CellIndex, Frame, LayoutKey, Preset, TextProperty};

pub struct ApiStep {
    /// The ids of the shape's groups, outermost first, and then its own. Empty for the slide
    /// itself.
    pub id_path: Vec<String>,
    pub cell: Option<CellIndex>,
    pub call: ApiCall,
}

pub enum ApiCall {
    ApplyLayout(LayoutKey),
    AddShape(NewShape),
    Delete,
    Ungroup,
    SetZIndex {
        from: usize,
        to: usize,
        shape_count: usize,
    },
    SetFrame(BeforeAfter<Frame>),
    SetRotation {
        degrees: f64,
    },
    SetName(String),
    SetAltText(String),
    SetFill(ApiFill),
    SetOutlineFill(ApiFill),
    SetOutlineWidth {
        points: f64,
    },
    SetAnchor(Anchor),
    ChangeGrid {
        axis: Axis,
        index: usize,
        change: GridChange,
    },
    SetGridSize {
        axis: Axis,
        index: usize,
        points: f64,
    },
    Rewrite(Rewrite),
    /// Without a substring, all the text is formatted.
    FormatText {
        substring: Option<Substring>,
        property: TextProperty,
    },
}

pub enum NewShape {
    TextBox(Frame),
    Geometric { frame: Frame, preset: Preset },
    Line(Frame),
    Table { frame: Frame, rows: usize, columns: usize },
    Group { member_ids: Vec<String> },
}

/// A range of a text, as the API counts it.
#[derive(Clone, Copy)]
pub struct Substring {
    pub start: Utf16,
    pub length: Utf16,
}

impl Substring {
    pub fn of(text: &str, bytes: std::ops::Range<usize>) -> Self {
        Self { start: Utf16::len(&text[..bytes.start]), length: Utf16::len(&text[bytes]) }
    }
}

/// The fills that the API can set. It cannot name a color of the theme.
pub enum ApiFill {
    None,
    Solid { digits: String },
}

impl ApiFill {
    /// The fill to set, if it changes and the API can set it.
    pub(super) fn between(old: Option<&Xml>, new: Option<&Xml>) -> Option<Self> {
        match new? {
            new if old == Some(new) => None,
            new if new.is("noFill") => Some(Self::None),
            new => Some(Self::Solid { digits: fixed_digits(new)?.to_owned() }),
        }
    }

    pub(super) fn to_xml(&self) -> Xml {
        match self {
            Self::None => no_fill(),
            Self::Solid { digits } => solid_fill(fixed_color(digits)),
        }
    }
}

impl ApiStep {
    pub(super) fn needs(&self) -> ApiLevel {
        match &self.call {
            ApiCall::SetRotation { .. }
            | ApiCall::SetAltText(_)
            | ApiCall::FormatText { property: TextProperty::Level(_), .. } => ApiLevel::V1_10,
            ApiCall::ChangeGrid { .. } | ApiCall::SetGridSize { .. } => ApiLevel::V1_9,
            ApiCall::Rewrite(_) if self.cell.is_some() => ApiLevel::V1_8,
            _ if self.cell.is_some() => ApiLevel::V1_9,
            ApiCall::ApplyLayout(_)
            | ApiCall::AddShape(NewShape::Table { .. } | NewShape::Group { .. })
            | ApiCall::Ungroup
            | ApiCall::SetZIndex { .. } => ApiLevel::V1_8,
            // A member is reached through its group.
            _ if self.id_path.len() > 1 => ApiLevel::V1_8,
            _ => ApiLevel::V1_4,
        }
    }
}
