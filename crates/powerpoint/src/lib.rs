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

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use chrono::NaiveDate;
use deskhand_base::text::numbered;
use deskhand_base::{Failure, Result};
use deskhand_office::{Office, Requirement};
use deskhand_tools::self_test::Suite;
use deskhand_tools::{DocumentState, Editor, Host, HostInfo, Reference, Tool};
use futures::future::LocalBoxFuture;
use serde_json::Value;

use self::deck::Deck;
use self::edit::Edit;
use crate::bindings::Presentation;

const NAME: &str = "PowerPoint";
const NEEDS: Requirement = Presentation::NEEDS_SLIDES;

impl deskhand_office::Root for bindings::Presentation {
    const APPLICATION: &str = NAME;
    const NAME: &str = "presentation";
}

static INFO: HostInfo = HostInfo {
    name: NAME,
    needs: NEEDS,
    prompt: include_str!("prompt.md"),
    suggestions: &[
        "Fix the spelling on every slide",
        "Summarise this deck",
        "Check the layout of every slide",
    ],
};

/// PowerPoint with one open deck. Its clones share all that it remembers.
#[derive(Clone)]
pub struct PowerPoint {
    state: Rc<State>,
}

struct State {
    office: Office,
    hops: trail::Hops,
    attempt: RefCell<edit::import::Attempt>,
    is_heavy: Cell<bool>,
}

impl PowerPoint {
    pub fn new(office: Office) -> Self {
        let (hops, attempt, is_heavy) = Default::default();
        Self { state: Rc::new(State { office, hops, attempt, is_heavy }) }
    }

    fn supports(&self, requirement: Requirement) -> bool {
        self.state.office.supports(requirement)
    }
}

impl Host for PowerPoint {
    fn info(&self) -> &'static HostInfo {
        &INFO
    }

    fn office(&self) -> &Office {
        &self.state.office
    }

    fn limitations(&self) -> Option<&'static str> {
        lacks(self)
    }

    fn tools(&self) -> Vec<Tool> {
        tools::all(self)
    }

    fn editor(&self) -> &dyn Editor {
        self
    }

    fn read(&self, _today: NaiveDate) -> LocalBoxFuture<'_, Result<DocumentState>> {
        Box::pin(state::read(self))
    }

    fn references(&self, reply: &str) -> Vec<Reference> {
        numbered(reply, "slide").into_iter().map(Reference::from).collect()
    }

    fn go_to(&self, target: String) -> LocalBoxFuture<'_, Result<()>> {
        Box::pin(go_to(self, target))
    }

    fn self_test(&self) -> Suite {
        self_test::suite(self)
    }

    fn save_state(&self) -> Option<Value> {
        self.state.hops.save()
    }

    fn restore_state(&self, state: &Value) {
        self.state.hops.restore(state);
    }
}

fn lacks(host: &PowerPoint) -> Option<&'static str> {
    match edit::pen::level(host) {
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

async fn go_to(host: &PowerPoint, reference: String) -> Result<()> {
    if !host.supports(Presentation::NEEDS_SET_SELECTED_SLIDES) {
        return Err(Failure::invalid(
            "This version of PowerPoint does not let add-ins go to a slide.",
        ));
    }
    let deck = Deck::open(host).await?;
    let slide = deck
        .find(&deck.follow(&reference).id)
        .map_err(|_| Failure::invalid("The deck has no such slide now."))?;
    deck.root.set_selected_slides(std::slice::from_ref(&slide.id));
    deck.batch.send().await
}
