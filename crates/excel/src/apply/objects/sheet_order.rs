//! Moving sheets.

use super::WriteObject;
use crate::edit::objects::SheetOrder;
use crate::read::objects::ObjectLocation;

impl WriteObject for SheetOrder {
    fn queue(location: &ObjectLocation, from: Option<&Self>, to: Option<&Self>) {
        let Some((from, to)) = from.zip(to) else { return };
        // The order is followed as it changes, so that only sheets that are out of place are moved.
        let mut order = from.names();
        let mut wanted = to.names();
        wanted.retain(|name| order.contains(name));
        for (position, name) in wanted.iter().enumerate() {
            if let Some(present) = order.iter().position(|other| other == name)
                && present != position
            {
                order[position..=present].rotate_right(1);
                location.request.workbook.worksheets().get_item(name).set_position(position as f64);
            }
        }
    }
}
