//! Changing a table's cells, rows, columns and style.

use std::collections::BTreeMap;
use std::ops::Range;

use deskhand_base::approval::Risk;
use deskhand_base::changes::{BeforeAfter, Plan};
use deskhand_base::text::{LINE_BREAK, count, flat};
use deskhand_base::{Failure, Result};
use deskhand_tools::self_test::Case;
use deskhand_tools::{About, AttachedTable, Context, Id, Tool};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::edit::{BlockSource, Blocks, Columns, Edit, PropertyEdit, TableAddress};
use crate::model::{
    Counted, Document, MAX_TABLE_COLUMNS, ParagraphSpan, ResolvedStyle, StoryId, StyleKind, Table,
};
use crate::plan::compose::{Fragment, check_text};
use crate::plan::{AttachedCells, BlockEnd, MAX_CELLS, NewText, Planner, copy_spans};
use crate::read::LoadedDocument;
use crate::self_test::setups::{GRID, INSERT, READ, prose};
use crate::{NEEDS, Word};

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
        description: "Changes a table's cells, rows, columns or style. set_cells adds rows as \
                      needed.",
        needs: NEEDS,
    };
    Tool::writes(about, Risk::Medium, word, plan)
}

/// The texts of some cells of one row. A cell with `None` is skipped.
type RowValues = Vec<Option<String>>;

async fn plan(word: Word, arguments: Arguments, context: Context) -> Result<Plan<Edit>> {
    let loaded = LoadedDocument::read_with_xml(&word).await?.for_call(&context);
    let document = &loaded.document;
    let Arguments { table, action, row, column, .. } = arguments;
    document.require_unmoved(Counted::Table, table)?;
    let grid = Grid::of(document, table)?;
    let mut planner = Planner::new(document);
    let values = arguments.values(&context, &mut planner).await?;
    let given = match action {
        Action::InsertRows => values.len(),
        Action::InsertColumns => values.iter().map(Vec::len).max().unwrap_or(0),
        _ => 0,
    };
    let amount = arguments.count.unwrap_or(1).max(given);
    if amount == 0 || amount.max(values.len()).saturating_mul(grid.width()) > MAX_CELLS {
        return Err(Failure::invalid(format!("One call takes 1 to {MAX_CELLS} cells.")));
    }

    arguments.require_unmoved(document, &values)?;

    let label = match action {
        Action::SetCells => {
            let row = grid.row_index(row, 0)?;
            let column = grid.column_index(column.or(Some(1)), 1)?;
            match grid.set_cells_and_grow(&mut planner, row, column, &values)? {
                0 => "Change cells".to_owned(),
                added => format!("Change cells and add {}", count(added, "row")),
            }
        }
        Action::InsertRows => {
            let first = grid.row_index(row.or(Some(grid.height() + 1)), 0)?;
            grid.insert_rows(&mut planner, first, amount, &values)?;
            format!("Insert {}", count(amount, "row"))
        }
        Action::DeleteRows => {
            let first = grid.row_index(row, amount)?;
            grid.delete_rows(&loaded, &mut planner, first..first + amount).await?;
            format!("Delete {}", count(amount, "row"))
        }
        Action::InsertColumns => {
            let first = grid.column_index(column.or(Some(grid.width() + 1)), 0)?;
            let values = padded(&values, grid.height(), amount.min(MAX_TABLE_COLUMNS))?;
            let columns = Columns { first, values, cells: None };
            grid.change_columns(&mut planner, columns, grid.width() + amount)?;
            format!("Insert {}", count(amount, "column"))
        }
        Action::DeleteColumns => {
            let first = grid.column_index(column, amount)?;
            let values = grid.texts(0..grid.height(), first..first + amount);
            planner.plan.lose(
                "the columns would come back only as formatted text, in cells like their neighbour's",
            );
            let mut columns = Columns { first, values, cells: None };
            columns.read_cells(grid.document, table, amount);
            grid.change_columns(&mut planner, columns, grid.width() - amount)?;
            format!("Delete {}", count(amount, "column"))
        }
        Action::Style => {
            grid.set_style(&mut planner, arguments.style.as_deref(), arguments.header_rows)?;
            "Change the style".to_owned()
        }
    };
    planner.finish(&|_| format!("{label} in table {table}"))
}

impl Arguments {
    /// Refuses the rows and columns that have changed their numbers since the model saw them.
    fn require_unmoved(&self, document: &Document, values: &[RowValues]) -> Result<()> {
        let (rows, columns) = match self.action {
            Action::SetCells => (values.len(), values.iter().map(Vec::len).max().unwrap_or(0)),
            Action::DeleteRows => (self.count.unwrap_or(1), 0),
            Action::DeleteColumns => (0, self.count.unwrap_or(1)),
            Action::InsertRows | Action::InsertColumns | Action::Style => (1, 1),
        };
        let column = self.column.or((self.action == Action::SetCells).then_some(1));
        let named = [
            (Counted::Row(self.table), self.row, rows),
            (Counted::Column(self.table), column, columns),
        ];
        for (counted, first, amount) in named {
            let Some(first) = first else { continue };
            for number in first..first.saturating_add(amount) {
                document.require_unmoved(counted, number)?;
            }
        }
        Ok(())
    }

    /// The texts that the call gives, or those of the attached table that it names.
    async fn values(&self, context: &Context, planner: &mut Planner<'_>) -> Result<Vec<RowValues>> {
        let Some(attached) = &self.from else {
            // Cells that are there can take what the markers ask for.
            let keeps_markers = matches!(self.action, Action::SetCells);
            let written = |Id(text): &Id| {
                if keeps_markers { text.replace("\r\n", "\n") } else { flat::of_typed(text) }
            };
            let text = |cell: &Option<Id>| cell.as_ref().map(written);
            let values: Vec<RowValues> =
                self.values.iter().map(|row| row.iter().map(text).collect()).collect();
            values.iter().flatten().flatten().try_for_each(|text| check_text(text))?;
            return Ok(values);
        };
        if !self.values.is_empty() || !matches!(self.action, Action::SetCells | Action::InsertRows)
        {
            return Err(Failure::invalid(
                "from stands for the values of set_cells or insert_rows.",
            ));
        }
        let below_header =
            AttachedCells::read(attached, context, planner).await?.rows.into_iter().skip(1);
        Ok(below_header.map(|row| row.into_iter().map(Some).collect()).collect())
    }
}

/// The texts of exactly so many rows and columns, as the API takes them.
fn padded(values: &[RowValues], height: usize, width: usize) -> Result<Vec<Vec<String>>> {
    if values.len() > height || values.iter().any(|row| row.len() > width) {
        let rows = count(height, "row");
        return Err(Failure::invalid(format!(
            "There is room for {rows} of {}.",
            count(width, "cell")
        )));
    }
    let mut padded = vec![vec![String::new(); width]; height];
    for (cells, row) in padded.iter_mut().zip(values) {
        for (cell, value) in cells.iter_mut().zip(row) {
            if let Some(text) = value {
                *cell = text.replace('\n', &LINE_BREAK.to_string());
            }
        }
    }
    Ok(padded)
}

/// One table of the body. Its rows and columns count from 0 here.
struct Grid<'a> {
    document: &'a Document,
    /// The table's number, from 1.
    number: usize,
    /// The index of its first paragraph.
    first_paragraph: usize,
    /// The indexes of the paragraphs of each cell, row by row.
    rows: Vec<Vec<Vec<usize>>>,
}

impl<'a> Grid<'a> {
    fn of(document: &'a Document, number: usize) -> Result<Self> {
        let Some(span) = document.table_span(number) else {
            let tables = count(document.tables.len(), "table");
            return Err(Failure::invalid(format!(
                "There is no table {number}: the document has {tables}."
            )));
        };
        document.require_editable(span.clone())?;
        let mut rows: BTreeMap<usize, Vec<Vec<usize>>> = BTreeMap::new();
        for index in span.clone() {
            let Some(cell) = document.body[index].cell.filter(|cell| cell.table == number) else {
                continue;
            };
            // Office may leave out a cell that is under a merge, which then has no paragraphs.
            let cells = rows.entry(cell.row).or_default();
            cells.resize(cells.len().max(cell.column), Vec::new());
            if let Some(column) = cell.column.checked_sub(1) {
                cells[column].push(index);
            }
        }
        Ok(Self {
            document,
            number,
            first_paragraph: span.start,
            rows: rows.into_values().collect(),
        })
    }

    fn table(&self) -> &'a Table {
        &self.document.tables[self.number - 1]
    }

    fn height(&self) -> usize {
        self.rows.len()
    }

    fn width(&self) -> usize {
        self.rows.iter().map(Vec::len).max().unwrap_or(0)
    }

    /// The index of the row with this number, from which `needed` rows have to exist.
    fn row_index(&self, number: Option<usize>, needed: usize) -> Result<usize> {
        self.checked_index("row", self.height(), number, needed)
    }

    /// The index of the column with this number, from which `needed` columns have to exist.
    fn column_index(&self, number: Option<usize>, needed: usize) -> Result<usize> {
        self.checked_index("column", self.width(), number, needed)
    }

    fn checked_index(
        &self,
        noun: &str,
        total: usize,
        number: Option<usize>,
        needed: usize,
    ) -> Result<usize> {
        let index = number.and_then(|number| number.checked_sub(1));
        index.filter(|index| index.saturating_add(needed) <= total).ok_or_else(|| {
            let table = self.number;
            let total = count(total, noun);
            Failure::invalid(format!("It needs a {noun} within table {table}, which has {total}."))
        })
    }

    /// The index of a row's first paragraph. For one past the last row, it is that of the paragraph
    /// after the table.
    fn row_start(&self, row: usize) -> usize {
        match row.checked_sub(1) {
            Some(above) => self.rows[above].iter().flatten().max().map_or(0, |last| last + 1),
            None => self.first_paragraph,
        }
    }

    fn span_of(&self, rows: Range<usize>) -> ParagraphSpan {
        StoryId::Body.span(self.row_start(rows.start)..self.row_start(rows.end))
    }

    fn texts(&self, rows: Range<usize>, columns: Range<usize>) -> Vec<Vec<String>> {
        let cell_text = |cell: &Vec<usize>| {
            let lines: Vec<String> =
                cell.iter().map(|&index| self.document.body[index].words()).collect();
            lines.join("\n")
        };
        let row_texts = |row: &Vec<Vec<usize>>| {
            row.iter().take(columns.end).skip(columns.start).map(cell_text).collect()
        };
        self.rows[rows].iter().map(row_texts).collect()
    }

    /// Refuses rows that are merged with the row above them, or that hold a table. The range may
    /// end past the last row.
    fn require_independent_rows(&self, rows: Range<usize>) -> Result<()> {
        let span = self.span_of(rows.start..rows.end.min(self.height()));
        let mut cells =
            self.document.body[span.range].iter().filter_map(|paragraph| paragraph.cell);
        if cells.any(|cell| cell.is_merged_upward || cell.table != self.number) {
            return Err(Failure::invalid("The rows there have merged cells or an inner table.")
                .advise("Tell the user to do it by hand."));
        }
        Ok(())
    }

    /// Writes `values` from a cell on, and gives the number of rows that had to be added for them.
    fn set_cells_and_grow(
        &self,
        planner: &mut Planner,
        row: usize,
        column: usize,
        values: &[RowValues],
    ) -> Result<usize> {
        let (inside, below) = values.split_at(values.len().min(self.height() - row));
        let mut texts = Vec::new();
        for (row, values) in (row..).zip(inside) {
            for (column, value) in (column..).zip(values) {
                if let Some(value) = value {
                    texts.extend(self.paragraph_texts(row, column, value)?);
                }
            }
        }
        planner.set_texts(&texts)?;
        if !below.is_empty() {
            let skipped = vec![None; column];
            let flattened = |value: &Option<String>| value.as_deref().map(flat::of_typed);
            let new_row = |row: &RowValues| skipped.iter().chain(row).map(flattened).collect();
            let below: Vec<RowValues> = below.iter().map(new_row).collect();
            self.insert_rows(planner, self.height(), below.len(), &below)?;
        }
        Ok(below.len())
    }

    /// The new text of each paragraph of a cell.
    fn paragraph_texts(&self, row: usize, column: usize, value: &str) -> Result<Vec<NewText>> {
        let name = format!("row {} cell {}", row + 1, column + 1);
        let is_shown = |&index: &usize| {
            self.document.body[index].cell.is_some_and(|cell| !cell.is_merged_upward)
        };
        let Some(cell) = self.rows[row].get(column).filter(|cell| cell.iter().any(is_shown)) else {
            return Err(Failure::invalid(format!(
                "The table has no {name}, or it is under a merge."
            )));
        };
        // A cell of one paragraph takes several lines as line breaks.
        let lines: Vec<&str> =
            if cell.len() == 1 { vec![value] } else { value.split('\n').collect() };
        if lines.len() != cell.len() {
            let paragraphs = cell.len();
            let message = format!(
                "The text for {name} needs a line for each of its {paragraphs} paragraphs."
            );
            return Err(Failure::invalid(message).advise("Or use edit_doc_text."));
        }
        let texts = cell.iter().zip(lines);
        Ok(texts.map(|(&passage, line)| NewText { passage, text: line.to_owned() }).collect())
    }

    fn insert_rows(
        &self,
        planner: &mut Planner,
        first: usize,
        amount: usize,
        values: &[RowValues],
    ) -> Result<()> {
        // A new row is like the one above it, unless that is the header or the first row.
        let is_above = first < self.height() && first <= self.table().properties.header_rows.max(1);
        let model = if is_above { first } else { first - 1 };
        self.require_independent_rows(model..first + 1)?;
        let values = padded(values, amount, self.rows[model].len())?;
        let sides = BeforeAfter::new(Blocks::default(), Blocks::of_rows(values, is_above));
        planner.exchange(&self.span_of(first..first), BlockEnd::Free, sides)
    }

    async fn delete_rows(
        &self,
        loaded: &LoadedDocument,
        planner: &mut Planner<'_>,
        rows: Range<usize>,
    ) -> Result<()> {
        if rows.len() == self.height() {
            return Err(Failure::invalid("That is the whole table.")
                .advise("Delete its paragraphs with edit_doc_structure."));
        }
        self.require_independent_rows(rows.start..rows.end + 1)?;
        let span = self.span_of(rows.clone());
        let copy = copy_spans(loaded, std::slice::from_ref(&span)).await?.pop().flatten();
        let copy = copy.map(Fragment::into_package);
        planner.lose_unless_rejected(
            &span,
            match copy {
                Some(_) => {
                    "the rows would come back with the borders and height of their neighbour"
                }
                None => "the rows would come back as plain text, formatted like their neighbour",
            },
        );
        let is_above = rows.end < self.height();
        let values = self.texts(rows, 0..MAX_TABLE_COLUMNS);
        let old = planner.existing_blocks(&span, BlockSource::Rows { values, is_above, copy });
        planner.exchange(&span, BlockEnd::Free, BeforeAfter::new(old, Blocks::default()))
    }

    fn change_columns(
        &self,
        planner: &mut Planner,
        columns: Columns,
        new_width: usize,
    ) -> Result<()> {
        let width = self.width();
        if self.table().has_merged_cells || self.rows.iter().any(|row| row.len() != width) {
            return Err(Failure::invalid(
                "Word cannot change the columns of a table with merged cells.",
            ));
        }
        if !(1..=MAX_TABLE_COLUMNS).contains(&new_width) {
            return Err(Failure::invalid(format!("A table has 1 to {MAX_TABLE_COLUMNS} columns.")));
        }
        if planner.is_tracking() {
            planner.note("Word does not track changes to columns.");
        }
        planner.plan.lose("the columns' widths may differ");
        let table = TableAddress::new(self.document, self.number);
        let column_count = BeforeAfter::new(width, new_width);
        self.change_properties(planner, PropertyEdit::Columns { table, columns, column_count });
        Ok(())
    }

    fn set_style(
        &self,
        planner: &mut Planner,
        style: Option<&str>,
        header_rows: Option<usize>,
    ) -> Result<()> {
        let before = self.table().properties.clone();
        let mut after = before.clone();
        if let Some(style) = style {
            let ResolvedStyle { name, kind } = self.document.styles.resolve(style)?;
            if kind != StyleKind::Table {
                return Err(Failure::invalid(format!("“{name}” is no style for tables.")));
            }
            after.style = name;
            planner.plan.lose("borders and shading that a new style replaces would not come back");
        }
        if let Some(header_rows) = header_rows {
            if header_rows > self.height() {
                return Err(Failure::invalid(format!(
                    "The table has only {}.",
                    count(self.height(), "row")
                )));
            }
            after.header_rows = header_rows;
        }
        planner.undo_may_be_tracked();
        let table = TableAddress::new(self.document, self.number);
        let properties = BeforeAfter { before, after };
        self.change_properties(planner, PropertyEdit::Table { table, properties });
        Ok(())
    }

    fn change_properties(&self, planner: &mut Planner, edit: PropertyEdit) {
        planner.change_properties(edit, format!("Table {}", self.number), self.first_paragraph);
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
