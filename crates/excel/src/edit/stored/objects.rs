//! The states of objects. Their fields keep their order, which is that of the keys in a `Swap`.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::cells::{Area, SheetRef};
use super::convert_all;
use super::edit::Part;
use crate::bindings::{
    AggregationFunction, ChartLegendPosition, ChartSeriesBy, ChartType, ConditionalFormatType,
    PageOrientation, PaperType, SheetVisibility,
};
use crate::edit::Fingerprint;
use crate::edit::objects::{
    self, Categories, ChartSource, ChartState, ColumnFilter, ConditionalFormats, ConditionalRule,
    DataField, DefinedName, FilterState, MergedAreas, ObjectEdit, ObjectKind, PictureState,
    PivotState, PrintSetup, SheetContents, SheetOrder, SlicerSource, SlicerState, TableState,
    ValidationBlock, Validations, WatchedField, WorksheetState,
};
use crate::model::bounds::{Bounds, Point};
use crate::model::workbook;

/// The key that a field has in the JSON of its state.
pub fn field_key(field: WatchedField) -> &'static str {
    match field {
        WatchedField::Area => "area",
        WatchedField::ConditionalRules => "rules",
        WatchedField::Formula => "formula",
        WatchedField::FrozenPanes => "frozen",
        WatchedField::Merges => "merges",
        WatchedField::ValidationBlocks => "blocks",
    }
}

/// `before` and `after` are null, or the JSON of the struct that has the name of `kind`.
#[derive(Serialize, Deserialize)]
pub struct Swap {
    kind: Kind,
    before: Value,
    after: Value,
    keys: Vec<String>,
}

impl From<ObjectEdit> for Swap {
    fn from(edit: ObjectEdit) -> Self {
        Self { kind: edit.kind.into(), before: edit.before, after: edit.after, keys: edit.fields }
    }
}

impl From<Swap> for ObjectEdit {
    fn from(stored: Swap) -> Self {
        Self {
            kind: stored.kind.into(),
            before: stored.before,
            after: stored.after,
            fields: stored.keys,
        }
    }
}

#[derive(Serialize, Deserialize)]
pub enum Kind {
    Chart,
    Conditional,
    Filter,
    Merges,
    Name,
    Order,
    Picture,
    Pivot,
    Print,
    Slicer,
    Tab,
    Table,
    Validation,
}

impl From<ObjectKind> for Kind {
    fn from(kind: ObjectKind) -> Self {
        match kind {
            ObjectKind::Chart => Self::Chart,
            ObjectKind::ConditionalFormats => Self::Conditional,
            ObjectKind::Filter => Self::Filter,
            ObjectKind::MergedAreas => Self::Merges,
            ObjectKind::DefinedName => Self::Name,
            ObjectKind::SheetOrder => Self::Order,
            ObjectKind::Picture => Self::Picture,
            ObjectKind::Pivot => Self::Pivot,
            ObjectKind::PrintSetup => Self::Print,
            ObjectKind::Slicer => Self::Slicer,
            ObjectKind::Worksheet => Self::Tab,
            ObjectKind::Table => Self::Table,
            ObjectKind::Validations => Self::Validation,
        }
    }
}

impl From<Kind> for ObjectKind {
    fn from(stored: Kind) -> Self {
        match stored {
            Kind::Chart => Self::Chart,
            Kind::Conditional => Self::ConditionalFormats,
            Kind::Filter => Self::Filter,
            Kind::Merges => Self::MergedAreas,
            Kind::Name => Self::DefinedName,
            Kind::Order => Self::SheetOrder,
            Kind::Picture => Self::Picture,
            Kind::Pivot => Self::Pivot,
            Kind::Print => Self::PrintSetup,
            Kind::Slicer => Self::Slicer,
            Kind::Tab => Self::Worksheet,
            Kind::Table => Self::Table,
            Kind::Validation => Self::Validations,
        }
    }
}

/// Left, top, width and height.
#[derive(Serialize, Deserialize)]
struct Frame([f64; 4]);

impl From<Bounds> for Frame {
    fn from(Bounds { left, top, width, height }: Bounds) -> Self {
        Self([left, top, width, height])
    }
}

impl From<Frame> for Bounds {
    fn from(Frame([left, top, width, height]): Frame) -> Self {
        Self { left, top, width, height }
    }
}

#[derive(Serialize, Deserialize)]
pub struct Chart {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    id: Option<String>,
    name: String,
    kind: Option<ChartType>,
    title: Option<String>,
    category_title: Option<String>,
    value_title: Option<String>,
    legend: Option<ChartLegendPosition>,
    frame: Option<Frame>,
    source: Option<Source>,
    series: Option<Vec<Series>>,
}

impl From<ChartState> for Chart {
    fn from(chart: ChartState) -> Self {
        Self {
            id: chart.id,
            name: chart.name,
            kind: chart.chart_type,
            title: chart.title,
            category_title: chart.category_title,
            value_title: chart.value_title,
            legend: chart.legend,
            frame: chart.bounds.map(Into::into),
            source: chart.source.map(Into::into),
            series: chart.series.map(convert_all),
        }
    }
}

impl From<Chart> for ChartState {
    fn from(stored: Chart) -> Self {
        Self {
            id: stored.id,
            name: stored.name,
            chart_type: stored.kind,
            title: stored.title,
            category_title: stored.category_title,
            value_title: stored.value_title,
            legend: stored.legend,
            bounds: stored.frame.map(Into::into),
            source: stored.source.map(Into::into),
            series: stored.series.map(convert_all),
        }
    }
}

#[derive(Serialize, Deserialize)]
pub struct Source {
    address: String,
    by: ChartSeriesBy,
    categories: Option<(String, u32)>,
}

impl From<ChartSource> for Source {
    fn from(source: ChartSource) -> Self {
        Self {
            address: source.address,
            by: source.series_by,
            categories: source
                .categories
                .map(|Categories { address, series_count }| (address, series_count)),
        }
    }
}

impl From<Source> for ChartSource {
    fn from(stored: Source) -> Self {
        Self {
            address: stored.address,
            series_by: stored.by,
            categories: stored
                .categories
                .map(|(address, series_count)| Categories { address, series_count }),
        }
    }
}

#[derive(Serialize, Deserialize)]
pub struct Series {
    name: String,
    values: Option<String>,
    categories: Option<String>,
}

impl From<objects::Series> for Series {
    fn from(series: objects::Series) -> Self {
        Self { name: series.name, values: series.values, categories: series.categories }
    }
}

impl From<Series> for objects::Series {
    fn from(stored: Series) -> Self {
        Self { name: stored.name, values: stored.values, categories: stored.categories }
    }
}

#[derive(Serialize, Deserialize)]
pub struct Conditional {
    area: Area,
    rules: Vec<Rule>,
}

impl From<ConditionalFormats> for Conditional {
    fn from(formats: ConditionalFormats) -> Self {
        Self { area: formats.area.into(), rules: convert_all(formats.rules) }
    }
}

impl From<Conditional> for ConditionalFormats {
    fn from(stored: Conditional) -> Self {
        Self { area: stored.area.into(), rules: convert_all(stored.rules) }
    }
}

#[derive(Serialize, Deserialize)]
pub struct Rule {
    areas: Vec<Area>,
    kind: ConditionalFormatType,
    condition: Value,
    font_color: Option<String>,
    fill: Option<String>,
    is_bold: Option<bool>,
    is_italic: Option<bool>,
    stops: bool,
}

impl From<ConditionalRule> for Rule {
    fn from(rule: ConditionalRule) -> Self {
        Self {
            areas: convert_all(rule.areas),
            kind: rule.kind,
            condition: rule.condition,
            font_color: rule.font_color,
            fill: rule.fill_color,
            is_bold: rule.is_bold,
            is_italic: rule.is_italic,
            stops: rule.stops_if_true,
        }
    }
}

impl From<Rule> for ConditionalRule {
    fn from(stored: Rule) -> Self {
        Self {
            areas: convert_all(stored.areas),
            kind: stored.kind,
            condition: stored.condition,
            font_color: stored.font_color,
            fill_color: stored.fill,
            is_bold: stored.is_bold,
            is_italic: stored.is_italic,
            stops_if_true: stored.stops,
        }
    }
}

#[derive(Serialize, Deserialize)]
pub struct Filter {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    id: Option<String>,
    table: Option<String>,
    area: Area,
    criteria: Vec<(u32, Value)>,
}

impl From<FilterState> for Filter {
    fn from(filter: FilterState) -> Self {
        Self {
            id: filter.id,
            table: filter.table,
            area: filter.area.into(),
            criteria: filter
                .columns
                .into_iter()
                .map(|column| (column.offset, column.criteria))
                .collect(),
        }
    }
}

impl From<Filter> for FilterState {
    fn from(stored: Filter) -> Self {
        Self {
            id: stored.id,
            table: stored.table,
            area: stored.area.into(),
            columns: stored
                .criteria
                .into_iter()
                .map(|(offset, criteria)| ColumnFilter { offset, criteria })
                .collect(),
        }
    }
}

#[derive(Serialize, Deserialize)]
pub struct Merges {
    area: Area,
    merges: Vec<Area>,
}

impl From<MergedAreas> for Merges {
    fn from(merged: MergedAreas) -> Self {
        Self { area: merged.area.into(), merges: convert_all(merged.merges) }
    }
}

impl From<Merges> for MergedAreas {
    fn from(stored: Merges) -> Self {
        Self { area: stored.area.into(), merges: convert_all(stored.merges) }
    }
}

#[derive(Serialize, Deserialize)]
pub struct Name {
    name: String,
    formula: Option<String>,
    is_visible: Option<bool>,
    comment: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    users: Option<usize>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    twins: Vec<String>,
}

impl From<DefinedName> for Name {
    fn from(defined: DefinedName) -> Self {
        Self {
            name: defined.name,
            formula: defined.formula,
            is_visible: defined.is_visible,
            comment: defined.comment,
            users: defined.user_count,
            twins: defined.twins,
        }
    }
}

impl From<Name> for DefinedName {
    fn from(stored: Name) -> Self {
        Self {
            name: stored.name,
            formula: stored.formula,
            is_visible: stored.is_visible,
            comment: stored.comment,
            user_count: stored.users,
            twins: stored.twins,
        }
    }
}

#[derive(Serialize, Deserialize)]
pub struct Order {
    names: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    ids: Vec<String>,
}

impl From<SheetOrder> for Order {
    fn from(order: SheetOrder) -> Self {
        let (mut ids, names): (Vec<String>, _) =
            order.sheets.into_iter().map(|sheet| (sheet.id, sheet.name)).unzip();
        ids.retain(|id| !id.is_empty());
        Self { names, ids }
    }
}

impl From<Order> for SheetOrder {
    fn from(stored: Order) -> Self {
        let mut ids = stored.ids.into_iter();
        let with_id = |name| workbook::SheetRef { id: ids.next().unwrap_or_default(), name };
        Self { sheets: stored.names.into_iter().map(with_id).collect() }
    }
}

#[derive(Serialize, Deserialize)]
pub struct Picture {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    id: Option<String>,
    name: String,
    base64: Option<String>,
    frame: Option<Frame>,
    alt_text: Option<String>,
}

impl From<PictureState> for Picture {
    fn from(picture: PictureState) -> Self {
        Self {
            id: picture.id,
            name: picture.name,
            base64: picture.base64,
            frame: picture.bounds.map(Into::into),
            alt_text: picture.alt_text,
        }
    }
}

impl From<Picture> for PictureState {
    fn from(stored: Picture) -> Self {
        Self {
            id: stored.id,
            name: stored.name,
            base64: stored.base64,
            bounds: stored.frame.map(Into::into),
            alt_text: stored.alt_text,
        }
    }
}

#[derive(Serialize, Deserialize)]
pub struct Pivot {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    id: Option<String>,
    name: String,
    area: Option<Area>,
    source: Option<String>,
    fields: Option<Vec<String>>,
    rows: Vec<String>,
    columns: Vec<String>,
    filters: Vec<String>,
    values: Vec<Datum>,
}

impl From<PivotState> for Pivot {
    fn from(pivot: PivotState) -> Self {
        Self {
            id: pivot.id,
            name: pivot.name,
            area: pivot.area.map(Into::into),
            source: pivot.source,
            fields: pivot.fields,
            rows: pivot.rows,
            columns: pivot.columns,
            filters: pivot.filters,
            values: convert_all(pivot.values),
        }
    }
}

impl From<Pivot> for PivotState {
    fn from(stored: Pivot) -> Self {
        Self {
            id: stored.id,
            name: stored.name,
            area: stored.area.map(Into::into),
            source: stored.source,
            fields: stored.fields,
            rows: stored.rows,
            columns: stored.columns,
            filters: stored.filters,
            values: convert_all(stored.values),
        }
    }
}

#[derive(Serialize, Deserialize)]
pub struct Datum {
    field: String,
    by: AggregationFunction,
    name: Option<String>,
    format: Option<String>,
}

impl From<DataField> for Datum {
    fn from(value: DataField) -> Self {
        Self {
            field: value.field,
            by: value.summarize_by,
            name: value.caption,
            format: value.number_format,
        }
    }
}

impl From<Datum> for DataField {
    fn from(stored: Datum) -> Self {
        Self {
            field: stored.field,
            summarize_by: stored.by,
            caption: stored.name,
            number_format: stored.format,
        }
    }
}

#[derive(Serialize, Deserialize)]
pub struct Print {
    orientation: Option<PageOrientation>,
    paper: Option<PaperType>,
    zoom: Option<Value>,
    area: Option<String>,
    repeated_rows: Option<String>,
}

impl From<PrintSetup> for Print {
    fn from(setup: PrintSetup) -> Self {
        Self {
            orientation: setup.orientation,
            paper: setup.paper,
            zoom: setup.zoom,
            area: setup.print_area,
            repeated_rows: setup.title_rows,
        }
    }
}

impl From<Print> for PrintSetup {
    fn from(stored: Print) -> Self {
        Self {
            orientation: stored.orientation,
            paper: stored.paper,
            zoom: stored.zoom,
            print_area: stored.area,
            title_rows: stored.repeated_rows,
        }
    }
}

#[derive(Serialize, Deserialize)]
pub struct Slicer {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    id: Option<String>,
    name: String,
    caption: Option<String>,
    source: Option<(String, String)>,
    corner: Option<[f64; 2]>,
    selected: Option<Vec<String>>,
}

impl From<SlicerState> for Slicer {
    fn from(slicer: SlicerState) -> Self {
        Self {
            id: slicer.id,
            name: slicer.name,
            caption: slicer.caption,
            source: slicer.source.map(|SlicerSource { table, field }| (table, field)),
            corner: slicer.top_left.map(|Point { left, top }| [left, top]),
            selected: slicer.selected,
        }
    }
}

impl From<Slicer> for SlicerState {
    fn from(stored: Slicer) -> Self {
        Self {
            id: stored.id,
            name: stored.name,
            caption: stored.caption,
            source: stored.source.map(|(table, field)| SlicerSource { table, field }),
            top_left: stored.corner.map(|[left, top]| Point { left, top }),
            selected: stored.selected,
        }
    }
}

#[derive(Serialize, Deserialize)]
pub struct Tab {
    name: Option<String>,
    visibility: Option<SheetVisibility>,
    color: Option<String>,
    has_gridlines: Option<bool>,
    frozen: Option<String>,
    copy_of: Option<SheetRef>,
    position: Option<u32>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    preceding: Vec<SheetRef>,
    stakes: Option<Stakes>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    backup: Option<Vec<Part>>,
}

impl From<WorksheetState> for Tab {
    fn from(sheet: WorksheetState) -> Self {
        Self {
            name: sheet.name,
            visibility: sheet.visibility,
            color: sheet.tab_color,
            has_gridlines: sheet.has_gridlines,
            frozen: sheet.frozen,
            copy_of: sheet.copy_of.map(Into::into),
            position: sheet.position,
            preceding: convert_all(sheet.preceding),
            stakes: sheet.contents.map(Into::into),
            backup: sheet.backup.map(convert_all),
        }
    }
}

impl From<Tab> for WorksheetState {
    fn from(stored: Tab) -> Self {
        Self {
            name: stored.name,
            visibility: stored.visibility,
            tab_color: stored.color,
            has_gridlines: stored.has_gridlines,
            frozen: stored.frozen,
            copy_of: stored.copy_of.map(Into::into),
            position: stored.position,
            preceding: convert_all(stored.preceding),
            contents: stored.stakes.map(Into::into),
            backup: stored.backup.map(convert_all),
        }
    }
}

#[derive(Serialize, Deserialize)]
pub struct Stakes {
    used: Option<Area>,
    charts: usize,
    contents: u32,
    dependents: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    others: Vec<String>,
}

impl From<SheetContents> for Stakes {
    fn from(contents: SheetContents) -> Self {
        Self {
            used: contents.used.map(Into::into),
            charts: contents.chart_count,
            contents: contents.fingerprint.hash,
            dependents: contents.dependents,
            others: contents.others,
        }
    }
}

impl From<Stakes> for SheetContents {
    fn from(stored: Stakes) -> Self {
        Self {
            used: stored.used.map(Into::into),
            chart_count: stored.charts,
            fingerprint: Fingerprint { hash: stored.contents },
            dependents: stored.dependents,
            others: stored.others,
        }
    }
}

#[derive(Serialize, Deserialize)]
pub struct Table {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    id: Option<String>,
    name: String,
    area: Option<Area>,
    style: Option<String>,
    has_totals: Option<bool>,
    is_banded: Option<bool>,
}

impl From<TableState> for Table {
    fn from(table: TableState) -> Self {
        Self {
            id: table.id,
            name: table.name,
            area: table.area.map(Into::into),
            style: table.style,
            has_totals: table.has_totals,
            is_banded: table.has_banded_rows,
        }
    }
}

impl From<Table> for TableState {
    fn from(stored: Table) -> Self {
        Self {
            id: stored.id,
            name: stored.name,
            area: stored.area.map(Into::into),
            style: stored.style,
            has_totals: stored.has_totals,
            has_banded_rows: stored.is_banded,
        }
    }
}

#[derive(Serialize, Deserialize)]
pub struct Validation {
    area: Area,
    blocks: Vec<Block>,
}

impl From<Validations> for Validation {
    fn from(validations: Validations) -> Self {
        Self { area: validations.area.into(), blocks: convert_all(validations.blocks) }
    }
}

impl From<Validation> for Validations {
    fn from(stored: Validation) -> Self {
        Self { area: stored.area.into(), blocks: convert_all(stored.blocks) }
    }
}

#[derive(Serialize, Deserialize)]
pub struct Block {
    area: Area,
    rule: Value,
    alert: Value,
    prompt: Value,
    ignores_blanks: bool,
}

impl From<ValidationBlock> for Block {
    fn from(block: ValidationBlock) -> Self {
        Self {
            area: block.area.into(),
            rule: block.rule,
            alert: block.error_alert,
            prompt: block.prompt,
            ignores_blanks: block.ignores_blanks,
        }
    }
}

impl From<Block> for ValidationBlock {
    fn from(stored: Block) -> Self {
        Self {
            area: stored.area.into(),
            rule: stored.rule,
            error_alert: stored.alert,
            prompt: stored.prompt,
            ignores_blanks: stored.ignores_blanks,
        }
    }
}
