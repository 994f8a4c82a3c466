//! An XML tree that can be changed. Elements are found by their local name, and written with PowerPoint's prefixes.

use std::fmt::{self, Display};

use deskhand_base::Result;
use deskhand_ooxml::{self as ooxml, Node, escape};
use serde::{Deserialize, Serialize};

pub const SCHEMAS: &str = "http://schemas.openxmlformats.org";
const PREFIXES: [(&str, &str); 4] = [
    ("a", "drawingml/2006/main"),
    ("c", "drawingml/2006/chart"),
    ("p", "presentationml/2006/main"),
    ("r", "officeDocument/2006/relationships"),
];

/// OOXML has no mixed content: an element holds either children or text.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Xml {
    pub tag: String,
    pub attributes: Vec<(String, String)>,
    pub children: Vec<Xml>,
    pub text: String,
}

/// The schema's order of children, as far as any is ever added. Those in one word exclude each other.
fn order(parent: &str) -> &'static str {
    match parent {
        "presentation" => "sldMasterIdLst notesMasterIdLst handoutMasterIdLst sldIdLst",
        "sp" => "nvSpPr spPr style txBody",
        "spPr" | "grpSpPr" => "xfrm custGeom|prstGeom Fill ln",
        "graphicFrame" => "nvGraphicFramePr xfrm",
        "xfrm" => "off ext chOff chExt",
        "pic" => "nvPicPr blipFill spPr style",
        "cxnSp" => "nvCxnSpPr spPr style",
        "grpSp" => "nvGrpSpPr grpSpPr",
        "tc" => "txBody tcPr",
        "tcPr" => "lnL lnR lnT lnB lnTlToBr lnBlToTr cell3D Fill",
        "txBody" => "bodyPr lstStyle",
        "bodyPr" => "prstTxWarp noAutofit|normAutofit|spAutoFit",
        "pPr" => {
            "lnSpc spcBef spcAft buClrTx|buClr buSzTx|buSzPct|buSzPts buFontTx|buFont buNone|buAutoNum|buChar|buBlip"
        }
        "rPr" | "endParaRPr" => {
            "ln Fill effectLst|effectDag highlight uLnTx|uLn uFillTx|uFill latin"
        }
        "chartSpace" => {
            "date1904 lang roundedCorners AlternateContent style clrMapOvr pivotSource protection chart spPr txPr externalData"
        }
        "chart" => "title autoTitleDeleted",
        "catAx" | "valAx" | "dateAx" => {
            "axId scaling delete axPos majorGridlines minorGridlines title"
        }
        "ser" => {
            "idx order tx spPr invertIfNegative pictureOptions marker explosion dPt dLbls trendline errBars cat|xVal val|yVal"
        }
        _ => "",
    }
}

impl Xml {
    pub fn parse(text: &str) -> Result<Self> {
        Ok(Self::from_node(ooxml::parse(text.trim_start_matches('\u{FEFF}'))?.root_element()))
    }

    fn from_node(node: Node) -> Self {
        let qualified =
            |uri: Option<&str>, name: &str| match uri.and_then(|uri| node.lookup_prefix(uri)) {
                Some(prefix) => format!("{prefix}:{name}"),
                None => name.to_owned(),
            };
        let outer = node.parent_element();
        let declared = node.namespaces().filter(|it| {
            outer.is_none_or(|outer| outer.lookup_namespace_uri(it.name()) != Some(it.uri()))
        });
        let declared = declared.map(|it| {
            (
                it.name().map_or("xmlns".to_owned(), |name| format!("xmlns:{name}")),
                it.uri().to_owned(),
            )
        });
        let own = node
            .attributes()
            .map(|it| (qualified(it.namespace(), it.name()), it.value().to_owned()));
        let children: Vec<Self> =
            node.children().filter(Node::is_element).map(Self::from_node).collect();
        Self {
            tag: qualified(node.tag_name().namespace(), node.tag_name().name()),
            attributes: declared.chain(own).collect(),
            text: node.text().filter(|_| children.is_empty()).unwrap_or_default().to_owned(),
            children,
        }
    }

    /// One element that this program wrote, in which all other text is escaped.
    pub fn of(fragment: &str) -> Self {
        let declarations: String = PREFIXES
            .iter()
            .map(|(name, path)| format!(r#" xmlns:{name}="{SCHEMAS}/{path}""#))
            .collect();
        let parsed = Self::parse(&format!("<x{declarations}>{fragment}</x>"));
        parsed.ok().and_then(|mut it| it.children.pop()).unwrap_or_default()
    }

    pub fn new(tag: &str) -> Self {
        Self { tag: tag.to_owned(), ..Self::default() }
    }

    pub fn with(mut self, name: &str, value: impl Display) -> Self {
        self.set(name, value);
        self
    }

    pub fn holding(mut self, child: Self) -> Self {
        self.children.push(child);
        self
    }

    /// As a part, with every prefix that it uses declared.
    pub fn document(&self) -> String {
        let mut root = self.clone();
        for (prefix, path) in PREFIXES {
            let (name, start) = (format!("xmlns:{prefix}"), format!("{prefix}:"));
            let uses = |it: &Self| {
                it.tag.starts_with(&start)
                    || it.attributes.iter().any(|it| it.0.starts_with(&start))
            };
            if root.attr(&name).is_none() && self.all().any(uses) {
                root.set(&name, format!("{SCHEMAS}/{path}"));
            }
        }
        format!(r#"<?xml version="1.0" encoding="UTF-8" standalone="yes"?>{root}"#)
    }

    pub fn name(&self) -> &str {
        self.tag.split_once(':').map_or(&self.tag, |(_, name)| name)
    }

    pub fn is(&self, name: &str) -> bool {
        self.name() == name
    }

    pub fn is_fill(&self) -> bool {
        matches!(
            self.name(),
            "noFill" | "solidFill" | "gradFill" | "blipFill" | "pattFill" | "grpFill"
        )
    }

    pub fn attr(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|it| it.0 == name).map(|it| it.1.as_str())
    }

    pub fn number(&self, name: &str) -> Option<f64> {
        self.attr(name)?.parse().ok().filter(|it: &f64| it.is_finite())
    }

    pub fn flag(&self, name: &str) -> Option<bool> {
        self.attr(name).map(|it| matches!(it, "1" | "true" | "on"))
    }

    pub fn set(&mut self, name: &str, value: impl Display) {
        match self.attributes.iter_mut().find(|it| it.0 == name) {
            Some(attribute) => attribute.1 = value.to_string(),
            None => self.attributes.push((name.to_owned(), value.to_string())),
        }
    }

    pub fn unset(&mut self, name: &str) {
        self.attributes.retain(|it| it.0 != name);
    }

    pub fn named<'a>(&'a self, name: &'static str) -> impl Iterator<Item = &'a Self> {
        self.children.iter().filter(move |it| it.is(name))
    }

    pub fn named_mut<'a>(&'a mut self, name: &'static str) -> impl Iterator<Item = &'a mut Self> {
        self.children.iter_mut().filter(move |it| it.is(name))
    }

    /// `path` is names between slashes.
    pub fn at(&self, path: &str) -> Option<&Self> {
        path.split('/').try_fold(self, |parent, name| parent.children.iter().find(|it| it.is(name)))
    }

    pub fn at_mut(&mut self, path: &str) -> Option<&mut Self> {
        path.split('/')
            .try_fold(self, |parent, name| parent.children.iter_mut().find(|it| it.is(name)))
    }

    pub fn attr_at(&self, path: &str, name: &str) -> Option<&str> {
        self.at(path)?.attr(name)
    }

    pub fn fill(&self) -> Option<&Self> {
        self.children.iter().find(|it| it.is_fill())
    }

    /// Itself and all below it, in document order.
    pub fn all(&self) -> impl Iterator<Item = &Self> {
        let mut waiting = vec![self];
        std::iter::from_fn(move || {
            waiting.pop().inspect(|next| waiting.extend(next.children.iter().rev()))
        })
    }

    pub fn find(&self, name: &str) -> Option<&Self> {
        self.all().find(|it| it.is(name))
    }

    pub fn find_mut(&mut self, is_wanted: &dyn Fn(&Self) -> bool) -> Option<&mut Self> {
        if is_wanted(self) {
            Some(self)
        } else {
            self.children.iter_mut().find_map(|it| it.find_mut(is_wanted))
        }
    }

    pub fn visit(&mut self, change: &mut dyn FnMut(&mut Self)) {
        change(self);
        self.children.iter_mut().for_each(|it| it.visit(change));
    }

    /// Removes these at any depth.
    pub fn prune(&mut self, is_unwanted: &dyn Fn(&Self) -> bool) {
        self.visit(&mut |it| it.children.retain(|child| !is_unwanted(child)));
    }

    /// Puts a child where the schema wants it, in the place of one of its kind. Without a known order it goes first.
    pub fn put(&mut self, child: Self) -> &mut Self {
        let order = order(self.name());
        let rank = |it: &Self| {
            let name = if it.is_fill() { "Fill" } else { it.name() };
            order.split(' ').position(|names| names.split('|').any(|it| it == name))
        };
        let own = rank(&child);
        self.children.retain(|it| {
            !(it.tag == child.tag
                || (it.is_fill() && child.is_fill())
                || (own.is_some() && rank(it) == own))
        });
        let at = self
            .children
            .iter()
            .rposition(|it| rank(it).is_some() && rank(it) < own)
            .map_or(0, |at| at + 1);
        self.children.insert(at, child);
        &mut self.children[at]
    }

    pub fn ensure(&mut self, tag: &str) -> &mut Self {
        let child = Self::new(tag);
        match self.children.iter().position(|it| it.is(child.name())) {
            Some(at) => &mut self.children[at],
            None => self.put(child),
        }
    }
}

impl Display for Xml {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "<{}", self.tag)?;
        self.attributes
            .iter()
            .try_for_each(|(name, value)| write!(out, r#" {name}="{}""#, escape(value)))?;
        if self.children.is_empty() && self.text.is_empty() {
            return out.write_str("/>");
        }
        write!(out, ">{}", escape(&self.text).replace("&quot;", "\""))?;
        self.children.iter().try_for_each(|child| child.fmt(out))?;
        write!(out, "</{}>", self.tag)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tree_is_written_as_it_was_read() {
        let text = r#"<p:a xmlns:p="u" x="&quot;&#10;"><q:b xmlns:q="v" q:y="1" xml:space="preserve"> &lt;&amp;" </q:b><p:c/></p:a>"#;
        assert_eq!(Xml::parse(text).unwrap().to_string(), text);
        assert!(
            Xml::parse(&("<a>".repeat(100_000) + &"</a>".repeat(100_000)))
                .unwrap_err()
                .message
                .contains("nested")
        );
    }

    #[test]
    fn a_child_goes_where_the_schema_wants_it() {
        let mut run = Xml::of("<a:rPr><a:ln/><a:noFill/><a:hlinkClick/></a:rPr>");
        run.put(Xml::new("a:latin"));
        run.put(Xml::new("a:solidFill"));
        assert_eq!(
            run.to_string(),
            "<a:rPr><a:ln/><a:solidFill/><a:latin/><a:hlinkClick/></a:rPr>"
        );
    }
}
