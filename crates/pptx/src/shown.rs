//! Text as the slide shows it: symbols as Unicode, equations as LaTeX, and the numbers of lists.

use std::ops::Range;

use deskhand_base::text::emphasis::Effect;
use deskhand_base::text::markers::{escape, marker};
use deskhand_base::text::{LINE_BREAK, MARK, ShownText, flat};
use deskhand_ooxml::symbols::{SymbolFont, is_private};
use deskhand_ooxml::{Element, Xml, latex, numeral};

use crate::EffectiveFormat;
use crate::text::{self, Span};

impl Span<'_> {
    pub fn has(&self, effect: Effect) -> bool {
        let Some(properties) = self.xml.child("rPr") else { return false };
        let offset = properties.attr("baseline").unwrap_or("0").trim_end_matches('%');
        let offset: f64 = offset.parse().unwrap_or_default();
        match effect {
            Effect::Raised => offset > 0.0,
            Effect::Lowered => offset < 0.0,
            Effect::Struck => properties.attr("strike").is_some_and(|kind| kind != "noStrike"),
        }
    }

    /// Its text, with each symbol as what its font draws.
    pub fn shown_text(&self) -> String {
        let font = |name| SymbolFont::named(self.xml.child("rPr")?.attr_at(name, "typeface")?);
        let (latin, of_symbols) = (font("latin"), font("sym"));
        let drawn = |stored: char| {
            let font = of_symbols.filter(|_| is_private(stored)).or(latin);
            font.map_or(stored, |font| font.draws(stored))
        };
        self.text.chars().map(drawn).collect()
    }

    /// The LaTeX of an equation.
    pub fn equation(&self) -> Option<String> {
        self.text.starts_with(MARK).then(|| latex(self.xml))
    }

    pub fn equation_marker(&self) -> Option<String> {
        self.equation().map(|latex| marker(format!("equation {latex}").trim_end()))
    }

    /// Its text as the model reads and types it.
    pub fn typed(&self) -> String {
        self.equation_marker().unwrap_or_else(|| escape(&self.shown_text()))
    }
}

/// The counterpart of [`text::plain`].
pub fn text(holder: &Xml) -> ShownText {
    let mut shown = ShownText::default();
    for paragraph in text::paragraphs(holder) {
        shown.text.extend(paragraph.separator_offset().map(|_| '\n'));
        for span in &paragraph.spans {
            match span.equation_marker() {
                Some(marker) => shown.push_object(marker),
                None => {
                    for (stored, drawn) in span.text.chars().zip(span.shown_text().chars()) {
                        shown.push(stored, drawn);
                    }
                }
            }
        }
    }
    shown
}

/// The ranges of [`text::plain`] that have the effect.
pub fn ranges_with(holder: &Xml, effect: Effect) -> Vec<Range<usize>> {
    text::spans(holder).filter(|span| span.has(effect)).map(|span| span.range).collect()
}

/// Each paragraph without markers, for a text that is only read.
pub fn flat_lines(holder: &Xml) -> Vec<String> {
    let effect_of = |span: &Span| Effect::ALL.into_iter().rev().find(|&effect| span.has(effect));
    let line = |paragraph: &text::Paragraph| {
        let mut line = String::new();
        for spans in paragraph.spans.chunk_by(|span, next| effect_of(span) == effect_of(next)) {
            let words =
                spans.iter().map(|span| span.equation().unwrap_or_else(|| span.shown_text()));
            flat::push(&mut line, &String::from_iter(words), effect_of(&spans[0]));
        }
        line.replace(LINE_BREAK, "\n")
    };
    text::paragraphs(holder).iter().map(line).collect()
}

/// For each paragraph, the number that PowerPoint puts before it, such as "b)".
pub fn list_numbers(format: &EffectiveFormat) -> Vec<Option<String>> {
    let mut counts: Vec<Option<(&Xml, usize)>> = Vec::new();
    let mut numbers = Vec::new();
    for paragraph in text::paragraphs(format.holder) {
        // An empty paragraph has no number, and does not end its list.
        if paragraph.spans.is_empty() {
            numbers.push(None);
            continue;
        }
        let is_bullet =
            |child: &&Xml| matches!(child.name(), "buNone" | "buAutoNum" | "buChar" | "buBlip");
        let layers = format.paragraph_properties(&paragraph).into_iter();
        let bullet = layers.flat_map(|layer| &layer.children).find(is_bullet);
        let level = paragraph.level();
        counts.resize(level + 1, None);
        counts[level] =
            bullet.filter(|own| own.is("buAutoNum")).map(|scheme| match counts[level] {
                Some((same, count)) if same == scheme => (scheme, count + 1),
                _ => (scheme, scheme.number("startAt").map_or(1, |start| start as u16 as usize)),
            });
        numbers.push(counts[level].map(|(scheme, count)| label(scheme.attr("type"), count)));
    }
    numbers
}

/// A scheme's name is that of its digits and then that of its punctuation.
fn label(scheme: Option<&str>, number: usize) -> String {
    const DIGITS: [(&str, &str); 16] = [
        ("alphaLc", "lowerLetter"),
        ("alphaUc", "upperLetter"),
        ("romanLc", "lowerRoman"),
        ("romanUc", "upperRoman"),
        ("circleNum", "decimalEnclosedCircle"),
        ("arabicDb", "decimalFullWidth"),
        ("arabic1", "arabicAlpha"),
        ("arabic2", "arabicAbjad"),
        ("ea1Chs", "chineseCountingThousand"),
        ("ea1Cht", "taiwaneseCountingThousand"),
        ("ea1Jpn", "ideographDigital"),
        ("hebrew2", "hebrew2"),
        ("thaiAlpha", "thaiLetters"),
        ("thaiNum", "thaiNumbers"),
        ("hindiAlpha", "hindiConsonants"),
        ("hindiNum", "hindiNumbers"),
    ];
    const PUNCTUATION: [(&str, [&str; 2]); 4] = [
        ("ParenBoth", ["(", ")"]),
        ("ParenR", ["", ")"]),
        ("Period", ["", "."]),
        ("Minus", ["", "-"]),
    ];
    let scheme = scheme.unwrap_or_default();
    let digits = DIGITS.into_iter().find(|(start, _)| scheme.starts_with(start));
    let around = PUNCTUATION.into_iter().find(|(end, _)| scheme.ends_with(end));
    let [before, after] = around.map_or([""; 2], |(_, around)| around);
    format!("{before}{}{after}", numeral(number, digits.map_or("", |(_, format)| format)))
}
