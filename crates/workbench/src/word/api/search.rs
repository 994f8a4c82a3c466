//! `search` and `SearchOptions`. office.js turns a plain object of options into a new
//! `SearchOptions` and its setters.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::{Handle, Listing, Word, on_handle};
use crate::protocol::{Args, Error, Reply, Result, done, object};
use crate::word::WordDocument;
use crate::word::positions::range::{Part, Span};
use crate::word::positions::search::Options;

#[derive(Default)]
struct SearchOptions(Mutex<Options>);

impl SearchOptions {
    fn lock(&self) -> MutexGuard<'_, Options> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn store(option: &mut bool, args: &Args) -> Result<Reply> {
    *option = args.get(0)?;
    done()
}

/// For an option that the workbench can only leave switched off.
fn leave_off(name: &str, args: &Args) -> Result<Reply> {
    if args.get(0)? { Err(Error::lacks(format!("SearchOptions.{name}"))) } else { done() }
}

fn search(doc: &mut WordDocument, handle: &Handle, args: &Args) -> Result<Reply> {
    let options =
        args.object::<SearchOptions>(1)?.map(|options| *options.lock()).unwrap_or_default();
    let pattern = args.get::<String>(0)?;
    let pieces = doc.pieces(handle.span(doc, Part::Whole)?)?;
    let codes = pattern.replace("^^", "_");
    if pieces.len() > 1 && codes.strip_suffix("^p").unwrap_or(&codes).contains("^p") {
        return Err(Error::lacks("a search across paragraphs"));
    }
    let mut hits = Vec::new();
    for piece in pieces {
        let offsets = piece.atoms.start..piece.atoms.end + usize::from(piece.has_mark);
        hits.extend(
            doc.search(Span::within(piece.paragraph, offsets), &pattern, options)?
                .into_iter()
                .map(|hit| doc.ranges.add(hit)),
        );
    }
    object(Listing(Arc::new(move |doc| {
        Ok(hits.iter().map(|hit| Handle::Range(doc.ranges.add(hit.span()))).collect())
    })))
}

pub fn define(api: &mut Word) {
    api.service::<SearchOptions>("Microsoft.WordServices.SearchOptions", "SearchOptions");
    api.class::<SearchOptions>("SearchOptions")
        .option("matchCase", |_, options, args| store(&mut options.lock().match_case, args))
        .option("matchPrefix", |_, options, args| store(&mut options.lock().match_prefix, args))
        .option("matchSuffix", |_, options, args| store(&mut options.lock().match_suffix, args))
        .option("matchWholeWord", |_, options, args| {
            store(&mut options.lock().match_whole_word, args)
        })
        .option("matchWildcards", |_, _, args| leave_off("matchWildcards", args))
        .option("ignorePunct", |_, _, args| leave_off("ignorePunct", args))
        .option("ignoreSpace", |_, _, args| leave_off("ignoreSpace", args));

    for class in ["Body", "Paragraph", "Range", "ContentControl", "Table"] {
        on_handle(api, class).call("search", search);
    }
}
