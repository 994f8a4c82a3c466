//! `list_masters`: the themes, and the layouts with their placeholders.

use deskhand_base::Result;
use deskhand_base::text::count;
use deskhand_tools::self_test::Case;
use deskhand_tools::{About, Context, Tool};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::describe::deck::theme;
use crate::describe::shapes::placeholder_kind;
use crate::describe::{paged, quoted_name};
use crate::model::pptx::{Layout, shapes_of};
use crate::read::{Deck, whole_file};
use crate::{NEEDS, PowerPoint};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Arguments {
    skip: Option<usize>,
}

pub fn tool(host: &PowerPoint) -> Tool {
    let about = About {
        name: "list_masters",
        title: "List the layouts",
        description: "Lists each master with its theme's fonts and colours, and its layouts with \
                      their placeholders.",
        needs: NEEDS,
    };
    Tool::reads(about, host, read)
}

async fn read(host: PowerPoint, Arguments { skip }: Arguments, _: Context) -> Result<String> {
    let file = whole_file(&Deck::open(&host).await?).await?;
    let by_master: Vec<_> = file.layouts.chunk_by(|one, next| one.has_same_master(next)).collect();
    let mut lines = Vec::new();
    for layouts in &by_master {
        let first = &layouts[0];
        lines.push(format!("Master {}: {}.", quoted_name(&first.key.master_name), theme(first)));
        lines.extend(layouts.iter().map(|layout| layout_line(layout)));
    }
    Ok(paged(&format!("The deck has {}.", count(by_master.len(), "master")), &lines, skip))
}

fn layout_line(layout: &Layout) -> String {
    let shapes = shapes_of(&layout.xml, &[&layout.master.xml]);
    let placeholders: Vec<String> = shapes
        .iter()
        .filter(|shape| !shape.is_header_footer())
        .filter_map(|shape| Some(format!("{} {}", placeholder_kind(shape)?, shape.frame)))
        .collect();
    let placeholders = if placeholders.is_empty() {
        "no placeholders".to_owned()
    } else {
        placeholders.join("; ")
    };
    format!("  Layout {}, id {}: {placeholders}", quoted_name(&layout.key.name), layout.key.id)
}

pub fn cases(_: &PowerPoint) -> Vec<Case> {
    let expected = &["1 master", "accent1 #", "Layout “"];
    vec![Case::new("List the layouts", "list_masters", "{}").says(expected)]
}
