use deskhand_base::Result;
use deskhand_base::text::count;
use schemars::JsonSchema;
use serde::Deserialize;

use super::paged;
use crate::PowerPoint;
use crate::deck::Deck;
use crate::file::items_of;
use crate::state::theme;
use crate::{NEEDS, snapshot, telling};
use deskhand_tools::self_test::Case;
use deskhand_tools::{About, Context, Tool};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Arguments {
    skip: Option<usize>,
}

pub fn tool(host: &PowerPoint) -> Tool {
    let about = About {
        name: "list_masters",
        title: "List the layouts",
        description: "Lists each master with its theme's fonts and colours, and its layouts with their placeholders.",
        needs: NEEDS,
    };
    Tool::reads(about, host, read)
}

async fn read(host: PowerPoint, Arguments { skip }: Arguments, _: Context) -> Result<String> {
    let (file, mut lines) = (snapshot::whole(&Deck::open(&host).await?).await?, Vec::new());
    let masters: Vec<_> =
        file.layouts.chunk_by(|a, b| std::rc::Rc::ptr_eq(&a.master, &b.master)).collect();
    for layouts in &masters {
        lines.push(format!(
            "Master {}: {}.",
            telling::name(&layouts[0].key.master),
            theme(&layouts[0])
        ));
        for layout in *layouts {
            let items = items_of(&layout.xml, &[&layout.master.xml]);
            let places = items.iter().filter(|it| it.role.is_some() && !it.is_furniture());
            let places =
                Vec::from_iter(places.map(|it| {
                    format!("{} {}", it.sort().trim_end_matches(" placeholder"), it.frame)
                }));
            let places =
                if places.is_empty() { "no placeholders".to_owned() } else { places.join("; ") };
            lines.push(format!(
                "  Layout {}, id {}: {places}",
                telling::name(&layout.key.name),
                layout.key.number
            ));
        }
    }
    Ok(paged(&format!("The deck has {}.", count(masters.len(), "master")), &lines, skip))
}

pub fn cases(_: &PowerPoint) -> Vec<Case> {
    vec![Case::new("List the layouts", "list_masters", "{}").says(&[
        "1 master",
        "accent1 #",
        "Layout “",
    ])]
}
