//! What the model has last been shown of the document's numbers.

use std::cell::RefCell;
use std::rc::Rc;

use deskhand_tools::Context;

use super::LoadedDocument;
use crate::edit::places::StoryOutline;
use crate::edit::stored::Surroundings;
use crate::model::{Document, Numbering, SeenNumbering};

#[derive(Default)]
pub struct Looks {
    last: RefCell<Option<Rc<Numbering>>>,
    /// The last look before the first write of the current reply, whose calls all come from it.
    before_reply: RefCell<Option<Rc<Numbering>>>,
    /// The body at the last look, which is what the links in a reply mean.
    body: RefCell<Option<StoryOutline>>,
}

impl Looks {
    /// Notes that the model is told of this reading.
    pub fn record(&self, document: &Document) {
        self.last.replace(Some(Rc::new(Numbering::of(document))));
        self.body.replace(Some(StoryOutline::of(document.body.iter())));
    }

    pub fn surroundings(&self) -> Option<Surroundings> {
        self.body.borrow().as_ref().map(Surroundings::of_body)
    }

    /// Notes the reading that goes with a new message.
    pub fn start(&self, document: &Document) {
        self.before_reply.take();
        self.record(document);
    }
}

impl LoadedDocument {
    /// The reading for a tool that tells the model of it.
    pub fn shown(self) -> Self {
        self.word.state.looks.record(&self.document);
        self
    }

    /// The reading for planning a call. It refuses the numbers that have changed since the model
    /// wrote that call.
    pub fn for_call(mut self, context: &Context) -> Self {
        let Looks { last, before_reply, .. } = &self.word.state.looks;
        let follows_own_writes = !context.written_in_reply.is_empty();
        if !follows_own_writes || before_reply.borrow().is_none() {
            before_reply.replace(last.borrow().clone());
        }
        let seen = before_reply.borrow().clone();
        self.document.seen = seen.map(|seen| SeenNumbering::new(seen, follows_own_writes));
        self
    }
}
