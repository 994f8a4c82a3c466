//! What each of a script's writes may change, going by its member alone.

use deskhand_tools::script::{Access, Step};

use crate::edit::FormatProperty::{self, *};
use crate::model::band::Axis;

const FONT: [FormatProperty; 9] =
    [Bold, Italic, Underline, Strikethrough, Subscript, Superscript, FontName, FontSize, FontColor];
/// Excel changes some of these along with others, such as the alignment with the indent.
const LAYOUT: [FormatProperty; 7] = [
    HorizontalAlignment,
    VerticalAlignment,
    WrapText,
    IndentLevel,
    ShrinkToFit,
    TextOrientation,
    ReadingOrder,
];

pub enum Effect {
    Cells(CellEffect),
    /// It inserts or deletes cells or a sheet, and so moves others.
    Structure,
    /// It changes something that holds no cells' data.
    Object,
    /// It moves or removes data in a way that cannot be recorded.
    Unsafe,
}

#[derive(Default)]
pub struct CellEffect {
    pub has_contents: bool,
    pub has_formulas: bool,
    pub formats: Vec<FormatProperty>,
    pub sizes: Option<Axis>,
    pub extent: Extent,
    /// Whether merges, rules, links and comments can come, go or move with the cells.
    pub has_extras: bool,
}

/// The cells that a write changes, given its own range.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Extent {
    #[default]
    Own,
    /// Only those of its cells that are in use.
    Used,
    /// Its cells and their neighbours, which share their borders.
    WithNeighbours,
    /// As many cells as the source of a copy has, if those are more.
    Copy,
    /// The cells that its range is filled into.
    Fill,
    /// The rows under its table.
    Appended,
}

impl CellEffect {
    fn contents(extent: Extent) -> Self {
        Self { has_contents: true, extent, ..Self::default() }
    }

    fn formats(formats: &[FormatProperty]) -> Self {
        Self { formats: formats.to_vec(), ..Self::default() }
    }

    fn sizes(axis: Axis, extent: Extent) -> Self {
        Self { sizes: Some(axis), extent, ..Self::default() }
    }

    fn everything(extent: Extent) -> Self {
        let formats = [&FormatProperty::MOVED_BY_SORT[..], &FormatProperty::BORDERS].concat();
        Self { formats, ..Self::contents(extent) }
    }

    fn with_extras(extent: Extent) -> Self {
        Self { has_extras: true, ..Self::everything(extent) }
    }

    /// Entering a line break turns on wrapping.
    fn entering(step: &Step, extent: Extent) -> Self {
        let texts = step.texts();
        let wraps = texts.iter().any(|text| text.contains('\n'));
        Self {
            has_formulas: texts.iter().any(|text| text.starts_with('=')),
            formats: Vec::from_iter(wraps.then_some(WrapText)),
            ..Self::contents(extent)
        }
    }
}

pub fn effect_of(step: &Step) -> Effect {
    // A cell style has a font and a fill too, but is no place in a sheet.
    let cells = if step.owner_class == "Workbook" { None } else { on_cells(step) };
    if let Some(effect) = cells {
        return Effect::Cells(effect);
    }
    match (step.class.as_str(), step.name.as_str()) {
        ("Range", "insert" | "delete") | ("TableRow" | "Worksheet", "delete") => Effect::Structure,
        ("Range", "moveTo" | "flashFill")
        | ("Table" | "TableColumn" | "PivotTable", "delete")
        | ("TableColumnCollection" | "TableRowCollection", _) => Effect::Unsafe,
        // A table without headers pushes its cells down to make room for some.
        ("TableCollection", "add") if step.value(1) != true => Effect::Unsafe,
        _ => Effect::Object,
    }
}

fn on_cells(step: &Step) -> Option<CellEffect> {
    let name = step.name.as_str();
    let is_entry =
        ["values", "formulas", "numberFormat"].iter().any(|start| name.starts_with(start));
    let option = |index| step.value(index).as_str().unwrap_or("All").to_lowercase();
    Some(match (step.class.as_str(), name) {
        ("Range" | "RangeView" | "TableRow" | "TableColumn", _)
            if step.kind == Access::Set && is_entry =>
        {
            CellEffect::entering(step, Extent::Own)
        }
        ("TableRowCollection", "add") if step.value(0).as_i64().is_none_or(|index| index == -1) => {
            CellEffect::everything(Extent::Appended)
        }
        ("Range" | "Worksheet", "replaceAll") => CellEffect::entering(step, Extent::Used),
        ("Range" | "RangeAreas", "clearOrResetContents") => CellEffect::contents(Extent::Used),
        ("Range" | "RangeAreas", "clear") => match option(0).as_str() {
            "contents" => CellEffect::contents(Extent::Used),
            _ => CellEffect::with_extras(Extent::Used),
        },
        ("Range" | "RangeAreas", "copyFrom") => match option(1).as_str() {
            "values" | "formulas" | "link" => CellEffect::contents(Extent::Copy),
            _ => CellEffect::with_extras(Extent::Copy),
        },
        ("Range", "autoFill") => CellEffect::with_extras(Extent::Fill),
        ("Range", "removeDuplicates") | ("RangeSort" | "TableSort", "apply" | "reapply") => {
            CellEffect::with_extras(Extent::Used)
        }
        ("Range", "merge" | "unmerge") => CellEffect::everything(Extent::Own),
        ("Range" | "RangeAreas", "style") => CellEffect::everything(Extent::Own),
        ("Range", "setCellProperties") => CellEffect::everything(Extent::WithNeighbours),
        ("RangeFont", _) => CellEffect::formats(&FONT),
        ("RangeFill", _) => CellEffect::formats(&[Fill]),
        ("FormatProtection", _) => CellEffect::formats(&[Protection]),
        ("RangeBorder" | "RangeBorderCollection", _) => CellEffect {
            extent: Extent::WithNeighbours,
            ..CellEffect::formats(&FormatProperty::BORDERS)
        },
        ("Range", "rowHidden") | ("RangeFormat", "rowHeight" | "useStandardHeight") => {
            CellEffect::sizes(Axis::Rows, Extent::Own)
        }
        ("Range", "columnHidden") | ("RangeFormat", "columnWidth" | "useStandardWidth") => {
            CellEffect::sizes(Axis::Columns, Extent::Own)
        }
        ("RangeFormat", "autofitRows") => CellEffect::sizes(Axis::Rows, Extent::Used),
        ("RangeFormat", "autofitColumns") => CellEffect::sizes(Axis::Columns, Extent::Used),
        ("RangeFormat", "autoIndent") => return None,
        ("RangeFormat", _) => CellEffect::formats(&LAYOUT),
        _ => return None,
    })
}

/// Whether a write that is recorded also does something that the cells' layers do not show.
pub fn is_partly_unrecorded(step: &Step) -> bool {
    let has_key = |key| step.value(0).to_string().contains(key);
    match step.name.as_str() {
        "merge" | "unmerge" => true,
        "setCellProperties" => has_key("\"hyperlink\"") || has_key("\"textRuns\""),
        _ => false,
    }
}
