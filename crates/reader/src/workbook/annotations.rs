//! What a workbook has beside its cells: notes, comments, links and text boxes as a text, and a
//! count of what is not read.

use std::collections::{BTreeMap, HashMap, HashSet};

use deskhand_base::Result;
use deskhand_base::attachments::{Body, Part};
use deskhand_base::text::remarks::{self, Remark};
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
struct PlacedRemark {
    at: Position,
    remark: Remark,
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
            let address = link.id.as_ref().and_then(|id| addresses.get(id)).map(|own| own.as_str());
            let remark = remarks::link(address, link.location.as_deref());
            remarks.extend(remark.map(|remark| PlacedRemark { at: link.at, remark }));
        }
        let struck = |&at| PlacedRemark { at, remark: Remark::plain("struck through") };
        remarks.extend(details.struck.iter().map(struck));
        remarks.sort_by_key(|remark| (remark.at.row, remark.at.column));

        let sheet = format!("“{name}”{}", if is_hidden { " (hidden)" } else { "" });
        for PlacedRemark { at, remark } in remarks {
            let in_table = table.and_then(|table| place_in_table(at, table)).unwrap_or_default();
            self.lines.push(format!("{sheet} {at}{in_table}: {}", remark.line(usize::MAX)));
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
    fn comments_and_notes(&self, links: &[Relationship]) -> Result<Vec<PlacedRemark>> {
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

    fn comment(&self, comment: Node) -> Option<PlacedRemark> {
        let author = comment.attr("personId").and_then(|id| self.people.get(id));
        let author = author.map_or("", String::as_str);
        let words = comment.child("text")?.own_text();
        let remark = match comment.attr("parentId") {
            Some(_) => remarks::reply(author, words),
            None => remarks::comment(author, comment.flag("done") == Some(true), words),
        };
        Some(PlacedRemark { at: Position::parse(comment.attr("ref")?)?, remark })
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

fn notes(root: Node) -> Vec<PlacedRemark> {
    let authors = root.child("authors").into_iter().flat_map(Element::elements);
    let authors = Vec::from_iter(authors.map(Element::own_text));
    let note = |note: Node| {
        let author = note.number("authorId").and_then(|index| authors.get(index as usize)).copied();
        let remark = remarks::note(author.unwrap_or_default(), text_of_runs(note.child("text")?));
        Some(PlacedRemark { at: Position::parse(note.attr("ref")?)?, remark })
    };
    root.child("commentList").into_iter().flat_map(Element::elements).filter_map(note).collect()
}

/// For example " (row 2, “Cost”)", since the table's rows do not have the sheet's numbers.
fn place_in_table(at: Position, table: &FoundTable) -> Option<String> {
    let row = table.grid_rows.binary_search(&at.row).ok()? + 1;
    let name = table.rows[0][table.grid_columns.binary_search(&at.column).ok()?].plain();
    Some(format!(" (row {row}, “{}”)", clip(&name, 40).replace('\n', " ")))
}
