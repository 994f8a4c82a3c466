//! Having Word calculate fields.

use deskhand_base::Result;
use deskhand_office::Collection;

use super::session::{Calls, WriteContext};
use super::track_changes::Tracking;
use crate::bindings::{Field, FieldCollection};

/// Calculates the fields with these keywords, in the order of the keywords. No others are
/// calculated, as some fetch files.
pub async fn update_fields(
    context: &WriteContext<'_>,
    collections: Vec<FieldCollection>,
    keywords: &[&str],
    tracking: Tracking,
) -> Result<()> {
    let loads = collections.iter().map(|fields| fields.items(Field::CODE)).collect();
    let fields = context.loaded.read_all(loads).await?.concat();
    let mut calls = Calls::default();
    for keyword in keywords {
        for (field, code) in &fields {
            let has_keyword = code
                .split_whitespace()
                .next()
                .is_some_and(|first| first.eq_ignore_ascii_case(keyword));
            // A table of contents makes its own page references anew.
            if has_keyword && !code.contains("_Toc") {
                calls.add(|| field.update_result());
            }
        }
    }
    context.send(tracking, calls).await
}
