//! The second pass: leaving, joining and starting lists, and the levels of their items.

use std::collections::{HashMap, HashSet};

use deskhand_base::Result;
use deskhand_office::{Class, Loads};
use serde_json::json;

use super::Pending;
use crate::apply::session::{Calls, WriteContext};
use crate::apply::track_changes::Tracking;
use crate::bindings::{self, List, ListBullet, ListNumbering};
use crate::model::{LIST_LEVELS, ListItem, StoryId};

/// The bullets and the numbers of a new list's levels. Both repeat after three.
const BULLETS: [ListBullet; 3] = [ListBullet::Solid, ListBullet::Hollow, ListBullet::Square];
const NUMBERINGS: [ListNumbering; 3] =
    [ListNumbering::Arabic, ListNumbering::LowerLetter, ListNumbering::LowerRoman];

/// A paragraph that is to become an item of a list that it is not in.
struct ListJoin<'a> {
    story: StoryId,
    handle: &'a bindings::Paragraph,
    item: &'a ListItem,
    /// The list does not exist, and this paragraph starts it.
    starts_list: bool,
}

pub(super) async fn set_list(
    context: &WriteContext<'_>,
    pending: &[Pending],
    tracking: Tracking,
) -> Result<()> {
    let mut joining = Vec::new();
    let mut id_loads = Vec::new();
    let mut calls = Calls::default();
    for Pending { id, current, goal } in pending {
        if current.list_item == goal.list_item {
            continue;
        }
        let handle = context.handle(*id)?;
        if let Some(item) = &goal.list_item
            && current.list_id() == goal.list_id()
        {
            calls.add(|| handle.list_item().set_level(item.level.into()));
            continue;
        }
        // An item cannot join another list directly (office-js #2307).
        if current.list_item.is_some() {
            calls.add(|| handle.detach_from_list());
        }
        if let Some(item) = &goal.list_item {
            joining.push(ListJoin { story: id.story, handle, item, starts_list: false });
        }
    }
    if joining.is_empty() {
        return context.send(tracking, calls).await;
    }

    // Word's id for a list need not be the XML's, so it is asked of an item that the list has.
    let mut seen = HashSet::new();
    for join in &mut joining {
        let list = join.item.list.as_str();
        if !seen.insert(list) {
            continue;
        }
        let mut paragraphs = context.index.story(join.story).paragraphs.iter();
        match paragraphs.position(|entry| entry.paragraph.list_id() == Some(list)) {
            Some(member) => {
                let handle = context.handle(join.story.at(member))?;
                id_loads.push((list, handle.list().load(List::ID)));
            }
            None => join.starts_list = true,
        }
    }
    calls.add(|| {
        for first in joining.iter().filter(|join| join.starts_list) {
            id_loads.push((&first.item.list, start_list(first, &joining).load(List::ID)));
        }
    });
    context.send(tracking, calls).await?;

    let mut ids = HashMap::new();
    for (list, load) in id_loads {
        ids.insert(list, load.values()?);
    }
    let mut calls = Calls::default();
    for ListJoin { handle, item, starts_list, .. } in joining {
        let level = f64::from(item.level);
        if !starts_list && let Some(&id) = ids.get(item.list.as_str()) {
            calls.add(move || handle.attach_to_list(id, level));
        } else if item.level > 0 {
            calls.add(move || handle.list_item().set_level(level));
        }
    }
    context.send(tracking, calls).await
}

/// Starts a list at `first`. Each level is of the kind of its first item, or else of `first`.
fn start_list(first: &ListJoin, joining: &[ListJoin]) -> List {
    let list = first.handle.start_new_list();
    for level in 0..LIST_LEVELS as u8 {
        let mut items = joining.iter().map(|join| join.item);
        let item = items.find(|item| item.list == first.item.list && item.level == level);
        let turn = usize::from(level % 3);
        if item.unwrap_or(first.item).is_bullet {
            list.set_level_bullet(level.into(), BULLETS[turn], None, None);
        } else {
            let pattern = json!([level, "."]);
            list.set_level_numbering_by_json(level.into(), NUMBERINGS[turn], Some(pattern));
        }
    }
    list
}
