//! The formatting that a shape and its text end up with, through the layout, the master and the theme.

use std::sync::LazyLock;

use super::colour::Paint;
use super::table::{self, Axis, USUAL_STYLE};
use super::text::{Paragraph, Span};
use super::{Canvas, Item, Xml};

/// PowerPoint knows its usual table style without the file defining it.
const USUAL: &str = r#"<a:tblStyle><a:wholeTbl><a:tcTxStyle><a:schemeClr val="dk1"/></a:tcTxStyle><a:tcStyle><a:fill><a:solidFill><a:schemeClr val="accent1"><a:tint val="20000"/></a:schemeClr></a:solidFill></a:fill></a:tcStyle></a:wholeTbl><a:band1H><a:tcStyle><a:fill><a:solidFill><a:schemeClr val="accent1"><a:tint val="40000"/></a:schemeClr></a:solidFill></a:fill></a:tcStyle></a:band1H><a:firstRow><a:tcTxStyle b="on"><a:schemeClr val="lt1"/></a:tcTxStyle><a:tcStyle><a:fill><a:solidFill><a:schemeClr val="accent1"/></a:solidFill></a:fill></a:tcStyle></a:firstRow></a:tblStyle>"#;

/// A shape or a cell, with all that it inherits.
pub struct Setting<'a> {
    canvas: &'a Canvas,
    item: &'a Item<'a>,
    pub holder: &'a Xml,
    /// The parts of the table's style that apply to the cell, strongest first. `None` if the style is unknown.
    table_style: Option<Vec<Xml>>,
}

pub struct Font<'a> {
    /// `+mj-lt` and `+mn-lt` are the theme's.
    pub face: &'a str,
    pub size: f64,
    pub is_bold: bool,
    pub is_italic: bool,
    pub underline: &'a str,
    pub paint: Paint,
    /// The run itself sets its colour.
    pub own_fill: Option<&'a Xml>,
}

impl Font<'_> {
    /// In the order of [`TRAITS`](super::dress::TRAITS), as the file spells them.
    pub fn traits(&self) -> [String; 5] {
        let [bold, italic] = [self.is_bold, self.is_italic].map(|it| u8::from(it).to_string());
        [
            bold,
            italic,
            self.underline.to_owned(),
            (self.size * 100.0).round().to_string(),
            self.face.to_owned(),
        ]
    }
}

static USUAL_XML: LazyLock<Xml> = LazyLock::new(|| Xml::of(USUAL));

fn table_style(canvas: &Canvas, shape: &Xml, (row, column): (usize, usize)) -> Option<Vec<Xml>> {
    let Some((options, id)) =
        shape.find("tblPr").and_then(|it| Some((it, &it.at("tableStyleId")?.text)))
    else {
        return Some(Vec::new());
    };
    let defined =
        canvas.layout.master.table_styles.children.iter().find(|it| it.attr("styleId") == Some(id));
    let usual = (defined.is_none() && id == USUAL_STYLE).then(|| &*USUAL_XML);
    let (style, is_on) = (defined.or(usual)?, |name| options.flag(name) == Some(true));
    let [rows, columns] = [Axis::Row, Axis::Column].map(|axis| table::sizes(shape, axis).len());
    let ends = [
        ("firstRow", row == 0),
        ("lastRow", row + 1 == rows),
        ("firstCol", column == 0),
        ("lastCol", column + 1 == columns),
    ];
    let mut names: Vec<&str> =
        ends.iter().filter(|it| it.1 && is_on(it.0)).map(|it| it.0).collect();
    if usual.is_some() && !names.is_empty() {
        names = vec!["firstRow"];
    }
    names.extend(
        is_on("bandRow")
            .then(|| if row % 2 == usize::from(is_on("firstRow")) { "band1H" } else { "band2H" }),
    );
    names.extend(
        is_on("bandCol").then(|| {
            if column % 2 == usize::from(is_on("firstCol")) { "band1V" } else { "band2V" }
        }),
    );
    Some(
        names
            .into_iter()
            .chain(["wholeTbl", "tblBg"])
            .filter_map(|name| style.at(name).cloned())
            .collect(),
    )
}

impl<'a> Setting<'a> {
    pub fn new(
        canvas: &'a Canvas,
        item: &'a Item<'a>,
        holder: &'a Xml,
        cell: Option<(usize, usize)>,
    ) -> Self {
        Self {
            canvas,
            item,
            holder,
            table_style: cell.map_or(Some(Vec::new()), |at| table_style(canvas, item.xml, at)),
        }
    }

    fn lineage(&self) -> Vec<&'a Xml> {
        if self.holder.is("tc") { vec![self.holder] } else { self.item.lineage.clone() }
    }

    pub fn fill(&self) -> Paint {
        if self.holder.flag("useBgFill") == Some(true) {
            return self.canvas.background();
        }
        let own = |shape: &'a Xml| {
            shape.at("spPr").or(shape.at("tcPr")).and_then(Xml::fill).or(shape.at("style/fillRef"))
        };
        let mut of_groups = self.item.groups.iter().rev().filter_map(|it| it.at("grpSpPr")?.fill());
        let own = match self.lineage().into_iter().find_map(own) {
            Some(fill) if fill.is("grpFill") => of_groups.find(|it| !it.is("grpFill")),
            other => other,
        };
        let styled = self.table_style.iter().flatten().find_map(|it| {
            let style = it.at("tcStyle").unwrap_or(it);
            style.at("fill").and_then(Xml::fill).or(style.at("fillRef"))
        });
        let unfilled = if self.table_style.is_some() { Paint::Clear } else { Paint::Unknown };
        own.or(styled).map_or(unfilled, |it| self.canvas.palette().paint(it, None))
    }

    /// The elements with the text's margins, anchor and fitting, nearest first.
    pub fn bodies(&self) -> Vec<&'a Xml> {
        self.lineage().into_iter().filter_map(|it| it.at("txBody/bodyPr")).collect()
    }

    pub fn anchor(&self) -> &'a str {
        let owners = self
            .holder
            .named("tcPr")
            .chain(self.bodies().into_iter().filter(|_| !self.holder.is("tc")));
        owners.filter_map(|it| it.attr("anchor")).next().unwrap_or("t")
    }

    pub fn align(&self, paragraph: &Paragraph<'a>) -> &'a str {
        self.levels(paragraph).0.iter().find_map(|it| it.attr("algn")).unwrap_or("l")
    }

    /// The properties of a paragraph, nearest first, and how many of them are the shape's own.
    pub fn levels(&self, paragraph: &Paragraph<'a>) -> (Vec<&'a Xml>, usize) {
        let (master, name) =
            (&self.canvas.layout.master, format!("lvl{}pPr", paragraph.level() + 1));
        let of_list = |shape: &'a Xml| shape.at("txBody/lstStyle")?.at(&name);
        let mut levels: Vec<&Xml> =
            paragraph.xml.at("pPr").into_iter().chain(of_list(self.holder)).collect();
        let own = levels.len();
        levels.extend(self.lineage().into_iter().skip(1).filter_map(of_list));
        let of_master = match self.item.family().filter(|_| !self.holder.is("tc")) {
            Some("title") => master.xml.at("txStyles/titleStyle"),
            Some("body") => master.xml.at("txStyles/bodyStyle"),
            _ => None,
        };
        let lists = [of_master, Some(&master.text_defaults), master.xml.at("txStyles/otherStyle")];
        levels
            .extend(lists.into_iter().flatten().filter_map(|it| it.at(&name).or(it.at("lvl1pPr"))));
        (levels, own)
    }

    pub fn font(&self, paragraph: &Paragraph<'a>, span: Option<&Span<'a>>) -> Font<'a> {
        let (palette, (levels, own)) = (self.canvas.palette(), self.levels(paragraph));
        let run = span.map_or(paragraph.xml.at("endParaRPr"), |it| it.xml.at("rPr"));
        let defaults =
            |levels: &[&'a Xml]| Vec::from_iter(levels.iter().filter_map(|it| it.at("defRPr")));
        let (near, far) =
            ([Vec::from_iter(run), defaults(&levels[..own])].concat(), defaults(&levels[own..]));
        let looks = || near.iter().chain(&far).copied();
        let of_table = || self.table_style.iter().flatten().filter_map(|it| it.at("tcTxStyle"));
        let styled = self.holder.at("style/fontRef").into_iter().chain(of_table());
        let styled = styled.flat_map(|it| &it.children).find(|it| it.name().ends_with("Clr"));
        let fill = near.iter().find_map(|it| it.fill()).or(styled);
        let of_theme =
            |name| palette.scheme(name).map_or(Paint::Unknown, |it| Paint::Colours(vec![it]));
        let paint = match fill.or_else(|| far.iter().find_map(|it| it.fill())) {
            // A link has the theme's colour, unless an extension says otherwise.
            _ if span.and_then(Span::link).is_some_and(|it| it.find("hlinkClr").is_none()) => {
                of_theme("hlink")
            }
            _ if fill.is_none() && self.table_style.is_none() => Paint::Unknown,
            Some(fill) => palette.paint(fill, None),
            None => of_theme("tx1"),
        };
        Font {
            face: looks().find_map(|it| it.attr_at("latin", "typeface")).unwrap_or("+mn-lt"),
            size: looks().find_map(|it| it.number("sz")).unwrap_or(1800.0) / 100.0,
            is_bold: near
                .iter()
                .find_map(|it| it.flag("b"))
                .or(of_table().find_map(|it| it.flag("b")))
                .or(far.iter().find_map(|it| it.flag("b")))
                == Some(true),
            is_italic: looks().find_map(|it| it.flag("i")) == Some(true),
            underline: looks().find_map(|it| it.attr("u")).unwrap_or("none"),
            paint,
            own_fill: run.and_then(Xml::fill),
        }
    }

    /// Each font that its text has: "body 18 bold accent1". Without a colour, the layout gives that.
    pub fn fonts(&self) -> Vec<String> {
        let mut fonts = Vec::new();
        for paragraph in super::text::paragraphs(self.holder) {
            for span in &paragraph.spans {
                let Font { face, size, is_bold, is_italic, underline, own_fill, .. } =
                    self.font(&paragraph, Some(span));
                let face = [("+mj", "heading"), ("+mn", "body")]
                    .iter()
                    .find(|it| face.starts_with(it.0))
                    .map_or(face, |it| it.1);
                let mut words = vec![format!("{face} {size}")];
                let marks =
                    [(is_bold, "bold"), (is_italic, "italic"), (underline != "none", "underlined")];
                words.extend(marks.iter().filter(|it| it.0).map(|it| it.1.to_owned()));
                words.extend(own_fill.map(super::colour::name));
                fonts.extend(Some(words.join(" ")).filter(|it| !fonts.contains(it)));
            }
        }
        fonts
    }
}

impl Canvas {
    pub fn background(&self) -> Paint {
        let found = [&self.part.xml, &self.layout.xml, &self.layout.master.xml]
            .into_iter()
            .find_map(|it| it.at("cSld/bg"));
        let plain = Xml::new("a:schemeClr").with("val", "bg1");
        let fill = found
            .and_then(|it| it.at("bgRef").or_else(|| it.at("bgPr")?.fill()))
            .filter(|it| !it.is("noFill"));
        self.palette().paint(fill.unwrap_or(&plain), None)
    }
}
