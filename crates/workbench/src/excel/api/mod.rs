//! The members of the `Excel` namespace, one file for each family of classes.

mod range;
mod workbook;
mod worksheet;

use super::Workbook;
use crate::protocol::Api;

pub fn define(api: &mut Api<Workbook>) {
    range::define(api);
    workbook::define(api);
    worksheet::define(api);
}
