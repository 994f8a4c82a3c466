//! PowerPoint. Its API tells little, so tools read the deck as a file, and write through the API wherever that can.

mod attached;
#[allow(dead_code, reason = "each member comes with its requirement set, used or not")]
mod bindings;
mod content;
mod deck;
mod draft;
mod edit;
mod export;
mod file;
#[cfg(not(target_arch = "wasm32"))]
pub mod fuzz;
mod pieces;
mod preview;
mod self_test;
mod snapshot;
mod state;
mod telling;
mod tools;
mod trail;
mod verify;

use deskhand_base::text::numbered;
use deskhand_base::{Failure, Result};

use self::deck::Deck;
use self::edit::Edit;
use crate::bindings::Presentation;
use deskhand_office::Requirement;
use deskhand_tools::Host;

const NAME: &str = "PowerPoint";
const NEEDS: Requirement = Presentation::NEEDS_SLIDES;

impl deskhand_office::Root for bindings::Presentation {
    const APPLICATION: &str = NAME;
    const NAME: &str = "presentation";
}

pub fn host() -> Host {
    Host {
        name: NAME,
        needs: NEEDS,
        lacks,
        prompt: include_str!("prompt.md"),
        suggestions: &[
            "Fix the spelling on every slide",
            "Summarise this deck",
            "Check the layout of every slide",
        ],
        tools: tools::all(),
        editor: Box::new(edit::Editor),
        read: || Box::pin(state::read()),
        references: |text| numbered(text, "slide"),
        go_to: |reference| Box::pin(go_to(reference)),
        switch: None,
        check: self_test::suite,
    }
}

fn lacks() -> Option<&'static str> {
    match edit::pen::level() {
        8.. => None,
        4.. => Some(
            "This version of PowerPoint does not let add-ins move slides or see them as pictures. A change to a table, \
             a group or a layout replaces the slide with a copy, which loses its links to and from other slides.",
        ),
        _ => Some(
            "This version of PowerPoint does not let add-ins see the selection, go to slides, move them or see them as \
             pictures. Every change replaces the slide with a copy, which loses its links to and from other slides.",
        ),
    }
}

async fn go_to(reference: String) -> Result<()> {
    if !Presentation::NEEDS_SET_SELECTED_SLIDES.is_met() {
        return Err(Failure::invalid(
            "This version of PowerPoint does not let add-ins go to a slide.",
        ));
    }
    let deck = Deck::open().await?;
    let slide = deck
        .find(&deck.follow(&reference).id)
        .map_err(|_| Failure::invalid("The deck has no such slide now."))?;
    deck.root.set_selected_slides(std::slice::from_ref(&slide.id));
    deck.batch.send().await
}
