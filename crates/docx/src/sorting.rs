//! One stable sort for all of the crate's types. The standard library's adds about 3 kB to the
//! bundle for each type and key that it is used with.

/// Sorts by a number, such as an offset. Items with equal numbers keep their order.
pub fn sort_by_number<T>(items: &mut Vec<T>, number: impl Fn(&T) -> usize) {
    let order = sorted_indexes(items.iter().map(number).collect());
    let mut unsorted: Vec<Option<T>> = items.drain(..).map(Some).collect();
    items.extend(order.into_iter().filter_map(|index| unsorted[index].take()));
}

fn sorted_indexes(numbers: Vec<usize>) -> Vec<usize> {
    let mut indexes: Vec<usize> = (0..numbers.len()).collect();
    indexes.sort_by_key(|&index| numbers[index]);
    indexes
}

#[test]
fn equal_items_keep_their_order() {
    let mut words = vec!["three", "one", "seven", "a", "two"];
    sort_by_number(&mut words, |word| word.len());
    assert_eq!(words, ["a", "one", "two", "three", "seven"]);
}
