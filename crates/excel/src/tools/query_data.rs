//! `query_data`: answers a question about a table in the pane, so that only the answer reaches the
//! model.

use deskhand_base::Result;
use deskhand_base::limits::RESULT_LIMIT;
use deskhand_base::text::{Page, count};
use deskhand_tools::self_test::Case;
use deskhand_tools::{About, Context, Tool};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::describe::cells::CELL_SEPARATOR;
use crate::describe::profile;
use crate::model::data::{
    Aggregate, Condition, DataTable, Grouped, Join, Row, SortKey, compare_rows, group,
};
use crate::model::sorting::sort_by;
use crate::read::{Book, hidden, records};
use crate::self_test::setups::on_sales;
use crate::{Excel, NEEDS};

const DEFAULT_ROW_LIMIT: usize = 50;
const MAX_CELL_LENGTH: usize = 200;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Arguments {
    /// With its header, or file:….
    range: String,
    has_header: Option<bool>,
    join: Option<Join>,
    /// All must hold.
    #[serde(default)]
    r#where: Vec<Condition>,
    /// For dates also Date:year, Date:quarter, Date:month.
    #[serde(default)]
    group_by: Vec<String>,
    #[serde(default)]
    aggregate: Vec<Aggregate>,
    /// Columns to list.
    #[serde(default)]
    select: Vec<String>,
    /// Columns of the answer, such as "sum of Net". A leading - descends.
    #[serde(default)]
    sort: Vec<String>,
    /// 50 by default.
    limit: Option<usize>,
    skip: Option<usize>,
}

pub fn tool(excel: &Excel) -> Tool {
    let about = About {
        name: "query_data",
        title: "Query a table",
        description: "Filters, groups and joins a table of any size. With just a range, it \
            profiles each column. Columns go by header or letter. Text is compared without case \
            and stray spaces.",
        needs: NEEDS,
    };
    Tool::reads(about, excel, read)
}

async fn read(excel: Excel, arguments: Arguments, context: Context) -> Result<String> {
    let book = Book::open(&excel, &context).await?;
    let has_header = arguments.has_header != Some(false);
    let (sheet, mut table) =
        records::from_range_or_file(&book, &context, &arguments.range, has_header).await?;
    if let Some(sheet) = sheet {
        table.notes.extend(hidden::note_on_records(sheet, table.body).await?);
    }
    let other = records::joined_table(&book, &context, arguments.join.as_ref()).await?;
    arguments.answer(table, other, || context.device.pause()).await
}

impl Arguments {
    /// `other` is the table that it joins. `pause` lets the pane draw between long steps.
    async fn answer<F: Future>(
        &self,
        mut table: DataTable,
        other: Option<DataTable>,
        pause: impl Fn() -> F,
    ) -> Result<String> {
        let mut page = Page::new(RESULT_LIMIT);
        self.pick_rows(&mut table, other, &mut page)?;
        pause().await;

        if self.is_grouped() {
            let Grouped { table: groups, caveats } =
                group(&table, &self.group_by, &self.aggregate)?;
            for caveat in caveats {
                page.push(&caveat);
            }
            return self.list_rows(groups, page);
        }
        if self.asks_for_rows() {
            return self.list_rows(table, page);
        }
        page.push(&format!("{} repeat an earlier row.", profile::duplicate_rows(&table)));
        for column in self.skip.unwrap_or(0)..table.width() {
            if !page.push(&profile::column_line(&table, column)) {
                let left_out = format!("More columns follow. Call again with skip {column}.");
                return Ok(page.finish(Some(left_out)));
            }
            pause().await;
        }
        Ok(page.finish(None))
    }

    fn is_grouped(&self) -> bool {
        !self.group_by.is_empty() || !self.aggregate.is_empty()
    }

    fn asks_for_rows(&self) -> bool {
        !self.r#where.is_empty()
            || !self.select.is_empty()
            || !self.sort.is_empty()
            || self.limit.is_some()
            || self.join.is_some()
    }

    /// Drops empty rows, joins, and applies the conditions. `page` gets a line on each of these.
    fn pick_rows(
        &self,
        table: &mut DataTable,
        other: Option<DataTable>,
        page: &mut Page,
    ) -> Result<()> {
        let all_rows = table.rows.len();
        table.rows.retain(|row| !row.is_empty());
        page.push(&match all_rows - table.rows.len() {
            0 => format!("{}.", table.summary()),
            empty => format!("{}, without {}.", table.summary(), count(empty, "empty row")),
        });
        page.fill(table.notes.iter().chain(other.iter().flat_map(|other| &other.notes)));
        if let Some((join, other)) = self.join.as_ref().zip(other) {
            page.push(&join.apply(table, &other)?);
        }
        if !self.r#where.is_empty() {
            let meets_conditions = Condition::all(&self.r#where, table)?;
            table.rows.retain(meets_conditions);
            page.push(&format!("{} meet the conditions.", table.rows.len()));
        }
        Ok(())
    }

    fn list_rows(&self, mut table: DataTable, mut page: Page) -> Result<String> {
        let mut keys = Vec::new();
        for name in &self.sort {
            let descending = name.strip_prefix('-');
            let column = table.column(descending.unwrap_or(name))?;
            keys.push(SortKey { column, is_descending: descending.is_some() });
        }
        sort_by(&mut table.rows, |one, other| compare_rows(one, other, &keys));

        // A group has all of its columns, and no row number.
        let columns = table.columns(if self.is_grouped() { &[] } else { &self.select })?;
        let line = |row_number: String, mut cells: Vec<String>| {
            if !self.is_grouped() {
                cells.insert(0, row_number);
            }
            cells.join(CELL_SEPARATOR)
        };
        let names = columns.iter().map(|&column| table.name(column));
        page.push(&line("row".to_owned(), names.collect()));
        let row_line = |row: &Row| {
            let cells = columns.iter().map(|&column| &row.cells[column]);
            let values = cells.map(|cell| cell.literal(table.date_system, MAX_CELL_LENGTH));
            line(row.number.to_string(), values.collect())
        };
        let skip = self.skip.unwrap_or(0);
        let rows = table.rows.iter().skip(skip).take(self.limit.unwrap_or(DEFAULT_ROW_LIMIT));
        let next = skip.saturating_add(page.fill(rows.map(row_line)));
        Ok(page.finish(match table.rows.len().saturating_sub(next) {
            0 => None,
            more => Some(format!("{more} more. Call again with skip {next}.")),
        }))
    }
}

pub fn cases(_: &Excel) -> Vec<Case> {
    vec![
        on_sales(
            "Group a table",
            "query_data",
            concat!(
                r#"{"range":"A1:D4","group_by":["Region"],"#,
                r#""aggregate":[{"function":"sum","column":"Net"}]}"#,
            ),
        )
        .says(&["\"North\" | 50"]),
    ]
}

#[cfg(test)]
mod tests {
    use futures::executor::block_on;
    use serde_json::{Value, json};

    use super::*;
    use crate::model::data::sample;

    const SALES: &str = "Region|Day|Net\n\
        North|2025-01-05|0.1\n north|2025-04-02|0.2\n\
        ||\n\
        South|2025-02-01|5\nSouth|2025-02-01|'7";
    const SUMMARY: &str = "4 rows in S!A2:C6, under the header in row 1, without 1 empty row.\n";

    fn check(mut query: Value, expected: &str) {
        query["range"] = "".into();
        let query: Arguments = serde_json::from_value(query).unwrap();
        let other = sample("Area|Head\nSouth|Bo\nWest|Cy");
        let answer = block_on(query.answer(sample(SALES), Some(other), || async {}))
            .unwrap_or_else(|failure| failure.message);
        assert_eq!(answer.trim_start_matches(SUMMARY), expected);
    }

    #[test]
    fn groups_ignore_case_and_say_what_a_sum_leaves_out() {
        check(
            json!({
                "group_by": ["region"],
                "aggregate": [{"function": "sum", "column": "Net"}, {"function": "count"}],
                "sort": ["-sum of Net"],
            }),
            "The sum of Net leaves out 1 cell of text or errors.\n\
             region | sum of Net | count\n\"South\" | 5 | 2\n\"North\" | 0.3 | 2",
        );
        check(
            json!({"group_by": ["Day:quarter"]}),
            "Day:quarter | count\n\"2025 Q1\" | 3\n\"2025 Q2\" | 1",
        );
        check(json!({"aggregate": [{"function": "sum"}]}), "“sum” needs a column.");
    }

    #[test]
    fn rows_are_listed_with_their_number() {
        check(
            json!({
                "where": [{"column": "Day", "op": ">=", "value": "2025-02-01"}],
                "select": ["Net"],
                "limit": 2,
            }),
            "3 meet the conditions.\nrow | Net\n3 | 0.2\n5 | 5\n1 more. Call again with skip 2.",
        );
    }

    #[test]
    fn reconciling_uses_each_row_once() {
        check(
            json!({
                "join": {"range": "", "on": ["Region"], "to": ["Area"], "once": true},
                "where": [{"column": "Head", "op": "not_blank"}],
                "select": ["Head"],
            }),
            "Join: 1 row matched and 3 did not; 1 of the other table went unused.\n\
             1 meet the conditions.\nrow | Head\n5 | \"Bo\"",
        );
    }

    #[test]
    fn a_bare_query_is_a_profile() {
        check(
            json!({}),
            "0 repeat an earlier row.\n\
             A “Region”: 4 texts, 3 distinct: \"South\" ×2, \" north\" ×1, \"North\" ×1; \
             1 with stray spaces\n\
             B “Day”: 4 dates from 2025-01-05 to 2025-04-02\n\
             C “Net”: 3 numbers from 0.1 to 5; sum 5.3; 1 text, 1 distinct: \"7\" ×1; \
             1 look like numbers",
        );
    }
}
