//! A pptx file: each slide's text, diagrams and notes, with the data of its tables and charts.

use std::collections::BTreeMap;

use deskhand_base::Result;
use deskhand_base::attachments::{Body, Contents, Part};
use deskhand_ooxml::{Element, Node, Package, on_off};

use crate::embedded_tables::{EmbeddedTables, Rows};

/// This is as many as Office allows in a chart.
const MAX_SERIES: usize = 255;

pub fn read(package: &Package, main: &str) -> Result<Contents> {
    let links = package.relationships(main)?;
    let mut parts = Vec::new();
    let mut tables = EmbeddedTables::default();
    for id in package.read_xml(main, slide_relationship_ids)? {
        if let Some(link) = links.iter().find(|link| link.id == id && !link.is_external) {
            parts.push(read_slide(package, &link.target, parts.len() + 1, &mut tables)?);
        }
    }
    parts.extend(tables.into_parts()?);
    Ok(Contents { kind: "PowerPoint presentation".to_owned(), parts, ..Contents::default() })
}

fn slide_relationship_ids(presentation: Node) -> Vec<String> {
    // A `sldId` has two attributes called `id`. That of the relationship has a namespace.
    let ids = all_named(presentation, "sldId").filter_map(|slide| {
        slide.attributes().find(|id| id.name() == "id" && id.namespace().is_some())
    });
    ids.map(|id| id.value().to_owned()).collect()
}

fn read_slide(
    package: &Package,
    name: &str,
    number: usize,
    tables: &mut EmbeddedTables,
) -> Result<Part> {
    let mut lines = Vec::new();
    let mut is_hidden = false;
    package.read_xml(name, |slide| {
        is_hidden = slide.attr("show").and_then(on_off) == Some(false);
        lines.extend(all_named(slide, "sp").flat_map(shape_lines));
        for table in all_named(slide, "tbl") {
            lines.extend(tables.add(table_rows(table)));
        }
    })?;
    for link in package.relationships(name)?.iter().filter(|link| !link.is_external) {
        let (label, read): (_, fn(Node, &mut EmbeddedTables) -> Vec<String>) = match link.kind() {
            "chart" => ("Chart", chart_lines),
            "diagramData" => ("Diagram", |diagram, _| paragraphs(diagram)),
            "notesSlide" => ("Notes", |page, _| notes_lines(page)),
            _ => continue,
        };
        let text = package.read_xml(&link.target, |root| read(root, tables))?;
        if !text.is_empty() {
            lines.push(format!("{label}: {}", text.join("\n")));
        }
    }
    Ok(Part { title: format!("Slide {number}"), is_hidden, body: Body::Text(lines.join("\n")) })
}

/// The elements of a name at any depth, without the second copies kept for older versions.
fn all_named<'a>(root: Node<'a, 'a>, name: &'static str) -> impl Iterator<Item = Node<'a, 'a>> {
    root.subtree().filter(move |element| {
        element.is(name) && element.parent().is_none_or(|parent| !parent.is("Fallback"))
    })
}

fn placeholder_type<'a>(shape: Node<'a, 'a>) -> Option<&'a str> {
    all_named(shape, "ph").next()?.attr("type")
}

fn shape_lines(shape: Node) -> Vec<String> {
    let is_hidden = all_named(shape, "cNvPr").any(|label| label.flag("hidden") == Some(true));
    let is_title = matches!(placeholder_type(shape), Some("title" | "ctrTitle"));
    let line = |text| {
        if is_hidden {
            format!("[hidden: {text}]")
        } else if is_title {
            format!("# {text}")
        } else {
            text
        }
    };
    paragraphs(shape).into_iter().map(line).collect()
}

fn notes_lines(page: Node) -> Vec<String> {
    let bodies = all_named(page, "sp").filter(|shape| placeholder_type(*shape) == Some("body"));
    bodies.flat_map(paragraphs).collect()
}

/// The text of each paragraph that has any.
fn paragraphs(root: Node) -> Vec<String> {
    let text_of = |paragraph: Node| -> String {
        let pieces = paragraph.subtree().filter_map(|element| match element.name() {
            "t" => element.text(),
            "br" => Some("\n"),
            _ => None,
        });
        pieces.collect()
    };
    all_named(root, "p").map(text_of).filter(|text| !text.trim().is_empty()).collect()
}

fn table_rows(table: Node) -> Rows {
    let cells = |row: Node| row.named("tc").map(|cell| paragraphs(cell).join("\n")).collect();
    table.named("tr").map(cells).collect()
}

fn chart_lines(chart: Node, tables: &mut EmbeddedTables) -> Vec<String> {
    let mut lines = paragraphs(chart);
    lines.extend(tables.add(chart_rows(chart)));
    lines
}

/// The values that were saved with a chart: a row for each category, and a column for each series.
fn chart_rows(chart: Node) -> Rows {
    let all_series: Vec<Node> = all_named(chart, "ser").take(MAX_SERIES).collect();
    let mut header = vec!["Category".to_owned()];
    let mut rows = BTreeMap::<u32, Vec<String>>::new();
    for (series, own_column) in all_series.iter().zip(1..) {
        let name = series.child("tx").and_then(|name| all_named(name, "v").next()?.text());
        header.push(name.map_or_else(|| format!("Series {own_column}"), str::to_owned));
        for source in series.elements() {
            let column = match source.name() {
                "cat" | "xVal" => 0,
                "val" | "yVal" => own_column,
                _ => continue,
            };
            for point in all_named(source, "pt") {
                let index = point.attr("idx").and_then(|index| index.parse().ok()).unwrap_or(0);
                let empty_row = || vec![String::new(); all_series.len() + 1];
                let cell = &mut rows.entry(index).or_insert_with(empty_row)[column];
                if cell.is_empty() {
                    cell.extend(point.child("v").and_then(|value| value.text()));
                }
            }
        }
    }
    [header].into_iter().chain(rows.into_values()).collect()
}
