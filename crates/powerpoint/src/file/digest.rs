//! Whether two slides are the same to a reader, however PowerPoint has spelt them.

use std::collections::BTreeMap;

use super::dress::TRAITS;
use super::style::Setting;
use super::{Canvas, EMU, Item, Part, Spot, Target, Xml, notes, points, text};

/// Proofing state, and what PowerPoint works out by itself.
const UNSEEN: [&str; 8] =
    ["dirty", "err", "smtClean", "lang", "altLang", "noProof", "fontScale", "lnSpcReduction"];

/// Equal for elements that look the same. Positions are left out, as are what an export can lack: tags, and links to
/// other slides. `part` tells what relationships lead to.
pub fn spelling(xml: &Xml, part: Option<&Part>) -> String {
    let is_skipped = matches!(xml.name(), "extLst" | "xfrm" | "custDataLst" | "externalData");
    if is_skipped || (part.is_some() && xml.attr("action") == Some("ppaction://hlinksldjump")) {
        return String::new();
    }
    let is_seen = |(name, value): &&(String, String)| {
        !(UNSEEN.contains(&name.as_str())
            || name.starts_with("xmlns")
            || name.starts_with("mc:")
            || value.is_empty()
            || (name == "lvl" && value == "0"))
    };
    let attribute = |(name, value): &(String, String)| match part
        .filter(|_| name.starts_with("r:"))
        .map(|it| it.target(value))
    {
        Some(Some(Target::Own(own))) => {
            format!("{name}={}{};", own.stamp, spelling(&own.xml, Some(own)))
        }
        Some(Some(Target::External(address))) => format!("{name}={address};"),
        Some(_) => String::new(),
        None => format!("{name}={value};"),
    };
    let mut inside: Vec<String> = xml.attributes.iter().filter(is_seen).map(attribute).collect();
    inside.sort();
    let (mut inside, mut last_look) = (inside.concat() + &xml.text, None);
    for child in &xml.children {
        let look =
            child.is("r").then(|| child.at("rPr").map(|it| spelling(it, part)).unwrap_or_default());
        match &look {
            Some(own) => {
                inside.extend((look != last_look).then(|| format!("⟦{own}⟧")));
                inside += child.at("t").map_or("", |it| &it.text);
            }
            None if child.is("endParaRPr") || (xml.is("fld") && child.is("t")) => {}
            None => inside += &spelling(child, part),
        }
        last_look = look;
    }
    let says_nothing = match xml.name() {
        "txBody" => inside == "p()",
        name => {
            inside.is_empty()
                && matches!(
                    name,
                    "rPr" | "pPr" | "tcPr" | "bodyPr" | "lstStyle" | "spPr" | "grpSpPr" | "avLst"
                )
        }
    };
    if says_nothing { String::new() } else { format!("{}({inside})", xml.name()) }
}

/// Without what [`appearance`] has, which looks the same whether it is set or inherited.
fn bare(xml: &Xml) -> Xml {
    let mut xml = xml.clone();
    xml.visit(&mut |it| match it.name() {
        "rPr" => {
            TRAITS.iter().for_each(|name| it.unset(name));
            it.children.retain(|it| !it.is("latin"));
        }
        "pPr" | "bodyPr" | "tcPr" => ["algn", "anchor"].iter().for_each(|name| it.unset(name)),
        "gridCol" | "tr" => it
            .attributes
            .iter_mut()
            .for_each(|it| it.1 = points(it.1.parse().unwrap_or(0.0) / EMU).to_string()),
        _ => {}
    });
    xml
}

fn appearance(canvas: &Canvas, item: &Item) -> String {
    let flips = ["flipH", "flipV"].map(|name| {
        super::geometry::transform(item.xml).and_then(|it| it.flag(name)) == Some(true)
    });
    let mut told = format!("{} {flips:?}", item.frame);
    for (spot, holder) in item.spots() {
        let (setting, mut last) =
            (Setting::new(canvas, item, holder, spot.cell), Default::default());
        told += setting.anchor();
        for paragraph in text::paragraphs(holder).iter().filter(|it| !it.spans.is_empty()) {
            told += setting.align(paragraph);
            for span in paragraph.spans.iter().filter(|it| !it.xml.is("br")) {
                let traits = setting.font(paragraph, Some(span)).traits();
                told.extend((traits != last).then(|| format!("{}{traits:?}", span.range.start)));
                last = traits;
            }
        }
    }
    told
}

/// Of some shapes, among which the notes can be, or else of the slide with its layout and its notes.
pub fn digest(canvas: &Canvas, shapes: Option<&[String]>) -> String {
    digest_among(canvas, &canvas.items(), shapes)
}

/// That of each shape that is in no group, and of the notes.
pub fn digests(canvas: &Canvas) -> BTreeMap<String, String> {
    let (items, mut all) = (canvas.items(), BTreeMap::<String, String>::new());
    let shapes = items.chunk_by(|_, next| !next.groups.is_empty()).map(|it| (it[0].id, it));
    for (id, items) in shapes.chain([(Spot::NOTES, &[][..])]) {
        *all.entry(id.to_owned()).or_default() +=
            &digest_among(canvas, items, Some(&[id.to_owned()]));
    }
    all
}

fn digest_among(canvas: &Canvas, items: &[Item], shapes: Option<&[String]>) -> String {
    let chosen =
        items.iter().filter(|it| shapes.is_none_or(|ids| ids.iter().any(|id| it.is_within(id))));
    let mut told: Vec<String> =
        chosen.map(|it| format!("{} {}", it.id, appearance(canvas, it))).collect();
    told.sort();
    let (part, key) = (Some(&canvas.part), &canvas.layout.key);
    match shapes {
        Some(ids) => {
            let chosen = ids.iter().filter_map(|id| items.iter().find(|it| it.id == id));
            told.extend(chosen.map(|it| spelling(&bare(it.xml), part)));
        }
        None => told.extend([
            spelling(&bare(&canvas.part.xml), part),
            key.name.clone(),
            key.master.clone(),
        ]),
    }
    if shapes.is_none_or(|ids| ids.iter().any(|it| it == Spot::NOTES)) {
        let body = notes::holder(canvas).and_then(|it| it.at("txBody"));
        told.extend(body.map(|it| spelling(it, canvas.part.own("notesSlide"))));
    }
    told.concat()
}

/// The slides' own XML is the same, even in what no reader sees.
pub fn is_identical(one: &Canvas, other: &Canvas) -> bool {
    one.part.xml == other.part.xml
}
