//! PowerPoint's part in running a script: recording its writes for Undo.
//!
//! The deck is read as a file before and after the writes, and the difference is planned as if a
//! tool had made it in a draft.

mod recorder;

use std::rc::Rc;

use deskhand_tools::script::{self, Scripting};
use deskhand_tools::{Host, Tool};

use self::recorder::DeckRecorder;
use crate::{NAME, NEEDS, PowerPoint};

pub fn tool(host: &PowerPoint) -> Tool {
    let own = host.clone();
    script::tool(Scripting {
        office: host.office().clone(),
        application: NAME,
        needs: NEEDS,
        text_reaches_out: |_, _| false,
        undoable: "slides, their shapes, text and formats",
        new_recorder: Rc::new(move |_| Box::new(DeckRecorder::new(own.clone()))),
    })
}
