//! Making and changing a table, and turning it back into plain cells.

use super::{WriteObject, changed};
use crate::edit::objects::TableState;
use crate::read::objects::ObjectLocation;

impl WriteObject for TableState {
    fn queue(location: &ObjectLocation, from: Option<&Self>, to: Option<&Self>) {
        let sheet = location.sheet();
        let table = match (from, to.and_then(Self::area_without_totals)) {
            (Some(from), _) => sheet.handle.tables().get_item(&from.name),
            (None, Some(area)) => sheet.handle.tables().add(&sheet.range(area), true),
            (None, None) => return,
        };
        // Totals go before the table is resized, and come after it.
        let had_totals = from.is_some_and(Self::shows_totals);
        let gets_totals = to.is_some_and(Self::shows_totals);
        if had_totals && !gets_totals {
            table.set_show_totals(false);
        }
        let Some(to) = to else {
            // Excel would otherwise leave the style behind as the cells' own formatting.
            table.set_style("");
            table.convert_to_range();
            return;
        };
        if from.is_some_and(|from| from.area_without_totals() != to.area_without_totals()) {
            let keeps_totals = had_totals && gets_totals;
            let area = if keeps_totals { to.area_with_totals() } else { to.area_without_totals() };
            if let Some(area) = area {
                table.resize(&sheet.range(area));
            }
        }
        if gets_totals && !had_totals {
            table.set_show_totals(true);
        }
        if let Some(style) = changed(from, to, |table| &table.style) {
            table.set_style(style);
        }
        if let Some(&has_banded_rows) = changed(from, to, |table| &table.has_banded_rows) {
            table.set_show_banded_rows(has_banded_rows);
        }
        if from.is_none_or(|from| from.name != to.name) {
            table.set_name(&to.name);
        }
    }
}
