use std::collections::BTreeMap;

use deskhand_base::approval::Risk;
use deskhand_base::changes::Plan;
use deskhand_base::text::{self, clip, count, find_all, list, markers};
use deskhand_base::{Failure, Result};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::NEEDS;
use crate::Word;
use crate::document::Document;
use crate::draft::Draft;
use crate::edit::{DIGEST, Edit, Key};
use crate::formatting::{self, length, switch, word};
use crate::live::Live;
use crate::look::{CHARACTER_STYLE, Look, NORMAL, Props};
use crate::self_test::setups::{READ, prose};
use crate::sheet::Kind;
use deskhand_tools::self_test::Case;
use deskhand_tools::{About, Id, Tool};

const MOST_RULES: usize = 1_000;
/// Word's API counts a line as so many points, whatever the size of the text.
const LINE: f64 = 12.0;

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

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Script {
    Off,
    Superscript,
    Subscript,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Alignment {
    Left,
    Center,
    Right,
    Justify,
}

impl Alignment {
    pub fn name(self) -> String {
        ["left", "center", "right", "justify"][self as usize].to_owned()
    }
}

const NAME: &str = "format_doc";

pub fn tool(word: &Word) -> Tool {
    let about = About {
        name: NAME,
        title: "Format",
        description: "Applies styles and direct formatting in the body, and defines styles. Prefer a style, and to \
                      change all text of a style, define it.",
        needs: NEEDS,
    };
    Tool::writes(about, Risk::Low, word, async |word, Arguments { edits }, _| {
        plan(&Live::read_whole(&word).await?.document, &edits)
    })
}

struct Work<'a> {
    document: &'a Document,
    looks: BTreeMap<usize, Look>,
    /// What each style is to be given.
    styles: BTreeMap<String, Props>,
}

fn plan(document: &Document, rules: &[Rule]) -> Result<Plan<Edit>> {
    if !(1..=MOST_RULES).contains(&rules.len()) {
        return Err(Failure::invalid(format!("One call takes 1 to {MOST_RULES} edits.")));
    }
    let mut work = Work { document, looks: BTreeMap::new(), styles: BTreeMap::new() };
    Failure::of_batch(rules.iter().map(|rule| match &rule.define {
        Some(name) => work.define(name.trim(), rule),
        None => work.apply(rule),
    }))?;
    let (mut draft, styles) = (Draft::new(document), work.styles.len());
    for (name, props) in work.styles {
        let old = document.sheet.get(&name);
        let is_added = old.is_some_and(|old| props.keys().any(|it| !old.own.contains_key(it)));
        draft.lose(is_added, "a style would keep, as its own, the values that it only inherited");
        let user = document.body.iter().position(|it| it.style == name).unwrap_or(0);
        draft.swap(Key::Style(name.clone()), format!("Style “{name}”"), user, |style| {
            style.extend(old.is_none().then(|| ("based on".to_owned(), NORMAL.to_owned())));
            style.extend(props.into_iter().chain([(DIGEST.to_owned(), String::new())]));
        });
    }
    work.looks.into_iter().for_each(|(index, look)| draft.dress(index, look));
    draft.finish(|edits| match (styles, edits.saturating_sub(styles)) {
        (0, paragraphs) => format!("Format {}", count(paragraphs, "paragraph")),
        (_, 0) => format!("Define {}", count(styles, "style")),
        (_, paragraphs) => format!(
            "Define {} and format {}",
            count(styles, "style"),
            count(paragraphs, "paragraph")
        ),
    })
}

impl Rule {
    fn props(&self) -> Result<Props> {
        let switches = [
            ("bold", self.bold),
            ("italic", self.italic),
            ("underline", self.underline),
            ("strike", self.strike),
        ];
        let words = [("font", &self.font), ("color", &self.color), ("highlight", &self.highlight)];
        let lengths = [
            ("size", self.size),
            ("left indent", self.left_indent),
            ("first line indent", self.first_line_indent),
            ("space before", self.space_before),
            ("space after", self.space_after),
            ("line spacing", self.line_spacing.map(|it| it * LINE)),
        ];
        let script =
            self.script.map(|it| ["off", "superscript", "subscript"][it as usize].to_owned());
        let mut all = vec![("script", script), ("alignment", self.alignment.map(Alignment::name))];
        all.extend(switches.map(|(name, value)| (name, value.map(switch))));
        for (name, value) in words {
            all.push((name, value.as_ref().map(|it| word(name, it)).transpose()?));
        }
        for (name, value) in lengths {
            all.push((name, value.map(|it| length(name, it)).transpose()?));
        }
        Ok(all.into_iter().filter_map(|(name, value)| Some((name.to_owned(), value?))).collect())
    }
}

impl Work<'_> {
    fn style(&self, name: &str) -> Result<(String, Kind)> {
        let defined = self.styles.keys().find(|it| it.eq_ignore_ascii_case(name.trim()));
        self.document
            .sheet
            .resolve(name)
            .or_else(|failure| defined.map(|it| (it.clone(), Kind::Paragraph)).ok_or(failure))
    }

    fn define(&mut self, name: &str, rule: &Rule) -> Result<()> {
        let (document, mut props) = (self.document, rule.props()?);
        crate::compose::check_text(name)?;
        let name = match document.sheet.resolve(name) {
            _ if !document.can.styles => {
                return Err(Failure::invalid("This version of Word cannot define styles."));
            }
            _ if rule.paragraphs.is_some() || rule.text.is_some() || rule.with_style.is_some() => {
                return Err(Failure::invalid("define names no text.")
                    .advise("Apply the style in a further edit."));
            }
            _ if props.contains_key("highlight") => {
                return Err(Failure::invalid("A style cannot have a highlight."));
            }
            Ok((name, Kind::Paragraph)) if document.sheet.get(&name).is_some() => name,
            Ok((name, Kind::Paragraph)) => {
                let message = format!("The document has not used “{name}” yet.");
                return Err(Failure::invalid(message)
                    .advise("Apply it first, and define it in the next call."));
            }
            Ok((name, _)) => {
                return Err(Failure::invalid(format!("“{name}” is no style for paragraphs.")));
            }
            Err(_)
                if (1..=200).contains(&name.len())
                    && !name.contains([',', ';', '{', '}', '\\']) =>
            {
                name.to_owned()
            }
            Err(_) => {
                return Err(Failure::invalid(
                    "A style's name has 1 to 200 characters, and none of , ; { } \\",
                ));
            }
        };
        props.extend(
            rule.style
                .as_ref()
                .map(|it| document.sheet.resolve(it))
                .transpose()?
                .map(|it| ("based on".to_owned(), it.0)),
        );
        self.styles.entry(name).or_default().extend(props);
        Ok(())
    }

    fn apply(&mut self, rule: &Rule) -> Result<()> {
        let (document, mut props) = (self.document, rule.props()?);
        let text = rule.text.as_deref().map(markers::strip).filter(|it| !it.is_empty());
        let mut indexes = match &rule.paragraphs {
            Some(Id(numbers)) => document.indexes(numbers)?,
            None if text.is_some() || rule.with_style.is_some() => {
                (0..document.body.len()).collect()
            }
            None => {
                return Err(Failure::invalid("It needs paragraphs, with_style, text or define."));
            }
        };
        let style_of = |index: &usize| {
            self.looks.get(index).map_or(&document.body[*index].style, |it| &it.style)
        };
        if let Some((name, _)) = rule.with_style.as_ref().map(|it| self.style(it)).transpose()? {
            let used =
                list(std::collections::BTreeSet::from_iter(indexes.iter().map(style_of)), 30);
            indexes.retain(|it| style_of(it).eq_ignore_ascii_case(&name));
            if indexes.is_empty() {
                return Err(Failure::invalid(format!(
                    "No paragraph there has the style “{name}”."
                ))
                .advise(format!("They have: {used}.")));
            }
        }
        let style = match rule.style.as_ref().map(|it| self.style(it)).transpose()? {
            Some((name, Kind::Table)) => {
                return Err(Failure::invalid(format!("“{name}” is for edit_doc_table.")));
            }
            Some((name, Kind::Character)) => {
                props.insert(CHARACTER_STYLE.to_owned(), name).and(None)
            }
            other => other.map(|it| it.0),
        };
        let mut is_found = false;
        for index in indexes {
            let all = 0..document.body[index].text.len();
            let parts = text.as_ref().map_or(vec![all], |it| {
                find_all(&document.body[index].text, it, text::Case::Sensitive)
            });
            if parts.is_empty() {
                continue;
            }
            let paragraph = document.editable(index)?;
            let look = self.looks.entry(index).or_insert_with(|| Look::of(paragraph));
            is_found = true;
            style.iter().for_each(|style| formatting::restyle(look, style));
            // A picture's paragraph keeps its place on the line.
            if rule.reset == Some(true) && look.worded().next().is_some() {
                parts.iter().for_each(|part| formatting::reset_text(look, part.clone()));
                _ = text.is_none().then(|| formatting::reset_paragraph(look));
            }
            formatting::set(look, &document.sheet, &parts, &props);
        }
        let missing = || {
            Failure::invalid(format!(
                "“{}” was not found there. Case matters.",
                clip(&text.unwrap_or_default(), 80)
            ))
        };
        if is_found { Ok(()) } else { Err(missing()) }
    }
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
