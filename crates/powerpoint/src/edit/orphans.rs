//! Slides that an import may have left when the pane was closed before it learnt their ids.

use deskhand_base::Result;

use super::import::substance;
use super::swap::Swap;
use crate::deck::Deck;
use crate::snapshot;

/// The numbers of the slides that stand where these changes would put one, and read like it. Nothing proves that such
/// a slide is not the user's own, so none is ever deleted.
pub async fn lookalikes(deck: &Deck, swaps: &[&Swap]) -> Result<Vec<usize>> {
    let (file, mut found) = (snapshot::whole(deck).await?, Vec::new());
    for swap in swaps {
        let (trail, Some(state)) = (deck.follow(&swap.slide), &swap.states[1]) else { continue };
        let planned = state.open(deck, &trail, &file)?;
        // A copy arrives behind its original, and a new slide behind the one before it, which may be new too.
        let before = deck.with_id(&trail.id).or_else(|| deck.with_id(planned.follows.as_ref()?));
        let index = before
            .map_or(planned.follows.as_ref().and(found.last().copied()).unwrap_or(0), |it| {
                it.number
            });
        if let Some(slide) = deck.slides.get(index)
            && substance(&file.canvas(&slide.id)?) == substance(&planned.canvas)
        {
            found.push(slide.number);
        }
    }
    Ok(found)
}
