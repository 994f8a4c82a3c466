//! A pivot table's cells in Excel's compact layout, with subtotals and grand totals.

use std::collections::{BTreeSet, HashMap};

use ironcalc::base::expressions::token::Error as CellError;

use super::pivots::{COLUMNS, Field, Pivot, ROWS};
use crate::excel::Workbook;
use crate::excel::grid::read::Content;
use crate::excel::grid::sort::Rank;
use crate::protocol::Result;

pub const BLANK: &str = "(blank)";
/// Sorts after every item, so that a group's total follows its columns.
const TOTAL: usize = usize::MAX;

#[derive(Clone)]
pub struct Entry {
    pub content: Content,
    pub code: Option<String>,
    pub indent: usize,
}

impl From<Content> for Entry {
    fn from(content: Content) -> Self {
        Self { content, code: None, indent: 0 }
    }
}

fn label(text: impl Into<String>) -> Entry {
    Content::Text(text.into()).into()
}

/// A field's distinct values in order, each with its text, and the index among them of each
/// record's.
pub struct Items {
    pub all: Vec<(Entry, String)>,
    of_record: Vec<usize>,
}

fn summary(function: &str, values: &[&Content]) -> Content {
    let numbers = Vec::from_iter(values.iter().filter_map(|content| {
        if let Content::Number(number) = content { Some(*number) } else { None }
    }));
    let count = numbers.len() as f64;
    let sum = numbers.iter().sum::<f64>();
    let variance = |lost: f64| {
        numbers.iter().map(|number| (number - sum / count).powi(2)).sum::<f64>()
            / (count - lost).max(0.0)
    };
    let filled = values.iter().filter(|content| !matches!(content, Content::Empty)).count();
    let number = match function {
        _ if filled == 0 => return Content::Empty,
        "Count" => filled as f64,
        "CountNumbers" => count,
        _ if let Some(error) =
            values.iter().find(|content| matches!(content, Content::Error(_))) =>
        {
            return (*error).clone();
        }
        "Average" => sum / count,
        "Max" => numbers.iter().copied().reduce(f64::max).unwrap_or(0.0),
        "Min" => numbers.iter().copied().reduce(f64::min).unwrap_or(0.0),
        "Product" => numbers.iter().copied().reduce(|one, other| one * other).unwrap_or(0.0),
        "StandardDeviation" => variance(1.0).sqrt(),
        "StandardDeviationP" => variance(0.0).sqrt(),
        "Variance" => variance(1.0),
        "VarianceP" => variance(0.0),
        _ => sum + 0.0,
    };
    if number.is_finite() { Content::Number(number) } else { Content::Error(CellError::DIV) }
}

impl Workbook {
    pub(crate) fn items(&self, field: &Field) -> Items {
        let mut known = HashMap::new();
        let mut firsts = Vec::new();
        let index = |(record, content): (usize, &Content)| {
            let key = (content.kind(), content.clone().into_value().to_string().to_lowercase());
            *known.entry(key).or_insert_with(|| {
                firsts.push((Rank::of(content, false), record, firsts.len()));
                firsts.len() - 1
            })
        };
        let unsorted = Vec::from_iter(field.values.iter().enumerate().map(index));
        firsts.sort_by(|(one, ..), (other, ..)| one.compare(other));
        let mut places = vec![0; firsts.len()];
        for (place, (.., index)) in firsts.iter().enumerate() {
            places[*index] = place;
        }
        let item = |(_, record, _): &(Rank, usize, usize)| match field.values[*record].clone() {
            Content::Empty => (label(BLANK), BLANK.into()),
            Content::Number(number) => (
                Entry { code: Some(field.code.clone()), ..Content::Number(number).into() },
                self.formatted(number, &field.code),
            ),
            content => (content.clone().into(), self.shown_content(content, &field.code)),
        };
        Items {
            all: firsts.iter().map(item).collect(),
            of_record: unsorted.into_iter().map(|index| places[index]).collect(),
        }
    }

    /// Rows of the same length.
    pub(crate) fn lay_out(&self, pivot: &Pivot) -> Result<Vec<Vec<Entry>>> {
        let items = |axis: usize| {
            pivot.axes[axis]
                .iter()
                .map(|name| Ok(self.items(pivot.field(name)?)))
                .collect::<Result<Vec<_>>>()
        };
        let down = items(ROWS)?;
        let across = items(COLUMNS)?;
        let data = &pivot.data;
        let mut records =
            Vec::from_iter(0..pivot.fields.first().map_or(0, |field| field.values.len()));
        for (name, selected) in &pivot.selections {
            let items = self.items(pivot.field(name)?);
            records.retain(|record| selected.contains(&items.all[items.of_record[*record]].1));
        }
        // The records under each pair of paths, a path being the items of the outer fields.
        let mut groups: HashMap<(Vec<usize>, Vec<usize>), Vec<usize>> =
            HashMap::from([(Default::default(), Vec::new())]);
        for record in records {
            let [row, column] = [&down, &across]
                .map(|fields| Vec::from_iter(fields.iter().map(|field| field.of_record[record])));
            for (rows, columns) in (0..=row.len())
                .flat_map(|rows| (0..=column.len()).map(move |columns| (rows, columns)))
            {
                groups
                    .entry((row[..rows].to_vec(), column[..columns].to_vec()))
                    .or_default()
                    .push(record);
            }
        }
        let mut rows =
            Vec::from_iter(BTreeSet::from_iter(groups.keys().map(|(row, _)| row.clone())));
        rows.rotate_left(1);
        let paths =
            BTreeSet::from_iter(groups.keys().map(|(_, column)| [&column[..], &[TOTAL]].concat()));
        let each = if across.is_empty() { data.len() } else { data.len().max(1) };
        let columns = Vec::from_iter(
            paths
                .iter()
                .flat_map(|path| (0..each).map(move |datum| (&path[..path.len() - 1], datum))),
        );

        let has_labels = !down.is_empty() || !across.is_empty() && data.len() == 1;
        let is_many = data.len() > 1;
        let line = |first: Entry, rest: Vec<Entry>| {
            Vec::from_iter(has_labels.then_some(first).into_iter().chain(rest))
        };
        let nothing = || Entry::from(Content::Empty);
        let name = |datum: usize| data.get(datum).map_or("", |datum| &datum.name);
        let mut grid = Vec::new();
        if !across.is_empty() {
            let captions = (0..columns.len())
                .map(|index| if index == 0 { label("Column Labels") } else { nothing() });
            grid.push(line(
                if data.len() == 1 && !down.is_empty() { label(name(0)) } else { nothing() },
                captions.collect(),
            ));
        }
        let levels = across.len() + usize::from(is_many || across.is_empty());
        for level in 0..levels {
            let header = |(index, &(path, datum)): (usize, &(&[usize], usize))| {
                let is_leaf = path.len() == across.len();
                let text = || &across[level].all[path[level]].1;
                let starts =
                    || index == 0 || columns[index - 1].0.get(..=level) != Some(&path[..=level]);
                match (is_leaf, path.len()) {
                    (true, _) if level == across.len() => label(name(datum)),
                    (true, _) if starts() => across[level].all[path[level]].0.clone(),
                    (false, 0) if level == 0 => label(if is_many {
                        format!("Total {}", name(datum))
                    } else {
                        "Grand Total".into()
                    }),
                    (false, depth) if depth == level + 1 => {
                        label(format!("{} {}", text(), if is_many { name(datum) } else { "Total" }))
                    }
                    _ => nothing(),
                }
            };
            let first = if level + 1 == levels && !down.is_empty() {
                label("Row Labels")
            } else {
                nothing()
            };
            grid.push(line(first, columns.iter().enumerate().map(header).collect()));
        }
        let sources =
            data.iter().map(|datum| pivot.field(&datum.field)).collect::<Result<Vec<_>>>()?;
        let rows = if down.is_empty() && data.is_empty() { Vec::new() } else { rows };
        for row in rows {
            let cell = |&(path, datum): &(&[usize], usize)| {
                let (Some(records), Some(field)) =
                    (groups.get(&(row.clone(), path.to_vec())), data.get(datum))
                else {
                    return nothing();
                };
                let values =
                    Vec::from_iter(records.iter().map(|record| &sources[datum].values[*record]));
                Entry { code: Some(field.code.clone()), ..summary(field.function, &values).into() }
            };
            let first = match row.last() {
                Some(item) => {
                    Entry { indent: row.len() - 1, ..down[row.len() - 1].all[*item].0.clone() }
                }
                None => label(if down.is_empty() { name(0) } else { "Grand Total" }),
            };
            grid.push(line(first, columns.iter().map(cell).collect()));
        }
        Ok(grid)
    }
}
