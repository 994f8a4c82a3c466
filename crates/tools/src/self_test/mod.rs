//! *Check this Office*: each host's table of cases and probes, which runs in a blank document.
//!
//! A case uses the real tools, and passes or fails. A probe asks Office something that no document settles, and only
//! reports the answer.

mod report;
mod run;
mod saved;

use deskhand_core::Result;
use futures::future::LocalBoxFuture;

pub use self::report::{Finding, Report, Row};
pub use self::run::Runner;
pub use self::saved::Saved;
use super::Tool;
use crate::office::Requirement;

type Action<T> = Box<dyn Fn() -> LocalBoxFuture<'static, Result<T>>>;

fn action<T>(act: impl AsyncFn() -> Result<T> + Copy + 'static) -> Action<T> {
    Box::new(move || Box::pin(async move { act().await }))
}

pub struct Suite {
    /// All of the host's tools, offered here or not, so that a skipped case can say what it lacks.
    pub tools: Vec<Tool>,
    /// What keeps the document from being blank, such as "a table". It must see all that `clear` would remove.
    pub contents: fn() -> LocalBoxFuture<'static, Result<Vec<String>>>,
    /// What only the file shows, such as a header. It is asked once, at the start, if `contents` finds nothing.
    pub saved_contents: fn(&Saved) -> Result<Vec<&'static str>>,
    /// Takes out whatever a case or a probe has put in.
    pub clear: fn() -> LocalBoxFuture<'static, Result<()>>,
    pub cases: Vec<Case>,
    pub probes: Vec<Probe>,
}

/// A tool's name, and its arguments as JSON.
#[derive(Clone, Copy)]
struct Use(&'static str, &'static str);

enum Setup {
    Tool(Use),
    Code(Action<()>),
}

/// One call of a tool, in a blank document. If it makes edits, they are also undone and redone.
pub struct Case {
    pub name: &'static str,
    needs: Option<Requirement>,
    setup: Vec<Setup>,
    call: Use,
    /// Without one, the call's own result is judged.
    reader: Option<Use>,
    expected: &'static [&'static str],
    refusal: Option<&'static str>,
}

impl Case {
    pub fn new(name: &'static str, tool: &'static str, arguments: &'static str) -> Self {
        let call = Use(tool, arguments);
        Self { name, needs: None, setup: Vec::new(), call, reader: None, expected: &[], refusal: None }
    }

    /// A call to make first.
    pub fn given(mut self, tool: &'static str, arguments: &'static str) -> Self {
        self.setup.push(Setup::Tool(Use(tool, arguments)));
        self
    }

    /// Something to do first that no tool does.
    pub fn after(mut self, set_up: impl AsyncFn() -> Result<()> + Copy + 'static) -> Self {
        self.setup.push(Setup::Code(action(set_up)));
        self
    }

    /// What it needs besides its tools.
    pub fn needs(self, needs: Requirement) -> Self {
        Self { needs: Some(needs), ..self }
    }

    /// The result of this reading tool then holds each of `expected`. Undo must bring back its whole earlier result.
    pub fn shows(self, reader: &'static str, arguments: &'static str, expected: &'static [&'static str]) -> Self {
        Self { reader: Some(Use(reader, arguments)), expected, ..self }
    }

    /// For a tool that makes no edits: its own result holds each of `expected`.
    pub fn says(self, expected: &'static [&'static str]) -> Self {
        Self { expected, ..self }
    }

    /// The tool refuses the call, with these words.
    pub fn refused(self, words: &'static str) -> Self {
        Self { refusal: Some(words), ..self }
    }

    fn uses(&self) -> impl Iterator<Item = Use> {
        let given = self.setup.iter().filter_map(|step| if let Setup::Tool(call) = step { Some(*call) } else { None });
        [self.call].into_iter().chain(self.reader).chain(given)
    }
}

pub struct Probe {
    pub name: &'static str,
    /// In the words that `observe` would use for it.
    assumed: &'static str,
    needs: Option<Requirement>,
    by_hand: Option<&'static str>,
    observe: Action<String>,
}

impl Probe {
    /// `observe` starts in a blank document, and need not tidy up.
    pub fn new(
        name: &'static str,
        assumed: &'static str,
        observe: impl AsyncFn() -> Result<String> + Copy + 'static,
    ) -> Self {
        Self { name, assumed, needs: None, by_hand: None, observe: action(observe) }
    }

    pub fn needs(self, needs: Requirement) -> Self {
        Self { needs: Some(needs), ..self }
    }

    /// The step that shows what a pane cannot see.
    pub fn by_hand(self, step: &'static str) -> Self {
        Self { by_hand: Some(step), ..self }
    }
}

/// Every case names tools that exist, gives them JSON, and expects something.
#[cfg(test)]
pub(crate) fn assert_sound(suite: &Suite) {
    for case in &suite.cases {
        assert!(!case.expected.is_empty() || case.refusal.is_some(), "{} expects nothing", case.name);
        for Use(name, arguments) in case.uses() {
            assert!(suite.tools.iter().any(|tool| tool.definition.name == name), "{}: no {name}", case.name);
            assert!(serde_json::from_str::<serde_json::Value>(arguments).is_ok(), "{}: {arguments}", case.name);
        }
    }
}
