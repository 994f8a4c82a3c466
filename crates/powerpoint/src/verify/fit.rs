//! How much room text takes. No font is at hand, so letters have the widths of a usual one.

use deskhand_base::text::LINE_BREAK;

use super::{Fault, Flaw, SLACK};
use crate::file::style::Setting;
use crate::file::table::{self, Axis};
use crate::file::text::{self, Paragraph};
use crate::file::{Canvas, EMU, Frame, Item, Xml};

const LINE: f64 = 1.2;
const WHOLE: f64 = 100_000.0;

pub struct Ink {
    /// Around the text, on the slide.
    pub frame: Frame,
    /// By which PowerPoint has shrunk the letters.
    pub scale: f64,
    /// The height that it takes, with the margins, and the height that it has.
    needed: f64,
    room: f64,
    last_line: f64,
    fitting: String,
}

/// As a share of the font's size.
fn advance(letter: char) -> f64 {
    match letter {
        ' ' | 'i' | 'j' | 'l' | 'I' | '.' | ',' | ':' | ';' | '\'' | '’' | '!' | '|' => 0.25,
        'f' | 'r' | 't' | '-' | '(' | ')' | '/' => 0.33,
        'm' | 'w' | 'M' | 'W' | '%' | '@' | '—' => 0.8,
        '\t' => 2.0,
        '\u{300}'..='\u{36F}' | '\u{200B}'..='\u{200F}' | '\u{FE00}'..='\u{FE0F}' => 0.0,
        '\u{2E80}'.. => 1.0,
        _ if letter.is_uppercase() => 0.62,
        _ => 0.52,
    }
}

/// The number of lines, the width of the longest, and the size of the largest letters.
fn wrap<'a>(
    setting: &Setting<'a>,
    paragraph: &Paragraph<'a>,
    scale: f64,
    room: f64,
) -> (f64, f64, f64) {
    let (mut lines, mut widest, mut largest, mut line, mut word) =
        (1.0, 0.0_f64, 0.0_f64, 0.0, 0.0);
    for span in &paragraph.spans {
        let font = setting.font(paragraph, Some(span));
        let size = font.size * scale;
        largest = largest.max(size);
        for letter in span.text.chars() {
            let width = advance(letter) * size * if font.is_bold { 1.05 } else { 1.0 };
            if letter == LINE_BREAK {
                (lines, line, word) = (lines + 1.0, 0.0, 0.0);
                continue;
            }
            if line + width > room && line > 0.0 && letter != ' ' {
                word = if word < line { word } else { 0.0 };
                (lines, line) = (lines + 1.0, word);
            }
            line += width;
            word = if matches!(letter, ' ' | '-' | '\u{2E80}'..) { 0.0 } else { word + width };
            widest = widest.max(line.min(room));
        }
    }
    (
        lines,
        widest,
        if largest > 0.0 { largest } else { setting.font(paragraph, None).size * scale },
    )
}

/// `None` without text.
pub fn ink(setting: &Setting, frame: Frame) -> Option<Ink> {
    let mut paragraphs = text::paragraphs(setting.holder);
    paragraphs.truncate(
        paragraphs.iter().rposition(|it| it.spans.iter().any(|it| !it.text.trim().is_empty()))? + 1,
    );
    let owners: Vec<&Xml> = if setting.holder.is("tc") {
        setting.holder.named("tcPr").collect()
    } else {
        setting.bodies()
    };
    let setting_of = |name| owners.iter().find_map(|it| it.attr(name));
    let margin = |(names, usual): ([&str; 2], f64)| {
        owners
            .iter()
            .find_map(|it| names.iter().find_map(|name| it.number(name)))
            .map_or(usual, |it| it / EMU)
    };
    let [left, top, right, bottom] = [
        (["lIns", "marL"], 7.2),
        (["tIns", "marT"], 3.6),
        (["rIns", "marR"], 7.2),
        (["bIns", "marB"], 3.6),
    ]
    .map(margin);
    let frame = match setting_of("vert") {
        None | Some("horz") => frame,
        Some(way) => {
            let (shift, rotation) =
                ((frame.width - frame.height) / 2.0, if way == "vert270" { 270.0 } else { 90.0 });
            frame.inside(Frame { rotation, ..Frame::new(shift, -shift, frame.height, frame.width) })
        }
    };
    let fitting = owners
        .iter()
        .flat_map(|it| &it.children)
        .find(|it| it.name().to_lowercase().ends_with("autofit"));
    let share = |name| fitting.and_then(|it| it.number(name)).map(|it| it / WHOLE);
    let (scale, tightening) =
        (share("fontScale").unwrap_or(1.0), share("lnSpcReduction").unwrap_or(0.0));
    let columns = setting_of("numCol").and_then(|it| it.parse().ok()).unwrap_or(1.0_f64).max(1.0);
    let inner = frame.width - left - right;
    let (mut height, mut last_line, mut from, mut to) = (0.0, 0.0, f64::MAX, f64::MIN);
    for (index, paragraph) in paragraphs.iter().enumerate() {
        let levels = setting.levels(paragraph).0;
        let indent = levels.iter().find_map(|it| it.number("marL")).unwrap_or(0.0) / EMU;
        let room =
            if setting_of("wrap") == Some("none") { f64::MAX } else { inner / columns - indent };
        let (lines, widest, size) = wrap(setting, paragraph, scale, room);
        let spacing = |name, less: f64| {
            let given = levels.iter().find_map(|it| it.at(name))?.children.first()?;
            given.number("val").map(|it| {
                if given.is("spcPts") { it / 100.0 } else { (it / WHOLE - less) * size * LINE }
            })
        };
        last_line = spacing("lnSpc", tightening).unwrap_or(size * LINE * (1.0 - tightening));
        height += lines * last_line + spacing("spcBef", 0.0).filter(|_| index > 0).unwrap_or(0.0);
        height += spacing("spcAft", 0.0).filter(|_| index + 1 < paragraphs.len()).unwrap_or(0.0);
        let width = if columns > 1.0 { inner } else { widest + indent };
        let start = (inner - width) * share_before(setting.align(paragraph));
        (from, to) = (from.min(start), to.max(start + width));
    }
    height /= columns;
    let above = top + (frame.height - top - bottom - height) * share_before(setting.anchor());
    let fitting = fitting.map(|it| it.name().to_owned()).unwrap_or_default();
    let around = frame.inside(Frame::new(left + from, above, to - from, height));
    Some(Ink {
        frame: around,
        scale,
        needed: height + top + bottom,
        room: frame.height,
        last_line,
        fitting,
    })
}

/// How much of the spare room lies before text with this alignment or anchor.
fn share_before(side: &str) -> f64 {
    match side {
        "ctr" => 0.5,
        "r" | "b" => 1.0,
        _ => 0.0,
    }
}

pub fn overflow(item: &Item, ink: &Ink, (width, _): (f64, f64)) -> Option<Flaw> {
    // Such a box was last sized by PowerPoint, which knows the font.
    let doubt = if ink.fitting == "spAutoFit" {
        ink.last_line + ink.room * 0.2
    } else {
        ink.last_line * 0.6
    };
    if ink.needed > ink.room + doubt {
        let remedy = match ink.fitting.as_str() {
            "normAutofit" => ", unless PowerPoint shrinks it",
            "spAutoFit" => ", unless PowerPoint lets the box grow",
            _ => "",
        };
        let what = format!(
            "needs a height of about {} for its text and has {}{remedy}",
            ink.needed.round(),
            ink.room.round()
        );
        return Some(Flaw::new(Fault::Overflow, item, &what));
    }
    let (text, own) = (Frame::around([ink.frame]), Frame::around([item.frame]));
    let is_cut = text.right() > width.max(own.right()) + ink.last_line
        || text.left < own.left.min(0.0) - ink.last_line;
    is_cut.then(|| Flaw::new(Fault::Overflow, item, "has a line that runs off the slide"))
}

/// Rows grow with their text, so only the slide's edge limits a table.
pub fn table_overflow(canvas: &Canvas, item: &Item) -> Option<Flaw> {
    let (mut heights, widths) =
        (table::sizes(item.xml, Axis::Row), table::sizes(item.xml, Axis::Column));
    for ((row, column), cell) in table::cells(item.xml)
        .filter(|it| !table::is_covered(it.1) && it.1.attr("rowSpan").is_none())
    {
        let width =
            widths.iter().skip(column).take(cell.number("gridSpan").unwrap_or(1.0) as usize).sum();
        let setting = Setting::new(canvas, item, cell, Some((row, column)));
        heights[row] = heights[row].max(
            ink(&setting, Frame::new(0.0, 0.0, width, heights[row])).map_or(0.0, |it| it.needed),
        );
    }
    let (height, edge) = (heights.iter().sum::<f64>(), canvas.layout.master.size.1 + SLACK);
    let what = format!(
        "grows to a height of about {} with its text, past the bottom edge",
        height.round()
    );
    (item.frame.bottom() <= edge && item.frame.top + height > edge)
        .then(|| Flaw::new(Fault::Overflow, item, &what))
}
