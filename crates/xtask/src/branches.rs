//! Does several sequences of steps side by side, and ends them all when one fails.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc;
use std::{panic, process, thread};

use anyhow::{Context, Result, anyhow};

use crate::{setup, shell};

static IS_ENDING: AtomicBool = AtomicBool::new(false);

pub struct Branch {
    /// The label before each line of its output.
    pub name: &'static str,
    pub work: fn() -> Result<()>,
}

/// The name of the branch that this thread works for.
pub fn current() -> Option<String> {
    match thread::current().name() {
        None | Some("main") => None,
        Some(name) => Some(name.to_owned()),
    }
}

/// Whether a branch has failed, after which whatever the others say is noise.
pub fn is_ending() -> bool {
    IS_ENDING.load(Ordering::Relaxed)
}

/// Returns when all branches have passed, or as soon as one has failed.
pub fn run(branches: impl IntoIterator<Item = Branch>) -> Result<()> {
    let (sender, outcomes) = mpsc::channel();
    for Branch { name, work } in branches {
        let sender = sender.clone();
        thread::Builder::new().name(name.to_owned()).spawn(move || {
            let outcome = panic::catch_unwind(work).unwrap_or_else(|_| Err(anyhow!("a panic")));
            sender.send(outcome.with_context(|| format!("in the branch `{name}`"))).ok();
        })?;
    }
    drop(sender);

    let outcome: Result<()> = outcomes.into_iter().collect();
    if outcome.is_err() {
        IS_ENDING.store(true, Ordering::Relaxed);
        setup::finish_installing();
        end_descendants();
    }
    outcome
}

/// Ends the programs that this process has started, and theirs, such as cargo's compilers.
fn end_descendants() {
    if cfg!(windows) {
        let script = format!(
            "Get-CimInstance Win32_Process -Filter 'ParentProcessId = {}' \
             | Where-Object ProcessId -ne $PID \
             | ForEach-Object {{ taskkill /T /F /PID $_.ProcessId }}",
            process::id()
        );
        shell::output(shell::command("powershell").args(["-NoProfile", "-Command", &script]));
    } else {
        let table = shell::output(shell::command("ps").args(["-A", "-o", "pid=", "-o", "ppid="]));
        let table = table.unwrap_or_default();
        let ids = descendants(&table, &process::id().to_string());
        shell::output(shell::command("kill").args(ids));
    }
}

/// Each line of `table` has the id of a process, and then the id of its parent.
fn descendants<'a>(table: &'a str, ancestor: &str) -> Vec<&'a str> {
    let mut found = Vec::new();
    for (id, parent) in table.lines().filter_map(|line| line.trim().split_once(' ')) {
        if parent.trim() == ancestor {
            found.push(id);
            found.extend(descendants(table, id));
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_children_and_their_children_are_ended() {
        let table = "1     0\n   10     1\n   11    10\n  110     1\n   12    11\n   13    10";
        assert_eq!(descendants(table, "10"), ["11", "12", "13"]);
    }
}
