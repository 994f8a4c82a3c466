//! Measuring and writing Excel's edits.

use deskhand_base::changes::path::{Commit, Executor, Found};
use deskhand_base::changes::{Edit, JobControl};
use deskhand_base::text::{count, list};
use deskhand_base::{Failure, FailureKind, Result};
use futures::future::{OptionFuture, try_join, try_join_all};

use super::echo::Echo;
use super::part::Measured;
use super::pen::Pen;
use super::survey::{self, Survey};
use super::{Aspect, Body, BookEdit, Looks, Part, Patch, Shift};
use crate::a1::Area;
use crate::book::Book;
use crate::sheet::{RequestContext, Sheet, SheetRef, areas_of};
use crate::things::Swap;

const PROBLEMS_NAMED: usize = 10;

pub struct Target {
    excel: RequestContext,
    /// The edit, with its sheets as they are now.
    edit: BookEdit,
    has_hidden_rows: bool,
}

struct Measurement {
    found: Found<BookEdit, Target>,
    echoes: Vec<Echo>,
}

impl Executor for crate::Excel {
    type Edit = BookEdit;
    type Target = Target;

    async fn measure(
        &self,
        edits: &[BookEdit],
        job_control: &JobControl,
    ) -> Result<Vec<Option<Found<BookEdit, Target>>>> {
        // Nearly always the sheets are as the edits remember them, and then listing them costs no round trip.
        if !edits.iter().any(BookEdit::is_about_its_sheet) {
            let (excel, presumed) = (
                RequestContext::open(&self.office, job_control).await?,
                Vec::from_iter(edits.iter().cloned().map(Some)),
            );
            match try_join(excel.sheets(), measure_all(&excel, presumed)).await {
                Ok((sheets, found)) if edits.iter().all(|edit| edit.knows(&sheets)) => {
                    return Ok(found);
                }
                Err(failure) if failure.kind != FailureKind::Host => return Err(failure),
                _ => {}
            }
        }
        let excel = RequestContext::open(&self.office, job_control).await?;
        let sheets = excel.sheets().await?;
        measure_all(&excel, edits.iter().map(|edit| edit.among(&sheets)).collect()).await
    }

    async fn stage(&self, writes: Vec<(BookEdit, Target)>, _: &JobControl) -> Result<Commit> {
        let targets: Vec<Target> = writes.into_iter().map(|(_, target)| target).collect();
        let Some(excel) = targets.first().map(|target| target.excel.clone()) else {
            return Ok(Box::pin(async { Ok(()) }));
        };
        for Target { edit, .. } in &targets {
            if let Some(shift @ Shift { inserts: false, .. }) = &edit.shift {
                refuse_new_losses(&excel, edit, shift).await?;
            }
        }
        Ok(Box::pin(async move {
            let mut pen = Pen::new(excel);
            let written = async {
                for target in &targets {
                    write(target, &mut pen).await?;
                }
                pen.send().await
            };
            written.await.map_err(|failure| {
                let has_formulas =
                    || targets.iter().any(|it| it.edit.changes().any(|delta| delta.after.content.formula().is_some()));
                let advice =
                    "If Excel refused an argument, a formula is probably not valid. Use English names and commas.";
                if failure.kind == FailureKind::Host && has_formulas() { failure.advise(advice) } else { failure }
            })
        }))
    }
}

impl BookEdit {
    /// It adds or deletes its sheet, which therefore need not be there.
    fn is_about_its_sheet(&self) -> bool {
        self.parts.iter().filter_map(Part::swap).any(Swap::adds_or_deletes_a_sheet)
    }

    fn knows(&self, sheets: &[Sheet]) -> bool {
        let is_known = |it: &SheetRef| {
            it.name.is_empty() || it.among(sheets).is_some_and(|sheet| sheet.reference() == *it)
        };
        is_known(&self.sheet) && self.parts.iter().all(|part| is_known(&part.sheet))
    }

    /// With today's ids and names for its sheets. One that is absent has no id. `None` where its place is gone.
    fn among(&self, sheets: &[Sheet]) -> Option<Self> {
        let find = |it: &SheetRef| match it.among(sheets) {
            Some(sheet) => Some(sheet.reference()),
            None if it.name.is_empty() => Some(SheetRef::default()),
            None => (*it == self.sheet && self.is_about_its_sheet())
                .then(|| SheetRef { id: String::new(), ..it.clone() }),
        };
        let mut edit = Self { sheet: find(&self.sheet)?, ..self.clone() };
        edit.parts.retain_mut(|part| find(&part.sheet).map(|sheet| part.sheet = sheet).is_some());
        for known in edit.known_errors.iter_mut() {
            known.0.retain_mut(|(it, _)| {
                it.among(sheets).map(|sheet| *it = sheet.reference()).is_some()
            });
        }
        Some(edit)
    }
}

async fn measure_all(
    excel: &RequestContext,
    edits: Vec<Option<BookEdit>>,
) -> Result<Vec<Option<Found<BookEdit, Target>>>> {
    let known = edits.iter().flatten().find_map(|edit| edit.known_errors.clone());
    let errors = async {
        OptionFuture::from(known.as_ref().map(|known| known.read_again(excel))).await.transpose()
    };
    let each =
        async |edit| if let Some(edit) = edit { measure(excel, edit).await } else { Ok(None) };
    let (mut all, errors) = try_join(try_join_all(edits.into_iter().map(each)), errors).await?;

    let changed: Vec<&Measurement> =
        all.iter().flatten().filter(|it| !it.found.landed.is_empty()).collect();
    let shift = changed
        .iter()
        .find_map(|it| Some((&it.found.landed.sheet, it.found.landed.shift.as_ref()?)));
    let new = known
        .as_ref()
        .zip(errors)
        .map(|(known, now)| known.new_in(&now, shift))
        .unwrap_or_default();
    let mut problems = Vec::new();
    let mut elsewhere = Vec::new();
    for (sheet, at) in new.iter().take(PROBLEMS_NAMED) {
        let written = changed
            .iter()
            .filter(|it| it.found.landed.sheet.id == sheet.id)
            .flat_map(|it| &it.echoes);
        let error = written
            .flat_map(|echo| &echo.errors)
            .find(|it| it.0 == *at)
            .map(|it| it.1.value().words());
        problems.push(format!(
            "{} now shows {}",
            at.area().on(&sheet.name),
            error.unwrap_or("an error")
        ));
        elsewhere.extend(error.is_none().then(|| at.area().on(&sheet.name)));
    }
    let more = new.len().saturating_sub(PROBLEMS_NAMED);
    problems.extend((more > 0).then(|| {
        format!("{} now show an error, as verify_workbook tells", count(more, "more cell"))
    }));

    if let Some(first) =
        all.iter_mut().flatten().map(|it| &mut it.found.landed).find(|it| !it.is_empty())
    {
        if !elsewhere.is_empty() {
            first.echo.insert(
                0,
                format!(
                    "{} in all, among them {}.",
                    count(new.len(), "new error"),
                    list(elsewhere, PROBLEMS_NAMED)
                ),
            );
        }
        first.problems.extend(problems);
        first.known_errors = known.clone();
    }
    Ok(all.into_iter().map(|it| it.map(|it| it.found)).collect())
}

async fn measure(excel: &RequestContext, edit: BookEdit) -> Result<Option<Measurement>> {
    let mut landed =
        BookEdit { action: None, known_errors: None, problems: Vec::new(), ..edit.clone() };
    let (mut echoes, mut has_hidden_rows) = (Vec::new(), false);
    let has_shifted = match &edit.shift {
        Some(shift) => match shift.is_there(&excel.presume(&edit.sheet)).await? {
            Some(is_there) => is_there == shift.inserts,
            None => return Ok(None),
        },
        None => false,
    };
    match &mut landed.shift {
        Some(shift) if has_shifted && shift.inserts => {
            let book = Book::on(excel).await?;
            let survey = Survey::new(&book, book.named(&edit.sheet.name)?, shift.band).await?;
            (landed.parts, shift.aftermath) = (survey.all(survey.contents().await?).await?, None);
        }
        Some(shift) if has_shifted => {
            shift.aftermath = Some(survey::aftermath(excel, &edit.sheet, shift, &edit.parts).await?)
        }
        Some(shift) if shift.inserts => (landed.parts, landed.shift) = (Vec::new(), None),
        _ => {
            let (parts, invalid) = try_join(
                try_join_all(edit.parts.iter().map(|part| measure_part(excel, part))),
                invalid_cells(excel, &edit),
            )
            .await?;
            (landed.parts, landed.shift) = (Vec::new(), None);
            for Measured { landed: part, has_hidden_rows: hides, echo } in parts {
                landed.parts.extend((!part.is_empty()).then_some(part));
                landed.echo.extend(echo.lines(edit.calendar, edit.action.is_none()));
                has_hidden_rows |= hides;
                echoes.push(echo);
            }
            let mut invalid = Vec::from_iter(invalid.iter().flat_map(|area| area.positions()));
            invalid.sort_unstable();
            let written =
                landed.changes().map(|delta| delta.at).take_while(|_| !invalid.is_empty());
            let refused = list(
                written.filter(|at| invalid.binary_search(at).is_ok()).map(|at| at.to_string()),
                PROBLEMS_NAMED,
            );
            if !refused.is_empty() {
                landed.problems.push(format!(
                    "On “{}”, the validation rule does not allow what is now in {refused}",
                    edit.sheet.name
                ));
                landed.echo.splice(0..0, landed.problems.clone());
            }
        }
    }
    Ok(Some(Measurement {
        found: Found { landed, target: Target { excel: excel.clone(), edit, has_hidden_rows } },
        echoes,
    }))
}

async fn measure_part(excel: &RequestContext, part: &Part) -> Result<Measured> {
    match part.swap().filter(|_| part.sheet.id.is_empty() && !part.sheet.name.is_empty()) {
        Some(swap) => Ok(Measured {
            landed: part.with(Body::Thing(swap.absent())),
            has_hidden_rows: false,
            echo: Echo::default(),
        }),
        None => part.measure(excel).await,
    }
}

async fn invalid_cells(excel: &RequestContext, edit: &BookEdit) -> Result<Vec<Area>> {
    let Some(area) = edit.validated else { return Ok(Vec::new()) };
    let sheet = excel.presume(&edit.sheet);
    sheet
        .ask(|| areas_of(sheet.range(area).data_validation().get_invalid_cells_or_null_object()))
        .await
}

/// The watched cells are as planned, but others may have been filled, or been made to refer to the band.
async fn refuse_new_losses(excel: &RequestContext, edit: &BookEdit, shift: &Shift) -> Result<()> {
    let book = Book::on(excel).await?;
    let now =
        Survey::new(&book, book.named(&edit.sheet.name)?, shift.band).await?.contents().await?;
    if survey::essence(&now.parts) == survey::essence(&edit.parts) {
        return Ok(());
    }
    Err(Failure::new(
        FailureKind::Conflict,
        format!("What is in {}, or refers to it, changed in the meantime.", shift.band),
    )
    .advise("Read it again, and respect the user's edit."))
}

async fn write(Target { excel, edit, has_hidden_rows }: &Target, pen: &mut Pen) -> Result<()> {
    let mut kept = Vec::new();
    if let Some(area) = edit.steady {
        pen.send().await?;
        let sheet = excel.presume(&edit.sheet);
        kept.push(Part::on(
            &sheet,
            Body::Looks(Patch::watch(Looks(Aspect::all()), &sheet, area).await?),
        ));
    }
    if edit.action.is_none() && edit.shift.is_none() {
        for part in &edit.parts {
            part.write(excel, pen, *has_hidden_rows).await?;
        }
    } else {
        pen.make_room(0).await?;
        edit.action.iter().for_each(|action| action.write(&excel.presume(&edit.sheet)));
        edit.shift.iter().for_each(|shift| shift.write(&excel.presume(&edit.sheet)));
    }
    // New lines take after their neighbours, so only what then still differs is written.
    let is_inserted = edit.shift.as_ref().is_some_and(|shift| shift.inserts);
    for part in edit.parts.iter().rev().filter(|_| is_inserted).chain(&kept) {
        pen.send().await?;
        let Measured { landed, has_hidden_rows, .. } = part.measure(excel).await?;
        if !landed.is_empty() {
            landed.inverse().write(excel, pen, has_hidden_rows).await?;
        }
    }
    Ok(())
}
