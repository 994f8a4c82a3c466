//! Excel's part of *Check this Office*: what blank means, and how to get there again.
//!
//! Each tool has its cases in its own file. The probes and the clearing here are the only code
//! outside `apply` that writes, and they run only in a blank workbook.

mod probes;
pub mod setups;

use std::collections::BTreeMap;

use deskhand_base::Result;
use deskhand_base::text::count;
use deskhand_office::{Class, Collection};
use deskhand_tools::self_test::{BlankDocument, SavedFile, Suite};
use futures::future::LocalBoxFuture;

use crate::bindings::{NamedItem, Worksheet};
use crate::read::{Book, Protection, Used, overview};
use crate::{Excel, tools};

pub fn suite(excel: &Excel) -> Suite {
    Suite {
        document: Box::new(excel.clone()),
        cases: tools::own_cases(excel),
        probes: probes::all(excel),
    }
}

impl BlankDocument for Excel {
    fn contents(&self) -> LocalBoxFuture<'_, Result<Vec<String>>> {
        Box::pin(contents(self))
    }

    fn saved_contents(&self, file: &SavedFile) -> Result<Vec<&'static str>> {
        let headers_and_footers =
            ["oddHeader", "oddFooter", "evenHeader", "evenFooter", "firstHeader", "firstFooter"];
        let formatting = ["mergeCell", "conditionalFormatting", "dataValidation", "picture"];
        file.find(&[
            ("drawing", &["pic", "sp", "cxnSp", "graphicFrame"], "a picture or a shape"),
            ("comments", &["comment", "threadedComment"], "a comment"),
            ("worksheet", &headers_and_footers, "a header or a footer"),
            ("worksheet", &formatting, "formatted cells"),
        ])
    }

    fn clear(&self) -> LocalBoxFuture<'_, Result<()>> {
        Box::pin(clear(self))
    }
}

/// A new workbook can have several sheets, so only what is on them counts.
async fn contents(excel: &Excel) -> Result<Vec<String>> {
    let book = Book::open_outside_call(excel).await?;
    let (overviews, local_names) = futures::try_join!(overview::read(&book), book.local_names())?;
    let mut totals = BTreeMap::new();
    let mut add = |number: usize, noun: &'static str| {
        if number > 0 {
            *totals.entry(noun).or_insert(0) += number;
        }
    };
    let names = book.names.iter().chain(local_names.iter().flatten());
    add(names.filter(|name| name.is_visible).count(), "defined name");
    for overview in overviews {
        let sheet = overview.sheet;
        add(sheet.used_area(Used::ValuesOrFormats).await?.is_some().into(), "filled sheet");
        add(sheet.is_hidden().into(), "hidden sheet");
        add(Protection::read(sheet).await?.is_on().into(), "protected sheet");
        add(overview.tables.len(), "table");
        add(overview.charts.len(), "chart");
        add(overview.pivots.len(), "pivot table");
        add(overview.slicers.len(), "slicer");
    }
    Ok(totals.into_iter().map(|(noun, number)| count(number, noun)).collect())
}

/// Nothing is as blank as a new sheet, so the active one is exchanged for a new one of its name.
async fn clear(excel: &Excel) -> Result<()> {
    let Book { request, sheets, .. } = Book::open_outside_call(excel).await?;
    let worksheets = request.workbook.worksheets();
    let names = request.workbook.names();
    let load_active_id = worksheets.get_active_worksheet().load(Worksheet::ID);
    let (active_id, names) =
        request.batch.read((load_active_id, names.items(NamedItem::VISIBLE))).await?;
    let position = sheets.iter().position(|sheet| sheet.id == active_id).unwrap_or(0);
    let exchange = move || {
        for (name, is_visible) in names {
            if is_visible {
                name.delete();
            }
        }
        let new = worksheets.add(None);
        let old = &sheets[position];
        let added = sheets.iter().filter(|sheet| sheet.name.starts_with(setups::ADDED_SHEET));
        for sheet in added.chain([old]) {
            sheet.handle.delete();
        }
        new.set_name(&old.name);
        new.set_position(position as f64);
        new.activate();
    };
    request.batch.commit(exchange).await
}
