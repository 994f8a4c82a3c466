//! What a workbook has beside its cells: notes, comments, links and text boxes as a text, and a
//! count of what is not read.

use std::collections::{BTreeMap, HashMap, HashSet};

use deskhand_base::Result;
use deskhand_base::attachments::{Body, Part};
use deskhand_base::text::{clip, count, list};
use deskhand_ooxml::{Element, Node, Package, Relationship};
use deskhand_pptx::extras::all_paragraphs;
use serde_json::json;

use super::details::{Details, Position, text_of_runs};
use crate::grid::FoundTable;

const TITLE: &str = "Notes and links";

pub struct Annotations<'a> {
    package: &'a Package<'a>,
    /// The authors of threaded comments, by their id.
    people: HashMap<String, String>,
    lines: Vec<String>,
    /// How many there are of each thing that is not read.
    unread: BTreeMap<&'static str, usize>,
}

/// Something to say of one cell.
struct Remark {
    at: Position,
    text: String,
}

impl<'a> Annotations<'a> {
    pub fn new(package: &'a Package<'a>, main: &str) -> Result<Self> {
        let person =
            |own: Node| Some((own.attr("id")?.to_owned(), own.attr("displayName")?.to_owned()));
        let people = match package.related(main, "person")? {
            Some(part) => {
                package.read_xml(&part, |root| root.elements().filter_map(person).collect())?
            }
            None => HashMap::new(),
        };
        Ok(Self { package, people, lines: Vec::new(), unread: BTreeMap::new() })
    }

    pub fn add_sheet(
        &mut self,
        name: &str,
        is_hidden: bool,
        part: &str,
        details: &Details,
        table: Option<&FoundTable>,
    ) -> Result<()> {
        let links = self.package.relationships(part)?;
        let mut remarks = self.comments_and_notes(&links)?;
        let addresses: HashMap<&String, &String> =
            links.iter().map(|link| (&link.id, &link.target)).collect();
        for link in &details.links {
            let mut address = link
                .id
                .as_ref()
                .and_then(|id| addresses.get(id))
                .map_or_else(String::new, |own| own.to_string());
            address.extend(link.location.iter().map(|place| format!("#{place}")));
            remarks.push(Remark { at: link.at, text: format!("link to {}", json!(address)) });
        }
        remarks
            .extend(details.struck.iter().map(|&at| Remark { at, text: "struck through".into() }));
        remarks.sort_by_key(|remark| (remark.at.row, remark.at.column));

        let sheet = format!("“{name}”{}", if is_hidden { " (hidden)" } else { "" });
        for Remark { at, text } in remarks {
            let in_table = table.and_then(|table| place_in_table(at, table)).unwrap_or_default();
            self.lines.push(format!("{sheet} {at}{in_table}: {text}"));
        }
        for drawing in parts_of_kind(&links, "drawing") {
            let xml = self.package.xml(drawing)?;
            for shape in xml.subtree().filter(|own| own.is("sp")) {
                let words =
                    Some(all_paragraphs(shape).join("\n")).filter(|words| !words.is_empty());
                self.lines
                    .extend(words.map(|words| format!("{sheet}, a text box: {}", json!(words))));
            }
            for (element, noun) in [("graphicFrame", "chart"), ("pic", "picture")] {
                *self.unread.entry(noun).or_default() +=
                    xml.subtree().filter(|own| own.is(element)).count();
            }
        }
        Ok(())
    }

    /// A thread has a note at its place too, for older versions of Excel.
    fn comments_and_notes(&self, links: &[Relationship]) -> Result<Vec<Remark>> {
        let mut remarks = Vec::new();
        for part in parts_of_kind(links, "threadedComment") {
            let read =
                |root: Node| Vec::from_iter(root.elements().filter_map(|own| self.comment(own)));
            remarks.extend(self.package.read_xml(part, read)?);
        }
        let threads: HashSet<Position> = remarks.iter().map(|remark| remark.at).collect();
        for part in parts_of_kind(links, "comments") {
            let all = self.package.read_xml(part, notes)?.into_iter();
            remarks.extend(all.filter(|note| !threads.contains(&note.at)));
        }
        Ok(remarks)
    }

    fn comment(&self, comment: Node) -> Option<Remark> {
        let noun = if comment.attr("parentId").is_some() { "reply" } else { "comment" };
        let state = if comment.flag("done") == Some(true) { ", resolved" } else { "" };
        let author =
            comment.attr("personId").and_then(|id| self.people.get(id)).map(String::as_str);
        let text =
            format!("{noun}{}{state} {}", by(author), json!(comment.child("text")?.own_text()));
        Some(Remark { at: Position::parse(comment.attr("ref")?)?, text })
    }

    /// The text, if there is any, and the notes for the file.
    pub fn finish(self) -> (Option<Part>, Vec<String>) {
        let unread = self.unread.into_iter().filter(|(_, number)| *number > 0);
        let unread = list(unread.map(|(noun, number)| count(number, noun)), usize::MAX);
        let notes = Vec::from_iter((!unread.is_empty()).then(|| format!("Not read: {unread}.")));
        let text = Some(self.lines.join("\n")).filter(|text| !text.is_empty());
        (text.map(|text| Part::new(TITLE, Body::Text(text))), notes)
    }
}

fn parts_of_kind<'a>(links: &'a [Relationship], kind: &str) -> impl Iterator<Item = &'a String> {
    links
        .iter()
        .filter(move |link| link.kind() == kind && !link.is_external)
        .map(|link| &link.target)
}

fn notes(root: Node) -> Vec<Remark> {
    let authors = root.child("authors").into_iter().flat_map(Element::elements);
    let authors = Vec::from_iter(authors.map(Element::own_text));
    let note = |note: Node| {
        let author = note.number("authorId").and_then(|index| authors.get(index as usize)).copied();
        let text = format!("note{} {}", by(author), json!(text_of_runs(note.child("text")?)));
        Some(Remark { at: Position::parse(note.attr("ref")?)?, text })
    };
    root.child("commentList").into_iter().flat_map(Element::elements).filter_map(note).collect()
}

fn by(author: Option<&str>) -> String {
    let author = author.filter(|name| !name.is_empty());
    author.map_or_else(String::new, |name| format!(" by {}", clip(name, 80).replace('\n', " ")))
}

/// For example " (row 2, “Cost”)", since the table's rows do not have the sheet's numbers.
fn place_in_table(at: Position, table: &FoundTable) -> Option<String> {
    let row = table.grid_rows.binary_search(&at.row).ok()? + 1;
    let name = table.rows[0][table.grid_columns.binary_search(&at.column).ok()?].plain();
    Some(format!(" (row {row}, “{}”)", clip(&name, 40).replace('\n', " ")))
}
