//! The fewest moves that put slides or shapes into another order.

/// One move, with indexes into the list as it is once the earlier moves are made.
#[derive(Debug, PartialEq)]
pub struct Move {
    pub id: String,
    pub from: usize,
    pub to: usize,
}

/// The fewest moves after which the ids of `wanted` are in that order. Other ids are not moved.
pub fn fewest_moves(current: &[String], wanted: &[String]) -> Vec<Move> {
    let index_in = |ids: &[String], id: &String| ids.iter().position(|other| other == id);
    let (wanted, indexes): (Vec<&String>, Vec<usize>) =
        wanted.iter().filter_map(|id| Some((id, index_in(current, id)?))).unzip();
    let staying = longest_rising_subsequence(&indexes);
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

/// The indexes of the subsequence's members, last first.
fn longest_rising_subsequence(values: &[usize]) -> Vec<usize> {
    /// The longest rising subsequence that ends at some value.
    struct Chain {
        length: usize,
        previous: Option<usize>,
    }
    let mut chains: Vec<Chain> = Vec::new();
    for (end, value) in values.iter().enumerate() {
        let smaller = (0..end).filter(|&index| values[index] < *value);
        let previous = smaller.max_by_key(|&index| chains[index].length);
        let length = previous.map_or(1, |index| chains[index].length + 1);
        chains.push(Chain { length, previous });
    }
    let last = (0..chains.len()).max_by_key(|&index| chains[index].length);
    std::iter::successors(last, |&index| chains[index].previous).collect()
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
