//! The numbers in a call that no longer mean what they meant when the model wrote it.

use deskhand_base::{Failure, Result};

use super::pptx::table::Axis;

/// What an earlier call of the same reply, or the user, has shifted since the model last looked.
#[derive(Default)]
pub struct Shifts {
    /// The slides as the model knows them, under their present ids.
    pub seen_ids: Vec<String>,
    /// The same with the moves of the reply's earlier calls. A position is the number that a slide is
    /// to get, so a model that has just ordered the slides counts it in that order.
    pub ordered_ids: Vec<String>,
    pub tables: Vec<TableShift>,
    /// The shapes to which an import has given other ids.
    pub shapes: Vec<ShapeShift>,
}

pub struct TableShift {
    pub slide_id: String,
    pub shape_id: String,
    pub axis: Axis,
    /// For each row or column, whether it has kept its number.
    pub have_stayed: Vec<bool>,
}

pub struct ShapeShift {
    pub slide_id: String,
    pub shape_id: String,
}

impl Shifts {
    /// Refuses the number of a slide that has got another. `ids` are the deck's.
    pub fn check_slide(&self, number: usize, ids: &[&String]) -> Result<()> {
        check_number(&self.seen_ids, number, ids)
    }

    /// Refuses a position if the slide before it has got another number. Slides that are moved there
    /// do not count: slide 2 gets position 3 by going behind slide 3.
    pub fn check_position(
        &self,
        position: usize,
        moved_ids: &[String],
        ids: &[&String],
    ) -> Result<()> {
        let mut staying =
            self.ordered_ids.iter().zip(1..).filter(|(id, _)| !moved_ids.contains(id));
        match position.checked_sub(2).and_then(|index| staying.nth(index)) {
            Some((_, number)) => check_number(&self.ordered_ids, number, ids),
            None => Ok(()),
        }
    }

    /// Refuses the number of a row or a column that has got another. Without `shape_id`, any table
    /// of the slide may be meant.
    pub fn check_line(
        &self,
        slide_id: &str,
        shape_id: Option<&str>,
        axis: Axis,
        number: Option<usize>,
    ) -> Result<()> {
        let Some(number) = number else { return Ok(()) };
        let has_shifted = |table: &TableShift| {
            // A number past the end is a place behind the last.
            let has_stayed = table.have_stayed.get(number.saturating_sub(1));
            table.slide_id == slide_id
                && table.axis == axis
                && shape_id.is_none_or(|id| id.trim() == table.shape_id)
                && has_stayed.or(table.have_stayed.last()) == Some(&false)
        };
        if !self.tables.iter().any(has_shifted) {
            return Ok(());
        }
        let noun = axis.noun();
        let message =
            format!("An earlier call of this reply shifted {noun} {number} of the table.");
        Err(Failure::invalid(message).advise("Send this call again, with the new numbers."))
    }

    /// [`Self::check_line`] for a row and a column.
    pub fn check_cell(
        &self,
        slide_id: &str,
        shape_id: Option<&str>,
        row: Option<usize>,
        column: Option<usize>,
    ) -> Result<()> {
        self.check_line(slide_id, shape_id, Axis::Row, row)?;
        self.check_line(slide_id, shape_id, Axis::Column, column)
    }

    /// Refuses to change a shape whose id meant another shape.
    pub fn check_shape(&self, slide_id: &str, shape_id: &str) -> Result<()> {
        if self.shapes.iter().any(|own| own.slide_id == slide_id && own.shape_id == shape_id) {
            let message = "An earlier call of this reply gave the slide's shapes new ids.";
            return Err(Failure::invalid(message)
                .advise("Run list_slide_shapes, and send this call again."));
        }
        Ok(())
    }
}

fn check_number(known_ids: &[String], number: usize, ids: &[&String]) -> Result<()> {
    let Some(known) = number.checked_sub(1).and_then(|index| known_ids.get(index)) else {
        return Ok(());
    };
    let fate = match ids.iter().position(|id| *id == known) {
        Some(index) if index + 1 == number => return Ok(()),
        Some(index) => format!("is slide {} now", index + 1),
        None => "is deleted".to_owned(),
    };
    let message = format!("The slides have new numbers: what was slide {number} {fate}.");
    Err(Failure::invalid(message).advise(format!(
        "Its id is {known}. An earlier call of this reply or the user added, deleted or moved \
         slides. Send the call again with ids, or after get_presentation_structure."
    )))
}
