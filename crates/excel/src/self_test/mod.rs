//! Excel's part of *Check this Office*: what blank means, and how to get there again.

mod cases;
mod probes;

use deskhand_base::Result;
use deskhand_base::changes::JobControl;
use deskhand_base::text::count;

use super::book::Book;
use super::sheet::RequestContext;
use super::terrain::Protection;
use super::{Excel, overview};
use crate::bindings::{NamedItem, Worksheet};
use deskhand_office::{Class, Collection};
use deskhand_tools::self_test::{BlankDocument, SavedFile, Suite};
use futures::future::LocalBoxFuture;

pub fn suite(excel: &Excel) -> Suite {
    Suite { document: Box::new(excel.clone()), cases: cases::all(), probes: probes::all(excel) }
}

impl BlankDocument for Excel {
    fn contents(&self) -> LocalBoxFuture<'_, Result<Vec<String>>> {
        Box::pin(contents(self))
    }

    fn saved_contents(&self, file: &SavedFile) -> Result<Vec<&'static str>> {
        saved_contents(file)
    }

    fn clear(&self) -> LocalBoxFuture<'_, Result<()>> {
        Box::pin(clear(self))
    }
}

async fn book(excel: &Excel) -> Result<Book> {
    Book::on(&RequestContext::open(&excel.office, &JobControl::default()).await?).await
}

/// A new workbook can have several sheets, so only what is on them counts.
async fn contents(excel: &Excel) -> Result<Vec<String>> {
    let book = book(excel).await?;
    let (overviews, local) = futures::try_join!(overview::read(&book), book.local_names())?;
    let names = book.names.iter().chain(local.iter().flatten()).filter(|name| name.is_visible);
    let mut found = vec![(names.count(), "defined name")];
    for (sheet, overview) in book.sheets.iter().zip(overviews) {
        found.extend([
            (usize::from(sheet.ask(|| sheet.load_used(false)).await?.is_some()), "filled sheet"),
            (usize::from(sheet.is_hidden()), "hidden sheet"),
            (usize::from(Protection::of(sheet).await?.is_on()), "protected sheet"),
            (overview.tables.len(), "table"),
            (overview.charts.len(), "chart"),
            (overview.pivots.len(), "pivot table"),
            (overview.slicers.len(), "slicer"),
        ]);
    }
    let mut totals = std::collections::BTreeMap::new();
    found
        .into_iter()
        .filter(|it| it.0 > 0)
        .for_each(|(number, noun)| *totals.entry(noun).or_insert(0) += number);
    Ok(totals.into_iter().map(|(noun, number)| count(number, noun)).collect())
}

fn saved_contents(file: &SavedFile) -> Result<Vec<&'static str>> {
    file.find(&[
        ("drawing", &["pic", "sp", "cxnSp", "graphicFrame"], "a picture or a shape"),
        ("comments", &["comment", "threadedComment"], "a comment"),
        (
            "worksheet",
            &["oddHeader", "oddFooter", "evenHeader", "evenFooter", "firstHeader", "firstFooter"],
            "a header or a footer",
        ),
        (
            "worksheet",
            &["mergeCell", "conditionalFormatting", "dataValidation", "picture"],
            "formatted cells",
        ),
    ])
}

/// Nothing is as blank as a new sheet, so the active one is exchanged for one of its name.
async fn clear(excel: &Excel) -> Result<()> {
    let Book { excel, sheets, .. } = book(excel).await?;
    let (worksheets, names) = (excel.root.worksheets(), excel.root.names());
    let loads =
        (worksheets.get_active_worksheet().load(Worksheet::ID), names.items(NamedItem::VISIBLE));
    let (active, names) = excel.batch.read(loads).await?;
    let position = sheets.iter().position(|sheet| sheet.id == active).unwrap_or(0);
    let exchange = move || {
        names.iter().filter(|it| it.1).for_each(|it| it.0.delete());
        let (new, old) = (worksheets.add(None), &sheets[position]);
        sheets
            .iter()
            .filter(|sheet| sheet.name.starts_with(cases::SHEET))
            .chain([old])
            .for_each(|sheet| sheet.handle.delete());
        new.set_name(&old.name);
        new.set_position(position as f64);
        new.activate();
    };
    excel.batch.commit(exchange).await
}
