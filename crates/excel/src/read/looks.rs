//! How each sheet looked when the model last saw it, which is what its addresses mean.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;

use crate::edit::places::Snapshot;
use crate::edit::{Patch, SheetChange, WorkbookEdit};
use crate::model::band::{Axis, Band};
use crate::model::workbook::SheetRef;

/// After a larger write, a sheet that was known whole is known by its top rows.
const MAX_WHOLE_WRITE_CELLS: usize = 50_000;
const TOP_ROWS: u32 = 600;

/// The snapshots are by the id of their sheet.
#[derive(Default)]
pub struct Looks {
    /// What the model knew when it wrote the calls of `reply`.
    known: RefCell<HashMap<String, Snapshot>>,
    /// What it learns from those calls, and so knows only in its next reply.
    learnt: RefCell<HashMap<String, Snapshot>>,
    reply: Cell<Option<u32>>,
}

impl Looks {
    pub fn forget(&self) {
        self.known.take();
        self.learnt.take();
        self.reply.take();
    }

    /// Notes the reply whose calls are about to run.
    pub fn enter(&self, reply: u32) {
        if self.reply.replace(Some(reply)) != Some(reply) {
            self.known.borrow_mut().extend(self.learnt.take());
        }
    }

    /// Notes that the model is told of the sheet as it is.
    pub fn record(&self, sheet: &SheetRef, snapshot: Snapshot) {
        self.learnt.borrow_mut().insert(sheet.id.clone(), snapshot);
    }

    /// Takes in a write of our own, of which the model is told.
    pub fn include(&self, landed: &[WorkbookEdit]) {
        for looks in [&self.known, &self.learnt] {
            for (id, look) in looks.borrow_mut().iter_mut() {
                let changes = landed.iter().flat_map(|edit| &edit.changes);
                let own = changes.filter(|change| change.sheet.id == *id);
                let cells: usize =
                    own.filter_map(SheetChange::contents).map(Patch::cell_count).sum();
                if look.is_whole() && cells > MAX_WHOLE_WRITE_CELLS {
                    let last = look.height().max(TOP_ROWS);
                    look.windows = Some(vec![Band { axis: Axis::Rows, first: 1, last }]);
                }
                *look = look.with(landed, &SheetRef { id: id.clone(), name: String::new() });
            }
        }
    }

    pub fn of(&self, sheet: &SheetRef) -> Option<Snapshot> {
        self.known.borrow().get(&sheet.id).cloned()
    }
}
