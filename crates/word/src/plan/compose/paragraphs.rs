//! Paragraphs, runs and fields as XML. The order of their properties is the schema's.

use deskhand_base::text::LINE_BREAK;

use super::{Composer, escape};
use crate::look::{CHARACTER_STYLE, Look, ON, Props};

pub fn scaled(points: &str, per_point: f64) -> i64 {
    (points.parse::<f64>().unwrap_or_default() * per_point).round() as i64
}

fn valued(element: &str, value: Option<String>) -> String {
    value.map(|value| format!(r#"<w:{element} w:val="{}"/>"#, escape(&value))).unwrap_or_default()
}

fn wrapped(element: &str, content: String) -> String {
    if content.is_empty() { content } else { format!("<w:{element}>{content}</w:{element}>") }
}

/// One of those that only XML can set, if it is simply on.
fn flag(props: &Props, element: &str) -> String {
    let name = format!("w:{element}");
    props.get(&name).filter(|it| it.is_empty()).map(|_| format!("<{name}/>")).unwrap_or_default()
}

fn lengths(element: &str, all: &[(&str, Option<i64>)]) -> String {
    let all: String = all
        .iter()
        .filter_map(|(name, value)| Some(format!(r#" w:{name}="{}""#, (*value)?)))
        .collect();
    if all.is_empty() { all } else { format!("<w:{element}{all}/>") }
}

pub fn level(level: usize, is_bullet: bool, start: u64) -> String {
    let (format, label) = match is_bullet {
        true => ("bullet", ["•", "◦", "▪"][level % 3].to_owned()),
        false => (["decimal", "lowerLetter", "lowerRoman"][level % 3], format!("%{}.", level + 1)),
    };
    let settings = [
        ("start", start.to_string()),
        ("numFmt", format.into()),
        ("lvlText", label),
        ("lvlJc", "left".into()),
    ];
    let settings = settings.map(|(element, value)| valued(element, Some(value))).concat();
    let indent =
        lengths("ind", &[("left", Some(720 * (level as i64 + 1))), ("hanging", Some(360))]);
    format!(r#"<w:lvl w:ilvl="{level}">{settings}<w:pPr>{indent}</w:pPr></w:lvl>"#)
}

impl Composer<'_> {
    /// Only the look's style, list and own formatting count.
    pub fn paragraph(&mut self, Look { style, item, own, .. }: &Look, content: &str) -> String {
        let twips = |name: &str| own.get(name).map(|it| scaled(it, 20.0));
        let item = item.iter().map(|it| {
            valued("ilvl", Some(it.level.to_string())) + &valued("numId", Some(it.list.clone()))
        });
        let (first, line) = (twips("first line indent"), twips("line spacing"));
        let spacing = lengths(
            "spacing",
            &[("before", twips("space before")), ("after", twips("space after")), ("line", line)],
        );
        let indents = [
            ("left", twips("left indent")),
            ("right", twips("right indent")),
            ("firstLine", first.filter(|it| *it >= 0)),
            ("hanging", first.filter(|it| *it < 0).map(i64::abs)),
        ];
        let properties = [
            self.style("pStyle", "paragraph", style),
            flag(own, "keepNext"),
            wrapped("numPr", item.collect()),
            flag(own, "bidi"),
            if line.is_some() { spacing.replace("/>", r#" w:lineRule="auto"/>"#) } else { spacing },
            lengths("ind", &indents),
            valued("jc", own.get("alignment").map(|it| it.replace("justify", "both"))),
        ];
        format!("<w:p>{}{content}</w:p>", wrapped("pPr", properties.concat()))
    }

    /// A run of any content.
    pub(super) fn run(&mut self, content: &str, props: &Props) -> String {
        let switch = |name: &str, element| {
            if props.get(name).is_some_and(|it| it == ON) { element } else { "" }.to_owned()
        };
        let properties = [
            self.style(
                "rStyle",
                "character",
                props.get(CHARACTER_STYLE).map_or("", String::as_str),
            ),
            props
                .get("font")
                .map(|it| format!(r#"<w:rFonts w:ascii="{0}" w:hAnsi="{0}"/>"#, escape(it)))
                .unwrap_or_default(),
            switch("bold", "<w:b/>"),
            if props.contains_key("w:rtl") { switch("bold", "<w:bCs/>") } else { String::new() },
            switch("italic", "<w:i/>"),
            switch("strike", "<w:strike/>"),
            valued("color", props.get("color").map(|it| it.replace('#', ""))),
            valued("sz", props.get("size").map(|it| scaled(it, 2.0).to_string())),
            flag(props, "rtl"),
        ];
        format!("<w:r>{}{content}</w:r>", wrapped("rPr", properties.concat()))
    }

    pub fn text(&mut self, text: &str, props: &Props) -> String {
        let piece = |piece: &str| {
            let words = piece.trim_end_matches(['\t', '\n', LINE_BREAK]);
            let end = match &piece[words.len()..] {
                "" => "",
                "\t" => "<w:tab/>",
                _ => "<w:br/>",
            };
            if words.is_empty() {
                end.to_owned()
            } else {
                format!(r#"<w:t xml:space="preserve">{}</w:t>{end}"#, escape(words))
            }
        };
        let content: String = text.split_inclusive(['\t', '\n', LINE_BREAK]).map(piece).collect();
        if content.is_empty() { content } else { self.run(&content, props) }
    }

    pub fn field(&mut self, code: &str, result: &str, props: &Props) -> String {
        let [begin, separate, end] = ["begin", "separate", "end"]
            .map(|it| self.run(&format!(r#"<w:fldChar w:fldCharType="{it}"/>"#), props));
        let code = self.run(
            &format!(r#"<w:instrText xml:space="preserve"> {} </w:instrText>"#, escape(code)),
            props,
        );
        [begin, code, separate, self.text(result, props), end].concat()
    }
}
