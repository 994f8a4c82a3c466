//! Planning new contents for cells. Every tool that enters something passes these checks.

use deskhand_base::text::count;
use deskhand_base::{Failure, Result};
use futures::future::{OptionFuture, try_join, try_join4};

use super::a1::{Area, Position};
use super::book::{Book, TableInfo};
use super::cell::{Cell, Content};
use super::draft::Draft;
use super::edit::{Aspect, Body, BookEdit, Builder, Entries, Looks, Patch, survey};
use super::grid::{self, Detail};
use super::sheet::{Sheet, area_of};
use super::terrain::Terrain;
use super::things::{self, Block, Validation};
use super::{extras, validity};

/// Collects cells row by row, noting on the way what they displace.
pub struct Writing {
    cells: Builder<Entries>,
    pub changed: usize,
    overwritten: usize,
    /// Among the overwritten.
    formulas: Vec<Position>,
    texts: Option<Area>,
    pictures: Vec<Position>,
    spilled: Vec<Position>,
    /// Excel wraps a cell that gets a line break.
    broken_lines: Option<Area>,
}

/// What there is in and around the area that is written.
pub struct Surroundings {
    pub terrain: Terrain,
    rules: Vec<Block>,
    pub tables: Vec<TableInfo>,
    /// Of a small area only.
    rich_text: Option<Vec<Position>>,
}

impl Surroundings {
    /// One round trip, which it can share with reading the cells.
    pub async fn read(book: &Book, sheet: &Sheet, area: Area) -> Result<Self> {
        let rich_text = async {
            OptionFuture::from(
                (area.cells() <= extras::FEW).then(|| extras::rich_text(sheet, area)),
            )
            .await
            .transpose()
        };
        let (terrain, rules, mut tables, rich_text) = try_join4(
            Terrain::read(sheet, area),
            Validation::find(sheet, area),
            book.table_infos(),
            rich_text,
        )
        .await?;
        tables.retain(|table| table.sheet == sheet.name);
        Ok(Self { terrain, rules, tables, rich_text })
    }
}

fn grow(area: &mut Option<Area>, at: Position) {
    *area = Area::around(area.iter().flat_map(|it| [it.first, it.last]).chain([at]));
}

impl Writing {
    pub fn new() -> Self {
        let (formulas, pictures, spilled) = Default::default();
        Self {
            cells: Builder::new(Entries),
            changed: 0,
            overwritten: 0,
            formulas,
            texts: None,
            pictures,
            spilled,
            broken_lines: None,
        }
    }

    /// Reads an area. `plan` gives what each cell is to hold, or `None` to skip it.
    pub async fn over(
        book: &Book,
        sheet: &Sheet,
        area: Area,
        mut plan: impl FnMut(Position, &Cell) -> Result<Option<Cell>>,
    ) -> Result<(Self, Surroundings)> {
        grid::refuse_too_many(area, grid::MOST_CELLS)?;
        let cells = async {
            let mut writing = Self::new();
            for piece in grid::pieces(sheet, area, grid::PIECE, "Reading cells") {
                for (at, before) in grid::read(sheet, piece, Detail::Values).await?.iter() {
                    plan(at, before)?.into_iter().for_each(|after| writing.put(at, before, after));
                }
            }
            Ok(writing)
        };
        try_join(cells, Surroundings::read(book, sheet, area)).await
    }

    pub fn put(&mut self, at: Position, before: &Cell, after: Cell) {
        if *before == after {
            return;
        }
        self.changed += 1;
        if before.content != after.content {
            self.overwritten += usize::from(before.content != Content::Empty);
            match before.content {
                Content::Formula(_) => self.formulas.push(at),
                Content::Text(_) => grow(&mut self.texts, at),
                Content::Rich(_) => self.pictures.push(at),
                _ => self.spilled.extend(before.is_spilled().then_some(at)),
            }
            if matches!(&after.content, Content::Text(text) if text.contains('\n')) {
                grow(&mut self.broken_lines, at);
            }
        }
        self.cells.push(at, before.clone(), after);
    }

    /// "This overwrites 3 cells that hold data, among them 1 formula."
    pub fn displaced(&self, verb: &str) -> Option<String> {
        let formulas = match self.formulas.len() {
            0 => String::new(),
            all => {
                format!(", among them {}: {}", count(all, "formula"), extras::named(&self.formulas))
            }
        };
        (self.overwritten > 0).then(|| {
            format!("This {verb} the data in {}{formulas}.", count(self.overwritten, "cell"))
        })
    }

    /// Refuses what cannot be written, and tells `draft` what the user should know.
    pub async fn finish(
        self,
        book: &Book,
        sheet: &Sheet,
        around: &Surroundings,
        draft: &mut Draft,
    ) -> Result<BookEdit> {
        let Self { cells, formulas, texts, pictures, spilled, broken_lines, .. } = self;
        let (patch, terrain) = (cells.finish(), &around.terrain);
        let mut edit = BookEdit::new(book, sheet.reference(), patch.area());
        let Some(area) = patch.area() else { return Ok(edit) };

        refuse_locked(sheet, terrain, &patch).await?;
        terrain.refuse_pivots()?;
        refuse_spills(sheet, &spilled, &formulas).await?;
        refuse_covered(&terrain.merges, &patch)?;
        let is_in_doubt = validity::check(book, sheet, &around.rules, &patch, draft).await?;
        edit.validated = is_in_doubt.then_some(area);
        draft.warn(
            terrain.has_hidden_rows || terrain.has_hidden_columns,
            "The range has hidden or filtered rows or columns.",
        );

        let mut rich_text = match (texts, &around.rich_text) {
            (None, _) => Vec::new(),
            (_, Some(known)) => known.clone(),
            (Some(texts), None) => extras::rich_text(sheet, texts).await?,
        };
        if !rich_text.is_empty() {
            let entered =
                patch.changes().filter(|it| it.before.content != it.after.content).map(|it| it.at);
            rich_text = entered.filter(|at| rich_text.binary_search(at).is_ok()).collect();
        }
        let arrays = if terrain.has_arrays {
            extras::legacy_arrays(sheet, &formulas).await?
        } else {
            Vec::new()
        };
        draft.losses.extend(extras::rich_text_loss(&rich_text));
        draft.losses.extend((!pictures.is_empty()).then(|| {
            format!(
                "the pictures or data types in {} would come back as text",
                extras::named(&pictures)
            )
        }));
        draft.losses.extend((!arrays.is_empty()).then(|| {
            format!(
                "the array formulas in {} would come back as ordinary ones",
                extras::named(&arrays)
            )
        }));

        if let Some(area) = broken_lines {
            edit.add(Body::Looks(Patch::watch(Looks(vec![Aspect::Wrap]), sheet, area).await?));
        }
        edit.add(Body::Cells(patch));
        for table in &around.tables {
            watch_growth(sheet, table, area, &mut edit).await?;
        }
        Ok(edit)
    }
}

async fn refuse_locked(sheet: &Sheet, terrain: &Terrain, patch: &Patch<Entries>) -> Result<()> {
    if !terrain.protection.is_on() || terrain.is_locked.is_some() {
        return terrain.refuse_locked();
    }
    let locks = Patch::watch(Looks(vec![Aspect::Protection]), sheet, terrain.area).await?;
    let mut locks = locks.deltas();
    let mut is_locked = |at| {
        locks
            .find(|it| it.at == at)
            .is_some_and(|it| it.before.values().iter().any(|it| it["locked"] == true))
    };
    if patch.changes().any(|delta| is_locked(delta.at)) { terrain.refuse_locked() } else { Ok(()) }
}

/// A spill may be written over only together with its formula.
async fn refuse_spills(sheet: &Sheet, spilled: &[Position], formulas: &[Position]) -> Result<()> {
    for some in spilled.chunks(extras::FEW as usize) {
        let parent =
            |at: &Position| area_of(sheet.range(at.area()).get_spill_parent_or_null_object());
        for (at, parent) in
            some.iter().zip(sheet.ask(|| Vec::from_iter(some.iter().map(parent))).await?)
        {
            if parent.is_none_or(|parent| formulas.binary_search(&parent.first).is_err()) {
                let parent =
                    parent.map_or("the top left cell of its spill".to_owned(), |it| it.to_string());
                return Err(Failure::invalid(format!(
                    "{at} is filled by a formula that spills into it, which a value there would break."
                ))
                .advise(format!("Change or clear that formula, in {parent}.")));
            }
        }
    }
    Ok(())
}

fn refuse_covered(merges: &[Area], patch: &Patch<Entries>) -> Result<()> {
    let entered = patch
        .changes()
        .take_while(|_| !merges.is_empty())
        .filter(|it| it.after.content != Content::Empty);
    let entered: Vec<Position> = entered.map(|it| it.at).collect();
    for merge in merges {
        let rest = &entered[entered.partition_point(|at| *at <= merge.first)..];
        if let Some(at) =
            rest.iter().take_while(|at| **at <= merge.last).find(|at| merge.contains(**at))
        {
            return Err(Failure::invalid(format!(
                "{at} lies under the merged cell {merge}, where nobody would see a value."
            ))
            .advise(format!("Write to {}, and skip the others with null.", merge.first)));
        }
    }
    Ok(())
}

/// A table takes in what is written right under or beside it, and fills in its headers and calculated columns.
async fn watch_growth(
    sheet: &Sheet,
    table: &TableInfo,
    written: Area,
    edit: &mut BookEdit,
) -> Result<()> {
    let Area { first, last } = table.area;
    let under = Area::new(last.row + 1, first.column, last.row + 1, last.column).overlap(written);
    let beside = Area::new(first.row, last.column + 1, last.row, last.column + 1).overlap(written);
    let added = [
        under.map(|_| Area::new(last.row + 1, first.column, written.last.row, last.column)),
        beside.map(|_| Area::new(first.row, last.column + 1, last.row, written.last.column)),
    ];
    for area in added.into_iter().flatten() {
        let others = Patch::plan(Entries, sheet, area, |at, before| {
            Ok((!written.contains(at)).then(|| before.clone()))
        })
        .await?;
        edit.add(Body::Cells(others));
    }
    if under.or(beside).is_some() {
        edit.parts.push(
            survey::watch(&sheet.excel, &edit.sheet, things::Table::called(&table.name), &["area"])
                .await?,
        );
    }
    Ok(())
}
