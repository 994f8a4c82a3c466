//! What this version of PowerPoint can do.

use deskhand_office::Requirement;

use crate::PowerPoint;
use crate::bindings::{Presentation, Shape, Slide, Table};
use crate::model::ApiLevel;

impl PowerPoint {
    pub(crate) fn supports(&self, requirement: Requirement) -> bool {
        self.state.office.supports(requirement)
    }

    pub(crate) fn api_level(&self) -> ApiLevel {
        if self.supports(Presentation::NEEDS_PAGE_SETUP) {
            ApiLevel::V1_10
        } else if self.supports(Table::NEEDS_ROWS) {
            ApiLevel::V1_9
        } else if self.supports(Slide::NEEDS_MOVE_TO) {
            ApiLevel::V1_8
        } else if self.supports(Shape::NEEDS_TEXT_FRAME) {
            ApiLevel::V1_4
        } else {
            ApiLevel::V1_2
        }
    }
}
