//! Text against what lies behind it. WCAG asks for 4.5 to 1, or 3 to 1 for large letters.

use deskhand_ooxml::{Element, Xml};

use super::{ProblemKind, VisibleShape, VisualProblem};
use crate::describe::shapes::cell_suffix;
use crate::model::pptx::{
    Color, EffectiveFormat, Font, Frame, Paint, ResolvedShape, ShapeKind, SlideXml, TextLocation,
    shapes_of, text,
};

/// A background that can have more colors than this counts as unknown.
const MAX_BACKGROUND_COLORS: usize = 64;
/// A shape that lies behind a smaller share of some text is ignored.
const MIN_SHARE_BEHIND: f64 = 0.2;
/// A shape that lies behind a larger share of some text hides all that is further back.
const SHARE_THAT_HIDES: f64 = 0.8;

/// The colors that can be behind some text, or `None` where they are not known.
type Background = Option<Vec<Color>>;

/// `shapes` are from back to front.
pub(super) fn problems(slide: &SlideXml, shapes: &[VisibleShape]) -> Vec<VisualProblem> {
    let inherited = inherited_shapes(slide);
    let mut behind: Vec<&ResolvedShape> = inherited.iter().collect();
    let mut problems = Vec::new();
    for visible in shapes {
        if visible.text.is_some() || visible.shape.kind == ShapeKind::Table {
            problems.extend(check_shape(slide, visible, &behind));
        }
        behind.push(visible.shape);
    }
    problems
}

/// What the master and the layout draw behind the slide's own shapes.
fn inherited_shapes(slide: &SlideXml) -> Vec<ResolvedShape<'_>> {
    let shows_parent = |page: &Xml| page.flag("showMasterSp") != Some(false);
    let mut shapes = Vec::new();
    if shows_parent(&slide.part.xml) {
        if shows_parent(&slide.layout.xml) {
            shapes.extend(shapes_of(&slide.layout.master.xml, &[]));
        }
        shapes.extend(shapes_of(&slide.layout.xml, &[]));
    }
    shapes.retain(|shape| {
        !shape.is_placeholder()
            && !shape.is_hidden
            && !matches!(shape.kind, ShapeKind::Group | ShapeKind::Line)
    });
    shapes
}

fn if_few(colors: Vec<Color>) -> Background {
    if colors.len() <= MAX_BACKGROUND_COLORS { Some(colors) } else { None }
}

fn paint_over(background: Background, paint: Paint) -> Background {
    match paint {
        Paint::Transparent => background,
        Paint::Unknown => None,
        Paint::Colors(own) if own.iter().all(|color| color.alpha >= 1.0) => Some(own),
        Paint::Colors(own) => {
            let blends = |back: Color| own.iter().map(move |color| color.over(back));
            if_few(background?.into_iter().flat_map(blends).collect())
        }
    }
}

/// The background of some text. `behind` is from back to front.
fn background_of(text: Frame, slide: &SlideXml, behind: &[&ResolvedShape]) -> Background {
    let mut background = paint_over(Some(vec![Color::WHITE]), slide.background());
    for shape in behind {
        let share = text.shared_area(shape.frame) / text.area().max(1.0);
        if share < MIN_SHARE_BEHIND {
            continue;
        }
        let paint = if shape.xml.is("sp") {
            EffectiveFormat::of_shape(slide, shape).fill()
        } else {
            Paint::Unknown
        };
        let painted = paint_over(background.clone(), paint);
        // A freeform may fill only a little of its box, so what is behind it can show too.
        background = if share > SHARE_THAT_HIDES && shape.xml.at("spPr/custGeom").is_none() {
            painted
        } else {
            background.zip(painted).and_then(|(bare, painted)| if_few([bare, painted].concat()))
        };
    }
    background
}

struct ColorPair {
    ratio: f64,
    text: Color,
    background: Color,
}

/// The worst that has been found in one shape.
#[derive(Default)]
struct Findings {
    lowest: Option<LowContrast>,
    doubt: Option<&'static str>,
}

struct LowContrast {
    ratio: f64,
    predicate: String,
}

impl Findings {
    fn add(&mut self, font: &Font, scale: f64, background: &Background, location: &TextLocation) {
        let (Paint::Colors(text_colors), Some(backgrounds)) = (&font.paint, background) else {
            self.doubt =
                Some("has text on a picture or in an unknown colour, so its contrast is unknown");
            return;
        };
        let size = font.size * scale;
        let is_large = size >= 18.0 || (size >= 14.0 && font.is_bold);
        let needed = if is_large { 3.0 } else { 4.5 };
        let mut pairs = Vec::new();
        for &text in text_colors {
            for &background in backgrounds {
                pairs.push(ColorPair { ratio: text.contrast(background), text, background });
            }
        }
        // The contrast is certainly low only if even the best pair of colors falls short.
        let Some(best) = pairs.iter().max_by(|one, other| one.ratio.total_cmp(&other.ratio)) else {
            return;
        };
        let ColorPair { ratio, text, background } = *best;
        if ratio < needed && self.lowest.as_ref().is_none_or(|lowest| ratio < lowest.ratio) {
            let shown_ratio = (ratio * 100.0).floor() / 100.0;
            let predicate = format!(
                "has {text} text on {background}{}: {shown_ratio}:1, where size {} needs \
                 {needed}:1",
                cell_suffix(location),
                size.round()
            );
            self.lowest = Some(LowContrast { ratio, predicate });
        } else if pairs.iter().any(|pair| pair.ratio < needed) {
            self.doubt = Some("has text on several colours, and may be hard to read on some");
        }
    }
}

fn check_shape(
    slide: &SlideXml,
    VisibleShape { shape, text: extent }: &VisibleShape,
    behind: &[&ResolvedShape],
) -> Option<VisualProblem> {
    let frame = extent.as_ref().map_or(shape.frame, |extent| extent.frame);
    let scale = extent.as_ref().map_or(1.0, |extent| extent.font_scale);
    let behind_shape = background_of(frame, slide, behind);
    let mut findings = Findings::default();
    for holder in shape.holders() {
        let format = EffectiveFormat::new(slide, shape, holder.xml, holder.location.cell);
        let background = paint_over(behind_shape.clone(), format.fill());
        for paragraph in text::paragraphs(holder.xml) {
            for span in paragraph.spans.iter().filter(|span| !span.is_blank()) {
                let font = format.font(&paragraph, Some(span));
                // A template means its dates and slide numbers to be faint.
                let is_meant_to_be_faint = shape.is_header_footer() && font.own_fill.is_none();
                if !is_meant_to_be_faint && font.paint != Paint::Transparent {
                    findings.add(&font, scale, &background, &holder.location);
                }
            }
        }
    }
    match findings.lowest {
        Some(lowest) => {
            Some(VisualProblem::new(ProblemKind::LowContrast, shape, &lowest.predicate))
        }
        None => Some(VisualProblem::new(ProblemKind::NotJudged, shape, findings.doubt?)),
    }
}
