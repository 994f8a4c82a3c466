//! The rules on which crate may depend on which, checked against the manifests.

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use crate::shell;

const HOSTS: [&str; 3] = ["deskhand-word", "deskhand-excel", "deskhand-powerpoint"];
const MAY_KNOW_ALL_HOSTS: [&str; 2] = ["deskhand", "deskhand-headless"];
const FREE_OF_THE_WEB: [&str; 2] = ["deskhand-agent", "deskhand-session"];

/// The beginnings of the names of crates that call JavaScript. `deskhand-office` needs them for
/// Office.js, and hides them from the crates that use it.
const JAVASCRIPT_CRATES: [&str; 2] = ["js-sys", "wasm-bindgen"];
/// The beginnings of the names of Leptos's crates, and of those that need a browser.
const BROWSER_CRATES: [&str; 7] =
    ["leptos", "reactive_", "tachys", "web-sys", "gloo", "idb", "wasm-streams"];

#[derive(Deserialize)]
struct Workspace {
    packages: Vec<Package>,
}

#[derive(Deserialize)]
struct Package {
    name: String,
    dependencies: Vec<Dependency>,
}

#[derive(Deserialize)]
struct Dependency {
    name: String,
    kind: Option<String>,
}

/// One line of a manifest.
#[derive(PartialEq)]
struct Edge<'a> {
    from: &'a str,
    to: &'a str,
}

pub fn check() -> Result<()> {
    let flags = ["metadata", "--no-deps", "--format-version", "1"];
    let metadata = shell::output(shell::command("cargo").args(flags))
        .context("`cargo metadata` cannot read the manifests")?;
    let workspace: Workspace = serde_json::from_str(&metadata)?;
    // A rule about a crate that has been renamed would hold without meaning anything.
    for name in HOSTS.iter().chain(&MAY_KNOW_ALL_HOSTS).chain(&FREE_OF_THE_WEB) {
        ensure!(workspace.find(name).is_some(), "the crates' rules name {name}, which is gone");
    }
    let violations = workspace.violations();
    ensure!(violations.is_empty(), "the crates' rules are broken:\n{}", violations.join("\n"));
    Ok(())
}

impl Workspace {
    fn violations(&self) -> Vec<String> {
        let mut violations = Vec::new();
        for package in &self.packages {
            let name = package.name.as_str();
            let edges = self.edges_from(package);
            let hosts: Vec<&str> = HOSTS
                .into_iter()
                .filter(|host| *host != name && edges.iter().any(|edge| edge.to == *host))
                .collect();
            let list = hosts.join(" and ");
            if HOSTS.contains(&name) && !hosts.is_empty() {
                violations.push(format!("{name} uses {list}, but no host may use another"));
            } else if hosts.len() > 1 && !MAY_KNOW_ALL_HOSTS.contains(&name) {
                violations.push(format!("{name} uses {list}, but may use only one host"));
            }

            for Edge { from, to } in edges {
                if FREE_OF_THE_WEB.contains(&name) && is_web_dependency(from, to) {
                    violations.push(format!("{from} uses {to}, but {name} must not need the web"));
                }
                if name == "workbench" && from == name && self.find(to).is_some() {
                    violations.push(format!("{name} uses {to}, but must share no code with it"));
                }
            }
        }
        violations
    }

    fn find(&self, name: &str) -> Option<&Package> {
        self.packages.iter().find(|package| package.name == name)
    }

    /// What `start` and its tests depend on, directly or through other crates of the workspace.
    fn edges_from<'a>(&'a self, start: &'a Package) -> Vec<Edge<'a>> {
        let mut edges = Vec::new();
        let mut unvisited = vec![start];
        while let Some(package) = unvisited.pop() {
            for dependency in &package.dependencies {
                let is_for_tests = dependency.kind.as_deref() == Some("dev");
                let edge = Edge { from: &package.name, to: &dependency.name };
                if (is_for_tests && package.name != start.name) || edges.contains(&edge) {
                    continue;
                }
                edges.push(edge);
                unvisited.extend(self.find(&dependency.name));
            }
        }
        edges
    }
}

fn is_web_dependency(from: &str, to: &str) -> bool {
    let is_one_of = |prefixes: &[&str]| prefixes.iter().any(|prefix| to.starts_with(prefix));
    is_one_of(&BROWSER_CRATES) || (is_one_of(&JAVASCRIPT_CRATES) && from != "deskhand-office")
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each manifest is `name: dependency dependency`, where `+` stands for `deskhand-`.
    #[track_caller]
    fn check(manifests: &[&str], expected: &[&str]) {
        let mut packages = Vec::new();
        for manifest in manifests {
            let manifest = manifest.replace('+', "deskhand-");
            let (name, dependencies) = manifest.split_once(':').unwrap();
            let dependencies = dependencies
                .split_whitespace()
                .map(|name| Dependency { name: name.to_owned(), kind: None })
                .collect();
            packages.push(Package { name: name.to_owned(), dependencies });
        }
        let violations = Workspace { packages }.violations();
        let found: Vec<_> = violations.iter().map(|line| line.replace("deskhand-", "+")).collect();
        assert_eq!(found, expected);
    }

    #[test]
    fn the_intended_layout_passes() {
        check(
            &[
                "deskhand: +word +excel +session leptos",
                "+headless: +word +excel workbench",
                "+session: +office",
                "+office: js-sys",
                "+reader: +word",
                "workbench: serde",
            ],
            &[],
        );
    }

    #[test]
    fn hosts_stay_apart() {
        check(
            &["+word: +tools", "+tools: +excel"],
            &["+word uses +excel, but no host may use another"],
        );
        check(
            &["+reader: +word +excel"],
            &["+reader uses +word and +excel, but may use only one host"],
        );
    }

    #[test]
    fn the_session_and_the_agent_stay_off_the_web() {
        check(&["+agent: js-sys"], &["+agent uses js-sys, but +agent must not need the web"]);
        check(
            &["+session: +office", "+office: js-sys leptos"],
            &["+office uses leptos, but +session must not need the web"],
        );
    }

    #[test]
    fn the_workbench_shares_no_code() {
        check(
            &["workbench: +ooxml", "+ooxml: zip"],
            &["workbench uses +ooxml, but must share no code with it"],
        );
    }
}
