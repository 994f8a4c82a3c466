//! Where the places between lines have gone, for what is to be put there.

use super::Whereabouts;
use super::anchors::{Pair, in_order};

/// The two ends of a place between lines, as the index that a line inserted there would get. They
/// differ if somebody has put lines into it. An end is `None` if the line beside it is unclear.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Gap {
    pub after_previous: Option<usize>,
    pub before_next: Option<usize>,
}

/// The gap before each line, and the one after the last. A neighbour that was deleted or moved away
/// is passed over.
pub(super) fn all(lines: &[Whereabouts], now_len: usize) -> Vec<Gap> {
    let pairs = lines.iter().enumerate();
    let pairs: Vec<Pair> =
        pairs.filter_map(|(then, line)| Some(Pair { then, now: line.index()? })).collect();
    let mut origins = vec![None; now_len];
    for pair in &pairs {
        if let Some(origin) = origins.get_mut(pair.now) {
            *origin = Some(pair.then);
        }
    }
    let mut gaps = Vec::new();
    let mut start = Pair { then: 0, now: 0 };
    for end in in_order(&pairs).into_iter().chain([Pair { then: lines.len(), now: now_len }]) {
        // After a sort, lines from above and below lie between the two that kept their order.
        let between = || start.now..end.now.min(now_len);
        let is_from_above = |&now: &usize| origins[now].is_some_and(|then| then < start.then);
        let is_from_below = |&now: &usize| origins[now].is_some_and(|then| then > end.then);
        let first = between().rfind(is_from_above).map_or(start.now, |now| now + 1);
        let last = between().skip(first - start.now).find(is_from_below).unwrap_or(end.now);

        let is_unclear = |&then: &usize| lines[then] == Whereabouts::Unclear;
        let first_unclear = (start.then..end.then).find(is_unclear);
        let last_unclear = (start.then..end.then).rfind(is_unclear);
        gaps.extend((start.then..=end.then).map(|index| Gap {
            after_previous: first_unclear.is_none_or(|unclear| index <= unclear).then_some(first),
            before_next: last_unclear.is_none_or(|unclear| index > unclear).then_some(last),
        }));
        start = end.next();
    }
    gaps
}
