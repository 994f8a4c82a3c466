//! What DrawingML and PresentationML add to plain XML: their prefixes, their fills, and the order
//! in which their schemas want children.

use deskhand_ooxml::{Element, SCHEMAS, Xml};

/// The prefixes that PowerPoint uses, each with the end of its namespace.
const PREFIXES: [(&str, &str); 4] = [
    ("a", "drawingml/2006/main"),
    ("c", "drawingml/2006/chart"),
    ("p", "presentationml/2006/main"),
    ("r", "officeDocument/2006/relationships"),
];

/// Parses one element that this program wrote. Any text from elsewhere in it must be escaped, and
/// stand in double quotes if it is an attribute.
pub fn fragment(element: &str) -> Xml {
    let declarations =
        PREFIXES.map(|(prefix, path)| format!(r#" xmlns:{prefix}="{SCHEMAS}/{path}""#)).concat();
    let wrapper = Xml::parse(&format!("<x{declarations}>{element}</x>"));
    wrapper.ok().and_then(|mut wrapper| wrapper.children.pop()).unwrap_or_default()
}

/// The text of a part, with a declaration for each of PowerPoint's prefixes that it uses.
pub fn part_text(root: &Xml) -> String {
    let mut declared = root.clone();
    for (prefix, path) in PREFIXES {
        let declaration = format!("xmlns:{prefix}");
        let start = format!("{prefix}:");
        let uses_prefix = |element: &Xml| {
            element.tag.starts_with(&start)
                || element.attributes.iter().any(|attribute| attribute.name.starts_with(&start))
        };
        if root.attr(&declaration).is_none() && root.subtree().any(uses_prefix) {
            declared.set_attr(&declaration, format!("{SCHEMAS}/{path}"));
        }
    }
    declared.to_document()
}

/// The schema's order of an element's children, up to the last kind that is ever added. Names that
/// are joined by `|` exclude each other, and `Fill` stands for any fill.
fn schema_order(parent: &str) -> &'static str {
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
            "lnSpc spcBef spcAft buClrTx|buClr buSzTx|buSzPct|buSzPts buFontTx|buFont \
             buNone|buAutoNum|buChar|buBlip"
        }
        "rPr" | "endParaRPr" => {
            "ln Fill effectLst|effectDag highlight uLnTx|uLn uFillTx|uFill latin ea cs"
        }
        "chartSpace" => {
            "date1904 lang roundedCorners AlternateContent style clrMapOvr pivotSource protection \
             chart spPr txPr externalData"
        }
        "chart" => "title autoTitleDeleted",
        "catAx" | "valAx" | "dateAx" => {
            "axId scaling delete axPos majorGridlines minorGridlines title"
        }
        "ser" => {
            "idx order tx spPr invertIfNegative pictureOptions marker explosion dPt dLbls \
             trendline errBars cat|xVal val|yVal"
        }
        _ => "",
    }
}

/// A child's place in its parent's schema, where that is known. Children that exclude each other
/// have the same.
pub(crate) fn rank_in(parent: &str, child: &Xml) -> Option<usize> {
    let name = if child.is_fill() { "Fill" } else { child.name() };
    let mut choices = schema_order(parent).split(' ');
    choices.position(|choices| choices.split('|').any(|choice| choice == name))
}

pub trait DrawingXml {
    fn is_fill(&self) -> bool;

    /// The child that is a fill.
    fn fill(&self) -> Option<&Xml>;

    /// Puts a child where the schema wants it, in the place of any child that it excludes. A child
    /// whose place is not known goes first.
    fn put(&mut self, child: Xml) -> &mut Xml;

    /// The child with this tag, which is added if it is missing.
    fn ensure(&mut self, tag: &str) -> &mut Xml;

    /// Adds a child last, but before the list of extensions, which must end its parent.
    fn push_before_extensions(&mut self, child: Xml);
}

impl DrawingXml for Xml {
    fn is_fill(&self) -> bool {
        matches!(
            self.name(),
            "noFill" | "solidFill" | "gradFill" | "blipFill" | "pattFill" | "grpFill"
        )
    }

    fn fill(&self) -> Option<&Xml> {
        self.children.iter().find(|child| child.is_fill())
    }

    fn put(&mut self, child: Xml) -> &mut Xml {
        let parent = self.name().to_owned();
        let rank_of = |element: &Xml| rank_in(&parent, element);
        let rank = rank_of(&child);
        let is_excluded = |other: &Xml| {
            other.tag == child.tag
                || (other.is_fill() && child.is_fill())
                || (rank.is_some() && rank_of(other) == rank)
        };
        self.children.retain(|other| !is_excluded(other));
        let comes_before = |other: &Xml| rank_of(other).is_some() && rank_of(other) < rank;
        let index = self.children.iter().rposition(comes_before).map_or(0, |index| index + 1);
        self.children.insert(index, child);
        &mut self.children[index]
    }

    fn ensure(&mut self, tag: &str) -> &mut Xml {
        let child = Xml::new(tag);
        match self.position(child.name()) {
            Some(index) => &mut self.children[index],
            None => self.put(child),
        }
    }

    fn push_before_extensions(&mut self, child: Xml) {
        let index = self.position("extLst").unwrap_or(self.children.len());
        self.children.insert(index, child);
    }
}

#[test]
fn a_child_goes_where_the_schema_wants_it() {
    let mut run = fragment("<a:rPr><a:ln/><a:noFill/><a:hlinkClick/></a:rPr>");
    run.put(Xml::new("a:latin"));
    run.put(Xml::new("a:solidFill"));
    assert_eq!(run.to_string(), "<a:rPr><a:ln/><a:solidFill/><a:latin/><a:hlinkClick/></a:rPr>");
}
