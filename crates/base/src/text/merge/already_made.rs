//! Which of our splices a text has already, because the user made them or a write was cut short.

use super::{footprint, relative};
use crate::text::align::{Alignment, Tokens, distance};
use crate::text::rewrite::spliced;
use crate::text::{Rewrite, Splice};

/// Each splice of a stretch costs three diffs of it. Above this many splices times bytes, they
/// count as made only if all of them are.
const MOST_COMPARED: usize = 100_000;

impl Rewrite {
    /// What is left to do, if the new text already has some of the splices.
    pub(super) fn without_made(&self, alignment: &Alignment) -> Option<Self> {
        let made = made_splices(alignment, self.splices());
        if !made.contains(&true) {
            return None;
        }
        let mut before = String::new();
        let mut rest = Vec::new();
        let mut at = 0;
        for (splice, is_made) in self.splices().iter().zip(made) {
            before.push_str(&self.before()[at..splice.range.start]);
            if is_made {
                before.push_str(&splice.text);
            } else {
                let range = before.len()..before.len() + splice.range.len();
                rest.push(Splice { range, ..splice.clone() });
                before.push_str(&self.before()[splice.range.clone()]);
            }
            at = splice.range.end;
        }
        before.push_str(&self.before()[at..]);
        Some(Self::new(&before, rest))
    }
}

/// Whether each splice is made. The texts are compared between words that neither side touched.
fn made_splices(alignment: &Alignment, splices: &[Splice]) -> Vec<bool> {
    let Alignment { old, new, early, .. } = alignment;
    let mut anchors = early.partners.clone();
    for token in splices.iter().flat_map(|splice| footprint(old, splice)) {
        anchors[token] = None;
    }
    let anchors = anchors.into_iter().enumerate().filter_map(|(token, partner)| {
        (!old.is_space(token) && alignment.is_certain(token)).then_some((token, partner?))
    });
    let mut made = Vec::new();
    let (mut old_start, mut new_start) = (0, 0);
    for (old_end, new_end) in anchors.chain([(old.len(), new.len())]) {
        let bytes = old.bytes(&(old_start..old_end));
        let inside = splices[made.len()..].iter().take_while(|next| next.range.end <= bytes.end);
        let inside: Vec<Splice> = inside.map(|splice| relative(splice, bytes.start)).collect();
        let now = &new.text[new.bytes(&(new_start..new_end))];
        made.extend(made_in_stretch(&old.text[bytes], now, &inside));
        (old_start, new_start) = (old_end + 1, new_end + 1);
    }
    made
}

/// A splice is made if it lies on a shortest way from `before` to `now`.
fn made_in_stretch(before: &str, now: &str, splices: &[Splice]) -> Vec<bool> {
    let are_all_made = spliced(before, splices) == now;
    if are_all_made || before == now || splices.len() * (before.len() + now.len()) > MOST_COMPARED {
        return vec![are_all_made; splices.len()];
    }
    let is_made = |splice: &Splice| {
        let after = spliced(before, std::slice::from_ref(splice));
        // A word that the user replaced is gone too, but that is not our deletion.
        let is_replaced =
            splice.text.is_empty() && Tokens::new(now).len() > Tokens::new(&after).len();
        !is_replaced && distance(before, &after) + distance(&after, now) == distance(before, now)
    };
    splices.iter().map(is_made).collect()
}
