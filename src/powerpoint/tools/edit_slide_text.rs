use std::collections::HashMap;

use deskhand_core::agent::approval::Risk;
use deskhand_core::changes::Plan;
use deskhand_core::text::replace::{Replaced, Replacement, Replacer, Texts};
use deskhand_core::text::{Run, count};
use deskhand_core::{Failure, Result, ooxml};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::office::powerpoint::{self as api, TextRange};
use crate::powerpoint::deck::{Deck, Slide};
use crate::powerpoint::edit::{Spot, TextEdit};
use crate::powerpoint::runs::{self, Formatting};
use crate::powerpoint::shapes::{self, Content, Shape, Wanted};
use crate::tools::{About, Context, Id, Tool};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Arguments {
    edits: Vec<Requested>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Requested {
    /// Its number or its id.
    slide: Id,
    /// Looks only in this shape, table or group.
    shape_id: Option<Id>,
    /// Looks only in this row of a table, counted from 1.
    #[schemars(range(min = 1))]
    row: Option<usize>,
    /// Looks only in this column of a table, counted from 1.
    #[schemars(range(min = 1))]
    column: Option<usize>,
    /// Exactly as it stands. Empty only to fill one empty shape or cell.
    old_text: String,
    /// Plain text; a newline starts a paragraph like the one that it is in. Empty deletes.
    new_text: String,
    /// Changes every match on the slide, inside longer words too. Otherwise old_text must match exactly once.
    all: Option<bool>,
}

pub fn tool() -> Tool {
    let about = About {
        name: "edit_slide_text",
        title: "Edit slide text",
        description: "Replaces words in shapes, groups and tables, on any number of slides. Only the words that differ are \
                      touched, so formatting, bullets and links stay. All edits are matched against the text as it is \
                      now, and are applied together or not at all. A table cell with a link or mixed formatting cannot be edited.",
        needs: TextRange::NEEDS_GET_SUBSTRING,
    };
    Tool::writes(about, Risk::Medium, plan)
}

struct Spots<'a>(Vec<(Spot, &'a str)>);

impl Texts for Spots<'_> {
    fn text(&self, index: usize) -> &str {
        self.0[index].1
    }

    fn name(&self, index: usize) -> String {
        self.0[index].0.name()
    }
}

async fn plan(Arguments { edits }: Arguments, _: Context) -> Result<Plan<TextEdit>> {
    let deck = Deck::open().await?;
    let mut slides: Vec<&Slide> = edits.iter().filter_map(|edit| deck.find(&edit.slide.0).ok()).collect();
    slides.sort_by_key(|slide| slide.number);
    slides.dedup_by_key(|slide| slide.number);
    let shapes = shapes::read(&deck.batch, &slides, Wanted::Everything).await?;
    let all =
        slides.iter().zip(&shapes).flat_map(|(slide, shapes)| shapes.iter().flat_map(|shape| Spot::all(slide, shape)));
    let spots = Spots(all.collect());

    let mut replacer = Replacer::new(&spots, edits.len())?;
    Failure::of_batch(edits.iter().map(|edit| {
        let slide = deck.find(&edit.slide.0)?;
        add(&mut replacer, &spots, edit, slide, &shapes[slides.partition_point(|other| other.number < slide.number)])
    }))?;
    let formats = formats(&deck, &spots, replacer.changed().collect()).await?;
    let whole = |index| vec![Run { range: 0..spots.text(index).len(), is_link: false }];
    let replaced =
        replacer.finish(|index| formats.get(&index).map_or_else(|| whole(index), |format| format.runs.clone()))?;

    let edit = |Replaced { index, rewrite, .. }: &Replaced| TextEdit {
        spot: spots.0[*index].0.clone(),
        rewrite: rewrite.clone(),
    };
    let mut plan = Plan::new(format!("Edit {}", count(replaced.len(), "text")), replaced.iter().map(edit).collect());
    let is_mixed =
        |index: &usize| spots.0[*index].0.cell.is_some() && !formats.get(index).is_some_and(|it| it.is_uniform);
    let mixed: Vec<String> =
        replaced.iter().map(|it| it.index).filter(is_mixed).map(|index| spots.name(index)).collect();
    if !mixed.is_empty() {
        let cause = "PowerPoint can only replace a cell whole, which would lose a link or flatten the formatting of";
        return Err(Failure::invalid(format!("No edit was made. {cause} {}.", mixed.join("; ")))
            .advise("Send the other edits again, and tell the user what to change in those cells."));
    }
    plan.weigh(replaced.iter().filter(|it| formats.contains_key(&it.index)));
    if replaced.iter().any(|replaced| !formats.contains_key(&replaced.index)) {
        plan.loses("PowerPoint does not tell how this text is formatted, so replaced words may come back looking like their neighbours");
    }
    if formats.values().any(|format| format.has_fields) {
        plan.loses("a slide number or date that is typed over comes back as fixed text");
    }
    Ok(plan)
}

fn add(replacer: &mut Replacer<Spots>, spots: &Spots, edit: &Requested, slide: &Slide, shapes: &[Shape]) -> Result<()> {
    let chosen = edit.shape_id.as_ref().map(|id| shapes::find(shapes, &id.0, slide)).transpose()?;
    // Members follow their group, so one pass finds those of inner groups too.
    let mut within: Vec<&Shape> = Vec::new();
    for shape in shapes {
        if chosen.is_none_or(|chosen| chosen.id == shape.id)
            || within.iter().any(|group| Some(&group.id) == shape.group.as_ref())
        {
            within.push(shape);
        }
    }
    let is_meant = |spot: &Spot| {
        let (row, column) = spot.cell.map(|(row, column)| (row + 1, column + 1)).unzip();
        spot.slide_id == slide.id
            && within.iter().any(|shape| shape.id == spot.shape_id)
            && edit.row.is_none_or(|_| edit.row == row)
            && edit.column.is_none_or(|_| edit.column == column)
    };
    let scope: Vec<usize> = (0..spots.0.len()).filter(|&index| is_meant(&spots.0[index].0)).collect();
    let unreadable = within.iter().filter(|shape| shape.content == Content::Unreadable).count();
    let caveat = |failure: Failure| match unreadable {
        0 => failure,
        _ => failure.and(&format!("PowerPoint does not give the text of {} there.", count(unreadable, "shape"))),
    };
    if scope.is_empty() {
        return Err(caveat(
            Failure::invalid(format!("Nothing there on slide {} holds text.", slide.number))
                .advise("list_slide_shapes shows what does. Rows and columns count from 1."),
        ));
    }
    let replacement = Replacement::new(&edit.old_text, &edit.new_text, edit.all == Some(true))?;
    replacer
        .add(
            &replacement,
            &scope,
            "Quote more of the words around it, give shape_id (and row and column), or set all to true.",
        )
        .map_err(caveat)
}

/// The formatting of the spots `changed`, where it can be had.
async fn formats(deck: &Deck, spots: &Spots<'_>, changed: Vec<usize>) -> Result<HashMap<usize, Formatting>> {
    let mut formats = HashMap::new();
    if !api::Slide::NEEDS_EXPORT_AS_BASE64.is_met() {
        return Ok(formats);
    }
    // One slide at a time, as each export carries its pictures and its master.
    for indexes in changed.chunk_by(|&a, &b| spots.0[a].0.slide_number == spots.0[b].0.slide_number) {
        let slide = &deck.slides[spots.0[indexes[0]].0.slide_number - 1];
        let Ok(xml) = deck.batch.read(slide.handle.export_as_base64()).await.and_then(|file| runs::slide_xml(&file))
        else {
            continue;
        };
        let tree = ooxml::parse(&xml)?;
        for &index in indexes {
            let (spot, text) = &spots.0[index];
            let format = runs::formatting(tree.root(), &spot.shape_id, spot.cell).filter(|format| format.text == *text);
            formats.extend(format.map(|format| (index, format)));
        }
    }
    Ok(formats)
}
