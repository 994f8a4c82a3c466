//! Merging the change of one cell with what somebody else has done to it, aspect by aspect.

use super::places::{Aspects, CellMove, Key};
use super::{
    CellContents, CellFormat, CellFormats, CellLayer, Delta, FormatProperty, LineSize,
    RowColumnSizes,
};
use crate::model::cell::Cell;

/// What a cell is to have, where a change starts from something else than is there.
pub struct CellMerge<V> {
    pub keeping_theirs: V,
    pub keeping_ours: V,
    /// What is not as the change expects it, whether or not the change is about it.
    pub unexpected: Aspects,
    /// What the change is about.
    pub changed: Aspects,
    /// What of that is neither as the change expects it nor as it would leave it.
    pub clashing: Aspects,
}

impl<V> CellMerge<V> {
    fn new(now: V) -> Self
    where
        V: Clone,
    {
        Self {
            keeping_theirs: now.clone(),
            keeping_ours: now,
            unexpected: Aspects::NONE,
            changed: Aspects::NONE,
            clashing: Aspects::NONE,
        }
    }

    /// Takes in one aspect. `set` gives a value the aspect as the change leaves it.
    fn add(&mut self, aspect: Aspects, state: State, set: impl Fn(&mut V)) {
        self.unexpected = self.unexpected | aspect.when(!state.is_expected);
        self.changed = self.changed | aspect.when(state.is_changed);
        if !state.is_changed || (state.is_reached && !state.is_expected) {
            return;
        }
        set(&mut self.keeping_ours);
        if state.is_expected {
            set(&mut self.keeping_theirs);
        } else {
            self.clashing = self.clashing | aspect;
        }
    }

    /// Whether all that the change is about is as it expects it.
    pub fn is_undisturbed(&self) -> bool {
        self.changed - self.unexpected == self.changed
    }
}

#[derive(Clone, Copy)]
struct State {
    is_changed: bool,
    /// Whether the cell has what the change starts from.
    is_expected: bool,
    /// Whether it has what the change leads to.
    is_reached: bool,
}

impl State {
    fn of<T: PartialEq>(before: &T, after: &T, now: &T) -> Self {
        Self { is_changed: before != after, is_expected: now == before, is_reached: now == after }
    }
}

pub trait MergeLayer: CellLayer {
    /// Whether a value is worth anything once its line has been deleted.
    const HAS_CONTENT: bool = false;

    /// `change` has the values from before the cell `moved`.
    fn merge(
        &self,
        change: &Delta<Self::Value>,
        now: &Self::Value,
        moved: CellMove,
    ) -> CellMerge<Self::Value>;

    /// The value as it has to be in the cell's new place.
    fn moved(value: &Self::Value, _: CellMove) -> Self::Value {
        value.clone()
    }

    /// The key of the content that the change takes out of the cell, if that is all that it does.
    fn merely_removes(_change: &Delta<Self::Value>) -> Option<Key> {
        None
    }

    /// Whether Excel would leave the cell as it is, although the change was written.
    fn is_no_change(change: &Delta<Self::Value>) -> bool {
        !change.is_change()
    }
}

impl MergeLayer for CellContents {
    const HAS_CONTENT: bool = true;

    fn merge(&self, change: &Delta<Cell>, now: &Cell, moved: CellMove) -> CellMerge<Cell> {
        let Delta { before, after, .. } = change;
        let mut merge = CellMerge::new(Cell::new(now.content.clone(), now.format.clone()));
        let rewriting = moved.rewriting(&before.content, &now.content);
        let state = State {
            is_changed: before.content != after.content,
            is_expected: rewriting.is_some(),
            is_reached: rewriting.is_none()
                && moved.rewriting(&after.content, &now.content).is_some(),
        };
        let content = moved.moved_like(&after.content, &rewriting.unwrap_or_default());
        merge.add(Aspects::CONTENT, state, |cell| cell.content = content.clone());
        let state = State::of(&before.format, &after.format, &now.format);
        let aspect = Aspects::of(FormatProperty::NumberFormat);
        merge.add(aspect, state, |cell| cell.format = after.format.clone());
        // A date that was typed over ours would otherwise show as a number.
        if (merge.clashing - aspect) == Aspects::CONTENT {
            merge.keeping_theirs.format = now.format.clone();
        }
        merge
    }

    fn moved(cell: &Cell, moved: CellMove) -> Cell {
        Cell::new(moved.moved(&cell.content), cell.format.clone())
    }

    fn merely_removes(change: &Delta<Cell>) -> Option<Key> {
        Key::of(&change.before.content).filter(|_| Key::of(&change.after.content).is_none())
    }

    /// Excel spells a formula in its own way.
    fn is_no_change(Delta { before, after, .. }: &Delta<Cell>) -> bool {
        let plain = |text: &str| text.replace([' ', '\''], "").to_lowercase();
        let is_respelt = match (before.content.formula(), after.content.formula()) {
            (Some(old), Some(new)) => plain(old) == plain(new),
            _ => before.content == after.content,
        };
        is_respelt && before.format.eq_ignore_ascii_case(&after.format)
    }
}

impl MergeLayer for CellFormats {
    fn merge(
        &self,
        change: &Delta<CellFormat>,
        now: &CellFormat,
        _: CellMove,
    ) -> CellMerge<CellFormat> {
        let [before, after, now] = [&change.before, &change.after, now].map(CellFormat::values);
        let mut merge = CellMerge::new(now.clone());
        let values = before.iter().zip(&after).zip(&now);
        for (index, (property, ((before, after), now))) in
            self.properties.iter().zip(values).enumerate()
        {
            // What was mixed within the cell cannot be set again.
            let after = if after.is_null() { before } else { after };
            let state = State::of(before, after, now);
            merge.add(Aspects::of(*property), state, |values| values[index] = after.clone());
        }
        let CellMerge { keeping_theirs, keeping_ours, unexpected, changed, clashing } = merge;
        CellMerge {
            keeping_theirs: CellFormat::new(keeping_theirs),
            keeping_ours: CellFormat::new(keeping_ours),
            unexpected,
            changed,
            clashing,
        }
    }
}

impl MergeLayer for RowColumnSizes {
    /// Excel does not tell the size of a hidden line, so size and hiding count as one.
    fn merge(&self, change: &Delta<LineSize>, now: &LineSize, _: CellMove) -> CellMerge<LineSize> {
        let mut merge = CellMerge::new(*now);
        let state = State::of(&change.before, &change.after, now);
        merge.add(Aspects::SIZE, state, |size| *size = change.after);
        merge
    }

    /// Excel rounds a size to whole pixels.
    fn is_no_change(Delta { before, after, .. }: &Delta<LineSize>) -> bool {
        before.is_hidden == after.is_hidden
            && (after.points == 0.0 || (before.points - after.points).abs() < 1.0)
    }
}
