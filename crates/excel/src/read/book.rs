//! What nearly every call needs to know of the workbook: its sheets, names, tables and dates.

use std::cell::RefCell;
use std::rc::Rc;

use deskhand_base::changes::JobControl;
use deskhand_base::{Failure, Result};
use deskhand_office::{Class, Collection, Load, Loads};
use deskhand_tools::Context;
use futures::future::try_join;

use super::{Looks, RequestContext, Sheet, try_join_all};
use crate::Excel;
use crate::bindings::{
    Application, CalculationMode, FunctionResult, NamedItem, NamedItemCollection, Range, Table,
    TableColumn,
};
use crate::edit::WorkbookEdit;
use crate::model::a1::{Address, Area};
use crate::model::band::Axis;
use crate::model::dates::DateSystem;
use crate::model::workbook::{NameInfo, SheetRef, TableInfo, find_named};

pub struct Book {
    pub request: RequestContext,
    pub sheets: Vec<Sheet>,
    /// The defined names that belong to the whole workbook.
    pub names: Vec<NameInfo>,
    pub date_system: DateSystem,
    pub calculation: CalculationMode,
    pub(super) tables: Vec<ListedTable>,
    /// The id of the sheet that a range without a sheet is on.
    active_sheet_id: Option<String>,
    /// What the earlier calls of the same reply have written.
    pub earlier_in_reply: Vec<WorkbookEdit>,
    pub looks: Rc<Looks>,
    /// The cells that the call has given by their address.
    pub named_areas: RefCell<Vec<NamedArea>>,
}

pub struct NamedArea {
    pub sheet: SheetRef,
    pub area: Area,
    /// Whether the call means something else for each of its rows.
    pub is_row_by_row: bool,
}

pub(super) struct ListedTable {
    pub handle: Table,
    pub name: String,
}

pub(super) fn load_names(names: &NamedItemCollection) -> Load<Vec<NameInfo>> {
    names.items((NamedItem::NAME, NamedItem::FORMULA, NamedItem::VISIBLE)).then(|items| {
        let mut names = Vec::new();
        for (_, (name, formula, is_visible)) in items {
            let formula = formula.as_str().unwrap_or_default().to_owned();
            names.push(NameInfo { name, formula, is_visible });
        }
        names
    })
}

impl Book {
    /// Opens the workbook for a tool. The active sheet is the one that was so when the message was
    /// sent.
    pub async fn open(excel: &Excel, context: &Context) -> Result<Self> {
        let request = RequestContext::open(&excel.office, &context.job_control).await?;
        excel.looks.enter(context.reply);
        Ok(Self {
            looks: excel.looks.clone(),
            active_sheet_id: context.focus.clone(),
            earlier_in_reply: context.earlier_in_reply(),
            ..Self::read(&request).await?
        })
    }

    /// Opens the workbook for work that is no call of a tool, and so has no active sheet or Stop.
    pub async fn open_outside_call(excel: &Excel) -> Result<Self> {
        Self::read(&RequestContext::open(&excel.office, &JobControl::default()).await?).await
    }

    /// This takes one round trip.
    pub async fn read(request: &RequestContext) -> Result<Self> {
        let workbook = &request.workbook;
        let rest = request.ask(|| {
            (
                load_names(&workbook.names()),
                workbook.tables().items(Table::NAME),
                // No released API tells the date system, so Excel is asked for a known date.
                workbook.functions().date(2000.0, 1.0, 1.0).load(FunctionResult::VALUE),
                workbook.application().load(Application::CALCULATION_MODE),
            )
        });
        let (sheets, (names, tables, serial, calculation)) =
            try_join(request.sheets(), rest).await?;
        let Some(serial_of_2000) = serial.as_f64() else {
            return Err(Failure::host("Excel did not tell its date system."));
        };
        Ok(Self {
            request: request.clone(),
            sheets,
            names,
            date_system: DateSystem { serial_of_2000 },
            calculation,
            tables: tables.into_iter().map(|(handle, name)| ListedTable { handle, name }).collect(),
            active_sheet_id: None,
            earlier_in_reply: Vec::new(),
            looks: Rc::default(),
            named_areas: RefCell::default(),
        })
    }

    /// Notes that the call has given these cells by their address.
    pub fn note_address(&self, sheet: &Sheet, area: Area, is_row_by_row: bool) {
        self.named_areas.borrow_mut().push(NamedArea {
            sheet: sheet.reference(),
            area,
            is_row_by_row,
        });
    }

    /// Notes that the call has given these columns by their letters.
    pub fn note_columns(&self, sheet: &Sheet, columns: impl IntoIterator<Item = u32>) {
        for column in columns {
            self.note_address(sheet, Axis::Columns.line(column).area(), false);
        }
    }

    pub fn is_calculation_manual(&self) -> bool {
        self.calculation == CalculationMode::Manual
    }

    pub fn sheet_named(&self, name: &str) -> Result<&Sheet> {
        find_named(&self.sheets, |sheet| &sheet.name, "sheet", name)
    }

    pub fn sheet_or_active(&self, name: Option<&str>) -> Result<&Sheet> {
        if let Some(name) = name {
            return self.sheet_named(name);
        }
        let is_active = |sheet: &&Sheet| Some(&sheet.id) == self.active_sheet_id.as_ref();
        self.sheets.iter().find(is_active).ok_or_else(|| {
            Failure::invalid("No worksheet was active, or it is gone.")
                .advise("Name the sheet, as in Sheet1!A1.")
        })
    }

    pub fn table_names(&self) -> impl Iterator<Item = &str> {
        self.tables.iter().map(|table| table.name.as_str())
    }

    /// This takes one round trip, unless there are no tables.
    pub async fn table_infos(&self) -> Result<Vec<TableInfo>> {
        try_join_all(self.tables.iter().map(|table| self.table_info(table))).await
    }

    async fn table_info(&self, ListedTable { handle, name }: &ListedTable) -> Result<TableInfo> {
        let loads = || {
            let shown = handle.load((Table::SHOW_HEADERS, Table::SHOW_TOTALS));
            let address = handle.get_range().load(Range::ADDRESS);
            (address, shown, handle.columns().items(TableColumn::NAME))
        };
        let (address, (has_header, has_totals), columns) = self.request.ask(loads).await?;
        let Some(Address { sheet, area }) = Address::parse(&address) else {
            return Err(Failure::host(format!("The table {name} has no range.")));
        };
        Ok(TableInfo {
            name: name.clone(),
            sheet: sheet.unwrap_or_default(),
            area,
            has_header,
            has_totals,
            columns: item_values(columns),
        })
    }

    /// For each sheet, the defined names that belong to it alone.
    pub async fn local_names(&self) -> Result<Vec<Vec<NameInfo>>> {
        let load = |sheet: &Sheet| load_names(&sheet.handle.names());
        self.request.ask(|| Vec::from_iter(self.sheets.iter().map(load))).await
    }
}

/// The values that were loaded for the items of a collection, without the items' handles.
pub(super) fn item_values<H, V>(items: Vec<(H, V)>) -> Vec<V> {
    items.into_iter().map(|(_, values)| values).collect()
}
