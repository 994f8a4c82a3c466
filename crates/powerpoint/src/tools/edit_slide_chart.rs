use deskhand_base::approval::Risk;
use deskhand_base::changes::Plan;
use deskhand_base::{Failure, Result};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::PowerPoint;
use crate::file::chart;
use crate::file::chart::{Data, Series};
use crate::self_test::cases::{SECOND, TEXT, slides};
use crate::{Edit, NEEDS, attached, content, draft};
use deskhand_tools::self_test::Case;
use deskhand_tools::{About, AttachedTable, ChartKind, Context, Id, Tool};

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
        description: "Makes an editable chart, or gives one new data or titles while its formatting stays. Without a position, \
                      a new one takes an empty content placeholder or the room under the title.",
        needs: NEEDS,
    };
    Tool::writes(about, Risk::Medium, host, plan)
}

async fn plan(host: PowerPoint, arguments: Arguments, context: Context) -> Result<Plan<Edit>> {
    let Arguments {
        slide,
        shape_id,
        kind,
        categories,
        series,
        from,
        series_in_rows,
        title,
        category_title,
        value_title,
        left,
        top,
        width,
        height,
    } = &arguments;
    let bounds = [*left, *top, *width, *height];
    let from = attached::table(from.as_ref(), &context).await?;
    let over = |old: Data, day_zero| {
        let base = from
            .as_ref()
            .map_or(Ok(old), |it| attached::data(it, *series_in_rows == Some(true), day_zero))?;
        Ok::<_, Failure>(super::overlaid(base, categories, series))
    };
    draft::plan(&host, Some(&[&slide.0]), &|draft| {
        let slide = draft.deck.find(&slide.0)?;
        let canvas = draft.canvas(slide)?;
        let id = match (shape_id, kind) {
            (None, Some(kind)) => content::add_chart(
                canvas,
                *kind,
                &over(Data::default(), (*kind == ChartKind::Scatter).then_some(0.0))?,
                bounds,
            )?,
            (Some(Id(id)), None) => {
                let part = content::chart_of(canvas, id)?;
                let old = chart::data(&part.xml);
                let new = over(old.clone(), chart::day_zero(&part.xml))?;
                if new != old {
                    chart::set_data(part, &new)?;
                }
                if bounds != [None; 4] {
                    canvas.place(id.trim(), content::framed(bounds, canvas.item(id)?.frame)?)?;
                }
                id.clone()
            }
            _ => {
                return Err(Failure::invalid(
                    "Give shape_id to change a chart, or kind to make one.",
                )
                .advise("For another kind, delete the chart and make a new one."));
            }
        };
        for (which, title) in [title, category_title, value_title].into_iter().enumerate() {
            title.iter().try_for_each(|it| {
                chart::set_title(&mut content::chart_of(canvas, &id)?.xml, which, it)
            })?;
        }
        draft.warnings.extend(from.iter().flat_map(|it| it.notes.clone()));
        Ok(format!(
            "{} a chart on slide {}",
            if shape_id.is_some() { "Update" } else { "Add" },
            slide.number
        ))
    })
    .await
}

pub fn cases(host: &PowerPoint) -> Vec<Case> {
    vec![Case::new(
            "Give a chart new data",
            "edit_slide_chart",
            r#"{"slide":"2","shape_id":"8","series":[{"name":"T","values":[3,4]}]}"#,
        )
        .after(host, slides)
        .given(
            "edit_slide_chart",
            r#"{"slide":"2","kind":"line","categories":["A","B"],"series":[{"name":"S","values":[1,2]}]}"#,
        )
        .shows(TEXT, SECOND, &["series \"T\": 3, 4"]),
]
}
