//! Changing the data validation in an area. Cells that keep their rule are left untouched.

use super::WriteObject;
use crate::edit::objects::{Validations, uncovered};
use crate::read::objects::ObjectLocation;

impl WriteObject for Validations {
    fn queue(location: &ObjectLocation, from: Option<&Self>, to: Option<&Self>) {
        let sheet = location.sheet();
        let Some(to) = to else { return };
        let present = from.map_or(&[][..], |from| &from.blocks);
        for block in present {
            for area in uncovered(block.area, to.blocks.iter()) {
                sheet.range(area).data_validation().clear();
            }
        }
        for block in to.blocks.iter().cloned() {
            let alike = present.iter().filter(|other| other.has_rule_of(&block));
            if uncovered(block.area, alike).is_empty() {
                continue;
            }
            let validation = sheet.range(block.area).data_validation();
            validation.clear();
            validation.set_rule(block.rule);
            validation.set_ignore_blanks(block.ignores_blanks);
            if block.error_alert.is_object() {
                validation.set_error_alert(block.error_alert);
            }
            if block.prompt.is_object() {
                validation.set_prompt(block.prompt);
            }
        }
    }
}
