//! The members of the `Word` namespace, one file for each family of classes.

mod comments;
mod content;
mod controls;
mod document;
mod fields;
mod font;
mod handle;
mod lists;
mod paragraph;
mod range;
mod review;
mod search;
mod sections;
mod stories;
mod styles;
mod tables;

use std::sync::Arc;

use super::WordDocument;
use super::positions::range::{Part, Span};
use crate::ooxml::Node;
use crate::protocol::{
    Api, Error, Members, Reply, Result, finish, object, object_or_null, objects,
};
use handle::Handle;

type Word = Api<WordDocument>;

pub fn define(api: &mut Word) {
    comments::define(api);
    content::define(api);
    controls::define(api);
    document::define(api);
    fields::define(api);
    font::define(api);
    lists::define(api);
    paragraph::define(api);
    range::define(api);
    review::define(api);
    search::define(api);
    sections::define(api);
    stories::define(api);
    styles::define(api);
    tables::define(api);
}

/// Opens a class whose members get the handle itself.
fn on_handle<'a>(api: &'a mut Word, class: &'static str) -> Members<'a, WordDocument, Handle> {
    api.class(class)
}

/// Opens a class whose members get its element, unless that has been deleted.
fn on_node<'a>(api: &'a mut Word, class: &'static str) -> Members<'a, WordDocument, Node> {
    api.handles(class, |doc, handle: &Handle| handle.node(doc))
}

/// Opens a class whose members get all of its text.
fn on_span<'a>(api: &'a mut Word, class: &'static str) -> Members<'a, WordDocument, Span> {
    api.handles(class, |doc, handle: &Handle| handle.span(doc, Part::Whole))
}

fn node(node: Node) -> Result<Reply> {
    object(Handle::Node(node))
}

fn range(doc: &WordDocument, span: Span) -> Result<Reply> {
    object(Handle::Range(doc.ranges.add(span)))
}

/// The reply of the member `name`, which gives the null object or else fails where nothing is
/// found.
fn found(name: &str, handle: Option<Handle>) -> Result<Reply> {
    if name.ends_with("OrNullObject") {
        object_or_null(handle)
    } else {
        object(handle.ok_or_else(Error::not_found)?)
    }
}

type List = dyn Fn(&mut WordDocument) -> Result<Vec<Handle>> + Send + Sync;

/// The state of a collection, which lists its items afresh for each load.
#[derive(Clone)]
struct Listing(Arc<List>);

impl Listing {
    fn of(
        nodes: impl Fn(&mut WordDocument) -> Result<Vec<Node>> + Send + Sync + 'static,
    ) -> Result<Reply> {
        object(Self(Arc::new(move |doc| Ok(nodes(doc)?.into_iter().map(Handle::Node).collect()))))
    }

    /// What `find` finds in all the text of `handle`.
    fn within(
        handle: &Handle,
        find: fn(&WordDocument, Span) -> Result<Vec<Node>>,
    ) -> Result<Reply> {
        let handle = handle.clone();
        Self::of(move |doc| find(doc, handle.span(doc, Part::Whole)?))
    }

    fn nodes(&self, doc: &mut WordDocument) -> Result<Vec<Node>> {
        (self.0)(doc)?.iter().map(|handle| handle.node(doc)).collect()
    }

    fn narrowed(
        &self,
        keeps: impl Fn(&WordDocument, Node) -> bool + Send + Sync + 'static,
    ) -> Result<Reply> {
        let all = self.clone();
        Self::of(move |doc| {
            Ok(all.nodes(doc)?.into_iter().filter(|node| keeps(doc, *node)).collect())
        })
    }
}

/// Opens a collection, with its items and its `getFirst`.
fn collection<'a>(api: &'a mut Word, class: &'static str) -> Members<'a, WordDocument, Listing> {
    let members = api.class::<Listing>(class).items(|doc, all| objects((all.0)(doc)?));
    ["getFirst", "getFirstOrNullObject"].into_iter().fold(members, |members, name| {
        members.call(name, move |doc, all, _| found(name, (all.0)(doc)?.into_iter().next()))
    })
}
