//! `ShapeFill`, `ShapeLineFormat`, `ShapeFont` and `ParagraphFormat`, and the formats of a
//! `TextFrame` and a `TableCell`.

use std::ops::Range;

use super::text::TextRange;
use crate::powerpoint::Deck;
use crate::powerpoint::format::{digits, ensure, fill, typeface};
use crate::powerpoint::geometry::EMUS_A_POINT;
use crate::powerpoint::shapes::Shape;
use crate::powerpoint::text::Holder;
use crate::protocol::{Api, Args, Error, Reply, Result, done, object, value};

/// Some of a text, or all of it.
pub type Stretch = (Holder, Option<Range<usize>>);

// The values of enums, as the API and as the file spell them.
pub const SIDES: [(&str, &str); 4] =
    [("Left", "l"), ("Center", "ctr"), ("Right", "r"), ("Justify", "just")];
pub const ANCHORS: [(&str, &str); 3] = [("Top", "t"), ("Middle", "ctr"), ("Bottom", "b")];
pub const UNDERLINES: [(&str, &str); 3] = [("None", "none"), ("Single", "sng"), ("Double", "dbl")];
pub const FITTINGS: [(&str, &str); 3] = [
    ("AutoSizeNone", "a:noAutofit"),
    ("AutoSizeTextToFitShape", "a:normAutofit"),
    ("AutoSizeShapeToFitText", "a:spAutoFit"),
];

/// The file's word for the value of an enum.
fn spelt(args: &Args, words: &[(&str, &'static str)]) -> Result<&'static str> {
    let given: String = args.get(0)?;
    words
        .iter()
        .find(|(name, _)| *name == given)
        .map(|(_, stored)| *stored)
        .ok_or_else(|| Error::lacks(format!("the format {given}")))
}

fn set_run(deck: &mut Deck, (holder, range): &Stretch, name: &str, value: &str) -> Result<Reply> {
    deck.format_runs(*holder, range.clone(), &|xml, run| xml.set_attribute(run, name, value))?;
    done()
}

fn align(deck: &mut Deck, (holder, range): &Stretch, args: &Args) -> Result<Reply> {
    let side = spelt(args, &SIDES)?;
    deck.format_paragraphs(*holder, range.clone(), "algn", side).and_then(|()| done())
}

fn indent(deck: &mut Deck, (holder, range): &Stretch, args: &Args) -> Result<Reply> {
    let level = Some(args.get::<u8>(0)?)
        .filter(|level| *level <= 8)
        .ok_or_else(|| Error::invalid_argument("There is no such level."))?;
    deck.format_paragraphs(*holder, range.clone(), "lvl", &level.to_string()).and_then(|()| done())
}

fn anchor(deck: &mut Deck, &holder: &Holder, args: &Args) -> Result<Reply> {
    let side = spelt(args, &ANCHORS)?;
    let owner = if deck.xml().is(holder.node, "a:tc") {
        deck.properties(holder)
    } else {
        deck.body_properties(holder)
    }?;
    deck.package.xml.set_attribute(owner, "anchor", side);
    done()
}

fn paint(deck: &mut Deck, holder: Holder, is_line: bool, color: Option<String>) -> Result<Reply> {
    let digits = color.as_deref().map(digits).transpose()?;
    let owner = if is_line { deck.outline(holder) } else { deck.properties(holder) }?;
    fill(&mut deck.package.xml, owner, digits.as_deref());
    deck.package.xml.remove_attribute(holder.node, "useBgFill");
    done()
}

pub fn define(api: &mut Api<Deck>) {
    let holder = |_: &mut Deck, &Shape { slide, node }: &Shape| object(Holder { slide, node });
    api.class::<Shape>("Shape").get("fill", holder).get("lineFormat", holder);
    api.class::<Holder>("ShapeFill")
        // A color of the theme has been read as black (OfficeDev/office-js#6443).
        .get("foregroundColor", |deck, holder| {
            let fixed = ["p:spPr", "a:tcPr"].iter().find_map(|own| {
                deck.xml().attribute_at(holder.node, &[own, "a:solidFill", "a:srgbClr"], "val")
            });
            value(format!("#{}", fixed.unwrap_or("000000")))
        })
        .write("setSolidColor", |deck, &holder, args| {
            paint(deck, holder, false, Some(args.get(0)?))
        })
        .write("clear", |deck, &holder, _| paint(deck, holder, false, None));
    api.class::<Holder>("ShapeLineFormat")
        .set("color", |deck, &holder, args| paint(deck, holder, true, Some(args.get(0)?)))
        .set("visible", |deck, &holder, args| {
            if !args.get::<bool>(0)? {
                return paint(deck, holder, true, None);
            }
            let line = deck.outline(holder)?;
            deck.package.xml.detach_children(line, "a:noFill");
            done()
        })
        .set("weight", |deck, &holder, args| {
            let points = Some(args.get::<f64>(0)?).filter(|points| (0.0..=1584.0).contains(points));
            let points =
                points.ok_or_else(|| Error::invalid_argument("The weight is out of range."))?;
            let line = deck.outline(holder)?;
            deck.package.xml.set_attribute(line, "w", &(points * EMUS_A_POINT).round().to_string());
            done()
        });

    api.class::<Holder>("TextFrame")
        .set("verticalAlignment", anchor)
        .set("wordWrap", |deck, &holder, args| {
            let wraps = args.get(0)?;
            let body = deck.body_properties(holder)?;
            deck.package.xml.set_attribute(body, "wrap", if wraps { "square" } else { "none" });
            done()
        })
        .set("autoSizeSetting", |deck, &holder, args| {
            let name = spelt(args, &FITTINGS)?;
            let body = deck.body_properties(holder)?;
            for (_, element) in FITTINGS.iter() {
                deck.package.xml.detach_children(body, element);
            }
            ensure(&mut deck.package.xml, body, name, &["prstTxWarp"]);
            done()
        });
    let stretch = |_: &mut Deck, range: &TextRange| object(range.stretch());
    api.class::<TextRange>("TextRange").get("font", stretch).get("paragraphFormat", stretch);
    api.class::<Holder>("TableCell")
        .get("fill", |_, &holder| object(holder))
        .get("font", |_, &holder| object((holder, None::<Range<usize>>)))
        .set("verticalAlignment", anchor)
        .set("horizontalAlignment", |deck, &holder, args| align(deck, &(holder, None), args))
        .set("indentLevel", |deck, &holder, args| indent(deck, &(holder, None), args));
    api.class::<Stretch>("ParagraphFormat")
        .set("horizontalAlignment", align)
        .set("indentLevel", indent);
    api.class::<Stretch>("ShapeFont")
        .set("bold", |deck, stretch, args| {
            set_run(deck, stretch, "b", if args.get(0)? { "1" } else { "0" })
        })
        .set("italic", |deck, stretch, args| {
            set_run(deck, stretch, "i", if args.get(0)? { "1" } else { "0" })
        })
        .set("underline", |deck, stretch, args| {
            set_run(deck, stretch, "u", spelt(args, &UNDERLINES)?)
        })
        .set("size", |deck, stretch, args| match args.get::<f64>(0)? {
            points @ 1.0..=4000.0 => {
                set_run(deck, stretch, "sz", &(points * 100.0).round().to_string())
            }
            _ => Err(Error::invalid_argument("The size is out of range.")),
        })
        .set("name", |deck, (holder, range), args| {
            let name = super::shape::writable(args)?;
            deck.format_runs(*holder, range.clone(), &|xml, run| typeface(xml, run, &name))
                .and_then(|()| done())
        })
        .set("color", |deck, (holder, range), args| {
            let digits = digits(&args.get::<String>(0)?)?;
            deck.format_runs(*holder, range.clone(), &|xml, run| fill(xml, run, Some(&digits)))
                .and_then(|()| done())
        });
}
