//! The fewest moves that put slides or shapes into another order, and the merge of two orders.

use deskhand_base::changes::Keep;
use deskhand_base::places::longest_rising_run;

use super::Sides;

/// One move, with indexes into the list as it is once the earlier moves are made.
#[derive(Debug, PartialEq)]
pub struct Move {
    pub id: String,
    pub from: usize,
    pub to: usize,
}

/// The fewest moves after which the ids of `wanted` are in that order. Other ids are not moved.
pub fn fewest_moves(current: &[String], wanted: &[String]) -> Vec<Move> {
    let (wanted, indexes): (Vec<&String>, Vec<usize>) =
        wanted.iter().filter_map(|id| Some((id, index_in(current, id)?))).unzip();
    let staying = longest_rising_run(&indexes, |_| false);
    let mut order = current.to_vec();
    let mut moves = Vec::new();
    for (index, &id) in wanted.iter().enumerate() {
        if staying.contains(&index) {
            continue;
        }
        let Some(from) = index_in(&order, id) else { continue };
        order.remove(from);
        let previous = index.checked_sub(1).and_then(|index| index_in(&order, wanted[index]));
        let to = previous.map_or(0, |index| index + 1);
        order.insert(to, id.clone());
        moves.push(Move { id: id.clone(), from, to });
    }
    moves
}

fn index_in(ids: &[String], id: &String) -> Option<usize> {
    ids.iter().position(|other| other == id)
}

/// The fewest ids whose moves explain the order of `after`. Where there is a choice, the `unlikely`
/// ones are taken to have stayed.
pub fn moved_ids(before: &[String], after: &[String], unlikely: &[String]) -> Vec<String> {
    let (common, indexes): (Vec<&String>, Vec<usize>) =
        after.iter().filter_map(|id| Some((id, index_in(before, id)?))).unzip();
    let staying = longest_rising_run(&indexes, |index| unlikely.contains(common[index]));
    let moved = common.iter().enumerate().filter(|(index, _)| !staying.contains(index));
    moved.map(|(_, &id)| id.clone()).collect()
}

/// Their ids, with our moves made. One that both have moved goes where `keep` says.
pub fn merge_order(sides: Sides<&[String]>, keep: Keep) -> Vec<String> {
    merge_order_knowing(sides, &[], keep)
}

/// The same, where it is known that we have left the ids `unmoved` in their places.
pub fn merge_order_knowing(sides: Sides<&[String]>, unmoved: &[String], keep: Keep) -> Vec<String> {
    let Sides { base, ours, theirs } = sides;
    if base == ours {
        return theirs.to_vec();
    }
    // Of two neighbours that changed places, either may be the one that was moved. It is taken to be
    // ours only if our move would otherwise change them back.
    let merged = |their_moves: &[String]| {
        let unlikely = if unmoved.is_empty() { their_moves } else { unmoved };
        with_our_moves(sides, &moved_ids(base, ours, unlikely), their_moves, keep)
    };
    let our_moves = moved_ids(base, ours, unmoved);
    let their_moves = moved_ids(base, theirs, &our_moves);
    let order = merged(&their_moves);
    let is_before = |ids: &[String], one, other| Some(index_in(ids, one)? < index_in(ids, other)?);
    let is_changed_back = |one, other| {
        let [old, new, merged] = [base, theirs, &order].map(|ids| is_before(ids, one, other));
        old != new && old == merged
    };
    if !our_moves.iter().any(|one| their_moves.iter().any(|other| is_changed_back(one, other))) {
        return order;
    }
    let others: Vec<String> = base.iter().filter(|id| !our_moves.contains(id)).cloned().collect();
    merged(&moved_ids(base, theirs, &others))
}

fn with_our_moves(
    sides: Sides<&[String]>,
    our_moves: &[String],
    their_moves: &[String],
    keep: Keep,
) -> Vec<String> {
    let Sides { base, ours, theirs } = sides;
    let mut order = theirs.to_vec();
    let is_settled =
        |id: &&String| base.contains(id) && theirs.contains(id) && !their_moves.contains(id);
    let mut previous: Option<&String> = None;
    for (index, id) in ours.iter().enumerate() {
        let is_due = our_moves.contains(id) && (keep == Keep::Ours || !their_moves.contains(id));
        if is_due && let Some(from) = index_in(&order, id) {
            let next = ours[index..].iter().filter(is_settled).find(|id| !our_moves.contains(id));
            order.remove(from);
            let first = previous.and_then(|id| index_in(&order, id)).map_or(0, |at| at + 1);
            let last = next.and_then(|id| index_in(&order, id)).unwrap_or(order.len());
            order.insert(if (first..=last).contains(&from) { from } else { first }, id.clone());
            previous = Some(id);
        } else if is_settled(&id) {
            previous = Some(id);
        }
    }
    order
}

/// Where in `order` something goes that came after the ids `earlier`: behind the last of them that
/// is still there, and that has not been moved since.
pub fn index_after(order: &[String], earlier: &[String], moved: &[String]) -> usize {
    let mut anchors = earlier.iter().rev().filter(|id| !moved.contains(id));
    anchors.find_map(|id| index_in(order, id)).map_or(0, |index| index + 1)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn ids(letters: &str) -> Vec<String> {
        letters.chars().map(String::from).collect()
    }

    #[test]
    fn only_what_has_to_move_does() {
        let only = |id: &str, from, to| [Move { id: id.to_owned(), from, to }];
        assert_eq!(fewest_moves(&ids("abcd"), &ids("bcda")), only("a", 0, 3));
        assert_eq!(fewest_moves(&ids("abxcd"), &ids("dabc")), only("d", 4, 0));
    }

    #[test]
    fn our_moves_are_made_among_theirs() {
        let check = |base, ours, theirs, expected: [&str; 2]| {
            let sides = Sides { base, ours, theirs }.map(ids);
            let merged = |keep| merge_order(sides.as_ref().map(Vec::as_slice), keep).concat();
            assert_eq!([Keep::Theirs, Keep::Ours].map(merged), expected);
        };
        check("bcade", "abcde", "xbcyad", ["axbcyd"; 2]);
        check("bcade", "abcde", "becad", ["abecd"; 2]);
        check("bcade", "abcde", "xabcde", ["xabcde"; 2]);
        check("bcade", "abcde", "bacde", ["abcde"; 2]);
        check("bcade", "abcde", "bcdae", ["bcdae", "abcde"]);
        check("bcade", "abcde", "bcdea", ["bcdea", "abcde"]);
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 300,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..Default::default()
        })]

        #[test]
        fn the_moves_give_the_order(wanted in Just(ids("abcdefg")).prop_shuffle()) {
            let mut order = ids("abcdefg");
            for Move { id, from, to } in fewest_moves(&order.clone(), &wanted) {
                prop_assert_eq!(order.remove(from), id.clone());
                order.insert(to, id);
            }
            prop_assert_eq!(order, wanted);
        }
    }
}
