//! One kind of change on one sheet. An edit is made of these.

use deskhand_base::Result;
use deskhand_base::changes::Fact;
use futures::future::try_join;
use serde::{Deserialize, Serialize};

use super::echo::Echo;
use super::patch::{Facet, Patch};
use super::pen::Pen;
use super::{Entries, Lines, Looks, lines, looks};
use crate::bindings::Range;
use crate::sheet::{RequestContext, Sheet, SheetRef};
use crate::things::{Site, Swap};
use deskhand_office::Class;

#[derive(Clone, Serialize, Deserialize)]
pub struct Part {
    /// Without a name for what belongs to the whole workbook.
    pub sheet: SheetRef,
    pub body: Body,
}

#[derive(Clone, Serialize, Deserialize)]
pub enum Body {
    Cells(Patch<Entries>),
    Looks(Patch<Looks>),
    Lines(Patch<Lines>),
    Thing(Swap),
}

/// A part as it was found in the workbook.
pub struct Measured {
    pub landed: Part,
    pub has_hidden_rows: bool,
    pub echo: Echo,
}

impl Part {
    pub fn on(sheet: &Sheet, body: Body) -> Self {
        Self { sheet: sheet.reference(), body }
    }

    pub fn cells(&self) -> Option<&Patch<Entries>> {
        if let Body::Cells(patch) = &self.body { Some(patch) } else { None }
    }

    pub fn swap(&self) -> Option<&Swap> {
        if let Body::Thing(swap) = &self.body { Some(swap) } else { None }
    }

    pub fn inverse(&self) -> Self {
        self.with(match &self.body {
            Body::Cells(patch) => Body::Cells(patch.inverse()),
            Body::Looks(patch) => Body::Looks(patch.inverse()),
            Body::Lines(patch) => Body::Lines(patch.inverse()),
            Body::Thing(swap) => Body::Thing(swap.inverse()),
        })
    }

    pub fn with(&self, body: Body) -> Self {
        Self { sheet: self.sheet.clone(), body }
    }

    pub fn is_empty(&self) -> bool {
        match &self.body {
            Body::Cells(patch) => patch.len() == 0,
            Body::Looks(patch) => patch.len() == 0,
            Body::Lines(patch) => patch.len() == 0,
            Body::Thing(swap) => swap.is_empty(),
        }
    }

    pub fn does_something(&self) -> bool {
        match &self.body {
            Body::Cells(patch) => patch.count_changes() > 0,
            Body::Looks(patch) => patch.count_changes() > 0,
            Body::Lines(patch) => patch.count_changes() > 0,
            Body::Thing(swap) => !swap.is_empty(),
        }
    }

    pub fn is_part_of(&self, whole: &Self) -> bool {
        match (&self.body, &whole.body) {
            (Body::Cells(part), Body::Cells(whole)) => part.is_part_of(whole),
            (Body::Looks(part), Body::Looks(whole)) => part.is_part_of(whole),
            (Body::Lines(part), Body::Lines(whole)) => part.is_part_of(whole),
            (Body::Thing(part), Body::Thing(whole)) => part.is_part_of(whole),
            _ => false,
        }
    }

    /// Cells are shown as a grid instead.
    pub fn facts(&self) -> Vec<Fact> {
        match &self.body {
            Body::Cells(_) => Vec::new(),
            Body::Looks(patch) => looks::facts(patch),
            Body::Lines(patch) => lines::facts(patch),
            Body::Thing(swap) => swap.facts(),
        }
    }

    pub async fn measure(&self, excel: &RequestContext) -> Result<Measured> {
        let (sheet, mut echo) = (|| excel.presume(&self.sheet), Echo::default());
        let (body, has_hidden_rows) = match &self.body {
            Body::Cells(patch) => {
                let sheet = &sheet();
                let found = try_join(
                    patch.measure(sheet, |planned, now| echo.hear(planned, now)),
                    hides_rows(sheet, patch),
                )
                .await?;
                (Body::Cells(found.0), found.1)
            }
            Body::Looks(patch) => {
                let sheet = &sheet();
                let found =
                    try_join(patch.measure(sheet, |_, _| ()), hides_rows(sheet, patch)).await?;
                (Body::Looks(found.0), found.1)
            }
            Body::Lines(patch) => (Body::Lines(patch.measure(&sheet(), |_, _| ()).await?), false),
            Body::Thing(swap) => {
                (Body::Thing(swap.measure(&Site::new(excel, &self.sheet)).await?), false)
            }
        };
        Ok(Measured { landed: self.with(body), has_hidden_rows, echo })
    }

    pub async fn write(
        &self,
        excel: &RequestContext,
        pen: &mut Pen,
        has_hidden_rows: bool,
    ) -> Result<()> {
        match &self.body {
            Body::Cells(patch) => {
                patch.write(&excel.presume(&self.sheet), pen, has_hidden_rows).await
            }
            Body::Looks(patch) => {
                patch.write(&excel.presume(&self.sheet), pen, has_hidden_rows).await
            }
            Body::Lines(patch) => patch.write(&excel.presume(&self.sheet), pen, false).await,
            Body::Thing(swap) => {
                pen.make_room(0).await.and_then(|_| swap.write(&Site::new(excel, &self.sheet)))
            }
        }
    }
}

async fn hides_rows<F: Facet>(sheet: &Sheet, patch: &Patch<F>) -> Result<bool> {
    let Some(area) = patch.area() else { return Ok(false) };
    Ok(sheet.ask(|| sheet.range(area).load(Range::ROW_HIDDEN)).await? != Some(false))
}
