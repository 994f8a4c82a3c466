//! `set_column_width`: sizes, hides, shows or fits columns.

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
    /// Such as B:D,F:F.
    range: String,
    /// In characters.
    width: Option<f64>,
    hidden: Option<bool>,
}

pub fn tool(excel: &Excel) -> Tool {
    let about = About {
        name: "set_column_width",
        title: "Size columns",
        description: "Sizes, hides or shows columns. With only a range, fits them to its contents.",
        needs: NEEDS,
    };
    Tool::writes(about, Risk::Low, excel, plan)
}

async fn plan(
    excel: Excel,
    Arguments { range, width, hidden }: Arguments,
    context: Context,
) -> Result<Plan<WorkbookEdit>> {
    SizeRequest { axis: Axis::Columns, range, size: width, hidden }.plan(&excel, &context).await
}

pub fn cases(_: &Excel) -> Vec<Case> {
    vec![on_sales("Set a width", "set_column_width", r#"{"range":"B:B","width":20}"#).shows(
        "read_range",
        READ_FORMATS,
        &["B:B 20 characters"],
    )]
}
