//! `edit_slide_xml`: replacing pieces of a slide's XML.

use deskhand_base::approval::Risk;
use deskhand_base::changes::{Change, Place, Plan, Preview};
use deskhand_base::text::{Rewrite, clip};
use deskhand_base::{Failure, Result};
use deskhand_ooxml::{Element, Xml, XmlError};
use deskhand_tools::self_test::Case;
use deskhand_tools::{About, Context, Id, Tool};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::edit::Edit;
use crate::model::pptx::reaches::link_ids;
use crate::model::pptx::{Part, shapes_of};
use crate::self_test::setups::{SLIDE_3, add_specimen};
use crate::{NEEDS, PowerPoint, plan};

const MAX_EDITS: usize = 100;
const MAX_NEW_XML_BYTES: usize = 200_000;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Arguments {
    slide: Id,
    edits: Vec<Requested>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Requested {
    /// Must match once.
    old_xml: String,
    new_xml: String,
}

pub fn tool(host: &PowerPoint) -> Tool {
    let about = About {
        name: "edit_slide_xml",
        title: "Edit a slide's XML",
        description: "Replaces pieces of the XML that read_slide gives, in order, for what no \
                      other tool does.",
        needs: NEEDS,
    };
    Tool::writes(about, Risk::High, host, plan)
}

async fn plan(host: PowerPoint, arguments: Arguments, context: Context) -> Result<Plan<Edit>> {
    let Arguments { slide, edits } = arguments;
    let new_bytes: usize = edits.iter().map(|edit| edit.new_xml.len()).sum();
    if !(1..=MAX_EDITS).contains(&edits.len()) || new_bytes > MAX_NEW_XML_BYTES {
        return Err(Failure::invalid(format!(
            "One call takes 1 to {MAX_EDITS} edits, with at most {MAX_NEW_XML_BYTES} bytes of new XML."
        )));
    }
    plan::with_whole_deck(&host, &context, &|draft| {
        let slide = draft.deck.find(slide.as_str())?;
        let part = &mut draft.edit_raw_xml(slide)?.part;
        let old = part.clone();
        part.xml = edited(&old.xml, &edits)?;
        check_needs_no_repair(&old, part)?;
        let place = Place { label: format!("Slide {}", slide.number), reference: slide.id.clone() };
        let redline = |edit: &Requested| Change {
            place: place.clone(),
            preview: Preview::from(&Rewrite::between(&edit.old_xml, &edit.new_xml)),
        };
        draft.set_preview(edits.iter().map(redline).collect());
        Ok(format!("Edit the XML of slide {}", slide.number))
    })
    .await
}

fn edited(root: &Xml, edits: &[Requested]) -> Result<Xml> {
    let mut text = root.to_string();
    Failure::of_batch(edits.iter().map(|Requested { old_xml, new_xml }| {
        let found = if old_xml.is_empty() { 0 } else { text.matches(old_xml).count() };
        if found != 1 {
            let message =
                format!("“{}” occurs {found} times in the slide's XML.", clip(old_xml, 80));
            return Err(Failure::invalid(message)
                .advise("Copy it from read_slide with xml, with enough around it to match once."));
        }
        text = text.replacen(old_xml, new_xml, 1);
        Ok(())
    }))?;
    Xml::parse(&text).map_err(|error| {
        let cause = match error {
            XmlError::Malformed(cause) => format!("{cause}."),
            XmlError::TooDeep => Failure::from(error).message,
        };
        Failure::invalid(format!("The result is not well-formed XML: {cause}"))
    })
}

/// Refuses what would make PowerPoint repair the slide, unless the slide had it before.
fn check_needs_no_repair(old: &Part, new: &Part) -> Result<()> {
    let first_new = |faults: fn(&Part) -> Vec<&str>| {
        let known = faults(old);
        faults(new).into_iter().find(|id| !known.contains(id)).map(|id| clip(id, 20))
    };
    let fault = if !new.xml.is("sld") || new.xml.at("cSld/spTree").is_none() {
        "is no slide with a tree of shapes".to_owned()
    } else if let Some(id) = first_new(repeated_shape_ids) {
        format!("has two shapes with the id {id}")
    } else if let Some(id) = first_new(missing_link_ids) {
        format!("names the relationship {id}, which the slide lacks")
    } else {
        return Ok(());
    };
    Err(Failure::invalid(format!("The result {fault}.")))
}

fn repeated_shape_ids(part: &Part) -> Vec<&str> {
    let mut ids: Vec<&str> = shapes_of(&part.xml, &[]).iter().map(|shape| shape.id).collect();
    ids.sort();
    ids.chunk_by(|one, next| one == next).filter_map(|same| same.get(1).copied()).collect()
}

fn missing_link_ids(part: &Part) -> Vec<&str> {
    part.xml.subtree().flat_map(link_ids).filter(|id| part.link(id).is_none()).collect()
}

pub fn cases(host: &PowerPoint) -> Vec<Case> {
    let arguments = r#"{"slide":"3","edits":[{"old_xml":">Linked<","new_xml":">Typed<"}]}"#;
    let case = Case::new("Edit XML", "edit_slide_xml", arguments).after(host, add_specimen);
    vec![case.shows("read_slide_text", SLIDE_3, &["\"Typed\""])]
}
