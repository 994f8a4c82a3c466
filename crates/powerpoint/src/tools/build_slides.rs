//! `build_slides`: new slides with their content.

use deskhand_base::approval::Risk;
use deskhand_base::changes::Plan;
use deskhand_base::text::count;
use deskhand_base::{Failure, Result};
use deskhand_tools::self_test::Case;
use deskhand_tools::{About, AttachedTable, ChartKind, Context, Excerpt, Id, Tool};
use schemars::JsonSchema;
use serde::Deserialize;

use super::arguments::{Series, chart_type, table_rows, with_typed_data};
use crate::describe::quoted_name;
use crate::edit::Edit;
use crate::model::pptx::chart::{self, ChartData, ChartTitle};
use crate::model::pptx::{SlideXml, TextLocation, markup};
use crate::plan;
use crate::plan::attached::{Attached, SeriesIn, chart_data};
use crate::plan::graphics::{self, Bounds};
use crate::self_test::setups::SLIDE_WITH_CHART;
use crate::{NEEDS, PowerPoint};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Arguments {
    slides: Vec<Requested>,
    /// The number of the first. By default they go last.
    position: Option<usize>,
    master: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Requested {
    layout: Id,
    title: Option<String>,
    /// One whole text for each of the layout's other text placeholders, in their order.
    texts: Option<Vec<String>>,
    /// Rows, the header first.
    table: Option<Vec<Vec<Id>>>,
    chart: Option<Chart>,
    /// The data of the chart, or else a table.
    from: Option<AttachedTable>,
    /// An attached file.
    picture: Option<String>,
    notes: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Chart {
    kind: ChartKind,
    categories: Option<Vec<Id>>,
    series: Option<Vec<Series>>,
    title: Option<String>,
}

pub fn tool(host: &PowerPoint) -> Tool {
    let about = About {
        name: "build_slides",
        title: "Build slides",
        description: "Adds slides on the deck's layouts. A table, chart or picture takes the \
                      first free content placeholder, or the room under the title. An empty text \
                      skips a placeholder, and those left empty are removed.",
        needs: NEEDS,
    };
    Tool::writes(about, Risk::Medium, host, plan)
}

async fn plan(host: PowerPoint, arguments: Arguments, context: Context) -> Result<Plan<Edit>> {
    let Arguments { slides, position, master } = arguments;
    if slides.is_empty() {
        return Err(Failure::invalid("The list of slides is empty."));
    }
    let mut attachments = Vec::new();
    for Requested { from, picture, .. } in &slides {
        attachments.push(Attached::read(from.as_ref(), picture.as_deref(), &context).await?);
    }
    plan::with_whole_deck(&host, &context, &|draft| {
        let index = draft.slides_before(position)?;
        Failure::of_batch(slides.iter().zip(&attachments).map(|(requested, attached)| {
            let layout = requested.layout.as_str();
            let mut slide = draft.new_slide(index, Some(layout), master.as_deref())?;
            fill(&mut slide, requested, attached)?;
            attached.warn(draft);
            draft.add(index, slide)
        }))?;
        Ok(format!("Add {}", count(slides.len(), "slide")))
    })
    .await
}

fn fill(slide: &mut SlideXml, requested: &Requested, attached: &Attached) -> Result<()> {
    write_texts(slide, requested)?;
    // An attached table goes into the chart if there is one, and otherwise becomes a table.
    let mut attached_table = attached.table.as_ref();
    if let Some(chart) = &requested.chart {
        add_chart(slide, chart, attached_table.take())?;
    }
    if let Some(rows) = table_rows(requested.table.as_deref(), attached_table)? {
        graphics::add_table(slide, &rows, Bounds::default())?;
    }
    if let Some(file) = &attached.picture {
        graphics::add_picture(slide, file.picture()?, Bounds::default())?;
    }
    for id in slide.shape_ids(&|shape| shape.is_empty_placeholder() && !shape.is_header_footer()) {
        slide.delete_shape(&id);
    }
    Ok(())
}

fn write_texts(slide: &mut SlideXml, requested: &Requested) -> Result<()> {
    let title_ids = slide.shape_ids(&|shape| shape.is_title());
    let text_ids = slide.shape_ids(&|shape| shape.is_text_placeholder());
    let title = requested.title.as_deref().unwrap_or_default();
    let texts = requested.texts.as_deref().unwrap_or_default();
    if (title_ids.is_empty() && !title.is_empty()) || texts.len() > text_ids.len() {
        let message = format!(
            "The layout {} has {} title and {}.",
            quoted_name(&slide.layout.key.name),
            if title_ids.is_empty() { "no" } else { "a" },
            count(text_ids.len(), "other text placeholder")
        );
        return Err(Failure::invalid(message).advise(
            "Each text fills one placeholder, with \\n between its paragraphs. list_masters has \
             the layouts.",
        ));
    }
    let mut write = |location: TextLocation, text: &str| {
        if text.is_empty() {
            return Ok(());
        }
        slide.holder_mut(&location).map_or(Ok(()), |holder| markup::write(holder, &[text]))
    };
    if let Some(id) = title_ids.first() {
        write(TextLocation::shape(id), title)?;
    }
    for (id, text) in text_ids.iter().zip(texts) {
        write(TextLocation::shape(id), text)?;
    }
    write(TextLocation::notes(), requested.notes.as_deref().unwrap_or_default())
}

fn add_chart(slide: &mut SlideXml, chart: &Chart, attached: Option<&Excerpt>) -> Result<()> {
    let kind = chart_type(chart.kind);
    let base = match attached {
        Some(table) => chart_data(table, SeriesIn::Columns, kind.date_offset())?,
        None => ChartData::default(),
    };
    let data = with_typed_data(base, chart.categories.as_deref(), chart.series.as_deref());
    let id = graphics::add_chart(slide, kind, &data, Bounds::default())?;
    let title = chart.title.as_deref().unwrap_or_default();
    chart::set_title(&mut graphics::chart_mut(slide, &id)?.xml, ChartTitle::Chart, title)
}

pub fn cases(_: &PowerPoint) -> Vec<Case> {
    let expected = &["\"Built\"", "series \"S\": 1.5, 2", "Notes: \"Said\""];
    let case = Case::new("Build a slide with notes and a chart", "build_slides", SLIDE_WITH_CHART);
    vec![case.shows("read_slide_text", "{}", expected)]
}
