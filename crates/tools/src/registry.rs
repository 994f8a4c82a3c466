//! A host's list of tools, and those of them that the model is offered.

use deskhand_base::model_types::ToolDefinition;
use deskhand_base::text::list;
use deskhand_base::{Failure, Result};

use crate::{Host, Tool};

/// Declares a host's own tools, in the order in which the model is told of them.
///
/// Each name is a file beside the caller, with `pub fn tool(host: &H) -> Tool` and
/// `pub fn cases(host: &H) -> Vec<Case>`. The macro gathers them as `own_tools` and `own_cases`.
#[macro_export]
macro_rules! tool_list {
    ($host:ty: $($name:ident,)+) => {
        $(mod $name;)+

        fn own_tools(host: &$host) -> Vec<$crate::Tool> {
            vec![$($name::tool(host)),+]
        }

        pub fn own_cases(host: &$host) -> Vec<$crate::self_test::Case> {
            [$($name::cases(host)),+].into_iter().flatten().collect()
        }
    };
}

/// The tools whose requirement set this Office has.
pub struct ToolRegistry {
    application: &'static str,
    tools: Vec<Tool>,
}

impl ToolRegistry {
    pub fn new(host: &dyn Host) -> Self {
        let mut tools = host.tools();
        tools.retain(|tool| host.office().supports(tool.needs));
        Self { application: host.info().name, tools }
    }

    pub fn definitions(&self) -> Vec<ToolDefinition> {
        self.tools.iter().map(|tool| tool.definition.clone()).collect()
    }

    pub fn get(&self, name: &str) -> Result<&Tool> {
        self.tools.iter().find(|tool| tool.definition.name == name).ok_or_else(|| {
            let names = list(self.tools.iter().map(|tool| tool.definition.name), usize::MAX);
            let application = self.application;
            Failure::invalid(format!("There is no tool “{name}” in this version of {application}."))
                .advise(format!("The tools are {names}."))
        })
    }
}
