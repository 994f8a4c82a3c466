//! `docs/tools.md`, written from the tools' own declarations.

use deskhand::tools::{Host, Tool};
use deskhand::{excel, powerpoint, word};

const PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/tools.md");
const OPENING: &str = "# Tools

`cargo xtask docs` writes this page from the tools' declarations. The descriptions are those that the model gets, and `?`
marks an optional argument. A tool is offered only where Office has what it needs; [Installing](install.md) says which
version has what. [Changes](changes.md) says how they are shown and undone.
";

fn row(tool: &Tool) -> String {
    let (definition, labels) = (&tool.definition, &tool.labels);
    let is_required = |name: &String| {
        definition.schema["required"].as_array().is_some_and(|all| all.iter().any(|it| it == name))
    };
    let names = definition.schema["properties"].as_object().into_iter().flat_map(|all| all.keys());
    let arguments = Vec::from_iter(
        names.map(|name| format!("`{name}{}`", if is_required(name) { "" } else { "?" })),
    );
    let risk = if labels.changes_document || labels.has_outside_effects {
        format!("{:?}", labels.risk)
    } else {
        "Reads".to_owned()
    };
    let description =
        definition.description.replace('|', "\\|").replace('<', "\\<").replace('\n', " ");
    format!(
        "| `{}` | {risk} | {} | {description} | {} |\n",
        definition.name,
        tool.needs,
        arguments.join(" ")
    )
}

fn section(Host { name, tools, .. }: Host) -> String {
    let rows: String = tools.iter().map(row).collect();
    let page = format!("[Deskhand in {name}]({}.md) has the limits.", name.to_lowercase());
    format!(
        "\n## {name}\n\n{page}\n\n| Tool | Risk | Needs | Does | Arguments |\n|---|---|---|---|---|\n{rows}"
    )
}

#[test]
fn the_page_is_fresh() {
    let page = OPENING.to_owned()
        + &[word::host(), excel::host(), powerpoint::host()].map(section).concat();
    if std::env::var_os("REGENERATE").is_some() {
        std::fs::write(PATH, &page).unwrap();
    }
    assert!(
        std::fs::read_to_string(PATH).unwrap().replace('\r', "") == page,
        "docs/tools.md is stale: run `cargo xtask docs`"
    );
}
