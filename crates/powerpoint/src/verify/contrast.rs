//! Text against what lies behind it, by WCAG: 4.5 to 1, or 3 to 1 for large letters.

use super::{Fault, Flaw, Seen};
use crate::file::colour::{Colour, Paint};
use crate::file::style::Setting;
use crate::file::{Canvas, Frame, Item, Kind, items_of, text};

/// The colours that can be behind some text; `None` where they are not known.
type Ground = Option<Vec<Colour>>;
const MOST_COLOURS: usize = 64;

fn painted(ground: Ground, paint: Paint) -> Ground {
    match paint {
        Paint::Clear => ground,
        Paint::Unknown => None,
        Paint::Colours(own) if own.iter().all(|it| it.alpha >= 1.0) => Some(own),
        Paint::Colours(own) => {
            let mixed: Vec<Colour> =
                ground?.iter().flat_map(|back| own.iter().map(|it| it.over(*back))).collect();
            Some(mixed).filter(|it| it.len() <= MOST_COLOURS)
        }
    }
}

/// `under` is back to front.
fn ground(canvas: &Canvas, under: &[&Item], text: Frame) -> Ground {
    let paper = Colour { rgb: [1.0; 3], alpha: 1.0 };
    under.iter().fold(painted(Some(vec![paper]), canvas.background()), |ground, item| {
        let share = text.shared(item.frame) / text.area().max(1.0);
        if share < 0.2 {
            return ground;
        }
        let paint = if item.xml.is("sp") {
            Setting::new(canvas, item, item.xml, None).fill()
        } else {
            Paint::Unknown
        };
        let over = painted(ground.clone(), paint);
        // The box of a freeform tells little of where it is.
        if share > 0.8 && item.xml.at("spPr/custGeom").is_none() {
            over
        } else {
            Some([ground?, over?].concat()).filter(|it| it.len() <= MOST_COLOURS)
        }
    })
}

/// What the master and the layout draw on every slide.
fn backdrop(canvas: &Canvas) -> Vec<Item<'_>> {
    let (slide, layout) = (&canvas.part.xml, &canvas.layout.xml);
    let shows = [slide, layout].map(|it| it.flag("showMasterSp") != Some(false));
    let pages = [(&canvas.layout.master.xml, shows[0] && shows[1]), (layout, shows[0])];
    let items = pages.into_iter().filter(|it| it.1).flat_map(|it| items_of(it.0, &[]));
    items
        .filter(|it| {
            it.role.is_none() && !it.is_hidden && !matches!(it.kind, Kind::Group | Kind::Line)
        })
        .collect()
}

fn judge(canvas: &Canvas, Seen { item, ink }: &Seen, under: &[&Item]) -> Option<Flaw> {
    let (behind, scale) = (
        ground(canvas, under, ink.as_ref().map_or(item.frame, |it| it.frame)),
        ink.as_ref().map_or(1.0, |it| it.scale),
    );
    let (mut worst, mut doubt) = (None::<(f64, String)>, None);
    for (spot, holder) in item.spots() {
        let setting = Setting::new(canvas, item, holder, spot.cell);
        let behind = painted(behind.clone(), setting.fill());
        for paragraph in text::paragraphs(holder) {
            for span in paragraph.spans.iter().filter(|it| !it.text.trim().is_empty()) {
                let font = setting.font(&paragraph, Some(span));
                // A template means its dates and slide numbers to be faint.
                if item.is_furniture() && font.own_fill.is_none() || font.paint == Paint::Clear {
                    continue;
                }
                let (Paint::Colours(fronts), Some(backs)) = (&font.paint, &behind) else {
                    doubt = Some(
                        "has text on a picture or in an unknown colour, so its contrast is unknown",
                    );
                    continue;
                };
                let size = font.size * scale;
                let needed = if size >= 18.0 || size >= 14.0 && font.is_bold { 3.0 } else { 4.5 };
                let mut pairs = Vec::from_iter(fronts.iter().flat_map(|front| {
                    backs.iter().map(move |back| (front.contrast(*back), front, back))
                }));
                pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
                let (lowest, &(ratio, front, back)) = (pairs.first()?.0, pairs.last()?);
                if ratio < needed && worst.as_ref().is_none_or(|it| ratio < it.0) {
                    let (shown, place) = ((ratio * 100.0).floor() / 100.0, spot.in_table());
                    worst = Some((
                        ratio,
                        format!(
                            "has {front} text on {back}{place}: {shown}:1, where size {} needs {needed}:1",
                            size.round()
                        ),
                    ));
                } else if lowest < needed {
                    doubt = Some("has text on several colours, and may be hard to read on some");
                }
            }
        }
    }
    worst
        .map(|it| Flaw::new(Fault::Contrast, item, &it.1))
        .or(doubt.map(|it| Flaw::new(Fault::Unjudged, item, it)))
}

pub(super) fn flaws(canvas: &Canvas, seen: &[Seen]) -> Vec<Flaw> {
    let (backdrop, mut flaws) = (backdrop(canvas), Vec::new());
    let mut under: Vec<&Item> = backdrop.iter().collect();
    for seen in seen.iter().filter(|it| it.item.kind != Kind::Line) {
        if seen.ink.is_some() || seen.item.kind == Kind::Table {
            flaws.extend(judge(canvas, seen, &under));
        }
        under.push(seen.item);
    }
    flaws
}
