use deskhand_base::approval::Risk;
use deskhand_base::changes::Plan;
use deskhand_base::text::replace::{Replacement, Replacer, Texts};
use deskhand_base::text::{Run, clip, count};
use deskhand_base::{Failure, Result};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::PowerPoint;
use crate::deck::Slide;
use crate::draft::Draft;
use crate::file::{Canvas, Spot, Xml, styled, text};
use crate::self_test::cases::{EDIT, FIRST, READ, SECOND, TEXT, slides, text_box};
use crate::{Edit, NEEDS, draft};
use deskhand_tools::self_test::Case;
use deskhand_tools::{About, Context, Id, Tool};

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
    /// Exactly as it stands, without markers.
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
        description: "Replaces words or whole texts in shapes, groups, tables and notes, on any number of slides. Formatting, \
                      bullets and links stay. All edits are matched against the text as it is now.",
        needs: NEEDS,
    };
    Tool::writes(about, Risk::Medium, host, plan)
}

/// A place for text, on a slide.
struct Entry<'a> {
    slide: &'a Slide,
    spot: Spot,
    /// The ids of its groups and its own.
    path: Vec<String>,
    text: String,
    runs: Vec<Run>,
}

/// By slide.
struct Entries<'a>(Vec<Entry<'a>>);

impl Texts for Entries<'_> {
    fn text(&self, index: usize) -> &str {
        &self.0[index].text
    }

    fn name(&self, index: usize) -> String {
        format!("slide {}, {}", self.0[index].slide.number, self.0[index].spot.name())
    }
}

fn entries<'a>(slide: &'a Slide, canvas: &Canvas) -> Vec<Entry<'a>> {
    let entry = |spot, path, holder: &Xml| Entry {
        slide,
        spot,
        path,
        text: text::plain(holder),
        runs: text::runs(holder),
    };
    let (notes, none, mut entries) = (Spot::of(Spot::NOTES), Xml::default(), Vec::new());
    for item in canvas.items() {
        entries.extend(
            item.spots()
                .into_iter()
                .map(|(spot, holder)| entry(spot, crate::edit::route::path(&item), holder)),
        );
    }
    entries.push(entry(
        notes.clone(),
        vec![Spot::NOTES.to_owned()],
        canvas.holder(&notes).unwrap_or(&none),
    ));
    entries
}

/// The indexes of the entries in which an edit looks.
fn scope(draft: &mut Draft, entries: &Entries, edit: &Requested) -> Result<Vec<usize>> {
    let (slides, shape) =
        (draft.deck.pick(&edit.slide.0)?, edit.shape_id.as_ref().map(|it| it.0.trim()));
    if let ([slide], Some(id)) = (slides, shape.filter(|it| *it != Spot::NOTES)) {
        draft
            .canvas(slide)?
            .item(id)
            .map_err(|it| it.within(&format!("Slide {}", slide.number)))?;
    }
    let [start, end] = [slides.first().map(|it| it.number), slides.last().map(|it| it.number + 1)]
        .map(|number| entries.0.partition_point(|it| Some(it.slide.number) < number));
    let is_meant = |Entry { spot, path, text, .. }: &Entry| {
        let (row, column) = spot.cell.map(|(row, column)| (row + 1, column + 1)).unzip();
        shape.map_or(!spot.is_notes() || !text.is_empty(), |id| path.iter().any(|it| it == id))
            && edit.row.is_none_or(|_| edit.row == row)
            && edit.column.is_none_or(|_| edit.column == column)
    };
    Some(Vec::from_iter((start..end).filter(|at| is_meant(&entries.0[*at])))).filter(|it| !it.is_empty()).ok_or_else(
        || {
            Failure::invalid(format!("Nothing there on slide {} holds text.", clip(&edit.slide.0, 40))).advise(
                "list_slide_shapes shows what does. Rows and columns count from 1. For a chart, use edit_slide_chart.",
            )
        },
    )
}

async fn plan(host: PowerPoint, Arguments { edits }: Arguments, _: Context) -> Result<Plan<Edit>> {
    let references = Vec::from_iter(edits.iter().map(|it| it.slide.0.as_str()));
    draft::plan(&host, Some(&references), &|draft| {
        let (deck, mut entries, mut wholes) = (draft.deck, Entries(Vec::new()), Vec::new());
        let mut slides: Vec<&Slide> = references.iter().filter_map(|it| deck.pick(it).ok()).flatten().collect();
        slides.sort_by_key(|it| it.number);
        slides.dedup_by_key(|it| it.number);
        for slide in slides {
            entries.0.extend(self::entries(slide, draft.canvas(slide)?));
        }
        let mut replacer = Replacer::new(&entries, edits.len())?;
        Failure::of_batch(edits.iter().map(|edit| {
            let scope = scope(draft, &entries, edit)?;
            match (&edit.old_text, &edit.new_text, &edit.paragraphs, &scope[..]) {
                (Some(old), Some(new), None, _) => {
                    let narrow =
                        "Quote more of the words around it, give shape_id (and row and column), or set all to true.";
                    replacer.add(&Replacement::new(old, new, edit.all == Some(true))?, &scope, narrow)
                }
                (None, None, Some(paragraphs), &[at]) if !wholes.contains(&at) => {
                    let Entry { slide, spot, .. } = &entries.0[at];
                    wholes.push(at);
                    draft.canvas(slide)?.holder_mut(spot).map_or(Ok(()), |it| styled::write(it, paragraphs))
                }
                (None, None, Some(_), _) => Err(Failure::invalid(
                    "paragraphs fill one place, once: give shape_id, and for a table row and column.",
                )),
                _ => Err(Failure::invalid("Give old_text and new_text, or else paragraphs.")),
            }
        }))?;
        if let Some(at) = replacer.changed().find(|it| wholes.contains(it)) {
            return Err(Failure::invalid(format!("Two edits change {}, and one of them all of it.", entries.name(at))));
        }
        let has_words = wholes.len() < edits.len() && (wholes.is_empty() || replacer.changed().next().is_some());
        let replaced = if has_words { replacer.finish(|at| entries.0[at].runs.clone())? } else { Vec::new() };
        if replaced.iter().any(|it| it.extends_link) {
            draft.warnings.push("Words are added at the end of a link, and may become part of it.".to_owned());
        }
        let label = format!("Edit {}", count(replaced.len() + wholes.len(), "text"));
        replaced
            .into_iter()
            .try_for_each(|it| draft.rewrite(entries.0[it.index].slide, &entries.0[it.index].spot, it.rewrite))?;
        Ok(label)
    })
    .await
}

pub fn cases(host: &PowerPoint) -> Vec<Case> {
    vec![
        Case::new(
            "Replace a word",
            EDIT,
            r#"{"edits":[{"slide":"1","old_text":"teh","new_text":"the <&> 😀"}]}"#,
        )
        .needs(crate::bindings::Shape::NEEDS_TEXT_FRAME)
        .after(host, text_box)
        .shows(READ, FIRST, &[r"in the <&> 😀 spring\nRents"]),
        Case::new(
            "Replace every match",
            EDIT,
            r#"{"edits":[{"slide":"1","old_text":"rose","new_text":"fell","all":true}]}"#,
        )
        .needs(crate::bindings::Shape::NEEDS_TEXT_FRAME)
        .after(host, text_box)
        .shows(READ, FIRST, &[r"Sales fell in teh spring\nRents fell too"]),
        Case::new(
            "Refuse an unclear match",
            EDIT,
            r#"{"edits":[{"slide":"1","old_text":"rose","new_text":"fell"}]}"#,
        )
        .needs(crate::bindings::Shape::NEEDS_TEXT_FRAME)
        .after(host, text_box)
        .refused("occurs 2 times")
        .shows(READ, FIRST, &["Sales rose in", "Rents rose too"]),
        Case::new(
            "Add a paragraph",
            EDIT,
            r#"{"edits":[{"slide":"1","old_text":"too","new_text":"too\nThe end"}]}"#,
        )
        .needs(crate::bindings::Shape::NEEDS_TEXT_FRAME)
        .after(host, text_box)
        .shows(READ, FIRST, &[r"Rents rose too\nThe end"]),
        Case::new(
            "Edit in a group",
            EDIT,
            r#"{"edits":[{"slide":"2","old_text":"Grouped","new_text":"Joined"}]}"#,
        )
        .needs(crate::bindings::Shape::NEEDS_GROUP)
        .after(host, slides)
        .shows(READ, SECOND, &["in group", "\"Joined words\""]),
        Case::new(
            "Edit a table cell",
            EDIT,
            r#"{"edits":[{"slide":"2","old_text":"Cell","new_text":"Table"}]}"#,
        )
        .needs(crate::bindings::Shape::NEEDS_GET_TABLE)
        .after(host, slides)
        .shows(READ, SECOND, &["row 1: \"Table words\""]),
        Case::new(
            "Edit notes",
            EDIT,
            r#"{"edits":[{"slide":"3","old_text":"Spoken","new_text":"Sung"}]}"#,
        )
        .after(host, slides)
        .shows(TEXT, "{}", &["⟦link⟧", "Notes: \"Sung\""])
        .needs(crate::bindings::Slide::NEEDS_MOVE_TO),
    ]
}
