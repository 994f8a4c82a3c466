//! The order of the sheets. It is one object, because moving one sheet moves others.

use deskhand_base::changes::Keep;

use super::{ObjectKind, Property, Versions, WorkbookObject};
use crate::edit::stored;
use crate::model::sorting::sort_by_key;
use crate::model::workbook::SheetRef;

#[derive(Clone)]
pub struct SheetOrder {
    pub sheets: Vec<SheetRef>,
}

impl SheetOrder {
    pub fn names(&self) -> Vec<String> {
        self.sheets.iter().map(|sheet| sheet.name.clone()).collect()
    }

    fn position_of(&self, wanted: &SheetRef) -> Option<usize> {
        let by_name = || self.sheets.iter().position(|sheet| sheet.name == wanted.name);
        self.sheets.iter().position(|sheet| sheet.id == wanted.id).or_else(by_name)
    }
}

/// A sheet that all versions have, with its position in each.
struct Placed {
    base: usize,
    target: usize,
    now: usize,
}

impl Placed {
    /// Whether it comes before `other`, in the base, in the target and now.
    fn precedes(&self, other: &Self) -> [bool; 3] {
        [self.base < other.base, self.target < other.target, self.now < other.now]
    }
}

impl WorkbookObject for SheetOrder {
    const KIND: ObjectKind = ObjectKind::SheetOrder;
    type Stored = stored::Order;

    fn title(&self) -> String {
        "Sheets".to_owned()
    }

    /// The order of each pair of sheets is merged. New sheets keep their positions.
    fn merge_parts(&mut self, Versions { base, target, now, keep }: &Versions<Self>) {
        let mut placed = Vec::new();
        for (now, sheet) in now.sheets.iter().enumerate() {
            if let Some((base, target)) = base.position_of(sheet).zip(target.position_of(sheet)) {
                placed.push(Placed { base, target, now });
            }
        }
        let count_ahead = |sheet: &Placed| {
            let pairs = placed.iter().map(|other| other.precedes(sheet));
            pairs.filter(|&[base, target, now]| if base == target { now } else { target }).count()
        };
        let mut ranks: Vec<usize> = placed.iter().map(count_ahead).collect();
        // Two sheets get the same rank only if the pairs contradict each other.
        let is_consistent = (0..ranks.len()).all(|rank| ranks.contains(&rank));
        let both_swap = |[base, target, now]: [bool; 3]| base != target && base != now;
        let is_contested =
            placed.iter().any(|one| placed.iter().any(|other| both_swap(one.precedes(other))));
        if !is_consistent || is_contested {
            let rank = |sheet: &Placed| if *keep == Keep::Ours { sheet.target } else { sheet.now };
            ranks = placed.iter().map(rank).collect();
        }
        let mut order = Vec::from_iter(0..placed.len());
        sort_by_key(&mut order, |&index| ranks[index]);
        self.sheets = now.sheets.clone();
        for (slot, index) in placed.iter().zip(order) {
            self.sheets[slot.now] = now.sheets[placed[index].now].clone();
        }
    }

    fn properties(&self) -> Vec<Property> {
        vec![Property::new("Order", self.names().join(", "))]
    }
}
