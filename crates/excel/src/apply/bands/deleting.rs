//! The way back from an insertion of lines.

use std::collections::HashMap;

use deskhand_base::Result;
use deskhand_base::changes::{Fact, Keep};

use super::reversal::Shifted;
use super::{Deletions, keys, shifting};
use crate::apply::reversal::{ChangeBack, Reverser, WayBack};
use crate::edit::objects::Relocation;
use crate::edit::places::{Aspects, Key, Spot};
use crate::edit::{CellContents, Delta, Patch, PatchBuilder, SheetChange, WorkbookEdit};
use crate::model::a1::{Area, Position};
use crate::model::cell::{Cell, Content};
use crate::model::sorting::sort_and_dedup;
use crate::model::workbook::SheetRef;
use crate::read::Book;

impl Shifted<'_> {
    /// Deletes the lines that were inserted, but for those that somebody has made use of.
    pub async fn delete(self) -> Result<WayBack> {
        let Reverser { request, map, keep, .. } = self.reverser;
        let route = map.route(self.home);
        let mut back = ChangeBack::default();
        let mut lines = Vec::new();
        for band in &self.bands {
            for line in band.first..=band.last {
                match route.line(band.axis, line, None) {
                    Spot::At(now) | Spot::Replaced(now) => lines.push(now),
                    Spot::Unclear => back.missing.push(band.area().on(&self.home.name)),
                    Spot::Gone | Spot::Returning => {}
                }
            }
        }
        sort_and_dedup(&mut lines);
        let axis = self.bands[0].axis;
        let book = Book::read(request).await?;
        let mut bands = Vec::from_iter(axis.bands(&lines));
        let mut deletions = Deletions::read(&book, &self.frame.sheet, &bands).await?;
        let mut used = self.lines_in_use(&deletions, &mut back);
        if *keep == Keep::Theirs && !used.is_empty() {
            sort_and_dedup(&mut used);
            lines.retain(|line| used.binary_search(line).is_err());
            bands = axis.bands(&lines).collect();
            deletions = Deletions::read(&book, &self.frame.sheet, &bands).await?;
        }
        let area = Area::around(used.iter().map(|line| axis.position(*line, 1)))
            .map(|area| axis.band(area).area());
        let mut back = back.into_way_back(WorkbookEdit { shift: None, area, ..self.frame.clone() });
        back.writes = shifting(&self.frame, &bands, false, deletions.contents());
        Ok(back)
    }

    /// The lines that somebody has typed in or referred to, each of which is added to `back`.
    fn lines_in_use(&self, deletions: &Deletions, back: &mut ChangeBack) -> Vec<u32> {
        let map = &self.reverser.map;
        let mut expected: HashMap<(String, Position), Option<Key>> = HashMap::new();
        let original = &self.frame.original;
        let mut own_counts = HashMap::new();
        for key in keys(original) {
            *own_counts.entry(Some(key)).or_insert(0) += 1;
        }
        for change in &self.backup {
            let Some(sheet) = map.sheet(&change.sheet) else { continue };
            for cell in change.contents().into_iter().flat_map(Patch::deltas) {
                let key = Key::of(&cell.before.content);
                let own_count = own_counts.entry(key).or_insert(0);
                *own_count -= 1;
                if original.is_empty() || *own_count >= 0 {
                    let at = map.cell(&change.sheet, cell.at);
                    expected.extend(at.map(|at| ((sheet.id.clone(), at), key)));
                }
            }
        }
        let mut lines = Vec::new();
        for (deletion, contents) in &deletions.all {
            let band = deletion.band;
            for change in &contents.changes {
                let mut typed = PatchBuilder::new(CellContents);
                for Delta { at, before, .. } in
                    change.contents().into_iter().flat_map(Patch::deltas)
                {
                    let key = Key::of(&before.content);
                    let known = expected.get(&(change.sheet.id.clone(), at));
                    if key.is_none()
                        || known == Some(&key)
                        || self.goes_first_in(&change.sheet, at, key)
                    {
                        continue;
                    }
                    if change.sheet.id == self.frame.sheet.id && band.area().contains(at) {
                        lines.push(band.axis.line_of(at));
                        typed.push(at, before.clone(), before.with_content(Content::Empty));
                    } else if let Some(broken) =
                        deletion.breaks(before.content.as_str(), &change.sheet.name)
                    {
                        lines.extend(broken.first..=broken.last);
                        back.facts.push(Fact {
                            what: at.area().on(&change.sheet.name),
                            before: before.content.as_str().to_owned(),
                            after: "#REF!".to_owned(),
                        });
                    }
                }
                let typed = SheetChange::new(change.sheet.clone(), typed.finish());
                back.clashes.extend(Some(typed).filter(|typed| !typed.is_empty()));
            }
        }
        lines
    }

    /// Whether a write that is undone first has entered this. On a sheet that our own write did not
    /// look at, that is told by the content alone.
    fn goes_first_in(&self, sheet: &SheetRef, at: Position, key: Option<Key>) -> bool {
        if sheet.id == self.frame.sheet.id {
            let rewritten = self.reverser.map.route(self.home).ends.rewritten(at);
            return (Aspects::CONTENT - rewritten).is_empty();
        }
        self.reverser.goes_first.iter().any(|edit| {
            let on_sheet = edit.changes.iter().filter(|change| change.sheet.id == sheet.id);
            let mut cells = on_sheet.filter_map(SheetChange::contents).flat_map(Patch::deltas);
            let enters_key = |cell: Delta<Cell>| {
                (edit.is_insertion() || cell.is_change()) && Key::of(&cell.after.content) == key
            };
            (edit.sheet.id == sheet.id && edit.adds_or_deletes_sheet()) || cells.any(enters_key)
        })
    }
}
