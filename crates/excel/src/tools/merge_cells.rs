use deskhand_base::approval::Risk;
use deskhand_base::changes::Plan;
use deskhand_base::{Failure, Result};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::NEEDS;
use crate::a1::Area;
use crate::book::Book;
use crate::cell::Content;
use crate::draft::Draft;
use crate::edit::{Aspect, Body, BookEdit, KnownErrors, Looks, MOST_LOOKS, Patch};
use crate::sheet::Sheet;
use crate::terrain::Terrain;
use crate::things::{Merges, Swap};
use crate::writing::Writing;
use crate::{extras, grid};
use deskhand_tools::{About, Context, Tool};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Arguments {
    /// Or several, with commas.
    range: String,
    unmerge: Option<bool>,
    /// Allows losing all values but the top left one.
    discard: Option<bool>,
}

pub fn tool(excel: &crate::Excel) -> Tool {
    let about = About {
        name: "merge_cells",
        title: "Merge cells",
        description: "Merges or unmerges cells.",
        needs: NEEDS,
    };
    Tool::writes(about, Risk::Medium, excel, plan)
}

async fn plan(
    excel: crate::Excel,
    Arguments { range, unmerge, discard }: Arguments,
    context: Context,
) -> Result<Plan<BookEdit>> {
    let (book, unmerges) = (Book::open(&excel, &context).await?, unmerge == Some(true));
    let places = book.locate_each(&range, Some(false)).await?;
    grid::refuse_too_many_in(&places, MOST_LOOKS)?;
    let mut draft = Draft::calculating(&book, Some(KnownErrors::read(&book).await?));
    for (sheet, area) in places {
        let terrain = Terrain::read(sheet, area).await?;
        terrain.protection.allow("", "merging and unmerging")?;
        let mut edit = if unmerges {
            let mut edit = BookEdit::new(&book, sheet.reference(), None);
            edit.steady = Some(terrain.with_merges());
            edit
        } else {
            merging(&book, sheet, &terrain, discard == Some(true), &mut draft).await?
        };
        let after = Merges { area, merges: Vec::from_iter((!unmerges).then_some(area)) };
        edit.swap(Swap::new(Some(&Merges { area, merges: terrain.merges.clone() }), Some(&after)));
        edit.area = Some(terrain.with_merges());
        draft.push(sheet, edit);
    }
    let (label, unchanged) = if unmerges {
        ("Unmerge cells", "Nothing is merged there.")
    } else {
        ("Merge cells", "That is merged already.")
    };
    draft.finish(label.to_owned(), unchanged)
}

/// Empties the cells that will be covered, and watches the looks that Excel spreads over them.
async fn merging(
    book: &Book,
    sheet: &Sheet,
    terrain: &Terrain,
    may_discard: bool,
    draft: &mut Draft,
) -> Result<BookEdit> {
    let area: Area = terrain.area;
    if area.cells() == 1 {
        return Err(Failure::invalid(format!("{area} is one cell.")));
    }
    terrain.refuse_cut_merges().and_then(|()| terrain.refuse_pivots())?;
    let (writing, around) = Writing::over(book, sheet, area, |at, before| {
        Ok((at != area.first).then(|| before.holding(Content::Empty)))
    })
    .await?;
    if terrain.has_spills || around.tables.iter().any(|table| table.area.overlap(area).is_some()) {
        return Err(Failure::invalid(format!(
            "{area} overlaps a table or a spill, where cells cannot be merged."
        )));
    }
    if let Some(loss) = writing.displaced("discards") {
        if !may_discard {
            return Err(Failure::invalid(loss).advise(format!(
                "Only {} keeps its value. Move the others, or set discard.",
                area.first
            )));
        }
        draft.warnings.push(loss);
    }
    let mut edit = writing.finish(book, sheet, &around, draft).await?;
    draft.losses.extend(
        extras::attached(sheet, area).await?.into_iter().map(|what| format!("{what} may be gone")),
    );
    draft.losses.extend(
        (!terrain.merges.is_empty())
            .then(|| "the cells under earlier merges may be formatted otherwise".to_owned()),
    );
    edit.add(Body::Looks(Patch::watch(Looks(Aspect::all()), sheet, area).await?));
    Ok(edit)
}
