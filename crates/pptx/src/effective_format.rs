//! The formatting that a shape and its text end up with, through the layout, the master and the
//! theme.

use deskhand_ooxml::units::CENTIPOINTS_PER_POINT;
use deskhand_ooxml::{Element, Xml};

use super::set_format::own_fill;
use super::text::{Paragraph, Span};
use super::text_property::FontScript;
use super::{
    Alignment, Anchor, CellIndex, DrawingXml, Paint, PlaceholderFamily, ResolvedShape, SlideXml,
    TextProperty, Underline, table_style,
};

const DEFAULT_SIZE_CENTIPOINTS: f64 = 1800.0;

/// A shape or a cell, with all that it inherits.
pub struct EffectiveFormat<'a> {
    slide: &'a SlideXml,
    shape: &'a ResolvedShape<'a>,
    pub holder: &'a Xml,
    /// The parts of the table's style that apply, strongest first. `None` if the style is unknown.
    table_style: Option<Vec<&'a Xml>>,
}

pub struct Font<'a> {
    /// `+mj-lt` and `+mn-lt` stand for the theme's fonts for headings and for the body.
    pub typeface: &'a str,
    /// The font of its East Asian or complex characters, if it has any and names one.
    pub script_typeface: Option<&'a str>,
    /// In points.
    pub size: f64,
    pub is_bold: bool,
    pub is_italic: bool,
    pub underline: Underline,
    pub paint: Paint,
    /// The fill that the run itself sets.
    pub own_fill: Option<&'a Xml>,
}

impl Font<'_> {
    /// All but the color.
    pub fn properties(&self) -> [TextProperty; 5] {
        [
            TextProperty::Bold(self.is_bold),
            TextProperty::Italic(self.is_italic),
            TextProperty::Underline(self.underline.clone()),
            TextProperty::size(self.size),
            TextProperty::Typeface(self.typeface.to_owned()),
        ]
    }
}

impl<'a> EffectiveFormat<'a> {
    /// `holder` is the shape, or the cell at `cell`. It may be a changed copy, since `shape` only
    /// tells what it inherits.
    pub fn new(
        slide: &'a SlideXml,
        shape: &'a ResolvedShape<'a>,
        holder: &'a Xml,
        cell: Option<CellIndex>,
    ) -> Self {
        let table_style = match cell {
            Some(cell) => table_style::parts_for_cell(slide, shape.xml, cell),
            None => Some(Vec::new()),
        };
        Self { slide, shape, holder, table_style }
    }

    pub fn of_shape(slide: &'a SlideXml, shape: &'a ResolvedShape<'a>) -> Self {
        Self::new(slide, shape, shape.xml, None)
    }

    fn is_cell(&self) -> bool {
        self.holder.is("tc")
    }

    /// The placeholders that the holder inherits from, nearest first. A cell has none.
    fn inherited(&self) -> impl Iterator<Item = &'a Xml> + use<'a> {
        let inherited: &[&Xml] = if self.is_cell() { &[] } else { &self.shape.inherited };
        inherited.iter().copied()
    }

    fn own_and_inherited(&self) -> impl Iterator<Item = &'a Xml> + use<'a> {
        std::iter::once(self.holder).chain(self.inherited())
    }

    fn table_style_parts(&self) -> impl Iterator<Item = &'a Xml> {
        self.table_style.iter().flatten().copied()
    }

    pub fn fill(&self) -> Paint {
        if self.holder.flag("useBgFill") == Some(true) {
            return self.slide.background();
        }
        let mut fill = self
            .own_and_inherited()
            .find_map(|shape| own_fill(shape).or(shape.at("style/fillRef")));
        if fill.is_some_and(|fill| fill.is("grpFill")) {
            let groups = self.shape.groups.iter().rev();
            let mut fills = groups.filter_map(|group| group.child("grpSpPr")?.fill());
            fill = fills.find(|fill| !fill.is("grpFill"));
        }
        let of_table = self.table_style_parts().find_map(|part| {
            let style = part.child("tcStyle").unwrap_or(part);
            style.child("fill").and_then(Xml::fill).or(style.child("fillRef"))
        });
        match fill.or(of_table) {
            Some(fill) => self.slide.palette().paint(fill),
            None if self.table_style.is_some() => Paint::Transparent,
            None => Paint::Unknown,
        }
    }

    /// The elements that have the text's margins, anchor and autofit, nearest first.
    pub fn body_properties(&self) -> Vec<&'a Xml> {
        if self.is_cell() {
            return self.holder.named("tcPr").collect();
        }
        self.own_and_inherited().filter_map(|shape| shape.at("txBody/bodyPr")).collect()
    }

    pub fn anchor(&self) -> Anchor {
        let anchor = self.body_properties().into_iter().find_map(|body| body.attr("anchor"));
        anchor.map_or(Anchor::Top, Anchor::from_xml)
    }

    pub fn alignment(&self, paragraph: &Paragraph<'a>) -> Alignment {
        let mut properties = self.paragraph_properties(paragraph).into_iter();
        properties.find_map(|own| own.attr("algn")).map_or(Alignment::Left, Alignment::from_xml)
    }

    /// The elements that have a paragraph's properties, nearest first.
    pub fn paragraph_properties(&self, paragraph: &Paragraph<'a>) -> Vec<&'a Xml> {
        let mut properties = self.own_paragraph_properties(paragraph);
        properties.extend(self.inherited_paragraph_properties(paragraph));
        properties
    }

    fn own_paragraph_properties(&self, paragraph: &Paragraph<'a>) -> Vec<&'a Xml> {
        let of_shape = list_style(self.holder, &level_tag(paragraph));
        paragraph.xml.child("pPr").into_iter().chain(of_shape).collect()
    }

    fn inherited_paragraph_properties(&self, paragraph: &Paragraph<'a>) -> Vec<&'a Xml> {
        let level = level_tag(paragraph);
        let mut properties: Vec<&Xml> =
            self.inherited().filter_map(|shape| list_style(shape, &level)).collect();
        let master = &self.slide.layout.master;
        let of_family = match self.shape.family() {
            _ if self.is_cell() => None,
            Some(PlaceholderFamily::Title) => master.xml.at("txStyles/titleStyle"),
            Some(PlaceholderFamily::Body) => master.xml.at("txStyles/bodyStyle"),
            _ => None,
        };
        let lists = [of_family, Some(&master.text_defaults), master.xml.at("txStyles/otherStyle")];
        for list in lists.into_iter().flatten() {
            properties.extend(list.child(&level).or(list.child("lvl1pPr")));
        }
        properties
    }

    /// The font of a span, or with `None` that of the paragraph's end.
    pub fn font(&self, paragraph: &Paragraph<'a>, span: Option<&Span<'a>>) -> Font<'a> {
        let run = match span {
            Some(span) => span.xml.child("rPr"),
            None => paragraph.xml.child("endParaRPr"),
        };
        let run_defaults = |paragraph_properties: Vec<&'a Xml>| {
            paragraph_properties.into_iter().filter_map(|level| level.child("defRPr"))
        };
        let own: Vec<&Xml> =
            run.into_iter().chain(run_defaults(self.own_paragraph_properties(paragraph))).collect();
        let inherited: Vec<&Xml> =
            run_defaults(self.inherited_paragraph_properties(paragraph)).collect();
        let all = || own.iter().chain(&inherited).copied();

        // A table's style ranks between what the cell sets and what it inherits.
        let mut bold_sources =
            own.iter().copied().chain(self.table_text_styles()).chain(inherited.iter().copied());
        let size = all().find_map(|run| run.number("sz")).unwrap_or(DEFAULT_SIZE_CENTIPOINTS);
        let underline = all().find_map(|run| run.attr("u"));
        let scripts = [FontScript::EastAsian, FontScript::Complex].into_iter();
        let mut scripts =
            scripts.filter(|script| span.is_some_and(|span| script.is_in(&span.text)));
        Font {
            script_typeface: scripts
                .find_map(|script| all().find_map(|run| run.attr_at(script.element(), "typeface"))),
            typeface: all().find_map(|run| run.attr_at("latin", "typeface")).unwrap_or("+mn-lt"),
            size: size / CENTIPOINTS_PER_POINT,
            is_bold: bold_sources.find_map(|run| run.flag("b")) == Some(true),
            is_italic: all().find_map(|run| run.flag("i")) == Some(true),
            underline: underline.map_or(Underline::None, Underline::from_xml),
            paint: self.text_paint(span, &own, &inherited),
            own_fill: run.and_then(Xml::fill),
        }
    }

    fn table_text_styles(&self) -> impl Iterator<Item = &'a Xml> {
        self.table_style_parts().filter_map(|part| part.child("tcTxStyle"))
    }

    /// `own` and `inherited` are the run properties that apply, nearest first.
    fn text_paint(&self, span: Option<&Span>, own: &[&Xml], inherited: &[&Xml]) -> Paint {
        let palette = self.slide.palette();
        // A link has the theme's color for links, unless an extension says otherwise.
        if span.and_then(Span::link).is_some_and(|link| link.find("hlinkClr").is_none()) {
            return palette.scheme_paint("hlink");
        }
        let styles = self.holder.at("style/fontRef").into_iter().chain(self.table_text_styles());
        let of_style =
            styles.flat_map(Element::elements).find(|child| child.name().ends_with("Clr"));
        if let Some(fill) = own.iter().find_map(|run| run.fill()).or(of_style) {
            return palette.paint(fill);
        }
        if self.table_style.is_none() {
            return Paint::Unknown;
        }
        match inherited.iter().find_map(|run| run.fill()) {
            Some(fill) => palette.paint(fill),
            None => palette.scheme_paint("tx1"),
        }
    }
}

fn level_tag(paragraph: &Paragraph) -> String {
    format!("lvl{}pPr", paragraph.level() + 1)
}

fn list_style<'a>(shape: &'a Xml, level_tag: &str) -> Option<&'a Xml> {
    shape.at("txBody/lstStyle")?.child(level_tag)
}
