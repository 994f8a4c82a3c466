use deskhand_base::approval::Risk;
use deskhand_base::changes::Plan;
use deskhand_base::text::{count, list};
use deskhand_base::{Failure, Result};
use futures::future::try_join_all;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::NEEDS;
use crate::a1::Area;
use crate::band::{Axis, Band};
use crate::book::Book;
use crate::cell::Content;
use crate::draft::Draft;
use crate::edit::survey::{Contents, Harm, Survey};
use crate::edit::{Aspect, BookEdit, Facet, KnownErrors, Looks, MOST_LOOKS, Shift};
use crate::sheet::Sheet;
use crate::terrain::{Protection, Terrain};
use crate::things::{Conditional, Filter, Site, Thing, Validation};
use crate::{extras, overview};
use deskhand_tools::{About, Context, Tool};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Arguments {
    /// One stretch: Sheet1!3:5 or Sheet1!B:C. For scattered rows, use transform_data.
    range: String,
}

pub fn tool(excel: &crate::Excel) -> Tool {
    let about = About {
        name: "delete_rows_columns",
        title: "Delete rows or columns",
        description: "Deletes whole rows or columns.",
        needs: NEEDS,
    };
    Tool::writes(about, Risk::High, excel, plan)
}

async fn plan(
    excel: crate::Excel,
    Arguments { range }: Arguments,
    context: Context,
) -> Result<Plan<BookEdit>> {
    let book = Book::open(&excel, &context).await?;
    let (sheet, area) = book.locate(&range).await?;
    let band = Band::of(area)?;
    let (shift, terrain, errors, survey, filter) = futures::try_join!(
        Shift::plan(sheet, band, false),
        Terrain::read(sheet, area),
        KnownErrors::read(&book),
        Survey::new(&book, sheet, band),
        async { Filter::read(&Site::of(sheet), &[Filter::of(None)]).await },
    )?;
    let is_filtered = filter.is_some_and(|filter| filter.area.overlap(area).is_some());
    refuse_obstacles(&survey, &terrain, is_filtered)?;

    let (mut draft, contents) = (Draft::calculating(&book, Some(errors)), survey.contents().await?);
    let mut edit = BookEdit::new(&book, sheet.reference(), Some(area));
    edit.remarks = harms(&survey, &contents).await?;
    draft.is_final = terrain.protection.is_on();
    draft.losses = losses(&survey, &terrain, &contents).await?;
    draft
        .losses
        .extend(is_filtered.then(|| "the filter may come back on another range".to_owned()));
    (edit.parts, edit.shift) = (survey.all(contents).await?, Some(shift));
    draft.push(sheet, edit);
    draft.finish(format!("Delete {}", count(band.count() as usize, band.axis.noun())), "")
}

fn refuse_obstacles(
    Survey { band, tables, .. }: &Survey,
    terrain: &Terrain,
    is_filtered: bool,
) -> Result<()> {
    let are_rows = band.axis == Axis::Rows;
    terrain
        .protection
        .allow(if are_rows { "allowDeleteRows" } else { "allowDeleteColumns" }, "deleting")?;
    terrain.refuse_locked().and_then(|()| terrain.refuse_pivots())?;
    if are_rows && terrain.has_hidden_rows && (is_filtered || !tables.is_empty()) {
        return Err(Failure::invalid(
            "Some of these rows are filtered out, and Excel would pass over them.",
        )
        .advise("Clear the filter first."));
    }
    match tables.iter().find(|it| {
        are_rows && it.has_header && band.has(it.area.first.row) && !band.area().covers(it.area)
    }) {
        Some(table) => Err(Failure::invalid(format!(
            "That would delete the header of the table {}.",
            table.name
        ))
        .advise("Leave it out, or unlist the table first.")),
        None => Ok(()),
    }
}

/// What becomes of the formulas and names that refer to the band.
async fn harms(survey: &Survey<'_>, contents: &Contents) -> Result<Vec<String>> {
    let mut harmed = Vec::from_iter(
        survey
            .names()
            .await?
            .into_iter()
            .map(|(_, name, harm)| (harm, format!("the name {}", name.name))),
    );
    for (sheet, patch) in
        contents.parts.iter().filter_map(|part| Some((&part.sheet, part.cells()?)))
    {
        let outside = patch
            .deltas()
            .filter(|it| sheet.id != survey.sheet.id || !survey.band.area().contains(it.at));
        harmed.extend(outside.filter_map(|it| {
            Some((
                survey.harm(it.before.content.formula()?, &sheet.name)?,
                it.at.area().on(&sheet.name),
            ))
        }));
    }
    let told = |(harm, verb): (Harm, &str)| {
        let places = Vec::from_iter(harmed.iter().filter(|it| it.0 == harm).map(|it| &it.1));
        (!places.is_empty()).then(|| {
            format!("This {verb} {}: {}.", count(places.len(), "formula"), list(places, 8))
        })
    };
    Ok([(Harm::Breaks, "leaves #REF! in"), (Harm::Shrinks, "shortens a range in")]
        .into_iter()
        .filter_map(told)
        .collect())
}

/// All that undo has no way to put back.
async fn losses(
    survey: &Survey<'_>,
    terrain: &Terrain,
    contents: &Contents,
) -> Result<Vec<String>> {
    let &Survey { book, sheet, band, .. } = survey;
    let mut losses = Vec::new();
    let mut lose = |names: Vec<String>, fate: &str| {
        losses.extend((!names.is_empty()).then(|| format!("{} {fate}", list(names, 4))))
    };
    let when = |applies: bool, what: &str| Vec::from_iter(applies.then(|| what.to_owned()));
    if let Some(used) = contents.used {
        let cells = || {
            contents
                .parts
                .last()
                .and_then(|part| part.cells())
                .into_iter()
                .flat_map(|patch| patch.deltas())
        };
        let formulas = Vec::from_iter(
            cells()
                .filter(|it| terrain.has_arrays && it.before.content.formula().is_some())
                .map(|it| it.at),
        );
        let (attached, rich_text, arrays) = futures::try_join!(
            extras::attached(sheet, used),
            extras::rich_text(sheet, used),
            extras::legacy_arrays(sheet, &formulas)
        )?;
        lose(attached, "would be gone");
        lose(
            when(
                !rich_text.is_empty(),
                &format!("the characters in {}", extras::named(&rich_text)),
            ),
            "would all be formatted alike",
        );
        lose(
            when(!arrays.is_empty(), &format!("the array formulas in {}", extras::named(&arrays))),
            "would come back as ordinary ones",
        );
        lose(
            when(
                cells().any(|it| matches!(it.before.content, Content::Rich(_))),
                "pictures and data types",
            ),
            "would come back as text",
        );
    }
    let is_vast = contents.used.is_some_and(|used| used.cells() > MOST_LOOKS)
        || u64::from(band.count()) > MOST_LOOKS;
    lose(when(is_vast, "the formatting of so many cells"), "would not come back");
    lose(
        when(!is_vast && has_own_format(sheet, band).await?, "formats of whole rows or columns"),
        "would come back only in the used range",
    );
    let has_hidden =
        if band.axis == Axis::Rows { terrain.has_hidden_rows } else { terrain.has_hidden_columns };
    lose(when(has_hidden, "what is hidden"), "may have another size when shown");
    lose(contents.arrays.clone(), "would keep a changed reference, or stop being an array formula");
    let is_cut = |it: &&crate::book::TableInfo| {
        band.axis == Axis::Columns
            || band.area().covers(it.body())
            || it.has_totals && band.has(it.area.last.row)
    };
    lose(
        survey.tables.iter().filter(is_cut).map(|it| format!("the table {}", it.name)).collect(),
        "may lose its filter, totals or calculated columns",
    );

    let overviews = overview::read(book).await?;
    let objects = overviews.into_iter().flat_map(|it| [it.charts, it.pivots].concat());
    lose(
        objects.map(|name| format!("“{name}”")).collect(),
        "would keep any reference or place that this changes",
    );
    let rules = try_join_all(book.sheets.iter().map(|other| harms_rules(survey, other))).await?;
    lose(
        book.sheets
            .iter()
            .zip(rules)
            .filter(|it| it.1)
            .map(|it| format!("the rules on “{}”", it.0.name))
            .collect(),
        "would keep their changed ranges",
    );
    let others =
        contents.parts.iter().map(|part| book.excel.presume(&part.sheet)).collect::<Vec<_>>();
    let locks = try_join_all(others.iter().map(Protection::of)).await?;
    lose(
        others
            .iter()
            .zip(locks)
            .filter(|it| it.1.is_on())
            .map(|it| format!("“{}”", it.0.name))
            .collect(),
        "would have to be unprotected first",
    );
    Ok(losses)
}

/// Whether the band differs, beyond the used range, from the line that new ones would take after.
async fn has_own_format(sheet: &Sheet, band: Band) -> Result<bool> {
    let (looks, far) = (
        Looks(Aspect::all()),
        if band.axis == Axis::Rows {
            Area::ALL.column(Area::ALL.last.column)
        } else {
            Area::ALL.row(Area::ALL.last.row)
        },
    );
    let model = band.axis.line(if band.first > 1 { band.first - 1 } else { band.axis.length() });
    let ends =
        |band: Band| band.area().overlap(far).unwrap_or(far).corner(looks.piece(), looks.piece());
    let (own, model) =
        futures::try_join!(looks.read(sheet, ends(band)), looks.read(sheet, ends(model)))?;
    Ok(own.iter().any(|look| *look != model[0]))
}

/// Whether the band cuts a conditional format of `other`, or what one of its rules refers to.
async fn harms_rules(survey: &Survey<'_>, other: &Sheet) -> Result<bool> {
    let (conditional, blocks) = futures::join!(
        Conditional::within(Area::ALL).on(other),
        Validation::find(other, Area::ALL)
    );
    let (rules, Ok(blocks)) = (conditional?.rules, blocks) else { return Ok(true) };
    let is_cut = other.id == survey.sheet.id
        && rules.iter().flat_map(|rule| &rule.areas).any(|area| survey.band.cuts(*area));
    let mut texts =
        rules.iter().map(|rule| rule.told()).chain(blocks.iter().map(|block| block.told()));
    Ok(is_cut || texts.any(|text| survey.harm(&text, &other.name).is_some()))
}
