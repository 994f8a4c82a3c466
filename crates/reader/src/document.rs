//! A docx file, read by the model of an open document: its text with tracked changes accepted, its
//! other parts, and each table by itself.

use std::collections::BTreeMap;

use deskhand_base::Result;
use deskhand_base::attachments::{Body, Contents, Datum, Part};
use deskhand_base::text::count;
use deskhand_base::text::markers::{escape, marker};
use deskhand_docx::{
    Cell, Document, Paragraph, PartKind, RevisionKind, TextPart, flat_text, parse,
};
use deskhand_ooxml::package::{PackageError, fold_name};
use deskhand_ooxml::{Package, Relationship, try_parse};
use deskhand_pptx::extras::all_paragraphs;

use crate::embedded_tables::{EmbeddedCell, EmbeddedTables};
use crate::{charts, escaped, refusals};

/// The kinds of relationship that lead to the parts which the model reads.
const READ_KINDS: &str =
    "styles numbering settings theme footnotes endnotes comments commentsExtended header footer";
const TITLES: [(PartKind, &str); 6] = [
    (PartKind::TextBoxes, "Text boxes"),
    (PartKind::Footnotes, "Footnotes"),
    (PartKind::Endnotes, "Endnotes"),
    (PartKind::Comments, "Comments"),
    (PartKind::Headers, "Headers"),
    (PartKind::Footers, "Footers"),
];

pub fn read(package: &Package, main: &str) -> Result<Contents> {
    let mut links = package.relationships(main)?;
    links.retain(|link| !link.is_external);
    let document = parsed(package, main, &links)?;
    let mut tables = EmbeddedTables::default();
    let body = lines(&document.body, &document.embedded_files, &mut tables);
    let mut texts = vec![("Text", body)];
    for (kind, title) in TITLES {
        let own = document.text_parts.iter().filter(|part| part.kind == kind);
        texts
            .push((title, own.flat_map(|part| part_lines(part, &document, &mut tables)).collect()));
    }
    texts.push(("Charts and diagrams", drawing_lines(package, &links, &mut tables)?));
    texts.retain(|(title, lines)| *title == "Text" || !lines.is_empty());

    let part = |(title, lines): (&str, Vec<String>)| Part::new(title, Body::Text(lines.join("\n")));
    let mut parts = Vec::from_iter(texts.into_iter().map(part));
    parts.extend(tables.into_parts()?);
    let mut notes = Vec::new();
    if !document.embedded_files.is_empty() {
        notes.push(format!(
            "Not read: {} of HTML or the like. Save the file in Word, and attach it again.",
            count(document.embedded_files.len(), "embedded page")
        ));
    }
    let parts_of_text = document.text_parts.iter().flat_map(|part| &part.paragraphs);
    if document.body.iter().chain(parts_of_text).any(Paragraph::has_revisions) {
        notes.push(
            "Its tracked changes are read as accepted, without the deleted words.".to_owned(),
        );
    }
    Ok(Contents { kind: "Word document".to_owned(), parts, notes, ..Contents::default() })
}

fn parsed(package: &Package, main: &str, links: &[Relationship]) -> Result<Document> {
    let is_read = |link: &&Relationship| READ_KINDS.split(' ').any(|kind| kind == link.kind());
    let mut names = Vec::from_iter(links.iter().filter(is_read).map(|link| link.target.clone()));
    names.sort_by_key(|name| fold_name(name));
    names.dedup_by_key(|name| fold_name(name));
    names.insert(0, main.to_owned());
    let flat = package.flattened(&names)?;
    let tree = try_parse(&flat).map_err(|error| refusals::of_package(PackageError::Xml(error)))?;
    parse::of_tree(&tree).map_err(|_| refusals::damaged("its main part is no document"))
}

fn part_lines(part: &TextPart, document: &Document, tables: &mut EmbeddedTables) -> Vec<String> {
    let mut lines = lines(&part.paragraphs, &[], tables);
    if let Some(first) = lines.first_mut().filter(|_| part.header_footer.is_none()) {
        *first =
            format!("[{}{}] {}", escape(&part.name), thread_state(part, document), first.trim());
    }
    lines
}

/// What a comment's name does not say of it.
fn thread_state(part: &TextPart, document: &Document) -> &'static str {
    let number = part.name.strip_prefix("comment ").and_then(|rest| rest.split(',').next());
    let Some(number) = number.and_then(|number| number.parse().ok()) else { return "" };
    match document.comments.binary_search_by_key(&number, |thread| thread.number) {
        Ok(index) if document.comments[index].is_resolved => ", resolved",
        Ok(_) => "",
        Err(_) => ", a reply",
    }
}

/// A line for each paragraph that has text, and for each row of a table. `embedded` are the indexes
/// of the paragraphs before which a file is embedded.
fn lines(paragraphs: &[Paragraph], embedded: &[usize], tables: &mut EmbeddedTables) -> Vec<String> {
    let mut lines = Vec::new();
    let mut embedded = embedded.iter().peekable();
    let mut index = 0;
    let in_tables = |one: &Paragraph, next: &Paragraph| one.cell.is_some() && next.cell.is_some();
    for run in paragraphs.chunk_by(in_tables).chain([&[][..]]) {
        while embedded.next_if(|&&at| at <= index).is_some() {
            lines.push(marker("embedded page, not read"));
        }
        match run {
            [paragraph] if paragraph.cell.is_none() => lines.extend(paragraph_line(paragraph)),
            _ => lines.extend(table_lines(run, tables)),
        }
        index += run.len();
    }
    lines
}

/// Headings and lists are marked as in Markdown.
fn paragraph_line(paragraph: &Paragraph) -> Option<String> {
    let line = Some(flat_text::line(paragraph)).filter(|line| !line.trim().is_empty())?;
    let level = paragraph.heading.or((paragraph.style == "Title").then_some(1));
    let prefix = match (level, &paragraph.list_item) {
        (Some(level), _) => "#".repeat(level.into()) + " ",
        (_, Some(item)) => "  ".repeat(item.level.into()),
        _ => String::new(),
    };
    Some(prefix + &line)
}

/// The texts and the values of a cell's paragraphs.
#[derive(Default)]
struct CellLines {
    texts: Vec<String>,
    values: Vec<String>,
}

/// The rows of a table by their number, with their cells by their column of the grid.
type Rows = BTreeMap<usize, BTreeMap<usize, CellLines>>;

/// `paragraphs` are those of a table and of the tables within it, which follow it.
fn table_lines(paragraphs: &[Paragraph], tables: &mut EmbeddedTables) -> Vec<String> {
    let mut all: BTreeMap<usize, Rows> = BTreeMap::new();
    let mut deleted = Vec::new();
    let mut previous_table = None;
    for (paragraph, cell) in paragraphs.iter().filter_map(|own| Some((own, own.cell?))) {
        let Cell { table, row, grid_column, grid_span, .. } = cell;
        if paragraph.row_revision == Some(RevisionKind::Deletion) {
            deleted.push((table, row));
        }
        let cells = all.entry(table).or_default().entry(row).or_default();
        cells.entry(grid_column + grid_span - 1).or_default();
        let lines = cells.entry(grid_column).or_default();
        if previous_table.replace(table) > Some(table) {
            lines.texts.push("(a table, below)".to_owned());
        }
        lines.texts.extend(paragraph_line(paragraph));
        lines.values.extend(Some(flat_text::value(paragraph)).filter(|it| !it.trim().is_empty()));
    }
    for (table, row) in deleted {
        all.entry(table).or_default().remove(&row);
    }
    let row = |cells: BTreeMap<usize, CellLines>| {
        let mut row = Vec::new();
        for (column, CellLines { texts, values }) in cells {
            row.resize(column - 1, EmbeddedCell::default());
            row.push(EmbeddedCell {
                text: texts.join("\n"),
                value: Datum::text(&values.join("\n")),
            });
        }
        row
    };
    let left = all.into_values().filter(|rows| !rows.is_empty());
    left.flat_map(|rows| tables.add(rows.into_values().map(row).collect())).collect()
}

fn drawing_lines(
    package: &Package,
    links: &[Relationship],
    tables: &mut EmbeddedTables,
) -> Result<Vec<String>> {
    let mut lines = Vec::new();
    for link in links {
        match link.kind() {
            "chart" => lines.extend(charts::lines(&package.xml(&link.target)?, tables)),
            "diagramData" => {
                let words = all_paragraphs(&package.xml(&link.target)?).join("\n");
                lines.push(format!("Diagram: {}", escaped(&words)));
            }
            _ => {}
        }
    }
    Ok(lines)
}
