//! Adding, changing and deleting a defined name.

use super::{WriteObject, changed};
use crate::edit::objects::DefinedName;
use crate::read::objects::ObjectLocation;

impl WriteObject for DefinedName {
    fn queue(location: &ObjectLocation, from: Option<&Self>, to: Option<&Self>) {
        match (from, to) {
            (Some(from), None) => location.defined_names().get_item(&from.name).delete(),
            (None, Some(Self { name, formula: Some(formula), is_visible, comment, .. })) => {
                let comment = comment.as_deref().filter(|comment| !comment.is_empty());
                let added = location.defined_names().add_by_string(name, formula, comment);
                if *is_visible == Some(false) {
                    added.set_visible(false);
                }
            }
            (_, Some(to)) => {
                if let Some(formula) = changed(from, to, |name| &name.formula) {
                    let item = location.defined_names().get_item(&to.name);
                    item.set_formula(formula.as_str().into());
                }
            }
            (None, None) => {}
        }
    }
}
