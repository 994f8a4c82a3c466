//! The order of slides, and copies that a failed import has left among them.

use serde::{Deserialize, Serialize};

use crate::deck::Deck;
use crate::trail::Trail;

/// The fewest moves from one order to another, each as an id, its place and its new place. Others stay where they are.
pub fn moves(now: &[String], wanted: &[String]) -> Vec<(String, usize, usize)> {
    let wanted: Vec<(&String, usize)> =
        wanted.iter().filter_map(|id| Some((id, now.iter().position(|it| it == id)?))).collect();
    // The longest rising subsequence, as its length and its previous member at each end.
    let mut best: Vec<(usize, Option<usize>)> = Vec::new();
    for (end, (_, place)) in wanted.iter().enumerate() {
        let previous = (0..end).filter(|at| wanted[*at].1 < *place).max_by_key(|at| best[*at].0);
        best.push((previous.map_or(1, |at| best[at].0 + 1), previous));
    }
    let staying: Vec<usize> =
        std::iter::successors((0..best.len()).max_by_key(|at| best[*at].0), |at| best[*at].1)
            .collect();
    let (mut order, mut moves) = (now.to_vec(), Vec::new());
    for (index, (id, _)) in wanted.iter().enumerate().filter(|it| !staying.contains(&it.0)) {
        let Some(from) = order.iter().position(|it| it == *id) else { continue };
        order.remove(from);
        let to = index
            .checked_sub(1)
            .and_then(|at| order.iter().position(|it| it == wanted[at].0))
            .map_or(0, |at| at + 1);
        order.insert(to, (*id).clone());
        moves.push(((*id).clone(), from, to));
    }
    moves
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Order {
    /// The same slides, by id.
    pub orders: [Vec<String>; 2],
    /// A measured order ends otherwise than the edit that was measured.
    #[serde(skip)]
    pub is_unplanned: bool,
}

impl Order {
    /// Of those that the deck still has, as they are called now.
    pub fn followed(&self, deck: &Deck) -> Self {
        let present = |ids: &Vec<String>| {
            ids.iter()
                .map(|id| deck.follow(id).id)
                .filter(|id| deck.with_id(id).is_some())
                .collect()
        };
        Self { orders: self.orders.each_ref().map(present), is_unplanned: false }
    }

    pub fn measured(&self, deck: &Deck) -> Self {
        let [before, _] = self.followed(deck).orders;
        let now: Vec<String> = deck.ids().into_iter().filter(|id| before.contains(id)).collect();
        let follow = |id: &String| {
            Trail::from(&deck.host.state.hops, id, &|id| now.iter().any(|it| it == id)).id
        };
        let planned = self.orders[1].iter().map(follow).filter(|it| now.contains(it));
        let is_unplanned = planned.ne(now.iter().cloned());
        Self { orders: [before, now], is_unplanned }
    }

    /// The slides that move, with their numbers before and after.
    pub fn moved(&self) -> Vec<(String, usize, usize)> {
        let number = |side: usize, id: &String| {
            self.orders[side].iter().position(|it| it == id).map_or(0, |at| at + 1)
        };
        moves(&self.orders[0], &self.orders[1])
            .into_iter()
            .map(|(id, ..)| (id.clone(), number(0, &id), number(1, &id)))
            .collect()
    }
}

/// They can be deleted, but not brought back.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Strays {
    /// The ids of those in the deck, before and after.
    pub strays: [Vec<String>; 2],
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
        assert_eq!(moves(&ids("abcd"), &ids("bcda")), [("a".to_owned(), 0, 3)]);
        assert_eq!(moves(&ids("abxcd"), &ids("dabc")), [("d".to_owned(), 4, 0)]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 300, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn the_moves_give_the_order(wanted in Just(ids("abcdefg")).prop_shuffle()) {
            let mut order = ids("abcdefg");
            for (id, from, to) in moves(&order.clone(), &wanted) {
                prop_assert_eq!(order.remove(from), id.clone());
                order.insert(to, id);
            }
            prop_assert_eq!(order, wanted);
        }
    }
}
