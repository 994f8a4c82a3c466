//! Word's part in running a script: recording its writes for Undo.
//!
//! The document is read before and after the writes. `pairing` finds which paragraphs have changed,
//! come or gone, and `difference` plans that as if a tool had meant to do it.

mod copy;
mod difference;
mod other_stories;
mod pairing;
mod recorder;

use std::rc::Rc;

use deskhand_tools::script::{self, Scripting};
use deskhand_tools::{Host, Tool};

use self::recorder::DocumentRecorder;
use crate::{APPLICATION, NEEDS, Word};

pub fn tool(word: &Word) -> Tool {
    let host = word.clone();
    script::tool(Scripting {
        office: word.office().clone(),
        application: APPLICATION,
        needs: NEEDS,
        text_reaches_out: |_, _| false,
        undoable: "text, paragraphs and their formats",
        new_recorder: Rc::new(move |_| Box::new(DocumentRecorder::new(host.clone()))),
    })
}
