use deskhand_base::approval::Risk;
use deskhand_base::attachments::Attachment;
use deskhand_base::changes::Plan;
use deskhand_base::text::count;
use deskhand_base::{Failure, Result};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::PowerPoint;
use crate::file::chart::{Data, Series};
use crate::file::{Canvas, Item, Spot, chart, styled};
use crate::self_test::cases::{BUILD, TEXT};
use crate::{Edit, NEEDS, attached, content, draft, telling};
use deskhand_tools::self_test::Case;
use deskhand_tools::{About, AttachedTable, ChartKind, Context, Excerpt, Id, Tool};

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
        description: "Adds slides on the deck's layouts. A table, chart or picture takes the first free content placeholder, or the \
                      room under the title. An empty text skips a placeholder, and those left empty are removed.",
        needs: NEEDS,
    };
    Tool::writes(about, Risk::Medium, host, plan)
}

async fn plan(
    host: PowerPoint,
    Arguments { slides, position, master }: Arguments,
    context: Context,
) -> Result<Plan<Edit>> {
    if slides.is_empty() {
        return Err(Failure::invalid("The list of slides is empty."));
    }
    let mut sources = Vec::new();
    for Requested { from, picture, .. } in &slides {
        sources.push((
            attached::table(from.as_ref(), &context).await?,
            attached::file(picture.as_ref(), &context).await?,
        ));
    }
    draft::plan(&host, None, &|draft| {
        let behind = draft.behind(position, draft.deck.slides.len())?;
        Failure::of_batch(slides.iter().zip(&sources).map(|(slide, (from, picture))| {
            let mut canvas = draft.fresh(behind, Some(&slide.layout.0), master.as_deref())?;
            fill(&mut canvas, slide, from, picture.as_deref())?;
            draft.warnings.extend(from.iter().flat_map(|it| it.notes.clone()));
            draft.add(behind, canvas)
        }))?;
        Ok(format!("Add {}", count(slides.len(), "slide")))
    })
    .await
}

fn fill(
    canvas: &mut Canvas,
    Requested { title, texts, table, chart, notes, .. }: &Requested,
    from: &Option<Excerpt>,
    picture: Option<&Attachment>,
) -> Result<()> {
    let ids = |is_meant: &dyn Fn(&Item) -> bool| {
        Vec::from_iter(canvas.items().iter().filter(|it| is_meant(it)).map(|it| it.id.to_owned()))
    };
    let (titles, bodies) =
        (ids(&|it| it.is_title()), ids(&|it| matches!(it.role, Some("body" | "subTitle" | "obj"))));
    let (title, texts) = (
        Vec::from_iter(title.iter().filter(|it| !it.is_empty())),
        Vec::from_iter(texts.iter().flatten()),
    );
    if title.len() > titles.len() || texts.len() > bodies.len() {
        let (layout, has) =
            (telling::name(&canvas.layout.key.name), if titles.is_empty() { "no" } else { "a" });
        return Err(Failure::invalid(format!(
            "The layout {layout} has {has} title and {}.",
            count(bodies.len(), "other text placeholder")
        ))
        .advise("Each text fills one placeholder, with \\n between its paragraphs. list_masters has the layouts."));
    }
    let notes = notes.iter().map(|it| (Spot::NOTES, it));
    let texts = titles
        .iter()
        .zip(title)
        .chain(bodies.iter().zip(texts))
        .map(|(id, text)| (id.as_str(), text));
    for (id, text) in texts.chain(notes).filter(|it| !it.1.is_empty()) {
        canvas
            .holder_mut(&Spot::of(id))
            .map_or(Ok(()), |it| styled::write(it, std::slice::from_ref(text)))?;
    }
    if let Some(Chart { kind, categories, series, title }) = chart {
        let day_zero = (*kind == ChartKind::Scatter).then_some(0.0);
        let data =
            from.as_ref().map_or(Ok(Data::default()), |it| attached::data(it, false, day_zero))?;
        let data = super::overlaid(data, categories, series);
        let id = content::add_chart(canvas, *kind, &data, [None; 4])?;
        chart::set_title(
            &mut content::chart_of(canvas, &id)?.xml,
            0,
            title.as_deref().unwrap_or_default(),
        )?;
    }
    if let Some(rows) = super::rows(table, if chart.is_some() { &None } else { from })? {
        content::add_table(canvas, &rows, [None; 4])?;
    }
    if let Some(file) = picture {
        content::add_picture(canvas, file.picture()?, [None; 4])?;
    }
    let empty = Vec::from_iter(
        canvas
            .items()
            .iter()
            .filter(|it| it.is_empty_placeholder() && !it.is_furniture())
            .map(|it| it.id.to_owned()),
    );
    empty.iter().for_each(|id| canvas.discard(id));
    Ok(())
}

pub fn cases(_: &PowerPoint) -> Vec<Case> {
    vec![Case::new("Build a slide with notes and a chart", "build_slides", BUILD).shows(
        TEXT,
        "{}",
        &["\"Built\"", "series \"S\": 1.5, 2", "Notes: \"Said\""],
    )]
}
