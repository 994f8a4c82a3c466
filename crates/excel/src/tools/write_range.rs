//! `write_range`: enters values and formulas, in one range or several.

use deskhand_base::approval::Risk;
use deskhand_base::changes::Plan;
use deskhand_base::text::count;
use deskhand_base::{Failure, Result};
use deskhand_tools::self_test::Case;
use deskhand_tools::{About, Context, Tool};
use futures::future::try_join4;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use crate::edit::WorkbookEdit;
use crate::edit::outline::referred_rows;
use crate::edit::places::Extent;
use crate::model::a1::{Address, Area, Position};
use crate::model::cell::{Cell, Content, MAX_TEXT_UNITS, fits_in_cell};
use crate::model::data::Scalar;
use crate::model::dates::{DateSystem, IsoDate};
use crate::model::formula;
use crate::model::limits::{MAX_CELLS, require_at_most};
use crate::plan::Draft;
use crate::plan::cell_writes::CellWritePlanner;
use crate::read::{
    Book, SheetRange, Used, require_no_overlap, require_total_at_most, surroundings, try_join_all,
};
use crate::self_test::setups::{READ_VALUES, on_sales};
use crate::verify::new_errors;
use crate::{Excel, NEEDS};

const MAX_BLOCKS: usize = 200;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Arguments {
    /// Or just its first cell.
    range: String,
    /// Rows, all of one length. A column is [[1], [2]].
    values: Vec<Vec<Scalar>>,
    /// Repeats the values over the range, moving references as copying does. One formula alone
    /// always does.
    fill: Option<bool>,
    /// Further ranges, on any sheet.
    #[serde(default)]
    more: Vec<Block>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Block {
    range: String,
    values: Vec<Vec<Scalar>>,
    fill: Option<bool>,
}

pub fn tool(excel: &Excel) -> Tool {
    let about = About {
        name: "write_range",
        title: "Write cells",
        description: "Writes cells and keeps their formatting. null skips a cell and \"\" clears \
            it. A string that starts with = is a formula, an ISO date is a date, and any other \
            string is exactly that text: \"5%\" and \"007\" stay text. A leading ' forces text.",
        needs: NEEDS,
    };
    Tool::writes(about, Risk::Medium, excel, plan)
}

async fn plan(
    excel: Excel,
    Arguments { range, values, fill, more: mut blocks }: Arguments,
    context: Context,
) -> Result<Plan<WorkbookEdit>> {
    blocks.insert(0, Block { range, values, fill });
    if blocks.len() > MAX_BLOCKS {
        return Err(Failure::invalid(format!("One call writes at most {MAX_BLOCKS} ranges.")));
    }
    let book = &Book::open(&excel, &context).await?;
    let mut ranges = Vec::new();
    let mut extent = Extent::default();
    for block in &blocks {
        let named = book.locate_bounded(&block.range, Used::Values).await?;
        let area =
            block.covered_area(named.area).map_err(|failure| failure.within(&block.range))?;
        let range = SheetRange { area, ..named };
        if Address::parse(&block.range).is_some()
            && (named.area.cell_count() == 1 || block.height() > 1)
        {
            book.note_address(range.sheet, area, block.height() > 1);
        }
        extent.add(&range.sheet.reference(), area);
        let texts = block.values.iter().flatten().filter_map(|given| given.value.as_str());
        let references = referred_rows(texts.filter(|text| is_formula(text)));
        extent.add_references(&range.sheet.reference(), references);
        require_no_overlap(&ranges, range)?;
        ranges.push(range);
    }
    require_total_at_most(&ranges, MAX_CELLS)?;

    let planners = blocks.iter().zip(&ranges).map(|(block, &SheetRange { sheet, area })| {
        CellWritePlanner::over(book, sheet, area, move |at, before| {
            let cell = block.new_cell(area.first, at, before, book.date_system);
            cell.map_err(|failure| failure.within(&at.to_string()))
        })
    });
    let snapshots = surroundings::snapshots(&book.sheets, &extent, Vec::new());
    let local_names = async {
        if !blocks.iter().any(Block::has_formula) {
            return Ok(None);
        }
        book.local_names().await.map(Some)
    };
    let (planners, known_errors, snapshots, local_names) =
        try_join4(try_join_all(planners), new_errors::read_known(book), snapshots, local_names)
            .await?;
    let mut draft = Draft::recalculating(book, known_errors);
    draft.snapshots = snapshots;
    draft.local_names = local_names;
    let mut changed = 0;
    for ((block, range), (planner, around)) in blocks.iter().zip(ranges).zip(planners) {
        block.check_formulas(range.area, &mut draft)?;
        changed += planner.changed_count;
        planner.warn_of_data_loss("overwrites", &mut draft);
        let edit = planner.finish(range.sheet, &around, &mut draft).await?;
        draft.push(range.sheet, edit);
    }
    let label = format!("Write {}", count(changed, "cell"));
    draft.finish(label, "The range already holds these values.").await
}

fn is_formula(text: &str) -> bool {
    text.starts_with('=') && text.len() > 1
}

impl Block {
    fn height(&self) -> u32 {
        self.values.len() as u32
    }

    fn width(&self) -> u32 {
        self.values.first().map_or(0, Vec::len) as u32
    }

    /// The cells that the values cover, where the call names `range`.
    fn covered_area(&self, range: Area) -> Result<Area> {
        self.require_rectangle()?;
        let height = self.height();
        let width = self.width();
        let rows = range.height();
        let columns = range.width();
        let divides_range = rows.is_multiple_of(height) && columns.is_multiple_of(width);
        let fills_range = self.fill.unwrap_or_else(|| self.is_one_formula()) && divides_range;
        let area = if range.cell_count() == 1 {
            let Position { row, column } = range.first;
            Area::new(row, column, row + height - 1, column + width - 1)
        } else if fills_range || (rows == height && columns == width) {
            range
        } else {
            let message = format!(
                "{range} is {rows} rows by {columns} columns, but the values are {height} by \
                 {width}."
            );
            let advice = "Name only the first cell, or set fill to repeat values that divide the \
                range evenly.";
            return Err(Failure::invalid(message).advise(advice));
        };
        if !Area::ALL.contains(area.last) {
            return Err(Failure::invalid("The values would run off the sheet."));
        }
        require_at_most(area, MAX_CELLS)?;
        Ok(area)
    }

    fn require_rectangle(&self) -> Result<()> {
        let width = self.width() as usize;
        if width == 0 {
            return Err(Failure::invalid("There are no values."));
        }
        if let Some((number, row)) = (1..).zip(&self.values).find(|(_, row)| row.len() != width) {
            let cells = count(row.len(), "cell");
            let message =
                format!("Row {number} of the values has {cells}, but the first has {width}.");
            return Err(Failure::invalid(message).advise("Use null for a cell to skip."));
        }
        Ok(())
    }

    fn has_formula(&self) -> bool {
        self.values.iter().flatten().filter_map(|given| given.value.as_str()).any(is_formula)
    }

    fn is_one_formula(&self) -> bool {
        let [row] = &self.values[..] else { return false };
        matches!(&row[..], [Scalar { value: Value::String(text) }] if text.starts_with('='))
    }

    /// Filling only moves references, so the first copy of each formula stands for all.
    fn check_formulas(&self, area: Area, draft: &mut Draft) -> Result<()> {
        let first_copy = area.corner(self.height(), self.width());
        for (at, given) in first_copy.positions().zip(self.values.iter().flatten()) {
            if let Value::String(text) = &given.value
                && is_formula(text)
            {
                draft.check_formula(&at.to_string(), text, &[])?;
            }
        }
        Ok(())
    }

    /// What the cell `at` is to hold, if the values start at `origin` and repeat. `None` skips it.
    fn new_cell(
        &self,
        origin: Position,
        at: Position,
        before: &Cell,
        date_system: DateSystem,
    ) -> Result<Option<Cell>> {
        let down = at.row - origin.row;
        let right = at.column - origin.column;
        let row = down % self.height();
        let column = right % self.width();
        let content = match &self.values[row as usize][column as usize].value {
            Value::Null => return Ok(None),
            Value::Bool(value) => Content::Bool(*value),
            Value::Number(number) => Content::Number(number.as_f64().unwrap_or_default()),
            Value::String(text) if !is_formula(text) => {
                return text_or_date(text, before, date_system).map(Some);
            }
            Value::String(text) if down == row && right == column => {
                Content::Formula(text[..].into())
            }
            Value::String(text) => {
                let moved = formula::moved(text, (down - row) as i32, (right - column) as i32)?;
                Content::Formula(moved.into())
            }
            Value::Array(_) | Value::Object(_) => {
                let message = "A value must be a string, a number, a boolean or null.";
                return Err(Failure::invalid(message));
            }
        };
        Ok(Some(before.with_content(content)))
    }
}

fn text_or_date(text: &str, before: &Cell, date_system: DateSystem) -> Result<Cell> {
    if let Some(IsoDate { moment, format }) = IsoDate::parse(text)
        && let Some(serial) = date_system.serial(moment)
    {
        return Ok(before.with_date(serial, &format.into()));
    }
    let text = text.strip_prefix('\'').unwrap_or(text);
    if !fits_in_cell(text) {
        return Err(Failure::invalid(format!("A cell holds at most {MAX_TEXT_UNITS} characters.")));
    }
    Ok(before.with_content(Content::text(text)))
}

pub fn cases(_: &Excel) -> Vec<Case> {
    vec![
        on_sales(
            "Write each kind of value",
            "write_range",
            concat!(
                r#"{"range":"A1","values":[[6,"007","=A1*7","1-2","+44 20","'=x","#,
                r#""2025-04-03","12345678901234567890"]]}"#,
            ),
        )
        .shows(
            "read_range",
            READ_VALUES,
            &[
                "\"007\"",
                "=A1*7 → 42",
                "\"1-2\"",
                "\"+44 20\"",
                "\"=x\"",
                "G1 2025-04-03",
                "\"12345678901234567890\"",
            ],
        ),
        on_sales(
            "Write under a filter",
            "write_range",
            r#"{"range":"C2:C4","values":[[1],[2],[3]]}"#,
        )
        .given(
            "edit_table",
            concat!(
                r#"{"action":"filter","range":"A1:D4","#,
                r#""filters":[{"column":"Region","values":["North"]}]}"#,
            ),
        )
        .shows("read_range", READ_VALUES, &["C2 1", "C3 2", "C4 3", "filtered rows: 3"]),
        Case::new(
            "Refuse a cell under a merge",
            "write_range",
            r#"{"range":"C2","values":[["x"]]}"#,
        )
        .given("merge_cells", r#"{"range":"B2:D2"}"#)
        .refused("merged cell B2:D2"),
        Case::new("Refuse a cell in a spill", "write_range", r#"{"range":"A2","values":[[9]]}"#)
            .given("write_range", r#"{"range":"A1","values":[["=SEQUENCE(3)"]]}"#)
            .refused("spills"),
    ]
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    /// The cells as the card names them, or the error.
    fn written(range: &str, values: Value, fill: Option<bool>) -> String {
        let block: Block =
            serde_json::from_value(json!({"range": "", "values": values, "fill": fill})).unwrap();
        labels(&block, Area::parse(range).unwrap()).unwrap_or_else(|failure| failure.message)
    }

    fn labels(block: &Block, range: Area) -> Result<String> {
        let date_system = DateSystem::default();
        let blank = Cell::general(Content::Empty);
        let area = block.covered_area(range)?;
        let mut labels = Vec::new();
        for at in area.positions() {
            labels.push(match block.new_cell(area.first, at, &blank, date_system)? {
                Some(cell) => format!("{at} {}", cell.label(date_system)),
                None => "skip".to_owned(),
            });
        }
        Ok(labels.join(", "))
    }

    #[test]
    fn each_kind_of_value_stays_what_it_is() {
        assert_eq!(
            written(
                "B2",
                json!([[7, "007", true, null], ["2025-04-03", "'2025-04-03", "'=x", "=A1"]]),
                None
            ),
            "B2 7, C2 “007”, D2 TRUE, skip, B3 2025-04-03, C3 “2025-04-03”, D3 “=x”, E3 =A1"
        );
    }

    #[test]
    fn filling_moves_references() {
        assert_eq!(written("C2:C3", json!([["=A2*$B$1"]]), None), "C2 =A2*$B$1, C3 =A3*$B$1");
        assert_eq!(
            written("C2:D3", json!([["x", "=C2"]]), Some(true)),
            "C2 x, D2 =C2, C3 x, D3 =C3"
        );
    }

    #[test]
    fn values_that_do_not_fit_are_refused() {
        for (range, values, cause) in [
            ("A1:B2", json!([[1, 2]]), "2 rows by 2 columns, but the values are 1 by 2"),
            ("A1:A2", json!([[1]]), "the values are 1 by 1"),
            ("A1", json!([[1, 2], [3]]), "Row 2 of the values has 1 cell"),
            ("A1", json!([]), "no values"),
            ("A1", json!([[[1]]]), "must be a string"),
            ("XFD1", json!([[1, 2]]), "off the sheet"),
            ("A:E", json!([["=1"]]), "at most 5000000"),
            ("A1", json!([["x".repeat(32_768)]]), "at most 32767"),
        ] {
            let message = written(range, values, None);
            assert!(message.contains(cause), "{message}");
        }
    }
}
