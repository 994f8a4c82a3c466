//! A range's formatting, sizes and rules, in words for the model.

use deskhand_base::Result;
use deskhand_base::limits::RESULT_LIMIT;
use deskhand_base::text::{Page, clip, list};

use super::a1::{Area, Position};
use super::band::Axis;
use super::edit::{Aspect, Facet, Lines, Look, Looks, spell};
use super::sheet::Sheet;
use super::things::{Conditional, Merges, Thing, Validation};

const MOST_READ: u32 = 4_000;

pub async fn describe(sheet: &Sheet, asked: Area) -> Result<String> {
    let whole = sheet.bounded(asked, false).await?.unwrap_or(asked.first.area());
    let (area, looks) = (whole.pieces(MOST_READ).next().unwrap_or(whole), Looks(Aspect::all()));
    let (cells, plain) =
        futures::try_join!(looks.read(sheet, area), looks.read(sheet, Area::ALL.last.area()))?;
    let (merges, conditional, validation, columns, rows) = futures::try_join!(
        Merges::within(area).on(sheet),
        Conditional::within(asked).on(sheet),
        Validation::within(whole).on(sheet),
        sizes(sheet, Axis::Columns, area),
        sizes(sheet, Axis::Rows, area),
    )?;
    let told = |look: &Look, is_told: &dyn Fn(usize, Aspect, &serde_json::Value) -> bool| {
        let values = looks
            .0
            .iter()
            .zip(look.values())
            .enumerate()
            .filter(|(index, (aspect, value))| is_told(*index, **aspect, value));
        Vec::from_iter(values.map(|(_, (aspect, value))| {
            format!("{} {}", aspect.name().to_lowercase(), spell(&value))
        }))
        .join(", ")
    };
    let (mut page, usual) = (Page::new(RESULT_LIMIT), plain[0].values());
    let font = told(&plain[0], &|_, aspect, _| {
        matches!(aspect, Aspect::FontName | Aspect::FontSize | Aspect::NumberFormat)
    });
    page.push(&format!("{}, {area}. Cells that are not listed have {font}.", sheet.title()));
    page.fill(
        [merges.line(), conditional.line(), validation.line(), columns, rows]
            .iter()
            .map(|line| clip(line, 2_000)),
    );

    let groups = groups(area, &cells);
    let lines = groups.iter().filter(|it| *it.0 != plain[0]).map(|(look, areas)| {
        format!(
            "{}: {}",
            list(areas.iter().map(Area::to_string), 40),
            told(look, &|index, _, value| *value != usual[index])
        )
    });
    let is_cut = page.fill(lines.clone()) < lines.count();
    let rest = whole
        .rows_from(area.last.row + 1)
        .map(|rest| format!("Not shown: {}.", rest.on(&sheet.name)));
    Ok(page.finish(if is_cut {
        Some("There are more formats. Read a smaller range.".to_owned())
    } else {
        rest
    }))
}

/// For each look, the rectangles that have it.
fn groups<T: PartialEq>(area: Area, cells: &[T]) -> Vec<(&T, Vec<Area>)> {
    let (placed, mut groups) =
        (Vec::from_iter(area.positions().zip(cells)), Vec::<(&T, Vec<Area>)>::new());
    for run in placed.chunk_by(|a, b| a.0.row == b.0.row && a.1 == b.1) {
        let (look, run) = (run[0].1, Area { first: run[0].0, last: run[run.len() - 1].0 });
        let index = groups.iter().position(|it| it.0 == look).unwrap_or(groups.len());
        groups.extend((index == groups.len()).then(|| (look, Vec::new())));
        let is_above = |it: &&mut Area| {
            it.first.column == run.first.column
                && it.last == Position { row: run.last.row - 1, ..run.last }
        };
        match groups[index].1.iter_mut().find(is_above) {
            Some(above) => above.last = run.last,
            None => groups[index].1.push(run),
        }
    }
    groups
}

async fn sizes(sheet: &Sheet, axis: Axis, area: Area) -> Result<String> {
    let (lines, heads) = (Lines::of(sheet, axis, true).await?, axis.band(area).heads());
    let sizes = lines.read(sheet, heads).await?;
    let told = |(line, areas): (_, Vec<Area>)| {
        format!(
            "{} {}",
            list(areas.iter().map(|it| axis.band(*it).area().to_string()), 20),
            lines.spell(line)
        )
    };
    Ok(format!(
        "{axis:?}: {}",
        Vec::from_iter(groups(heads, &sizes).into_iter().map(|(line, areas)| told((*line, areas))))
            .join("; ")
    ))
}

#[test]
fn cells_that_look_alike_form_rectangles() {
    let found = groups(Area::new(1, 1, 3, 3), b"hhhabbabb")
        .into_iter()
        .map(|(look, areas)| format!("{} {}", *look as char, areas[0]));
    assert_eq!(Vec::from_iter(found), ["h A1:C1", "a A2:A3", "b B2:C3"]);
}
