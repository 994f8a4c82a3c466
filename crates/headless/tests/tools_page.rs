//! `docs/user/tools.md`, written from the tools' own declarations. `REGENERATE=1` rewrites it.

mod common;

use deskhand_tools::{Host, Tool};
use serde_json::Value;

use self::common::hosts;

const PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/user/tools.md");
const OPENING: &str = "# Tools

`cargo xtask docs` writes this page from the tools' declarations. The descriptions are those that \
the model gets, and `?`
marks an optional argument. A tool is offered only where Office has what it needs; \
[Versions of Office](versions.md) says which
version has what. [Changes](changes.md) says how they are shown and undone.
";
const TABLE_HEAD: &str = "| Tool | Risk | Needs | Does | Arguments |\n|---|---|---|---|---|\n";

fn arguments(schema: &Value) -> String {
    let required = schema["required"].as_array().cloned().unwrap_or_default();
    let names = schema["properties"].as_object().into_iter().flat_map(|fields| fields.keys());
    let marked = names.map(|name| {
        let mark = if required.contains(&name.as_str().into()) { "" } else { "?" };
        format!("`{name}{mark}`")
    });
    Vec::from_iter(marked).join(" ")
}

fn row(Tool { definition, labels, needs, .. }: &Tool) -> String {
    let risk = if labels.changes_document || labels.has_outside_effects {
        format!("{:?}", labels.risk)
    } else {
        "Reads".to_owned()
    };
    let description =
        definition.description.replace('|', "\\|").replace('<', "\\<").replace('\n', " ");
    let arguments = arguments(&definition.schema);
    format!("| `{}` | {risk} | {needs} | {description} | {arguments} |\n", definition.name)
}

fn section(host: &dyn Host) -> String {
    let name = host.info().name;
    let rows: String = host.tools().iter().map(row).collect();
    let link = format!("[Deskhand in {name}]({}.md) has the limits.", name.to_lowercase());
    format!("\n## {name}\n\n{link}\n\n{TABLE_HEAD}{rows}")
}

#[test]
fn the_page_is_fresh() {
    let page = OPENING.to_owned() + &hosts().map(|host| section(&*host)).concat();
    if std::env::var_os("REGENERATE").is_some() {
        std::fs::write(PATH, &page).unwrap();
    }
    let committed = std::fs::read_to_string(PATH).unwrap().replace('\r', "");
    assert!(committed == page, "docs/user/tools.md is stale: run `cargo xtask docs`");
}
