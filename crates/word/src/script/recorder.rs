//! Reads the document around a script's writes, and knows which of them its paragraphs show.

use std::collections::HashSet;

use deskhand_base::Result;
use deskhand_base::changes::Edit as _;
use deskhand_tools::script::{Access, Part, Pending, Record, Recorder, Relay, Sent, Step};
use futures::future::ready;

use super::difference;
use crate::Word;
use crate::model::{Document, Paragraph};
use crate::read::LoadedDocument;

/// The members whose whole effect is on the words, marks and formats of paragraphs, in whichever
/// class has them.
const ON_PARAGRAPHS: &str = "insertText insertParagraph insertTable insertHtml insertOoxml \
    insertBreak insertInlinePictureFromBase64 insertFootnote insertEndnote insertField clear \
    attachToList detachFromList startNewList firstLineIndent leftIndent rightIndent lineSpacing \
    spaceAfter spaceBefore values value addRows addColumns insertRows insertColumns deleteRow \
    deleteRows deleteColumn deleteColumns";
const BRING_OBJECTS: [&str; 3] = ["insertHtml", "insertOoxml", "insertInlinePictureFromBase64"];
const TEXT_CLASSES: [&str; 4] = ["Body", "ContentControl", "Paragraph", "Range"];

enum Effect {
    Recorded,
    /// It changes something besides the paragraphs, such as a style's definition.
    Other,
    /// It removes or moves text in a way that Undo cannot repeat.
    Unsafe,
}

fn effect_of(step: &Step) -> Effect {
    let class = step.class.as_str();
    match step.name.as_str() {
        _ if step.owner_class == "Style" => Effect::Other,
        _ if class.starts_with("TrackedChange") => Effect::Unsafe,
        "insertFileFromBase64" | "merge" | "mergeCells" | "split" => Effect::Unsafe,
        "insertBreak" if step.texts().iter().any(|kind| kind.starts_with("Section")) => {
            Effect::Unsafe
        }
        _ if class == "Font" || class == "ListItem" => Effect::Recorded,
        "style" | "styleBuiltIn" | "alignment" if TEXT_CLASSES.contains(&class) => Effect::Recorded,
        "delete" => match class {
            "Paragraph" | "Range" | "Table" | "TableRow" | "InlinePicture" | "Field"
            | "NoteItem" => Effect::Recorded,
            "ContentControl" => Effect::Unsafe,
            _ => Effect::Other,
        },
        name if ON_PARAGRAPHS.split(' ').any(|known| known == name)
            && class != "CustomProperty" =>
        {
            Effect::Recorded
        }
        _ => Effect::Other,
    }
}

/// A plan depends on whether Word tracks changes, so a stretch has only one state of that.
fn switches_tracking(step: &Step) -> bool {
    step.kind == Access::Set && step.name == "changeTrackingMode"
}

/// The paragraphs that a script has written to.
#[derive(Default)]
pub struct Touched {
    /// Their texts, as they were just before each write.
    texts: HashSet<String>,
    is_everything: bool,
    /// Whether a write may have put another table or picture in the place of one.
    pub replaces_objects: bool,
}

impl Touched {
    pub fn has(&self, paragraph: &Paragraph) -> bool {
        // Only the body's paragraphs are known by Office's own text.
        self.is_everything
            || self.texts.contains(&paragraph.office_text)
            || self.texts.contains(&paragraph.words())
    }
}

struct Stretch {
    before: Document,
    touched: Touched,
}

pub struct DocumentRecorder {
    word: Word,
    stretch: Option<Stretch>,
}

impl DocumentRecorder {
    pub fn new(word: Word) -> Self {
        Self { word, stretch: None }
    }

    async fn end_stretch(&mut self, record: &mut Record) -> Result<()> {
        let Some(Stretch { before, touched }) = self.stretch.take() else { return Ok(()) };
        let after = LoadedDocument::read_with_xml(&self.word).await?;
        let Some(plan) = difference::plan(&before, &after, &touched, record).await? else {
            return Ok(());
        };
        for edit in record.add_planned(&self.word, &plan.set, plan.proposal.undo).await? {
            record.leave(format!("the change at “{}”", edit.place().label));
        }
        Ok(())
    }
}

impl Recorder for DocumentRecorder {
    fn next_part<'a>(
        &'a mut self,
        steps: &'a [Step],
        _: &'a mut Relay,
        _: &'a Record,
    ) -> Pending<'a, Part> {
        let length = steps.iter().position(switches_tracking).unwrap_or(steps.len()).max(1);
        Box::pin(ready(Ok(Part { length, reaches: Vec::new() })))
    }

    fn watch<'a>(&'a mut self, steps: &'a [Step], record: &'a mut Record) -> Pending<'a, ()> {
        Box::pin(async {
            if steps.iter().any(switches_tracking) {
                return self.end_stretch(record).await;
            }
            let is_recorded = |step: &Step| matches!(effect_of(step), Effect::Recorded);
            if self.stretch.is_none() && steps.iter().any(|it| it.is_write() && is_recorded(it)) {
                let before = LoadedDocument::read_with_xml(&self.word).await?.document;
                self.stretch = Some(Stretch { before, touched: Touched::default() });
            }
            Ok(())
        })
    }

    fn witnesses(&self) -> bool {
        self.stretch.is_some()
    }

    fn sent(&mut self, Sent { steps, places, .. }: Sent, record: &mut Record) {
        for step in steps.iter().filter(|step| step.is_write()) {
            match effect_of(step) {
                Effect::Recorded => {}
                Effect::Other => record.leave_step(step),
                Effect::Unsafe => record.give_up_at(step),
            }
        }
        let Some(Stretch { touched, .. }) = &mut self.stretch else { return };
        for step in steps.iter().filter(|step| BRING_OBJECTS.contains(&step.name.as_str())) {
            touched.replaces_objects |= step.value(1) == "Replace";
            if step.name == "insertHtml" || step.name == "insertOoxml" {
                record.lose("any styles that came with inserted HTML or OOXML stay");
            }
        }
        for place in places {
            touched.is_everything |= place.is_none();
            touched.texts.extend(place.into_iter().flatten());
        }
    }

    fn close<'a>(&'a mut self, record: &'a mut Record) -> Pending<'a, ()> {
        Box::pin(self.end_stretch(record))
    }
}
