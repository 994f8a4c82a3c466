//! The order in which Excel sorts cells and rows.

use std::cmp::Ordering;

use super::Row;
use crate::model::cell::{Cell, Content};

#[derive(Clone, Copy)]
pub struct SortKey {
    /// The index of the column within the rows that are sorted.
    pub column: usize,
    pub is_descending: bool,
}

/// The ascending order: numbers, text, Booleans, errors, and then empty cells.
pub fn compare_cells(one: &Cell, other: &Cell) -> Ordering {
    let rank = |content: &Content| match content {
        Content::Number(_) => 0,
        Content::Text(_) | Content::RichValue(_) | Content::Formula(_) => 1,
        Content::Bool(false) => 2,
        Content::Bool(true) => 3,
        Content::Error(_) => 4,
        Content::Empty => 5,
    };
    match (one.value(), other.value()) {
        (Content::Number(one), Content::Number(other)) => one.total_cmp(other),
        (
            Content::Text(one) | Content::RichValue(one),
            Content::Text(other) | Content::RichValue(other),
        ) => {
            let one = one.chars().flat_map(char::to_lowercase);
            one.cmp(other.chars().flat_map(char::to_lowercase))
        }
        (one, other) => rank(one).cmp(&rank(other)),
    }
}

pub fn compare_rows(one: &Row, other: &Row, keys: &[SortKey]) -> Ordering {
    let compare_by = |key: &SortKey| {
        let one = &one.cells[key.column];
        let other = &other.cells[key.column];
        let order = compare_cells(one, other);
        // Empty cells come last in either direction.
        let has_empty = *one.value() == Content::Empty || *other.value() == Content::Empty;
        if key.is_descending && !has_empty { order.reverse() } else { order }
    };
    keys.iter().map(compare_by).find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
}

#[test]
fn a_data_type_has_its_place_among_texts() {
    let cells = [Content::text("a"), Content::RichValue("B".into()), Content::text("c")];
    let cells = cells.map(Cell::unformatted);
    assert!(cells.array_windows().all(|[cell, next]| compare_cells(cell, next).is_lt()));
}
