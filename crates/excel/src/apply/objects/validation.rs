//! Replacing the data validation in an area.

use super::WriteObject;
use crate::edit::objects::Validations;
use crate::read::objects::ObjectLocation;

impl WriteObject for Validations {
    fn queue(location: &ObjectLocation, _: Option<&Self>, to: Option<&Self>) {
        let sheet = location.sheet();
        let Some(to) = to else { return };
        sheet.range(to.area).data_validation().clear();
        for block in to.blocks.iter().cloned() {
            let validation = sheet.range(block.area).data_validation();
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
