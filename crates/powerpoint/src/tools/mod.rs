use deskhand_base::limits::RESULT_LIMIT;
use deskhand_base::text::Page;
use deskhand_base::{Failure, Result};

use super::deck::Deck;
use super::file::chart::{Data, Series};
use super::file::{Canvas, Xml, colour, dress};
use super::snapshot::Snapshot;
use super::{NAME, NEEDS, PowerPoint, attached, export, telling};
use deskhand_tools::export_document::{self, Exporting, Format, PartFormat};
use deskhand_tools::script::{self, Scripting};
use deskhand_tools::{Excerpt, Id, Tool, ask_user_question, read_attachment};

const MOST_EDITS: usize = 1_000;

deskhand_tools::tool_list! { PowerPoint:
    get_presentation_structure,
    list_slide_shapes,
    read_slide,
    read_slide_text,
    list_masters,
    verify_slides,
    render,
    modify_presentation_structure,
    build_slides,
    insert_slide_element,
    remove_slide_element,
    edit_slide_text,
    format_shape,
    arrange_shapes,
    edit_slide_table,
    edit_slide_chart,
    edit_slide_xml,
    map_with_model,
}

pub fn all(host: &PowerPoint) -> Vec<Tool> {
    let office = host.state.office.clone();
    let mut tools = own_tools(host);
    tools.extend([
        read_attachment::tool(NEEDS),
        ask_user_question::tool(NEEDS),
        export_document::tool(Exporting {
            office: office.clone(),
            needs: NEEDS,
            extension: "pptx",
            parts: vec![PartFormat::new(Format::Png, host, export::picture)],
        }),
        script::tool(Scripting {
            office,
            application: NAME,
            needs: NEEDS,
            text_reaches_out: |_, _| false,
        }),
    ]);
    tools
}

/// A slide's heading, and the slide.
async fn read_one(host: &PowerPoint, reference: &str) -> Result<(String, Canvas)> {
    let deck = Deck::open(host).await?;
    let slide = deck.find(reference)?;
    let canvas = Snapshot::read(&deck, &[slide]).await?.canvas(&slide.id)?;
    Ok((telling::heading(slide.number, &slide.id, &canvas), canvas))
}

/// A line that is too long for one result goes on in the next.
fn paged(opening: &str, lines: &[String], skip: Option<usize>) -> String {
    let pieces = |line: &String| {
        Vec::from_iter(
            Vec::from_iter(line.chars()).chunks(RESULT_LIMIT / 2 - 1_000).map(String::from_iter),
        )
    };
    let (lines, mut page) =
        (Vec::from_iter(lines.iter().flat_map(pieces)), Page::new(RESULT_LIMIT));
    page.push(opening);
    let next = page.fill_from(skip.unwrap_or(0), lines.iter());
    page.finish(next.map(|next| format!("More follows. Call again with skip {next}.")))
}

fn or_all(slides: &Option<Vec<Id>>) -> Vec<&str> {
    let named = Vec::from_iter(slides.iter().flatten().map(|it| it.0.as_str()));
    if named.is_empty() { vec!["all"] } else { named }
}

/// The typed rows or the attached ones.
fn rows(typed: &Option<Vec<Vec<Id>>>, from: &Option<Excerpt>) -> Result<Option<Vec<Vec<String>>>> {
    match (typed, from) {
        (Some(_), Some(_)) => Err(Failure::invalid("Give the rows or from, and not both.")),
        _ => Ok(typed.as_deref().map(cells).or(from.as_ref().map(attached::cells))),
    }
}

/// What is typed takes the place of what a chart or a file has.
fn overlaid(base: Data, categories: &Option<Vec<Id>>, series: &Option<Vec<Series>>) -> Data {
    Data {
        categories: categories
            .as_ref()
            .map_or(base.categories, |all| all.iter().map(|it| it.0.clone()).collect()),
        series: series.clone().unwrap_or(base.series),
    }
}

fn cells(rows: &[Vec<Id>]) -> Vec<Vec<String>> {
    rows.iter().map(|row| row.iter().map(|it| it.0.clone()).collect()).collect()
}

/// As the file spells it.
fn font_size(points: f64) -> Result<String> {
    let size = (1.0..=4_000.0).contains(&points).then(|| (points * 100.0).round().to_string());
    size.ok_or_else(|| Failure::invalid("A font's size is from 1 to 4000."))
}

/// A colour, or `none`.
fn fill_named(name: &str) -> Result<Xml> {
    Ok(dress::fill_of(if name.trim() == "none" { None } else { Some(colour::parse(name)?) }))
}
