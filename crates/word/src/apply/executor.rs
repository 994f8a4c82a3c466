//! Measures and writes Word's edits.

use std::rc::Rc;

use deskhand_base::changes::JobControl;
use deskhand_base::changes::path::{Commit, Executor, Found};
use deskhand_base::{Failure, FailureKind, Result};

use super::pen::{Desk, Job, Pen, moved};
use super::{Act, Course, Edit, Map, blocks, dress, inlays, things, words};
use crate::Word;
use crate::live::Live;

impl Executor for Word {
    type Edit = Edit;
    type Target = Rc<Live>;

    async fn measure(
        &self,
        edits: &[Edit],
        _: &JobControl,
    ) -> Result<Vec<Option<Found<Edit, Rc<Live>>>>> {
        let live = Rc::new(Live::read(self).await?);
        let found = Map::new(&live.document).survey(edits)?.into_iter();
        Ok(found.map(|it| it.map(|(landed, _)| Found { landed, target: live.clone() })).collect())
    }

    async fn stage(
        &self,
        writes: Vec<(Edit, Rc<Live>)>,
        job_control: &JobControl,
    ) -> Result<Commit> {
        let Some(live) = writes.first().map(|(_, live)| live.clone()) else {
            return Ok(Box::pin(async { Ok(()) }));
        };
        let edits: Vec<Edit> = writes.into_iter().map(|(edit, _)| edit).collect();
        let is_on = live.document.is_tracking == Some(true);
        if edits.iter().any(|edit| edit.course == Course::Planned && edit.is_tracked != is_on) {
            let message = format!(
                "Track Changes was switched {} in the meantime.",
                if is_on { "on" } else { "off" }
            );
            return Err(Failure::new(FailureKind::Conflict, message).advise("Make the call again."));
        }
        let pen = Pen::new(live, job_control.clone());
        Ok(Box::pin(async move {
            let outcome = write(&pen, &edits).await;
            let restored = pen.put_down().await;
            outcome.and(restored)
        }))
    }
}

#[derive(Clone, Copy)]
enum Step {
    Things,
    Words,
    Blocks,
    /// New blocks get the styles and lists that their XML could not give them.
    Finish,
    Inlays,
    Looks,
    /// A style goes once nothing has it.
    Leftovers,
}

impl Step {
    fn takes(self, edit: &Edit) -> bool {
        match (self, &edit.act) {
            (Self::Things, Act::Swap(swap)) => !swap.removes_style(),
            (Self::Leftovers, Act::Swap(swap)) => swap.removes_style(),
            (Self::Finish, Act::Blocks(blocks)) => !blocks.sides[1].lines.is_empty(),
            (Self::Looks, Act::Words(words)) => words.looks[1].is_some(),
            (Self::Words, Act::Words(_))
            | (Self::Blocks, Act::Blocks(_))
            | (Self::Inlays, Act::Inlays(_))
            | (Self::Looks, Act::Dress(_)) => true,
            _ => false,
        }
    }

    async fn run(self, desk: &Desk<'_>, jobs: &[Job<'_>]) -> Result<()> {
        match self {
            Self::Things | Self::Leftovers => things::write(desk, jobs).await,
            Self::Words => words::write(desk, jobs).await,
            Self::Blocks => blocks::write(desk, jobs).await,
            Self::Finish => blocks::finish(desk, jobs).await,
            Self::Inlays => inlays::write(desk, jobs).await,
            Self::Looks => dress::write(desk, jobs).await,
        }
    }
}

/// Each step finds its places afresh, as the one before it may have moved them.
async fn write(pen: &Pen, edits: &[Edit]) -> Result<()> {
    for step in [
        Step::Things,
        Step::Words,
        Step::Blocks,
        Step::Finish,
        Step::Inlays,
        Step::Looks,
        Step::Leftovers,
    ] {
        if !edits.iter().any(|edit| step.takes(edit)) {
            continue;
        }
        let live = pen.read().await?;
        let desk = pen.desk(&live, edits.iter().map(|edit| edit.flow)).await?;
        let located =
            edits.iter().zip(desk.map.survey(edits)?).filter(|(edit, _)| step.takes(edit));
        let mut jobs: Vec<Job> = located
            .map(|(edit, found)| Ok((edit, found.ok_or_else(moved)?.1)))
            .collect::<Result<_>>()?;
        jobs.sort_by_key(|(_, range)| range.start);
        step.run(&desk, &jobs).await?;
    }
    Ok(())
}
