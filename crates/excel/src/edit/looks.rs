//! How cells look, in the aspects that an edit is about.

use std::collections::BTreeSet;
use std::rc::Rc;

use deskhand_base::Result;
use deskhand_base::changes::Fact;
use deskhand_base::text::list;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::aspect::{Aspect, spell};
use super::patch::{Delta, Facet, Manner, Patch, blocks};
use crate::a1::Area;
use crate::bindings::Range;
use crate::grid::{self, flat};
use crate::sheet::Sheet;
use deskhand_office::{Class, Loads};

#[derive(Clone, Serialize, Deserialize)]
pub struct Looks(pub Vec<Aspect>);

/// One value for each aspect, as a JSON array.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Look(Rc<str>);

impl Look {
    pub fn new(values: Vec<Value>) -> Self {
        Self(Value::Array(values).to_string().into())
    }

    pub fn values(&self) -> Vec<Value> {
        if let Ok(Value::Array(values)) = self.0.parse() { values } else { Vec::new() }
    }
}

impl Facet for Looks {
    type Value = Look;

    fn piece(&self) -> u32 {
        // Excel gives all eight borders, whichever is asked for.
        let borders =
            if self.0.iter().any(|aspect| Aspect::BORDERS.contains(aspect)) { 16 } else { 0 };
        (grid::PIECE * 4 / (self.0.len() as u32 + borders).max(1)).min(grid::PIECE)
    }

    fn weight(look: &Look) -> usize {
        look.0.len() * 3 + 40
    }

    async fn read(&self, sheet: &Sheet, area: Area) -> Result<Vec<Look>> {
        let mut options = Value::Null;
        self.0
            .iter()
            .filter(|aspect| **aspect != Aspect::NumberFormat)
            .for_each(|aspect| aspect.request(&mut options));
        let load = |range: &Range| {
            let properties =
                (!options.is_null()).then(|| range.get_cell_properties(options.clone()).then(flat));
            let formats = self
                .0
                .contains(&Aspect::NumberFormat)
                .then(|| range.load(Range::NUMBER_FORMAT).then(flat));
            let aspects = self.0.clone();
            (properties, formats).then(move |(properties, formats)| {
                let (properties, formats) =
                    (properties.unwrap_or_default(), formats.unwrap_or_default());
                let value = |aspect: Aspect, index: usize| match aspect {
                    Aspect::NumberFormat => formats.get(index).cloned(),
                    _ => properties.get(index).map(|cell| aspect.get(cell)),
                };
                let look = |index| {
                    Look::new(
                        aspects
                            .iter()
                            .map(|&aspect| value(aspect, index).unwrap_or_default())
                            .collect(),
                    )
                };
                (0..properties.len().max(formats.len())).map(look).collect()
            })
        };
        grid::each(sheet, area, load).await
    }

    /// In three passes, because a style overwrites the rest.
    fn write(&self, sheet: &Sheet, deltas: &[Delta<Look>], manner: Manner) {
        let [mut styles, mut properties, mut formats] = <[Vec<_>; 3]>::default();
        for run in deltas.chunk_by(|a, b| a.before == b.before && a.after == b.after) {
            let [mut style, mut changed, mut format] = <[Value; 3]>::default();
            for ((&aspect, before), after) in
                self.0.iter().zip(run[0].before.values()).zip(run[0].after.values())
            {
                match aspect {
                    _ if after.is_null() || (before == after && style.is_null()) => {}
                    Aspect::Style => aspect.put(&mut style, after),
                    Aspect::NumberFormat => format = after,
                    _ => aspect.put(&mut changed, after),
                }
            }
            for (pass, value) in
                [(&mut styles, style), (&mut properties, changed), (&mut formats, format)]
            {
                pass.extend(
                    run.iter().filter(|_| !value.is_null()).map(|delta| (delta.at, value.clone())),
                );
            }
        }
        for (area, values) in
            [styles, properties].iter().flat_map(|pass| blocks(pass, &json!({}), manner.row_by_row))
        {
            sheet.range(area).set_cell_properties(&values);
        }
        for (area, values) in blocks(&formats, &Value::Null, manner.row_by_row) {
            sheet.range(area).set_number_format(&values);
        }
    }
}

/// For each aspect that changes, the values that it had and gets.
pub fn facts(patch: &Patch<Looks>) -> Vec<Fact> {
    const MOST_LOOKS: usize = 500;
    let mut pairs = BTreeSet::new();
    for Delta { before, after, .. } in patch.changes() {
        if pairs.insert((before, after)) && pairs.len() == MOST_LOOKS {
            break;
        }
    }
    let pairs: Vec<[Vec<Value>; 2]> =
        pairs.iter().map(|(before, after)| [before.values(), after.values()]).collect();
    let fact = |(index, aspect): (usize, &Aspect)| {
        let changed =
            || pairs.iter().filter(move |[before, after]| before.get(index) != after.get(index));
        let side = |side: usize| {
            list(
                BTreeSet::from_iter(changed().filter_map(|pair| pair[side].get(index)).map(spell)),
                4,
            )
        };
        changed().next().map(|_| Fact {
            what: aspect.name().to_owned(),
            before: side(0),
            after: side(1),
        })
    };
    patch.facet.0.iter().enumerate().filter_map(fact).collect()
}
