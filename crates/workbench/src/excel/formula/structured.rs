//! References to tables, such as `Sales[[#This Row],[Price]]`, which the user sees as `[@Price]`.

use super::syntax::{closed, same};
use crate::excel::data::tables::Table;
use crate::excel::grid::area::{Area, Place};

const THIS_ROW: &str = "#This Row";
const ITEMS: [&str; 5] = ["#All", "#Data", "#Headers", "#Totals", THIS_ROW];

/// What is between the outer brackets.
#[derive(Default)]
pub struct Selector {
    items: Vec<&'static str>,
    /// None, one, or the first and the last.
    pub columns: Vec<String>,
}

fn unescaped(name: &str) -> String {
    let mut characters = name.chars();
    std::iter::from_fn(|| {
        characters.next().and_then(|character| {
            if character == '\'' { characters.next() } else { Some(character) }
        })
    })
    .collect()
}

pub fn escaped(name: &str) -> String {
    name.chars()
        .flat_map(|character| {
            "[]#'@".contains(character).then_some('\'').into_iter().chain([character])
        })
        .collect()
}

impl Selector {
    pub fn parse(inside: &str) -> Option<Self> {
        let mut selector = Self {
            items: Vec::from_iter(inside.starts_with('@').then_some(THIS_ROW)),
            columns: vec![],
        };
        let mut rest = inside.strip_prefix('@').unwrap_or(inside);
        let mut pieces = Vec::new();
        if !rest.trim_start().starts_with('[') {
            pieces.extend(Some(std::mem::take(&mut rest)).filter(|piece| !piece.is_empty()));
        }
        while !rest.trim().is_empty() {
            let (piece, after) =
                rest.trim_start().split_at(closed(rest.trim_start().as_bytes(), 0));
            pieces.push(piece.strip_prefix('[')?.strip_suffix(']')?);
            rest = after.trim_start_matches([',', ':', ' ']);
        }
        for piece in pieces {
            if piece.starts_with('#') {
                selector.items.push(ITEMS.into_iter().find(|item| same(item, piece))?)
            } else {
                selector.columns.push(unescaped(piece))
            }
        }
        if selector.columns.len() <= 2 { Some(selector) } else { None }
    }

    pub fn is_this_row(&self) -> bool {
        self.items == [THIS_ROW]
    }

    /// As the file has it.
    pub fn stored(&self, table: &str) -> String {
        let columns =
            Vec::from_iter(self.columns.iter().map(|name| format!("[{}]", escaped(name))))
                .join(":");
        let mut pieces = Vec::from_iter(self.items.iter().map(|item| format!("[{item}]")));
        pieces.extend(Some(columns).filter(|columns| !columns.is_empty()));
        match self.items.len() + self.columns.len() {
            1 => format!("{table}{}", pieces[0]),
            _ => format!("{table}[{}]", pieces.join(",")),
        }
    }

    /// As the user sees it, from inside the table or from outside.
    pub fn shown(&self, table: &str, is_inside: bool) -> String {
        let short = if is_inside { "" } else { table };
        let columns = Self { items: Vec::new(), columns: self.columns.clone() }.stored("");
        match &self.columns[..] {
            [] if self.items.is_empty() => table.to_owned(),
            _ if self.items.is_empty() => format!("{short}{columns}"),
            _ if !self.is_this_row() => self.stored(table),
            [name] if !name.chars().all(char::is_alphanumeric) => format!("{short}[@{columns}]"),
            _ => format!("{short}[@{}", &columns[1..]),
        }
    }

    /// The cells that it means in a formula at `from`, or the error that it gives.
    pub fn area(&self, table: &Table, from: Place) -> Result<Area, &'static str> {
        let rows = |item: &&str| match *item {
            "#All" => Ok(table.area),
            "#Data" => Ok(table.body()),
            "#Headers" if table.has_header => Ok(Area { bottom: table.area.top, ..table.area }),
            "#Totals" if table.has_totals => Ok(Area { top: table.area.bottom, ..table.area }),
            THIS_ROW if table.body().rows().contains(&from.row) => {
                Ok(Area { top: from.row, bottom: from.row, ..table.area })
            }
            THIS_ROW => Err("#VALUE!"),
            _ => Err("#REF!"),
        };
        let area = self
            .items
            .iter()
            .map(rows)
            .reduce(|one, other| Ok(one?.union(other?)))
            .unwrap_or(Ok(table.body()))?;
        let columns = self.columns.iter().map(|name| Some(area.left + table.column(name)? as i32));
        let columns: Vec<i32> = columns.collect::<Option<_>>().ok_or("#REF!")?;
        let left = columns.iter().min().unwrap_or(&area.left);
        let right = columns.iter().max().unwrap_or(&area.right);
        Ok(Area { left: *left, right: *right, ..area })
    }
}
