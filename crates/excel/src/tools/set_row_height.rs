//! `set_row_height`: sizes, hides, shows or fits rows.

use deskhand_base::Result;
use deskhand_base::approval::Risk;
use deskhand_base::changes::Plan;
use deskhand_tools::self_test::Case;
use deskhand_tools::{About, Context, Tool};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::edit::WorkbookEdit;
use crate::model::band::Axis;
use crate::plan::sizes::SizeRequest;
use crate::self_test::setups::{READ_FORMATS, on_sales};
use crate::{Excel, NEEDS};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Arguments {
    /// Such as 2:4.
    range: String,
    /// In points.
    height: Option<f64>,
    hidden: Option<bool>,
}

/// The description relies on this tool coming right after `set_column_width`.
pub fn tool(excel: &Excel) -> Tool {
    let about = About {
        name: "set_row_height",
        title: "Size rows",
        description: "The same for rows.",
        needs: NEEDS,
    };
    Tool::writes(about, Risk::Low, excel, plan)
}

async fn plan(
    excel: Excel,
    Arguments { range, height, hidden }: Arguments,
    context: Context,
) -> Result<Plan<WorkbookEdit>> {
    SizeRequest { axis: Axis::Rows, range, size: height, hidden }.plan(&excel, &context).await
}

pub fn cases(_: &Excel) -> Vec<Case> {
    vec![on_sales("Set a height", "set_row_height", r#"{"range":"2:2","height":30}"#).shows(
        "read_range",
        READ_FORMATS,
        &["2:2 30 points"],
    )]
}
