//! `Font`.

use crate::ooxml::Node;
use crate::protocol::{Api, Args, Reply, Result, done, object, value};
use crate::word::WordDocument;
use crate::word::range::{Part, Range, Span};

enum Font {
    OfParagraph(Node),
    OfRange(Range),
}

impl Font {
    fn span(&self, doc: &WordDocument) -> Result<Span> {
        match self {
            Self::OfParagraph(paragraph) => doc.span_of(*paragraph, *paragraph, Part::Whole),
            Self::OfRange(range) => Ok(range.span()),
        }
    }

    fn get(&self, doc: &WordDocument, name: &str) -> Result<Reply> {
        value(doc.emphasis(self.span(doc)?, name)?)
    }

    fn set(&self, doc: &mut WordDocument, name: &str, args: &Args) -> Result<Reply> {
        doc.set_emphasis(self.span(doc)?, name, args.get(0)?)?;
        done()
    }
}

pub fn define(api: &mut Api<WordDocument>) {
    api.class::<Node>("Paragraph").get("font", |_, &paragraph| object(Font::OfParagraph(paragraph)));
    api.class::<Range>("Range").get("font", |_, range| object(Font::OfRange(range.clone())));
    api.class::<Font>("Font")
        .get("bold", |doc, font| font.get(doc, "w:b"))
        .set("bold", |doc, font, args| font.set(doc, "w:b", args))
        .get("italic", |doc, font| font.get(doc, "w:i"))
        .set("italic", |doc, font, args| font.set(doc, "w:i", args));
}
