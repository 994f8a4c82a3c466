//! Whatever a workbook has besides cells, as states: charts, tables, names, rules and so on.
//!
//! A field of a state that is `None` is unknown: either Excel does not tell it, or it is left as
//! Excel makes it. `read::objects` reads a state, and `apply::objects` gets from one to another.

mod chart;
mod conditional_formats;
mod defined_name;
mod filter;
mod merge;
mod merged_areas;
mod object_edit;
mod picture;
mod pivot;
mod print_setup;
mod relocation;
mod sheet_order;
mod slicer;
mod table;
mod validation;
mod worksheet;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::json;

pub use self::chart::{Categories, ChartSource, ChartState, Series};
pub use self::conditional_formats::{ConditionalFormats, ConditionalRule};
pub use self::defined_name::DefinedName;
pub use self::filter::{ColumnFilter, FilterState};
pub use self::merge::Rebased;
use self::merge::Versions;
pub use self::merged_areas::MergedAreas;
pub use self::object_edit::{ObjectEdit, PresentState, WatchedField};
pub use self::picture::PictureState;
pub use self::pivot::{DataField, PivotState};
pub use self::print_setup::PrintSetup;
pub use self::relocation::Relocation;
pub use self::sheet_order::SheetOrder;
pub use self::slicer::{SlicerSource, SlicerState};
pub use self::table::TableState;
pub use self::validation::{ValidationBlock, Validations, join_blocks, uncovered};
pub use self::worksheet::{SheetContents, WorksheetState};
use super::office_record::spell;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ObjectKind {
    Chart,
    ConditionalFormats,
    DefinedName,
    Filter,
    MergedAreas,
    Picture,
    Pivot,
    PrintSetup,
    SheetOrder,
    Slicer,
    Table,
    Validations,
    Worksheet,
}

/// Evaluates an expression in which `$state` is the type of an [`ObjectKind`]'s states:
/// `with_state_type!(kind, State => edit.states::<State>())`.
macro_rules! with_state_type {
    ($kind:expr, $state:ident => $body:expr) => {
        $crate::edit::objects::with_state_type!($kind, $state => $body;
            Chart: ChartState,
            ConditionalFormats: ConditionalFormats,
            DefinedName: DefinedName,
            Filter: FilterState,
            MergedAreas: MergedAreas,
            Picture: PictureState,
            Pivot: PivotState,
            PrintSetup: PrintSetup,
            SheetOrder: SheetOrder,
            Slicer: SlicerState,
            Table: TableState,
            Validations: Validations,
            Worksheet: WorksheetState,
        )
    };
    ($kind:expr, $state:ident => $body:expr; $($variant:ident: $type:ident,)+) => {
        match $kind {
            $($crate::edit::objects::ObjectKind::$variant => {
                type $state = $crate::edit::objects::$type;
                $body
            })+
        }
    };
}
pub(crate) use with_state_type;

/// The state of one kind of object.
pub trait WorkbookObject: Clone + From<Self::Stored> {
    const KIND: ObjectKind;
    /// The form in which an [`ObjectEdit`] holds it.
    type Stored: Serialize + DeserializeOwned + From<Self>;

    /// Such as `Chart “Sales”`.
    fn title(&self) -> String;

    /// Every state of a kind gives the same labels in the same order.
    fn properties(&self) -> Vec<Property>;

    /// Merges the fields that are made of parts, such as a list of rules, part by part. `self` has
    /// been merged field by field.
    fn merge_parts(&mut self, _versions: &Versions<Self>) {}

    /// The title and the properties on one line, for the model.
    fn summary(&self) -> String {
        let properties = self.properties();
        let needs_labels = properties.len() > 1;
        let mut texts = Vec::new();
        for Property { label, value } in properties {
            match value {
                _ if value.is_empty() => {}
                _ if needs_labels => texts.push(format!("{} {value}", label.to_lowercase())),
                _ => texts.push(value),
            }
        }
        let texts = if texts.is_empty() { "none".to_owned() } else { texts.join("; ") };
        format!("{}: {texts}", self.title())
    }
}

/// A property of an object in words. One whose value is empty is not shown.
pub struct Property {
    label: &'static str,
    value: String,
}

impl Property {
    /// The label of an object's own name, which its title has too.
    const NAME: &str = "Name";

    fn new(label: &'static str, value: String) -> Self {
        Self { label, value }
    }

    /// A property whose value is shown as it is.
    fn displayed(label: &'static str, value: Option<impl ToString>) -> Self {
        Self::new(label, value.map(|value| value.to_string()).unwrap_or_default())
    }

    /// A property whose value is one of Office's, such as an enum or a Boolean.
    fn spelt(label: &'static str, value: &Option<impl Serialize>) -> Self {
        Self::new(label, spell_known(value))
    }
}

fn spell_known(value: &Option<impl Serialize>) -> String {
    value.as_ref().map(|value| spell(&json!(value))).unwrap_or_default()
}
