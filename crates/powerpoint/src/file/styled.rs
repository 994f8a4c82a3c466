//! Paragraphs as the model reads and writes them: `⟦level 2⟧Up by ⟦b⟧18%⟦/b⟧`.

use deskhand_base::text::markers::{escape, marker};
use deskhand_base::text::replace::LONGEST_TEXT;
use deskhand_base::text::{LINE_BREAK, MARK, is_mark};
use deskhand_base::{Failure, Result};

use super::Xml;
use super::digest::spelling;
use super::text::{self, Paragraph, Span};

/// `style` is any other formatting in which a run differs from the rest of its paragraph.
const MARKS: [&str; 6] = ["b", "i", "u", "link", "field", "style"];
type Marks = [bool; 6];

/// A stretch of a paragraph with one look.
pub struct Piece<'a> {
    pub marks: Marks,
    pub text: String,
    run: Option<&'a Xml>,
}

fn other_look(span: &Span) -> String {
    let mut look = span.xml.at("rPr").cloned().unwrap_or_else(|| Xml::new("a:rPr"));
    look.attributes.retain(|it| !MARKS[..3].contains(&it.0.as_str()));
    look.children.retain(|it| !it.is("hlinkClick"));
    spelling(&look, None)
}

pub fn pieces<'a>(paragraph: &Paragraph<'a>) -> Vec<Piece<'a>> {
    let usual = paragraph.spans.iter().rev().max_by_key(|it| it.text.len()).map(other_look);
    let piece = |spans: &[Span<'a>]| {
        let (first, look) = (&spans[0], spans[0].xml.at("rPr"));
        let is_on = |name| {
            look.and_then(|it| it.attr(name))
                .is_some_and(|it| !matches!(it, "0" | "false" | "none"))
        };
        let marks = [
            is_on("b"),
            is_on("i"),
            is_on("u"),
            first.link().is_some(),
            first.xml.is("fld"),
            Some(other_look(first)) != usual,
        ];
        let text = String::from_iter(spans.iter().map(|it| it.text.as_str()));
        Piece { marks, text, run: Some(first.xml) }
    };
    paragraph.spans.chunk_by(|a, b| a.look() == b.look()).map(piece).collect()
}

/// One line for each paragraph.
pub fn show(holder: &Xml) -> Vec<String> {
    let line = |paragraph: &Paragraph| {
        let mut line = if paragraph.level() > 0 {
            marker(&format!("level {}", paragraph.level() + 1))
        } else {
            String::new()
        };
        for Piece { marks, text, .. } in pieces(paragraph) {
            let names = MARKS.iter().zip(marks).filter(|it| it.1).map(|it| it.0);
            line.extend(names.clone().map(|name| marker(name)));
            line += &Vec::from_iter(text.split(MARK).map(escape)).join(&marker("equation"));
            line.extend(names.rev().map(|name| marker(&format!("/{name}"))));
        }
        line
    };
    text::paragraphs(holder).iter().map(line).collect()
}

#[derive(Default)]
struct Line {
    level: usize,
    bullet: Option<&'static str>,
    pieces: Vec<(Marks, String)>,
}

fn parse(typed: &str) -> Result<Line> {
    if let Some(c) =
        typed.chars().find(|&c| (c.is_control() && !matches!(c, '\t' | LINE_BREAK)) || is_mark(c))
    {
        return Err(Failure::invalid(format!(
            "The text holds the control character U+{:04X}.",
            u32::from(c)
        )));
    }
    let (mut line, mut marks, mut rest) = (Line::default(), Marks::default(), typed);
    let push = |line: &mut Line, marks, text: &str| match line.pieces.last_mut() {
        _ if text.is_empty() => {}
        Some(last) if last.0 == marks && !last.0[3] => last.1 += text,
        _ => line.pieces.push((marks, text.to_owned())),
    };
    while let Some((before, (name, after))) =
        rest.split_once('⟦').and_then(|(head, tail)| Some((head, tail.split_once('⟧')?)))
    {
        push(&mut line, marks, before);
        let level = name
            .strip_prefix("level ")
            .and_then(|it| it.parse::<usize>().ok())
            .filter(|it| (1..=9).contains(it));
        match (name, level, MARKS.iter().position(|it| *it == name.trim_start_matches('/'))) {
            (_, _, Some(mark)) => marks[mark] = !name.starts_with('/'),
            (_, Some(level), _) => line.level = level - 1,
            ("br", ..) => push(&mut line, marks, "\u{B}"),
            ("bullet", ..) => line.bullet = Some(r#"<a:buChar char="•"/>"#),
            ("number", ..) => line.bullet = Some(r#"<a:buAutoNum type="arabicPeriod"/>"#),
            ("no bullet", ..) => line.bullet = Some("<a:buNone/>"),
            _ => {
                let known = "Use ⟦b⟧, ⟦i⟧, ⟦u⟧, ⟦br⟧, ⟦level 2⟧, ⟦bullet⟧, ⟦number⟧, ⟦no bullet⟧, or those that the text has.";
                return Err(
                    Failure::invalid(format!("{} cannot be written.", marker(name))).advise(known)
                );
            }
        }
        rest = after;
    }
    push(&mut line, marks, rest);
    Ok(line)
}

/// Replaces all the text. Each paragraph and each marked stretch takes its formatting from its counterpart in the old.
pub fn write(holder: &mut Xml, typed: &[String]) -> Result<()> {
    if typed.iter().map(|it| it.chars().count() + 1).sum::<usize>() > LONGEST_TEXT.0 {
        return Err(Failure::invalid(format!(
            "A text is longer than {} characters.",
            LONGEST_TEXT.0
        )));
    }
    let lines =
        typed.iter().flat_map(|it| it.split('\n')).map(|it| parse(it.trim_end_matches('\r')));
    let lines: Vec<Line> = lines.collect::<Result<_>>()?;
    let (old, bare, mut new) = (text::paragraphs(holder), Xml::new("a:p"), Vec::new());
    let all: Vec<Vec<Piece>> = old.iter().map(pieces).collect();
    for (index, Line { level, bullet, pieces }) in lines.iter().enumerate() {
        let at_level = |at: &usize| old[*at].level() == *level;
        let like = (0..old.len().min(index + 1)).rfind(at_level).or((0..old.len()).find(at_level));
        let own: &[Piece] = like.map_or(&[], |at| &all[at]);
        let plain = own
            .iter()
            .rev()
            .filter(|it| it.marks[3..] == [false; 3])
            .max_by_key(|it| (it.marks == Marks::default(), it.text.len()));
        let like = like.map_or(&bare, |at| old[at].xml);
        let mut runs = Vec::new();
        for (at, (marks, text)) in pieces.iter().enumerate() {
            let nth = pieces[..at].iter().filter(|it| it.0 == *marks).count();
            let same = own.iter().filter(|it| it.marks == *marks).take(nth + 1).last();
            let special =
                || own.iter().chain(all.iter().flatten()).find(|it| it.marks[3..] == marks[3..]);
            let model =
                if marks[3..] == [false; 3] { same.or(plain) } else { same.or_else(special) };
            if model.is_none() && marks[3..] != [false; 3] {
                return Err(Failure::invalid(
                    "⟦link⟧, ⟦field⟧ and ⟦style⟧ only keep what the text has, and it has no such run.",
                ));
            }
            let (run, had) = (
                model.and_then(|it| it.run).or(like.at("endParaRPr")),
                model.map(|it| it.marks).unwrap_or_default(),
            );
            for mut run in
                if marks[4] { Vec::from_iter(run.cloned()) } else { text::new_runs(text, run) }
            {
                for (mark, on) in
                    ["1", "1", "sng"].into_iter().enumerate().filter(|it| marks[it.0] != had[it.0])
                {
                    let look = run.ensure("a:rPr");
                    if marks[mark] { look.set(MARKS[mark], on) } else { look.unset(MARKS[mark]) }
                }
                runs.push(run);
            }
        }
        let mut paragraph = text::new_paragraph(like, runs);
        if *level > 0 {
            paragraph.ensure("a:pPr").set("lvl", level);
        }
        if let Some(bullet) = bullet.map(Xml::of) {
            let (properties, hang) =
                (paragraph.ensure("a:pPr"), if bullet.is("buNone") { 0 } else { 342_900 });
            properties.set("marL", *level as i64 * 457_200 + hang);
            properties.set("indent", -hang);
            properties.put(bullet);
        }
        new.push(paragraph);
    }
    text::set_paragraphs(holder, new);
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shape() -> Xml {
        Xml::of(
            r#"<p:sp><p:txBody><a:bodyPr/><a:p><a:pPr algn="r"/><a:r><a:rPr sz="900"/><a:t>Pay the bill </a:t></a:r><a:r><a:rPr sz="900" b="1"/><a:t>now</a:t></a:r><a:r><a:rPr sz="900"><a:hlinkClick r:id="rId7"/></a:rPr><a:t>here</a:t></a:r></a:p><a:p><a:pPr lvl="1"/><a:r><a:t>Or not</a:t></a:r></a:p></p:txBody></p:sp>"#,
        )
    }

    #[test]
    fn what_is_shown_can_be_written_back() {
        let (lines, mut written) = (show(&shape()), shape());
        assert_eq!(lines, ["Pay the bill ⟦b⟧now⟦/b⟧⟦link⟧here⟦/link⟧", "⟦level 2⟧Or not"]);
        write(&mut written, &lines).unwrap();
        assert_eq!(written, shape());
    }

    #[test]
    fn marks_carry_their_formatting_to_another_place() {
        let (lines, mut written) = (["⟦link⟧Hier⟦/link⟧ <bitte> ⟦i⟧jetzt⟦/i⟧".to_owned()], shape());
        write(&mut written, &lines).unwrap();
        assert_eq!(show(&written), lines);
        assert!(
            written
                .to_string()
                .contains(r#"<a:pPr algn="r"/><a:r><a:rPr sz="900"><a:hlinkClick r:id="rId7"/>"#)
        );
        for bad in ["⟦field⟧3⟦/field⟧", "⟦blink⟧", "\u{7}"] {
            assert!(write(&mut shape(), &[bad.to_owned()]).is_err(), "{bad}");
        }
    }
}
