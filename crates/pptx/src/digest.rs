//! Whether two slides look the same, however PowerPoint has spelt their XML.
//!
//! A digest is a text that is only ever compared with another. It is never shown.

use std::collections::BTreeMap;

use deskhand_ooxml::units::EMU_PER_POINT;
use deskhand_ooxml::{Attribute, Element, Xml};

use super::geometry::{FLIPS, is_flipped};
use super::{
    EffectiveFormat, Frame, NOTES_ID, Part, ResolvedShape, SlideXml, Target, chart, notes, rounded,
    text,
};

/// The state of proofing, and what PowerPoint works out by itself.
const INVISIBLE_ATTRIBUTES: [&str; 8] =
    ["dirty", "err", "smtClean", "lang", "altLang", "noProof", "fontScale", "lnSpcReduction"];
/// These elements mean the same whether they are empty or missing.
const OPTIONAL_WRAPPERS: [&str; 8] =
    ["rPr", "pPr", "tcPr", "bodyPr", "lstStyle", "spPr", "grpSpPr", "avLst"];

/// A digest of one element. Positions are left out, as is what an export can lack: tags, and links
/// to other slides. With `part`, a link counts by what it leads to, and otherwise by its id.
pub fn of_element(xml: &Xml, part: Option<&Part>) -> String {
    let is_skipped = matches!(xml.name(), "extLst" | "xfrm" | "custDataLst" | "externalData");
    if is_skipped || (part.is_some() && xml.attr("action") == Some("ppaction://hlinksldjump")) {
        return String::new();
    }
    let mut attributes: Vec<String> =
        xml.attributes.iter().filter_map(|attribute| of_attribute(attribute, part)).collect();
    attributes.sort();
    let mut content = attributes.concat() + &xml.text;
    // Neighboring runs with one format count as one run, as PowerPoint splits and joins them
    // freely.
    let mut last_run_format = None;
    for child in &xml.children {
        if child.is("r") {
            let format = child.child("rPr").map(|own| of_element(own, part)).unwrap_or_default();
            if last_run_format.as_ref() != Some(&format) {
                content += &format!("⟦{format}⟧");
            }
            content += child.child("t").map_or("", |words| &words.text);
            last_run_format = Some(format);
        } else {
            let is_field_result = xml.is("fld") && child.is("t");
            if !is_field_result && !child.is("endParaRPr") {
                content += &of_element(child, part);
            }
            last_run_format = None;
        }
    }
    let is_as_if_missing = match xml.name() {
        "txBody" => content == "p()",
        name => content.is_empty() && OPTIONAL_WRAPPERS.contains(&name),
    };
    if is_as_if_missing { String::new() } else { format!("{}({content})", xml.name()) }
}

fn of_attribute(Attribute { name, value }: &Attribute, part: Option<&Part>) -> Option<String> {
    if INVISIBLE_ATTRIBUTES.contains(&name.as_str())
        || name.starts_with("xmlns")
        || name.starts_with("mc:")
        || value.is_empty()
        || (name == "lvl" && value == "0")
    {
        return None;
    }
    match part {
        Some(part) if name.starts_with("r:") => match part.target(value)? {
            Target::Owned(owned) => {
                Some(format!("{name}={}{};", owned.media_key, of_element(&owned.xml, Some(owned))))
            }
            Target::External(address) => Some(format!("{name}={address};")),
            _ => None,
        },
        _ => Some(format!("{name}={value};")),
    }
}

/// A digest of an element without what [`of_effective_format`] covers, which looks the same whether
/// it is set or inherited.
fn of_structure(xml: &Xml, slide: &SlideXml) -> String {
    let mut xml = xml.clone();
    xml.visit(&mut |element| match element.name() {
        "rPr" => {
            for name in ["b", "i", "u", "sz"] {
                element.remove_attr(name);
            }
            element.remove_children("latin");
        }
        "pPr" | "bodyPr" | "tcPr" => {
            element.remove_attr("algn");
            element.remove_attr("anchor");
        }
        "gridCol" | "tr" => {
            for Attribute { value, .. } in &mut element.attributes {
                *value = rounded(value.parse().unwrap_or(0.0) / EMU_PER_POINT).to_string();
            }
        }
        _ => {}
    });
    of_element(&xml, Some(&slide.part))
}

/// A digest of a shape's place, and of the alignment and the fonts of its text.
fn of_effective_format(slide: &SlideXml, shape: &ResolvedShape) -> String {
    let flips = FLIPS.map(|flip| is_flipped(shape.xml, flip));
    let mut digest = format!("{} {} {flips:?}", shape.id, shape.frame);
    for holder in shape.holders() {
        let format = EffectiveFormat::new(slide, shape, holder.xml, holder.location.cell);
        digest += format.anchor().as_xml();
        let mut last_font = None;
        for paragraph in text::paragraphs(holder.xml).iter().filter(|own| !own.spans.is_empty()) {
            digest += format.alignment(paragraph).as_xml();
            for span in paragraph.spans.iter().filter(|span| !span.is_line_break()) {
                let font = format.font(paragraph, Some(span)).properties();
                if last_font.as_ref() != Some(&font) {
                    let values = font.each_ref().map(|property| property.xml_value());
                    digest += &format!("{}{values:?}", span.range.start);
                }
                last_font = Some(font);
            }
        }
    }
    digest
}

/// A digest of some shapes, among which the notes can be. With `None`, it is of the whole slide
/// with its layout and its notes.
pub fn of_slide(slide: &SlideXml, shape_ids: Option<&[String]>) -> String {
    of_chosen_shapes(slide, &slide.shapes(), shape_ids)
}

/// A digest of each shape that is in no group, and of the notes, by their ids.
pub fn of_each_shape(slide: &SlideXml) -> BTreeMap<String, String> {
    let mut digests = BTreeMap::<String, String>::new();
    let mut add = |id: &str, shapes: &[ResolvedShape]| {
        *digests.entry(id.to_owned()).or_default() +=
            &of_chosen_shapes(slide, shapes, Some(&[id.to_owned()]));
    };
    for shape_and_members in slide.shapes().chunk_by(|_, next| !next.groups.is_empty()) {
        add(shape_and_members[0].id, shape_and_members);
    }
    add(NOTES_ID, &[]);
    digests
}

fn of_chosen_shapes(slide: &SlideXml, shapes: &[ResolvedShape], ids: Option<&[String]>) -> String {
    let is_chosen =
        |shape: &&ResolvedShape| ids.is_none_or(|ids| ids.iter().any(|id| shape.is_within(id)));
    let mut pieces: Vec<String> =
        shapes.iter().filter(is_chosen).map(|shape| of_effective_format(slide, shape)).collect();
    pieces.sort();
    if let Some(ids) = ids {
        let chosen = ids.iter().filter_map(|id| shapes.iter().find(|shape| shape.id == id));
        pieces.extend(chosen.map(|shape| of_structure(shape.xml, slide)));
    } else {
        pieces.push(of_structure(&slide.part.xml, slide));
        pieces.push(slide.layout.key.name.clone());
        pieces.push(slide.layout.key.master_name.clone());
    }
    if ids.is_none_or(|ids| ids.iter().any(|id| id == NOTES_ID))
        && let Some(body) = notes::body(slide).and_then(|shape| shape.child("txBody"))
    {
        pieces.push(of_element(body, slide.part.owned_of_kind("notesSlide")));
    }
    pieces.concat()
}

pub fn look_same(one: &SlideXml, other: &SlideXml) -> bool {
    of_slide(one, None) == of_slide(other, None)
}

/// Like [`look_same`] for a slide and its copy, whose shapes may have other ids.
pub fn is_copy(copy: &SlideXml, original: &SlideXml) -> bool {
    let ids: BTreeMap<String, String> =
        copy.shape_ids(&|_| true).into_iter().zip(original.shape_ids(&|_| true)).collect();
    let mut copy = copy.clone();
    copy.part.renumber_shapes(&|id| ids.get(id).map_or(id, String::as_str).to_owned());
    look_same(&copy, original)
}

/// Whether two states of a shape, each on its own slide, have the same place and the same content.
pub fn is_same_shape(
    slide: &SlideXml,
    shape: &ResolvedShape,
    other_slide: &SlideXml,
    other: &ResolvedShape,
) -> bool {
    shape.frame.looks_same(other.frame)
        && of_element(shape.xml, Some(&slide.part))
            == of_element(other.xml, Some(&other_slide.part))
}

/// Whether two slides set the same formats and places on their shapes. Unlike [`look_same`], this
/// tells a value that is set from the same value when it is inherited.
pub fn set_same_values(one: &SlideXml, other: &SlideXml) -> bool {
    let content = |slide: &SlideXml| of_element(&slide.part.xml, Some(&slide.part));
    let own_frames = |slide: &SlideXml| -> Vec<bool> {
        slide.shapes().iter().map(|shape| Frame::of(shape.xml).is_some()).collect()
    };
    content(one) == content(other) && own_frames(one) == own_frames(other)
}

/// Whether two slides have as many shapes, the same words and the same chart data. An import has no
/// reason to change those. Texts with fields are left out, since PowerPoint fills fields in.
pub fn have_same_content(one: &SlideXml, other: &SlideXml) -> bool {
    let texts = |slide: &SlideXml| -> Vec<String> {
        let holders = slide.holders().into_iter().filter(|holder| holder.xml.find("fld").is_none());
        holders.map(|holder| text::plain(holder.xml)).filter(|text| !text.is_empty()).collect()
    };
    let charts = |slide: &SlideXml| -> Vec<chart::ChartData> {
        let parts = slide.shapes().into_iter().filter_map(|shape| chart::part(slide, shape.xml));
        parts.map(|part| chart::data(&part.xml)).collect()
    };
    one.shapes().len() == other.shapes().len()
        && texts(one) == texts(other)
        && charts(one) == charts(other)
}
