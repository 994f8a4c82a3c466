//! One stable sort for all types. Each use of the standard one would add 3 kB to the bundle.

use std::cmp::Ordering;
use std::mem;

pub fn sort_by<T>(items: &mut [T], compare: impl Fn(&T, &T) -> Ordering) {
    let mut sources =
        sorted_indexes(items.len(), &|one, other| compare(&items[one], &items[other]));
    // Each cycle of the permutation is followed once. A place that is done becomes its own source.
    for start in 0..items.len() {
        let mut place = start;
        loop {
            let source = mem::replace(&mut sources[place], place);
            if source == start || source == place {
                break;
            }
            items.swap(place, source);
            place = source;
        }
    }
}

pub fn sort_by_key<T, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K) {
    sort_by(items, |one, other| key(one).cmp(&key(other)));
}

pub fn sort_and_dedup<T: Ord>(items: &mut Vec<T>) {
    sort_by(items, T::cmp);
    items.dedup();
}

fn sorted_indexes(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut indexes = Vec::from_iter(0..count);
    indexes.sort_by(|&one, &other| compare(one, other));
    indexes
}

#[cfg(test)]
proptest::proptest! {
    #[test]
    fn the_order_is_that_of_the_standard_stable_sort(mut items: Vec<u8>) {
        let mut expected = items.clone();
        expected.sort_by_key(|item| item % 7);
        sort_by_key(&mut items, |item| item % 7);
        assert_eq!(items, expected);
    }
}
