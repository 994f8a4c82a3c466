//! How a paragraph and its text are formatted, as data that can be compared, changed and shown.

use std::collections::BTreeMap;
use std::ops::Range;

use deskhand_base::text::{Lean, Rewrite, is_mark};
use deskhand_ooxml::{Element, Node, on_off};
use serde::{Deserialize, Serialize};

use super::paragraph::Paragraph;

/// Formatting by name. What the API cannot set goes by the name of its element, such as `w:smallCaps`.
pub type Props = BTreeMap<String, String>;

pub const ON: &str = "on";
pub const OFF: &str = "off";
pub const NORMAL: &str = "Normal";
pub const LIST_PARAGRAPH: &str = "List Paragraph";
pub const CHARACTER_STYLE: &str = "character style";
/// The styles of text and of tables that name none.
pub const NO_CHARACTER_STYLE: &str = "Default Paragraph Font";
pub const NO_TABLE_STYLE: &str = "Normal Table";
/// What Word writes even where the style has the same, so that only a reset takes it away.
pub const STICKY: [&str; 3] = ["font", "size", "color"];
/// The paragraph has its own place in a list, and not its style's.
pub const OWN_LIST: &str = "w:numPr";

/// What a reset leaves alone.
pub fn outlasts_reset(name: &str) -> bool {
    [CHARACTER_STYLE, "w:lang", "w:noProof", "w:rtl", "w:cs", "w:cnfStyle", "w:webHidden"]
        .contains(&name)
}

pub fn is_settable(name: &str) -> bool {
    !name.starts_with("w:")
}

pub fn is_on(switch: Node) -> bool {
    switch.attr("val").and_then(on_off).unwrap_or(true)
}

pub fn points(node: Node, attribute: &str, per_point: f64) -> Option<String> {
    Some((node.attr(attribute)?.parse::<f64>().ok()? / per_point).to_string())
}

/// Word's highlights, by the name in the file.
pub const HIGHLIGHTS: [(&str, &str); 15] = [
    ("yellow", "#FFFF00"),
    ("green", "#00FF00"),
    ("cyan", "#00FFFF"),
    ("magenta", "#FF00FF"),
    ("blue", "#0000FF"),
    ("red", "#FF0000"),
    ("darkBlue", "#000080"),
    ("darkCyan", "#008080"),
    ("darkGreen", "#008000"),
    ("darkMagenta", "#800080"),
    ("darkRed", "#800000"),
    ("darkYellow", "#808000"),
    ("darkGray", "#808080"),
    ("lightGray", "#C0C0C0"),
    ("black", "#000000"),
];

/// Reads a `w:rPr` or a `w:pPr`. `named` gives the name of a style or a theme's font.
pub fn read<'a>(properties: Option<Node<'a, 'a>>, named: &dyn Fn(&str) -> Option<String>) -> Props {
    let mut props = Props::new();
    for node in properties.iter().flat_map(|it| it.elements()) {
        let mut set = |name: &str, value: Option<String>| {
            props.extend(value.map(|value| (name.to_owned(), value)))
        };
        let (value, switch) =
            (node.attr("val"), || Some(if is_on(node) { ON } else { OFF }.to_owned()));
        let twips = |name| points(node, name, 20.0);
        // The attributes that are understood. Any others are kept as something that cannot be set.
        let known: &[&str] = match (node.name(), value) {
            (
                "pStyle" | "rPr" | "sectPr" | "rPrChange" | "pPrChange" | "ins" | "del"
                | "moveFrom" | "moveTo",
                _,
            ) => {
                continue;
            }
            ("numPr", _) => {
                set(OWN_LIST, Some(String::new()));
                continue;
            }
            (name @ ("b" | "i" | "strike" | "vanish"), _) => {
                let names = [("b", "bold"), ("i", "italic"), ("vanish", "hidden")];
                set(names.iter().find(|it| it.0 == name).map_or(name, |it| it.1), switch());
                &["val"]
            }
            ("u", Some(kind @ ("single" | "none"))) => {
                set("underline", Some(if kind == "none" { OFF } else { ON }.to_owned()));
                &["val"]
            }
            ("vertAlign", Some(kind)) => {
                set("script", Some(if kind == "baseline" { OFF } else { kind }.to_owned()));
                &["val"]
            }
            ("highlight", Some(kind)) => {
                set("highlight", Some(if kind == "none" { OFF } else { kind }.to_owned()));
                &["val"]
            }
            ("color", Some(digits)) if digits != "auto" => {
                set("color", Some(format!("#{}", digits.to_uppercase())));
                &["val"]
            }
            ("sz", _) => {
                set("size", points(node, "val", 2.0));
                &["val"]
            }
            ("rStyle", Some(id)) => {
                set(CHARACTER_STYLE, named(id));
                &["val"]
            }
            ("rFonts", _) => {
                set(
                    "font",
                    node.attr("asciiTheme")
                        .and_then(named)
                        .or(node.attr("ascii").map(str::to_owned)),
                );
                if node.attr("ascii") == node.attr("hAnsi") {
                    &["ascii", "hAnsi"]
                } else {
                    &["ascii"]
                }
            }
            ("jc", Some(kind @ ("left" | "center" | "right" | "both"))) => {
                set("alignment", Some(if kind == "both" { "justify" } else { kind }.to_owned()));
                &["val"]
            }
            ("ind", _) => {
                set("left indent", twips("left").or(twips("start")));
                set("right indent", twips("right").or(twips("end")));
                set("first line indent", points(node, "hanging", -20.0).or(twips("firstLine")));
                &["left", "start", "right", "end", "hanging", "firstLine"]
            }
            ("spacing", None) => {
                set("space before", twips("before"));
                set("space after", twips("after"));
                set("line spacing", twips("line"));
                let known = &["lineRule", "before", "after", "line"];
                if node.attr("lineRule") == Some("auto") { known } else { &known[1..] }
            }
            _ => &[],
        };
        let rest = node.fingerprint(known);
        set(&format!("w:{}", node.name()), (known.is_empty() || !rest.is_empty()).then_some(rest));
    }
    props
}

/// What a property is where nothing sets it.
pub fn usual(name: &str) -> &'static str {
    match name {
        "font" => "Times New Roman",
        "size" => "10",
        "color" => "#000000",
        "alignment" => "left",
        "line spacing" => "12",
        CHARACTER_STYLE => NO_CHARACTER_STYLE,
        _ if name.ends_with("indent") || name.starts_with("space") => "0",
        _ => OFF,
    }
}

/// For people: "bold, size 14".
pub fn spelt(props: &Props) -> String {
    let one = |(name, value): (&String, &String)| match value.as_str() {
        _ if !is_settable(name) => plain_name(name).to_owned(),
        ON => name.clone(),
        OFF => format!("no {name}"),
        _ => format!("{name} {value}"),
    };
    let mut shown: Vec<String> = props.iter().filter(|it| it.0 != OWN_LIST).map(one).collect();
    shown.retain(|it| !it.is_empty());
    shown.dedup();
    shown.join(", ")
}

pub fn plain_name(name: &str) -> &str {
    match name.trim_start_matches("w:") {
        "lang" | "noProof" | "cnfStyle" | "webHidden" | "rtl" | "cs" => "",
        "szCs" | "bCs" | "iCs" => "complex-script formatting",
        "rFonts" => "theme or non-Latin fonts",
        "color" if name != "color" => "a theme or automatic color",
        "shd" => "shading",
        "pBdr" | "bdr" => "borders",
        "keepNext" | "keepLines" | "widowControl" | "pageBreakBefore" => "page break settings",
        "caps" | "smallCaps" => "capitals",
        "outlineLvl" => "an outline level",
        "u" => "a special underline",
        "ind" => "special indents",
        "spacing" | "contextualSpacing" => "special spacing",
        other => other,
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Item {
    /// The list's id in the XML. One that no paragraph has stands for a new list.
    pub list: String,
    /// From 0.
    pub level: u8,
    pub is_bullet: bool,
}

impl Item {
    pub fn spelt(&self) -> String {
        format!("{}, level {}", if self.is_bullet { "bullet" } else { "numbered" }, self.level + 1)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Look {
    pub text: String,
    /// As the file names it, which for built-in styles is in English in every language of Word.
    pub style: String,
    pub item: Option<Item>,
    pub own: Props,
    /// The direct formatting of all of `text`, with equal neighbours joined.
    pub runs: Vec<(Range<usize>, Props)>,
}

impl Look {
    pub fn of(paragraph: &Paragraph) -> Self {
        let Paragraph { text, style, item, own, .. } = paragraph;
        let runs = paragraph.placed().map(|(range, piece)| (range, piece.format.own.clone()));
        Self {
            text: text.clone(),
            style: style.clone(),
            item: item.clone(),
            own: own.clone(),
            runs: joined(runs),
        }
    }

    pub fn at(&self, offset: usize) -> Option<&Props> {
        self.runs
            .get(self.runs.partition_point(|(range, _)| range.end <= offset))
            .map(|(_, props)| props)
    }

    /// Changes the formatting of a part of the text.
    pub fn paint(&mut self, part: Range<usize>, change: impl Fn(&mut Props)) {
        let mut runs = Vec::new();
        for (range, props) in std::mem::take(&mut self.runs) {
            let [start, end] = [part.start, part.end].map(|it| it.clamp(range.start, range.end));
            let mut painted = props.clone();
            change(&mut painted);
            runs.extend([
                (range.start..start, props.clone()),
                (start..end, painted),
                (end..range.end, props),
            ]);
        }
        self.runs = joined(runs.into_iter());
    }

    /// The runs that hold words.
    pub fn worded(&self) -> impl Iterator<Item = &(Range<usize>, Props)> + Clone {
        self.runs.iter().filter(|(range, _)| {
            self.text[range.clone()].contains(|c: char| !is_mark(c) && c != ' ')
        })
    }

    /// What all the words have in common.
    pub fn shared(&self) -> Props {
        let mut shared = self.worded().next().map(|(_, props)| props.clone()).unwrap_or_default();
        shared.retain(|name, value| self.worded().all(|(_, props)| props.get(name) == Some(value)));
        shared
    }

    /// As it will be once the words have changed.
    pub fn rewritten(&self, rewrite: &Rewrite) -> Self {
        let (mut parts, mut at) = (Vec::new(), 0);
        let kept = |parts: &mut Vec<(usize, Props)>, from: usize, to: usize| {
            let length =
                |range: &Range<usize>| range.end.min(to).saturating_sub(range.start.max(from));
            parts.extend(self.runs.iter().map(|(range, props)| (length(range), props.clone())));
        };
        for splice in rewrite.splices() {
            kept(&mut parts, at, splice.range.start);
            let leans_left = splice.range.is_empty()
                && !matches!(splice.anchor(&self.text), Some((_, Lean::Right)));
            let model = splice.range.start.saturating_sub(usize::from(leans_left));
            parts.push((splice.text.len(), self.at(model).cloned().unwrap_or_default()));
            at = splice.range.end;
        }
        kept(&mut parts, at, self.text.len());
        let runs = parts.into_iter().scan(0, |end, (length, props)| {
            *end += length;
            Some((*end - length..*end, props))
        });
        Self { text: rewrite.after(), runs: joined(runs), ..self.clone() }
    }

    /// Without its text.
    pub fn bare(&self) -> Self {
        self.on(&Self::default())
    }

    pub fn has_own_list(&self) -> bool {
        self.own.contains_key(OWN_LIST)
    }

    /// As a goal for a paragraph that is `now` so. Where neither has a list of its own, the style decides on one.
    pub fn towards(&self, now: &Self) -> Self {
        let mut goal = if self.text == now.text { self.clone() } else { self.on(now) };
        if !self.has_own_list()
            && !now.has_own_list()
            && self.style.eq_ignore_ascii_case(&now.style)
        {
            goal.item.clone_from(&now.item);
        }
        goal
    }

    /// The same paragraph formatting for another text, which keeps its own.
    pub fn on(&self, other: &Self) -> Self {
        Self { text: other.text.clone(), runs: other.runs.clone(), ..self.clone() }
    }
}

fn joined(runs: impl Iterator<Item = (Range<usize>, Props)>) -> Vec<(Range<usize>, Props)> {
    let mut joined: Vec<(Range<usize>, Props)> = Vec::new();
    for (range, props) in runs.filter(|(range, _)| !range.is_empty()) {
        match joined.last_mut() {
            Some(last) if last.1 == props => last.0.end = range.end,
            _ => joined.push((range, props)),
        }
    }
    joined
}

/// The stretches over which neither look changes, with the formatting of each. The two have one text.
pub fn paired<'a>(one: &'a Look, other: &'a Look) -> Vec<(Range<usize>, &'a Props, &'a Props)> {
    let mut cuts: Vec<usize> =
        one.runs.iter().chain(&other.runs).map(|(range, _)| range.end).chain([0]).collect();
    cuts.sort_unstable();
    cuts.dedup();
    cuts.windows(2)
        .filter_map(|cut| Some((cut[0]..cut[1], one.at(cut[0])?, other.at(cut[0])?)))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::parse::tests::paragraph;

    fn shown(look: &Look) -> Vec<String> {
        look.runs
            .iter()
            .map(|(range, props)| format!("{}:{}", &look.text[range.clone()], spelt(props)))
            .collect()
    }

    #[test]
    fn what_the_api_cannot_set_is_kept_apart() {
        let look = Look::of(&paragraph(
            r#"<pPr><keepNext/><ind hanging="360"/><jc val="both"/></pPr>
            <r><rPr><b val="0"/><color val="ff0000" themeColor="accent1"/><sz val="21"/></rPr><t>a</t></r>"#,
        ));
        assert_eq!(
            spelt(&look.own),
            "alignment justify, first line indent -18, page break settings"
        );
        assert_eq!(
            shown(&look),
            ["a:no bold, color #FF0000, size 10.5, a theme or automatic color"]
        );
    }

    #[test]
    fn formatting_follows_its_words() {
        let mut look = Look::of(&paragraph("<r><t>pay </t></r><r><rPr><b/></rPr><t>now</t></r>"));
        look = look.rewritten(&Rewrite::between("pay now", "please pay today"));
        look.paint(0..6, |props| _ = props.insert("italic".into(), ON.into()));
        assert_eq!(shown(&look), ["please:italic", " pay :", "today:bold"]);
    }
}
