//! A pptx file, read by the model of an open deck: each slide's text, diagrams, notes and comments,
//! with the data of its tables and charts.

use std::collections::HashSet;

use deskhand_base::Result;
use deskhand_base::attachments::{Body, Contents, Datum, Part};
use deskhand_base::text::clip;
use deskhand_base::text::markers::marker;
use deskhand_ooxml::Package;
use deskhand_pptx::{
    EffectiveFormat, PresentationFile, ResolvedShape, ShapeKind, SlideXml, TextLocation, chart,
    shown, table,
};

use crate::embedded_tables::EmbeddedTables;
use crate::{charts, escaped, refusals};

pub fn read(package: Package<'static>) -> Result<Contents> {
    let file = PresentationFile::of_package(package).map_err(refusals::of_presentation)?;
    let mut parts = Vec::new();
    let mut tables = EmbeddedTables::default();
    let mut known_words = HashSet::new();
    for (slide, number) in file.slides().zip(1..) {
        let slide = slide?;
        let mut lines = slide_lines(&slide, &mut tables);
        // The words of a layout are given with the first slide that shows them.
        let mut inherited = slide.inherited_words();
        inherited.retain(|words| known_words.insert(words.clone()));
        lines.extend(labelled("From its layout", &inherited));
        let (title, is_hidden) = (format!("Slide {number}"), slide.is_hidden());
        parts.push(Part { title, is_hidden, body: Body::Text(lines.join("\n")) });
    }
    parts.extend(tables.into_parts()?);
    Ok(Contents { kind: "PowerPoint presentation".to_owned(), parts, ..Contents::default() })
}

fn slide_lines(slide: &SlideXml, tables: &mut EmbeddedTables) -> Vec<String> {
    let mut lines = Vec::new();
    for shape in slide.shapes() {
        let own = shape_lines(slide, &shape, tables);
        if shape.is_hidden && !own.is_empty() {
            lines.push(format!("{}{}{}", marker("hidden"), own.join("\n"), marker("/hidden")));
        } else {
            lines.extend(own);
        }
    }
    let notes = slide.holder(&TextLocation::notes()).map(shown::flat_lines);
    lines.extend(labelled("Notes", &notes.unwrap_or_default()));
    for comment in slide.comments() {
        lines.push(escaped(&format!("{}: {}", comment.heading(), comment.text)));
    }
    lines
}

fn shape_lines(
    slide: &SlideXml,
    shape: &ResolvedShape,
    tables: &mut EmbeddedTables,
) -> Vec<String> {
    let named =
        |noun: &str| vec![marker(clip(&format!("{noun} {}", shape.alt_text()), 120).trim())];
    match shape.kind {
        ShapeKind::Shape | ShapeKind::TextBox => {
            let prefix = if shape.is_title() { "# " } else { "" };
            let lines = paragraphs(&EffectiveFormat::of_shape(slide, shape)).into_iter();
            lines.map(|line| format!("{prefix}{}", escaped(&line))).collect()
        }
        ShapeKind::Table => {
            let value = |cell: &table::Cell| {
                let format = EffectiveFormat::new(slide, shape, cell.xml, Some(cell.index));
                let lines =
                    if table::is_covered(cell.xml) { Vec::new() } else { paragraphs(&format) };
                Datum::text(&lines.join("\n")).into()
            };
            let cells = Vec::from_iter(table::cells(shape.xml));
            let rows = cells.chunk_by(|cell, next| cell.index.row == next.index.row);
            tables.add(rows.map(|row| row.iter().map(value).collect()).collect())
        }
        ShapeKind::Chart => match chart::part(slide, shape.xml) {
            Some(part) => charts::lines(&part.xml, tables),
            None => named("chart, not read"),
        },
        ShapeKind::SmartArt => match slide.smart_art(shape.xml) {
            Some(words) => Vec::from_iter(labelled("Diagram", &words)),
            None => named("diagram, not read"),
        },
        ShapeKind::Picture => named("picture"),
        ShapeKind::Media => named("sound or film"),
        ShapeKind::Object => named("embedded object, not read"),
        ShapeKind::Line | ShapeKind::Group => Vec::new(),
    }
}

/// The paragraphs that have text, with their numbers in a list.
fn paragraphs(format: &EffectiveFormat) -> Vec<String> {
    let lines = shown::flat_lines(format.holder).into_iter().zip(shown::list_numbers(format));
    let numbered = |(line, number): (String, Option<String>)| match number {
        Some(number) => format!("{number} {line}"),
        None => line,
    };
    lines.map(numbered).filter(|line| !line.trim().is_empty()).collect()
}

fn labelled(label: &str, lines: &[String]) -> Option<String> {
    let text = lines.join("\n");
    (!text.trim().is_empty()).then(|| format!("{label}: {}", escaped(text.trim())))
}
