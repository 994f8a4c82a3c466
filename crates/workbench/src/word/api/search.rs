//! `search` and `SearchOptions`. office.js turns a plain object of options into a new `SearchOptions` and its setters.

use std::sync::{Mutex, MutexGuard, PoisonError};

use super::document::Body;
use crate::ooxml::Node;
use crate::protocol::{Api, Args, Error, Reply, Result, done, object};
use crate::word::WordDocument;
use crate::word::search::Options;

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

fn search(doc: &mut WordDocument, paragraphs: &[Node], args: &Args) -> Result<Reply> {
    let options = args.object::<SearchOptions>(1)?.map(|options| *options.lock()).unwrap_or_default();
    let (pattern, mut hits) = (args.get::<String>(0)?, Vec::new());
    for &paragraph in paragraphs {
        hits.extend(doc.search(paragraph, &pattern, options)?);
    }
    object(hits.into_iter().map(|hit| doc.ranges.add(hit)).collect::<Vec<_>>())
}

pub fn define(api: &mut Api<WordDocument>) {
    api.service::<SearchOptions>("Microsoft.WordServices.SearchOptions", "SearchOptions");
    api.class::<SearchOptions>("SearchOptions")
        .option("matchCase", |_, options, args| store(&mut options.lock().match_case, args))
        .option("matchPrefix", |_, options, args| store(&mut options.lock().match_prefix, args))
        .option("matchSuffix", |_, options, args| store(&mut options.lock().match_suffix, args))
        .option("matchWholeWord", |_, options, args| store(&mut options.lock().match_whole_word, args))
        .option("matchWildcards", |_, _, args| leave_off("matchWildcards", args))
        .option("ignorePunct", |_, _, args| leave_off("ignorePunct", args))
        .option("ignoreSpace", |_, _, args| leave_off("ignoreSpace", args));

    api.class::<Node>("Paragraph").call("search", |doc, &paragraph, args| {
        doc.place(paragraph)?;
        search(doc, &[paragraph], args)
    });
    api.class::<Body>("Body").call("search", |doc, _, args| {
        let pattern = args.get::<String>(0)?.replace("^^", "_");
        if pattern.strip_suffix("^p").unwrap_or(&pattern).contains("^p") {
            return Err(Error::lacks("a search across paragraphs"));
        }
        search(doc, &doc.paragraphs.clone(), args)
    });
}
