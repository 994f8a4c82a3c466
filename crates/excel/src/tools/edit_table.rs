//! `edit_table`: makes, changes and unlists Excel tables, and sets and removes filters.

use deskhand_base::approval::Risk;
use deskhand_base::changes::Plan;
use deskhand_base::{Failure, Result};
use deskhand_tools::self_test::Case;
use deskhand_tools::{About, Context, Tool};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::edit::objects::{ColumnFilter, FilterState, ObjectEdit, TableState};
use crate::edit::{CellContents, WorkbookEdit};
use crate::model::a1::Area;
use crate::model::data::Scalar;
use crate::model::sorting::sort_by_key;
use crate::model::text::{same_name, unused_name};
use crate::model::workbook::{TableInfo, find_named};
use crate::plan::constraints::RangeConstraints;
use crate::plan::{Draft, names};
use crate::read::objects::ReadObject;
use crate::read::{Book, Sheet, SheetRange, patches, records};
use crate::self_test::setups::{CREATE_TABLE, on_sales};
use crate::{Excel, NEEDS};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Arguments {
    /// unlist keeps the cells. filter replaces the filter of a table or a plain range; unfilter
    /// removes it.
    action: Action,
    /// Its name.
    table: Option<String>,
    /// With its header. For change, the new extent.
    range: Option<String>,
    new_name: Option<String>,
    /// Such as TableStyleMedium2.
    style: Option<String>,
    totals: Option<bool>,
    banded: Option<bool>,
    #[serde(default)]
    filters: Vec<Criterion>,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Action {
    Create,
    Change,
    Unlist,
    Filter,
    Unfilter,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Criterion {
    column: String,
    /// To show, as displayed.
    #[serde(default)]
    values: Vec<Scalar>,
    /// Or one or two that must hold, such as ">=5" or "=North*".
    #[serde(default)]
    conditions: Vec<String>,
}

pub fn tool(excel: &Excel) -> Tool {
    let about = About {
        name: "edit_table",
        title: "Change a table",
        description: "Makes and changes Excel tables and filters.",
        needs: NEEDS,
    };
    Tool::writes(about, Risk::Medium, excel, plan)
}

async fn plan(excel: Excel, arguments: Arguments, context: Context) -> Result<Plan<WorkbookEdit>> {
    let action = arguments.action;
    let book = Book::open(&excel, &context).await?;
    let tables = book.table_infos().await?;
    if !arguments.filters.is_empty() && action != Action::Filter {
        return Err(Failure::invalid("Filters go with the action filter."));
    }
    // The name of a table that is being made is a new one.
    let named = match &arguments.table {
        Some(name) if action != Action::Create => {
            Some(find_named(&tables, |table| &table.name, "table", name)?)
        }
        _ => None,
    };
    let SheetRange { sheet, area } = match (&arguments.range, named) {
        (Some(range), _) => records::locate(&book, range).await?,
        (None, Some(table)) => {
            SheetRange { sheet: book.sheet_named(&table.sheet)?, area: table.area }
        }
        (None, None) if action == Action::Create => {
            return Err(Failure::invalid("It needs a range."));
        }
        (None, None) => return Err(Failure::invalid("It needs a table or a range.")),
    };
    let mut overlapping = tables.iter().filter(|table| table.overlaps(&sheet.name, area));
    let table = match action {
        Action::Create => None,
        _ => named.or_else(|| overlapping.next()),
    };
    if let Some(other) = overlapping.find(|other| table.is_none_or(|own| own.name != other.name)) {
        let message = format!("{area} overlaps the table {} in {}.", other.name, other.area);
        return Err(Failure::invalid(message));
    }

    let mut draft = Draft::new(&book);
    let present_area = table.map_or(area, |table| table.area);
    let edit = if matches!(action, Action::Filter | Action::Unfilter) {
        arguments.plan_filter(sheet, present_area, table, &mut draft).await?
    } else {
        // A range is a new extent only beside a table's name. By itself, it just points at a table.
        let area = if named.is_some() { area } else { present_area };
        arguments.plan_table(sheet, area, table, &mut draft).await?
    };
    draft.push(sheet, edit);
    let label = match action {
        Action::Create => "Make a table",
        Action::Change => "Change a table",
        Action::Unlist => "Turn a table into plain cells",
        Action::Filter => "Filter rows",
        Action::Unfilter => "Remove a filter",
    };
    draft.finish(label, "That would change nothing.").await
}

impl Arguments {
    async fn plan_table(
        &self,
        sheet: &Sheet,
        area: Area,
        existing: Option<&TableInfo>,
        draft: &mut Draft<'_>,
    ) -> Result<WorkbookEdit> {
        let book = draft.book;
        let before = match existing {
            Some(TableInfo { name, sheet, .. }) => {
                Some(TableState::named(name).read_on(book.sheet_named(sheet)?).await?)
            }
            None if self.action == Action::Create => None,
            None => return Err(Failure::invalid(format!("There is no table in {area}."))),
        };
        let constraints = RangeConstraints::read(sheet, area).await?;
        constraints.protection.require_off("changing tables")?;
        let mut edit = draft.edit_of_area(sheet, area);
        if self.action == Action::Unlist {
            // Undo can make a table only over a header, and without a row of totals.
            if existing.is_some_and(|table| !table.has_header || table.has_totals) {
                draft.set_irreversible();
            }
            draft.lose(
                "formulas that name the table would keep plain addresses, and its filter would be \
                 gone",
            );
            edit.add(ObjectEdit::new(before.as_ref(), None));
            return Ok(edit);
        }
        if existing.is_none_or(|table| table.area != area) {
            require_valid_extent(sheet, &constraints, existing).await?;
            // Excel makes each header a text that differs from the others.
            edit.add(patches::watch(CellContents, sheet, area.top_row()).await?);
            if existing.is_some_and(|table| !area.covers(table.area)) {
                draft.lose("formulas that name what is cut off would keep plain addresses");
            }
        }
        let after = self.applied_to(before.as_ref(), area, book)?;
        if let Some(totals) = after.area.and_then(|whole| whole.rows_from(area.last.row + 1))
            && sheet.filled_part(totals).await?.is_some()
        {
            return Err(Failure::invalid(format!("The totals need {totals}, which is not empty."))
                .advise("Insert a row there first."));
        }
        edit.add(ObjectEdit::new(before.as_ref(), Some(&after)));
        Ok(edit)
    }

    /// `area` has a row of totals if `before` has one.
    fn applied_to(
        &self,
        before: Option<&TableState>,
        area: Area,
        book: &Book,
    ) -> Result<TableState> {
        let name = match (&self.new_name, before, &self.table) {
            (Some(name), ..) | (None, None, Some(name)) => name.clone(),
            (None, Some(before), _) => before.name.clone(),
            (None, None, None) => unused_name("Table", book.table_names()),
        };
        if before.is_none_or(|before| !same_name(&before.name, &name)) {
            names::require_free_name(book, &name)?;
        }
        let resized = TableState { area: Some(area), ..before.cloned().unwrap_or_default() };
        let has_totals = self.totals.or(resized.has_totals);
        Ok(TableState {
            id: resized.id.clone(),
            name,
            area: match has_totals {
                Some(true) => resized.area_with_totals(),
                _ => resized.area_without_totals(),
            },
            style: self.style.clone().or(resized.style),
            has_totals,
            has_banded_rows: self.banded.or(resized.has_banded_rows),
        })
    }

    async fn plan_filter(
        &self,
        sheet: &Sheet,
        area: Area,
        table: Option<&TableInfo>,
        draft: &mut Draft<'_>,
    ) -> Result<WorkbookEdit> {
        let table = table.map(|table| table.name.clone());
        let mut filter = FilterState { table, area, ..FilterState::of_sheet() };
        let before = filter.clone().find_on(sheet).await?;
        filter.id = before.as_ref().and_then(|before| before.id.clone());
        let (constraints, header) = futures::try_join!(
            RangeConstraints::read(sheet, area),
            records::header_only(draft.book, sheet, area)
        )?;
        constraints.protection.require_off("filtering")?;
        constraints.require_no_pivot()?;
        for criterion in &self.filters {
            let offset = header.column(&criterion.column)? as u32;
            filter.columns.push(ColumnFilter { offset, criteria: criterion.to_office()? });
        }
        sort_by_key(&mut filter.columns, |column| column.offset);
        if filter.columns.array_windows().any(|[column, next]| column.offset == next.offset) {
            return Err(Failure::invalid("A column takes one filter."));
        }
        if constraints.has_hidden_rows {
            draft.lose(
                "the earlier filter would be applied afresh, and rows hidden by hand would show",
            );
        }
        // A table keeps its filter, without any criteria, whereas that of a sheet is removed.
        let is_removed = self.action == Action::Unfilter && filter.table.is_none();
        let mut edit = draft.edit_of_area(sheet, area);
        edit.add(ObjectEdit::new(before.as_ref(), if is_removed { None } else { Some(&filter) }));
        Ok(edit)
    }
}

/// Refuses the area of `constraints` as the extent of a new table, or the new extent of `existing`.
async fn require_valid_extent(
    sheet: &Sheet,
    constraints: &RangeConstraints,
    existing: Option<&TableInfo>,
) -> Result<()> {
    let area = constraints.area;
    constraints.require_independent_rows()?;
    let moves_header = existing.is_some_and(|table| {
        !table.overlaps(&sheet.name, area) || table.area.first.row != area.first.row
    });
    if area.height() < 2 || moves_header {
        return Err(Failure::invalid(
            "A table needs a header and at least one row, and keeps its header where it is.",
        ));
    }
    if let Some(filter) = FilterState::of_sheet().find_on(sheet).await?
        && filter.area.overlaps(area)
    {
        return Err(Failure::invalid(format!("{} has a filter.", filter.area))
            .advise("Remove it first, with unfilter."));
    }
    Ok(())
}

impl Criterion {
    /// Excel's `FilterCriteria`.
    fn to_office(&self) -> Result<Value> {
        match (&self.values[..], &self.conditions[..]) {
            ([_, ..], []) => {
                let values: Vec<String> = self.values.iter().map(Scalar::text).collect();
                Ok(json!({"filterOn": "Values", "values": values}))
            }
            ([], [only]) => Ok(json!({"filterOn": "Custom", "criterion1": only})),
            ([], [first, second]) => Ok(json!({
                "filterOn": "Custom", "criterion1": first, "criterion2": second, "operator": "And",
            })),
            _ => Err(Failure::invalid(format!(
                "The filter on “{}” needs either values, or one or two conditions.",
                self.column
            ))),
        }
    }
}

pub fn cases(_: &Excel) -> Vec<Case> {
    vec![on_sales("Make a table", "edit_table", CREATE_TABLE).shows(
        "list_worksheets",
        "{}",
        &["tables: Sales A1:D4"],
    )]
}
