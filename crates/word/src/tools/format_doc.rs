//! Applying styles and direct formatting, and defining styles.

use std::collections::{BTreeMap, BTreeSet};

use deskhand_base::approval::Risk;
use deskhand_base::changes::Plan;
use deskhand_base::text::{self, clip, count, list, markers};
use deskhand_base::{Failure, Result};
use deskhand_tools::self_test::Case;
use deskhand_tools::{About, Id, Tool};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::edit::Edit;
use crate::model::{
    Alignment, Document, Format, ParagraphFormatting, Points, Property, ResolvedStyle, Script,
    Setting, StyleKind, Styles,
};
use crate::plan::compose::check_text;
use crate::plan::{
    Planner, apply_settings, apply_style, checked_color, checked_font, checked_highlight,
    checked_length, reset_paragraph, reset_text,
};
use crate::read::LoadedDocument;
use crate::self_test::setups::{READ, prose};
use crate::{NEEDS, Word};

const MAX_RULES: usize = 1_000;
const MAX_STYLE_NAME_BYTES: usize = 200;
/// Word's API counts a line as so many points, whatever the size of the text.
const POINTS_PER_LINE: f64 = 12.0;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Arguments {
    /// Each sees the result of those before it.
    edits: Vec<Rule>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Rule {
    /// Such as "3,7-9".
    paragraphs: Option<Id>,
    /// Only paragraphs that have this style.
    with_style: Option<String>,
    /// Only these words, wherever they stand in those paragraphs.
    text: Option<String>,
    /// Changes or creates this paragraph style instead of any text; style is then its base.
    define: Option<String>,
    /// One of the document's, or a built-in one by its English name.
    style: Option<String>,
    /// Removes direct formatting, and keeps emphasis.
    reset: Option<bool>,
    bold: Option<bool>,
    italic: Option<bool>,
    underline: Option<bool>,
    strike: Option<bool>,
    script: Option<Script>,
    font: Option<String>,
    size: Option<f64>,
    /// As #RRGGBB
    color: Option<String>,
    /// Such as yellow, or none.
    highlight: Option<String>,
    alignment: Option<Alignment>,
    left_indent: Option<f64>,
    first_line_indent: Option<f64>,
    space_before: Option<f64>,
    space_after: Option<f64>,
    /// In lines. Other lengths are points.
    line_spacing: Option<f64>,
}

const NAME: &str = "format_doc";

pub fn tool(word: &Word) -> Tool {
    let about = About {
        name: NAME,
        title: "Format",
        description: "Applies styles and direct formatting in the body, and defines styles. \
                      Prefer a style, and to change all text of a style, define it.",
        needs: NEEDS,
    };
    Tool::writes(about, Risk::Low, word, async |word, Arguments { edits }, context| {
        plan(&LoadedDocument::read_with_xml(&word).await?.for_call(&context).document, &edits)
    })
}

/// What the rules so far have made of the document.
struct Outcome<'a> {
    document: &'a Document,
    /// The paragraphs that a rule has touched, by index.
    paragraphs: BTreeMap<usize, ParagraphFormatting>,
    /// The settings that each style is to be given, by its name.
    definitions: BTreeMap<String, Format>,
}

fn plan(document: &Document, rules: &[Rule]) -> Result<Plan<Edit>> {
    if !(1..=MAX_RULES).contains(&rules.len()) {
        return Err(Failure::invalid(format!("One call takes 1 to {MAX_RULES} edits.")));
    }
    let mut outcome =
        Outcome { document, paragraphs: BTreeMap::new(), definitions: BTreeMap::new() };
    Failure::of_batch(rules.iter().map(|rule| match &rule.define {
        Some(name) => outcome.define(name.trim(), rule),
        None => outcome.apply(rule),
    }))?;

    let mut planner = Planner::new(document);
    let style_count = outcome.definitions.len();
    for (name, settings) in outcome.definitions {
        let uses = outcome.paragraphs.values().filter(|paragraph| paragraph.style == name).count();
        planner.define_style(name, &settings, uses);
    }
    for (index, formatting) in outcome.paragraphs {
        planner.format_paragraph(index, formatting);
    }
    planner.finish(&|edit_count| {
        let paragraph_count = edit_count.saturating_sub(style_count);
        let styles = count(style_count, "style");
        let paragraphs = count(paragraph_count, "paragraph");
        match (style_count, paragraph_count) {
            (0, _) => format!("Format {paragraphs}"),
            (_, 0) => format!("Define {styles}"),
            _ => format!("Define {styles} and format {paragraphs}"),
        }
    })
}

impl Rule {
    /// The direct formatting that it asks for.
    fn settings(&self) -> Result<Format> {
        let length = |setting: fn(Points) -> Setting, points: Option<f64>| {
            let Some(points) = points else { return Ok(None) };
            let checked: Result<Points> =
                checked_length(setting(Points::default()).property(), points);
            checked.map(|points| Some(setting(points)))
        };
        let settings = [
            self.bold.map(Setting::Bold),
            self.italic.map(Setting::Italic),
            self.underline.map(Setting::Underline),
            self.strike.map(Setting::Strike),
            self.script.map(Setting::Script),
            self.alignment.map(Setting::Alignment),
            self.font.as_deref().map(checked_font).transpose()?,
            self.color.as_deref().map(checked_color).transpose()?,
            self.highlight.as_deref().map(checked_highlight).transpose()?,
            length(Setting::Size, self.size)?,
            length(Setting::LeftIndent, self.left_indent)?,
            length(Setting::FirstLineIndent, self.first_line_indent)?,
            length(Setting::SpaceBefore, self.space_before)?,
            length(Setting::SpaceAfter, self.space_after)?,
            length(Setting::LineSpacing, self.line_spacing.map(|lines| lines * POINTS_PER_LINE))?,
        ];
        Ok(settings.into_iter().flatten().collect())
    }

    /// The words that it is limited to, if any.
    fn words(&self) -> Option<String> {
        self.text.as_deref().map(markers::strip).filter(|words| !words.is_empty())
    }
}

impl Outcome<'_> {
    /// A style of the document, a built-in one, or one that an earlier rule has defined.
    fn resolve_style(&self, name: &str) -> Result<ResolvedStyle> {
        self.document.styles.resolve(name).or_else(|failure| {
            let mut defined = self.definitions.keys();
            let name =
                defined.find(|defined| defined.eq_ignore_ascii_case(name.trim())).ok_or(failure)?;
            Ok(ResolvedStyle { name: name.clone(), kind: StyleKind::Paragraph })
        })
    }

    fn define(&mut self, name: &str, rule: &Rule) -> Result<()> {
        let styles = &self.document.styles;
        let mut settings = rule.settings()?;
        check_text(name)?;
        if !self.document.supports.styles {
            return Err(Failure::invalid("This version of Word cannot define styles."));
        }
        if rule.paragraphs.is_some() || rule.text.is_some() || rule.with_style.is_some() {
            return Err(Failure::invalid("define names no text.")
                .advise("Apply the style in a further edit."));
        }
        if settings.has(Property::Highlight) {
            return Err(Failure::invalid("A style cannot have a highlight."));
        }
        let name = definable_name(styles, name)?;
        if let Some(base) = &rule.style {
            settings.set(Setting::BasedOn(styles.resolve(base)?.name));
        }
        self.definitions.entry(name).or_default().set_all(&settings);
        Ok(())
    }

    /// The indexes of the paragraphs that a rule is for.
    fn scope(&self, rule: &Rule) -> Result<Vec<usize>> {
        let body = &self.document.body;
        let mut indexes = match &rule.paragraphs {
            Some(Id(numbers)) => self.document.indexes(numbers)?,
            None if rule.words().is_some() || rule.with_style.is_some() => {
                (0..body.len()).collect()
            }
            None => {
                return Err(Failure::invalid("It needs paragraphs, with_style, text or define."));
            }
        };
        let Some(with_style) = &rule.with_style else { return Ok(indexes) };
        let name = self.resolve_style(with_style)?.name;
        let style_of = |index: &usize| match self.paragraphs.get(index) {
            Some(changed) => changed.style.as_str(),
            None => body[*index].style.as_str(),
        };
        let present: BTreeSet<&str> = indexes.iter().map(style_of).collect();
        indexes.retain(|index| style_of(index).eq_ignore_ascii_case(&name));
        if indexes.is_empty() {
            return Err(Failure::invalid(format!("No paragraph there has the style “{name}”."))
                .advise(format!("They have: {}.", list(present, 30))));
        }
        Ok(indexes)
    }

    fn apply(&mut self, rule: &Rule) -> Result<()> {
        let document = self.document;
        let mut settings = rule.settings()?;
        let indexes = self.scope(rule)?;
        let mut paragraph_style = None;
        if let Some(style) = &rule.style {
            let ResolvedStyle { name, kind } = self.resolve_style(style)?;
            match kind {
                StyleKind::Paragraph => paragraph_style = Some(name),
                StyleKind::Character => settings.set(Setting::CharacterStyle(name)),
                StyleKind::Table => {
                    return Err(Failure::invalid(format!("“{name}” is for edit_doc_table.")));
                }
            }
        }

        let words = rule.words();
        let mut is_found = false;
        for index in indexes {
            let whole = 0..document.body[index].text.len();
            let parts = match &words {
                Some(words) => document.body[index].find_all(words, text::Case::Sensitive),
                None => vec![whole],
            };
            if parts.is_empty() {
                continue;
            }
            is_found = true;
            let paragraph = document.editable(index)?;
            let formatting =
                self.paragraphs.entry(index).or_insert_with(|| ParagraphFormatting::of(paragraph));
            if let Some(style) = &paragraph_style {
                apply_style(formatting, style);
            }
            // A paragraph without words is not reset, so that a picture keeps its place on the
            // line.
            if rule.reset == Some(true) && formatting.runs_with_words().next().is_some() {
                for part in &parts {
                    reset_text(formatting, part.clone());
                }
                if words.is_none() {
                    reset_paragraph(formatting);
                }
            }
            apply_settings(formatting, &document.styles, &parts, &settings);
        }
        if !is_found {
            let words = clip(&words.unwrap_or_default(), 80);
            return Err(Failure::invalid(format!("“{words}” was not found there. Case matters.")));
        }
        Ok(())
    }
}

/// The name of a paragraph style that the document has, or a valid name for a new one.
fn definable_name(styles: &Styles, name: &str) -> Result<String> {
    let Ok(ResolvedStyle { name, kind }) = styles.resolve(name) else {
        if !(1..=MAX_STYLE_NAME_BYTES).contains(&name.len())
            || name.contains([',', ';', '{', '}', '\\'])
        {
            return Err(Failure::invalid(
                "A style's name has 1 to 200 characters, and none of , ; { } \\",
            ));
        }
        return Ok(name.to_owned());
    };
    if kind != StyleKind::Paragraph {
        return Err(Failure::invalid(format!("“{name}” is no style for paragraphs.")));
    }
    if styles.get(&name).is_none() {
        return Err(Failure::invalid(format!("The document has not used “{name}” yet."))
            .advise("Apply it first, and define it in the next call."));
    }
    Ok(name)
}

pub fn cases(word: &Word) -> Vec<Case> {
    const STYLE: &str = r#"{"edits":[{"paragraphs":"1","style":"Heading 2"}]}"#;
    const ITALIC: &str = r#"{"edits":[{"text":"teh","italic":true}]}"#;
    let in_prose = |name, arguments| Case::new(name, NAME, arguments).after(word, prose);
    vec![
        in_prose("Apply a built-in style", STYLE).shows(READ, "{}", &["[1] ⟦Heading 2⟧Sales"]),
        in_prose("Format a word", ITALIC).shows(READ, "{}", &["⟦i⟧teh⟦/i⟧"]),
    ]
}
