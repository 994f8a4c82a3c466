//! Paragraphs as the model reads and writes them: `⟦level 2⟧Up by ⟦b⟧18%⟦/b⟧`.

use deskhand_base::text::emphasis::Effect;
use deskhand_base::text::markers::marker;
use deskhand_base::text::replace::MAX_TEXT_LENGTH;
use deskhand_base::text::{LINE_BREAK, MARK, Utf16, is_mark};
use deskhand_base::{Failure, Result};
use deskhand_ooxml::{Element, Xml, on_off};

use super::drawing_xml::fragment;
use super::edit_text::{new_paragraph, new_runs, set_paragraphs};
use super::set_format::{is_symbol_font, set_effect};
use super::text::{self, Paragraph, Span};
use super::{DrawingXml, EffectiveFormat, digest, shown};

/// The left margin grows by half an inch with each level.
const LEVEL_INDENT_EMU: i64 = 457_200;
/// A bullet hangs this far to the left of its text.
const BULLET_INDENT_EMU: i64 = 342_900;

/// The markers around a stretch of text.
#[derive(Clone, Copy, Default, PartialEq)]
struct Marks {
    bold: bool,
    italic: bool,
    underline: bool,
    /// Whether it has each of [`Effect::ALL`].
    effects: [bool; 3],
    opaque: OpaqueMarks,
}

/// The markers that do not say all there is to know, and so can only be copied from an old run.
#[derive(Clone, Copy, Default, PartialEq)]
struct OpaqueMarks {
    link: bool,
    field: bool,
    /// The run differs from the rest of its paragraph in some other way.
    style: bool,
}

impl Marks {
    /// Each mark with the name of its marker, outermost first.
    fn by_name(&mut self) -> [(&'static str, &mut bool); 9] {
        let [raised, lowered, struck] = &mut self.effects;
        [
            ("b", &mut self.bold),
            ("i", &mut self.italic),
            ("u", &mut self.underline),
            (Effect::Struck.marker_name(), struck),
            (Effect::Raised.marker_name(), raised),
            (Effect::Lowered.marker_name(), lowered),
            ("link", &mut self.opaque.link),
            ("field", &mut self.opaque.field),
            ("style", &mut self.opaque.style),
        ]
    }

    fn names(mut self) -> Vec<&'static str> {
        self.by_name().into_iter().filter(|(_, is_on)| **is_on).map(|(name, _)| name).collect()
    }

    fn named_mut(&mut self, wanted: &str) -> Option<&mut bool> {
        self.by_name().into_iter().find(|(name, _)| *name == wanted).map(|(_, mark)| mark)
    }

    fn has_opaque(self) -> bool {
        self.opaque != OpaqueMarks::default()
    }
}

/// A stretch of an existing paragraph with one format.
struct OldStretch<'a> {
    marks: Marks,
    /// Its text as it is stored, as it is shown, and as the model types it.
    text: String,
    shown: String,
    typed: String,
    first_run: &'a Xml,
}

/// A digest of the formatting for which there is no marker but `style`.
fn unmarked_format(span: &Span) -> String {
    let mut properties = span.xml.child("rPr").cloned().unwrap_or_else(|| Xml::new("a:rPr"));
    for name in ["b", "i", "u", "baseline", "strike"] {
        properties.remove_attr(name);
    }
    properties.remove_children("hlinkClick");
    digest::of_element(&properties, None)
}

fn stretches<'a>(paragraph: &Paragraph<'a>) -> Vec<OldStretch<'a>> {
    // The first of the longest spans has the paragraph's usual format.
    let longest = paragraph.spans.iter().rev().max_by_key(|span| span.text.len());
    let usual_format = longest.map(unmarked_format);
    let stretch = |spans: &[Span<'a>]| {
        let first = &spans[0];
        let is_on = |name| {
            let value = first.xml.attr_at("rPr", name);
            value.is_some_and(|value| value != "none" && on_off(value) != Some(false))
        };
        let opaque = OpaqueMarks {
            link: first.link().is_some(),
            field: first.xml.is("fld"),
            style: Some(unmarked_format(first)) != usual_format,
        };
        OldStretch {
            marks: Marks {
                bold: is_on("b"),
                italic: is_on("i"),
                underline: is_on("u"),
                effects: Effect::ALL.map(|effect| first.has(effect)),
                opaque,
            },
            text: spans.iter().map(|span| span.text.as_str()).collect(),
            shown: spans.iter().map(Span::shown_text).collect(),
            typed: spans.iter().map(Span::typed).collect(),
            first_run: first.xml,
        }
    };
    let groups = paragraph.spans.chunk_by(|one, next| {
        one.format_key() == next.format_key()
            && one.text.starts_with(MARK) == next.text.starts_with(MARK)
    });
    groups.map(stretch).collect()
}

/// One line of markup for each paragraph.
pub fn read(holder: &Xml) -> Vec<String> {
    let line = |paragraph: &Paragraph| {
        let mut line = String::new();
        if paragraph.level() > 0 {
            line += &marker(&format!("level {}", paragraph.level() + 1));
        }
        for OldStretch { marks, typed, .. } in stretches(paragraph) {
            line += &between_markers(&typed, marks);
        }
        line
    };
    text::paragraphs(holder).iter().map(line).collect()
}

/// Like [`read`], with markers only where the words would read otherwise without.
pub fn read_effects(holder: &Xml) -> Vec<String> {
    let effects = |span: &Span| Effect::ALL.map(|effect| span.has(effect));
    let stretch = |spans: &[Span]| {
        let marks = Marks { effects: effects(&spans[0]), ..Marks::default() };
        between_markers(&String::from_iter(spans.iter().map(Span::typed)), marks)
    };
    let line = |paragraph: &Paragraph| {
        paragraph.spans.chunk_by(|span, next| effects(span) == effects(next)).map(stretch).collect()
    };
    text::paragraphs(holder).iter().map(line).collect()
}

fn between_markers(typed: &str, marks: Marks) -> String {
    let names = marks.names();
    let mut line = String::from_iter(names.iter().map(|name| marker(name))) + typed;
    line.extend(names.iter().rev().map(|name| marker(&format!("/{name}"))));
    line
}

/// Puts before each of a holder's `lines` the number that it has in a list.
pub fn numbered(lines: Vec<String>, format: &EffectiveFormat) -> Vec<String> {
    let with_number = |(line, number): (String, Option<String>)| match number {
        Some(number) => marker(&format!("numbered {number}")) + &line,
        None => line,
    };
    lines.into_iter().zip(shown::list_numbers(format)).map(with_number).collect()
}

/// Whether new markup has at least as many links, fields and equations as the old.
pub fn keeps_objects(old: &str, new: &str) -> bool {
    let markers = ["⟦link⟧", "⟦field⟧", "⟦equation"];
    markers.iter().all(|marker| new.matches(marker).count() >= old.matches(marker).count())
}

#[derive(Clone, Copy)]
enum Bullet {
    Dot,
    Number,
    None,
}

#[derive(Default)]
struct TypedParagraph {
    level: usize,
    bullet: Option<Bullet>,
    stretches: Vec<TypedStretch>,
}

struct TypedStretch {
    marks: Marks,
    /// The text is the marker of an equation, which only the old text can give.
    is_equation: bool,
    text: String,
}

impl TypedParagraph {
    fn parse(typed: &str) -> Result<Self> {
        let is_forbidden =
            |c: char| (c.is_control() && !matches!(c, '\t' | LINE_BREAK)) || is_mark(c);
        if let Some(code) = typed.chars().find(|&c| is_forbidden(c)).map(u32::from) {
            let message = format!("The text holds the control character U+{code:04X}.");
            return Err(Failure::invalid(message));
        }
        let mut paragraph = Self::default();
        let mut marks = Marks::default();
        let mut rest = typed;
        while let Some((before, from_marker)) = rest.split_once('⟦')
            && let Some((name, after)) = from_marker.split_once('⟧')
        {
            paragraph.push(marks, before);
            match marks.named_mut(name.trim_start_matches('/')) {
                Some(mark) => *mark = !name.starts_with('/'),
                None => paragraph.apply_marker(name, marks)?,
            }
            rest = after;
        }
        paragraph.push(marks, rest);
        Ok(paragraph)
    }

    /// Applies a marker that stands alone, and has no closing one.
    fn apply_marker(&mut self, name: &str, marks: Marks) -> Result<()> {
        let level = name.strip_prefix("level ").and_then(|number| number.parse::<usize>().ok());
        match (name, level) {
            (_, Some(level @ 1..=9)) => self.level = level - 1,
            ("br", _) => self.push(marks, &LINE_BREAK.to_string()),
            ("bullet", _) => self.bullet = Some(Bullet::Dot),
            ("number", _) => self.bullet = Some(Bullet::Number),
            // The paragraph's counterpart has its numbering.
            _ if name.starts_with("numbered ") => {}
            _ if name.starts_with("equation") => {
                self.stretches.push(TypedStretch { marks, is_equation: true, text: marker(name) });
            }
            ("no bullet", _) => self.bullet = Some(Bullet::None),
            _ => {
                let message = format!("{} cannot be written.", marker(name));
                return Err(Failure::invalid(message).advise(
                    "Use ⟦b⟧, ⟦i⟧, ⟦u⟧, ⟦sup⟧, ⟦sub⟧, ⟦strike⟧, ⟦br⟧, ⟦level 2⟧, ⟦bullet⟧, ⟦number⟧, \
                     ⟦no bullet⟧, or those that the text has.",
                ));
            }
        }
        Ok(())
    }

    fn push(&mut self, marks: Marks, text: &str) {
        if text.is_empty() {
            return;
        }
        match self.stretches.last_mut() {
            // Two links side by side stay apart, as they may lead to different places.
            Some(last) if last.marks == marks && !marks.opaque.link && !last.is_equation => {
                last.text += text
            }
            _ => self.stretches.push(TypedStretch {
                marks,
                is_equation: false,
                text: text.to_owned(),
            }),
        }
    }

    /// Sets the level and the bullet on a new paragraph.
    fn set_properties(&self, paragraph: &mut Xml) {
        if self.level > 0 {
            paragraph.ensure("a:pPr").set_attr("lvl", self.level);
        }
        let (bullet, hanging) = match self.bullet {
            None => return,
            Some(Bullet::Dot) => ("<a:buChar char='•'/>", BULLET_INDENT_EMU),
            Some(Bullet::Number) => ("<a:buAutoNum type='arabicPeriod'/>", BULLET_INDENT_EMU),
            Some(Bullet::None) => ("<a:buNone/>", 0),
        };
        let properties = paragraph.ensure("a:pPr");
        properties.set_attr("marL", self.level as i64 * LEVEL_INDENT_EMU + hanging);
        properties.set_attr("indent", -hanging);
        properties.put(fragment(bullet));
    }
}

/// Replaces all the text. Each paragraph and each marked stretch takes its formatting from its
/// counterpart in the old text.
pub fn write(holder: &mut Xml, typed: &[impl AsRef<str>]) -> Result<()> {
    write_lines(holder, &typed.iter().map(AsRef::as_ref).collect::<Vec<_>>())
}

fn write_lines(holder: &mut Xml, typed: &[&str]) -> Result<()> {
    let Utf16(max_length) = MAX_TEXT_LENGTH;
    if typed.iter().map(|text| text.chars().count() + 1).sum::<usize>() > max_length {
        return Err(Failure::invalid(format!("A text is longer than {max_length} characters.")));
    }
    let lines = typed.iter().flat_map(|text| text.split('\n'));
    let lines = lines.map(|line| TypedParagraph::parse(line.trim_end_matches('\r')));
    let lines: Vec<TypedParagraph> = lines.collect::<Result<_>>()?;
    let (old_text, new_text) = (text::plain(holder), typed.join("\n"));
    for effect in Effect::ALL {
        effect.require_marked(&old_text, &shown::ranges_with(holder, effect), &new_text)?;
    }

    let old = text::paragraphs(holder);
    let old_stretches: Vec<Vec<OldStretch>> = old.iter().map(stretches).collect();
    let unformatted = Xml::new("a:p");
    let mut new = Vec::new();
    for (index, line) in lines.iter().enumerate() {
        // The counterpart is the last old paragraph of that level up to here, or else the first.
        let has_level = |index: &usize| old[*index].level() == line.level;
        let counterpart =
            (0..old.len().min(index + 1)).rfind(has_level).or((0..old.len()).find(has_level));
        let like = counterpart.map_or(&unformatted, |index| old[index].xml);
        let nearby: &[OldStretch] = counterpart.map_or(&[], |index| &old_stretches[index]);
        let mut runs = Vec::new();
        for (position, stretch) in line.stretches.iter().enumerate() {
            if stretch.is_equation {
                runs.push(equation(&old, &stretch.text)?);
                continue;
            }
            let earlier = &line.stretches[..position];
            let repeats = earlier.iter().filter(|other| other.marks == stretch.marks).count();
            let source = format_source(stretch.marks, repeats, nearby, &old_stretches)?;
            runs.extend(runs_for(stretch, source, like));
        }
        let mut paragraph = new_paragraph(like, runs);
        line.set_properties(&mut paragraph);
        new.push(paragraph);
    }
    set_paragraphs(holder, new);
    Ok(())
}

fn equation(old: &[Paragraph], typed: &str) -> Result<Xml> {
    let mut spans = old.iter().flat_map(|paragraph| &paragraph.spans);
    let found = spans.find(|span| span.equation_marker().is_some_and(|own| own == typed));
    found.map(|span| span.xml.clone()).ok_or_else(|| {
        Failure::invalid("An equation cannot be written or changed.")
            .advise("Copy the marker of one that the text has, as it stands.")
    })
}

/// The old stretch whose format a typed one takes.
///
/// `repeats` says how many earlier stretches of the typed paragraph have the same marks, so that
/// its second link gets the address of the old paragraph's second link.
fn format_source<'a>(
    marks: Marks,
    repeats: usize,
    nearby: &'a [OldStretch<'a>],
    all: &'a [Vec<OldStretch<'a>>],
) -> Result<Option<&'a OldStretch<'a>>> {
    if let Some(same) = nearby.iter().filter(|old| old.marks == marks).take(repeats + 1).last() {
        return Ok(Some(same));
    }
    if !marks.has_opaque() {
        let plain = nearby.iter().rev().filter(|old| !old.marks.has_opaque());
        return Ok(plain.max_by_key(|old| (old.marks == Marks::default(), old.text.len())));
    }
    let mut anywhere = nearby.iter().chain(all.iter().flatten());
    match anywhere.find(|old| old.marks.opaque == marks.opaque) {
        Some(source) => Ok(Some(source)),
        None => Err(Failure::invalid(
            "⟦link⟧, ⟦field⟧ and ⟦style⟧ only keep what the text has, and it has no such run.",
        )),
    }
}

fn runs_for(stretch: &TypedStretch, source: Option<&OldStretch>, paragraph: &Xml) -> Vec<Xml> {
    let like = source.map(|old| old.first_run).or(paragraph.child("endParaRPr"));
    let wanted = stretch.marks;
    // PowerPoint fills a field in, so the typed text does not matter.
    let mut runs = if wanted.opaque.field {
        like.into_iter().cloned().collect()
    } else {
        // A symbol that is as it was keeps its code, which goes with its font.
        let unchanged = source.filter(|old| old.shown == stretch.text);
        let mut runs = new_runs(unchanged.map_or(&stretch.text, |old| &old.text), like);
        for run in
            runs.iter_mut().filter_map(|run| run.at_mut("rPr")).filter(|_| unchanged.is_none())
        {
            run.children.retain(|child| !(child.is("latin") && is_symbol_font(child)));
        }
        runs
    };
    let had = source.map(|old| old.marks).unwrap_or_default();
    for run in &mut runs {
        for (name, on_value, is_wanted, was_on) in [
            ("b", "1", wanted.bold, had.bold),
            ("i", "1", wanted.italic, had.italic),
            ("u", "sng", wanted.underline, had.underline),
        ] {
            if is_wanted && !was_on {
                run.ensure("a:rPr").set_attr(name, on_value);
            } else if was_on && !is_wanted {
                run.ensure("a:rPr").remove_attr(name);
            }
        }
        // What goes is switched first, as raised and lowered text share an attribute.
        for is_on in [false, true] {
            for (index, effect) in Effect::ALL.into_iter().enumerate() {
                if wanted.effects[index] == is_on && had.effects[index] != is_on {
                    set_effect(run.ensure("a:rPr"), effect, is_on);
                }
            }
        }
    }
    runs
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shape() -> Xml {
        fragment(
            "<p:sp><p:txBody><a:bodyPr/><a:p><a:pPr algn='r'/>\
             <a:r><a:rPr sz='900'/><a:t>Pay the bill </a:t></a:r>\
             <a:r><a:rPr sz='900' b='1'/><a:t>now</a:t></a:r>\
             <a:r><a:rPr sz='900'><a:hlinkClick r:id='rId7'/></a:rPr><a:t>here</a:t></a:r></a:p>\
             <a:p><a:pPr lvl='1'/><a:r><a:t>Or not</a:t></a:r></a:p></p:txBody></p:sp>",
        )
    }

    #[test]
    fn what_is_read_can_be_written_back() {
        let lines = read(&shape());
        assert_eq!(lines, ["Pay the bill ⟦b⟧now⟦/b⟧⟦link⟧here⟦/link⟧", "⟦level 2⟧Or not"]);
        let mut written = shape();
        write(&mut written, &lines).unwrap();
        assert_eq!(written, shape());
    }

    #[test]
    fn marks_carry_their_formatting_to_another_place() {
        let lines = ["⟦link⟧Hier⟦/link⟧ <bitte> ⟦i⟧jetzt⟦/i⟧"];
        let mut written = shape();
        write(&mut written, &lines).unwrap();
        assert_eq!(read(&written), lines);
        let link = r#"<a:pPr algn="r"/><a:r><a:rPr sz="900"><a:hlinkClick r:id="rId7"/>"#;
        assert!(written.to_string().contains(link));
        for bad in ["⟦field⟧3⟦/field⟧", "⟦blink⟧", "\u{7}"] {
            assert!(write(&mut shape(), &[bad]).is_err(), "{bad}");
        }
    }
}
