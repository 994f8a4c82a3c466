//! The edit, with its patches, shift and command.

use deskhand_base::changes::Packed;
use serde::{Deserialize, Serialize};

use super::cells::{Area, Axis, Band, Cell, Delta, Line, Look, SheetRef};
use super::convert_all;
use super::objects::Swap;
use super::outline::Outline;
use super::surroundings::RowMoves;
use crate::bindings::ClearApplyTo;
use crate::edit::{
    self, BandShift, CellContents, CellFormats, CellLayer, ChangeKind, Command, Fingerprint,
    FormatProperty, KnownErrors, RowColumnSizes, SheetChange, SheetErrors, WorkbookEdit, patch,
};
use crate::model::a1;
use crate::model::data::SortKey;
use crate::model::dates::DateSystem;

#[derive(Serialize, Deserialize)]
pub struct BookEdit {
    sheet: SheetRef,
    area: Option<Area>,
    subject: Option<String>,
    parts: Vec<Part>,
    shift: Option<Shift>,
    action: Option<Action>,
    only_moves: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    moves: Option<RowMoves>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    is_undo: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    original: Vec<Part>,
    remarks: Vec<String>,
    notes: Vec<String>,
    known_errors: Option<Vec<(SheetRef, Vec<Area>)>>,
    validated: Option<Area>,
    steady: Option<Area>,
    calendar: f64,
    problems: Vec<String>,
}

impl From<WorkbookEdit> for BookEdit {
    fn from(edit: WorkbookEdit) -> Self {
        Self {
            sheet: edit.sheet.into(),
            area: edit.area.map(Into::into),
            subject: edit.subject,
            parts: convert_all(edit.changes),
            shift: edit.shift.map(Into::into),
            action: edit.command.map(Into::into),
            moves: edit.moves.map(Into::into),
            only_moves: edit.only_moves_rows,
            is_undo: edit.is_undo,
            original: convert_all(edit.original),
            remarks: edit.remarks,
            notes: edit.notes,
            known_errors: edit.known_errors.map(|known| convert_all(known.sheets)),
            validated: edit.validate_in.map(Into::into),
            steady: edit.preserve_format_in.map(Into::into),
            calendar: edit.date_system.serial_of_2000,
            problems: edit.problems,
        }
    }
}

impl From<BookEdit> for WorkbookEdit {
    fn from(stored: BookEdit) -> Self {
        Self {
            sheet: stored.sheet.into(),
            area: stored.area.map(Into::into),
            subject: stored.subject,
            changes: convert_all(stored.parts),
            shift: stored.shift.map(Into::into),
            command: stored.action.map(Into::into),
            moves: stored.moves.and_then(RowMoves::open),
            only_moves_rows: stored.only_moves,
            is_undo: stored.is_undo,
            original: convert_all(stored.original),
            remarks: stored.remarks,
            notes: stored.notes,
            known_errors: stored
                .known_errors
                .map(|sheets| KnownErrors { sheets: convert_all(sheets) }),
            validate_in: stored.validated.map(Into::into),
            preserve_format_in: stored.steady.map(Into::into),
            date_system: DateSystem { serial_of_2000: stored.calendar },
            problems: stored.problems,
            ..Self::default()
        }
    }
}

impl From<SheetErrors> for (SheetRef, Vec<Area>) {
    fn from(errors: SheetErrors) -> Self {
        (errors.sheet.into(), convert_all(errors.areas))
    }
}

impl From<(SheetRef, Vec<Area>)> for SheetErrors {
    fn from((sheet, areas): (SheetRef, Vec<Area>)) -> Self {
        Self { sheet: sheet.into(), areas: convert_all(areas) }
    }
}

#[derive(Serialize, Deserialize)]
pub struct Part {
    sheet: SheetRef,
    body: Body,
}

impl From<SheetChange> for Part {
    fn from(change: SheetChange) -> Self {
        Self { sheet: change.sheet.into(), body: change.kind.into() }
    }
}

impl From<Part> for SheetChange {
    fn from(stored: Part) -> Self {
        Self { sheet: stored.sheet.into(), kind: stored.body.into() }
    }
}

#[derive(Serialize, Deserialize)]
pub enum Body {
    Cells(Patch<Entries, Cell>),
    Looks(Patch<Looks, Look>),
    Lines(Patch<Lines, Line>),
    Thing(Swap),
}

impl From<ChangeKind> for Body {
    fn from(kind: ChangeKind) -> Self {
        match kind {
            ChangeKind::Contents(patch) => Self::Cells(patch.into()),
            ChangeKind::Formats(patch) => Self::Looks(patch.into()),
            ChangeKind::Sizes(patch) => Self::Lines(patch.into()),
            ChangeKind::Object(edit) => Self::Thing(edit.into()),
        }
    }
}

impl From<Body> for ChangeKind {
    fn from(stored: Body) -> Self {
        match stored {
            Body::Cells(patch) => Self::Contents(patch.into()),
            Body::Looks(patch) => Self::Formats(patch.into()),
            Body::Lines(patch) => Self::Sizes(patch.into()),
            Body::Thing(edit) => Self::Object(edit.into()),
        }
    }
}

/// `F` is the stored layer, and `T` its stored value.
#[derive(Serialize, Deserialize)]
#[serde(bound(serialize = "F: Serialize", deserialize = "F: Deserialize<'de>"))]
pub struct Patch<F, T> {
    facet: F,
    pieces: Vec<Piece<T>>,
    is_reversed: bool,
}

impl<L: CellLayer, F: From<L>> From<edit::Patch<L>> for Patch<F, L::StoredValue> {
    fn from(patch: edit::Patch<L>) -> Self {
        let edit::Patch { layer, pieces, is_reversed } = patch;
        Self { facet: layer.into(), pieces: convert_all(pieces), is_reversed }
    }
}

impl<L: CellLayer + From<F>, F> From<Patch<F, L::StoredValue>> for edit::Patch<L> {
    fn from(Patch { facet, pieces, is_reversed }: Patch<F, L::StoredValue>) -> Self {
        Self { layer: facet.into(), pieces: convert_all(pieces), is_reversed }
    }
}

/// The packed cells pass through both conversions unopened.
#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
struct Piece<T> {
    area: Area,
    len: usize,
    weight: usize,
    #[serde(default)]
    tally: Tally,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    outline: Option<Packed<Outline>>,
    deltas: Packed<Vec<Delta<T>>>,
}

#[derive(Default, Serialize, Deserialize)]
struct Tally {
    watched: usize,
    /// Forwards, and reversed.
    keeps_formulas: [bool; 2],
}

impl<T> From<patch::Piece<T>> for Piece<T> {
    fn from(piece: patch::Piece<T>) -> Self {
        let keeps_formulas = [!piece.may_drop_formulas, !piece.may_drop_formulas_reversed];
        Self {
            area: piece.area.into(),
            len: piece.cell_count,
            weight: piece.request_bytes,
            tally: Tally { watched: piece.watched_count, keeps_formulas },
            outline: piece.outline,
            deltas: piece.deltas,
        }
    }
}

impl<T> From<Piece<T>> for patch::Piece<T> {
    fn from(stored: Piece<T>) -> Self {
        let [keeps_formulas, keeps_formulas_reversed] = stored.tally.keeps_formulas;
        Self {
            area: stored.area.into(),
            cell_count: stored.len,
            request_bytes: stored.weight,
            watched_count: stored.tally.watched,
            may_drop_formulas: !keeps_formulas,
            may_drop_formulas_reversed: !keeps_formulas_reversed,
            outline: stored.outline,
            deltas: stored.deltas,
        }
    }
}

#[derive(Serialize, Deserialize)]
pub struct Entries;

impl From<CellContents> for Entries {
    fn from(_: CellContents) -> Self {
        Self
    }
}

impl From<Entries> for CellContents {
    fn from(_: Entries) -> Self {
        Self
    }
}

#[derive(Serialize, Deserialize)]
pub struct Looks(Vec<Aspect>);

impl From<CellFormats> for Looks {
    fn from(formats: CellFormats) -> Self {
        Self(convert_all(formats.properties))
    }
}

impl From<Looks> for CellFormats {
    fn from(Looks(aspects): Looks) -> Self {
        Self { properties: convert_all(aspects) }
    }
}

#[derive(Serialize, Deserialize)]
pub enum Aspect {
    Style,
    NumberFormat,
    Bold,
    Italic,
    Underline,
    Strikethrough,
    Subscript,
    Superscript,
    FontName,
    FontSize,
    FontColor,
    Fill,
    Horizontal,
    Vertical,
    Wrap,
    Indent,
    Shrink,
    Orientation,
    ReadingOrder,
    Protection,
    Top,
    Bottom,
    Left,
    Right,
    DiagonalUp,
    DiagonalDown,
}

impl From<FormatProperty> for Aspect {
    fn from(property: FormatProperty) -> Self {
        match property {
            FormatProperty::Style => Self::Style,
            FormatProperty::NumberFormat => Self::NumberFormat,
            FormatProperty::Bold => Self::Bold,
            FormatProperty::Italic => Self::Italic,
            FormatProperty::Underline => Self::Underline,
            FormatProperty::Strikethrough => Self::Strikethrough,
            FormatProperty::Subscript => Self::Subscript,
            FormatProperty::Superscript => Self::Superscript,
            FormatProperty::FontName => Self::FontName,
            FormatProperty::FontSize => Self::FontSize,
            FormatProperty::FontColor => Self::FontColor,
            FormatProperty::Fill => Self::Fill,
            FormatProperty::HorizontalAlignment => Self::Horizontal,
            FormatProperty::VerticalAlignment => Self::Vertical,
            FormatProperty::WrapText => Self::Wrap,
            FormatProperty::IndentLevel => Self::Indent,
            FormatProperty::ShrinkToFit => Self::Shrink,
            FormatProperty::TextOrientation => Self::Orientation,
            FormatProperty::ReadingOrder => Self::ReadingOrder,
            FormatProperty::Protection => Self::Protection,
            FormatProperty::TopBorder => Self::Top,
            FormatProperty::BottomBorder => Self::Bottom,
            FormatProperty::LeftBorder => Self::Left,
            FormatProperty::RightBorder => Self::Right,
            FormatProperty::DiagonalUpBorder => Self::DiagonalUp,
            FormatProperty::DiagonalDownBorder => Self::DiagonalDown,
        }
    }
}

impl From<Aspect> for FormatProperty {
    fn from(stored: Aspect) -> Self {
        match stored {
            Aspect::Style => Self::Style,
            Aspect::NumberFormat => Self::NumberFormat,
            Aspect::Bold => Self::Bold,
            Aspect::Italic => Self::Italic,
            Aspect::Underline => Self::Underline,
            Aspect::Strikethrough => Self::Strikethrough,
            Aspect::Subscript => Self::Subscript,
            Aspect::Superscript => Self::Superscript,
            Aspect::FontName => Self::FontName,
            Aspect::FontSize => Self::FontSize,
            Aspect::FontColor => Self::FontColor,
            Aspect::Fill => Self::Fill,
            Aspect::Horizontal => Self::HorizontalAlignment,
            Aspect::Vertical => Self::VerticalAlignment,
            Aspect::Wrap => Self::WrapText,
            Aspect::Indent => Self::IndentLevel,
            Aspect::Shrink => Self::ShrinkToFit,
            Aspect::Orientation => Self::TextOrientation,
            Aspect::ReadingOrder => Self::ReadingOrder,
            Aspect::Protection => Self::Protection,
            Aspect::Top => Self::TopBorder,
            Aspect::Bottom => Self::BottomBorder,
            Aspect::Left => Self::LeftBorder,
            Aspect::Right => Self::RightBorder,
            Aspect::DiagonalUp => Self::DiagonalUpBorder,
            Aspect::DiagonalDown => Self::DiagonalDownBorder,
        }
    }
}

#[derive(Serialize, Deserialize)]
pub struct Lines {
    axis: Axis,
    with_sizes: bool,
    digit: f64,
}

impl From<RowColumnSizes> for Lines {
    fn from(sizes: RowColumnSizes) -> Self {
        Self { axis: sizes.axis.into(), with_sizes: sizes.has_sizes, digit: sizes.digit_pixels }
    }
}

impl From<Lines> for RowColumnSizes {
    fn from(stored: Lines) -> Self {
        Self { axis: stored.axis.into(), has_sizes: stored.with_sizes, digit_pixels: stored.digit }
    }
}

#[derive(Serialize, Deserialize)]
pub struct Shift {
    band: Band,
    inserts: bool,
    window: Band,
    landmarks: Vec<Landmark>,
    aftermath: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    last_used: Option<u32>,
}

impl From<BandShift> for Shift {
    fn from(shift: BandShift) -> Self {
        Self {
            band: shift.band.into(),
            inserts: shift.is_insertion,
            window: shift.window.into(),
            landmarks: convert_all(shift.landmarks),
            aftermath: shift.after_deletion.map(|fingerprint| fingerprint.hash),
            last_used: shift.last_used,
        }
    }
}

impl From<Shift> for BandShift {
    fn from(stored: Shift) -> Self {
        Self {
            band: stored.band.into(),
            is_insertion: stored.inserts,
            window: stored.window.into(),
            landmarks: convert_all(stored.landmarks),
            after_deletion: stored.aftermath.map(|hash| Fingerprint { hash }),
            last_used: stored.last_used,
        }
    }
}

#[derive(Serialize, Deserialize)]
pub struct Landmark {
    line: u32,
    with: u32,
    without: u32,
}

impl From<edit::Landmark> for Landmark {
    fn from(landmark: edit::Landmark) -> Self {
        Self {
            line: landmark.line,
            with: landmark.with_band.hash,
            without: landmark.without_band.hash,
        }
    }
}

impl From<Landmark> for edit::Landmark {
    fn from(stored: Landmark) -> Self {
        Self {
            line: stored.line,
            with_band: Fingerprint { hash: stored.with },
            without_band: Fingerprint { hash: stored.without },
        }
    }
}

#[derive(Serialize, Deserialize)]
enum Action {
    /// Each key is a column's number on the sheet, and whether it descends.
    Sort(Area, Vec<(u32, bool)>),
    Fit(Axis, Vec<Area>),
    Clear(Area, ClearApplyTo),
    RefreshPivot(String),
}

impl From<Command> for Action {
    fn from(command: Command) -> Self {
        match command {
            Command::Sort { area, keys } => {
                let key = |key: SortKey| (area.first.column + key.column as u32, key.is_descending);
                Self::Sort(area.into(), keys.into_iter().map(key).collect())
            }
            Command::Autofit { axis, areas } => Self::Fit(axis.into(), convert_all(areas)),
            Command::Clear { area, apply_to } => Self::Clear(area.into(), apply_to),
            Command::RefreshPivot { name } => Self::RefreshPivot(name),
        }
    }
}

impl From<Action> for Command {
    fn from(stored: Action) -> Self {
        match stored {
            Action::Sort(area, keys) => {
                let area = a1::Area::from(area);
                let key = |(number, is_descending): (u32, bool)| SortKey {
                    column: number.saturating_sub(area.first.column) as usize,
                    is_descending,
                };
                Self::Sort { area, keys: keys.into_iter().map(key).collect() }
            }
            Action::Fit(axis, areas) => {
                Self::Autofit { axis: axis.into(), areas: convert_all(areas) }
            }
            Action::Clear(area, apply_to) => Self::Clear { area: area.into(), apply_to },
            Action::RefreshPivot(name) => Self::RefreshPivot { name },
        }
    }
}
