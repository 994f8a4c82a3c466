//! `edit_slide_chart`: a new chart, or new data or titles for one.

use deskhand_base::approval::Risk;
use deskhand_base::changes::Plan;
use deskhand_base::{Failure, Result};
use deskhand_tools::self_test::Case;
use deskhand_tools::{About, AttachedTable, ChartKind, Context, Id, Tool};
use schemars::JsonSchema;
use serde::Deserialize;

use super::arguments::{Series, chart_type, with_typed_data};
use crate::edit::Edit;
use crate::model::pptx::SlideXml;
use crate::model::pptx::chart::{self, ChartData, ChartTitle};
use crate::plan::attached::{Attached, SeriesIn, chart_data};
use crate::plan::graphics::{self, Bounds};
use crate::self_test::setups::{SLIDE_2, add_specimen};
use crate::{NEEDS, PowerPoint, plan};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Arguments {
    slide: Id,
    /// The chart to change. Without it, a new one of `kind` is made.
    shape_id: Option<Id>,
    kind: Option<ChartKind>,
    categories: Option<Vec<Id>>,
    /// All of them.
    series: Option<Vec<Series>>,
    from: Option<AttachedTable>,
    /// Of `from`. By default its first column has the categories, and each other a series.
    series_in_rows: Option<bool>,
    title: Option<String>,
    category_title: Option<String>,
    value_title: Option<String>,
    left: Option<f64>,
    top: Option<f64>,
    width: Option<f64>,
    height: Option<f64>,
}

pub fn tool(host: &PowerPoint) -> Tool {
    let about = About {
        name: "edit_slide_chart",
        title: "Edit a chart",
        description: "Makes an editable chart, or gives one new data or titles while its \
                      formatting stays. Without a position, a new one takes an empty content \
                      placeholder or the room under the title.",
        needs: NEEDS,
    };
    Tool::writes(about, Risk::Medium, host, plan)
}

async fn plan(host: PowerPoint, arguments: Arguments, context: Context) -> Result<Plan<Edit>> {
    let attached = Attached::read(arguments.from.as_ref(), None, &context).await?;
    let reference = arguments.slide.as_str();
    plan::with_slides(&host, &context, &[reference], &|draft| {
        let slide = draft.deck.find(reference)?;
        let xml = draft.edit(slide)?;
        let id = match (&arguments.shape_id, arguments.kind.map(chart_type)) {
            (None, Some(kind)) => {
                let data = arguments.data(ChartData::default(), &attached, kind.date_offset())?;
                graphics::add_chart(xml, kind, &data, arguments.bounds())?
            }
            (Some(Id(id)), None) => {
                update(xml, id, &arguments, &attached)?;
                id.clone()
            }
            _ => {
                let message = "Give shape_id to change a chart, or kind to make one.";
                return Err(Failure::invalid(message)
                    .advise("For another kind, delete the chart and make a new one."));
            }
        };
        for which in ChartTitle::ALL {
            if let Some(title) = arguments.title(which) {
                chart::set_title(&mut graphics::chart_mut(xml, &id)?.xml, which, title)?;
            }
        }
        attached.warn(draft);
        let verb = if arguments.shape_id.is_some() { "Update" } else { "Add" };
        Ok(format!("{verb} a chart on slide {}", slide.number))
    })
    .await
}

fn update(
    slide: &mut SlideXml,
    id: &str,
    arguments: &Arguments,
    attached: &Attached,
) -> Result<()> {
    let part = graphics::chart_mut(slide, id)?;
    let old = chart::data(&part.xml);
    let new = arguments.data(old.clone(), attached, chart::date_offset(&part.xml))?;
    // Setting data replaces the workbook, which a change of titles alone must not do.
    if new != old {
        chart::set_data(part, &new)?;
    }
    if !arguments.bounds().is_empty() {
        let frame = arguments.bounds().over(slide.shape(id)?.frame)?;
        slide.set_frame(id.trim(), frame)?;
    }
    Ok(())
}

impl Arguments {
    fn bounds(&self) -> Bounds {
        Bounds { left: self.left, top: self.top, width: self.width, height: self.height }
    }

    fn title(&self, which: ChartTitle) -> Option<&str> {
        match which {
            ChartTitle::Chart => self.title.as_deref(),
            ChartTitle::CategoryAxis => self.category_title.as_deref(),
            ChartTitle::ValueAxis => self.value_title.as_deref(),
        }
    }

    /// What is typed outranks what is attached, and that outranks the old data.
    fn data(
        &self,
        old: ChartData,
        attached: &Attached,
        date_offset: Option<f64>,
    ) -> Result<ChartData> {
        let series_in =
            if self.series_in_rows == Some(true) { SeriesIn::Rows } else { SeriesIn::Columns };
        let base = match &attached.table {
            Some(table) => chart_data(table, series_in, date_offset)?,
            None => old,
        };
        Ok(with_typed_data(base, self.categories.as_deref(), self.series.as_deref()))
    }
}

pub fn cases(host: &PowerPoint) -> Vec<Case> {
    let new_chart = concat!(
        r#"{"slide":"2","kind":"line","categories":["A","B"],"#,
        r#""series":[{"name":"S","values":[1,2]}]}"#
    );
    let new_data = r#"{"slide":"2","shape_id":"8","series":[{"name":"T","values":[3,4]}]}"#;
    vec![
        Case::new("Give a chart new data", "edit_slide_chart", new_data)
            .after(host, add_specimen)
            .given("edit_slide_chart", new_chart)
            .shows("read_slide_text", SLIDE_2, &["series \"T\": 3, 4"]),
    ]
}
