use deskhand_base::approval::Risk;
use deskhand_base::changes::{Change, Place, Plan, Preview};
use deskhand_base::text::{Rewrite, clip};
use deskhand_base::{Failure, Result};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::PowerPoint;
use crate::file::{Part, Target, Xml};
use crate::self_test::cases::{TEXT, THIRD, slides};
use crate::{Edit, NEEDS, draft};
use deskhand_tools::self_test::Case;
use deskhand_tools::{About, Context, Id, Tool};

const LONGEST: usize = 200_000;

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
        description: "Replaces pieces of the XML that read_slide gives, in order, for what no other tool does.",
        needs: NEEDS,
    };
    Tool::writes(about, Risk::High, host, plan)
}

async fn plan(
    host: PowerPoint,
    Arguments { slide, edits }: Arguments,
    _: Context,
) -> Result<Plan<Edit>> {
    if !(1..=100).contains(&edits.len())
        || edits.iter().map(|it| it.new_xml.len()).sum::<usize>() > LONGEST
    {
        return Err(Failure::invalid(format!(
            "One call takes 1 to 100 edits, with at most {LONGEST} characters of new XML."
        )));
    }
    draft::plan(&host, None, &|draft| {
        let slide = draft.deck.find(&slide.0)?;
        let part = &mut draft.xml(slide)?.part;
        let (old, mut xml) = (part.clone(), part.xml.to_string());
        Failure::of_batch(edits.iter().map(|Requested { old_xml, new_xml }| {
            let found = if old_xml.is_empty() { 0 } else { xml.matches(old_xml).count() };
            if found != 1 {
                return Err(Failure::invalid(format!(
                    "“{}” occurs {found} times in the slide's XML.",
                    clip(old_xml, 80)
                ))
                .advise("Copy it from read_slide with xml, with enough around it to match once."));
            }
            xml = xml.replacen(old_xml, new_xml, 1);
            Ok(())
        }))?;
        let cause =
            |it: Failure| it.message.replace("Office returned XML that cannot be read: ", "");
        part.xml = Xml::parse(&xml).map_err(|it| {
            Failure::invalid(format!("The result is not well-formed XML: {}", cause(it)))
        })?;
        check(&old, part)?;
        let (known, mut reaches) = (reaches(&old), reaches(part));
        for known in known {
            reaches.iter().position(|it| *it == known).map(|at| reaches.remove(at));
        }
        draft.reaches = reaches;
        let place = Place { label: format!("Slide {}", slide.number), reference: slide.id.clone() };
        draft.shown = edits
            .iter()
            .map(|it| Change {
                place: place.clone(),
                preview: Preview::from(&Rewrite::between(&it.old_xml, &it.new_xml)),
            })
            .collect();
        Ok(format!("Edit the XML of slide {}", slide.number))
    })
    .await
}

/// The ids of the relationships that an element names, under whatever prefix.
fn relationships(xml: &Xml) -> impl Iterator<Item = &String> {
    let is_one = |name: &str| {
        name.split_once(':').is_some_and(|it| {
            it.0 == "r" || it.0 != "xmlns" && matches!(it.1, "id" | "embed" | "link")
        })
    };
    xml.attributes.iter().filter(move |it| is_one(&it.0) && !it.1.is_empty()).map(|it| &it.1)
}

/// What would make PowerPoint repair the slide, and was not there before.
fn check(old: &Part, new: &Part) -> Result<()> {
    let twins = |part: &Part| {
        let mut ids =
            Vec::from_iter(crate::file::items_of(&part.xml, &[]).iter().map(|it| it.id.to_owned()));
        ids.sort();
        Vec::from_iter(ids.windows(2).filter(|it| it[0] == it[1]).map(|it| it[0].clone()))
    };
    let dangling = |part: &Part| {
        Vec::from_iter(
            part.xml.all().flat_map(relationships).filter(|it| part.target(it).is_none()).cloned(),
        )
    };
    let fault = if !new.xml.is("sld") || new.xml.at("cSld/spTree").is_none() {
        Some("is no slide with a tree of shapes".to_owned())
    } else if let Some(id) = twins(new).iter().find(|it| !twins(old).contains(it)) {
        Some(format!("has two shapes with the id {}", clip(id, 20)))
    } else {
        dangling(new)
            .iter()
            .find(|it| !dangling(old).contains(it))
            .map(|id| format!("names the relationship {}, which the slide lacks", clip(id, 20)))
    };
    fault.map_or(Ok(()), |it| Err(Failure::invalid(format!("The result {it}."))))
}

/// Each address outside the deck that the slide uses, and each action that does more than go to a slide.
fn reaches(part: &Part) -> Vec<String> {
    let of_element = |xml: &Xml| {
        let address = |id: &String| {
            if let Target::External(address) = part.target(id)? {
                Some(address.as_str())
            } else {
                None
            }
        };
        let is_harmless = |it: &&str| {
            it.is_empty()
                || ["hlinksldjump", "hlinkshowjump", "noaction", "media"]
                    .iter()
                    .any(|known| it.split('?').next() == Some(&format!("ppaction://{known}")))
        };
        let told = Vec::from_iter(
            xml.attr("action")
                .filter(|it| !is_harmless(it))
                .into_iter()
                .chain(relationships(xml).filter_map(address)),
        );
        (!told.is_empty()).then(|| format!("{}: {}", xml.name(), told.join(" ")))
    };
    part.xml.all().filter_map(of_element).collect()
}

pub fn cases(host: &PowerPoint) -> Vec<Case> {
    vec![
        Case::new(
            "Edit XML",
            "edit_slide_xml",
            r#"{"slide":"3","edits":[{"old_xml":">Linked<","new_xml":">Typed<"}]}"#,
        )
        .after(host, slides)
        .shows(TEXT, THIRD, &["\"Typed\""]),
    ]
}
