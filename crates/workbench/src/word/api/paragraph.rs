//! `Paragraph`, whose state is its `w:p`, and `ParagraphCollection`.

use crate::ooxml::Node;
use crate::protocol::{Api, Error, Result, done, object, objects, value};
use crate::word::WordDocument;
use crate::word::range::{Part, Range};

pub enum Paragraphs {
    OfBody,
    Of(Range),
}

impl Paragraphs {
    fn list<'a>(&self, doc: &'a WordDocument) -> Result<&'a [Node]> {
        match self {
            Self::OfBody => Ok(&doc.paragraphs),
            Self::Of(range) => doc.paragraphs_of(range.span()),
        }
    }
}

pub fn define(api: &mut Api<WordDocument>) {
    api.class::<Paragraphs>("ParagraphCollection")
        .items(|doc, paragraphs| objects(paragraphs.list(doc)?.iter().copied()))
        .call("getFirst", |doc, paragraphs, _| object(*paragraphs.list(doc)?.first().ok_or_else(Error::not_found)?));

    api.class::<Node>("Paragraph")
        .get("text", |doc, &paragraph| {
            doc.place(paragraph)?;
            value(doc.paragraph_text(paragraph))
        })
        .get("tableNestingLevel", |doc, &paragraph| {
            doc.place(paragraph)?;
            value(doc.xml().ancestors(paragraph).filter(|node| doc.xml().is(*node, "w:tbl")).count())
        })
        .call("getRange", |doc, &paragraph, args| {
            let span = doc.span_of(paragraph, paragraph, args.get::<Option<_>>(0)?.unwrap_or_default())?;
            object(doc.ranges.add(span))
        })
        .call("select", |doc, &paragraph, args| {
            let part = match args.get::<Option<String>>(0)?.as_deref() {
                Some("Start") => Part::Start,
                Some("End") => Part::End,
                _ => Part::Content,
            };
            doc.selection.set(doc.span_of(paragraph, paragraph, part)?);
            done()
        })
        .write("insertText", |doc, &paragraph, args| {
            let content = doc.ranges.add(doc.span_of(paragraph, paragraph, Part::Content)?);
            let inserted = doc.insert_text(&content, &args.get::<String>(0)?, args.get(1)?)?;
            object(doc.ranges.add(inserted))
        });
}
