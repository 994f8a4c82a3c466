//! Where comments and notes are. Each comment has a note at its place too, for older versions of
//! Excel.

use crate::excel::Workbook;
use crate::excel::file::element::Element;
use crate::excel::grid::area::{Area, Place};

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
        let all = self.sheets[sheet]
            .part
            .all("threadedComment")
            .flat_map(|part| part.tree.all("threadedComment"));
        all.filter(|comment| comment.get("parentId").is_none())
            .filter_map(|comment| Some((comment.get("id")?.into(), place_of(comment, sheet)?)))
            .collect()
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
