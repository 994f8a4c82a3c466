//! `edit_slide_text`: replacing words or whole texts.

use deskhand_base::approval::Risk;
use deskhand_base::changes::Plan;
use deskhand_base::text::emphasis::{Effect, MarkedReplacement, Switch};
use deskhand_base::text::replace::{Replacement, Replacer, Texts};
use deskhand_base::text::{Pin, Rewrite, Run, ShownText, clip, count, same_characters};
use deskhand_base::{Failure, Result};
use deskhand_ooxml::Xml;
use deskhand_tools::self_test::Case;
use deskhand_tools::{About, Context, Id, Tool};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::bindings::{self as api, Shape};
use crate::describe::shapes::location_name;
use crate::edit::Edit;
use crate::model::pptx::{NOTES_ID, SlideXml, TextLocation, markup, set_format, shown, text};
use crate::plan::{self, Draft};
use crate::read::Slide;
use crate::self_test::setups::{SLIDE_1, SLIDE_2, add_specimen, add_text_box};
use crate::{NEEDS, PowerPoint};

const HOW_TO_NARROW: &str =
    "Quote more of the words around it, give shape_id (and row and column), or set all to true.";

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Arguments {
    edits: Vec<Requested>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Requested {
    slide: Id,
    /// Looks only in this shape, table or group.
    shape_id: Option<Id>,
    #[schemars(range(min = 1))]
    row: Option<usize>,
    #[schemars(range(min = 1))]
    column: Option<usize>,
    /// Exactly as it stands.
    old_text: Option<String>,
    new_text: Option<String>,
    /// Changes every match. Otherwise old_text must match once.
    all: Option<bool>,
    /// In the place of old_text and new_text: the whole text of one shape, cell or the notes.
    paragraphs: Option<Vec<String>>,
}

pub fn tool(host: &PowerPoint) -> Tool {
    let about = About {
        name: "edit_slide_text",
        title: "Edit slide text",
        description: "Replaces words or whole texts in shapes, groups, tables and notes, on any \
                      number of slides. Formatting, bullets and links stay. All edits are matched \
                      against the text as it is now.",
        needs: NEEDS,
    };
    Tool::writes(about, Risk::Medium, host, plan)
}

async fn plan(
    host: PowerPoint,
    Arguments { edits }: Arguments,
    context: Context,
) -> Result<Plan<Edit>> {
    let references: Vec<&str> = edits.iter().map(|edit| edit.slide.as_str()).collect();
    plan::with_slides(&host, &context, &references, &|draft| change(draft, &edits)).await
}

fn change(draft: &mut Draft, edits: &[Requested]) -> Result<String> {
    let texts = DeckTexts::read(draft, edits)?;
    let mut replacer = Replacer::new(&texts, edits.len())?;
    // These are the indexes of the texts that are replaced whole.
    let mut written_whole = Vec::new();
    let mut marked = Vec::new();
    Failure::of_batch(edits.iter().map(|edit| {
        let scope = texts.scope(draft, edit)?;
        match (&edit.old_text, &edit.new_text, &edit.paragraphs, &scope[..]) {
            (Some(old), Some(new), None, _) => {
                let replacement = Replacement::new(old, new, edit.all == Some(true))?;
                if new.contains('⟦') {
                    marked.push((MarkedReplacement { old, new }, scope.clone()));
                }
                replacer.add(&replacement, &scope, HOW_TO_NARROW)
            }
            (None, None, Some(paragraphs), &[index]) if !written_whole.contains(&index) => {
                written_whole.push(index);
                let DeckText { slide, location, .. } = &texts.all[index];
                let holder = draft.edit(slide)?.holder_mut(location);
                holder.map_or(Ok(()), |holder| markup::write(holder, paragraphs))
            }
            (None, None, Some(_), _) => Err(Failure::invalid(
                "paragraphs fill one place, once: give shape_id, and for a table row and column.",
            )),
            _ => Err(Failure::invalid("Give old_text and new_text, or else paragraphs.")),
        }
    }))?;
    if let Some(index) = replacer.changed().find(|index| written_whole.contains(index)) {
        let name = texts.name(index);
        return Err(Failure::invalid(format!(
            "Two edits change {name}, and one of them all of it."
        )));
    }

    // The replacer refuses to change nothing, which is no fault beside texts that are written
    // whole.
    let mut replaced = Vec::new();
    if replacer.changed().next().is_some() || (written_whole.is_empty() && !edits.is_empty()) {
        replaced = replacer.finish(|index| texts.all[index].runs.clone())?;
    }
    if replaced.iter().any(|replaced| replaced.extends_link) {
        draft.warn("Words are added at the end of a link, and may become part of it.");
    }
    let label = format!("Edit {}", count(replaced.len() + written_whole.len(), "text"));
    for replaced in replaced {
        let here = marked.iter().filter(|(_, scope)| scope.contains(&replaced.index));
        let here = Vec::from_iter(here.map(|(typed, _)| *typed));
        rewrite(draft, &texts.all[replaced.index], replaced.rewrite, &here)?;
    }
    Ok(label)
}

/// Makes a rewrite, and keeps raised, lowered and struck text on its own words.
fn rewrite(
    draft: &mut Draft,
    DeckText { slide, location, text, shown, .. }: &DeckText,
    rewrite: Rewrite,
    marked: &[MarkedReplacement],
) -> Result<()> {
    let as_shown = rewrite.on(&shown.text);
    let (shown_after, after) = (as_shown.after(), rewrite.after());
    let holder = draft.edit(slide)?.holder(location);
    let mut switches = Vec::new();
    for effect in Effect::ALL {
        let ranges = holder.into_iter().flat_map(|holder| shown::ranges_with(holder, effect));
        let ranges = Vec::from_iter(ranges.map(|range| same_characters(text, &shown.text, range)));
        for Switch { range, is_on } in effect.switches(&as_shown, &ranges, marked)? {
            let range = same_characters(&shown_after, &after, range);
            switches.push((effect, Switch { range, is_on }));
        }
    }
    draft.rewrite(slide, location, rewrite)?;
    if let Some(holder) = draft.edit(slide)?.holder_mut(location) {
        for (effect, switch) in switches {
            set_format::switch_effect(holder, effect, &switch);
        }
    }
    Ok(())
}

/// A shape, a cell or the notes, as it is before the call.
struct DeckText<'a> {
    slide: &'a Slide,
    location: TextLocation,
    /// The ids of its groups and its own.
    id_path: Vec<String>,
    text: String,
    shown: ShownText,
    runs: Vec<Run>,
}

/// All texts of the slides that a call names, in the order of the slides.
struct DeckTexts<'a> {
    all: Vec<DeckText<'a>>,
}

impl Texts for DeckTexts<'_> {
    fn text(&self, index: usize) -> &str {
        &self.all[index].shown.text
    }

    fn stored(&self, index: usize) -> &str {
        &self.all[index].text
    }

    fn pins(&self, index: usize) -> &[Pin] {
        &self.all[index].shown.pins
    }

    fn name(&self, index: usize) -> String {
        let DeckText { slide, location, .. } = &self.all[index];
        format!("slide {}, {}", slide.number, location_name(location))
    }
}

impl<'a> DeckTexts<'a> {
    fn read(draft: &mut Draft<'a>, edits: &[Requested]) -> Result<Self> {
        let deck = draft.deck;
        let ranges = edits.iter().filter_map(|edit| deck.find_range(edit.slide.as_str()).ok());
        let mut slides: Vec<&Slide> = ranges.flatten().collect();
        slides.sort_by_key(|slide| slide.number);
        slides.dedup_by_key(|slide| slide.number);
        let mut texts = Self { all: Vec::new() };
        for slide in slides {
            texts.add_slide(slide, draft.edit(slide)?);
        }
        Ok(texts)
    }

    /// The notes are listed even if there are none, so that they can be written.
    fn add_slide(&mut self, slide: &'a Slide, xml: &SlideXml) {
        let mut add = |location, id_path, holder: &Xml| {
            let text = text::plain(holder);
            self.all.push(DeckText {
                slide,
                location,
                id_path,
                text,
                shown: shown::text(holder),
                runs: text::runs(holder),
            });
        };
        for shape in xml.shapes() {
            for holder in shape.holders() {
                add(holder.location, shape.id_path(), holder.xml);
            }
        }
        let no_notes = Xml::default();
        let notes = xml.holder(&TextLocation::notes()).unwrap_or(&no_notes);
        add(TextLocation::notes(), vec![NOTES_ID.to_owned()], notes);
    }

    /// The indexes of the texts in which an edit looks.
    fn scope(&self, draft: &mut Draft, edit: &Requested) -> Result<Vec<usize>> {
        let slides = draft.deck.find_range(edit.slide.as_str())?;
        let shape_id = edit.shape_id.as_ref().map(|id| id.as_str().trim());
        for slide in slides {
            draft.deck.shifts.check_cell(&slide.id, shape_id, edit.row, edit.column)?;
        }
        if let ([slide], Some(id)) = (slides, shape_id)
            && id != NOTES_ID
            && let Err(failure) = draft.edit(slide)?.shape(id)
        {
            return Err(failure.within(&format!("Slide {}", slide.number)));
        }
        let first_of_slide = |number| self.all.partition_point(|text| text.slide.number < number);
        let start = slides.first().map_or(0, |slide| first_of_slide(slide.number));
        let end = slides.last().map_or(0, |slide| first_of_slide(slide.number + 1));
        let is_meant = |DeckText { location, id_path, text, .. }: &DeckText| {
            let is_in_shape = match shape_id {
                Some(wanted) => id_path.iter().any(|id| id == wanted),
                None => !location.is_notes() || !text.is_empty(),
            };
            is_in_shape && location.is_in(edit.row, edit.column)
        };
        let scope: Vec<usize> = (start..end).filter(|&index| is_meant(&self.all[index])).collect();
        if scope.is_empty() {
            let slide = clip(edit.slide.as_str(), 40);
            let message = format!("Nothing there on slide {slide} holds text.");
            return Err(Failure::invalid(message).advise(
                "list_slide_shapes shows what does. Rows and columns count from 1. For a chart, \
                 use edit_slide_chart.",
            ));
        }
        Ok(scope)
    }
}

pub fn cases(host: &PowerPoint) -> Vec<Case> {
    let in_text_box = |name, arguments| {
        Case::new(name, "edit_slide_text", arguments)
            .needs(Shape::NEEDS_TEXT_FRAME)
            .after(host, add_text_box)
    };
    let in_specimen = |name, needs, arguments| {
        Case::new(name, "edit_slide_text", arguments).needs(needs).after(host, add_specimen)
    };
    vec![
        in_text_box(
            "Replace a word",
            r#"{"edits":[{"slide":"1","old_text":"teh","new_text":"the <&> 😀"}]}"#,
        )
        .shows("list_slide_shapes", SLIDE_1, &[r"in the <&> 😀 spring\nRents"]),
        in_text_box(
            "Replace every match",
            r#"{"edits":[{"slide":"1","old_text":"rose","new_text":"fell","all":true}]}"#,
        )
        .shows(
            "list_slide_shapes",
            SLIDE_1,
            &[r"Sales fell in teh spring\nRents fell too"],
        ),
        in_text_box(
            "Refuse an unclear match",
            r#"{"edits":[{"slide":"1","old_text":"rose","new_text":"fell"}]}"#,
        )
        .refused("occurs 2 times")
        .shows("list_slide_shapes", SLIDE_1, &["Sales rose in", "Rents rose too"]),
        in_text_box(
            "Add a paragraph",
            r#"{"edits":[{"slide":"1","old_text":"too","new_text":"too\nThe end"}]}"#,
        )
        .shows("list_slide_shapes", SLIDE_1, &[r"Rents rose too\nThe end"]),
        in_specimen(
            "Edit in a group",
            Shape::NEEDS_GROUP,
            r#"{"edits":[{"slide":"2","old_text":"Grouped","new_text":"Joined"}]}"#,
        )
        .shows("list_slide_shapes", SLIDE_2, &["in group", "\"Joined words\""]),
        in_specimen(
            "Edit a table cell",
            Shape::NEEDS_GET_TABLE,
            r#"{"edits":[{"slide":"2","old_text":"Cell","new_text":"Table"}]}"#,
        )
        .shows("list_slide_shapes", SLIDE_2, &["row 1: \"Table words\""]),
        in_specimen(
            "Edit notes",
            api::Slide::NEEDS_MOVE_TO,
            r#"{"edits":[{"slide":"3","old_text":"Spoken","new_text":"Sung"}]}"#,
        )
        .shows("read_slide_text", "{}", &["⟦link⟧", "Notes: \"Sung\""]),
    ]
}
