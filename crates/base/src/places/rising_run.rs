//! The most items of a sequence that have kept their order. The others were moved.

/// The indexes, in order, of the most `values` that each exceed the one before. Of several equally
/// long runs, it is the one with the most indexes that are preferred.
pub fn longest_rising_run<T: Ord>(
    values: &[T],
    is_preferred: impl Fn(usize) -> bool,
) -> Vec<usize> {
    // For each value, the score of the best run that ends with it, and the index before it there.
    let mut scores: Vec<Score> = Vec::with_capacity(values.len());
    let mut predecessors = Vec::with_capacity(values.len());
    // The ends of the runs that are worth extending. Both their values and their scores rise.
    let mut ends: Vec<usize> = Vec::new();
    for (index, value) in values.iter().enumerate() {
        let lower = ends.partition_point(|&end| values[end] < *value);
        let predecessor = ends[..lower].last().copied();
        let mut score = predecessor.map(|end| scores[end]).unwrap_or_default();
        score.length += 1;
        score.preferred += usize::from(is_preferred(index));
        let outdone = ends[lower..].partition_point(|&end| scores[end] <= score);
        ends.splice(lower..lower + outdone, [index]);
        scores.push(score);
        predecessors.push(predecessor);
    }
    let backwards = std::iter::successors(ends.last().copied(), |&index| predecessors[index]);
    let mut run = Vec::from_iter(backwards);
    run.reverse();
    run
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Score {
    length: usize,
    preferred: usize,
}

#[test]
fn length_comes_before_preference() {
    let check = |values: &[u8], preferred: &[usize], expected: &[usize]| {
        assert_eq!(longest_rising_run(values, |index| preferred.contains(&index)), expected);
    };
    check(&[], &[], &[]);
    check(&[1, 1, 2], &[], &[1, 2]);
    check(&[0, 2, 1, 3], &[], &[0, 2, 3]);
    check(&[0, 2, 1, 3], &[1], &[0, 1, 3]);
    check(&[3, 0, 1, 2], &[0], &[1, 2, 3]);
}
