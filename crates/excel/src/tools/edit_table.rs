use deskhand_base::approval::Risk;
use deskhand_base::changes::Plan;
use deskhand_base::{Failure, Result};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::NEEDS;
use crate::a1::Area;
use crate::book::Book;
use crate::book::{TableInfo, find_named};
use crate::data::{Frame, Scalar, locate_records};
use crate::draft::Draft;
use crate::edit::{Body, BookEdit, Entries, Patch};
use crate::overview::fresh_name;
use crate::sheet::{Sheet, same_name};
use crate::terrain::Terrain;
use crate::things::{Filter, Site, Swap, Table, Thing};
use deskhand_tools::{About, Context, Tool};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Arguments {
    /// unlist keeps the cells. filter replaces the filter of a table or a plain range; unfilter removes it.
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

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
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

pub fn tool(excel: &crate::Excel) -> Tool {
    let about = About {
        name: "edit_table",
        title: "Change a table",
        description: "Makes and changes Excel tables and filters.",
        needs: NEEDS,
    };
    Tool::writes(about, Risk::Medium, excel, plan)
}

async fn plan(
    excel: crate::Excel,
    arguments: Arguments,
    context: Context,
) -> Result<Plan<BookEdit>> {
    let book = Book::open(&excel, &context).await?;
    let (tables, mut draft) = (book.table_infos().await?, Draft::default());
    let filters = matches!(arguments.action, Action::Filter | Action::Unfilter);
    if !arguments.filters.is_empty() && arguments.action != Action::Filter {
        return Err(Failure::invalid("Filters go with the action filter."));
    }
    let named = arguments.table.as_ref().filter(|_| arguments.action != Action::Create);
    let named = named.map(|name| find_named(&tables, |it| &it.name, "table", name)).transpose()?;
    let (sheet, area) = match (&arguments.range, named) {
        (Some(range), _) => locate_records(&book, range).await?,
        (None, Some(table)) => (book.named(&table.sheet)?, table.area),
        (None, None) => {
            return Err(Failure::invalid(if arguments.action == Action::Create {
                "It needs a range."
            } else {
                "It needs a table or a range."
            }));
        }
    };
    let mut overlapping =
        tables.iter().filter(|it| it.sheet == sheet.name && it.area.overlap(area).is_some());
    let table = if arguments.action == Action::Create {
        None
    } else {
        named.or_else(|| overlapping.clone().next())
    };
    if let Some(other) = overlapping.find(|it| table.is_none_or(|table| table.name != it.name)) {
        return Err(Failure::invalid(format!(
            "{area} overlaps the table {} in {}.",
            other.name, other.area
        )));
    }
    let edit = if filters {
        arguments.filter(&book, sheet, table.map_or(area, |it| it.area), table, &mut draft).await?
    } else {
        arguments
            .table(
                &book,
                sheet,
                if named.is_some() { area } else { table.map_or(area, |it| it.area) },
                table,
                &mut draft,
            )
            .await?
    };
    draft.push(sheet, edit);
    let label = match arguments.action {
        Action::Create => "Make a table",
        Action::Change => "Change a table",
        Action::Unlist => "Turn a table into plain cells",
        Action::Filter => "Filter rows",
        Action::Unfilter => "Remove a filter",
    };
    draft.finish(label.to_owned(), "That would change nothing.")
}

impl Arguments {
    async fn table(
        &self,
        book: &Book,
        sheet: &Sheet,
        area: Area,
        info: Option<&TableInfo>,
        draft: &mut Draft,
    ) -> Result<BookEdit> {
        let before = match info {
            Some(info) => Some(Table::called(&info.name).on(book.named(&info.sheet)?).await?),
            None if self.action == Action::Create => None,
            None => return Err(Failure::invalid(format!("There is no table in {area}."))),
        };
        let terrain = Terrain::read(sheet, area).await?;
        terrain.protection.allow("", "changing tables")?;
        let mut edit = BookEdit::new(book, sheet.reference(), Some(area));
        if let Some(info) = info.filter(|_| self.action == Action::Unlist) {
            draft.is_final = !info.has_header || info.has_totals;
            draft.losses.push(
                "formulas that name the table would keep plain addresses, and its filter would be gone".to_owned(),
            );
            edit.swap(Swap::new(before.as_ref(), None));
            return Ok(edit);
        }
        if info.is_none_or(|info| info.area != area) {
            refuse_extent(sheet, &terrain, info).await?;
            // Excel makes each header a text of its own.
            edit.add(Body::Cells(Patch::watch(Entries, sheet, area.row(area.first.row)).await?));
            draft.losses.extend(info.filter(|it| !area.covers(it.area)).map(|_| {
                "formulas that name what is cut off would keep plain addresses".to_owned()
            }));
        }
        let old = before.clone().unwrap_or_else(|| {
            Table::called(&fresh_name("Table", book.tables.iter().map(|it| it.1.as_str())))
        });
        let name = self
            .new_name
            .as_ref()
            .or(self.table.as_ref().filter(|_| info.is_none()))
            .unwrap_or(&old.name)
            .clone();
        if info.is_none_or(|info| !same_name(&info.name, &name)) {
            book.refuse_as_name(&name)?;
        }
        let has_totals = self.totals.or(old.has_totals);
        let grown = Table { area: Some(area), ..old.clone() }
            .area_with_totals(has_totals == Some(true))
            .unwrap_or(area);
        if grown.last.row > area.last.row
            && sheet.filled(grown.row(grown.last.row)).await?.is_some()
        {
            return Err(Failure::invalid(format!(
                "The totals need {}, which is not empty.",
                grown.row(grown.last.row)
            ))
            .advise("Insert a row there first."));
        }
        let after = Table {
            name,
            area: Some(grown),
            style: self.style.clone().or(old.style),
            has_totals,
            is_banded: self.banded.or(old.is_banded),
        };
        edit.swap(Swap::new(before.as_ref(), Some(&after)));
        Ok(edit)
    }

    async fn filter(
        &self,
        book: &Book,
        sheet: &Sheet,
        area: Area,
        table: Option<&TableInfo>,
        draft: &mut Draft,
    ) -> Result<BookEdit> {
        let like = Filter { area, ..Filter::of(table.map(|it| it.name.as_str())) };
        let before = Filter::read(&Site::of(sheet), std::slice::from_ref(&like)).await?;
        let (terrain, frame) =
            futures::try_join!(Terrain::read(sheet, area), Frame::header_of(book, sheet, area))?;
        terrain.protection.allow("", "filtering")?;
        terrain.refuse_pivots()?;
        let criterion = |it: &Criterion| Ok((frame.column(&it.column)? as u32, it.to_office()?));
        let mut criteria = self.filters.iter().map(criterion).collect::<Result<Vec<_>>>()?;
        criteria.sort_by_key(|it| it.0);
        if criteria.windows(2).any(|pair| pair[0].0 == pair[1].0) {
            return Err(Failure::invalid("A column takes one filter."));
        }
        if terrain.has_hidden_rows {
            draft.losses.push(
                "the earlier filter would be applied afresh, and rows hidden by hand would show"
                    .to_owned(),
            );
        }
        let after = (self.action == Action::Filter || table.is_some())
            .then_some(Filter { criteria, ..like });
        let mut edit = BookEdit::new(book, sheet.reference(), Some(area));
        edit.swap(Swap::new(before.as_ref(), after.as_ref()));
        Ok(edit)
    }
}

async fn refuse_extent(sheet: &Sheet, terrain: &Terrain, old: Option<&TableInfo>) -> Result<()> {
    let area = terrain.area;
    terrain.refuse_bonds()?;
    if area.height() < 2
        || old.is_some_and(|old| {
            old.sheet != sheet.name
                || old.area.first.row != area.first.row
                || old.area.overlap(area).is_none()
        })
    {
        return Err(Failure::invalid(
            "A table needs a header and at least one row, and keeps its header where it is.",
        ));
    }
    match Filter::read(&Site::of(sheet), &[Filter::of(None)])
        .await?
        .filter(|filter| filter.area.overlap(area).is_some())
    {
        Some(filter) => Err(Failure::invalid(format!("{} has a filter.", filter.area))
            .advise("Remove it first, with unfilter.")),
        None => Ok(()),
    }
}

impl Criterion {
    fn to_office(&self) -> Result<Value> {
        match (&self.values[..], &self.conditions[..]) {
            ([_, ..], []) => Ok(
                json!({"filterOn": "Values", "values": Vec::from_iter(self.values.iter().map(Scalar::text))}),
            ),
            ([], [only]) => Ok(json!({"filterOn": "Custom", "criterion1": only})),
            ([], [first, second]) => Ok(
                json!({"filterOn": "Custom", "criterion1": first, "criterion2": second, "operator": "And"}),
            ),
            _ => Err(Failure::invalid(format!(
                "The filter on “{}” needs either values, or one or two conditions.",
                self.column
            ))),
        }
    }
}
