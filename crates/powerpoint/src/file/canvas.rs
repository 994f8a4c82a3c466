//! One slide, with the layout and the master that it inherits from.

use std::rc::Rc;

use deskhand_base::text::markers::escape;
use deskhand_base::text::{clip, list};
use deskhand_base::{Failure, Result};
use serde::{Deserialize, Serialize};

use super::item::label;
use super::{Item, Kind, Part, Xml, items_of, notes, table, text};

pub struct Master {
    pub xml: Xml,
    pub theme: Xml,
    /// Of every slide, in points.
    pub size: (f64, f64),
    pub text_defaults: Xml,
    pub table_styles: Xml,
}

pub struct Layout {
    pub key: LayoutKey,
    pub path: String,
    pub xml: Xml,
    pub master: Rc<Master>,
}

/// Finds a layout again in another file of the same deck, where its number may differ.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LayoutKey {
    pub number: String,
    pub name: String,
    pub master: String,
}

impl LayoutKey {
    /// How well another matches; 0 is not at all.
    pub fn fit(&self, other: &Self) -> u8 {
        let (number, master) =
            (u8::from(self.number == other.number), u8::from(self.master == other.master));
        if self.name == other.name { number + 2 * master } else { 0 }
    }
}

#[derive(Clone)]
pub struct Canvas {
    pub part: Part,
    pub layout: Rc<Layout>,
}

/// A shape, one cell of a table, or the notes.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Spot {
    pub shape: String,
    /// Row and column, from 0.
    pub cell: Option<(usize, usize)>,
}

impl Spot {
    pub const NOTES: &str = "notes";

    pub fn of(shape: &str) -> Self {
        Self { shape: shape.to_owned(), cell: None }
    }

    pub fn is_notes(&self) -> bool {
        self.shape == Self::NOTES
    }

    pub fn in_table(&self) -> String {
        self.cell
            .map(|(row, column)| format!(", row {}, column {}", row + 1, column + 1))
            .unwrap_or_default()
    }

    /// For the model.
    pub fn name(&self) -> String {
        if self.is_notes() {
            Self::NOTES.to_owned()
        } else {
            format!("shape {}{}", self.shape, self.in_table())
        }
    }
}

impl Canvas {
    /// Back to front, with a group's members after it.
    pub fn items(&self) -> Vec<Item<'_>> {
        items_of(&self.part.xml, &[&self.layout.xml, &self.layout.master.xml])
    }

    pub fn item(&self, id: &str) -> Result<Item<'_>> {
        self.items().into_iter().find(|it| it.id == id.trim()).ok_or_else(|| {
            let known = list(
                self.items().iter().map(|it| format!("{} ({})", it.id, escape(&clip(it.name, 60)))),
                60,
            );
            Failure::invalid(format!("The slide has no shape with the id “{}”.", clip(id, 40)))
                .advise(format!("Its shapes are {known}."))
        })
    }

    pub fn shape_mut(&mut self, id: &str) -> Option<&mut Xml> {
        self.part.xml.find_mut(&|it| is_shape(it, id))
    }

    /// The tree or the group that holds a shape.
    pub fn parent_mut(&mut self, id: &str) -> Option<&mut Xml> {
        self.part
            .xml
            .find_mut(&|it| !is_alternative(it) && it.children.iter().any(|it| stands_for(it, id)))
    }

    pub fn free_id(&self) -> u64 {
        let ids = self.part.xml.all().filter(|it| it.is("cNvPr")).filter_map(|it| it.number("id"));
        (ids.fold(1.0, f64::max) + 1.0) as u64
    }

    /// In front of all others, or in the place of the shape with its id.
    pub fn add(&mut self, shape: Xml) {
        let id = label(&shape).and_then(|it| it.attr("id")).unwrap_or_default().to_owned();
        if let Some(old) = self.shape_mut(&id) {
            *old = shape;
        } else if let Some(tree) = self.part.xml.at_mut("cSld/spTree") {
            let at =
                tree.children.iter().position(|it| it.is("extLst")).unwrap_or(tree.children.len());
            tree.children.insert(at, shape);
        }
    }

    pub fn remove(&mut self, id: &str) -> Option<Xml> {
        let parent = self.parent_mut(id)?;
        let at = parent.children.iter().position(|it| stands_for(it, id))?;
        Some(parent.children.remove(at))
    }

    /// The shape or the cell.
    pub fn holder(&self, spot: &Spot) -> Option<&Xml> {
        if spot.is_notes() {
            return notes::holder(self);
        }
        let shape = self.part.xml.all().find(|it| is_shape(it, &spot.shape))?;
        spot.cell.map_or(Some(shape), |(row, column)| {
            shape.find("tbl")?.named("tr").nth(row)?.named("tc").nth(column)
        })
    }

    /// Notes are added if there are none.
    pub fn holder_mut(&mut self, spot: &Spot) -> Option<&mut Xml> {
        if spot.is_notes() {
            return notes::holder_mut(self);
        }
        let shape = self.shape_mut(&spot.shape)?;
        let Some((row, column)) = spot.cell else { return Some(shape) };
        shape.find_mut(&|it| it.is("tbl"))?.named_mut("tr").nth(row)?.named_mut("tc").nth(column)
    }

    pub fn text(&self, spot: &Spot) -> String {
        self.holder(spot).map(text::plain).unwrap_or_default()
    }

    /// Wherever there can be text, and the notes last.
    pub fn spots(&self) -> Vec<(Spot, &Xml)> {
        let notes = notes::holder(self).map(|it| (Spot::of(Spot::NOTES), it));
        self.items().iter().flat_map(Item::spots).chain(notes).collect()
    }

    /// The ids of the shapes that are in no group, back to front.
    pub fn stack(&self) -> Vec<String> {
        self.items().iter().filter(|it| it.groups.is_empty()).map(|it| it.id.to_owned()).collect()
    }

    pub fn title(&self) -> Option<String> {
        self.items()
            .iter()
            .find(|it| it.is_title())
            .map(|it| text::plain(it.xml))
            .filter(|it| !it.is_empty())
    }

    pub fn is_hidden(&self) -> bool {
        self.part.xml.flag("show") == Some(false)
    }
}

fn is_alternative(xml: &Xml) -> bool {
    matches!(xml.name(), "AlternateContent" | "Choice" | "Fallback")
}

/// It is the shape, or holds it together with what older versions show in its place.
pub(super) fn stands_for(xml: &Xml, id: &str) -> bool {
    is_shape(xml, id) || (is_alternative(xml) && xml.children.iter().any(|it| stands_for(it, id)))
}

fn is_shape(xml: &Xml, id: &str) -> bool {
    !xml.is("spTree") && label(xml).is_some_and(|it| it.attr("id") == Some(id))
}

impl<'a> Item<'a> {
    /// Wherever it can hold text, with the shape or the cell. Cells under a merge are left out.
    pub fn spots(&self) -> Vec<(Spot, &'a Xml)> {
        match self.kind {
            Kind::Shape | Kind::TextBox => vec![(Spot::of(self.id), self.xml)],
            Kind::Table => {
                let cells = table::cells(self.xml).filter(|(_, cell)| !table::is_covered(cell));
                cells
                    .map(|(at, cell)| (Spot { shape: self.id.to_owned(), cell: Some(at) }, cell))
                    .collect()
            }
            _ => Vec::new(),
        }
    }
}
