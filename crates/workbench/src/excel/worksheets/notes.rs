//! Comments and notes. Each comment has a note at its place too, for older versions of Excel.

use crate::excel::Workbook;
use crate::excel::file::element::Element;
use crate::excel::grid::area::{Area, Place};

/// A comment, a reply or a note.
pub(crate) struct Post {
    pub author: String,
    pub content: String,
    pub is_resolved: bool,
}

fn place_of(element: &Element, sheet: usize) -> Option<Place> {
    Area::parse(sheet, element.get("ref")?).map(Area::first)
}

/// The cell of the note that a shape draws.
fn shape_place(shape: &Element, sheet: usize) -> Option<Place> {
    let number =
        |name| Some(shape.at("ClientData")?.at(name)?.text.trim().parse::<i32>().ok()? + 1);
    Some(Place { sheet, row: number("Row")?, column: number("Column")? })
}

impl Workbook {
    /// The id and the place of each thread.
    pub(crate) fn comments(&self, sheet: usize) -> Vec<(String, Place)> {
        self.posts(sheet)
            .filter(|comment| comment.get("parentId").is_none())
            .filter_map(|comment| Some((comment.get("id")?.into(), place_of(comment, sheet)?)))
            .collect()
    }

    /// Every comment and reply of a sheet.
    pub(crate) fn posts(&self, sheet: usize) -> impl Iterator<Item = &Element> {
        let parts = self.sheets[sheet].part.all("threadedComment");
        parts.flat_map(|part| part.tree.all("threadedComment"))
    }

    pub(crate) fn post(&self, sheet: usize, id: &str) -> Option<Post> {
        let post = self.posts(sheet).find(|post| post.get("id") == Some(id))?;
        let mut people = self.part.all("person").flat_map(|part| part.tree.all("person"));
        let person = people.find(|person| person.get("id") == post.get("personId"));
        Some(Post {
            author: person.and_then(|person| person.get("displayName")).unwrap_or_default().into(),
            content: post.at("text").map(|text| text.text.clone()).unwrap_or_default(),
            is_resolved: post.has("done"),
        })
    }

    pub(crate) fn note(&self, place: Place) -> Option<Post> {
        let part = &self.sheets[place.sheet].part.all("comments").next()?.tree;
        let is_there = |note: &&Element| place_of(note, place.sheet) == Some(place);
        let note = part.list("commentList").iter().find(is_there)?;
        let author =
            note.number("authorId").and_then(|index: usize| part.list("authors").get(index));
        Some(Post {
            author: author.map(|author| author.text.clone()).unwrap_or_default(),
            content: note.find("t").into_iter().map(|words| words.text.as_str()).collect(),
            is_resolved: false,
        })
    }

    pub(crate) fn notes(&self, sheet: usize) -> Vec<Place> {
        let all = self.sheets[sheet].part.all("comments");
        let threads = self.comments(sheet);
        let places = all
            .flat_map(|part| part.tree.list("commentList"))
            .filter_map(|note| place_of(note, sheet));
        places.filter(|place| threads.iter().all(|(_, at)| at != place)).collect()
    }

    pub(crate) fn is_note_visible(&self, place: Place) -> bool {
        let mut shapes =
            self.sheets[place.sheet].part.all("vmlDrawing").flat_map(|part| part.tree.all("shape"));
        shapes.any(|shape| {
            shape_place(shape, place.sheet) == Some(place)
                && shape.at("ClientData/Visible").is_some()
        })
    }

    /// Moves comments and notes, and deletes those for which `to` has no place.
    pub(crate) fn move_notes(&mut self, sheet: usize, to: &dyn Fn(Place) -> Option<Place>) {
        let move_entry = |entry: &mut Element| match place_of(entry, sheet) {
            Some(old) => to(old).map(|new| entry.set("ref", new.address())).is_some(),
            None => true,
        };
        let move_shape = |shape: &mut Element| {
            let Some(old) = shape_place(shape, sheet) else { return true };
            let Some(new) = to(old).filter(|new| *new != old) else { return to(old).is_some() };
            let down = new.row - old.row;
            let across = new.column - old.column;
            shape.visit(&mut |child| {
                let steps: &[i32] = match child.local() {
                    "Row" => &[down],
                    "Column" => &[across],
                    "Anchor" => &[across, 0, down, 0, across, 0, down, 0],
                    _ => return,
                };
                let numbers = child
                    .text
                    .split(',')
                    .zip(steps)
                    .map(|(old, by)| (old.trim().parse().unwrap_or(0) + by).max(0));
                child.text = Vec::from_iter(numbers.map(|number| number.to_string())).join(", ");
            });
            true
        };
        let part = &mut self.sheets[sheet].part;
        for comments in part.all_mut("threadedComment") {
            comments.tree.children.retain_mut(move_entry);
        }
        for list in
            part.all_mut("comments").filter_map(|comments| comments.tree.at_mut("commentList"))
        {
            list.children.retain_mut(move_entry);
        }
        for drawing in part.all_mut("vmlDrawing") {
            drawing.tree.children.retain_mut(move_shape);
        }
    }
}
