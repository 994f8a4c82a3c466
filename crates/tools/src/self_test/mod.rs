//! What a host declares for *Check this Office*: cases and probes, which the session runs in a
//! blank document.
//!
//! A case uses the real tools, and passes or fails. A probe asks Office something that no
//! documentation settles, and only reports the answer.

mod saved_file;

use deskhand_base::Result;
use deskhand_office::Requirement;
use futures::future::LocalBoxFuture;

pub use self::saved_file::SavedFile;

pub type Action<T> = Box<dyn Fn() -> LocalBoxFuture<'static, Result<T>>>;

fn action<H, T, F>(host: &H, act: impl Fn(H) -> F + 'static) -> Action<T>
where
    H: Clone + 'static,
    F: Future<Output = Result<T>> + 'static,
{
    let host = host.clone();
    Box::new(move || Box::pin(act(host.clone())))
}

pub struct Suite {
    pub document: Box<dyn BlankDocument>,
    pub cases: Vec<Case>,
    pub probes: Vec<Probe>,
}

/// What "blank" means for a host's document, and how to get there again.
pub trait BlankDocument {
    /// What keeps the document from being blank, such as "a table". It must see all that `clear`
    /// would remove.
    fn contents(&self) -> LocalBoxFuture<'_, Result<Vec<String>>>;

    /// What only the file shows, such as a header. It is asked once, at the start, if `contents`
    /// finds nothing.
    fn saved_contents(&self, file: &SavedFile) -> Result<Vec<&'static str>>;

    /// Takes out whatever a case or a probe has put in.
    fn clear(&self) -> LocalBoxFuture<'_, Result<()>>;
}

#[derive(Clone, Copy)]
pub struct ToolCall {
    pub tool: &'static str,
    /// The arguments as JSON.
    pub arguments: &'static str,
}

pub enum Setup {
    Tool(ToolCall),
    Code(Action<()>),
}

/// One call of a tool, in a blank document. If it makes edits, they are also undone and redone.
pub struct Case {
    pub name: &'static str,
    pub needs: Option<Requirement>,
    pub setup: Vec<Setup>,
    pub call: ToolCall,
    /// The call whose result is judged. Without one, it is the result of `call` itself.
    pub reader: Option<ToolCall>,
    pub expected: &'static [&'static str],
    pub refusal: Option<&'static str>,
}

impl Case {
    pub fn new(name: &'static str, tool: &'static str, arguments: &'static str) -> Self {
        let call = ToolCall { tool, arguments };
        Self {
            name,
            needs: None,
            setup: Vec::new(),
            call,
            reader: None,
            expected: &[],
            refusal: None,
        }
    }

    /// Adds a call to make first.
    pub fn given(mut self, tool: &'static str, arguments: &'static str) -> Self {
        self.setup.push(Setup::Tool(ToolCall { tool, arguments }));
        self
    }

    /// Adds something to do first that no tool does.
    pub fn after<H: Clone + 'static, F: Future<Output = Result<()>> + 'static>(
        mut self,
        host: &H,
        set_up: impl Fn(H) -> F + 'static,
    ) -> Self {
        self.setup.push(Setup::Code(action(host, set_up)));
        self
    }

    /// Names what the case needs besides its tools.
    pub fn needs(self, needs: Requirement) -> Self {
        Self { needs: Some(needs), ..self }
    }

    /// Expects each of `expected` in the result of a reading tool afterwards. Undo must bring back
    /// that tool's whole earlier result.
    pub fn shows(
        self,
        tool: &'static str,
        arguments: &'static str,
        expected: &'static [&'static str],
    ) -> Self {
        Self { reader: Some(ToolCall { tool, arguments }), expected, ..self }
    }

    /// Expects each of `expected` in the call's own result, for a tool that makes no edits.
    pub fn says(self, expected: &'static [&'static str]) -> Self {
        Self { expected, ..self }
    }

    /// Expects the tool to refuse the call, with these words.
    pub fn refused(self, words: &'static str) -> Self {
        Self { refusal: Some(words), ..self }
    }

    /// Every call that the case makes.
    pub fn calls(&self) -> impl Iterator<Item = ToolCall> {
        let given = self.setup.iter().filter_map(|step| match step {
            Setup::Tool(call) => Some(*call),
            Setup::Code(_) => None,
        });
        [self.call].into_iter().chain(self.reader).chain(given)
    }
}

pub struct Probe {
    pub name: &'static str,
    /// What the add-in assumes, in the words that `observe` would use for it.
    pub assumed: &'static str,
    pub needs: Option<Requirement>,
    pub by_hand: Option<&'static str>,
    pub observe: Action<String>,
}

impl Probe {
    /// `observe` starts in a blank document, and need not tidy up.
    pub fn new<H: Clone + 'static, F: Future<Output = Result<String>> + 'static>(
        name: &'static str,
        assumed: &'static str,
        host: &H,
        observe: impl Fn(H) -> F + 'static,
    ) -> Self {
        Self { name, assumed, needs: None, by_hand: None, observe: action(host, observe) }
    }

    pub fn needs(self, needs: Requirement) -> Self {
        Self { needs: Some(needs), ..self }
    }

    /// Adds the step by which a person can see what the pane cannot.
    pub fn by_hand(self, step: &'static str) -> Self {
        Self { by_hand: Some(step), ..self }
    }
}
