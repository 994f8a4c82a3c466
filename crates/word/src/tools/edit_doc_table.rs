use std::collections::BTreeMap;
use std::ops::Range;

use deskhand_base::approval::Risk;
use deskhand_base::changes::Plan;
use deskhand_base::text::{LINE_BREAK, count, markers};
use deskhand_base::{Failure, Result};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::NEEDS;
use crate::Word;
use crate::attached::{Cells, MOST_CELLS};
use crate::compose::check_text;
use crate::document::{Document, Flow};
use crate::draft::Draft;
use crate::edit::{Edit, Key, Side, Source};
use crate::live::Live;
use crate::look::Look;
use crate::self_test::setups::{GRID, INSERT, READ, prose};
use crate::sheet::Kind;
use deskhand_tools::self_test::Case;
use deskhand_tools::{About, AttachedTable, Context, Id, Tool};

const WIDEST: usize = 63;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Arguments {
    /// Its number, as in the markers.
    table: usize,
    action: Action,
    /// The first one, from 1. New rows and columns go there; by default at the end.
    row: Option<usize>,
    column: Option<usize>,
    /// Of rows or columns. Default 1.
    count: Option<usize>,
    /// Rows of plain text. null skips a cell.
    #[serde(default)]
    values: Vec<Vec<Option<Id>>>,
    /// Instead of values: an attached table, without its header.
    from: Option<AttachedTable>,
    /// Such as Grid Table 4 Accent 1.
    style: Option<String>,
    header_rows: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Action {
    SetCells,
    InsertRows,
    DeleteRows,
    InsertColumns,
    DeleteColumns,
    Style,
}

const NAME: &str = "edit_doc_table";

pub fn tool(word: &Word) -> Tool {
    let about = About {
        name: NAME,
        title: "Change a table",
        description: "Changes a table's cells, rows, columns or style. set_cells adds rows as needed.",
        needs: NEEDS,
    };
    Tool::writes(about, Risk::Medium, word, plan)
}

struct Grid<'a> {
    document: &'a Document,
    number: usize,
    /// The paragraphs of each cell, row by row.
    rows: Vec<Vec<Vec<usize>>>,
}

async fn plan(word: Word, arguments: Arguments, context: Context) -> Result<Plan<Edit>> {
    let (document, arguments) = (&Live::read_whole(&word).await?.document, &arguments);
    let (grid, mut draft) = (Grid::of(document, arguments.table)?, Draft::new(document));
    let &Arguments { action, row, column, table, .. } = arguments;
    let text = |cell: &Option<Id>| cell.as_ref().map(|it| markers::strip(&it.0));
    let values: Vec<Vec<Option<String>>> = match &arguments.from {
        Some(_)
            if !arguments.values.is_empty()
                || !matches!(action, Action::SetCells | Action::InsertRows) =>
        {
            return Err(Failure::invalid(
                "from stands for the values of set_cells or insert_rows.",
            ));
        }
        Some(from) => {
            let rows = Cells::read(from, &context, &mut draft).await?.rows.into_iter().skip(1);
            rows.map(|row| row.into_iter().map(Some).collect()).collect()
        }
        None => arguments.values.iter().map(|row| row.iter().map(text).collect()).collect(),
    };
    values.iter().flatten().flatten().try_for_each(|it| check_text(it))?;
    let (height, width) = (grid.rows.len(), grid.rows.iter().map(Vec::len).max().unwrap_or(0));
    let given = match action {
        Action::InsertRows => values.len(),
        Action::InsertColumns => values.iter().map(Vec::len).max().unwrap_or(0),
        _ => 0,
    };
    let number = arguments.count.unwrap_or(1).max(given);
    if number == 0 || number.max(values.len()).saturating_mul(width) > MOST_CELLS {
        return Err(Failure::invalid(format!("One call takes 1 to {MOST_CELLS} cells.")));
    }
    let within = |first: Option<usize>, number: usize, all: usize, noun: &str| {
        let first =
            first.and_then(|it| it.checked_sub(1)).filter(|it| it.saturating_add(number) <= all);
        first.ok_or_else(|| {
            Failure::invalid(format!(
                "It needs a {noun} within table {table}, which has {}.",
                count(all, noun)
            ))
        })
    };
    let label = match action {
        Action::SetCells => {
            let (row, column) =
                (within(row, 0, height, "row")?, within(column.or(Some(1)), 1, width, "column")?);
            let (inside, below) = values.split_at(values.len().min(height - row));
            grid.set_cells(&mut draft, row, column, inside)?;
            if below.is_empty() {
                "Change cells".to_owned()
            } else {
                let below =
                    Vec::from_iter(below.iter().map(|row| [&vec![None; column][..], row].concat()));
                grid.insert_rows(&mut draft, height, below.len(), &below)?;
                format!("Change cells and add {}", count(below.len(), "row"))
            }
        }
        Action::InsertRows => {
            grid.insert_rows(
                &mut draft,
                within(row.or(Some(height + 1)), 0, height, "row")?,
                number,
                &values,
            )?;
            format!("Insert {}", count(number, "row"))
        }
        Action::DeleteRows => {
            let first = within(row, number, height, "row")?;
            grid.delete_rows(&mut draft, first..first + number)?;
            format!("Delete {}", count(number, "row"))
        }
        Action::InsertColumns => {
            let first = within(column.or(Some(width + 1)), 0, width, "column")?;
            grid.change_columns(
                &mut draft,
                first,
                width + number,
                padded(&values, height, number.min(WIDEST))?,
            )?;
            format!("Insert {}", count(number, "column"))
        }
        Action::DeleteColumns => {
            let first = within(column, number, width, "column")?;
            draft.lose(
                true,
                "the columns would come back as plain text, formatted like their neighbour",
            );
            grid.change_columns(
                &mut draft,
                first,
                width - number,
                grid.texts(0..height, first..first + number),
            )?;
            format!("Delete {}", count(number, "column"))
        }
        Action::Style => {
            grid.restyle(&mut draft, arguments)?;
            "Change the style".to_owned()
        }
    };
    draft.finish(|_| format!("{label} in table {table}"))
}

fn padded(values: &[Vec<Option<String>>], height: usize, width: usize) -> Result<Vec<Vec<String>>> {
    if values.len() > height || values.iter().any(|row| row.len() > width) {
        return Err(Failure::invalid(format!(
            "There is room for {} of {}.",
            count(height, "row"),
            count(width, "cell")
        )));
    }
    let cell = |row: usize, column: usize| {
        Some(values.get(row)?.get(column)?.as_ref()?.replace('\n', &LINE_BREAK.to_string()))
    };
    Ok((0..height)
        .map(|row| (0..width).map(|column| cell(row, column).unwrap_or_default()).collect())
        .collect())
}

impl<'a> Grid<'a> {
    fn of(document: &'a Document, number: usize) -> Result<Self> {
        let mut rows: BTreeMap<usize, BTreeMap<usize, Vec<usize>>> = BTreeMap::new();
        for (index, paragraph) in document.body.iter().enumerate() {
            if let Some(cell) = paragraph.cell.filter(|it| it.table == number) {
                rows.entry(cell.row).or_default().entry(cell.column).or_default().push(index);
            }
        }
        let span = document.table_span(number).ok_or_else(|| {
            Failure::invalid(format!(
                "There is no table {number}: the document has {}.",
                count(document.tables.len(), "table")
            ))
        })?;
        span.into_iter().try_for_each(|it| document.editable(it).map(drop))?;
        let row = |mut cells: BTreeMap<usize, Vec<usize>>| {
            let width = cells.keys().max().copied().unwrap_or(0);
            (1..=width).map(|column| cells.remove(&column).unwrap_or_default()).collect()
        };
        Ok(Self { document, number, rows: rows.into_values().map(row).collect() })
    }

    /// The first paragraph of a row, or the one after the table.
    fn start(&self, row: usize) -> usize {
        match row.checked_sub(1) {
            Some(above) => self.rows[above].iter().flatten().max().map_or(0, |last| last + 1),
            None => self.document.table_span(self.number).unwrap_or_default().start,
        }
    }

    fn texts(&self, rows: Range<usize>, columns: Range<usize>) -> Vec<Vec<String>> {
        let text = |cell: &Vec<usize>| {
            Vec::from_iter(cell.iter().map(|&it| self.document.body[it].words())).join("\n")
        };
        self.rows[rows]
            .iter()
            .map(|row| row.iter().take(columns.end).skip(columns.start).map(text).collect())
            .collect()
    }

    /// Refuses to cut through a merge above any of these rows, or to touch a row that holds a table.
    fn refuse_bonds(&self, rows: Range<usize>) -> Result<()> {
        let paragraphs =
            &self.document.body[self.start(rows.start)..self.start(rows.end.min(self.rows.len()))];
        match paragraphs
            .iter()
            .filter_map(|it| it.cell)
            .any(|it| it.is_covered || it.table != self.number)
        {
            true => Err(Failure::invalid("The rows there have merged cells or an inner table.")
                .advise("Tell the user to do it by hand.")),
            false => Ok(()),
        }
    }

    fn set_cells(
        &self,
        draft: &mut Draft,
        row: usize,
        column: usize,
        values: &[Vec<Option<String>>],
    ) -> Result<()> {
        let mut texts = Vec::new();
        for (row, values) in (row..).zip(values) {
            for (column, value) in
                (column..).zip(values).filter_map(|(column, it)| Some((column, it.as_ref()?)))
            {
                let name = format!("row {} cell {}", row + 1, column + 1);
                let is_open = |cell: &&Vec<usize>| {
                    cell.iter()
                        .any(|&it| self.document.body[it].cell.is_some_and(|it| !it.is_covered))
                };
                let cell = self.rows[row].get(column).filter(is_open);
                match &cell.ok_or_else(|| {
                    Failure::invalid(format!("The table has no {name}, or it is under a merge."))
                })?[..]
                {
                    [only] => texts.push((*only, value.clone())),
                    all if all.len() == value.split('\n').count() => {
                        texts.extend(all.iter().copied().zip(value.split('\n').map(str::to_owned)))
                    }
                    all => {
                        let message = format!(
                            "The text for {name} needs a line for each of its {} paragraphs.",
                            all.len()
                        );
                        return Err(Failure::invalid(message).advise("Or use edit_doc_text."));
                    }
                }
            }
        }
        draft.retype(&texts)
    }

    fn insert_rows(
        &self,
        draft: &mut Draft,
        at: usize,
        number: usize,
        values: &[Vec<Option<String>>],
    ) -> Result<()> {
        // A new row is like the one above it, unless that is the header.
        let headers = self.document.tables[self.number - 1]
            .props
            .get("header rows")
            .and_then(|it| it.parse().ok());
        let is_above = at < self.rows.len() && at <= headers.unwrap_or(0).max(1);
        let model = if is_above { at } else { at - 1 };
        self.refuse_bonds(model..at + 1)?;
        let values = padded(values, number, self.rows[model].len())?;
        let lines = values
            .iter()
            .flatten()
            .map(|text| Look { text: text.clone(), ..Look::default() })
            .collect();
        let shown = Some(values.iter().map(|row| row.join(" | ") + "\n").collect());
        let new = Side { lines, source: Source::Rows { values, is_above }, shown };
        draft.exchange(Flow::Body, self.start(at)..self.start(at), false, [Side::default(), new])
    }

    fn delete_rows(&self, draft: &mut Draft, rows: Range<usize>) -> Result<()> {
        if rows.len() == self.rows.len() {
            return Err(Failure::invalid("That is the whole table.")
                .advise("Delete its paragraphs with edit_doc_structure."));
        }
        self.refuse_bonds(rows.start..rows.end + 1)?;
        let source = Source::Rows {
            values: self.texts(rows.clone(), 0..WIDEST),
            is_above: rows.end < self.rows.len(),
        };
        let span = self.start(rows.start)..self.start(rows.end);
        let loss = "the rows would come back like their neighbour, without notes, fields, links, pictures or shading";
        draft.lose(!draft.can_withdraw(Flow::Body, span.clone()), loss);
        draft.exchange(
            Flow::Body,
            span.clone(),
            false,
            [draft.side(Flow::Body, span, source), Side::default()],
        )
    }

    fn change_columns(
        &self,
        draft: &mut Draft,
        first: usize,
        width: usize,
        values: Vec<Vec<String>>,
    ) -> Result<()> {
        let (table, of) = (self.number, self.document.tables.len());
        if self.document.tables[table - 1].has_merges
            || self.rows.iter().any(|it| it.len() != self.rows[0].len())
        {
            return Err(Failure::invalid(
                "Word cannot change the columns of a table with merged cells.",
            ));
        } else if !(1..=WIDEST).contains(&width) {
            return Err(Failure::invalid(format!("A table has 1 to {WIDEST} columns.")));
        }
        draft.note(draft.is_tracking(), "Word does not track changes to columns.");
        draft.lose(true, "the columns' widths may differ");
        let change = |sides: &mut crate::look::Props| {
            _ = sides.insert("columns".to_owned(), width.to_string())
        };
        draft.swap(
            Key::Columns { table, of, first, values },
            format!("Table {table}"),
            self.start(0),
            change,
        );
        Ok(())
    }

    fn restyle(
        &self,
        draft: &mut Draft,
        Arguments { style, header_rows, .. }: &Arguments,
    ) -> Result<()> {
        let style = match style.as_ref().map(|it| self.document.sheet.resolve(it)).transpose()? {
            Some((name, kind)) if kind != Kind::Table => {
                return Err(Failure::invalid(format!("“{name}” is no style for tables.")));
            }
            style => style.map(|it| ("style".to_owned(), it.0)),
        };
        if header_rows.is_some_and(|it| it > self.rows.len()) {
            return Err(Failure::invalid(format!(
                "The table has only {}.",
                count(self.rows.len(), "row")
            )));
        }
        draft.lose(
            style.is_some(),
            "borders and shading that a new style replaces would not come back",
        );
        draft.lose_to_tracking();
        let key = Key::Table { number: self.number, of: self.document.tables.len() };
        let headers = header_rows.map(|it| ("header rows".to_owned(), it.to_string()));
        draft.swap(key, format!("Table {}", self.number), self.start(0), |props| {
            props.extend(style.into_iter().chain(headers))
        });
        Ok(())
    }
}

pub fn cases(word: &Word) -> Vec<Case> {
    const ROW: &str = r#"{"table":1,"action":"insert_rows","values":[["e","f"]]}"#;
    const COLUMN: &str = r#"{"table":1,"action":"insert_columns","values":[["e"],["f"]]}"#;
    let in_table =
        |name, arguments| Case::new(name, NAME, arguments).after(word, prose).given(INSERT, GRID);
    vec![
        in_table("Add a row", ROW).shows(READ, "{}", &["row 3 cell 2⟧f"]),
        in_table("Add a column", COLUMN).shows(READ, "{}", &["row 2 cell 3⟧f"]),
    ]
}
