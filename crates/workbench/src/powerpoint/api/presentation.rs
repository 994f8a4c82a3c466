//! `Presentation`, `Slide`, whose state is its index, and masters and layouts.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use super::shape::ShapesOf;
use super::text::TextRange;
use super::{Item, List, collection, find, found};
use crate::powerpoint::slides::Page;
use crate::powerpoint::{Deck, Selection};
use crate::protocol::{Api, Args, Reply, Result, done, object, object_or_null, value};

impl Item for usize {
    fn has_id(&self, deck: &Deck, id: &str) -> bool {
        deck.slides[*self].page.has_id(id)
    }
}

impl Item for Page {
    fn has_id(&self, _: &Deck, id: &str) -> bool {
        self.has_id(id)
    }
}

/// The slides of the show, as they are whenever they are asked for.
struct Slides;

impl List for Slides {
    type Item = usize;

    fn items(&self, deck: &Deck) -> Vec<usize> {
        deck.order.clone()
    }
}

/// The slide comes last. By default it has the first layout of the last slide's master.
fn add_slide(deck: &mut Deck, _: &Slides, args: &Args) -> Result<Reply> {
    let options = args.json(0);
    let last_master = deck.order.last().map(|&slide| deck.slides[slide].master.id.as_str());
    let master_id = options["slideMasterId"].as_str().or(last_master);
    let is_named = |page: &Page, id: Option<&str>| id.is_none_or(|id| page.has_id(id));
    let master = found(deck.masters.iter().find(|master| is_named(&master.page, master_id)))?;
    let layout = master.layouts.iter().find(|own| is_named(own, options["layoutId"].as_str()));
    let layout = found(layout)?.clone();
    deck.add_slide(&layout, deck.order.len(), "")?;
    done()
}

pub fn define(api: &mut Api<Deck>) {
    api.class::<()>("Presentation")
        .get("slides", |_, _| object(Slides))
        .get("slideMasters", |deck, _| {
            object(Vec::from_iter(deck.masters.iter().map(|master| master.page.clone())))
        })
        .get("pageSetup", |_, _| object(()))
        .call("getSelectedSlides", |deck, _, _| object(deck.selection.slides.clone()))
        .call("getSelectedShapes", |deck, _, _| object(Vec::from_iter(deck.selection.shape)))
        .call("getSelectedTextRangeOrNullObject", |deck, _, _| {
            let holder = deck.selection.shape.and_then(|shape| deck.text_holder(shape).ok());
            object_or_null(
                holder
                    .zip(deck.selection.text.clone())
                    .map(|(holder, range)| TextRange::new(holder, Some(range))),
            )
        })
        .write("insertSlidesFromBase64", |deck, _, args| {
            deck.import(&args.get::<String>(0)?, args.get::<Option<_>>(1)?.unwrap_or_default())?;
            done()
        })
        .call("setSelectedSlides", |deck, _, args| {
            let ids = args.get::<Vec<String>>(0)?;
            let all = deck.order.clone();
            let slides =
                ids.into_iter().map(|id| found(find(deck, &all, id))).collect::<Result<_, _>>()?;
            deck.selection = Selection { slides, ..Selection::default() };
            done()
        });

    api.class::<()>("PageSetup")
        .get("slideWidth", |deck, _| value(deck.slide_size().0))
        .get("slideHeight", |deck, _| value(deck.slide_size().1));

    collection::<Slides>(api, "SlideCollection");
    api.class::<Slides>("SlideCollection").write("add", add_slide);
    collection::<Vec<usize>>(api, "SlideScopedCollection");
    api.class::<usize>("Slide")
        .id(|deck, &slide| value(&deck.slides[slide].page.id))
        .get("layout", |deck, &slide| object(deck.slides[slide].layout.clone()))
        .get("shapes", |deck, &slide| deck.place_of(slide).and_then(|_| object(ShapesOf(slide))))
        .write("moveTo", |deck, &slide, args| {
            deck.move_slide(slide, args.get(0)?).and_then(|()| done())
        })
        .write("applyLayout", |deck, &slide, args| {
            deck.apply_layout(slide, found(args.object(0)?)?).and_then(|()| done())
        })
        .write("delete", |deck, &slide, _| deck.delete_slide(slide).and_then(|()| done()))
        .call("getImageAsBase64", |deck, &slide, args| {
            value(
                BASE64_STANDARD
                    .encode(deck.picture(slide, args.get::<Option<_>>(0)?.unwrap_or_default())?),
            )
        })
        .call("exportAsBase64", |deck, &slide, _| {
            value(BASE64_STANDARD.encode(deck.export(slide)?))
        });

    collection::<Vec<Page>>(api, "SlideMasterCollection");
    collection::<Vec<Page>>(api, "SlideLayoutCollection");
    for class in ["SlideMaster", "SlideLayout"] {
        api.class::<Page>(class)
            .id(|_, page| value(&page.id))
            .get("name", |_, page| value(&page.name));
    }
    api.class::<Page>("SlideMaster").get("layouts", |deck, page| {
        object(
            found(deck.masters.iter().find(|master| master.page.root == page.root))?
                .layouts
                .clone(),
        )
    });
}
